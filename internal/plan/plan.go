// Package plan decides what the operator does next. It is pure: the caller observes, brings the time, and acts.
package plan

import (
	"fmt"

	"github.com/quorate-io/quorate/internal/cluster"
)

// rules is everything that the operator may decide, in order. The first rule to name a step wins the pass.
// A rule that waits lets the later ones run, so each checks for itself that its step is safe.
var rules = []func(*situation) verdict{
	// What needs no quorum.
	create,        // write a record for a new cluster, or rebuild a lost one from its volumes
	adopt,         // take in members that exist and that the record does not know
	learn,         // write down what etcd and the disks have shown
	dismantle,     // delete the pod and Service of a retired member
	migrate,       // take over a running etcd; while ours are its guests, stop here
	chooseVersion, // move the target version as far as etcd's rules allow, after a snapshot
	answer,        // end the EtcdRestores that are done, or cannot be
	hibernate,     // stop here while the cluster is to sleep
	revive,        // bring a corrected spec to members that are down
	succeed,       // replace the epoch, on request or on a proven loss; from the fence on, stop here
	found,         // start a new cluster from one seed, empty or on restored data
	giveWay,       // free a node for a voter that quorum needs
	awaitQuorum,   // stop here while the member list cannot be read

	// Membership.
	judge,   // stop a member whose hash is outvoted; with no majority, stop here
	admit,   // let clients in once a majority votes
	discard, // give up recruits that cannot join or are not needed
	rejoin,  // remove a voter whose disk is blank, so that it joins anew where it stands
	follow,  // free a movable volume from a deleted Node
	enlist,  // start recruits for the voters that are missing, failed or must move
	requeue, // have the scheduler look again at a recruit that a voter's old pod kept out
	join,    // make a recruit a learner, and a learner a voter
	shrink,  // dismiss a voter that is one too many, or that stands in its successor's way

	// Change and tidying.
	roll,    // restart one voter on the current spec
	relieve, // clear a NOSPACE alarm: compact, defragment, disarm
	recycle, // restart one voter's etcd, to defragment it or to have it read new CAs
	release, // let go of retired members' volumes
	watch,   // name whatever else keeps the cluster from being whole
}

// routines go on beside the rules. They risk nothing, and leave the cluster settled.
var routines = []func(*situation) verdict{
	compact, // drop the history that is older than the spec keeps
	compare, // have the voters hash their data at one revision
}

// successorRules build the next epoch as a new cluster is built, up to where clients would be let in.
var successorRules = []func(*situation) verdict{
	learn, dismantle, revive, found, giveWay, awaitQuorum, discard, rejoin, follow, enlist, requeue, join, shrink, roll, release, watch,
}

// surveyRules start the pods of a migration's preflight.
var surveyRules = []func(*situation) verdict{revive, discard, enlist, survey, release}

// guestRules take the place of the rest while our members share a cluster with a source's. Changes of the spec wait.
var guestRules = []func(*situation) verdict{
	revive, awaitSource, discard, rejoin, follow, remake, yield, enlist, uncalled, join,
	retireSource, // once the user says so, remove the source's members
	comeHome,     // move to the cluster's own peer certificate and URLs
	release,
}

// Decision is the outcome of one pass.
type Decision struct {
	// Step is what to do, or nil to wait.
	Step Step
	// Routines are to be done besides.
	Routines []Routine
	// Reason and Message say why, in a word and in a sentence.
	Reason, Message string
	Outlook         Outlook
	// Upkeep is to be brought about before Step. It is nil when nothing may be written.
	Upkeep  *Upkeep
	Summary Summary
	// Repairing is true while the cluster starts or runs a repair, and so counts against the fleet's cap.
	Repairing bool
	// Timers are to be handed to the next pass. They are never stored, so a restart starts them afresh.
	Timers Timers
}

// Routine is a step that is worth a line in the log, and no more.
type Routine struct {
	Step            Step
	Reason, Message string
}

// Outlook says whether the cluster is as its spec asks, and if not, who must act.
type Outlook int

// The outlooks.
const (
	Settled Outlook = iota // nothing to do
	Working                // the operator acts, or waits for something that needs no person
	Stalled                // a person must act
	Resting                // paused, hibernating or waiting for the user's word, short of settled
)

// Next decides one pass from its observation and the timers of the pass before.
func Next(o cluster.Observation, timers Timers) Decision {
	s := assess(o, timers)
	v := s.decide(rules)
	d := Decision{Step: v.step, Reason: v.reason, Message: v.message, Outlook: v.outlook, Summary: s.summary()}
	switch {
	case o.Spec.Paused && v.outlook == Settled:
		d.Reason = "Paused"
	case o.Spec.Paused:
		d.Step, d.Outlook, d.Reason = nil, Resting, "Paused"
		d.Message = "spec.paused is set, so nothing is done. Held back: " + v.message
	case o.Record != nil:
		d.Routines = s.routines
		for _, routine := range routines {
			if r := routine(s); r.step != nil && !s.record.Migrating() {
				d.Routines = append(d.Routines, Routine{r.step, r.reason, r.message})
			}
		}
		d.Upkeep, d.Timers = s.upkeep(), Timers{s.timers, s.history}
		d.Repairing = v.startsRepair || s.repairUnderWay()
	}
	return d
}

// decide returns the first step. With none, it returns the first reason for a person to act, else the first wait.
func (s *situation) decide(rules []func(*situation) verdict) verdict {
	var pending verdict
	for _, rule := range rules {
		v := rule(s)
		if v.step != nil {
			return v
		}
		if v.outlook > pending.outlook {
			pending = v
		}
		if v.final {
			return pending
		}
	}
	if pending.outlook == Settled {
		return verdict{reason: "Healthy", message: fmt.Sprintf("%d of %[1]d voters serve", len(s.voters))}
	}
	return pending
}

// verdict is one rule's answer. The zero verdict has nothing to say.
type verdict struct {
	step            Step
	reason, message string
	outlook         Outlook
	final           bool // no later rule may run
	startsRepair    bool
}

func do(step Step, reason, message string) verdict {
	return verdict{step: step, reason: reason, message: message, outlook: Working}
}

func wait(reason, message string) verdict { return do(nil, reason, message) }

func stall(reason, message string) verdict {
	return verdict{reason: reason, message: message, outlook: Stalled}
}

// or gives way to next if it has nothing to say.
func (v verdict) or(next verdict) verdict {
	if v.outlook == Settled {
		return next
	}
	return v
}

func (v verdict) andStop() verdict {
	v.final = true
	return v
}
