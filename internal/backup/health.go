package backup

import (
	"context"
	"time"

	"github.com/quorate-io/quorate/internal/backup/archive"
	"github.com/quorate-io/quorate/internal/cluster"
)

// How late changes, and a snapshot, may be.
const (
	logLate      = 30 * time.Second
	snapshotLate = time.Hour
)

// job is a part of the Keeper's work that can fail by itself. The first that does is the one reported.
type job int

const (
	jobSnapshot job = iota
	jobUpload
	jobWatch
	jobDrill
	jobSchedule
	jobRetention
	jobs
)

type failing struct {
	trouble *cluster.Trouble
	since   time.Time
}

func (k *Keeper) trouble() *cluster.Trouble {
	// A member that restarts, or an election, is no news.
	const sourceGrace = 10 * time.Second
	for _, f := range k.troubles {
		if f.trouble != nil && (f.trouble.Kind != cluster.SourceFails || time.Since(f.since) > sourceGrace) {
			return f.trouble
		}
	}
	return k.lateness(time.Now())
}

// lateness catches whatever stops backups and gives no error, such as a slow store or a watch that falls behind.
func (k *Keeper) lateness(now time.Time) *cluster.Trouble {
	if k.history == nil || k.history.Newest() == nil {
		return nil
	}
	if allowed := k.task.LogInterval + logLate; k.owed.Revision > k.history.Reach() && now.Sub(k.owed.Time) > allowed {
		return &cluster.Trouble{Kind: cluster.BackupLate, Message: "changes have waited over " + allowed.String() + " to reach the store"}
	}
	if k.schedule != nil && now.Sub(k.schedule.Next(k.history.Newest().Time)) > snapshotLate {
		return &cluster.Trouble{Kind: cluster.BackupLate, Message: "a scheduled snapshot is over an hour late"}
	}
	return nil
}

// owe notes the cluster's revision now.
func (k *Keeper) owe(revision int64) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.owed.Revision <= k.history.Reach() {
		k.owed = cluster.Point{Revision: revision, Time: time.Now()}
	}
}

// errDiverged stands for good. Once the cluster has passed its old revision again, nothing would tell that two histories are being spliced.
var errDiverged = &cluster.Trouble{Kind: cluster.Diverged, Message: "etcd has been behind its own backup, as when its volumes are rolled back. " +
	"That backup is kept as it is. To back up the cluster as it is now, give spec.backup.store another prefix"}

// checkDiverged fails if etcd is seen, now or before, to lack something that its backup has.
func (k *Keeper) checkDiverged(now bool) (err error) {
	k.update(func() {
		if k.diverged = k.diverged || now; k.diverged {
			err = errDiverged
		}
	})
	return err
}

// keepDiverged fails for a history that has diverged, and sees to it that the store says so.
func (k *Keeper) keepDiverged(ctx context.Context, a archive.Archive) error {
	k.mu.Lock()
	diverged, marked := k.diverged, k.history.Diverged
	k.mu.Unlock()
	if !diverged {
		return nil
	}
	if !marked && a.MarkDiverged(ctx, k.id()) == nil {
		k.update(func() { k.history.Diverged = true })
	}
	return errDiverged
}

// setTrouble notes how a job's last try went. What fails only because ctx has ended is no trouble.
func (k *Keeper) setTrouble(ctx context.Context, j job, err error) {
	if ctx.Err() != nil {
		return
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	was, is := &k.troubles[j], troubleOf(err)
	if is != nil && (was.trouble == nil || *was.trouble != *is) {
		k.log.Warn(is.Message, "reason", is.Kind)
	}
	if was.trouble == nil {
		was.since = time.Now()
	}
	was.trouble = is
}
