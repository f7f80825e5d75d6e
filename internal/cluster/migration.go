package cluster

import (
	"fmt"
	"time"
)

// GuestPort is where members take peers in plain HTTP, for as long as a source with plain peers needs that.
const GuestPort = 2382

// Migration is the takeover of a running etcd, the source. It is never changed in place.
type Migration struct {
	Phase MigrationPhase `json:"phase"`
	// Address repeats the spec's, since the move is called off by taking that away.
	Address SourceAddress `json:"address,omitzero"`
	// SourceID is the source's cluster ID.
	SourceID ID `json:"sourceID,omitempty"`
	// Peering is empty for a move by snapshot.
	Peering Peering `json:"peering,omitempty"`
	// Attempt names the snapshot that is to be taken, and Alarm is what stops the source's writes for it.
	Attempt string `json:"attempt,omitempty"`
	Alarm   string `json:"alarm,omitempty"`
}

// MigrationPhase is how far a migration has got.
type MigrationPhase string

const (
	// Checking changes nothing in the source.
	Checking MigrationPhase = "Checking"

	// Joining adds our members, and leaves the source's voters a majority by themselves.
	Joining MigrationPhase = "Joining"
	// Retiring removes the source's members. It cannot be called off.
	Retiring MigrationPhase = "Retiring"
	// Homing moves our members to their own peer URLs and CA.
	Homing MigrationPhase = "Homing"

	// Staging starts the pods for a move by snapshot.
	Staging MigrationPhase = "Staging"
	// Copying makes that move while the source refuses writes.
	Copying MigrationPhase = "Copying"

	// Leaving undoes a move that is called off.
	Leaving MigrationPhase = "Leaving"
	// CalledOff follows once the source is as it was.
	CalledOff MigrationPhase = "CalledOff"
	// Migrated is an ordinary cluster.
	Migrated MigrationPhase = "Migrated"
)

// Revocable reports whether a move in this phase is undone if the user takes it back.
func (p MigrationPhase) Revocable() bool {
	return p != "" && p != Retiring && p != Homing && p != Migrated
}

// BySnapshot reports whether the phase is one of a move by snapshot.
func (p MigrationPhase) BySnapshot() bool { return p == Staging || p == Copying }

// MigrationPhase is empty for a cluster that took over no other.
func (r *Record) MigrationPhase() MigrationPhase {
	if r == nil || r.Migration == nil {
		return ""
	}
	return r.Migration.Phase
}

// Migrating reports whether a migration has begun, and has not ended in an ordinary cluster.
func (r *Record) Migrating() bool { return r.MigrationPhase() != "" && r.MigrationPhase() != Migrated }

// Peering is how members are to reach their peers now.
func (r *Record) Peering() Peering {
	if !r.Migrating() {
		return OwnPeers
	}
	return r.Migration.Peering
}

// Migrate changes the migration.
func (r *Record) Migrate(edit func(*Migration)) {
	r.Migration = new(*r.Migration)
	edit(r.Migration)
}

// Peering is how a member and its peers reach each other.
type Peering string

const (
	// OwnPeers is mutual TLS from the cluster's own CA. With any other Peering a member is the guest of a source.
	OwnPeers Peering = ""
	// PlainPeers is plain HTTP, at GuestPort of the member's Service.
	PlainPeers Peering = "plain"
	// ServicePeers is the source's TLS at the member's Service.
	ServicePeers Peering = "tls"
	// PodPeers is the source's TLS at the name of the member's pod.
	PodPeers Peering = "tls-by-pod"
)

// SourceTLS reports whether members show the source's certificates to their peers.
func (p Peering) SourceTLS() bool { return p == ServicePeers || p == PodPeers }

// PodHost is the name of a member's pod under the headless Service.
func (n Name) PodHost(member string) string {
	return n.Pod(member) + "." + n.Name + "." + n.Namespace + ".svc"
}

// PeerURLBy is where a member's peers reach it.
func (n Name) PeerURLBy(peering Peering, member string) string {
	switch peering {
	case PlainPeers:
		return fmt.Sprintf("http://%s:%d", n.PeerHost(member), GuestPort)
	case PodPeers:
		return fmt.Sprintf("https://%s:%d", n.PodHost(member), PeerPort)
	default:
		return n.PeerURL(member)
	}
}

// SourceAddress says how a source's client port is reached. It names a Secret, and holds nothing from it.
type SourceAddress struct {
	// Endpoints are URLs, with commas between.
	Endpoints    string `json:"endpoints"`
	ClientSecret string `json:"clientSecret,omitempty"`
}

// MigrationWish is what the spec asks of a migration.
type MigrationWish struct {
	Address                           SourceAddress
	CheckOnly, Retire, AllowWriteStop bool
	// Peering is the one that the peer certificate allows, if there is one, and PeerFlaw why there is none.
	Peering  Peering
	PeerFlaw string
}

// SourceReport is what the source says of itself.
type SourceReport struct {
	// Troubles say why no member has answered through quorum, or has let root in. The rest is then empty.
	Troubles  []Trouble
	ClusterID ID
	Revision  int64
	Peers     []Peer
	Alarms    []string
	// Members are those that have answered through quorum.
	Members map[ID]SourceMember
	// Failures say why the others have not.
	Failures map[ID]string
}

// SourceMember is one of the source's own members.
type SourceMember struct {
	Version Version
	Leader  bool
	Size    int64
}

// Survey is an agent's test of the way to a source's peers.
type Survey struct {
	// Of is the peers' URLs, with commas between, as they were ordered.
	Of   string        `json:"of"`
	Age  time.Duration `json:"age"`
	Done bool          `json:"done,omitempty"`
	// Failures are those of the last test to end.
	Failures []string `json:"failures,omitempty"`
}

// The troubles of a source.
const (
	SourceUnreachable TroubleKind = "SourceUnreachable"
	SourceUnhealthy   TroubleKind = "SourceUnhealthy"
	// SourceRefuses is a source that does not take the credentials, or a Secret that holds none.
	SourceRefuses TroubleKind = "SourceRefusesCredentials"
	// MixedSchemes is a source that is reached by http in part, and by https in part.
	MixedSchemes TroubleKind = "MixedSchemes"
)
