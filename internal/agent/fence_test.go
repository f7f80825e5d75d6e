package agent

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"testing"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/datadir"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/servers"
)

// A volume that looks blank is fenced, and then turns out only to have been unmounted.
func TestAFenceCatchesADiskThatComesBack(t *testing.T) {
	data := datadir.Volume{Root: t.TempDir(), Owner: config.Volume.Owner}
	must(t, data.Accept(cluster.Grant{Identity: cluster.Identity{Epoch: 1}}))
	etcd := servers.StartEtcd(t, lab.Etcd36, data.DataDir())
	reply, err := etcd.Put(t.Context(), "key", "value")
	must(t, err)
	_, err = data.Seal(etcd.ClusterID, cluster.ID(reply.Header.MemberId))
	must(t, err)
	etcd.Kill()

	volume := datadir.Volume{Root: filepath.Join(t.TempDir(), "mount"), Owner: data.Owner}
	must(t, os.Mkdir(volume.Root, 0o700))
	start := func(epoch int) *Agent {
		inspect := func(_ context.Context, depth datadir.Depth) cluster.Disk { return volume.Inspect(depth) }
		return &Agent{Config: Config{Volume: volume, Epoch: epoch, Inspect: inspect}, log: slog.New(slog.DiscardHandler), wake: make(chan struct{}, 1)}
	}
	want := func(when string, a *Agent, state cluster.DiskState, fence cluster.Fence) {
		t.Helper()
		a.found(a.examine(t.Context(), datadir.Quick))
		if got := a.snapshot(); got.Disk.State != state || got.Fence != fence || a.fenced() != (fence != "") {
			t.Fatalf("%s: the report is %+v", when, got)
		}
	}

	a := start(1)
	want("unmounted", a, cluster.DiskBlank, "")
	if a.accept(cluster.Grant{Volume: a.disk.Volume, Identity: cluster.Identity{Epoch: 2}}) == nil {
		t.Error("it took a grant of another epoch")
	}
	a.fence()
	want("unmounted and fenced", a, cluster.DiskBlank, cluster.FenceHolds)
	if a.accept(cluster.Grant{Volume: a.disk.Volume, Identity: cluster.Identity{Epoch: 1}}) == nil {
		t.Error("it took a grant behind the fence")
	}

	must(t, os.Remove(volume.Root))
	must(t, os.Symlink(data.Root, volume.Root))
	want("in a pod of another epoch", start(2), cluster.DiskUnknown, "")
	want("mounted again", a, cluster.DiskSound, cluster.FenceHolds)
	want("after a restart", start(1), cluster.DiskSound, cluster.FenceHolds)
}
