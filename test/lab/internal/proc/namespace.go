package proc

import (
	"errors"
	"fmt"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// InNetwork runs f in the network namespace at path. The sockets that f opens and the processes that it starts
// stay there; the goroutines that it starts are not there.
func InNetwork(path string, f func() error) error {
	return onSpareThread(func() error {
		if err := JoinNetwork(path); err != nil {
			return err
		}
		return f()
	})
}

// JoinNetwork moves the calling thread, which must be locked, into the network namespace at path.
func JoinNetwork(path string) error {
	namespace, err := os.Open(path)
	if err != nil {
		return err
	}
	if err := errors.Join(unix.Setns(int(namespace.Fd()), unix.CLONE_NEWNET), namespace.Close()); err != nil {
		return fmt.Errorf("enter %s: %w", path, err)
	}
	return nil
}

// InPrivateMounts runs f in a mount namespace of its own, so that not even a crash leaves a mount behind.
// Other threads and processes see f's mounts beneath root.
func InPrivateMounts(f func(root string) error) error {
	return onSpareThread(func() error {
		if err := unix.Unshare(unix.CLONE_NEWNS); err != nil {
			return fmt.Errorf("new mount namespace: %w", err)
		}
		if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
			return fmt.Errorf("make mounts private: %w", err)
		}
		return f(fmt.Sprintf("/proc/%d/task/%d/root", os.Getpid(), unix.Gettid()))
	})
}

// onSpareThread runs f on a thread that ends with it.
func onSpareThread(f func() error) error {
	result := make(chan error, 1)
	go func() {
		err := errors.New("the goroutine exited") // as it does when a test calls Fatal
		defer func() { result <- err }()
		runtime.LockOSThread()
		if unix.Gettid() == os.Getpid() {
			// The main thread never ends, and /proc shows its namespaces as the process's. Hold it and take another.
			defer runtime.UnlockOSThread()
			err = onSpareThread(f)
			return
		}
		err = f()
	}()
	return <-result
}
