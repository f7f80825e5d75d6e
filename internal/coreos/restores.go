package coreos

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/coreos/v1beta2"
)

// These are on a restore of ours: the old one that it runs for, and the snapshot as that named it.
const (
	annotationAskedBy  = "quorate.io/coreos-restore"
	annotationSnapshot = "quorate.io/coreos-snapshot"
)

// restores carries out each old EtcdRestore as one of ours, which verifies the snapshot before it touches the cluster.
type restores struct{ clients }

// restore is an old one, with what it is about. Ours goes once it has failed, so that it can be tried again.
type restore struct {
	old     *v1beta2.EtcdRestore
	spec    v1beta2.RestoreSpec
	ignored []string
	cluster *v1beta2.EtcdCluster
	// name stands for the snapshot and the cluster, and is that of ours.
	name string
	ours *v1alpha1.EtcdRestore
}

func (r restores) pass(ctx context.Context, key client.ObjectKey) (next time.Duration, err error) {
	old, err := find(ctx, r.oldAPI, key, &v1beta2.EtcdRestore{})
	if err != nil {
		return 0, err
	} else if old == nil || old.DeletionTimestamp != nil {
		return 0, r.abandon(ctx, key, "")
	}
	x := &restore{old: old}
	if x.spec, x.ignored, err = v1beta2.Decode[v1beta2.RestoreSpec](old.Spec); err != nil {
		return 0, r.record(ctx, old, v1beta2.RestoreStatus{Reason: "the spec cannot be read: " + err.Error()})
	}
	key.Name = cmp.Or(x.spec.EtcdCluster.Name, old.Name)
	if x.cluster, err = find(ctx, r.oldAPI, key, &v1beta2.EtcdCluster{}); err != nil {
		return 0, err
	}
	s := x.spec.Stores
	x.name = nameAfter(key.Name, fmt.Sprint(key.Name, "/", s.S3.Path, s.ABS.Path, s.GCS.Path, s.OSS.Path))
	if x.ours, err = find(ctx, r.reader, client.ObjectKey{Namespace: key.Namespace, Name: x.name}, &v1alpha1.EtcdRestore{}); err != nil {
		return 0, err
	}

	if err := r.abandon(ctx, client.ObjectKeyFromObject(old), x.name); err != nil {
		return 0, err
	}

	status := old.Status
	if !ended(status) {
		status, err = r.advance(ctx, x, key)
		if flaw, isFlaw := errors.AsType[*obstacle](err); isFlaw && flaw.outside {
			status.Message = flaw.message
		} else if isFlaw {
			status.Reason = flaw.message
		} else if err != nil {
			return 0, err
		}
	}
	if status.Succeeded {
		if err := r.remember(ctx, x); err != nil {
			return 0, err
		}
	}
	if err := r.record(ctx, old, status); err != nil || !ended(status) {
		return retryPeriod, err
	}
	if x.ours != nil && x.ours.Status.Phase == v1alpha1.RestoreFailed && !ended(old.Status) {
		return 0, client.IgnoreNotFound(r.writer.Delete(ctx, x.ours, client.Preconditions{UID: &x.ours.UID}))
	}
	return 0, nil
}

func ended(status v1beta2.RestoreStatus) bool { return status.Succeeded || status.Reason != "" }

func (r restores) advance(ctx context.Context, x *restore, key client.ObjectKey) (status v1beta2.RestoreStatus, err error) {
	switch {
	case x.repeats():
		return refusal(key, x.name, "a snapshot of this name was restored before"), nil
	case x.ours != nil && isOver(x.ours):
		return mirrorRestore(x.ours), nil
	}
	where, err := r.locate(ctx, x.old, x.spec.BackupStorageType, x.spec.Stores)
	if err != nil {
		return status, err
	}
	if where.credentials != nil {
		where.Store.CredentialsSecret = v1alpha1.ObjectName(x.name + "-store")
		if err := r.keepCopy(ctx, secretCopy{x.name + "-store", where.credentials}, x.old, v1beta2.RestoreKind); err != nil {
			return status, err
		}
	}
	snapshot, err := json.Marshal(where.Snapshot)
	if err != nil {
		return status, err
	} else if x.ours != nil && x.ours.Annotations[annotationSnapshot] != string(snapshot) {
		return mirrorRestore(x.ours), r.callOff(ctx, x.ours)
	} else if x.ours != nil {
		return mirrorRestore(x.ours), nil
	}
	translation, err := find(ctx, r.reader, key, &v1alpha1.EtcdCluster{})
	switch {
	case err != nil || x.cluster == nil || translation == nil || !isTranslation(translation) || !inScope(x.cluster) || !hasServed(translation):
		return v1beta2.RestoreStatus{Message: "waiting for etcdclusters.etcd.database.coreos.com/" + key.Name + " to be translated and to have served"}, err
	case translation.Spec.Migration != nil && x.old.CreationTimestamp.Before(&translation.CreationTimestamp):
		return refusal(key, x.name, "this was there before the old operator's pods were taken over, and may have run"), r.remember(ctx, x)
	}
	if len(x.ignored) > 0 {
		r.events.Eventf(x.old, nil, corev1.EventTypeWarning, conditionIgnored, "Translate", "%.900s", ignoring(x.ignored))
	}
	// It is the cluster's, so that its outcome is still there for an old restore that is deleted and applied again.
	metadata := ownedBy(x.cluster, v1beta2.ClusterKind, x.name)
	metadata.Annotations = map[string]string{annotationAskedBy: x.old.Name, annotationSnapshot: string(snapshot)}
	err = r.writer.Create(ctx, &v1alpha1.EtcdRestore{ObjectMeta: metadata, Spec: v1alpha1.EtcdRestoreSpec{
		Cluster: v1alpha1.ObjectName(key.Name), ReplaceClusterID: v1alpha1.ClusterID(translation.Status.ClusterID), Snapshot: &where.Snapshot,
	}})
	if apierrors.IsInvalid(err) {
		err = invalid("the translation was refused: " + err.Error())
	}
	return v1beta2.RestoreStatus{Message: "runs as etcdrestores.quorate.io/" + x.name}, err
}

