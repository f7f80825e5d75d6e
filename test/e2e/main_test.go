//go:build e2e

// Package e2e tells the story of each fault on the lab. It needs root, and a release in dist/.
//
// With QUORATE_LAB=NAME the tests use that running lab, which needs three nodes and a spare, and leave it up.
// With -on KUBECONFIG, those that need no lab run on that Kubernetes, where Quorate must be installed.
package e2e

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/coreos/v1beta2"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig"
	"github.com/quorate-io/quorate/test/rig/story"
)

type spec = v1alpha1.EtcdClusterSpec

var elsewhere = flag.String("on", "", "a kubeconfig to run on, in place of a lab")

// A lane is a lab that is started when first needed. Stories that break machines mostly wait,
// and the others mostly work, so the two lanes run side by side.
type lane struct {
	start func() (*rig.Rig, error)
	rig   *rig.Rig
}

var (
	stormy = newLane("stormy", lab.Config{Spares: 1, Etcd: []string{lab.Etcd35, lab.Etcd36}})
	calm   = newLane("calm", lab.Config{Etcd: []string{lab.Etcd35, lab.Etcd36, lab.Etcd37}})

	// seats is how many calm stories two cores can carry. With more, all of them slow down by more than is gained.
	seats = semaphore.NewWeighted(3)
	// lastStorm is closed when the last serial story ends. They take turns in the order of the source, and hold stormSeats until then.
	lastStorm chan struct{}
)

const stormSeats = 2

func newLane(name string, config lab.Config) *lane {
	l := &lane{}
	config.Name, config.Progress = fmt.Sprint(name, "-", os.Getpid()), os.Stderr
	l.start = sync.OnceValues(func() (_ *rig.Rig, err error) {
		if *elsewhere != "" {
			l.rig, err = rig.On(*elsewhere)
		} else {
			l.rig, err = rig.Start(context.Background(), config)
		}
		if err != nil {
			return nil, err
		}
		l.rig.WriteInterval = 150 * time.Millisecond // many writers share two cores
		return l.rig, v1beta2.AddToScheme(l.rig.Client.Scheme())
	})
	return l
}

func TestMain(m *testing.M) {
	// The lanes decide how many stories run at once.
	err := flag.Set("test.parallel", "1000")
	m.Run()
	for _, l := range []*lane{stormy, calm} {
		if l.rig != nil {
			err = errors.Join(err, l.rig.Close())
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "e2e:", err)
		os.Exit(1)
	}
}

// serial begins a story that has a lab to itself.
func serial(t *testing.T) *story.Story {
	t.Helper()
	skipUnlessWanted(t)
	needLab(t)
	if os.Getenv(rig.LabVariable) != "" {
		return stormy.begin(t) // both lanes are one lab, and this story ends before the parallel ones begin
	}
	before, own := lastStorm, make(chan struct{})
	if lastStorm = own; before == nil {
		seats.TryAcquire(stormSeats) // no story has begun yet
	}
	t.Parallel()
	if before != nil {
		<-before
	}
	t.Cleanup(func() {
		if close(own); own == lastStorm {
			seats.Release(stormSeats)
		}
	})
	return stormy.begin(t)
}

// parallel begins a story that touches only its own namespace.
func parallel(t *testing.T) *story.Story {
	t.Helper()
	needLab(t)
	return anywhere(t)
}

// anywhere begins such a story that needs nothing but Kubernetes' API and a default StorageClass.
func anywhere(t *testing.T) *story.Story {
	t.Helper()
	takeSeat(t)
	return calm.begin(t)
}

func needLab(t *testing.T) {
	t.Helper()
	if *elsewhere != "" {
		t.Skip("it needs the lab")
	}
}

func takeSeat(t *testing.T) {
	t.Helper()
	skipUnlessWanted(t)
	t.Parallel()
	if err := seats.Acquire(t.Context(), 1); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { seats.Release(1) })
}

func (l *lane) begin(t *testing.T) *story.Story {
	t.Helper()
	began := time.Now()
	t.Cleanup(func() { t.Logf("the story took %s, without its wait for a seat", time.Since(began).Round(time.Second)) })
	r, err := l.start()
	if err != nil {
		t.Fatal(err)
	}
	return story.Begin(t, r)
}

// wantMention checks that a message for people names something.
func wantMention(t *testing.T, message, want string) {
	t.Helper()
	if !strings.Contains(message, want) {
		t.Errorf("%q does not mention %q", message, want)
	}
}
