package coreos

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/coreos/v1beta2"
)

const (
	// labelCluster is how the old operator's users select a cluster's pods.
	labelCluster = "etcd_cluster"
	// oldRepository was the old operator's default, which manifests often spell out.
	oldRepository = "quay.io/coreos/etcd"
	// fallbackVersion runs in place of a release that Quorate does not support.
	fallbackVersion = "3.5.37"
)

// translate says in Quorate's terms what an old spec asks for. What it leaves unset is the user's to set.
func translate(name string, old v1beta2.Spec, storage v1alpha1.Storage) v1alpha1.EtcdClusterSpec {
	labels := map[string]string{"app": "etcd", labelCluster: name}
	storage.Labels = labels
	storage.WhenDeleted = v1alpha1.Delete

	spec := v1alpha1.EtcdClusterSpec{
		Replicas:    old.Size,
		Version:     fallbackVersion,
		Paused:      old.Paused,
		Storage:     storage,
		Resources:   old.Pod.Resources,
		PodTemplate: podTemplate(name, old.Pod, labels),
		Service:     v1alpha1.Service{Labels: labels},
		TLS:         translateTLS(name, old.TLS),
	}
	if !tooOld(old.Version) {
		spec.Version = strings.TrimPrefix(old.Version, "v")
	}
	if old.Repository != oldRepository {
		spec.Image.Repository = old.Repository
	}
	return spec
}

// tooOld reports whether a release is below 3.5, as the old default was. A malformed one is left for admission to refuse.
func tooOld(release string) bool {
	parsed, err := version.ParseGeneric(release)
	return release == "" || err == nil && parsed.LessThan(version.MajorMinor(3, 5))
}

func podTemplate(name string, pod v1beta2.PodPolicy, clusterLabels map[string]string) v1alpha1.PodTemplate {
	labels := map[string]string{}
	maps.Copy(labels, pod.Labels)
	maps.Copy(labels, clusterLabels)

	spec := v1alpha1.PodSpec{
		NodeSelector:    pod.NodeSelector,
		Affinity:        pod.Affinity,
		Tolerations:     pod.Tolerations,
		SecurityContext: pod.SecurityContext,
	}
	if pod.AntiAffinity && pod.Affinity == nil {
		spec.Affinity = onePerNode(name)
	}
	if len(pod.EtcdEnv) > 0 {
		spec.Containers = []v1alpha1.Container{{Name: v1alpha1.ContainerName, Env: variables(pod.EtcdEnv)}}
	}
	return v1alpha1.PodTemplate{Metadata: v1alpha1.PodMetadata{Labels: labels, Annotations: pod.Annotations}, Spec: spec}
}

func onePerNode(name string) *corev1.Affinity {
	return &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{
		RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{
			TopologyKey:   corev1.LabelHostname,
			LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{labelCluster: name}},
		}},
	}}
}

// variables keeps the last of each name, as the kubelet does, since our list takes a name only once.
func variables(old []corev1.EnvVar) []v1alpha1.EnvVar {
	var env []v1alpha1.EnvVar
	for _, v := range old {
		env = slices.DeleteFunc(env, func(earlier v1alpha1.EnvVar) bool { return earlier.Name == v.Name })
		env = append(env, v1alpha1.EnvVar{Name: v.Name, Value: v.Value, ValueFrom: v.ValueFrom})
	}
	return env
}
