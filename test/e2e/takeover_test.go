//go:build e2e

package e2e

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/coreos/v1beta2"
	"github.com/quorate-io/quorate/internal/pki"
	"github.com/quorate-io/quorate/internal/render"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig"
	"github.com/quorate-io/quorate/test/rig/story"
	"github.com/quorate-io/quorate/test/servers"
)

// Each side has a CA of its own, and the clients' Secret has the name that Quorate would give to its own.
func TestTheOldOperatorsPodsMoveBehindTheSameService(t *testing.T) {
	s := parallel(t)
	e, now := source{name: "etcd", version: lab.Etcd34, peerSecret: "etcd-peer-tls", serverSecret: "etcd-server-tls"}, time.Now()
	peers, servers, clients := authorityFrom(s, now), authorityFrom(s, now), authorityFrom(s, now)
	pair := issue(s, clients, pki.Profile{CommonName: "etcd client"}, now)
	putOldSecret(s, e.peerSecret, "peer", issue(s, peers, e.wildcard(s), now), peers)
	putOldSecret(s, e.serverSecret, "server", issue(s, servers, e.wildcard(s, "etcd-client."+s.Namespace+".svc", "localhost"), now), clients)
	putOldSecret(s, "etcd-client-tls", "etcd-client", pair, servers)
	config, err := pki.MutualTLS(pair, servers.Cert)
	s.Must(err)
	release := leftByTheOldOperator(s, e, "TLS: {static: {member: {peerSecret: etcd-peer-tls, serverSecret: etcd-server-tls}, operatorSecret: etcd-client-tls}}")
	old, c := s.Foreign(e.name, config), s.Cluster(e.name)
	before, writer := old.Roster(), old.Write()
	var service, after corev1.Service
	s.Get("etcd-client", &service)

	release()

	c.AwaitCondition(v1alpha1.ConditionMigrated, metav1.ConditionTrue, "")
	c.AwaitCondition(v1alpha1.ConditionReady, metav1.ConditionTrue, "")
	awaitOldPodsGone(s)
	old.AwaitWrites()
	s.Must(writer.Kept(s.Context(), old.Client()))
	if now := old.Roster(); now.ClusterID != before.ClusterID || len(now.Voters) != 3 || len(c.Claims()) != 3 {
		t.Errorf("the cluster is %+v, and was %+v", now, before)
	}
	if s.Get("etcd-client", &after); after.UID != service.UID || !metav1.IsControlledBy(&after, c.Get()) {
		t.Errorf("the Service is %+v", after.ObjectMeta)
	}
	t.Log("the longest wait for a write was", writer.LongestGap())
}

