package keyspace

import (
	"cmp"
	"encoding/binary"
	"iter"

	"go.etcd.io/etcd/api/v3/mvccpb"
	"go.etcd.io/etcd/server/v3/lease/leasepb"
	"go.etcd.io/etcd/server/v3/storage/mvcc"
	"go.etcd.io/etcd/server/v3/storage/schema"

	"github.com/quorate-io/quorate/internal/backup/changelog"
	"github.com/quorate-io/quorate/internal/cluster"
)

// endedLeaseTTL is given to a lease whose own TTL was never seen. It did not live long, and its keys must still expire.
const endedLeaseTTL = 60

// Replay takes the database from revision from to revision to, and passes over the log's other revisions.
// A watch event holds all that etcd stored for it, so the result is what etcd had, byte for byte.
func (f File) Replay(log iter.Seq2[changelog.Entry, error], from, to int64) error {
	return f.write(func(b *batch) error {
		next := mvcc.Revision{Main: from + 1}
		for entry, err := range log {
			switch {
			case err != nil:
			case entry.Kind == changelog.Grant && entry.Revision <= to:
				err = b.grant(entry.Lease) // also before from, since a segment names each lease once
			case entry.Revision != next.Main || entry.Revision > to:
			case entry.Kind == changelog.Commit:
				next = mvcc.Revision{Main: next.Main + 1}
			default:
				err = b.change(next, entry)
				next.Sub++
			}
			if err != nil {
				return err
			}
		}
		if next.Main != to+1 {
			return cluster.BackupDamaged.Errorf("the log lacks revision %d", next.Main)
		}
		return nil
	})
}

func (b *batch) change(revision mvcc.Revision, entry changelog.Entry) error {
	key := mvcc.RevToBytes(revision, mvcc.NewRevBytes())
	if entry.Kind == changelog.Put {
		return b.put(schema.Key.Name(), key, entry.Data)
	}
	tombstone, err := (&mvccpb.KeyValue{Key: entry.Data}).Marshal()
	if err != nil {
		return err
	}
	return b.put(schema.Key.Name(), append(key, 't'), tombstone)
}

func (b *batch) grant(lease changelog.Lease) error {
	key := binary.BigEndian.AppendUint64(nil, uint64(lease.ID))
	leases, err := b.bucket(schema.Lease.Name())
	if err != nil || lease.TTL == 0 && leases.Get(key) != nil {
		return err
	}
	value, err := (&leasepb.Lease{ID: lease.ID, TTL: cmp.Or(lease.TTL, endedLeaseTTL)}).Marshal()
	if err != nil {
		return err
	}
	return b.put(schema.Lease.Name(), key, value)
}
