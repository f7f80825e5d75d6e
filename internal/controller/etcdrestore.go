package controller

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/plan"
	"github.com/quorate-io/quorate/internal/render"
)

// ended reports whether a restore asks for nothing more. One that has failed asks again once it is edited.
func ended(r *v1alpha1.EtcdRestore) bool {
	return r.DeletionTimestamp != nil || r.Status.Phase == v1alpha1.RestoreComplete ||
		r.Status.Phase == v1alpha1.RestoreFailed && r.Status.ObservedGeneration == r.Generation
}

// requests puts the cluster's EtcdRestores into the planner's terms.
func (p *pass) requests(ctx context.Context, reader client.Reader) (requests []cluster.Request, err error) {
	for _, name := range slices.Sorted(maps.Keys(p.restores)) {
		wish := p.restores[name].Spec
		r := cluster.Request{Name: name, UID: string(p.restores[name].UID), Target: cluster.Target{Revision: ptr.Deref(wish.ToRevision, 0)}}
		// Admission has checked all three, and an empty one leaves its zero.
		_ = r.Replaces.UnmarshalText([]byte(wish.ReplaceClusterID))
		_ = r.History.UnmarshalText([]byte(wish.ClusterID))
		if r.Target.Time, err = time.Parse(time.RFC3339Nano, wish.ToTime); err != nil && wish.ToTime != "" {
			r.Flaw = &cluster.Trouble{Kind: cluster.OutsideWindow, Message: "toTime cannot be read: " + err.Error()}
		}
		for _, member := range wish.AssumeGone {
			r.AssumeGone = append(r.AssumeGone, string(member))
		}
		if wish.Snapshot != nil {
			r.File = cluster.File{Store: render.StoreOf(wish.Snapshot.Store), Key: wish.Snapshot.File}
		}
		if wish.Backup != "" {
			if err := p.aimAtBackup(ctx, reader, string(wish.Backup), &r); err != nil {
				return nil, err
			}
		}
		requests = append(requests, r)
	}
	return requests, nil
}

func (p *pass) aimAtBackup(ctx context.Context, reader client.Reader, name string, r *cluster.Request) error {
	var backup v1alpha1.EtcdBackup
	flaw := func(what string) error {
		r.Flaw = &cluster.Trouble{Kind: cluster.NoBackup, Message: "the EtcdBackup " + name + " " + what}
		return nil
	}
	switch err := reader.Get(ctx, p.key(name), &backup); {
	case apierrors.IsNotFound(err):
		return flaw("does not exist")
	case err != nil:
		return err
	case string(backup.Spec.Cluster) != p.resource.Name:
		return flaw("is of the cluster " + string(backup.Spec.Cluster))
	case backup.Status.Time == nil || r.History.UnmarshalText([]byte(backup.Status.ClusterID)) != nil:
		return flaw("is not complete")
	}
	r.Target = cluster.Target{Revision: backup.Status.Revision, Time: backup.Status.Time.Add(time.Second)} // the status drops the fraction
	return nil
}

func (p *pass) conclude(ctx context.Context, step plan.Conclude, reason, message string) error {
	var errs []error
	for _, name := range step.Requests {
		status, outlook := v1alpha1.EtcdRestoreStatus{Phase: v1alpha1.RestoreComplete, Result: p.lastRestore()}, plan.Settled
		if step.Failed {
			status, outlook = v1alpha1.EtcdRestoreStatus{Phase: v1alpha1.RestoreFailed}, plan.Stalled
		}
		errs = append(errs, writeRestoreStatus(ctx, p.client, p.restores[name], status, progress{outlook, reason, message}))
	}
	return errors.Join(errs...)
}

// reportRestores repeats what the cluster is doing on the restores that wait for it. Steps come in bursts, and are left out.
func (p *pass) reportRestores(ctx context.Context, result outcome) error {
	if result.Step != nil {
		return nil
	}
	var errs []error
	for _, restore := range p.restores {
		told, status := result.asTold(), v1alpha1.EtcdRestoreStatus{Phase: v1alpha1.RestorePending}
		if p.record != nil && p.record.Succession != nil && p.record.Succession.UID == string(restore.UID) {
			status.Phase = v1alpha1.RestoreRunning
		}
		if told.Outlook != plan.Stalled {
			told.Outlook = plan.Working
		}
		errs = append(errs, writeRestoreStatus(ctx, p.client, restore, status, progress{told.Outlook, told.Reason, told.Message}))
	}
	return errors.Join(errs...)
}

// writeRestoreStatus fails on a stale copy, so that no restore that has ended is taken up again.
func writeRestoreStatus(ctx context.Context, c client.Client, stored *v1alpha1.EtcdRestore, status v1alpha1.EtcdRestoreStatus, now progress) error {
	restore := stored.DeepCopy()
	status.ObservedGeneration, status.Conditions = restore.Generation, restore.Status.Conditions
	setOutlook(conditionSetter(&status.Conditions, restore.Generation), now.outlook, now.reason, now.message)
	if restore.Status = status; equality.Semantic.DeepEqual(status, stored.Status) {
		return nil
	}
	return c.Status().Patch(ctx, restore, client.MergeFromWithOptions(stored, client.MergeFromWithOptimisticLock{}))
}
