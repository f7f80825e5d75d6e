package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/quorate-io/quorate/internal/oci"
)

const (
	archive = "dist/image.tar"
	// stamp holds the fingerprint of the archive, which is slow to compress and so is kept while that stands.
	stamp = "dist/.image.sum"
)

func writeImage(r release) error {
	programs := filepath.Join("bin", "linux-"+r.arch)
	if err := compile(r, programs); err != nil {
		return err
	}
	image := oci.Image{
		Ref:  r.image(),
		Arch: r.arch,
		Files: []oci.File{
			{Path: "/quorate", Source: filepath.Join(programs, "quorate")},
			{Path: "/quorate-agent", Source: filepath.Join(programs, "quorate-agent")},
			{Path: "/quorate-backup", Source: filepath.Join(programs, "quorate-backup")},
		},
		Entrypoint: []string{"/quorate"},
		User:       "65532:65532",
		Compress:   true,
		Labels: map[string]string{
			"org.opencontainers.image.title":    "quorate",
			"org.opencontainers.image.version":  r.version,
			"org.opencontainers.image.source":   "https://github.com/quorate-io/quorate",
			"org.opencontainers.image.licenses": "Apache-2.0",
		},
	}
	sum, err := fingerprint(image)
	if err != nil || isCurrent(sum) {
		return err
	}
	if err := os.RemoveAll(stamp); err != nil {
		return err
	}
	if err := image.WriteArchive(archive); err != nil {
		return err
	}
	return os.WriteFile(stamp, sum, 0o644)
}

// compile builds the static programs into dir, where go build leaves them alone while they are current.
// The tag leaves out the gRPC side of Google's SDK, which is not used.
func compile(r release, dir string) error {
	build := exec.Command("go", "build", "-o", dir+"/", "-tags", "disable_grpc_modules", "-ldflags", "-s -w -X main.version="+r.version,
		"./cmd/quorate", "./cmd/quorate-agent", "./cmd/quorate-backup")
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux", "GOARCH="+r.arch)
	build.Stdout, build.Stderr = os.Stdout, os.Stderr
	if err := build.Run(); err != nil {
		return fmt.Errorf("go build: %w", err)
	}
	return nil
}

// fingerprint covers an image's description and the contents of its files.
func fingerprint(image oci.Image) ([]byte, error) {
	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode(image); err != nil {
		return nil, err
	}
	for _, file := range image.Files {
		contents, err := os.ReadFile(file.Source)
		if err != nil {
			return nil, err
		}
		hash.Write(contents)
	}
	return fmt.Appendf(nil, "%x\n", hash.Sum(nil)), nil
}

func isCurrent(sum []byte) bool {
	if _, err := os.Stat(archive); err != nil {
		return false
	}
	last, err := os.ReadFile(stamp)
	return err == nil && bytes.Equal(last, sum)
}
