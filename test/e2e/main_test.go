//go:build e2e

// Package e2e tells the story of each fault on the lab. It needs root, and a release in dist/.
//
// With QUORATE_LAB=NAME the tests use that running lab, which needs three nodes and a spare, and leave it up.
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

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/coreos/v1beta2"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig"
	"github.com/quorate-io/quorate/test/rig/story"
)

type spec = v1alpha1.EtcdClusterSpec

// A lane is a lab, started when first needed, and the number of stories that it takes at once.
// Stories that break machines mostly wait, and the others mostly work, so the two lanes run side by side.
type lane struct {
	seats chan struct{}
	start func() (*rig.Rig, error)
	rig   *rig.Rig
}

var (
	stormy = newLane("stormy", 1, lab.Config{Spares: 1, Etcd: []string{lab.Etcd35, lab.Etcd36}})
	calm   = newLane("calm", 4, lab.Config{Etcd: []string{lab.Etcd35, lab.Etcd36, lab.Etcd37}})
)

func newLane(name string, seats int, config lab.Config) *lane {
	l := &lane{seats: make(chan struct{}, seats)}
	config.Name, config.Progress = fmt.Sprint(name, "-", os.Getpid()), os.Stderr
	l.start = sync.OnceValues(func() (_ *rig.Rig, err error) {
		if l.rig, err = rig.Start(context.Background(), config); err != nil {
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
	if os.Getenv(rig.LabVariable) == "" {
		t.Parallel() // else both lanes are one lab, and this story must end before the others begin
	}
	return stormy.begin(t)
}

// parallel begins a story that touches only its own namespace.
func parallel(t *testing.T) *story.Story {
	t.Helper()
	t.Parallel()
	return calm.begin(t)
}

func (l *lane) begin(t *testing.T) *story.Story {
	t.Helper()
	l.seats <- struct{}{}
	began := time.Now()
	t.Cleanup(func() {
		t.Logf("the story took %s, without its wait for a seat", time.Since(began).Round(time.Second))
		<-l.seats
	})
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
