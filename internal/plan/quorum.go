package plan

import (
	"fmt"
	"strings"

	"github.com/quorate-io/quorate/internal/cluster"
)

// giveWay frees a node for a voter that finds none while there is no quorum.
func giveWay(s *situation) verdict {
	if s.witness != nil || s.unfounded() {
		return verdict{}
	}
	for _, voter := range s.members.except((*member).unused).where(s.crowdedOut) {
		for _, m := range s.members.where((*member).scheduled) {
			sameNode := m.Node != nil && voter.Node != nil && m.Node.Name == voter.Node.Name
			switch {
			case m.unused():
				return s.drop(m, voter.Name+" may need its node")
			case s.lasted(voter, beingLost, 0):
				// It has no data either, and the two would trade the node for ever.
			case m.lost() != "" && m.hasPod() && !m.ready() && sameNode && voter.trouble().Kind == cluster.Excluded:
				// It may be a voter whose volume comes back, so it only loses its place.
				return do(Restart{Member: m.Name}, "MakingRoom", m.Name+" has no data, and leaves its node to "+voter.Name)
			}
		}
	}
	return verdict{}
}

// crowdedOut is a member that has its data, has long found no node, and waits for none to come back.
func (s *situation) crowdedOut(m *member) bool {
	return m.unplaced() && m.trouble().Kind != cluster.NoVolume && m.lost() == "" && !m.Stranded && !m.nodeAway() &&
		s.lasted(m, beingTroubled, settleTime)
}

// awaitQuorum stops every rule that needs the member list, and says for whom the cluster waits.
// It waits however long: only proof that too many disks are gone makes an outage a loss.
func awaitQuorum(s *situation) verdict {
	if s.witness != nil || s.unfounded() {
		return verdict{}
	}
	voters := s.presumedVoters()
	var losses, absences []string
	for _, m := range voters {
		if cause := m.gone(); cause != "" {
			losses = append(losses, m.Name+": "+cause)
		} else if health, detail := s.health(m); health != NoQuorum {
			absences = append(absences, m.Name+": "+detail)
		}
	}
	need := cluster.Majority(len(voters))
	if s.quorumLost() {
		return stall("QuorumLost", fmt.Sprintf(
			"quorum needs %d of %d voters, and %d are gone (%s). No empty cluster is founded in its place, and nothing is erased. %s",
			need, len(voters), len(losses), strings.Join(losses, "; "), s.wayOut())).andStop()
	}
	v := s.troubleOf(s.members.where(func(m *member) bool { return m.gone() == "" }))
	if v.outlook != Stalled {
		v = wait("AwaitingQuorum", fmt.Sprintf("waiting for %d of %d voters to reach each other", need, len(voters)))
		if causes := append(losses, absences...); len(causes) > 0 {
			v.message += " (" + strings.Join(causes, "; ") + ")"
		}
	}
	if s.recovery() != nil {
		v.message += ". It waits however long. " + s.wayOut()
	}
	return v.andStop()
}

// gone returns why a voter is not expected back, or nothing.
func (m *member) gone() string {
	switch {
	case m.lost() != "":
		return m.lost()
	case m.fenced():
		return "it is fenced"
	case m.Stranded:
		return "its Node is deleted"
	}
	return ""
}

// quorumLost reports whether too few voters are expected back.
func (s *situation) quorumLost() bool {
	return s.tooFewWithout(func(m *member) bool { return m.gone() != "" })
}

// lossProven leaves out deleted and silent Nodes, whose machines may be running still.
func (s *situation) lossProven() bool {
	return s.tooFewWithout(func(m *member) bool { return m.lost() != "" && !m.mayLinger() || m.fenced() })
}

func (s *situation) tooFewWithout(gone func(*member) bool) bool {
	voters := s.presumedVoters()
	return s.record.Admitted && (!s.record.Migrating() || s.record.Strangers == 0) && len(voters.except(gone)) < cluster.Majority(len(voters))
}

// presumedVoters are the voters by etcd's list or, when that cannot be read, by the record.
func (s *situation) presumedVoters() members {
	if s.witness != nil {
		return s.voters
	}
	return s.recordedVoters()
}

func (s *situation) recordedVoters() members {
	return s.members.except(func(m *member) bool {
		// A rebuilt record marks no member as fresh, but gives an ID to each that etcd lists.
		unlisted := s.record.ClusterID != 0 && m.ID == 0 && !m.disk(cluster.DiskSound)
		return m.Fresh || m.Unseated || unlisted
	})
}
