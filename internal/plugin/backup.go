package plugin

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
)

func (s *session) backup() *cobra.Command {
	var name string
	c := s.writing(s.onCluster("backup CLUSTER", "Take a snapshot now", func(ctx context.Context, cluster *v1alpha1.EtcdCluster, _ []string) error {
		if cluster.Spec.Backup == nil {
			return noStore(cluster)
		}
		backup := &v1alpha1.EtcdBackup{ObjectMeta: s.named(name, cluster.Name), Spec: v1alpha1.EtcdBackupSpec{Cluster: v1alpha1.ObjectName(cluster.Name)}}
		if await, err := s.create(ctx, backup); !await {
			return err
		}
		if _, err := s.follow(ctx, backup, &backup.Status.Conditions, v1alpha1.ConditionReady, holds); err != nil {
			return err
		}
		return s.finish(backup, fmt.Sprintf("%s holds revision %d, at %s", backup.Name, backup.Status.Revision, backup.Status.URL))
	}))
	c.Flags().StringVar(&name, "name", "", "the name of the EtcdBackup; by default the cluster's and the time")
	return c
}

func noStore(cluster *v1alpha1.EtcdCluster) error {
	return errors.New(cluster.Name + " has no spec.backup; give it a store with: kubectl -n " + cluster.Namespace + " edit qec " + cluster.Name)
}

func (s *session) backups() *cobra.Command {
	return s.printing(s.onCluster("backups CLUSTER", "Show what can be restored, and the snapshots that were asked for",
		func(ctx context.Context, cluster *v1alpha1.EtcdCluster, _ []string) error {
			backups, err := s.backupsOf(ctx, cluster.Name)
			if err != nil {
				return err
			} else if s.output != "" {
				return s.print(backups)
			}
			if err := s.table(restorable(cluster)); err != nil || len(backups.Items) == 0 {
				return err
			}
			rows := [][]string{{"BACKUP", "STATE", "CLUSTER-ID", "REVISION", "TIME", "SIZE"}}
			for _, b := range backups.Items {
				row := []string{b.Name, "", b.Status.ClusterID, "", "", ""}
				if ready := meta.FindStatusCondition(b.Status.Conditions, v1alpha1.ConditionReady); ready != nil {
					row[1] = ready.Reason
				}
				if b.Status.Time != nil && b.Status.Size != nil {
					row[3], row[4], row[5] = fmt.Sprint(b.Status.Revision), utc(b.Status.Time.Time), b.Status.Size.String()
				}
				rows = append(rows, row)
			}
			if _, err := fmt.Fprintln(s.Out); err != nil {
				return err
			}
			return s.table(rows)
		}))
}

// backupsOf returns a cluster's, oldest first.
func (s *session) backupsOf(ctx context.Context, cluster string) (*v1alpha1.EtcdBackupList, error) {
	var backups v1alpha1.EtcdBackupList
	err := s.client.List(ctx, &backups, client.InNamespace(s.namespace))
	backups.Items = slices.DeleteFunc(backups.Items, func(b v1alpha1.EtcdBackup) bool { return string(b.Spec.Cluster) != cluster })
	slices.SortStableFunc(backups.Items, func(a, b v1alpha1.EtcdBackup) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) })
	return &backups, err
}
