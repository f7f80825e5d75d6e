package backup

import (
	"context"
	"errors"
	"math"
	"time"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"golang.org/x/sync/errgroup"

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
	open *draft
}

// follow keeps the change log until ctx ends. It takes up where the store's log ends, or else at a snapshot.
func (k *Keeper) follow(ctx context.Context) {
	defer k.spool.close()
	f := &follower{Keeper: k}
	if !k.await(ctx, func() bool { return k.history != nil && k.base.Revision > 0 }) {
		return
	}
	k.update(func() {
		start := k.base
		if n := len(k.history.Segments); n > 0 {
			start = cluster.Point{Revision: k.history.Segments[n-1].Last, Time: k.history.Segments[n-1].End}
		}
		f.startAt(start)
	})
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
	etcd, err := f.connect()
	if err != nil {
		return err
	}
	defer etcd.Close() //nolint:errcheck // it is given up
	if revision, err := f.beat(ctx, etcd); err != nil {
		return err
	} else if revision < f.last {
		return cluster.SourceFails.Errorf("etcd is at revision %d, behind its backup at %d, as if its volumes had been rolled back. "+
			"Give spec.backup.store another prefix, so that the two histories stay apart", revision, f.last)
	}

	group, ctx := errgroup.WithContext(ctx)
	responses := make(chan *pb.WatchResponse)
	from := f.last + 1
	group.Go(func() error { return receive(ctx, etcd, from, responses) })
	group.Go(func() error { return f.record(ctx, etcd, responses) })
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
	}
	return revision, err
}

func receive(ctx context.Context, etcd source, from int64, responses chan<- *pb.WatchResponse) error {
	stream, err := pb.NewWatchClient(etcd.ClientConn).Watch(ctx)
	if err == nil {
		// In fragments, since a watch that catches up gets a thousand revisions at a time, of any size.
		err = stream.Send(&pb.WatchRequest{RequestUnion: &pb.WatchRequest_CreateRequest{CreateRequest: &pb.WatchCreateRequest{
			Key: []byte{0}, RangeEnd: []byte{0}, StartRevision: from, Fragment: true,
		}}})
	}
	for err == nil {
		var response *pb.WatchResponse
		switch response, err = stream.Recv(); {
		case err != nil:
		case response.CompactRevision != 0:
			return errCompacted
		case response.Canceled:
			err = errors.New(response.CancelReason)
		default:
			err = etcd.check(response.Header)
		}
		if err == nil {
			select {
			case responses <- response:
			case <-ctx.Done():
				return nil
			}
		}
	}
	return sourceFailure("the watch broke off", err)
}

// record writes responses to segments, and ends a segment when it is due. Whatever stops it, what is whole is kept.
func (f *follower) record(ctx context.Context, etcd source, responses <-chan *pb.WatchResponse) (err error) {
	defer func() { err = errors.Join(err, f.seal()) }()
	f.spool.awaitRoom(ctx)
	ticker := time.NewTicker(f.task.LogInterval)
	defer ticker.Stop()
	for due := false; err == nil; {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
			due = true
		case <-f.flush:
			due = true
		case response := <-responses:
			err = f.take(ctx, etcd, response)
		}
		if err != nil || f.open != nil && f.open.midRevision {
			continue
		}
		if due || f.open != nil && f.open.Size() >= segmentSize {
			due, err = false, f.seal()
			f.spool.awaitRoom(ctx)
		}
	}
	return err
}

func (f *follower) take(ctx context.Context, etcd source, response *pb.WatchResponse) (err error) {
	seen := time.Now()
	for _, event := range response.Events {
		if f.open != nil && f.open.midRevision && event.Kv.ModRevision != f.last+1 {
			f.commit(seen)
			// A long run of fragments seldom ends with a revision, and must not make one endless segment.
			if f.open.Size() >= segmentSize {
				if err := f.seal(); err != nil {
					return err
				}
				f.spool.awaitRoom(ctx)
			}
		}
		if revision := event.Kv.ModRevision; revision > f.last+1 {
			return errCompacted // etcd spends a revision only on a change, so the log has missed one
		} else if revision <= f.last {
			return cluster.SourceFails.Errorf("the watch gave revision %d after %d", revision, f.last)
		}
		if f.open == nil {
			if f.open, err = f.spool.draft(f.task.ClusterID, f.last+1); err != nil {
				return err
			}
		}
		if id := event.Kv.Lease; id != 0 && !f.open.leases[id] {
			lease, err := etcd.lease(ctx, id)
			if err != nil {
				return err
			}
			f.open.Grant(lease)
			f.open.leases[id] = true
		}
		f.open.Event(event)
		f.open.midRevision = true
	}
	if len(response.Events) > 0 && !response.Fragment {
		f.commit(seen)
	}
	return nil
}

func (f *follower) commit(seen time.Time) {
	f.last++
	when := f.timeline.date(f.last, seen)
	f.open.Commit(when)
	f.open.segment.Last, f.open.segment.End, f.open.midRevision = f.last, when.Before, false
}

func (f *follower) seal() error {
	open := f.open
	if f.open = nil; open == nil {
		return nil
	}
	open.segment.End = later(open.segment.End, f.timeline.until(f.last))
	err := f.spool.add(open)
	if err != nil {
		f.last = open.segment.First - 1
	}
	return err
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
