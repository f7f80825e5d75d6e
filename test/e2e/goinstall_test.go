//go:build e2e

package e2e

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"

	"github.com/quorate-io/quorate/test/rig"
)

// The last commit is published as a release to a proxy on disk, and all else comes from the module cache.
// By version, go install refuses what it takes from a checkout, such as a replace or a file that is left out of the module.
func TestGoInstallsThePlugin(t *testing.T) {
	needLab(t)
	takeSeat(t)
	release, dir := module.Version{Path: "github.com/quorate-io/quorate", Version: "v0.999.0"}, t.TempDir()
	publish(t, release, filepath.Join(dir, "proxy"))
	cached := filepath.Join(outputOf(t, nil, "go", "env", "GOMODCACHE"), "cache", "download")

	outputOf(t, []string{
		"GOPROXY=file://" + filepath.Join(dir, "proxy") + ",file://" + cached, "GOSUMDB=off", "GOTOOLCHAIN=local",
		"GOMODCACHE=" + filepath.Join(dir, "modules"), "GOFLAGS=-modcacherw -trimpath", "GOBIN=" + dir,
	}, "go", "install", release.Path+"/cmd/kubectl-quorate@latest")

	wantMention(t, outputOf(t, nil, filepath.Join(dir, "kubectl-quorate"), "--version"), release.Version)
}

func publish(t *testing.T, release module.Version, proxy string) {
	t.Helper()
	var archive bytes.Buffer
	versions := filepath.Join(proxy, release.Path, "@v")
	write := func(name string, contents []byte) error {
		return os.WriteFile(filepath.Join(versions, name), contents, 0o600)
	}
	goMod := outputOf(t, nil, "git", "show", "HEAD:go.mod")
	if err := errors.Join(
		os.MkdirAll(versions, 0o700),
		zip.CreateFromVCS(&archive, release, rig.Path("."), "HEAD", ""),
		write("list", []byte(release.Version)),
		write(release.Version+".info", []byte(`{"Version":"`+release.Version+`"}`)),
		write(release.Version+".mod", []byte(goMod+"\n")),
		write(release.Version+".zip", archive.Bytes()),
	); err != nil {
		t.Fatal(err)
	}
}

func outputOf(t *testing.T, variables []string, program string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	command.Env = append(os.Environ(), variables...)
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", program, args, err, output)
	}
	return strings.TrimSpace(string(output))
}
