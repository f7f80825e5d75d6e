# The old operator's CRD had no schema. This one names only what admission checks, and keeps every other field.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: etcdclusters.etcd.database.coreos.com
  labels: {app.kubernetes.io/name: quorate}
spec:
  group: etcd.database.coreos.com
  scope: Namespaced
  names:
    kind: EtcdCluster
    listKind: EtcdClusterList
    plural: etcdclusters
    singular: etcdcluster
    shortNames: [etcd]
  versions:
    - name: v1beta2
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Phase, type: string, jsonPath: .status.phase}
        - {name: Available, type: string, jsonPath: '.status.conditions[?(@.type=="Available")].status'}
        - {name: Size, type: integer, jsonPath: .status.size}
        - {name: Version, type: string, jsonPath: .status.currentVersion}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
        - {name: Reason, type: string, jsonPath: .status.reason, priority: 1}
      schema:
        openAPIV3Schema:
          description: A cluster of coreos/etcd-operator, which Quorate runs as a quorate.io EtcdCluster of the same name.
          type: object
          x-kubernetes-preserve-unknown-fields: true
          # Names are checked only at creation, so that an object older than this schema can still be given a status.
          x-kubernetes-validations:
            - rule: oldSelf.hasValue() || size(self.metadata.name) <= 52
              optionalOldSelf: true
              message: "metadata.name is too long: at most 52 characters fit in the names of its Services and Secrets"
            - rule: oldSelf.hasValue() || self.metadata.name.matches('^[a-z]([-a-z0-9]*[a-z0-9])?$')
              optionalOldSelf: true
              message: metadata.name also names a Service, so it must start with a letter and hold only lower-case letters, digits and hyphens
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            status:
              type: object
              x-kubernetes-preserve-unknown-fields: true
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                size:
                  description: The number of voters; 3 if left out.
                  type: integer
                  minimum: 1
                  maximum: 9
                version:
                  description: The etcd release. One below 3.5, or none, runs 3.5.
                  type: string
                  maxLength: 32
                  x-kubernetes-validations:
                    - rule: self.matches('^(v?[0-9]{1,4}[.][0-9]{1,4}[.][0-9]{1,4}(-[0-9A-Za-z.-]+)?)?$')
                      message: must be a full release of etcd, such as 3.5.37
                pod:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    etcdEnv:
                      type: array
                      maxItems: 64
                      items:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        required: [name]
                        properties:
                          name:
                            type: string
                            maxLength: 128
                            x-kubernetes-validations:
                              - rule: "!self.matches('^ETCD_(NAME|DATA_DIR|WAL_DIR|CONFIG_FILE|FORCE_NEW_CLUSTER.*|INITIAL_(CLUSTER.*|ADVERTISE_PEER_URLS)|ADVERTISE_CLIENT_URLS|LISTEN_(PEER|CLIENT|CLIENT_HTTP)_URLS|DISCOVERY.*|PROXY.*|(CLIENT_)?(CERT|KEY)_FILE|TRUSTED_CA_FILE|CLIENT_CERT_(AUTH|ALLOWED_HOSTNAME)|AUTO_TLS|(EXPERIMENTAL_)?(PEER_.*|MAX_LEARNERS)|STRICT_RECONFIG_CHECK)$')"
                                messageExpression: "'%s stands for a flag that Quorate sets itself, since it decides identity, membership, storage or TLS'.format([self])"
                    persistentVolumeClaimSpec:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        resources:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            requests:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                storage:
                                  x-kubernetes-int-or-string: true
                                  x-kubernetes-validations:
                                    - rule: type(self) == int || isQuantity(self)
                                      message: must be a quantity, such as 8Gi
                                    - rule: >-
                                        (type(oldSelf) == string && !isQuantity(oldSelf)) ||
                                        !(type(self) == int ? quantity('0').add(int(self)) : quantity(self)).isLessThan(
                                        type(oldSelf) == int ? quantity('0').add(int(oldSelf)) : quantity(oldSelf))
                                      message: a volume cannot be made smaller
