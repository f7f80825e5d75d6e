package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/quorate-io/quorate/internal/oci"
)

const (
	archive = "dist/image.tar"
	// stamp holds the fingerprint of the archive, which is slow to compress and so is kept while that stands.
	stamp = "dist/.image.sum"
)

// image compiles the programs for one architecture.
func (r release) image(arch string) (oci.Image, error) {
	programs := filepath.Join("bin", "linux-"+arch)
	err := r.compile(programs, []string{"GOOS=linux", "GOARCH=" + arch}, "./cmd/quorate", "./cmd/quorate-agent", "./cmd/quorate-backup")
	return oci.Image{
		Ref:  repository + ":v" + r.version,
		Arch: arch,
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
	}, err
}

// pushImage prints the digest too, so that a tag which is pushed again still rolls the operator out.
func pushImage(r release, name string, arches []string) (err error) {
	if !strings.Contains(path.Base(name), ":") {
		name += ":v" + r.version
	}
	images := make([]oci.Image, len(arches))
	for i, arch := range arches {
		log.Println("building for", arch)
		if images[i], err = r.image(arch); err != nil {
			return err
		}
	}
	log.Println("pushing", name)
	digest, err := oci.Push(name, images)
	if err == nil {
		fmt.Println(name + "@" + digest)
	}
	return err
}

func writeImage(r release, arch string) error {
	image, err := r.image(arch)
	if err != nil {
		return err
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
func (r release) compile(dir string, platform []string, programs ...string) error {
	flags := []string{"build", "-o", dir + "/", "-tags", "disable_grpc_modules", "-ldflags", "-s -w -X main.version=" + r.version}
	build := exec.Command("go", append(flags, programs...)...)
	build.Env, build.Stderr = append(append(os.Environ(), "CGO_ENABLED=0"), platform...), os.Stderr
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
