package lab

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/test/lab/internal/cgroup"
	"github.com/quorate-io/quorate/test/lab/internal/disk"
	"github.com/quorate-io/quorate/test/lab/internal/proc"
)

// PowerOn starts those of the machines that are off. It does not wait for them to be ready.
func (l *Lab) PowerOn(ctx context.Context, machines ...string) error {
	named, err := l.named(machines)
	if err != nil {
		return err
	}
	return l.exclusively(func() error {
		for _, m := range named {
			if m.on() {
				continue
			}
			if err := m.powerOn(ctx); err != nil {
				return errors.Join(fmt.Errorf("power on %s: %w", m.name, err), l.powerOff(ctx, []machine{m}))
			}
		}
		return nil
	})
}

func (m machine) powerOn(ctx context.Context) error {
	keeper, err := m.lab.keeper()
	if err != nil {
		return err
	}
	if err := m.clear(ctx); err != nil {
		return err
	}
	hub, err := os.Open(keeper.Network())
	if err != nil {
		return err
	}
	defer func() { _ = hub.Close() }()
	pulse, err := unix.PidfdOpen(keeper.PID, 0)
	if err != nil {
		return err
	}
	keeperHandle := os.NewFile(uintptr(pulse), "keeper")
	defer func() { _ = keeperHandle.Close() }()

	cmd := m.lab.as(roleInit, unix.CLONE_NEWPID|unix.CLONE_NEWNS|unix.CLONE_NEWNET|unix.CLONE_NEWUTS|unix.CLONE_NEWIPC, m.name)
	cmd.ExtraFiles = []*os.File{hub, keeperHandle} // hubFD and keeperFD
	button, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := startLogged(cmd, m.path("boot.log")); err != nil {
		return err
	}
	defer func() {
		_ = button.Close()
		go func() { _ = cmd.Wait() }()
	}()
	first, err := proc.Record(m.path("pid"), cmd.Process.Pid)
	if err != nil {
		return err
	}
	if err := errors.Join(m.confine(first), m.wire(first)); err != nil {
		return err
	}
	_, err = button.Write([]byte{0})
	return err
}

// confine puts a machine into cgroups of its own, and notes them down for whichever process powers it off.
func (m machine) confine(first proc.Process) error {
	group, err := cgroup.Named("quorate-" + m.lab.state.Name + "." + m.name)
	if err != nil {
		return err
	}
	if err := os.WriteFile(m.path("cgroups"), []byte(strings.Join(group, "\n")), 0o600); err != nil {
		return err
	}
	return group.Add(first.PID)
}

// PowerOff cuts the power of the machines at one instant. Writes to volumes and emptyDirs that were not synced
// are lost, and peers get no word that their connections are dead.
func (l *Lab) PowerOff(ctx context.Context, machines ...string) error {
	named, err := l.named(machines)
	if err != nil {
		return err
	}
	return l.exclusively(func() error { return l.powerOff(ctx, named) })
}

func (l *Lab) powerOff(ctx context.Context, machines []machine) error {
	var errs []error
	var firsts []proc.Process
	var disks []*disk.Mounted
	for _, m := range machines {
		if first, on := m.init(); on {
			firsts = append(firsts, first)
			// Held open, a disk is not unmounted, and so flushed, when its machine dies.
			disks = append(disks, disk.OpenAll(first.Path(disksDir))...)
		}
	}
	for _, m := range machines {
		errs = append(errs, m.plug(false)) // or the kernel would close the dead processes' connections politely
	}
	for _, first := range firsts {
		errs = append(errs, first.Kill())
	}
	for _, d := range disks {
		errs = append(errs, d.Crash())
	}
	for _, first := range firsts {
		errs = append(errs, awaitEnd(ctx, "a machine", first))
	}
	for _, d := range disks {
		errs = append(errs, d.Close())
	}
	for _, m := range machines {
		errs = append(errs, m.clear(ctx))
	}
	return errors.Join(errs...)
}

// clear removes what a machine leaves in the kernel. Its old cgroups would cost the next kubelet 3 s each.
func (m machine) clear(ctx context.Context) error {
	if err := errors.Join(m.withCable(netlink.LinkDel), m.setMark(kubeletStopped, false)); err != nil {
		return err
	}
	dirs, err := os.ReadFile(m.path("cgroups"))
	if errors.Is(err, os.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	group := cgroup.Group(strings.Split(string(dirs), "\n"))
	if err := await(ctx, "the cgroups of "+m.name+" to empty", func(context.Context) error { return group.Remove() }); err != nil {
		return err
	}
	return os.Remove(m.path("cgroups"))
}

// Retire powers a node off and deletes its Node, as a cloud does with a lost instance.
// If it is powered on later, it registers again.
func (l *Lab) Retire(ctx context.Context, node string) error {
	if _, err := l.worker(node); err != nil {
		return err
	}
	if err := l.PowerOff(ctx, node); err != nil {
		return err
	}
	if err := l.client.CoreV1().Nodes().Delete(ctx, node, metav1.DeleteOptions{}); !apierrors.IsNotFound(err) {
		return err
	}
	return nil
}
