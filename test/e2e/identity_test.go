//go:build e2e

package e2e

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/coreos/v1beta2"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig"
	"github.com/quorate-io/quorate/test/rig/story"
)

// The member that founded the cluster is the one that a careless operator lets found another.
func TestSeedComesBackBlank(t *testing.T) {
	s := parallel(t)
	c := s.Serving("demo", spec{})
	seed := seedOf(s, c)

	c.Wipe(seed.Name)

	c.AwaitReplaced(seed)
	c.Verify()
}

func TestEveryVolumeComesBackBlank(t *testing.T) {
	core(t)
	s := parallel(t)
	c := s.Serving("demo", spec{Repair: v1alpha1.Repair{QuorumLoss: v1alpha1.Recover}})
	before, members := c.Roster(), c.Members()

	c.WipeAtOnce(members...)

	s.Await("the status to say that nothing is left", func(ctx context.Context) error {
		stalled, err := c.Try.Condition(ctx, v1alpha1.ConditionStalled, metav1.ConditionTrue, "QuorumLost")
		if err == nil && !strings.Contains(stalled.Message, "No copy is found") {
			return errors.New(stalled.Message)
		}
		return err
	})
	c.AwaitCondition(v1alpha1.ConditionAvailable, metav1.ConditionFalse, "")
	acknowledged := c.Writer().Acknowledged()
	s.Hold("no empty cluster is founded", 5*time.Second, func(ctx context.Context) error {
		if c.Writer().Acknowledged() != acknowledged {
			return errors.New("the Service took a write")
		}
		return runsNoEtcd(ctx, c, members...)
	})
	if got := c.Get().Status.ClusterID; got != before.ClusterID {
		t.Errorf("the status names cluster %q, want %s", got, before.ClusterID)
	}
}

// A member's volume turns out to hold the data of a cluster in another namespace.
func TestVolumeHoldsForeignData(t *testing.T) {
	s := parallel(t)
	c := s.Serving("demo", spec{})
	victim := c.Followers()[0]
	volume := c.Volume(victim.Name)
	setPaused(c, true) // or the member would be gone before it could be watched

	s.Must(c.Try.Tamper(s.Context(), victim.Name, func(v *lab.Volume) error {
		return v.Edit(func(root string) error {
			path := filepath.Join(root, "quorate.json")
			marker, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			return os.WriteFile(path, bytes.ReplaceAll(marker, []byte(s.Namespace), []byte("elsewhere")), 0o600)
		})
	}))

	s.Await("the status to say whose data it is", func(ctx context.Context) error {
		members, err := c.Try.Members(ctx)
		for _, m := range members {
			if m.Name == victim.Name && m.Health == "Lost" {
				wantMention(t, m.Message, "elsewhere")
				return nil
			}
		}
		return errors.Join(err, fmt.Errorf("the members are %+v", members))
	})
	foreign := filesOf(s, volume)
	s.Hold("etcd does not start on it", 3*time.Second, func(ctx context.Context) error { return runsNoEtcd(ctx, c, victim) })

	setPaused(c, false)
	c.AwaitReplaced(victim)
	c.Verify()
	awaitDeleted(s, victim.Name, &appsv1.StatefulSet{})
	s.Hold("the claim is kept", 3*time.Second, claimsKept(s, victim.Name))
	if now := filesOf(s, volume); !maps.Equal(now, foreign) {
		t.Errorf("the foreign data has changed from %x to %x", foreign, now)
	}
}

// The new resource has another UID and no status, as after a restore by a backup tool.
func TestDeletedAndAppliedAgain(t *testing.T) {
	s := anywhere(t)
	c := s.Serving("demo", spec{})
	before := c.Roster()

	c.Delete()
	s.Create("demo", spec{})

	c.Verify()
	c.WantRoster(before)
}

func TestRecordIsLost(t *testing.T) {
	s := anywhere(t)
	c := s.Serving("demo", spec{})
	before := c.Roster()

	s.Delete("demo-record", &corev1.ConfigMap{})
	c.AwaitEvent("RebuildingRecord")
	c.Verify()

	// This time only the volumes are left to tell of the cluster.
	c.Delete()
	s.Delete("demo-record", &corev1.ConfigMap{})
	s.Create("demo", spec{})

	c.Verify()
	c.WantRoster(before)
}

