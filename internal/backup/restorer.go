package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"time"

	"github.com/quorate-io/quorate/internal/backup/archive"
	"github.com/quorate-io/quorate/internal/backup/keyspace"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/wire"
)

// Agents are the Restorer's calls to members.
type Agents struct {
	// Send gives a data directory to the seed that a delivery names, under the grant in it.
	Send func(ctx context.Context, to cluster.Delivery, dataDir string) error
	// Salvage returns a snapshot of a fenced member's data.
	Salvage func(ctx context.Context, member string) (io.ReadCloser, error)
}

// Restorer rebuilds a revision in its scratch space, where a failure harms nothing, and only then offers it.
type Restorer struct {
	task   wire.Restore
	mounts Mounts
	log    *slog.Logger
	opener *opener
	agents Agents

	monitor
	report   cluster.RestoreReport
	delivery *cluster.Delivery
}

// prepared is a database that is ready to found a cluster.
type prepared struct {
	origin cluster.Origin
	file   keyspace.File
}

// NewRestorer returns a Restorer that does nothing until Run.
func NewRestorer(task wire.Restore, mounts Mounts, agents Agents, log *slog.Logger) *Restorer {
	return &Restorer{
		task: task, mounts: mounts, log: log, opener: &opener{mounts: mounts, store: task.Store}, agents: agents,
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
	if err := data.file.Found(dir, founder, data.origin.Start); err != nil {
		return err
	}
	return r.agents.Send(ctx, to, dir)
}
