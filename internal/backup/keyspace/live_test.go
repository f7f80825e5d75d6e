package keyspace

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"go.etcd.io/etcd/pkg/v3/traceutil"
	"go.etcd.io/etcd/server/v3/lease"
	"go.etcd.io/etcd/server/v3/storage/backend"
	"go.etcd.io/etcd/server/v3/storage/mvcc"
	"go.uber.org/zap"
)

// With few entries to a pass, a small database is hashed as a large one is.
func TestHashInManyPassesIsEtcds(t *testing.T) {
	defer func(n int) { entriesPerPass = n }(entriesPerPass)
	entriesPerPass = 50
	for seed := range uint64(4) {
		rng, file := rand.New(rand.NewPCG(seed, 0)), File(filepath.Join(t.TempDir(), "db"))
		db := backend.NewDefaultBackend(zap.NewNop(), string(file))
		store := mvcc.NewStore(zap.NewNop(), db, &lease.FakeLessor{}, mvcc.StoreConfig{})
		for range 400 {
			if key := fmt.Append(nil, rng.IntN(60)); rng.IntN(3) == 0 {
				store.DeleteRange(key, nil)
			} else {
				store.Put(key, key, lease.NoLease)
			}
		}
		if seed == 0 {
			store.DeleteRange([]byte{0}, []byte{})
		}
		done, err := store.Compact(traceutil.TODO(), 200)
		if err != nil {
			t.Fatal(err)
		}
		<-done
		want, _, err := store.HashStorage().HashByRev(0)
		if err != nil || store.Close() != nil || db.Close() != nil {
			t.Fatal(err)
		}
		if got, err := file.Hash(want.Revision, want.CompactRevision); err != nil || got != want.Hash {
			t.Errorf("seed %d: the hash is %d (%v), and etcd's %d", seed, got, err, want.Hash)
		}
	}
}
