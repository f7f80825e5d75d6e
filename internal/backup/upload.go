package backup

import (
	"context"
	"os"
	"time"

	"github.com/quorate-io/quorate/internal/backup/archive"
)

// upload moves segments from the spool to the store, in order, until the spool is closed and empty.
func (k *Keeper) upload(ctx context.Context) {
	for failures := 0; ctx.Err() == nil; {
		next, ok := k.spool.next(ctx)
		if !ok || !k.awaitBase(ctx, next.segment) {
			return
		}
		err := k.uploadOne(ctx, next)
		if k.setTrouble(ctx, jobUpload, err); err == nil {
			failures = 0
			continue
		}
		rest(ctx, backoff(failures, 5*time.Second))
		failures++
	}
}

// awaitBase holds a segment that lies beyond a gap until a snapshot is under it, so that the stored log never ends out of reach.
func (k *Keeper) awaitBase(ctx context.Context, segment archive.Segment) bool {
	return k.await(ctx, func() bool {
		if segment.First <= k.history.Reach()+1 {
			return true
		}
		k.gapAfter = max(k.gapAfter, segment.First-2)
		return false
	})
}

func (k *Keeper) uploadOne(ctx context.Context, next spooled) error {
	a, err := k.opener.open(ctx)
	if err != nil {
		return err
	}
	content, err := os.Open(next.path)
	if err != nil {
		return err
	}
	defer content.Close() //nolint:errcheck // it is open for reading only
	stored, err := a.PutSegment(ctx, k.id(), next.segment, content, next.size)
	if err != nil {
		return err
	}
	k.update(func() {
		k.history.Add(stored)
		if stored.First > k.base.Revision {
			k.logged += next.size
		}
	})
	return k.spool.drop()
}
