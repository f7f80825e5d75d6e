package lab

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/quorate-io/quorate/test/lab/internal/flock"
	"github.com/quorate-io/quorate/test/lab/internal/proc"
)

// Down stops the lab and deletes all that it held. It does nothing to a lab that is gone.
func (l *Lab) Down() error {
	defer l.release()
	if _, err := os.Stat(l.dir); errors.Is(err, os.ErrNotExist) {
		return nil
	}
	ctx := context.Background()
	return l.exclusively(func() error {
		// The directory says which machines there are, even when the lab died half made.
		entries, _ := os.ReadDir(l.path("machines"))
		var machines []machine
		for _, entry := range entries {
			machines = append(machines, machine{lab: l, name: entry.Name()})
		}
		if err := l.powerOff(ctx, machines); err != nil {
			return err
		}
		if keeper, err := l.keeper(); err == nil && keeper.PID != os.Getpid() {
			if err := errors.Join(keeper.Kill(), awaitEnd(ctx, "the keeper", keeper)); err != nil {
				return err
			}
		}
		return os.RemoveAll(l.dir)
	})
}

// Sweep deletes what is left of labs that died, as in a crash of the host. Up does so too.
func Sweep() error {
	if _, err := os.Stat(labsDir); errors.Is(err, os.ErrNotExist) {
		return nil
	}
	return flock.Hold(filepath.Join(labsDir, ".lock"), sweep)
}

func sweep() error {
	entries, err := os.ReadDir(labsDir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		l := at(filepath.Join(labsDir, entry.Name()))
		if _, err := l.keeper(); err == nil || !entry.IsDir() {
			continue
		}
		if err := l.Down(); err != nil {
			return fmt.Errorf("sweep the dead lab %s: %w", entry.Name(), err)
		}
	}
	return nil
}

func awaitEnd(ctx context.Context, name string, p proc.Process) error {
	return await(ctx, name+" to stop", func(context.Context) error {
		if p.Running() {
			return fmt.Errorf("process %d still runs", p.PID)
		}
		return nil
	})
}
