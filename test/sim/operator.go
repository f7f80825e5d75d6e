package sim

import (
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/plan"
)

const (
	stepTime  = 200 * time.Millisecond
	reportAge = 2 * second
	// The operator polls ever more slowly while nothing happens, which lets long waits pass in few passes.
	fastPoll, slowPoll = second, 16 * second
)

// operator is the controller's loop around the planner, and the faults that it is under.
type operator struct {
	next, poll time.Duration
	timers     plan.Timers
	refused    string // the digest that the API server has rejected
	last       plan.Decision
	// probed holds the reports of a slow pass that has yet to read its objects.
	probed *sighting
	// cache is what a stale cache goes on showing.
	cache *cluster.Observation

	down, cutOff, slow, stale, capped int
	// afterStep, if set, runs once after the next step. nextCall stands in for the next call to etcd or an agent.
	afterStep func()
	nextCall  func(call func())
}

// sighting is the reports of one pass, and the number of faults that came before them.
type sighting struct {
	reports map[*pod]*cluster.Report
	source  *cluster.SourceReport
	faults  int
}

// notice is a watch event: it brings the next pass forward.
func (op *operator) notice(now time.Duration) {
	if op.probed == nil {
		op.next, op.poll = min(op.next, now+stepTime), fastPoll
	}
}

func (op *operator) forget() {
	op.timers, op.refused, op.probed, op.cache, op.last = plan.Timers{}, "", nil, nil, plan.Decision{Outlook: plan.Working}
}

// pass is one turn of observe, plan, act.
func (w *world) pass() {
	op := &w.operator
	op.poll = min(max(2*op.poll, fastPoll), slowPoll)
	op.next = w.now + op.poll
	if op.down > 0 || w.spec.deleted {
		op.forget()
		return
	}
	seen, fresh := op.probed, op.probed == nil
	if op.probed = nil; fresh {
		seen = &sighting{reports: w.probe(), source: w.surveySource(), faults: w.ledger.faults}
	}
	if fresh && op.slow > 0 {
		op.probed, op.next = seen, w.now+reportAge
		return
	}
	if w.idlesOnCache(seen) {
		return
	}

	o := w.observe(w.readObjects(), seen)
	d := w.decide(o)
	if fresh {
		w.checkStatus(d)
	}
	if d.Step == nil && (d.Reason != op.last.Reason || d.Outlook != op.last.Outlook) {
		w.tell("  " + outlooks[d.Outlook] + " " + d.Reason + ": " + d.Message)
	}
	op.timers, op.last = d.Timers, d
	if w.changed = false; d.Upkeep != nil {
		w.checkUpkeep(func() { w.keepUp(*d.Upkeep) })
	}
	if w.changed || d.Step != nil {
		w.ledger.lastWrite, op.poll = w.now, 0
		op.next = w.now + stepTime
	}
	for _, routine := range d.Routines {
		apply, _ := w.effectOf(action{Decision: plan.Decision{Step: routine.Step}})
		apply()
		op.next = min(op.next, w.now+fastPoll)
	}
	if d.Step != nil {
		w.take(action{Decision: d, seen: o, faults: seen.faults})
		if f := op.afterStep; f != nil {
			op.afterStep = nil
			f()
		}
	}
}

var outlooks = map[plan.Outlook]string{plan.Settled: "settled", plan.Working: "waiting", plan.Stalled: "stalled", plan.Resting: "resting"}

// idlesOnCache plans on stale objects. That can only delay a step and sway the timers, since a step is planned again uncached.
func (w *world) idlesOnCache(seen *sighting) bool {
	op := &w.operator
	if op.stale == 0 {
		op.cache = nil
		return false
	}
	if op.cache == nil {
		objects := w.readObjects()
		op.cache = &objects
	}
	d := w.decide(w.observe(*op.cache, seen))
	if d.Step == nil {
		op.timers = d.Timers
	}
	return d.Step == nil
}

func (w *world) decide(o cluster.Observation) plan.Decision {
	o.MayRepair = true
	d := plan.Next(o, w.operator.timers)
	if d.Repairing && w.operator.capped > 0 {
		o.MayRepair = false
		d = plan.Next(o, w.operator.timers)
	}
	return d
}

func (w *world) keepUp(u plan.Upkeep) {
	if assign(w, &w.budget, u.Budget); u.Budget < 0 {
		w.breaks(Converges, "Kubernetes refuses a budget below zero")
	}
	assign(w, &w.budgetEpoch, w.record.Epoch)
	if u.Open {
		w.selectEpoch(w.record.Epoch)
	} else {
		w.selectEpoch(0)
	}
	w.keepHelpers(u)
	for _, standing := range u.Members {
		m := w.member(standing.Name)
		if m == nil {
			m = &member{name: standing.Name, url: clusterName.PeerURL(standing.Name), epoch: w.record.Of(standing.Name).Epoch}
			w.members = append(w.members, m)
		}
		assign(w, &m.service, true)
		if standing.ClaimSize > 0 {
			w.keepClaim(m, standing.ClaimSize)
		}
		if m.set == nil && standing.Runnable && w.admitsTemplate() {
			m.set = &statefulSet{template: w.template(), ephemeral: standing.Ephemeral, syncedAt: w.now + stepTime}
		}
		if m.set != nil {
			assign(w, &m.set.awake, standing.Awake)
			w.runStatefulSet(m)
		}
	}
}

func (w *world) keepClaim(m *member, size int64) {
	if m.claim == nil {
		m.claim = &claim{class: w.spec.class}
		if w.spec.class == ephemeral {
			m.claim.class = local // the default class
		}
	}
	if size > m.claim.request {
		m.claim.request, m.claim.grownAt, w.changed = size, w.now+10*second, true
	}
	assign(w, &m.claim.versions, w.record.Versions)
	assign(w, &m.claim.serving, w.record.Epoch)
}

func (w *world) admitsTemplate() bool {
	if w.spec.pod == refusedPod {
		assign(w, &w.operator.refused, w.template().digest)
	}
	return w.spec.pod != refusedPod
}
