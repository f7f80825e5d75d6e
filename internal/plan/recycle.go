package plan

import (
	"fmt"

	"github.com/quorate-io/quorate/internal/cluster"
)

// recycle restarts one voter's etcd in its pod, the leader last, while all the others serve. A defragmentation is done
// while it is stopped, since one that etcd did itself would stall the clients that are connected to it.
func recycle(s *situation) verdict {
	if m := s.voters.first(func(m *member) bool { return m.Report != nil && m.Report.Recycling }); m != nil {
		return wait("Recycling", "waiting for "+m.Name+" to serve again")
	}
	due := s.voters.where((*member).serves).where(func(m *member) bool {
		return s.dueForDefragmentation(m) || s.trustsOldCAs(m) && cluster.Tolerance(s.seats()) > 0 && s.mustMove(m) == ""
	})
	if len(due) == 0 {
		return verdict{}
	}
	m := due.highest(func(m *member) int { return rank(m.withdrawn(), !m.leads()) })
	defragment, reason, purpose := s.dueForDefragmentation(m), "ReloadingCAs", "to read the new CAs"
	if defragment {
		reason, purpose = "Defragmenting", "to be defragmented"
	}
	joining := func(m *member) bool { return m.peer != nil || !s.lasted(m, beingTroubled, settleTime) }
	if s.recruits.some(joining) || len(s.voters) > s.Spec.Replicas || !m.hasPod() {
		return wait(reason, fmt.Sprintf("%s is restarted %s once the membership has settled", m.Name, purpose))
	}
	if !m.withdrawn() && s.turnsComeFirst() {
		return wait(reason, fmt.Sprintf("%s is restarted %s once the hashes are compared", m.Name, purpose))
	}
	return s.takeOut(m, reason, purpose).or(do(Recycle{Member: m.Name, Defragment: defragment}, reason, fmt.Sprintf("%s is stopped %s", m.Name, purpose)))
}

// trustsOldCAs is a member whose pod has the current certificates, and whose etcd started before they came.
func (s *situation) trustsOldCAs(m *member) bool {
	want := s.Spec.Certificates
	return m.serves() && m.Report.Certificates.Files == want.Files && m.Report.Certificates.Trusted != want.Trusted
}

// certificatesArrived reports whether every pod that shakes hands runs on the current certificates. One that starts later gets them too.
func (s *situation) certificatesArrived() bool {
	if s.hibernating() {
		return true
	}
	keeperHas := s.Keeper.Report == nil || s.Keeper.Report.Certificates.Files == s.Spec.Certificates.Files
	return s.whole() && s.next == nil && keeperHas && s.members.all(func(m *member) bool {
		return m.Report == nil || m.Report.Certificates == s.Spec.Certificates || !m.Report.Process.Running && m.Report.Certificates.Files == s.Spec.Certificates.Files
	})
}
