package cluster

import "time"

// Report is an agent's account of its member. Agents outlive operator upgrades,
// so Report, Grant and their parts only ever gain fields.
type Report struct {
	Member  string  `json:"member"`
	Disk    Disk    `json:"disk"`
	Process Process `json:"process"`
	// Withdrawn is true while the member keeps out of the client Service on the operator's order.
	Withdrawn bool `json:"withdrawn,omitempty"`
	// Fence is empty unless the member has been told to stop for good.
	Fence Fence `json:"fence,omitempty"`
	// Recycling is true while etcd is stopped on an order to recycle it.
	Recycling bool `json:"recycling,omitempty"`
	// Free is the bytes left on the volume.
	Free int64 `json:"free,omitempty"`
	// Defragmentation is the last that this agent tried, or nil.
	Defragmentation *Defragmentation `json:"defragmentation,omitempty"`
	// Hash is the last one ordered of this run of etcd, or nil.
	Hash *Hash `json:"hash,omitempty"`
	// Copied is true from when the leader sends the member its database until the next hash is ordered.
	Copied bool `json:"copied,omitempty"`
	// Certificates are those in the pod, and the CAs that etcd read as it started.
	Certificates Certificates `json:"certificates,omitzero"`
	// Survey is the last one ordered, or nil. Called is true while a peer has a connection open to a source's guest.
	Survey *Survey `json:"survey,omitempty"`
	Called bool    `json:"called,omitempty"`
	// Etcd is nil when etcd does not answer.
	Etcd *Etcd `json:"etcd,omitempty"`
}

// Defragmentation is how one went.
type Defragmentation struct {
	Age     time.Duration `json:"age"`
	Failure string        `json:"failure,omitempty"`
}

// Round names one comparison of the members' hashes.
type Round struct {
	Name     string `json:"name"`
	Revision int64  `json:"revision"`
}

// Hash is a member's answer in a round.
type Hash struct {
	Round Round `json:"round"`
	// Age is the time since the order, and Took how long the answer took. That is zero until there is one.
	Age  time.Duration `json:"age"`
	Took time.Duration `json:"took,omitempty"`
	// Sum is zero for a member that has applied the whole log and still has not got to the revision.
	Sum uint32 `json:"sum,omitempty"`
	// Compacted is the member's compaction point. Sums compare only where that is equal.
	Compacted int64  `json:"compacted,omitempty"`
	Failure   string `json:"failure,omitempty"`
}

// Certificates are digests of a set of certificate files: of all of them, and of the CAs that etcd reads only as it starts.
type Certificates struct {
	Files   string `json:"files,omitempty"`
	Trusted string `json:"trusted,omitempty"`
}

// The alarms that etcd raises.
const (
	AlarmNoSpace = "NOSPACE"
	AlarmCorrupt = "CORRUPT"
)

// Fence is how far a member is stopped for good.
type Fence string

const (
	// FenceOrdered is a member that might yet run after a restart.
	FenceOrdered Fence = "Ordered"
	// FenceHolds is a stopped member whose volume has a synced tombstone, or no data to start from.
	FenceHolds Fence = "Holds"
)

// DiskState is what a volume holds.
type DiskState string

const (
	// DiskUnknown could not be read. That is no evidence of loss.
	DiskUnknown DiskState = "Unknown"
	// DiskBlank holds no member's data.
	DiskBlank DiskState = "Blank"
	// DiskSound holds this member's data, and it reads.
	DiskSound DiskState = "Sound"
	// DiskDamaged held this member's data, and is proven not to hold all of it now.
	DiskDamaged DiskState = "Damaged"
	// DiskForeign holds something that is not this member's.
	DiskForeign DiskState = "Foreign"
)

