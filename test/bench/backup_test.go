//go:build bench

package bench

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"filippo.io/age"
	clientv3 "go.etcd.io/etcd/client/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/backup"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/wire"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig"
	"github.com/quorate-io/quorate/test/rig/story"
	"github.com/quorate-io/quorate/test/servers"
)

// backupLab is a lab with an S3 server, and the default backup to it, encrypted.
func backupLab(b *testing.B) (*story.Story, *v1alpha1.Backup) {
	s := story.Begin(b, startLab(b, rig.Up, lab.Config{}))
	identity, err := age.GenerateX25519Identity()
	s.Must(err)
	s.CreateSecret("key", map[string]string{"identity": identity.String()})
	store := s.StoreOn(servers.StartS3(b, s.Rig.Lab))
	store.EncryptionSecret = "key"
	return s, &v1alpha1.Backup{Store: store}
}

// BenchmarkLossOfEveryVolume cuts the power of every node, so that the backup pod stores nothing more either, and gives up
// the volumes. It measures how much earlier than the last acknowledged write the last restored one was made.
func BenchmarkLossOfEveryVolume(b *testing.B) {
	const interval = 5 * time.Second
	s, wish := backupLab(b)
	manifest := v1alpha1.EtcdClusterSpec{
		Storage: v1alpha1.Storage{WhenDeleted: v1alpha1.Delete}, Backup: wish,
		Bootstrap: v1alpha1.Bootstrap{Restore: &v1alpha1.Restore{Optional: true}},
	}
	missing := &figure{name: "missing", unit: "s", target: interval.Seconds() + 1, worst: true}
	c := s.Create("demo", manifest)
	c.AwaitReady()
	for round := range *rounds {
		c.Write()
		c.AwaitBackedUp()
		s.Must(c.Writer().AwaitWrites(s.Context(), 1 + round*170 / *rounds)) // so that the cuts fall all over the interval
		cut := time.Now()
		s.Must(s.Rig.Lab.PowerOff(s.Context(), s.Rig.Lab.Nodes()...))
		c.StopClients()
		s.Must(s.Rig.Client.Delete(s.Context(), c.Get(), client.PropagationPolicy(metav1.DeletePropagationBackground)))
		// The backup pod must not come back, and read from the old volumes what it had missed.
		s.Await("the backup pod to be deleted", func(ctx context.Context) error { return dropBackupPod(ctx, s) })
		s.Must(s.Rig.Lab.PowerOn(s.Context(), s.Rig.Lab.Nodes()...))
		c.Delete()

		c = s.Create("demo", manifest)
		c.AwaitReady()
		last, err := c.Client().Get(s.Context(), "writer/", append(clientv3.WithLastRev(), clientv3.WithPrefix())...)
		s.Must(err)
		written, err := time.Parse(time.RFC3339Nano, string(last.Kvs[0].Value))
		s.Must(err)
		missing.add(cut.Sub(written).Seconds())
	}
	report(b, missing)
}

func dropBackupPod(ctx context.Context, s *story.Story) error {
	return s.Rig.Lab.Command(ctx, "kubectl", "-n", s.Namespace, "delete", "deployment,pod", "--force", "--wait=false",
		"-l", "!quorate.io/member").Run()
}

// BenchmarkWritersUnderBackup lets 16 writers of 256-byte values run flat out, with backup off and on in turns.
func BenchmarkWritersUnderBackup(b *testing.B) {
	s, wish := backupLab(b)
	c := s.Create("demo", v1alpha1.EtcdClusterSpec{})
	c.AwaitReady()
	off, on := &figure{name: "without", unit: "w/s"}, &figure{name: "with", unit: "w/s"}
	cost := &figure{name: "cost", unit: "%", target: 10}
	etcd := c.MemberClient(c.Leader().Name)
	throughput(etcd, 3*time.Second)  // warms up
	for round := range 3 * *rounds { // the disk's speed drifts, so it takes more pairs than other figures
		off.add(throughput(etcd, 5*time.Second))
		wish.Store.URL += "x" // a new history, with nothing to catch up on
		c.Edit(func(spec *v1alpha1.EtcdClusterSpec) { spec.Backup = wish })
		c.AwaitBackedUp()
		on.add(throughput(etcd, 5*time.Second))
		cost.add(100 * (1 - on.samples[round]/off.samples[round]))
		c.Edit(func(spec *v1alpha1.EtcdClusterSpec) { spec.Backup = nil })
		s.Await("the backup pod to go", func(ctx context.Context) error {
			if pod, _ := backupPod(ctx, s); pod != "" {
				return errors.New(pod + " is there")
			}
			return nil
		})
	}
	report(b, off, on, cost)
}

