package datadir

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

var errLocked = bolterrors.ErrTimeout

// database is how far a database has got: the index of the last entry applied to it, and its revision.
type database struct {
	applied  uint64
	revision int64
}

func (v Volume) checkDatabase(log raftLog, depth Depth) (db database, err error) {
	// etcd mends these two by itself: it installs a database that the leader sent,
	// and rebuilds a missing one from a log that goes back far enough.
	if _, err := os.Stat(filepath.Join(v.snapDir(), fmt.Sprintf("%016x.snap.db", log.snapshotIndex))); err == nil {
		return db, nil
	}
	switch info, err := os.Stat(v.dbPath()); {
	case errors.Is(err, fs.ErrNotExist), err == nil && info.Size() == 0:
	case err != nil:
		return db, err
	default:
		if db, err = readDatabase(v.dbPath(), info.Size(), depth); err != nil {
			// A failing device also shows as a fault in the mapping. Reading the file tells the two apart.
			return db, errors.Join(err, readThrough(v.dbPath()))
		}
	}
	if db.applied > log.lastIndex {
		// Started like this, etcd stays up with green probes and serves nothing.
		return db, fmt.Errorf("it has applied entry %d, and the log ends at %d", db.applied, log.lastIndex)
	}
	if depth == Thorough && db.applied < log.snapshotIndex {
		return db, fmt.Errorf("it ends at entry %d, and the log starts at %d", db.applied, log.snapshotIndex)
	}
	return db, nil
}

func readDatabase(path string, size int64, depth Depth) (found database, err error) {
	defer recoverInto(&err)
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	db, err := bolt.Open(path, 0, &bolt.Options{ReadOnly: true, Timeout: time.Second})
	if err != nil {
		return found, err
	}
	defer db.Close() //nolint:errcheck // it is open for reading only
	err = db.View(func(tx *bolt.Tx) error {
		if tx.Size() > size {
			return fmt.Errorf("it is cut short at %d of %d bytes", size, tx.Size())
		}
		if meta := tx.Bucket([]byte("meta")); meta != nil {
			if index := meta.Get([]byte("consistent_index")); len(index) == 8 {
				found.applied = binary.BigEndian.Uint64(index)
			}
		}
		if keys := tx.Bucket([]byte("key")); keys != nil {
			if last, _ := keys.Cursor().Last(); len(last) >= 8 {
				found.revision = int64(binary.BigEndian.Uint64(last))
			}
		}
		if depth == Quick {
			return nil
		}
		return tx.ForEach(func(_ []byte, bucket *bolt.Bucket) error {
			return bucket.ForEach(func(_, _ []byte) error { return nil })
		})
	})
	return found, err
}

func readThrough(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, f)
	return errors.Join(err, f.Close())
}
