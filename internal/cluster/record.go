package cluster

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"
)

// RecordFormat is the version of the record's stored form.
const RecordFormat = 1

// Record is what the operator remembers of a cluster. It is written, by compare-and-swap,
// before the step that it describes.
type Record struct {
	Format int `json:"format"`
	// Epoch rises each time that the cluster is started under a new cluster ID.
	Epoch     int    `json:"epoch"`
	Token     string `json:"token,omitempty"`
	ClusterID ID     `json:"clusterID,omitempty"`
	// Seed is the member that founds the cluster.
	Seed string `json:"seed,omitempty"`
	// Origin is what the seed starts with, if it does not start empty. It is never changed in place.
	Origin *Origin `json:"origin,omitempty"`
	// Replacement is set in an epoch that took over from another.
	Replacement *Replacement `json:"replacement,omitempty"`
	// Admitted is set before the first client can connect. From then on the cluster is never founded again.
	Admitted bool     `json:"admitted"`
	Versions Versions `json:"versions"`
	// VolumeSize is the size in bytes that every voter's volume has reached.
	VolumeSize int64     `json:"volumeSize,omitempty"`
	Members    []Member  `json:"members"`
	Retired    []Retired `json:"retired,omitempty"`
	// Strangers is the number of voters that were added by hand, and that no fence can reach.
	Strangers int `json:"strangers,omitempty"`
	// Dispute is set from when members' hashes differ until all agree, or the odd ones are outvoted.
	Dispute Dispute `json:"dispute,omitzero"`
	// Succession is the next epoch, while it is being made.
	Succession *Succession `json:"succession,omitempty"`
	// Migration is set in a cluster that takes over a running etcd, or has.
	Migration *Migration `json:"migration,omitempty"`
}

// Dispute is a round in which hashes differed.
type Dispute struct {
	Round string `json:"round"`
	// Odd names those that differed from a majority, if there was one.
	Odd string `json:"odd,omitempty"`
}

// Disputed reports whether it is in doubt whose data is right.
func (r *Record) Disputed() bool { return r.Dispute != Dispute{} }

// Versions is where a cluster stands between releases of etcd.
type Versions struct {
	// Target is the version that new pods get.
	Target Version `json:"target"`
	// Running is the lowest version that a voter runs. A change of version is judged against it.
	Running Version `json:"running,omitzero"`
}

// Member is a StatefulSet, a claim and a Service under one name.
type Member struct {
	Name string `json:"name"`
	// ID is the etcd member ID that it has, or last had.
	ID ID `json:"id,omitempty"`
	// Volume names the one blank volume that may be granted ID.
	Volume    string `json:"volume,omitempty"`
	Ephemeral bool   `json:"ephemeral,omitempty"`
	// Home is the node on which its data was last seen.
	Home string `json:"home,omitempty"`
	// Fresh is true from a member's enlistment until it is seen to vote.
	Fresh bool `json:"fresh,omitempty"`
	// Unseated is true while a member that has voted is seen not to.
	Unseated bool `json:"unseated,omitempty"`
	// Unproven is true from when it copies the leader's data until all members' hashes agree. Its hash has no vote meanwhile.
	Unproven bool `json:"unproven,omitempty"`
	// Outvoted is true once a majority has had another hash than this member.
	Outvoted bool `json:"outvoted,omitempty"`
	// Foreign is true from when its volume is seen to hold someone else's data until it is seen not to.
	Foreign bool `json:"foreign,omitempty"`
	// Replaces is the member whose place, and so whose node, this one may take.
	Replaces string `json:"replaces,omitempty"`
}

// Retired is a member that has left, and whose objects are not all gone yet.
type Retired struct {
	Name string `json:"name"`
	Hold Hold   `json:"hold"`
	// Since is when a HoldAWhile began.
	Since time.Time `json:"since,omitzero"`
}

// Hold is how long a retired member's volume is kept.
type Hold string

const (
	// HoldNot is for a volume that never held a voter's data.
	HoldNot Hold = "Not"
	// HoldUntilWhole is for a voter's volume: it goes once the cluster is whole without it.
	HoldUntilWhole Hold = "UntilWhole"
	// HoldAWhile is for a volume of another epoch: it goes once the cluster is whole and the spec's time has passed.
	HoldAWhile Hold = "AWhile"
	// HoldAsEvidence is for an outvoted volume, which is left to a person.
	HoldAsEvidence Hold = "AsEvidence"
	// HoldForever is for a volume whose data may be someone else's.
	HoldForever Hold = "Forever"
)

// Clone returns a copy that shares nothing with r.
func (r Record) Clone() Record {
	r.Members = slices.Clone(r.Members)
	r.Retired = slices.Clone(r.Retired)
	if r.Succession != nil {
		r.Succession = new(*r.Succession)
		r.Succession.Next = r.Succession.Next.Clone()
	}
	return r
}

// Member returns the entry of the named member, or nil.
func (r *Record) Member(name string) *Member {
	for i := range r.Members {
		if r.Members[i].Name == name {
			return &r.Members[i]
		}
	}
	return nil
}

// Of returns the record of the epoch that the named member is in: the next one, or else this one.
func (r *Record) Of(name string) *Record {
	if r.Succession != nil && r.Succession.Next.Knows(name) {
		return &r.Succession.Next
	}
	return r
}

// Knows reports whether the name is that of a member, retired or not, of this epoch or the next.
func (r *Record) Knows(name string) bool {
	return r.Member(name) != nil || slices.ContainsFunc(r.Retired, func(m Retired) bool { return m.Name == name }) ||
		r.Succession != nil && r.Succession.Next.Knows(name)
}

// MayBeForeign reports whether the named member's volume may hold data that is not this cluster's to erase.
func (r *Record) MayBeForeign(name string) bool {
	r = r.Of(name)
	m := r.Member(name)
	return m != nil && m.Foreign || slices.Contains(r.Retired, Retired{Name: name, Hold: HoldForever})
}

// Retire moves a member to the retired.
func (r *Record) Retire(name string, hold Hold) {
	r.Members = slices.DeleteFunc(r.Members, func(m Member) bool { return m.Name == name })
	r.Retired = append(r.Retired, Retired{Name: name, Hold: hold})
}

// Shelve retires a member of another epoch.
func (r *Record) Shelve(name string, now time.Time) {
	r.Retire(name, HoldAWhile)
	r.Retired[len(r.Retired)-1].Since = now.UTC().Truncate(time.Second)
}

// Forget drops a retired member.
func (r *Record) Forget(name string) {
	r.Retired = slices.DeleteFunc(r.Retired, func(m Retired) bool { return m.Name == name })
}

// DecodeRecord reads a stored record. It refuses a format that it does not know, since writing
// that record back would drop what a later release put there.
func DecodeRecord(data []byte) (*Record, error) {
	var r Record
	if err := json.Unmarshal(data, &r); err != nil {
		return nil, err
	}
	if r.Format != RecordFormat {
		return nil, fmt.Errorf("it has format %d, and this release reads format %d", r.Format, RecordFormat)
	}
	return &r, nil
}
