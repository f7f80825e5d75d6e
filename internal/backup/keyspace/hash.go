package keyspace

import (
	"hash/crc32"

	bolt "go.etcd.io/bbolt"
	"go.etcd.io/etcd/server/v3/storage/schema"
)

// Hash is what etcd's HashKV gives at a revision, once it has been compacted at compacted.
// The database itself may be compacted there, earlier, or not at all.
func (f File) Hash(revision, compacted int64) (sum uint32, err error) {
	err = f.view(func(tx *bolt.Tx) error {
		entries := tx.Bucket(schema.Key.Name())
		var kept positions
		if compacted > 0 {
			// Of what is compacted, etcd hashes what still lives; and if no key does, all that it has left.
			var count int
			if kept, count = live(entries, revision); count == 0 {
				kept, _ = live(entries, compacted)
			}
		}
		hash := crc32.New(crc32.MakeTable(crc32.Castagnoli))
		hash.Write(schema.Key.Name())
		cursor, position := entries.Cursor(), 0
		for k, v := cursor.First(); k != nil && revisionIn(k) <= revision; k, v = cursor.Next() {
			if revisionIn(k) > compacted || kept.has(position) {
				hash.Write(k)
				hash.Write(v)
			}
			position++
		}
		sum = hash.Sum32()
		return nil
	})
	return sum, err
}
