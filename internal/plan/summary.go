package plan

import (
	"cmp"
	"fmt"

	"github.com/quorate-io/quorate/internal/cluster"
)

// Summary is the cluster as a person should be told of it.
type Summary struct {
	Availability Availability
	// Voters is by etcd's count, or, without quorum, by the record's.
	Voters, Serving int
	Members         []MemberSummary
	// Crowding says which voters share a node or a zone that they need not share, or is empty.
	Crowding string
	Backup   BackupSummary
	// Comparing is true while a voter is working out its hash.
	Comparing bool
	// Neglect is maintenance that is needed and does not happen, or nil.
	Neglect *cluster.Trouble
	// Recovery is nil unless one is on offer.
	Recovery *Recovery
	// SourceVoters is the number of voters that a migration's source has left.
	SourceVoters int
}

// Availability says whether clients are served. Its values are the reasons of conditions.
type Availability string

// The availabilities.
const (
	Quorate      Availability = "Quorate"
	NotAdmitting Availability = "Creating"
	Inquorate    Availability = "NoQuorum"
	Asleep       Availability = "Hibernated"
	// Switching is a cluster whose old epoch is fenced, and whose new one does not serve yet.
	Switching Availability = "Switching"
	// NoEndpoints is a cluster with quorum, of which no pod is ready, so that the client Service leads nowhere.
	NoEndpoints Availability = "NoReadyPod"
	// OutOfReach is a cluster whose pods are ready and whose agents the operator cannot reach.
	OutOfReach Availability = "OutOfReach"
)

// MemberSummary is one member as a person should be told of it.
type MemberSummary struct {
	Name   string
	ID     cluster.ID
	Role   Role
	Health Health
	Detail string
}

// Role is a member's part in the cluster.
type Role string

// The roles.
const (
	Leader  Role = "Leader"
	Voter   Role = "Voter"
	Learner Role = "Learner"
	Recruit Role = "Recruit"
)

// Health is a member's state in a word.
type Health string

// The states of health.
const (
	Healthy     Health = "Healthy"
	Starting    Health = "Starting"
	NoQuorum    Health = "NoQuorum"
	Unreachable Health = "Unreachable"
	Failing     Health = "Failing"
	Lost        Health = "Lost"
	Stopped     Health = "Stopped"
)

func (s *situation) summary() Summary {
	sum := Summary{
		Availability: s.availability(),
		Voters:       len(s.presumedVoters()),
		Serving:      len(s.voters.where((*member).serves)),
		Crowding:     s.crowding(),
		Backup:       s.backupSummary(),
		Recovery:     s.recovery(),
		Neglect:      s.neglect(),
		Comparing:    s.roundUnderWay(),
		Members:      make([]MemberSummary, len(s.members)),
	}
	if s.record.Migrating() {
		sum.SourceVoters = s.record.Strangers
	}
	for i, m := range s.members {
		health, detail := s.health(m)
		sum.Members[i] = MemberSummary{Name: m.Name, ID: m.ID, Role: s.role(m), Health: health, Detail: detail}
	}
	if s.next != nil {
		for _, m := range s.next.members {
			health, detail := s.next.health(m)
			sum.Members = append(sum.Members, MemberSummary{Name: m.Name, ID: m.ID, Role: Recruit, Health: health, Detail: cmp.Or(detail, "it is of the next epoch")})
		}
	}
	return sum
}

func (s *situation) availability() Availability {
	unheard := s.members.where(func(m *member) bool { return m.ready() && m.Report == nil })
	switch {
	case s.hibernating() && s.witness == nil:
		return Asleep
	case !s.record.Admitted, s.record.Migrating() && s.witness != nil && !s.voters.some((*member).serves):
		return NotAdmitting
	case !s.open():
		return Switching
	case !s.members.some((*member).ready) && s.voters.some(func(m *member) bool { return s.lasted(m, beingUnready, settleTime/2) }):
		return NoEndpoints
	case s.witness != nil || s.record.ClusterID == 0 && s.members.some((*member).hasQuorum):
		return Quorate
	case len(unheard) >= cluster.Majority(len(s.presumedVoters())):
		return OutOfReach
	}
	return Inquorate
}

