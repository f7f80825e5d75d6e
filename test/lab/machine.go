package lab

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/quorate-io/quorate/test/lab/internal/flock"
	"github.com/quorate-io/quorate/test/lab/internal/proc"
)

// disksDir is where a node mounts its disks. It is on the node's own tmpfs.
const disksDir = "/run/quorate-disks"

// machine is the control plane or a worker, on or off.
type machine struct {
	lab    *Lab
	name   string
	number int // 0 for the control plane, and i for worker ni
}

// machines returns every machine, spares included.
func (l *Lab) machines() []machine {
	all := []machine{{lab: l, name: ControlPlane}}
	for i, name := range l.workers() {
		all = append(all, machine{lab: l, name: name, number: i + 1})
	}
	return all
}

func (l *Lab) machine(name string) (machine, error) {
	all := l.machines()
	i := slices.IndexFunc(all, func(m machine) bool { return m.name == name })
	if i < 0 {
		return machine{}, fmt.Errorf("no machine %q: the lab has %s and %v", name, ControlPlane, l.workers())
	}
	return all[i], nil
}

func (l *Lab) worker(name string) (machine, error) {
	if name == ControlPlane {
		return machine{}, errors.New("the control plane is not a node")
	}
	return l.machine(name)
}

func (l *Lab) named(names []string) ([]machine, error) {
	var machines []machine
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		m, err := l.machine(name)
		if err != nil {
			return nil, err
		}
		machines = append(machines, m)
	}
	return machines, nil
}

// exclusively keeps changes of power and cabling apart, across processes.
func (l *Lab) exclusively(f func() error) error { return flock.Hold(l.path("power.lock"), f) }

// init returns the machine's first process, and whether the machine is on.
func (m machine) init() (proc.Process, bool) { return proc.Recall(m.path("pid")) }

func (m machine) on() bool {
	_, on := m.init()
	return on
}

func (m machine) path(elem ...string) string {
	return m.lab.path("machines", m.name, filepath.Join(elem...))
}

// A mark is a fault in force on a machine. It is a file, so that all processes of the lab agree on it.
type mark string

const (
	cableCut       mark = "cut"
	kubeletStopped mark = "kubelet-stopped"
)

func partitionedFrom(peer machine) mark { return mark("partitioned-from-" + peer.name) }

func (m machine) marked(k mark) bool {
	_, err := os.Stat(m.path(string(k)))
	return err == nil
}

func (m machine) setMark(k mark, set bool) error {
	if set {
		return os.WriteFile(m.path(string(k)), nil, 0o600)
	}
	return os.RemoveAll(m.path(string(k)))
}
