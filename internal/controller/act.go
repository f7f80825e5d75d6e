package controller

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/plan"
	"github.com/quorate-io/quorate/internal/remote"
)

// take acts, and leaves a trace of it in the log and the metrics.
func (p *pass) take(ctx context.Context, step plan.Step, reason, message string) error {
	err := p.act(ctx, step, reason, message)
	if !errors.Is(err, remote.ErrNotYet) && !overtaken(err) {
		p.logAction(ctx, reflect.TypeOf(step).Name(), reason, message, err)
	}
	return err
}

// act takes a step. It decides nothing: every object that it names was in the observation that the step came from.
func (p *pass) act(ctx context.Context, step plan.Step, reason, message string) error {
	agents := p.memory.remote
	switch s := step.(type) {
	case plan.Save:
		return p.save(ctx, s.Record)
	case plan.Conclude:
		return p.conclude(ctx, s, reason, message)

	case plan.Grant:
		return agents.Grant(ctx, p.at(s.Member), s.Grant)
	case plan.Withdraw:
		return agents.Withdraw(ctx, p.at(s.Member))
	case plan.Halt:
		return agents.Halt(ctx, p.at(s.Member))
	case plan.Fence:
		return p.atOnce(s.Members, func(m remote.Member) error { return agents.Fence(ctx, m) })
	case plan.Hash:
		return p.atOnce(s.Members, func(m remote.Member) error { return agents.Hash(ctx, m, s.Round) })
	case plan.Recycle:
		return agents.Recycle(ctx, p.at(s.Member), s.Defragment)
	case plan.Survey:
		return agents.Survey(ctx, p.at(s.Member), s.URLs)
	case plan.Condemn:
		return agents.Condemn(ctx, p.at(s.Member), s.Cause)

	case plan.Snapshot:
		return agents.Snapshot(ctx, p.memory.keeper.ip, s.Request)
	case plan.Deliver:
		return agents.Deliver(ctx, p.memory.restorer.ip, cluster.Delivery{Member: s.Member, IP: p.at(s.Member).IP, Grant: s.Grant, Origin: s.Origin})

	case plan.AddLearner:
		return p.etcd(s.Via).AddLearner(ctx, p.name().PeerURLBy(p.record.Peering(), s.Member))
	case plan.Promote:
		return p.etcd(s.Via).Promote(ctx, s.ID)
	case plan.Remove:
		return p.etcd(s.Via).Remove(ctx, s.ID)
	case plan.Downgrade:
		return p.etcd(s.Via).Downgrade(ctx, s.To)
	case plan.CancelDowngrade:
		return p.etcd(s.Via).CancelDowngrade(ctx)
	case plan.Compact:
		return p.etcd(s.Via).Compact(ctx, s.Revision)
	case plan.Disarm:
		return p.etcd(s.Via).Disarm(ctx, s.Alarm)
	case plan.Readdress:
		return p.etcd(s.Via).Readdress(ctx, s.ID, p.name().PeerURL(s.Member))

	case plan.Raise:
		return p.etcd(plan.ViaSource).Raise(ctx, s.Alarm)
	case plan.HandOver:
		return p.memory.contact.client.Etcd(s.From).HandOver(ctx, s.To)

	case plan.Update:
		err := p.applySet(ctx, *p.record.Of(s.Member).Member(s.Member), *p.sets[s.Member].Spec.Replicas > 0)
		p.noteRefusal(err)
		return err
	case plan.Evict:
		return p.evict(ctx, p.pod(s.Member))
	case plan.Restart:
		pod := p.pod(s.Member)
		return p.client.Delete(ctx, pod, client.Preconditions{UID: &pod.UID, ResourceVersion: &pod.ResourceVersion})
	case plan.Abandon:
		return p.client.Delete(ctx, p.pod(s.Member), exactly(p.pod(s.Member)), client.GracePeriodSeconds(0))
	case plan.Dismantle:
		return errors.Join(remove(ctx, p.client, p.sets, s.Member), remove(ctx, p.client, p.services, s.Member))
	case plan.Release:
		return remove(ctx, p.client, p.claims, s.Member)
	case plan.Disown:
		return p.disown(ctx, p.claims[s.Member])
	}
	return fmt.Errorf("unknown step %T", step)
}

func (p *pass) at(member string) remote.Member {
	return remote.Member{Name: member, IP: p.pod(member).Status.PodIP}
}

func (p *pass) etcd(via string) remote.Etcd {
	if via == plan.ViaSource {
		return p.memory.contact.client.Etcd(0)
	}
	return p.at(via).Etcd(p.memory.root)
}

func (p *pass) atOnce(members []string, order func(remote.Member) error) error {
	var orders errgroup.Group
	for _, member := range members {
		orders.Go(func() error { return order(p.at(member)) })
	}
	return orders.Wait()
}

// save is a compare-and-swap: it fails if the record was made or changed since it was read.
func (p *pass) save(ctx context.Context, record cluster.Record) error {
	c := p.renderer()
	c.Record = record
	want, err := c.RecordMap()
	if err != nil {
		return err
	}
	if p.recordMap == nil {
		return p.client.Create(ctx, want)
	}
	next := p.recordMap.DeepCopy()
	next.Data = want.Data
	metav1.SetMetaDataLabel(&next.ObjectMeta, v1alpha1.LabelCluster, p.resource.Name)
	return p.client.Update(ctx, next)
}

func (p *pass) evict(ctx context.Context, pod *corev1.Pod) error {
	eviction := &policyv1.Eviction{DeleteOptions: &metav1.DeleteOptions{Preconditions: &metav1.Preconditions{UID: &pod.UID}}}
	// The API server asks a refused caller to come back in 10 s, and client-go would wait that long inside the pass.
	ctx, cancel := context.WithTimeout(ctx, evictionTimeout)
	defer cancel()
	err := p.client.SubResource("eviction").Create(ctx, pod, eviction)
	if apierrors.IsTooManyRequests(err) || errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("%w: the disruption budget allows no eviction", remote.ErrNotYet)
	}
	if err != nil && strings.Contains(err.Error(), "more than one PodDisruptionBudget") {
		return &obstacle{"SecondBudget", fmt.Sprintf("Kubernetes evicts no pod that two disruption budgets select. Quorate keeps its own, %s, "+
			"so delete the other: %s", p.resource.Name, p.kubectl("get poddisruptionbudgets"))}
	}
	return err
}

// evictionTimeout is shorter than the life of the reports on which an eviction was decided.
const evictionTimeout = 2 * time.Second

func (p *pass) disown(ctx context.Context, claim *corev1.PersistentVolumeClaim) error {
	free := claim.DeepCopy()
	delete(free.Labels, v1alpha1.LabelCluster)
	delete(free.Labels, v1alpha1.LabelMember)
	delete(free.Labels, v1alpha1.LabelEpoch)
	metav1.SetMetaDataLabel(&free.ObjectMeta, v1alpha1.LabelLeftBy, p.resource.Name)
	return p.client.Patch(ctx, free, client.MergeFrom(claim))
}

// remove deletes the named object by its UID, if there is one.
func remove[T client.Object](ctx context.Context, c client.Client, objects map[string]T, name string) error {
	object, exists := objects[name]
	if !exists {
		return nil
	}
	return client.IgnoreNotFound(c.Delete(ctx, object, exactly(object), client.PropagationPolicy(metav1.DeletePropagationBackground)))
}
