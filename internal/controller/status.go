package controller

import (
	"fmt"
	"math/bits"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/plan"
)

// status holds nothing that ticks, so that a cluster at rest causes no write.
func (p *pass) status(d plan.Decision, blind bool) v1alpha1.EtcdClusterStatus {
	status := v1alpha1.EtcdClusterStatus{
		ObservedGeneration: p.resource.Generation,
		Selector:           v1alpha1.LabelCluster + "=" + p.resource.Name,
		Replicas:           int32(d.Summary.Voters), ReadyReplicas: int32(d.Summary.Serving),
		Conditions: slices.Clone(p.memory.status.Conditions),
	}
	set := conditionSetter(&status.Conditions, p.resource.Generation)
	setOutlook(set, d.Outlook, d.Reason, d.Message)
	state, reason, message := availability(d.Summary, blind)
	set(v1alpha1.ConditionAvailable, state, reason, message)
	switch backup := d.Summary.Backup; {
	case p.resource.Spec.Backup == nil:
		meta.RemoveStatusCondition(&status.Conditions, v1alpha1.ConditionBackedUp)
	case blind:
		set(v1alpha1.ConditionBackedUp, state, reason, message)
	default:
		set(v1alpha1.ConditionBackedUp, backedUp(backup.State), backup.Reason, backup.Message)
	}
	if blind || p.record == nil {
		return status
	}

	if d.Summary.Crowding == "" {
		set(v1alpha1.ConditionSpread, metav1.ConditionTrue, "Spread", "no voters share a node or zone that they need not share")
	} else {
		set(v1alpha1.ConditionSpread, metav1.ConditionFalse, "Crowded", d.Summary.Crowding)
	}
	if p.resource.Spec.Storage.Ephemeral || slices.ContainsFunc(p.record.Members, func(m cluster.Member) bool { return m.Ephemeral }) {
		set(v1alpha1.ConditionDurable, metav1.ConditionFalse, "EphemeralStorage", "the data outlives a power cut, but not the loss of a majority of its pods")
	} else {
		set(v1alpha1.ConditionDurable, metav1.ConditionTrue, "PersistentStorage", "every member keeps its data on a claim")
	}
	if neglect := d.Summary.Neglect; neglect == nil {
		set(v1alpha1.ConditionMaintained, metav1.ConditionTrue, "Maintained", "no defragmentation or comparison is held up")
	} else {
		set(v1alpha1.ConditionMaintained, metav1.ConditionFalse, string(neglect.Kind), neglect.Message)
	}
	state, reason, message = p.certified()
	set(v1alpha1.ConditionCertified, state, reason, message)
	setIfApt := func(condition string) {
		if set(condition, state, reason, message); reason == "" {
			meta.RemoveStatusCondition(&status.Conditions, condition)
		}
	}
	state, reason, message = p.restored()
	setIfApt(v1alpha1.ConditionRestored)
	state, reason, message = p.migrated(d)
	setIfApt(v1alpha1.ConditionMigrated)
	status.Backup, status.Recovery, status.LastRestore = p.backupStatus(), recoveryStatus(d.Summary.Recovery), p.lastRestore()
	status.ClusterID, status.Version = idText(p.record.ClusterID), p.record.Versions.Running.String()
	if size := p.record.VolumeSize; size > 0 {
		status.VolumeSize = resource.NewQuantity(size, resource.BinarySI)
	}
	for _, m := range d.Summary.Members {
		status.Members = append(status.Members, p.memberStatus(m))
	}
	return status
}

type setCondition func(condition string, state metav1.ConditionStatus, reason, message string)

func conditionSetter(conditions *[]metav1.Condition, generation int64) setCondition {
	return func(condition string, state metav1.ConditionStatus, reason, message string) {
		meta.SetStatusCondition(conditions, metav1.Condition{
			Type: condition, Status: state, Reason: reason, Message: clip(message, 8<<10), ObservedGeneration: generation,
		})
	}
}

// setOutlook sets the three conditions that kstatus reads.
func setOutlook(set setCondition, outlook plan.Outlook, reason, message string) {
	set(v1alpha1.ConditionReady, truth(outlook == plan.Settled), reason, message)
	for _, c := range []struct {
		condition string
		outlook   plan.Outlook
	}{{v1alpha1.ConditionReconciling, plan.Working}, {v1alpha1.ConditionStalled, plan.Stalled}} {
		if outlook == c.outlook {
			set(c.condition, metav1.ConditionTrue, reason, message)
		} else {
			set(c.condition, metav1.ConditionFalse, "Not"+c.condition, "")
		}
	}
}

func availability(sum plan.Summary, blind bool) (state metav1.ConditionStatus, reason, message string) {
	if blind {
		return metav1.ConditionUnknown, "NotObserved", "the operator cannot look at the members"
	}
	reason = string(sum.Availability)
	switch sum.Availability {
	case plan.Quorate:
		return metav1.ConditionTrue, reason, "a majority of the voters serve"
	case plan.OutOfReach:
		return metav1.ConditionUnknown, reason, "the pods are marked ready, and the operator cannot reach them"
	case plan.NoEndpoints:
		return metav1.ConditionFalse, reason, "the voters have quorum, but no pod is ready, so the client Service leads nowhere"
	case plan.NotAdmitting:
		return metav1.ConditionFalse, reason, "no client is let in until the cluster is founded, and enough members vote"
	case plan.Switching:
		return metav1.ConditionFalse, reason, "clients are shut out until the new members take over"
	case plan.Asleep:
		return metav1.ConditionFalse, reason, "spec.hibernate is set"
	default:
		return metav1.ConditionFalse, reason, fmt.Sprintf("fewer than %d of %d voters reach each other", cluster.Majority(sum.Voters), sum.Voters)
	}
}

func (p *pass) memberStatus(m plan.MemberSummary) v1alpha1.MemberStatus {
	status := v1alpha1.MemberStatus{Name: m.Name, ID: idText(m.ID), Role: string(m.Role), Health: string(m.Health), Message: m.Detail}
	pod := p.pod(m.Name)
	if pod == nil {
		return status
	}
	status.Node = pod.Spec.NodeName
	if report := p.reports[pod.UID]; report != nil && report.Etcd != nil {
		status.Version = report.Etcd.Version.String()
		status.Size = resource.NewQuantity(roundUp(report.Etcd.Size), resource.BinarySI)
	}
	return status
}

// roundUp keeps four significant bits, and whole mebibytes, so that a growing database seldom changes the status.
func roundUp(size int64) int64 {
	unit := int64(1) << max(20, bits.Len64(uint64(size))-4)
	return (size + unit - 1) / unit * unit
}

func idText(id cluster.ID) string {
	if id == 0 {
		return ""
	}
	return id.String()
}

func truth(holds bool) metav1.ConditionStatus {
	if holds {
		return metav1.ConditionTrue
	}
	return metav1.ConditionFalse
}
