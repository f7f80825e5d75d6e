// Package disk makes disks out of sparse files: they fill up, grow, stall and lose power.
// They hold XFS, which unlike ext4 grows online without CAP_SYS_RESOURCE.
package disk

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/quorate-io/quorate/test/lab/internal/tools"
)

// MinSize is the size of the smallest file system that mkfs.xfs makes.
const MinSize = 300 << 20

const blockSize = 4096

// prototype tells mkfs.xfs to add the lost+found that a fresh cloud disk has.
const prototype = "unused\n0 0\nd--755 0 0\nlost+found d--700 0 0\n$\n$\n"

// ErrBusy means that a disk is mounted elsewhere.
var ErrBusy = errors.New("the disk is mounted elsewhere")

// Create makes a formatted disk at image, unless there is one.
func Create(ctx context.Context, image string, size int64) error {
	if _, err := os.Stat(image); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	partial := image + ".partial"
	if err := errors.Join(os.WriteFile(partial, nil, 0o600), os.Truncate(partial, size)); err != nil {
		return err
	}
	mkfs := exec.CommandContext(ctx, "mkfs.xfs", "-q", "-b", fmt.Sprint("size=", blockSize), "-p", "/dev/stdin", partial)
	protofile, err := memoryFile(prototype)
	if err != nil {
		return err
	}
	mkfs.Stdin = protofile
	if err := errors.Join(tools.Run(mkfs), protofile.Close()); err != nil {
		return err
	}
	return os.Rename(partial, image)
}

// memoryFile stands in for a pipe where the reader asks for the size first.
func memoryFile(content string) (*os.File, error) {
	fd, err := unix.MemfdCreate("prototype", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), "prototype")
	if _, err := strings.NewReader(content).WriteTo(file); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// Mount mounts image at dir, or returns ErrBusy.
//
// The loop device keeps the locked file open, and clears itself with its last mount. So the kernel sees to it that
// a disk is in one place at a time, and that it is free once the machine that had it is dead.
func Mount(image, dir string) (err error) {
	file, err := os.OpenFile(image, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	if err := unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB); errors.Is(err, unix.EWOULDBLOCK) {
		return ErrBusy
	} else if err != nil {
		return fmt.Errorf("lock %s: %w", image, err)
	}
	device, err := attach(file)
	if err != nil {
		return fmt.Errorf("attach %s to a loop device: %w", image, err)
	}
	defer func() { err = errors.Join(err, device.Close()) }()
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	if err := unix.Mount(device.Name(), dir, "xfs", 0, "nouuid"); err != nil {
		return fmt.Errorf("mount %s: %w", image, err)
	}
	return nil
}

func attach(file *os.File) (*os.File, error) {
	control, err := os.Open("/dev/loop-control")
	if err != nil {
		return nil, err
	}
	defer func() { _ = control.Close() }()
	config := unix.LoopConfig{Fd: uint32(file.Fd()), Info: unix.LoopInfo64{Flags: unix.LO_FLAGS_AUTOCLEAR}}
	for {
		number, err := unix.IoctlRetInt(int(control.Fd()), unix.LOOP_CTL_GET_FREE)
		if err != nil {
			return nil, err
		}
		device, err := os.OpenFile(fmt.Sprint("/dev/loop", number), os.O_RDWR, 0)
		if err != nil {
			return nil, err
		}
		if err = unix.IoctlLoopConfigure(int(device.Fd()), &config); err == nil {
			return device, nil
		}
		_ = device.Close()
		if !errors.Is(err, unix.EBUSY) { // otherwise another process took the device first
			return nil, err
		}
	}
}
