package sim

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/plan"
)

const (
	keepOldVolumes = 2 * time.Minute
	revisionBump   = 1_000_000_000
)

// ask applies an EtcdRestore of one of the kinds in restores.
func (w *world) ask(e Event) {
	if w.ledger.store == nil {
		return
	}
	name := "restore-" + w.uniqueName()
	r := cluster.Request{Name: name, UID: name, Replaces: w.ledger.store.id}
	switch e.Arg {
	case "past":
		r.Target.Revision = int64(w.ledger.acknowledged)
	case "future":
		r.Target.Revision = 1 << 60
	case "stale":
		r.Replaces++
	}
	w.requests = append(slices.Clone(w.requests), r)
}

// obey is the user doing what the status says, and reports whether it says anything of the kind.
func (w *world) obey() bool {
	last := w.operator.last
	_, named, _ := strings.Cut(last.Message, `"assumeGone":["`)
	named, _, _ = strings.Cut(named, `"]`)
	gone := strings.FieldsFunc(named, func(c rune) bool { return c == '"' || c == ',' })
	switch {
	case strings.Contains(last.Message, "patch etcdrestores"):
		w.tell("the user names " + strings.Join(gone, ", ") + " in assumeGone")
		w.requests = slices.Clone(w.requests)
		w.requests[0].AssumeGone = gone
	case strings.Contains(last.Message, "| kubectl apply"):
		w.tell("the user applies the EtcdRestore, as told")
		_, id, _ := strings.Cut(last.Message, `"replaceClusterID":"`)
		id, _, _ = strings.Cut(id, `"`)
		r := cluster.Request{Name: "as-told", UID: w.uniqueName(), AssumeGone: gone}
		_ = r.Replaces.UnmarshalText([]byte(id)) // if it is garbled, the restore fails and the cluster does not converge
		w.requests = []cluster.Request{r}
	default:
		return false
	}
	// The user's word is good: those machines are turned off.
	w.lingering = slices.DeleteFunc(w.lingering, func(d *disk) bool { p := d.ring.peer(d.id); return p != nil && slices.Contains(gone, p.name) })
	w.noteFault()
	w.operator.notice(w.now)
	return true
}

// asksUser reports whether the status gives a command for a cluster that will not get its quorum back without one.
func (w *world) asksUser() bool {
	last, r := w.operator.last, w.ledger.store
	hopeless := last.Outlook == plan.Stalled && slices.Contains([]string{"QuorumLost", "FenceIncomplete", string(cluster.Excluded)}, last.Reason) || w.givenUp() ||
		r != nil && !r.majority((*peer).intact)
	return hopeless && (strings.Contains(last.Message, "patch etcdrestores") || strings.Contains(last.Message, "| kubectl apply"))
}

func (w *world) conclude(step plan.Conclude) bool {
	w.requests = slices.DeleteFunc(slices.Clone(w.requests), func(r cluster.Request) bool { return slices.Contains(step.Requests, r.Name) })
	return true
}

func (w *world) fence(names []string) bool {
	for _, name := range names {
		if m := w.member(name); w.reachable(m) {
			m.pod.agent.fenced = true
			w.stopEtcd(m)
		}
	}
	return true
}

// givenUp reports whether the record says that the epoch is not to serve again.
func (w *world) givenUp() bool {
	return w.record != nil && w.record.Succession != nil && w.record.Succession.Phase != cluster.Preparing
}

// unmount shows a blank disk for a while. The real one is back when the agent next starts.
func (w *world) unmount(m *member, e Event) {
	d := m.disk()
	if d == nil || d.state != cluster.DiskSound || m.claim == nil {
		return
	}
	hidden := *d
	w.spoil(m, cluster.DiskBlank)
	w.after(e.For, func() {
		hidden.slow = d.slow
		if *d = hidden; m.pod != nil {
			m.pod.agent, m.pod.startAt = nil, 0
		}
		w.noteFault()
	})
}

// loseNode deletes the Node of a machine that is only cut off. An ephemeral member runs on there after its pod is collected.
func (w *world) loseNode(n *node, _ Event) {
	for _, m := range w.members {
		if m.node() == n && m.pod.emptyDir != nil && m.serves() {
			w.lingering = append(w.lingering, new(*m.disk()))
		}
	}
	n.deleted, n.since = true, w.now
}

