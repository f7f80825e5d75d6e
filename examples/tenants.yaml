# A cluster that tenants share. Each EtcdUser gets a Secret, here billing-etcd.
apiVersion: quorate.io/v1alpha1
kind: EtcdCluster
metadata:
  name: shared
spec:
  auth: {enabled: true}
  networkPolicy: {}
---
apiVersion: quorate.io/v1alpha1
kind: EtcdUser
metadata:
  name: billing
spec:
  cluster: shared
  read: [/shared/]
  readWrite: [/billing/]
