package lab

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/quorate-io/quorate/test/lab/internal/cgroup"
	"github.com/quorate-io/quorate/test/lab/internal/disk"
	"github.com/quorate-io/quorate/test/lab/internal/proc"
)

// The descriptors that a machine inherits. It cannot find the keeper by PID from its own PID namespace.
const (
	hubFD    = 3
	keeperFD = 4
)

// reap is a machine's PID 1. It leaves the work to a child, because reaping every orphan
// would steal the exit statuses that os/exec waits for.
func (l *Lab) reap(args []string) error {
	if _, err := os.Stdin.Read(make([]byte, 1)); err != nil {
		return fmt.Errorf("the machine got no cgroups and network: %w", err)
	}
	// Only now is this process in the cgroups that become the root of the new cgroup namespace.
	child := l.as(roleBoot, unix.CLONE_NEWCGROUP, args...)
	child.Stdout, child.Stderr = os.Stdout, os.Stderr
	child.ExtraFiles = []*os.File{os.NewFile(hubFD, "hub"), os.NewFile(keeperFD, "keeper")}
	if err := child.Start(); err != nil {
		return err
	}
	for {
		pid, err := unix.Wait4(-1, nil, 0, nil)
		if pid == child.Process.Pid {
			return errors.New("the machine halted")
		}
		if err != nil && !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

// boot sets up a machine from within, and runs its programs for as long as the keeper lives.
func (l *Lab) boot(args []string) error {
	unix.CloseOnExec(hubFD)
	unix.CloseOnExec(keeperFD)
	m, err := l.machine(args[0])
	if err != nil {
		return err
	}
	if err := errors.Join(l.useInnerClient(), unix.Sethostname([]byte(m.name)), m.mountSystem()); err != nil {
		return err
	}
	start := m.startWorker
	if m.name == ControlPlane {
		start = m.startControlPlane
	}
	if err := start(context.Background()); err != nil {
		return err
	}
	for {
		if _, err := unix.Poll([]unix.PollFd{{Fd: keeperFD, Events: unix.POLLIN}}, -1); !errors.Is(err, unix.EINTR) {
			break
		}
	}
	err = errors.New("the keeper is gone")
	for _, d := range disk.OpenAll(disksDir) {
		err = errors.Join(err, d.Crash()) // a frozen disk would outlive the machine
	}
	return err
}

// mountSystem replaces the host's kernel file systems and /run with the machine's own.
func (m machine) mountSystem() error {
	unified := cgroup.Unified()
	if err := mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE); err != nil {
		return err
	}
	if err := errors.Join(mount("proc", "/proc", "proc", 0), mount("sysfs", "/sys", "sysfs", 0)); err != nil {
		return err
	}
	if err := cgroup.Mount(unified); err != nil {
		return err
	}
	resolvConf, err := filepath.EvalSymlinks("/etc/resolv.conf")
	if err != nil {
		return err
	}
	if err := mount("tmpfs", "/run", "tmpfs", 0); err != nil {
		return err
	}
	if strings.HasPrefix(resolvConf, "/run/") { // systemd-resolved's, which the tmpfs has just hidden
		if err := errors.Join(os.MkdirAll(filepath.Dir(resolvConf), 0o755), os.WriteFile(resolvConf, nil, 0o644)); err != nil {
			return err
		}
	}
	// With the lab's DNS, an image that was not loaded fails to pull at once.
	return bind(m.lab.path("resolv.conf"), resolvConf)
}

func mount(source, target, fsType string, flags uintptr) error {
	if err := unix.Mount(source, target, fsType, flags, ""); err != nil {
		return &os.PathError{Op: "mount", Path: target, Err: err}
	}
	return nil
}

func bind(source, target string) error { return mount(source, target, "", unix.MS_BIND) }

// daemon is a program that a machine keeps running.
type daemon struct {
	program string
	args    []string
	inHub   bool // it runs on the hub's network, not the machine's

	// prepare is asked before each start until it succeeds. It may return further arguments.
	prepare func(context.Context) ([]string, error)
}

// supervise starts d in the background, and again whenever it exits.
func (m machine) supervise(ctx context.Context, d daemon) {
	go func() {
		for {
			log.Printf("%s: %v", d.program, m.run(ctx, d))
			if !pause(ctx, 500*time.Millisecond) {
				return
			}
		}
	}()
}

func (m machine) run(ctx context.Context, d daemon) error {
	var more []string
	if d.prepare != nil {
		err := await(ctx, "its turn to start", func(ctx context.Context) (err error) {
			more, err = d.prepare(ctx)
			return err
		})
		if err != nil {
			return err
		}
	}
	cmd := exec.CommandContext(ctx, d.program, slices.Concat(d.args, more)...)
	cmd.Dir = m.path()
	start := func() error { return startLogged(cmd, m.path(filepath.Base(d.program)+".log")) }
	var err error
	if d.inHub {
		err = proc.InNetwork(fmt.Sprint("/proc/self/fd/", hubFD), start)
	} else {
		err = start()
	}
	if err != nil {
		return err
	}
	return cmd.Wait()
}
