package sim

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/plan"
)

// Promise is something that must hold in every run.
type Promise string

// The promises.
const (
	KeepsWrites  Promise = "no acknowledged write is lost"
	OneStore     Promise = "the store is never empty or divided"
	OneEpoch     Promise = "two epochs never both accept writes"
	OneVolume    Promise = "a member ID starts on one volume only"
	KeepsQuorum  Promise = "no step or drain costs quorum"
	Patient      Promise = "unknown is not dead"
	KeepsVolumes Promise = "no volume goes too early"
	KeepsSource  Promise = "a source keeps its majority until it is retired, and is as it was after a move is called off"
	KeepsTruth   Promise = "a copy never outvotes the right data"
	OneMinor     Promise = "no minor is skipped"
	Restores     Promise = "a restore gives what was asked for, and an upgrade can be undone by one"
	Truthful     Promise = "status tells the truth"
	Converges    Promise = "the cluster converges"
)

// Breach is a promise that was broken.
type Breach struct {
	Promise Promise
	Detail  string
}

func (b *Breach) String() string { return fmt.Sprintf("BROKEN %q: %s", b.Promise, b.Detail) }

// ledger is what the checks remember.
type ledger struct {
	broken *Breach
	// store is the cluster that clients were let into, and acknowledged the last write that they saw succeed.
	store        *ring
	acknowledged int
	started      map[cluster.ID]*disk
	// forgotten is true once a record has been lost, and with it which members are copies.
	forgotten bool
	// faults counts the events so far. A step is not to blame for one that came after its observation.
	faults               int
	lastFault, lastWrite time.Duration
}

func (w *world) breaks(promise Promise, detail string) {
	if w.ledger.broken == nil {
		w.ledger.broken = &Breach{promise, detail}
		w.tell(w.ledger.broken.String())
	}
}

// lasting is a peer that is up, and that nothing is about to stop.
func (p *peer) lasting() bool { return p.up() && p.member.hasPod() }

// intact is a peer whose data can still serve.
func (p *peer) intact() bool {
	if !p.holds() || p.member.disk().state != cluster.DiskSound || p.member.disk().fenced || p.member.stranded() {
		return false
	}
	m := p.member
	endsWithPod := m.claim == nil || m.claim.deleted
	return !endsWithPod || m.hasPod() && !m.pod.node.deleted
}

// noteRecord is called before a record is stored.
func (w *world) noteRecord(next cluster.Record) {
	trace := func(m *member) bool { return m.set != nil || m.claim != nil && !m.claim.deleted }
	if w.record == nil && w.source == nil && !slices.ContainsFunc(w.members, trace) {
		// Deleting the record, the claims and the StatefulSets is how a user starts empty.
		w.ledger.store, w.ledger.acknowledged = nil, 0
	}
	if now := w.record; now != nil && !now.Admitted && next.Admitted {
		w.checkOrigin(w.ring(next.ClusterID))
	} else if now != nil && now.Admitted && now.Succession == nil && w.spec.backup && next.Versions.Target.Minor > max(now.Versions.Target.Minor, now.Versions.Running.Minor) {
		w.checkSnapshot()
	}
	for _, entry := range next.Members {
		if m := w.member(entry.Name); m != nil && m.serves() && !entry.Fresh {
			m.disk().voted = true
		}
	}
}

// checkStore plays the clients, who write through whichever pods the Service selects.
func (w *world) checkStore() {
	for _, m := range w.members {
		if m.epoch != w.selected || !m.ready() || !m.serves() {
			continue
		}
		r := m.disk().ring
		if w.ledger.store == nil {
			w.ledger.store = r
		}
		if r != w.ledger.store {
			w.breaks(OneStore, fmt.Sprintf("%s serves cluster %s to the clients of %s", m.name, r.id, w.ledger.store.id))
		}
		w.ledger.acknowledged = r.committed
	}
}

func (w *world) checkLeader(r *ring) {
	if r.replaced {
		w.breaks(OneEpoch, fmt.Sprintf("%s leads cluster %s, which has been replaced", r.leader.name, r.id))
	}
	if r == w.ledger.store && r.leader.member.disk().index < w.ledger.acknowledged {
		w.breaks(KeepsWrites, r.leader.name+" leads without the last acknowledged write")
	}
}

