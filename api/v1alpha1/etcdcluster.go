package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/json"
)

// EtcdCluster is an etcd cluster that comes back by itself and mends itself.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=qec,categories=quorate
// +kubebuilder:subresource:status
// +kubebuilder:subresource:scale:specpath=.spec.replicas,statuspath=.status.replicas,selectorpath=.status.selector
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Available,type=string,JSONPath=`.status.conditions[?(@.type=="Available")].status`
// +kubebuilder:printcolumn:name=Serving,type=integer,JSONPath=`.status.readyReplicas`
// +kubebuilder:printcolumn:name=Replicas,type=integer,JSONPath=`.spec.replicas`
// +kubebuilder:printcolumn:name=Version,type=string,JSONPath=`.status.version`
// +kubebuilder:printcolumn:name=State,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name=Backed-Up,type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="BackedUp")].status`
// +kubebuilder:printcolumn:name=Cluster-ID,type=string,priority=1,JSONPath=`.status.clusterID`
// +kubebuilder:printcolumn:name=Message,type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:validation:XValidation:rule="size(self.metadata.name) <= 52",message="metadata.name is too long: at most 52 characters fit in the names of its Services and Secrets"
// +kubebuilder:validation:XValidation:rule="self.metadata.name.matches('^[a-z]([-a-z0-9]*[a-z0-9])?$')",message="metadata.name also names a Service, so it must start with a letter and hold only lower-case letters, digits and hyphens"
// +kubebuilder:validation:XValidation:rule="!(type(self.spec.storage.size) == int ? quantity('0').add(int(self.spec.storage.size)) : quantity(self.spec.storage.size)).isLessThan((type(oldSelf.spec.storage.size) == int ? quantity('0').add(int(oldSelf.spec.storage.size)) : quantity(oldSelf.spec.storage.size))) || (has(oldSelf.status) && has(oldSelf.status.volumeSize) && !(type(self.spec.storage.size) == int ? quantity('0').add(int(self.spec.storage.size)) : quantity(self.spec.storage.size)).isLessThan((type(oldSelf.status.volumeSize) == int ? quantity('0').add(int(oldSelf.status.volumeSize)) : quantity(oldSelf.status.volumeSize))))",message="a volume cannot be made smaller",fieldPath=".spec.storage.size"
// +kubebuilder:validation:XValidation:rule="!has(self.spec.bootstrap) || !has(self.spec.bootstrap.restore) || !has(self.spec.bootstrap.restore.optional) || !self.spec.bootstrap.restore.optional || has(self.spec.backup) && (!has(self.spec.bootstrap.restore.cluster) || self.spec.bootstrap.restore.cluster == self.metadata.name)",message="is allowed only with the cluster's own name and spec.backup.store: elsewhere, a typo would start an empty cluster",fieldPath=".spec.bootstrap.restore.optional"
type EtcdCluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +kubebuilder:default={}
	// +optional
	Spec EtcdClusterSpec `json:"spec,omitzero"`
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status EtcdClusterStatus `json:"status,omitzero"`
}

// EtcdClusterList is a list of clusters.
//
// +kubebuilder:object:root=true
type EtcdClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []EtcdCluster `json:"items"`
}

