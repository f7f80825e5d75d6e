//go:build bench

package bench

import (
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig"
	"github.com/quorate-io/quorate/test/rig/story"
)

// BenchmarkMigration times the takeover of the plain StatefulSet, from apply to Ready, and the longest that a write waits.
// One writer goes through the source's Service until ours have joined, and three through ours from then on.
func BenchmarkMigration(b *testing.B) {
	r := startLab(b, rig.Up, lab.Config{})
	move, stall := &figure{name: "migration", unit: "s", target: 90}, &figure{name: "longest-stall", unit: "s", target: 2, worst: true}
	for range *rounds {
		_, _, plain := contenders()
		d, _ := plain.deploy(b, r)
		s := &story.Story{TB: b, Rig: r, Namespace: d.namespace}
		writers := []*rig.Writer{s.Foreign(plain.name, nil).Write()}

		began := time.Now()
		c := s.Create("demo", v1alpha1.EtcdClusterSpec{Migration: &v1alpha1.Migration{Endpoints: []string{"http://plain-client:2379"}}})
		c.AwaitCondition(v1alpha1.ConditionMigrated, metav1.ConditionFalse, "Joined")
		writers = append(writers, c.Write(), c.Write(), c.Write())
		writers[0].Stop()
		c.Edit(func(spec *v1alpha1.EtcdClusterSpec) { spec.Migration.RetireSource = true })
		c.AwaitReady()
		move.add(time.Since(began).Seconds())

		s.Must(c.Try.Verify(b.Context(), writers...))
		var longest time.Duration
		for _, w := range writers {
			longest = max(longest, w.LongestGap())
		}
		stall.add(longest.Seconds())
		c.StopClients()
		d.remove(b)
	}
	report(b, move, stall)
}
