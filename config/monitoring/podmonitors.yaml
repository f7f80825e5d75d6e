# For the Prometheus Operator. Its Prometheus must select the PodMonitors and rules of this namespace.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: quorate
  namespace: quorate-system
  labels: {app.kubernetes.io/name: quorate}
spec:
  selector:
    matchExpressions:
      - {key: app.kubernetes.io/name, operator: In, values: [quorate]}
  podMetricsEndpoints:
    - port: metrics
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: quorate-members
  namespace: quorate-system
  labels: {app.kubernetes.io/name: quorate}
spec:
  namespaceSelector: {any: true}
  selector:
    matchExpressions:
      - {key: quorate.io/member, operator: Exists}
  podMetricsEndpoints:
    - port: metrics
      # The labels that the operator's own metrics have.
      relabelings:
        - {sourceLabels: [__meta_kubernetes_namespace], targetLabel: etcd_namespace}
        - {sourceLabels: [__meta_kubernetes_pod_label_quorate_io_cluster], targetLabel: etcd_cluster}
        - {sourceLabels: [__meta_kubernetes_pod_label_quorate_io_member], targetLabel: member}
