//go:build e2e

package e2e

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"filippo.io/age"
	clientv3 "go.etcd.io/etcd/client/v3"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig"
	"github.com/quorate-io/quorate/test/rig/story"
	"github.com/quorate-io/quorate/test/servers"
)

var everySecond = &metav1.Duration{Duration: time.Second}

// The log runs on through a change of leader, the loss of its pod and an outage of the store.
// A new cluster in another namespace then gets the data as it stood just before a bad delete.
func TestABadDeleteIsUndoneFromS3(t *testing.T) {
	core(t)
	s := parallel(t)
	s3 := servers.StartS3(t, s.Rig.Lab)
	key, wrongKey, wrongCredentials := newKey(s), newKey(s), map[string]string{"AWS_ACCESS_KEY_ID": "AKIAWRONGWRONGWRONG0", "AWS_SECRET_ACCESS_KEY": "wrong0wrong0wrong0wrong0"}
	store := s.StoreOn(s3)
	s.CreateSecret("key", key)
	s.CreateSecret("wrong", wrongCredentials)
	store.EncryptionSecret = "key"
	locked := store
	locked.CredentialsSecret = "wrong"

	t.Log("wrong credentials are named, and disturb nothing")
	c := s.Serving("demo", spec{PodTemplate: onePerNode("demo"), Backup: &v1alpha1.Backup{Store: locked, ChangeLogInterval: everySecond}})
	wantMention(t, c.AwaitCondition(v1alpha1.ConditionBackedUp, metav1.ConditionFalse, "StoreFails").Message, "InvalidAccessKeyId")
	request := &v1alpha1.EtcdBackup{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: "now"}, Spec: v1alpha1.EtcdBackupSpec{Cluster: "demo"}}
	s.Must(s.Rig.Client.Create(s.Context(), request))
	awaitRequest(s, request, "StoreFails")
	c.AwaitReady()
	wantUntold(s, wrongCredentials)

	c.Edit(func(spec *spec) { spec.Backup.Store = store })
	awaitRequest(s, request, "Complete")
	if _, err := os.Stat(s3.Dir + strings.TrimPrefix(request.Status.URL, s3.URL)); err != nil || request.Status.ClusterID != c.Get().Status.ClusterID {
		t.Errorf("the request's status is %+v (%v)", request.Status, err)
	}
	c.AwaitBackedUp()

	s.Delete(rig.PodName(c.Leader().Name), &corev1.Pod{})
	killHelper(s, "backup")
	c.AwaitBackedUp()
	s3.Kill()
	c.AwaitCondition(v1alpha1.ConditionBackedUp, metav1.ConditionFalse, "StoreFails")
	s3.Start()
	c.Verify()

	c.StopClients()
	c.AwaitBackedUp()
	want, beforeTheDelete := everything(s, c), time.Now().Add(time.Millisecond)
	_, err := c.Client().Delete(s.Context(), "writer/", clientv3.WithPrefix())
	s.Must(err)
	if status := c.AwaitBackedUp(); len(status.Window) != 1 || status.LastProvenRestore == nil {
		t.Errorf("the status is %+v", status)
	}
	wantUntold(s, s3.Credentials, key)
	c.Delete()

	t.Log("a wrong key and a time outside the window each give their cause, and no cluster")
	s = story.Begin(t, s.Rig)
	s.StoreOn(s3)
	s.CreateSecret("key", wrongKey)
	s.CreateSecret("right-key", key)
	c = s.Create("copy", spec{Bootstrap: v1alpha1.Bootstrap{Restore: &v1alpha1.Restore{Store: store, Cluster: "demo"}}})
	c.AwaitCondition(v1alpha1.ConditionStalled, metav1.ConditionTrue, "KeyUnusable")
	c.Edit(func(spec *spec) {
		spec.Bootstrap.Restore.Store.EncryptionSecret, spec.Bootstrap.Restore.ToTime = "right-key", "2020-01-01T00:00:00Z"
	})
	wantMention(t, c.AwaitCondition(v1alpha1.ConditionStalled, metav1.ConditionTrue, "OutsideWindow").Message, "can be restored from revision")
	if id := c.Get().Status.ClusterID; id != "" {
		t.Fatalf("cluster %s was founded with no data", id)
	}

	c.Edit(func(spec *spec) { spec.Bootstrap.Restore.ToTime = beforeTheDelete.Format(time.RFC3339Nano) })

	c.Verify()
	got := everything(s, c)
	if fmt.Sprint(got.Kvs) != fmt.Sprint(want.Kvs) || got.Header.Revision < want.Header.Revision+1e9 {
		t.Errorf("%d keys are restored at revision %d, and there were %d at %d", got.Count, got.Header.Revision, want.Count, want.Header.Revision)
	}
	wantMention(t, c.AwaitCondition(v1alpha1.ConditionRestored, metav1.ConditionTrue, "").Message, fmt.Sprint("revision ", want.Header.Revision, " "))
}

