apiVersion: v1
kind: ServiceAccount
metadata:
  name: quorate
  namespace: {{ .Release.Namespace }}
  labels: {app.kubernetes.io/name: quorate}
---
{{- $role := .Files.Get "rbac/role.yaml" | fromYaml }}
{{ toYaml $role }}
---
{{- if .Values.namespaces }}
{{- range .Values.namespaces }}
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: quorate
  namespace: {{ quote . }}
  labels: {app.kubernetes.io/name: quorate}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: quorate}
subjects:
  - {kind: ServiceAccount, name: quorate, namespace: {{ $.Release.Namespace }}}
---
{{- end }}
# Outside its namespaces the operator reads only what is in none.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: quorate-outside
  labels: {app.kubernetes.io/name: quorate}
rules:
  {{- range $rule := $role.rules }}
  {{- range $rule.resources }}
  {{- if has . (list "nodes" "persistentvolumes" "storageclasses" "customresourcedefinitions") }}
  - {{ set (deepCopy $rule) "resources" (list .) | toJson }}
  {{- end }}
  {{- end }}
  {{- end }}
---
{{- end }}
{{- $everywhere := ternary "quorate" "quorate-outside" (empty .Values.namespaces) }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $everywhere }}
  labels: {app.kubernetes.io/name: quorate}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $everywhere }}}
subjects:
  - {kind: ServiceAccount, name: quorate, namespace: {{ .Release.Namespace }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: quorate-leader-election
  namespace: {{ .Release.Namespace }}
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
  namespace: {{ .Release.Namespace }}
  labels: {app.kubernetes.io/name: quorate}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: quorate-leader-election}
subjects:
  - {kind: ServiceAccount, name: quorate, namespace: {{ .Release.Namespace }}}
