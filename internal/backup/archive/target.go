package archive

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/quorate-io/quorate/internal/backup/changelog"
	"github.com/quorate-io/quorate/internal/cluster"
)

// blur is how long before a time a change may have been committed, and still count as after it.
// The log brackets each change to within its heartbeat of a second.
const blur = 1500 * time.Millisecond

// Recipe is how to rebuild a revision: a snapshot, and the segments to replay on it.
type Recipe struct {
	Snapshot Manifest
	Segments []Segment
	Revision int64
}

// Recipe returns the recipe that starts from a snapshot, and whether the log gets from there to the revision.
func (h *History) Recipe(from Manifest, revision int64) (Recipe, bool) {
	segments, reach := h.Between(from.Revision, revision), from.Revision
	if len(segments) > 0 {
		reach = segments[len(segments)-1].Last
	}
	return Recipe{Snapshot: from, Segments: segments, Revision: revision}, from.Revision <= revision && revision <= reach
}

// Resolve finds the shortest recipe for a target, or says why there is none.
func (a Archive) Resolve(ctx context.Context, h *History, target cluster.Target) (_ Recipe, err error) {
	revision := target.Revision
	switch {
	case len(h.Snapshots) == 0 || target.IsZero() && h.Reach() < h.Highest():
		return Recipe{}, h.shortfall()
	case target.IsZero():
		revision = h.Reach()
	case revision == 0:
		if revision, err = a.revisionAt(ctx, h, target.Time); err != nil {
			return Recipe{}, err
		}
	}
	for _, m := range slices.Backward(h.Snapshots) {
		// A later snapshot of the same revision may have other users and roles.
		tooLate := !target.Time.IsZero() && m.Time.After(target.Time)
		if recipe, ok := h.Recipe(m, revision); ok && !tooLate {
			return recipe, nil
		}
	}
	return Recipe{}, h.outside(fmt.Sprint("revision ", revision))
}

// shortfall explains why the last revision that the store speaks of cannot be had. Less is restored only on a person's word.
func (h *History) shortfall() error {
	cause := fmt.Sprintf("it went to revision %d, but lacks revision %d", h.Highest(), h.Reach()+1)
	if len(h.unreadable) > 0 {
		cause = h.unreadable[len(h.unreadable)-1].cause.Error()
	} else if len(h.Snapshots) == 0 {
		cause = "it has no snapshot left"
	}
	if len(h.Snapshots) > 0 {
		cause += fmt.Sprintf(". To restore what is left, set toRevision to %d", h.Reach())
	} else if key := h.unlisted(); key != "" {
		cause += ". To try one that lacks its manifest, set snapshotFile to " + key
	}
	return cluster.BackupDamaged.Errorf("the backup of cluster %s is not whole: %s", h.ClusterID, cause)
}

func (h *History) outside(target string) error {
	const shown = 4
	var spans []string
	window := h.Window()
	for _, span := range window[max(0, len(window)-shown):] {
		spans = append(spans, fmt.Sprintf("from %s to %s", span.From, span.To))
	}
	if len(window) > shown {
		spans = append(spans, fmt.Sprintf("in %d earlier spans from %s on", len(window)-shown, window[0].From))
	}
	return cluster.OutsideWindow.Errorf("%s is outside the window of cluster %s, which can be restored %s",
		target, h.ClusterID, strings.Join(spans, ", and "))
}

func (a Archive) revisionAt(ctx context.Context, h *History, at time.Time) (int64, error) {
	window := h.Window()
	i := slices.IndexFunc(window, func(span cluster.Span) bool { return !span.To.Time.Before(at) || span.FirstSecond().Equal(at) })
	switch {
	case i < 0 || i == 0 && at.Before(window[0].From.Time):
		return 0, h.outside(timeText(at))
	case at.Before(window[i].From.Time):
		return 0, notWatched(at, window[i-1].To, window[i].From)
	}
	span := window[i]
	segments := h.Between(span.From.Revision, span.To.Revision)
	j := slices.IndexFunc(segments, func(s Segment) bool { return s.End.After(at) })
	if j < 0 {
		return span.To.Revision, nil
	}

	// known is the last revision that was surely there by then, and unsure the last that may have been.
	known := cluster.Point{Revision: max(span.From.Revision, segments[j].First-1)}
	var unsure cluster.Point
	for entry, err := range a.Log(ctx, h.ID, segments[j:]) {
		if err != nil {
			return 0, err
		}
		if entry.Kind != changelog.Commit || entry.Revision <= max(known.Revision, unsure.Revision) {
			continue
		}
		if !entry.When.Before.After(at) {
			known.Revision = entry.Revision
			continue
		}
		if at.Sub(entry.When.After) <= blur {
			break
		}
		if unsure.Revision == 0 {
			known.Time = entry.When.After
		}
		unsure = cluster.Point{Revision: entry.Revision, Time: entry.When.Before}
	}
	if unsure.Revision != 0 {
		return 0, notWatched(at, known, unsure)
	}
	return known.Revision, nil
}

func notWatched(at time.Time, before, after cluster.Point) error {
	return cluster.TimeNotWatched.Errorf("the log did not watch at %s, which lies between %s and %s. Choose with toRevision in place of toTime",
		timeText(at), before, after)
}

func timeText(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }
