---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: quorate
rules:
- apiGroups:
  - ""
  resources:
  - persistentvolumeclaims
  - pods
  verbs:
  - list
- apiGroups:
  - apiextensions.k8s.io
  resourceNames:
  - etcdclusters.etcd.database.coreos.com
  resources:
  - customresourcedefinitions
  verbs:
  - get
- apiGroups:
  - etcd.database.coreos.com
  resources:
  - etcdclusters
  verbs:
  - get
  - patch
  - watch
- apiGroups:
  - etcd.database.coreos.com
  resources:
  - etcdclusters/finalizers
  - etcdclusters/status
  verbs:
  - update
- apiGroups:
  - events.k8s.io
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - quorate.io
  resources:
  - etcdclusters
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - storage.k8s.io
  resources:
  - storageclasses
  verbs:
  - list
