// Command docs writes the generated parts of the manual under a root: the API's page from the CRDs there, and the benchmarks' chart.
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: docs ROOT")
	}
	root := os.Args[1]
	api, apiErr := describeAPI(filepath.Join(root, "config", "crd"))
	chart, chartErr := drawChart("docs/benchmarks.md")
	if err := errors.Join(apiErr, chartErr, os.MkdirAll(filepath.Join(root, "docs"), 0o755)); err != nil {
		log.Fatal("docs: ", err)
	}
	if err := errors.Join(os.WriteFile(filepath.Join(root, "docs", "api.md"), api, 0o644), os.WriteFile(filepath.Join(root, "docs", "benchmarks.svg"), chart, 0o644)); err != nil {
		log.Fatal("docs: ", err)
	}
}
