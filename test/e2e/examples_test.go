//go:build e2e

package e2e

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"testing"
	"time"

	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/coreos/v1beta2"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig"
	"github.com/quorate-io/quorate/test/rig/story"
	"github.com/quorate-io/quorate/test/servers"
)

// examples has, for each file under examples/, the story that applies it and sees it do what it says.
var examples = map[string]func(*testing.T){
	"minimal.yaml":        TestTheMinimalExample,
	"production.yaml":     TestTheProductionExample,
	"backup.yaml":         TestTheBackupAndRestoreExamples,
	"restore.yaml":        TestTheBackupAndRestoreExamples,
	"migration.yaml":      TestTheMigrationExample,
	"tenants.yaml":        TestTheTenantsExample,
	"coreos/backup.yaml":  TestTheOldBackupExample,
	"coreos/volumes.yaml": TestTheOldBackupExample,
	"coreos/tuned.yaml":   TestOldManifestKeepsItsSurface,
}

func TestEveryExampleHasAStory(t *testing.T) {
	var files []string
	err := fs.WalkDir(os.DirFS(rig.Path("examples")), ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, file)
		}
		return err
	})
	if told := slices.Sorted(maps.Keys(examples)); err != nil || !slices.Equal(files, told) {
		t.Errorf("the examples are %s (%v), and there are stories of %s", files, err, told)
	}
}

func TestTheMinimalExample(t *testing.T) {
	s := anywhere(t)

	applyExample(s, "minimal.yaml")

	c := s.Cluster("demo")
	c.AwaitReady()
	c.Write()
	c.Verify()
	wantSize(s, c, 3, "8Gi")
}

// Each member asks for two whole cores, so the lab has five nodes beside the operator's two.
func TestTheProductionExample(t *testing.T) {
	needLab(t)
	takeSeat(t)
	r, err := rig.Up(t.Context(), lab.Config{Name: fmt.Sprint("wide-", os.Getpid()), Nodes: 7})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Close() })
	s := story.Begin(t, r)
	var class storagev1.StorageClass
	s.Must(r.Client.Get(s.Context(), client.ObjectKey{Name: lab.ClassDefault}, &class))
	class.ObjectMeta = metav1.ObjectMeta{Name: "fast"}
	s.Must(r.Client.Create(s.Context(), &class))

	applyExample(s, "production.yaml")

	c := s.Cluster("production")
	c.AwaitReady()
	c.Write()
	c.Verify()
	wantSize(s, c, 5, "32Gi")
	nodes := map[string]bool{}
	for _, m := range c.Members() {
		nodes[m.Node] = true
	}
	if len(nodes) != 5 {
		t.Errorf("the members are on %v", nodes)
	}
}

func TestTheBackupAndRestoreExamples(t *testing.T) {
	s := parallel(t)
	store := servers.StartS3(t, s.Rig.Lab)
	s.CreateSecret("aws", store.Credentials)
	s.CreateSecret("age-key", newKey(s))

	applyExample(s, "backup.yaml", blank{"s3://my-bucket/etcd", store.URL + "/etcd\n      endpoint: " + store.Endpoint})

	c := s.Cluster("demo")
	c.AwaitReady()
	_, err := c.Client().Put(s.Context(), "precious", "yes")
	s.Must(err)
	c.AwaitBackedUp()
	id, good, beforeTheDelete := c.Get().Status.ClusterID, everything(s, c), time.Now()
	_, err = c.Client().Delete(s.Context(), "precious")
	s.Must(err)
	c.AwaitBackedUp()

	applyExample(s, "restore.yaml", blank{"cdf818194e3a8c32", fmt.Sprintf("%q", id)}, blank{"2026-03-01T14:02:59Z", beforeTheDelete.Format(time.RFC3339Nano)})

	c.AwaitSuccessor(id)
	wantData(s, c, good)
}

