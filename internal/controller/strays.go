package controller

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/plan"
)

// clusterNamedBy returns the cluster of an EtcdRestore or an EtcdUser.
func clusterNamedBy(_ context.Context, o client.Object) []ctrl.Request {
	key := types.NamespacedName{Namespace: o.GetNamespace()}
	switch o := o.(type) {
	case *v1alpha1.EtcdRestore:
		key.Name = string(o.Spec.Cluster)
	case *v1alpha1.EtcdUser:
		key.Name = string(o.Spec.Cluster)
	}
	return []ctrl.Request{{NamespacedName: key}}
}

// strays answers the objects that name no cluster. All others are their cluster's to answer.
type strays struct{ client client.Client }

func (s strays) restore(ctx context.Context, restore *v1alpha1.EtcdRestore) (ctrl.Result, error) {
	if ended(restore) {
		return ctrl.Result{}, nil
	}
	return s.answer(ctx, restore, func(now progress) error {
		return writeRestoreStatus(ctx, s.client, restore, v1alpha1.EtcdRestoreStatus{Phase: v1alpha1.RestorePending}, now)
	})
}

func (s strays) user(ctx context.Context, user *v1alpha1.EtcdUser) (ctrl.Result, error) {
	return s.answer(ctx, user, func(now progress) error { return writeUserStatus(ctx, s.client, user, v1alpha1.EtcdUserStatus{}, now) })
}

func (s strays) answer(ctx context.Context, o client.Object, write func(progress) error) (ctrl.Result, error) {
	key := clusterNamedBy(ctx, o)[0].NamespacedName
	err := s.client.Get(ctx, key, &v1alpha1.EtcdCluster{})
	if apierrors.IsNotFound(err) {
		err = write(progress{plan.Stalled, "NoCluster", fmt.Sprintf("there is no EtcdCluster %s. See: kubectl -n %s get etcdclusters.quorate.io", key.Name, key.Namespace)})
	}
	if err != nil && !overtaken(err) {
		return ctrl.Result{}, err
	}
	return ctrl.Result{RequeueAfter: 6 * restInterval}, nil
}

// objectFunc lets a function be a reconcile.ObjectReconciler.
type objectFunc[T client.Object] func(context.Context, T) (ctrl.Result, error)

func (f objectFunc[T]) Reconcile(ctx context.Context, o T) (ctrl.Result, error) { return f(ctx, o) }
