package datadir_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/datadir"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/servers"
)

var (
	owner = datadir.Owner{Cluster: cluster.Name{Namespace: "shop", Name: "demo"}, Member: "demo-bcdfg"}
	grant = cluster.Grant{Volume: "V1", Identity: cluster.Identity{Epoch: 1, Token: "T1"}}
)

const (
	walFile = "data/member/wal/0000000000000000-0000000000000000.wal"
	dbFile  = "data/member/snap/db"
)

// Each volume was written by a real etcd that was then killed, as by a power cut.
func TestInspectTellsDamageFromAPowerCut(t *testing.T) {
	for _, version := range []string{lab.Etcd35, lab.Etcd36, lab.Etcd37} {
		t.Run(version, func(t *testing.T) {
			written := writtenBy(t, version)
			for _, tc := range []struct {
				name  string
				harm  func(f files)
				depth datadir.Depth
				want  cluster.DiskState
				cause string
			}{
				{name: "untouched", harm: func(files) {}, depth: datadir.Thorough, want: cluster.DiskSound},
				{name: "last write torn", harm: func(f files) { f.zeroFrom(walFile, f.find(walFile, "last-value")) }, want: cluster.DiskSound},
				{name: "bit flipped in the log", harm: func(f files) { f.flip(walFile, f.find(walFile, "value-0020")) }, want: cluster.DiskDamaged, cause: "crc mismatch"},
				{name: "log cut behind the database", harm: func(f files) { f.zeroFrom(walFile, f.find(walFile, "value-0020")) }, want: cluster.DiskDamaged, cause: "the log ends at"},
				{name: "log of no length", harm: func(f files) { f.truncate(walFile, 0) }, want: cluster.DiskDamaged},
				{name: "log missing", harm: func(f files) { f.remove("data/member/wal") }, want: cluster.DiskDamaged, cause: "missing"},
				{name: "data missing, marker left", harm: func(f files) { f.remove("data") }, want: cluster.DiskDamaged, cause: "missing"},
				{name: "database cut short", harm: func(f files) { f.truncate(dbFile, 4*4096) }, want: cluster.DiskDamaged, cause: "cut short"},
				{name: "database header overwritten", harm: func(f files) { f.overwrite(dbFile, 0, 2*4096) }, want: cluster.DiskDamaged, cause: "invalid database"},
				{name: "database pages overwritten", harm: func(f files) { f.overwrite(dbFile, 2*4096, f.size(dbFile)) }, depth: datadir.Thorough, want: cluster.DiskDamaged},
				{name: "database missing, so etcd is let try", harm: func(f files) { f.remove(dbFile) }, want: cluster.DiskSound},
				{name: "database missing, and etcd has failed", harm: func(f files) { f.remove(dbFile) }, depth: datadir.Thorough, want: cluster.DiskDamaged, cause: "the log starts at"},
				{name: "marker missing", harm: func(f files) { f.remove("quorate.json") }, want: cluster.DiskForeign, cause: "no marker"},
				{name: "marker of another member", harm: func(f files) { f.replace("quorate.json", "demo-bcdfg", "demo-zzzzz") }, want: cluster.DiskForeign, cause: "demo-zzzzz"},
				{name: "marker of another namespace", harm: func(f files) { f.replace("quorate.json", "shop", "test") }, want: cluster.DiskForeign, cause: "test/demo"},
				{name: "marker of a later format", harm: func(f files) { f.replace("quorate.json", `"format": 1`, `"format": 2`) }, want: cluster.DiskUnknown, cause: "format 2"},
				{name: "log refused by the system", harm: func(f files) { f.loop(walFile) }, want: cluster.DiskUnknown},
			} {
				t.Run(tc.name, func(t *testing.T) {
					volume := datadir.Volume{Root: t.TempDir(), Owner: owner}
					must(t, exec.Command("cp", "-a", "--sparse=always", written.Root+"/.", volume.Root).Run())
					tc.harm(files{t, volume.Root})

					disk := volume.Inspect(tc.depth)
					if disk.State != tc.want || !strings.Contains(disk.Cause, tc.cause) {
						t.Fatalf("got %s (%s), want %s (%s)", disk.State, disk.Cause, tc.want, tc.cause)
					}
					if disk.State == cluster.DiskSound && (disk.LastIndex < 100 || disk.Identity.Token != "T1") {
						t.Errorf("a log of over 100 entries under token T1 reads as %+v", disk)
					}
					if volume.Accept(grant) == nil {
						t.Error("the volume took a grant, which erases it")
					}
				})
			}

			_, err := written.Seal(1, 2)
			must(t, err)
			if disk := written.Inspect(datadir.Quick); disk.State != cluster.DiskForeign {
				t.Errorf("another member's log under this member's marker reads as %+v", disk)
			}
		})
	}
}

