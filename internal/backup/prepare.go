package backup

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/quorate-io/quorate/internal/backup/archive"
	"github.com/quorate-io/quorate/internal/backup/keyspace"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/remote"
)

// revisionBump is added to the highest revision that is known, for those that clients saw and no copy did.
const revisionBump = 1_000_000_000

// finding is a database as it was fetched.
type finding struct {
	prepared
	// highest is the last revision that the store speaks of, in any history: clients may have known any of them.
	highest  int64
	replayed bool
}

func (r *Restorer) prepare(ctx context.Context) (prepared, error) {
	dir, err := r.mounts.freshDir("work")
	if err != nil {
		return prepared{}, err
	}
	f := &finding{prepared: prepared{origin: cluster.Origin{Wish: r.task.Wish}, file: keyspace.File(filepath.Join(dir, "db"))}}
	switch {
	case r.task.Survivor != "":
		err = r.fromFreshest(ctx, f)
	case r.task.Source.Endpoints != "":
		err = r.fromSource(ctx, f.file)
	case r.task.SnapshotFile != "":
		err = r.fromFile(ctx, f)
	default:
		err = r.fromHistory(ctx, f)
	}
	if err != nil || f.origin.Empty {
		return f.prepared, err
	}
	summary, err := f.file.Summary()
	if err != nil {
		return f.prepared, err
	}
	f.origin.Revision, f.origin.Version = summary.Revision, summary.Version
	f.origin.Start = max(f.highest, r.task.Floor, summary.Revision) + revisionBump
	if f.replayed || summary.Alarmed {
		err = f.file.Squash()
	}
	return f.prepared, err
}

func (r *Restorer) openStore(ctx context.Context) (archive.Archive, error) {
	r.doing("reading the store")
	if r.task.Store.URL == "" {
		return archive.Archive{}, cluster.NoBackup.Errorf("the cluster has no spec.backup to restore from")
	}
	return r.opener.open(ctx)
}

func (r *Restorer) list(ctx context.Context, f *finding) (archive.Archive, []*archive.History, error) {
	a, err := r.openStore(ctx)
	if err != nil {
		return a, nil, err
	}
	histories, err := a.Histories(ctx, r.task.From)
	for _, h := range histories {
		f.highest = max(f.highest, h.Highest())
	}
	return a, histories, err
}

func (r *Restorer) fromFile(ctx context.Context, f *finding) error {
	a, err := r.openStore(ctx)
	if err != nil {
		return err
	}
	if there, err := a.Has(ctx, r.task.SnapshotFile); err != nil {
		return err
	} else if !there {
		return cluster.NoBackup.Errorf("the store %s has no object %s", a.Store, r.task.SnapshotFile)
	}
	r.doing("fetching " + r.task.SnapshotFile)
	_, err = a.GetFile(ctx, r.task.SnapshotFile, f.file)
	return err
}

func (r *Restorer) fromHistory(ctx context.Context, f *finding) error {
	a, histories, err := r.list(ctx, f)
	if err != nil {
		return err
	}
	h, err := archive.Choose(histories, r.task)
	switch {
	case err != nil:
		return err
	case h == nil && r.task.Optional && r.task.Target.IsZero() && r.task.ClusterID == 0:
		f.origin.Empty = true
		return nil
	case h == nil:
		return cluster.NoBackup.Errorf("the store %s holds no backup of a cluster named %s", a.Store, r.task.From)
	}
	return r.fetch(ctx, a, h, r.task.Target, f)
}

func (r *Restorer) fetch(ctx context.Context, a archive.Archive, h *archive.History, target cluster.Target, f *finding) error {
	recipe, err := a.Resolve(ctx, h, target)
	if err != nil {
		return err
	}
	f.origin.Namespace, f.origin.Parent, f.replayed = h.Namespace(), h.ClusterID, len(recipe.Segments) > 0
	r.doing(fmt.Sprintf("fetching the snapshot of revision %d, and replaying to %d", recipe.Snapshot.Revision, recipe.Revision))
	return rebuild(ctx, a, recipe, f.file)
}

// fromFreshest takes the survivor's data, unless the backup goes further. At equal revisions the survivor knows more, such as of users.
func (r *Restorer) fromFreshest(ctx context.Context, f *finding) (err error) {
	var a archive.Archive
	var histories []*archive.History
	if r.task.Store.URL != "" {
		if a, histories, err = r.list(ctx, f); err != nil {
			return err
		}
	}
	held, err := r.fromSurvivor(ctx, f.file)
	if err != nil {
		return err
	}
	// One that has diverged is ahead in revisions that the cluster went on without.
	if i := slices.IndexFunc(histories, func(h *archive.History) bool {
		return h.ClusterID == r.task.Replaces && !h.Diverged && h.Reach() > held
	}); i >= 0 {
		return r.fetch(ctx, a, histories[i], cluster.Target{Revision: histories[i].Reach()}, f)
	}
	f.origin.Survivor, f.origin.Parent = r.task.Survivor, r.task.Replaces
	return nil
}

func (r *Restorer) fromSurvivor(ctx context.Context, file keyspace.File) (revision int64, err error) {
	defer func() {
		if trouble, named := errors.AsType[*cluster.Trouble](err); err != nil && (!named || trouble.Kind != cluster.WorkFails) {
			err = cluster.SurvivorFails.Errorf("%s does not give its data: %s", r.task.Survivor, strings.TrimPrefix(err.Error(), remote.ErrNotYet.Error()+": "))
		}
	}()
	r.doing("fetching the data of " + r.task.Survivor)
	snapshot, err := r.agents.Salvage(ctx, r.task.Survivor)
	if err != nil {
		return 0, err
	}
	defer snapshot.Close() //nolint:errcheck // what was read has passed its checksum
	_, size, err := archive.Receive(snapshot, file)
	if err != nil {
		return 0, err
	}
	if err := os.Truncate(string(file), size-sha256.Size); err != nil {
		return 0, err
	}
	summary, err := file.Summary()
	return summary.Revision, err
}
