package plan

import (
	"testing"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
)

func TestASecondDefragmentationWithinTheHour(t *testing.T) {
	justDefragmented := func(mebibytes int64) *member {
		return &member{Presence: cluster.Presence{Report: &cluster.Report{
			Disk: cluster.Disk{State: cluster.DiskSound}, Free: 1 << 30, Defragmentation: &cluster.Defragmentation{Age: time.Minute},
			Etcd: &cluster.Etcd{Peers: make([]cluster.Peer, 3), Size: mebibytes * mebibyte, InUse: 200 * mebibyte},
		}}}
	}
	for name, c := range map[string]struct {
		second, third int64
		want          bool
	}{
		"it was sent the leader's old file": {second: 210, third: 200, want: true},
		"it could be sent such a file anew": {second: 210, third: 700},
		"all have filled again":             {second: 690, third: 680},
	} {
		first := justDefragmented(700)
		s := &situation{voters: members{first, justDefragmented(c.second), justDefragmented(c.third)}}

		if got := s.dueForDefragmentation(first); got != c.want {
			t.Errorf("%s: due is %t", name, got)
		}
	}
}
