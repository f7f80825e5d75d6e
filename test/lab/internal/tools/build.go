package tools

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
)

var (
	etcdVersion   = regexp.MustCompile(`^3\.\d+\.\d+(-[a-z0-9.]+)?$`)
	beforeModules = regexp.MustCompile(`^3\.[0-4]\.\d+$`)
)

// Etcd returns the path of a static etcd server, such as version "3.6.17". One before 3.5 is no module, and is conda-forge's.
func Etcd(ctx context.Context, version string, progress io.Writer) (string, error) {
	if beforeModules.MatchString(version) {
		dir, err := fromConda(ctx, "etcd-"+version, progress, "etcd="+version)
		return filepath.Join(dir, "bin", "etcd"), err
	}
	return buildEtcd(ctx, "etcd", "go.etcd.io/etcd/server/v3", version, progress)
}

// EtcdTool returns the path of a static etcdctl or etcdutl, which lies beside the server of its version.
func EtcdTool(ctx context.Context, name, version string, progress io.Writer) (string, error) {
	return buildEtcd(ctx, name, "go.etcd.io/etcd/"+name+"/v3", version, progress)
}

// buildEtcd gives each version a scratch module, so that it gets the dependencies it was released with.
func buildEtcd(ctx context.Context, program, module, version string, progress io.Writer) (string, error) {
	if !etcdVersion.MatchString(version) {
		return "", fmt.Errorf("%q is not an etcd version such as 3.6.17", version)
	}
	dir, err := inCache("etcd-"+version, func(dir string) error {
		if holds(dir, program) {
			return nil
		}
		_, _ = fmt.Fprintf(progress, "building %s %s into %s\n", program, version, dir)
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return err
		}
		if !holds(dir, "go.mod") {
			if err := goTool(ctx, dir, "mod", "init", "scratch"); err != nil {
				return err
			}
		}
		if err := goTool(ctx, dir, "get", module+"@v"+version); err != nil {
			return err
		}
		partial := filepath.Join(dir, program+".partial")
		if err := goTool(ctx, dir, "build", "-mod=mod", "-buildvcs=false", "-ldflags=-s", "-o", partial, module); err != nil {
			return err
		}
		return os.Rename(partial, filepath.Join(dir, program))
	})
	return filepath.Join(dir, program), err
}

// InstallLab builds the programs "lab" and "pause" from this source tree and copies them into dir,
// where a later build cannot change them under a running lab.
func InstallLab(ctx context.Context, dir string) error {
	const commands = "github.com/quorate-io/quorate/test/lab/cmd/"
	_, err := inCache("bin", func(bin string) error {
		err := goTool(ctx, sourceDir(), "build", "-buildvcs=false", "-ldflags=-s", "-o", bin+"/", commands+"lab", commands+"pause")
		if err != nil {
			return err
		}
		return os.CopyFS(dir, os.DirFS(bin))
	})
	return err
}

// sourceDir returns a directory in this module: the one compiled from if it is there, or else the current one.
func sourceDir() string {
	if _, file, _, ok := runtime.Caller(0); ok && holds(file, ".") {
		return filepath.Dir(file)
	}
	return "."
}
