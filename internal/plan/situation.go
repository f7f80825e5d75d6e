package plan

import (
	"slices"
	"strings"

	"github.com/quorate-io/quorate/internal/cluster"
)

// situation is an observation, joined up: the record's members with their objects and etcd's entries for them.
type situation struct {
	cluster.Observation
	record  cluster.Record
	members members

	// witness is the serving voter whose member list is used, the leader if it answers. It is nil without quorum.
	witness *member
	// voters, learners and strangers are empty without a witness. Recruits are the members that do not vote,
	// learners included; they are also known before there is a seed, when nobody votes.
	voters, learners, recruits members
	strangers                  []cluster.Peer

	// next is the epoch in the making, if there is one. Its prior is this one.
	next, prior *situation

	// routines are those that rules have asked for.
	routines []Routine

	timers  clocks
	history history
}

func assess(o cluster.Observation, before Timers) *situation {
	s := &situation{Observation: o}
	if o.Record == nil {
		return s
	}
	s.record = *o.Record
	s.members = make(members, len(s.record.Members))
	for i, entry := range s.record.Members {
		m := &member{Member: entry, Presence: o.Members[entry.Name], clusterID: s.record.ClusterID}
		s.members[i] = m
		if m.serves() && (s.witness == nil || m.leads()) {
			s.witness = m
		}
	}
	if s.witness == nil {
		s.witness = s.sourceAsWitness()
	}
	s.matchPeers()
	if s.onTrial() {
		s.Spec.Replicas = max(1, min(s.Spec.Replicas, s.guestSeats()))
	} else if s.record.MigrationPhase().BySnapshot() {
		s.Spec.Restore = s.record.Migration.Attempt
	}
	s.runTimers(before.since)
	if s.record.Succession != nil {
		s.next = s.assessNext(before)
	}
	s.runClusterTimers(before.since)
	s.history = s.follow(before.history)
	return s
}

// matchPeers goes by peer URL, not by ID, since the reply that carried a new member's ID may have been lost.
func (s *situation) matchPeers() {
	if s.witness == nil {
		if s.unfounded() {
			s.recruits = s.members
		}
		return
	}
	for _, peer := range s.peers() {
		name, ours := s.Name.MemberAt(peer.URL)
		if m := s.members.named(name); m != nil && ours {
			m.peer = &peer
		} else {
			s.strangers = append(s.strangers, peer)
		}
	}
	// A member whose URL was changed by hand is still that member.
	s.strangers = slices.DeleteFunc(s.strangers, func(peer cluster.Peer) bool {
		m := s.members.first(func(m *member) bool { return m.peer == nil && m.hasID(peer.ID) })
		if m != nil {
			m.peer = &peer
		}
		return m != nil
	})
	s.voters = s.members.where((*member).votes)
	s.recruits = s.members.except((*member).votes)
	s.learners = s.recruits.where(func(m *member) bool { return m.peer != nil })
}

func (s *situation) peers() []cluster.Peer { return s.witness.Report.Etcd.Peers }

func (s *situation) alarmed(alarm string) bool {
	return s.witness != nil && slices.Contains(s.witness.Report.Etcd.Alarms, alarm)
}

// unfounded reports whether no etcd has been allowed to start yet.
func (s *situation) unfounded() bool { return !s.record.Admitted && s.record.Seed == "" }

// seats is the number of voters by etcd's count, which includes any that were added by hand.
func (s *situation) seats() int {
	n := len(s.voters)
	for _, peer := range s.strangers {
		if !peer.Learner {
			n++
		}
	}
	return n
}

// firm are the voters that can be counted on: they serve, and nothing is about to stop them.
func (s *situation) firm() members { return s.voters.where((*member).firm) }

// wholeBut reports whether every voter, except perhaps m, is firm and behind the client Service.
// If m is not behind it either, an earlier spec may be what keeps them all out, and those that still have it are excused.
func (s *situation) wholeBut(m *member) bool {
	return s.witness != nil && s.seats() == len(s.voters) && s.voters.all(func(v *member) bool {
		return v == m || v.firm() && (v.ready() || m != nil && !m.ready() && s.heldOut(v))
	})
}

func (s *situation) whole() bool { return s.wholeBut(nil) }

// size is the size that volumes should have. It never falls, even for a resource made anew with a smaller one.
func (s *situation) size() int64 { return max(s.Spec.Size, s.record.VolumeSize) }

// save is the step that writes the record as edit leaves it.
func (s *situation) save(edit func(*cluster.Record)) Save {
	record := s.record.Clone()
	if edit(&record); s.prior != nil {
		return s.prior.save(func(r *cluster.Record) { r.Succession.Next = record })
	}
	return Save{Record: record}
}

func (s *situation) kubectl(command string) string {
	return "kubectl -n " + s.Name.Namespace + " " + command
}

type members []*member

func (ms members) where(keep func(*member) bool) members {
	var kept members
	for _, m := range ms {
		if keep(m) {
			kept = append(kept, m)
		}
	}
	return kept
}

func (ms members) except(drop func(*member) bool) members {
	return ms.where(func(m *member) bool { return !drop(m) })
}

func (ms members) first(match func(*member) bool) *member {
	if i := slices.IndexFunc(ms, match); i >= 0 {
		return ms[i]
	}
	return nil
}

func (ms members) some(match func(*member) bool) bool { return slices.ContainsFunc(ms, match) }

func (ms members) all(match func(*member) bool) bool {
	return !ms.some(func(m *member) bool { return !match(m) })
}

func (ms members) named(name string) *member {
	return ms.first(func(m *member) bool { return m.Name == name })
}

// highest returns the first of the members with the highest score.
func (ms members) highest(score func(*member) int) *member {
	return slices.MaxFunc(ms, func(a, b *member) int { return score(a) - score(b) })
}

func (ms members) String() string { return strings.Join(ms.names(), ", ") }

func (ms members) names() []string {
	names := make([]string, len(ms))
	for i, m := range ms {
		names[i] = m.Name
	}
	return names
}

// rank scores a list of preferences, the first weighing more than all that follow.
func rank(preferences ...bool) int {
	score := 0
	for _, holds := range preferences {
		score <<= 1
		if holds {
			score++
		}
	}
	return score
}
