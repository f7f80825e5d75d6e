package v1alpha1

import (
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// EtcdClusterStatus is a copy, for people, of what the operator last saw. The operator decides nothing from it.
type EtcdClusterStatus struct {
	// ObservedGeneration is the generation of the spec that this status answers.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// ClusterID is etcd's cluster ID, in hexadecimal.
	// +optional
	ClusterID string `json:"clusterID,omitempty"`

	// Version is the lowest etcd release that a voter runs.
	// +optional
	Version string `json:"version,omitempty"`

	// Replicas is the number of voters.
	// +optional
	Replicas int32 `json:"replicas"`

	// ReadyReplicas is the number of voters that serve.
	// +optional
	ReadyReplicas int32 `json:"readyReplicas"`

	// Selector selects the members' pods.
	// +optional
	Selector string `json:"selector,omitempty"`

	// VolumeSize is the size that every volume has reached. spec.storage.size can be taken back to it.
	// +optional
	VolumeSize *resource.Quantity `json:"volumeSize,omitempty"`

	// Members are the voters, and the members that are on their way to vote.
	// +listType=map
	// +listMapKey=name
	// +optional
	Members []MemberStatus `json:"members,omitempty"`

	// Backup is what can be restored from spec.backup.store.
	// +optional
	Backup *BackupStatus `json:"backup,omitempty"`

	// Recovery is set while quorum is lost, or has long been away, and a copy of the data is found.
	// +optional
	Recovery *Recovery `json:"recovery,omitempty"`

	// LastRestore is the recovery or the restore in place that the cluster ID comes from.
	// +optional
	LastRestore *RestoreResult `json:"lastRestore,omitempty"`

	// Conditions are Ready, Available, Reconciling, Stalled, Spread, Durable, Maintained and Certified and, where they apply, BackedUp, Restored and Migrated.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// MemberStatus is one member as the operator last saw it.
type MemberStatus struct {
	// Name is the name of the member's StatefulSet, claim and Service. Its pod is NAME-0.
	Name string `json:"name"`
	// ID is etcd's member ID, in hexadecimal.
	// +optional
	ID string `json:"id,omitempty"`
	// Role is Leader, Voter, Learner, or Recruit for a member that etcd does not know yet, or that is of the next epoch.
	Role string `json:"role"`
	// Health is Healthy, Starting, NoQuorum, Unreachable, Failing, Lost or Stopped.
	Health string `json:"health"`
	// Message says what is wrong, if anything is.
	// +optional
	Message string `json:"message,omitempty"`
	// Node is where its pod runs.
	// +optional
	Node string `json:"node,omitempty"`
	// Version is the etcd release that it runs.
	// +optional
	Version string `json:"version,omitempty"`
	// Size is the size of its database, rounded up.
	// +optional
	Size *resource.Quantity `json:"size,omitempty"`
}

// The types of a cluster's conditions.
const (
	// ConditionReady is true when every voter serves and the cluster is as its spec asks.
	ConditionReady = "Ready"
	// ConditionAvailable is true when a majority of the voters serve clients.
	ConditionAvailable = "Available"
	// ConditionReconciling is true while the operator works, or waits, towards the spec.
	ConditionReconciling = "Reconciling"
	// ConditionStalled is true when a person must act. Its message says how.
	ConditionStalled = "Stalled"
	// ConditionSpread is false when voters share a node or a zone that they need not share.
	ConditionSpread = "Spread"
	// ConditionDurable is false when a member's data would end with its pod.
	ConditionDurable = "Durable"
	// ConditionMaintained is false when a defragmentation, or a comparison of hashes, is needed and does not happen.
	ConditionMaintained = "Maintained"
	// ConditionCertified is false when a Secret under spec.tls cannot be used. Its reason tells of a change of CAs.
	ConditionCertified = "Certified"
	// ConditionBackedUp is true while snapshots and changes reach the store, and a drill has restored them.
	ConditionBackedUp = "BackedUp"
	// ConditionRestored is true for a cluster that was restored or recovered, and false if its restore found none or came too late.
	ConditionRestored = "Restored"
	// ConditionMigrated is true once a running etcd is taken over. Until then its reason is how far the move has got.
	ConditionMigrated = "Migrated"
)

// The reasons that a script may wait for.
const (
	// ReasonCurrent is that of Certified while no change of CAs is under way.
	ReasonCurrent = "Current"
	// ReasonPreflightPassed is that of Migrated when only a check is asked for, and it has found nothing.
	ReasonPreflightPassed = "PreflightPassed"
	// ReasonJoined is that of Migrated while the move waits for migration.retireSource.
	ReasonJoined = "Joined"
)
