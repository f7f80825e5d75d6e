//go:build e2e

package e2e

import (
	"context"
	"errors"
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig"
	"github.com/quorate-io/quorate/test/rig/story"
)

// Every machine loses power in mid-write. The same members come back with every acknowledged write,
// and with no help from the operator.
func TestColdReset(t *testing.T) {
	s := serial(t)
	clusters := startWriting(
		s.Create("durable", spec{}),
		s.Create("ephemeral", spec{Storage: v1alpha1.Storage{Ephemeral: true}}),
		applyOld(s, oldWithVolumes),
		applyOld(s, oldWithoutVolumes),
	)
	s.StopOperator()

	s.PowerOff(s.Rig.Lab.Machines()...)
	s.PowerOn(s.Rig.Lab.Machines()...)

	for _, c := range clusters {
		c.AwaitWrites()
		c.awaitEveryVoter(s)
		c.WantRoster(c.before)
	}
	s.StartOperator()
	for _, c := range clusters {
		c.Verify()
		c.WantRoster(c.before)
	}
}

// After a power cut, two nodes return, one of them before the control plane. The third stays off for longer than
// Kubernetes waits to evict its pods, which would be the end of an ephemeral member's data.
func TestNodesReturnInAnyOrderAndOneStaysOff(t *testing.T) {
	s := serial(t)
	impatient := v1alpha1.PodTemplate{Spec: v1alpha1.PodSpec{Tolerations: []corev1.Toleration{
		{Key: corev1.TaintNodeUnreachable, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute, TolerationSeconds: new(int64(1))},
	}}}
	clusters := startWriting(
		s.Create("durable", spec{PodTemplate: impatient}),
		s.Create("ephemeral", spec{Storage: v1alpha1.Storage{Ephemeral: true}}),
	)
	durable, ephemeral := clusters[0], clusters[1]
	nodes := s.Rig.Lab.Nodes()
	early, absent, late := nodes[2], nodes[1], nodes[0]
	control, exposed := podOnNode(s, durable.Cluster, absent), podOnNode(s, ephemeral.Cluster, absent)
	wantNeverEvicted(t, exposed)

	s.PowerOff(s.Rig.Lab.Machines()...)
	s.PowerOn(early)
	s.PowerOn(lab.ControlPlane)
	s.Await("the control plane", func(ctx context.Context) error { _, err := durable.Try.Get(ctx); return err })
	s.PowerOn(late)

	for _, c := range clusters {
		c.AwaitWrites()
		c.WantRoster(c.before)
	}
	s.Await("Kubernetes to evict a pod from "+absent, func(ctx context.Context) error {
		if stands(ctx, s, control) == nil {
			return fmt.Errorf("%s still stands", control.Name)
		}
		return nil
	})
	s.Must(stands(s.Context(), s, exposed))

	s.PowerOn(absent)
	for _, c := range clusters {
		c.Verify()
		c.WantRoster(c.before)
	}
	s.Must(stands(s.Context(), s, exposed))
}

// witnessed is a cluster under a writer, and the members that it had before the fault.
type witnessed struct {
	*story.Cluster
	before rig.Roster
}

func startWriting(clusters ...*story.Cluster) []witnessed {
	all := make([]witnessed, len(clusters))
	for i, c := range clusters {
		c.AwaitReady()
		c.Write()
		all[i] = witnessed{Cluster: c, before: c.Roster()}
	}
	return all
}

// awaitEveryVoter asks etcd and not the status, so it needs no operator.
func (c witnessed) awaitEveryVoter(s *story.Story) {
	s.Helper()
	for member := range c.before.Voters {
		s.Await(member+" to serve", func(ctx context.Context) error { _, err := c.Try.Probe(ctx, member); return err })
	}
}

func podOnNode(s *story.Story, c *story.Cluster, node string) *corev1.Pod {
	s.Helper()
	for _, pod := range c.Pods() {
		if pod.Spec.NodeName == node {
			return &pod
		}
	}
	s.Fatalf("%s has no pod on %s", c.Name, node)
	return nil
}

// stands checks that this very pod is there, and is not being deleted.
func stands(ctx context.Context, s *story.Story, pod *corev1.Pod) error {
	var now corev1.Pod
	if err := s.Rig.Client.Get(ctx, client.ObjectKeyFromObject(pod), &now); err != nil {
		return err
	}
	if now.UID != pod.UID || now.DeletionTimestamp != nil {
		return errors.New("pod " + pod.Name + " was deleted")
	}
	return nil
}

// wantNeverEvicted covers the five minutes of Kubernetes' default, which no test waits out.
func wantNeverEvicted(t *testing.T, pod *corev1.Pod) {
	t.Helper()
	for _, toleration := range pod.Spec.Tolerations {
		if toleration.TolerationSeconds != nil {
			t.Errorf("%s tolerates %s for only %d s", pod.Name, toleration.Key, *toleration.TolerationSeconds)
		}
	}
}