// The same manifest makes the first cluster, and its successor once every volume is gone. The store is a claim.
func TestOneManifestServesFirstInstallAndDisaster(t *testing.T) {
	s := parallel(t)
	s.Must(s.Rig.Client.Create(s.Context(), &corev1.PersistentVolumeClaim{
		ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: "backups"},
		Spec: corev1.PersistentVolumeClaimSpec{
			AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
			Resources:   corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}},
		},
	}))
	manifest := spec{
		Replicas: 1, Version: lab.Etcd35, Storage: v1alpha1.Storage{WhenDeleted: v1alpha1.Delete},
		Backup:    &v1alpha1.Backup{Store: v1alpha1.Store{URL: "pvc://backups/etcd"}, ChangeLogInterval: everySecond},
		Bootstrap: v1alpha1.Bootstrap{Restore: &v1alpha1.Restore{Optional: true}},
	}
	c := s.Serving("demo", manifest)
	if event := c.AwaitEvent("StartedEmpty"); event.Type != corev1.EventTypeWarning {
		t.Errorf("the Event is %s", event.Type)
	}
	first := c.AwaitBackedUp().LastSnapshot.Revision

	t.Log("a snapshot comes before a change of minor")
	moveTo(s, c, lab.Etcd36)
	wantEvent(s, c, "a snapshot is taken before the change to "+lab.Etcd36)
	c.StopClients()
	if last := c.AwaitBackedUp().LastSnapshot.Revision; last <= first {
		t.Errorf("the last snapshot is of revision %d, and the first of %d", last, first)
	}
	want := everything(s, c)

	t.Log("every volume is lost, and the restore is killed once")
	c.Delete()
	manifest.Version = lab.Etcd36
	c = s.Create("demo", manifest)
	killHelper(s, "restore")

	c.Verify()
	if got := everything(s, c); fmt.Sprint(got.Kvs) != fmt.Sprint(want.Kvs) {
		t.Errorf("%d keys are restored, and there were %d", got.Count, want.Count)
	}

	t.Log("backups go on, and the restore means nothing from here on")
	c.Write()
	before := c.Roster()
	c.Edit(func(spec *spec) { spec.Bootstrap.Restore.ToRevision = first })
	c.AwaitCondition(v1alpha1.ConditionRestored, metav1.ConditionFalse, "ClusterExisted")
	c.AwaitBackedUp()
	c.Verify()
	c.WantRoster(before)
	if pods := helperPods(s, "restore"); len(pods) > 0 {
		t.Errorf("%s is still there", pods[0].Name)
	}
}

func newKey(s *story.Story) map[string]string {
	identity, err := age.GenerateX25519Identity()
	s.Must(err)
	return map[string]string{"identity": identity.String()}
}

func everything(s *story.Story, c *story.Cluster) (all *clientv3.GetResponse) {
	s.Helper()
	etcd := c.Client()
	s.Await("every key", func(ctx context.Context) (err error) {
		all, err = etcd.Get(ctx, "\x00", clientv3.WithFromKey())
		return err
	})
	return all
}

func awaitRequest(s *story.Story, request *v1alpha1.EtcdBackup, reason string) {
	s.Helper()
	s.Await("the EtcdBackup to say "+reason, func(ctx context.Context) error {
		err := s.Rig.Client.Get(ctx, client.ObjectKeyFromObject(request), request)
		if ready := meta.FindStatusCondition(request.Status.Conditions, v1alpha1.ConditionReady); err == nil && (ready == nil || ready.Reason != reason) {
			return fmt.Errorf("it says %+v", ready)
		}
		return err
	})
}

func helperPods(s *story.Story, role string) []corev1.Pod {
	s.Helper()
	pods, err := s.Rig.Pods(s.Context(), s.Namespace, client.MatchingLabels{"quorate.io/" + role: "demo"})
	s.Must(err)
	return pods
}

// killHelper ends a backup pod or a restore pod, once there is one, with no time to finish anything.
func killHelper(s *story.Story, role string) {
	s.Helper()
	s.Await("a "+role+" pod", func(ctx context.Context) error {
		pods := helperPods(s, role)
		if len(pods) == 0 {
			return errors.New("there is none")
		}
		return s.Rig.Client.Delete(ctx, &pods[0], client.GracePeriodSeconds(0))
	})
}

// wantUntold looks for the Secrets' values in every status, Event and log, and in the backup pod's spec.
func wantUntold(s *story.Story, secrets ...map[string]string) {
	s.Helper()
	told := s.Rig.Diagnose(s.Context(), s.Namespace) + fmt.Sprint(helperPods(s, "backup"))
	for _, secret := range secrets {
		for key, value := range secret {
			if strings.Contains(told, value) {
				s.Errorf("the value of %s is told", key)
			}
		}
	}
}
