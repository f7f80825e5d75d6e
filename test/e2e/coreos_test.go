//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/internal/coreos/v1beta2"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig/story"
)

// oldManifest is a manifest for coreos/etcd-operator, and the name of the cluster in it.
type oldManifest struct{ file, name string }

var (
	oldWithVolumes    = oldManifest{"examples/coreos/volumes.yaml", "example-etcd-cluster"}
	oldWithoutVolumes = oldManifest{"examples/coreos/tuned.yaml", "etcd"}
)

func TestOldManifestKeepsItsSurface(t *testing.T) {
	core(t)
	const quotaInManifest = 4 << 30
	s := parallel(t)
	c := applyOld(s, oldWithoutVolumes)
	c.AwaitReady()
	c.Write()
	members := c.Members()

	labels := client.MatchingLabels{"app": "etcd", "etcd_cluster": c.Name}
	pods, err := s.Rig.Pods(s.Context(), s.Namespace, labels)
	s.Must(err)
	if len(pods) != 3 || len(c.Claims()) != 3 {
		t.Errorf("%d pods have the old labels, and there are %d claims; want 3 of each", len(pods), len(c.Claims()))
	}
	for name, headless := range map[string]bool{c.Name: true, c.Name + "-client": false} {
		var service corev1.Service
		s.Get(name, &service)
		if (service.Spec.ClusterIP == corev1.ClusterIPNone) != headless || service.Labels["app"] != "etcd" || service.Labels["etcd_cluster"] != c.Name {
			t.Errorf("Service %s has the address %s and the labels %v", name, service.Spec.ClusterIP, service.Labels)
		}
	}
	s.Must(readAs(s, c, c.Try.Host(), nil))
	wantMention(t, quotaOf(s, c), fmt.Sprint(float64(quotaInManifest)))

	wantMention(t, awaitOldCondition(s, c, "VersionRaised").Message, lab.Etcd35)
	wantMention(t, c.AwaitEvent("VersionRaised").Message, "3.3.8")
	if got := c.Get().Status.Version; got != lab.Etcd35 {
		t.Errorf("etcd %s runs, want %s", got, lab.Etcd35)
	}
	c.Verify()

	s.Delete(c.Name, &v1beta2.EtcdCluster{})
	s.Must(c.Try.AwaitGone(s.Context()))
	for _, m := range members {
		awaitDeleted(s, m.Name, &corev1.PersistentVolumeClaim{})
	}
}

// With no default StorageClass the data is ephemeral. A default that comes later moves nothing.
func TestOldManifestWithNoDefaultClass(t *testing.T) {
	s := serial(t)
	setDefaultClass(s.Context(), s, false)
	t.Cleanup(func() { setDefaultClass(context.Background(), s, true) })

	c := applyOld(s, oldWithoutVolumes)

	awaitOldCondition(s, c, "EphemeralStorage")
	if event := c.AwaitEvent("EphemeralStorage"); event.Type != corev1.EventTypeWarning {
		t.Errorf("the Event is %s, want a warning", event.Type)
	}
	setDefaultClass(s.Context(), s, true)
	c.AwaitReady()
	c.Write()
	s.Hold("the choice stands", 2*time.Second, func(ctx context.Context) error {
		claims, err := c.Try.Claims(ctx)
		if len(claims) > 0 {
			return fmt.Errorf("claim %s was made", claims[0].Name)
		}
		return err
	})
	c.Verify()
}

// applyOld returns the cluster into which the manifest is translated.
func applyOld(s *story.Story, manifest oldManifest) *story.Cluster {
	s.Helper()
	s.Apply(manifest.file)
	return s.Cluster(manifest.name)
}

// awaitOldCondition waits until a condition of the old object is true.
func awaitOldCondition(s *story.Story, c *story.Cluster, kind string) (found v1beta2.Condition) {
	s.Helper()
	s.Await("the old object to have the condition "+kind, func(ctx context.Context) error {
		var old v1beta2.EtcdCluster
		if err := s.Rig.Client.Get(ctx, c.Try.Key(c.Name), &old); err != nil {
			return err
		}
		for _, found = range old.Status.Conditions {
			if found.Type == kind && found.Status == metav1.ConditionTrue {
				return nil
			}
		}
		return fmt.Errorf("it has %+v", old.Status.Conditions)
	})
	return found
}

func setDefaultClass(ctx context.Context, s *story.Story, isDefault bool) {
	s.Helper()
	patch := fmt.Appendf(nil, `{"metadata":{"annotations":{"storageclass.kubernetes.io/is-default-class":"%t"}}}`, isDefault)
	class := &storagev1.StorageClass{ObjectMeta: metav1.ObjectMeta{Name: lab.ClassDefault}}
	s.Must(s.Rig.Client.Patch(ctx, class, client.RawPatch(types.MergePatchType, patch)))
}

// quotaOf returns the line of etcd's metrics that gives its quota. It asks by the Service's name, over plain HTTP.
func quotaOf(s *story.Story, c *story.Cluster) string {
	s.Helper()
	web := http.Client{Transport: &http.Transport{DialContext: s.Rig.Lab.Dial, DisableKeepAlives: true}, Timeout: 10 * time.Second}
	response, err := web.Get("http://" + c.Try.Host() + ":2379/metrics")
	s.Must(err)
	defer response.Body.Close()
	metrics, err := io.ReadAll(response.Body)
	s.Must(err)
	return regexp.MustCompile(`(?m)^etcd_server_quota_backend_bytes .*$`).FindString(string(metrics))
}
