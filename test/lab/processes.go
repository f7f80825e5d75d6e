package lab

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/test/lab/internal/proc"
)

// Signal sends sig to each process of a pod that has this name, as ps shows it. It fails if there is none.
func (l *Lab) Signal(ctx context.Context, namespace, pod, process string, sig syscall.Signal) error {
	found, err := l.podProcesses(ctx, namespace, pod, process)
	return errors.Join(err, signalAll(found, sig))
}

// Resident returns the resident memory of a pod's process of this name, or of the largest if there are several.
func (l *Lab) Resident(ctx context.Context, namespace, pod, process string) (bytes int64, err error) {
	found, err := l.podProcesses(ctx, namespace, pod, process)
	for _, p := range found {
		bytes = max(bytes, p.Resident)
	}
	return bytes, err
}

// Anonymous is Resident without the files that the process has mapped, and so an upper bound on its heap.
func (l *Lab) Anonymous(ctx context.Context, namespace, pod, process string) (bytes int64, err error) {
	found, err := l.podProcesses(ctx, namespace, pod, process)
	for _, p := range found {
		bytes = max(bytes, p.Anonymous)
	}
	return bytes, err
}

func (l *Lab) podProcesses(ctx context.Context, namespace, name, process string) ([]proc.Member, error) {
	pod, err := l.client.CoreV1().Pods(namespace).Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	node, err := l.worker(pod.Spec.NodeName)
	if err != nil {
		return nil, fmt.Errorf("pod %s/%s: %w", namespace, name, err)
	}
	comm := fmt.Sprintf("%.15s", process) // the kernel keeps no more of a name
	found, err := node.find(func(p proc.Member) bool {
		return p.Name == comm && strings.Contains(p.Cgroups, "/pod"+string(pod.UID))
	})
	if err == nil && len(found) == 0 {
		err = fmt.Errorf("pod %s/%s has no process %q", namespace, name, process)
	}
	return found, err
}

// StopKubelet kills a node's kubelet and keeps it down until StartKubelet or a reboot. Containers keep running.
func (l *Lab) StopKubelet(ctx context.Context, node string) error {
	m, err := l.runningWorker(node)
	if err != nil {
		return err
	}
	if err := m.setMark(kubeletStopped, true); err != nil {
		return err
	}
	return await(ctx, "the kubelet to stop", func(context.Context) error {
		kubelets, err := m.find(isKubelet)
		if len(kubelets) > 0 {
			return errors.Join(errors.New("it runs"), signalAll(kubelets, syscall.SIGKILL))
		}
		return err
	})
}

// StartKubelet undoes StopKubelet, and returns once the kubelet runs. For that the node must reach the control plane.
func (l *Lab) StartKubelet(ctx context.Context, node string) error {
	m, err := l.runningWorker(node)
	if err != nil {
		return err
	}
	if err := m.setMark(kubeletStopped, false); err != nil {
		return err
	}
	return await(ctx, "the kubelet to start", func(context.Context) error {
		kubelets, err := m.find(isKubelet)
		if len(kubelets) == 0 {
			return errors.Join(errors.New("it does not run"), err)
		}
		return nil
	})
}

func isKubelet(p proc.Member) bool { return p.Name == "kubelet" }

func (l *Lab) runningWorker(name string) (machine, error) {
	m, err := l.worker(name)
	if err == nil && !m.on() {
		err = fmt.Errorf("%s is off", name)
	}
	return m, err
}

// find returns those of the machine's processes that match.
func (m machine) find(match func(proc.Member) bool) ([]proc.Member, error) {
	first, on := m.init()
	if !on {
		return nil, fmt.Errorf("%s is off", m.name)
	}
	all, err := first.Members()
	return slices.DeleteFunc(all, func(p proc.Member) bool { return !match(p) }), err
}

func signalAll(processes []proc.Member, sig syscall.Signal) (err error) {
	for _, p := range processes {
		err = errors.Join(err, p.Signal(sig))
	}
	return err
}
