package sim

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/plan"
)

// source is an etcd that someone else runs, on machines of its own, and that the spec asks to take over.
type source struct {
	ring    *ring
	members []*member
	// unseen counts the faults that keep the operator from it.
	unseen int
	// asked and retire are the spec's. mayShrink is true once the user has ever set retire.
	asked, retire, mayShrink bool
}

var migrationFaults = []fault{
	{"source-down", 6, places, true, anywhere(func(w *world, e Event) {
		w.during(e.For, &w.source.members[number(e.Arg)%len(w.source.members)].pod.node.off)
	})},
	{"cut-off-source", 2, none, true, anywhere(func(w *world, e Event) { w.during(e.For, &w.source.unseen) })},
	{"retire-source", 8, none, false, anywhere(func(w *world, _ Event) { w.source.retire, w.source.mayShrink = true, true })},
	{"migration", 5, none, false, anywhere(func(w *world, _ Event) { w.source.asked = !w.source.asked })},
}

// duringMigration are the other faults that a migration's story draws on.
var duringMigration = []string{
	"power-off", "kubelet-down", "cut-off-node", "drain", "delete-node", "cold-reset", "wipe-disk", "damage-disk", "delete-pod", "delete-claim",
	"kill-helpers", "stop-operator", "crash-after-step", "cut-off-operator", "old-reports", "stale-cache", "drop-call", "delay-call", "replicas", "pod", "pause",
}

func (w *world) startSource(voters int, version cluster.Version) {
	r := &ring{id: 0x50c, token: "source", epoch: 1, version: version.Minor}
	w.source, w.rings, w.ledger.store = &source{ring: r, asked: true}, append(w.rings, r), r
	for i := range voters {
		name, id := "source"+strconv.Itoa(i), cluster.ID(w.unique())
		m := &member{name: name, service: true, pod: &pod{
			template: template{pod: goodPod, version: version}, node: &node{}, emptyDir: &disk{state: cluster.DiskSound, ring: r, id: id, schema: version.Minor},
		}}
		w.source.members, r.peers = append(w.source.members, m), append(r.peers, &peer{id: id, name: name, url: "http://" + name, member: m})
	}
	if version.Minor < 4 {
		w.ledger.store = nil // ours is another cluster, and checkCopy holds it to the source
	}
}

func (w *world) runSource() {
	if w.source == nil {
		return
	}
	for _, m := range w.source.members {
		if !m.pod.node.powered() {
			assign(w, &m.pod.agent, nil)
		} else if m.pod.agent == nil {
			m.pod.agent, w.changed = &agent{}, true
		}
		if w.runAgent(m); m.serves() && w.ledger.store == w.source.ring {
			w.ledger.acknowledged = w.source.ring.committed
		}
	}
}

// listed are the source's members that it still has.
func (s *source) listed() []*member {
	return slices.DeleteFunc(slices.Clone(s.members), func(m *member) bool { return s.ring.peer(m.disk().id) == nil })
}

func (w *world) sourceVia() *member {
	if i := slices.IndexFunc(w.source.members, (*member).serves); i >= 0 && w.source.unseen == 0 && w.operator.cutOff == 0 {
		return w.source.members[i]
	}
	return nil
}

func (w *world) migrationWish() *cluster.MigrationWish {
	if w.source == nil || !w.source.asked {
		return nil
	}
	return &cluster.MigrationWish{Address: cluster.SourceAddress{Endpoints: "http://source"}, Retire: w.source.retire, AllowWriteStop: true}
}

func (w *world) surveySource() *cluster.SourceReport {
	if w.source == nil || !w.record.Migrating() {
		return nil
	}
	r, via := w.source.ring, w.sourceVia()
	if via == nil {
		return &cluster.SourceReport{Troubles: []cluster.Trouble{{Kind: cluster.SourceUnreachable, Message: "it does not answer"}}}
	}
	report := &cluster.SourceReport{ClusterID: r.id, Revision: int64(r.committed), Members: map[cluster.ID]cluster.SourceMember{}}
	for _, p := range r.status(via).Peers {
		report.Peers = append(report.Peers, cluster.Peer{ID: p.ID, URL: p.URL, Learner: p.Learner, Started: p.Started})
	}
	if r.stopped {
		report.Alarms = []string{cluster.AlarmCorrupt}
	}
	for _, m := range w.source.members {
		if m.serves() {
			report.Members[m.disk().id] = cluster.SourceMember{Version: m.pod.version, Leader: r.leader.member == m}
		}
	}
	return report
}

func (w *world) handOver(step plan.HandOver) bool {
	r := w.source.ring
	if to := r.peer(step.To); w.sourceVia() != nil && r.leader.id == step.From && to != nil && to.upVoter() {
		r.leader = to
	}
	return r.leader != nil && r.leader.id == step.To
}

// copySource is the restore pod's wait for the source to refuse writes.
func (w *world) copySource(r *restorer) {
	reached := slices.ContainsFunc(w.source.members, (*member).serves)
	if assign(w, &r.poised, reached); reached && w.source.ring.stopped {
		r.prepared, w.changed = &cluster.Origin{Wish: string(r.wish), Revision: int64(w.source.ring.committed), Start: revisionBump}, true
	}
}

// checkCopy is called as clients are let in to a copy of the source.
func (w *world) checkCopy(r *ring) {
	if from := w.source.ring; !from.stopped || r.origin == nil || r.origin.Revision != int64(from.committed) {
		w.breaks(KeepsWrites, "clients are let in to a cluster that lacks writes of the source, or while that takes more")
	}
}

// checkSource holds until the user retires the source.
func (w *world) checkSource() {
	s := w.source
	switch {
	case s == nil:
	case !s.mayShrink && len(s.listed()) < len(s.members):
		w.breaks(KeepsSource, "a member of the source is removed")
	case !s.mayShrink && len(s.members) < cluster.Majority(s.ring.voters()):
		w.breaks(KeepsSource, fmt.Sprintf("the source has %d of %d voters", len(s.members), s.ring.voters()))
	case w.record.MigrationPhase() != cluster.CalledOff && w.record.MigrationPhase() != cluster.Checking:
	case len(s.ring.peers) != len(s.members) || s.ring.stopped:
		w.breaks(KeepsSource, fmt.Sprintf("in the phase %s the source has %d members, and refuses writes: %t", w.record.MigrationPhase(), len(s.ring.peers), s.ring.stopped))
	}
}
