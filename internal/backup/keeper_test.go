package backup

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/wire"
	"github.com/quorate-io/quorate/test/servers"
)

// ballast puts mebibytes that do not compress.
func (s *site) ballast(mebibytes int) (revision int64) {
	value := make([]byte, 1<<20)
	for i := range mebibytes {
		_, _ = rand.Read(value)
		revision = s.put(fmt.Sprint("ballast/", i), string(value))
	}
	return revision
}

func TestHistoryIsCompactedWhileTheLogIsDown(t *testing.T) {
	s := newSite(t)
	s.keep()
	before := s.put("k", "logged")
	s.awaitBackedUp()
	s.stopKeeper()
	missed, during := s.put("k", "missed"), time.Now()
	after := s.put("k", "compacted")
	_, err := s.etcd.Compact(s.Context(), after)
	s.must(err)

	s.keep()
	last := s.put("k", "logged again")

	if w := s.awaitBackedUp().Window; len(w) != 2 || w[0].To.Revision != before || w[1].From.Revision != after || w[1].To.Revision != last {
		t.Errorf("the window is %+v", w)
	}
	s.wantRefusal(s.restoreTask(cluster.Target{Revision: missed}), cluster.OutsideWindow, fmt.Sprint("to revision ", before), fmt.Sprint("from revision ", after))
	s.wantRefusal(s.restoreTask(cluster.Target{Time: during}), cluster.TimeNotWatched, fmt.Sprint("between revision ", before), fmt.Sprint("and revision ", after))
	s.wantRevision(cluster.Target{}, last)
}

func TestATransferDiesHalfway(t *testing.T) {
	for _, end := range []string{"source", "store"} {
		t.Run(end, func(t *testing.T) {
			s := newSite(t)
			relay := s.useS3()
			if end == "source" {
				relay = servers.StartRelay(t, s.etcd.Address)
				s.task.Address = relay.Address
			}
			last := s.ballast(4)
			relay.CutAfter(2 << 20)

			s.startKeeper()

			if r := s.await("several tries", func(cluster.BackupReport) bool { return relay.Cuts() >= 4 }); len(r.Window) > 0 || len(s.objects("snapshots/*.json")) > 0 {
				t.Fatalf("a partial backup is listed: %+v, %v", r, s.objects("snapshots/*"))
			}
			relay.Mend()
			s.awaitBackedUp()
			s.wantRevision(cluster.Target{}, last)
		})
	}
}

func TestTheLogOutlastsAStoreThatIsDownInBoundedSpace(t *testing.T) {
	const limit = 2 << 20
	s := newSite(t)
	relay := s.useS3()
	s.startKeeper(func(k *Keeper) { k.spool.limit = limit })
	s.awaitBackedUp()

	relay.CutAfter(0)
	s.ballast(3)
	s.awaitTrouble(cluster.StoreFails)
	early, between := s.ballast(12), time.Now()
	cuts := relay.Cuts()
	s.await("more tries", func(cluster.BackupReport) bool { return relay.Cuts() > cuts+3 })
	last := s.put("k", "later")

	s.keeper.spool.update(func() {
		if queue := s.keeper.spool.queue; queue[len(queue)-1].segment.Last > early-12 {
			t.Errorf("the spool took %d bytes, with a limit of %d", s.keeper.spool.size, limit)
		}
	})
	relay.Mend()
	if window := s.awaitBackedUp().Window; len(window) != 1 {
		t.Errorf("the window is %+v", window)
	}
	s.wantRevision(cluster.Target{}, last)
	if _, _, r := s.prepare(s.restoreTask(cluster.Target{Time: between})); r.Prepared == nil || r.Prepared.Revision > early || r.Prepared.Revision < early-12 {
		t.Errorf("a time in the outage gives %+v (%v), and the cluster was at %d", r.Prepared, r.Trouble, early)
	}
}

func TestTheLogOutlastsARestartOfEtcd(t *testing.T) {
	s := newSite(t)
	s.keep()
	s.put("k", "before")
	s.awaitBackedUp()

	s.etcd.Kill()
	s.etcd.Start()
	last := s.put("k", "after")

	if r := s.awaitBackedUp(); len(r.Window) != 1 || r.Window[0].To.Revision != last || len(s.objects("snapshots/*.json")) != 1 {
		t.Errorf("the report is %+v", r)
	}
}

