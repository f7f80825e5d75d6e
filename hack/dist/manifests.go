package main

import (
	"errors"
	"os"
	"strings"
)

func writeManifests(r release) error {
	return errors.Join(
		concatenate(r, "dist/install.yaml",
			"config/operator/namespace.yaml",
			"config/crd/quorate.io_etcdclusters.yaml",
			"config/crd/quorate.io_etcdbackups.yaml",
			"config/crd/quorate.io_etcdrestores.yaml",
			"config/crd/quorate.io_etcdusers.yaml",
			"config/rbac/role.yaml",
			"config/rbac/operator.yaml",
			"config/rbac/users.yaml",
			"config/operator/deployment.yaml",
		),
		concatenate(r, "dist/monitoring.yaml", "config/monitoring/podmonitors.yaml", "config/monitoring/rules.yaml"),
		concatenate(r, "dist/coreos-crds.yaml", "config/coreos/etcd.database.coreos.com_etcdclusters.yaml", "config/coreos/etcd.database.coreos.com_etcdbackups.yaml", "config/coreos/etcd.database.coreos.com_etcdrestores.yaml"),
	)
}

// concatenate joins YAML files in the order in which they must be applied, and fills in the image.
func concatenate(r release, target string, sources ...string) error {
	var documents []string
	for _, source := range sources {
		text, err := os.ReadFile(source)
		if err != nil {
			return err
		}
		documents = append(documents, strings.TrimPrefix(string(text), "---\n"))
	}
	manifest := strings.ReplaceAll(strings.Join(documents, "---\n"), "${IMAGE}", r.image())
	return os.WriteFile(target, []byte(manifest), 0o644)
}