// prepareInPlace is the restore pod's search for the data of a next epoch.
func (w *world) prepareInPlace(r *restorer) (*cluster.Origin, *cluster.Trouble) {
	source, old := r.source, w.ring(r.replaces)
	origin, stored := &cluster.Origin{Wish: source.Wish, Parent: old.id}, 0
	if r.readsStore {
		if stored = old.stored; w.helpers.storeDown > 0 {
			return nil, storeFails
		}
	}
	if source.Survivor != "" {
		m := w.member(source.Survivor)
		if m == nil || !m.service || m.agent() == nil || m.pod.node.cutOff > 0 || m.disk().ring != old || !m.disk().fenced {
			return nil, &cluster.Trouble{Kind: cluster.SurvivorFails, Message: source.Survivor + " does not answer"}
		}
		origin.Survivor, origin.Revision, origin.Version.Minor = m.name, int64(m.disk().index), m.disk().schema
	}
	switch {
	case stored == 0 && source.Survivor == "":
		return nil, &cluster.Trouble{Kind: cluster.NoBackup, Message: "there is no backup"}
	case source.Target.Revision > int64(stored):
		return nil, &cluster.Trouble{Kind: cluster.OutsideWindow, Message: "the target is outside the window"}
	case source.Targeted:
		origin.Revision = source.Target.Revision
	case int64(stored) > origin.Revision:
		origin.Survivor, origin.Revision, origin.Version.Minor = "", int64(stored), 0
	}
	origin.Start = max(origin.Revision, source.Floor, int64(stored)) + revisionBump
	return origin, nil
}

// selectEpoch points the client Service at an epoch or, with zero, at nothing.
func (w *world) selectEpoch(epoch int) {
	assign(w, &w.selected, epoch)
	old := w.ledger.store
	if old == nil || epoch <= old.epoch {
		return
	}
	for _, r := range slices.Backward(w.rings) {
		if r.epoch == epoch && r.origin != nil {
			if r.origin.Start <= int64(w.ledger.acknowledged) {
				w.breaks(Restores, fmt.Sprintf("the revision falls from %d to %d", w.ledger.acknowledged, r.origin.Start))
			}
			if old.majority(func(p *peer) bool {
				return slices.ContainsFunc(w.lingering, func(d *disk) bool { return d.id == p.id })
			}) {
				w.breaks(OneEpoch, fmt.Sprintf("cluster %s goes on, on machines that are cut off", old.id))
			}
			old.replaced = true
			w.ledger.store, w.ledger.acknowledged = r, 0
			return
		}
	}
}

// checkSuccession judges a record that begins a succession, or that ends one with a switch.
func (w *world) checkSuccession(a action, next cluster.Record) {
	r, now := w.ledger.store, w.record
	if r != nil && now != nil && next.Epoch > now.Epoch {
		r.replacedAt = w.now
	}
	switch {
	case now == nil || r == nil || a.faults != w.ledger.faults:
	case now.Succession == nil && next.Succession != nil && next.Succession.UID == "":
		running := func(p *peer) bool { return p.intact() || p.holds() && p.member.stranded() && !p.member.disk().fenced }
		if !w.spec.recover || r.majority(running) && w.recordKnowsVoters(r) {
			w.breaks(KeepsWrites, "a recovery begins with no consent, or no proof of loss")
		}
	case now.Succession != nil && now.Succession.Replaces == r.id && next.Epoch > now.Epoch && !next.Replacement.Targeted:
		kept := int(next.Origin.Revision)
		if now.Succession.Source.Whole && kept < w.ledger.acknowledged {
			w.breaks(KeepsWrites, "it says that no write is lost, and one is")
		}
		for _, m := range w.members {
			entry, d := now.Member(m.name), m.disk()
			if entry == nil || entry.Outvoted || now.Disputed() || now.Succession.Source.Whole || a.seen.Members[m.name].Report == nil {
				continue
			}
			if d.ring == r && d.state == cluster.DiskSound && d.index > kept && !slices.Contains(now.Succession.GivenUp, m.name) {
				w.breaks(KeepsWrites, m.name+" has a fresher copy than the new epoch is built from")
			}
		}
	}
}
