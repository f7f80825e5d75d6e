package plan

import (
	"fmt"
	"strconv"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
)

const (
	// slowestCopy is the rate, in bytes a second, below which a learner counts as never catching up.
	slowestCopy = 1 << 20
	// maxForeign stops enlistment when new claims keep coming with data on them.
	maxForeign = 3
)

// vacancies is the number of recruits that the cluster needs: one for each voter that is missing or failed,
// or else one for a voter that must move.
func (s *situation) vacancies() int {
	n := s.Spec.Replicas - len(s.voters.except(s.failed))
	if n == 0 && s.mover() != nil {
		return 1
	}
	return max(0, n)
}

// enlist enters new members in the record. Upkeep then starts their pods, all in parallel.
func enlist(s *situation) verdict {
	n := s.vacancies() - len(s.recruits)
	if n <= 0 {
		return verdict{}
	}
	if v := s.barToEnlistment(); v.outlook != Settled {
		return v
	}
	unreplaced := func(v *member) bool {
		return !s.recruits.some(func(r *member) bool { return r.Replaces == v.Name })
	}
	if m := s.voters.where(s.failed).first(unreplaced); m != nil {
		save, names := s.enlisting(1, m.Name)
		return s.repair(do(save, "Replacing", fmt.Sprintf("%s is to replace %s: %s", names, m.Name, s.failure(m))))
	}
	if len(s.voters.except(s.failed)) < s.Spec.Replicas {
		save, names := s.enlisting(n, "")
		return do(save, "Enlisting", fmt.Sprintf("starting %s, to reach %d voters", names, s.Spec.Replicas))
	}
	m := s.mover()
	if !s.wholeBut(m) {
		return wait("Moving", fmt.Sprintf("%s moves once every other voter serves: %s", m.Name, s.mustMove(m)))
	}
	save, names := s.enlisting(1, m.Name)
	return do(save, "Moving", fmt.Sprintf("%s is to take over from %s: %s", names, m.Name, s.mustMove(m)))
}

func (s *situation) barToEnlistment() verdict {
	if s.Spec.Refusal != "" {
		return s.refused()
	}
	foreign := 0
	for _, retired := range s.record.Retired {
		if claim := s.Members[retired.Name].Claim; retired.Hold == cluster.HoldForever && claim != nil && claim.Bound {
			foreign++
		}
	}
	if foreign >= maxForeign+s.Spec.Replicas {
		return stall("ForeignVolumes", "new claims keep getting volumes that hold other data. None was erased. "+
			"Mend the storage class, then delete the claims that you do not need among: "+
			s.kubectl("get pvc -l quorate.io/cluster="+s.Name.Name))
	}
	return verdict{}
}

func (s *situation) enlisting(n int, replaces string) (Save, members) {
	var enlisted members
	save := s.save(func(r *cluster.Record) {
		for i := 0; len(enlisted) < n; i++ {
			name := s.Name.NewMember(s.Entropy + strconv.Itoa(i))
			if _, exists := s.Members[name]; exists || r.Knows(name) || s.prior != nil && s.prior.record.Knows(name) {
				continue
			}
			entry := cluster.Member{Name: name, Ephemeral: s.Spec.Ephemeral, Fresh: true, Replaces: replaces}
			r.Members = append(r.Members, entry)
			enlisted = append(enlisted, &member{Member: entry})
		}
	})
	return save, enlisted
}

// requeue renews a recruit's pod once a voter's has changed. The scheduler would take five minutes to notice that a rule is gone.
func requeue(s *situation) verdict {
	m := s.recruits.where((*member).unused).first(func(m *member) bool {
		return m.hasPod() && m.unplaced() && m.trouble().Kind == cluster.Excluded &&
			s.voters.some(func(v *member) bool { return v.ready() && v.Pod.Created.Sub(m.Pod.Created) >= settleTime })
	})
	if m == nil {
		return verdict{}
	}
	return do(Restart{Member: m.Name}, "Joining", m.Name+" looks for a node again")
}

// discard gives up members that do not vote and never will.
func discard(s *situation) verdict {
	for _, m := range s.recruits {
		if cause := s.unfit(m); cause != "" {
			return s.drop(m, cause)
		}
	}
	if len(s.recruits) <= s.vacancies() {
		return verdict{}
	}
	furthestBehind := s.recruits.highest(func(m *member) int {
		return rank(!m.disk(cluster.DiskSound), m.peer == nil, !m.grantable(), !m.scheduled(), m.Fresh)
	})
	return s.drop(furthestBehind, "it is not needed")
}

// unfit returns why a recruit cannot become a voter as it stands, or nothing.
func (s *situation) unfit(m *member) string {
	blank := m.disk(cluster.DiskBlank)
	switch {
	case m.spoiled() != "":
		return m.spoiled()
	case m.fenced():
		return "it is fenced"
	case m.peer == nil && (m.disk(cluster.DiskSound) || m.ID != 0 && !blank):
		return "it is not on etcd's member list"
	case m.peer != nil && blank && m.ID == m.peer.ID && m.Volume != m.Report.Disk.Volume:
		return "its member ID was given to another volume"
	case s.unwanted(m):
		return asAsked
	case m.Stranded:
		return "its Node is deleted"
	case m.parked():
		return "its volume is on a cordoned node"
	case s.wrongStorage(m) != "":
		return s.wrongStorage(m)
	case m.peer != nil && s.lasted(m, beingLearner, s.learnerDeadline()):
		return "it has not caught up in time"
	case m.peer == nil && m.ID != 0 && m.broken() && !s.victimOfSpec(m):
		return "it has failed to join: " + m.trouble().Message
	case m.peer == nil && s.overdue(m) && (!m.unplaced() || m.shutOut()):
		return "it has not come up in time"
	}
	return ""
}

func (s *situation) learnerDeadline() time.Duration {
	const startUp = 30 * time.Second
	return s.Spec.ReplaceAfter + startUp + time.Duration(s.witness.Report.Etcd.Size/slowestCopy)*time.Second
}

// drop removes a recruit from etcd if it is a learner, and otherwise retires it.
func (s *situation) drop(m *member, cause string) verdict {
	if m.peer != nil {
		return do(Remove{Via: s.witness.Name, Member: m.Name, ID: m.peer.ID},
			"RemovingLearner", fmt.Sprintf("the learner %s is removed: %s", m.Name, cause))
	}
	return do(s.save(func(r *cluster.Record) { r.Retire(m.Name, s.hold(m)) }),
		"Retiring", fmt.Sprintf("%s is retired: %s", m.Name, cause))
}
