package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
)

const chartSource = "config"

func (r release) chart() string { return "dist/quorate-" + r.version + ".tgz" }

// writeManifests packs the chart, and renders every plain manifest from that.
func writeManifests(r release) error {
	if _, err := r.helm("package", chartSource, "--destination=dist", "--version="+r.version, "--app-version="+r.version); err != nil {
		return err
	}
	namespace, err := os.ReadFile(chartSource + "/namespace.yaml")
	return errors.Join(err,
		r.render("dist/install.yaml", namespace),
		r.render("dist/monitoring.yaml", nil, "--show-only=templates/monitoring.yaml", "--set=monitoring.enabled=true"),
		r.render("dist/coreos-crds.yaml", nil, "--show-only=templates/crds.yaml", "--set=crds.coreos=true,crds.install=false"),
	)
}

func (r release) render(target string, preamble []byte, flags ...string) error {
	manifest, err := r.helm(append([]string{"template", "quorate", r.chart(), "--namespace=quorate-system"}, flags...)...)
	if err != nil {
		return err
	}
	return os.WriteFile(target, append(preamble, manifest...), 0o644)
}

func (r release) helm(args ...string) ([]byte, error) {
	var complaint bytes.Buffer
	helm := exec.Command(r.helmProgram, args...)
	helm.Stderr = &complaint
	output, err := helm.Output()
	if err != nil {
		return nil, fmt.Errorf("helm %s: %w: %s", args[0], err, complaint.Bytes())
	}
	return output, nil
}