func TestARolledBackClusterIsNeverSplicedOntoItsBackup(t *testing.T) {
	s, dir := newSite(t), t.TempDir()
	data, past := filepath.Join(dir, "data"), filepath.Join(dir, "past")
	s.etcd = servers.StartEtcd(t, s.version, data)
	s.task.Address, s.task.ClusterID = s.etcd.Address, s.etcd.ClusterID
	s.must(exec.Command("cp", "-a", "--sparse=always", data, past).Run())
	s.keep()
	s.put("k", "1")
	last := s.put("k", "2")
	s.awaitBackedUp()

	s.stopKeeper()
	s.etcd.Kill()
	s.must(errors.Join(os.RemoveAll(data), os.Rename(past, data)))
	s.etcd.Start()
	for range 5 {
		s.put("k", "of another history")
	}

	s.startKeeper()
	s.await("the store to say so", func(cluster.BackupReport) bool { return len(s.objects("diverged")) == 1 })
	s.stopKeeper()

	t.Log("the next pod knows, though etcd can no longer show it")
	_, err := s.etcd.Compact(s.Context(), last+1)
	s.must(err)
	s.startKeeper()
	s.awaitTrouble(cluster.Diverged)
	s.stopKeeper()
	s.wantRevision(cluster.Target{}, last)
}

func TestASnapshotThatIsDeletedIsTakenAgain(t *testing.T) {
	s := newSite(t)
	s.keep()
	s.stopKeeper()
	s.must(os.Remove(s.objects("snapshots/*.age")[0]))
	s.startKeeper()
	if r := s.awaitBackedUp(); r.Proof.Damage == nil || len(s.objects("snapshots/*.age")) != 1 {
		t.Errorf("the proof is %+v, and the store has %v", r.Proof, s.objects("snapshots/*"))
	}
}

func TestBackupsThatStopWithNoErrorAreLate(t *testing.T) {
	s := newSite(t)
	s.keep()
	s.stopKeeper()
	k, now := s.keeper, time.Now()
	if trouble := k.lateness(now.Add(time.Hour)); trouble != nil {
		t.Errorf("an idle cluster: %v", trouble)
	}
	if k.lateness(now.AddDate(1, 0, 1)) == nil {
		t.Error("a missed snapshot is no trouble")
	}
	if k.owe(s.put("k", "v")); k.lateness(now) != nil || k.lateness(now.Add(2*logLate)) == nil {
		t.Error("a change is late at once, or never")
	}
}

func TestWhatBringsASnapshot(t *testing.T) {
	for reason, cause := range map[string]func(*site){
		"AuthChanged": func(s *site) { _, err := s.etcd.RoleAdd(s.Context(), "reader"); s.must(err) },
		"LongLog":     func(s *site) { s.ballast(minLogSize>>20 + 1) },
		"Scheduled":   func(s *site) { s.stopKeeper(); s.task.Schedule = "@every 1s"; s.startKeeper() },
	} {
		t.Run(reason, func(t *testing.T) {
			s := newSite(t)
			s.keep()
			cause(s)
			s.await("a snapshot", func(cluster.BackupReport) bool { return len(s.objects("snapshots/*.json")) > 1 })
			if manifest, err := os.ReadFile(s.objects("snapshots/*.json")[1]); !strings.Contains(string(manifest), reason) {
				t.Errorf("the manifest is %s (%v)", manifest, err)
			}
		})
	}
}

func TestARequestIsAnsweredOnceAcrossARestart(t *testing.T) {
	s := newSite(t)
	s.keep()
	first := s.snapshot()
	s.stopKeeper()
	s.keeper = NewKeeper(s.task, s.mounts, s.log())
	s.keeper.Request("1")
	s.background(s.keeper.Run)
	if r := s.awaitBackedUp(); r.Answer("1").Object != first.Object || len(s.objects("snapshots/*.json")) != 2 {
		t.Errorf("the request is answered by %+v, and was by %+v", r.Snapshots, first)
	}
}

func TestSnapshotsAloneAreProvenAndExpire(t *testing.T) {
	s := newSite(t)
	s.task.LogInterval, s.task.Retention = 0, time.Nanosecond
	s.keep()
	_, err := s.etcd.Compact(s.Context(), s.put("k", "v"), clientv3.WithCompactPhysical())
	s.must(err)

	last := s.snapshot()

	s.await("the first snapshot to expire", func(cluster.BackupReport) bool { return len(s.objects("*/*")) == 2 })
	s.wantRevision(cluster.Target{}, last.Revision)
	s.wantRevision(cluster.Target{Time: s.keeper.Report().Window[0].FirstSecond()}, last.Revision)
}

