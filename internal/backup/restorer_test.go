package backup

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/wire"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/servers"
)

func TestRestoreToATime(t *testing.T) {
	s := newSite(t)
	tooEarly := time.Now()
	s.keep()
	good := s.put("k", "good")
	s.awaitBackedUp()
	beforeTheDelete := time.Now().Add(time.Millisecond)
	s.snapshot()
	_, err := s.etcd.Delete(s.Context(), "k")
	s.must(err)
	deleted := s.awaitBackedUp().Window[0].To.Revision

	t.Log("changes are made while the log is down, and it reads them later")
	s.stopKeeper()
	s.put("k", "unwatched")
	unwatched := time.Now().Add(2 * time.Second)
	last := s.put("k", "unwatched too")
	servers.Await(t, "the time to pass", func() error {
		if time.Now().Before(unwatched) {
			return errors.New("it has not")
		}
		return nil
	})
	s.keep()

	s.wantRevision(cluster.Target{Time: beforeTheDelete}, good)
	s.wantRefusal(s.restoreTask(cluster.Target{Time: unwatched}), cluster.TimeNotWatched, fmt.Sprint("between revision ", deleted), fmt.Sprint("and revision ", last))
	s.wantRefusal(s.restoreTask(cluster.Target{Time: tooEarly}), cluster.OutsideWindow, "from revision 1 at", fmt.Sprint("to revision ", last))
	s.wantRefusal(s.restoreTask(cluster.Target{Time: time.Now().Add(time.Hour)}), cluster.OutsideWindow)
}

func TestLeasedKeysStillExpireAndNoOthers(t *testing.T) {
	s := newSite(t)
	grant := func(ttl int64) clientv3.LeaseID {
		lease, err := s.etcd.Grant(s.Context(), ttl)
		s.must(err)
		return lease.ID
	}
	alive := func(ttl int64) clientv3.OpOption {
		id := grant(ttl)
		_, err := s.etcd.KeepAlive(s.Context(), id)
		s.must(err)
		return clientv3.WithLease(id)
	}
	s.put("short/in-snapshot", "", alive(3))
	s.put("kept/set-free", "", alive(3))
	s.keep()
	s.put("short/in-log", "", alive(3))
	s.put("kept/long", "", alive(3600))
	s.put("kept/set-free", "")
	revoked := grant(3600)
	s.put("revoked", "", clientv3.WithLease(revoked))
	_, err := s.etcd.Revoke(s.Context(), revoked)
	s.must(err)
	s.awaitBackedUp()

	etcd, _ := s.restore(s.restoreTask(cluster.Target{}))

	count := func(prefix string) int64 {
		reply, err := etcd.Get(s.Context(), prefix, clientv3.WithPrefix())
		s.must(err)
		return reply.Count
	}
	servers.Await(t, "the short leases to end", func() error {
		leases, err := etcd.Leases(s.Context())
		if err == nil && (count("short/") > 0 || len(leases.Leases) > 2) {
			return fmt.Errorf("%d keys and %d leases are left", count("short/"), len(leases.Leases))
		}
		return err
	})
	if count("kept/") != 2 || count("revoked") != 0 {
		t.Errorf("%d keys are kept, and %d revoked ones", count("kept/"), count("revoked"))
	}
}

func TestAlarmsAreCleared(t *testing.T) {
	s := newSite(t)
	_, err := pb.NewMaintenanceClient(s.etcd.ActiveConnection()).Alarm(s.Context(), &pb.AlarmRequest{Action: pb.AlarmRequest_ACTIVATE, Alarm: pb.AlarmType_NOSPACE, MemberID: 1})
	s.must(err)
	s.keep()
	etcd, _ := s.restore(s.restoreTask(cluster.Target{}))
	_, err = etcd.Put(s.Context(), "k", "v")
	s.must(err)
}

func TestDamageIsNamedAndNeverGivesLess(t *testing.T) {
	s := newSite(t)
	s.task.Store.EncryptionSecret = ""
	s.keep()
	for i := range 3 {
		s.put("k", fmt.Sprint(i))
		s.awaitBackedUp()
	}
	s.stopKeeper()
	snapshot, manifest, log := s.objects("snapshots/*.zst")[0], s.objects("snapshots/*.json")[0], s.objects("log/*")
	flip := func(data []byte) []byte { data[len(data)-2] ^= 1; return data }
	halve := func(data []byte) []byte { return data[:len(data)/2] }
	task := s.restoreTask(cluster.Target{})
	task.Optional = true

	for _, tc := range []struct {
		file    string
		harm    func([]byte) []byte
		mention string
	}{
		{snapshot, flip, filepath.Base(snapshot)}, {snapshot, halve, filepath.Base(snapshot)}, {snapshot, nil, "missing"},
		{manifest, halve, filepath.Base(manifest)}, {manifest, nil, "no snapshot left"},
		{log[2], flip, filepath.Base(log[2])}, {log[0], halve, filepath.Base(log[0])}, {log[1], nil, "set toRevision to 2"},
	} {
		whole, err := os.ReadFile(tc.file)
		s.must(errors.Join(err, os.Remove(tc.file)))
		if tc.harm != nil {
			s.must(os.WriteFile(tc.file, tc.harm(append([]byte(nil), whole...)), 0o600))
		}
		s.wantRefusal(task, cluster.BackupDamaged, tc.mention)
		s.must(os.WriteFile(tc.file, whole, 0o600))
	}
	s.wantRevision(cluster.Target{}, 4)

	for _, file := range append(log, manifest, s.objects("proof.json")[0]) {
		s.must(os.Remove(file))
	}
	s.wantRefusal(task, cluster.BackupDamaged, "set snapshotFile to")
}

