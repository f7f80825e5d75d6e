package backup

import (
	"context"
	"errors"
	"time"

	"go.etcd.io/etcd/api/v3/mvccpb"
	"golang.org/x/sync/errgroup"

	"github.com/quorate-io/quorate/internal/backup/archive"
	"github.com/quorate-io/quorate/internal/backup/changelog"
	"github.com/quorate-io/quorate/internal/cluster"
)

const heartbeat = time.Second

// errCompacted says that etcd no longer has the changes that the log needs next.
var errCompacted = errors.New("history was compacted before the log had it")

// follower turns etcd's watch events into segments in the spool.
type follower struct {
	*Keeper
	timeline timeline
	// last is the last revision that is in a segment, or that a snapshot has made needless.
	last int64
	// lastPut is the log's last put, or nil. An etcd that has another at that revision is not the one that was logged.
	lastPut *mvccpb.KeyValue
	open    *draft
	// due is true once the open segment is to end with its current revision.
	due bool
}

// follow keeps the change log until ctx ends. It takes up where the store's log ends, or else at a snapshot.
func (k *Keeper) follow(ctx context.Context) {
	defer k.spool.close()
	f := &follower{Keeper: k}
	if !k.await(ctx, func() bool { return k.history != nil && k.base.Revision > 0 }) {
		return
	}
	var tail []archive.Segment
	k.update(func() {
		start := k.base
		if n := len(k.history.Segments); n > 0 {
			tail = []archive.Segment{k.history.Segments[n-1]}
			start = cluster.Point{Revision: tail[0].Last, Time: tail[0].End}
		}
		f.startAt(start)
	})
	f.recall(ctx, tail)
	for ctx.Err() == nil {
		err := f.watch(ctx)
		if errors.Is(err, errCompacted) {
			f.skipGap(ctx)
			continue
		}
		k.setTrouble(ctx, jobWatch, err)
		rest(ctx, heartbeat/4)
	}
}

func (f *follower) startAt(start cluster.Point) {
	f.last = start.Revision
	// A snapshot's time is when its first bytes came, a moment after it was cut.
	f.timeline.note(start.Revision, start.Time.Add(-heartbeat), start.Time)
}

// recall finds the last put in the stored log. If that cannot be read, the next drill is left to notice.
func (f *follower) recall(ctx context.Context, tail []archive.Segment) {
	a, err := f.opener.open(ctx)
	if err != nil {
		return
	}
	for entry, err := range a.Log(ctx, f.id(), tail) {
		switch kv := new(mvccpb.KeyValue); {
		case err != nil:
			f.lastPut = nil
		case entry.Kind == changelog.Put && kv.Unmarshal(entry.Data) == nil:
			f.remember(&mvccpb.Event{Kv: kv})
		case entry.Kind == changelog.Delete:
			f.remember(&mvccpb.Event{Type: mvccpb.DELETE, Kv: &mvccpb.KeyValue{Key: entry.Data, ModRevision: entry.Revision}})
		}
	}
}

func (f *follower) remember(event *mvccpb.Event) {
	if event.Type == mvccpb.PUT {
		f.lastPut = event.Kv
	} else if f.lastPut != nil && f.lastPut.ModRevision == event.Kv.ModRevision {
		f.lastPut = nil // this may be its key, which no read would then show
	}
}

// checkSameHistory finds an etcd that was rolled back, even if it has since passed the log's end.
func (f *follower) checkSameHistory(ctx context.Context, etcd source, revision int64) error {
	if err := f.checkDiverged(revision < f.last); err != nil || f.lastPut == nil {
		return err
	}
	differs, err := etcd.contradicts(ctx, f.lastPut)
	if err != nil {
		return err
	}
	return f.checkDiverged(differs)
}

// skipGap goes on from a snapshot beyond the log's end, and has one taken if there is none.
func (f *follower) skipGap(ctx context.Context) {
	f.log.Warn("the log has a gap, and goes on from a snapshot", "cause", errCompacted, "after", f.last)
	f.update(func() { f.gapAfter = f.last })
	f.await(ctx, func() bool {
		beyond := f.base.Revision > f.last
		if beyond {
			f.startAt(f.base)
		}
		return beyond
	})
}

// watch follows one member until something fails.
func (f *follower) watch(ctx context.Context) error {
	etcd, err := f.connect(gathering)
	if err != nil {
		return err
	}
	defer etcd.Close() //nolint:errcheck // it is given up
	revision, err := f.beat(ctx, etcd)
	if err != nil {
		return err
	}
	if err := f.checkSameHistory(ctx, etcd, revision); err != nil {
		return err
	}

	group, ctx := errgroup.WithContext(ctx)
	in, from := newInbox(), f.last+1
	group.Go(func() error { return in.fill(ctx, etcd, from) })
	group.Go(func() error { return f.record(ctx, etcd, in) })
	group.Go(func() (err error) {
		for err == nil && rest(ctx, heartbeat) {
			if _, err = f.beat(ctx, etcd); err == nil {
				f.setTrouble(ctx, jobWatch, nil)
			}
		}
		return err
	})
	return group.Wait()
}

// beat dates the revisions, and finds out a member that is cut off, whose watch would only fall silent.
func (f *follower) beat(ctx context.Context, etcd source) (int64, error) {
	sent := time.Now()
	revision, err := etcd.revision(ctx)
	if err == nil {
		f.timeline.note(revision, sent, time.Now())
		f.owe(revision)
	}
	return revision, err
}
