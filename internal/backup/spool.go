package backup

import (
	"context"
	"errors"
	"os"

	"github.com/quorate-io/quorate/internal/backup/archive"
	"github.com/quorate-io/quorate/internal/backup/changelog"
	"github.com/quorate-io/quorate/internal/cluster"
)

const (
	// segmentSize ends a segment before its time.
	segmentSize = 16 << 20
	// maxSpooled is a day of segments at the default interval.
	maxSpooled = 20_000
)

// spool holds segments on the scratch disk until the store has them. When it is full the watch is left unread,
// and etcd's own history holds the rest for as long as it is not compacted.
type spool struct {
	monitor
	dir   string
	limit int64

	queue []spooled
	size  int64
	// drafting is true while a segment is being written.
	drafting, closed bool
}

type spooled struct {
	segment archive.Segment
	path    string
	size    int64
}

// draft is the segment that is being written.
type draft struct {
	*changelog.Writer
	file    *os.File
	segment archive.Segment
	leases  map[int64]changelog.Lease
	// midRevision is true while the last event's revision may have more.
	midRevision bool
}

// lease returns one that the segment has named. A nil draft has named none.
func (d *draft) lease(id int64) (lease changelog.Lease, named bool) {
	if d != nil {
		lease, named = d.leases[id]
	}
	return lease, named
}

func (s *spool) draft(id cluster.ID, first int64) (*draft, error) {
	file, err := os.CreateTemp(s.dir, "")
	if err != nil {
		return nil, err
	}
	s.update(func() { s.drafting = true })
	return &draft{Writer: changelog.NewWriter(file, id, first), file: file, segment: archive.Segment{First: first}, leases: map[int64]changelog.Lease{}}, nil
}

// add queues a draft, unless it holds no whole revision.
func (s *spool) add(d *draft) error {
	defer s.update(func() { s.drafting = false })
	if err := errors.Join(d.Flush(), d.file.Close()); err != nil || d.segment.Last == 0 {
		return errors.Join(err, os.Remove(d.file.Name()))
	}
	s.update(func() {
		s.queue = append(s.queue, spooled{segment: d.segment, path: d.file.Name(), size: d.Size()})
		s.size += d.Size()
	})
	return nil
}

func (s *spool) empty() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return !s.drafting && len(s.queue) == 0
}

func (s *spool) awaitRoom(ctx context.Context) {
	s.await(ctx, func() bool { return s.size < s.limit && len(s.queue) < maxSpooled })
}

// close says that nothing more is added.
func (s *spool) close() { s.update(func() { s.closed = true }) }

// next waits for the oldest segment, and reports false once there will be none.
func (s *spool) next(ctx context.Context) (oldest spooled, ok bool) {
	s.await(ctx, func() bool {
		if ok = len(s.queue) > 0; ok {
			oldest = s.queue[0]
		}
		return ok || s.closed
	})
	return oldest, ok
}

// drop forgets the oldest segment.
func (s *spool) drop() (err error) {
	s.update(func() {
		err = os.Remove(s.queue[0].path)
		s.size, s.queue = s.size-s.queue[0].size, s.queue[1:]
	})
	return err
}
