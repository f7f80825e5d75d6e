//go:build bench

package bench

import (
	"context"
	"fmt"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig"
)

// BenchmarkFleetPowerOn times power-on of every machine until each of 20 real clusters serves with three voters.
func BenchmarkFleetPowerOn(b *testing.B) {
	const clusters = 20
	floor, quorate, _ := contenders()
	for _, c := range []*contender{floor, quorate} {
		start := rig.Bare
		if c.operated {
			start = rig.Up
		}
		all := crowd{rig: startLab(b, start, lab.Config{Name: "-" + c.name})}
		for range clusters {
			d, apply := c.prepare(b, all.rig)
			must(b, apply(b.Context()))
			d.patience, all.deployments = 5*time.Second, append(all.deployments, d)
			all.awaitReady(b, time.Time{}) // made all at once, they starve each other
		}
		all.awaitServing(b, time.Time{})
		machines := all.rig.Lab.Machines()
		for range *rounds {
			must(b, all.rig.Lab.PowerOff(b.Context(), machines...))
			began := time.Now()
			must(b, all.rig.Lab.PowerOn(b.Context(), machines...))
			all.awaitServing(b, began)
			c.add(time.Since(began).Seconds())
		}
		must(b, all.rig.Lab.PowerOff(b.Context(), machines...))
	}
	report(b, &floor.figure, &quorate.figure, ratio(&quorate.figure, &floor.figure, 1.5))
}

// A crowd is so many deployments that they fill the lab's cores. Asked as often as one alone is, they would never get to serve.
type crowd struct {
	rig         *rig.Rig
	deployments []*deployment
}

func (c crowd) awaitReady(b *testing.B, startedSince time.Time) {
	b.Helper()
	tick := time.Tick(time.Second)
	must(b, rig.AwaitFor(b.Context(), "every pod to be ready", 3*timeLimit, func(ctx context.Context) error {
		<-tick
		return c.ready(ctx, startedSince)
	}))
}

// awaitServing asks the members only once Kubernetes has them all as ready.
func (c crowd) awaitServing(b *testing.B, startedSince time.Time) {
	b.Helper()
	c.awaitReady(b, startedSince)
	var asking errgroup.Group
	for _, d := range c.deployments {
		asking.Go(func() error { return rig.AwaitFor(b.Context(), d.namespace+" to serve", timeLimit, d.serves) })
	}
	must(b, asking.Wait())
}

// ready does not count a status that is left from before a power cut.
func (c crowd) ready(ctx context.Context, startedSince time.Time) error {
	pods, err := c.rig.Pods(ctx, "", c.deployments[0].pods)
	ready := 0
	for _, pod := range pods {
		if rig.PodReady(&pod) != nil {
			continue
		}
		if run := pod.Status.ContainerStatuses[0].State.Running; run != nil && run.StartedAt.After(startedSince) {
			ready++
		}
	}
	if err == nil && ready < voters*len(c.deployments) {
		return fmt.Errorf("%d are", ready)
	}
	return err
}
