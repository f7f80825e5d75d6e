package sim

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
)

// Story is a cluster and what befalls it. Its text form is a line for the setup and a line for each event:
//
//	3 replicas of 3.6.17 on 4 nodes with local storage, apart
//	after 30s: power-off 1 for 2m0s
type Story struct {
	Setup  Setup
	Events []Event
}

// Setup is the world and the spec at the start.
type Setup struct {
	Replicas, Nodes int
	Version         cluster.Version
	Class           string
	// AntiAffinity forbids two members on one node.
	AntiAffinity bool
	// Restore is the backup that it is created from, if any.
	Restore string
	// Source is the number of voters of an etcd that it takes over, if any.
	Source        int
	SourceVersion cluster.Version
}

// Event is a fault or an edit, some time after the one before.
type Event struct {
	After      time.Duration
	Fault, Arg string
	For        time.Duration
}

const (
	setupFormat = "%d replicas of %s on %d nodes with %s storage"
	apart       = ", apart"
	restoring   = ", restoring "
	takingOver  = ", taking over "
)

func (s Story) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, setupFormat, s.Setup.Replicas, s.Setup.Version, s.Setup.Nodes, s.Setup.Class)
	if s.Setup.AntiAffinity {
		b.WriteString(apart)
	}
	if s.Setup.Restore != "" {
		b.WriteString(restoring + s.Setup.Restore)
	}
	if s.Setup.Source > 0 {
		fmt.Fprint(&b, takingOver, s.Setup.Source, " of ", s.Setup.SourceVersion)
	}
	for _, e := range s.Events {
		fmt.Fprintf(&b, "\nafter %s: %s", e.After, e.what())
	}
	return b.String() + "\n"
}

func (e Event) what() string {
	text := strings.TrimSpace(e.Fault + " " + e.Arg)
	if e.For > 0 {
		text += " for " + e.For.String()
	}
	return text
}

// Parse reads a story's text form. It skips blank lines, and lines that start with #.
func Parse(text string) (Story, error) {
	var story Story
	for line := range strings.Lines(text) {
		var err error
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case story.Setup == Setup{}:
			story.Setup, err = parseSetup(line)
		default:
			var e Event
			e, err = parseEvent(line)
			story.Events = append(story.Events, e)
		}
		if err != nil {
			return Story{}, fmt.Errorf("%q: %w", line, err)
		}
	}
	return story, nil
}

func parseSetup(line string) (s Setup, err error) {
	var version string
	line, source, migrates := strings.Cut(line, takingOver)
	if migrates {
		if _, err = fmt.Sscanf(source, "%d of %s", &s.Source, &version); err != nil {
			return s, err
		}
		if s.SourceVersion, err = cluster.ParseVersion(version); err != nil {
			return s, err
		}
	}
	line, s.Restore, _ = strings.Cut(line, restoring)
	line, s.AntiAffinity = strings.CutSuffix(line, apart)
	if _, err = fmt.Sscanf(line, setupFormat, &s.Replicas, &version, &s.Nodes, &s.Class); err != nil {
		return s, err
	}
	s.Version, err = cluster.ParseVersion(version)
	return s, err
}

func parseEvent(line string) (e Event, err error) {
	after, what, _ := strings.Cut(strings.TrimPrefix(line, "after "), ": ")
	what, duration, lasts := strings.Cut(what, " for ")
	e.Fault, e.Arg, _ = strings.Cut(what, " ")
	switch f, known := faultNamed(e.Fault); {
	case !known:
		return e, fmt.Errorf("there is no event %q", e.Fault)
	case !slices.Contains(f.args, e.Arg):
		return e, fmt.Errorf("%s takes one of %q", e.Fault, f.args)
	case lasts != f.lasts:
		return e, fmt.Errorf("%s has a duration: %t", e.Fault, f.lasts)
	case lasts:
		if e.For, err = time.ParseDuration(duration); err != nil {
			return e, err
		}
	}
	e.After, err = time.ParseDuration(after)
	return e, err
}
