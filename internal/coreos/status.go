package coreos

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/coreos/v1beta2"
)

// The conditions that the translator adds to those of the translation.
const (
	conditionTranslated = "Translated"
	conditionVersion    = "VersionRaised"
	conditionEphemeral  = "EphemeralStorage"
	conditionIgnored    = "FieldsIgnored"
	// The old operator's own, which are either true or absent.
	conditionScaling    = "Scaling"
	conditionUpgrading  = "Upgrading"
	conditionRecovering = "Recovering"
)

// outcome is what a pass left behind. Either part may be nil.
type outcome struct {
	translation *v1alpha1.EtcdCluster
	obstacle    *obstacle
}

// report writes the old object's status if it has changed, and an Event for each new warning in it.
func (t *translator) report(ctx context.Context, old *v1beta2.EtcdCluster, seen outcome) error {
	before := old.Status
	old.Status = mirror(old, seen, time.Now())
	if equality.Semantic.DeepEqual(before, old.Status) {
		return nil
	}
	if err := t.oldAPI.Status().Update(ctx, old); err != nil {
		return client.IgnoreNotFound(err)
	}
	for _, warning := range warnings(old, seen) {
		if conditionOf(before, warning.Type).Message != warning.Message {
			// The API server refuses a note of more than 1 KiB.
			t.events.Eventf(old, nil, corev1.EventTypeWarning, warning.Reason, "Translate", "%.900s", warning.Message)
		}
	}
	return nil
}

// mirror tells the state of a translation in the old operator's words.
func mirror(old *v1beta2.EtcdCluster, seen outcome, now time.Time) v1beta2.Status {
	status := v1beta2.Status{Phase: v1beta2.Failed}
	if seen.translation != nil {
		status = mirrorTranslation(seen.translation, old.Status.Phase)
	}
	status.ObservedGeneration = old.Generation
	if seen.obstacle != nil && seen.obstacle.reason == detached {
		status.Phase, status.Conditions = "", []v1beta2.Condition{{Type: detached, Status: metav1.ConditionTrue, Reason: detached}}
	} else if conditionOf(status, v1alpha1.ConditionAvailable).Type == "" {
		status.Conditions = append(status.Conditions, v1beta2.Condition{
			Type: v1alpha1.ConditionAvailable, Status: metav1.ConditionFalse, Reason: "NotCreated",
		})
	}
	if seen.obstacle != nil {
		status.Reason = seen.obstacle.message
	} else {
		status.Conditions = append(status.Conditions, v1beta2.Condition{
			Type: conditionTranslated, Status: metav1.ConditionTrue, Reason: "Translated",
			Message: "runs as etcdclusters.quorate.io/" + old.Name,
		})
	}
	status.Conditions = append(status.Conditions, warnings(old, seen)...)
	for i, condition := range status.Conditions {
		status.Conditions[i] = dated(condition, conditionOf(old.Status, condition.Type), now)
	}
	return status
}

func mirrorTranslation(cluster *v1alpha1.EtcdCluster, previous v1beta2.Phase) v1beta2.Status {
	status := v1beta2.Status{
		Phase:          v1beta2.Creating,
		ControlPaused:  cluster.Spec.Paused,
		Size:           cluster.Status.Replicas,
		ServiceName:    cluster.Name + "-client",
		ClientPort:     2379,
		CurrentVersion: cluster.Status.Version,
	}
	if previous == v1beta2.Running || meta.IsStatusConditionTrue(cluster.Status.Conditions, v1alpha1.ConditionAvailable) {
		status.Phase = v1beta2.Running
	}
	if target := strings.TrimPrefix(cluster.Spec.Version, "v"); target != status.CurrentVersion {
		status.TargetVersion = target
	}
	for _, member := range cluster.Status.Members {
		pods := &status.Members.Unready
		if member.Health == "Healthy" && (member.Role == "Leader" || member.Role == "Voter") {
			pods = &status.Members.Ready
		}
		*pods = append(*pods, member.Name+"-0")
	}
	for _, c := range cluster.Status.Conditions {
		switch {
		case c.Type == v1alpha1.ConditionAvailable && c.Status == metav1.ConditionTrue:
			c.Reason = "Cluster available"
		case c.Type == v1alpha1.ConditionAvailable && c.Reason == "Creating" && migrating(cluster):
			c.Status, c.Reason, c.Message = metav1.ConditionUnknown, "Migrating", "the old operator's pods are yet to be taken over"
		case c.Type == v1alpha1.ConditionReady && c.Status != metav1.ConditionTrue:
			status.Reason = c.Message
		case c.Type == v1alpha1.ConditionReady && cluster.Status.ObservedGeneration != cluster.Generation:
			c.Status, c.Reason, c.Message = metav1.ConditionUnknown, "SpecChanged", "the operator has not seen the new spec yet"
		}
		status.Conditions = append(status.Conditions, v1beta2.Condition{Type: c.Type, Status: c.Status, Reason: c.Reason, Message: c.Message})
	}
	if status.Phase == v1beta2.Running && !migrating(cluster) {
		status.Conditions = append(status.Conditions, changes(cluster, status)...)
	}
	return status
}

