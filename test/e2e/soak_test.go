//go:build e2e

package e2e

import (
	"errors"
	"flag"
	"slices"
	"testing"
	"time"

	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/soak"
)

var (
	faults = flag.Int("faults", 0, "how many faults TestChaos inflicts; by default those of two minutes")
	seed   = flag.Uint64("seed", 1, "what they are drawn by")
)

func TestChaos(t *testing.T) {
	core(t)
	s := serial(t)
	s.Disturb()
	s.Must(s.Rig.Lab.LoadEtcd(s.Context(), lab.Etcd37))
	c := s.Create("demo", soak.Spec)
	c.AwaitReady()

	outcome, err := soak.Run(s.Context(), s.Rig, c.Try, soak.Plan{Seed: *seed, Faults: *faults, Duration: 2 * time.Minute, Log: func(line string) { t.Log(line) }})

	written := slices.DeleteFunc(slices.Clone(outcome.History), func(o soak.Operation) bool { return !o.Writes() || o.Unsure })
	t.Logf("%d faults: %v", outcome.Total, outcome.Struck)
	t.Logf("%d operations, of which %d are acknowledged writes; the slowest convergence took %s", len(outcome.History), len(written), outcome.Slowest.Round(time.Second))
	s.Must(errors.Join(err, soak.Check(outcome.History)))
	if planted, ok := soak.LoseWrite(outcome.History); !ok || !errors.Is(soak.Check(planted), soak.ErrNotLinearizable) {
		t.Error("the checker misses a lost write that is planted in this very history")
	}
}
