package plan

import (
	"fmt"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
)

// growthAllowance is added to replaceAfter for a volume to grow in place, since the kubelet looks once a minute.
const growthAllowance = 3 * time.Minute

// updated reports whether the member's next pod would have the current digest.
func (s *situation) updated(m *member) bool { return m.Set != nil && m.Set.Digest == s.Spec.Digest }

// current reports whether the member's pod has the current digest.
func (s *situation) current(m *member) bool { return m.Pod != nil && m.Pod.Digest == s.Spec.Digest }

func (s *situation) outdated(m *member) bool {
	return m.Set != nil && (!s.updated(m) || m.hasPod() && !s.current(m))
}

// heldOut is a member that serves, and that an earlier spec keeps from being ready.
func (s *situation) heldOut(m *member) bool {
	return s.outdated(m) && s.lasted(m, beingUnready, settleTime)
}

// specProven reports whether the current spec is known to run.
func (s *situation) specProven() bool {
	return s.members.some(func(m *member) bool { return s.current(m) && m.steady() })
}

// revive brings the current spec to members that do not serve. It needs no quorum,
// since the spec that they have may be why there is none.
func revive(s *situation) verdict {
	for _, m := range s.members {
		if s.outdated(m) && !m.hasQuorum() && !m.ready() && s.mayRevive(m) {
			if v := s.renew(m); v.step != nil {
				return v
			}
		}
	}
	return verdict{}
}

func (s *situation) mayRevive(m *member) bool {
	blank := m.disk(cluster.DiskBlank)
	switch {
	case m.unused() || m.Fresh && (blank || s.witness != nil) || s.unfitToJoin(m):
		return true // nothing depends on it yet
	case m.endsWithPod():
		return false
	case m.lost() != "" && !m.broken() || m.withdrawn():
		return false // it is on its way out, or about to join anew
	case m.broken() || s.crowdedOut(m):
		return true // no spec can make it worse
	case !m.troubled() && (s.witness == nil || !s.away(m)):
		return false // it may be about to come back
	case !m.troubled() && s.firmSeats() < cluster.Majority(s.seats()):
		return false // the quorum rests on a voter that cannot be seen, perhaps this one
	}
	// An untried spec goes to one voter at a time, lest it keep down members that would have come back.
	return s.updated(m) || s.specProven() ||
		!s.members.some(func(o *member) bool { return !o.Fresh && s.updated(o) && o.lost() == "" })
}

// roll restarts voters on the current spec one at a time, the leader last, while all the others serve.
// A spec that cannot run therefore stops at the first.
func roll(s *situation) verdict {
	due := s.voters.where(s.outdated)
	if len(due) == 0 {
		return verdict{}
	}
	if s.Spec.Refusal != "" {
		return s.refused()
	}
	if due = due.where(func(m *member) bool { return s.mustMove(m) == "" }); len(due) == 0 {
		return verdict{}
	}
	m := due.highest(func(m *member) int { return rank(!m.ready(), s.updated(m), !m.leads()) })
	switch {
	// m need not be ready: it may be a sidecar that keeps it so, and that this change mends.
	case !s.wholeBut(m) || !m.firm() || !m.ready() && m.nodeAway() || s.resizing():
		return wait("Rolling", fmt.Sprintf("the change reaches %s once every voter serves", due))
	case s.tooSmall(m) && !m.Claim.AwaitsRestart:
		// The new pod's quota is for the larger volume.
		return wait("GrowingVolumes", "waiting for the volume of "+m.Name+" to grow")
	}
	return s.renew(m)
}

// resizing reports whether a roll should wait for the membership to settle.
// It does not for new members that only placement rules keep out, since those may be the old pods' own.
func (s *situation) resizing() bool {
	keptOut := func(m *member) bool {
		return m.unplaced() && m.trouble().Kind == cluster.Excluded && s.current(m) && s.lasted(m, beingTroubled, settleTime)
	}
	if len(s.voters) <= s.Spec.Replicas && len(s.recruits) > 0 && s.recruits.all(keptOut) {
		return cluster.Tolerance(len(s.voters)) == 0
	}
	return len(s.recruits) > 0 || len(s.voters) != s.Spec.Replicas
}

// renew takes the next step towards a member's pod of the current digest.
func (s *situation) renew(m *member) verdict {
	switch {
	case s.Spec.Refusal != "":
		return s.refused()
	case !s.updated(m):
		return do(Update{Member: m.Name}, "Rolling", m.Name+" gets the current spec")
	case !m.Set.Synced:
		return wait("Rolling", "waiting for Kubernetes to take up the new template of "+m.Name)
	case m.ready():
		return do(Evict{Member: m.Name}, "Rolling", m.Name+" is restarted on the current spec")
	}
	return do(Restart{Member: m.Name}, "Rolling", m.Name+" is not ready, and is restarted on the current spec")
}

func (s *situation) refused() verdict {
	return stall("SpecRefused", "Kubernetes refuses the pod that the spec describes: "+s.Spec.Refusal+". "+s.mendSpec())
}

func (s *situation) mendSpec() string {
	return "Mend or revert the spec: " + s.kubectl("edit etcdclusters.quorate.io "+s.Name.Name)
}

// hibernate leaves a sleeping cluster alone but for its templates, so that it wakes on the current spec.
// Upkeep stops and starts the pods.
func hibernate(s *situation) verdict {
	if !s.Spec.Hibernate || s.next != nil || s.record.Migrating() {
		return verdict{}
	}
	if !s.hibernating() {
		return wait("Hibernating", "hibernation waits until no member has ephemeral storage or a deleted claim")
	}
	if awake := s.members.where(func(m *member) bool { return m.Pod != nil }); len(awake) > 0 {
		return wait("Hibernating", fmt.Sprintf("waiting for %s to stop", awake)).andStop()
	}
	if m := s.members.first(s.outdated); m != nil {
		return s.renew(m).andStop()
	}
	if r := s.consent(); r != nil {
		return stall("Hibernated", "the EtcdRestore "+r.Name+" begins once the cluster is woken: "+
			s.kubectl("patch etcdclusters.quorate.io "+s.Name.Name+` --type=merge -p '{"spec":{"hibernate":false}}'`)).andStop()
	}
	return verdict{outlook: Resting, reason: "Hibernated", message: "no pod runs; volumes and membership are kept", final: true}
}

func (s *situation) hibernating() bool {
	return s.Spec.Hibernate && s.record.Succession == nil && !s.record.Migrating() &&
		!s.members.some(func(m *member) bool { return m.Ephemeral || m.endsWithPod() })
}
