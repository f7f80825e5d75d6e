package tools

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
)

const fetchedMarker = ".fetched" // an interrupted fetch leaves none

var errNoConda = errors.New("put it on PATH, or install micromamba, mamba or conda to have it fetched")

// fetchOnce fills a cache entry, unless that was done, and returns its directory.
func fetchOnce(entry string, progress io.Writer, fetch func(dir string) error) (string, error) {
	return inCache(entry, func(dir string) error {
		if holds(dir, fetchedMarker) {
			return nil
		}
		_, _ = fmt.Fprintf(progress, "fetching %s into %s\n", entry, dir)
		if err := os.RemoveAll(dir); err != nil {
			return err
		}
		if err := fetch(dir); err != nil {
			return fmt.Errorf("%s: %w", entry, err)
		}
		return os.WriteFile(filepath.Join(dir, fetchedMarker), nil, 0o644)
	})
}

func fromConda(ctx context.Context, entry string, progress io.Writer, packages ...string) (string, error) {
	return fetchOnce(entry, progress, func(dir string) error {
		conda, err := findConda()
		if err != nil {
			return err
		}
		args := []string{"create", "--yes", "--quiet", "--prefix", dir, "--override-channels", "--channel", "conda-forge"}
		return Run(exec.CommandContext(ctx, conda, append(args, packages...)...))
	})
}

func findConda() (string, error) {
	for _, program := range []string{"micromamba", "mamba", "conda"} {
		if path, err := exec.LookPath(program); err == nil {
			return path, nil
		}
	}
	return "", errNoConda
}
