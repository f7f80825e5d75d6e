//go:build bench

package bench

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig"
	"github.com/quorate-io/quorate/test/rig/story"
	"github.com/quorate-io/quorate/test/servers"
)

// BenchmarkDefragment takes the longest that a write waits while three databases of 500 MiB, over half of it free, are defragmented.
func BenchmarkDefragment(b *testing.B) {
	// The Service picks a member for each connection, so it takes several to be likely to sit on each.
	const connections, mebibytes, kept = 9, 500, 220
	s := story.Begin(b, startLab(b, rig.Up, lab.Config{}))
	stall, whole := &figure{name: "longest-stall", unit: "s", target: 1, worst: true}, &figure{name: "all-three", unit: "s"}
	for round := range *rounds {
		c := s.Create(fmt.Sprint("round-", round), v1alpha1.EtcdClusterSpec{
			Storage: v1alpha1.Storage{WhenDeleted: v1alpha1.Delete},
			Options: map[string]v1alpha1.OptionValue{"snapshot-count": "1000"}, // so that no restart replays the filling
		})
		c.AwaitReady()
		c.Edit(func(spec *v1alpha1.EtcdClusterSpec) { spec.Paused = true })
		etcd := c.Client()
		fillWithKeys(b, etcd, 0, mebibytes)
		freeKeys(s, etcd, kept, mebibytes)
		writers := make([]*rig.Writer, connections)
		for i := range writers {
			writers[i] = c.Write()
		}

		began := time.Now()
		c.Edit(func(spec *v1alpha1.EtcdClusterSpec) { spec.Paused = false })
		s.Must(rig.AwaitFor(s.Context(), "every member to be defragmented", timeLimit, func(ctx context.Context) error {
			for _, m := range c.Members() {
				if m.Size == nil || m.Size.Value() > mebibytes/2*mebibyte {
					return fmt.Errorf("%s has %s", m.Name, m.Size)
				}
			}
			return c.Try.Ready(ctx)
		}))
		whole.add(time.Since(began).Seconds())
		s.Hold("the comparison that follows the last restart counts too", 20*time.Second, func(context.Context) error { c.AwaitWrites(); return nil })
		var longest time.Duration
		for _, w := range writers {
			longest = max(longest, w.LongestGap())
		}
		stall.add(longest.Seconds())
		c.Verify()
		c.StopClients()
		c.Delete()
	}
	report(b, stall, whole)
}

// freeKeys deletes and compacts away what fillWithKeys wrote, a mebibyte at a time: one delete of it all can outlast etcd's time limit.
func freeKeys(s *story.Story, etcd *clientv3.Client, from, to int) {
	s.Helper()
	var revision int64
	for n := from; n < to; n++ {
		deleted, err := etcd.Delete(s.Context(), fmt.Sprintf("ballast/%08d", n<<10), clientv3.WithRange(fmt.Sprintf("ballast/%08d", (n+1)<<10)))
		s.Must(err)
		revision = deleted.Header.Revision
	}
	_, err := etcd.Compact(s.Context(), revision, clientv3.WithCompactPhysical())
	s.Must(err)
}

// BenchmarkNoSpace times a cluster with a backup from the first write that it refuses, with 128 MiB of history, to the next that it takes.
func BenchmarkNoSpace(b *testing.B) {
	s := story.Begin(b, startLab(b, rig.Up, lab.Config{}))
	store, cleared := s.StoreOn(servers.StartS3(b, s.Rig.Lab)), &figure{name: "cleared", unit: "s", target: 60, worst: true}
	for round := range *rounds {
		c := s.Serving(fmt.Sprint("round-", round), v1alpha1.EtcdClusterSpec{
			Storage: v1alpha1.Storage{WhenDeleted: v1alpha1.Delete}, Backup: &v1alpha1.Backup{Store: store},
			Options: map[string]v1alpha1.OptionValue{"quota-backend-bytes": v1alpha1.OptionValue(strconv.Itoa(128 * mebibyte))},
		})
		c.AwaitBackedUp()
		c.FillQuota(1)
		began := time.Now()
		c.AwaitEvent("Disarming")
		c.AwaitWrites()
		cleared.add(time.Since(began).Seconds())
		c.Verify()
		c.StopClients()
		c.Delete()
	}
	report(b, cleared)
}

// BenchmarkIdle counts the operator's writes to the API server over two minutes, in which it compares hashes and checks the users.
func BenchmarkIdle(b *testing.B) {
	s := story.Begin(b, startLab(b, rig.Up, lab.Config{}))
	c := s.Serving("demo", v1alpha1.EtcdClusterSpec{
		Auth: v1alpha1.Auth{Enabled: true}, Backup: &v1alpha1.Backup{Store: s.StoreOn(servers.StartS3(b, s.Rig.Lab))},
		Maintenance: v1alpha1.Maintenance{History: &metav1.Duration{Duration: time.Minute}, HashInterval: &metav1.Duration{Duration: 30 * time.Second}},
	})
	c.StopClients()
	c.AwaitBackedUp()
	settled := func(context.Context) error { return c.Try.Ready(s.Context()) }
	s.Hold("the last changes reach the status", 20*time.Second, settled)

	var record corev1.ConfigMap
	s.Get("demo-record", &record)
	before, version := apiWrites(s), record.ResourceVersion
	s.Hold("the cluster stays ready", 2*time.Minute, settled)
	writes := apiWrites(s) - before
	if s.Get("demo-record", &record); writes > 0 || record.ResourceVersion != version {
		b.Errorf("an idle cluster has caused %g writes, and its record went from version %s to %s", writes, version, record.ResourceVersion)
	}
	report(b, &figure{name: "writes", unit: "n", samples: []float64{writes}})
}

// apiWrites leaves out PUT, with which the operator renews its Lease. Only the record is written that way besides.
func apiWrites(s *story.Story) (writes float64) {
	s.Helper()
	metrics, err := s.Rig.OperatorMetrics(s.Context())
	s.Must(err)
	for line := range strings.SplitSeq(metrics, "\n") {
		series, value, _ := strings.Cut(line, " ")
		if strings.HasPrefix(series, "rest_client_requests_total{") && !strings.Contains(series, `"GET"`) && !strings.Contains(series, `"PUT"`) {
			n, err := strconv.ParseFloat(value, 64)
			s.Must(err)
			writes += n
		}
	}
	if writes == 0 {
		s.Must(errors.New("the operator counts no write at all, not even those that made the cluster"))
	}
	return writes
}