// EtcdClusterSpec is the cluster that the user wants. Left empty, it is a sound cluster of three.
//
// +kubebuilder:validation:XValidation:rule="!(has(self.hibernate) && self.hibernate && has(self.storage.ephemeral) && self.storage.ephemeral)",message="ephemeral storage ends with its pods, so hibernation would lose the data",fieldPath=".hibernate"
// +kubebuilder:validation:XValidation:rule="!has(self.bootstrap) || !has(self.bootstrap.restore) || (has(self.bootstrap.restore.store) && has(self.bootstrap.restore.store.url)) || has(self.backup)",message="needs a store with a url, since there is no spec.backup to take it from",fieldPath=".bootstrap.restore"
// +kubebuilder:validation:XValidation:rule="!has(self.backup) || !has(self.bootstrap) || !has(self.bootstrap.restore) || !has(self.bootstrap.restore.optional) || !self.bootstrap.restore.optional || !has(self.bootstrap.restore.store) || !has(self.bootstrap.restore.store.url) || has(self.backup.store.url) && self.bootstrap.restore.store.url == self.backup.store.url && has(self.bootstrap.restore.store.endpoint) == has(self.backup.store.endpoint) && (!has(self.backup.store.endpoint) || self.bootstrap.restore.store.endpoint == self.backup.store.endpoint)",message="is allowed only with the url and endpoint of spec.backup.store: elsewhere, a typo would start an empty cluster",fieldPath=".bootstrap.restore.optional"
// +kubebuilder:validation:XValidation:rule="!has(self.migration) || !has(self.bootstrap) || !has(self.bootstrap.restore)",message="a cluster starts from a backup or from a running etcd, not from both",fieldPath=".migration"
type EtcdClusterSpec struct {
	// Replicas is the number of voters. An even number tolerates no more failures than the odd one below it.
	// +kubebuilder:default=3
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=9
	// +optional
	Replicas int32 `json:"replicas,omitempty"`

	// Version is the etcd release, such as 3.6.17. It moves by one minor at a time, up or down.
	// Left out, it is pinned at creation and never drifts.
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="self.matches('^v?3[.][567][.](0|[1-9][0-9]{0,3})$')",message="must be a full release of etcd 3.5, 3.6 or 3.7, such as 3.6.17"
	// +optional
	Version string `json:"version,omitempty"`

	// Image says where etcd's image comes from.
	// +kubebuilder:default={}
	// +optional
	Image Image `json:"image,omitzero"`

	// Paused makes the operator report and do nothing else. Members keep running.
	// +optional
	Paused bool `json:"paused,omitempty"`

	// Hibernate stops every pod. Volumes and membership stay.
	// +optional
	Hibernate bool `json:"hibernate,omitempty"`

	// Storage describes each member's volume.
	// +kubebuilder:default={}
	// +optional
	Storage Storage `json:"storage,omitzero"`

	// Resources are those of the etcd container. By default it has requests and no limits,
	// since a throttled etcd loses elections.
	// +optional
	Resources corev1.ResourceRequirements `json:"resources,omitzero"`

	// Options are etcd flags by name, without the leading dashes. Quote booleans.
	// +kubebuilder:validation:MaxProperties=64
	// +kubebuilder:validation:XValidation:rule="self.all(k, k.matches('^[a-z][a-z0-9-]{0,99}$'))",message="name each etcd flag in lower case, without leading dashes, such as heartbeat-interval"
	// +kubebuilder:validation:XValidation:rule="!self.exists(k, k.matches('^(name|data-dir|wal-dir|config-file|force-new-cluster.*|initial-(cluster.*|advertise-peer-urls)|advertise-client-urls|listen-(peer|client|client-http)-urls|discovery.*|proxy.*|(client-)?(cert|key)-file|trusted-ca-file|client-cert-(auth|allowed-hostname)|auto-tls|(experimental-)?(peer-.*|max-learners)|strict-reconfig-check)$'))",messageExpression="'%s is a flag that Quorate sets itself, since it decides identity, membership, storage or TLS'.format([self.filter(k, k.matches('^(name|data-dir|wal-dir|config-file|force-new-cluster.*|initial-(cluster.*|advertise-peer-urls)|advertise-client-urls|listen-(peer|client|client-http)-urls|discovery.*|proxy.*|(client-)?(cert|key)-file|trusted-ca-file|client-cert-(auth|allowed-hostname)|auto-tls|(experimental-)?(peer-.*|max-learners)|strict-reconfig-check)$'))[0]])"
	// +optional
	Options map[string]OptionValue `json:"options,omitempty"`

	// PodTemplate is merged over each member's pod.
	// +optional
	PodTemplate PodTemplate `json:"podTemplate,omitzero"`

	// Service shapes the Service NAME-client.
	// +optional
	Service Service `json:"service,omitzero"`

	// TLS says how clients connect. Peers and agents always use mutual TLS.
	// +kubebuilder:default={}
	// +optional
	TLS TLS `json:"tls,omitzero"`

	// Auth says whether etcd tells its users apart.
	// +optional
	Auth Auth `json:"auth,omitzero"`

	// NetworkPolicy, if it is set, keeps other pods away from the members. Metrics stay open.
	// +optional
	NetworkPolicy *NetworkPolicy `json:"networkPolicy,omitempty"`

	// Maintenance says how long history is kept, and how often members' data is compared.
	// +kubebuilder:default={}
	// +optional
	Maintenance Maintenance `json:"maintenance,omitzero"`

	// Repair says when a member, or a quorum, is given up.
	// +kubebuilder:default={}
	// +optional
	Repair Repair `json:"repair,omitzero"`

	// Backup keeps snapshots and a change log, from which any retained revision or second can be restored.
	// +optional
	Backup *Backup `json:"backup,omitempty"`

	// Bootstrap says what a new cluster starts with. It is read only when there is no cluster yet.
	// +optional
	Bootstrap Bootstrap `json:"bootstrap,omitzero"`

	// Migration has a new cluster take over a running etcd. It means nothing to one that has data of its own.
	// +optional
	Migration *Migration `json:"migration,omitempty"`

	// Unreadable is why the stored spec could not be decoded, if it could not. It is never sent.
	Unreadable string `json:"-"`
}

