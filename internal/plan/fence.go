package plan

import (
	"fmt"
	"slices"

	"github.com/quorate-io/quorate/internal/cluster"
)

// fencing reports whether the epoch has been given up, so that it never serves again.
func (s *situation) fencing() bool {
	return s.record.Succession != nil && s.record.Succession.Phase != cluster.Preparing
}

// fence stops every old member that answers, also one that returns late, and notes when the rest can form no quorum.
func (s *situation) fence() verdict {
	if due := s.members.where(func(m *member) bool { return m.Report != nil && !m.fenced() }); len(due) > 0 {
		return do(Fence{Members: due.names()}, "Fencing", fmt.Sprintf("a fence stops %s for good", due))
	}
	switch {
	case s.record.Succession.Phase == cluster.Fenced:
		return verdict{}
	case !s.mayFormQuorum(s.mayRun):
		return do(s.advance(cluster.Fenced), "Fenced", fmt.Sprintf("cluster %s can never form a quorum again", s.clusterID()))
	case s.lasted(everyone, beingFenced, settleTime):
		return s.cannotFence(s.members.where(s.mayRun))
	}
	return wait("Fencing", fmt.Sprintf("waiting for %s to be fenced", s.members.where(s.mayRun)))
}

// mayRun is a member of which there is no proof, and no word, that its etcd stays down.
func (s *situation) mayRun(m *member) bool {
	switch {
	case m.unused():
		return false
	case m.mayLinger() && !s.assumedGone(m):
		return true
	case m.Report != nil:
		// The user's word covers what an agent could not write down, and not what it has yet to be told.
		return m.Report.Fence != cluster.FenceHolds && (!m.fenced() || !s.assumedGone(m))
	case m.lost() != "" && !m.scheduled():
		return false // its claim is gone, and no pod holds the volume
	}
	return !s.assumedGone(m)
}

// mayLinger is a member that has lost its data only with its pod or claim, which were taken from a node that does not answer.
// Its etcd may be running there still.
func (m *member) mayLinger() bool {
	atHome := m.Report != nil && m.Node != nil && m.Node.Name == m.Home
	forgotten := m.clusterID == 0 && m.lost() != "" // a rebuilt record does not know where it ran
	return (m.HomeSilent || forgotten) && !atHome && (m.Ephemeral || m.Claim == nil || m.Claim.Deleted)
}

func (s *situation) assumedGone(m *member) bool { return slices.Contains(s.assumptions(), m.Name) }

// theSource is the name under which assumeGone gives up all members of a migration's source.
const theSource = "source"

func (s *situation) sourceAssumedGone() bool {
	return s.record.Migration != nil && slices.Contains(s.assumptions(), theSource)
}

// withSource adds a migration's source to the members that the user is to swear for, if it may have voters.
func (s *situation) withSource(ms members) members {
	if s.record.Migration == nil || s.record.Strangers == 0 {
		return ms
	}
	return append(ms, &member{Member: cluster.Member{Name: theSource}})
}

// assumptions are the user's word, which outlives the request once the fence has begun.
func (s *situation) assumptions() []string {
	if r := s.consent(); r != nil {
		return r.AssumeGone
	}
	if s.fencing() {
		return s.record.Succession.AssumeGone
	}
	return nil
}

// beyondFence is a member that may run, and that no order can be counted on to stop.
func (s *situation) beyondFence(m *member) bool {
	return s.mayRun(m) && !s.assumedGone(m) && (m.Report == nil || m.disk(cluster.DiskUnknown) || m.mayLinger())
}

// toAssume returns the members that a fence needs the user's word for, if it needs any.
func (s *situation) toAssume() members {
	if !s.mayFormQuorum(s.beyondFence) {
		return nil
	}
	return s.withSource(s.members.where(func(m *member) bool { return s.beyondFence(m) || s.assumedGone(m) }))
}

// mayFormQuorum reports whether the matching members could be a majority. The record can be a change behind etcd,
// so any learner may have been promoted, and any one voter removed. A rebuilt record does not know who votes at all.
func (s *situation) mayFormQuorum(match func(*member) bool) bool {
	suspects := s.members.except((*member).unused).where(match)
	if s.record.ClusterID == 0 {
		return len(suspects) > 0
	}
	others := s.recordedVoters().except(match)
	n := len(suspects) + s.record.Strangers
	if s.sourceAssumedGone() {
		n = len(suspects)
	}
	return n >= cluster.Majority(max(1, n+len(others)-1))
}

// barToFence keeps a fence from being begun that could not be completed.
func (s *situation) barToFence() verdict {
	if !s.mayFormQuorum(s.beyondFence) {
		return verdict{}
	}
	return s.cannotFence(s.members.where(s.beyondFence))
}

func (s *situation) cannotFence(absent members) verdict {
	if len(s.withSource(absent)) == 0 {
		return stall("FenceIncomplete", "voters that Quorate did not add could form a quorum, and it cannot stop them. Remove them: etcdctl member remove")
	}
	return stall("FenceIncomplete", fmt.Sprintf("%s cannot be fenced, and could go on as a second cluster. "+
		"Bring them back or, only if their machines will never return, run: %s", s.withSource(absent), s.commandToAssume(absent)))
}
