package oci_test

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/quorate-io/quorate/internal/oci"
)

func write(t *testing.T, modified time.Time) string {
	t.Helper()
	program, archive := filepath.Join(t.TempDir(), "program"), filepath.Join(t.TempDir(), "image.tar")
	image := oci.Image{
		Ref:        "example.com/program:v1",
		Arch:       "arm64",
		Files:      []oci.File{{Path: "/usr/bin/program", Source: program}},
		Entrypoint: []string{"/usr/bin/program"},
		User:       "1000",
	}
	err := errors.Join(os.WriteFile(program, []byte("code"), 0o600), os.Chtimes(program, modified, modified), image.WriteArchive(archive))
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

func TestArchiveHoldsTheImage(t *testing.T) {
	image, err := tarball.ImageFromPath(write(t, time.Now()), nil)
	if err != nil {
		t.Fatal(err)
	}
	config, err := image.ConfigFile()
	if err != nil {
		t.Fatal(err)
	}
	if config.Architecture != "arm64" || config.Config.User != "1000" || len(config.Config.Entrypoint) != 1 {
		t.Errorf("config is %+v", config)
	}
	var names []string
	for files := tar.NewReader(mutate.Extract(image)); ; {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		if header.Mode != 0o755 {
			t.Errorf("%s has mode %o", header.Name, header.Mode)
		}
		names = append(names, filepath.Clean(header.Name))
	}
	if want := []string{"usr", "usr/bin", "usr/bin/program"}; !slices.Equal(names, want) {
		t.Errorf("the image holds %v, want %v", names, want)
	}
}

func TestArchiveIsReproducible(t *testing.T) {
	first, err1 := os.ReadFile(write(t, time.Unix(1, 0)))
	second, err2 := os.ReadFile(write(t, time.Now()))
	if err := errors.Join(err1, err2); err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(first, second) {
		t.Error("two builds of one image differ")
	}
}
