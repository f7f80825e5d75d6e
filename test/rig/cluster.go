package rig

import (
	"context"
	"crypto/tls"
	"fmt"
	"slices"
	"syscall"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/lab"
)

// The processes of a member's pod, as ps names them.
const (
	AgentProcess = "quorate-agent"
	EtcdProcess  = "etcd"
)

// Cluster is a handle on an EtcdCluster, which need not exist.
type Cluster struct {
	Namespace, Name string

	rig *Rig
	// foreign is set for an etcd that is not Quorate's, and own is then how its clients speak.
	foreign bool
	own     *tls.Config
}

// Foreign returns a handle, good for clients and writers, on an etcd behind the Service NAME-client. With a nil config it speaks plain HTTP.
func (r *Rig) Foreign(namespace, name string, config *tls.Config) *Cluster {
	return &Cluster{Namespace: namespace, Name: name, rig: r, foreign: true, own: config}
}

// Cluster returns a handle on the named cluster.
func (r *Rig) Cluster(namespace, name string) *Cluster {
	return &Cluster{Namespace: namespace, Name: name, rig: r}
}

// Create creates the resource, and does not wait.
func (c *Cluster) Create(ctx context.Context, spec v1alpha1.EtcdClusterSpec) error {
	return c.rig.Client.Create(ctx, &v1alpha1.EtcdCluster{ObjectMeta: c.meta(), Spec: spec})
}

// Get reads the resource.
func (c *Cluster) Get(ctx context.Context) (*v1alpha1.EtcdCluster, error) {
	resource := new(v1alpha1.EtcdCluster)
	return resource, c.rig.Client.Get(ctx, c.Key(c.Name), resource)
}

// Edit changes the spec. It calls edit again if the resource has changed meanwhile.
func (c *Cluster) Edit(ctx context.Context, edit func(*v1alpha1.EtcdClusterSpec)) error {
	backoff := retry.DefaultRetry
	backoff.Steps = 20
	return retry.RetryOnConflict(backoff, func() error {
		resource, err := c.Get(ctx)
		if err != nil {
			return err
		}
		edit(&resource.Spec)
		return c.rig.Client.Update(ctx, resource)
	})
}

// Delete deletes the resource, and waits until it and its pods are gone.
func (c *Cluster) Delete(ctx context.Context) error {
	if err := c.rig.Client.Delete(ctx, &v1alpha1.EtcdCluster{ObjectMeta: c.meta()}); err != nil {
		return err
	}
	return c.AwaitGone(ctx)
}

// AwaitGone waits until the resource and its pods are gone.
func (c *Cluster) AwaitGone(ctx context.Context) error {
	return Await(ctx, c.Name+" to go", func(ctx context.Context) error {
		if resource, err := c.Get(ctx); err == nil {
			return fmt.Errorf("it has the finalizers %v", resource.Finalizers)
		} else if client.IgnoreNotFound(err) != nil {
			return err
		}
		pods, err := c.Pods(ctx)
		if len(pods) > 0 {
			return fmt.Errorf("pod %s is still there", pods[0].Name)
		}
		return err
	})
}

// Members returns the members in the status, in the order of their names.
func (c *Cluster) Members(ctx context.Context) ([]v1alpha1.MemberStatus, error) {
	resource, err := c.Get(ctx)
	return slices.SortedFunc(slices.Values(resource.Status.Members), byName), err
}

// Pod returns a member's pod.
func (c *Cluster) Pod(ctx context.Context, member string) (*corev1.Pod, error) {
	pod := new(corev1.Pod)
	return pod, c.rig.Client.Get(ctx, c.Key(PodName(member)), pod)
}

// Pods returns all of the cluster's pods.
func (c *Cluster) Pods(ctx context.Context) ([]corev1.Pod, error) {
	return c.rig.Pods(ctx, c.Namespace, c.Labels())
}

// Claims returns all of the cluster's claims.
func (c *Cluster) Claims(ctx context.Context) ([]corev1.PersistentVolumeClaim, error) {
	var claims corev1.PersistentVolumeClaimList
	err := c.rig.Client.List(ctx, &claims, client.InNamespace(c.Namespace), c.Labels())
	return claims.Items, err
}

// Volume returns a member's volume.
func (c *Cluster) Volume(ctx context.Context, member string) (*lab.Volume, error) {
	return c.rig.Lab.Volume(ctx, c.Namespace, member)
}

// Signal sends a signal to a member's AgentProcess or EtcdProcess.
func (c *Cluster) Signal(ctx context.Context, member, process string, signal syscall.Signal) error {
	return c.rig.Lab.Signal(ctx, c.Namespace, PodName(member), process, signal)
}

// Tamper changes a running member's volume while its etcd stands still, and then kills that etcd,
// so that the next start finds the change. For example: c.Tamper(ctx, member, (*lab.Volume).Wipe).
func (c *Cluster) Tamper(ctx context.Context, member string, change func(*lab.Volume) error) error {
	volume, err := c.Volume(ctx, member)
	if err != nil {
		return err
	}
	if err := c.Signal(ctx, member, EtcdProcess, syscall.SIGSTOP); err != nil {
		return err
	}
	if err := change(volume); err != nil {
		return err
	}
	return c.Signal(ctx, member, EtcdProcess, syscall.SIGKILL)
}

// Events returns the Events about resources of the cluster's name and kind, oldest first.
func (c *Cluster) Events(ctx context.Context) ([]corev1.Event, error) {
	return c.rig.events(ctx, c.Namespace, client.MatchingFields{"involvedObject.kind": "EtcdCluster", "involvedObject.name": c.Name})
}

// Key names an object in the cluster's namespace.
func (c *Cluster) Key(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: c.Namespace, Name: name}
}

// Labels selects the cluster's objects.
func (c *Cluster) Labels() client.MatchingLabels {
	return client.MatchingLabels{v1alpha1.LabelCluster: c.Name}
}

// PodName is the name of a member's pod.
func PodName(member string) string { return member + "-0" }

func (c *Cluster) meta() metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: c.Namespace, Name: c.Name}
}
