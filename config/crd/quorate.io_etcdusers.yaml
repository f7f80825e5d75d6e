---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: etcdusers.quorate.io
spec:
  group: quorate.io
  names:
    categories:
    - quorate
    kind: EtcdUser
    listKind: EtcdUserList
    plural: etcdusers
    shortNames:
    - qeu
    singular: etcduser
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.cluster
      name: Cluster
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: State
      type: string
    - jsonPath: .status.secret
      name: Secret
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          EtcdUser is a user of a cluster, with access to some of its keys. Its credentials are in the Secret NAME-etcd.
          Deleting it revokes them.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.
            type: string
          metadata:
            type: object
          spec:
            description: EtcdUserSpec names a cluster, and what the user may do there.
            properties:
              cluster:
                description: Cluster is an EtcdCluster in this namespace that has
                  auth.enabled.
                maxLength: 253
                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                type: string
                x-kubernetes-validations:
                - message: 'cannot change: make another EtcdUser'
                  rule: self == oldSelf
              credential:
                description: Credential is how the user is known. Left out, it is
                  Certificate where the cluster's clients have one, and else Password.
                enum:
                - Certificate
                - Password
                type: string
              read:
                description: Read are the key prefixes that it may read and watch.
                  An empty one stands for every key.
                items:
                  maxLength: 1024
                  type: string
                maxItems: 64
                type: array
                x-kubernetes-list-type: set
              readWrite:
                description: ReadWrite are those that it may also write.
                items:
                  maxLength: 1024
                  type: string
                maxItems: 64
                type: array
                x-kubernetes-list-type: set
            required:
            - cluster
            type: object
          status:
            default:
              observedGeneration: -1
            description: EtcdUserStatus says where the credentials are.
            properties:
              conditions:
                description: Conditions are Ready, which is true once the credentials
                  work, Reconciling and Stalled.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              observedGeneration:
                format: int64
                type: integer
              secret:
                description: Secret has ca.crt, tls.crt and tls.key as far as the
                  cluster's TLS needs them, and perhaps username and password.
                type: string
              username:
                description: Username is the user's name in etcd.
                type: string
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: 'metadata.name is too long: at most 55 characters fit in a certificate'
          rule: size(self.metadata.name) <= 55
        - message: metadata.name is that of one of Quorate's own users
          rule: self.metadata.name != 'root' && self.metadata.name != self.spec.cluster
            + '-client'
    served: true
    storage: true
    subresources:
      status: {}