func TestOldKeysStillReadAfterARotation(t *testing.T) {
	s := newSite(t)
	s.keep()
	early := s.put("k", "a secret value")
	s.awaitBackedUp()
	old, err := os.ReadFile(filepath.Join(s.mounts.Secrets, wire.EncryptionDir, "identity"))
	s.must(err)

	last := s.put("k", "another")
	s.setSecret(wire.EncryptionDir, "identity", s.newIdentity())
	s.await("a snapshot under the new key", func(r cluster.BackupReport) bool { return r.Snapshots[0].Revision == last })

	s.wantRevision(cluster.Target{}, last)
	s.wantRefusal(s.restoreTask(cluster.Target{Revision: early}), cluster.KeyUnusable, "no identity in the Secret key")
	s.setSecret(wire.EncryptionDir, "identity-old", string(old))
	s.wantRevision(cluster.Target{Revision: early}, early)
	for _, file := range s.objects("*/*.zst*") {
		if data, _ := os.ReadFile(file); !strings.HasPrefix(string(data), "age-encryption.org/") {
			t.Errorf("%s is not encrypted", file)
		}
	}
}

func TestBadSettingsAreNamedAndClearOnceMended(t *testing.T) {
	s := newSite(t)
	s.task.Schedule = "61 * * * *"
	s.must(os.RemoveAll(filepath.Join(s.mounts.Secrets, wire.EncryptionDir)))
	s.startKeeper()
	if message := s.awaitTrouble(cluster.KeyUnusable); message != "the Secret key is missing or empty" {
		t.Error(message)
	}
	s.setSecret(wire.EncryptionDir, "identity", "AGE-SECRET-KEY-1TYPO")
	s.await("the key to be named", func(r cluster.BackupReport) bool { return strings.Contains(r.Trouble.Message, "not an age identity") })
	if stored := s.objects("*/*"); len(stored) > 0 {
		t.Fatalf("with no key, it stored %v", stored)
	}

	s.setSecret(wire.EncryptionDir, "identity", s.newIdentity())
	if r := s.await("a backup", func(r cluster.BackupReport) bool { return r.Proof != nil }); !strings.Contains(r.Trouble.Message, "above maximum (59)") {
		t.Error(r.Trouble)
	}
	for _, line := range []string{"TZ=UTC", "0 0 30 2 *", "CRON_TZ=Nowhere 0 0 * * *"} {
		if _, err := parseSchedule(line); err == nil {
			t.Errorf("%q is taken as a schedule", line)
		}
	}
}

// The segment passes every check of its own, so only the hash can tell.
func TestADrillFindsALogThatDiffersFromTheCluster(t *testing.T) {
	s := newSite(t)
	s.task.Store.EncryptionSecret = ""
	s.keep()
	s.put("k", "right")
	s.awaitBackedUp()
	rewrite(s, s.objects("log/*")[0], func(segment string) string { return strings.Replace(segment, "right", "wrong", 1) })

	s.requestSnapshot()

	r := s.await("a snapshot that does without that log", func(r cluster.BackupReport) bool { return r.Proof.Damage != nil })
	if !strings.Contains(r.Proof.Damage.Cause, "and the live cluster had") || len(s.objects("snapshots/*.json")) != 3 {
		t.Errorf("the drill found %+v, and the snapshots are %v", r.Proof.Damage, s.objects("snapshots/*.json"))
	}
}

// An idle cluster ends up compacted at its last revision, for which etcd remembers a hash from before the compaction.
func TestASnapshotOfAClusterCompactedAtItsHeadIsProven(t *testing.T) {
	s := newSite(t)
	s.task.LogInterval = 0
	s.put("key", "old")
	_, err := s.etcd.Compact(s.Context(), s.put("key", "new"), clientv3.WithCompactPhysical())
	s.must(err)

	s.startKeeper()

	report := s.await("the drill", func(r cluster.BackupReport) bool { return r.Proof != nil || r.Trouble != nil })
	if report.Trouble != nil || report.Proof.Damage != nil {
		t.Errorf("the report is %+v (%v)", report, report.Trouble)
	}
}
