package sim

import (
	"cmp"
	"strings"
	"time"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/plan"
)

const (
	// patience is how long the cluster has to converge, and quiet how long the operator must then write nothing.
	patience = 20 * time.Minute
	quiet    = 45 * second
)

// Run plays a story, lets its faults end, and returns the first promise that was broken, or nil.
func Run(story Story) *Breach { return newWorld(story.Setup).play(story) }

// Tell is Run, with a transcript of the faults and decisions.
func Tell(story Story) (string, *Breach) {
	w := newWorld(story.Setup)
	w.telling = true
	breach := w.play(story)
	return strings.Join(w.transcript, "\n") + "\n", breach
}

func (w *world) play(story Story) *Breach {
	for i, e := range story.Events {
		w.runUntil(w.now+e.After, func() bool { return false })
		if w.ledger.broken != nil {
			return w.ledger.broken
		}
		if i == 0 && w.operator.last.Reason == "Healthy" {
			w.transcript = nil // an uneventful creation is not part of the story
		}
		w.inflict(e)
	}
	w.runUntil(never, func() bool { return len(w.alarms) == 0 })
	w.mendSpec()
	w.converge()
	return w.ledger.broken
}

// mendSpec is the user taking back whatever can never work, and bringing the nodes that the size needs.
func (w *world) mendSpec() {
	if !w.spec.pod.runs() {
		w.inflict(Event{Fault: "pod", Arg: string(goodPod)})
	}
	if w.source != nil && !w.source.retire {
		w.runUntil(w.now+time.Minute, func() bool { return w.operator.last.Reason == v1alpha1.ReasonJoined })
		w.inflict(Event{Fault: "retire-source"})
	}
	if w.spec.class == missing {
		w.inflict(Event{Fault: "class", Arg: string(local)})
	}
	if w.spec.restore == absentBackup {
		w.inflict(Event{Fault: "restore", Arg: "monday"})
	}
	if r := w.helpers.restorer; r != nil && r.source != nil && r.source.Survivor == "" && !w.spec.backup {
		w.inflict(Event{Fault: "backup"})
	}
	need := 1
	if w.antiAffinity {
		// A lone voter cannot leave before its successor runs.
		need = max(w.spec.replicas, 2)
		if r := w.ledger.store; r != nil && r.leader == nil {
			// No voter or learner can leave without quorum, nor a member that the record takes for one.
			need = max(need, len(r.peers))
			if w.record == nil || !w.recordKnowsVoters(r) {
				need = max(need, len(w.members))
			}
		}
	}
	for count(w.nodes, (*node).powered) < need {
		w.inflict(Event{Fault: "add-node"})
	}
}

func (w *world) converge() {
	op := &w.operator
	deadline := w.now + patience
	atRest := func() bool {
		// A crash or a late call that was armed may strike only now.
		return len(w.alarms) == 0 && w.now-max(w.ledger.lastWrite, w.ledger.lastFault) > quiet &&
			(op.last.Outlook == plan.Settled || op.last.Reason == "VersionRefused" || op.last.Reason == "CalledOff" || op.last.Reason == "HashesDiffer" || w.podToDelete() != nil || w.asksUser() || w.beyondRepair())
	}
	for w.runUntil(deadline, atRest); w.ledger.broken == nil; w.runUntil(deadline, atRest) {
		switch {
		case !atRest():
			w.breaks(Converges, "it is still at "+op.last.Reason+": "+op.last.Message)
		case op.last.Reason == "VersionRefused":
			w.inflict(Event{Fault: "version", Arg: cmp.Or(w.record.Versions.Running, w.record.Versions.Target).String()})
		case op.last.Reason == "HashesDiffer":
			w.settleDispute()
		case w.podToDelete() != nil:
			w.tell("the user deletes the pod, as told")
			w.deletePod(w.podToDelete())
			w.noteFault()
		case w.asksUser() && w.obey():
		default:
			return
		}
	}
}

// podToDelete returns the member whose pod the status asks the user to delete, or nil.
func (w *world) podToDelete() *member {
	_, pod, _ := strings.Cut(w.operator.last.Message, " delete pod ")
	name, _, _ := strings.Cut(pod, "-0")
	return w.member(name)
}

// beyondRepair reports whether faults have destroyed a majority's data, and the operator says what it can know of that.
func (w *world) beyondRepair() bool {
	last := w.operator.last
	if w.record == nil || !w.record.Admitted || last.Summary.Availability == plan.Quorate {
		return false
	}
	lost, known := true, false
	for _, r := range w.rings {
		if w.ledger.store == nil && (w.source == nil || r != w.source.ring) || r == w.ledger.store {
			lost = lost && !r.majority((*peer).intact)
			known = known || w.recordKnowsVoters(r)
		}
	}
	return lost && (last.Reason == "QuorumLost" || !known && last.Outlook != plan.Settled)
}
