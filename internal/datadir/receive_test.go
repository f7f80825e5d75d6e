package datadir_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/datadir"
)

func TestADeliveryThatBreaksOffLeavesTheVolumeBlank(t *testing.T) {
	source := t.TempDir()
	must(t, os.MkdirAll(filepath.Join(source, "member/wal"), 0o700))
	must(t, os.WriteFile(filepath.Join(source, "member/wal/0.wal"), make([]byte, 1024), 0o600))
	var packed bytes.Buffer
	must(t, datadir.Pack(&packed, source))
	const block, trailer = 512, 1024

	volume := datadir.Volume{Root: t.TempDir(), Owner: owner}
	for length := 0; length < packed.Len()-trailer; length += block {
		err := volume.Receive(grant, bytes.NewReader(packed.Bytes()[:length]))
		if disk := volume.Inspect(datadir.Quick); err == nil || disk.State != cluster.DiskBlank || disk.Volume != grant.Volume {
			t.Fatalf("cut to %d bytes, it gives %v and leaves %+v", length, err, disk)
		}
	}
	must(t, volume.Receive(grant, bytes.NewReader(packed.Bytes())))
	if volume.Receive(grant, bytes.NewReader(packed.Bytes())) == nil {
		t.Error("a second delivery overwrites the first")
	}
}