func TestOptionalStartsEmptyOnlyWhenTheStoreAnswersAndHoldsNothing(t *testing.T) {
	s := newSite(t)
	relay := s.useS3()
	task := s.restoreTask(cluster.Target{})
	s.wantRefusal(task, cluster.NoBackup, "named demo")
	task.Optional = true
	if _, _, report := s.prepare(task); report.Prepared == nil || !report.Prepared.Empty {
		t.Errorf("got %+v", report)
	}

	targeted, typo := task, task
	targeted.Target.Revision, typo.Store.URL = 5, "s3://typo"
	s.wantRefusal(targeted, cluster.NoBackup)
	s.wantRefusal(typo, cluster.StoreFails, "NoSuchBucket")

	s.keep()
	keyless := task
	keyless.Store.EncryptionSecret = ""
	s.wantRefusal(keyless, cluster.KeyUnusable, "encryptionSecret")
	relay.CutAfter(0)
	s.wantRefusal(task, cluster.StoreFails)
}

func (s *site) run(script string) {
	s.Helper()
	path := os.Getenv("PATH")
	for _, name := range []string{"age", "zstd", "etcdctl", "etcdutl"} {
		program, err := lab.Program(s.Context(), name)
		s.must(err)
		path = filepath.Dir(program) + ":" + path
	}
	cmd := exec.CommandContext(s.Context(), "bash", "-euo", "pipefail", "-c", script)
	cmd.Dir, cmd.Env = s.mounts.Claim, append(os.Environ(), "PATH="+path)
	if output, err := cmd.CombinedOutput(); err != nil {
		s.Fatalf("%s: %v\n%s", script, err, output)
	}
}

func (s *site) wantValue(etcd *servers.Etcd, want string) {
	s.Helper()
	if reply, err := etcd.Get(s.Context(), "k"); err != nil || reply.Count != 1 || string(reply.Kvs[0].Value) != want {
		s.Errorf("got %v (%v), want %q", reply, err, want)
	}
}

func TestAPlainSnapshotFileIsASource(t *testing.T) {
	s := newSite(t)
	s.put("k", "saved by hand")
	s.run("etcdctl --endpoints " + s.etcd.Address + " snapshot save plain.db; head -c 8192 plain.db > cut.db")
	task := s.restoreTask(cluster.Target{})

	task.SnapshotFile = "plain.db"
	etcd, _ := s.restore(task)
	s.wantValue(etcd, "saved by hand")

	task.SnapshotFile = "cut.db"
	s.wantRefusal(task, cluster.BackupDamaged, "cut.db", "SHA-256")
	task.SnapshotFile = "typo.db"
	s.wantRefusal(task, cluster.NoBackup, "no object typo.db")
}

func TestAPersonRestoresASnapshotWithoutQuorate(t *testing.T) {
	s := newSite(t)
	s.put("k", "v")
	s.keep()
	s.run(fmt.Sprintf("age --decrypt --identity %s %s | zstd --decompress > snapshot.db; etcdutl snapshot restore snapshot.db --data-dir restored",
		filepath.Join(s.mounts.Secrets, wire.EncryptionDir, "identity"), s.objects("snapshots/*.age")[0]))
	s.wantValue(servers.StartEtcd(t, s.version, filepath.Join(s.mounts.Claim, "restored")), "v")
}

var writeFormat = flag.String("write-format", "", "write a store for TestStoredFormatsKeepOpening into this directory")

// Each directory was written by the release that brought its format, and is never written again.
func TestStoredFormatsKeepOpening(t *testing.T) {
	s := newSite(t)
	if *writeFormat != "" {
		s.keep()
		lease, err := s.etcd.Grant(s.Context(), 3600)
		s.must(err)
		s.put("k", "from the log", clientv3.WithLease(lease.ID))
		s.awaitBackedUp()
		s.must(errors.Join(os.CopyFS(*writeFormat, os.DirFS(s.mounts.Claim)), os.CopyFS(*writeFormat, os.DirFS(s.mounts.Secrets))))
	}
	s.mounts.Claim, s.mounts.Secrets = "testdata/format1", "testdata/format1"
	etcd, _ := s.restore(s.restoreTask(cluster.Target{}))
	s.wantValue(etcd, "from the log")
}

// rewrite changes what a compressed object holds, and leaves it sound.
func rewrite(s *site, file string, edit func(string) string) {
	packed, err := os.ReadFile(file)
	s.must(err)
	content, err := zstd.DecodeTo(nil, packed)
	s.must(errors.Join(err, os.WriteFile(file, zstd.EncodeTo(nil, []byte(edit(string(content)))), 0o600)))
}
