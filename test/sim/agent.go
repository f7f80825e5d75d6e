package sim

import (
	"slices"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
)

const (
	startTime = 400 * time.Millisecond
	// crashLoop is the number of exits after which the model stops counting, so that time can jump.
	crashLoop = 3
)

// disk is a volume's contents.
type disk struct {
	state cluster.DiskState
	slow  int
	// granted is the name under which a grant was written to a blank disk.
	granted string
	// ring and id are set once etcd has made a WAL.
	ring   *ring
	id     cluster.ID
	index  int // the last write that it holds
	schema int // the lowest minor that can open it
	// voted is true once the record has listed it as a voter's.
	voted bool
	// fenced is the tombstone.
	fenced bool
	// taint tells one wrong copy of the data from another, and is zero for the right one.
	taint   uint32
	bloated bool
}

// agent is PID 1 of a running pod, with its etcd.
type agent struct {
	volume string
	grant  *cluster.Grant

	running, linked, answers, fenced bool
	// since is when etcd last started or ended.
	since time.Duration
	exits int

	withdrawnUntil, haltedUntil time.Duration

	survey    *cluster.Survey
	recycling bool
	trusted   string
	hash      *cluster.Hash
	hashedAt  time.Duration
}

func (w *world) withdrawn(a *agent) bool { return a != nil && !w.due(a.withdrawnUntil) }

// blankName is the name under which the agent offers a blank disk.
func (a *agent) blankName(d *disk) string {
	if d.granted != "" && d.ring == nil {
		return d.granted
	}
	return a.volume
}

// linked reports whether the member's etcd is connected to its peers. A connection outlives the Service that it was made through.
func (m *member) linked() bool { return m.agent() != nil && m.pod.agent.linked }

// up reports whether the member's etcd takes part in Raft.
func (m *member) up() bool { return m.linked() && m.disk().slow == 0 }

func (m *member) serves() bool {
	if !m.up() || !m.pod.agent.answers {
		return false
	}
	d := m.disk()
	p := d.ring.peer(d.id)
	return p != nil && !p.learner && d.ring.leader != nil
}

func (w *world) runAgent(m *member) {
	a := m.agent()
	if a == nil {
		return
	}
	d := m.disk()
	assign(w, &d.fenced, d.fenced || a.fenced && d.state == cluster.DiskSound)
	halted := !w.due(a.haltedUntil) || a.fenced || d.fenced
	switch {
	case !a.running:
		stuck := a.exits >= crashLoop && !m.canRun()
		if d.state == cluster.DiskSound && !halted && !stuck && (a.exits == 0 || w.due(a.since+second)) {
			a.running, a.since, w.changed = true, w.now, true
		}
	case halted:
		w.stopEtcd(m)
	case !w.due(a.since + startTime):
	case !m.canRun():
		w.stopEtcd(m)
		a.exits++
	case !a.linked && !m.service:
	case !a.linked:
		w.link(m)
	case !a.answers && m.up() && d.ring.leader != nil && w.due(a.since+2*startTime):
		if leader := d.ring.leader; d.state == cluster.DiskBlank && leader.holds() {
			d.taint, d.bloated = leader.member.disk().taint, leader.member.disk().bloated
		}
		d.state, a.grant, a.answers, a.exits, w.changed = cluster.DiskSound, nil, true, 0, true
	case a.exits > 0 && w.due(a.since+5*second):
		a.exits, w.changed = 0, true
	}
}

// canRun reports whether etcd would stay up on the member's disk.
func (m *member) canRun() bool {
	d, a, minor := m.disk(), m.pod.agent, m.pod.version.Minor
	switch {
	case m.pod.pod == badFlag:
		return false
	case d.ring != nil:
		return d.ring.peer(d.id) != nil && minor >= d.schema
	}
	return a.grant != nil
}

