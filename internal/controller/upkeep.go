package controller

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/plan"
	"github.com/quorate-io/quorate/internal/render"
)

// chore is one write that brings an object to what the plan's upkeep asks for.
type chore struct {
	stage stage
	run   func(context.Context) error
}

// stage orders chores. Those of one stage run at once.
type stage int

const (
	stageBudget stage = iota // no step may be taken unless it holds
	stageShared
	// A peer's name must resolve before any pod asks, or DNS caches its absence; and a pod without its claim backs off.
	stageMember
	stagePod
)

// chores compares what stands with what should, and returns the writes that are due.
func (p *pass) chores(upkeep *plan.Upkeep, now time.Time) []chore {
	if upkeep == nil || p.resource.DeletionTimestamp != nil {
		return nil
	}
	c := p.renderer()
	chores := slices.Concat(p.tetherChores(), p.certificateChores(upkeep.Certified, now), p.remountChores(now), p.helperChores(upkeep), p.policyChores())
	add := func(stage stage, due bool, run func(context.Context) error) {
		if due {
			chores = append(chores, chore{stage, run})
		}
	}
	addService := func(stage stage, want *corev1.Service) {
		have := p.services[want.Name]
		add(stage, have == nil || !sameDigest(have, want) || have.Spec.Type != want.Spec.Type || !maps.Equal(have.Spec.Selector, want.Spec.Selector),
			p.applying(want, have != nil))
	}

	budget, have := c.Budget(upkeep.Budget), p.budgets[p.resource.Name]
	add(stageBudget, have == nil || !sameDigest(have, budget) || !equality.Semantic.DeepEqual(have.Spec, budget.Spec), p.applying(budget, have != nil))
	// A source's peers find each other under the headless Service, so that is inherited last.
	headless := plan.Inherited
	if p.record.Migrating() {
		headless = plan.Untouched
	}
	for _, shared := range []struct {
		want *corev1.Service
		fate plan.Fate
	}{{c.ClientService(upkeep.Open), upkeep.SourceService}, {c.HeadlessService(upkeep.Open), headless}} {
		if p.services[shared.want.Name] == nil {
			add(stageShared, true, p.inheriting(shared.want, shared.fate))
		} else {
			addService(stageShared, shared.want)
		}
	}
	if internal := c.InternalService(upkeep.Open); p.resource.Spec.Backup != nil {
		addService(stageShared, internal)
	} else {
		add(stageShared, p.services[internal.Name] != nil, func(ctx context.Context) error { return remove(ctx, p.client, p.services, internal.Name) })
	}
	for _, m := range upkeep.Members {
		addService(stageMember, c.MemberService(m.Name))
		if have := p.claims[m.Name]; m.ClaimSize > 0 {
			want := c.Claim(m.Name, m.ClaimSize, have)
			add(stageMember, have == nil || !sameDigest(have, want), p.applying(want, have != nil))
		}
		if set := p.sets[m.Name]; set == nil {
			add(stagePod, m.Runnable, func(ctx context.Context) error { return p.applySet(ctx, m.Member, m.Awake) })
		} else {
			add(stagePod, set.DeletionTimestamp == nil && (*set.Spec.Replicas != render.Replicas(m.Awake) || !metav1.IsControlledBy(set, p.resource)),
				func(ctx context.Context) error { return p.adjustSet(ctx, set, m.Awake) })
		}
	}
	return chores
}

func (p *pass) policyChores() []chore {
	have := p.policies[p.resource.Name]
	if p.resource.Spec.NetworkPolicy != nil {
		if want := p.renderer().NetworkPolicy(); have == nil || !sameDigest(have, want) {
			return []chore{{stageShared, p.applying(want, have != nil)}}
		}
	} else if have != nil && metav1.IsControlledBy(have, p.resource) {
		return []chore{{stageShared, func(ctx context.Context) error { return remove(ctx, p.client, p.policies, have.Name) }}}
	}
	return nil
}

