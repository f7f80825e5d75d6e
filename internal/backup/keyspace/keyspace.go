// Package keyspace works on etcd's database file with no etcd running. It builds no index of the keys,
// as etcd's own store would, so its memory does not grow with the data.
package keyspace

import (
	"encoding/binary"
	"errors"
	"runtime/debug"

	bolt "go.etcd.io/bbolt"
	"go.etcd.io/etcd/server/v3/storage/mvcc"
	"go.etcd.io/etcd/server/v3/storage/schema"

	"github.com/quorate-io/quorate/internal/cluster"
)

// File is the path of a database.
type File string

// Summary is what a database says of itself.
type Summary struct {
	Revision int64
	// Version is the lowest minor that can open it, or zero if it does not say.
	Version cluster.Version
	Auth    Auth
	Alarmed bool
}

// Auth tells one state of the users and roles from the next.
type Auth struct {
	Enabled  bool   `json:"enabled,omitempty"`
	Revision uint64 `json:"revision,omitempty"`
}

// Summary reads the database's few own keys.
func (f File) Summary() (s Summary, err error) {
	err = f.view(func(tx *bolt.Tx) error {
		get := func(bucket, key []byte) []byte {
			if b := tx.Bucket(bucket); b != nil {
				return b.Get(key)
			}
			return nil
		}
		last, _ := tx.Bucket(schema.Key.Name()).Cursor().Last()
		s.Revision = max(1, revisionIn(last), revisionIn(get(schema.Meta.Name(), schema.ScheduledCompactKeyName)))
		for _, text := range [][]byte{get(schema.Cluster.Name(), schema.ClusterClusterVersionKeyName), get(schema.Meta.Name(), schema.MetaStorageVersionName)} {
			if version, err := cluster.ParseVersion(string(text)); err == nil && version.Minor > s.Version.Minor {
				s.Version = version
			}
		}
		if revision := get(schema.Auth.Name(), schema.AuthRevisionKeyName); len(revision) == 8 {
			s.Auth.Revision = binary.BigEndian.Uint64(revision)
		}
		s.Auth.Enabled = string(get(schema.Auth.Name(), schema.AuthEnabledKeyName)) == "\x01"
		if alarms := tx.Bucket(schema.Alarm.Name()); alarms != nil {
			first, _ := alarms.Cursor().First()
			s.Alarmed = first != nil
		}
		return nil
	})
	return s, err
}

func revisionIn(key []byte) int64 {
	if key == nil {
		return 0
	}
	return mvcc.BytesToRev(key).Main
}

func (f File) view(read func(*bolt.Tx) error) error {
	return f.open(&bolt.Options{ReadOnly: true}, func(db *bolt.DB) error {
		return db.View(func(tx *bolt.Tx) error {
			if tx.Bucket(schema.Key.Name()) == nil {
				return cluster.BackupDamaged.Errorf("the snapshot is not a database of etcd")
			}
			return read(tx)
		})
	})
}

// scratch is for a file that is worthless after a crash anyway.
var scratch = &bolt.Options{NoSync: true, NoGrowSync: true, NoFreelistSync: true, FreelistType: bolt.FreelistMapType}

// open turns the panics and memory faults with which bbolt meets bad bytes into an error.
func (f File) open(options *bolt.Options, use func(*bolt.DB) error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = cluster.BackupDamaged.Errorf("the snapshot's database cannot be read: %v", cause)
		}
	}()
	db, err := bolt.Open(string(f), 0o600, options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	return use(db)
}
