package keyspace

import (
	"bytes"

	bolt "go.etcd.io/bbolt"
)

// batchSize is the bytes after which a batch is committed. bbolt holds a transaction's writes in memory.
const batchSize = 4 << 20

// batch writes to a database in transactions of bounded size.
type batch struct {
	db   *bolt.DB
	tx   *bolt.Tx
	size int
}

func (b *batch) bucket(name []byte) (bucket *bolt.Bucket, err error) {
	if b.tx == nil {
		if b.tx, err = b.db.Begin(true); err != nil {
			return nil, err
		}
	}
	if bucket = b.tx.Bucket(name); bucket != nil {
		return bucket, nil
	}
	return b.tx.CreateBucket(name)
}

func (b *batch) put(name, key, value []byte) error {
	const overhead = 100
	bucket, err := b.bucket(name)
	if err != nil {
		return err
	}
	bucket.FillPercent = 0.9 // as etcd does, since revisions only append
	if err := bucket.Put(key, bytes.Clone(value)); err != nil {
		return err
	}
	if b.size += len(key) + len(value) + overhead; b.size < batchSize {
		return nil
	}
	return b.commit()
}

func (b *batch) commit() error {
	tx := b.tx
	if b.tx, b.size = nil, 0; tx == nil {
		return nil
	}
	return tx.Commit()
}

// write runs fill on a batch, and commits the rest of it.
func (f File) write(fill func(*batch) error) error {
	return f.open(scratch, func(db *bolt.DB) error {
		b := &batch{db: db}
		defer func() {
			if b.tx != nil {
				_ = b.tx.Rollback() // or closing the database would wait for ever
			}
		}()
		if err := fill(b); err != nil {
			return err
		}
		return b.commit()
	})
}
