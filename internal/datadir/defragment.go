package datadir

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"time"

	bolt "go.etcd.io/bbolt"
)

// Free is the number of bytes that can still be written to the volume, or zero if the system does not say.
func (v Volume) Free() int64 {
	var stat syscall.Statfs_t
	if syscall.Statfs(v.Root, &stat) != nil {
		return 0
	}
	return int64(stat.Bavail) * stat.Bsize
}

// Defragment rewrites the database without its free pages. A failure or a power cut leaves the old one.
// etcd must not be running. It maps both databases, so run it in a process of its own.
func (v Volume) Defragment() error {
	// etcd deletes a file of such a name as it starts.
	draft := filepath.Join(v.snapDir(), "db.tmp.defragmented")
	defer os.Remove(draft) //nolint:errcheck // it is gone unless this failed
	if err := errors.Join(os.RemoveAll(draft), compact(v.dbPath(), draft)); err != nil {
		return err
	}
	if err := sync(draft); err != nil {
		return err
	}
	return errors.Join(os.Rename(draft, v.dbPath()), sync(v.snapDir()))
}

func compact(from, to string) (err error) {
	const batch = 16 << 20
	defer recoverInto(&err)
	source, err := bolt.Open(from, 0, &bolt.Options{ReadOnly: true, Timeout: time.Second})
	if err != nil {
		return err
	}
	defer source.Close() //nolint:errcheck // it is open for reading only
	target, err := bolt.Open(to, 0o600, &bolt.Options{NoSync: true, NoGrowSync: true, NoFreelistSync: true})
	if err != nil {
		return err
	}
	return errors.Join(bolt.Compact(target, source, batch), target.Close())
}
