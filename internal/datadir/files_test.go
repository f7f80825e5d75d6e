package datadir_test

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"testing"
)

// files harms the files of a volume.
type files struct {
	t    *testing.T
	root string
}

func (f files) path(name string) string { return filepath.Join(f.root, name) }

// head is the part of a file that a test's few writes can reach. A log file is 64 MB of mostly nothing.
func (f files) head(name string) []byte {
	file, err := os.Open(f.path(name))
	must(f.t, err)
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, 1<<20))
	must(f.t, err)
	return data
}

func (f files) find(name, text string) int64 {
	i := bytes.Index(f.head(name), []byte(text))
	if i < 0 {
		f.t.Fatalf("%s does not hold %q", name, text)
	}
	return int64(i)
}

func (f files) size(name string) int64 {
	info, err := os.Stat(f.path(name))
	must(f.t, err)
	return info.Size()
}

func (f files) writeAt(name string, offset int64, data []byte) {
	file, err := os.OpenFile(f.path(name), os.O_WRONLY, 0)
	must(f.t, err)
	_, err = file.WriteAt(data, offset)
	must(f.t, err)
	must(f.t, file.Close())
}

func (f files) flip(name string, offset int64) {
	f.writeAt(name, offset, []byte{f.head(name)[offset] ^ 1})
}

func (f files) overwrite(name string, from, to int64) {
	f.writeAt(name, from, bytes.Repeat([]byte{0xa5}, int(to-from)))
}

func (f files) truncate(name string, size int64) { must(f.t, os.Truncate(f.path(name), size)) }

// zeroFrom leaves a file as if nothing from the offset on had reached the disk.
func (f files) zeroFrom(name string, offset int64) {
	size := f.size(name)
	f.truncate(name, offset)
	f.truncate(name, size)
}

func (f files) remove(name string) { must(f.t, os.RemoveAll(f.path(name))) }

func (f files) replace(name, text, with string) {
	must(f.t, os.WriteFile(f.path(name), bytes.ReplaceAll(f.head(name), []byte(text), []byte(with)), 0o600))
}

// loop makes a file one that the system refuses to open, even to root.
func (f files) loop(name string) {
	f.remove(name)
	must(f.t, os.Symlink(f.path(name), f.path(name)))
}
