// Package sim runs the real planner against a modelled Kubernetes and etcd, and checks the design's promises.
// A run is a function of its Story alone: it has no clock, goroutine or random choice of its own.
package sim

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
)

const (
	second       = time.Second
	never        = time.Duration(1 << 62)
	replaceAfter = time.Minute
	gibibyte     = 1 << 30
)

var clusterName = cluster.Name{Namespace: "sim", Name: "m"}

// world is everything that exists, whether or not the operator can see it.
type world struct {
	now time.Duration
	// wake is the earliest moment for which some part of the world waits.
	wake    time.Duration
	changed bool
	alarms  []alarm
	serial  int

	spec                spec
	antiAffinity        bool
	nodes               []*node
	members             []*member
	record              *cluster.Record
	budget, budgetEpoch int
	// selected is the epoch that the client Service leads to, or zero.
	selected int
	requests []cluster.Request
	// lingering are etcds that run on, on a machine that is cut off, after their pods were taken from the API.
	lingering []*disk
	rings     []*ring

	source   *source
	helpers  helpers
	operator operator
	ledger   ledger

	telling    bool
	transcript []string
}

// spec is the resource as the user last wrote it.
type spec struct {
	replicas     int
	version      cluster.Version
	pod          podSpec
	class        class
	size         int64
	paused       bool
	hibernate    bool
	deleted      bool
	backup       bool
	recover      bool
	restore      wish
	versionEdits int
	caChanges    int
}

type alarm struct {
	at   time.Duration
	ring func()
}

func newWorld(setup Setup) *world {
	w := &world{
		spec:         spec{replicas: setup.Replicas, version: setup.Version, pod: goodPod, class: class(setup.Class), size: gibibyte, restore: wish(setup.Restore)},
		antiAffinity: setup.AntiAffinity,
		ledger:       ledger{started: map[cluster.ID]*disk{}},
	}
	for range setup.Nodes {
		w.addNode()
	}
	if setup.Source > 0 {
		w.startSource(setup.Source, setup.SourceVersion)
	}
	return w
}

// due reports whether the moment has come, and if not, sees to it that time stops there.
func (w *world) due(at time.Duration) bool {
	if at > w.now {
		w.wake = min(w.wake, at)
	}
	return at <= w.now
}

func (w *world) after(d time.Duration, f func()) {
	w.alarms = append(w.alarms, alarm{w.now + d, f})
}

// unique returns a number that it has not returned before.
func (w *world) unique() int {
	w.serial++
	return w.serial
}

func (w *world) uniqueName() string { return strconv.Itoa(w.unique()) }

// react lets everything but the operator do what is due, and reports whether anything did.
func (w *world) react() (changed bool) {
	for {
		w.changed, w.wake = false, never
		for i := 0; i < len(w.alarms); i++ {
			if a := w.alarms[i]; w.due(a.at) {
				w.alarms = slices.Delete(w.alarms, i, i+1)
				i--
				a.ring()
				w.changed = true
			}
		}
		w.runKubernetes()
		w.runHelpers()
		w.runSource()
		for _, m := range w.members {
			w.runAgent(m)
		}
		for _, r := range w.rings {
			w.runRing(r)
		}
		if !w.changed {
			w.checkStore()
			w.checkSource()
			return changed
		}
		changed = true
	}
}

// runUntil jumps from one moment at which something happens to the next, until done or a broken promise.
func (w *world) runUntil(deadline time.Duration, done func() bool) {
	for w.ledger.broken == nil && !done() && w.now < deadline {
		if w.react() {
			w.operator.notice(w.now)
		}
		if w.now >= w.operator.next {
			w.pass()
			w.react()
		}
		w.now = min(w.wake, w.operator.next, deadline)
	}
}

func (w *world) member(name string) *member {
	for _, m := range w.members {
		if m.name == name {
			return m
		}
	}
	return nil
}

func (w *world) tell(line string) {
	if w.telling {
		w.transcript = append(w.transcript, fmt.Sprintf("%6.1fs  %s", w.now.Seconds(), line))
	}
}

// assign stores a value, and notes whether that changed the world.
func assign[T comparable](w *world, field *T, value T) {
	if *field != value {
		*field, w.changed = value, true
	}
}

func count[T comparable](items []T, match func(T) bool) int {
	n := 0
	for _, item := range items {
		if match(item) {
			n++
		}
	}
	return n
}
