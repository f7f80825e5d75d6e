package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Backup keeps snapshots and a change log in a store.
//
// +kubebuilder:validation:XValidation:rule="has(self.store.url)",message="needs a url, such as s3://bucket/prefix",fieldPath=".store"
type Backup struct {
	// Store is where they are kept.
	Store Store `json:"store"`

	// Schedule is a cron line for snapshots, in UTC unless it starts with CRON_TZ=ZONE.
	// +kubebuilder:default="0 */6 * * *"
	// +kubebuilder:validation:MaxLength=128
	// +kubebuilder:validation:XValidation:rule="self.matches('^((CRON_)?TZ=[^ ]+ +)?(@[a-z]+|@every [0-9.hms]+|[-0-9A-Za-z*?,/]+( +[-0-9A-Za-z*?,/]+){4})$')",message="must be a cron line of five fields, such as '0 */6 * * *', or the like of @daily or @every 30m"
	// +optional
	Schedule string `json:"schedule,omitempty"`

	// ChangeLogInterval is how often changes are stored, and so how much is lost with every volume. 0s keeps snapshots only.
	// +kubebuilder:default="5s"
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,5}([.][0-9]+)?(s|m|h))+$') && (duration(self) == duration('0s') || duration(self) >= duration('1s'))",message="must be 0s or a duration of at least 1s, such as 5s or 1m"
	// +optional
	ChangeLogInterval *metav1.Duration `json:"changeLogInterval,omitempty"`

	// Retention is how far back the cluster can be restored.
	// +kubebuilder:default="168h"
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,5}([.][0-9]+)?(s|m|h))+$') && duration(self) >= duration('1s')",message="must be a duration in hours, minutes or seconds, such as 168h for a week"
	// +optional
	Retention *metav1.Duration `json:"retention,omitempty"`

	// Resources are those of the backup pod and the restore pod.
	// +optional
	Resources corev1.ResourceRequirements `json:"resources,omitzero"`
}

// Store is a place for backups. Its Secrets are in the cluster's namespace.
//
// +kubebuilder:validation:XValidation:rule="has(self.url) || !(has(self.endpoint) || has(self.region) || has(self.pathStyle) || has(self.credentialsSecret) || has(self.serviceAccountName) || has(self.caSecret) || has(self.encryptionSecret))",message="needs a url beside its other fields"
type Store struct {
	// URL is s3://BUCKET/PREFIX, gs://BUCKET/PREFIX, azblob://CONTAINER/PREFIX or pvc://CLAIM/PATH.
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:XValidation:rule="self.matches('^((s3|gs|azblob)://[A-Za-z0-9][-A-Za-z0-9_.]*|pvc://[a-z0-9]([-a-z0-9.]*[a-z0-9])?)(/[-A-Za-z0-9_.=+]*)*$') && !self.contains('..')",message="must be s3://BUCKET/PREFIX, gs://BUCKET/PREFIX, azblob://CONTAINER/PREFIX or pvc://CLAIM/PATH, with no query and no credentials"
	// +optional
	URL string `json:"url,omitempty"`

	// Endpoint is the address of a store that is not its cloud's own, or of an Azure storage account.
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:XValidation:rule="self.matches('^https?://[^/@?#[:space:]]+(/[^@?#[:space:]]*)?$')",message="must be an http:// or https:// address with no query and no credentials"
	// +optional
	Endpoint string `json:"endpoint,omitempty"`

	// Region is that of an S3 bucket. Left out, it is AWS_REGION, or else us-east-1.
	// +kubebuilder:validation:Pattern=`^[-A-Za-z0-9_]{1,64}$`
	// +optional
	Region string `json:"region,omitempty"`

	// PathStyle puts an S3 bucket's name in the path and not the host name. It is the default with an endpoint.
	// +optional
	PathStyle *bool `json:"pathStyle,omitempty"`

	// CredentialsSecret has keys named as the SDK's variables, such as AWS_ACCESS_KEY_ID. Left out, workload identity is used.
	// +optional
	CredentialsSecret ObjectName `json:"credentialsSecret,omitempty"`

	// ServiceAccountName is the identity for workload identity.
	// +optional
	ServiceAccountName ObjectName `json:"serviceAccountName,omitempty"`

	// CASecret has, under ca.crt, a private CA that the endpoint's certificate comes from.
	// +optional
	CASecret ObjectName `json:"caSecret,omitempty"`

	// EncryptionSecret has an age identity under the key identity. Other keys that start with identity also decrypt.
	// +optional
	EncryptionSecret ObjectName `json:"encryptionSecret,omitempty"`
}