func (w *world) checkStart(m *member) {
	d := m.disk()
	if first, ok := w.ledger.started[d.id]; ok && (first != d || d.state == cluster.DiskBlank) {
		w.breaks(OneVolume, fmt.Sprintf("%s starts as %s on a blank volume, and that ID has run before", m.name, d.id))
	}
	w.ledger.started[d.id] = d
	if m.pod.version.Minor > d.schema+1 {
		w.breaks(OneMinor, fmt.Sprintf("%s starts %s on data of 3.%d", m.name, m.pod.version, d.schema))
	}
}

// checkStep judges a step by what it does to the store.
func (w *world) checkStep(a action, apply func()) {
	r := w.ledger.store
	if r == nil || a.faults != w.ledger.faults || w.givenUp() {
		apply()
		return
	}
	switch step := a.Step.(type) {
	case plan.Remove:
		w.checkRemoval(a, r.peer(step.ID))
	case plan.Condemn:
		apply() // a majority that needs wrong data is not worth keeping
		return
	case plan.Recycle:
		if r.full && cluster.Tolerance(r.voters()) == 0 {
			apply() // it refuses writes until a member that it cannot spare has been stopped
			return
		}
	case plan.Release:
		w.checkRelease(a, w.member(step.Member))
	}
	w.checkMajority(a.Message, apply)
}

func (w *world) checkMajority(what string, apply func()) {
	r := w.ledger.store
	hadQuorum, hadData := r.majority((*peer).lasting), r.majority((*peer).intact)
	apply()
	switch {
	case hadData && !r.majority((*peer).intact):
		w.breaks(KeepsWrites, "no majority has its data after: "+what)
	case hadQuorum && !r.majority((*peer).lasting):
		w.breaks(KeepsQuorum, "no majority is up after: "+what)
	}
}

// checkUpkeep lets hibernation cost quorum, but not data.
func (w *world) checkUpkeep(apply func()) {
	r := w.ledger.store
	hadData := r != nil && !w.givenUp() && r.majority((*peer).intact)
	if apply(); hadData && !r.majority((*peer).intact) {
		w.breaks(KeepsWrites, "no majority has its data after upkeep")
	}
}

// checkDrain excuses the budget only while a fault has left a pod marked ready that is not.
func (w *world) checkDrain(m *member, evict func()) {
	misled := slices.ContainsFunc(w.members, func(o *member) bool {
		return o.ready() && !o.serves() && (!o.pod.node.hasKubelet() || w.now-w.ledger.lastFault <= 3*second)
	})
	if w.ledger.store == nil || misled || w.givenUp() {
		evict()
	} else {
		w.checkMajority("a drain evicts "+m.name, evict)
	}
}

// checkRemoval objects when a voter is given up that has long been connected to its peers. One that neither
// the operator nor the API server hears from is excused, unless the leader can be asked.
func (w *world) checkRemoval(a action, p *peer) {
	if p == nil || p.learner || a.Reason != "Replacing" || !p.linked() || !p.intact() || w.record.Member(p.name).Outvoted || w.now-p.linkedAt < 10*second {
		return
	}
	leader := w.ledger.store.leader
	if w.reachable(p.member) || p.member.ready() || leader != nil && w.reachable(leader.member) {
		w.breaks(Patient, p.name+" runs on a sound disk, and yet: "+a.Message)
	}
}

func (w *world) checkRelease(a action, m *member) {
	r, d := w.ledger.store, m.claim.disk
	report := a.seen.Members[m.name].Report
	switch {
	case d == nil:
	case report != nil && report.Disk.State == cluster.DiskForeign:
		w.breaks(KeepsVolumes, "the volume of "+m.name+" holds foreign data, and is deleted")
	case d.ring != nil && d.ring.replaced && d.voted && d.ring.peer(d.id) != nil && w.now-d.ring.replacedAt < keepOldVolumes/2:
		w.breaks(KeepsVolumes, "the volume of "+m.name+" is deleted soon after its epoch was replaced")
	case d.ring != r || d.state != cluster.DiskSound:
	case r.peer(d.id) != nil:
		w.breaks(KeepsVolumes, m.name+" is on the member list, and its volume is deleted")
	case w.record.MigrationPhase() == cluster.CalledOff || w.record.MigrationPhase() == cluster.Checking:
	case d.voted && (r.voters() < w.spec.replicas || count(r.peers, (*peer).upVoter) < r.voters()):
		w.breaks(KeepsVolumes, "the volume of the former voter "+m.name+" is deleted before the cluster is whole")
	}
}

