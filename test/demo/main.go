// Command demo cuts the power to an etcd cluster on the lab, shows it come back, and leaves it up to play with.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig"
)

const (
	labName     = "demo"
	clusterName = "demo"
	namespace   = "default"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx)
	if err != nil && ctx.Err() != nil {
		err = errors.New("interrupted; the lab is taken down")
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	if err := lab.Check(); err != nil {
		if os.Geteuid() != 0 {
			return fmt.Errorf("%w. Run: sudo env PATH=\"$PATH\" make demo", err)
		}
		return err
	}
	if err := removeEarlierLab(); err != nil {
		return err
	}
	heading("Starting a Kubernetes of three nodes, and installing Quorate")
	r, err := rig.Up(ctx, lab.Config{Name: labName, Detach: true, Progress: os.Stdout})
	if err != nil {
		return err
	}
	if err := show(ctx, r); err != nil {
		if ctx.Err() == nil {
			fmt.Fprint(os.Stderr, r.Diagnose(ctx, namespace))
		}
		return errors.Join(err, r.Close())
	}
	return nil
}

func removeEarlierLab() error {
	earlier, err := lab.Open(labName)
	if errors.Is(err, lab.ErrNotRunning) {
		return nil
	} else if err != nil {
		return err
	}
	heading("Taking down the lab of an earlier demo")
	return earlier.Down()
}

func show(ctx context.Context, r *rig.Rig) error {
	c := r.Cluster(namespace, clusterName)
	heading("Creating an EtcdCluster with an empty spec")
	began := time.Now()
	if err := c.Create(ctx, v1alpha1.EtcdClusterSpec{}); err != nil {
		return err
	}
	if err := c.AwaitReady(ctx); err != nil {
		return err
	}
	fmt.Printf("ready after %.1f s\n", time.Since(began).Seconds())
	if err := printMembers(ctx, c); err != nil {
		return err
	}
	if err := coldReset(ctx, r, c); err != nil {
		return err
	}
	if err := printMembers(ctx, c); err != nil {
		return err
	}
	return printNextSteps(ctx, r, c)
}

func coldReset(ctx context.Context, r *rig.Rig, c *rig.Cluster) error {
	heading("Writing to it")
	w, err := c.StartWriter(ctx)
	if err != nil {
		return err
	}
	defer w.Stop()
	if err := w.AwaitWrites(ctx, 100); err != nil {
		return err
	}

	heading("Cutting the power of every machine, in mid-write")
	if err := r.Lab.PowerOff(ctx, r.Lab.Machines()...); err != nil {
		return err
	}
	acknowledged := w.Acknowledged()
	fmt.Printf("%d writes were acknowledged; all that was not synced to a disk is gone\n", acknowledged)

	heading("Turning the power on")
	began := time.Now()
	if err := r.Lab.PowerOn(ctx, r.Lab.Machines()...); err != nil {
		return err
	}
	if err := w.AwaitWrites(ctx, 1); err != nil {
		return err
	}
	fmt.Printf("taking writes again after %.1f s\n", time.Since(began).Seconds())
	if err := c.Verify(ctx, w); err != nil {
		return err
	}
	fmt.Printf("ready after %.1f s, with %d of %[2]d writes kept on each member\n", time.Since(began).Seconds(), acknowledged)
	return nil
}
