package controller

import (
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/metrics"
	"github.com/quorate-io/quorate/internal/plan"
)

type reconciler struct {
	Options
	// client reads from the cache, and live from the API server.
	client  client.Client
	live    client.Reader
	events  events.EventRecorder
	fleet   *fleet
	metrics *metrics.Metrics
}

// pass is one turn of the loop for one cluster.
type pass struct {
	*reconciler
	*objects
	memory *memory
}

// Reconcile makes one pass. It never sleeps, and never backs off: a cluster in trouble is looked at more often, not less.
func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	var resource v1alpha1.EtcdCluster
	if err := r.client.Get(ctx, request.NamespacedName, &resource); err != nil {
		r.fleet.forget(request.NamespacedName)
		r.metrics.Forget(cluster.Name{Namespace: request.Namespace, Name: request.Name})
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	ctx, cancel := context.WithTimeout(ctx, passTimeout)
	defer cancel()
	p := &pass{reconciler: r, objects: &objects{resource: &resource}, memory: r.fleet.recall(&resource)}

	var err error
	began := time.Now()
	switch {
	case resource.DeletionTimestamp != nil && tethered(&resource):
		err = p.untether(ctx)
	case resource.DeletionTimestamp != nil:
		err = p.finalize(ctx)
	default:
		var result outcome
		if result, err = p.run(ctx); err == nil {
			err = errors.Join(p.report(ctx, result), p.reportRestores(ctx, result), p.reportUsers(ctx, result))
		}
	}
	if err != nil && !overtaken(err) {
		ctrl.LoggerFrom(ctx).Error(err, "the pass failed")
	}
	return p.next(time.Since(began), err != nil || resource.DeletionTimestamp != nil), nil
}

// slowPass is one that has waited for a member that does not answer.
const slowPass = 500 * time.Millisecond

// next schedules the next pass. Events and work come before polls, and polls of silent members last.
func (p *pass) next(took time.Duration, unfinished bool) ctrl.Result {
	m := p.memory
	result := ctrl.Result{RequeueAfter: m.pause(time.Now(), unfinished, p.fleet.rest()), Priority: new(0)}
	switch {
	case m.stepped:
	case m.settled:
		*result.Priority = -1
	case took > slowPass:
		*result.Priority = -2
	}
	// An idle connection takes more memory than all else that is kept of a member.
	if result.RequeueAfter > 2*restInterval && m.remote != nil {
		m.remote.Close()
	}
	return result
}

// outcome is a decision, and how carrying it out went.
type outcome struct {
	plan.Decision
	// stepErr is why the step failed, and upkeepErr why some of the upkeep did.
	stepErr, upkeepErr error
	// blind is true when the pass stopped before it could see the members.
	blind bool
}

// run decides from the cache first. A cluster at rest ends there, and costs the API server nothing.
// Anything to be written is decided again from an uncached read, so no write rests on a stale one.
func (p *pass) run(ctx context.Context) (outcome, error) {
	if err := p.load(ctx, cached(p.client)); err != nil {
		return stopped(err)
	}
	if err := p.readSupplied(ctx); err != nil {
		return outcome{}, err
	}
	p.probe(ctx)
	p.keepGuard(ctx)
	decision, chores, err := p.decide(ctx, p.client)
	if err == nil && (decision.Step != nil || len(chores) > 0) {
		if err = p.load(ctx, uncached(p.live)); err == nil {
			err = p.readSupplied(ctx) // for a spec that the cache has not shown yet
		}
		if err == nil {
			decision, chores, err = p.decide(ctx, p.live)
		}
	}
	if err != nil {
		return stopped(err)
	}
	p.memory.timers = decision.Timers

	result := outcome{Decision: decision}
	var safe bool
	if safe, result.upkeepErr = p.keepUp(ctx, chores); !safe {
		result.Step = nil
	}
	if result.Step != nil {
		result.stepErr = p.take(ctx, result.Step, result.Reason, result.Message)
	}
	for _, routine := range result.Routines {
		_ = p.take(ctx, routine.Step, routine.Reason, routine.Message) // it is logged, and comes again
	}
	if flaw := p.memory.supplied.flaw; flaw != nil {
		result.upkeepErr = errors.Join(result.upkeepErr, flaw)
	}
	return result, nil
}

func (p *pass) decide(ctx context.Context, reader client.Reader) (plan.Decision, []chore, error) {
	observation, err := p.observe(ctx, reader)
	if err != nil {
		return plan.Decision{}, nil, err
	}
	if p.record == nil && p.resource.DeletionTimestamp != nil && len(observation.Members) == 0 {
		return plan.Decision{}, nil, nil // it is erased, and no new one is begun
	}
	observation.MayRepair = true
	decision := plan.Next(observation, p.memory.timers)
	if !p.fleet.setRepairing(client.ObjectKeyFromObject(p.resource), decision.Repairing, observation.Now) {
		observation.MayRepair = false
		decision = plan.Next(observation, p.memory.timers)
	}
	return decision, p.chores(decision.Upkeep, observation.Now), nil
}

// obstacle is an error that a person must mend. It is reported as Stalled.
type obstacle struct{ reason, message string }

func (o *obstacle) Error() string { return o.message }

// stopped turns an obstacle into an outcome, and leaves any other error as it is.
func stopped(err error) (outcome, error) {
	if o, ok := errors.AsType[*obstacle](err); ok {
		return outcome{Decision: plan.Decision{Outlook: plan.Stalled, Reason: o.reason, Message: o.message}, blind: true}, nil
	}
	return outcome{}, err
}

var errDeleted = errors.New("the resource is being deleted")

// overtaken reports whether err only says that the world has moved on since it was read.
func overtaken(err error) bool {
	return apierrors.IsConflict(err) || apierrors.IsNotFound(err) || apierrors.IsAlreadyExists(err) ||
		errors.Is(err, errDeleted) || errors.Is(err, context.Canceled)
}
