package keyspace

import (
	"hash/maphash"

	bolt "go.etcd.io/bbolt"
	"go.etcd.io/etcd/server/v3/storage/mvcc"
	"google.golang.org/protobuf/encoding/protowire"
)

// entriesPerPass bounds the keys that are remembered at once, at about 40 bytes each.
var entriesPerPass = 500_000

// positions is a set of entries of the key bucket, by their order in it.
type positions []uint64

func (p positions) add(i int)      { p[i/64] |= 1 << (i % 64) }
func (p positions) has(i int) bool { return p[i/64]&(1<<(i%64)) != 0 }

// live finds the entries that hold the keys' values at a revision, which are those that a compaction there keeps.
// Walking backwards, that is the first entry of each key, unless it is a tombstone. Each pass takes a share of the keys.
func live(entries *bolt.Bucket, revision int64) (found positions, count int) {
	total := entries.Stats().KeyN
	found = make(positions, total/64+1)
	passes := uint64(total/entriesPerPass + 1)
	seeds := [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}
	seen := map[[2]uint64]struct{}{}
	for pass := range passes {
		clear(seen)
		cursor, position := entries.Cursor(), total
		for k, v := cursor.Last(); k != nil; k, v = cursor.Prev() {
			position--
			key := keyIn(v)
			share := maphash.Bytes(seeds[0], key)
			if share%passes != pass || revisionIn(k) > revision {
				continue
			}
			digest := [2]uint64{share, maphash.Bytes(seeds[1], key)}
			if _, superseded := seen[digest]; superseded {
				continue
			}
			seen[digest] = struct{}{}
			if !mvcc.IsTombstone(k) {
				found.add(position)
				count++
			}
		}
	}
	return found, count
}

// keyIn reads the first field of a KeyValue, and leaves its value's pages untouched.
// The entry with which a restore bumps the revision is empty, and stands for the empty key.
func keyIn(keyValue []byte) []byte {
	field, _, n := protowire.ConsumeTag(keyValue)
	if field != 1 {
		return nil
	}
	key, _ := protowire.ConsumeBytes(keyValue[n:])
	return key
}
