package controller

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/render"
)

// CacheOptions keeps other people's objects, and the bulk of our own, out of the operator's memory. With no namespaces it has all.
func CacheOptions(namespaces []string) (cache.Options, error) {
	labelled, err := labels.NewRequirement(v1alpha1.LabelCluster, selection.Exists, nil)
	if err != nil {
		return cache.Options{}, err
	}
	options := cache.Options{ByObject: map[client.Object]cache.ByObject{}, DefaultTransform: trim}
	for _, kind := range parts() {
		options.ByObject[kind] = cache.ByObject{Label: labels.NewSelector().Add(*labelled)}
	}
	if len(namespaces) > 0 {
		options.DefaultNamespaces = map[string]cache.Config{}
	}
	for _, namespace := range namespaces {
		options.DefaultNamespaces[namespace] = cache.Config{}
	}
	return options, nil
}

// trim keeps what an observation reads. No write is made from a cached object of these kinds.
func trim(object any) (any, error) { // client-go fixes this signature
	if o, ok := object.(metav1.Object); ok {
		o.SetManagedFields(nil)
	}
	switch o := object.(type) {
	case *corev1.Node:
		o.Annotations, o.Status = nil, corev1.NodeStatus{Conditions: o.Status.Conditions}
	case *corev1.Pod:
		o.Spec = trimPod(o.Spec)
		o.Status = corev1.PodStatus{
			Phase: o.Status.Phase, PodIP: o.Status.PodIP, Conditions: o.Status.Conditions,
			InitContainerStatuses: trimStatuses(o.Status.InitContainerStatuses), ContainerStatuses: trimStatuses(o.Status.ContainerStatuses),
		}
	case *appsv1.StatefulSet:
		o.Spec.Selector, o.Spec.Template.Labels, o.Spec.Template.Spec = nil, nil, trimPod(o.Spec.Template.Spec)
	}
	return object, nil
}

func trimPod(pod corev1.PodSpec) corev1.PodSpec {
	trimmed := corev1.PodSpec{NodeName: pod.NodeName}
	if i := slices.IndexFunc(pod.Volumes, func(v corev1.Volume) bool { return v.Name == render.DataVolume }); i >= 0 {
		trimmed.Volumes = []corev1.Volume{pod.Volumes[i]}
	}
	return trimmed
}

func trimStatuses(statuses []corev1.ContainerStatus) []corev1.ContainerStatus {
	for i, c := range statuses {
		statuses[i] = corev1.ContainerStatus{Name: c.Name, Image: c.Image, State: c.State, LastTerminationState: c.LastTerminationState, RestartCount: c.RestartCount}
	}
	return statuses
}
