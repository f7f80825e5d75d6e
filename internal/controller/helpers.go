package controller

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/plan"
	"github.com/quorate-io/quorate/internal/remote"
	"github.com/quorate-io/quorate/internal/render"
	"github.com/quorate-io/quorate/internal/wire"
)

// helperAddress is where a helper last answered, under which generation of its Deployment.
// Helpers' pods are not in the cache, and are looked up only when that address fails.
type helperAddress struct {
	ip, pod  string
	rendered string
	// nudged is the last annotation that was to make its kubelet mount new certificates.
	nudged string
}

func (o *objects) helper(role string) *appsv1.Deployment {
	return o.deployments[render.HelperName(o.resource.Name, role)]
}

// probeHelpers asks the backup pod and the restore pod, beside the probes of the members.
func (p *pass) probeHelpers(ctx context.Context, agents *remote.Client, probes *sync.WaitGroup) {
	probes.Go(func() { p.keeper = probeHelper(ctx, p, wire.RoleBackup, &p.memory.keeper, agents.BackupReport) })
	probes.Go(func() { p.restorer = probeHelper(ctx, p, wire.RoleRestore, &p.memory.restorer, agents.RestoreReport) })
}

func probeHelper[R cluster.HelperReport](
	ctx context.Context, p *pass, role string, at *helperAddress, ask func(context.Context, string) (*R, error),
) (seen cluster.Helper[R]) {
	deployment := p.helper(role)
	if deployment == nil {
		return seen
	}
	rendered := deployment.Annotations[render.AnnotationDigest]
	if at.ip != "" && at.rendered == rendered {
		if seen.Report, _ = ask(ctx, at.ip); seen.Report != nil { // silence sends us to look
			return seen
		}
	}
	*at = helperAddress{}
	pod, err := helperPod(ctx, p.live, deployment)
	if err != nil {
		return seen // as good as silence
	}
	if pod != nil && pod.Status.PodIP != "" {
		if seen.Report, _ = ask(ctx, pod.Status.PodIP); seen.Report != nil {
			*at = helperAddress{ip: pod.Status.PodIP, pod: pod.Name, rendered: rendered}
			return seen
		}
	}
	seen.Trouble = p.helperTrouble(ctx, deployment, pod)
	return seen
}

// helperPod returns the pod that runs the Deployment's current task, or nil.
func helperPod(ctx context.Context, live client.Reader, deployment *appsv1.Deployment) (*corev1.Pod, error) {
	var pods corev1.PodList
	if err := live.List(ctx, &pods, client.InNamespace(deployment.Namespace), client.MatchingLabels(deployment.Spec.Selector.MatchLabels)); err != nil {
		return nil, err
	}
	for _, pod := range pods.Items {
		ended := pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
		current := slices.ContainsFunc(pod.Spec.Containers, func(c corev1.Container) bool {
			return slices.Equal(c.Command, deployment.Spec.Template.Spec.Containers[0].Command)
		})
		if current && !ended && pod.DeletionTimestamp == nil {
			return &pod, nil
		}
	}
	return nil, nil
}

func (p *pass) helperTrouble(ctx context.Context, deployment *appsv1.Deployment, pod *corev1.Pod) *cluster.Trouble {
	if pod == nil {
		for _, c := range deployment.Status.Conditions {
			if c.Type == appsv1.DeploymentReplicaFailure && c.Status == corev1.ConditionTrue {
				// Without the pod's name, which is new with each try.
				_, cause, _ := strings.Cut(c.Message, "forbidden: ")
				return &cluster.Trouble{Kind: cluster.PodRefused, Message: cmp.Or(cause, c.Message)}
			}
		}
		return nil
	}
	age := time.Since(pod.CreationTimestamp.Time)
	if trouble := containerTrouble(pod); trouble != nil || age < usualWait/3 {
		return trouble
	}
	if pod.Spec.NodeName != "" && pod.Status.PodIP == "" && age > usualWait {
		return p.latestWarning(ctx, pod, cluster.NoVolume, []string{"FailedMount", "FailedAttachVolume"})
	}
	return schedulingTrouble(pod)
}

// helperChores start, change and delete the helpers. No step waits for them to succeed.
func (p *pass) helperChores(upkeep *plan.Upkeep) (chores []chore) {
	c := p.renderer()
	for _, helper := range []struct {
		role   string
		wanted bool
		render func() *appsv1.Deployment
	}{{wire.RoleBackup, upkeep.Backup, c.Backup}, {wire.RoleRestore, upkeep.Restore, c.Restore}} {
		have := p.helper(helper.role)
		if helper.wanted {
			if want := helper.render(); have == nil || !sameDigest(have, want) || *have.Spec.Replicas != *want.Spec.Replicas {
				chores = append(chores, chore{stagePod, p.applying(want, have != nil)})
			}
		} else if have != nil && have.DeletionTimestamp == nil {
			chores = append(chores, chore{stagePod, func(ctx context.Context) error { return remove(ctx, p.client, p.deployments, have.Name) }})
		}
	}
	return chores
}
