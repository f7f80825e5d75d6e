//go:build bench

package bench

import (
	"testing"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig"
	"github.com/quorate-io/quorate/test/rig/story"
)

// BenchmarkAgentMemory reads the resident memory of the largest agent of a cluster under a writer.
func BenchmarkAgentMemory(b *testing.B) {
	s := story.Begin(b, startLab(b, rig.Up, lab.Config{}))
	c := s.Serving("demo", v1alpha1.EtcdClusterSpec{})
	resident := &figure{name: "resident", unit: "MiB", target: 25}
	for range *rounds {
		s.Must(c.Writer().AwaitWrites(s.Context(), 80))
		var largest int64
		for _, m := range c.Members() {
			size, err := s.Rig.Lab.Resident(s.Context(), s.Namespace, rig.PodName(m.Name), rig.AgentProcess)
			s.Must(err)
			largest = max(largest, size)
		}
		resident.add(float64(largest) / mebibyte)
	}
	report(b, resident)
}
