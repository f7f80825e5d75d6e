package coreos

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/coreos/task"
	"github.com/quorate-io/quorate/internal/coreos/v1beta2"
	"github.com/quorate-io/quorate/internal/render"
)

const (
	oldFinalizer = "backup-operator-periodic"
	// secretPatience lets a Secret that is applied together with a backup arrive, and podPatience a pod's image.
	secretPatience = 10 * time.Second
	podPatience    = 3 * time.Minute
)

// backups runs each old EtcdBackup in a pod of its namespace, so that the operator dials no user's store.
type backups struct {
	clients
	settings render.Settings
}

func (b backups) pass(ctx context.Context, key client.ObjectKey) (next time.Duration, err error) {
	old, err := find(ctx, b.oldAPI, key, &v1beta2.EtcdBackup{})
	if err != nil || old == nil {
		return 0, err
	}
	if free := old.DeepCopy(); controllerutil.RemoveFinalizer(free, oldFinalizer) {
		return 0, client.IgnoreNotFound(b.oldAPI.Patch(ctx, free, client.MergeFromWithOptions(old, client.MergeFromWithOptimisticLock{})))
	}
	spec, ignored, specErr := v1beta2.Decode[v1beta2.BackupSpec](old.Spec)
	pod, err := find(ctx, b.reader, client.ObjectKey{Namespace: key.Namespace, Name: nameAfter(old.Name, string(old.UID))}, &corev1.Pod{})
	if err != nil || old.DeletionTimestamp != nil {
		return 0, err
	} else if pod != nil {
		return retryPeriod / 2, b.collect(ctx, old, pod, timeoutOf(spec))
	}

	interval := time.Duration(spec.BackupPolicy.BackupIntervalInSecond) * time.Second
	if interval <= 0 && (old.Status.Succeeded || old.Status.Reason != "") {
		return 0, nil
	}
	last, err := time.Parse(time.RFC3339, cmp.Or(old.Status.LastAttemptDate, old.Status.LastSuccessDate))
	if err != nil {
		last = old.CreationTimestamp.Time
	}
	due := time.Until(last.Add(interval))

	// A flaw is told at once, and not an interval later.
	save, copies, err := b.prepare(ctx, old, spec, specErr)
	if err == nil && due <= 0 {
		if len(ignored) > 0 && old.Status.LastAttemptDate == "" {
			b.events.Eventf(old, nil, corev1.EventTypeWarning, conditionIgnored, "Translate", "%.900s", ignoring(ignored))
		}
		due, err = retryPeriod/2, b.start(ctx, old, save, copies)
	}
	flaw, isFlaw := errors.AsType[*obstacle](err)
	switch {
	case !isFlaw:
		return due, err
	case flaw.outside && time.Since(old.CreationTimestamp.Time) < secretPatience:
		return retryPeriod, nil
	}
	return secretsPeriod, b.record(ctx, old, func(s *v1beta2.BackupStatus) { s.Succeeded, s.Reason = false, flaw.message })
}

func timeoutOf(spec v1beta2.BackupSpec) time.Duration {
	return cmp.Or(time.Duration(max(0, spec.BackupPolicy.TimeoutInSecond))*time.Second, time.Minute)
}

func (b backups) prepare(ctx context.Context, old *v1beta2.EtcdBackup, spec v1beta2.BackupSpec, specErr error) (save task.Save, copies []secretCopy, err error) {
	policy, stem := spec.BackupPolicy, nameAfter(old.Name, string(old.UID))
	switch {
	case specErr != nil:
		return save, nil, invalid("the spec cannot be read: " + specErr.Error())
	case len(spec.EtcdEndpoints) == 0:
		return save, nil, invalid("etcdEndpoints is empty")
	case policy.BackupIntervalInSecond < 0 || policy.MaxBackups < 0:
		return save, nil, invalid("backupPolicy.backupIntervalInSecond and maxBackups must not be negative")
	}
	where, err := b.locate(ctx, old, spec.StorageType, spec.Stores)
	if err != nil {
		return save, nil, err
	}
	save = task.Save{
		Namespace: old.Namespace, File: cluster.File{Store: render.StoreOf(where.Store), Key: where.File},
		Timeout: timeoutOf(spec), Periodic: policy.BackupIntervalInSecond > 0, Keep: policy.MaxBackups,
	}
	if where.credentials != nil {
		save.File.Store.CredentialsSecret, copies = stem+"-store", append(copies, secretCopy{stem + "-store", where.credentials})
	}
	scheme := "http://"
	if spec.ClientTLSSecret != "" {
		pair, err := b.readPair(ctx, old.Namespace, "clientTLSSecret", spec.ClientTLSSecret, "etcd-client")
		if err != nil {
			return save, nil, err
		}
		scheme, save.Source.ClientSecret, copies = "https://", stem+"-client", append(copies, secretCopy{stem + "-client", pair})
	}
	for i, endpoint := range spec.EtcdEndpoints {
		if !strings.Contains(endpoint, "://") {
			spec.EtcdEndpoints[i] = scheme + endpoint
		}
	}
	save.Source.Endpoints = strings.Join(spec.EtcdEndpoints, ",")
	return save, copies, nil
}

