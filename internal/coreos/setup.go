// Package coreos serves the API of coreos/etcd-operator. It translates each old EtcdCluster into a
// quorate.io EtcdCluster of the same name, its translation, and mirrors that one's status back.
// No other package knows the old API.
package coreos

import (
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/coreos/v1beta2"
)

// +kubebuilder:rbac:groups=etcd.database.coreos.com,resources=etcdclusters,verbs=get;watch;patch
// +kubebuilder:rbac:groups=etcd.database.coreos.com,resources=etcdclusters/status;etcdclusters/finalizers,verbs=update
// +kubebuilder:rbac:groups=apiextensions.k8s.io,resources=customresourcedefinitions,resourceNames=etcdclusters.etcd.database.coreos.com,verbs=get
// +kubebuilder:rbac:groups=quorate.io,resources=etcdclusters,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=pods;persistentvolumeclaims,verbs=list
// +kubebuilder:rbac:groups=storage.k8s.io,resources=storageclasses,verbs=list
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

// retryPeriod is how soon the translator looks again for what it cannot watch: the old CRD, or the end of an obstacle.
const retryPeriod = 2 * time.Second

// Setup adds the translator to a manager. The old CRD may come and go while it runs.
func Setup(mgr ctrl.Manager) error {
	if err := v1beta2.AddToScheme(mgr.GetScheme()); err != nil {
		return err
	}
	// With a fixed mapping and no cache, a missing CRD is a plain NotFound and nothing waits for it.
	mapper := meta.NewDefaultRESTMapper(nil)
	mapper.Add(v1beta2.ClusterKind, meta.RESTScopeNamespace)
	oldAPI, err := client.NewWithWatch(mgr.GetConfig(), client.Options{
		HTTPClient: mgr.GetHTTPClient(), Scheme: mgr.GetScheme(), Mapper: mapper,
	})
	if err != nil {
		return fmt.Errorf("make a client of the old API: %w", err)
	}
	return ctrl.NewControllerManagedBy(mgr).
		Named("coreos").
		For(&v1alpha1.EtcdCluster{}, builder.WithPredicates(predicate.NewPredicateFuncs(isTranslation))).
		WatchesRawSource(oldClusters(oldAPI)).
		WithOptions(controller.Options{
			MaxConcurrentReconciles: 4,
			RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[ctrl.Request](20*time.Millisecond, 15*time.Second),
		}).
		Complete(&translator{
			oldAPI: oldAPI,
			reader: mgr.GetAPIReader(),
			writer: mgr.GetClient(),
			events: mgr.GetEventRecorder("quorate"),
		})
}

// oldClusters queues each old cluster when it is first seen and whenever it changes. A deletion that falls
// between two watches is not lost: the garbage collector passes it on to the translation.
func oldClusters(oldAPI client.WithWatch) source.Func {
	return func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[ctrl.Request]) error {
		go wait.UntilWithContext(ctx, func(ctx context.Context) {
			watcher, err := oldAPI.Watch(ctx, &v1beta2.EtcdClusterList{})
			if err != nil {
				if !apierrors.IsNotFound(err) && ctx.Err() == nil {
					ctrl.LoggerFrom(ctx).Error(err, "Cannot watch the old API")
				}
				return
			}
			defer watcher.Stop()
			for event := range watcher.ResultChan() {
				if old, ok := event.Object.(*v1beta2.EtcdCluster); ok {
					queue.Add(ctrl.Request{NamespacedName: client.ObjectKeyFromObject(old)})
				}
			}
		}, retryPeriod)
		return nil
	}
}
