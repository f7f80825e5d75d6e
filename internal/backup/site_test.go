package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"filippo.io/age"
	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/datadir"
	"github.com/quorate-io/quorate/internal/wire"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/servers"
)

// site is a real etcd, and what a backup pod would have beside it: an encrypted store on a claim, unless the test says otherwise.
type site struct {
	*testing.T
	version string
	etcd    *servers.Etcd
	mounts  Mounts
	task    wire.Backup

	keeper *Keeper
	// stopKeeper is nil while none runs.
	stopKeeper func()
	requests   int
	// salvage stands for the agent of a survivor.
	salvage func(context.Context, string) (io.ReadCloser, error)
}

func newSite(t *testing.T) *site { return newSiteOf(t, lab.Etcd36) }

func newSiteOf(t *testing.T, version string, flags ...string) *site {
	t.Parallel()
	s := &site{T: t, version: version, mounts: Mounts{Secrets: t.TempDir(), Claim: t.TempDir(), Scratch: t.TempDir()}}
	s.etcd = servers.StartEtcd(t, version, t.TempDir(), append(flags, "--unsafe-no-fsync")...)
	s.task = wire.Backup{
		Cluster: cluster.Name{Namespace: "shop", Name: "demo"}, ClusterID: s.etcd.ClusterID, Address: s.etcd.Address,
		Store:    cluster.Store{URL: "pvc://claim", EncryptionSecret: "key"},
		Schedule: "@yearly", LogInterval: 100 * time.Millisecond, Retention: time.Hour,
	}
	s.setSecret(wire.EncryptionDir, "identity", s.newIdentity())
	return s
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) newIdentity() string {
	identity, err := age.GenerateX25519Identity()
	s.must(err)
	return identity.String()
}

// setSecret writes by rename, as the kubelet does.
func (s *site) setSecret(dir, key, value string) {
	dir, draft := filepath.Join(s.mounts.Secrets, dir), filepath.Join(s.mounts.Secrets, "draft")
	s.must(errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(draft, []byte(value), 0o600), os.Rename(draft, filepath.Join(dir, key))))
}

// useS3 moves the store to an S3 server, behind a relay.
func (s *site) useS3() *servers.Relay {
	server := servers.StartS3(s.T, servers.Loopback{})
	relay := servers.StartRelay(s.T, server.Address)
	s.task.Store.URL, s.task.Store.Endpoint, s.task.Store.PathStyle, s.task.Store.CredentialsSecret = server.URL, "http://"+relay.Address, true, "creds"
	s.mounts.Claim = server.Dir
	for key, value := range server.Credentials {
		s.setSecret(wire.CredentialsDir, key, value)
	}
	return relay
}

func (s *site) log() *slog.Logger { return slog.New(slog.NewTextHandler(s.Output(), nil)) }

// background runs until the function that it returns is called, or the test ends.
func (s *site) background(run func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(s.Context())
	done := make(chan error)
	go func() { done <- run(ctx) }()
	stop = sync.OnceFunc(func() {
		cancel()
		s.must(<-done)
	})
	s.Cleanup(stop)
	return stop
}

func (s *site) startKeeper(adjust ...func(*Keeper)) {
	s.keeper = NewKeeper(s.task, s.mounts, s.log())
	for _, f := range adjust {
		f(s.keeper)
	}
	s.stopKeeper = s.background(s.keeper.Run)
}

// keep starts a Keeper, and waits until it has backed up all that there is.
func (s *site) keep() {
	s.Helper()
	s.startKeeper()
	s.awaitBackedUp()
}

func (s *site) await(what string, holds func(cluster.BackupReport) bool) (report cluster.BackupReport) {
	s.Helper()
	servers.Await(s, what, func() error {
		if report = s.keeper.Report(); !holds(report) {
			return fmt.Errorf("the report is %+v, with the trouble %s", report, fmt.Sprint(report.Trouble))
		}
		return nil
	})
	return report
}

func (s *site) awaitBackedUp() cluster.BackupReport {
	s.Helper()
	revision := s.get("probe").Header.Revision
	return s.await(fmt.Sprint("a proven backup of revision ", revision), func(r cluster.BackupReport) bool {
		return r.Trouble == nil && len(r.Pending) == 0 && len(r.Window) > 0 && r.Proof != nil &&
			r.Proof.Snapshot == r.Snapshots[len(r.Snapshots)-1].Object && r.Window[len(r.Window)-1].To.Revision >= revision
	})
}

func (s *site) awaitTrouble(kind cluster.TroubleKind) string {
	s.Helper()
	return s.await(string(kind), func(r cluster.BackupReport) bool { return r.Trouble != nil && r.Trouble.Kind == kind }).Trouble.Message
}

func (s *site) requestSnapshot() {
	s.requests++
	s.keeper.Request(fmt.Sprint(s.requests))
}

