package plugin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
)

func (s *session) restore() *cobra.Command {
	var name, toTime, backup string
	var toRevision int64
	var c *cobra.Command
	c = s.asking(s.onCluster("restore CLUSTER", "Take a cluster back to a time, a revision or a backup, in place",
		func(ctx context.Context, cluster *v1alpha1.EtcdCluster, _ []string) (err error) {
			spec := v1alpha1.EtcdRestoreSpec{Cluster: v1alpha1.ObjectName(cluster.Name), ReplaceClusterID: v1alpha1.ClusterID(cluster.Status.ClusterID)}
			var target string
			now := s.gauges(ctx, cluster).furthest().revision
			switch {
			case cluster.Spec.Backup == nil:
				err = noStore(cluster)
			case cluster.Status.ClusterID == "":
				err = errors.New(cluster.Name + " has not served yet; a new cluster is restored by spec.bootstrap.restore")
			case c.Flags().Changed("backup"):
				spec.Backup = v1alpha1.ObjectName(backup)
				target, err = s.aimAtBackup(ctx, cluster, backup)
			case c.Flags().Changed("to-time"):
				spec.ToTime, err = s.aimAtTime(cluster, toTime)
				target = spec.ToTime
			default:
				spec.ToRevision, target, err = &toRevision, fmt.Sprint("revision ", toRevision), checkRevision(cluster, toRevision, now)
			}
			if err != nil {
				return err
			}
			if backup == "" && windowStart(cluster) == nil {
				s.say("The status cannot tell whether the backups reach that far. The operator finds out before it stops anything.")
			}
			loss := fmt.Sprintf("Every change to %s/%s after %s is undone", cluster.Namespace, cluster.Name, target)
			if now > 0 {
				loss += fmt.Sprintf("; it is at revision %d now", now)
			}
			return s.replaceContents(ctx, &v1alpha1.EtcdRestore{ObjectMeta: s.named(name, cluster.Name), Spec: spec}, loss+".\n"+aftermath(cluster))
		}))
	c.Flags().StringVar(&toTime, "to-time", "", "a time such as 2026-03-01T14:02:59Z, '2026-03-01 15:02:59' in your zone, or 10m for ten minutes ago")
	c.Flags().Int64Var(&toRevision, "to-revision", 0, "a revision")
	c.Flags().StringVar(&backup, "backup", "", "an EtcdBackup")
	c.Flags().StringVar(&name, "name", "", "the name of the EtcdRestore; by default the cluster's and the time")
	completeFlag(c, "backup", s.backupNames)
	c.MarkFlagsOneRequired("to-time", "to-revision", "backup")
	c.MarkFlagsMutuallyExclusive("to-time", "to-revision", "backup")
	return c
}

func aftermath(cluster *v1alpha1.EtcdCluster) string {
	return fmt.Sprintf("Watchers must resync. The present volumes are kept for %s.", cluster.Spec.Repair.KeepOldVolumes.Duration)
}

func (s *session) aimAtBackup(ctx context.Context, cluster *v1alpha1.EtcdCluster, name string) (target string, err error) {
	backups, err := s.backupsOf(ctx, cluster.Name)
	if err != nil {
		return "", err
	}
	var complete []string
	for _, b := range backups.Items {
		if b.Status.Time == nil {
			continue
		} else if b.Name == name {
			return point(v1alpha1.Point{Revision: b.Status.Revision, Time: *b.Status.Time}), nil
		}
		complete = append(complete, b.Name)
	}
	return "", unknown("complete backup", name, " of "+cluster.Name, complete)
}

// windowStart is nil where the status cannot tell: after a restore, the backups of earlier cluster IDs are there too.
func windowStart(cluster *v1alpha1.EtcdCluster) *v1alpha1.Point {
	if b := cluster.Status.Backup; b != nil && len(b.Window) > 0 && !holds(conditionOf(cluster, v1alpha1.ConditionRestored)) {
		return &b.Window[0].From
	}
	return nil
}

func (s *session) aimAtTime(cluster *v1alpha1.EtcdCluster, text string) (string, error) {
	now := time.Now()
	t, err := parseTime(text, now)
	switch start := windowStart(cluster); {
	case err != nil:
		return "", err
	case t.After(now):
		return "", fmt.Errorf("%s is yet to come; the nearest is: %s", utc(t), utc(now.Truncate(time.Second)))
	case start != nil && t.Before(start.Time.Time):
		return "", fmt.Errorf("%s is before the backups begin; the nearest is: %s", utc(t), utc(start.Time.Time))
	case text != utc(t):
		s.say(fmt.Sprintf("%q is %s in UTC.", text, utc(t)))
	}
	return utc(t), nil
}

// checkRevision takes the present one, or zero if that is not known.
func checkRevision(cluster *v1alpha1.EtcdCluster, revision, now int64) error {
	if start := windowStart(cluster); start != nil && revision < start.Revision {
		return fmt.Errorf("revision %d is before the backups begin; the nearest is: %d", revision, start.Revision)
	} else if revision < 1 {
		return fmt.Errorf("%d is no revision; the nearest is: 1", revision)
	} else if now > 0 && revision > now {
		return fmt.Errorf("revision %d is yet to come; the nearest is: %d", revision, now)
	}
	return nil
}

func (s *session) recover() *cobra.Command {
	return s.asking(s.onCluster("recover CLUSTER", "Rebuild a cluster that has lost its quorum from the freshest copy",
		func(ctx context.Context, cluster *v1alpha1.EtcdCluster, _ []string) error {
			s.crossCheck(ctx, cluster)
			offer := cluster.Status.Recovery
			if offer == nil && holds(conditionOf(cluster, v1alpha1.ConditionAvailable)) {
				return errors.New(cluster.Name + " has quorum, and needs no recovery; the nearest is: restore, or replace")
			} else if offer == nil {
				return errors.New("no recovery of " + cluster.Name + " is on offer: " + activity(cluster)[1])
			}
			var restore v1alpha1.EtcdRestore
			if err := json.Unmarshal([]byte(offer.Restore), &restore); err != nil {
				return fmt.Errorf("the status has an EtcdRestore that cannot be read: %w", err)
			}
			lines := []string{fmt.Sprintf("%s/%s is rebuilt from the freshest of these copies, and any later write is lost:", cluster.Namespace, cluster.Name)}
			for _, c := range offer.Copies {
				lines = append(lines, fmt.Sprintf("  %s, to revision %d or later", c.Source, c.Revision))
			}
			if gone := restore.Spec.AssumeGone; len(gone) > 0 {
				lines = append(lines, fmt.Sprintf("You swear that the machines of %s will never return. If they do, there may be two clusters.", gone))
			}
			return s.replaceContents(ctx, &restore, strings.Join(append(lines, aftermath(cluster)), "\n"))
		}))
}

func (s *session) replaceContents(ctx context.Context, restore *v1alpha1.EtcdRestore, loss string) error {
	if err := s.confirm(ctx, loss); err != nil {
		return err
	}
	if await, err := s.create(ctx, restore); !await {
		return err
	}
	last, err := s.follow(ctx, restore, &restore.Status.Conditions, v1alpha1.ConditionReady, func(c metav1.Condition) bool {
		return holds(c) || restore.Status.Phase == v1alpha1.RestoreFailed
	})
	if err != nil {
		return err
	} else if !holds(last) {
		return errors.New(last.Message)
	}
	if result := restore.Status.Result; result != nil {
		last.Message += ": " + result.MayBeLost
	}
	return s.finish(restore, last.Message)
}
