package plan

import (
	"fmt"

	"github.com/quorate-io/quorate/internal/cluster"
)

// join is the one way to gain a member. Once a recruit's agent waits on a blank disk: remove a failed voter
// if there is one, add a learner, tie its ID to that disk, grant it a start, and promote it.
func join(s *situation) verdict {
	if len(s.recruits) == 0 {
		return verdict{}
	}
	var pending verdict
	if s.witness != nil {
		for _, stage := range []func() verdict{s.addLearner, s.grantLearner, s.promoteLearner} {
			v := stage()
			if v.step != nil {
				return v
			}
			if v.outlook > pending.outlook {
				pending = v
			}
		}
	}
	switch v := s.troubleOf(s.recruits.except(s.getsRoom)); {
	case v.outlook != Settled:
		return v
	case pending.outlook != Settled:
		return pending
	case len(s.learners) > 0:
		return wait("Joining", fmt.Sprintf("waiting for %s to catch up", s.learners))
	}
	return wait("Joining", fmt.Sprintf("waiting for %s to come up", s.recruits))
}

// getsRoom is a recruit for which a voter is about to leave its node, so that no person need find it one.
func (s *situation) getsRoom(recruit *member) bool {
	return s.voters.some(func(m *member) bool { return s.inTheWay(m, recruit) })
}

func (s *situation) addLearner() verdict {
	// etcd refuses a learner for 5 s after any voter connects, unless there is one voter.
	// So a new cluster adds all its learners before the first is promoted, their pods up or not.
	atOnce := !s.record.Admitted && s.seats() == 1
	limit := 1
	if atOnce {
		limit = min(s.record.Versions.Running.MaxLearners(), s.record.Versions.Target.MaxLearners())
	}
	m := s.recruits.first(func(m *member) bool {
		return m.peer == nil && (m.grantable() || limit > 1 && m.unused() && m.scheduled() && !m.troubled())
	})
	if m == nil || len(s.peers())-s.seats() >= limit {
		return verdict{}
	}
	// This is etcd's own rule: with one of three down, the dead member must go first.
	fits := s.seats() == 1 || s.firmSeats() >= cluster.Majority(s.seats()+1)
	if failed := s.voters.where(s.failed); len(failed) > 0 && (!fits || len(s.voters) >= s.Spec.Replicas || failed.some((*member).outvoted)) {
		old := failed.highest(func(v *member) int { return rank(v.Outvoted, v.Name == m.Replaces, v.lost() != "") })
		return s.repair(s.remove(old, "Replacing", fmt.Sprintf("%s is removed to make way for %s: %s", old.Name, m.Name, s.failure(old))))
	}
	if !fits {
		return wait("Joining", m.Name+" joins once more of the voters serve")
	}
	return do(AddLearner{Via: s.witness.Name, Member: m.Name}, "Joining", m.Name+" is added as a learner")
}

func (s *situation) grantLearner() verdict {
	// A starting etcd asks every peer for its version, and two that start together wait for each other.
	if s.learners.some(func(m *member) bool { return m.granted() && m.Report.Process.Exits == 0 }) {
		return verdict{}
	}
	m := s.learners.except(s.unfitToJoin).first((*member).grantable)
	switch {
	case m == nil:
		return verdict{}
	case m.ID != m.peer.ID && !m.peer.Started:
		save := s.save(func(r *cluster.Record) {
			entry := r.Member(m.Name)
			entry.ID, entry.Volume = m.peer.ID, m.Report.Disk.Volume
			entry.Unproven, entry.Outvoted = true, false
		})
		save.Routine = true
		return do(save, "Joining", fmt.Sprintf("member ID %s is tied to the volume of %s", m.peer.ID, m.Name))
	case m.ID != m.peer.ID || m.Volume != m.Report.Disk.Volume:
		return s.drop(m, "its member ID was used on another volume")
	}
	identity := cluster.Identity{Epoch: s.record.Epoch, Token: s.record.Token, ClusterID: s.record.ClusterID, MemberID: m.ID}
	return do(Grant{Member: m.Name, Grant: cluster.Grant{Volume: m.Volume, Identity: identity, Peers: s.peers()}},
		"Joining", m.Name+" is granted a start as a learner")
}

// promoteLearner waits for a sound disk: from then on the member comes back from a restart without the operator.
func (s *situation) promoteLearner() verdict {
	m := s.learners.first(func(m *member) bool {
		return m.disk(cluster.DiskSound) && m.answers() && m.hasPod() && m.spoiled() == ""
	})
	if m == nil {
		return verdict{}
	}
	if s.firmSeats()+1 < cluster.Majority(s.seats()+1) {
		return wait("Joining", m.Name+" is promoted once more of the voters serve")
	}
	// With auth on, a follower cannot pass a promotion on to the leader for a caller that is root by its certificate.
	via := s.witness.Name
	if s.sourceLeader() != 0 {
		via = ViaSource
	}
	return s.barToPromotion(m).or(do(Promote{Via: via, Member: m.Name, ID: m.peer.ID}, "Promoting", m.Name+" is promoted to a voter"))
}
