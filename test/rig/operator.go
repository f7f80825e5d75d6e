package rig

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"

	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// OperatorNamespace is where the operator runs.
const OperatorNamespace = "quorate-system"

const (
	operatorName     = "quorate" // of the Deployment, the Lease and the process
	operatorReplicas = 2
)

var operatorMeta = metav1.ObjectMeta{Namespace: OperatorNamespace, Name: operatorName}

// StopOperator scales the operator to nothing, and waits until its pods are gone. Their nodes must be on.
func (r *Rig) StopOperator(ctx context.Context) error {
	if err := r.scaleOperator(ctx, 0); err != nil {
		return err
	}
	// A Deployment leaves behind the pods that a node's shutdown has ended.
	ended := client.MatchingFieldsSelector{Selector: fields.OneTermNotEqualSelector("status.phase", string(corev1.PodRunning))}
	if err := r.Client.DeleteAllOf(ctx, &corev1.Pod{}, client.InNamespace(OperatorNamespace), ended); err != nil {
		return err
	}
	if err := r.AwaitNoPods(ctx, OperatorNamespace); err != nil {
		return err
	}
	return r.ExpireLease(ctx)
}

// StartOperator undoes StopOperator, and waits until a ready pod leads.
func (r *Rig) StartOperator(ctx context.Context) error {
	if err := r.scaleOperator(ctx, operatorReplicas); err != nil {
		return err
	}
	return Await(ctx, "the operator to start", func(ctx context.Context) error {
		d := &appsv1.Deployment{ObjectMeta: operatorMeta}
		if err := r.Client.Get(ctx, client.ObjectKeyFromObject(d), d); err != nil {
			return err
		}
		if d.Status.ObservedGeneration != d.Generation || d.Status.UpdatedReplicas != d.Status.Replicas {
			return fmt.Errorf("%d of %d pods are up to date", d.Status.UpdatedReplicas, d.Status.Replicas)
		}
		_, err := r.LeadingOperator(ctx)
		return err
	})
}

// LeadingOperator returns the pod that holds the Lease. It fails if that pod is not ready.
func (r *Rig) LeadingOperator(ctx context.Context) (*corev1.Pod, error) {
	lease := &coordinationv1.Lease{ObjectMeta: operatorMeta}
	if err := r.Client.Get(ctx, client.ObjectKeyFromObject(lease), lease); err != nil {
		return nil, err
	}
	holder := lease.Spec.HolderIdentity
	if holder == nil || *holder == "" {
		return nil, fmt.Errorf("nobody holds the Lease %s", lease.Name)
	}
	name, _, _ := strings.Cut(*holder, "_")
	pod := new(corev1.Pod)
	if err := r.Client.Get(ctx, client.ObjectKey{Namespace: OperatorNamespace, Name: name}, pod); err != nil {
		return nil, err
	}
	return pod, PodReady(pod)
}

// OperatorMetrics returns what Prometheus would scrape from the leading operator.
func (r *Rig) OperatorMetrics(ctx context.Context) (string, error) {
	pod, err := r.LeadingOperator(ctx)
	if err != nil {
		return "", err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+net.JoinHostPort(pod.Status.PodIP, "8080")+"/metrics", nil)
	if err != nil {
		return "", err
	}
	response, err := (&http.Transport{DialContext: r.Lab.Dial, DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return string(text), err
}

// KillOperator ends the leading operator with SIGKILL. It deletes the pod too, since the kubelet
// would wait longer after each kill. The other pod takes over when the Lease runs out, or at ExpireLease.
func (r *Rig) KillOperator(ctx context.Context) error {
	return Await(ctx, "a leading operator to kill", func(ctx context.Context) error {
		pod, err := r.LeadingOperator(ctx)
		if err != nil {
			return err
		}
		if err := r.Lab.Signal(ctx, pod.Namespace, pod.Name, operatorName, syscall.SIGKILL); err != nil {
			return err
		}
		return r.Client.Delete(ctx, pod, client.GracePeriodSeconds(0))
	})
}

// ExpireLease spares the wait for the Lease of an operator that the caller knows to be dead.
func (r *Rig) ExpireLease(ctx context.Context) error {
	patch := client.RawPatch(types.MergePatchType, []byte(`{"spec":{"holderIdentity":""}}`))
	return client.IgnoreNotFound(r.Client.Patch(ctx, &coordinationv1.Lease{ObjectMeta: operatorMeta}, patch))
}

func (r *Rig) scaleOperator(ctx context.Context, replicas int) error {
	return Await(ctx, "the operator to be scaled", func(ctx context.Context) error {
		return r.patchOperator(ctx, fmt.Sprintf(`{"spec":{"replicas":%d}}`, replicas))
	})
}

func (r *Rig) patchOperator(ctx context.Context, patch string) error {
	return r.Client.Patch(ctx, &appsv1.Deployment{ObjectMeta: operatorMeta}, client.RawPatch(types.MergePatchType, []byte(patch)))
}

// PinOperator runs the operator on one node, with a flag that overrides the others, until UnpinOperator.
func (r *Rig) PinOperator(ctx context.Context, node, flag string) error {
	return r.restartOperatorWith(ctx, fmt.Sprintf(`[
		{"op": "add", "path": "/spec/template/spec/nodeName", "value": %q},
		{"op": "add", "path": "/spec/template/spec/containers/0/args/-", "value": %q}]`, node, flag))
}

// UnpinOperator undoes PinOperator.
func (r *Rig) UnpinOperator(ctx context.Context) error {
	return r.restartOperatorWith(ctx, `[
		{"op": "remove", "path": "/spec/template/spec/nodeName"},
		{"op": "remove", "path": "/spec/template/spec/containers/0/args/-1"}]`)
}

func (r *Rig) restartOperatorWith(ctx context.Context, jsonPatch string) error {
	if err := r.StopOperator(ctx); err != nil {
		return err
	}
	if err := r.Client.Patch(ctx, &appsv1.Deployment{ObjectMeta: operatorMeta}, client.RawPatch(types.JSONPatchType, []byte(jsonPatch))); err != nil {
		return err
	}
	return r.StartOperator(ctx)
}
