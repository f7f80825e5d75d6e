package sim

import (
	"slices"
	"strconv"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/plan"
)

const (
	quota        = 200 << 20
	hashInterval = 5 * time.Minute
)

// certificates are those that members should have. Pods get them at once, and etcd when it starts.
func (w *world) certificates() cluster.Certificates {
	digest := strconv.Itoa(w.spec.caChanges)
	return cluster.Certificates{Files: digest, Trusted: digest}
}

func (w *world) reportUpkeep(m *member, report *cluster.Report) {
	a, d := m.pod.agent, m.disk()
	report.Free, report.Recycling = gibibyte, a.recycling
	report.Certificates = cluster.Certificates{Files: w.certificates().Files, Trusted: a.trusted}
	if a.hash != nil {
		report.Hash = new(*a.hash)
		report.Hash.Age = w.now - a.hashedAt
	}
	if e := report.Etcd; e != nil {
		inUse := min(int64(d.index)<<16, quota/3) // so the members of a long story hash in turn
		e.Revision, e.Quota, e.InUse, e.Size = int64(d.index), quota, inUse, inUse
		if d.bloated {
			e.Size = quota
		}
		if d.ring.full {
			e.Alarms = []string{cluster.AlarmNoSpace}
		}
	}
}

// bloat leaves free pages up to the quota in every database, and perhaps the alarm.
func (w *world) bloat(e Event) {
	if r := w.ledger.store; r != nil {
		r.full = r.full || e.Arg == "alarm"
		for _, p := range r.peers {
			if p.holds() {
				p.member.disk().bloated = true
			}
		}
	}
}

// corrupt changes one member's data in a way that only its hash shows. Each time it is another way.
func (w *world) corrupt(m *member, _ Event) {
	if d := m.disk(); d != nil && d.state == cluster.DiskSound {
		d.taint = uint32(w.unique())
	}
}

func (w *world) hash(step plan.Hash) bool {
	for _, name := range step.Members {
		if m := w.member(name); w.reachable(m) && m.serves() {
			m.pod.agent.hash, m.pod.agent.hashedAt = &cluster.Hash{Round: step.Round, Took: time.Millisecond, Sum: 1 + m.disk().taint}, w.now
		}
	}
	return true
}

func (w *world) recycle(m *member, defragment bool) bool {
	a, d := m.pod.agent, m.disk()
	if !w.withdrawn(a) {
		return false
	}
	w.stopEtcd(m)
	a.recycling, a.haltedUntil = true, w.now+3*second
	w.after(3*second, func() { a.recycling, a.withdrawnUntil, d.bloated = false, 0, d.bloated && !defragment })
	return true
}

func (w *world) condemn(m *member) bool {
	w.spoil(m, cluster.DiskDamaged)
	return true
}

// checkOutvoting is called before a record is stored. Bad data may have spread before any round could see it, but never by a vote.
func (w *world) checkOutvoting(a action, next cluster.Record) {
	for _, entry := range next.Members {
		m := w.member(entry.Name)
		if a.Reason == plan.Outvoted && entry.Outvoted && !w.record.Member(entry.Name).Outvoted && m.disk() != nil &&
			m.disk().state == cluster.DiskSound && m.disk().taint == 0 && !w.ledger.forgotten && a.faults == w.ledger.faults {
			w.breaks(KeepsTruth, entry.Name+" has the right data, and is outvoted")
		}
	}
}

// settleDispute is the user who trusts one side, and names the others.
func (w *world) settleDispute() {
	r := cluster.Request{Name: "dispute", UID: w.uniqueName(), Replaces: w.record.ClusterID}
	trusted := slices.IndexFunc(w.record.Members, func(m cluster.Member) bool { return w.member(m.Name) != nil && w.member(m.Name).serves() })
	for i, m := range w.record.Members {
		if i != trusted {
			r.AssumeGone = append(r.AssumeGone, m.Name)
		}
	}
	w.tell("the user sides with " + w.record.Members[trusted].Name)
	w.requests = []cluster.Request{r}
	w.noteFault()
}
