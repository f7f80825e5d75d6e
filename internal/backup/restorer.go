package backup

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/quorate-io/quorate/internal/backup/archive"
	"github.com/quorate-io/quorate/internal/backup/keyspace"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/wire"
)

// revisionBump is added to the highest revision that the store knows, for those that clients saw and the backup did not.
const revisionBump = 1_000_000_000

// Send gives a data directory to the seed that a delivery names, under the grant in it.
type Send func(ctx context.Context, to cluster.Delivery, dataDir string) error

// Restorer rebuilds a revision in its scratch space, where a failure harms nothing, and only then offers it.
type Restorer struct {
	task   wire.Restore
	mounts Mounts
	log    *slog.Logger
	opener *opener
	send   Send

	monitor
	report   cluster.RestoreReport
	delivery *cluster.Delivery
}

// prepared is a database that is ready to found a cluster, which starts at revision.
type prepared struct {
	origin   cluster.Origin
	file     keyspace.File
	revision int64
}

// NewRestorer returns a Restorer that does nothing until Run.
func NewRestorer(task wire.Restore, mounts Mounts, send Send, log *slog.Logger) *Restorer {
	return &Restorer{
		task: task, mounts: mounts, log: log, opener: &opener{mounts: mounts, store: task.Store}, send: send,
		report: cluster.RestoreReport{Wish: task.Wish, Activity: "starting"},
	}
}

// Run prepares, trying until it can, and then makes each delivery that it is given, until ctx ends.
func (r *Restorer) Run(ctx context.Context) error {
	data, err := r.prepare(ctx)
	for failures := 0; err != nil; failures++ {
		limit := 5 * time.Second
		if archive.IsDamage(err) {
			limit = time.Minute // each try fetches it all again
		}
		if !r.fail(ctx, err, backoff(failures, limit)) {
			return nil
		}
		data, err = r.prepare(ctx)
	}
	r.log.Info("prepared", "origin", data.origin, "empty", data.origin.Empty)
	r.update(func() { r.report = cluster.RestoreReport{Wish: r.task.Wish, Prepared: &data.origin} })

	var delivery cluster.Delivery
	for failures := 0; r.await(ctx, func() bool { return r.delivery != nil }); failures++ {
		r.update(func() { delivery = *r.delivery })
		err := r.deliver(ctx, data, delivery)
		if err != nil {
			r.fail(ctx, fmt.Errorf("%s does not take the restored data: %w", delivery.Member, err), backoff(failures, 30*time.Second))
		}
		r.update(func() {
			if r.delivery, r.report.Activity = nil, ""; err == nil {
				r.report.Trouble = nil
			}
		})
	}
	return nil
}

// fail reports a failure and rests, and returns false if ctx has ended.
func (r *Restorer) fail(ctx context.Context, err error, d time.Duration) bool {
	if ctx.Err() != nil {
		return false
	}
	trouble := troubleOf(err)
	r.log.Warn(trouble.Message, "reason", trouble.Kind)
	r.update(func() { r.report.Trouble = trouble })
	return rest(ctx, d)
}

// Report says how the restore stands.
func (r *Restorer) Report() cluster.RestoreReport {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.report
}

// Deliver starts a delivery, or says why it cannot.
func (r *Restorer) Deliver(delivery cluster.Delivery) (err error) {
	r.update(func() {
		switch have := r.report.Prepared; {
		case r.report.Activity != "":
			err = errors.New("it is " + r.report.Activity)
		case have == nil || have.Empty || *have != delivery.Origin:
			err = errors.New("it has not prepared that data")
		default:
			r.delivery, r.report.Activity = &delivery, "sending the data to "+delivery.Member
		}
	})
	return err
}

func (r *Restorer) doing(activity string) { r.update(func() { r.report.Activity = activity }) }

func (r *Restorer) prepare(ctx context.Context) (prepared, error) {
	r.doing("reading the store")
	a, err := r.opener.open(ctx)
	if err != nil {
		return prepared{}, err
	}
	dir, err := r.mounts.freshDir("work")
	if err != nil {
		return prepared{}, err
	}
	data := prepared{origin: cluster.Origin{Wish: r.task.Wish}, file: keyspace.File(filepath.Join(dir, "db"))}
	replayed := false
	if r.task.SnapshotFile != "" {
		err = r.fromFile(ctx, a, data.file)
	} else {
		replayed, err = r.fromHistory(ctx, a, &data)
	}
	if err != nil || data.origin.Empty {
		return data, err
	}
	summary, err := data.file.Summary()
	if err != nil {
		return data, err
	}
	data.origin.Revision, data.origin.Version = summary.Revision, summary.Version
	data.revision = max(data.revision, summary.Revision) + revisionBump
	if replayed || summary.Alarmed {
		err = data.file.Squash()
	}
	return data, err
}

func (r *Restorer) fromFile(ctx context.Context, a archive.Archive, file keyspace.File) error {
	if there, err := a.Has(ctx, r.task.SnapshotFile); err != nil {
		return err
	} else if !there {
		return cluster.NoBackup.Errorf("the store %s has no object %s", a.Store, r.task.SnapshotFile)
	}
	r.doing("fetching " + r.task.SnapshotFile)
	_, err := a.GetFile(ctx, r.task.SnapshotFile, file)
	return err
}

func (r *Restorer) fromHistory(ctx context.Context, a archive.Archive, data *prepared) (replayed bool, err error) {
	histories, err := a.Histories(ctx, r.task.From)
	if err != nil {
		return false, err
	}
	h, err := archive.Choose(histories, r.task)
	switch {
	case err != nil:
		return false, err
	case h == nil && r.task.Optional && r.task.Target.IsZero() && r.task.ClusterID == 0:
		data.origin.Empty = true
		return false, nil
	case h == nil:
		return false, cluster.NoBackup.Errorf("the store %s holds no backup of a cluster named %s", a.Store, r.task.From)
	}
	recipe, err := a.Resolve(ctx, h, r.task.Target)
	if err != nil {
		return false, err
	}
	data.origin.Namespace, data.origin.Parent = h.Namespace(), h.ClusterID
	for _, h := range histories { // clients may have known any of them
		data.revision = max(data.revision, h.Highest())
	}
	r.doing(fmt.Sprintf("fetching the snapshot of revision %d, and replaying to %d", recipe.Snapshot.Revision, recipe.Revision))
	return len(recipe.Segments) > 0, rebuild(ctx, a, recipe, data.file)
}

func (r *Restorer) deliver(ctx context.Context, data prepared, to cluster.Delivery) error {
	dir, err := r.mounts.freshDir("data")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // the next use empties it too
	identity := &to.Grant.Identity
	founder := keyspace.Founder{Name: to.Member, PeerURL: r.task.Cluster.PeerURL(to.Member), Token: identity.Token}
	if identity.ClusterID, identity.MemberID, err = founder.IDs(); err != nil {
		return err
	}
	if err := data.file.Found(dir, founder, data.revision); err != nil {
		return err
	}
	return r.send(ctx, to, dir)
}
