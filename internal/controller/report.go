package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/plan"
	"github.com/quorate-io/quorate/internal/remote"
)

// report is the one place that turns an outcome into log lines, Events and status.
func (p *pass) report(ctx context.Context, result outcome) error {
	told := result.asTold()
	p.reportStep(result)

	m := p.memory
	// Bookkeeping does not make a ready cluster unready. The next pass, which comes at once, tells how it stands.
	if m.stepped && result.keepsBooks() && m.status.ObservedGeneration == p.resource.Generation &&
		meta.IsStatusConditionTrue(m.status.Conditions, v1alpha1.ConditionReady) {
		return nil
	}
	if state := told.Reason + ": " + told.Message; state != m.state {
		m.state, m.since = state, time.Now()
		if result.Step == nil { // a step has had its line
			ctrl.LoggerFrom(ctx).Info(told.Message, "reason", told.Reason)
		}
	}
	m.settled = told.Outlook == plan.Settled || told.Outlook == plan.Resting
	m.expectant = told.Summary.Backup.Reason == plan.BackupStarting || len(told.Routines) > 0 || told.Summary.Comparing
	if told.Outlook == plan.Settled {
		clear(m.affinities)
		clear(m.warnings)
	}

	status := p.status(told, result.blind)
	p.measure(told.Summary, status)
	stripped := p.resource.Status.ObservedGeneration <= 0
	if equality.Semantic.DeepEqual(status, m.status) && !stripped {
		return nil
	}
	// Steps come in bursts. While the conditions stand, the wording may wait for a later pass.
	if told.Outlook == plan.Working && sameVerdicts(status, m.status) && time.Since(m.reportedAt) < time.Second {
		return nil
	}
	update := &v1alpha1.EtcdCluster{
		TypeMeta:   metav1.TypeMeta{APIVersion: v1alpha1.GroupVersion.String(), Kind: "EtcdCluster"},
		ObjectMeta: metav1.ObjectMeta{Namespace: p.resource.Namespace, Name: p.resource.Name, UID: p.resource.UID},
		Status:     status,
	}
	patch, err := applyPatch(update)
	if err == nil {
		err = p.client.Status().Patch(ctx, update.DeepCopy(), patch, client.ForceOwnership)
	}
	if err != nil {
		return fmt.Errorf("writing the status: %w", err)
	}
	p.reportChanges(m.status, status)
	m.status, m.reportedAt = status, time.Now()
	return nil
}

func sameVerdicts(a, b v1alpha1.EtcdClusterStatus) bool {
	return a.ObservedGeneration == b.ObservedGeneration &&
		slices.EqualFunc(a.Conditions, b.Conditions, func(x, y metav1.Condition) bool { return x.Status == y.Status })
}

// asTold is the decision with what went wrong in carrying it out.
func (o outcome) asTold() plan.Decision {
	told := o.Decision
	for _, err := range []error{o.stepErr, o.upkeepErr} {
		blocked, isObstacle := errors.AsType[*obstacle](err)
		switch {
		// An object that is refused, such as a claim over a quota, is the likelier cause of a pod that has no place.
		case isObstacle && (told.Outlook != plan.Stalled || cluster.TroubleKind(told.Reason).Unplaced()):
			told.Outlook, told.Reason, told.Message = plan.Stalled, blocked.reason, blocked.message
		case err == nil || told.Outlook == plan.Stalled:
		case !overtaken(err):
			told.Outlook = plan.Working
			told.Message += " (" + strings.ReplaceAll(err.Error(), "\n", "; ") + ")"
		}
	}
	return told
}

// reportStep announces a step once, however often it has to be repeated.
func (p *pass) reportStep(result outcome) {
	p.memory.stepped = false
	if result.Step == nil {
		if result.Outlook == plan.Settled {
			p.memory.announced = ""
		}
		return
	}
	kind, message := corev1.EventTypeNormal, result.Message
	if err := result.stepErr; errors.Is(err, remote.ErrNotYet) || overtaken(err) {
		return
	} else if err != nil {
		kind, message = corev1.EventTypeWarning, fmt.Sprintf("failed: %s: %v", message, err)
	}
	if end, ends := result.Step.(plan.Conclude); ends && end.Failed || result.Reason == plan.Outvoted {
		kind = corev1.EventTypeWarning
	}
	if message == p.memory.announced {
		return
	}
	p.memory.announced, p.memory.stepped = message, result.stepErr == nil
	if !result.keepsBooks() {
		p.announce(kind, result.Reason, message)
	}
}

