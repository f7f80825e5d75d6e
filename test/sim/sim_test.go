package sim

import (
	"flag"
	"reflect"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"testing"
)

var (
	seeds    = flag.Int("seeds", 10_000, "how many seeds to run")
	first    = flag.Int("first", 0, "the seed to start from")
	oneSeed  = flag.Int("seed", -1, "run only this seed, and print its transcript")
	failures = flag.Int("failures", 1, "how many failing seeds to shrink and show")
	only     = flag.String("promise", "", "look only for breaches of this promise")
)

func TestPromises(t *testing.T) {
	if *oneSeed >= 0 {
		story := Generate(uint64(*oneSeed))
		transcript, breach := Tell(story)
		t.Logf("\n%s\n%s", story, transcript)
		if breach != nil {
			showFailure(t, *oneSeed, breach)
		}
		return
	}
	shown := 0
	for i, breach := range search(*first, *seeds, *failures) {
		if breach != nil && shown < *failures {
			showFailure(t, *first+i, breach)
			shown++
		}
	}
}

// search runs seeds in order on every core, until enough have failed.
func search(first, seeds, enough int) []*Breach {
	// The live heap is tiny, so by default the collector would run all the time.
	defer debug.SetGCPercent(debug.SetGCPercent(1600))
	breaches := make([]*Breach, seeds)
	var next, failed atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for int(failed.Load()) < enough {
				i := int(next.Add(1)) - 1
				if i >= seeds {
					return
				}
				if breach := Run(Generate(uint64(first + i))); breach != nil && (*only == "" || Promise(*only) == breach.Promise) {
					breaches[i] = breach
					failed.Add(1)
				}
			}
		})
	}
	workers.Wait()
	return breaches
}

func showFailure(t *testing.T, seed int, breach *Breach) {
	t.Helper()
	story := Shrink(Generate(uint64(seed)), breach.Promise)
	transcript, _ := Tell(story)
	t.Errorf("seed %d shrinks to:\n%s\n%s\nReplay: go test ./test/sim -run TestPromises -seed %[1]d", seed, story, transcript)
}

func TestAStoryReplaysFromItsText(t *testing.T) {
	for seed := range uint64(100) {
		story := Generate(seed)
		parsed, err := Parse(story.String())
		if err != nil || !reflect.DeepEqual(parsed, story) {
			t.Fatalf("seed %d:\n%sis read as\n%s%v", seed, story, parsed, err)
		}
		first, _ := Tell(story)
		if again, _ := Tell(parsed); again != first {
			t.Fatalf("seed %d runs in two ways:\n%s\n%s", seed, first, again)
		}
	}
}

func BenchmarkSeed(b *testing.B) {
	for seed := uint64(0); b.Loop(); seed++ {
		Run(Generate(seed))
	}
}
