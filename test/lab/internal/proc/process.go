// Package proc follows Linux processes that are not the caller's children, and enters their namespaces.
package proc

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// Process names one process. Its start time tells it from a later one with the same PID.
type Process struct {
	PID     int
	started string
}

// Record writes down at path which process has this PID now.
func Record(path string, pid int) (Process, error) {
	started, err := startTime(pid)
	if err != nil {
		return Process{}, err
	}
	return Process{pid, started}, os.WriteFile(path, fmt.Appendln(nil, pid, started), 0o600)
}

// Recall returns the process recorded at path, and whether it still runs.
func Recall(path string) (p Process, running bool) {
	record, err := os.ReadFile(path)
	if err != nil {
		return Process{}, false
	}
	if _, err := fmt.Sscan(string(record), &p.PID, &p.started); err != nil {
		return Process{}, false
	}
	return p, p.Running()
}

// Running reports whether the process has yet to end. The first process of a PID namespace ends last.
func (p Process) Running() bool {
	running := false
	_ = p.withHandle(func(fd int) error {
		for {
			ended, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
			if !errors.Is(err, unix.EINTR) {
				running = ended == 0
				return nil
			}
		}
	})
	return running
}

// Kill sends SIGKILL, unless the process has ended.
func (p Process) Kill() error {
	err := p.withHandle(func(fd int) error { return unix.PidfdSendSignal(fd, unix.SIGKILL, nil, 0) })
	if errors.Is(err, unix.ESRCH) {
		return nil
	}
	return err
}

// Path returns a name by which the caller reaches what the process sees at path.
func (p Process) Path(path string) string { return fmt.Sprintf("/proc/%d/root%s", p.PID, path) }

// Network returns the path of the process's network namespace.
func (p Process) Network() string { return fmt.Sprintf("/proc/%d/ns/net", p.PID) }

func (p Process) withHandle(f func(fd int) error) error {
	fd, err := unix.PidfdOpen(p.PID, 0)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(fd) }()
	if started, err := startTime(p.PID); err != nil || started != p.started {
		return unix.ESRCH
	}
	return f(fd)
}

func startTime(pid int) (string, error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return "", err
	}
	// The 22nd field. The second is a name in brackets, which may hold spaces.
	text := string(stat)
	fields := strings.Fields(text[strings.LastIndexByte(text, ')')+1:])
	if len(fields) < 20 {
		return "", unix.ESRCH
	}
	return fields[19], nil
}