// checkStatus compares a decision made on fresh reports with the world.
func (w *world) checkStatus(d plan.Decision) {
	r := w.ledger.store
	creating := r == nil || d.Summary.Availability == plan.NotAdmitting || w.selected != r.epoch
	serving := count(w.members, func(m *member) bool { return m.serves() && (creating || m.disk().ring == r) })
	heard := count(w.members, func(m *member) bool { return m.serves() && m.disk().ring == r && w.reachable(m) })
	switch availability := d.Summary.Availability; {
	case availability == plan.Quorate && serving == 0, d.Summary.Serving > serving:
		w.breaks(Truthful, fmt.Sprintf("it says %s with %d serving, and %d serve", availability, d.Summary.Serving, serving))
	case availability == plan.Inquorate && heard > 0 && d.Step == nil:
		w.breaks(Truthful, "it says that there is no quorum, and there is")
	case strings.Contains(d.Message, "%!"):
		w.breaks(Truthful, "its message is garbled: "+d.Message)
	case d.Outlook == plan.Stalled && !strings.Contains(d.Message, "ctl "):
		w.breaks(Truthful, "it calls for a person and names no command: "+d.Message)
	case d.Reason == "QuorumLost" && r != nil && !w.givenUp() && r.majority((*peer).intact) && w.recordKnowsVoters(r):
		w.breaks(Truthful, "it says that quorum is lost, and a majority has its data")
	case d.Outlook == plan.Settled:
		if flaw := w.shortOfSpec(); flaw != "" {
			w.breaks(Truthful, "it says settled, and "+flaw)
		}
	}
}

// recordKnowsVoters reports whether the record has caught up with the last change of membership.
// Without quorum the member list cannot be read, so the planner has nothing else to count by.
func (w *world) recordKnowsVoters(r *ring) bool {
	recorded := count(w.record.Members, func(m cluster.Member) bool { return !m.Fresh && !m.Unseated })
	return recorded == r.voters() && (w.record.Strangers == 0 || !w.record.Migrating()) && !slices.ContainsFunc(r.peers, func(p *peer) bool {
		m := w.record.Member(p.name)
		return p.votes() && (m == nil || m.Fresh || m.Unseated)
	})
}

// shortOfSpec returns a way in which the cluster is not as its spec asks, or nothing.
func (w *world) shortOfSpec() string {
	if w.record == nil || !w.record.Admitted || w.record.ClusterID == 0 {
		return "clients are not let in"
	}
	if len(w.requests) > 0 || w.record.Succession != nil {
		return "a restore has not ended"
	}
	r := w.ring(w.record.ClusterID)
	if len(r.peers) != w.spec.replicas {
		return fmt.Sprintf("etcd lists %d members", len(r.peers))
	}
	for _, p := range r.peers {
		switch m := p.member; {
		case !p.lasting() || !m.serves():
			return p.name + " does not serve"
		case p.url != clusterName.PeerURL(p.name) || m.pod.peering != cluster.OwnPeers:
			return p.name + " is a guest"
		case m.pod.pod != w.spec.pod || m.pod.version != w.spec.version:
			return p.name + " runs " + m.pod.digest
		case r.full, cluster.Tolerance(len(r.peers)) > 0 && m.disk().bloated:
			return p.name + " is not defragmented"
		case m.pod.agent.trusted != w.certificates().Trusted:
			return p.name + " trusts old CAs"
		case (m.claim == nil) != (w.spec.class == ephemeral),
			m.claim != nil && (m.claim.deleted || m.claim.class != w.spec.class || m.claim.capacity < w.spec.size):
			return p.name + " is on other storage"
		}
	}
	return ""
}