// UnmarshalJSON keeps a decoding error in Unreadable. A few values pass the schema and fail in Go,
// such as the quantity 1e1.5, and one such object would otherwise fail every list that holds it.
func (s *EtcdClusterSpec) UnmarshalJSON(data []byte) error {
	type plain EtcdClusterSpec
	*s = EtcdClusterSpec{}
	if err := json.Unmarshal(data, (*plain)(s)); err != nil {
		*s = EtcdClusterSpec{Unreadable: err.Error()}
	}
	return nil
}

// Image says where etcd's image comes from. Its tag is always vVERSION.
type Image struct {
	// Repository is the image's name, without a tag.
	// +kubebuilder:default="gcr.io/etcd-development/etcd"
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:XValidation:rule="self.matches('^([^/@[:space:]]+/)*[a-z0-9._-]+$')",message="must be an image name with no tag or digest: the tag comes from spec.version"
	// +optional
	Repository string `json:"repository,omitempty"`
}

// Storage describes each member's volume.
type Storage struct {
	// Size is the size of each volume. It can grow and cannot shrink.
	// +kubebuilder:default="8Gi"
	// +kubebuilder:validation:XValidation:rule="type(self) == int ? self >= 536870912 : isQuantity(self) && !quantity(self).isLessThan(quantity('512Mi'))",message="must be a quantity of at least 512Mi, such as 8Gi: etcd's log alone takes 192Mi or more"
	// +optional
	Size *resource.Quantity `json:"size,omitempty"`

	// StorageClassName is the class of the claims; left out, it is the default class.
	// When it changes, the members move one by one.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$`
	// +optional
	StorageClassName *string `json:"storageClassName,omitempty"`

	// Ephemeral keeps the data in an emptyDir, which outlives a power cut but not its pod.
	// +optional
	Ephemeral bool `json:"ephemeral,omitempty"`

	// WhenDeleted says what becomes of the data when this resource is deleted.
	// +kubebuilder:default=Retain
	// +optional
	WhenDeleted DeletionPolicy `json:"whenDeleted,omitempty"`

	// Labels are added to the claims.
	// +optional
	Labels map[string]string `json:"labels,omitempty"`

	// AccessModes are those of new claims; by default ReadWriteOnce.
	// +listType=atomic
	// +optional
	AccessModes []corev1.PersistentVolumeAccessMode `json:"accessModes,omitempty"`

	// Selector limits the PersistentVolumes to which new claims may bind.
	// +optional
	Selector *metav1.LabelSelector `json:"selector,omitempty"`
}

// DeletionPolicy says what becomes of the data of a deleted cluster.
// +kubebuilder:validation:Enum=Retain;Delete
type DeletionPolicy string

