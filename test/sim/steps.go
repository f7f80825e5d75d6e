package sim

import (
	"fmt"
	"strings"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/plan"
)

// action is a decision on its way to the world, with what was known when it was made.
type action struct {
	plan.Decision
	seen   cluster.Observation
	faults int
}

// effect is what a step does. It reports whether the world accepted it.
type effect func() bool

// take carries out a step. A call to etcd or an agent may be dropped, or land late. The planner is never told
// how a step went, so every reply counts as lost.
func (w *world) take(a action) {
	apply, isCall := w.effectOf(a)
	land := func() {
		accepted := false
		w.checkStep(a, func() { accepted = apply() })
		w.tellStep(a, accepted)
	}
	if detour := w.operator.nextCall; isCall && detour != nil {
		w.operator.nextCall = nil
		detour(land)
		return
	}
	land()
}

// effectOf is the one place that knows every step.
func (w *world) effectOf(a action) (apply effect, isCall bool) {
	switch step := a.Step.(type) {
	case plan.Save:
		return func() bool { return w.save(a, step.Record) }, false
	case plan.Conclude:
		return func() bool { return w.conclude(step) }, false

	case plan.Grant:
		return w.order(step.Member, func(m *member) bool { return w.acceptGrant(m, step.Grant) }), true
	case plan.Withdraw:
		return w.order(step.Member, func(m *member) bool { return w.withdraw(m, false) }), true
	case plan.Halt:
		return w.order(step.Member, func(m *member) bool { return w.withdraw(m, true) }), true
	case plan.Recycle:
		return w.order(step.Member, func(m *member) bool { return w.recycle(m, step.Defragment) }), true
	case plan.Hash:
		return func() bool { return w.hash(step) }, true
	case plan.Condemn:
		return w.order(step.Member, w.condemn), true
	case plan.Survey:
		return w.order(step.Member, func(m *member) bool { m.pod.agent.survey = &cluster.Survey{Of: step.URLs, Done: true}; return true }), true
	case plan.Fence:
		return func() bool { return w.fence(step.Members) }, true

	case plan.Snapshot:
		return func() bool { return w.requestSnapshot(step.Request) }, true
	case plan.Deliver:
		return func() bool { return w.deliver(step) }, true

	case plan.AddLearner:
		url := clusterName.PeerURLBy(w.record.Peering(), step.Member)
		return w.call(step.Via, func(r *ring, via *member) bool { return w.addLearner(r, via, step.Member, url) }), true
	case plan.Promote:
		return w.call(step.Via, func(r *ring, _ *member) bool { return w.promote(r, step.ID) }), true
	case plan.Remove:
		return w.call(step.Via, func(r *ring, via *member) bool { return w.remove(r, via, step.ID) }), true
	case plan.Downgrade:
		return w.call(step.Via, func(r *ring, _ *member) bool { return r.enableDowngrade(step.To) }), true
	case plan.CancelDowngrade:
		return w.call(step.Via, func(r *ring, _ *member) bool { r.downgrade = 0; return true }), true
	case plan.Disarm:
		return w.call(step.Via, func(r *ring, _ *member) bool { r.full, r.stopped = false, false; return true }), true
	case plan.Readdress:
		return w.call(step.Via, func(r *ring, _ *member) bool { return r.readdress(step.ID, clusterName.PeerURL(step.Member)) }), true

	case plan.Raise:
		return w.call(plan.ViaSource, func(r *ring, _ *member) bool { r.stopped = true; return true }), true
	case plan.HandOver:
		return func() bool { return w.handOver(step) }, true

	case plan.Update:
		return func() bool { return w.update(w.member(step.Member)) }, false
	case plan.Evict:
		return func() bool { return w.evict(w.member(step.Member)) }, false
	case plan.Restart:
		return w.edit(step.Member, w.deletePod), false
	case plan.Abandon:
		return w.edit(step.Member, func(m *member) { m.pod = nil }), false
	case plan.Dismantle:
		return w.edit(step.Member, func(m *member) { m.set, m.service = nil, false; w.deletePod(m) }), false
	case plan.Release:
		return w.edit(step.Member, func(m *member) { m.claim.deleted = true }), false
	case plan.Disown:
		return w.edit(step.Member, func(m *member) { m.claim, m.pod = nil, nil }), false
	}
	panic(fmt.Sprintf("the simulator does not know the step %T", a.Step))
}

func (w *world) order(name string, f func(*member) bool) effect {
	return func() bool {
		m := w.member(name)
		return w.reachable(m) && f(m)
	}
}

func (w *world) call(via string, f func(*ring, *member) bool) effect {
	if via == plan.ViaSource {
		return func() bool { m := w.sourceVia(); return m != nil && f(w.source.ring, m) }
	}
	return w.order(via, func(m *member) bool { return m.serves() && f(m.disk().ring, m) })
}

func (w *world) edit(name string, f func(*member)) effect {
	return func() bool {
		f(w.member(name))
		return true
	}
}

func (w *world) save(a action, record cluster.Record) bool {
	if w.record != a.seen.Record {
		return false
	}
	w.checkSuccession(a, record)
	w.checkOutvoting(a, record)
	w.noteRecord(record)
	w.record = &record
	return true
}

func (w *world) withdraw(m *member, halt bool) bool {
	a := m.pod.agent
	a.withdrawnUntil = w.now + cluster.WithdrawalLease
	if halt {
		a.haltedUntil = a.withdrawnUntil
		w.stopEtcd(m)
	}
	return true
}

func (w *world) update(m *member) bool {
	if !w.admitsTemplate() {
		return false
	}
	m.set.template, m.set.syncedAt = w.template(), w.now+stepTime
	return true
}

func (w *world) evict(m *member) bool {
	if !w.mayEvict(m) {
		return false
	}
	w.deletePod(m)
	return true
}

func (w *world) tellStep(a action, accepted bool) {
	if !accepted {
		// A refused step is tried again, but not at once.
		w.operator.next = max(w.operator.next, w.now+second)
	}
	if save, ok := a.Step.(plan.Save); !w.telling || ok && save.Routine {
		return
	}
	line := "  " + strings.TrimPrefix(fmt.Sprintf("%T", a.Step), "plan.") + ": " + a.Message
	if !accepted {
		line += " (refused)"
	}
	if n := len(w.transcript); accepted || n == 0 || !strings.HasSuffix(w.transcript[n-1], line) {
		w.tell(line)
	}
}