// changes are those under way.
func changes(cluster *v1alpha1.EtcdCluster, status v1beta2.Status) (all []v1beta2.Condition) {
	add := func(holds bool, conditionType, reason, message string) {
		if holds {
			all = append(all, v1beta2.Condition{Type: conditionType, Status: metav1.ConditionTrue, Reason: reason, Message: message})
		}
	}
	sizes := fmt.Sprintf("%d voters, and %d are asked for", status.Size, cluster.Spec.Replicas)
	add(status.Size < cluster.Spec.Replicas, conditionScaling, "Scaling up", sizes)
	add(status.Size > cluster.Spec.Replicas, conditionScaling, "Scaling down", sizes)
	add(status.TargetVersion != "" && status.CurrentVersion != "", conditionUpgrading, "Cluster upgrading", "upgrading to "+status.TargetVersion)
	add(conditionOf(status, v1alpha1.ConditionAvailable).Reason == "Switching", conditionRecovering, "Disaster recovery", status.Reason)
	return all
}

func ignoring(fields []string) string {
	return "these fields are unknown or misplaced, and have no effect: " + strings.Join(fields, ", ")
}

// warnings are the ways in which the user does not get what the old spec says, or what they may expect of it.
func warnings(old *v1beta2.EtcdCluster, seen outcome) []v1beta2.Condition {
	var all []v1beta2.Condition
	if seen.obstacle != nil {
		all = append(all, v1beta2.Condition{
			Type: conditionTranslated, Status: metav1.ConditionFalse, Reason: seen.obstacle.reason, Message: seen.obstacle.message,
		})
	}
	if seen.translation == nil {
		return all
	}
	spec, ignored, err := old.Decode()
	if len(ignored) > 0 {
		all = append(all, v1beta2.Condition{Type: conditionIgnored, Status: metav1.ConditionTrue, Reason: conditionIgnored, Message: ignoring(ignored)})
	}
	if err == nil && tooOld(spec.Version) {
		all = append(all, v1beta2.Condition{
			Type: conditionVersion, Status: metav1.ConditionTrue, Reason: conditionVersion,
			Message: fmt.Sprintf("spec.version is %s and Quorate needs 3.5 or later, so etcd %s runs",
				cmp.Or(spec.Version, "not set"), seen.translation.Spec.Version),
		})
	}
	if seen.translation.Spec.Storage.Ephemeral {
		all = append(all, v1beta2.Condition{
			Type: conditionEphemeral, Status: metav1.ConditionTrue, Reason: conditionEphemeral,
			Message: "the data outlives a power cut but not the loss of its pods: for volumes, set spec.pod.persistentVolumeClaimSpec",
		})
	}
	return all
}

// dated keeps the times of the previous condition for as long as they are true.
func dated(c, previous v1beta2.Condition, now time.Time) v1beta2.Condition {
	c.LastTransitionTime, c.LastUpdateTime = previous.LastTransitionTime, previous.LastUpdateTime
	if c != previous {
		c.LastUpdateTime = now.UTC().Format(time.RFC3339)
	}
	if c.Status != previous.Status {
		c.LastTransitionTime = c.LastUpdateTime
	}
	return c
}

// conditionOf returns the condition of a type, or the zero one.
func conditionOf(status v1beta2.Status, conditionType string) v1beta2.Condition {
	if i := slices.IndexFunc(status.Conditions, func(c v1beta2.Condition) bool { return c.Type == conditionType }); i >= 0 {
		return status.Conditions[i]
	}
	return v1beta2.Condition{}
}
