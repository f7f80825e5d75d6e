package sim

import (
	"slices"
	"strconv"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
)

// fault is one kind of event: something that breaks, or an edit by the user.
type fault struct {
	name   string
	weight int
	// args are the arguments to draw from, and lasts is true if the event has a duration.
	args  []string
	lasts bool
	// strike returns the member or node that it hit, if any.
	strike func(w *world, e Event) string
}

// A member is named by its place in the order of creation, counted round. A node is named by a member on it.
var (
	places   = []string{"0", "1", "2", "3", "4"}
	none     = []string{""}
	versions = []string{"3.5.21", "3.5.37", "3.6.16", "3.6.17", "3.7.5"}
	pods     = []string{"good", "other", "third", "good", "other", "bad-image", "bad-flag", "bad-sidecar", "too-large", "refused"}
	wishes   = []string{"", "monday", "tuesday", "optional", "absent"}
	restores = []string{"freshest", "freshest", "past", "past", "past", "future", "stale"}
	classes  = []string{"local", "local", "network", "network", "ephemeral", "missing"}
)

var faults = []fault{
	{"power-off", 6, places, true, onNode(func(w *world, n *node, e Event) { w.silence(n, &n.off, e.For) })},
	{"kubelet-down", 2, places, true, onNode(func(w *world, n *node, e Event) { w.silence(n, &n.kubeletDown, e.For) })},
	{"cut-off-node", 2, places, true, onNode(func(w *world, n *node, e Event) { w.during(e.For, &n.cutOff) })},
	{"drain", 4, places, true, onNode(func(w *world, n *node, e Event) { w.during(e.For, &n.drained) })},
	{"delete-node", 2, places, false, onNode(func(w *world, n *node, _ Event) { n.deleted, n.since = true, w.now })},
	{"lose-node", 2, places, false, onNode((*world).loseNode)},
	{"add-node", 1, none, false, anywhere(func(w *world, _ Event) { w.addNode() })},
	{"cold-reset", 2, none, true, anywhere((*world).coldReset)},
	{"drain-all", 1, none, true, anywhere(func(w *world, e Event) {
		for _, n := range w.nodes {
			w.during(e.For, &n.drained)
		}
	})},

	{"wipe-disk", 4, places, false, onDisk(cluster.DiskBlank)},
	{"damage-disk", 2, places, false, onDisk(cluster.DiskDamaged)},
	{"foreign-disk", 1, places, false, onDisk(cluster.DiskForeign)},
	{"unmount-disk", 3, places, true, onMember((*world).unmount)},
	{"corrupt-disk", 3, places, false, onMember((*world).corrupt)},
	{"bloat", 2, []string{"quietly", "alarm"}, false, anywhere((*world).bloat)},
	{"slow-disk", 2, places, true, onMember((*world).slowDisk)},
	{"delete-pod", 4, places, false, onMember(func(w *world, m *member, _ Event) { w.deletePod(m) })},
	{"delete-claim", 2, places, false, onMember(func(_ *world, m *member, _ Event) {
		if m.claim != nil {
			m.claim.deleted = true
		}
	})},
	{"remove-member", 2, places, false, onMember((*world).removeByHand)},
	{"lose-record", 2, none, false, anywhere(func(w *world, _ Event) { w.record, w.ledger.forgotten = nil, true })},
	{"delete-resource", 1, none, true, anywhere((*world).deleteResource)},

	{"store-down", 1, none, true, anywhere(func(w *world, e Event) { w.during(e.For, &w.helpers.storeDown) })},
	{"kill-helpers", 2, none, false, anywhere(func(w *world, _ Event) {
		w.helpers.keeper, w.helpers.restorer = nil, nil
		w.helpers.latest++ // so the next restore pod finds other data
	})},

	{"stop-operator", 2, none, true, anywhere(func(w *world, e Event) { w.stopOperator(e.For) })},
	{"crash-after-step", 4, none, true, anywhere(func(w *world, e Event) { w.operator.afterStep = func() { w.stopOperator(e.For) } })},
	{"cut-off-operator", 1, none, true, anywhere(func(w *world, e Event) { w.during(e.For, &w.operator.cutOff) })},
	{"old-reports", 2, none, true, anywhere(func(w *world, e Event) { w.during(e.For, &w.operator.slow) })},
	{"stale-cache", 1, none, true, anywhere(func(w *world, e Event) { w.during(e.For, &w.operator.stale) })},
	{"fleet-cap", 1, none, true, anywhere(func(w *world, e Event) { w.during(e.For, &w.operator.capped) })},
	{"drop-call", 1, none, false, anywhere(func(w *world, _ Event) { w.operator.nextCall = func(func()) {} })},
	{"delay-call", 3, []string{"1", "2", "4"}, false, anywhere(func(w *world, e Event) {
		w.operator.nextCall = func(call func()) { w.after(time.Duration(number(e.Arg))*second, call) }
	})},

	{"replicas", 8, []string{"1", "1", "2", "2", "3", "3", "3", "4", "5", "5", "6", "7", "8", "9"}, false,
		anywhere(func(w *world, e Event) { w.spec.replicas = number(e.Arg) })},
	{"pod", 6, pods, false, anywhere(func(w *world, e Event) { w.spec.pod = podSpec(e.Arg) })},
	{"version", 6, versions, false, anywhere(func(w *world, e Event) {
		w.spec.version, _ = cluster.ParseVersion(e.Arg)
		w.spec.versionEdits++
	})},
	{"backup", 3, none, false, anywhere(func(w *world, _ Event) { w.spec.backup = !w.spec.backup })},
	{"restore", 2, wishes, false, anywhere(func(w *world, e Event) { w.spec.restore = wish(e.Arg) })},
	{"restore-in-place", 5, restores, false, anywhere((*world).ask)},
	{"delete-restores", 1, none, false, anywhere(func(w *world, _ Event) { w.requests = nil })},
	{"recover", 3, none, false, anywhere(func(w *world, _ Event) { w.spec.recover = !w.spec.recover })},
	{"change-ca", 2, none, false, anywhere(func(w *world, _ Event) { w.spec.caChanges++ })},
	{"class", 2, classes, false, anywhere(func(w *world, e Event) {
		// Admission refuses hibernation together with ephemeral storage.
		if class(e.Arg) != ephemeral || !w.spec.hibernate {
			w.spec.class = class(e.Arg)
		}
	})},
	{"grow-volumes", 2, none, false, anywhere(func(w *world, _ Event) { w.spec.size += gibibyte })},
	{"pause", 1, none, true, anywhere(func(w *world, e Event) { w.flag(e.For, &w.spec.paused) })},
	{"hibernate", 1, none, true, anywhere(func(w *world, e Event) {
		if w.spec.class != ephemeral {
			w.flag(e.For, &w.spec.hibernate)
		}
	})},
}