func TestDataIsDeletedOnRequest(t *testing.T) {
	s := anywhere(t)
	c := s.Serving("demo", spec{Storage: v1alpha1.Storage{WhenDeleted: v1alpha1.Delete}})
	members := c.Members()

	c.Delete()

	for _, m := range members {
		awaitDeleted(s, m.Name, &corev1.PersistentVolumeClaim{})
	}
	awaitDeleted(s, "demo-record", &corev1.ConfigMap{})
	awaitDeleted(s, "demo-cluster-ca", &corev1.Secret{})
}

// Both clusters would have their data deleted with them, but whoever deletes a CRD has not asked for that.
func TestCRDsAreDeleted(t *testing.T) {
	s := serial(t)
	s.Disturb()
	t.Cleanup(func() { s.Must(s.Rig.ApplyRelease(context.Background())) })
	disposable := spec{Storage: v1alpha1.Storage{WhenDeleted: v1alpha1.Delete}}
	clusters := startWriting(s.Create("demo", disposable), applyOld(s, oldWithVolumes))
	var claims []string
	for _, c := range clusters {
		claims = slices.AppendSeq(claims, maps.Keys(c.before.Voters))
	}

	deleteCRD(s, v1beta2.CRDName)
	s.Must(clusters[1].Try.AwaitGone(s.Context()))
	deleteCRD(s, "etcdclusters.quorate.io")
	s.Hold("every claim is kept", 3*time.Second, claimsKept(s, claims...))

	s.Must(s.Rig.ApplyRelease(s.Context()))
	s.Create("demo", disposable)
	applyOld(s, oldWithVolumes)
	for _, c := range clusters {
		c.Verify()
		c.WantRoster(c.before)
	}
}

func seedOf(s *story.Story, c *story.Cluster) v1alpha1.MemberStatus {
	s.Helper()
	var stored corev1.ConfigMap
	s.Get(c.Name+"-record", &stored)
	for _, text := range stored.Data {
		record, err := cluster.DecodeRecord([]byte(text))
		s.Must(err)
		for _, m := range c.Members() {
			if m.Name == record.Seed {
				return m
			}
		}
	}
	s.Fatalf("the record names no member as the seed: %v", stored.Data)
	return v1alpha1.MemberStatus{}
}

func runsNoEtcd(ctx context.Context, c *story.Cluster, members ...v1alpha1.MemberStatus) error {
	for _, m := range members {
		if c.Try.Signal(ctx, m.Name, rig.EtcdProcess, 0) == nil {
			return fmt.Errorf("etcd runs in the pod of %s", m.Name)
		}
	}
	return nil
}

// filesOf returns the hash of each file on a volume.
func filesOf(s *story.Story, volume *lab.Volume) map[string][sha256.Size]byte {
	s.Helper()
	sums := map[string][sha256.Size]byte{}
	s.Must(volume.Edit(func(root string) error {
		files := os.DirFS(root)
		return fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := fs.ReadFile(files, path)
			sums[path] = sha256.Sum256(content)
			return err
		})
	}))
	return sums
}

func claimsKept(s *story.Story, names ...string) rig.Check {
	return func(ctx context.Context) error {
		for _, name := range names {
			var claim corev1.PersistentVolumeClaim
			if err := s.Rig.Client.Get(ctx, client.ObjectKey{Namespace: s.Namespace, Name: name}, &claim); err != nil {
				return err
			}
			if claim.DeletionTimestamp != nil {
				return fmt.Errorf("claim %s is being deleted", name)
			}
		}
		return nil
	}
}

func deleteCRD(s *story.Story, name string) {
	s.Helper()
	crd := &apiextensionsv1.CustomResourceDefinition{ObjectMeta: metav1.ObjectMeta{Name: name}}
	s.Must(s.Rig.Client.Delete(s.Context(), crd))
	awaitDeleted(s, name, crd)
}

func awaitDeleted(s *story.Story, name string, kind client.Object) {
	s.Helper()
	s.Await(fmt.Sprintf("the %T %s to go", kind, name), func(ctx context.Context) error {
		err := s.Rig.Client.Get(ctx, client.ObjectKey{Namespace: s.Namespace, Name: name}, kind)
		if err == nil {
			return fmt.Errorf("it is there, with the finalizers %v", kind.GetFinalizers())
		}
		return client.IgnoreNotFound(err)
	})
}
