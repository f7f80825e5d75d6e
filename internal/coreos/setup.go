// Package coreos serves the API of coreos/etcd-operator. It translates each old EtcdCluster into a
// quorate.io EtcdCluster of the same name, its translation, and mirrors that one's status back.
// It does the like for old restores, and runs old backups. No other package knows the old API.
package coreos

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/events"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/coreos/v1beta2"
	"github.com/quorate-io/quorate/internal/render"
)

// +kubebuilder:rbac:groups=etcd.database.coreos.com,resources=etcdclusters;etcdbackups;etcdrestores,verbs=get;watch;patch
// +kubebuilder:rbac:groups=etcd.database.coreos.com,resources=etcdclusters/status;etcdclusters/finalizers,verbs=update
// +kubebuilder:rbac:groups=apiextensions.k8s.io,resources=customresourcedefinitions,resourceNames=etcdclusters.etcd.database.coreos.com,verbs=get
// +kubebuilder:rbac:groups=quorate.io,resources=etcdclusters,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=quorate.io,resources=etcdrestores,verbs=get;list;watch;create;delete
// +kubebuilder:rbac:groups="",resources=pods,verbs=get;list;create;delete
// +kubebuilder:rbac:groups="",resources=secrets,verbs=get;create;patch
// +kubebuilder:rbac:groups="",resources=persistentvolumeclaims,verbs=list
// +kubebuilder:rbac:groups=storage.k8s.io,resources=storageclasses,verbs=list
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

// retryPeriod is how soon a controller looks again for what it cannot watch: an old CRD, a pod, or the end of an obstacle.
const retryPeriod = 2 * time.Second

// clients read nothing from a cache, since what they read decides whose object is written and whether data is erased.
type clients struct {
	oldAPI client.WithWatch
	reader client.Reader
	writer client.Writer
	events events.EventRecorder
}

// Setup adds the old API's controllers to a manager, for some namespaces or, with none, for all. The old CRDs may come and go while they run.
func Setup(mgr ctrl.Manager, settings render.Settings, namespaces ...string) error {
	if err := v1beta2.AddToScheme(mgr.GetScheme()); err != nil {
		return err
	}
	// With a fixed mapping and no cache, a missing CRD is a plain NotFound and nothing waits for it.
	mapper := meta.NewDefaultRESTMapper(nil)
	for _, kind := range []schema.GroupVersionKind{v1beta2.ClusterKind, v1beta2.BackupKind, v1beta2.RestoreKind} {
		mapper.Add(kind, meta.RESTScopeNamespace)
	}
	oldAPI, err := client.NewWithWatch(mgr.GetConfig(), client.Options{HTTPClient: mgr.GetHTTPClient(), Scheme: mgr.GetScheme(), Mapper: mapper})
	if err != nil {
		return fmt.Errorf("make a client of the old API: %w", err)
	}
	c := clients{oldAPI: oldAPI, reader: mgr.GetAPIReader(), writer: mgr.GetClient(), events: mgr.GetEventRecorder("quorate")}
	if len(namespaces) == 0 {
		namespaces = []string{""}
	}
	watching := func(name string, kind client.ObjectList) *builder.Builder {
		return ctrl.NewControllerManagedBy(mgr).Named(name).WatchesRawSource(c.changes(kind, namespaces)).WithOptions(controller.Options{
			MaxConcurrentReconciles: 4,
			RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[ctrl.Request](20*time.Millisecond, 15*time.Second),
		})
	}
	return errors.Join(
		watching("coreos", &v1beta2.EtcdClusterList{}).
			For(&v1alpha1.EtcdCluster{}, builder.WithPredicates(predicate.NewPredicateFuncs(isTranslation))).
			Complete(patiently((&translator{clients: c}).pass)),
		watching("coreos-backup", &v1beta2.EtcdBackupList{}).Complete(patiently(backups{c, settings}.pass)),
		watching("coreos-restore", &v1beta2.EtcdRestoreList{}).
			Watches(&v1alpha1.EtcdRestore{}, handler.EnqueueRequestsFromMapFunc(askedBy)).
			Complete(patiently(restores{c}.pass)),
	)
}

// patiently runs passes, each of which returns when the next is due, or zero. A conflict is no failure.
func patiently(pass func(context.Context, client.ObjectKey) (time.Duration, error)) reconcile.Func {
	return func(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
		next, err := pass(ctx, request.NamespacedName)
		if apierrors.IsConflict(err) {
			return ctrl.Result{RequeueAfter: retryPeriod}, nil
		} else if err != nil {
			return ctrl.Result{}, err
		}
		return ctrl.Result{RequeueAfter: next}, nil
	}
}

// changes queues each old object when it is first seen and whenever it changes. A deletion that falls
// between two watches is not lost: the garbage collector passes it on.
func (c clients) changes(kind client.ObjectList, namespaces []string) source.Func {
	return func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[ctrl.Request]) error {
		for _, namespace := range namespaces {
			go wait.UntilWithContext(ctx, func(ctx context.Context) {
				watcher, err := c.oldAPI.Watch(ctx, kind, client.InNamespace(namespace))
				if err != nil {
					if !apierrors.IsNotFound(err) && ctx.Err() == nil {
						ctrl.LoggerFrom(ctx).Error(err, "Cannot watch the old API")
					}
					return
				}
				defer watcher.Stop()
				for event := range watcher.ResultChan() {
					if old, ok := event.Object.(client.Object); ok && event.Type != watch.Bookmark {
						queue.Add(ctrl.Request{NamespacedName: client.ObjectKeyFromObject(old)})
					}
				}
			}, retryPeriod)
		}
		return nil
	}
}

// find reads an object, and returns nil if there is none.
func find[T client.Object](ctx context.Context, reader client.Reader, key client.ObjectKey, into T) (T, error) {
	if err := reader.Get(ctx, key, into); err != nil {
		var none T
		return none, client.IgnoreNotFound(err)
	}
	return into, nil
}
