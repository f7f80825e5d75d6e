// Package render turns a spec and a record into Kubernetes objects. It is pure.
package render

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/cluster"
)

// The annotations by which the operator recognises what it rendered.
const (
	// AnnotationPodDigest names the parts of the spec that a pod was made from.
	AnnotationPodDigest = "quorate.io/pod-digest"
	// AnnotationVersion is the version of etcd that a pod runs, or that the next pod on a claim should run.
	AnnotationVersion = "quorate.io/version"
	// AnnotationRunning, on a claim, is the lowest version that a voter runs.
	AnnotationRunning = "quorate.io/running-version"
	// AnnotationServing, on a claim, is the record's epoch. It tells a rebuilt record which claims are the cluster's.
	AnnotationServing = "quorate.io/serving-epoch"
	// AnnotationClass, on a claim, is the class that the spec named when it was made. A default class is not noted.
	AnnotationClass = "quorate.io/named-class"
	// AnnotationPeering, on a pod and a claim, marks the guest of a migration's source. It tells a rebuilt record so.
	AnnotationPeering = "quorate.io/peering"
	// AnnotationDigest sums up an object as it was rendered, so that a field taken out is noticed too.
	AnnotationDigest = "quorate.io/digest"
)

// Settings are the operator's own, and the same for every cluster.
type Settings struct {
	// AgentImage holds the agent that new pods copy in.
	AgentImage string
	// User is the UID and group of pods whose template names none. With 0, the platform assigns them.
	User int64
	// Namespace is the operator's own.
	Namespace string
	// EtcdRepository, if it is set, stands in for the stock one.
	EtcdRepository string
	// PullSecrets are given to every pod.
	PullSecrets []string
}

// Cluster is all that a cluster's objects are rendered from.
type Cluster struct {
	Settings
	Resource *v1alpha1.EtcdCluster
	Record   cluster.Record
}

// NameOf returns the name of the cluster that a resource describes.
func NameOf(resource *v1alpha1.EtcdCluster) cluster.Name {
	return cluster.Name{Namespace: resource.Namespace, Name: resource.Name}
}

// Owner is the reference by which the resource owns an object.
func (c Cluster) Owner() metav1.OwnerReference {
	return *metav1.NewControllerRef(c.Resource, v1alpha1.GroupVersion.WithKind("EtcdCluster"))
}

func (c Cluster) selector() map[string]string {
	return map[string]string{v1alpha1.LabelCluster: c.Resource.Name}
}

func (c Cluster) memberSelector(member string) map[string]string {
	return map[string]string{v1alpha1.LabelCluster: c.Resource.Name, v1alpha1.LabelMember: member}
}

func (c Cluster) epochSelector(epoch int) map[string]string {
	return map[string]string{v1alpha1.LabelCluster: c.Resource.Name, v1alpha1.LabelEpoch: strconv.Itoa(epoch)}
}

func (c Cluster) epochOf(member string) int { return c.Record.Of(member).Epoch }

func (c Cluster) memberLabels(member string) map[string]string {
	return merged(c.epochSelector(c.epochOf(member)), c.memberSelector(member))
}

// asGuest adds AnnotationPeering, if there is any to tell.
func (c Cluster) asGuest(annotations map[string]string) map[string]string {
	if peering := c.Record.Peering(); peering != cluster.OwnPeers {
		annotations[AnnotationPeering] = string(peering)
	}
	return annotations
}

// lasting is the metadata of what must outlive the resource. It has no owner and none of the
// resource's labels, because GitOps tools prune by the one and garbage collection by the other.
func (c Cluster) lasting(name string, labels map[string]string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: c.Resource.Namespace, Name: name, Labels: labels}
}

// owned is the metadata of what goes with the resource, and can be made again.
func (c Cluster) owned(name string, labels map[string]string) metav1.ObjectMeta {
	meta := c.lasting(name, labels)
	meta.OwnerReferences = []metav1.OwnerReference{c.Owner()}
	return meta
}

// merged returns the union of two maps, the second winning.
func merged(under, over map[string]string) map[string]string {
	all := make(map[string]string, len(under)+len(over))
	maps.Copy(all, under)
	maps.Copy(all, over)
	return all
}

// stamped adds AnnotationDigest.
func stamped[T metav1.Object](object T) T {
	object.SetAnnotations(merged(object.GetAnnotations(), map[string]string{AnnotationDigest: digest(object)}))
	return object
}

func digest[T any](value T) string {
	sum := sha256.Sum256([]byte(encode(value)))
	return hex.EncodeToString(sum[:6])
}

func encode[T any](value T) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // API types always encode
	}
	return string(data)
}
