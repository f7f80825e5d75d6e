// Package tools finds, fetches or builds the programs that a lab runs, once, into a cache.
package tools

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/quorate-io/quorate/test/lab/internal/flock"
)

// inCache calls f with the path of a cache entry, which no other process touches meanwhile.
func inCache(entry string, f func(dir string) error) (string, error) {
	dir, err := cachePath(entry)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return "", err
	}
	return dir, flock.Hold(dir+".lock", func() error { return f(dir) })
}

func cachePath(entry string) (string, error) {
	if dir := os.Getenv("QUORATE_CACHE"); dir != "" {
		return filepath.Abs(filepath.Join(dir, entry))
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("set QUORATE_CACHE: %w", err)
	}
	return filepath.Join(dir, "quorate", entry), nil
}

// goTool runs the go command in dir, set up to build static programs.
func goTool(ctx context.Context, dir string, args ...string) error {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off")
	return Run(cmd)
}

// Run runs cmd to its end. An error carries what the program printed.
func Run(cmd *exec.Cmd) error {
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", filepath.Base(cmd.Path), err, strings.TrimSpace(string(output)))
	}
	return nil
}

func holds(dir string, names ...string) bool {
	for _, name := range names {
		if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
			return false
		}
	}
	return true
}