const (
	// Retain keeps the claims, the record and the CA, so that applying the resource again serves the same data.
	Retain DeletionPolicy = "Retain"
	// Delete erases them.
	Delete DeletionPolicy = "Delete"
)

// Service shapes the Service NAME-client.
//
// +kubebuilder:validation:XValidation:rule="!has(self.externalTrafficPolicy) || (has(self.type) && self.type != 'ClusterIP')",message="needs the type NodePort or LoadBalancer",fieldPath=".externalTrafficPolicy"
type Service struct {
	// Type is ClusterIP by default.
	// +kubebuilder:validation:Enum=ClusterIP;NodePort;LoadBalancer
	// +optional
	Type corev1.ServiceType `json:"type,omitempty"`

	// Labels are added to NAME-client and to the headless Service NAME.
	// +optional
	Labels map[string]string `json:"labels,omitempty"`

	// Annotations are added to NAME-client.
	// +optional
	Annotations map[string]string `json:"annotations,omitempty"`

	// ExternalTrafficPolicy is that of a NodePort or LoadBalancer Service.
	// +kubebuilder:validation:Enum=Cluster;Local
	// +optional
	ExternalTrafficPolicy corev1.ServiceExternalTrafficPolicy `json:"externalTrafficPolicy,omitempty"`
}

// Maintenance says how long history is kept, and how often members' data is compared.
type Maintenance struct {
	// History is how long old revisions stay readable, unless etcd's options or a client see to compaction. With 0s, Quorate never compacts.
	// +kubebuilder:default="1h"
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,5}([.][0-9]+)?(s|m|h))+$') && (duration(self) == duration('0s') || duration(self) >= duration('10s'))",message="must be 0s or a duration of at least 10s, such as 1h"
	// +optional
	History *metav1.Duration `json:"history,omitempty"`

	// HashInterval is how often members' hashes are compared, besides after each start of one.
	// +kubebuilder:default="1h"
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,5}([.][0-9]+)?(s|m|h))+$') && duration(self) >= duration('5s')",message="must be a duration of at least 5s, such as 1h"
	// +optional
	HashInterval *metav1.Duration `json:"hashInterval,omitempty"`
}

// Repair says when a member, or a quorum, is given up.
type Repair struct {
	// ReplaceAfter is how long a member may be unreachable, while the others have quorum, before it is replaced.
	// +kubebuilder:default="5m"
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,5}([.][0-9]+)?(s|m|h))+$') && duration(self) >= duration('5s')",message="must be a duration of at least 5s, such as 90s, 5m or 1h30m"
	// +optional
	ReplaceAfter *metav1.Duration `json:"replaceAfter,omitempty"`

	// Replace names members that are to hand over to new ones. A name that is no member's means nothing.
	// +kubebuilder:validation:MaxItems=32
	// +listType=set
	// +optional
	Replace []ObjectName `json:"replace,omitempty"`

	// QuorumLoss says whether a cluster whose majority has lost its data waits for an EtcdRestore, or is rebuilt unasked.
	// +kubebuilder:default=Ask
	// +optional
	QuorumLoss QuorumLossPolicy `json:"quorumLoss,omitempty"`

	// KeepOldVolumes is how long the old members' volumes stay after a recovery or a restore in place.
	// +kubebuilder:default="24h"
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,5}([.][0-9]+)?(s|m|h))+$') && duration(self) >= duration('0s')",message="must be a duration in hours, minutes or seconds, such as 24h"
	// +optional
	KeepOldVolumes *metav1.Duration `json:"keepOldVolumes,omitempty"`
}

// QuorumLossPolicy says what follows a proven loss of quorum.
// +kubebuilder:validation:Enum=Ask;Recover
type QuorumLossPolicy string

const (
	// Ask waits for an EtcdRestore, and gives it in the status.
	Ask QuorumLossPolicy = "Ask"
	// Recover rebuilds from the freshest copy, and gives up any write that it lacks.
	Recover QuorumLossPolicy = "Recover"
)
