package backup

import (
	"context"
	"errors"
	"sync"
	"time"

	"go.etcd.io/etcd/api/v3/mvccpb"
	"golang.org/x/sync/errgroup"

	"github.com/quorate-io/quorate/internal/backup/changelog"
	"github.com/quorate-io/quorate/internal/cluster"
)

// record writes responses to segments, and ends a segment when it is due. Whatever stops it, what is whole is kept.
func (f *follower) record(ctx context.Context, etcd source, in inbox) (err error) {
	defer func() { err = errors.Join(err, f.seal()) }()
	f.spool.awaitRoom(ctx)
	ticker := time.NewTicker(f.task.LogInterval)
	defer ticker.Stop()
	for err == nil {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
			f.due = true
		case <-f.flush:
			f.due = true
		case first := <-in.arrivals:
			err = f.takeAll(ctx, etcd, in.with(first))
		}
		if err == nil {
			err = f.sealIfDue(ctx)
		}
	}
	return err
}

func (f *follower) takeAll(ctx context.Context, etcd source, batch []arrival) error {
	leases, err := f.askLeases(ctx, etcd, batch)
	if err != nil {
		return err
	}
	for _, response := range batch {
		for _, event := range response.Events {
			if f.open != nil && f.open.midRevision && event.Kv.ModRevision != f.last+1 {
				f.commit(response.seen)
				// A long run of fragments seldom ends with a revision, and must not make one endless segment.
				err = f.sealIfDue(ctx)
			}
			if err == nil {
				err = f.take(event, leases)
			}
			if err != nil {
				return err
			}
		}
		if len(response.Events) > 0 && !response.Fragment {
			f.commit(response.seen)
		}
	}
	return nil
}

// askLeases returns every lease in a batch. It asks for many at once, or a lease for each key would leave the log behind.
func (f *follower) askLeases(ctx context.Context, etcd source, batch []arrival) (map[int64]changelog.Lease, error) {
	leases := map[int64]changelog.Lease{}
	var unknown []int64
	for _, response := range batch {
		for _, event := range response.Events {
			id := event.Kv.Lease
			if _, listed := leases[id]; id == 0 || listed {
				continue
			}
			lease, known := f.open.lease(id)
			if leases[id] = lease; !known {
				unknown = append(unknown, id)
			}
		}
	}
	var mu sync.Mutex
	var asking errgroup.Group
	asking.SetLimit(512)
	for _, id := range unknown {
		asking.Go(func() error {
			lease, err := etcd.lease(ctx, id)
			mu.Lock()
			defer mu.Unlock()
			leases[id] = lease
			return err
		})
	}
	return leases, asking.Wait()
}

func (f *follower) take(event *mvccpb.Event, leases map[int64]changelog.Lease) (err error) {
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
	if id := event.Kv.Lease; id != 0 {
		if _, named := f.open.lease(id); !named {
			f.open.leases[id] = leases[id]
			f.open.Grant(leases[id])
		}
	}
	f.open.Event(event)
	f.open.midRevision = true
	f.remember(event)
	return nil
}

func (f *follower) sealIfDue(ctx context.Context) error {
	if f.open != nil && (f.open.midRevision || !f.due && f.open.Size() < segmentSize) {
		return nil
	}
	f.due = false
	err := f.seal()
	f.spool.awaitRoom(ctx)
	return err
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
	if open.midRevision {
		f.lastPut = nil // the rest of its revision was not seen
	}
	open.segment.End = later(open.segment.End, f.timeline.until(f.last))
	err := f.spool.add(open)
	if err != nil {
		f.last = open.segment.First - 1
	}
	return err
}
