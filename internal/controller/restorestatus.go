package controller

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/plan"
)

// restored gives no reason for a cluster that has nothing to do with a restore, or is still being created.
func (p *pass) restored() (state metav1.ConditionStatus, reason, message string) {
	origin, wish := p.record.Origin, p.renderer().RestoreWish()
	switch r := p.record.Replacement; {
	case r != nil:
		if reason = "Recovered"; r.Targeted {
			reason = "RestoredInPlace"
		}
		return metav1.ConditionTrue, reason, fmt.Sprintf("cluster %s took over from %s with %s: %s", p.record.ClusterID, r.Replaced, origin, r.Loss)
	case !p.record.Admitted || wish == "" && (origin == nil || p.record.Migration != nil):
		return "", "", ""
	case origin == nil || wish != "" && wish != origin.Wish:
		return metav1.ConditionFalse, "ClusterExisted", "spec.bootstrap.restore is not applied, since the cluster already had its data. " +
			"To restore it in place, apply an EtcdRestore"
	case origin.Empty:
		return metav1.ConditionFalse, "StartedEmpty", "the store held no backup and the restore is optional, so the cluster started empty"
	}
	return metav1.ConditionTrue, "Restored", "the cluster was created from " + origin.String()
}

func (p *pass) lastRestore() *v1alpha1.RestoreResult {
	r, origin := p.record.Replacement, p.record.Origin
	if r == nil {
		return nil
	}
	result := &v1alpha1.RestoreResult{
		Time: metav1.NewTime(r.Time), ClusterID: p.record.ClusterID.String(), ReplacedClusterID: r.Replaced.String(),
		Source: origin.Source(), Revision: origin.Revision, MayBeLost: r.Loss,
	}
	if slices.ContainsFunc(p.record.Retired, func(m cluster.Retired) bool { return m.Since.Equal(r.Time) && p.claims[m.Name] != nil }) {
		result.OldVolumesKeptUntil = new(metav1.NewTime(r.Time.Add(p.resource.Spec.Repair.KeepOldVolumes.Duration).Truncate(time.Second)))
	}
	return result
}

func recoveryStatus(offer *plan.Recovery) *v1alpha1.Recovery {
	if offer == nil {
		return nil
	}
	status := &v1alpha1.Recovery{Restore: offer.Restore}
	for _, c := range offer.Copies {
		status.Copies = append(status.Copies, v1alpha1.Copy{
			Source: cmp.Or(c.Member, "backup"), Revision: c.Revision, LogTerm: int64(c.Log.Term), LogIndex: int64(c.Log.Index),
		})
	}
	return status
}
