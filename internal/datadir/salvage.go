package datadir

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/server/v3/storage/wal"
	"go.etcd.io/raft/v3/raftpb"
	"go.uber.org/zap"
)

// Salvage is a copy of a survivor's data in which the whole log counts as committed. On its own,
// --force-new-cluster drops the log's tail, which may hold acknowledged writes, and panics on a learner.
type Salvage struct {
	copy Volume
	last uint64
}

// Salvage makes that copy in an empty directory. The volume is only read.
func (v Volume) Salvage(dir string) (s Salvage, err error) {
	defer recoverInto(&err)
	s.copy = Volume{Root: dir}
	if err := os.CopyFS(s.DataDir(), os.DirFS(v.DataDir())); err != nil {
		return s, err
	}
	s.last, err = commitAll(s.copy.walDir())
	if errors.Is(err, io.ErrUnexpectedEOF) && wal.Repair(zap.NewNop(), s.copy.walDir()) { // a torn last write
		s.last, err = commitAll(s.copy.walDir())
	}
	return s, err
}

// DataDir is for an etcd to run on, alone, until it has applied the log.
func (s Salvage) DataDir() string { return s.copy.DataDir() }

// Database returns the path of the database, once that etcd has ended, provided that it holds the whole log.
func (s Salvage) Database() (string, error) {
	info, err := os.Stat(s.copy.dbPath())
	if err != nil {
		return "", err
	}
	db, err := readDatabase(s.copy.dbPath(), info.Size(), Thorough)
	if err == nil && db.applied < s.last {
		err = fmt.Errorf("etcd applied the log only to entry %d of %d", db.applied, s.last)
	}
	return s.copy.dbPath(), err
}

// commitAll commits every entry, sees to it that they leave this member a voter, and returns the last one's index.
func commitAll(dir string) (last uint64, err error) {
	snapshot, err := lastSnapshot(dir)
	if err != nil {
		return 0, err
	}
	w, err := wal.Open(zap.NewNop(), dir, snapshot)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, w.Close()) }()
	header, state, entries, err := w.ReadAll()
	if err != nil {
		return 0, err
	}
	var self etcdserverpb.Metadata
	if err := self.Unmarshal(header); err != nil {
		return 0, err
	}
	if last = snapshot.Index; len(entries) > 0 {
		last = entries[len(entries)-1].Index
	}

	// An entry that is saved again takes the place of all from there on.
	var tail []raftpb.Entry
	if i := slices.IndexFunc(entries, func(e raftpb.Entry) bool { return removes(e, self.NodeID) }); i >= 0 {
		tail = entries[i:]
		tail[0].Type, tail[0].Data = raftpb.EntryNormal, nil
	}
	// etcd passes over the promotion of a member that already votes.
	promotion, err := (&raftpb.ConfChange{
		Type: raftpb.ConfChangeAddNode, NodeID: self.NodeID, Context: fmt.Appendf(nil, `{"id":%d,"isPromote":true}`, self.NodeID),
	}).Marshal()
	if err != nil {
		return 0, err
	}
	state.Commit = last + 1
	return last, w.Save(state, append(tail, raftpb.Entry{Term: state.Term, Index: state.Commit, Type: raftpb.EntryConfChange, Data: promotion}))
}

func removes(entry raftpb.Entry, id uint64) bool {
	var change raftpb.ConfChange
	return entry.Type == raftpb.EntryConfChange && change.Unmarshal(entry.Data) == nil &&
		change.Type == raftpb.ConfChangeRemoveNode && change.NodeID == id
}
