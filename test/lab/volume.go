package lab

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/test/lab/internal/disk"
	"github.com/quorate-io/quorate/test/lab/internal/flock"
	"github.com/quorate-io/quorate/test/lab/internal/proc"
)

// Volume is the disk behind a claim. It stays usable while the control plane is off.
type Volume struct {
	lab  *Lab
	name string // of the PersistentVolume
	home string // the node of a local volume
}

// Volume returns the volume that a claim is bound to. The control plane must be on.
func (l *Lab) Volume(ctx context.Context, namespace, claim string) (*Volume, error) {
	pvc, err := l.client.CoreV1().PersistentVolumeClaims(namespace).Get(ctx, claim, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	if pvc.Spec.VolumeName == "" {
		return nil, fmt.Errorf("claim %s/%s has no volume yet", namespace, claim)
	}
	pv, err := l.client.CoreV1().PersistentVolumes().Get(ctx, pvc.Spec.VolumeName, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	if !provisionedHere(pv) {
		return nil, fmt.Errorf("volume %s is not one of the lab's", pv.Name)
	}
	return &Volume{lab: l, name: pv.Name, home: pv.Labels[corev1.LabelHostname]}, nil
}

// Node returns the node of a local volume. For a network volume it returns the node that has it mounted, if any.
func (v *Volume) Node() string {
	if v.home != "" {
		return v.home
	}
	node, _ := v.locate()
	return node
}

// Edit calls f with a path of the volume's root, whether its node is on or off, and syncs what f wrote.
// The path leads through /proc, so f must not resolve its symbolic links.
func (v *Volume) Edit(f func(root string) error) error {
	return v.withDisk(func(root string, d *disk.Mounted) error { return errors.Join(f(root), d.Sync()) })
}

// Wipe leaves the volume as a fresh disk, but for the owner and mode of its root.
func (v *Volume) Wipe() error {
	return v.Edit(func(root string) error {
		entries, err := os.ReadDir(root)
		for _, entry := range entries {
			err = errors.Join(err, os.RemoveAll(filepath.Join(root, entry.Name())))
		}
		return errors.Join(err, os.Mkdir(filepath.Join(root, "lost+found"), 0o700))
	})
}

// Freeze makes writes to a mounted volume block until thaw is called, or the volume leaves its node or loses power.
func (v *Volume) Freeze() (thaw func() error, err error) {
	thaw = func() error {
		if _, root := v.locate(); root != "" {
			return disk.With(root, (*disk.Mounted).Thaw)
		}
		return nil
	}
	return thaw, v.locked(func() error {
		_, root := v.locate()
		if root == "" {
			return fmt.Errorf("volume %s is not mounted on any node", v.name)
		}
		return disk.With(root, (*disk.Mounted).Freeze)
	})
}

func (v *Volume) grow(size int64) error {
	return v.withDisk(func(_ string, d *disk.Mounted) error { return d.Grow(v.image(), size) })
}

// withDisk calls f with the volume where a node has mounted it, or else mounts it for the duration.
func (v *Volume) withDisk(f func(root string, d *disk.Mounted) error) error {
	use := func(root string) error { return disk.With(root, func(d *disk.Mounted) error { return f(root, d) }) }
	return v.locked(func() error {
		if _, root := v.locate(); root != "" {
			return use(root)
		}
		return proc.InPrivateMounts(func(root string) error {
			dir := v.lab.path("mnt")
			// The kernel takes a moment to release the disk of a node that has just died.
			err := await(context.Background(), "volume "+v.name, func(context.Context) error { return disk.Mount(v.image(), dir) })
			if err != nil {
				return err
			}
			return errors.Join(use(root+dir), unix.Unmount(dir, unix.MNT_DETACH))
		})
	})
}

// locate returns the node that has the volume mounted and a path to it there, or nothing.
func (v *Volume) locate() (node, root string) {
	for _, m := range v.lab.machines()[1:] {
		if first, on := m.init(); on && isDisk(first.Path(v.mountPoint())) {
			return m.name, first.Path(v.mountPoint())
		}
	}
	return "", ""
}

// locked keeps every node from mounting or unmounting the volume during f.
func (v *Volume) locked(f func() error) error { return flock.Hold(v.image()+".lock", f) }

func (v *Volume) image() string      { return v.lab.path("volumes", v.name+".img") }
func (v *Volume) mountPoint() string { return filepath.Join(disksDir, v.name) }
