//go:build bench

package bench

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig"
	"github.com/quorate-io/quorate/test/rig/story"
)

// BenchmarkUpgrade times a move from 3.6 to 3.7, and the longest that a write waits meanwhile.
// Long-lived connections write through the Service, and each member is watched.
func BenchmarkUpgrade(b *testing.B) {
	// The Service picks a member for each connection, so it takes several to be likely to sit on each.
	const connections = 6
	s := story.Begin(b, startLab(b, rig.Up, lab.Config{Etcd: []string{lab.Etcd36, lab.Etcd37}}))
	upgrade, stall := &figure{name: "upgrade", unit: "s", target: 45}, &figure{name: "longest-stall", unit: "s", target: 1}

	for round := range *rounds {
		c := s.Create(fmt.Sprint("round-", round), v1alpha1.EtcdClusterSpec{Version: lab.Etcd36})
		c.AwaitReady()
		c.Watch()
		writers := make([]*rig.Writer, connections)
		for i := range writers {
			writers[i] = c.Write()
		}

		began := time.Now()
		c.Edit(func(spec *v1alpha1.EtcdClusterSpec) { spec.Version = lab.Etcd37 })
		s.Await("every member to serve on "+lab.Etcd37, func(ctx context.Context) error { return runs(ctx, c, lab.Etcd37) })
		upgrade.add(time.Since(began).Seconds())

		c.Verify()
		var longest time.Duration
		for _, w := range writers {
			longest = max(longest, w.LongestGap())
		}
		stall.add(longest.Seconds())
		c.StopClients()
		c.Delete()
	}
	report(b, upgrade, stall)
}

func runs(ctx context.Context, c *story.Cluster, version string) error {
	resource, err := c.Try.Get(ctx)
	if err != nil {
		return err
	}
	if resource.Status.Version != version {
		return fmt.Errorf("the oldest runs %s", resource.Status.Version)
	}
	return c.Try.Ready(ctx)
}
