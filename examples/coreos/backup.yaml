# An hourly snapshot, as the coreos operator took it, and the restore of one.
apiVersion: etcd.database.coreos.com/v1beta2
kind: EtcdBackup
metadata: {name: hourly}
spec:
  etcdEndpoints: [http://example-etcd-cluster-client:2379]
  storageType: S3
  backupPolicy: {backupIntervalInSecond: 3600, maxBackups: 24}
  s3: {path: backups/etcd.backup, awsSecret: aws}
---
apiVersion: etcd.database.coreos.com/v1beta2
kind: EtcdRestore
metadata: {name: example-etcd-cluster}
spec:
  etcdCluster: {name: example-etcd-cluster}
  backupStorageType: S3
  s3: {path: "backups/etcd.backup_v4120_2026-03-01-14:00:00", awsSecret: aws}
