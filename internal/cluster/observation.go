package cluster

import "time"

// Observation is all that the planner knows in one pass.
type Observation struct {
	Name Name
	Now  time.Time
	// Entropy is random text, new in each pass, from which names and tokens are made.
	Entropy string
	Spec    Spec
	// Record is nil when the cluster has none.
	Record *Record
	// Members holds what exists under each member name, whether or not the record knows the name.
	Members map[string]Presence
	// Eligible are the nodes on which a member could be placed. It may be left out while no voters share a node or zone.
	Eligible []Node
	// Keeper is the backup pod, and Restorer the restore pod.
	Keeper   Helper[BackupReport]
	Restorer Helper[RestoreReport]
	// Source is nil unless a migration is under way.
	Source *SourceReport
	// Requests are the cluster's EtcdRestores that have not ended, by name.
	Requests []Request
	// Ended are the names of the EtcdRestores that ask for nothing more.
	Ended []string
	// Unguarded are the clusters, by ID, whose users and roles are not yet as the spec asks, and Guard is why not.
	Unguarded []ID
	Guard     string
	// MayRepair is false while the fleet's cap on repairs is reached.
	MayRepair bool
}

// Spec is what the user asks for, as far as decisions depend on it.
type Spec struct {
	Replicas int
	// Version is zero when the user leaves it out.
	Version      Version
	Paused       bool
	Hibernate    bool
	Ephemeral    bool
	Size         int64
	ReplaceAfter time.Duration
	// Recover is true if a proven loss of quorum is to be mended unasked.
	Recover bool
	// KeepOldVolumes is how long those of a replaced epoch stay.
	KeepOldVolumes time.Duration
	// History is how long old revisions are kept. With zero they are for ever, and with OwnCompaction etcd decides.
	History       time.Duration
	OwnCompaction bool
	// HashInterval is the longest time between two comparisons of the members' hashes.
	HashInterval time.Duration
	// Certificates are those that members should have.
	Certificates Certificates
	// SourceCertificate is true while those include one that a source's peers take.
	SourceCertificate bool
	// Digest names the pod that the spec and the record's target version and volume size call for.
	Digest string
	// Refusal is why the API server rejects that pod's StatefulSet, if it does.
	Refusal string
	// Owner is the kind and name of the object that the resource is made from, if there is one.
	Owner string
	// Edit is different for each edit of the spec.
	Edit string
	// Backup is true if backups are asked for, and ChangeLog if they have a log.
	Backup, ChangeLog bool
	// Restore names the backup that a new cluster is to start with, or is empty.
	Restore string
	// Migration is nil if the spec asks for none, or the resource is being deleted.
	Migration *MigrationWish
	// Quota is the size at which our members refuse writes, or zero if the user sets it.
	Quota int64
	// Replace names the members that the user wants replaced.
	Replace []string
}

// Helper is what was seen of a pod that works for the cluster and is no member.
type Helper[R HelperReport] struct {
	// Report is nil if it does not answer, and Trouble is then what Kubernetes says keeps it from running.
	Report  *R
	Trouble *Trouble
}

// HelperReport is the report of either helper.
type HelperReport interface{ BackupReport | RestoreReport }

// Presence is what exists of one member. Each part is nil when it does not exist or does not answer.
type Presence struct {
	// Epoch is the one that its objects are labelled with, or zero.
	Epoch int
	// Peering is the one that its objects are marked with.
	Peering Peering
	Set     *Set
	Pod     *Pod
	Claim   *Claim
	Service bool
	Report  *Report
	// Node is where the pod is, or, for a pod with no node, the best node that its volume allows.
	Node *Node
	// HomeSilent is true when the Home in its record is not ready, or is deleted.
	HomeSilent bool
	// Stranded is true when no Node is left from which the member's data can be reached.
	Stranded bool
	// Trouble is what Kubernetes says keeps the pod from running.
	Trouble *Trouble
}

// Set is a member's StatefulSet.
type Set struct {
	Digest    string
	Version   Version
	Ephemeral bool
	// Synced is true once Kubernetes would make the next pod from this template.
	Synced bool
}

// Pod is a member's pod.
type Pod struct {
	Digest    string
	Created   time.Time
	Scheduled bool
	// Starting is true until the kubelet has started the etcd container.
	Starting    bool
	Ready       bool
	Terminating bool
}

// Claim is a member's PersistentVolumeClaim.
type Claim struct {
	Bound bool
	// Deleted is true while a pod, or nothing any more, holds back the claim's deletion. No new pod can use it.
	Deleted bool
	// Unwanted is true when the spec asks for something that this claim can never become, such as another class,
	// or when the claim has lost its volume.
	Unwanted   bool
	Expandable bool
	// Misplaced is true when none of the nodes that the spec allows can mount its volume.
	Misplaced bool
	// Request and Capacity are in bytes.
	Request, Capacity int64
	// AwaitsRestart is true when the volume has grown and its file system follows at the next mount.
	AwaitsRestart bool
	// Versions repeats the record's, because a pod's image must be chosen before its volume can be read.
	Versions Versions
	// Serving repeats the record's epoch, which is not the claim's own until the switch.
	Serving int
}

// Node is a Kubernetes node.
type Node struct {
	Name, Zone      string
	Ready, Cordoned bool
	// Deleted is true when a pod names a Node that no longer exists.
	Deleted bool
}

// Trouble is something that keeps a pod from running, or from doing its work.
type Trouble struct {
	Kind    TroubleKind `json:"kind"`
	Message string      `json:"message"`
}

// TroubleKind classifies a Trouble. Its values are the reasons of conditions.
type TroubleKind string

const (
	// Unschedulable is a pod that fits on no node.
	Unschedulable TroubleKind = "Unschedulable"
	// Excluded is a pod that the user's placement rules keep from a node where it would fit.
	Excluded TroubleKind = "ExcludedByPlacementRules"
	// NoVolume is a claim that gets no volume.
	NoVolume TroubleKind = "VolumeUnavailable"
	// PodRefused is a pod that the API server does not admit.
	PodRefused TroubleKind = "PodRefused"
	// NoImage is an image that cannot be pulled.
	NoImage TroubleKind = "ImageUnavailable"
	// ContainerFails is a container that cannot start or keeps ending.
	ContainerFails TroubleKind = "ContainerFails"
	// EtcdFails is an etcd that keeps ending.
	EtcdFails TroubleKind = "EtcdFails"
	// DiskUnreadable is a volume that the agent cannot read.
	DiskUnreadable TroubleKind = "DiskUnreadable"
)

// Unplaced reports whether the pod lacks only a place, which a node's return may give it.
func (k TroubleKind) Unplaced() bool { return k == Unschedulable || k == Excluded || k == NoVolume }
