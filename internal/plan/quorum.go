package plan

import (
	"cmp"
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
		if cause := m.lost(); cause != "" {
			losses = append(losses, m.Name+": "+cause)
		} else if m.Stranded {
			losses = append(losses, m.Name+": its Node is deleted")
		} else if health, detail := s.health(m); health != NoQuorum {
			absences = append(absences, m.Name+": "+detail)
		}
	}
	need := cluster.Majority(len(voters))
	if s.record.Admitted && len(voters)-len(losses) < need {
		giveUp := "the data"
		if survivors := voters.where(func(m *member) bool { return m.lost() == "" && !m.Stranded }); len(survivors) > 0 {
			giveUp = fmt.Sprintf("the data, also what %s may still hold,", survivors)
		}
		return stall("QuorumLost", fmt.Sprintf(
			"quorum needs %d of %d voters, and %d have lost their data (%s). No empty cluster is founded in its place, "+
				"and nothing is erased. The cluster serves again if the volumes come back. To give up %s and %s, run: %s",
			need, len(voters), len(losses), strings.Join(losses, "; "), giveUp, s.freshStart(), s.eraseCommand())).andStop()
	}
	if v := s.troubleOf(s.members.where(func(m *member) bool { return m.lost() == "" && !m.Stranded })); v.outlook == Stalled {
		return v.andStop()
	}
	message := fmt.Sprintf("waiting for %d of %d voters to reach each other", need, len(voters))
	if causes := append(losses, absences...); len(causes) > 0 {
		message += " (" + strings.Join(causes, "; ") + ")"
	}
	return wait("AwaitingQuorum", message).andStop()
}

// presumedVoters are the voters by etcd's list or, when that cannot be read, by the record.
func (s *situation) presumedVoters() members {
	if s.witness != nil {
		return s.voters
	}
	return s.members.except(func(m *member) bool {
		// A rebuilt record marks no member as fresh, but gives an ID to each that etcd lists.
		unlisted := s.record.ClusterID != 0 && m.ID == 0 && !m.disk(cluster.DiskSound)
		return m.Fresh || unlisted
	})
}

// freshStart says what follows once the cluster is erased.
func (s *situation) freshStart() string {
	switch {
	case s.Spec.Restore != "":
		return "restore what spec.bootstrap.restore names (check its target first)"
	case s.Spec.Backup:
		return "start empty or, if you first set spec.bootstrap.restore to {}, from the latest backup"
	}
	return "start empty"
}

// eraseCommand deletes the claims first, or upkeep would bring the StatefulSets back in between.
func (s *situation) eraseCommand() string {
	if s.Spec.Ephemeral {
		return s.kubectl("delete "+cmp.Or(s.Spec.Owner, "etcdclusters.quorate.io "+s.Name.Name)) + ", and apply it again"
	}
	return s.kubectl("delete pvc,statefulset,configmap --wait=false -l quorate.io/cluster=" + s.Name.Name)
}
