# Takes the cluster demo back to a second of its history. Its ID is in:
#   kubectl get qec demo -o jsonpath='{.status.clusterID}'
apiVersion: quorate.io/v1alpha1
kind: EtcdRestore
metadata:
  name: undo-bad-delete
spec:
  cluster: demo
  replaceClusterID: cdf818194e3a8c32
  toTime: "2026-03-01T14:02:59Z"
