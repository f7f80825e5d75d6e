apiVersion: v1
kind: ServiceAccount
metadata:
  name: quorate
  namespace: quorate-system
  labels: {app.kubernetes.io/name: quorate}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: quorate
  labels: {app.kubernetes.io/name: quorate}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: quorate}
subjects:
  - {kind: ServiceAccount, name: quorate, namespace: quorate-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: quorate-leader-election
  namespace: quorate-system
  labels: {app.kubernetes.io/name: quorate}
rules:
  # RBAC cannot limit a create by name.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [quorate]
    verbs: [get, update]
  - apiGroups: ["", events.k8s.io]
    resources: [events]
    verbs: [create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: quorate-leader-election
  namespace: quorate-system
  labels: {app.kubernetes.io/name: quorate}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: quorate-leader-election}
subjects:
  - {kind: ServiceAccount, name: quorate, namespace: quorate-system}
