package disk

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	loopMajor = 7

	ioctlFreeze   = 0xc0045877 // FIFREEZE
	ioctlThaw     = 0xc0045878 // FITHAW
	ioctlShutdown = 0x8004587d // XFS_IOC_GOINGDOWN
	ioctlGrow     = 0x4010586e // XFS_IOC_FSGROWFSDATA

	noLogFlush = 2 // XFS_FSOP_GOING_FLAGS_NOLOGFLUSH
)

// ErrNotMounted means that a directory is not on one of this package's disks.
var ErrNotMounted = errors.New("no disk is mounted")

// Mounted is a mounted disk. Until it is closed it stays mounted, even when its machine dies.
type Mounted struct {
	root   *os.File
	device uint64
}

// Open returns the disk at dir. It refuses any other file system, lest a fault hit the host's.
func Open(dir string) (*Mounted, error) {
	root, err := os.Open(dir)
	if err != nil {
		return nil, errors.Join(ErrNotMounted, err)
	}
	var file, parent unix.Stat_t
	err = errors.Join(unix.Fstat(int(root.Fd()), &file), unix.Fstatat(int(root.Fd()), "..", &parent, 0))
	if err != nil || unix.Major(file.Dev) != loopMajor || file.Dev == parent.Dev {
		return nil, errors.Join(fmt.Errorf("%w at %s", ErrNotMounted, dir), err, root.Close())
	}
	return &Mounted{root: root, device: file.Dev}, nil
}

// With calls f with the disk at dir.
func With(dir string, f func(*Mounted) error) error {
	disk, err := Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(f(disk), disk.Close())
}

// OpenAll returns the disks that are mounted directly beneath dir.
func OpenAll(dir string) []*Mounted {
	entries, _ := os.ReadDir(dir) // a machine that is still booting has none
	var disks []*Mounted
	for _, entry := range entries {
		if disk, err := Open(filepath.Join(dir, entry.Name())); err == nil {
			disks = append(disks, disk)
		}
	}
	return disks
}

// Close lets go of the disk.
func (m *Mounted) Close() error { return m.root.Close() }

// Sync makes all writes so far durable.
func (m *Mounted) Sync() error { return unix.Syncfs(int(m.root.Fd())) }

// Crash drops whatever was not synced, as a power cut does, and releases writers that a Freeze holds.
func (m *Mounted) Crash() error {
	flags := uint32(noLogFlush)
	return errors.Join(m.ioctl("crash", ioctlShutdown, unsafe.Pointer(&flags)), m.Thaw())
}

// Freeze makes writes block until Thaw.
func (m *Mounted) Freeze() error { return m.ioctl("freeze", ioctlFreeze, nil) }

// Thaw ends a Freeze, if there is one.
func (m *Mounted) Thaw() error {
	if err := m.ioctl("thaw", ioctlThaw, nil); !errors.Is(err, unix.EINVAL) {
		return err
	}
	return nil
}

// Grow enlarges the disk's image, then its device, then its file system.
func (m *Mounted) Grow(image string, size int64) error {
	if err := os.Truncate(image, size); err != nil {
		return err
	}
	link, err := os.Readlink(fmt.Sprintf("/sys/dev/block/%d:%d", loopMajor, unix.Minor(m.device)))
	if err != nil {
		return err
	}
	device, err := os.Open(filepath.Join("/dev", filepath.Base(link)))
	if err != nil {
		return err
	}
	if err := errors.Join(unix.IoctlSetInt(int(device.Fd()), unix.LOOP_SET_CAPACITY, 0), device.Close()); err != nil {
		return fmt.Errorf("resize %s: %w", device.Name(), err)
	}
	request := struct {
		blocks       uint64
		inodePercent uint32
	}{uint64(size / blockSize), 25}
	return m.ioctl("grow", ioctlGrow, unsafe.Pointer(&request))
}

func (m *Mounted) ioctl(verb string, request uintptr, argument unsafe.Pointer) error {
	if _, _, errno := unix.Syscall(unix.SYS_IOCTL, m.root.Fd(), request, uintptr(argument)); errno != 0 {
		return &os.PathError{Op: verb, Path: m.root.Name(), Err: errno}
	}
	return nil
}