func sameDigest(have, want client.Object) bool {
	return have.GetAnnotations()[render.AnnotationDigest] == want.GetAnnotations()[render.AnnotationDigest]
}

// keepUp runs the chores, and reports whether the pass's step may follow. Once clients are admitted,
// one object that cannot be written must not hold up a repair. Until then, it stops everything.
func (p *pass) keepUp(ctx context.Context, chores []chore) (safe bool, err error) {
	for stage := stageBudget; stage <= stagePod; stage++ {
		due := slices.DeleteFunc(slices.Clone(chores), func(c chore) bool { return c.stage != stage })
		errs := make([]error, len(due))
		var running sync.WaitGroup
		for i, c := range due {
			running.Go(func() { errs[i] = c.run(ctx) })
		}
		running.Wait()
		failure := errors.Join(errs...)
		p.noteRefusal(failure)
		if err = errors.Join(err, failure); failure != nil && (stage == stageBudget || stage == stageShared && !p.record.Admitted) {
			return false, err
		}
	}
	return true, err
}

// applying returns the chore that writes an object by server-side apply. Apply would take over
// a namesake, so an object that was not seen among the cluster's own is first looked for by name.
func (p *pass) applying(want client.Object, exists bool) func(context.Context) error {
	return func(ctx context.Context) error {
		kind := want.GetObjectKind().GroupVersionKind()
		if !exists {
			namesake := &metav1.PartialObjectMetadata{}
			namesake.SetGroupVersionKind(kind)
			err := p.live.Get(ctx, client.ObjectKeyFromObject(want), namesake)
			if err == nil && !p.owns(namesake) && !metav1.IsControlledBy(namesake, p.resource) {
				return p.nameTaken(kind.Kind, want.GetName())
			}
			if client.IgnoreNotFound(err) != nil {
				return err
			}
		}
		patch, err := applyPatch(want)
		if err == nil {
			err = p.client.Patch(ctx, want, patch, client.ForceOwnership)
		}
		if rejected(err) {
			return &obstacle{kind.Kind + "Refused", fmt.Sprintf("Kubernetes refuses the %s %s: %v", kind.Kind, want.GetName(), err)}
		}
		return err
	}
}

func applyPatch(object client.Object) (client.Patch, error) {
	data, err := json.Marshal(object)
	return client.RawPatch(types.ApplyPatchType, data), err
}

// rejected reports whether the API server understood a write and said no. It answers
// a list with a repeated key, which the user's template can hold, as an internal error.
func rejected(err error) bool {
	return apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) ||
		apierrors.IsForbidden(err) && !apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) ||
		err != nil && strings.Contains(err.Error(), "failed to create typed patch object")
}

const setRefused = "StatefulSetRefused"

// applySet gives a member's StatefulSet the current digest.
func (p *pass) applySet(ctx context.Context, m cluster.Member, awake bool) error {
	set, err := p.renderer().StatefulSet(m, awake)
	if err != nil {
		return &obstacle{setRefused, err.Error()}
	}
	return p.applying(set, p.sets[m.Name] != nil)(ctx)
}

// noteRefusal tells the next passes that this digest cannot be had, so that the planner gets on with the rest.
func (p *pass) noteRefusal(err error) {
	if o, ok := errors.AsType[*obstacle](err); ok && o.reason == setRefused {
		p.memory.refusal = refusal{digest: p.renderer().PodDigest(), cause: o.message, until: time.Now().Add(time.Minute)}
	}
}

// adjustSet leaves the template alone: that changes only when it is the member's turn.
func (p *pass) adjustSet(ctx context.Context, set *appsv1.StatefulSet, awake bool) error {
	want := set.DeepCopy()
	want.Spec.Replicas = new(render.Replicas(awake))
	want.OwnerReferences = []metav1.OwnerReference{p.renderer().Owner()}
	return p.client.Patch(ctx, want, client.MergeFrom(set))
}
