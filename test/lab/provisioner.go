package lab

import (
	"context"
	"errors"
	"log"
	"os"
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/quorate-io/quorate/test/lab/internal/disk"
)

// The lab's StorageClasses. All bind when the first pod is scheduled.
const (
	ClassDefault = "default" // local to a node, and can grow
	ClassFixed   = "fixed"   // local to a node, and cannot grow
	ClassNetwork = "network" // follows its pod to any node, and can grow
)

const (
	provisionerName = "lab.invalid/disk"
	followsPod      = "followsPod" // a parameter of a StorageClass
	retryInterval   = 500 * time.Millisecond

	annotationProvisioner   = "volume.kubernetes.io/storage-provisioner"
	annotationSelectedNode  = "volume.kubernetes.io/selected-node"
	annotationProvisionedBy = "pv.kubernetes.io/provisioned-by"
)

var errNodeOff = errors.New("the selected node is off")

func (l *Lab) createStorageClasses(ctx context.Context) error {
	isDefault := map[string]string{"storageclass.kubernetes.io/is-default-class": "true"}
	for _, class := range []storagev1.StorageClass{
		{ObjectMeta: metav1.ObjectMeta{Name: ClassDefault, Annotations: isDefault}, AllowVolumeExpansion: new(true)},
		{ObjectMeta: metav1.ObjectMeta{Name: ClassFixed}},
		{ObjectMeta: metav1.ObjectMeta{Name: ClassNetwork}, AllowVolumeExpansion: new(true), Parameters: map[string]string{followsPod: "true"}},
	} {
		class.Provisioner, class.VolumeBindingMode = provisionerName, new(storagev1.VolumeBindingWaitForFirstConsumer)
		if _, err := l.client.StorageV1().StorageClasses().Create(ctx, &class, metav1.CreateOptions{}); err != nil {
			return err
		}
	}
	return nil
}

// provision creates, grows and deletes volumes until ctx ends. It has no informers,
// whose backoff after an outage of the control plane would add up to half a minute to a recovery.
func (l *Lab) provision(ctx context.Context) {
	changed := make(chan struct{}, 1)
	go notify(ctx, l.client.CoreV1().PersistentVolumeClaims("").Watch, changed)
	go notify(ctx, l.client.CoreV1().PersistentVolumes().Watch, changed)
	var retry <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-changed:
		case <-retry:
		}
		retry = nil
		if err := errors.Join(l.serveClaims(ctx), l.reclaimVolumes(ctx)); err != nil {
			log.Print(err)
			retry = time.After(retryInterval)
		}
	}
}

// notify signals each event of a watch, which it keeps open. A new watch begins with an event for each object.
func notify(ctx context.Context, open func(context.Context, metav1.ListOptions) (watch.Interface, error), changed chan<- struct{}) {
	for pause(ctx, retryInterval) {
		events, err := open(ctx, metav1.ListOptions{})
		if err != nil {
			continue
		}
		for range events.ResultChan() {
			select {
			case changed <- struct{}{}:
			default:
			}
		}
	}
}

func (l *Lab) serveClaims(ctx context.Context) error {
	claims, err := l.client.CoreV1().PersistentVolumeClaims("").List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	for _, claim := range claims.Items {
		switch {
		case claim.DeletionTimestamp != nil || claim.Annotations[annotationProvisioner] != provisionerName:
		case claim.Spec.VolumeName == "":
			err = errors.Join(err, l.createVolume(ctx, &claim))
		case claim.Status.Phase == corev1.ClaimBound && claim.Spec.Resources.Requests.Storage().Cmp(*claim.Status.Capacity.Storage()) > 0:
			err = errors.Join(err, l.growVolume(ctx, &claim))
		}
	}
	return err
}

