package keyspace

import (
	"bytes"
	"math"
	"os"

	bolt "go.etcd.io/bbolt"
	"go.etcd.io/etcd/server/v3/storage/schema"
)

// Squash drops the history and the alarms. etcd would compact the history too, but its quota counts the file,
// which a replay can make larger than the source's ever was.
func (f File) Squash() error {
	squashed := f + ".squashed"
	defer os.Remove(string(squashed)) //nolint:errcheck // it is gone unless this failed
	err := f.view(func(tx *bolt.Tx) error {
		kept, _ := live(tx.Bucket(schema.Key.Name()), math.MaxInt64)
		return squashed.write(func(b *batch) error {
			return tx.ForEach(func(name []byte, from *bolt.Bucket) error {
				history, alarms := bytes.Equal(name, schema.Key.Name()), bytes.Equal(name, schema.Alarm.Name())
				return b.copy(name, from, func(position int) bool { return !alarms && (!history || kept.has(position)) })
			})
		})
	})
	if err != nil {
		return err
	}
	return os.Rename(string(squashed), string(f))
}
