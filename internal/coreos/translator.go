package coreos

import (
	"context"
	"errors"
	"fmt"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/coreos/v1beta2"
)

const (
	// annotationScope told the old operators which of them an object was for. With any value but clusterwide, it was for none.
	annotationScope = "etcd.database.coreos.com/scope"
	// secretsPeriod is how often the user's certificates are read again.
	secretsPeriod = 30 * time.Second
)

// translator keeps each old cluster and its translation in step.
type translator struct {
	clients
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

func invalid(message string) error { return &obstacle{reason: "InvalidSpec", message: message} }

// pass is over the old cluster and the translation that share a name.
func (t *translator) pass(ctx context.Context, key client.ObjectKey) (next time.Duration, err error) {
	current, err := find(ctx, t.reader, key, &v1alpha1.EtcdCluster{})
	if err != nil {
		return 0, err
	}
	old, err := find(ctx, t.oldAPI, key, &v1beta2.EtcdCluster{})
	if err != nil {
		return 0, err
	}
	if current != nil && current.DeletionTimestamp != nil {
		if err := t.release(ctx, old, current); err != nil {
			return 0, err
		}
	}
	if old == nil || old.DeletionTimestamp != nil {
		t.applied.forget(key)
		return 0, nil
	}

	var seen outcome
	switch {
	case old.Annotations[annotationDetach] == "true" && !migrating(current):
		err = t.detach(ctx, old, current)
	case current != nil && !isTranslation(current):
		err = &obstacle{reason: "NameTaken", outside: true, message: fmt.Sprintf(
			"etcdclusters.quorate.io/%s exists and was not made from this object, so it is left alone: delete one of the two", key.Name)}
	case !inScope(old):
		seen.translation, err = current, &obstacle{reason: "OutOfScope", message: fmt.Sprintf(
			"the annotation %s is %q, which no operator answers to: remove it, or set it to clusterwide", annotationScope, old.Annotations[annotationScope])}
	default:
		seen.translation, err = t.enforce(ctx, old, current)
	}
	if err != nil && !errors.As(err, &seen.obstacle) {
		return 0, err
	}
	switch {
	case seen.obstacle != nil && seen.obstacle.outside:
		next = retryPeriod
	case seen.translation != nil && (seen.translation.Spec.TLS.ServerSecret != "" || migrating(seen.translation)):
		next = secretsPeriod
	}
	return next, t.report(ctx, old, seen)
}

func inScope(old *v1beta2.EtcdCluster) bool {
	scope, scoped := old.Annotations[annotationScope]
	return !scoped || scope == "clusterwide"
}

// enforce puts an old spec in force. It returns the translation as it then stands, if there is one, even with an error.
func (t *translator) enforce(ctx context.Context, old *v1beta2.EtcdCluster, current *v1alpha1.EtcdCluster) (*v1alpha1.EtcdCluster, error) {
	if current != nil && current.DeletionTimestamp != nil {
		return nil, &obstacle{reason: "Recreating", message: fmt.Sprintf(
			"etcdclusters.quorate.io/%s is being deleted, and will be made again once it is gone", old.Name)}
	}
	spec, ignored, err := old.Decode()
	if err != nil {
		return current, invalid("the spec cannot be read: " + err.Error())
	}
	if err := checkTLS(spec.TLS, ignored); err != nil {
		return current, err
	}
	migration, err := t.takeOver(ctx, old, spec, current)
	if err != nil {
		return current, err
	}
	secrets, err := t.certificates(ctx, old, spec.TLS, migration != nil && (current == nil || migrating(current)))
	if err != nil {
		return current, err
	}
	storage, err := t.storage(ctx, old, spec, current)
	if err != nil {
		return current, err
	}
	want := translate(old.Name, spec, storage)
	want.Migration = migration
	if current, err = t.apply(ctx, old, current, want); err != nil {
		return current, err
	}
	// They go with the translation, and so outlive a detachment.
	for _, secret := range secrets {
		err = errors.Join(err, t.keepCopy(ctx, secret, current, v1alpha1.GroupVersion.WithKind("EtcdCluster")))
	}
	return current, err
}
