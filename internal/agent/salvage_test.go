package agent

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	clientv3 "go.etcd.io/etcd/client/v3"
	"go.etcd.io/etcd/server/v3/storage/wal"
	"go.etcd.io/raft/v3/raftpb"
	"go.uber.org/zap"

	"github.com/quorate-io/quorate/internal/backup/keyspace"
	"github.com/quorate-io/quorate/internal/datadir"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/servers"
)

// A follower learns that an entry is committed only after the client has. So a survivor's log can end in
// acknowledged writes that it does not know to be committed, which --force-new-cluster alone throws away.
func TestASalvageKeepsTheWholeLog(t *testing.T) {
	const written = 50
	for _, version := range []string{lab.Etcd35, lab.Etcd36, lab.Etcd37} {
		program, err := lab.EtcdBinary(t.Context(), version, os.Stderr)
		must(t, err)
		voter, learner := killedPair(t, version, written)
		for _, tc := range []struct {
			name     string
			survivor datadir.Volume
			// change is in the tail, before the last write.
			change raftpb.ConfChangeType
			torn   bool
		}{
			{name: "a voter, as a second is added", survivor: voter, change: raftpb.ConfChangeAddNode},
			{name: "a voter, as it is removed", survivor: voter, change: raftpb.ConfChangeRemoveNode},
			{name: "a learner whose last write is torn", survivor: learner, change: raftpb.ConfChangeAddNode, torn: true},
		} {
			t.Run(version+"/"+tc.name, func(t *testing.T) {
				c := Config{Etcd: program, Volume: datadir.Volume{Root: t.TempDir(), Owner: config.Volume.Owner}}
				must(t, os.CopyFS(c.Volume.Root, os.DirFS(tc.survivor.Root)))
				log := appendUncommitted(t, c.Volume, tc.change, tc.torn)
				before, err := os.ReadFile(log)
				must(t, err)

				// A socket's path is short, and a subtest's directory is not.
				scratch, err := os.MkdirTemp("", "")
				must(t, err)
				defer os.RemoveAll(scratch)
				database, err := c.salvage(t.Context(), scratch)
				must(t, err)

				if after, err := os.ReadFile(log); err != nil || !bytes.Equal(before, after) {
					t.Errorf("the survivor's own log has changed (%v)", err)
				}
				dir := filepath.Join(scratch, "new")
				must(t, keyspace.File(database).Found(dir, keyspace.Founder{Name: "new", PeerURL: "http://127.0.0.1:1", Token: "new"}, 1000))
				all, err := servers.StartEtcd(t, version, dir).Get(t.Context(), "key-", clientv3.WithPrefix())
				must(t, err)
				if last := all.Kvs[len(all.Kvs)-1]; all.Count != written+1 || string(last.Key) != "key-tail" {
					t.Errorf("%d keys of %d are kept, and the last is %s", all.Count, written+1, last.Key)
				}
			})
		}
	}
}

// killedPair returns the volumes of a voter and a learner that were killed with writes in their logs alone.
func killedPair(t *testing.T, version string, writes int) (voter, learner datadir.Volume) {
	voter.Root, learner.Root = t.TempDir(), t.TempDir()
	flags := []string{"--snapshot-count=30", "--backend-batch-interval=1h"}
	first := servers.StartEtcd(t, version, voter.DataDir(), flags...)
	second := first.StartLearner(t, version, learner.DataDir(), flags...)
	for i := range writes {
		_, err := first.Put(t.Context(), fmt.Sprint("key-", i), "value")
		must(t, err)
	}
	servers.Await(t, "the learner to catch up", func() error {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		all, err := second.Get(ctx, "key-", clientv3.WithPrefix(), clientv3.WithSerializable(), clientv3.WithCountOnly())
		if err == nil && all.Count != int64(writes) {
			return fmt.Errorf("it has %d keys", all.Count)
		}
		return err
	})
	second.Kill()
	first.Kill()
	return voter, learner
}

// appendUncommitted adds a change of membership and a put to a log, leaves its commit index alone, and returns its file.
func appendUncommitted(t *testing.T, v datadir.Volume, change raftpb.ConfChangeType, torn bool) string {
	dir := filepath.Join(v.DataDir(), "member", "wal")
	snapshots, err := wal.ValidSnapshotEntries(zap.NewNop(), dir)
	must(t, err)
	w, err := wal.Open(zap.NewNop(), dir, snapshots[len(snapshots)-1])
	must(t, err)
	header, state, entries, err := w.ReadAll()
	must(t, err)
	var self pb.Metadata
	must(t, self.Unmarshal(header))

	last := snapshots[len(snapshots)-1].Index + uint64(len(entries))
	add := func(kind raftpb.EntryType, payload interface{ Marshal() ([]byte, error) }) {
		data, err := payload.Marshal()
		must(t, err)
		last++
		must(t, w.Save(raftpb.HardState{}, []raftpb.Entry{{Term: state.Term, Index: last, Type: kind, Data: data}}))
	}
	put := func(key, value string) *pb.InternalRaftRequest {
		return &pb.InternalRaftRequest{Header: &pb.RequestHeader{ID: last}, Put: &pb.PutRequest{Key: []byte(key), Value: []byte(value)}}
	}
	if change == raftpb.ConfChangeRemoveNode {
		add(raftpb.EntryConfChange, &raftpb.ConfChange{Type: change, NodeID: self.NodeID})
	} else {
		add(raftpb.EntryConfChange, &raftpb.ConfChange{Type: change, NodeID: 7, Context: []byte(`{"id":7,"peerURLs":["http://127.0.0.1:2"]}`)})
	}
	add(raftpb.EntryNormal, put("key-tail", "value"))
	if torn {
		add(raftpb.EntryNormal, put("key-torn", strings.Repeat("x", 4000)))
	}
	must(t, w.Close())

	file := filepath.Join(dir, "0000000000000000-0000000000000000.wal")
	if torn {
		content, err := os.ReadFile(file)
		must(t, err)
		clear(content[bytes.Index(content, []byte("key-torn")):])
		must(t, os.WriteFile(file, content, 0o600))
	}
	return file
}