func (b backups) start(ctx context.Context, old *v1beta2.EtcdBackup, save task.Save, copies []secretCopy) error {
	for _, secret := range copies {
		if err := b.keepCopy(ctx, secret, old, v1beta2.BackupKind); err != nil {
			return err
		}
	}
	text, err := json.Marshal(save)
	if err != nil {
		return err
	}
	meta := ownedBy(old, v1beta2.BackupKind, nameAfter(old.Name, string(old.UID)))
	err = b.writer.Create(ctx, b.settings.Errand(meta, task.Role, string(text), save.File.Store, save.Source.ClientSecret))
	if apierrors.IsInvalid(err) || apierrors.IsForbidden(err) {
		return &obstacle{reason: "PodRefused", outside: true, message: "Kubernetes refuses the backup's pod: " + err.Error()}
	}
	return err
}

// collect puts the outcome of a pod that has ended, or never will, into the status, and then deletes it.
func (b backups) collect(ctx context.Context, old *v1beta2.EtcdBackup, pod *corev1.Pod, timeout time.Duration) error {
	var state corev1.ContainerState
	if len(pod.Status.ContainerStatuses) > 0 {
		state = pod.Status.ContainerStatuses[0].State
	}
	var result task.Result
	switch ended := state.Terminated; {
	case pod.DeletionTimestamp != nil:
		return nil
	case ended != nil && json.Unmarshal([]byte(ended.Message), &result) == nil:
	case ended != nil:
		result.Failure = fmt.Sprintf("its pod ended with %s: %.500s", ended.Reason, ended.Message)
	case pod.Status.Phase == corev1.PodFailed:
		result.Failure = "its pod failed: " + pod.Status.Message
	case time.Since(pod.CreationTimestamp.Time) < timeout+podPatience:
		return nil
	case state.Waiting != nil:
		result.Failure = "its pod did not start: " + cmp.Or(state.Waiting.Message, state.Waiting.Reason)
	default:
		result.Failure = "its pod found no node, or its node has stopped"
	}
	err := b.record(ctx, old, func(s *v1beta2.BackupStatus) {
		s.Succeeded, s.Reason, s.LastAttemptDate = result.Failure == "", result.Failure, pod.CreationTimestamp.UTC().Format(time.RFC3339)
		if result.Revision != 0 {
			s.EtcdRevision, s.EtcdVersion, s.LastSuccessDate = result.Revision, result.Version.String(), state.Terminated.FinishedAt.UTC().Format(time.RFC3339)
		}
	})
	if err != nil {
		return err
	}
	// With no grace, since a pod on a dead node would hold its name for ever.
	return client.IgnoreNotFound(b.writer.Delete(ctx, pod, client.Preconditions{UID: &pod.UID}, client.GracePeriodSeconds(0)))
}

func (b backups) record(ctx context.Context, old *v1beta2.EtcdBackup, edit func(*v1beta2.BackupStatus)) error {
	next := old.DeepCopy()
	if edit(&next.Status); next.Status == old.Status {
		return nil
	}
	if next.Status.Reason != "" && next.Status.Reason != old.Status.Reason {
		b.events.Eventf(old, nil, corev1.EventTypeWarning, "BackupFailed", "Save", "%.900s", next.Status.Reason)
	}
	return b.oldAPI.Patch(ctx, next, client.MergeFromWithOptions(old, client.MergeFromWithOptimisticLock{}))
}
