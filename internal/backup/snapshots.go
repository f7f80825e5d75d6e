package backup

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/quorate-io/quorate/internal/backup/archive"
	"github.com/quorate-io/quorate/internal/backup/keyspace"
	"github.com/quorate-io/quorate/internal/cluster"
)

// To notice what others have deleted, the store is listed every hour, and the newest snapshot looked for every minute.
const (
	listInterval  = time.Hour
	checkInterval = time.Minute
)

// keepSnapshots does all that needs scratch space of the database's size, one thing at a time.
func (k *Keeper) keepSnapshots(ctx context.Context) {
	var o outlook
	var authAt time.Time
	for failures := 0; ctx.Err() == nil; {
		if time.Since(authAt) >= authInterval {
			k.lookAtAuth(ctx, &o)
			authAt = time.Now()
		}
		a, err := k.opener.open(ctx)
		if err == nil {
			err = k.listIfDue(ctx, a, &o)
		}
		if err == nil {
			err = k.keepDiverged(ctx, a)
		}
		if err == nil {
			err = k.snapshotIfDue(ctx, a, &o)
		}
		if k.setTrouble(ctx, jobSnapshot, err); err == nil {
			err = k.drillIfDue(ctx, a, &o)
		}
		if err != nil {
			rest(ctx, backoff(failures, k.patience()))
			failures++
			continue
		}
		failures = 0
		k.idle(ctx)
	}
}

// patience is the longest rest between tries. A try that moves the whole database is repeated less often than a listing.
func (k *Keeper) patience() time.Duration {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.history == nil {
		return 5 * time.Second
	}
	return time.Minute
}

// idle waits a second, or until the history or the requests change.
func (k *Keeper) idle(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	looks := 0
	k.await(ctx, func() bool { looks++; return looks > 1 })
}

func (k *Keeper) listIfDue(ctx context.Context, a archive.Archive, o *outlook) error {
	if time.Since(o.checkedAt) < checkInterval {
		return nil
	}
	var newest string
	k.update(func() {
		if k.history != nil && k.history.Newest() != nil {
			newest = k.history.Newest().Object()
		}
	})
	if newest != "" && time.Since(o.listedAt) < listInterval {
		if there, err := a.Has(ctx, newest); err != nil {
			return err
		} else if there {
			o.checkedAt = time.Now()
			return nil
		}
	}
	if err := k.list(ctx, a); err != nil {
		return err
	}
	o.listedAt, o.checkedAt = time.Now(), time.Now()
	k.expire(ctx, a)
	return nil
}

func (k *Keeper) list(ctx context.Context, a archive.Archive) error {
	var known int64
	k.update(func() {
		if k.history != nil {
			known = k.history.Logged()
		}
	})
	listed, err := a.History(ctx, k.id())
	if err != nil {
		return err
	}
	k.update(func() {
		if k.history != nil {
			for _, segment := range k.history.Segments {
				if segment.Last > known { // stored while the listing ran
					listed.Add(segment)
				}
			}
		}
		k.history, k.diverged = listed, k.diverged || listed.Diverged
		if newest := listed.Newest(); newest != nil && newest.Revision > k.base.Revision {
			k.base = newest.Point
		}
		k.dropAnswered()
	})
	return nil
}

func (k *Keeper) expire(ctx context.Context, a archive.Archive) {
	var expired archive.Expired
	k.update(func() { expired = k.history.Expire(time.Now(), k.task.Retention) })
	k.setTrouble(ctx, jobRetention, a.Delete(ctx, expired))
}

func (k *Keeper) snapshotIfDue(ctx context.Context, a archive.Archive, o *outlook) error {
	m := archive.Manifest{Cluster: k.task.Cluster, ClusterID: k.task.ClusterID}
	k.mu.Lock()
	m.Reason, m.Requests = k.due(time.Now(), a.Keys, o), slices.Clone(k.requests)
	m.Parent = cmp.Or(k.task.Parent, k.history.Parent()) // a record that was rebuilt has forgotten it
	k.mu.Unlock()
	if m.Reason == "" {
		return nil
	}
	dir, err := k.mounts.freshDir("work")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // the next use empties it too
	file := keyspace.File(filepath.Join(dir, "db"))
	if err := k.takeSnapshot(ctx, &m, file); err != nil {
		return err
	}
	k.update(func() { k.base, k.logged = m.Point, 0 })
	k.askFlush()
	if m, err = a.PutSnapshot(ctx, m, file); err != nil {
		return err
	}
	k.log.Info("stored a snapshot", "reason", m.Reason, "revision", m.Revision, "object", m.Object(), "bytes", m.Size)
	o.damaged = false
	k.update(func() {
		k.history.Snapshots = append(k.history.Snapshots, m)
		k.dropAnswered()
	})
	return nil
}

// takeSnapshot fetches a snapshot from a member in quorum, and fills in what the manifest says of it.
func (k *Keeper) takeSnapshot(ctx context.Context, m *archive.Manifest, file keyspace.File) error {
	etcd, err := k.connect()
	if err != nil {
		return err
	}
	defer etcd.Close() //nolint:errcheck // it is given up
	var backedUp int64
	k.update(func() { backedUp = max(k.base.Revision, k.history.Highest()) })
	atLeast, err := etcd.revision(ctx)
	if err != nil {
		return err
	}
	if err := k.checkDiverged(atLeast < backedUp); err != nil {
		return err
	}
	if m.SHA256, m.Time, err = etcd.snapshot(ctx, file); err != nil {
		return err
	}
	summary, err := file.Summary()
	if err != nil {
		return err
	}
	if summary.Revision < atLeast {
		return cluster.SourceFails.Errorf("etcd gave a snapshot of revision %d, though it has been at %d", summary.Revision, atLeast)
	}
	m.Revision, m.Version, m.Auth = summary.Revision, summary.Version, summary.Auth
	at := m.Revision
	if k.task.LogInterval > 0 {
		at = 0 // the current one, which only the log can bring the snapshot to
	}
	m.Checkpoint, err = etcd.checkpoint(ctx, at)
	return err
}

func (k *Keeper) askFlush() {
	select {
	case k.flush <- struct{}{}:
	default:
	}
}
