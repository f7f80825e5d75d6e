package tools

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
)

// azuriteVersion is the last that runs on Node.js 20.
const azuriteVersion = "3.35.0"

// Packaged returns the path of a program on PATH, or else fetches it as the named package of conda-forge.
func Packaged(ctx context.Context, program, pkg string, progress io.Writer) (string, error) {
	if path, err := exec.LookPath(program); err == nil {
		return path, nil
	}
	dir, err := fromConda(ctx, pkg, progress, pkg)
	return filepath.Join(dir, "bin", program), err
}

// Azurite returns the command line of Microsoft's emulator of Azure Blob, which it installs with npm.
func Azurite(ctx context.Context, progress io.Writer) ([]string, error) {
	npm, err := Packaged(ctx, "npm", "nodejs", progress)
	if err != nil {
		return nil, err
	}
	dir, err := fetchOnce("azurite-"+azuriteVersion, progress, func(dir string) error {
		install := exec.CommandContext(ctx, npm, "install", "--prefix", dir, "--no-audit", "--no-fund", "--ignore-scripts", "azurite@"+azuriteVersion)
		install.Env = append(os.Environ(), "PATH="+filepath.Dir(npm)+":"+os.Getenv("PATH"))
		return Run(install)
	})
	return []string{filepath.Join(filepath.Dir(npm), "node"), filepath.Join(dir, "node_modules", ".bin", "azurite-blob")}, err
}
