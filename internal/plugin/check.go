package plugin

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/cluster"
)

// sourcePatience outlasts an election, and a DNS cache that has yet to hear of a new pod.
const sourcePatience = 45 * time.Second

func (s *session) check() *cobra.Command {
	migration, version := v1alpha1.Migration{CheckOnly: true}, ""
	c := s.rehearsing(s.command("check [CLUSTER]", "Run the preflight for taking over a running etcd, under the name that the new cluster is to have",
		func(ctx context.Context, args []string) (err error) {
			if err := s.amongAll(ctx, "Namespace", s.namespace); err != nil {
				return err
			} else if err := s.vacant(ctx, strings.Join(args, "")); err != nil {
				return err
			}
			// One pod is enough to try the network from, and needs no volume.
			trial := &v1alpha1.EtcdCluster{
				ObjectMeta: s.named(strings.Join(args, ""), "check"),
				Spec:       v1alpha1.EtcdClusterSpec{Replicas: 1, Version: version, Storage: v1alpha1.Storage{Ephemeral: true}, Migration: &migration},
			}
			if await, err := s.create(ctx, trial); !await {
				return err
			}
			defer func() { err = errors.Join(err, s.client.Delete(context.WithoutCancel(ctx), trial)) }()
			last, err := s.follow(ctx, trial, &trial.Status.Conditions, v1alpha1.ConditionReady, s.judged(trial))
			if err != nil {
				return err
			}
			// What follows is advice on a resource that is about to go.
			verdict, _, _ := strings.Cut(last.Message, ". It is checked again")
			verdict, _, _ = strings.Cut(verdict, ". To begin")
			if last.Reason != v1alpha1.ReasonPreflightPassed {
				return errors.New(verdict)
			}
			return s.finish(trial, verdict)
		}))
	c.Flags().StringSliceVar(&migration.Endpoints, "endpoints", nil, "client URLs of the running etcd, as a pod of the namespace would dial them")
	c.Flags().StringVar((*string)(&migration.ClientSecret), "client-secret", "", "a Secret with the credentials of its root")
	c.Flags().StringVar((*string)(&migration.PeerSecret), "peer-secret", "", "a Secret with its peers' CA, or with a certificate from that")
	c.Flags().StringVar(&version, "etcd-version", "", "the release that the new cluster is to run")
	_ = c.MarkFlagRequired("endpoints") // the flag is there
	return c
}

// judged tells when a trial has its verdict. A source that does not answer may do so in a moment, and is given time.
func (s *session) judged(trial *v1alpha1.EtcdCluster) func(metav1.Condition) bool {
	var silentSince time.Time
	return func(ready metav1.Condition) bool {
		if kind := cluster.TroubleKind(ready.Reason); kind != cluster.SourceUnreachable && kind != cluster.SourceUnhealthy {
			return !holds(conditionOf(trial, v1alpha1.ConditionReconciling))
		}
		if silentSince.IsZero() {
			silentSince = time.Now()
			s.say("the source is given " + sourcePatience.String() + " to answer in full health")
		}
		return time.Since(silentSince) >= sourcePatience
	}
}

// vacant refuses the name of a cluster that exists, or whose data is kept: a resource of that name would take the data for its own.
func (s *session) vacant(ctx context.Context, name string) error {
	if name == "" {
		return nil
	}
	var records corev1.ConfigMapList
	var claims corev1.PersistentVolumeClaimList
	here, own := client.InNamespace(s.namespace), client.MatchingLabels{v1alpha1.LabelCluster: name}
	if err := errors.Join(s.client.List(ctx, &records, here, own), s.client.List(ctx, &claims, here, own)); err != nil {
		return err
	} else if len(records.Items)+len(claims.Items) > 0 {
		return errors.New("the name " + name + " is taken by a cluster, or by the data that one has left; choose another, or give none")
	}
	return nil
}
