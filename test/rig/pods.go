package rig

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Pods lists the pods of a namespace that have the labels, which may be nil.
func (r *Rig) Pods(ctx context.Context, namespace string, labels client.MatchingLabels) ([]corev1.Pod, error) {
	var pods corev1.PodList
	err := r.Client.List(ctx, &pods, client.InNamespace(namespace), labels)
	return pods.Items, err
}

// AwaitNoPods waits until a namespace has no pods.
func (r *Rig) AwaitNoPods(ctx context.Context, namespace string) error {
	return Await(ctx, "the pods in "+namespace+" to go", func(ctx context.Context) error {
		pods, err := r.Pods(ctx, namespace, nil)
		if len(pods) > 0 {
			return fmt.Errorf("%s is still there", pods[0].Name)
		}
		return err
	})
}

// PodReady returns nil for a pod that is ready and not being deleted.
func PodReady(pod *corev1.Pod) error {
	if pod.DeletionTimestamp != nil {
		return fmt.Errorf("pod %s is being deleted", pod.Name)
	}
	for _, c := range pod.Status.Conditions {
		if c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue {
			return nil
		}
	}
	return fmt.Errorf("pod %s is %s, and not ready", pod.Name, pod.Status.Phase)
}

// Restarts counts how often the kubelet has restarted a pod's containers.
func Restarts(pod *corev1.Pod) (n int32) {
	for _, container := range pod.Status.ContainerStatuses {
		n += container.RestartCount
	}
	return n
}

// Evict asks once. It must not be cancelled: the budget counts an eviction that is broken off halfway for two minutes.
func (r *Rig) Evict(ctx context.Context, pod *corev1.Pod) error {
	eviction := &policyv1.Eviction{
		ObjectMeta:    metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name},
		DeleteOptions: &metav1.DeleteOptions{Preconditions: &metav1.Preconditions{UID: &pod.UID}},
	}
	return r.clientset.PolicyV1().RESTClient().Post().AbsPath("/api/v1").Namespace(pod.Namespace).Resource("pods").Name(pod.Name).
		SubResource("eviction").Body(eviction).MaxRetries(0).Do(ctx).Error()
}