func (s *site) snapshot() cluster.Snapshot {
	s.Helper()
	s.requestSnapshot()
	report := s.awaitBackedUp()
	return *report.Answer(fmt.Sprint(s.requests))
}

func (s *site) put(key, value string, options ...clientv3.OpOption) int64 {
	s.Helper()
	reply, err := s.etcd.Put(s.Context(), key, value, options...)
	s.must(err)
	return reply.Header.Revision
}

func (s *site) get(key string, options ...clientv3.OpOption) *clientv3.GetResponse {
	s.Helper()
	reply, err := s.etcd.Get(s.Context(), key, options...)
	s.must(err)
	return reply
}

// objects returns the files of the store's objects that match a pattern under the history's prefix.
func (s *site) objects(pattern string) []string {
	files, err := filepath.Glob(filepath.Join(s.mounts.Claim, "demo", s.task.ClusterID.String(), pattern))
	s.must(err)
	return files
}

func (s *site) restoreTask(target cluster.Target) wire.Restore {
	return wire.Restore{Cluster: cluster.Name{Namespace: "elsewhere", Name: "copy"}, Wish: "w", Store: s.task.Store, From: "demo", Target: target}
}

// abandonedSeed gets the first delivery of each restore, as when creation starts over.
const abandonedSeed = "copy-zzzzz"

// prepare runs a Restorer as far as its first outcome. It delivers onto the volume.
func (s *site) prepare(task wire.Restore) (*Restorer, datadir.Volume, cluster.RestoreReport) {
	s.Helper()
	mounts, volume := s.mounts, datadir.Volume{Root: s.TempDir(), Owner: datadir.Owner{Cluster: task.Cluster, Member: "copy-bcdfg"}}
	mounts.Scratch = s.TempDir()
	send := func(_ context.Context, to cluster.Delivery, dir string) error {
		if to.Member == abandonedSeed {
			return nil
		}
		packed, w := io.Pipe()
		defer packed.Close()
		go func() { w.CloseWithError(datadir.Pack(w, dir)) }()
		return volume.Receive(to.Grant, packed)
	}
	r := NewRestorer(task, mounts, Agents{Send: send, Salvage: s.salvage}, s.log())
	stop := s.background(r.Run)
	var report cluster.RestoreReport
	r.await(s.Context(), func() bool { report = r.report; return report.Prepared != nil || report.Trouble != nil })
	if report.Prepared == nil {
		stop()
	}
	return r, volume, report
}

// restore returns a real etcd that serves the restored data.
func (s *site) restore(task wire.Restore) (*servers.Etcd, cluster.Origin) {
	s.Helper()
	r, volume, report := s.prepare(task)
	if report.Trouble != nil {
		s.Fatal(report.Trouble)
	}
	for _, seed := range []string{abandonedSeed, volume.Owner.Member} {
		s.must(r.Deliver(cluster.Delivery{Member: seed, Origin: *report.Prepared, Grant: cluster.Grant{Identity: cluster.Identity{Token: seed}}}))
		r.await(s.Context(), func() bool { return r.report.Activity == "" })
	}
	disk := volume.Inspect(datadir.Thorough)
	if disk.State != cluster.DiskSound {
		s.Fatalf("the volume is %+v (%v)", disk, r.Report().Trouble)
	}
	etcd := servers.StartEtcd(s.T, s.version, volume.DataDir(), "--initial-cluster-state=existing")
	if etcd.ClusterID != disk.Identity.ClusterID || etcd.ClusterID == s.task.ClusterID {
		s.Errorf("cluster %s serves from a volume of %s, restored from %s", etcd.ClusterID, disk.Identity.ClusterID, s.task.ClusterID)
	}
	if list, err := etcd.MemberList(s.Context()); err != nil || len(list.Members) != 1 {
		s.Errorf("the members are %v (%v)", list, err)
	}
	return etcd, *report.Prepared
}

func (s *site) wantRevision(target cluster.Target, want int64) {
	s.Helper()
	if _, _, report := s.prepare(s.restoreTask(target)); report.Prepared == nil || report.Prepared.Revision != want {
		s.Errorf("a restore to %+v gives %+v (%v), want revision %d", target, report.Prepared, report.Trouble, want)
	}
}

func (s *site) wantRefusal(task wire.Restore, kind cluster.TroubleKind, mentions ...string) {
	s.Helper()
	_, _, report := s.prepare(task)
	if report.Trouble == nil || report.Trouble.Kind != kind {
		s.Fatalf("want %s, got %+v (%v)", kind, report.Prepared, report.Trouble)
	}
	for _, mention := range mentions {
		if !strings.Contains(report.Trouble.Message, mention) {
			s.Errorf("%q does not mention %q", report.Trouble.Message, mention)
		}
	}
}
