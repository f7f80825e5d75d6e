package controller

import (
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/plan"
)

const (
	// windowInterval is how often the status follows the end of the window, which moves with every flush.
	windowInterval = 10 * time.Second
	maxSpans       = 32
)

func backedUp(state plan.BackupState) metav1.ConditionStatus {
	if state == plan.BackupUnknown {
		return metav1.ConditionUnknown
	}
	return truth(state == plan.BackedUp)
}

// backupStatus keeps what was last known while the backup pod cannot say: that is when a person needs it.
func (p *pass) backupStatus() *v1alpha1.BackupStatus {
	last, report := p.memory.status.Backup, p.keeper.Report
	switch {
	case p.resource.Spec.Backup == nil || p.memory.status.ClusterID != idText(p.record.ClusterID):
		return nil
	case report == nil:
		return last
	case len(report.Window) == 0:
		return nil
	}
	status := &v1alpha1.BackupStatus{LastSnapshot: new(pointOf(report.Snapshots[len(report.Snapshots)-1].Point))}
	if report.Proof != nil {
		status.LastProvenRestore = new(pointOf(report.Proof.Point))
	}
	for _, span := range shorten(report.Window) {
		// Rounded inwards, so that each time shown is a target that works.
		span.From.Time = span.FirstSecond()
		from, to := pointOf(span.From), pointOf(span.To)
		if to.Time.Before(&from.Time) {
			to.Time = from.Time
		}
		status.Window = append(status.Window, v1alpha1.Span{From: from, To: to})
	}
	if last != nil && len(last.Window) == len(status.Window) && time.Since(p.memory.reportedAt) < windowInterval {
		moved := last.DeepCopy()
		moved.Window[len(moved.Window)-1].To = status.Window[len(status.Window)-1].To
		if equality.Semantic.DeepEqual(moved, status) {
			return last
		}
	}
	return status
}

// shorten keeps the oldest span and the newest ones.
func shorten(window []cluster.Span) []cluster.Span {
	if len(window) <= maxSpans {
		return window
	}
	return append(window[:1:1], window[len(window)-maxSpans+1:]...)
}

func pointOf(p cluster.Point) v1alpha1.Point {
	return v1alpha1.Point{Revision: p.Revision, Time: metav1.NewTime(p.Time.Truncate(time.Second))}
}
