package plugin

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	typed "k8s.io/client-go/kubernetes/typed/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/render"
	"github.com/quorate-io/quorate/internal/wire"
)

// bundle is a support bundle in the making. What cannot be read is noted in it, and is no failure.
type bundle struct {
	*session
	subject *v1alpha1.EtcdCluster
	files   *tar.Writer
	missing []error
}

func (s *session) report() *cobra.Command {
	var file, operatorNamespace string
	c := s.onCluster("report CLUSTER", "Write a support bundle, with no Secret and none of etcd's keys or values",
		func(ctx context.Context, cluster *v1alpha1.EtcdCluster, _ []string) error {
			var archive bytes.Buffer
			zipped := gzip.NewWriter(&archive)
			b := &bundle{session: s, subject: cluster, files: tar.NewWriter(zipped)}
			b.gather(ctx, operatorNamespace)
			file = cmp.Or(file, s.named("", cluster.Name).Name+".tar.gz")
			if err := errors.Join(ctx.Err(), b.files.Close(), zipped.Close()); err != nil {
				return err
			} else if err := os.WriteFile(file, archive.Bytes(), 0o600); err != nil {
				return err
			}
			return s.finish(nil, file)
		})
	c.Flags().StringVarP(&file, "file", "f", "", "where to write it; by default under the cluster's name and the time")
	c.Flags().StringVar(&operatorNamespace, "operator-namespace", "quorate-system", "where the operator runs")
	return c
}

func (b *bundle) gather(ctx context.Context, operatorNamespace string) {
	name, here := b.subject.Name, client.InNamespace(b.subject.Namespace)
	own := client.MatchingLabels{v1alpha1.LabelCluster: name}
	b.capture("status.txt", func() error { return b.describe(ctx, name) })
	b.addObject("cluster.yaml", redactCluster(b.subject), nil)

	var pods []corev1.Pod
	for _, labels := range []client.MatchingLabels{own, render.HelperSelector(name, wire.RoleBackup), render.HelperSelector(name, wire.RoleRestore)} {
		var found corev1.PodList
		b.miss("pods", b.client.List(ctx, &found, here, labels))
		pods = append(pods, found.Items...)
	}
	for _, pod := range pods {
		b.addObject("pods/"+pod.Name+".yaml", redactPod(&pod), nil)
		b.addLogs(ctx, &pod, func(logLine) bool { return true })
	}
	for file, list := range map[string]client.ObjectList{
		"record.yaml": &corev1.ConfigMapList{}, "claims.yaml": &corev1.PersistentVolumeClaimList{}, "services.yaml": &corev1.ServiceList{},
	} {
		b.addObject(file, list, b.client.List(ctx, list, here, own))
	}
	backups, err := b.backupsOf(ctx, name)
	b.addObject("backups.yaml", backups, err)
	var restores v1alpha1.EtcdRestoreList
	err = b.client.List(ctx, &restores, here)
	restores.Items = slices.DeleteFunc(restores.Items, func(r v1alpha1.EtcdRestore) bool { return string(r.Spec.Cluster) != name })
	b.addObject("restores.yaml", &restores, err)
	b.capture("events.txt", func() error { return b.events(ctx) })

	var operators corev1.PodList
	err = b.client.List(ctx, &operators, client.InNamespace(operatorNamespace), client.MatchingLabels{"app.kubernetes.io/name": "quorate"})
	if err == nil && len(operators.Items) == 0 {
		err = fmt.Errorf("there are none in %s; pass --operator-namespace", operatorNamespace)
	}
	b.miss("the operator's pods", err)
	for _, pod := range operators.Items {
		b.addObject("pods/"+pod.Name+".yaml", redactPod(&pod), nil)
		b.addLogs(ctx, &pod, func(l logLine) bool {
			// An error that names no cluster may be about anyone's.
			return l.Namespace == "" && l.Err+l.Error == "" || l.Namespace == b.subject.Namespace && l.Name == name
		})
	}
	if err := errors.Join(b.missing...); err != nil {
		b.add("missing.txt", []byte(err.Error()+"\n"))
	}
}

func (b *bundle) miss(what string, err error) {
	if err != nil {
		err = fmt.Errorf("%s: %w", what, err)
		b.missing = append(b.missing, err)
		b.say("left out " + err.Error())
	}
}

func (b *bundle) add(name string, content []byte) {
	// The archive is in memory, and its Close tells of any failure.
	_ = b.files.WriteHeader(&tar.Header{Name: b.subject.Name + "/" + name, Mode: 0o644, Size: int64(len(content)), ModTime: time.Now()})
	_, _ = b.files.Write(content)
}

// capture makes a file of what show prints.
func (b *bundle) capture(name string, show func() error) {
	var content bytes.Buffer
	screen := b.Out
	b.Out = &content
	b.miss(name, show())
	b.Out = screen
	b.add(name, content.Bytes())
}

func (b *bundle) addObject(name string, object runtime.Object, err error) {
	if err == nil {
		err = redactMetadata(object)
	}
	if b.miss(name, err); err == nil {
		b.capture(name, func() error { return b.print(object) })
	}
}

func (b *bundle) events(ctx context.Context) error {
	var events corev1.EventList
	err := b.client.List(ctx, &events, client.InNamespace(b.subject.Namespace))
	var rows [][]string
	for _, e := range events.Items {
		if about := e.InvolvedObject.Name; about == b.subject.Name || strings.HasPrefix(about, b.subject.Name+"-") {
			rows = append(rows, []string{utc(e.CreationTimestamp.Time), e.Type, about, e.Reason, e.Message})
		}
	}
	slices.SortStableFunc(rows, func(a, b []string) int { return cmp.Compare(a[0], b[0]) })
	return errors.Join(err, b.table(rows))
}

// addLogs takes those of Quorate's container alone, since a sidecar's may hold anything.
func (b *bundle) addLogs(ctx context.Context, pod *corev1.Pod, keep func(logLine) bool) {
	const lines = 10_000
	b.say("reading the log of " + pod.Name)
	var log []byte
	core, err := typed.NewForConfig(b.config)
	if err == nil {
		log, err = core.Pods(pod.Namespace).GetLogs(pod.Name, &corev1.PodLogOptions{Container: pod.Spec.Containers[0].Name, TailLines: new(int64(lines))}).DoRaw(ctx)
	}
	if b.miss("the log of "+pod.Name, err); err == nil {
		b.add("logs/"+pod.Name+".log", redactLog(log, keep))
	}
}
