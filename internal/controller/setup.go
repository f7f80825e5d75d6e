// Package controller runs the loop around the planner: observe, plan, act, report.
package controller

import (
	"context"
	"errors"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	registry "sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/metrics"
	"github.com/quorate-io/quorate/internal/render"
)

// +kubebuilder:rbac:groups=quorate.io,resources=etcdclusters,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=quorate.io,resources=etcdbackups;etcdrestores;etcdusers,verbs=get;list;watch
// +kubebuilder:rbac:groups=quorate.io,resources=etcdclusters/status;etcdbackups/status;etcdrestores/status;etcdusers/status,verbs=patch
// +kubebuilder:rbac:groups=quorate.io,resources=etcdclusters/finalizers,verbs=update
// +kubebuilder:rbac:groups="",resources=services;secrets;persistentvolumeclaims,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=configmaps,verbs=get;list;watch;create;update;delete
// +kubebuilder:rbac:groups="",resources=pods,verbs=list;watch;patch;delete
// +kubebuilder:rbac:groups="",resources=pods/eviction,verbs=create
// +kubebuilder:rbac:groups="",resources=nodes,verbs=get;list;watch
// +kubebuilder:rbac:groups="",resources=persistentvolumes,verbs=get
// +kubebuilder:rbac:groups="",resources=events,verbs=list
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch
// +kubebuilder:rbac:groups=apps,resources=statefulsets;deployments,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=policy,resources=poddisruptionbudgets,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=networking.k8s.io,resources=networkpolicies,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=storage.k8s.io,resources=storageclasses,verbs=list;watch
// +kubebuilder:rbac:groups=apiextensions.k8s.io,resources=customresourcedefinitions,resourceNames=etcdclusters.quorate.io,verbs=get

const (
	fieldManager = "quorate"
	// workers is high because a pass mostly waits, and clusters on dead nodes must not hold up the rest.
	workers = 64

	indexCluster = "cluster"
	indexNode    = "node"
)

// Options are the operator's settings.
type Options struct {
	render.Settings
	// Domain is the Kubernetes cluster's DNS domain.
	Domain string
	// MaxRepairs is how many clusters may be replacing a member at once.
	MaxRepairs int
}

// parts are the kinds that a cluster is made of.
func parts() []client.Object {
	return []client.Object{
		&corev1.Pod{}, &corev1.PersistentVolumeClaim{}, &corev1.Service{}, &corev1.Secret{}, &corev1.ConfigMap{},
		&appsv1.StatefulSet{}, &appsv1.Deployment{}, &policyv1.PodDisruptionBudget{}, &networkingv1.NetworkPolicy{},
	}
}

// Setup adds the controllers of EtcdClusters to a manager made with CacheOptions.
func Setup(ctx context.Context, mgr ctrl.Manager, options Options) error {
	r := &reconciler{
		Options: options,
		client:  client.WithFieldOwner(mgr.GetClient(), fieldManager),
		live:    mgr.GetAPIReader(),
		events:  mgr.GetEventRecorder(fieldManager),
		fleet:   newFleet(options.MaxRepairs),
		metrics: metrics.New(),
	}
	loop := ctrl.NewControllerManagedBy(mgr).
		For(&v1alpha1.EtcdCluster{}, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Watches(&corev1.Node{}, handler.EnqueueRequestsFromMapFunc(r.clustersOn), builder.WithPredicates(nodeChanges)).
		Watches(&v1alpha1.EtcdRestore{}, handler.EnqueueRequestsFromMapFunc(clusterNamedBy), builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Watches(&v1alpha1.EtcdUser{}, handler.EnqueueRequestsFromMapFunc(clusterNamedBy), builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		WithOptions(controller.Options{MaxConcurrentReconciles: workers})
	for _, kind := range parts() {
		loop.Watches(kind, handler.EnqueueRequestsFromMapFunc(clusterOf))
		if err := mgr.GetFieldIndexer().IndexField(ctx, kind, indexCluster, func(o client.Object) []string {
			return []string{o.GetLabels()[v1alpha1.LabelCluster]}
		}); err != nil {
			return err
		}
	}
	return errors.Join(
		mgr.GetFieldIndexer().IndexField(ctx, &corev1.Pod{}, indexNode, func(o client.Object) []string {
			return []string{o.(*corev1.Pod).Spec.NodeName}
		}),
		loop.Complete(r),
		ctrl.NewControllerManagedBy(mgr).For(&v1alpha1.EtcdBackup{}).WithOptions(controller.Options{MaxConcurrentReconciles: workers / 8}).Complete(backupRequests{r}),
		ctrl.NewControllerManagedBy(mgr).For(&v1alpha1.EtcdRestore{}).Complete(reconcile.AsReconciler(r.client, objectFunc[*v1alpha1.EtcdRestore](strays{r.client}.restore))),
		ctrl.NewControllerManagedBy(mgr).For(&v1alpha1.EtcdUser{}).Complete(reconcile.AsReconciler(r.client, objectFunc[*v1alpha1.EtcdUser](strays{r.client}.user))),
		registry.Registry.Register(r.metrics),
		// A controller of its own, so that a deletion right after an edit never waits behind a pass.
		ctrl.NewControllerManagedBy(mgr).Named("finalizer").For(&v1alpha1.EtcdCluster{}).Complete(finalizerKeeper{r.client}),
	)
}

// clusterOf goes by label, since the record, the claims and the CA have no owner.
func clusterOf(_ context.Context, o client.Object) []ctrl.Request {
	return []ctrl.Request{{NamespacedName: types.NamespacedName{Namespace: o.GetNamespace(), Name: o.GetLabels()[v1alpha1.LabelCluster]}}}
}

func (r *reconciler) clustersOn(ctx context.Context, node client.Object) []ctrl.Request {
	var pods corev1.PodList
	if err := r.client.List(ctx, &pods, client.MatchingFields{indexNode: node.GetName()}); err != nil {
		return nil // every cluster is looked at within seconds anyway
	}
	var requests []ctrl.Request
	for i := range pods.Items {
		requests = append(requests, clusterOf(ctx, &pods.Items[i])...)
	}
	return requests
}

var nodeChanges = predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
	return nodeOf(e.ObjectOld.(*corev1.Node)) != nodeOf(e.ObjectNew.(*corev1.Node))
}}

// exactly is the precondition that keeps a delete from hitting a namesake.
func exactly(o metav1.Object) client.Preconditions { return client.Preconditions{UID: new(o.GetUID())} }