// BenchmarkLogUnderLeases gives every key a lease of its own, whose TTL the log must ask for, and measures how long after
// the last write the store has it.
func BenchmarkLogUnderLeases(b *testing.B) {
	etcd := servers.StartEtcd(b, lab.Etcd36, b.TempDir())
	keeper := backup.NewKeeper(wire.Backup{
		Cluster: cluster.Name{Name: "demo"}, ClusterID: etcd.ClusterID, Address: etcd.Address, Store: cluster.Store{URL: "pvc://claim"},
		Schedule: "@yearly", LogInterval: time.Second, Retention: time.Hour,
	}, backup.Mounts{Claim: b.TempDir(), Scratch: b.TempDir()}, quiet)
	defer inBackground(b, keeper.Run)()
	rate, behind := &figure{name: "writes", unit: "w/s"}, &figure{name: "behind", unit: "s", target: 2, worst: true}
	for range *rounds {
		ctx, cancel := context.WithTimeout(b.Context(), 10*time.Second)
		rate.add(float64(flood(ctx, 64, 1<<62, func(key, value string) error {
			lease, err := etcd.Grant(ctx, 3600)
			if err == nil {
				_, err = etcd.Put(ctx, key, value, clientv3.WithLease(lease.ID))
			}
			return err
		})) / 10)
		cancel()
		ended := time.Now()
		last, err := etcd.Get(b.Context(), "probe")
		must(b, err)
		awaitRevision(b, keeper, last.Header.Revision)
		behind.add(time.Since(ended).Seconds())
	}
	report(b, rate, behind)
}

func throughput(etcd *clientv3.Client, period time.Duration) float64 {
	ctx, cancel := context.WithTimeout(context.Background(), period)
	defer cancel()
	return float64(flood(ctx, 16, 1<<62, putTo(ctx, etcd))) / period.Seconds()
}

func putTo(ctx context.Context, etcd *clientv3.Client) func(key, value string) error {
	return func(key, value string) error {
		_, err := etcd.Put(ctx, key, value)
		return err
	}
}

// flood writes until ctx ends or there have been enough writes, and returns their number.
func flood(ctx context.Context, writers int, enough int64, write func(key, value string) error) int64 {
	var writes atomic.Int64
	var running sync.WaitGroup
	for range writers {
		running.Go(func() {
			for value := make([]byte, 256); ctx.Err() == nil && writes.Load() < enough; {
				_, _ = rand.Read(value) // it never fails
				if write(fmt.Sprintf("flood/%x", value[:2]), string(value)) == nil {
					writes.Add(1)
				}
			}
		})
	}
	running.Wait()
	return writes.Load()
}

// BenchmarkBackupPodMemory samples the pod's anonymous memory, which holds its heap, while the database is filled under the
// change log and compacted, and through a snapshot and its drill.
func BenchmarkBackupPodMemory(b *testing.B) {
	s, wish := backupLab(b)
	c := s.Create("demo", v1alpha1.EtcdClusterSpec{Replicas: 1, Backup: wish, Options: map[string]v1alpha1.OptionValue{"snapshot-count": "500"}})
	c.AwaitReady()
	c.AwaitBackedUp()
	pod, err := backupPod(s.Context(), s)
	s.Must(err)
	var peak atomic.Int64
	go func() {
		_ = rig.Hold(s.Context(), "sampling", time.Hour, func(ctx context.Context) error {
			size, _ := s.Rig.Lab.Anonymous(ctx, s.Namespace, pod, "quorate-backup")
			peak.Store(max(peak.Load(), size))
			return nil
		})
	}()
	var figures []*figure
	etcd, filled := c.Client(), 0
	for _, size := range sizes {
		revision := fillWithKeys(b, etcd, filled, size.mebibytes)
		c.AwaitBackedUp()
		_, err := etcd.Compact(s.Context(), revision-1)
		s.Must(err)
		s.Must(s.Rig.Client.Create(s.Context(), &v1alpha1.EtcdBackup{
			ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: strconv.Itoa(size.mebibytes)}, Spec: v1alpha1.EtcdBackupSpec{Cluster: "demo"},
		}))
		s.Must(rig.AwaitFor(s.Context(), "a drill", timeLimit, func(context.Context) error {
			if proven := c.Get().Status.Backup.LastProvenRestore; proven.Revision < revision {
				return fmt.Errorf("the last was of %+v", proven)
			}
			return nil
		}))
		filled, figures = size.mebibytes, append(figures, &figure{name: size.name, unit: "MiB", target: 128, samples: []float64{float64(peak.Load()) / mebibyte}})
	}
	report(b, figures...)
}

func backupPod(ctx context.Context, s *story.Story) (string, error) {
	pods, err := s.Rig.Pods(ctx, s.Namespace, client.MatchingLabels{"quorate.io/backup": "demo"})
	if len(pods) == 0 {
		return "", errors.Join(err, errors.New("there is no backup pod"))
	}
	return pods[0].Name, nil
}

var sizes = []struct {
	name      string
	mebibytes int
}{{"100MiB", 100}, {"1GiB", 1024}}

// fillWithKeys grows a database from one size in MiB to another, with values of 900 bytes that do not compress.
// Four of them fill a page. It returns the last revision.
func fillWithKeys(b *testing.B, etcd *clientv3.Client, from, to int) (revision int64) {
	b.Helper()
	const perTxn, perMebibyte = 128, 1024
	value := make([]byte, 900)
	for n := from * perMebibyte; n < to*perMebibyte; n += perTxn {
		puts := make([]clientv3.Op, perTxn)
		for i := range puts {
			_, _ = rand.Read(value) // it never fails
			puts[i] = clientv3.OpPut(fmt.Sprintf("ballast/%08d", n+i), string(value))
		}
		must(b, rig.Await(b.Context(), "a large write", func(ctx context.Context) error {
			reply, err := etcd.Txn(ctx).Then(puts...).Commit()
			if err == nil {
				revision = reply.Header.Revision
			}
			return err
		}))
	}
	return revision
}
