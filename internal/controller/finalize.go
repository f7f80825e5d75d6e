package controller

import (
	"context"
	"errors"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/render"
)

// finalizerKeeper puts the finalizer only on a resource whose deletion leaves work to do,
// so that any other can be deleted with the operator gone.
type finalizerKeeper struct{ client client.Client }

func (k finalizerKeeper) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	var resource v1alpha1.EtcdCluster
	if err := k.client.Get(ctx, request.NamespacedName, &resource); err != nil || resource.DeletionTimestamp != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	storage := resource.Spec.Storage
	err := setFinalizer(ctx, k.client, &resource, v1alpha1.FinalizerData, storage.WhenDeleted == v1alpha1.Delete || storage.Ephemeral)
	if overtaken(err) {
		return ctrl.Result{}, nil // the change that overtook it brings another turn
	}
	return ctrl.Result{}, err
}

func setFinalizer(ctx context.Context, c client.Client, resource *v1alpha1.EtcdCluster, finalizer string, wanted bool) error {
	change := controllerutil.RemoveFinalizer
	if wanted {
		change = controllerutil.AddFinalizer
	}
	changed := resource.DeepCopy()
	if !change(changed, finalizer) {
		return nil
	}
	return c.Patch(ctx, changed, client.MergeFromWithOptions(resource, client.MergeFromWithOptimisticLock{}))
}

// finalize erases a deleted cluster's data if that is what the user asked for, and lets the resource go.
func (p *pass) finalize(ctx context.Context) error {
	var resource v1alpha1.EtcdCluster
	if err := p.live.Get(ctx, client.ObjectKeyFromObject(p.resource), &resource); err != nil {
		return err
	}
	othersFirst := slices.ContainsFunc(resource.Finalizers, func(f string) bool {
		return f != v1alpha1.FinalizerData && strings.HasPrefix(f, v1alpha1.FinalizerPrefix)
	})
	if resource.DeletionTimestamp == nil || othersFirst || !controllerutil.ContainsFinalizer(&resource, v1alpha1.FinalizerData) {
		return nil
	}
	p.resource = &resource
	if err := p.loadParts(ctx, uncached(p.live)); err != nil {
		return err
	}
	erase, err := p.meantToErase(ctx)
	if err == nil && erase {
		err = p.erase(ctx)
	}
	if err != nil {
		return err
	}
	return setFinalizer(ctx, p.client, &resource, v1alpha1.FinalizerData, false)
}

// meantToErase is false for a resource that goes only because its CRD does, or that is to leave its pods running.
func (p *pass) meantToErase(ctx context.Context) (bool, error) {
	// A cluster with no claims loses its data with its pods, and its record would only bar a new one of that name.
	// One with an owner is made again at once, and must not come back empty without a word.
	nothingToKeep := len(p.claims) == 0 && metav1.GetControllerOf(p.resource) == nil
	if p.resource.Spec.Storage.WhenDeleted != v1alpha1.Delete && !nothingToKeep {
		return false, nil
	}
	if controllerutil.ContainsFinalizer(p.resource, metav1.FinalizerOrphanDependents) {
		return false, nil
	}
	for _, set := range p.sets {
		if len(set.OwnerReferences) == 0 {
			return false, nil
		}
	}
	crd := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition"}}
	err := p.live.Get(ctx, client.ObjectKey{Name: "etcdclusters." + v1alpha1.GroupVersion.Group}, crd)
	if apierrors.IsNotFound(err) {
		return false, nil
	}
	return err == nil && crd.DeletionTimestamp == nil, err
}

// erase deletes the record last, so that a crash halfway never leaves volumes that nothing accounts for.
func (p *pass) erase(ctx context.Context) error {
	var errs []error
	_ = p.decodeRecord() // with none that can be read, no claim is known to be foreign
	for _, member := range p.memberNames() {
		errs = append(errs, remove(ctx, p.client, p.sets, member))
		if claim := p.claims[member]; claim != nil && p.record != nil && p.record.MayBeForeign(member) {
			errs = append(errs, p.disown(ctx, claim))
		} else {
			errs = append(errs, remove(ctx, p.client, p.claims, member))
		}
	}
	name := p.resource.Name
	for _, secret := range []string{render.MembersTLSName(name), render.AuthorityName(name)} {
		errs = append(errs, remove(ctx, p.client, p.secrets, secret))
	}
	if err := errors.Join(errs...); err != nil || p.recordMap == nil || !p.owns(p.recordMap) {
		return err
	}
	p.announce(corev1.EventTypeNormal, "Erased", "the volumes, the record and the CA are deleted with the resource")
	return client.IgnoreNotFound(p.client.Delete(ctx, p.recordMap, exactly(p.recordMap)))
}
