package lab

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/quorate-io/quorate/test/lab/internal/disk"
)

// driverName is the FlexVolume driver behind every volume. A kubelet runs it as a program for each mount and
// unmount, so unlike a CSI plugin it needs no daemon, and no registration after a boot.
const driverName = "lab.invalid/" + string(roleDriver)

func (m machine) installDriver() error {
	dir := m.path("plugins", strings.ReplaceAll(driverName, "/", "~"))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if err := os.Symlink(m.lab.program(), filepath.Join(dir, string(roleDriver))); !errors.Is(err, os.ErrExist) {
		return err
	}
	return nil
}

type driverReply struct {
	Status       string              `json:"status"`
	Message      string              `json:"message,omitempty"`
	Capabilities *driverCapabilities `json:"capabilities,omitempty"`
}

type driverCapabilities struct {
	Attach           bool `json:"attach"`
	FSGroup          bool `json:"fsGroup"`
	RequiresFSResize bool `json:"requiresFSResize"`
}

// drive answers one call from a kubelet.
func (l *Lab) drive(args []string) error {
	reply := driverReply{Status: "Success"}
	var err error
	switch {
	case len(args) == 1 && args[0] == "init":
		reply.Capabilities = &driverCapabilities{FSGroup: true}
	case len(args) == 3 && args[0] == "mount":
		err = l.volumeAt(args[1]).publish(args[1])
	case len(args) == 2 && args[0] == "unmount":
		err = l.volumeAt(args[1]).unpublish(args[1])
	default:
		reply.Status = "Not supported"
	}
	if err != nil {
		reply = driverReply{Status: "Failure", Message: err.Error()}
	}
	return json.NewEncoder(os.Stdout).Encode(reply)
}

// volumeAt relies on the kubelet naming a pod's directory for a volume after the PersistentVolume.
func (l *Lab) volumeAt(podDir string) *Volume { return &Volume{lab: l, name: filepath.Base(podDir)} }

// publish mounts the volume on this node, once, and binds it into a pod's directory.
// It waits while another node has the volume, as the kubelet's own retries soon come minutes apart.
func (v *Volume) publish(podDir string) error {
	var failure error
	err := await(context.Background(), "volume "+v.name, func(context.Context) error {
		failure = v.locked(func() error {
			if !isDisk(v.mountPoint()) {
				if err := disk.Mount(v.image(), v.mountPoint()); err != nil {
					return err
				}
			}
			return errors.Join(os.MkdirAll(podDir, 0o750), bind(v.mountPoint(), podDir))
		})
		if errors.Is(failure, disk.ErrBusy) {
			return failure
		}
		return nil
	})
	return cmp.Or(err, failure)
}

// unpublish takes the volume from a pod, and frees it if no other pod on this node has it.
func (v *Volume) unpublish(podDir string) error {
	return v.locked(func() error {
		if isDisk(podDir) {
			if err := unix.Unmount(podDir, unix.MNT_DETACH); err != nil {
				return fmt.Errorf("unmount %s: %w", podDir, err)
			}
		}
		podDirs, err := filepath.Glob(filepath.Join("/var/lib/kubelet/pods/*/volumes/*", v.name))
		if err != nil || slices.ContainsFunc(podDirs, isDisk) || !isDisk(v.mountPoint()) {
			return err
		}
		// Unmounted while frozen, a disk would stay in the kernel with no path left to thaw it by.
		if err := disk.With(v.mountPoint(), (*disk.Mounted).Thaw); err != nil {
			return err
		}
		return unix.Unmount(v.mountPoint(), unix.MNT_DETACH)
	})
}

func isDisk(dir string) bool { return disk.With(dir, func(*disk.Mounted) error { return nil }) == nil }
