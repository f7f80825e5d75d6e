---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: etcdrestores.quorate.io
spec:
  group: quorate.io
  names:
    categories:
    - quorate
    kind: EtcdRestore
    listKind: EtcdRestoreList
    plural: etcdrestores
    shortNames:
    - qer
    singular: etcdrestore
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.cluster
      name: Cluster
      type: string
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: State
      type: string
    - jsonPath: .status.result.revision
      name: Revision
      type: integer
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
          EtcdRestore replaces a cluster's contents in place: with a point in its backups or, if it names none,
          with the freshest copy that exists. Deleting it calls it off, until the old members are fenced.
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
            description: EtcdRestoreSpec names a cluster, and what to replace its
              contents with. Only assumeGone can change.
            properties:
              assumeGone:
                description: AssumeGone are members whose machines will never return.
                  They count as fenced, and their data is given up. The word source
                  stands for all of a migration's.
                items:
                  description: ObjectName names an object in the same namespace.
                  maxLength: 253
                  pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                  type: string
                maxItems: 32
                type: array
                x-kubernetes-list-type: set
              backup:
                description: Backup is a complete EtcdBackup of this cluster, whose
                  snapshot is restored.
                maxLength: 253
                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                type: string
              cluster:
                description: Cluster is an EtcdCluster in this namespace.
                maxLength: 253
                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                type: string
              clusterID:
                description: ClusterID chooses the backups of an earlier cluster of
                  this name. With no target, their latest point is restored.
                maxLength: 16
                type: string
                x-kubernetes-validations:
                - message: must be a cluster ID in hexadecimal, as status.clusterID
                    gives it
                  rule: self.matches('^0*[1-9a-f][0-9a-f]*$')
              replaceClusterID:
                description: ReplaceClusterID is the cluster's status.clusterID. A
                  restore changes that, so applying this again does nothing.
                maxLength: 16
                type: string
                x-kubernetes-validations:
                - message: must be a cluster ID in hexadecimal, as status.clusterID
                    gives it
                  rule: self.matches('^0*[1-9a-f][0-9a-f]*$')
              snapshot:
                description: Snapshot is a file from etcdctl snapshot save, of any
                  cluster.
                properties:
                  file:
                    description: File is its path under the store's url. It may end
                      in .zst, .age or both.
                    maxLength: 1024
                    type: string
                    x-kubernetes-validations:
                    - message: must be a path under the store's url, such as old/snapshot.db
                      rule: size(self) > 0 && !self.startsWith('/') && !self.contains('..')
                  store:
                    description: Store holds the file.
                    properties:
                      caSecret:
                        description: CASecret has, under ca.crt, a private CA that
                          the endpoint's certificate comes from.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                        type: string
                      credentialsSecret:
                        description: CredentialsSecret has keys named as the SDK's
                          variables, such as AWS_ACCESS_KEY_ID. Left out, workload
                          identity is used.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                        type: string
                      encryptionSecret:
                        description: EncryptionSecret has an age identity under the
                          key identity. Other keys that start with identity also decrypt.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                        type: string
                      endpoint:
                        description: Endpoint is the address of a store that is not
                          its cloud's own, or of an Azure storage account.
                        maxLength: 512
                        type: string
                        x-kubernetes-validations:
                        - message: must be an http:// or https:// address with no
                            query and no credentials
                          rule: self.matches('^https?://[^/@?#[:space:]]+(/[^@?#[:space:]]*)?$')
                      pathStyle:
                        description: PathStyle puts an S3 bucket's name in the path
                          and not the host name. It is the default with an endpoint.
                        type: boolean
                      region:
                        description: Region is that of an S3 bucket. Left out, it
                          is AWS_REGION, or else us-east-1.
                        pattern: ^[-A-Za-z0-9_]{1,64}$
                        type: string
                      serviceAccountName:
                        description: ServiceAccountName is the identity for workload
                          identity.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                        type: string
                      url:
                        description: URL is s3://BUCKET/PREFIX, gs://BUCKET/PREFIX,
                          azblob://CONTAINER/PREFIX or pvc://CLAIM/PATH.
                        maxLength: 512
                        type: string
                        x-kubernetes-validations:
                        - message: must be s3://BUCKET/PREFIX, gs://BUCKET/PREFIX,
                            azblob://CONTAINER/PREFIX or pvc://CLAIM/PATH, with no
                            query and no credentials
                          rule: self.matches('^((s3|gs|azblob)://[A-Za-z0-9][-A-Za-z0-9_.]*|pvc://[a-z0-9]([-a-z0-9.]*[a-z0-9])?)(/[-A-Za-z0-9_.=+]*)*$')
                            && !self.contains('..')
                    type: object
                    x-kubernetes-validations:
                    - message: needs a url beside its other fields
                      rule: has(self.url) || !(has(self.endpoint) || has(self.region)
                        || has(self.pathStyle) || has(self.credentialsSecret) || has(self.serviceAccountName)
                        || has(self.caSecret) || has(self.encryptionSecret))
                required:
                - file
                - store
                type: object
                x-kubernetes-validations:
                - fieldPath: .store
                  message: needs a url, such as s3://bucket/prefix
                  rule: has(self.store.url)
              toRevision:
                description: ToRevision is the revision to restore to.
                format: int64
                minimum: 1
                type: integer
              toTime:
                description: ToTime is the time to restore to, such as 2026-03-01T14:02:59Z.
                maxLength: 40
                type: string
                x-kubernetes-validations:
                - message: must be a time with its zone, such as 2026-03-01T14:02:59Z
                  rule: self.matches('^[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])T([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]([.][0-9]{1,9})?(Z|[-+][0-9]{2}:[0-9]{2})$')
                    && timestamp(self) > timestamp('2000-01-01T00:00:00Z')
            required:
            - cluster
            - replaceClusterID
            type: object
            x-kubernetes-validations:
            - message: set only one of toRevision, toTime, backup and snapshot
              rule: '[has(self.toRevision), has(self.toTime), has(self.backup), has(self.snapshot)].filter(x,
                x).size() <= 1'
            - fieldPath: .clusterID
              message: a backup names its own cluster ID, and a snapshot needs none
              rule: '!((has(self.backup) || has(self.snapshot)) && has(self.clusterID))'
            - message: 'only assumeGone can change: make another EtcdRestore'
              rule: 'self.cluster == oldSelf.cluster && self.replaceClusterID == oldSelf.replaceClusterID
                && (has(self.toRevision) ? self.toRevision : 0) == (has(oldSelf.toRevision)
                ? oldSelf.toRevision : 0) && (has(self.toTime) ? self.toTime : ''-'')
                == (has(oldSelf.toTime) ? oldSelf.toTime : ''-'') && (has(self.backup)
                ? self.backup : ''-'') == (has(oldSelf.backup) ? oldSelf.backup :
                ''-'') && (has(self.clusterID) ? self.clusterID : ''-'') == (has(oldSelf.clusterID)
                ? oldSelf.clusterID : ''-'') && has(self.snapshot) == has(oldSelf.snapshot)
                && (!has(self.snapshot) || self.snapshot == oldSelf.snapshot)'
          status:
            default:
              observedGeneration: -1
            description: EtcdRestoreStatus says how far the restore has got.
            properties:
              conditions:
                description: Conditions are Ready, which is true once the restored
                  data is served, Reconciling and Stalled.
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
              phase:
                description: Phase is Pending, Running, Complete or Failed.
                type: string
              result:
                description: Result is set once the restore is complete.
                properties:
                  clusterID:
                    description: ClusterID is the new cluster's, and ReplacedClusterID
                      the old one's.
                    type: string
                  mayBeLost:
                    description: MayBeLost says which writes the new cluster may lack.
                    type: string
                  oldVolumesKeptUntil:
                    description: OldVolumesKeptUntil is the earliest time at which
                      the old members' claims are deleted.
                    format: date-time
                    type: string
                  replacedClusterID:
                    type: string
                  revision:
                    description: Revision is the last one of the source that was kept.
                    format: int64
                    type: integer
                  source:
                    description: Source is the survivor or the backup that the data
                      came from.
                    type: string
                  time:
                    description: Time is when the new cluster took over.
                    format: date-time
                    type: string
                required:
                - clusterID
                - mayBeLost
                - replacedClusterID
                - revision
                - source
                - time
                type: object
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
