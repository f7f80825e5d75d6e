package rig

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/quorate-io/quorate/api/v1alpha1"
)

// How many of the last lines Diagnose shows.
const (
	podLogLines      = 20
	operatorLogLines = 80
	eventLines       = 60
)

// Diagnose tells what a person would look at in a namespace: statuses, pods, logs and Events.
func (r *Rig) Diagnose(ctx context.Context, namespace string) string {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	var report strings.Builder
	for _, part := range []func(context.Context, *strings.Builder, string) error{r.tellStatuses, r.tellPods, r.tellOperator, r.tellEvents} {
		if err := part(ctx, &report, namespace); err != nil {
			fmt.Fprintf(&report, "--- cannot tell more: %v\n", err)
		}
	}
	return report.String()
}

func (r *Rig) tellStatuses(ctx context.Context, report *strings.Builder, namespace string) error {
	var clusters v1alpha1.EtcdClusterList
	if err := r.Client.List(ctx, &clusters, client.InNamespace(namespace)); err != nil {
		return err
	}
	for _, c := range clusters.Items {
		status, err := yaml.Marshal(c.Status)
		if err != nil {
			return err
		}
		fmt.Fprintf(report, "--- cluster %s/%s, generation %d\n%s", namespace, c.Name, c.Generation, status)
	}
	return nil
}

func (r *Rig) tellPods(ctx context.Context, report *strings.Builder, namespace string) error {
	pods, err := r.Pods(ctx, namespace, nil)
	for _, pod := range pods {
		fmt.Fprintf(report, "--- pod %s on %q: %s, ready: %t, restarts: %d\n",
			pod.Name, pod.Spec.NodeName, pod.Status.Phase, PodReady(&pod) == nil, Restarts(&pod))
		for _, c := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
			if waiting := c.State.Waiting; waiting != nil {
				fmt.Fprintf(report, "%s waits: %s %s\n", c.Name, waiting.Reason, waiting.Message)
			}
		}
		for line := range strings.Lines(r.log(ctx, &pod, podLogLines)) {
			fmt.Fprintf(report, "%.400s\n", strings.TrimSpace(line))
		}
	}
	return err
}

func (r *Rig) tellOperator(ctx context.Context, report *strings.Builder, namespace string) error {
	pods, err := r.Pods(ctx, OperatorNamespace, nil)
	for _, pod := range pods {
		lines := slices.Collect(strings.Lines(r.log(ctx, &pod, 10_000)))
		lines = slices.DeleteFunc(lines, func(line string) bool { return !strings.Contains(line, namespace) })
		fmt.Fprintf(report, "--- operator %s, restarts: %d\n%s", pod.Name, Restarts(&pod),
			strings.Join(lines[max(0, len(lines)-operatorLogLines):], ""))
	}
	return err
}

func (r *Rig) tellEvents(ctx context.Context, report *strings.Builder, namespace string) error {
	events, err := r.events(ctx, namespace, nil)
	events = slices.DeleteFunc(events, func(e corev1.Event) bool {
		return e.Type == corev1.EventTypeNormal && e.InvolvedObject.Kind != "EtcdCluster"
	})
	report.WriteString("--- events\n")
	for _, e := range events[max(0, len(events)-eventLines):] {
		fmt.Fprintf(report, "%s %s %s %s: %s\n", timeOf(e).Format("15:04:05.000"), e.Type, e.InvolvedObject.Name, e.Reason, e.Message)
	}
	return err
}

// log returns the end of the log of a pod's first container, or why it cannot.
func (r *Rig) log(ctx context.Context, pod *corev1.Pod, lines int64) string {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	options := &corev1.PodLogOptions{Container: pod.Spec.Containers[0].Name, TailLines: &lines}
	text, err := r.clientset.CoreV1().Pods(pod.Namespace).GetLogs(pod.Name, options).DoRaw(ctx)
	if err != nil {
		return "no log: " + err.Error() + "\n"
	}
	return string(text)
}

func (r *Rig) events(ctx context.Context, namespace string, fields client.MatchingFields) ([]corev1.Event, error) {
	var events corev1.EventList
	err := r.Client.List(ctx, &events, client.InNamespace(namespace), fields)
	slices.SortStableFunc(events.Items, func(a, b corev1.Event) int { return timeOf(a).Compare(timeOf(b)) })
	return events.Items, err
}

func timeOf(e corev1.Event) time.Time {
	if !e.EventTime.IsZero() {
		return e.EventTime.Time
	}
	return e.LastTimestamp.Time
}
