//go:build bench

package bench

import (
	"bytes"
	"context"
	"errors"
	"os"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig"
)

// contender is a way to run etcd, and its times.
type contender struct {
	figure
	manifest string
	operated bool
	// stride is n for a contender that takes part in every nth round.
	stride int
}

// contenders returns the three in the order of their turns. The plain StatefulSet has no target,
// and spends half a minute a round on the DNS cache, so it sits out every other one.
func contenders() (floor, quorate, plain *contender) {
	return &contender{figure: figure{name: "floor", unit: "s"}, manifest: "testdata/floor.yaml", stride: 1},
		&contender{figure: figure{name: "quorate", unit: "s"}, manifest: "testdata/quorate.yaml", stride: 1, operated: true},
		&contender{figure: figure{name: "plain", unit: "s"}, manifest: "testdata/plain-statefulset.yaml", stride: 2}
}

// BenchmarkCreate times kubectl apply to three serving voters.
func BenchmarkCreate(b *testing.B) {
	withAndWithoutDNSCache(b, func(b *testing.B, config lab.Config) {
		r := startLab(b, rig.Up, config)
		floor, quorate, plain := contenders()
		interleave([]*contender{floor, quorate, plain}, func(c *contender) float64 {
			d, seconds := c.deploy(b, r)
			d.remove(b)
			return seconds
		})
		report(b, &floor.figure, &quorate.figure, &plain.figure, ratio(&quorate.figure, &floor.figure, 2))
	})
}

// BenchmarkPowerOn times power-on of every machine to three serving voters. Each contender has a lab to itself,
// which is off between its turns, and only Quorate's has the operator.
func BenchmarkPowerOn(b *testing.B) {
	withAndWithoutDNSCache(b, func(b *testing.B, config lab.Config) {
		floor, quorate, plain := contenders()
		all := []*contender{floor, quorate, plain}
		deployments := map[*contender]*deployment{}
		for _, c := range all {
			start := rig.Bare
			if c.operated {
				start = rig.Up
			}
			config.Name = "-" + c.name
			deployments[c], _ = c.deploy(b, startLab(b, start, config))
			deployments[c].powerOff(b)
		}
		interleave(all, func(c *contender) float64 {
			d := deployments[c]
			seconds := d.secondsToServe(b, func(ctx context.Context) error { return d.rig.Lab.PowerOn(ctx, d.rig.Lab.Machines()...) })
			d.powerOff(b)
			return seconds
		})
		report(b, &floor.figure, &quorate.figure, &plain.figure, ratio(&quorate.figure, &floor.figure, 1.3))
	})
}

// interleave lets the contenders take turns, so that a drift in the machine's speed falls on all alike.
func interleave(all []*contender, measure func(*contender) float64) {
	for round := range *rounds {
		for _, c := range all {
			if round%c.stride == 0 {
				c.add(measure(c))
			}
		}
	}
}

// deploy applies the manifest in a new namespace, whose names no DNS cache has seen, and waits until it serves.
func (c *contender) deploy(b *testing.B, r *rig.Rig) (d *deployment, seconds float64) {
	b.Helper()
	d, apply := c.prepare(b, r)
	return d, d.secondsToServe(b, apply)
}

// prepare makes a namespace for a deployment, and returns what creates it there.
func (c *contender) prepare(b *testing.B, r *rig.Rig) (d *deployment, apply func(context.Context) error) {
	b.Helper()
	namespace := openNamespace(b, r)
	manifest, err := os.ReadFile(c.manifest)
	must(b, err)
	manifest = bytes.ReplaceAll(manifest, []byte(".default.svc"), []byte("."+namespace+".svc"))

	d = &deployment{rig: r, namespace: namespace, name: c.name, pods: client.MatchingLabels{"app": c.name}}
	if c.operated {
		d = deploymentOf(r, r.Cluster(namespace, c.name))
	}
	return d, func(ctx context.Context) error { return r.Lab.Apply(ctx, namespace, manifest) }
}

// openNamespace makes a namespace without Pod Security, which the plain manifests would not pass.
func openNamespace(b *testing.B, r *rig.Rig) string {
	b.Helper()
	name, err := r.NewNamespace(b.Context(), "bench")
	must(b, err)
	must(b, r.Client.Patch(b.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}},
		client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"labels":{"pod-security.kubernetes.io/enforce":"privileged"}}}`))))
	return name
}

// remove leaves no process behind to slow the next turn. The namespace stays, since deleting it takes longer than a turn.
func (d *deployment) remove(b *testing.B) {
	b.Helper()
	ctx, in := b.Context(), client.InNamespace(d.namespace)
	must(b, d.rig.Client.DeleteAllOf(ctx, &v1alpha1.EtcdCluster{}, in))
	must(b, rig.Await(ctx, "the pods of "+d.name+" to go", func(ctx context.Context) error {
		if err := d.rig.Client.DeleteAllOf(ctx, &appsv1.StatefulSet{}, in); err != nil {
			return err
		}
		pods, err := d.rig.Pods(ctx, d.namespace, nil)
		if err != nil || len(pods) == 0 {
			return err
		}
		// A leader whose peers are gone would spend seconds on handing over.
		return errors.Join(errors.New("some are left"), d.rig.Client.DeleteAllOf(ctx, &corev1.Pod{}, in, client.GracePeriodSeconds(1)))
	}))
}

// powerOff waits until the pods are ready, so that every turn starts from the same state, and cuts the power.
func (d *deployment) powerOff(b *testing.B) {
	b.Helper()
	must(b, rig.Await(b.Context(), "the pods of "+d.name+" to be ready", func(ctx context.Context) error {
		pods, err := d.rig.Pods(ctx, d.namespace, d.pods)
		for _, pod := range pods {
			err = errors.Join(err, rig.PodReady(&pod))
		}
		return err
	}))
	must(b, d.rig.Lab.PowerOff(b.Context(), d.rig.Lab.Machines()...))
}
