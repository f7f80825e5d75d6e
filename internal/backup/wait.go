package backup

import (
	"context"
	"math"
	"sync"
	"time"
)

// monitor guards the fields beside it, and lets goroutines wait for them to change.
type monitor struct {
	mu      sync.Mutex
	changed chan struct{}
}

func (m *monitor) update(change func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change()
	if m.changed != nil {
		close(m.changed)
		m.changed = nil
	}
}

// await reports whether holds, which it calls under the lock, came true before ctx ended.
func (m *monitor) await(ctx context.Context, holds func() bool) bool {
	for {
		m.mu.Lock()
		if m.changed == nil {
			m.changed = make(chan struct{})
		}
		changed, done := m.changed, holds()
		m.mu.Unlock()
		if done {
			return true
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return false
		}
	}
}

// rest reports whether the time passed before ctx ended.
func rest(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// backoff is the rest after so many failures in a row.
func backoff(failures int, limit time.Duration) time.Duration {
	return time.Duration(min(math.Ldexp(float64(250*time.Millisecond), failures), float64(limit)))
}
