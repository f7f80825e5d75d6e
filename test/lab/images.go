package lab

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/quorate-io/quorate/internal/oci"
	"github.com/quorate-io/quorate/test/lab/internal/flock"
	"github.com/quorate-io/quorate/test/lab/internal/tools"
)

const sandboxImage = "lab.invalid/pause:1"

// EtcdImage returns the name under which LoadEtcd loads a version. It is that of the stock image.
func EtcdImage(version string) string { return "gcr.io/etcd-development/etcd:v" + version }

// EtcdBinary returns the path of an etcd server, which it builds when first asked. It needs no root.
func EtcdBinary(ctx context.Context, version string, progress io.Writer) (path string, err error) {
	return tools.Etcd(ctx, version, orDiscard(progress))
}

// LoadEtcd loads the image EtcdImage(version). Like the stock image it has no shell; that of Etcd36 has etcdctl.
func (l *Lab) LoadEtcd(ctx context.Context, version string) error {
	server, err := tools.Etcd(ctx, version, l.state.Progress)
	if err != nil {
		return err
	}
	image := oci.Image{Ref: EtcdImage(version), Files: []oci.File{{Path: "/usr/local/bin/etcd", Source: server}}}
	if version == Etcd36 {
		etcdctl, err := tools.EtcdTool(ctx, "etcdctl", version, l.state.Progress)
		if err != nil {
			return err
		}
		image.Files = append(image.Files, oci.File{Path: "/usr/local/bin/etcdctl", Source: etcdctl})
	}
	return l.distribute(ctx, image.WriteArchive)
}

func (l *Lab) loadSandbox(ctx context.Context) error {
	return l.distribute(ctx, oci.Image{
		Ref:        sandboxImage,
		Files:      []oci.File{{Path: "/pause", Source: l.path("bin", "pause")}},
		Entrypoint: []string{"/pause"},
		User:       "65535:65535",
	}.WriteArchive)
}

// Load loads an image archive onto every node. A node that is off gets it when it boots.
func (l *Lab) Load(ctx context.Context, archive string) error {
	return l.distribute(ctx, func(path string) error {
		content, err := os.ReadFile(archive)
		if err != nil {
			return err
		}
		return os.WriteFile(path, content, 0o600)
	})
}

// distribute queues the archive that write makes for every node, and has those that are on import it.
func (l *Lab) distribute(ctx context.Context, write func(path string) error) error {
	name := fmt.Sprintf("%d.tar", time.Now().UnixNano()) // in order, so that a tag's last image wins
	defer func() { _ = os.Remove(l.path(name)) }()
	if err := write(l.path(name)); err != nil {
		return err
	}
	var imports errgroup.Group
	for _, m := range l.machines()[1:] {
		imports.Go(func() error {
			if err := os.Link(l.path(name), m.path("images", name)); err != nil {
				return err
			}
			if first, on := m.init(); on {
				return m.importImages(ctx, first.Path(containerdSocket))
			}
			return nil
		})
	}
	return imports.Wait()
}

// importImages empties the node's queue of archives into its containerd.
func (m machine) importImages(ctx context.Context, socket string) error {
	err := await(ctx, "containerd on "+m.name, func(ctx context.Context) error {
		// Until the node has mounted its own /run, the socket would be the host's.
		if _, err := os.Stat(filepath.Join(socket, "..", "..", filepath.Base(disksDir))); err != nil {
			return err
		}
		_, err := listening("unix", socket)(ctx)
		return err
	})
	if err != nil {
		return err
	}
	return flock.Hold(m.path("images.lock"), func() error {
		archives, err := filepath.Glob(m.path("images", "*.tar"))
		for _, archive := range archives {
			ctr := exec.CommandContext(ctx, "ctr", "--address", socket, "--namespace=k8s.io", "images", "import", archive)
			if failure := tools.Run(ctr); failure != nil {
				err = errors.Join(err, fmt.Errorf("load an image on %s: %w", m.name, failure))
			}
			err = errors.Join(err, os.Remove(archive))
		}
		return err
	})
}