func (w *world) stopEtcd(m *member) {
	a, d := m.agent(), m.disk()
	if a == nil {
		return
	}
	if d.state == cluster.DiskBlank && d.ring != nil {
		*d = disk{state: cluster.DiskBlank, slow: d.slow}
		a.volume = w.uniqueName()
	}
	a.hash = nil
	a.running, a.linked, a.answers, a.grant, a.since, w.changed = false, false, false, nil, w.now, true
}

// link takes a starting etcd to the point where it has a WAL and talks to its peers.
func (w *world) link(m *member) {
	a, d, minor := m.pod.agent, m.disk(), m.pod.version.Minor
	switch {
	case d.ring != nil:
	case len(a.grant.Peers) == 0:
		d.ring = w.found(m, a.grant.Identity)
		d.id, d.schema = d.ring.peers[0].id, minor
	default:
		r := w.ring(a.grant.Identity.ClusterID)
		if !w.letsJoin(r, m) {
			w.stopEtcd(m)
			a.exits++
			return
		}
		d.ring, d.id, d.schema = r, a.grant.Identity.MemberID, r.version
	}
	p := d.ring.peer(d.id)
	p.started, p.linkedAt, a.linked, w.changed = true, w.now, true, true
	a.trusted = w.certificates().Trusted
	w.checkStart(m)
}

func (w *world) letsJoin(r *ring, m *member) bool {
	grant := m.pod.agent.grant
	same := slices.EqualFunc(r.peers, grant.Peers, func(p *peer, q cluster.Peer) bool { return p.id == q.ID })
	// While a downgrade is enabled, etcd finds a joiner of either minor incompatible.
	return same && r.downgrade == 0 && m.pod.version.Minor >= r.version && slices.ContainsFunc(r.peers, (*peer).up)
}

func (w *world) acceptGrant(m *member, grant cluster.Grant) bool {
	a, d := m.pod.agent, m.disk()
	if d.state != cluster.DiskBlank || a.running || a.fenced || a.blankName(d) != grant.Volume {
		return false
	}
	*d = disk{state: cluster.DiskBlank, slow: d.slow, granted: grant.Volume}
	a.grant, a.running, a.since = &grant, true, w.now
	return true
}

// reachable reports whether the operator can talk to the member's agent.
func (w *world) reachable(m *member) bool {
	return m != nil && m.agent() != nil && m.pod.node.cutOff == 0 && w.operator.cutOff == 0
}

func (w *world) report(m *member) *cluster.Report {
	if !w.reachable(m) {
		return nil
	}
	a, d := m.pod.agent, m.disk()
	report := &cluster.Report{
		Member:    m.name,
		Disk:      cluster.Disk{State: d.state},
		Process:   cluster.Process{Running: a.running, Granted: a.grant != nil, Exits: a.exits},
		Withdrawn: w.withdrawn(a), Survey: a.survey, Called: a.linked,
	}
	switch d.state {
	case cluster.DiskBlank:
		report.Disk.Volume = a.blankName(d)
		if a.grant != nil {
			report.Disk.Volume = a.grant.Volume
		}
	case cluster.DiskSound:
		report.Disk.Identity = cluster.Identity{Epoch: d.ring.epoch, Token: d.ring.token, ClusterID: d.ring.id, MemberID: d.id}
		report.Disk.LastTerm, report.Disk.LastIndex, report.Disk.Revision, report.Disk.Final = 1, uint64(d.index), int64(d.index), d.fenced
	case cluster.DiskDamaged:
		report.Disk.Cause = "crc mismatch"
	case cluster.DiskForeign:
		report.Disk.Cause = "another member's marker"
	}
	if d.fenced || a.fenced && d.state != cluster.DiskSound {
		report.Fence, report.Process = cluster.FenceHolds, cluster.Process{}
		return report
	}
	if a.running {
		report.Process.Uptime = w.now - a.since
	}
	if a.exits > 0 {
		report.Process.LastWords = "exit status 1"
	}
	if a.answers && d.slow == 0 {
		report.Etcd = d.ring.status(m)
	}
	w.reportUpkeep(m, report)
	return report
}