// ObjectName names an object in the same namespace.
//
// +kubebuilder:validation:MaxLength=253
// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
type ObjectName string

// Bootstrap says what a new cluster starts with. It is read only when there is no cluster yet.
type Bootstrap struct {
	// Restore creates the cluster from a backup.
	// +optional
	Restore *Restore `json:"restore,omitempty"`
}

// Restore names a backup, and a point in it. With no point, it is the latest.
//
// +kubebuilder:validation:XValidation:rule="!(has(self.toTime) && size(self.toTime) > 0 && has(self.toRevision) && self.toRevision != 0)",message="set toTime or toRevision, not both"
// +kubebuilder:validation:XValidation:rule="!has(self.snapshotFile) || !(has(self.toTime) && size(self.toTime) > 0 || has(self.toRevision) && self.toRevision != 0 || has(self.clusterID) && size(self.clusterID) > 0 || has(self.cluster) || has(self.optional) && self.optional)",message="a snapshot file is restored as it is, so it takes no cluster, clusterID, toTime, toRevision or optional",fieldPath=".snapshotFile"
type Restore struct {
	// Store holds the backup. Left out, it is spec.backup.store.
	// +optional
	Store Store `json:"store,omitzero"`

	// Cluster is the name of the cluster that was backed up. Left out, it is this cluster's.
	// +kubebuilder:validation:Pattern=`^[a-z]([-a-z0-9]{0,50}[a-z0-9])?$`
	// +kubebuilder:validation:MaxLength=52
	// +optional
	Cluster string `json:"cluster,omitempty"`

	// ClusterID chooses among unrelated clusters of that name.
	// +kubebuilder:validation:MaxLength=16
	// +kubebuilder:validation:XValidation:rule="self.matches('^(0*[1-9a-f][0-9a-f]*)?$')",message="must be a cluster ID in hexadecimal, as status.clusterID gives it"
	// +optional
	ClusterID string `json:"clusterID,omitempty"`

	// ToTime is the time to restore to, such as 2026-03-01T14:02:59Z.
	// +kubebuilder:validation:MaxLength=40
	// +kubebuilder:validation:XValidation:rule="size(self) == 0 || self.matches('^[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])T([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]([.][0-9]{1,9})?(Z|[-+][0-9]{2}:[0-9]{2})$') && timestamp(self) > timestamp('2000-01-01T00:00:00Z')",message="must be a time with its zone, such as 2026-03-01T14:02:59Z"
	// +optional
	ToTime string `json:"toTime,omitempty"`

	// ToRevision is the revision to restore to.
	// +kubebuilder:validation:Minimum=0
	// +optional
	ToRevision int64 `json:"toRevision,omitempty"`

	// SnapshotFile is the path, under the store's url, of a file from etcdctl snapshot save. It may end in .zst, .age or both.
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:XValidation:rule="size(self) > 0 && !self.startsWith('/') && !self.contains('..')",message="must be a path under the store's url, such as old/snapshot.db"
	// +optional
	SnapshotFile string `json:"snapshotFile,omitempty"`

	// Optional starts empty, with a warning, if the cluster's own backup store answers and holds no backup of it.
	// +optional
	Optional bool `json:"optional,omitempty"`
}

// BackupStatus is what the cluster's backup store holds.
type BackupStatus struct {
	// Window is what can be restored, oldest first. Between two spans lies a gap.
	// +listType=atomic
	// +optional
	Window []Span `json:"window,omitempty"`
	// LastSnapshot is the newest snapshot.
	// +optional
	LastSnapshot *Point `json:"lastSnapshot,omitempty"`
	// LastProvenRestore is when a drill last passed, and the revision that it restored.
	// +optional
	LastProvenRestore *Point `json:"lastProvenRestore,omitempty"`
}

// Span is a stretch of history of which every revision can be restored.
type Span struct {
	From Point `json:"from"`
	To   Point `json:"to"`
}

// Point is a revision and a time.
type Point struct {
	Revision int64       `json:"revision"`
	Time     metav1.Time `json:"time"`
}