func (l *Lab) createVolume(ctx context.Context, claim *corev1.PersistentVolumeClaim) error {
	class, err := l.client.StorageV1().StorageClasses().Get(ctx, *claim.Spec.StorageClassName, metav1.GetOptions{})
	if err != nil {
		return err
	}
	pv := persistentVolume(claim, class)
	if class.Parameters[followsPod] != "true" {
		node, err := l.worker(claim.Annotations[annotationSelectedNode])
		if err != nil {
			return err
		}
		if !node.on() {
			return errNodeOff
		}
		pin(pv, node.name)
	}
	volume := Volume{lab: l, name: pv.Name}
	if err := disk.Create(ctx, volume.image(), diskSize(pv.Spec.Capacity.Storage())); err != nil {
		return err
	}
	if _, err := l.client.CoreV1().PersistentVolumes().Create(ctx, pv, metav1.CreateOptions{}); !apierrors.IsAlreadyExists(err) {
		return err
	}
	return nil
}

func persistentVolume(claim *corev1.PersistentVolumeClaim, class *storagev1.StorageClass) *corev1.PersistentVolume {
	return &corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{
			Name:        "pvc-" + string(claim.UID),
			Annotations: map[string]string{annotationProvisionedBy: provisionerName},
		},
		Spec: corev1.PersistentVolumeSpec{
			Capacity:                      claim.Spec.Resources.Requests,
			AccessModes:                   claim.Spec.AccessModes,
			StorageClassName:              class.Name,
			PersistentVolumeReclaimPolicy: *class.ReclaimPolicy,
			ClaimRef:                      &corev1.ObjectReference{Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID},
			PersistentVolumeSource:        corev1.PersistentVolumeSource{FlexVolume: &corev1.FlexPersistentVolumeSource{Driver: driverName}},
		},
	}
}

func pin(pv *corev1.PersistentVolume, node string) {
	pv.Labels = map[string]string{corev1.LabelHostname: node}
	pv.Spec.NodeAffinity = &corev1.VolumeNodeAffinity{Required: &corev1.NodeSelector{
		NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchExpressions: []corev1.NodeSelectorRequirement{
			{Key: corev1.LabelHostname, Operator: corev1.NodeSelectorOpIn, Values: []string{node}},
		}}},
	}}
}

func (l *Lab) growVolume(ctx context.Context, claim *corev1.PersistentVolumeClaim) error {
	pv, err := l.client.CoreV1().PersistentVolumes().Get(ctx, claim.Spec.VolumeName, metav1.GetOptions{})
	if err != nil {
		return err
	}
	if wanted := claim.Spec.Resources.Requests; wanted.Storage().Cmp(*pv.Spec.Capacity.Storage()) > 0 {
		volume := Volume{lab: l, name: pv.Name}
		if err := volume.grow(diskSize(wanted.Storage())); err != nil {
			return err
		}
		pv.Spec.Capacity = wanted
		if _, err := l.client.CoreV1().PersistentVolumes().Update(ctx, pv, metav1.UpdateOptions{}); err != nil {
			return err
		}
	}
	claim.Status.Capacity = pv.Spec.Capacity
	_, err = l.client.CoreV1().PersistentVolumeClaims(claim.Namespace).UpdateStatus(ctx, claim, metav1.UpdateOptions{})
	return err
}

func (l *Lab) reclaimVolumes(ctx context.Context) error {
	volumes, err := l.client.CoreV1().PersistentVolumes().List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	for _, pv := range volumes.Items {
		if provisionedHere(&pv) && pv.DeletionTimestamp == nil && pv.Status.Phase == corev1.VolumeReleased &&
			pv.Spec.PersistentVolumeReclaimPolicy == corev1.PersistentVolumeReclaimDelete {
			volume := Volume{lab: l, name: pv.Name}
			err = errors.Join(err, os.RemoveAll(volume.image()),
				l.client.CoreV1().PersistentVolumes().Delete(ctx, pv.Name, metav1.DeleteOptions{}))
		}
	}
	return err
}

func provisionedHere(pv *corev1.PersistentVolume) bool {
	return pv.Annotations[annotationProvisionedBy] == provisionerName
}

func diskSize(request *resource.Quantity) int64 { return max(request.Value(), disk.MinSize) }
