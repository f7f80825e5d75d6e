package keyspace

import (
	"bytes"
	"errors"

	bolt "go.etcd.io/bbolt"
	"go.etcd.io/etcd/server/v3/storage/backend"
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

// copy puts those entries of another database's bucket that keep takes, by their position in it.
func (b *batch) copy(name []byte, from *bolt.Bucket, keep func(position int) bool) error {
	if _, err := b.bucket(name); err != nil || from == nil {
		return err
	}
	position := -1
	return from.ForEach(func(k, v []byte) error {
		if position++; !keep(position) {
			return nil
		}
		return b.put(name, k, v)
	})
}

func every(int) bool { return true }

// replace makes buckets what they are in another database.
func (b *batch) replace(from *bolt.Tx, buckets []backend.Bucket) error {
	for _, bucket := range buckets {
		if _, err := b.bucket(bucket.Name()); err != nil {
			return err
		}
		if err := errors.Join(b.tx.DeleteBucket(bucket.Name()), b.copy(bucket.Name(), from.Bucket(bucket.Name()), every)); err != nil {
			return err
		}
	}
	return nil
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
