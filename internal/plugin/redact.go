package plugin

import (
	"bytes"
	"encoding/json"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/quorate-io/quorate/api/v1alpha1"
)

const redacted = "REDACTED"

// logLine has the fields of a log that are safe to pass on. Those that etcd adds to them name keys and users.
type logLine struct {
	Time    string `json:"time,omitempty"`
	TS      string `json:"ts,omitempty"`
	Level   string `json:"level,omitempty"`
	Logger  string `json:"logger,omitempty"`
	Caller  string `json:"caller,omitempty"`
	Msg     string `json:"msg"`
	Action  string `json:"action,omitempty"`
	Reason  string `json:"reason,omitempty"`
	State   string `json:"state,omitempty"`
	Because string `json:"because,omitempty"`
	Cause   string `json:"cause,omitempty"`
	Failure string `json:"failure,omitempty"`
	Error   string `json:"error,omitempty"`
	Err     string `json:"err,omitempty"`
	Version string `json:"version,omitempty"`
	Took    string `json:"took,omitempty"`

	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name,omitempty"`
}

// redactLog drops a line that is not JSON, since nothing is known of what it holds.
func redactLog(log []byte, keep func(logLine) bool) []byte {
	var safe bytes.Buffer
	for text := range bytes.Lines(log) {
		var line logLine
		_ = json.Unmarshal(text, &line) // a field of another type is left out
		if line.Msg != "" && keep(line) {
			line.Name = ""
			_ = json.NewEncoder(&safe).Encode(line) // it is all strings
		}
	}
	return safe.Bytes()
}

// redactCluster takes out where users put secrets: the values of variables and annotations, and sidecars' command lines.
func redactCluster(cluster *v1alpha1.EtcdCluster) *v1alpha1.EtcdCluster {
	cluster = cluster.DeepCopy()
	pod := &cluster.Spec.PodTemplate
	redactAnnotations(cluster.Spec.Service.Annotations)
	redactAnnotations(pod.Metadata.Annotations)
	pod.Spec.Volumes = nil
	for _, containers := range [][]v1alpha1.Container{pod.Spec.Containers, pod.Spec.InitContainers} {
		for i, c := range containers {
			containers[i] = v1alpha1.Container{Name: c.Name, Image: c.Image}
			for _, v := range c.Env {
				containers[i].Env = append(containers[i].Env, v1alpha1.EnvVar{Name: v.Name, Value: redacted})
			}
		}
	}
	return cluster
}

func redactPod(pod *corev1.Pod) *corev1.Pod {
	pod = pod.DeepCopy()
	pod.Spec.Volumes = nil
	for _, containers := range [][]corev1.Container{pod.Spec.Containers, pod.Spec.InitContainers} {
		for i, c := range containers {
			containers[i] = corev1.Container{Name: c.Name, Image: c.Image, Resources: c.Resources, SecurityContext: c.SecurityContext}
		}
	}
	return pod
}

// redactMetadata does an object or a list. kubectl apply leaves a copy of all that it applied in an annotation.
func redactMetadata(object runtime.Object) error {
	if meta.IsListType(object) {
		return meta.EachListItem(object, redactMetadata)
	}
	metadata, err := meta.Accessor(object)
	if err == nil {
		redactAnnotations(metadata.GetAnnotations())
	}
	return err
}

func redactAnnotations(annotations map[string]string) {
	for key := range annotations {
		if !strings.HasPrefix(key, "quorate.io/") {
			annotations[key] = redacted
		}
	}
}
