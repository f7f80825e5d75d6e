package coreos

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/coreos/v1beta2"
)

func TestDataGoesOnlyWithTheOldObject(t *testing.T) {
	type world struct {
		crd     *metav1.PartialObjectMetadata
		old     *v1beta2.EtcdCluster
		cluster *v1alpha1.EtcdCluster
	}
	now := new(metav1.Now())
	for _, c := range []struct {
		story  string
		happen func(*world)
		erased bool
	}{
		{"the old object is gone", func(w *world) { w.old = nil }, true},
		{"it is deleted in the foreground", func(w *world) { w.old.DeletionTimestamp = now }, true},
		{"it was deleted and applied again", func(w *world) { w.old.UID = "successor" }, true},
		{"only the translation is deleted", func(*world) {}, false},
		{"it is deleted after losing its owner", func(w *world) { w.cluster.OwnerReferences = nil }, false},
		{"the CRD is being deleted", func(w *world) { w.old, w.crd.DeletionTimestamp = nil, now }, false},
		{"the CRD is gone", func(w *world) { w.old, w.crd = nil, nil }, false},
		{"the CRD was deleted and is back", func(w *world) { w.old, w.crd.UID = nil, "successor" }, false},
		{"both were restored from a backup", func(w *world) { w.old.UID, w.cluster.UID = "restored", "copy" }, false},
	} {
		w := world{
			crd: &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{UID: "crd"}},
			old: &v1beta2.EtcdCluster{ObjectMeta: metav1.ObjectMeta{UID: "old"}},
			cluster: &v1alpha1.EtcdCluster{ObjectMeta: metav1.ObjectMeta{
				UID:             "self",
				Annotations:     map[string]string{annotationCRD: "crd", annotationSelf: "self"},
				OwnerReferences: []metav1.OwnerReference{{UID: "old", Controller: new(true)}},
			}},
		}
		c.happen(&w)
		if got := dataGivenUp(w.crd, w.old, w.cluster); got != c.erased {
			t.Errorf("%s: erased is %t", c.story, got)
		}
	}
}
