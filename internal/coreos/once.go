package coreos

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/coreos/v1beta2"
)

// annotationRestored, on an old cluster, names the restores that it has had. An old restore names no cluster ID,
// so one that is applied again, with its status lost, looks like a new one. Ours is kept too, in case either is lost.
const annotationRestored = "quorate.io/restored"

// repeats reports whether the snapshot was restored before this old restore was made.
func (x *restore) repeats() bool {
	if x.ours == nil {
		return x.cluster != nil && slices.Contains(strings.Fields(x.cluster.Annotations[annotationRestored]), x.name)
	}
	ready := meta.FindStatusCondition(x.ours.Status.Conditions, v1alpha1.ConditionReady)
	return x.ours.Status.Phase == v1alpha1.RestoreComplete && ready != nil && !ready.LastTransitionTime.After(x.old.CreationTimestamp.Time)
}

// refusal is no success, since the object under that name may be a newer snapshot by now.
func refusal(cluster client.ObjectKey, name, because string) v1beta2.RestoreStatus {
	return v1beta2.RestoreStatus{Reason: fmt.Sprintf("%s, so nothing is done. If you mean it, delete this, and apply it anew after: "+
		"kubectl -n %s annotate etcd %s %s- && kubectl -n %[2]s delete --ignore-not-found qer %[5]s", because, cluster.Namespace, cluster.Name, annotationRestored, name)}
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
