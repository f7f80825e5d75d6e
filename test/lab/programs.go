package lab

import (
	"context"
	"os"

	"github.com/quorate-io/quorate/test/lab/internal/tools"
)

// Program returns the path of etcdctl, etcdutl, helm, or a program that conda-forge has under its own name, such as rclone.
// It builds or fetches the program when first asked, and needs no root.
func Program(ctx context.Context, name string) (string, error) {
	if name == "etcdctl" || name == "etcdutl" {
		return tools.EtcdTool(ctx, name, Etcd36, os.Stderr)
	}
	if name == "helm" {
		return tools.Packaged(ctx, name, "kubernetes-helm", os.Stderr)
	}
	return tools.Packaged(ctx, name, name, os.Stderr)
}

// Azurite returns the command line of an Azure Blob server.
func Azurite(ctx context.Context) ([]string, error) { return tools.Azurite(ctx, os.Stderr) }
