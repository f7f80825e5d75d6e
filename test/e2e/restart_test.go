//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/rig"
	"github.com/quorate-io/quorate/test/rig/story"
)

func TestEveryPodDeletedWhileTheOperatorIsDown(t *testing.T) {
	s := serial(t)
	clusters := startWriting(s.Create("three", spec{}), s.Create("one", spec{Replicas: 1}))
	var pods []corev1.Pod
	for _, c := range clusters {
		c.Watch()
		pods = append(pods, c.Pods()...)
	}
	s.StopOperator()

	s.Must(s.Rig.Client.DeleteAllOf(s.Context(), &corev1.Pod{}, client.InNamespace(s.Namespace)))

	awaitSuccessors(s, pods)
	for _, c := range clusters {
		c.AwaitWrites()
		c.WantRoster(c.before)
	}
	s.StartOperator()
	for _, c := range clusters {
		c.Verify()
	}
}

// A graceful shutdown leaves pods Succeeded or Failed, from which no kubelet restarts them.
func TestEveryNodeShutsDownGracefully(t *testing.T) {
	s := serial(t)
	clusters := startWriting(s.Create("demo", spec{}), applyOld(s, oldWithVolumes))
	pods, err := s.Rig.Pods(s.Context(), s.Namespace, nil)
	s.Must(err)

	s.Disturb()
	for _, node := range s.Rig.Lab.Nodes() {
		s.Must(s.Rig.Lab.Shutdown(s.Context(), node))
	}
	s.PowerOn(s.Rig.Lab.Nodes()...)

	awaitSuccessors(s, pods)
	for _, c := range clusters {
		c.Verify()
		c.WantRoster(c.before)
	}
}

// A defrag runs, an alarm goes up, and then two members hang, as in a start that takes minutes, and take quorum
// with them. A restart would mend none of these.
func TestNoProbeKillsAMember(t *testing.T) {
	s := parallel(t)
	c := s.Serving("demo", spec{})
	before, hung := c.Roster(), c.Followers()

	for _, m := range c.Members() {
		etcd := c.MemberClient(m.Name)
		_, err := etcd.Defragment(s.Context(), etcd.Endpoints()[0])
		s.Must(err)
	}

	setPaused(c, true) // or the alarm would be cleared at once
	raise(s, c, etcdserverpb.AlarmType_NOSPACE)

	signalEtcd(s, c, hung, syscall.SIGSTOP)
	c.AwaitCondition(v1alpha1.ConditionAvailable, metav1.ConditionFalse, "")
	s.Hold("no liveness probe fails", livenessRound(c.Pod(hung[0].Name)), neverProbedDead(s))

	signalEtcd(s, c, hung, syscall.SIGCONT)
	setPaused(c, false)
	c.Verify()
	c.WantRoster(before)
	s.Must(neverRestarted(c)(s.Context()))
}

// awaitSuccessors waits until each pod has made way for a ready one of its name.
func awaitSuccessors(s *story.Story, pods []corev1.Pod) {
	s.Helper()
	for _, old := range pods {
		s.Await("a new pod "+old.Name, func(ctx context.Context) error {
			var pod corev1.Pod
			if err := s.Rig.Client.Get(ctx, client.ObjectKeyFromObject(&old), &pod); err != nil {
				return err
			}
			if pod.UID == old.UID {
				return fmt.Errorf("the old one is there, and %s", pod.Status.Phase)
			}
			return rig.PodReady(&pod)
		})
	}
}

func signalEtcd(s *story.Story, c *story.Cluster, members []v1alpha1.MemberStatus, signal syscall.Signal) {
	s.Helper()
	for _, m := range members {
		s.Must(c.Try.Signal(s.Context(), m.Name, rig.EtcdProcess, signal))
	}
}

// livenessRound is the time in which each liveness probe of the pod has run, and had its answer reported.
func livenessRound(pod *corev1.Pod) time.Duration {
	var seconds int32
	for _, container := range pod.Spec.Containers {
		if probe := container.LivenessProbe; probe != nil {
			seconds = max(seconds, probe.PeriodSeconds+probe.TimeoutSeconds+1)
		}
	}
	return time.Duration(seconds) * time.Second
}

// neverProbedDead looks for a single failure, since enough of them to kill a container would take minutes.
func neverProbedDead(s *story.Story) rig.Check {
	return func(ctx context.Context) error {
		var events corev1.EventList
		err := s.Rig.Client.List(ctx, &events, client.InNamespace(s.Namespace), client.MatchingFields{"reason": "Unhealthy"})
		for _, event := range events.Items {
			if strings.HasPrefix(event.Message, "Liveness") {
				return fmt.Errorf("%s: %s", event.InvolvedObject.Name, event.Message)
			}
		}
		return err
	}
}

func neverRestarted(c *story.Cluster) rig.Check {
	return func(ctx context.Context) error {
		pods, err := c.Try.Pods(ctx)
		for _, pod := range pods {
			if n := rig.Restarts(&pod); n > 0 {
				return fmt.Errorf("%s was restarted %d times", pod.Name, n)
			}
		}
		return err
	}
}
