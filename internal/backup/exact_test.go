package backup

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/quorate-io/quorate/internal/backup/keyspace"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/test/lab"
)

var seed = flag.Uint64("seed", 1, "the seed of TestRestoreIsExact")

// state is all that etcd showed at one revision.
type state struct {
	keys      string
	hash      uint32
	compacted int64
}

// Random changes go to a real etcd while it is backed up, compacted, and its backup restarted.
// Every revision is then rebuilt from the store and hashed, and some are served by a new etcd.
func TestRestoreIsExact(t *testing.T) {
	for _, version := range []string{lab.Etcd35, lab.Etcd36, lab.Etcd37} {
		t.Run(version, func(t *testing.T) {
			// A small request size has large revisions sent in fragments.
			s := newSiteOf(t, version, "--max-request-bytes=4096")
			w := workload{site: s, rng: rand.New(rand.NewPCG(*seed, 0)), states: map[int64]state{}}
			s.keep()
			for range 120 {
				w.step()
			}
			if report := s.awaitBackedUp(); len(report.Window) != 1 {
				t.Fatalf("the window is %+v", report.Window)
			}
			s.stopKeeper()

			revisions := slices.Sorted(maps.Keys(w.states))
			w.checkHashes(revisions)
			for _, revision := range []int64{pick(w.rng, revisions), revisions[len(revisions)-1]} {
				w.checkServed(revision, revisions[len(revisions)-1])
			}
		})
	}
}

type workload struct {
	*site
	rng    *rand.Rand
	leases []clientv3.LeaseID
	states map[int64]state
}

func pick[T int64 | clientv3.LeaseID](rng *rand.Rand, from []T) T { return from[rng.IntN(len(from))] }

func (w *workload) key() string { return fmt.Sprint("k/", w.rng.IntN(20)) }

func (w *workload) txn(ops ...clientv3.Op) {
	_, err := w.etcd.Txn(w.Context()).Then(ops...).Commit()
	w.must(err)
	w.note()
}

func (w *workload) step() {
	value := strings.Repeat("v", w.rng.IntN(200))
	switch n := w.rng.IntN(100); {
	case n < 35:
		w.txn(clientv3.OpPut(w.key(), value))
	case n < 45:
		w.txn(clientv3.OpDelete(w.key()))
	case n < 55:
		w.txn(clientv3.OpPut("a/"+w.key(), value), clientv3.OpDelete(w.key()), clientv3.OpPut("b/"+w.key(), value))
	case n < 60: // one key is put and deleted in one revision
		key := w.key()
		w.txn(clientv3.OpTxn(nil, []clientv3.Op{clientv3.OpPut(key, value)}, nil), clientv3.OpTxn(nil, []clientv3.Op{clientv3.OpDelete(key)}, nil))
	case n < 64:
		w.fill("wide/")
		w.txn(clientv3.OpDelete("wide/", clientv3.WithPrefix()))
	case n < 72 || len(w.leases) == 0:
		lease, err := w.etcd.Grant(w.Context(), 3600)
		w.must(err)
		w.leases = append(w.leases, lease.ID)
	case n < 84:
		w.txn(clientv3.OpPut(w.key(), value, clientv3.WithLease(pick(w.rng, w.leases))))
	case n < 88:
		w.fill("leased/", clientv3.WithLease(w.leases[0]))
		_, err := w.etcd.Revoke(w.Context(), w.leases[0])
		w.must(err)
		w.leases = w.leases[1:]
		w.note()
	case n < 93:
		w.awaitBackedUp()
		if revision := w.get("probe").Header.Revision - 1; revision > 1 {
			if _, err := w.etcd.Compact(w.Context(), revision, clientv3.WithCompactPhysical()); !errors.Is(err, rpctypes.ErrCompacted) {
				w.must(err)
			}
		}
	case n < 97:
		w.requestSnapshot()
	default:
		w.stopKeeper()
		w.txn(clientv3.OpPut(w.key(), "while the backup is down"))
		w.startKeeper()
	}
}

// fill puts more keys than one transaction may touch, and with names long enough that their deletion takes several fragments.
func (w *workload) fill(prefix string, options ...clientv3.OpOption) {
	for batch := range 30 {
		var puts []clientv3.Op
		for i := range 7 {
			puts = append(puts, clientv3.OpPut(fmt.Sprintf("%s%0400d", prefix, 7*batch+i), "", options...))
		}
		_, err := w.etcd.Txn(w.Context()).Then(puts...).Commit()
		w.must(err)
	}
	w.note()
}

func (w *workload) note() {
	all := w.get("\x00", clientv3.WithFromKey())
	hash, err := w.etcd.HashKV(w.Context(), w.etcd.Address, all.Header.Revision)
	w.must(err)
	if _, seen := w.states[all.Header.Revision]; !seen {
		w.states[all.Header.Revision] = state{keys: fmt.Sprint(all.Kvs), hash: hash.Hash, compacted: hash.CompactRevision}
	}
}

func (w *workload) checkHashes(revisions []int64) {
	a, err := w.keeper.opener.open(w.Context())
	w.must(err)
	h, err := a.History(w.Context(), w.keeper.id())
	w.must(err)
	file := keyspace.File(filepath.Join(w.TempDir(), "db"))
	for _, revision := range revisions {
		// From the first snapshot, so that all of the log is replayed. The drills have started from the others.
		recipe, reached := h.Recipe(h.Snapshots[0], revision)
		w.must(rebuild(w.Context(), a, recipe, file))
		want := w.states[revision]
		if hash, err := file.Hash(revision, want.compacted); !reached || err != nil || hash != want.hash {
			w.Fatalf("revision %d, compacted at %d, has the hash %d (%v), and had %d", revision, want.compacted, hash, err, want.hash)
		}
	}
}

func (w *workload) checkServed(revision, highest int64) {
	etcd, origin := w.restore(w.restoreTask(cluster.Target{Revision: revision}))
	all, err := etcd.Get(w.Context(), "\x00", clientv3.WithFromKey())
	w.must(err)
	if got := fmt.Sprint(all.Kvs); got != w.states[revision].keys || origin.Revision != revision {
		w.Errorf("revision %d is restored as %d with\n%.2000s\nand was\n%.2000s", revision, origin.Revision, got, w.states[revision].keys)
	}
	if all.Header.Revision != highest+revisionBump {
		w.Errorf("the cluster starts at revision %d, and the source reached %d", all.Header.Revision, highest)
	}
	if reply := <-etcd.Watch(w.Context(), "k/", clientv3.WithPrefix(), clientv3.WithRev(highest)); !errors.Is(reply.Err(), rpctypes.ErrCompacted) {
		w.Errorf("an old watch is not told to resync: %+v", reply)
	}
	for _, kv := range all.Kvs {
		if lease, err := etcd.TimeToLive(w.Context(), clientv3.LeaseID(kv.Lease)); kv.Lease != 0 && (err != nil || lease.TTL <= 0) {
			w.Errorf("the lease of %s is %+v (%v)", kv.Key, lease, err)
		}
	}
}