func faultNamed(name string) (fault, bool) {
	for _, kinds := range [][]fault{faults, migrationFaults} {
		if i := slices.IndexFunc(kinds, func(f fault) bool { return f.name == name }); i >= 0 {
			return kinds[i], true
		}
	}
	return fault{}, false
}

func (w *world) inflict(e Event) {
	f, _ := faultNamed(e.Fault)
	target := f.strike(w, e)
	if w.telling {
		w.tell(e.what() + target)
	}
	w.noteFault()
	w.react()
	w.operator.notice(w.now)
}

func (w *world) noteFault() {
	w.ledger.faults++
	w.ledger.lastFault = w.now
}

func number(arg string) int {
	n, _ := strconv.Atoi(arg)
	return n
}

func anywhere(f func(*world, Event)) func(*world, Event) string {
	return func(w *world, e Event) string {
		f(w, e)
		return ""
	}
}

func onMember(f func(*world, *member, Event)) func(*world, Event) string {
	return func(w *world, e Event) string {
		if len(w.members) == 0 {
			return ""
		}
		m := w.members[number(e.Arg)%len(w.members)]
		f(w, m, e)
		return " (" + m.name + ")"
	}
}

func onNode(f func(*world, *node, Event)) func(*world, Event) string {
	return onMember(func(w *world, m *member, e Event) {
		if n := m.node(); n != nil && !n.deleted {
			f(w, n, e)
		}
	})
}

func onDisk(state cluster.DiskState) func(*world, Event) string {
	return onMember(func(w *world, m *member, _ Event) { w.spoil(m, state) })
}

func (w *world) spoil(m *member, state cluster.DiskState) {
	d := m.disk()
	if d == nil || state == cluster.DiskDamaged && d.state != cluster.DiskSound {
		return
	}
	*d = disk{state: state, slow: d.slow}
	if a := m.agent(); a != nil {
		w.stopEtcd(m)
		a.volume = w.uniqueName()
	}
}

// during holds a fault's counter up for a while.
func (w *world) during(d time.Duration, counter *int) {
	*counter++
	w.after(d, func() { *counter--; w.noteFault() })
}

func (w *world) flag(d time.Duration, flag *bool) {
	*flag = true
	w.after(d, func() { *flag = false; w.noteFault() })
}

func (w *world) silence(n *node, counter *int, d time.Duration) {
	if n.hasKubelet() {
		n.since = w.now
	}
	w.during(d, counter)
}

func (w *world) stopOperator(d time.Duration) {
	w.operator.forget()
	w.during(d, &w.operator.down)
}

// coldReset brings the nodes back one by one, the last first.
func (w *world) coldReset(e Event) {
	for i, n := range w.nodes {
		w.silence(n, &n.off, e.For+time.Duration(len(w.nodes)-1-i)*3*second)
	}
	if w.source != nil {
		for _, m := range w.source.members {
			w.during(e.For, &m.pod.node.off)
		}
	}
	w.stopOperator(e.For)
}

func (w *world) slowDisk(m *member, e Event) {
	if d := m.disk(); d != nil {
		w.during(e.For, &d.slow)
	}
}

func (w *world) removeByHand(m *member, _ Event) {
	for _, via := range w.members {
		if d := m.disk(); via != m && via.serves() && d != nil && w.remove(via.disk().ring, via, d.id) {
			return
		}
	}
}

// deleteResource takes what the resource owns. The record and the claims stay.
func (w *world) deleteResource(e Event) {
	for _, m := range w.members {
		m.set, m.service = nil, false
	}
	w.budget, w.selected = 0, 0
	w.operator.forget()
	w.flag(e.For, &w.spec.deleted)
}