func TestTheMigrationExample(t *testing.T) {
	s := parallel(t)
	source{name: "plain", version: lab.Etcd36}.start(s)
	old, c := s.Foreign("plain", nil), s.Cluster("demo")
	before, writer := old.Roster(), old.Write()

	plugin(s, "check --endpoints http://plain-client:2379")
	applyExample(s, "migration.yaml")

	c.AwaitCondition(v1alpha1.ConditionMigrated, metav1.ConditionFalse, "Joined")
	if now := c.Roster(); len(now.Voters) != 5 || now.ClusterID != before.ClusterID {
		t.Errorf("want the source's three and two of ours, got %+v", now)
	}
	s.Must(writer.Kept(s.Context(), c.Client()))
}

func TestTheTenantsExample(t *testing.T) {
	s := parallel(t)

	applyExample(s, "tenants.yaml")

	c := s.Cluster("shared")
	c.AwaitReady()
	awaitUser(s, "billing", "Ready")
	billing := actorOf(s, c, secretOf(s, "billing-etcd"))
	s.Must(billing(s.Context(), clientv3.OpPut("/billing/key", "value")))
	s.Must(billing(s.Context(), clientv3.OpGet("/shared/key")))
	s.Must(wantError(billing(s.Context(), clientv3.OpPut("/shared/key", "value")), rpctypes.ErrPermissionDenied))
}

func TestTheOldBackupExample(t *testing.T) {
	s := parallel(t)
	store := servers.StartS3(t, s.Rig.Lab)
	s.CreateSecret("aws", oldAWSSecret(store))
	endpoint := blank{"awsSecret: aws", fmt.Sprintf("awsSecret: aws, endpoint: %q, forcePathStyle: true", store.Endpoint)}
	c := applyOld(s, oldWithVolumes)
	c.AwaitReady()
	_, err := c.Client().Put(s.Context(), "precious", "yes")
	s.Must(err)
	good := everything(s, c)
	applyOldKind(s, "EtcdBackup", "earlier", "", fmt.Sprintf(
		`etcdEndpoints: ['%s-client:2379'], storageType: S3, s3: {path: "backups/etcd.backup_v4120_2026-03-01-14:00:00", %s}`, c.Name, endpoint.filled))
	awaitOldBackup(s, "earlier", func(status v1beta2.BackupStatus) bool { return status.Succeeded })
	_, err = c.Client().Delete(s.Context(), "precious")
	s.Must(err)

	applyExample(s, "coreos/backup.yaml", endpoint)

	if status := awaitOldRestore(s, c.Name); !status.Succeeded {
		t.Fatalf("the restore has the status %+v", status)
	}
	c.AwaitReady()
	wantData(s, c, good)
	kubectl(s, "patch", "etcdbackups.etcd.database.coreos.com", "hourly", "--type=merge", `--patch={"spec":{"backupPolicy":{"backupIntervalInSecond":5}}}`)
	awaitOldBackup(s, "hourly", func(status v1beta2.BackupStatus) bool { return status.Succeeded })
}

// A blank is what a user must fill in to use an example, such as where their store is.
type blank struct{ text, filled string }

func applyExample(s *story.Story, file string, blanks ...blank) {
	s.Helper()
	manifest, err := os.ReadFile(rig.Path("examples/" + file))
	s.Must(err)
	for _, b := range blanks {
		if !bytes.Contains(manifest, []byte(b.text)) {
			s.Fatalf("%s has no %q", file, b.text)
		}
		manifest = bytes.ReplaceAll(manifest, []byte(b.text), []byte(b.filled))
	}
	apply := s.Rig.Kubectl(s.Context(), s.Namespace, "apply", "-f", "-")
	apply.Stdin = bytes.NewReader(manifest)
	if output, err := apply.CombinedOutput(); err != nil {
		s.Fatalf("kubectl apply -f %s: %v\n%s", file, err, output)
	}
}

func wantSize(s *story.Story, c *story.Cluster, members int, volume string) {
	s.Helper()
	awaitClaims(s, c, members)
	for _, claim := range c.Claims() {
		if got := claim.Spec.Resources.Requests.Storage().String(); got != volume {
			s.Errorf("%s asks for %s, want %s", claim.Name, got, volume)
		}
	}
}
