package plan

import (
	"slices"

	"github.com/quorate-io/quorate/internal/cluster"
)

// Upkeep is what should stand in Kubernetes. None of it is risky, so the operator brings all of it about in every pass.
type Upkeep struct {
	Members []Standing
	// Budget is the number of ready pods that evictions must leave. It must hold before the pass's step.
	Budget int
	// Backup and Restore are true if the backup pod, and the restore pod, should run.
	Backup, Restore bool
	// Open is true if the client Services should lead to the record's epoch, and false if to nothing.
	Open bool
	// Certified is true if every pod runs on the current certificates, so that a change of CAs may go on.
	Certified bool
	// SourceService is what becomes of a client Service that a migration's source has under our name.
	SourceService Fate
}

// Fate is what becomes of a source's Service. Such a one selects our pods as well as the source's.
type Fate int

// The fates.
const (
	Untouched Fate = iota
	Shut           // it leads nowhere, since a write to a copy that may yet be given up would be lost
	Reopened       // it is as the source had it
	Inherited      // it is ours
)

// Standing is what should stand of one member. It always has its Service.
type Standing struct {
	cluster.Member
	// ClaimSize is the size that its claim should request, or zero if no claim is to be made or touched.
	ClaimSize int64
	// Runnable is true if it should have a StatefulSet. One that exists keeps its template.
	Runnable bool
	// Awake is true if that StatefulSet should have a pod.
	Awake bool
}

func (s *situation) upkeep() *Upkeep {
	u := &Upkeep{Budget: s.budget(), Backup: s.backingUp(), Restore: s.restoring(), Open: s.open(), Certified: s.certificatesArrived(), Members: s.standing()}
	u.SourceService = s.fateOfSourceService()
	if s.next != nil {
		u.Restore, u.Members = s.record.Succession.Source != nil, append(u.Members, s.next.standing()...)
	}
	return u
}

func (s *situation) fateOfSourceService() Fate {
	remains := slices.ContainsFunc(s.record.Retired, func(r cluster.Retired) bool {
		pod := s.Members[r.Name].Pod
		return pod != nil && !pod.Terminating
	})
	switch phase := s.record.MigrationPhase(); {
	case phase == cluster.Copying:
		return Shut
	case phase.Revocable() && phase != cluster.Leaving && !remains:
		return Reopened
	case !phase.Revocable() && (!s.record.Migrating() || s.voters.some((*member).ready)):
		return Inherited
	}
	return Untouched
}

func (s *situation) standing() []Standing {
	standing := make([]Standing, 0, len(s.members))
	for _, m := range s.members {
		if size := s.claimSize(m); s.stillWanted(m) {
			standing = append(standing, Standing{Member: m.Member, ClaimSize: size, Runnable: m.Ephemeral || size > 0, Awake: !s.hibernating()})
		}
	}
	return standing
}

// open waits for a new epoch to be noted on a claim, so that a record rebuilt after a client's write is of that epoch.
func (s *situation) open() bool {
	unnoted := func(m *member) bool { return m.Claim != nil && m.Claim.Serving < s.record.Epoch }
	justSwitched := s.record.Replacement != nil && s.members.all(unnoted)
	return s.record.Admitted && !s.fencing() && !justSwitched
}

// budget counts learners as voters, so that it already holds for the larger cluster when one is promoted.
// Learners and withdrawn members are never ready, so they add nothing to the other side of the sum.
func (s *situation) budget() int {
	if s.witness != nil && len(s.strangers) > 0 && s.record.Migrating() {
		// The budget cannot count the source's pods, nor keep them from being evicted at the same time.
		return max(0, cluster.Majority(len(s.peers()))-s.firmSeats()+len(s.firm()), len(s.voters)-1)
	}
	if s.witness != nil {
		return cluster.Majority(len(s.peers()))
	}
	return cluster.Majority(len(s.members.except((*member).unused)))
}

// claimSize never brings back the claim of a member that has held data: a person may yet restore it.
func (s *situation) claimSize(m *member) int64 {
	switch {
	case m.Ephemeral:
		return 0
	case m.Claim == nil && m.unused():
		return s.size()
	case m.Claim == nil || m.Claim.Deleted:
		return 0
	case s.tooSmall(m) && m.Claim.Expandable && !m.Claim.Unwanted:
		return max(m.Claim.Request, s.size())
	}
	return m.Claim.Request
}