func TestTheGuideMovesAnOldClusterBySnapshot(t *testing.T) {
	s := parallel(t)
	store := servers.StartS3(t, s.Rig.Lab)
	s.CreateSecret("aws", oldAWSSecret(store))
	s3 := func(key string) string {
		return fmt.Sprintf("s3: {path: %s/%s, awsSecret: aws, endpoint: %q, forcePathStyle: true}", servers.Bucket, key, store.Endpoint)
	}
	e := source{name: "example", version: lab.Etcd33}
	release := leftByTheOldOperator(s, e, "")
	old, c := s.Foreign(e.name, nil), s.Cluster(e.name)
	before, writer := old.Roster(), old.Write()

	t.Log("an old backup saves etcd 3.3 as the old operator did")
	applyOldKind(s, "EtcdBackup", "once", "", "etcdEndpoints: ['http://example-client:2379'], storageType: S3, "+s3("etcd.backup"))
	saved := awaitOldBackup(s, "once", func(status v1beta2.BackupStatus) bool { return status.Succeeded })
	if _, err := os.Stat(filepath.Join(store.Dir, "etcd.backup")); err != nil || saved.EtcdVersion != lab.Etcd33 {
		t.Fatalf("the backup has the status %+v: %v", saved, err)
	}

	t.Log("nothing happens to the old pods until the user agrees")
	release()
	wantMention(t, c.AwaitCondition(v1alpha1.ConditionStalled, metav1.ConditionTrue, "WriteStopNeeded").Message, "allowWriteStop")
	old.AwaitWrites()
	old.WantRoster(before)

	stepsOf(s, "docs/migrating.md", "Moving by snapshot").next()
	writer.Replaced(before.ClusterID)
	awaitOldPodsGone(s)
	s.Must(c.Try.Verify(s.Context(), writer))
	t.Log("writes stopped for", writer.LongestGap())
	writer.Stop()

	t.Log("a restore that cannot read its snapshot fails, and changes nothing")
	moved := c.Roster()
	applyOldKind(s, "EtcdRestore", "missing", "", "etcdCluster: {name: example}, backupStorageType: S3, "+s3("absent"))
	wantMention(t, awaitOldRestore(s, "missing").Reason, "no object absent")
	c.WantRoster(moved)

	t.Log("one that can goes back to the snapshot, once")
	for _, runs := range []bool{true, false} {
		applyOldKind(s, "EtcdRestore", e.name, "", "etcdCluster: {name: example}, backupStorageType: S3, "+s3("etcd.backup"))
		if status := awaitOldRestore(s, e.name); status.Succeeded != runs || !runs && !strings.Contains(status.Reason, "restored before") {
			t.Fatalf("the restore has the status %+v", status)
		}
		s.Delete(e.name, &v1beta2.EtcdRestore{})
	}
	c.AwaitReady()
	if got := c.Get().Status.LastRestore; got.ReplacedClusterID != moved.ClusterID || got.Revision != saved.EtcdRevision {
		t.Errorf("the last restore is %+v, want revision %d in place of cluster %s", got, saved.EtcdRevision, moved.ClusterID)
	}

	t.Log("a periodic backup keeps the newest by time, and nothing but its own goes")
	const oldest, neighbour = "etcd.backup_v9999999999_2020-01-01-00:00:00", "etcd.backup_very_dear"
	s.Must(errors.Join(os.WriteFile(filepath.Join(store.Dir, oldest), nil, 0o600), os.WriteFile(filepath.Join(store.Dir, neighbour), nil, 0o600)))
	store.Kill() // it caches its listing
	store.Start()
	applyOldKind(s, "EtcdBackup", "periodic", "finalizers: [backup-operator-periodic]",
		"etcdEndpoints: ['example-client:2379'], storageType: S3, backupPolicy: {backupIntervalInSecond: 2, maxBackups: 1}, "+s3("etcd.backup"))
	first := awaitOldBackup(s, "periodic", func(status v1beta2.BackupStatus) bool { return status.Succeeded })
	awaitOldBackup(s, "periodic", func(status v1beta2.BackupStatus) bool { return status.LastSuccessDate > first.LastSuccessDate })
	s.Delete("periodic", &v1beta2.EtcdBackup{})
	awaitDeleted(s, "periodic", &v1beta2.EtcdBackup{})
	files, err := filepath.Glob(filepath.Join(store.Dir, "etcd.backup_*"))
	if all := strings.Join(files, " "); err != nil || strings.Contains(all, oldest) || !strings.Contains(all, neighbour) || !strings.Contains(all, "_v2000000") {
		t.Errorf("the store has %s: %v", all, err)
	}

	t.Log("a detached cluster outlives its old object")
	c.Write()
	restored := c.Roster()
	stepsOf(s, "docs/coreos.md", "Leaving the old API").next()
	s.Hold("the cluster stays", 2*time.Second, c.Try.Ready)
	c.Verify()
	c.WantRoster(restored)
}