// Disk is what an agent found on its volume before it last started etcd.
type Disk struct {
	State DiskState `json:"state"`
	// Cause says why the disk is unknown, damaged or foreign.
	Cause string `json:"cause,omitempty"`
	// Volume is a random name for a blank volume, to which a grant is addressed.
	Volume string `json:"volume,omitempty"`
	// Identity is whose data a sound disk holds.
	Identity Identity `json:"identity,omitzero"`
	// LastTerm and LastIndex are how far the log went.
	LastTerm  uint64 `json:"lastTerm,omitempty"`
	LastIndex uint64 `json:"lastIndex,omitempty"`
	// Revision is how far the database went. The log may hold more.
	Revision int64 `json:"revision,omitempty"`
	// Final is true if this was read behind a fence, so that the log grows no more.
	Final bool `json:"final,omitempty"`
}

// Log is where the log ends.
func (d Disk) Log() Position { return Position{Term: d.LastTerm, Index: d.LastIndex} }

// Identity places a volume's data in a cluster's history.
type Identity struct {
	Epoch     int    `json:"epoch"`
	Token     string `json:"token"`
	ClusterID ID     `json:"clusterID,omitempty"`
	MemberID  ID     `json:"memberID,omitempty"`
}

// Process is the state of the etcd process.
type Process struct {
	Running bool          `json:"running,omitempty"`
	Uptime  time.Duration `json:"uptime,omitempty"`
	// Granted is true while the agent acts on a grant whose member has not answered yet.
	Granted bool `json:"granted,omitempty"`
	// Exits counts the times in a row that etcd ended soon after it started.
	Exits int `json:"exits,omitempty"`
	// LastWords is the cause that etcd gave when it last ended.
	LastWords string `json:"lastWords,omitempty"`
}

// Etcd is what a running etcd says of itself.
type Etcd struct {
	Version Version `json:"version"`
	// ClusterVersion is the minor that the members have agreed to speak.
	ClusterVersion Version `json:"clusterVersion,omitzero"`
	// StorageVersion is the minor of the database's schema. 3.5 has none.
	StorageVersion Version `json:"storageVersion,omitzero"`
	// Downgrade is the target of a downgrade under way. On 3.5 it is known only while a member waits to join.
	Downgrade Version `json:"downgrade,omitzero"`
	Leader    bool    `json:"leader,omitempty"`
	Learner   bool    `json:"learner,omitempty"`
	Size      int64   `json:"size"`
	Revision  int64   `json:"revision,omitempty"`
	// InUse is the part of Size that a defragmentation would keep, and Quota the Size at which writes are refused.
	InUse int64 `json:"inUse,omitempty"`
	Quota int64 `json:"quota,omitempty"`
	// Compacted is the revision before which history is gone.
	Compacted int64 `json:"compacted,omitempty"`
	// Hung is true while reads succeed and writes do not. The member then does not count as serving.
	Hung   bool     `json:"hung,omitempty"`
	Alarms []string `json:"alarms,omitempty"`
	// Peers is the member list, read through quorum for this report. Only a voter that serves has one.
	Peers []Peer `json:"peers,omitempty"`
}

// Peer is an entry of etcd's member list.
type Peer struct {
	ID      ID     `json:"id"`
	URL     string `json:"url"`
	Learner bool   `json:"learner,omitempty"`
	// Started is true once the peer has published its name. It says nothing about being alive.
	Started bool `json:"started,omitempty"`
	// Heard is true while the leader has a link to the peer. Only the leader's report sets it, or a source's guest's.
	Heard bool `json:"heard,omitempty"`
}

// Grant lets etcd start on one blank volume.
type Grant struct {
	Volume   string   `json:"volume"`
	Identity Identity `json:"identity"`
	// Peers is the member list of the cluster to join. With none, the member founds a cluster.
	Peers []Peer `json:"peers,omitempty"`
}

// WithdrawalLease is how long an order to withdraw or halt holds. It lapses so that
// an operator that dies, or changes its mind, leaves no member out of service.
const WithdrawalLease = 30 * time.Second

// Order is the body of a request to an agent or a helper.
type Order interface {
	Grant | Delivery | Round | string | bool
}
