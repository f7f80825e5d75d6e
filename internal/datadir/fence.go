package datadir

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// The tombstone is an empty file, so that it fits on a full volume.
func (v Volume) tombstonePath() string { return filepath.Join(v.Root, "fenced") }

// Fence puts a synced tombstone beside this member's data, and fails if the volume holds none.
func (v Volume) Fence() error {
	m, err := v.read()
	if err != nil {
		return err
	}
	if m.Owner != v.Owner || !m.Sealed {
		return errors.New("the volume does not hold this member's data")
	}
	if err := os.WriteFile(v.tombstonePath(), nil, 0o660); err != nil {
		return err
	}
	return errors.Join(sync(v.tombstonePath()), sync(v.Root))
}

func (v Volume) fenced() (bool, error) {
	_, err := os.Lstat(v.tombstonePath())
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}