func TestAMoveBySnapshotThatIsCalledOffGivesTheServiceBack(t *testing.T) {
	s := parallel(t)
	e := source{name: "example", version: lab.Etcd33}
	release := leftByTheOldOperator(s, e, "")
	old, c := s.Foreign(e.name, nil), s.Cluster(e.name)
	before, writer := old.Roster(), old.Write()
	release()
	c.AwaitCondition(v1alpha1.ConditionStalled, metav1.ConditionTrue, "WriteStopNeeded")
	c.Edit(func(spec *spec) { spec.Migration.AllowWriteStop = true })
	var service corev1.Service
	shut := func() bool { return service.Spec.Selector[render.SelectsNoPod] != "" }
	s.Await("the Service to be shut", having(s, "example-client", &service, shut))
	uid := service.UID

	s.Delete(e.name, &v1alpha1.EtcdCluster{})

	s.Await("the Service to be open", func(ctx context.Context) error {
		service = corev1.Service{}
		return having(s, "example-client", &service, func() bool { return service.UID == uid && !shut() })(ctx)
	})
	old.AwaitWrites()
	old.WantRoster(before)
	s.Must(writer.Kept(s.Context(), old.Client()))
}

// leftByTheOldOperator starts a source under an old object, which Quorate leaves alone until release is called.
func leftByTheOldOperator(s *story.Story, e source, fields string) (release func()) {
	s.Helper()
	const scope = "etcd.database.coreos.com/scope"
	applyOldKind(s, "EtcdCluster", e.name, "annotations: {"+scope+": nobody}", fmt.Sprintf("size: 3, version: %s, %s", e.version, fields))
	var old v1beta2.EtcdCluster
	s.Get(e.name, &old)
	e.owners = []metav1.OwnerReference{*metav1.NewControllerRef(&old, v1beta2.ClusterKind)}
	e.start(s)
	return func() { kubectl(s, "annotate", "etcd", e.name, scope+"-") }
}

// oldAWSSecret has a store's credentials as the coreos operator read them.
func oldAWSSecret(store *servers.Store) map[string]string {
	return map[string]string{
		"credentials": fmt.Sprintf("[default]\naws_access_key_id = %s\naws_secret_access_key = %s\n", store.Credentials["AWS_ACCESS_KEY_ID"], store.Credentials["AWS_SECRET_ACCESS_KEY"]),
		"config":      "[default]\nregion = us-east-2\n",
	}
}

func applyOldKind(s *story.Story, kind, name, metadata, spec string) {
	s.Helper()
	s.Must(s.Rig.Lab.Apply(s.Context(), s.Namespace,
		fmt.Appendf(nil, "apiVersion: %s\nkind: %s\nmetadata: {name: %s, %s}\nspec: {%s}", v1beta2.GroupVersion, kind, name, metadata, spec)))
}

func awaitOldPodsGone(s *story.Story) {
	s.Helper()
	s.Await("the old pods to go", func(ctx context.Context) error {
		var pods corev1.PodList
		if err := s.Rig.Client.List(ctx, &pods, client.InNamespace(s.Namespace), client.HasLabels{"etcd_node"}); err != nil || len(pods.Items) == 0 {
			return err
		}
		return fmt.Errorf("%s is there", pods.Items[0].Name)
	})
}

func awaitOldBackup(s *story.Story, name string, done func(v1beta2.BackupStatus) bool) v1beta2.BackupStatus {
	s.Helper()
	var backup v1beta2.EtcdBackup
	s.Await("the backup "+name, having(s, name, &backup, func() bool { return done(backup.Status) }))
	return backup.Status
}

func awaitOldRestore(s *story.Story, name string) v1beta2.RestoreStatus {
	s.Helper()
	var restore v1beta2.EtcdRestore
	s.Await("the restore "+name+" to end", having(s, name, &restore, func() bool { return restore.Status.Succeeded || restore.Status.Reason != "" }))
	return restore.Status
}

func having(s *story.Story, name string, into client.Object, holds func() bool) rig.Check {
	return func(ctx context.Context) error {
		if err := s.Rig.Client.Get(ctx, client.ObjectKey{Namespace: s.Namespace, Name: name}, into); err != nil || holds() {
			return err
		}
		into.SetManagedFields(nil)
		return fmt.Errorf("it is %+v", into)
	}
}
