package coreos

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/coreos/v1beta2"
)

const (
	// labelMember is on the old operator's pods alone.
	labelMember = "etcd_node"
	// annotationRetire, set to false, keeps the old pods a majority.
	annotationRetire = "quorate.io/retire-source"
)

// migrating reports whether a translation is yet to take over from the old operator's pods.
func migrating(cluster *v1alpha1.EtcdCluster) bool {
	return cluster != nil && cluster.Spec.Migration != nil && isTranslation(cluster) &&
		!meta.IsStatusConditionTrue(cluster.Status.Conditions, v1alpha1.ConditionMigrated)
}

// takeOver returns the migration that moves the old operator's pods, if it left any, and deletes them once ours serve their data.
// Once there is a migration it stays in the spec, since taking it out would call it off.
func (t *translator) takeOver(ctx context.Context, old *v1beta2.EtcdCluster, spec v1beta2.Spec, current *v1alpha1.EtcdCluster) (*v1alpha1.Migration, error) {
	if current != nil && current.Spec.Migration == nil {
		return nil, nil
	}
	selector, err := labels.Parse(fmt.Sprintf("%s=%s,!%s,!%s", labelCluster, old.Name, v1alpha1.LabelCluster, v1alpha1.LabelLeftBy))
	if err != nil {
		return nil, invalid("metadata.name is unfit for a label: " + err.Error())
	}
	var pods corev1.PodList
	if err := t.reader.List(ctx, &pods, client.InNamespace(old.Namespace), client.MatchingLabelsSelector{Selector: selector}); err != nil {
		return nil, fmt.Errorf("look for the old operator's pods: %w", err)
	}
	members := slices.DeleteFunc(slices.Clone(pods.Items), func(pod corev1.Pod) bool { return pod.Labels[labelMember] == "" })

	migration, static, scheme := &v1alpha1.Migration{RetireSource: old.Annotations[annotationRetire] != "false"}, spec.TLS.Static, "http"
	if static.OperatorSecret != "" {
		migration.ClientSecret, scheme = v1alpha1.ObjectName(old.Name+operatorCopy), "https"
	}
	if static.Member.PeerSecret != "" {
		migration.PeerSecret = v1alpha1.ObjectName(old.Name + peerCopy)
	}
	for _, pod := range members {
		if pod.Status.Phase == corev1.PodRunning {
			migration.Endpoints = append(migration.Endpoints, fmt.Sprintf("%s://%s.%s.%s.svc:2379", scheme, pod.Name, old.Name, old.Namespace))
		}
	}
	switch {
	case current == nil && len(migration.Endpoints) == 0:
		return nil, t.checkNoRemains(ctx, old, pods.Items, selector)
	case current == nil:
		return migration, nil
	}
	// While any of them may answer, the endpoints are left as they are.
	if had := current.Spec.Migration.Endpoints; len(migration.Endpoints) == 0 || slices.ContainsFunc(had, func(e string) bool { return slices.Contains(migration.Endpoints, e) }) {
		migration.Endpoints = had
	}
	if !migrating(current) && meta.IsStatusConditionTrue(current.Status.Conditions, v1alpha1.ConditionAvailable) {
		for _, pod := range members {
			err = errors.Join(err, client.IgnoreNotFound(t.writer.Delete(ctx, &pod, client.Preconditions{UID: &pod.UID})))
		}
	}
	return migration, err
}

// checkNoRemains keeps an empty cluster from taking the place of stopped pods, or of claims, that may hold the only copy of the data.
func (t *translator) checkNoRemains(ctx context.Context, old *v1beta2.EtcdCluster, pods []corev1.Pod, selector labels.Selector) error {
	var theirs, ours corev1.PersistentVolumeClaimList
	err := errors.Join(
		t.reader.List(ctx, &theirs, client.InNamespace(old.Namespace), client.MatchingLabelsSelector{Selector: selector}),
		t.reader.List(ctx, &ours, client.InNamespace(old.Namespace), client.MatchingLabels{v1alpha1.LabelCluster: old.Name}))
	// Those of a deleted namesake are about to go.
	claims := slices.DeleteFunc(theirs.Items, func(claim corev1.PersistentVolumeClaim) bool { return claim.DeletionTimestamp != nil })
	var example string
	switch {
	case err != nil:
		return err
	case len(pods) > 0:
		example = "the pod " + pods[0].Name
	case len(claims) > 0 && len(ours.Items) == 0:
		example = "the claim " + claims[0].Name
	default:
		return nil
	}
	return &obstacle{reason: "OldPodsExist", outside: true, message: fmt.Sprintf(
		"no etcd of the old operator runs, and what it left, such as %s, may hold the data, so nothing is created; to give that data up, run: kubectl -n %s delete pods,pvc -l '%s'",
		example, old.Namespace, selector)}
}
