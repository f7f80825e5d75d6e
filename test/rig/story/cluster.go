package story

import (
	"context"
	"crypto/tls"
	"fmt"
	"maps"
	"slices"

	clientv3 "go.etcd.io/etcd/client/v3"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig"
)

// Cluster is a cluster in a story.
type Cluster struct {
	Name string
	// Try has the same steps and more, and returns errors, as the check of a wait needs.
	Try *rig.Cluster

	s        *Story
	writers  []*rig.Writer
	watchers []*rig.Watcher
}

// Cluster returns a handle on a cluster that is made in some other way.
func (s *Story) Cluster(name string) *Cluster {
	return &Cluster{Name: name, Try: s.Rig.Cluster(s.Namespace, name), s: s}
}

// Foreign returns a handle on an etcd that is not Quorate's, once it gives its member list.
func (s *Story) Foreign(name string, config *tls.Config) *Cluster {
	s.Helper()
	c := &Cluster{Name: name, Try: s.Rig.Foreign(s.Namespace, name, config), s: s}
	c.Roster()
	return c
}

// Create creates a cluster, and does not wait.
func (s *Story) Create(name string, spec v1alpha1.EtcdClusterSpec) *Cluster {
	s.Helper()
	c := s.Cluster(name)
	s.Must(c.Try.Create(s.Context(), spec))
	return c
}

// Serving creates a cluster, waits until it is ready, and starts a writer on it.
func (s *Story) Serving(name string, spec v1alpha1.EtcdClusterSpec) *Cluster {
	s.Helper()
	c := s.Create(name, spec)
	c.AwaitReady()
	c.Write()
	return c
}

// Get reads the resource.
func (c *Cluster) Get() *v1alpha1.EtcdCluster {
	c.s.Helper()
	resource, err := c.Try.Get(c.s.Context())
	c.s.Must(err)
	return resource
}

// Edit changes the spec.
func (c *Cluster) Edit(edit func(*v1alpha1.EtcdClusterSpec)) {
	c.s.Helper()
	c.s.Must(c.Try.Edit(c.s.Context(), edit))
}

// Delete deletes the resource, and waits until it and its pods are gone.
func (c *Cluster) Delete() {
	c.s.Helper()
	c.s.Must(c.Try.Delete(c.s.Context()))
}

// AwaitReady waits until the status says Ready, and etcd bears it out.
func (c *Cluster) AwaitReady() {
	c.s.Helper()
	c.s.Must(c.Try.AwaitReady(c.s.Context()))
}

// AwaitCondition waits for a condition, and returns it. An empty reason matches any.
func (c *Cluster) AwaitCondition(kind string, status metav1.ConditionStatus, reason string) metav1.Condition {
	c.s.Helper()
	found, err := c.Try.AwaitCondition(c.s.Context(), kind, status, reason)
	c.s.Must(err)
	return found
}

// AwaitReplaced waits until the cluster is ready without the member's ID.
func (c *Cluster) AwaitReplaced(old v1alpha1.MemberStatus) {
	c.s.Helper()
	c.s.Await(old.Name+" to be replaced", func(ctx context.Context) error {
		members, err := c.Try.Members(ctx)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(members, func(m v1alpha1.MemberStatus) bool { return m.ID == old.ID }) {
			return fmt.Errorf("%s is still a member", old.ID)
		}
		return c.Try.Ready(ctx)
	})
}

// AwaitEvent waits for an Event with the reason, and returns the first.
func (c *Cluster) AwaitEvent(reason string) (found corev1.Event) {
	c.s.Helper()
	c.s.Await("the Event "+reason, func(ctx context.Context) error {
		events, err := c.Try.Events(ctx)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(events, func(e corev1.Event) bool { return e.Reason == reason })
		if i < 0 {
			return fmt.Errorf("it is not among the %d of %s", len(events), c.Name)
		}
		found = events[i]
		return nil
	})
	return found
}

// Members returns the members in the status, in the order of their names.
func (c *Cluster) Members() []v1alpha1.MemberStatus {
	c.s.Helper()
	members, err := c.Try.Members(c.s.Context())
	c.s.Must(err)
	return members
}

// Leader waits for a member to lead, and returns it.
func (c *Cluster) Leader() (leader v1alpha1.MemberStatus) {
	c.s.Helper()
	c.s.Await("a leader", func(ctx context.Context) (err error) {
		leader, err = c.Try.Leader(ctx)
		return err
	})
	return leader
}

