package sim

import (
	"slices"
	"strconv"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/plan"
)

// wish is what bootstrap.restore asks for.
type wish string

const (
	noRestore wish = ""
	// Any wish but these names a backup that is there.
	absentBackup    wish = "absent"
	optionalRestore wish = "optional"
)

const helperTime = 3 * second

// helpers are the backup pod, the restore pod, and the store that they share.
type helpers struct {
	keeper   *keeper
	restorer *restorer
	// storeDown counts the outages of the store, and latest is the last revision in it.
	storeDown int
	latest    int64
	// answered are the requests for which the store has a snapshot.
	answered []string
}

type keeper struct {
	pending []string
	doneAt  time.Duration
}

type restorer struct {
	wish     wish
	readyAt  time.Duration
	prepared *cluster.Origin
	trouble  *cluster.Trouble
	// source is set for a restore in place of the cluster replaces.
	source     *cluster.Source
	replaces   cluster.ID
	readsStore bool
	// copies is set for a migration by snapshot, and poised while that reaches the source.
	copies, poised bool
	// delivery is under way until readyAt.
	delivery *plan.Deliver
}

func (w *world) keepHelpers(u plan.Upkeep) {
	h := &w.helpers
	if !u.Backup {
		assign(w, &h.keeper, nil)
	}
	if u.Backup && h.keeper == nil {
		assign(w, &h.keeper, &keeper{})
	}
	if !u.Restore {
		assign(w, &h.restorer, nil)
		return
	}
	want := restorer{wish: w.spec.restore, readyAt: w.now + helperTime}
	if next := w.record.Succession; next != nil {
		want.wish, want.source, want.replaces = wish(next.Source.Wish), next.Source, next.Replaces
		want.readsStore = w.spec.backup && next.Source.ReadsStore()
	} else if w.record.MigrationPhase().BySnapshot() {
		want.wish, want.copies = wish(w.record.Migration.Attempt), true
	}
	if h.restorer == nil || h.restorer.wish != want.wish || h.restorer.readsStore != want.readsStore {
		assign(w, &h.restorer, &want)
	}
}

func (w *world) runHelpers() {
	h := &w.helpers
	if k := h.keeper; k != nil && len(k.pending) > 0 && h.storeDown == 0 && w.due(k.doneAt) {
		h.answered, k.pending, w.changed = append(h.answered, k.pending...), nil, true
	}
	if r := w.ledger.store; r != nil && h.keeper != nil && h.storeDown == 0 && r.leader != nil && w.selected == r.epoch {
		r.stored = r.committed
	}
	switch r := h.restorer; {
	case r == nil || r.prepared != nil && r.delivery == nil || !w.due(r.readyAt):
	case r.delivery != nil:
		w.receive(*r.delivery)
		r.delivery, w.changed = nil, true
	case r.copies:
		w.copySource(r)
	case r.source != nil:
		r.prepared, r.trouble = w.prepareInPlace(r)
		w.changed = w.changed || r.prepared != nil
	case h.storeDown > 0 || r.wish == absentBackup:
		r.trouble = storeFails
	case r.wish == optionalRestore:
		r.prepared, w.changed = &cluster.Origin{Wish: string(r.wish), Empty: true}, true
	default:
		r.prepared, w.changed = &cluster.Origin{Wish: string(r.wish), Namespace: "sim", Parent: 1, Revision: h.latest + 1}, true
	}
}

// receive is the seed's agent taking restored data, which leaves its disk sound before etcd has run.
func (w *world) receive(delivery plan.Deliver) {
	m := w.member(delivery.Member)
	if m == nil || m.agent() == nil {
		return
	}
	if a, d := m.agent(), m.disk(); d.state == cluster.DiskBlank && !a.running && !a.fenced && a.blankName(d) == delivery.Grant.Volume {
		r := w.found(m, delivery.Grant.Identity)
		r.origin = &delivery.Origin
		*d = disk{state: cluster.DiskSound, slow: d.slow, ring: r, id: r.peers[0].id, index: int(r.origin.Start), schema: r.version}
	}
}

func (w *world) deliver(step plan.Deliver) bool {
	r := w.helpers.restorer
	if r == nil || r.delivery != nil || r.prepared == nil || *r.prepared != step.Origin {
		return false
	}
	r.delivery, r.readyAt = &step, w.now+second
	return true
}

func (w *world) requestSnapshot(request string) bool {
	k := w.helpers.keeper
	if k != nil && !slices.Contains(k.pending, request) {
		k.pending, k.doneAt = append(k.pending, request), w.now+helperTime
	}
	return k != nil
}

var storeFails = &cluster.Trouble{Kind: cluster.StoreFails, Message: "the store does not answer"}

func (w *world) seeHelpers(o *cluster.Observation) {
	h := &w.helpers
	if w.operator.cutOff > 0 {
		return
	}
	if k := h.keeper; k != nil {
		o.Keeper.Report = &cluster.BackupReport{Pending: k.pending, Snapshots: []cluster.Snapshot{{Requests: h.answered}}}
		if r := w.ledger.store; r != nil && r.stored > 0 {
			o.Keeper.Report.Window = []cluster.Span{{To: cluster.Point{Revision: int64(r.stored)}}}
		}
		if h.storeDown > 0 {
			o.Keeper.Report.Trouble = storeFails
		}
	}
	if r := h.restorer; r != nil {
		o.Restorer.Report = &cluster.RestoreReport{Wish: string(r.wish), Prepared: r.prepared, Poised: r.poised}
		if r.prepared == nil || r.delivery != nil {
			o.Restorer.Report.Activity = "at work"
		}
		if r.prepared == nil {
			o.Restorer.Report.Trouble = r.trouble
		}
	}
}

// specName is different for each version that the user asks for in turn.
func (w *world) specName() string { return strconv.Itoa(w.spec.versionEdits) }

// checkOrigin is called as clients are first let in.
func (w *world) checkOrigin(r *ring) {
	if w.source != nil {
		if r != w.source.ring {
			w.checkCopy(r)
		}
		return
	}
	want, has := w.spec.restore, noRestore
	if r.origin != nil {
		has = wish(r.origin.Wish)
	}
	if has != want && (want != optionalRestore || has != noRestore) {
		w.breaks(Restores, "clients are let in to the data of \""+string(has)+"\", and the spec asks for \""+string(want)+"\"")
	}
}

// checkSnapshot is called as a cluster that is backed up is first sent to a higher minor.
func (w *world) checkSnapshot() {
	if !slices.Contains(w.helpers.answered, "edit-"+w.specName()) {
		w.breaks(Restores, "an upgrade begins with no snapshot before it")
	}
}
