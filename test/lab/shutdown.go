package lab

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"

	"github.com/quorate-io/quorate/test/lab/internal/disk"
	"github.com/quorate-io/quorate/test/lab/internal/proc"
)

const (
	shutdownGrace   = 30 * time.Second
	shutdownMessage = "Pod was terminated in response to imminent node shutdown."
	killedExitCode  = 128 + int32(syscall.SIGKILL)
)

// Shutdown shuts a node down gracefully: it turns NotReady, its containers get SIGTERM and 30 s to end, its pods
// are left Succeeded or Failed, and its disks are synced before the power goes. No preStop hook runs.
//
// The kubelet does this only under systemd's logind, so the lab stops the kubelet and acts in its place.
func (l *Lab) Shutdown(ctx context.Context, node string) error {
	m, err := l.runningWorker(node)
	if err != nil {
		return err
	}
	if err := l.StopKubelet(ctx, node); err != nil {
		return err
	}
	if err := m.reportShuttingDown(ctx); err != nil {
		return err
	}
	if err := m.stopContainers(ctx); err != nil {
		return err
	}
	if err := m.reportPodsTerminated(ctx); err != nil {
		return err
	}
	if first, on := m.init(); on {
		for _, d := range disk.OpenAll(first.Path(disksDir)) {
			err = errors.Join(err, d.Sync(), d.Close())
		}
	}
	return errors.Join(err, l.PowerOff(ctx, node))
}

func (m machine) reportShuttingDown(ctx context.Context) error {
	nodes := m.lab.client.CoreV1().Nodes()
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		node, err := nodes.Get(ctx, m.name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		for i := range node.Status.Conditions {
			if c := &node.Status.Conditions[i]; c.Type == corev1.NodeReady {
				c.Status, c.Reason, c.Message = corev1.ConditionFalse, "KubeletNotReady", "node is shutting down"
				c.LastHeartbeatTime, c.LastTransitionTime = metav1.Now(), metav1.Now()
			}
		}
		_, err = nodes.UpdateStatus(ctx, node, metav1.UpdateOptions{})
		return err
	})
}

func (m machine) stopContainers(ctx context.Context) error {
	isContainer := func(p proc.Member) bool { return p.Parent == "containerd-shim" && p.Name != "pause" }
	containers, err := m.find(isContainer)
	if err := errors.Join(err, signalAll(containers, syscall.SIGTERM)); err != nil {
		return err
	}
	grace, cancel := context.WithTimeout(ctx, shutdownGrace)
	defer cancel()
	for len(containers) > 0 && pause(grace, pollInterval) {
		if containers, err = m.find(isContainer); err != nil {
			return err
		}
	}
	return errors.Join(ctx.Err(), signalAll(containers, syscall.SIGKILL))
}

func (m machine) reportPodsTerminated(ctx context.Context) error {
	list, err := m.lab.client.CoreV1().Pods("").List(ctx, metav1.ListOptions{FieldSelector: "spec.nodeName=" + m.name})
	if err != nil {
		return err
	}
	for _, listed := range list.Items {
		pods := m.lab.client.CoreV1().Pods(listed.Namespace)
		err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
			pod, err := pods.Get(ctx, listed.Name, metav1.GetOptions{})
			if err != nil || pod.UID != listed.UID || pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed {
				return err
			}
			m.terminate(ctx, &pod.Status)
			_, err = pods.UpdateStatus(ctx, pod, metav1.UpdateOptions{})
			return err
		})
		if err != nil && !apierrors.IsNotFound(err) {
			return fmt.Errorf("report pod %s/%s terminated: %w", listed.Namespace, listed.Name, err)
		}
	}
	return nil
}

// terminate rewrites a pod's status as the kubelet's shutdown manager does.
func (m machine) terminate(ctx context.Context, status *corev1.PodStatus) {
	succeeded := status.Phase == corev1.PodRunning
	for i := range status.InitContainerStatuses {
		m.endContainer(ctx, &status.InitContainerStatuses[i])
	}
	for i := range status.ContainerStatuses {
		container := &status.ContainerStatuses[i]
		m.endContainer(ctx, container)
		succeeded = succeeded && container.State.Terminated != nil && container.State.Terminated.ExitCode == 0
	}
	status.Phase, status.Reason, status.Message = corev1.PodFailed, "Terminated", shutdownMessage
	reason := "PodFailed"
	if succeeded {
		status.Phase, reason = corev1.PodSucceeded, "PodCompleted"
	}
	now := metav1.Now()
	for _, c := range []corev1.PodCondition{
		{Type: corev1.PodReady, Status: corev1.ConditionFalse, Reason: reason},
		{Type: corev1.ContainersReady, Status: corev1.ConditionFalse, Reason: reason},
		{Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue, Reason: corev1.PodReasonTerminationByKubelet, Message: shutdownMessage},
	} {
		c.LastTransitionTime = now
		others := slices.DeleteFunc(status.Conditions, func(old corev1.PodCondition) bool { return old.Type == c.Type })
		status.Conditions = append(others, c)
	}
}

func (m machine) endContainer(ctx context.Context, container *corev1.ContainerStatus) {
	running := container.State.Running
	if running == nil {
		return
	}
	ended := &corev1.ContainerStateTerminated{
		ContainerID: container.ContainerID,
		ExitCode:    m.exitCode(ctx, container.ContainerID),
		Reason:      "Error",
		StartedAt:   running.StartedAt,
		FinishedAt:  metav1.Now(),
	}
	if ended.ExitCode == 0 {
		ended.Reason = "Completed"
	}
	container.State, container.Ready, container.Started = corev1.ContainerState{Terminated: ended}, false, new(false)
}

// exitCode reads containerd's record of a container that has ended. Without one, the container counts as killed.
func (m machine) exitCode(ctx context.Context, containerID string) int32 {
	path := m.path("containerd", "io.containerd.grpc.v1.cri", "containers", strings.TrimPrefix(containerID, "containerd://"), "status")
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	for pause(ctx, pollInterval) {
		var record struct {
			FinishedAt int64
			ExitCode   int32
		}
		content, err := os.ReadFile(path)
		if err != nil || json.Unmarshal(content, &record) != nil {
			break
		}
		if record.FinishedAt != 0 {
			return record.ExitCode
		}
	}
	return killedExitCode
}
