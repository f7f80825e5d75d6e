package datadir

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/quorate-io/quorate/internal/cluster"
)

// incomingName starts with a dot, so that a volume with half a delivery on it is still blank.
const incomingName = ".incoming"

// lastEntry ends a packed directory. A tar that is cut between two files would otherwise look whole.
const lastEntry = "END"

// Pack writes a data directory in the form that Receive reads.
func Pack(out io.Writer, dataDir string) error {
	archive := tar.NewWriter(out)
	return errors.Join(archive.AddFS(os.DirFS(dataDir)), archive.WriteHeader(&tar.Header{Name: lastEntry}), archive.Close())
}

// Receive puts a restored data directory on a blank volume, under a grant that has its IDs.
// The volume is sound once this returns, and still blank if it fails or the power does.
func (v Volume) Receive(grant cluster.Grant, packed io.Reader) error {
	if err := v.Accept(grant); err != nil {
		return err
	}
	incoming := filepath.Join(v.Root, incomingName)
	if err := errors.Join(os.Mkdir(incoming, 0o700), unpack(tar.NewReader(packed), incoming)); err != nil {
		return errors.Join(err, os.RemoveAll(incoming))
	}
	if err := os.Rename(incoming, v.DataDir()); err != nil {
		return err
	}
	_, err := v.Seal(grant.Identity.ClusterID, grant.Identity.MemberID)
	return err
}

func unpack(archive *tar.Reader, dir string) error {
	for {
		header, err := archive.Next()
		switch {
		case err != nil:
			return fmt.Errorf("the data broke off: %w", err)
		case header.Name == lastEntry:
			return filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error { return errors.Join(err, sync(path)) })
		case !filepath.IsLocal(header.Name):
			err = fmt.Errorf("%s lies outside the data directory", header.Name)
		case header.Typeflag == tar.TypeDir:
			err = os.Mkdir(filepath.Join(dir, header.Name), 0o700)
		default:
			err = writeFile(filepath.Join(dir, header.Name), archive)
		}
		if err != nil {
			return err
		}
	}
}

func writeFile(path string, content io.Reader) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.CopyBuffer(struct{ io.Writer }{file}, content, make([]byte, 1<<20))
	return errors.Join(err, file.Close())
}
