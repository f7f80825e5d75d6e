package controller

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/internal/cluster"
)

// usualWait is how long provisioning or mounting may take before Events are searched for a cause.
const usualWait = 15 * time.Second

// troubleOf returns what Kubernetes says keeps a member's pod from running, or nil.
func (p *pass) troubleOf(ctx context.Context, member string, seen cluster.Presence) *cluster.Trouble {
	set, pod, claim := p.sets[member], p.pod(member), p.claims[member]
	if pod != nil && set != nil {
		delete(p.memory.warnings, set.UID) // the refusal of an earlier pod is over
	}
	switch {
	case pod == nil && seen.Set != nil && !p.resource.Spec.Hibernate:
		return p.warning(ctx, set, cluster.PodRefused, "FailedCreate")
	case pod == nil || seen.Pod.Ready || seen.Pod.Terminating:
		return nil
	case !seen.Pod.Scheduled:
		return cmp.Or(p.claimTrouble(ctx, claim, pod), schedulingTrouble(pod))
	case seen.Node == nil || !seen.Node.Ready:
		return nil // the pod's status is as old as the node's last word
	}
	if trouble := containerTrouble(pod); trouble != nil {
		return trouble
	}
	if pod.Status.PodIP == "" && time.Since(pod.CreationTimestamp.Time) > usualWait {
		return p.warning(ctx, pod, cluster.NoVolume, "FailedMount", "FailedAttachVolume")
	}
	return nil
}

func (p *pass) claimTrouble(ctx context.Context, claim *corev1.PersistentVolumeClaim, pod *corev1.Pod) *cluster.Trouble {
	if claim == nil || claim.Spec.VolumeName != "" {
		return nil
	}
	name := claim.Spec.StorageClassName
	switch class, err := p.classOf(ctx, claim); {
	case name == nil:
		return &cluster.Trouble{Kind: cluster.NoVolume, Message: "there is no default StorageClass: " +
			"set storage.storageClassName, or, to do without volumes, storage.ephemeral"}
	case class == nil && err == nil && *name != "":
		return &cluster.Trouble{Kind: cluster.NoVolume, Message: fmt.Sprintf("the StorageClass %q does not exist", *name)}
	case time.Since(claim.CreationTimestamp.Time) < usualWait:
		return nil
	}
	return cmp.Or(p.warning(ctx, claim, cluster.NoVolume, "ProvisioningFailed"), schedulingTrouble(pod),
		&cluster.Trouble{Kind: cluster.NoVolume, Message: "no volume has been provisioned for its claim"})
}

func schedulingTrouble(pod *corev1.Pod) *cluster.Trouble {
	for _, c := range pod.Status.Conditions {
		if c.Type != corev1.PodScheduled || c.Reason != corev1.PodReasonUnschedulable {
			continue
		}
		cause, _, _ := strings.Cut(c.Message, " preemption:")
		trouble := &cluster.Trouble{Kind: cluster.Unschedulable, Message: "its pod cannot be scheduled: " + strings.TrimSuffix(cause, " no new claims to deallocate,")}
		// The scheduler checks these last, so a node that fails them has passed the rest.
		if strings.Contains(cause, "anti-affinity") || strings.Contains(strings.ReplaceAll(cause, "constraints (missing", ""), "topology spread constraints") {
			trouble.Kind = cluster.Excluded
		}
		return trouble
	}
	return nil
}

// containerTrouble words each cause the same through the kubelet's cycle of trying and backing off.
func containerTrouble(pod *corev1.Pod) *cluster.Trouble {
	for _, c := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		waiting := cmp.Or(c.State.Waiting, &corev1.ContainerStateWaiting{})
		switch waiting.Reason {
		case "ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull", "ImageInspectError":
			return &cluster.Trouble{Kind: cluster.NoImage, Message: "the image " + c.Image + " cannot be pulled"}
		case "CreateContainerConfigError", "CreateContainerError", "RunContainerError":
			return &cluster.Trouble{Kind: cluster.ContainerFails, Message: fmt.Sprintf("the container %s cannot start: %s", c.Name, waiting.Message)}
		}
		// A power cut also leaves a container that has ended, for the reason Unknown.
		end := cmp.Or(c.State.Terminated, c.LastTerminationState.Terminated)
		if end != nil && end.Reason != "Unknown" && c.State.Running == nil && (waiting.Reason == "CrashLoopBackOff" || c.RestartCount > 0 && end.ExitCode != 0) {
			return &cluster.Trouble{Kind: cluster.ContainerFails, Message: fmt.Sprintf("the container %s keeps ending: %s, exit code %d", c.Name, end.Reason, end.ExitCode)}
		}
	}
	return nil
}

// warning returns an object's latest Event of the given reasons, where Kubernetes says nowhere else what is wrong.
func (p *pass) warning(ctx context.Context, about client.Object, kind cluster.TroubleKind, reasons ...string) *cluster.Trouble {
	// Most such states pass at once, so the first look is put off, and none is made more often than this.
	const interval = 3 * time.Second
	last, known := p.memory.warnings[about.GetUID()]
	switch age := time.Since(last.at); {
	case !known || age > 2*restInterval:
		last = warning{at: time.Now()}
	case age > interval:
		last = warning{at: time.Now(), trouble: p.latestWarning(ctx, about, kind, reasons)}
	}
	p.memory.warnings[about.GetUID()] = last
	return last.trouble
}

func (p *pass) latestWarning(ctx context.Context, about client.Object, kind cluster.TroubleKind, reasons []string) *cluster.Trouble {
	var list corev1.EventList
	if err := p.live.List(ctx, &list, client.InNamespace(about.GetNamespace()),
		client.MatchingFields{"involvedObject.uid": string(about.GetUID()), "type": corev1.EventTypeWarning}); err != nil {
		return nil // the pass goes on with one cause fewer
	}
	found := slices.DeleteFunc(list.Items, func(e corev1.Event) bool { return !slices.Contains(reasons, e.Reason) })
	if len(found) == 0 {
		return nil
	}
	latest := slices.MaxFunc(found, func(a, b corev1.Event) int { return a.LastTimestamp.Compare(b.LastTimestamp.Time) })
	return &cluster.Trouble{Kind: kind, Message: latest.Message}
}
