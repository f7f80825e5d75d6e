package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// EtcdRestore replaces a cluster's contents in place: with a point in its backups or, if it names none,
// with the freshest copy that exists. Deleting it calls it off, until the old members are fenced.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=qer,categories=quorate
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Cluster,type=string,JSONPath=`.spec.cluster`
// +kubebuilder:printcolumn:name=Phase,type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name=State,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name=Revision,type=integer,JSONPath=`.status.result.revision`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name=Message,type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type EtcdRestore struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec EtcdRestoreSpec `json:"spec"`
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status EtcdRestoreStatus `json:"status,omitzero"`
}

// EtcdRestoreList is a list of restores.
//
// +kubebuilder:object:root=true
type EtcdRestoreList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []EtcdRestore `json:"items"`
}

// EtcdRestoreSpec names a cluster, and what to replace its contents with. Only assumeGone can change.
//
// +kubebuilder:validation:XValidation:rule="[has(self.toRevision), has(self.toTime), has(self.backup), has(self.snapshot)].filter(x, x).size() <= 1",message="set only one of toRevision, toTime, backup and snapshot"
// +kubebuilder:validation:XValidation:rule="!((has(self.backup) || has(self.snapshot)) && has(self.clusterID))",message="a backup names its own cluster ID, and a snapshot needs none",fieldPath=".clusterID"
// +kubebuilder:validation:XValidation:rule="self.cluster == oldSelf.cluster && self.replaceClusterID == oldSelf.replaceClusterID && (has(self.toRevision) ? self.toRevision : 0) == (has(oldSelf.toRevision) ? oldSelf.toRevision : 0) && (has(self.toTime) ? self.toTime : '-') == (has(oldSelf.toTime) ? oldSelf.toTime : '-') && (has(self.backup) ? self.backup : '-') == (has(oldSelf.backup) ? oldSelf.backup : '-') && (has(self.clusterID) ? self.clusterID : '-') == (has(oldSelf.clusterID) ? oldSelf.clusterID : '-') && has(self.snapshot) == has(oldSelf.snapshot) && (!has(self.snapshot) || self.snapshot == oldSelf.snapshot)",message="only assumeGone can change: make another EtcdRestore"
type EtcdRestoreSpec struct {
	// Cluster is an EtcdCluster in this namespace.
	Cluster ObjectName `json:"cluster"`

	// ReplaceClusterID is the cluster's status.clusterID. A restore changes that, so applying this again does nothing.
	ReplaceClusterID ClusterID `json:"replaceClusterID"`

	// ToRevision is the revision to restore to.
	// +kubebuilder:validation:Minimum=1
	// +optional
	ToRevision *int64 `json:"toRevision,omitempty"`

	// ToTime is the time to restore to, such as 2026-03-01T14:02:59Z.
	// +kubebuilder:validation:MaxLength=40
	// +kubebuilder:validation:XValidation:rule="self.matches('^[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])T([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]([.][0-9]{1,9})?(Z|[-+][0-9]{2}:[0-9]{2})$') && timestamp(self) > timestamp('2000-01-01T00:00:00Z')",message="must be a time with its zone, such as 2026-03-01T14:02:59Z"
	// +optional
	ToTime string `json:"toTime,omitempty"`

	// Backup is a complete EtcdBackup of this cluster, whose snapshot is restored.
	// +optional
	Backup ObjectName `json:"backup,omitempty"`

	// Snapshot is a file from etcdctl snapshot save, of any cluster.
	// +optional
	Snapshot *Snapshot `json:"snapshot,omitempty"`

	// ClusterID chooses the backups of an earlier cluster of this name. With no target, their latest point is restored.
	// +optional
	ClusterID ClusterID `json:"clusterID,omitempty"`

	// AssumeGone are members whose machines will never return. They count as fenced, and their data is given up. The word source stands for all of a migration's.
	// +kubebuilder:validation:MaxItems=32
	// +listType=set
	// +optional
	AssumeGone []ObjectName `json:"assumeGone,omitempty"`
}

// Snapshot is a file in a store.
//
// +kubebuilder:validation:XValidation:rule="has(self.store.url)",message="needs a url, such as s3://bucket/prefix",fieldPath=".store"
type Snapshot struct {
	// Store holds the file.
	Store Store `json:"store"`
	// File is its path under the store's url. It may end in .zst, .age or both.
	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:XValidation:rule="size(self) > 0 && !self.startsWith('/') && !self.contains('..')",message="must be a path under the store's url, such as old/snapshot.db"
	File string `json:"file"`
}

// ClusterID is etcd's cluster ID, in hexadecimal.
//
// +kubebuilder:validation:MaxLength=16
// +kubebuilder:validation:XValidation:rule="self.matches('^0*[1-9a-f][0-9a-f]*$')",message="must be a cluster ID in hexadecimal, as status.clusterID gives it"
type ClusterID string

// EtcdRestoreStatus says how far the restore has got.
type EtcdRestoreStatus struct {
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Phase is Pending, Running, Complete or Failed.
	// +optional
	Phase RestorePhase `json:"phase,omitempty"`
	// Result is set once the restore is complete.
	// +optional
	Result *RestoreResult `json:"result,omitempty"`
	// Conditions are Ready, which is true once the restored data is served, Reconciling and Stalled.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// RestorePhase is how far a restore has got.
type RestorePhase string

// The phases of a restore.
const (
	RestorePending  RestorePhase = "Pending"
	RestoreRunning  RestorePhase = "Running"
	RestoreComplete RestorePhase = "Complete"
	RestoreFailed   RestorePhase = "Failed"
)

// RestoreResult is what a recovery or a restore in place did.
type RestoreResult struct {
	// Time is when the new cluster took over.
	Time metav1.Time `json:"time"`
	// ClusterID is the new cluster's, and ReplacedClusterID the old one's.
	ClusterID         string `json:"clusterID"`
	ReplacedClusterID string `json:"replacedClusterID"`
	// Source is the survivor or the backup that the data came from.
	Source string `json:"source"`
	// Revision is the last one of the source that was kept.
	Revision int64 `json:"revision"`
	// MayBeLost says which writes the new cluster may lack.
	MayBeLost string `json:"mayBeLost"`
	// OldVolumesKeptUntil is the earliest time at which the old members' claims are deleted.
	// +optional
	OldVolumesKeptUntil *metav1.Time `json:"oldVolumesKeptUntil,omitempty"`
}

// Recovery is what a cluster without quorum could be rebuilt from.
type Recovery struct {
	// Copies are those that were found.
	// +listType=atomic
	Copies []Copy `json:"copies"`
	// Restore is the manifest of the EtcdRestore that rebuilds from the freshest.
	Restore string `json:"restore"`
}

// Copy is a survivor's volume, or the backup.
type Copy struct {
	// Source is a member's name, or the word backup.
	Source string `json:"source"`
	// Revision is how far it goes. A survivor's log may go further.
	Revision int64 `json:"revision"`
	// LogTerm and LogIndex are where the log of a survivor ends whose etcd does not answer.
	// +optional
	LogTerm int64 `json:"logTerm,omitempty"`
	// +optional
	LogIndex int64 `json:"logIndex,omitempty"`
}
