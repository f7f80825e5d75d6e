package plugin

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/cli-runtime/pkg/printers"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
)

const watchInterval = 2 * time.Second

func (s *session) status() *cobra.Command {
	var watch, everywhere bool
	c := s.printing(s.command("status [CLUSTER]", "Show a cluster's members, space and backups, and what the operator is doing; or list the clusters",
		func(ctx context.Context, args []string) error {
			if everywhere && len(args) > 0 {
				return fmt.Errorf("--all-namespaces lists every cluster, and takes no name; the nearest is: status %s -n NAMESPACE", args[0])
			}
			show := func() error { return s.list(ctx, everywhere) }
			if len(args) > 0 {
				show = func() error { return s.describe(ctx, args[0]) }
			}
			if watch {
				return s.watch(ctx, show)
			}
			return show()
		}))
	c.Flags().BoolVarP(&watch, "watch", "w", false, "show it again whenever it changes")
	c.Flags().BoolVarP(&everywhere, "all-namespaces", "A", false, "list the clusters of every namespace")
	return c
}

// watch ends at a failure only if that comes first, since it is most wanted while things are down.
func (s *session) watch(ctx context.Context, show func() error) error {
	screen, shown, tick := s.Out, "", time.Tick(watchInterval)
	for {
		var frame bytes.Buffer
		s.Out = &frame
		switch err := show(); {
		case ctx.Err() != nil:
			return nil
		case err != nil && shown == "":
			return err
		case err != nil:
			frame.WriteString(err.Error() + "\n")
		}
		if frame.String() != shown {
			between := "---\n"
			if s.output == "json" {
				between = ""
			} else if s.output == "" && printers.IsTerminal(screen) {
				between = "\033[H\033[2J"
			}
			shown = frame.String()
			if _, err := io.WriteString(screen, between+shown); err != nil {
				return err
			}
		}
		select {
		case <-ctx.Done():
			return nil
		case <-tick:
		}
	}
}

func (s *session) list(ctx context.Context, everywhere bool) error {
	namespace, skip := s.namespace, 1
	if everywhere {
		namespace, skip = "", 0
	}
	var clusters v1alpha1.EtcdClusterList
	if err := s.client.List(ctx, &clusters, client.InNamespace(namespace)); err != nil {
		return err
	}
	if len(clusters.Items) == 0 && !everywhere {
		if err := s.amongAll(ctx, "Namespace", s.namespace); err != nil {
			return err
		}
	}
	if s.output != "" {
		return s.print(&clusters)
	} else if len(clusters.Items) == 0 {
		s.say("There is no cluster in " + cmp.Or(namespace, "any namespace") + ".")
		return nil
	}
	rows := [][]string{[]string{"NAMESPACE", "NAME", "SERVING", "VERSION", "BACKED-UP", "STATE", "MESSAGE"}[skip:]}
	pods := s.readyPods(ctx, client.InNamespace(namespace), client.HasLabels{v1alpha1.LabelMember})
	for _, c := range clusters.Items {
		pods.correct(&c)
		ready := conditionOf(&c, v1alpha1.ConditionReady)
		rows = append(rows, []string{
			c.Namespace, c.Name, fmt.Sprint(c.Status.ReadyReplicas, "/", c.Spec.Replicas), c.Status.Version,
			string(conditionOf(&c, v1alpha1.ConditionBackedUp).Status), ready.Reason, ready.Message,
		}[skip:])
	}
	return s.table(rows)
}

func conditionOf(cluster *v1alpha1.EtcdCluster, condition string) metav1.Condition {
	if c := meta.FindStatusCondition(cluster.Status.Conditions, condition); c != nil {
		return *c
	}
	return metav1.Condition{}
}

