// Command dist builds a release into dist/: the image, the plugin, the chart and the manifests. With -push it builds the
// chart, and pushes the image for several architectures. It runs from the root of the repository, and needs no container runtime.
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
	version     string
	helmProgram string
}

func main() {
	log.SetFlags(0)
	version := flag.String("version", "", "the release, such as 0.1.0")
	arches := flag.String("arch", runtime.GOARCH, "the image's architecture; with -push, several with commas between")
	push := flag.String("push", "", "the name under which the image is pushed, in place of an archive. Its name with the digest is printed")
	helm := flag.String("helm", "helm", "Helm's program")
	flag.Parse()

	if err := run(release{version: strings.TrimPrefix(*version, "v"), helmProgram: *helm}, *arches, *push); err != nil {
		log.Fatal("dist: ", err)
	}
}

func run(r release, arches, push string) error {
	if !semver.MatchString(r.version) {
		return fmt.Errorf("the version %q is not a release such as 0.1.0", r.version)
	}
	if err := os.MkdirAll("dist", 0o755); err != nil {
		return err
	}
	if err := writeManifests(r); err != nil {
		return err
	}
	if push != "" {
		return pushImage(r, push, strings.Split(arches, ","))
	}
	if err := r.compile("dist", nil, "./cmd/kubectl-quorate"); err != nil {
		return err
	}
	return writeImage(r, arches)
}
