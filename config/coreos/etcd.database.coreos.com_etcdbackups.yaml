# It has no status subresource, so that an object which is copied or restored stays a finished one.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: etcdbackups.etcd.database.coreos.com
  labels: {app.kubernetes.io/name: quorate}
spec:
  group: etcd.database.coreos.com
  scope: Namespaced
  names: {kind: EtcdBackup, listKind: EtcdBackupList, plural: etcdbackups, singular: etcdbackup}
  versions:
    - name: v1beta2
      served: true
      storage: true
      additionalPrinterColumns:
        - {name: Succeeded, type: boolean, jsonPath: .status.succeeded}
        - {name: Revision, type: integer, jsonPath: .status.etcdRevision}
        - {name: Last-Success, type: date, jsonPath: .status.lastSuccessDate}
        - {name: Reason, type: string, jsonPath: .status.Reason}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        openAPIV3Schema:
          description: Snapshots of any etcd, as coreos/etcd-operator saved them.
          type: object
          x-kubernetes-preserve-unknown-fields: true
