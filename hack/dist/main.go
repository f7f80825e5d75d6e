// Command dist builds a release into dist/: the image and the manifests that install it.
// It runs from the root of the repository, and needs no container runtime.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"runtime"
	"strings"
)

const repository = "ghcr.io/quorate-io/quorate"

var semver = regexp.MustCompile(`^\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?$`)

// release is what is being built.
type release struct {
	version string
	arch    string
}

func (r release) image() string { return repository + ":v" + r.version }

func main() {
	log.SetFlags(0)
	version := flag.String("version", "", "the release, such as 0.1.0")
	arch := flag.String("arch", runtime.GOARCH, "the image's architecture")
	flag.Parse()

	if err := run(release{version: strings.TrimPrefix(*version, "v"), arch: *arch}); err != nil {
		log.Fatal("dist: ", err)
	}
}

func run(r release) error {
	if !semver.MatchString(r.version) {
		return fmt.Errorf("the version %q is not a release such as 0.1.0", r.version)
	}
	if err := os.MkdirAll("dist", 0o755); err != nil {
		return err
	}
	if err := writeManifests(r); err != nil {
		return err
	}
	if err := writeImage(r); err != nil {
		return err
	}
	fmt.Println("dist/ holds", r.image())
	return nil
}
