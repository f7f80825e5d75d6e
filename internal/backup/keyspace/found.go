package keyspace

import (
	"bytes"
	"math"
	"os"

	bolt "go.etcd.io/bbolt"
	"go.etcd.io/etcd/client/pkg/v3/types"
	"go.etcd.io/etcd/etcdutl/v3/snapshot"
	"go.etcd.io/etcd/server/v3/etcdserver/api/membership"
	"go.etcd.io/etcd/server/v3/storage/schema"
	"go.uber.org/zap"

	"github.com/quorate-io/quorate/internal/cluster"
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
				if _, err := b.bucket(name); err != nil || bytes.Equal(name, schema.Alarm.Name()) {
					return err
				}
				history, position := bytes.Equal(name, schema.Key.Name()), -1
				return from.ForEach(func(k, v []byte) error {
					if position++; history && !kept.has(position) {
						return nil
					}
					return b.put(name, k, v)
				})
			})
		})
	})
	if err != nil {
		return err
	}
	return os.Rename(string(squashed), string(f))
}

// Founder is the only member of a new cluster.
type Founder struct {
	Name, PeerURL, Token string
}

// Found writes the data directory of a new cluster into dir, and returns that cluster's IDs. It starts at revision,
// with all before it marked compacted, so that no client's revision falls and every old watch is told to resync.
func (f File) Found(dir string, founder Founder, revision int64) (clusterID, memberID cluster.ID, err error) {
	summary, err := f.Summary()
	if err != nil {
		return 0, 0, err
	}
	initial := founder.Name + "=" + founder.PeerURL
	urls, err := types.NewURLsMap(initial)
	if err != nil {
		return 0, 0, err
	}
	members, err := membership.NewClusterFromURLsMap(zap.NewNop(), founder.Token, urls)
	if err != nil {
		return 0, 0, err
	}
	return cluster.ID(members.ID()), cluster.ID(members.MemberByName(founder.Name).ID), snapshot.NewV3(zap.NewNop()).Restore(snapshot.RestoreConfig{
		SnapshotPath: string(f), OutputDataDir: dir, SkipHashCheck: true, // it was checked as it was fetched
		Name: founder.Name, PeerURLs: []string{founder.PeerURL}, InitialCluster: initial, InitialClusterToken: founder.Token,
		RevisionBump: uint64(revision - summary.lastChange), MarkCompacted: true,
	})
}
