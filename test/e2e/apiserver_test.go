//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"testing"

	clientv3 "go.etcd.io/etcd/client/v3"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/rig/story"
	"github.com/quorate-io/quorate/test/servers"
)

// Neither the API server nor the informer is ever restarted.
func TestAnInformerAgreesWithTheStoreThroughEveryDisaster(t *testing.T) {
	core(t)
	s := serial(t)
	c := s.Create("demo", spec{Backup: &v1alpha1.Backup{Store: s.StoreOn(servers.StartS3(t, s.Rig.Lab)), ChangeLogInterval: everySecond}})
	c.AwaitReady()
	k := startTenant(s, c)
	k.create("first")
	k.awaitAgreement("first")

	t.Log("a cold reset")
	s.PowerOff(s.Rig.Lab.Machines()...)
	s.PowerOn(s.Rig.Lab.Machines()...)
	k.create("second")
	k.awaitAgreement("first", "second")
	c.AwaitReady()

	t.Log("a lost quorum, and a power cut in the middle of its recovery")
	old := c.Roster().ClusterID
	c.WipeAtOnce(c.Followers()...)
	c.Restore("rescue", restore{})
	c.AwaitEvent("Fenced")
	s.PowerOff(s.Rig.Lab.Nodes()...)
	s.PowerOn(s.Rig.Lab.Nodes()...)
	s.Must(s.Rig.ExpireLease(s.Context()))
	recovered := c.AwaitSuccessor(old).ClusterID
	k.create("third")
	k.awaitAgreement("first", "second", "third")

	t.Log("a restore in place, which brings one object back and takes another away")
	target := c.AwaitBackedUp().Window[0].To.Revision
	s.Must(k.api.CoreV1().ConfigMaps(metav1.NamespaceDefault).Delete(s.Context(), "first", metav1.DeleteOptions{}))
	k.create("fourth")
	k.awaitAgreement("fourth", "second", "third")
	c.Restore("undo", restore{ToRevision: &target})
	c.AwaitSuccessor(recovered)
	k.awaitAgreement("first", "second", "third")
	k.create("fifth")
	k.awaitAgreement("fifth", "first", "second", "third")
}

// tenant is a real kube-apiserver that keeps its state in a cluster, and an informer of its ConfigMaps.
type tenant struct {
	s      *story.Story
	c      *story.Cluster
	api    *kubernetes.Clientset
	cached func() []string
}

func startTenant(s *story.Story, c *story.Cluster) tenant {
	s.Helper()
	var secret corev1.Secret
	s.Get(c.Name+"-client-tls", &secret)
	config := servers.StartAPIServer(s, s.Rig.Lab, "https://"+c.Try.Host()+":2379", secret.Data)
	config.Proxy = func(*http.Request) (*url.URL, error) { return nil, nil }
	api, err := kubernetes.NewForConfig(config)
	s.Must(err)
	// One that loses its store before it has finished starting exits.
	s.Await("the API server to finish starting", func(ctx context.Context) error { return api.RESTClient().Get().AbsPath("/readyz").Do(ctx).Error() })
	factory := informers.NewSharedInformerFactoryWithOptions(api, 0, informers.WithNamespace(metav1.NamespaceDefault))
	store := factory.Core().V1().ConfigMaps().Informer().GetStore()
	factory.Start(s.Context().Done())
	return tenant{s: s, c: c, api: api, cached: func() (all []string) {
		for _, object := range store.List() {
			all = append(all, object.(*corev1.ConfigMap).Name+"@"+object.(*corev1.ConfigMap).ResourceVersion)
		}
		return slices.Sorted(slices.Values(all))
	}}
}

func (k tenant) create(name string) {
	k.s.Helper()
	k.s.Await("the API server to take "+name, func(ctx context.Context) error {
		_, err := k.api.CoreV1().ConfigMaps(metav1.NamespaceDefault).Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name}}, metav1.CreateOptions{})
		return client.IgnoreAlreadyExists(err)
	})
}

// awaitAgreement waits until etcd holds just the named objects, and the informer has each at etcd's revision.
func (k tenant) awaitAgreement(want ...string) {
	k.s.Helper()
	k.s.Await("the informer to agree with the store", func(ctx context.Context) error {
		etcd, err := k.c.Try.Client(ctx)
		if err != nil {
			return err
		}
		defer etcd.Close()
		reply, err := etcd.Get(ctx, "/registry/configmaps/default/", clientv3.WithPrefix(), clientv3.WithKeysOnly())
		if err != nil {
			return err
		}
		var names, stored []string
		for _, kv := range reply.Kvs {
			name := path.Base(string(kv.Key))
			names, stored = append(names, name), append(stored, fmt.Sprint(name, "@", kv.ModRevision))
		}
		if cached := k.cached(); !slices.Equal(names, want) || !slices.Equal(cached, stored) {
			return fmt.Errorf("the store has %v and the informer %v, want %v", stored, cached, want)
		}
		return nil
	})
}
