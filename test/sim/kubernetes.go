package sim

import (
	"slices"
	"strconv"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
)

const (
	nodeGrace    = 40 * second // until the node controller gives up on a kubelet
	orphanGrace  = time.Minute // until a pod of a deleted Node is collected
	stoppingTime = 2 * second
)

// node counts its faults, since two of a kind may overlap.
type node struct {
	name                              string
	off, kubeletDown, cutOff, drained int
	deleted                           bool
	// since is when the kubelet fell silent, or the Node was deleted.
	since time.Duration
	ready bool
}

func (n *node) powered() bool    { return n.off == 0 && !n.deleted }
func (n *node) hasKubelet() bool { return n.powered() && n.kubeletDown == 0 }

// class is a StorageClass, or the lack of one.
type class string

const (
	local     class = "local"   // tied to a node, and of fixed size
	network   class = "network" // follows its pod, and grows
	ephemeral class = "ephemeral"
	missing   class = "missing"
)

// podSpec stands for the spec's pod fields. Any value but these runs well.
type podSpec string

const (
	goodPod    podSpec = "good"
	badImage   podSpec = "bad-image"
	badFlag    podSpec = "bad-flag"
	badSidecar podSpec = "bad-sidecar"
	tooLarge   podSpec = "too-large"
	refusedPod podSpec = "refused"
)

func (p podSpec) runs() bool {
	return p != badImage && p != badFlag && p != badSidecar && p != tooLarge && p != refusedPod
}

type template struct {
	digest  string
	pod     podSpec
	version cluster.Version
	peering cluster.Peering
}

// member is the objects under one name.
type member struct {
	name, url string
	epoch     int
	service   bool
	set       *statefulSet
	pod       *pod
	claim     *claim
}

type statefulSet struct {
	template
	ephemeral, awake bool
	syncedAt         time.Duration
}

type pod struct {
	template
	node      *node
	emptyDir  *disk
	agent     *agent
	trouble   cluster.TroubleKind
	startAt   time.Duration
	ready     bool
	flipAt    time.Duration // when readiness catches up with the truth, if it is behind
	stopping  bool
	stoppedAt time.Duration
}

type claim struct {
	class             class
	request, capacity int64
	grownAt           time.Duration
	deleted           bool
	versions          cluster.Versions
	serving           int
	disk              *disk // nil until bound
	node              *node // of a local volume
}

// disk returns the volume that the member's pod has, or would get.
func (m *member) disk() *disk {
	switch {
	case m.pod != nil && m.pod.emptyDir != nil:
		return m.pod.emptyDir
	case m.claim != nil:
		return m.claim.disk
	}
	return nil
}

func (m *member) agent() *agent {
	if m.pod == nil {
		return nil
	}
	return m.pod.agent
}

func (m *member) node() *node {
	if m.pod == nil {
		return nil
	}
	return m.pod.node
}

func (m *member) hasPod() bool { return m.pod != nil && !m.pod.stopping }
func (m *member) ready() bool  { return m.hasPod() && m.pod.ready }

func (m *member) stranded() bool {
	if m.pod != nil && m.pod.emptyDir != nil {
		return m.pod.node != nil && m.pod.node.deleted
	}
	return m.claim != nil && m.claim.node != nil && m.claim.node.deleted
}

func (w *world) addNode() {
	w.nodes = append(w.nodes, &node{name: "node" + strconv.Itoa(len(w.nodes)), ready: true})
}

func (w *world) runKubernetes() {
	for _, n := range w.nodes {
		assign(w, &n.ready, n.hasKubelet() || n.ready && !n.deleted && !w.due(n.since+nodeGrace))
	}
	for _, m := range w.members {
		w.runStatefulSet(m)
		if m.pod != nil {
			w.runPod(m)
		}
		if m.claim != nil {
			w.runClaim(m)
		}
	}
	w.members = slices.DeleteFunc(w.members, func(m *member) bool {
		return !m.service && m.set == nil && m.pod == nil && m.claim == nil
	})
}

