# It has no status subresource, so that an object which is copied or restored stays a finished one.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: etcdrestores.etcd.database.coreos.com
  labels: {app.kubernetes.io/name: quorate}
spec:
  group: etcd.database.coreos.com
  scope: Namespaced
  names: {kind: EtcdRestore, listKind: EtcdRestoreList, plural: etcdrestores, singular: etcdrestore}
  versions:
    - name: v1beta2
      served: true
      storage: true
      additionalPrinterColumns:
        - {name: Succeeded, type: boolean, jsonPath: .status.succeeded}
        - {name: Reason, type: string, jsonPath: .status.reason}
        - {name: Message, type: string, jsonPath: .status.message}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        openAPIV3Schema:
          description: A restore of coreos/etcd-operator, which Quorate carries out in place.
          type: object
          x-kubernetes-preserve-unknown-fields: true
