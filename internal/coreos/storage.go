package coreos

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/coreos/v1beta2"
)

// annotationStorage keeps a storageChoice on the old object, where it outlives the translation.
const annotationStorage = "quorate.io/storage"

// minimumVolume is the smallest volume that our CRD admits.
var minimumVolume = resource.MustParse("512Mi")

// claimedStorage is the storage that an old claim spec asks for.
func claimedStorage(claim *corev1.PersistentVolumeClaimSpec) v1alpha1.Storage {
	storage := v1alpha1.Storage{StorageClassName: claim.StorageClassName, AccessModes: claim.AccessModes, Selector: claim.Selector}
	if size, ok := claim.Resources.Requests[corev1.ResourceStorage]; ok {
		if size.Cmp(minimumVolume) < 0 {
			size = minimumVolume
		}
		storage.Size = &size
	}
	return storage
}

// storageChoice is where a cluster that asks for no volume keeps its data: the name of a StorageClass,
// or one of two words that, having a capital, can name none.
type storageChoice string

const (
	emptyDir     storageChoice = "emptyDir"
	defaultClass storageChoice = "defaultClass"
)

func classChoice(name *string) storageChoice {
	if name == nil {
		return defaultClass
	}
	return storageChoice(*name)
}

func (c storageChoice) storage() v1alpha1.Storage {
	switch c {
	case emptyDir:
		return v1alpha1.Storage{Ephemeral: true}
	case defaultClass:
		return v1alpha1.Storage{}
	default:
		return v1alpha1.Storage{StorageClassName: new(string(c))}
	}
}

// storage returns what the old spec asks for, or else the choice made for it, which it records.
func (t *translator) storage(ctx context.Context, old *v1beta2.EtcdCluster, spec v1beta2.Spec, current *v1alpha1.EtcdCluster) (v1alpha1.Storage, error) {
	if claim := spec.Pod.PersistentVolumeClaimSpec; claim != nil {
		return claimedStorage(claim), nil
	}
	choice, err := t.chooseStorage(ctx, old, current)
	if err != nil {
		return v1alpha1.Storage{}, fmt.Errorf("choose storage: %w", err)
	}
	if recorded, ok := old.Annotations[annotationStorage]; !ok || recorded != string(choice) {
		patch := client.MergeFromWithOptions(old.DeepCopy(), client.MergeFromWithOptimisticLock{})
		metav1.SetMetaDataAnnotation(&old.ObjectMeta, annotationStorage, string(choice))
		if err := t.oldAPI.Patch(ctx, old, patch); err != nil {
			return v1alpha1.Storage{}, fmt.Errorf("record the choice of storage: %w", err)
		}
	}
	return choice.storage(), nil
}

// chooseStorage follows any trace of an earlier choice, so that a change of default class moves no data.
func (t *translator) chooseStorage(ctx context.Context, old *v1beta2.EtcdCluster, current *v1alpha1.EtcdCluster) (storageChoice, error) {
	if current != nil && current.Spec.Unreadable == "" {
		if current.Spec.Storage.Ephemeral {
			return emptyDir, nil
		}
		return classChoice(current.Spec.Storage.StorageClassName), nil
	}

	var claims corev1.PersistentVolumeClaimList
	if err := t.reader.List(ctx, &claims, client.InNamespace(old.Namespace), client.MatchingLabels{v1alpha1.LabelCluster: old.Name}); err != nil {
		return "", err
	}
	for _, claim := range claims.Items {
		if claim.DeletionTimestamp == nil {
			return classChoice(claim.Spec.StorageClassName), nil
		}
	}

	if recorded, ok := old.Annotations[annotationStorage]; ok {
		return storageChoice(recorded), nil
	}

	var classes storagev1.StorageClassList
	if err := t.reader.List(ctx, &classes); err != nil {
		return "", err
	}
	return firstChoice(classes.Items), nil
}

// firstChoice is the newest default class, as Kubernetes would pick it, or emptyDir if there is none.
func firstChoice(classes []storagev1.StorageClass) storageChoice {
	choice, newest := emptyDir, metav1.Time{}
	for _, class := range classes {
		isDefault := class.Annotations["storageclass.kubernetes.io/is-default-class"] == "true" ||
			class.Annotations["storageclass.beta.kubernetes.io/is-default-class"] == "true"
		if isDefault && newest.Before(&class.CreationTimestamp) {
			choice, newest = storageChoice(class.Name), class.CreationTimestamp
		}
	}
	return choice
}
