//go:build bench

package bench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/quorate-io/quorate/internal/backup"
	"github.com/quorate-io/quorate/internal/backup/archive"
	"github.com/quorate-io/quorate/internal/backup/keyspace"
	"github.com/quorate-io/quorate/internal/backup/store"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/datadir"
	"github.com/quorate-io/quorate/internal/wire"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/servers"
)

// BenchmarkRestore runs on loopback, where the plain tools can run too. It times a snapshot from S3 to a member's volume,
// beside a download of an uncompressed one and etcdutl, and then the replay of 100,000 revisions on top of it.
func BenchmarkRestore(b *testing.B) {
	for _, size := range sizes {
		b.Run(size.name, func(b *testing.B) {
			site := backUp(b, size.mebibytes)
			plain, ours := &figure{name: "plain", unit: "s"}, &figure{name: "quorate", unit: "s"}
			replay := &figure{name: "replay", unit: "k/s", target: 20, atLeast: true}
			for range *rounds {
				plain.add(site.inScratch(b, site.restorePlainly))
				ours.add(site.inScratch(b, site.restore))
				replay.add(site.inScratch(b, site.replay))
			}
			report(b, plain, ours, ratio(ours, plain, 1.5), replay)
		})
	}
}

// backedUp is a store with a snapshot of ours, a log on top of it, and a plain snapshot.
type backedUp struct {
	archive        archive.Archive
	store          cluster.Store
	secrets        string
	snapshot, last int64
}

var quiet = slog.New(slog.DiscardHandler)

func backUp(b *testing.B, mebibytes int) (site backedUp) {
	s3, etcd := servers.StartS3(b, servers.Loopback{}), servers.StartEtcd(b, lab.Etcd36, b.TempDir(), "--unsafe-no-fsync", "--snapshot-count=500")
	defer etcd.Kill()
	site.store, site.secrets = cluster.Store{URL: s3.URL, Endpoint: s3.Endpoint, PathStyle: true, CredentialsSecret: "s"}, b.TempDir()
	must(b, os.Mkdir(filepath.Join(site.secrets, wire.CredentialsDir), 0o700))
	for key, value := range s3.Credentials {
		must(b, os.WriteFile(filepath.Join(site.secrets, wire.CredentialsDir, key), []byte(value), 0o600))
	}
	var err error
	site.archive.Store, err = store.Open(b.Context(), store.Config{Store: site.store, Credentials: s3.Credentials})
	must(b, err)

	site.snapshot = fillWithKeys(b, etcd.Client, 0, mebibytes)
	run(b, "etcdctl", "--endpoints", etcd.Address, "--command-timeout=5m", "snapshot", "save", filepath.Join(s3.Dir, "plain.db"))
	keeper := backup.NewKeeper(wire.Backup{
		Cluster: cluster.Name{Name: "demo"}, ClusterID: etcd.ClusterID, Address: etcd.Address, Store: site.store,
		Schedule: "@yearly", LogInterval: time.Second, Retention: time.Hour,
	}, backup.Mounts{Secrets: site.secrets, Scratch: b.TempDir()}, quiet)
	defer inBackground(b, keeper.Run)()
	awaitRevision(b, keeper, site.snapshot)
	site.last = site.snapshot + flood(b.Context(), 64, 100_000, putTo(b.Context(), etcd.Client))
	awaitRevision(b, keeper, site.last)
	return site
}

func awaitRevision(b *testing.B, keeper *backup.Keeper, revision int64) {
	b.Helper()
	servers.Await(b, "the backup", func() error {
		if r := keeper.Report(); r.Proof == nil || r.Window[0].To.Revision < revision {
			return fmt.Errorf("%+v (%s)", r, fmt.Sprint(r.Trouble))
		}
		return nil
	})
}

func (backedUp) inScratch(b *testing.B, measure func(*testing.B, string) float64) float64 {
	dir := b.TempDir()
	defer func() { must(b, os.RemoveAll(dir)) }()
	return measure(b, dir)
}

func (s backedUp) restorePlainly(b *testing.B, dir string) float64 {
	began := time.Now()
	object, err := s.archive.Store.Get(b.Context(), "plain.db")
	must(b, err)
	file, err := os.Create(filepath.Join(dir, "plain.db"))
	must(b, err)
	_, err = io.Copy(file, object)
	must(b, errors.Join(err, object.Close(), file.Close()))
	run(b, "etcdutl", "snapshot", "restore", file.Name(), "--data-dir", filepath.Join(dir, "data"))
	return time.Since(began).Seconds()
}

// restore includes the hop over TLS to the seed's agent, and ends when the data is synced to its volume.
func (s backedUp) restore(b *testing.B, dir string) float64 {
	volume, done := datadir.Volume{Root: filepath.Join(dir, "volume")}, make(chan error, 1)
	must(b, os.Mkdir(volume.Root, 0o700))
	agent := httptest.NewTLSServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { done <- volume.Receive(cluster.Grant{}, r.Body) }))
	defer agent.Close()
	send := func(_ context.Context, _ cluster.Delivery, dataDir string) error {
		body, packed := io.Pipe()
		go func() { packed.CloseWithError(datadir.Pack(packed, dataDir)) }()
		response, err := agent.Client().Post(agent.URL, "", body)
		if err != nil {
			return err
		}
		return response.Body.Close()
	}

	began := time.Now()
	task := wire.Restore{Cluster: cluster.Name{Namespace: "bench", Name: "copy"}, Store: s.store, From: "demo", Target: cluster.Target{Revision: s.snapshot}}
	restorer := backup.NewRestorer(task, backup.Mounts{Secrets: s.secrets, Scratch: dir}, backup.Agents{Send: send}, quiet)
	defer inBackground(b, restorer.Run)()
	servers.Await(b, "the restore", func() error {
		r := restorer.Report()
		if r.Prepared == nil {
			return fmt.Errorf("%+v (%s)", r, fmt.Sprint(r.Trouble))
		}
		return restorer.Deliver(cluster.Delivery{Member: "copy-bcdfg", Origin: *r.Prepared})
	})
	must(b, <-done)
	return time.Since(began).Seconds()
}

// replay gives thousands of revisions a second, with the fetching of the log counted in.
func (s backedUp) replay(b *testing.B, dir string) float64 {
	histories, err := s.archive.Histories(b.Context(), "demo")
	must(b, err)
	recipe, _ := histories[0].Recipe(histories[0].Snapshots[0], s.last)
	file := keyspace.File(filepath.Join(dir, "db"))
	must(b, s.archive.GetSnapshot(b.Context(), recipe.Snapshot, file))
	began := time.Now()
	must(b, file.Replay(s.archive.Log(b.Context(), histories[0].ID, recipe.Segments), s.snapshot, s.last))
	return float64(s.last-s.snapshot) / time.Since(began).Seconds() / 1000
}

func inBackground(b *testing.B, work func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(b.Context())
	done := make(chan error)
	go func() { done <- work(ctx) }()
	return func() {
		cancel()
		must(b, <-done)
	}
}

func run(b *testing.B, name string, args ...string) {
	b.Helper()
	program, err := lab.Program(b.Context(), name)
	must(b, err)
	if output, err := exec.CommandContext(b.Context(), program, args...).CombinedOutput(); err != nil {
		b.Fatalf("%s: %v\n%s", name, err, output)
	}
}
