package rig

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
)

// Condition returns a condition, provided that it answers the current spec and has the given status and reason.
// An empty reason matches any.
func (c *Cluster) Condition(ctx context.Context, kind string, status metav1.ConditionStatus, reason string) (metav1.Condition, error) {
	resource, err := c.Get(ctx)
	if err != nil {
		return metav1.Condition{}, err
	}
	return conditionOf(resource, kind, status, reason)
}

func conditionOf(resource *v1alpha1.EtcdCluster, kind string, status metav1.ConditionStatus, reason string) (metav1.Condition, error) {
	found := meta.FindStatusCondition(resource.Status.Conditions, kind)
	switch {
	case resource.Status.ObservedGeneration != resource.Generation:
		return metav1.Condition{}, fmt.Errorf("the status answers generation %d of %d", resource.Status.ObservedGeneration, resource.Generation)
	case found == nil:
		return metav1.Condition{}, fmt.Errorf("the status has no condition %s", kind)
	case found.Status != status || reason != "" && found.Reason != reason:
		return *found, fmt.Errorf("%s is %s (%s: %s)", kind, found.Status, found.Reason, found.Message)
	}
	return *found, nil
}

// AwaitCondition waits for Condition.
func (c *Cluster) AwaitCondition(ctx context.Context, kind string, status metav1.ConditionStatus, reason string) (found metav1.Condition, err error) {
	what := strings.TrimSpace(fmt.Sprintf("%s to have %s=%s %s", c.Name, kind, status, reason))
	err = Await(ctx, what, func(ctx context.Context) (err error) {
		found, err = c.Condition(ctx, kind, status, reason)
		return err
	})
	return found, err
}

// AwaitReady waits for Ready.
func (c *Cluster) AwaitReady(ctx context.Context) error {
	return Await(ctx, c.Name+" to be ready", c.Ready)
}

// Ready checks that the status says Ready, and that it is right: each member's pod is ready, each serves a
// linearizable read under the IDs in the status, and etcd lists those members and no other.
// A status left from before a fault therefore does not pass.
func (c *Cluster) Ready(ctx context.Context) error {
	resource, err := c.Get(ctx)
	if err != nil {
		return err
	}
	if _, err := conditionOf(resource, v1alpha1.ConditionReady, metav1.ConditionTrue, ""); err != nil {
		return err
	}
	status, want := resource.Status, resource.Spec.Replicas
	if len(status.Members) != int(want) || status.Replicas != want || status.ReadyReplicas != want {
		return fmt.Errorf("the status has %d members, %d voters and %d that serve, want %d", len(status.Members), status.Replicas, status.ReadyReplicas, want)
	}
	voters := map[string]string{}
	for _, m := range status.Members {
		if err := c.serves(ctx, m, status.ClusterID); err != nil {
			return err
		}
		voters[m.Name] = m.ID
	}
	roster, err := c.Roster(ctx)
	if err != nil {
		return err
	}
	if roster.ClusterID != status.ClusterID || !maps.Equal(roster.Voters, voters) || len(roster.Learners) > 0 {
		return fmt.Errorf("etcd lists %+v, and the status has cluster %s of %v", roster, status.ClusterID, voters)
	}
	return nil
}

func (c *Cluster) serves(ctx context.Context, m v1alpha1.MemberStatus, clusterID string) error {
	pod, err := c.Pod(ctx, m.Name)
	if err != nil {
		return err
	}
	if err := PodReady(pod); err != nil {
		return err
	}
	etcd, err := c.Probe(ctx, m.Name)
	if err != nil {
		return err
	}
	if id, cluster := hex(etcd.Header.MemberId), hex(etcd.Header.ClusterId); id != m.ID || cluster != clusterID {
		return fmt.Errorf("%s is member %s of cluster %s, and the status says %s of %s", m.Name, id, cluster, m.ID, clusterID)
	}
	if m.Health != "Healthy" || m.Node != pod.Spec.NodeName || m.Version != etcd.Version {
		return fmt.Errorf("%s serves with etcd %s on %s, and the status says %s with %s on %s",
			m.Name, etcd.Version, pod.Spec.NodeName, m.Health, m.Version, m.Node)
	}
	return nil
}

func byName(a, b v1alpha1.MemberStatus) int { return strings.Compare(a.Name, b.Name) }
