package cluster

import "time"

// Target is a revision or a time. The zero Target is the latest that a store holds.
// With both, it is the revision as a snapshot of no later than that time has it.
type Target struct {
	Revision int64     `json:"revision,omitempty"`
	Time     time.Time `json:"time,omitzero"`
}

// IsZero reports whether the target is the latest.
func (t Target) IsZero() bool { return t.Revision == 0 && t.Time.IsZero() }

// Request is an EtcdRestore that has not ended.
type Request struct {
	Name, UID string
	// Replaces is the cluster that the user means to replace.
	Replaces ID
	// Target is a point in the backups of History or, if that is zero, of the cluster and its forebears.
	Target  Target
	History ID
	// File is a plain snapshot, in place of those.
	File File
	// AssumeGone are the members that the user swears will not return.
	AssumeGone []string
	// Flaw is why the EtcdBackup that it names gives no target.
	Flaw *Trouble
}

// Targeted is false for a request that asks for the freshest copy.
func (r Request) Targeted() bool { return !r.Target.IsZero() || r.History != 0 || r.File.Key != "" }

// Succession is a new epoch in the making.
type Succession struct {
	// Request and UID are those of the EtcdRestore. Both are empty for a recovery that the spec allows.
	Request  string `json:"request,omitempty"`
	UID      string `json:"uid,omitempty"`
	Replaces ID     `json:"replaces"`
	Phase    Phase  `json:"phase"`
	// AssumeGone repeats the request's, and GivenUp are those of them that answer and fail to give their data.
	AssumeGone []string `json:"assumeGone,omitempty"`
	GivenUp    []string `json:"givenUp,omitempty"`
	// Reached is the highest revision that the old epoch was seen at.
	Reached int64 `json:"reached,omitempty"`
	// Source is nil until the freshest copy is known.
	Source *Source `json:"source,omitempty"`
	// Next is the record of the new epoch. It takes the old one's place at the switch.
	Next Record `json:"next"`
}

// Phase is how far the old epoch is from serving. It never goes back.
type Phase string

const (
	// Preparing leaves the old epoch in service, and can be called off.
	Preparing Phase = "Preparing"
	// Fencing has shut clients out, and is stopping the old members for good.
	Fencing Phase = "Fencing"
	// Fenced has stopped so many that the rest can never form a quorum.
	Fenced Phase = "Fenced"
)

// Source is what the restore pod builds a new epoch's data from: a target in the store,
// or whichever goes further of a survivor and the store. It is never changed in place.
type Source struct {
	// Wish is a random name, by which the restore pod's report is matched to this source.
	Wish     string `json:"wish"`
	Targeted bool   `json:"targeted,omitempty"`
	Target   Target `json:"target,omitzero"`
	History  ID     `json:"history,omitempty"`
	File     File   `json:"file,omitzero"`
	// Survivor is the member with the latest log, which ends at Log.
	Survivor string   `json:"survivor,omitempty"`
	Log      Position `json:"log,omitzero"`
	// Whole is true if so many logs were read that the survivor's has every acknowledged write.
	Whole bool `json:"whole,omitempty"`
	// StoreFailure is why the store is left out, though it may go further than the survivor.
	StoreFailure string `json:"storeFailure,omitempty"`
	// Floor is a revision that clients may have seen.
	Floor int64 `json:"floor,omitempty"`
}

// ReadsStore reports whether the store is needed, if there is one.
func (s Source) ReadsStore() bool { return !s.Whole && s.StoreFailure == "" }

// Position is the place of an entry in a Raft log.
type Position struct {
	Term  uint64 `json:"term"`
	Index uint64 `json:"index"`
}

// After orders logs as Raft does in an election.
func (p Position) After(q Position) bool {
	return p.Term > q.Term || p.Term == q.Term && p.Index > q.Index
}

// Replacement is how an epoch took over from the one before. It is never changed in place.
type Replacement struct {
	// Request is the name of the EtcdRestore, if there was one.
	Request  string    `json:"request,omitempty"`
	Replaced ID        `json:"replaced"`
	Time     time.Time `json:"time"`
	Targeted bool      `json:"targeted,omitempty"`
	// Loss says what may be missing.
	Loss string `json:"loss"`
}
