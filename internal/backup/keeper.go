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
	"github.com/quorate-io/quorate/internal/mtls"
	"github.com/quorate-io/quorate/internal/wire"
)

const (
	spoolLimit = 512 << 20
	// lastFlush is how long a pod that is told to stop goes on storing its log.
	lastFlush = 10 * time.Second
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
	// logged is the bytes of log that this pod has stored since base, before compression.
	logged int64
	// owed is a revision that the cluster had at a time. It moves on only once it is in the store.
	owed     cluster.Point
	diverged bool
	requests []string
	troubles [jobs]failing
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
	certificates := mtls.Digests(mtls.Dir(k.mounts.TLS).Read)
	unstored := !k.spool.empty() // first, so that what has left the spool is in the window
	k.mu.Lock()
	defer k.mu.Unlock()
	report := cluster.BackupReport{ClusterID: k.task.ClusterID, Pending: slices.Clone(k.requests), Unstored: unstored, Trouble: k.trouble()}
	report.Certificates = certificates
	if k.history == nil {
		return report
	}
	report.Window, report.Proof = k.history.Window(), k.history.Proof
	if damage := k.history.Damage(time.Now().Add(-k.task.Retention)); damage != nil && report.Proof != nil {
		report.Proof = &cluster.Proof{Point: report.Proof.Point, Snapshot: report.Proof.Snapshot, Damage: damage}
	}
	for i, m := range k.history.Snapshots {
		if len(m.Requests) > 0 || i == len(k.history.Snapshots)-1 {
			report.Snapshots = append(report.Snapshots, cluster.Snapshot{Point: m.Point, Object: m.Object(), Size: m.Size, Requests: m.Requests})
		}
	}
	report.Snapshots = report.Snapshots[max(0, len(report.Snapshots)-maxListed):]
	return report
}

func (k *Keeper) id() archive.ID {
	return archive.ID{Name: k.task.Cluster.Name, ClusterID: k.task.ClusterID}
}
