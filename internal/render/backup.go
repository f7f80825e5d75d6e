package render

import (
	"cmp"
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/utils/ptr"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/wire"
)

// Backup runs the backup pod. The spec must ask for backups, and the record know the cluster ID.
func (c Cluster) Backup() *appsv1.Deployment {
	spec, name := c.Resource.Spec, NameOf(c.Resource)
	task := wire.Backup{
		Cluster: name, ClusterID: c.Record.ClusterID,
		Address: fmt.Sprintf("%s.%s.svc:%d", InternalName(name.Name), name.Namespace, cluster.AdminPort), ClientTLS: true,
		Store: StoreOf(spec.Backup.Store), Schedule: spec.Backup.Schedule,
		LogInterval: spec.Backup.ChangeLogInterval.Duration, Retention: spec.Backup.Retention.Duration,
	}
	if r := c.Record.Replacement; r != nil {
		task.Parent = r.Replaced // even if the data is older: that cluster is the one that served until now
	} else if c.Record.Origin != nil {
		task.Parent = c.Record.Origin.Parent
	}
	return c.helper(wire.RoleBackup, encode(task), task.Store, "")
}

// Restore runs the restore pod. The record must have the source of a next epoch, or else the spec ask for a restore.
func (c Cluster) Restore() *appsv1.Deployment {
	if c.Record.Succession != nil {
		return c.restoreInPlace(*c.Record.Succession)
	}
	if m := c.Record.Migration; c.Record.MigrationPhase().BySnapshot() {
		task := wire.Restore{Cluster: NameOf(c.Resource), Wish: m.Attempt, Source: m.Address, ClusterID: m.SourceID, Alarm: m.Alarm}
		return c.helper(wire.RoleRestore, encode(task), task.Store, m.Address.ClientSecret)
	}
	task := c.restoreTask()
	task.Wish = c.RestoreWish()
	return c.helper(wire.RoleRestore, encode(task), task.Store, "")
}

func (c Cluster) restoreInPlace(u cluster.Succession) *appsv1.Deployment {
	var store v1alpha1.Store
	if backup := c.Resource.Spec.Backup; backup != nil && u.Source.ReadsStore() {
		store = backup.Store
	}
	task := wire.Restore{
		Cluster: NameOf(c.Resource), Wish: u.Source.Wish, Store: StoreOf(store), From: c.Resource.Name,
		ClusterID: u.Source.History, Target: u.Source.Target, Replaces: u.Replaces, Survivor: u.Source.Survivor, Floor: u.Source.Floor,
	}
	if !u.Source.Targeted {
		task.ClusterID = u.Replaces // no forebear is a copy of it
	}
	if file := u.Source.File; file.Key != "" {
		task.Store, task.SnapshotFile = file.Store, file.Key
	}
	return c.helper(wire.RoleRestore, encode(task), task.Store, "")
}

// RestoreWish names the data that the spec asks a new cluster to start with, or is empty if it asks for none.
// How the store is reached is left out, so that mending a credential does not start a restore over.
func (c Cluster) RestoreWish() string {
	if c.Resource.Spec.Bootstrap.Restore == nil {
		return ""
	}
	task := c.restoreTask()
	task.Store = cluster.Store{URL: task.Store.URL, Endpoint: task.Store.Endpoint}
	return digest(task)
}

func (c Cluster) restoreTask() wire.Restore {
	spec := c.Resource.Spec
	wish := spec.Bootstrap.Restore
	store := wish.Store
	if store.URL == "" && spec.Backup != nil {
		store = spec.Backup.Store
	}
	task := wire.Restore{
		Cluster: NameOf(c.Resource), Store: StoreOf(store), From: cmp.Or(wish.Cluster, c.Resource.Name),
		SnapshotFile: wish.SnapshotFile, Target: cluster.Target{Revision: wish.ToRevision}, Optional: wish.Optional,
	}
	// Admission has checked both, and an empty one leaves its zero.
	_ = task.ClusterID.UnmarshalText([]byte(wish.ClusterID))
	task.Target.Time, _ = time.Parse(time.RFC3339Nano, wish.ToTime)
	return task
}

// StoreOf puts a store into plain values.
func StoreOf(s v1alpha1.Store) cluster.Store {
	return cluster.Store{
		URL: s.URL, Endpoint: s.Endpoint, Region: s.Region, PathStyle: ptr.Deref(s.PathStyle, s.Endpoint != ""),
		CredentialsSecret: string(s.CredentialsSecret), CASecret: string(s.CASecret), EncryptionSecret: string(s.EncryptionSecret),
		ServiceAccount: string(s.ServiceAccountName),
	}
}
