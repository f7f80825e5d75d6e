//go:build e2e

package e2e

import (
	"context"
	"errors"
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/rig/story"
)

// Each operator in turn lives only until it has written the record, so it dies between saying and doing.
func TestOperatorIsKilledAgainAndAgainDuringCreation(t *testing.T) {
	const replicas, maxKills = 5, 8
	s := serial(t)
	s.Disturb()
	c := s.Create("demo", spec{Replicas: replicas})

	kills, seen := 0, ""
	for ; kills < maxKills; kills++ {
		var done bool
		s.Await("the operator to take a step", func(ctx context.Context) error {
			if _, err := c.Try.Condition(ctx, v1alpha1.ConditionReady, metav1.ConditionTrue, ""); err == nil {
				done = true
				return nil
			}
			var record corev1.ConfigMap
			if err := s.Rig.Client.Get(ctx, c.Try.Key("demo-record"), &record); err != nil {
				return err
			}
			if record.ResourceVersion == seen {
				return errors.New("the record has not changed")
			}
			seen = record.ResourceVersion
			return nil
		})
		if done {
			break
		}
		s.Must(s.Rig.KillOperator(s.Context()))
		s.Must(s.Rig.ExpireLease(s.Context()))
	}
	if kills < 2 {
		t.Errorf("creation ended after %d kills, too few to show anything", kills)
	}

	c.AwaitReady()
	c.Write()
	c.Verify()
	s.Await("no claim to be left over", func(ctx context.Context) error {
		claims, err := c.Try.Claims(ctx)
		if err == nil && len(claims) != replicas {
			return fmt.Errorf("there are %d", len(claims))
		}
		return err
	})
}

// Members may not share a node, and only two nodes are open to them.
func TestOnePodIsUnschedulableAtCreation(t *testing.T) {
	s := parallel(t)
	pool, nodes := "test.quorate.io/"+s.Namespace, s.Rig.Lab.Nodes()
	addToPool(s, nodes[0], pool)
	addToPool(s, nodes[1], pool)
	c := s.Create("demo", spec{PodTemplate: v1alpha1.PodTemplate{Spec: v1alpha1.PodSpec{
		NodeSelector: map[string]string{pool: "yes"},
		Affinity: &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{
			RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{
				TopologyKey:   corev1.LabelHostname,
				LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{v1alpha1.LabelCluster: "demo"}},
			}},
		}},
	}}})

	c.AwaitCondition(v1alpha1.ConditionAvailable, metav1.ConditionTrue, "")
	c.Write()
	wantMention(t, c.AwaitCondition(v1alpha1.ConditionStalled, metav1.ConditionTrue, "").Message, "node")

	addToPool(s, nodes[2], pool)
	c.Verify()
}

// Admission cannot know what only the live cluster can tell.
func TestBadInputStallsOnlyItsOwnClusterUntilMended(t *testing.T) {
	s := parallel(t)
	s.Must(s.Rig.Client.Create(s.Context(), &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: "taken-client"},
		Spec:       corev1.ServiceSpec{Ports: []corev1.ServicePort{{Port: 80}}},
	}))
	mistakes := []struct {
		cluster       *story.Cluster
		reason, cause string
		mend          func(*story.Cluster)
	}{{
		cluster: s.Create("class", spec{Storage: v1alpha1.Storage{StorageClassName: new("no-such-class")}}),
		reason:  "VolumeUnavailable", cause: "no-such-class",
		mend: func(c *story.Cluster) { c.Edit(func(s *spec) { s.Storage.StorageClassName = nil }) },
	}, {
		cluster: s.Create("image", spec{Image: v1alpha1.Image{Repository: "registry.invalid/etcd"}}),
		reason:  "ImageUnavailable", cause: "registry.invalid/etcd",
		mend: func(c *story.Cluster) { c.Edit(func(s *spec) { s.Image = v1alpha1.Image{} }) },
	}, {
		cluster: s.Create("option", spec{Options: map[string]v1alpha1.OptionValue{"no-such-flag": "1"}}),
		reason:  "EtcdFails", cause: "no-such-flag",
		mend: func(c *story.Cluster) { c.Edit(func(s *spec) { s.Options = nil }) },
	}, {
		cluster: s.Create("taken", spec{Replicas: 1}),
		reason:  "NameTaken", cause: "taken-client",
		mend: func(*story.Cluster) { s.Delete("taken-client", &corev1.Service{}) },
	}}

	for _, m := range mistakes {
		wantMention(t, m.cluster.AwaitCondition(v1alpha1.ConditionStalled, metav1.ConditionTrue, m.reason).Message, m.cause)
	}
	s.Create("bystander", spec{Replicas: 1}).AwaitReady()

	for _, m := range mistakes {
		m.mend(m.cluster)
	}
	for _, m := range mistakes {
		m.cluster.Verify()
		if _, err := m.cluster.Try.Condition(s.Context(), v1alpha1.ConditionStalled, metav1.ConditionTrue, ""); err == nil {
			t.Errorf("%s is ready, and still stalled", m.cluster.Name)
		}
	}
}

// addToPool labels a node until the test ends.
func addToPool(s *story.Story, node, pool string) {
	s.Helper()
	label := func(ctx context.Context, value string) {
		patch := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"metadata":{"labels":{%q:%s}}}`, pool, value))
		s.Must(s.Rig.Client.Patch(ctx, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: node}}, patch))
	}
	label(s.Context(), `"yes"`)
	s.Cleanup(func() { label(context.Background(), "null") })
}