func (s *session) describe(ctx context.Context, name string) error {
	cluster, err := s.cluster(ctx, name)
	if err != nil {
		return err
	} else if s.output != "" {
		return s.print(cluster)
	}
	s.crossCheck(ctx, cluster)
	status := cluster.Status
	facts := [][]string{{"Cluster:", fmt.Sprintf("%s/%s, ID %s, etcd %s", cluster.Namespace, name, cmp.Or(status.ClusterID, "none yet"), cmp.Or(status.Version, "not running"))}, activity(cluster)}
	for _, c := range status.Conditions {
		aside := c.Type == v1alpha1.ConditionReady || c.Type == v1alpha1.ConditionReconciling || c.Type == v1alpha1.ConditionStalled
		if !aside && (!holds(c) || c.Type == v1alpha1.ConditionRestored || c.Type == v1alpha1.ConditionCertified && c.Reason != v1alpha1.ReasonCurrent) {
			facts = append(facts, []string{c.Type + ":", string(c.Status) + ": " + c.Message})
		}
	}
	if status.Recovery != nil {
		facts = append(facts, []string{"To rebuild:", "kubectl quorate recover " + name + " -n " + cluster.Namespace})
	}
	if err := s.table(append(facts, restorable(cluster)...)); err != nil || len(status.Members) == 0 {
		return err
	}

	live := s.gauges(ctx, cluster)
	rows := [][]string{{"MEMBER", "ROLE", "HEALTH", "NODE", "VERSION", "LAG", "SIZE", "OF-QUOTA", "MESSAGE"}}
	for _, m := range status.Members {
		var lag, size, share string
		if g, ok := live[m.Name]; ok {
			lag, size, share = fmt.Sprint(live.furthest().committed-g.committed), fmt.Sprintf("%.1fMi", float64(g.size)/(1<<20)), fmt.Sprint(100*g.size/max(1, g.quota), "%")
		} else if m.Size != nil {
			size = m.Size.String()
		}
		rows = append(rows, []string{m.Name, m.Role, m.Health, m.Node, m.Version, lag, size, share, m.Message})
	}
	if _, err := fmt.Fprintln(s.Out); err != nil {
		return err
	}
	return s.table(rows)
}

// activity is what the operator is doing or waiting for.
func activity(cluster *v1alpha1.EtcdCluster) []string {
	ready := conditionOf(cluster, v1alpha1.ConditionReady)
	switch {
	case cluster.Status.ObservedGeneration != cluster.Generation && ready.Reason != reasonStale:
		return []string{"Waiting:", "the operator has not seen this spec yet"}
	case holds(ready):
		return []string{"Ready:", ready.Message}
	case holds(conditionOf(cluster, v1alpha1.ConditionStalled)):
		return []string{"Needs you:", ready.Message}
	case holds(conditionOf(cluster, v1alpha1.ConditionReconciling)):
		return []string{"Working:", ready.Message}
	}
	return []string{"Waiting:", ready.Message}
}

func restorable(cluster *v1alpha1.EtcdCluster) (facts [][]string) {
	backup := cluster.Status.Backup
	if cluster.Spec.Backup == nil {
		return [][]string{{"Restorable:", "nothing, since there is no spec.backup"}}
	} else if backup == nil {
		return [][]string{{"Restorable:", "nothing is known yet"}}
	}
	for _, span := range backup.Window {
		facts = append(facts, []string{"Restorable:", "from " + point(span.From) + " to " + point(span.To)})
	}
	if cluster.Status.LastRestore != nil {
		facts = append(facts, []string{"Restorable:", "also what the store holds from before the last restore"})
	}
	if backup.LastSnapshot != nil {
		facts = append(facts, []string{"Last snapshot:", point(*backup.LastSnapshot)})
	}
	if backup.LastProvenRestore != nil {
		facts = append(facts, []string{"Last proven:", point(*backup.LastProvenRestore)})
	}
	return facts
}

func point(p v1alpha1.Point) string {
	return fmt.Sprintf("revision %d at %s", p.Revision, utc(p.Time.Time))
}
