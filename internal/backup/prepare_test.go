package backup

import (
	"bytes"
	"context"
	"io"
	"testing"

	"github.com/quorate-io/quorate/internal/cluster"
)

func TestTheFresherOfSurvivorAndBackupIsTaken(t *testing.T) {
	s := newSite(t)
	copyNow := func() []byte {
		stream, err := s.etcd.Snapshot(s.Context())
		s.must(err)
		defer stream.Close()
		snapshot, err := io.ReadAll(stream)
		s.must(err)
		return snapshot
	}
	s.keep()
	s.put("a", "1")
	behind := copyNow()
	backedUp := s.put("b", "2")
	level := copyNow()
	s.awaitBackedUp()
	s.stopKeeper()
	latest := s.put("c", "3")
	ahead := copyNow()

	task := s.restoreTask(cluster.Target{})
	task.Replaces, task.Survivor, task.Floor = s.task.ClusterID, "demo-bcdfg", 5000
	survive := func(snapshot []byte) {
		s.salvage = func(context.Context, string) (io.ReadCloser, error) {
			return io.NopCloser(bytes.NewReader(snapshot)), nil
		}
	}
	for _, tc := range []struct {
		snapshot []byte
		survivor string
		revision int64
	}{{behind, "", backedUp}, {level, task.Survivor, backedUp}, {ahead, task.Survivor, latest}} {
		survive(tc.snapshot)
		etcd, origin := s.restore(task)
		last, err := etcd.Get(s.Context(), "b")
		s.must(err)
		if origin.Survivor != tc.survivor || origin.Revision != tc.revision || last.Count != 1 || last.Header.Revision < task.Floor+revisionBump {
			t.Errorf("got %s, which serves %v; want revision %d from %q", origin, last, tc.revision, tc.survivor)
		}
	}

	survive(ahead[:len(ahead)/2])
	s.wantRefusal(task, cluster.SurvivorFails, task.Survivor)
}
