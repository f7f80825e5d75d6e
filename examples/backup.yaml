# Backed up continuously. Applied where no cluster exists, it restores its latest backup, or starts empty if there is none.
apiVersion: quorate.io/v1alpha1
kind: EtcdCluster
metadata:
  name: demo
spec:
  options:
    auto-compaction-retention: 1h
  backup:
    store:
      url: s3://my-bucket/etcd
      region: eu-north-1
      credentialsSecret: aws
      encryptionSecret: age-key
    retention: 336h
  bootstrap:
    restore:
      optional: true