func TestAGrantIsGoodOnlyUntilEtcdHasALog(t *testing.T) {
	volume := datadir.Volume{Root: t.TempDir(), Owner: owner}
	want := func(when string, want cluster.Disk) {
		t.Helper()
		if got := volume.Inspect(datadir.Quick); got != want {
			t.Fatalf("%s: got %+v, want %+v", when, got, want)
		}
	}
	must(t, os.Mkdir(filepath.Join(volume.Root, "lost+found"), 0o700))
	want("fresh", cluster.Disk{State: cluster.DiskBlank})

	must(t, volume.Accept(grant))
	want("granted", cluster.Disk{State: cluster.DiskBlank, Volume: "V1"})

	must(t, os.MkdirAll(filepath.Join(volume.DataDir(), "member", "wal"), 0o700))
	want("started and never sealed", cluster.Disk{State: cluster.DiskBlank})

	must(t, volume.Accept(cluster.Grant{Volume: "V2"}))
	want("granted anew", cluster.Disk{State: cluster.DiskBlank, Volume: "V2"})

	_, err := volume.Seal(1, 2)
	must(t, err)
	must(t, volume.Condemn("it is behind"))
	want("condemned", cluster.Disk{State: cluster.DiskDamaged, Cause: "it is behind"})
}

func TestMarkerFormat1StillOpens(t *testing.T) {
	volume := datadir.Volume{Root: t.TempDir(), Owner: owner}
	must(t, os.CopyFS(volume.Root, os.DirFS("testdata/format1")))
	identity, err := volume.Seal(0xcdf818194e3a8c32, 0x8e9e05c52164694d)
	must(t, err)
	if want := (cluster.Identity{Epoch: 1, Token: "T1", ClusterID: 0xcdf818194e3a8c32, MemberID: 0x8e9e05c52164694d}); identity != want {
		t.Errorf("got %+v, want %+v", identity, want)
	}
	if disk := volume.Inspect(datadir.Quick); disk.Cause != "its log is missing" {
		t.Errorf("the marker was not taken for this member's own: %+v", disk)
	}
}

// writtenBy returns a sealed volume with 100 writes, a raft snapshot, and one more write that only the log holds.
func writtenBy(t *testing.T, version string) datadir.Volume {
	volume := datadir.Volume{Root: t.TempDir(), Owner: owner}
	must(t, volume.Accept(grant))
	client := servers.StartEtcd(t, version, volume.DataDir(), "--snapshot-count=60", "--backend-batch-interval=1h")
	defer client.Kill()
	ctx := t.Context()
	for i := range 100 {
		_, err := client.Put(ctx, fmt.Sprint("key-", i), fmt.Sprintf("value-%04d", i)+strings.Repeat("x", 1000))
		must(t, err)
	}
	last, err := client.Put(ctx, "last", "last-value"+strings.Repeat("x", 2000))
	must(t, err)
	_, err = volume.Seal(cluster.ID(last.Header.ClusterId), cluster.ID(last.Header.MemberId))
	must(t, err)
	return volume
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
