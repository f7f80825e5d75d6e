# Whoever may view or edit a namespace may do the same to its clusters.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: quorate-view
  labels:
    app.kubernetes.io/name: quorate
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [quorate.io]
    resources: [etcdclusters, etcdclusters/scale, etcdclusters/status, etcdbackups, etcdbackups/status, etcdrestores, etcdrestores/status, etcdusers, etcdusers/status]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: quorate-edit
  labels:
    app.kubernetes.io/name: quorate
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  - apiGroups: [quorate.io]
    resources: [etcdclusters, etcdbackups, etcdrestores, etcdusers]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [quorate.io]
    resources: [etcdclusters/scale]
    verbs: [get, update, patch]
