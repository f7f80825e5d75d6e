// Package oci packs static programs into container images without Docker.
// The same input and toolchain always give the same bytes.
package oci

import (
	"archive/tar"
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// File is a program in an image. It belongs to root and has mode 0755.
type File struct {
	Path   string // in the image
	Source string // on the host
}

// Image is a Linux image of one layer and no base.
type Image struct {
	Ref        string
	Arch       string // a GOARCH; empty means the host's
	Files      []File
	Entrypoint []string
	User       string
	Labels     map[string]string
	// Compress makes the archive a third of the size, and slower to write and to load.
	Compress bool
}

// WriteArchive writes the image in the form that "ctr images import" and "docker load" read.
func (i Image) WriteArchive(path string) error {
	tag, err := name.NewTag(i.Ref)
	if err != nil {
		return fmt.Errorf("image %q: %w", i.Ref, err)
	}
	image, err := i.build()
	if err != nil {
		return fmt.Errorf("build image %s: %w", i.Ref, err)
	}
	if err := tarball.WriteToFile(path, tag, image); err != nil {
		return fmt.Errorf("write image %s: %w", i.Ref, err)
	}
	return nil
}

// Push puts the images, one for each architecture, under one name, and returns their digest. It logs in as Docker would.
func Push(ref string, images []Image, options ...remote.Option) (digest string, err error) {
	tag, err := name.NewTag(ref)
	if err != nil {
		return "", fmt.Errorf("image %q: %w", ref, err)
	}
	index := mutate.IndexMediaType(empty.Index, types.DockerManifestList)
	for _, i := range images {
		image, err := i.build()
		if err != nil {
			return "", fmt.Errorf("build image %s: %w", ref, err)
		}
		platform := &v1.Platform{OS: "linux", Architecture: cmp.Or(i.Arch, runtime.GOARCH)}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: platform}})
	}
	if err := remote.WriteIndex(tag, index, append(options, remote.WithAuthFromKeychain(authn.DefaultKeychain))...); err != nil {
		return "", fmt.Errorf("push %s: %w", ref, err)
	}
	sum, err := index.Digest()
	return sum.String(), err
}

func (i Image) build() (v1.Image, error) {
	layer, err := pack(i.Files)
	if err != nil {
		return nil, err
	}
	base, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS:           "linux",
		Architecture: cmp.Or(i.Arch, runtime.GOARCH),
		RootFS:       v1.RootFS{Type: "layers"},
		Config: v1.Config{
			Entrypoint: i.Entrypoint,
			Env:        []string{"PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"},
			User:       i.User,
			Labels:     i.Labels,
		},
	})
	if err != nil {
		return nil, err
	}
	plain := static.NewLayer(layer, types.DockerUncompressedLayer)
	if !i.Compress {
		return mutate.AppendLayers(base, plain)
	}
	compressed, err := tarball.LayerFromOpener(plain.Uncompressed, tarball.WithCompressedCaching)
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(base, compressed)
}

// pack returns a tar archive of the files and the directories above them.
func pack(files []File) ([]byte, error) {
	var layer bytes.Buffer
	archive := tar.NewWriter(&layer)
	for _, dir := range parents(files) {
		if err := archive.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: dir + "/", Mode: 0o755}); err != nil {
			return nil, err
		}
	}
	for _, file := range files {
		content, err := os.ReadFile(file.Source)
		if err != nil {
			return nil, err
		}
		if err := archive.WriteHeader(&tar.Header{Name: file.name(), Mode: 0o755, Size: int64(len(content))}); err != nil {
			return nil, err
		}
		if _, err := archive.Write(content); err != nil {
			return nil, err
		}
	}
	if err := archive.Close(); err != nil {
		return nil, err
	}
	return layer.Bytes(), nil
}

func parents(files []File) []string {
	var dirs []string
	for _, file := range files {
		for dir := path.Dir(file.name()); dir != "."; dir = path.Dir(dir) {
			dirs = append(dirs, dir)
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

func (f File) name() string { return strings.TrimPrefix(path.Clean("/"+f.Path), "/") }