func (s *situation) role(m *member) Role {
	switch {
	case m.leads():
		return Leader
	case m.votes() || s.witness == nil && !m.Fresh && !m.Unseated:
		return Voter
	case m.peer != nil:
		return Learner
	}
	return Recruit
}

func (s *situation) health(m *member) (Health, string) {
	voter := s.role(m) == Voter
	switch {
	case m.Outvoted:
		return Lost, outvoted
	case m.withdrawn() || m.Report != nil && m.Report.Recycling:
		return Stopped, "it is out of service"
	case m.Pod != nil && m.Pod.Terminating && m.Report != nil:
		return Stopped, "its pod is stopping"
	case m.serves() && m.ready():
		return Healthy, ""
	case m.serves() && !m.troubled():
		return Healthy, "it serves, and its pod is not marked ready"
	case voter && m.lost() != "":
		return Lost, m.lost()
	case m.spoiled() != "":
		return Lost, m.spoiled()
	case m.fenced() || s.fencing() && m.Set == nil:
		return Stopped, "it is fenced"
	case m.Pod == nil && s.hibernating():
		return Stopped, "it hibernates"
	case m.troubled():
		return Failing, m.trouble().Message
	case m.Report == nil:
		return s.absence(m, voter)
	case m.answers() && m.Report.Etcd.Hung:
		return Failing, "it answers reads, and its writes hang"
	case voter && (m.answers() || s.witness == nil && m.Report.Process.Running):
		return NoQuorum, "it runs, and does not reach a majority"
	case m.answers():
		return Starting, "it is catching up"
	case m.busy() && voter && s.away(m):
		return Unreachable, "etcd runs, and does not answer"
	case m.busy():
		return Starting, "etcd runs, and does not answer"
	case m.grantable():
		return Starting, "it waits for a grant"
	}
	return Starting, "etcd is about to start"
}

func (s *situation) absence(m *member, voter bool) (Health, string) {
	switch {
	case m.Node != nil && m.Node.Deleted:
		return Unreachable, "its Node " + m.Node.Name + " is deleted"
	case m.heard():
		return Unreachable, "the operator cannot reach it, though the leader can"
	case m.Node != nil && !m.Node.Ready:
		return Unreachable, "its node " + m.Node.Name + " is not ready"
	case voter && m.scheduled():
		return Unreachable, "its agent does not answer"
	}
	return Starting, "its pod is not up yet"
}

func (s *situation) crowding() string {
	for _, m := range s.voters {
		sharesNode, sharesZone := s.shares(m)
		for _, free := range s.Eligible {
			nodeTaken := s.voters.some(func(v *member) bool { return v.Node != nil && v.Node.Name == free.Name })
			zoneTaken := free.Zone == "" || s.voters.some(func(v *member) bool { return v.Node != nil && v.Node.Zone == free.Zone })
			switch {
			case sharesNode && !nodeTaken:
				return fmt.Sprintf("%s shares the node %s with another voter, and %s has none. %s", m.Name, m.Node.Name, free.Name, s.moveAdvice(m))
			case sharesZone && !zoneTaken:
				return fmt.Sprintf("%s shares the zone %s with another voter, and %s has none. %s", m.Name, m.Node.Zone, free.Zone, s.moveAdvice(m))
			}
		}
	}
	return ""
}

func (s *situation) moveAdvice(m *member) string {
	if m.Ephemeral {
		return "To move it, while the cluster is Ready: " + s.kubectl("delete pod "+s.Name.Pod(m.Name))
	}
	return "To have a new member take over from it: " + s.kubectl("delete pvc --wait=false "+m.Name)
}
