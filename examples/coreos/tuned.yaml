# A manifest for coreos/etcd-operator that asks for no volume, names a release older than 3.5 and tunes etcd
# through variables. Quorate runs it on etcd 3.5, on the default StorageClass if there is one.
apiVersion: etcd.database.coreos.com/v1beta2
kind: EtcdCluster
metadata:
  name: etcd
spec:
  size: 3
  version: 3.3.8
  pod:
    etcdEnv:
      - {name: ETCD_QUOTA_BACKEND_BYTES, value: "4294967296"}
      - {name: ETCD_AUTO_COMPACTION_MODE, value: periodic}
      - {name: ETCD_AUTO_COMPACTION_RETENTION, value: 10m}
    affinity:
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 50
            podAffinityTerm:
              topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {etcd_cluster: etcd}
