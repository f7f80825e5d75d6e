package plan

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
)

// watch names what no other rule acts on and still keeps the cluster from being whole.
func watch(s *situation) verdict {
	if s.witness == nil {
		return verdict{}
	}
	if len(s.strangers) > 0 {
		peer := s.strangers[0]
		return stall("UnknownMember", fmt.Sprintf("etcd lists the member %s at %s, which Quorate did not add and leaves alone. "+
			"Remove it: etcdctl member remove %[1]s", peer.ID, peer.URL))
	}
	if m := s.voters.first(func(m *member) bool { return m.peer.URL != s.Name.PeerURL(m.Name) }); m != nil {
		return stall("PeerURLChanged", fmt.Sprintf("etcd lists %s at %s, which its certificate may not cover. Change it back: etcdctl member update %s --peer-urls=%s",
			m.Name, m.peer.URL, m.peer.ID, s.Name.PeerURL(m.Name)))
	}
	if v := s.troubleOf(s.voters.where(s.victimOrUnplaced)); v.outlook == Stalled {
		return v
	}
	if m := s.voters.first(func(m *member) bool { return !m.firm() || !m.ready() }); m != nil {
		_, detail := s.health(m)
		message := fmt.Sprintf("%d of %d voters serve. %s: %s", len(s.firm()), len(s.voters), m.Name, detail)
		if s.lasted(m, beingSilent, 0) && !m.busy() {
			message += fmt.Sprintf(". It is replaced if it stays away for %s", s.Spec.ReplaceAfter)
		}
		return wait("Degraded", message)
	}
	if m := s.voters.first(s.tooSmall); m != nil {
		return wait("GrowingVolumes", "waiting for the volume of "+m.Name+" to grow")
	}
	return s.awaitGuard()
}

// awaitGuard waits for etcd's users and roles to be as the spec asks.
func (s *situation) awaitGuard() verdict {
	if !slices.Contains(s.Unguarded, s.record.ClusterID) {
		return verdict{}
	}
	return wait("SettingUpAuth", strings.TrimSuffix("etcd's users and roles are being set up: "+s.Guard, ": "))
}

// victimOrUnplaced is a voter that an untried spec keeps down, or a sidecar out of service.
// Any other that is down is replaced in time, with no person's help.
func (s *situation) victimOrUnplaced(m *member) bool {
	return s.victimOfSpec(m) || m.serves() && m.broken() && s.current(m) || m.unplaced() && s.updated(m) && !s.specProven()
}

// troubleOf says what keeps one of the members from running. Troubles come and go while pods start,
// so a person is called only for one that lasts.
func (s *situation) troubleOf(ms members) verdict {
	const lasting = 5 * time.Second
	troubled := ms.where((*member).troubled)
	if len(troubled) == 0 {
		return verdict{}
	}
	m := troubled.highest(func(m *member) int { return rank(s.lasted(m, beingTroubled, lasting)) })
	trouble := m.trouble()
	message := m.Name + ": " + strings.TrimSuffix(trouble.Message, ".")
	if !s.lasted(m, beingTroubled, lasting) {
		return wait(string(trouble.Kind), message)
	}
	return stall(string(trouble.Kind), message+". "+s.remedy(m, trouble.Kind))
}

func (s *situation) remedy(m *member, kind cluster.TroubleKind) string {
	if m.endsWithPod() && s.outdated(m) {
		return "Its pod keeps an earlier spec, since any data that it holds would end with it. To give that up, run: " +
			s.kubectl("delete pod "+s.Name.Pod(m.Name))
	}
	if strings.Contains(m.trouble().Message, "no space left") {
		return "Its volume is full: raise storage.size. " + s.mendSpec()
	}
	switch kind {
	case cluster.Unschedulable, cluster.Excluded:
		return "Add or uncordon a node that fits. Else: " + s.mendSpec()
	case cluster.NoVolume:
		return "Provide the storage. Else: " + s.mendSpec()
	case cluster.EtcdFails, cluster.ContainerFails, cluster.DiskUnreadable:
		return "See: " + s.kubectl("logs "+s.Name.Pod(m.Name)) + ". " + s.mendSpec()
	default:
		return s.mendSpec()
	}
}
