package coreos

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/coreos/v1beta2"
)

// annotationRestored, on an old cluster, names the restores that it has had. An old restore names no cluster ID,
// so nothing else tells one that is applied again, with its status lost, from a new one.
const annotationRestored = "quorate.io/restored"

// restores carries out each old EtcdRestore as one of ours, which verifies the snapshot before it touches the cluster.
type restores struct{ clients }

// restore is an old one, with what it is about. Ours lasts only while it runs.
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
	if err != nil || old == nil || old.DeletionTimestamp != nil {
		return 0, err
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
	if x.ours != nil && (x.ours.Status.Phase == v1alpha1.RestoreComplete || x.ours.Status.Phase == v1alpha1.RestoreFailed) && !ended(old.Status) {
		return 0, client.IgnoreNotFound(r.writer.Delete(ctx, x.ours, client.Preconditions{UID: &x.ours.UID}))
	}
	return 0, nil
}

func ended(status v1beta2.RestoreStatus) bool { return status.Succeeded || status.Reason != "" }

func (r restores) advance(ctx context.Context, x *restore, key client.ObjectKey) (status v1beta2.RestoreStatus, err error) {
	if x.ours != nil && (x.ours.Status.Phase == v1alpha1.RestoreComplete || x.ours.Status.Phase == v1alpha1.RestoreFailed) {
		return mirrorRestore(x.ours), nil
	}
	if x.ours == nil && x.cluster != nil && slices.Contains(strings.Fields(x.cluster.Annotations[annotationRestored]), x.name) {
		return v1beta2.RestoreStatus{Succeeded: true, Message: fmt.Sprintf("this snapshot was restored before, and is not restored again. "+
			"If you mean it, apply this anew after: kubectl -n %s annotate etcd %s %s-", key.Namespace, key.Name, annotationRestored)}, nil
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
	if x.ours != nil {
		return mirrorRestore(x.ours), nil
	}
	translation, err := find(ctx, r.reader, key, &v1alpha1.EtcdCluster{})
	if err != nil || x.cluster == nil || translation == nil || !hasServed(translation) {
		return v1beta2.RestoreStatus{Message: "waiting for etcdclusters.etcd.database.coreos.com/" + key.Name + " to exist and to have served"}, err
	}
	if len(x.ignored) > 0 {
		r.events.Eventf(x.old, nil, corev1.EventTypeWarning, conditionIgnored, "Translate", "%.900s", ignoring(x.ignored))
	}
	// It is the cluster's, so that its outcome is still there for an old restore that is deleted and applied again.
	err = r.writer.Create(ctx, &v1alpha1.EtcdRestore{ObjectMeta: ownedBy(x.cluster, v1beta2.ClusterKind, x.name), Spec: v1alpha1.EtcdRestoreSpec{
		Cluster: v1alpha1.ObjectName(key.Name), ReplaceClusterID: v1alpha1.ClusterID(translation.Status.ClusterID), Snapshot: &where.Snapshot,
	}})
	if apierrors.IsInvalid(err) {
		err = invalid("the translation was refused: " + err.Error())
	}
	return v1beta2.RestoreStatus{Message: "runs as etcdrestores.quorate.io/" + x.name}, err
}

func hasServed(cluster *v1alpha1.EtcdCluster) bool {
	available := meta.FindStatusCondition(cluster.Status.Conditions, v1alpha1.ConditionAvailable)
	return cluster.Status.ClusterID != "" && available != nil && available.Reason != "Creating" && !migrating(cluster)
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

// remember also notes a restore that the old operator has finished.
func (r restores) remember(ctx context.Context, x *restore) error {
	if x.cluster == nil {
		return nil
	}
	had := strings.Fields(x.cluster.Annotations[annotationRestored])
	if slices.Contains(had, x.name) || x.old.Status.Succeeded && x.old.Status.Message != "" {
		return nil // the second is one of ours, which the user has had forgotten
	}
	patch := client.MergeFromWithOptions(x.cluster.DeepCopy(), client.MergeFromWithOptimisticLock{})
	metav1.SetMetaDataAnnotation(&x.cluster.ObjectMeta, annotationRestored, strings.Join(append(had, x.name), " "))
	return r.oldAPI.Patch(ctx, x.cluster, patch)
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
