package coreos

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/coreos/v1beta2"
)

const (
	// finalizer holds a deleted translation until the translator has judged whether its data goes too.
	finalizer = v1alpha1.FinalizerPrefix + "coreos"
	// annotationCRD marks a translation. It holds the old CRD's UID, which shows whether that was deleted since.
	annotationCRD = "quorate.io/coreos-crd-uid"
	// annotationSelf holds the translation's own UID, which shows whether it is a copy restored from a backup.
	annotationSelf = "quorate.io/coreos-translation-uid"
	// annotationDetach, set to true on an old cluster, makes its translation a cluster like any other.
	annotationDetach = "quorate.io/detach"
)

// isTranslation reports whether a quorate.io EtcdCluster was made from an old one, even if it has lost its owner since.
func isTranslation(cluster client.Object) bool {
	if owner := metav1.GetControllerOf(cluster); owner != nil {
		return isOldKind(*owner) && owner.Name == cluster.GetName()
	}
	_, marked := cluster.GetAnnotations()[annotationCRD]
	return marked || controllerutil.ContainsFinalizer(cluster, finalizer)
}

func isOldKind(owner metav1.OwnerReference) bool {
	return owner.APIVersion == v1beta2.GroupVersion.String() && owner.Kind == v1beta2.ClusterKind.Kind
}

// dropStaleOwner makes room for old as the controller. An apply cannot remove a reference that a backup tool wrote.
func (t *translator) dropStaleOwner(ctx context.Context, old *v1beta2.EtcdCluster, cluster *v1alpha1.EtcdCluster) error {
	stale := func(owner metav1.OwnerReference) bool { return isOldKind(owner) && owner.UID != old.UID }
	if !slices.ContainsFunc(cluster.OwnerReferences, stale) {
		return nil
	}
	patch := client.MergeFromWithOptions(cluster.DeepCopy(), client.MergeFromWithOptimisticLock{})
	cluster.OwnerReferences = slices.DeleteFunc(cluster.OwnerReferences, stale)
	return t.writer.Patch(ctx, cluster, patch, fieldManager)
}

// release lets a deleted translation go, and in the same write keeps its data unless the user gave that up.
func (t *translator) release(ctx context.Context, old *v1beta2.EtcdCluster, cluster *v1alpha1.EtcdCluster) error {
	if !controllerutil.ContainsFinalizer(cluster, finalizer) {
		return nil
	}
	// The CRD is read after old: had its deletion taken old away, this read would show it.
	crd, err := t.findCRD(ctx)
	if err != nil {
		return err
	}
	patch := client.MergeFromWithOptions(cluster.DeepCopy(), client.MergeFromWithOptimisticLock{})
	if dataGivenUp(crd, old, cluster) {
		controllerutil.RemoveFinalizer(cluster, v1alpha1.FinalizerMigration) // the old pods go too, so there is no source to leave
	} else {
		cluster.Spec.Storage.WhenDeleted = v1alpha1.Retain
	}
	controllerutil.RemoveFinalizer(cluster, finalizer)
	return client.IgnoreNotFound(t.writer.Patch(ctx, cluster, patch, fieldManager))
}

// detach cuts every tie in one write, and then says so.
func (t *translator) detach(ctx context.Context, old *v1beta2.EtcdCluster, cluster *v1alpha1.EtcdCluster) error {
	if cluster == nil {
		return &obstacle{reason: "NothingToDetach", message: "there is no translation, and none is made while the annotation " + annotationDetach + " is true"}
	}
	if isTranslation(cluster) && cluster.DeletionTimestamp == nil {
		patch := client.MergeFromWithOptions(cluster.DeepCopy(), client.MergeFromWithOptimisticLock{})
		cluster.OwnerReferences, cluster.Spec.Storage.WhenDeleted = slices.DeleteFunc(cluster.OwnerReferences, isOldKind), v1alpha1.Retain
		delete(cluster.Annotations, annotationCRD)
		delete(cluster.Annotations, annotationSelf)
		controllerutil.RemoveFinalizer(cluster, finalizer)
		if err := t.writer.Patch(ctx, cluster, patch, fieldManager); err != nil {
			return err
		}
	}
	return &obstacle{reason: detached, message: "etcdclusters.quorate.io/" + old.Name + " stands by itself and keeps its data, and this object can be deleted"}
}

const detached = "Detached"

// dataGivenUp reports whether a translation is being deleted because someone deleted the old object itself.
// crd and old are nil if they do not exist.
func dataGivenUp(crd *metav1.PartialObjectMetadata, old *v1beta2.EtcdCluster, cluster *v1alpha1.EtcdCluster) bool {
	if crd == nil || crd.DeletionTimestamp != nil || cluster.Annotations[annotationCRD] != string(crd.UID) {
		return false
	}
	if self, ok := cluster.Annotations[annotationSelf]; ok && self != string(cluster.UID) {
		// A restored copy names an owner that is gone, so the garbage collector deletes it on sight.
		return false
	}
	if old == nil || old.DeletionTimestamp != nil {
		return true
	}
	owner := metav1.GetControllerOf(cluster)
	return owner != nil && owner.UID != old.UID
}

func (t *translator) findCRD(ctx context.Context) (*metav1.PartialObjectMetadata, error) {
	return find(ctx, t.reader, client.ObjectKey{Name: v1beta2.CRDName}, &metav1.PartialObjectMetadata{
		TypeMeta: metav1.TypeMeta{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition"},
	})
}
