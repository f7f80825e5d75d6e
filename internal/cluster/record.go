package cluster

import (
	"encoding/json"
	"fmt"
	"slices"
)

// RecordFormat is the version of the record's stored form.
const RecordFormat = 1

// Record is what the operator remembers of a cluster. It is written, by compare-and-swap,
// before the step that it describes.
type Record struct {
	Format int `json:"format"`
	// Epoch counts the times that the cluster was started under a new cluster ID.
	Epoch     int    `json:"epoch"`
	Token     string `json:"token,omitempty"`
	ClusterID ID     `json:"clusterID,omitempty"`
	// Seed is the member that founds the cluster.
	Seed string `json:"seed,omitempty"`
	// Origin is what the seed starts with, if the spec asked for a restore. It is never changed in place.
	Origin *Origin `json:"origin,omitempty"`
	// Admitted is set before the first client can connect. From then on the cluster is never founded again.
	Admitted bool     `json:"admitted"`
	Versions Versions `json:"versions"`
	// VolumeSize is the size in bytes that every voter's volume has reached.
	VolumeSize int64     `json:"volumeSize,omitempty"`
	Members    []Member  `json:"members"`
	Retired    []Retired `json:"retired,omitempty"`
}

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
	// Fresh is true from a member's enlistment until it is seen to vote.
	Fresh bool `json:"fresh,omitempty"`
	// Foreign is true from when its volume is seen to hold someone else's data until it is seen not to.
	Foreign bool `json:"foreign,omitempty"`
	// Replaces is the member whose place, and so whose node, this one may take.
	Replaces string `json:"replaces,omitempty"`
}

// Retired is a member that has left, and whose objects are not all gone yet.
type Retired struct {
	Name string `json:"name"`
	Hold Hold   `json:"hold"`
}

// Hold is how long a retired member's volume is kept.
type Hold string

const (
	// HoldNot is for a volume that never held a voter's data.
	HoldNot Hold = "Not"
	// HoldUntilWhole is for a voter's volume: it goes once the cluster is whole without it.
	HoldUntilWhole Hold = "UntilWhole"
	// HoldForever is for a volume whose data may be someone else's.
	HoldForever Hold = "Forever"
)

// Clone returns a copy that shares nothing with r.
func (r Record) Clone() Record {
	r.Members = slices.Clone(r.Members)
	r.Retired = slices.Clone(r.Retired)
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

// IsRetired reports whether the named member is retired.
func (r *Record) IsRetired(name string) bool {
	return slices.ContainsFunc(r.Retired, func(m Retired) bool { return m.Name == name })
}

// MayBeForeign reports whether the named member's volume may hold data that is not this cluster's to erase.
func (r *Record) MayBeForeign(name string) bool {
	m := r.Member(name)
	return m != nil && m.Foreign || slices.Contains(r.Retired, Retired{Name: name, Hold: HoldForever})
}

// Retire moves a member to the retired.
func (r *Record) Retire(name string, hold Hold) {
	r.Members = slices.DeleteFunc(r.Members, func(m Member) bool { return m.Name == name })
	r.Retired = append(r.Retired, Retired{Name: name, Hold: hold})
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
