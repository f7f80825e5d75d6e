package backup

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/quorate-io/quorate/internal/backup/archive"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/wire"
)

const (
	spoolLimit = 512 << 20
	// lastFlush is how long a pod that is told to stop goes on storing its log.
	lastFlush = 10 * time.Second
	// logLate is how long a segment may wait before that is trouble, even with no error to show.
	logLate = 30 * time.Second
)

// Keeper backs up one cluster. It keeps nothing but what is in the store, so it can be restarted anywhere at any time.
type Keeper struct {
	task     wire.Backup
	mounts   Mounts
	log      *slog.Logger
	opener   *opener
	spool    *spool
	schedule cron.Schedule // nil if the line cannot be read
	// flush asks the follower to end its segment now.
	flush chan struct{}

	monitor
	// history is nil until the store has been listed.
	history *archive.History
	// base is the newest snapshot, even if it is not stored yet. The log can go on from there.
	base cluster.Point
	// gapAfter is a revision that the log cannot go on from, so that a later snapshot is needed.
	gapAfter int64
	requests []string
	troubles [jobs]failing
}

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

// NewKeeper returns a Keeper that does nothing until Run.
func NewKeeper(task wire.Backup, mounts Mounts, log *slog.Logger) *Keeper {
	k := &Keeper{
		task: task, mounts: mounts, log: log, opener: &opener{mounts: mounts, store: task.Store},
		spool: &spool{limit: spoolLimit}, flush: make(chan struct{}, 1),
	}
	var err error
	if k.schedule, err = parseSchedule(task.Schedule); err != nil {
		k.troubles[jobSchedule].trouble = troubleOf(err)
	}
	return k
}

// Run works until ctx ends, and then stores what is left of the log.
func (k *Keeper) Run(ctx context.Context) (err error) {
	if k.spool.dir, err = k.mounts.freshDir("spool"); err != nil {
		return err
	}
	var running sync.WaitGroup
	running.Go(func() { k.keepSnapshots(ctx) })
	if k.task.LogInterval > 0 {
		flushing, cancel := context.WithCancel(context.WithoutCancel(ctx))
		defer cancel()
		context.AfterFunc(ctx, func() { time.AfterFunc(lastFlush, cancel) })
		running.Go(func() { k.follow(ctx) })
		running.Go(func() { k.upload(flushing) })
	}
	running.Wait()
	return nil
}

// Request asks for a snapshot that is taken after this call. Asking again under the same name does nothing.
func (k *Keeper) Request(name string) {
	k.update(func() {
		if !slices.Contains(k.requests, name) {
			k.requests = append(k.requests, name)
			k.dropAnswered()
		}
	})
}

// dropAnswered forgets the requests that a listed snapshot answers. The caller holds the lock.
func (k *Keeper) dropAnswered() {
	k.requests = slices.DeleteFunc(k.requests, func(request string) bool {
		return k.history != nil && slices.ContainsFunc(k.history.Snapshots, func(m archive.Manifest) bool { return slices.Contains(m.Requests, request) })
	})
}

// Report says how the backups stand.
func (k *Keeper) Report() cluster.BackupReport {
	const maxListed = 100
	k.mu.Lock()
	defer k.mu.Unlock()
	report := cluster.BackupReport{ClusterID: k.task.ClusterID, Pending: slices.Clone(k.requests), Trouble: k.trouble()}
	if k.history == nil {
		return report
	}
	report.Window, report.Proof = k.history.Window(), k.history.Proof
	for i, m := range k.history.Snapshots {
		if len(m.Requests) > 0 || i == len(k.history.Snapshots)-1 {
			report.Snapshots = append(report.Snapshots, cluster.Snapshot{Point: m.Point, Object: m.Object(), Size: m.Size, Requests: m.Requests})
		}
	}
	report.Snapshots = report.Snapshots[max(0, len(report.Snapshots)-maxListed):]
	return report
}

func (k *Keeper) trouble() *cluster.Trouble {
	// A member that restarts, or an election, is no news.
	const sourceGrace = 10 * time.Second
	for _, f := range k.troubles {
		if f.trouble != nil && (f.trouble.Kind != cluster.SourceFails || time.Since(f.since) > sourceGrace) {
			return f.trouble
		}
	}
	if k.history != nil && k.history.Newest() != nil && k.spool.waiting() > logLate {
		return &cluster.Trouble{Kind: cluster.StoreFails, Message: "the store is slow: changes have waited over " + logLate.String() + " for it"}
	}
	return nil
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

func (k *Keeper) id() archive.ID {
	return archive.ID{Name: k.task.Cluster.Name, ClusterID: k.task.ClusterID}
}
