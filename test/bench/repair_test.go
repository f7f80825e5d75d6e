//go:build bench

package bench

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig"
	"github.com/quorate-io/quorate/test/rig/story"
)

const mebibyte = 1 << 20

// BenchmarkWipedDisk times the wiping of a disk to three serving voters. The members take turns.
func BenchmarkWipedDisk(b *testing.B) {
	s := story.Begin(b, startLab(b, rig.Up, lab.Config{}))
	c := s.Serving("demo", v1alpha1.EtcdClusterSpec{})
	repair := &figure{name: "repair", unit: "s", target: 6}
	for round := range *rounds {
		repair.add(timeWipe(b, s, c, c.Members()[round%voters]))
	}
	report(b, repair)
}

// BenchmarkDeletedNode times the loss of a node, and of its Node, to three serving voters. A fourth node has room.
func BenchmarkDeletedNode(b *testing.B) {
	s := story.Begin(b, startLab(b, rig.Up, lab.Config{Nodes: 4}))
	c := s.Serving("demo", v1alpha1.EtcdClusterSpec{})
	repair := &figure{name: "repair", unit: "s", target: 15}
	for range *rounds {
		settle(s, c)
		operator, err := s.Rig.LeadingOperator(s.Context())
		s.Must(err)
		members := c.Members()
		victim := members[slices.IndexFunc(members, func(m v1alpha1.MemberStatus) bool { return m.Node != operator.Spec.NodeName })]

		repair.add(deploymentOf(s.Rig, c.Try).secondsToServe(b, func(ctx context.Context) error { return s.Rig.Lab.Retire(ctx, victim.Node) }))

		c.AwaitReplaced(victim)
		c.Verify()
		since := time.Now()
		s.Must(s.Rig.Lab.PowerOn(s.Context(), victim.Node))
		s.Must(s.Rig.AwaitNode(s.Context(), victim.Node, since))
	}
	report(b, repair)
}

// BenchmarkRepairBySize times one repair of a wiped disk at each of two sizes. Time should grow no faster than the data.
func BenchmarkRepairBySize(b *testing.B) {
	const smallMiB, largeMiB = 128, 1024
	s := story.Begin(b, startLab(b, rig.Up, lab.Config{}))
	// With few large writes, etcd's default would keep the whole database in memory a second time, as its log.
	c := s.Serving("demo", v1alpha1.EtcdClusterSpec{
		Options: map[string]v1alpha1.OptionValue{"snapshot-count": "100", "snapshot-catchup-entries": "100"},
	})
	small, large := &figure{name: "128MiB", unit: "s"}, &figure{name: "1GiB", unit: "s"}

	fill(s, c, 0, smallMiB)
	small.add(timeWipe(b, s, c, c.Followers()[0]))
	fill(s, c, smallMiB, largeMiB)
	large.add(timeWipe(b, s, c, c.Followers()[0]))

	report(b, small, large, ratio(large, small, largeMiB/smallMiB))
}

func timeWipe(b *testing.B, s *story.Story, c *story.Cluster, victim v1alpha1.MemberStatus) (seconds float64) {
	b.Helper()
	settle(s, c)
	seconds = deploymentOf(s.Rig, c.Try).secondsToServe(b, func(ctx context.Context) error {
		return c.Try.Tamper(ctx, victim.Name, (*lab.Volume).Wipe)
	})
	c.AwaitReplaced(victim)
	c.Verify()
	return seconds
}

// settle lets the writer run for over 5 s. For that long after a voter connects, etcd refuses to change its members.
func settle(s *story.Story, c *story.Cluster) {
	s.Helper()
	s.Must(c.Writer().AwaitWrites(s.Context(), 220))
}

// fill grows the database from one size in MiB to another.
func fill(s *story.Story, c *story.Cluster, from, to int) {
	s.Helper()
	etcd, value := c.Client(), make([]byte, mebibyte)
	for n := from; n < to; n++ {
		_, _ = rand.Read(value) // it never fails
		s.Await("a large write", func(ctx context.Context) error {
			_, err := etcd.Put(ctx, fmt.Sprint("ballast/", n), string(value))
			return err
		})
	}
}
