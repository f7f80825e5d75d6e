package coreos

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/coreos/v1beta2"
)

// translator keeps each old cluster and its translation in step. It reads nothing from a cache,
// since what it reads decides whose object it writes and whether data is erased.
type translator struct {
	oldAPI  client.Client
	reader  client.Reader
	writer  client.Writer
	events  events.EventRecorder
	applied applied
}

// obstacle is why an old spec is not in force. Unlike other errors, it is for the user to read and to mend.
type obstacle struct {
	reason  string
	message string
	// outside is set when the cause lies in some other object, whose change will start no pass.
	outside bool
}

func (o *obstacle) Error() string { return o.message }

// Reconcile makes one pass over the old cluster and the translation that share a name.
func (t *translator) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	result, err := t.pass(ctx, req.NamespacedName)
	if apierrors.IsConflict(err) {
		return ctrl.Result{RequeueAfter: retryPeriod}, nil
	}
	return result, err
}

func (t *translator) pass(ctx context.Context, key client.ObjectKey) (ctrl.Result, error) {
	current, err := find(ctx, t.reader, key, &v1alpha1.EtcdCluster{})
	if err != nil {
		return ctrl.Result{}, err
	}
	old, err := find(ctx, t.oldAPI, key, &v1beta2.EtcdCluster{})
	if err != nil {
		return ctrl.Result{}, err
	}
	if current != nil && current.DeletionTimestamp != nil {
		if err := t.release(ctx, old, current); err != nil {
			return ctrl.Result{}, err
		}
	}
	if old == nil || old.DeletionTimestamp != nil {
		t.applied.forget(key)
		return ctrl.Result{}, nil
	}

	var seen outcome
	if current != nil && !isTranslation(current) {
		seen.obstacle = &obstacle{reason: "NameTaken", outside: true, message: fmt.Sprintf(
			"etcdclusters.quorate.io/%s exists and was not made from this object, so it is left alone: delete one of the two", key.Name)}
	} else {
		seen.translation, err = t.enforce(ctx, old, current)
		if err != nil && !errors.As(err, &seen.obstacle) {
			return ctrl.Result{}, err
		}
	}
	if err := t.report(ctx, old, seen); err != nil {
		return ctrl.Result{}, err
	}
	if seen.obstacle != nil && seen.obstacle.outside {
		return ctrl.Result{RequeueAfter: retryPeriod}, nil
	}
	return ctrl.Result{}, nil
}

// enforce puts an old spec in force. It returns the translation as it then stands, if there is one, even with an error.
func (t *translator) enforce(ctx context.Context, old *v1beta2.EtcdCluster, current *v1alpha1.EtcdCluster) (*v1alpha1.EtcdCluster, error) {
	if current != nil && current.DeletionTimestamp != nil {
		return nil, &obstacle{reason: "Recreating", message: fmt.Sprintf(
			"etcdclusters.quorate.io/%s is being deleted, and will be made again once it is gone", old.Name)}
	}
	spec, err := old.DecodeSpec()
	if err != nil {
		return current, &obstacle{reason: "InvalidSpec", message: "the spec cannot be read: " + err.Error()}
	}
	if len(spec.TLS) > 0 {
		message := "spec.TLS is not supported yet, and a cluster that asks for it is not created in plain text: use a quorate.io EtcdCluster, which has mutual TLS by default"
		if current != nil {
			message = "spec.TLS is not supported yet: this cluster was created without it and still serves plain text; no edit takes effect until it is removed"
		}
		return current, &obstacle{reason: "TLSUnsupported", message: message}
	}
	if current == nil {
		if err := t.checkNoOldPods(ctx, old); err != nil {
			return nil, err
		}
	}
	storage, err := t.storage(ctx, old, spec, current)
	if err != nil {
		return current, err
	}
	return t.apply(ctx, old, current, translate(old.Name, spec, storage))
}

// checkNoOldPods keeps an empty cluster from taking over the Services of pods that may hold the only copy of the data.
func (t *translator) checkNoOldPods(ctx context.Context, old *v1beta2.EtcdCluster) error {
	selector, err := labels.Parse(fmt.Sprintf("%s=%s,!%s", labelCluster, old.Name, v1alpha1.LabelCluster))
	if err != nil {
		return &obstacle{reason: "InvalidSpec", message: "metadata.name is unfit for a label: " + err.Error()}
	}
	var pods metav1.PartialObjectMetadataList
	pods.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("PodList"))
	if err := t.reader.List(ctx, &pods, client.InNamespace(old.Namespace), client.MatchingLabelsSelector{Selector: selector}); err != nil {
		return fmt.Errorf("look for the old operator's pods: %w", err)
	}
	if len(pods.Items) == 0 {
		return nil
	}
	return &obstacle{reason: "OldPodsExist", outside: true, message: fmt.Sprintf(
		"pods that Quorate did not make, such as %s, carry this cluster's label and may hold its data, so nothing is created; to give that data up, run: kubectl -n %s delete pods -l '%s'",
		pods.Items[0].Name, old.Namespace, selector)}
}

// find reads an object, and returns nil if there is none.
func find[T client.Object](ctx context.Context, reader client.Reader, key client.ObjectKey, into T) (T, error) {
	if err := reader.Get(ctx, key, into); err != nil {
		var none T
		return none, client.IgnoreNotFound(err)
	}
	return into, nil
}
