package coreos

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/coreos/v1beta2"
)

const fieldManager = client.FieldOwner("quorate-coreos")

// apply creates, updates or adopts the translation. On an error it returns current.
func (t *translator) apply(ctx context.Context, old *v1beta2.EtcdCluster, current *v1alpha1.EtcdCluster, spec v1alpha1.EtcdClusterSpec) (*v1alpha1.EtcdCluster, error) {
	crd, err := t.findCRD(ctx)
	if err != nil || crd == nil {
		return current, err
	}
	want := &v1alpha1.EtcdCluster{
		TypeMeta: metav1.TypeMeta{APIVersion: v1alpha1.GroupVersion.String(), Kind: "EtcdCluster"},
		ObjectMeta: metav1.ObjectMeta{
			Namespace:       old.Namespace,
			Name:            old.Name,
			Annotations:     map[string]string{annotationCRD: string(crd.UID)},
			Finalizers:      []string{finalizer},
			OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(old, v1beta2.ClusterKind)},
		},
		Spec: spec,
	}
	if current == nil {
		// No object has this version, so the apply can create one but cannot take over one made since our read.
		first := want.DeepCopy()
		first.ResourceVersion = "1"
		if current, err = t.send(ctx, first); err != nil {
			return nil, err
		}
	} else if err := t.dropStaleOwner(ctx, old, current); err != nil {
		return current, err
	}

	want.UID = current.UID
	want.Annotations[annotationSelf] = string(current.UID)
	if current.Spec.Storage.WhenDeleted == v1alpha1.Retain {
		// Someone has asked to keep the data, which is never overruled.
		want.Spec.Storage.WhenDeleted = ""
	}
	if t.applied.has(want, current) {
		return current, nil
	}
	next, err := t.send(ctx, want)
	if err != nil {
		return current, err
	}
	t.applied.remember(want, next)
	return next, nil
}

// send applies want, and turns the API server's refusal of it into an obstacle.
func (t *translator) send(ctx context.Context, want *v1alpha1.EtcdCluster) (*v1alpha1.EtcdCluster, error) {
	body, err := json.Marshal(want)
	if err != nil {
		return nil, err
	}
	result := &v1alpha1.EtcdCluster{ObjectMeta: metav1.ObjectMeta{Namespace: want.Namespace, Name: want.Name}}
	err = t.writer.Patch(ctx, result, client.RawPatch(types.ApplyPatchType, body), fieldManager, client.ForceOwnership)
	switch {
	case err == nil:
		return result, nil
	case apierrors.IsConflict(err):
		return nil, err
	case apierrors.IsInvalid(err):
		return nil, &obstacle{reason: "InvalidSpec", outside: true, message: "the translation was refused: " + err.Error()}
	default:
		return nil, &obstacle{reason: "ApplyFailed", outside: true, message: fmt.Sprintf("etcdclusters.quorate.io/%s cannot be written: %v", want.Name, err)}
	}
}

// applied remembers the last apply to each translation, so that a pass in which nothing has changed sends nothing.
type applied struct {
	mu   sync.Mutex
	last map[client.ObjectKey]digest
}

type digest [sha256.Size]byte

func (a *applied) has(want, current *v1alpha1.EtcdCluster) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.last[client.ObjectKeyFromObject(want)] == digestOf(want, current)
}

func (a *applied) remember(want, result *v1alpha1.EtcdCluster) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.last == nil {
		a.last = map[client.ObjectKey]digest{}
	}
	a.last[client.ObjectKeyFromObject(want)] = digestOf(want, result)
}

func (a *applied) forget(key client.ObjectKey) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.last, key)
}

// digestOf covers what was asked for and all of the object that an apply could change. The generation stands for its spec.
func digestOf(want, have *v1alpha1.EtcdCluster) digest {
	// Marshalling cannot fail on these types.
	data, _ := json.Marshal(struct {
		Want *v1alpha1.EtcdCluster
		Have metav1.ObjectMeta
	}{want, metav1.ObjectMeta{
		Generation: have.Generation, Annotations: have.Annotations, Finalizers: have.Finalizers, OwnerReferences: have.OwnerReferences,
	}})
	return sha256.Sum256(data)
}
