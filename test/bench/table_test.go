//go:build bench

package bench

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// figure is one quantity, measured in each round.
type figure struct {
	name, unit string
	samples    []float64
	// target is the most that the median should be, or zero.
	target float64
	// atLeast makes the target the least instead, and worst holds every sample to it.
	atLeast, worst bool
}

func (f *figure) add(sample float64) { f.samples = append(f.samples, sample) }

func (f *figure) median() float64 {
	sorted := slices.Sorted(slices.Values(f.samples))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// ratio is the median of one figure over that of another.
func ratio(over, under *figure, target float64) *figure {
	return &figure{name: over.name + "/" + under.name, unit: "x", samples: []float64{over.median() / under.median()}, target: target}
}

func (f *figure) verdict() string {
	switch {
	case f.target == 0:
		return ""
	case f.atLeast && f.median() < f.target, !f.atLeast && f.median() > f.target, f.worst && slices.Max(f.samples) > f.target:
		return fmt.Sprintf("%g %s: MISSED", f.target, f.unit)
	}
	return fmt.Sprintf("%g %s: met", f.target, f.unit)
}

// report gives the medians as the benchmark's metrics, and prints them beside their targets.
func report(b *testing.B, figures ...*figure) {
	b.ReportMetric(0, "ns/op") // the time of a whole benchmark means nothing
	var table strings.Builder
	fmt.Fprintf(&table, "\n%s\n  %-22s %8s %-3s  %-16s %s\n", b.Name(), "", "median", "", "target", "samples")
	for _, f := range figures {
		b.ReportMetric(f.median(), f.name+"-"+f.unit)
		fmt.Fprintf(&table, "  %-22s %8.2f %-3s  %-16s %.2f\n", f.name, f.median(), f.unit, f.verdict(), f.samples)
	}
	fmt.Println(table.String())
}
