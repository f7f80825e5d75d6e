package keyspace

import (
	"errors"
	"os"
	"path/filepath"

	bolt "go.etcd.io/bbolt"
	"go.etcd.io/etcd/client/pkg/v3/types"
	"go.etcd.io/etcd/etcdutl/v3/snapshot"
	"go.etcd.io/etcd/server/v3/etcdserver/api/membership"
	"go.etcd.io/etcd/server/v3/storage/backend"
	"go.etcd.io/etcd/server/v3/storage/schema"
	"go.uber.org/zap"

	"github.com/quorate-io/quorate/internal/cluster"
)

// Founder is the only member of a new cluster.
type Founder struct {
	Name, PeerURL, Token string
}

// IDs are those that etcd derives for the cluster and for this member.
func (f Founder) IDs() (clusterID, memberID cluster.ID, err error) {
	urls, err := types.NewURLsMap(f.Name + "=" + f.PeerURL)
	if err != nil {
		return 0, 0, err
	}
	members, err := membership.NewClusterFromURLsMap(zap.NewNop(), f.Token, urls)
	if err != nil {
		return 0, 0, err
	}
	return cluster.ID(members.ID()), cluster.ID(members.MemberByName(f.Name).ID), nil
}

// identityBuckets say which cluster a database is of, and how far it has got.
var identityBuckets = []backend.Bucket{schema.Meta, schema.Cluster, schema.Members, schema.MembersRemoved}

// Found makes dir the data directory of a new cluster, with this database in it. The cluster starts at revision, with all
// before it marked compacted, so that no client's revision falls and every old watch is told to resync. It can be repeated for another founder.
//
// etcdutl would copy and sync the whole file, so it is given a shell with no keys, and what it writes there is taken over.
func (f File) Found(dir string, founder Founder, revision int64) error {
	shell, db := f+".shell", File(filepath.Join(dir, "member", "snap", "db"))
	defer os.Remove(string(shell)) //nolint:errcheck // it is small
	err := f.view(func(tx *bolt.Tx) error {
		return shell.write(func(b *batch) error {
			_, err := b.bucket(schema.Key.Name())
			return errors.Join(err, b.replace(tx, identityBuckets))
		})
	})
	if err != nil {
		return err
	}
	err = snapshot.NewV3(zap.NewNop()).Restore(snapshot.RestoreConfig{
		SnapshotPath: string(shell), OutputDataDir: dir, SkipHashCheck: true, RevisionBump: uint64(revision), MarkCompacted: true,
		Name: founder.Name, PeerURLs: []string{founder.PeerURL}, InitialCluster: founder.Name + "=" + founder.PeerURL, InitialClusterToken: founder.Token,
	})
	if err != nil {
		return err
	}
	err = db.view(func(tx *bolt.Tx) error {
		return f.write(func(b *batch) error {
			return errors.Join(b.replace(tx, identityBuckets), b.copy(schema.Key.Name(), tx.Bucket(schema.Key.Name()), every))
		})
	})
	if err != nil {
		return err
	}
	return errors.Join(os.Remove(string(db)), os.Link(string(f), string(db)))
}
