package render

import (
	"encoding/json"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
)

// RecordKey is the key of the record in its ConfigMap.
const RecordKey = "record.json"

// RecordMap holds the record. It is a ConfigMap so that it outlives even the deletion of the CRD.
func (c Cluster) RecordMap() (*corev1.ConfigMap, error) {
	data, err := json.MarshalIndent(c.Record, "", "  ")
	return &corev1.ConfigMap{
		ObjectMeta: c.lasting(NameOf(c.Resource).Record(), c.selector()),
		Data:       map[string]string{RecordKey: string(data)},
	}, err
}

// Budget lets evictions go only as far as leaves minAvailable ready voters.
// It is a number, since a percentage would shrink with the pods that are gone.
func (c Cluster) Budget(minAvailable int) *policyv1.PodDisruptionBudget {
	return stamped(&policyv1.PodDisruptionBudget{
		TypeMeta:   metav1.TypeMeta{APIVersion: "policy/v1", Kind: "PodDisruptionBudget"},
		ObjectMeta: c.owned(c.Resource.Name, c.selector()),
		Spec: policyv1.PodDisruptionBudgetSpec{
			MinAvailable: new(intstr.FromInt(minAvailable)),
			Selector:     &metav1.LabelSelector{MatchLabels: c.epochSelector(c.Record.Epoch)},
		},
	})
}

// Claim is a member's claim, of size bytes. If it exists, what cannot change is kept as it is,
// and its UID is named so that a claim deleted meanwhile is not made again, blank.
func (c Cluster) Claim(member string, size int64, existing *corev1.PersistentVolumeClaim) *corev1.PersistentVolumeClaim {
	storage := c.Resource.Spec.Storage
	claim := &corev1.PersistentVolumeClaim{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "PersistentVolumeClaim"},
		ObjectMeta: c.lasting(member, merged(storage.Labels, c.memberLabels(member))),
	}
	claim.Annotations = c.asGuest(map[string]string{
		AnnotationVersion: c.Record.Versions.Target.String(),
		AnnotationRunning: c.Record.Versions.Running.String(),
		AnnotationServing: strconv.Itoa(c.Record.Epoch),
	})
	claim.Spec.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: *resource.NewQuantity(size, resource.BinarySI)}
	stamped(claim)

	from := corev1.PersistentVolumeClaimSpec{StorageClassName: storage.StorageClassName, AccessModes: c.AccessModes(), Selector: storage.Selector}
	named := ptr.Deref(storage.StorageClassName, "")
	if existing != nil {
		from, named, claim.UID = existing.Spec, existing.Annotations[AnnotationClass], existing.UID
	}
	if named != "" {
		claim.Annotations[AnnotationClass] = named
	}
	claim.Spec.StorageClassName, claim.Spec.AccessModes, claim.Spec.Selector = from.StorageClassName, from.AccessModes, from.Selector
	return claim
}

// AccessModes are those of a new claim.
func (c Cluster) AccessModes() []corev1.PersistentVolumeAccessMode {
	if modes := c.Resource.Spec.Storage.AccessModes; len(modes) > 0 {
		return modes
	}
	return []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
}
