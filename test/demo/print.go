package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	corev1 "k8s.io/api/core/v1"

	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig"
)

const nextSteps = `Paste this into a root shell, at the top of the repository:

  export KUBECONFIG=%[1]s
  export ETCDCTL_ENDPOINTS=https://%[2]s:2379 ETCDCTL_CACERT=%[3]s/ca.crt
  export ETCDCTL_CERT=%[3]s/tls.crt ETCDCTL_KEY=%[3]s/tls.key
  lab() { go run ./test/lab/cmd/lab --name %[4]s "$@"; }

Look around (a kubectl of your own works too):

  lab run kubectl get qec,pods -o wide
  lab run etcdctl put greeting hello

Lose a disk, and watch its member join anew:

  lab off %[5]s && lab wipe %[6]s && lab on %[5]s
  lab run kubectl get qec --watch

Upgrade it, or run a manifest of the old coreos operator. The lab has no registry, so load each version first:

  lab load-etcd %[7]s && lab run kubectl patch qec demo --type merge -p '{"spec":{"version":"%[7]s"}}'
  lab load-etcd %[8]s && lab run kubectl apply -f examples/coreos/volumes.yaml

When you are done:

  lab down
`

func heading(text string) { fmt.Printf("\n==> %s\n", text) }

func printMembers(ctx context.Context, c *rig.Cluster) error {
	members, err := c.Members(ctx)
	for _, m := range members {
		fmt.Printf("  %s  member %16s  on %s  %s\n", m.Name, m.ID, m.Node, m.Health)
	}
	return err
}

func printNextSteps(ctx context.Context, r *rig.Rig, c *rig.Cluster) error {
	members, err := c.Members(ctx)
	if err != nil {
		return err
	}
	// Beside the kubeconfig, the key is deleted with the lab.
	certificates := filepath.Join(filepath.Dir(r.Lab.Kubeconfig()), "client-tls")
	if err := saveClientSecret(ctx, r, c, certificates); err != nil {
		return err
	}
	heading("The lab stays up")
	fmt.Printf(nextSteps, r.Lab.Kubeconfig(), c.Host(), certificates, labName, members[0].Node, members[0].Name, lab.Etcd37, lab.Etcd35)
	return nil
}

func saveClientSecret(ctx context.Context, r *rig.Rig, c *rig.Cluster, dir string) error {
	var secret corev1.Secret
	if err := r.Client.Get(ctx, c.Key(c.Name+"-client-tls"), &secret); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	for name, content := range secret.Data {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			return err
		}
	}
	return nil
}
