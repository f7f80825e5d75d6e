# Five members, which tolerate the loss of two, each on a node of its own.
apiVersion: quorate.io/v1alpha1
kind: EtcdCluster
metadata:
  name: production
spec:
  replicas: 5
  version: 3.6.17
  storage:
    size: 32Gi
    storageClassName: fast # etcd syncs every write, so name a class of SSDs
    whenDeleted: Retain
  # No CPU limit: a throttled etcd loses elections.
  resources:
    requests: {cpu: "2", memory: 12Gi}
    limits: {memory: 12Gi}
  options:
    quota-backend-bytes: 8589934592
  podTemplate:
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {quorate.io/cluster: production}
