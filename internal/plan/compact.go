package plan

import (
	"fmt"
	"slices"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
)

// deference is how long compaction is left to a client that was seen to do it.
const deference = 24 * time.Hour

// history is what is remembered of a cluster's revisions. It is never changed in place.
type history struct {
	of cluster.ID
	// marks are where the cluster stood at intervals, oldest first.
	marks []cluster.Point
	// asked is the last compaction that the operator ordered, and seen the last by anyone.
	asked cluster.Point
	seen  int64
	// othersAt is when someone else was last seen to compact.
	othersAt time.Time
}

func (s *situation) follow(h history) history {
	if s.witness == nil {
		return h
	}
	etcd := s.witness.Report.Etcd
	if h.of != s.record.ClusterID {
		h = history{of: s.record.ClusterID, seen: etcd.Compacted}
	}
	if etcd.Compacted > max(h.seen, h.asked.Revision) {
		h.othersAt = s.Now
	}
	h.seen = max(h.seen, etcd.Compacted)
	for len(h.marks) > 1 && s.Now.Sub(h.marks[1].Time) >= s.Spec.History {
		h.marks = h.marks[1:]
	}
	if n := len(h.marks); n == 0 || etcd.Revision > h.marks[n-1].Revision && s.Now.Sub(h.marks[n-1].Time) >= s.Spec.History/10 {
		h.marks = append(slices.Clip(h.marks), cluster.Point{Revision: etcd.Revision, Time: s.Now})
	}
	return h
}

// compact gives way to etcd's own setting, and to a client that compacts for itself, as kube-apiserver does.
func compact(s *situation) verdict {
	h := s.history
	if s.witness == nil || s.fencing() || s.record.Disputed() || s.roundUnderWay() || s.Spec.History == 0 || s.Spec.OwnCompaction ||
		s.Now.Sub(h.othersAt) < deference || s.Now.Sub(h.marks[0].Time) < s.Spec.History || s.Now.Sub(h.asked.Time) < s.Spec.History/10 {
		return verdict{}
	}
	if revision := min(h.marks[0].Revision, s.logged()); revision > max(1, h.seen) {
		return s.compactTo(revision, fmt.Sprintf("history is kept for %s", s.Spec.History))
	}
	return verdict{}
}

// logged is the last revision that a change log which works has no more need of.
func (s *situation) logged() int64 {
	if r := s.Keeper.Report; s.Spec.ChangeLog && (r == nil && !s.lasted(keeper, beingSilent, keeperPatience) || r != nil && r.Trouble == nil) {
		return s.backupEnd().Revision
	}
	return s.witness.Report.Etcd.Revision
}

func (s *situation) compactTo(revision int64, because string) verdict {
	s.history.asked = cluster.Point{Revision: revision, Time: s.Now}
	return do(Compact{Via: s.witness.Name, Revision: revision}, "Compacting", fmt.Sprintf("compacting to revision %d: %s", revision, because))
}
