package backup

import (
	"context"
	"crypto/sha256"
	"os"
	"slices"
	"time"

	"github.com/quorate-io/quorate/internal/backup/keyspace"
	"github.com/quorate-io/quorate/internal/backup/store"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/remote"
	"github.com/quorate-io/quorate/internal/wire"
)

// Foreign is an etcd that is not Quorate's, as it was last surveyed.
type Foreign struct {
	*cluster.SourceReport
	client *remote.Source
}

// Reach returns an etcd once a member of it has read through quorum.
func (m Mounts) Reach(ctx context.Context, name cluster.Name, address cluster.SourceAddress) (*Foreign, error) {
	values, err := m.read(wire.SourceDir, address.ClientSecret, cluster.SourceRefuses)
	if err != nil {
		return nil, err
	}
	client, err := remote.NewSource(name, address.Endpoints, func(key string) []byte { return []byte(values[key]) })
	if err != nil {
		return nil, cluster.SourceRefuses.Errorf("the Secret %s cannot be used: %v", address.ClientSecret, err)
	}
	client.Local = m.Local
	f := &Foreign{client: client}
	return f, f.survey(ctx)
}

func (f *Foreign) survey(ctx context.Context) error {
	if f.SourceReport = f.client.Survey(ctx); len(f.Troubles) > 0 {
		return &f.Troubles[0]
	}
	return nil
}

// Snapshot writes a file as etcdctl snapshot save does. It has all that was acknowledged before the survey.
func (f *Foreign) Snapshot(ctx context.Context, file keyspace.File) error {
	conn, err := f.client.Dial(0)
	if err != nil {
		return err
	}
	defer conn.Close() //nolint:errcheck // what was read has passed its checksum
	_, _, err = source{ClientConn: conn}.snapshot(ctx, file)
	return err
}

// OpenStore opens a store with the Secrets that are mounted for it.
func (m Mounts) OpenStore(ctx context.Context, where cluster.Store) (*store.Store, error) {
	a, err := (&opener{mounts: m, store: where}).open(ctx)
	return a.Store, err
}

// fromSource waits for a migration's source to refuse writes, so that its snapshot is final.
func (r *Restorer) fromSource(ctx context.Context, file keyspace.File) error {
	defer r.update(func() { r.report.Poised = false })
	r.doing("waiting for the source to refuse writes")
	etcd, err := r.mounts.Reach(ctx, r.task.Cluster, r.task.Source)
	for ; err == nil && etcd.ClusterID == r.task.ClusterID && !slices.Contains(etcd.Alarms, r.task.Alarm); err = etcd.survey(ctx) {
		r.update(func() { r.report.Poised, r.report.Trouble = true, nil })
		if !rest(ctx, 200*time.Millisecond) {
			return ctx.Err()
		}
	}
	if err != nil {
		return err
	} else if etcd.ClusterID != r.task.ClusterID {
		return cluster.SourceFails.Errorf("the endpoints lead to cluster %s, and not to %s", etcd.ClusterID, r.task.ClusterID)
	}
	r.doing("fetching the source's snapshot")
	if err := etcd.Snapshot(ctx, file); err != nil {
		return err
	}
	info, err := os.Stat(string(file))
	if err != nil {
		return err
	}
	return os.Truncate(string(file), info.Size()-sha256.Size)
}
