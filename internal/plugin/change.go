package plugin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
)

// annotationRestarted is the one by which kubectl rollout restart changes a pod template.
const annotationRestarted = "kubectl.kubernetes.io/restartedAt"

func (s *session) replace() *cobra.Command {
	return s.asking(s.onCluster("replace CLUSTER MEMBER", "Have a new member take over from one",
		func(ctx context.Context, cluster *v1alpha1.EtcdCluster, args []string) error {
			s.crossCheck(ctx, cluster)
			member, members := args[0], memberNames(cluster)
			if !slices.Contains(members, member) {
				return unknown("member", member, " of "+cluster.Name, members)
			} else if cluster.Spec.Hibernate {
				return errors.New("a member is replaced through quorum, and " + cluster.Name + " hibernates; unset spec.hibernate first")
			} else if available := conditionOf(cluster, v1alpha1.ConditionAvailable); !holds(available) {
				return errors.New("a member is replaced through quorum, and " + cluster.Name + " does not serve: " + available.Message + "; the nearest is: recover")
			}
			if err := s.confirm(ctx, fmt.Sprintf("A new member copies the cluster's data and takes over from %s, whose volume is then deleted.", member)); err != nil {
				return err
			}
			return s.edit(ctx, cluster, func(spec *v1alpha1.EtcdClusterSpec) {
				others := slices.DeleteFunc(spec.Repair.Replace, func(m v1alpha1.ObjectName) bool { return string(m) == member || !slices.Contains(members, string(m)) })
				spec.Repair.Replace = append(others, v1alpha1.ObjectName(member))
			}, v1alpha1.ConditionReady, func(c metav1.Condition) bool { return holds(c) && !slices.Contains(memberNames(cluster), member) })
		}))
}

func (s *session) restart() *cobra.Command {
	return s.writing(s.onCluster("restart CLUSTER", "Restart the members one at a time, the leader last",
		func(ctx context.Context, cluster *v1alpha1.EtcdCluster, _ []string) error {
			if cluster.Spec.Storage.Ephemeral || cluster.Spec.Replicas < 3 {
				s.say("A restart would cost " + cluster.Name + " its quorum or a copy of its data. So each member hands over to a new one, and its volume is then deleted.")
			}
			return s.edit(ctx, cluster, func(spec *v1alpha1.EtcdClusterSpec) {
				pod := metav1.ObjectMeta{Annotations: spec.PodTemplate.Metadata.Annotations}
				metav1.SetMetaDataAnnotation(&pod, annotationRestarted, utc(time.Now().Truncate(time.Second)))
				spec.PodTemplate.Metadata.Annotations = pod.Annotations
			}, v1alpha1.ConditionReady, holds)
		}))
}

func (s *session) rotateCA() *cobra.Command {
	return s.writing(s.onCluster("rotate-ca CLUSTER", "Begin the change to a new CA, which ends after twice tls.overlap",
		func(ctx context.Context, cluster *v1alpha1.EtcdCluster, _ []string) error {
			changing := func(c metav1.Condition) bool { return holds(c) && c.Reason != v1alpha1.ReasonCurrent }
			if certified := conditionOf(cluster, v1alpha1.ConditionCertified); changing(certified) {
				return errors.New("a change of CA is under way: " + certified.Message)
			}
			return s.edit(ctx, cluster, func(spec *v1alpha1.EtcdClusterSpec) { spec.TLS.CAGeneration++ }, v1alpha1.ConditionCertified, changing)
		}))
}