// abandon calls off what runs for an old restore, but for the one that it still asks for.
func (r restores) abandon(ctx context.Context, old client.ObjectKey, wanted string) error {
	var all v1alpha1.EtcdRestoreList
	err := r.reader.List(ctx, &all, client.InNamespace(old.Namespace))
	for _, ours := range all.Items {
		if ours.Annotations[annotationAskedBy] == old.Name && ours.Name != wanted && !isOver(&ours) {
			err = errors.Join(err, r.callOff(ctx, &ours))
		}
	}
	return err
}

// callOff leaves one that is behind its fence, since that goes on regardless and its outcome is to be remembered.
func (r restores) callOff(ctx context.Context, ours *v1alpha1.EtcdRestore) error {
	cluster, err := find(ctx, r.reader, client.ObjectKey{Namespace: ours.Namespace, Name: string(ours.Spec.Cluster)}, &v1alpha1.EtcdCluster{})
	if err != nil || cluster != nil && (cluster.Status.ClusterID != string(ours.Spec.ReplaceClusterID) || availability(cluster) == "Switching") {
		return err
	}
	return client.IgnoreNotFound(r.writer.Delete(ctx, ours, client.Preconditions{ResourceVersion: &ours.ResourceVersion}))
}

// askedBy brings a pass for an old restore that was deleted while the operator was down.
func askedBy(_ context.Context, ours client.Object) []ctrl.Request {
	if name := ours.GetAnnotations()[annotationAskedBy]; name != "" {
		return []ctrl.Request{{NamespacedName: client.ObjectKey{Namespace: ours.GetNamespace(), Name: name}}}
	}
	return nil
}

func isOver(ours *v1alpha1.EtcdRestore) bool {
	return ours.Status.Phase == v1alpha1.RestoreComplete || ours.Status.Phase == v1alpha1.RestoreFailed
}

func availability(cluster *v1alpha1.EtcdCluster) (reason string) {
	if available := meta.FindStatusCondition(cluster.Status.Conditions, v1alpha1.ConditionAvailable); available != nil {
		return available.Reason
	}
	return ""
}

func hasServed(cluster *v1alpha1.EtcdCluster) bool {
	return cluster.Status.ClusterID != "" && availability(cluster) != "" && availability(cluster) != "Creating" && !migrating(cluster)
}

func mirrorRestore(ours *v1alpha1.EtcdRestore) v1beta2.RestoreStatus {
	message := "runs as etcdrestores.quorate.io/" + ours.Name
	if ready := meta.FindStatusCondition(ours.Status.Conditions, v1alpha1.ConditionReady); ready != nil {
		message = ready.Message
	}
	if ours.Status.Phase == v1alpha1.RestoreFailed {
		return v1beta2.RestoreStatus{Reason: message}
	}
	return v1beta2.RestoreStatus{Succeeded: ours.Status.Phase == v1alpha1.RestoreComplete, Message: message}
}

func (r restores) record(ctx context.Context, old *v1beta2.EtcdRestore, status v1beta2.RestoreStatus) error {
	if status == old.Status || ended(old.Status) {
		return nil
	}
	next := old.DeepCopy()
	if next.Status = status; status.Reason != "" {
		r.events.Eventf(old, nil, corev1.EventTypeWarning, "RestoreFailed", "Restore", "%.900s", status.Reason)
	}
	return r.oldAPI.Patch(ctx, next, client.MergeFromWithOptions(old, client.MergeFromWithOptimisticLock{}))
}