// keepsBooks reports whether the step only brought the record up to date.
func (o outcome) keepsBooks() bool {
	save, isSave := o.Step.(plan.Save)
	return isSave && save.Routine && o.stepErr == nil
}

// noNews are the reasons that a condition has in the ordinary course of things.
var noNews = []string{string(plan.NotAdmitting), string(plan.Asleep), plan.BackupStarting, certificatesCurrent}

// reportChanges gives an Event to each turn of a condition that a person would want to know of.
func (p *pass) reportChanges(before, after v1alpha1.EtcdClusterStatus) {
	for _, news := range []struct {
		condition string
		status    metav1.ConditionStatus
		kind      string
	}{
		{v1alpha1.ConditionReady, metav1.ConditionTrue, corev1.EventTypeNormal},
		{v1alpha1.ConditionAvailable, metav1.ConditionFalse, corev1.EventTypeWarning},
		{v1alpha1.ConditionStalled, metav1.ConditionTrue, corev1.EventTypeWarning},
		{v1alpha1.ConditionSpread, metav1.ConditionFalse, corev1.EventTypeWarning},
		{v1alpha1.ConditionDurable, metav1.ConditionFalse, corev1.EventTypeWarning},
		{v1alpha1.ConditionMaintained, metav1.ConditionFalse, corev1.EventTypeWarning},
		{v1alpha1.ConditionCertified, metav1.ConditionTrue, corev1.EventTypeNormal},
		{v1alpha1.ConditionBackedUp, metav1.ConditionTrue, corev1.EventTypeNormal},
		{v1alpha1.ConditionBackedUp, metav1.ConditionFalse, corev1.EventTypeWarning},
		{v1alpha1.ConditionRestored, metav1.ConditionTrue, corev1.EventTypeNormal},
		{v1alpha1.ConditionRestored, metav1.ConditionFalse, corev1.EventTypeWarning},
	} {
		was, is := meta.FindStatusCondition(before.Conditions, news.condition), meta.FindStatusCondition(after.Conditions, news.condition)
		if is == nil || is.Status != news.status || slices.Contains(noNews, is.Reason) {
			continue
		}
		if is.Reason == plan.BackupOnceDamaged {
			news.kind = corev1.EventTypeWarning
		}
		again := is.Type == v1alpha1.ConditionRestored && before.ClusterID != after.ClusterID
		if was == nil || was.Status != is.Status || was.Reason != is.Reason || again {
			p.announce(news.kind, is.Reason, is.Message)
		}
	}
	if n := p.resource.Spec.Replicas; n > 0 && n%2 == 0 && before.ObservedGeneration != after.ObservedGeneration {
		p.announce(corev1.EventTypeWarning, "EvenReplicas", fmt.Sprintf("%d voters tolerate no more failures than %d do", n, n-1))
	}
}

// logAction gives each action one line in the log, with its reason, and counts it.
func (p *pass) logAction(ctx context.Context, action, reason, message string, err error) {
	log := ctrl.LoggerFrom(ctx).WithValues("action", action, "reason", reason)
	if p.metrics.Acted(p.name(), action, err == nil); err != nil {
		log = log.WithValues("failure", err.Error())
	}
	log.Info(message)
}

func (p *pass) announce(kind, reason, message string) {
	// The recorder folds Events that differ only in their message into the first, so the action tells them apart.
	const maxAction, maxNote = 128, 1024
	p.events.Eventf(p.resource, nil, kind, reason, clip(message, maxAction), "%s", clip(message, maxNote))
}

func clip(text string, limit int) string {
	return strings.ToValidUTF8(text[:min(len(text), limit)], "")
}
