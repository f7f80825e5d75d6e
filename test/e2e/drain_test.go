//go:build e2e

package e2e

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig"
	"github.com/quorate-io/quorate/test/rig/story"
)

// No node is uncordoned, so every member on a local volume has to be replaced, long before replaceAfter.
func TestEveryNodeIsDrainedInTurn(t *testing.T) {
	s := serial(t)
	clusters := startWriting(
		s.Create("local", spec{}),
		s.Create("lone", spec{Replicas: 1}),
		s.Create("network", spec{Storage: v1alpha1.Storage{StorageClassName: new(lab.ClassNetwork)}}))
	spare := s.Rig.Lab.Spares()[0]
	s.PowerOn(spare)
	s.Must(s.Rig.AwaitNode(s.Context(), spare, time.Time{}))
	stop := guardQuorum(s, clusters)

	for _, node := range s.Rig.Lab.Nodes() {
		kubectl(s, "drain", node, "--delete-emptydir-data", "--timeout=2m", "--pod-selector="+v1alpha1.LabelCluster)
	}

	stop()
	kubectl(s, append([]string{"uncordon"}, s.Rig.Lab.Nodes()...)...)
	for _, c := range clusters {
		c.Verify()
	}
	clusters[2].WantRoster(clusters[2].before)
	for _, c := range clusters {
		c.Delete() // while the spare is still there to end their pods
	}
}

// The evictions come as fast as they can, and a roll wants a member too.
func TestAllNodesAreDrainedAtOnceDuringARoll(t *testing.T) {
	s := serial(t)
	clusters := startWriting(s.Create("demo", spec{}))
	c := clusters[0]
	var budget policyv1.PodDisruptionBudget
	s.Get(c.Name, &budget)
	if *budget.Spec.MinAvailable != intstr.FromInt32(2) {
		t.Errorf("the budget is %v", budget.Spec.MinAvailable)
	}
	pods, stop := c.Pods(), guardQuorum(s, clusters)
	s.Disturb()
	kubectl(s, append([]string{"cordon"}, s.Rig.Lab.Nodes()...)...)

	c.Edit(func(spec *spec) { spec.Options = map[string]v1alpha1.OptionValue{"log-level": "warn"} })
	s.Hold("two of the pods stay", 10*time.Second, func(context.Context) error {
		var evictions sync.WaitGroup
		for _, pod := range pods {
			evictions.Go(func() { _ = s.Rig.Evict(s.Context(), &pod) }) // a refusal is the budget's right
		}
		evictions.Wait()
		if n := survivors(c.Cluster, pods); n < 2 {
			return fmt.Errorf("%d do", n)
		}
		return nil
	})
	if n := survivors(c.Cluster, pods); n != 2 {
		t.Errorf("%d pods were left alone, and one could be spared", n)
	}
	c.AwaitWrites()

	kubectl(s, append([]string{"uncordon"}, s.Rig.Lab.Nodes()...)...)
	c.Verify()
	stop()
}

// guardQuorum fails the test if, before stop is called, a majority of some cluster's replicas is not left running.
func guardQuorum(s *story.Story, clusters []witnessed) (stop func()) {
	ctx, cancel := context.WithCancel(s.Context())
	var guards sync.WaitGroup
	for _, c := range clusters {
		need := int(c.Get().Spec.Replicas)/2 + 1
		guards.Go(func() {
			err := rig.Hold(ctx, c.Name+" keeps its quorum", time.Hour, func(ctx context.Context) error {
				pods, err := c.Try.Pods(ctx)
				running := slices.DeleteFunc(pods, func(pod corev1.Pod) bool {
					return pod.DeletionTimestamp != nil || pod.Status.Phase != corev1.PodRunning
				})
				if err == nil && len(running) < need {
					return fmt.Errorf("%d pods run", len(running))
				}
				return err
			})
			if !errors.Is(ctx.Err(), context.Canceled) {
				s.Error(err)
			}
		})
	}
	stop = func() { cancel(); guards.Wait() }
	s.Cleanup(stop)
	return stop
}
