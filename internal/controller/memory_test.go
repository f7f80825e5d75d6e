package controller

import (
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/types"
)

func TestRepairsAreCappedAndASlowOneStarvesNobody(t *testing.T) {
	f, start := newFleet(2), time.Now()
	for i, step := range []struct {
		cluster         string
		repairing, want bool
		after           time.Duration
	}{
		{"a", true, true, 0},
		{"b", true, true, 0},
		{"c", true, false, 0},
		{"a", true, true, time.Minute},
		{"b", false, true, time.Minute},
		{"c", true, true, time.Minute},
		{"d", true, false, time.Minute},
		{"d", true, true, repairLease},
	} {
		if got := f.setRepairing(types.NamespacedName{Name: step.cluster}, step.repairing, start.Add(step.after)); got != step.want {
			t.Fatalf("step %d, %+v: got %t", i, step, got)
		}
	}
}
