package rig

import (
	"context"
	"fmt"
	"slices"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Restore brings the lab back to how Start left it: machines on, cables in, nodes uncordoned,
// spares off and unregistered, and the operator running. It does not heal a partition.
func (r *Rig) Restore(ctx context.Context) error {
	if err := r.restoreMachines(ctx); err != nil {
		return err
	}
	return r.StartOperator(ctx)
}

func (r *Rig) restoreMachines(ctx context.Context) error {
	since := time.Now()
	if err := r.Lab.PowerOn(ctx, r.Lab.Machines()...); err != nil {
		return err
	}
	for _, machine := range r.Lab.Machines() {
		if err := r.Lab.Heal(machine); err != nil {
			return err
		}
	}
	for _, node := range r.Lab.Nodes() {
		if err := r.AwaitNode(ctx, node, since); err != nil {
			return err
		}
	}
	for _, spare := range r.Lab.Spares() {
		if err := r.Lab.PowerOff(ctx, spare); err != nil {
			return err
		}
		if err := r.Client.Delete(ctx, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: spare}}); client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	return nil
}

// AwaitNode uncordons a node, and waits until it takes pods. Its kubelet must have been heard since the given
// time, because a Node stays Ready for a while after its power is cut.
func (r *Rig) AwaitNode(ctx context.Context, name string, since time.Time) error {
	return Await(ctx, "node "+name+" to take pods", func(ctx context.Context) error {
		var lease coordinationv1.Lease
		if err := r.Client.Get(ctx, client.ObjectKey{Namespace: corev1.NamespaceNodeLease, Name: name}, &lease); err != nil {
			return err
		}
		if lease.Spec.RenewTime == nil || lease.Spec.RenewTime.Time.Before(since) {
			return fmt.Errorf("its kubelet was last heard at %v", lease.Spec.RenewTime)
		}
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}
		if err := r.Client.Patch(ctx, node, client.RawPatch(types.MergePatchType, []byte(`{"spec":{"unschedulable":null}}`))); err != nil {
			return err
		}
		ready := slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
			return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
		})
		if !ready || len(node.Spec.Taints) > 0 {
			return fmt.Errorf("ready: %t, taints: %v", ready, node.Spec.Taints)
		}
		return nil
	})
}
