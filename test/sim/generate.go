package sim

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
)

var (
	// Most gaps are short, so that an event strikes in the middle of what the one before set off.
	gaps      = []time.Duration{0, second, 2 * second, 4 * second, 8 * second, 20 * second, 80 * second}
	durations = []time.Duration{2 * second, 10 * second, 45 * second, 90 * second, 3 * time.Minute}
)

// Generate returns the story of a seed.
func Generate(seed uint64) Story {
	rng := rand.New(rand.NewPCG(seed, 0))
	setup := Setup{
		Replicas:     pick(rng, []int{1, 2, 3, 3, 3, 3, 3, 5}),
		Class:        pick(rng, []string{"local", "local", "local", "network", "network", "ephemeral"}),
		AntiAffinity: rng.IntN(3) == 0,
	}
	setup.Nodes = setup.Replicas + rng.IntN(3)
	setup.Version, _ = cluster.ParseVersion(pick(rng, versions))

	kinds, migrates := faults, seed%8 == 7
	if migrates {
		setup.Source, setup.SourceVersion = pick(rng, []int{1, 2, 3, 3, 3, 5}), cluster.Version{Minor: setup.Version.Minor - rng.IntN(2), Patch: 30}
		if setup.Version.Minor < 7 && rng.IntN(3) == 0 {
			setup.SourceVersion.Minor = 3
		}
		kinds = slices.DeleteFunc(slices.Clone(faults), func(f fault) bool { return !slices.Contains(duringMigration, f.name) })
		kinds = slices.Concat(kinds, migrationFaults, migrationFaults)
	}

	// Each story draws on a part of the faults only, so that rare kinds meet each other and themselves.
	var urn []*fault
	for len(urn) == 0 {
		for i := range kinds {
			if rng.IntN(3) == 0 {
				urn = append(urn, slices.Repeat([]*fault{&kinds[i]}, kinds[i].weight)...)
			}
		}
	}
	events := make([]Event, 2+rng.IntN(13))
	for i := range events {
		f := pick(rng, urn)
		jitter := time.Duration(rng.IntN(5)) * stepTime
		events[i] = Event{After: pick(rng, gaps) + jitter, Fault: f.name, Arg: pick(rng, f.args)}
		if f.lasts {
			events[i].For = pick(rng, durations)
		}
	}
	if migrates {
		return Story{Setup: setup, Events: slices.Insert(events, 0, Event{After: second + stepTime, Fault: "add-node"})}
	}
	if rng.IntN(4) > 0 {
		events[0].After = 30 * second // let the cluster form first
	} else {
		setup.Restore = pick(rng, wishes)
	}
	if rng.IntN(4) == 0 {
		events = slices.Insert(events, 0, Event{Fault: "backup"})
	}
	if rng.IntN(4) == 0 {
		events = slices.Insert(events, 0, Event{Fault: "recover"})
	}
	return Story{Setup: setup, Events: events}
}

func pick[T comparable](rng *rand.Rand, from []T) T { return from[rng.IntN(len(from))] }

// Shrink returns the simplest story it can find that breaks the same promise.
func Shrink(story Story, promise Promise) Story {
	for {
		candidates := simpler(story)
		i := slices.IndexFunc(candidates, func(s Story) bool {
			breach := Run(s)
			return breach != nil && breach.Promise == promise
		})
		if i < 0 {
			return story
		}
		story = candidates[i]
	}
}

// simpler returns the stories that are one simplification away, the boldest first.
func simpler(story Story) []Story {
	var stories []Story
	try := func(edit func(*Story)) {
		s := Story{Setup: story.Setup, Events: slices.Clone(story.Events)}
		if edit(&s); s.Setup != story.Setup || !slices.Equal(s.Events, story.Events) {
			stories = append(stories, s)
		}
	}
	for i, e := range story.Events {
		try(func(s *Story) { s.Events = slices.Delete(s.Events, i, i+1) })
		try(func(s *Story) {
			if s.Events = slices.Delete(s.Events, i, i+1); i < len(s.Events) {
				s.Events[i].After += e.After
			}
		})
	}
	try(func(s *Story) { s.Setup.AntiAffinity = false })
	try(func(s *Story) { s.Setup.Restore = "" })
	try(func(s *Story) { s.Setup.Class = string(local) })
	try(func(s *Story) { s.Setup.Replicas = min(s.Setup.Replicas, 3) })
	for i, e := range story.Events {
		try(func(s *Story) { s.Events[i].After = e.After.Truncate(second) })
		try(func(s *Story) { s.Events[i].For = min(e.For, 10*second) })
	}
	return stories
}
