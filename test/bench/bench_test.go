//go:build bench

// Package bench times creation, recovery and repair on the lab. It needs root, and a release in dist/.
//
//	go test -tags bench -run '^$' -bench . -benchtime 1x -timeout 60m -v ./test/bench -rounds 5
//
// Each benchmark starts its own labs and runs its own rounds. A missed target shows in its table; a lost write fails it.
package bench

import (
	"context"
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig"
)

var rounds = flag.Int("rounds", 5, "how many times each figure is measured")

// starter is rig.Up or rig.Bare.
type starter func(context.Context, lab.Config) (*rig.Rig, error)

// startLab starts a lab that lasts as long as the benchmark.
func startLab(b *testing.B, start starter, config lab.Config) *rig.Rig {
	b.Helper()
	config.Name = fmt.Sprint("bench-", os.Getpid(), config.Name)
	r, err := start(b.Context(), config)
	must(b, err)
	b.Cleanup(func() { must(b, r.Close()) })
	return r
}

// withAndWithoutDNSCache runs a benchmark on both kinds of lab.
func withAndWithoutDNSCache(b *testing.B, run func(*testing.B, lab.Config)) {
	b.Run("dns-cache-30s", func(b *testing.B) { run(b, lab.Config{}) })
	b.Run("dns-cache-none", func(b *testing.B) { run(b, lab.Config{NoDNSCache: true}) })
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