func (w *world) runStatefulSet(m *member) {
	switch {
	case m.set == nil || !m.set.awake:
		w.deletePod(m)
	case w.due(m.set.syncedAt) && m.pod == nil:
		m.pod, w.changed = &pod{template: m.set.template}, true
		if m.set.ephemeral {
			m.pod.emptyDir = &disk{state: cluster.DiskBlank}
		}
	}
}

func (w *world) deletePod(m *member) {
	if m.hasPod() {
		m.pod.stopping, m.pod.stoppedAt, w.changed = true, w.now+stoppingTime, true
	}
}

func (w *world) runPod(m *member) {
	p, n := m.pod, m.pod.node
	switch {
	case n == nil && p.stopping,
		n != nil && n.deleted && w.due(n.since+orphanGrace),
		p.stopping && n.hasKubelet() && w.due(p.stoppedAt):
		m.pod, w.changed = nil, true
		return
	case n == nil:
		w.schedule(m)
		return
	case !n.powered():
		assign(w, &p.agent, nil)
		p.startAt = 0
	case !n.hasKubelet() || p.agent != nil || p.stopping:
	case p.pod == badImage:
		assign(w, &p.trouble, cluster.NoImage)
	case p.startAt == 0:
		p.startAt, w.changed = w.now+second, true
	case w.due(p.startAt):
		p.agent, w.changed = &agent{volume: w.uniqueName()}, true
	}
	w.probeReadiness(m)
	if n.drained > 0 && m.hasPod() && w.mayEvict(m) {
		w.tell("the drain of " + n.name + " evicts " + m.name)
		w.checkDrain(m, func() { w.deletePod(m) })
	}
}

func (w *world) probeReadiness(m *member) {
	p := m.pod
	if !p.node.hasKubelet() {
		assign(w, &p.ready, p.ready && p.node.ready)
		return
	}
	want := m.serves() && !w.withdrawn(p.agent) && p.pod != badSidecar
	switch {
	case want == p.ready:
		p.flipAt = 0
	case p.flipAt == 0 && !want && m.up() && !m.serves():
		p.flipAt, w.changed = w.now+3*second, true
	case p.flipAt == 0:
		p.flipAt, w.changed = w.now+second, true
	case w.due(p.flipAt):
		p.ready, p.flipAt, w.changed = want, 0, true
	}
}

// mayEvict is the Eviction API under a budget with the default policy, IfHealthyBudget.
func (w *world) mayEvict(m *member) bool {
	if m.epoch != w.budgetEpoch {
		return true
	}
	healthy := count(w.members, func(o *member) bool { return o.ready() && o.epoch == m.epoch })
	if m.ready() {
		healthy--
	}
	return healthy >= w.budget
}

// schedule picks the emptiest node that the volume and the placement rules allow.
func (w *world) schedule(m *member) {
	p, c := m.pod, m.claim
	if p.emptyDir != nil {
		c = nil
	} else if c == nil || c.deleted || c.class == missing {
		assign(w, &p.trouble, cluster.NoVolume)
		return
	}
	trouble, least := cluster.Unschedulable, len(w.members)
	for _, n := range w.nodes {
		if !n.ready || n.drained > 0 || p.pod == tooLarge || c != nil && c.node != nil && c.node != n {
			continue
		}
		switch load := count(w.members, func(o *member) bool { return o != m && o.node() == n }); {
		case w.antiAffinity && load > 0:
			trouble = cluster.Excluded
		case load < least:
			p.node, least = n, load
		}
	}
	if p.node == nil {
		assign(w, &p.trouble, trouble)
		return
	}
	p.trouble, w.changed = "", true
	if c != nil && c.disk == nil {
		c.disk, c.capacity = &disk{state: cluster.DiskBlank}, c.request
		if c.class == local {
			c.node = p.node
		}
	}
}

func (w *world) runClaim(m *member) {
	switch c := m.claim; {
	case c.deleted && m.node() == nil:
		m.claim, w.changed = nil, true
	case c.disk != nil && c.class == network && c.capacity < c.request && w.due(c.grownAt):
		c.capacity, w.changed = c.request, true
	}
}
