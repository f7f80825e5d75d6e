package backup

import (
	"sync"
	"time"

	"github.com/quorate-io/quorate/internal/backup/changelog"
)

// maxMarks is a day of heartbeats. Beyond that, a log that is held up only loses precision.
const maxMarks = 24 * 60 * 60

// timeline dates revisions by reading the cluster's revision every second. It keeps doing so
// while the log is held up, so that changes which are read late still get their true time.
type timeline struct {
	mu    sync.Mutex
	marks []mark
}

// mark says that the cluster had reached a revision by one time, and not left it until another.
type mark struct {
	revision  int64
	by, until time.Time
}

// note takes in a read through quorum that was sent at one time and answered at another.
func (t *timeline) note(revision int64, sent, answered time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	n := len(t.marks)
	switch {
	case n > 0 && t.marks[n-1].revision == revision:
		t.marks[n-1].until = sent
	case n == 0 || t.marks[n-1].revision < revision && n < maxMarks:
		t.marks = append(t.marks, mark{revision: revision, by: answered, until: sent})
	}
}

// date brackets a revision that has just been seen, and forgets what no later one needs.
func (t *timeline) date(revision int64, seen time.Time) changelog.Interval {
	t.mu.Lock()
	defer t.mu.Unlock()
	for len(t.marks) > 1 && t.marks[1].revision < revision {
		t.marks = t.marks[1:]
	}
	when := changelog.Interval{After: time.Unix(0, 0), Before: seen}
	for _, m := range t.marks {
		if m.revision >= revision {
			when.Before = earlier(seen, m.by)
			break
		}
		when.After = m.until
	}
	when.Before = roundUp(when.Before)
	return when
}

// until returns the last time at which the cluster was known to stand at a revision, or the zero time.
func (t *timeline) until(revision int64) time.Time {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, m := range t.marks {
		if m.revision == revision {
			return m.until.Truncate(time.Millisecond).UTC()
		}
	}
	return time.Time{}
}

func earlier(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
