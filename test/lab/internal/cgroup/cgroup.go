// Package cgroup gives each machine of a lab a cgroup tree of its own, under cgroup v1 or v2.
package cgroup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

const root = "/sys/fs/cgroup"

// Unified reports whether the host has cgroup v2 alone.
func Unified() bool {
	var stat unix.Statfs_t
	return unix.Statfs(root, &stat) == nil && stat.Type == unix.CGROUP2_SUPER_MAGIC
}

// Group is a cgroup's directory in each hierarchy.
type Group []string

// Named returns a group that need not exist yet. Under v1 it hangs beneath the caller's, whose limits then hold.
// Under v2 it hangs from the root, as a cgroup with processes cannot hand controllers to children.
func Named(name string) (Group, error) {
	if Unified() {
		return Group{filepath.Join(root, name)}, nil
	}
	hierarchies, err := ownHierarchies()
	var group Group
	for _, h := range hierarchies {
		parent := filepath.Join(h.mountPoint(), h.path)
		if _, err := os.Stat(parent); err != nil {
			parent = h.mountPoint() // a container has only its own subtree mounted
		}
		group = append(group, filepath.Join(parent, name))
	}
	return group, err
}

// Add creates the group and moves a process into it.
func (g Group) Add(pid int) error {
	for _, dir := range g {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return err
		}
		if err := inherit(dir); err != nil {
			return err
		}
		if err := write(dir, "cgroup.procs", strconv.Itoa(pid)); err != nil {
			return err
		}
	}
	return nil
}

// inherit makes a new cgroup usable: under v2 it has no controllers yet, and under v1 a cpuset has no CPUs.
func inherit(dir string) error {
	parent := filepath.Dir(dir)
	if Unified() {
		return delegate(parent)
	}
	for _, file := range []string{"cpuset.cpus", "cpuset.mems"} {
		value, err := os.ReadFile(filepath.Join(parent, file))
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil {
			return err
		}
		if err := write(dir, file, string(value)); err != nil {
			return err
		}
	}
	return nil
}

// Remove deletes the group and all beneath it. It fails while they hold processes.
func (g Group) Remove() error {
	var dirs []string
	for _, top := range g {
		err := filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				dirs = append(dirs, path)
			}
			return err
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for _, dir := range slices.Backward(dirs) {
		if err := unix.Rmdir(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("remove cgroup %s: %w", dir, err)
		}
	}
	return nil
}

// Mount shows the caller's cgroup namespace at /sys/fs/cgroup, as a kubelet expects to find it.
func Mount(unified bool) error {
	if unified {
		return mountUnified()
	}
	hierarchies, err := ownHierarchies()
	if err != nil {
		return err
	}
	if err := unix.Mount("tmpfs", root, "tmpfs", 0, "mode=755"); err != nil {
		return fmt.Errorf("mount %s: %w", root, err)
	}
	for _, h := range hierarchies {
		if err := os.Mkdir(h.mountPoint(), 0o755); err != nil {
			return err
		}
		options := strings.Replace(h.controllers, "name=", "none,name=", 1)
		if err := unix.Mount("cgroup", h.mountPoint(), "cgroup", 0, options); err != nil {
			return fmt.Errorf("mount %s: %w", h.mountPoint(), err)
		}
	}
	return nil
}

// mountUnified moves the machine's processes into a leaf, which frees its root to delegate controllers.
func mountUnified() error {
	if err := unix.Mount("cgroup2", root, "cgroup2", 0, ""); err != nil {
		return fmt.Errorf("mount %s: %w", root, err)
	}
	leaf := filepath.Join(root, "system")
	if err := os.Mkdir(leaf, 0o755); err != nil {
		return err
	}
	pids, err := os.ReadFile(filepath.Join(root, "cgroup.procs"))
	if err != nil {
		return err
	}
	for pid := range strings.FieldsSeq(string(pids)) {
		if err := write(leaf, "cgroup.procs", pid); err != nil {
			return err
		}
	}
	return delegate(root)
}

func delegate(dir string) error {
	controllers, err := os.ReadFile(filepath.Join(dir, "cgroup.controllers"))
	if err != nil {
		return err
	}
	for controller := range strings.FieldsSeq(string(controllers)) {
		if err := write(dir, "cgroup.subtree_control", "+"+controller); err != nil {
			return fmt.Errorf("delegate %s (in a container, first move its processes out of %s): %w", controller, dir, err)
		}
	}
	return nil
}

// hierarchy is a v1 hierarchy and the caller's place in it.
type hierarchy struct{ controllers, path string }

func (h hierarchy) mountPoint() string {
	return filepath.Join(root, strings.TrimPrefix(h.controllers, "name="))
}

func ownHierarchies() ([]hierarchy, error) {
	table, err := os.ReadFile("/proc/self/cgroup")
	var hierarchies []hierarchy
	for line := range strings.Lines(string(table)) {
		if fields := strings.SplitN(strings.TrimSpace(line), ":", 3); len(fields) == 3 && fields[1] != "" {
			hierarchies = append(hierarchies, hierarchy{controllers: fields[1], path: fields[2]})
		}
	}
	return hierarchies, err
}

func write(dir, file, value string) error {
	return os.WriteFile(filepath.Join(dir, file), []byte(value), 0o644)
}
