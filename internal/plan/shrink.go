package plan

import (
	"fmt"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
)

const (
	// settleTime is how long a voter must be silent, or a pod unplaced, before that sways a choice.
	settleTime = 10 * time.Second
	// endpointLag is how long kube-proxy may go on sending new connections to a pod that is not ready.
	endpointLag = 1500 * time.Millisecond
)

// shrink dismisses one voter when there are too many, or when its successor can only run in its place.
func shrink(s *situation) verdict {
	if len(s.voters) > s.Spec.Replicas {
		return s.dismiss(s.mostDispensable(), "Shrinking", fmt.Sprintf("to reach %d voters", s.Spec.Replicas))
	}
	for _, recruit := range s.recruits {
		if m := s.voters.first(func(m *member) bool { return s.inTheWay(m, recruit) }); m != nil {
			return s.dismiss(m, "MakingRoom", "since "+recruit.Name+" fits nowhere else")
		}
	}
	return verdict{}
}

func (s *situation) mostDispensable() *member {
	return s.voters.highest(func(m *member) int {
		sharesNode, sharesZone := s.shares(m)
		succeeded := s.members.some(func(o *member) bool { return o.Replaces == m.Name })
		return rank(s.failed(m), s.away(m), m.withdrawn(), s.heldOut(m),
			succeeded && s.mustMove(m) != "", s.mustMove(m) != "", sharesNode, sharesZone, !m.leads())
	})
}

// inTheWay reports whether removing m first would give a recruit a node. A voter whose data is lost
// may always go. Any other needs the scheduler's word, and one that works also needs all others serving.
func (s *situation) inTheWay(m, recruit *member) bool {
	waits := recruit.unplaced() && s.lasted(recruit, beingTroubled, settleTime/2)
	occupies := m.scheduled() && m.Node != nil && m.Node.Ready && !m.cordoned()
	switch {
	case !waits || !occupies || len(s.voters) == 1:
		return false
	case m.lost() != "":
		return true
	case recruit.trouble().Kind != cluster.Excluded:
		return false
	}
	return s.failed(m) || m == s.mover() && len(s.voters) == s.Spec.Replicas && s.wholeBut(m)
}

// dismiss takes a voter out so that no client notices: out of the Service, then stopped, which moves
// its connected clients, then off the member list. Once its pod is unready, the budget guards the others.
func (s *situation) dismiss(m *member, reason, purpose string) verdict {
	down := s.failed(m) || s.away(m) || m.withdrawn() && !m.Report.Process.Running
	switch {
	case down && !m.ready():
		return s.remove(m, reason, fmt.Sprintf("%s is removed %s", m.Name, purpose))
	case down:
		return wait(reason, fmt.Sprintf("%s is removed once its pod is seen to be unready", m.Name))
	case cluster.Tolerance(s.seats()) > 0:
		return s.takeOut(m, reason, purpose).or(do(Halt{Member: m.Name}, reason, fmt.Sprintf("%s is stopped %s", m.Name, purpose)))
	}
	return s.takeOut(m, reason, purpose).or(s.remove(m, reason, fmt.Sprintf("%s is removed %s", m.Name, purpose)))
}

// takeOut has nothing to say once a voter is out of the Service, with all the others serving.
func (s *situation) takeOut(m *member, reason, purpose string) verdict {
	switch {
	case !s.wholeBut(m) || m.Report == nil:
		return wait(reason, fmt.Sprintf("a voter is taken out of service %s once the others serve", purpose))
	case !m.withdrawn():
		return do(Withdraw{Member: m.Name}, reason, fmt.Sprintf("%s is taken out of service %s", m.Name, purpose))
	case !s.lasted(m, beingWithdrawn, endpointLag):
		return wait(reason, "waiting for the client Service to drop "+m.Name)
	}
	return verdict{}
}

// shares reports whether another voter is on the member's node, and in its zone.
func (s *situation) shares(m *member) (node, zone bool) {
	for _, v := range s.voters {
		if v != m && v.scheduled() && m.scheduled() && v.Node != nil && m.Node != nil {
			node = node || v.Node.Name == m.Node.Name
			zone = zone || m.Node.Zone != "" && v.Node.Zone == m.Node.Zone
		}
	}
	return node, zone
}
