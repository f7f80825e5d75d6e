package datadir

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/server/v3/storage/wal"
	"go.etcd.io/etcd/server/v3/storage/wal/walpb"
	"go.uber.org/zap"

	"github.com/quorate-io/quorate/internal/cluster"
)

// raftLog is the outline of a member's write-ahead log.
type raftLog struct {
	clusterID, memberID cluster.ID
	snapshotIndex       uint64
	lastTerm, lastIndex uint64
}

// readLog passes over a torn last write, as etcd does: that is what a power cut leaves.
func readLog(dir string) (_ raftLog, err error) {
	defer recoverInto(&err)
	// The wal package flattens some errors to text, so a refusal by the system is sought first.
	if err := checkReadable(dir); err != nil {
		return raftLog{}, err
	}
	snapshot, err := lastSnapshot(dir)
	if err != nil {
		return raftLog{}, err
	}
	w, err := wal.OpenForRead(zap.NewNop(), dir, snapshot)
	if err != nil {
		return raftLog{}, err
	}
	defer w.Close() //nolint:errcheck // it is open for reading only
	header, state, entries, err := w.ReadAll()
	if err != nil {
		return raftLog{}, err
	}
	var metadata etcdserverpb.Metadata
	if err := metadata.Unmarshal(header); err != nil {
		return raftLog{}, err
	}
	log := raftLog{
		clusterID: cluster.ID(metadata.ClusterID), memberID: cluster.ID(metadata.NodeID),
		snapshotIndex: snapshot.Index, lastTerm: snapshot.Term, lastIndex: snapshot.Index,
	}
	if n := len(entries); n > 0 {
		log.lastTerm, log.lastIndex = entries[n-1].Term, entries[n-1].Index
	}
	if log.lastIndex == 0 || state.Commit > log.lastIndex {
		return raftLog{}, fmt.Errorf("it is cut short at entry %d", log.lastIndex)
	}
	return log, nil
}

func lastSnapshot(dir string) (walpb.Snapshot, error) {
	snapshots, err := wal.ValidSnapshotEntries(zap.NewNop(), dir)
	if err != nil {
		return walpb.Snapshot{}, err
	}
	if len(snapshots) == 0 {
		return walpb.Snapshot{}, errors.New("it has no beginning")
	}
	return snapshots[len(snapshots)-1], nil
}

func checkReadable(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		f, err := os.Open(filepath.Join(dir, entry.Name()))
		if err != nil {
			return err
		}
		if err := f.Close(); err != nil {
			return err
		}
	}
	return nil
}
