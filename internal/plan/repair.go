package plan

import (
	"fmt"
	"slices"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
)

const (
	// busyPatience multiplies replaceAfter for a member whose etcd runs: a slow disk or a long start may well end.
	busyPatience = 12
	// startAllowance is added to replaceAfter for a pod that is starting, since an image can be slow to come.
	startAllowance = 2 * time.Minute
)

// failure returns why a voter must be given up, or nothing.
func (s *situation) failure(m *member) string {
	switch {
	case m.lost() != "":
		return m.lost()
	case m.Outvoted:
		return outvoted
	case m.fenced():
		return "it is fenced"
	case m.serves():
		return ""
	case m.Stranded:
		return "its Node is deleted"
	case s.unwanted(m) && s.away(m):
		return asAsked
	case m.parked() && s.voters.some(func(v *member) bool { return v.cordoned() && v.scheduled() }):
		return "its volume is on the cordoned node " + m.Node.Name + ", and another drain is waiting for it"
	case s.overdue(m):
		return fmt.Sprintf("it has been unreachable for over %s", s.Spec.ReplaceAfter)
	}
	return ""
}

func (s *situation) unwanted(m *member) bool { return slices.Contains(s.Spec.Replace, m.Name) }

const asAsked = "repair.replace names it"

func (s *situation) failed(m *member) bool { return s.failure(m) != "" }

// overdue reports whether a member has been silent for too long. One that is down because
// of an untried spec never is: a successor would get the same spec.
func (s *situation) overdue(m *member) bool {
	patience := s.Spec.ReplaceAfter
	if m.busy() {
		patience *= busyPatience
	}
	return (s.lasted(m, beingSilent, patience) || s.lasted(m, beingRestarted, patience+startAllowance)) && !s.victimOfSpec(m)
}

func (s *situation) victimOfSpec(m *member) bool {
	return m.broken() && m.trouble().Kind != cluster.DiskUnreadable && s.updated(m) && !s.specProven()
}

// rejoin removes a voter whose agent waits on a blank disk. It is then a recruit, and joins under a new ID:
// under its old one it would have forgotten its votes.
func rejoin(s *situation) verdict {
	m := s.voters.first((*member).grantable)
	if m == nil {
		return verdict{}
	}
	return s.repair(s.remove(m, "Replacing", m.Name+" has a blank volume, and is removed to join anew"))
}

// follow deletes a pod that is bound to a deleted Node, so that a volume that can move takes its member elsewhere.
func follow(s *situation) verdict {
	m := s.voters.first(func(m *member) bool {
		return m.Pod != nil && m.Node != nil && m.Node.Deleted && !m.Stranded && m.Report == nil && m.silent()
	})
	if m == nil {
		return verdict{}
	}
	return do(Abandon{Member: m.Name}, "Moving", fmt.Sprintf("Node %s is deleted, so %s follows its volume to another", m.Node.Name, m.Name))
}

// repair puts a step that starts a repair under the fleet's cap, since a cold reset looks like mass failure.
func (s *situation) repair(v verdict) verdict {
	if v.step != nil && !s.MayRepair {
		return wait("RepairQueued", "waiting for other clusters' repairs to finish. Next: "+v.message)
	}
	v.startsRepair = v.step != nil
	return v
}

// repairUnderWay leaves out a recruit that is stuck, which would hold up other clusters for nothing.
func (s *situation) repairUnderWay() bool {
	return s.record.Admitted && s.recruits.some(func(m *member) bool {
		return (m.Replaces != "" || !m.Fresh) && !m.troubled()
	})
}

// remove takes a voter off the member list, provided that the firm voters are a majority of those that remain.
func (s *situation) remove(m *member, reason, message string) verdict {
	others := s.firm().except(func(v *member) bool { return v == m })
	if len(others)+s.firmSeats()-len(s.firm()) < cluster.Majority(s.seats()-1) {
		return wait(reason, fmt.Sprintf("%s stays until more of the other voters serve", m.Name))
	}
	via := ViaSource
	if len(others) > 0 {
		via = others.highest(func(v *member) int { return rank(v.leads()) }).Name
	}
	return do(Remove{Via: via, Member: m.Name, ID: m.peer.ID}, reason, message)
}
