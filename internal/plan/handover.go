package plan

import (
	"fmt"
	"slices"

	"github.com/quorate-io/quorate/internal/cluster"
)

// retireSource removes the source's members one by one, once the user says so and ours serve.
func retireSource(s *situation) verdict {
	phase := s.record.MigrationPhase()
	// Under the source's own anti-affinity, the next of ours may fit only where one of its members has left.
	crowded := len(s.voters) > 0 && len(s.recruits) > 0 && s.recruits.all(func(m *member) bool {
		return m.unplaced() && m.trouble().Kind == cluster.Excluded && s.lasted(m, beingTroubled, settleTime/2)
	})
	// A source member that is down may be what keeps etcd from taking another learner.
	hindered := len(s.firm()) > 0 && s.firmSeats() < s.seats()
	switch {
	case phase == cluster.Joining && s.Spec.Migration.Retire && (s.joined() || crowded || hindered):
		return s.enter(cluster.Retiring, "ours hold the data, and the source is retired, with no way back")
	case phase != cluster.Retiring:
		return verdict{}
	case len(s.strangers) == 0:
		return s.enter(cluster.Homing, "no member of the source is left")
	}
	peer := slices.MaxFunc(s.strangers, func(a, b cluster.Peer) int {
		return rank(a.Learner, !s.answersAsSource(a)) - rank(b.Learner, !s.answersAsSource(b))
	})
	left := s.firmSeats()
	if s.answersAsSource(peer) && !peer.Learner {
		left--
		enough := len(s.voters) >= s.Spec.Replicas || crowded && s.seats() > s.Spec.Replicas
		if !enough || !s.voters.all(func(m *member) bool { return m.firm() && m.ready() }) {
			return wait("Retiring", fmt.Sprintf("the source's members are removed once %d of ours serve", s.Spec.Replicas))
		}
	}
	if len(s.firm()) == 0 || left < cluster.Majority(s.seats()-1) {
		return wait("Retiring", "the source's members are removed once more of the voters serve")
	}
	// A leader that is removed leaves an election behind. If it does not hand over, that is the price.
	if leader := s.sourceLeader(); leader != 0 && s.answersAsSource(peer) && !s.lasted(everyone, beingLedBySource, settleTime) {
		return do(HandOver{From: leader, To: s.firm()[0].peer.ID}, "Retiring", "the source's leader hands over to "+s.firm()[0].Name)
	}
	via := s.firm().highest(func(m *member) int { return rank(m.leads()) })
	return do(Remove{Via: via.Name, ID: peer.ID}, "Retiring", fmt.Sprintf("the source's member %s at %s is removed", peer.ID, peer.URL))
}

// sourceLeader is the member of the source that leads, or zero.
func (s *situation) sourceLeader() cluster.ID {
	for _, peer := range s.strangers {
		if s.Source != nil && s.Source.Members[peer.ID].Leader && !s.voters.some((*member).leads) {
			return peer.ID
		}
	}
	return 0
}

// comeHome gives our members their own certificates, and then their own peer URLs. Neither needs a restart.
// The roll that follows the migration takes away the plain port, or the trust in the source's CA.
func comeHome(s *situation) verdict {
	if s.record.MigrationPhase() != cluster.Homing || len(s.learners) > 0 || !s.whole() {
		return verdict{}
	}
	if s.Spec.SourceCertificate || !s.voters.all(func(m *member) bool { return m.Report.Certificates.Files == s.Spec.Certificates.Files }) {
		return wait("Homing", "waiting for our members to show their peers the cluster's own certificate")
	}
	if m := s.voters.first(func(m *member) bool { return m.peer.URL != s.Name.PeerURL(m.Name) }); m != nil {
		return do(Readdress{Via: s.witness.Name, Member: m.Name, ID: m.peer.ID}, "Homing", m.Name+" gets its own peer URL")
	}
	return s.enter(cluster.Migrated, "the source is taken over")
}

// leave undoes a migration. Our members go off the source's list before their pods and volumes go.
func (s *situation) leave() verdict {
	migration := s.record.Migration
	if migration.Phase == cluster.CalledOff {
		return release(s).or(stall("CalledOff", "the migration is called off, and the source is as it was. No empty cluster is started in its place. "+
			"Set spec.migration again, or run: "+s.kubectl("delete etcdclusters.quorate.io "+s.Name.Name)))
	}
	if s.record.Admitted && s.witness == nil {
		return stall(string(cluster.SourceUnreachable), "our members leave once the source has quorum and answers"+s.sourceTrouble()+
			". See: etcdctl endpoint status")
	}
	if listed := s.members.where(func(m *member) bool { return m.peer != nil }); len(listed) > 0 && s.record.Admitted {
		m := listed.highest(func(m *member) int { return rank(!m.votes(), !m.firm(), !m.leads()) })
		switch {
		case !m.votes():
			return s.drop(m, "the migration is called off")
		case m.leads() && !m.withdrawn():
			return do(Withdraw{Member: m.Name}, "Leaving", m.Name+" hands over to a member of the source")
		case m.leads() && !s.lasted(m, beingWithdrawn, endpointLag):
			return wait("Leaving", "waiting for "+m.Name+" to hand over")
		}
		return s.remove(m, "Leaving", m.Name+" is removed from the source")
	}
	if migration.Alarm != "" && (s.Source == nil || s.Source.ClusterID != migration.SourceID) {
		return stall(string(cluster.SourceUnreachable), "the source may still refuse writes, and is let to take them once it answers"+s.sourceTrouble()+
			". To do so by hand: etcdctl alarm disarm")
	}
	if migration.Alarm != "" && slices.Contains(s.Source.Alarms, migration.Alarm) {
		return do(Disarm{Via: ViaSource, Alarm: migration.Alarm}, "Leaving", "the source takes writes again")
	}
	// A call that timed out may yet land.
	if (s.record.Admitted || migration.Alarm != "") && !s.lasted(everyone, beingApart, settleTime/2) {
		return wait("Leaving", "making sure that nothing of ours is left in the source")
	}
	return do(s.save(func(r *cluster.Record) {
		for _, m := range s.members {
			r.Retire(m.Name, s.hold(m))
		}
		for i := range r.Retired {
			if r.Retired[i].Hold == cluster.HoldUntilWhole {
				r.Retired[i].Hold = cluster.HoldNot // the source has all that they held
			}
		}
		*r = cluster.Record{
			Format: r.Format, Epoch: r.Epoch, Versions: cluster.Versions{Target: r.Versions.Target}, Retired: r.Retired,
			Migration: &cluster.Migration{Phase: cluster.CalledOff},
		}
	}), "CalledOff", "the source is as it was")
}
