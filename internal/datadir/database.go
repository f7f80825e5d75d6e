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

func (v Volume) checkDatabase(log raftLog, depth Depth) error {
	// etcd mends these two by itself: it installs a database that the leader sent,
	// and rebuilds a missing one from a log that goes back far enough.
	if _, err := os.Stat(filepath.Join(v.snapDir(), fmt.Sprintf("%016x.snap.db", log.snapshotIndex))); err == nil {
		return nil
	}
	var applied uint64
	switch info, err := os.Stat(v.dbPath()); {
	case errors.Is(err, fs.ErrNotExist), err == nil && info.Size() == 0:
	case err != nil:
		return err
	default:
		if applied, err = readDatabase(v.dbPath(), info.Size(), depth); err != nil {
			// A failing device also shows as a fault in the mapping. Reading the file tells the two apart.
			return errors.Join(err, readThrough(v.dbPath()))
		}
	}
	if applied > log.lastIndex {
		// Started like this, etcd stays up with green probes and serves nothing.
		return fmt.Errorf("it has applied entry %d, and the log ends at %d", applied, log.lastIndex)
	}
	if depth == Thorough && applied < log.snapshotIndex {
		return fmt.Errorf("it ends at entry %d, and the log starts at %d", applied, log.snapshotIndex)
	}
	return nil
}

// readDatabase returns the index of the last entry applied to the database.
func readDatabase(path string, size int64, depth Depth) (applied uint64, err error) {
	defer recoverInto(&err)
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	db, err := bolt.Open(path, 0, &bolt.Options{ReadOnly: true, Timeout: time.Second})
	if err != nil {
		return 0, err
	}
	defer db.Close() //nolint:errcheck // it is open for reading only
	err = db.View(func(tx *bolt.Tx) error {
		if tx.Size() > size {
			return fmt.Errorf("it is cut short at %d of %d bytes", size, tx.Size())
		}
		if meta := tx.Bucket([]byte("meta")); meta != nil {
			if index := meta.Get([]byte("consistent_index")); len(index) == 8 {
				applied = binary.BigEndian.Uint64(index)
			}
		}
		if depth == Quick {
			return nil
		}
		return tx.ForEach(func(_ []byte, bucket *bolt.Bucket) error {
			return bucket.ForEach(func(_, _ []byte) error { return nil })
		})
	})
	return applied, err
}

func readThrough(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, f)
	return errors.Join(err, f.Close())
}
