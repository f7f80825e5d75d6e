package coreos

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// labelCopy marks a Secret that repeats one of the old layout in ours.
const labelCopy = "quorate.io/coreos-copy"

// values are a Secret's, by their keys.
type values = map[string][]byte

// secretCopy is what such a Secret is to hold.
type secretCopy struct {
	name string
	data values
}

// readSecret returns the values of the Secret that a field names, which must have the keys.
func (c clients) readSecret(ctx context.Context, namespace, field, name string, keys ...string) (values, error) {
	secret, err := find(ctx, c.reader, client.ObjectKey{Namespace: namespace, Name: name}, &corev1.Secret{})
	if err != nil {
		return nil, err
	} else if secret == nil {
		return nil, unusable(field, name, "does not exist")
	}
	for _, key := range keys {
		if len(secret.Data[key]) == 0 {
			return nil, unusable(field, name, "has nothing under "+key)
		}
	}
	return secret.Data, nil
}

func unusable(field, name, flaw string) error {
	return &obstacle{reason: "SecretUnusable", outside: true, message: fmt.Sprintf("the Secret %s, of %s, %s", name, field, flaw)}
}

// readPair reads a Secret with the keys STEM.crt, STEM.key and STEM-ca.crt.
func (c clients) readPair(ctx context.Context, namespace, field, name, stem string) (values, error) {
	old, err := c.readSecret(ctx, namespace, field, name, stem+".crt", stem+".key", stem+"-ca.crt")
	return values{corev1.TLSCertKey: old[stem+".crt"], corev1.TLSPrivateKeyKey: old[stem+".key"], caKey: old[stem+"-ca.crt"]}, err
}

const caKey = "ca.crt"

func (c clients) keepCopy(ctx context.Context, want secretCopy, owner client.Object, kind schema.GroupVersionKind) error {
	key := client.ObjectKey{Namespace: owner.GetNamespace(), Name: want.name}
	have, err := find(ctx, c.reader, key, &corev1.Secret{})
	switch {
	case err != nil:
		return err
	case have == nil:
		meta := ownedBy(owner, kind, want.name)
		meta.Labels = map[string]string{labelCopy: "true"}
		return c.writer.Create(ctx, &corev1.Secret{ObjectMeta: meta, Data: want.data}, fieldManager)
	case have.Labels[labelCopy] == "":
		return &obstacle{reason: "NameTaken", outside: true, message: "the Secret " + want.name + " is not Quorate's, and is left alone: delete it"}
	case metav1.IsControlledBy(have, owner) && equality.Semantic.DeepEqual(have.Data, want.data):
		return nil
	}
	patch := client.MergeFromWithOptions(have.DeepCopy(), client.MergeFromWithOptimisticLock{})
	have.Data, have.OwnerReferences = want.data, ownedBy(owner, kind, want.name).OwnerReferences
	return c.writer.Patch(ctx, have, patch, fieldManager)
}

func ownedBy(owner client.Object, kind schema.GroupVersionKind, name string) metav1.ObjectMeta {
	reference := metav1.NewControllerRef(owner, kind)
	reference.BlockOwnerDeletion = nil // which would take a right to the owner's finalizers
	return metav1.ObjectMeta{Namespace: owner.GetNamespace(), Name: name, OwnerReferences: []metav1.OwnerReference{*reference}}
}

// nameAfter gives a name that is short enough for a pod, and that differs with what it is for.
func nameAfter(name, purpose string) string {
	sum := sha256.Sum256([]byte(purpose))
	return fmt.Sprintf("%s-%x", strings.TrimRight(name[:min(len(name), 40)], ".-"), sum[:5])
}
