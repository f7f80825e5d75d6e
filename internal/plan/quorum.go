package plan

import (
	"fmt"
	"strings"

	"github.com/quorate-io/quorate/internal/cluster"
)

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
		} else if health, detail := s.health(m); health != NoQuorum {
			absences = append(absences, m.Name+": "+detail)
		}
	}
	need := cluster.Majority(len(voters))
	if s.record.Admitted && len(voters)-len(losses) < need {
		return stall("QuorumLost", fmt.Sprintf(
			"quorum needs %d of %d voters, and %d have lost their data (%s). No empty cluster is founded in its place, "+
				"and nothing is erased. The cluster serves again if the volumes come back. To give up the data and start empty, run: %s",
			need, len(voters), len(losses), strings.Join(losses, "; "), s.eraseCommand())).andStop()
	}
	if v := s.troubleOf(s.members); v.outlook == Stalled {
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
	return s.members.except(func(m *member) bool { return m.Fresh })
}

func (s *situation) eraseCommand() string {
	return s.kubectl("delete statefulset,pvc,configmap --wait=false -l quorate.io/cluster=" + s.Name.Name)
}