// Followers returns the members but for the leader.
func (c *Cluster) Followers() []v1alpha1.MemberStatus {
	c.s.Helper()
	leader := c.Leader()
	return slices.DeleteFunc(c.Members(), func(m v1alpha1.MemberStatus) bool { return m.Name == leader.Name })
}

// Roster waits until the client Service gives etcd's member list, and returns it.
func (c *Cluster) Roster() (roster rig.Roster) {
	c.s.Helper()
	c.s.Await("the member list of "+c.Name, func(ctx context.Context) (err error) {
		roster, err = c.Try.Roster(ctx)
		return err
	})
	return roster
}

// WantRoster checks that the cluster and its voters have the IDs that they had.
func (c *Cluster) WantRoster(want rig.Roster) {
	c.s.Helper()
	if got := c.Roster(); got.ClusterID != want.ClusterID || !maps.Equal(got.Voters, want.Voters) {
		c.s.Fatalf("%s is %+v, and was %+v", c.Name, got, want)
	}
}

// Pod returns a member's pod.
func (c *Cluster) Pod(member string) *corev1.Pod {
	c.s.Helper()
	pod, err := c.Try.Pod(c.s.Context(), member)
	c.s.Must(err)
	return pod
}

// Pods returns all of the cluster's pods.
func (c *Cluster) Pods() []corev1.Pod {
	c.s.Helper()
	pods, err := c.Try.Pods(c.s.Context())
	c.s.Must(err)
	return pods
}

// Claims returns all of the cluster's claims.
func (c *Cluster) Claims() []corev1.PersistentVolumeClaim {
	c.s.Helper()
	claims, err := c.Try.Claims(c.s.Context())
	c.s.Must(err)
	return claims
}

// Volume returns a member's volume.
func (c *Cluster) Volume(member string) *lab.Volume {
	c.s.Helper()
	volume, err := c.Try.Volume(c.s.Context(), member)
	c.s.Must(err)
	return volume
}

// Wipe blanks a running member's volume, and kills its etcd.
func (c *Cluster) Wipe(member string) {
	c.s.Helper()
	c.s.Must(c.Try.Tamper(c.s.Context(), member, (*lab.Volume).Wipe))
}

// Client returns a client that goes through the client Service, and lasts as long as the test.
func (c *Cluster) Client() *clientv3.Client {
	c.s.Helper()
	return c.lasting(c.Try.Client(c.s.Context()))
}

// MemberClient returns a client of one member that lasts as long as the test.
func (c *Cluster) MemberClient(member string) *clientv3.Client {
	c.s.Helper()
	return c.lasting(c.Try.MemberClient(c.s.Context(), member))
}

func (c *Cluster) lasting(etcd *clientv3.Client, err error) *clientv3.Client {
	c.s.Helper()
	c.s.Must(err)
	c.s.Cleanup(func() { _ = etcd.Close() })
	return etcd
}

// Write starts a writer, which Verify holds the cluster to.
func (c *Cluster) Write() *rig.Writer {
	c.s.Helper()
	w, err := c.Try.StartWriter(c.s.Context())
	c.s.Must(err)
	c.s.Cleanup(w.Stop)
	c.writers = append(c.writers, w)
	return w
}

// Writer returns the writer that was started last.
func (c *Cluster) Writer() *rig.Writer { return c.writers[len(c.writers)-1] }

// AwaitWrites waits until the writer has been served a few more times.
func (c *Cluster) AwaitWrites() {
	c.s.Helper()
	c.s.Must(c.Writer().AwaitWrites(c.s.Context(), 5))
}

// Watch starts a watcher on each member, which Verify holds the cluster to. The members must keep their names.
func (c *Cluster) Watch() {
	c.s.Helper()
	for _, m := range c.Members() {
		w, err := c.Try.StartWatcher(c.s.Context(), m.Name)
		c.s.Must(err)
		c.s.Cleanup(w.Stop)
		c.watchers = append(c.watchers, w)
	}
}

// StopClients stops the writers and watchers before the test ends.
func (c *Cluster) StopClients() {
	for _, w := range c.writers {
		w.Stop()
	}
	for _, w := range c.watchers {
		w.Stop()
	}
	c.watchers = nil
}

// Verify is how every fault ends: one cluster ID, no acknowledged write or watched revision missing,
// equal hashes, and a truthful status.
func (c *Cluster) Verify() {
	c.s.Helper()
	c.s.Must(c.Try.Verify(c.s.Context(), c.writers...))
	for _, w := range c.watchers {
		c.s.Must(w.Verify(c.s.Context()))
	}
}
