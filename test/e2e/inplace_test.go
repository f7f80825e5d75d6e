//go:build e2e

package e2e

import (
	"reflect"
	"testing"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/servers"
)

func TestABadDeleteIsUndoneInPlace(t *testing.T) {
	core(t)
	s := parallel(t)
	c := s.Serving("demo", spec{Backup: &v1alpha1.Backup{Store: s.StoreOn(servers.StartS3(t, s.Rig.Lab)), ChangeLogInterval: everySecond}})
	first := c.Roster()
	var service, serviceAfter corev1.Service
	var secret, secretAfter corev1.Secret
	s.Get("demo-client", &service)
	s.Get("demo-client-tls", &secret)
	c.AwaitBackedUp()

	t.Log("bad input fails with its cause, and the cluster is untouched")
	c.Restore("one", restore{})
	c.Restore("other", restore{})
	s.AwaitRestore("one", v1alpha1.RestoreFailed, "Conflict")
	s.AwaitRestore("other", v1alpha1.RestoreFailed, "Conflict")
	c.Restore("unheard-of", restore{Backup: "unheard-of"})
	s.AwaitRestore("unheard-of", v1alpha1.RestoreFailed, "NoBackup")
	c.Restore("too-early", restore{ToTime: "2020-01-01T00:00:00Z"})
	wantMention(t, s.AwaitRestore("too-early", v1alpha1.RestoreFailed, "OutsideWindow"), "can be restored from revision")
	c.Verify()
	c.WantRoster(first)

	c.ForgetClients()
	good, beforeTheDelete := everything(s, c), time.Now().Add(time.Millisecond)
	watch := c.Client().Watch(s.Context(), "nothing", clientv3.WithRev(good.Header.Revision))
	_, err := c.Client().Delete(s.Context(), "writer/", clientv3.WithPrefix())
	s.Must(err)
	_, err = c.Client().Put(s.Context(), "after", "the delete")
	s.Must(err)
	bad := everything(s, c)
	request := &v1alpha1.EtcdBackup{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: "bad"}, Spec: v1alpha1.EtcdBackupSpec{Cluster: "demo"}}
	s.Must(s.Rig.Client.Create(s.Context(), request))
	awaitRequest(s, request, "Complete")

	c.Restore("undo", restore{ToTime: beforeTheDelete.Format(time.RFC3339Nano)})

	result := c.AwaitSuccessor(first.ClusterID)
	wantData(s, c, good)
	wantResync(s, watch)
	if result.Revision != good.Header.Revision {
		t.Errorf("the status gives revision %d, want %d", result.Revision, good.Header.Revision)
	}
	s.Get("demo-client", &serviceAfter)
	s.Get("demo-client-tls", &secretAfter)
	if serviceAfter.Spec.ClusterIP != service.Spec.ClusterIP || !reflect.DeepEqual(secretAfter.Data, secret.Data) {
		t.Error("the Service or the client's certificates have changed")
	}

	t.Log("the old history can still be restored, also by a restore that is killed once, and revisions still rise")
	c.AwaitBackedUp()
	bad.Header.Revision = everything(s, c).Header.Revision
	c.Restore("redo", restore{Backup: "bad"})
	killHelper(s, "restore")

	c.AwaitSuccessor(result.ClusterID)
	wantData(s, c, bad)
}
