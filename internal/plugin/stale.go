package plugin

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/cluster"
)

// reasonStale is the plugin's own, and is never written.
const reasonStale = "Stale"

// readyPods is nil if the pods cannot be read.
type readyPods map[client.ObjectKey]bool

func (s *session) readyPods(ctx context.Context, which ...client.ListOption) readyPods {
	var pods corev1.PodList
	if s.client.List(ctx, &pods, which...) != nil {
		return nil
	}
	ready := readyPods{}
	for _, pod := range pods.Items {
		ready[client.ObjectKeyFromObject(&pod)] = slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
			return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
		})
	}
	return ready
}

// crossCheck holds a cluster's status against its pods.
func (s *session) crossCheck(ctx context.Context, c *v1alpha1.EtcdCluster) {
	s.readyPods(ctx, client.InNamespace(c.Namespace), client.MatchingLabels{v1alpha1.LabelCluster: c.Name}).correct(c)
}

// correct takes out of a status what the pods belie. With no operator it would stand for ever.
func (ready readyPods) correct(c *v1alpha1.EtcdCluster) {
	var belied []string
	for i, m := range c.Status.Members {
		// Of a member that serves in an unready pod, the operator says so in the message.
		if ready != nil && serves(m) && m.Message == "" && !ready[client.ObjectKey{Namespace: c.Namespace, Name: cluster.Name{}.Pod(m.Name)}] {
			c.Status.Members[i].Health, c.Status.Members[i].Message = "Unknown", "its pod is not ready"
			belied = append(belied, m.Name)
		}
	}
	if len(belied) == 0 {
		return
	}
	c.Status.ReadyReplicas = max(0, c.Status.ReadyReplicas-int32(len(belied)))
	retract := func(condition string) {
		if holds(conditionOf(c, condition)) {
			meta.SetStatusCondition(&c.Status.Conditions, metav1.Condition{
				Type: condition, Status: metav1.ConditionUnknown, Reason: reasonStale,
				Message: fmt.Sprintf("the status is out of date: no pod is ready for %s. If this lasts, no operator looks after the namespace %s", strings.Join(belied, ", "), c.Namespace),
			})
		}
	}
	retract(v1alpha1.ConditionReady)
	if int(c.Status.ReadyReplicas) < cluster.Majority(int(c.Status.Replicas)) {
		retract(v1alpha1.ConditionAvailable)
	}
}

func serves(m v1alpha1.MemberStatus) bool {
	return m.Health == "Healthy" && (m.Role == "Leader" || m.Role == "Voter")
}
