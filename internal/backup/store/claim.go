package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"gocloud.dev/blob"
	"gocloud.dev/blob/fileblob"
)

// claimPageSize is large, since fileblob walks the tree from its start for each page.
const claimPageSize = 50_000

func openClaim(dir string) (*blob.Bucket, error) {
	return fileblob.OpenBucket(dir, &fileblob.Options{NoTempDir: true, Metadata: fileblob.MetadataDontWrite})
}

// checkReadable finds the directories that fileblob would pass over in silence, as if they held no backup.
func checkReadable(root, prefix string) error {
	return filepath.WalkDir(filepath.Join(root, filepath.Dir(prefix)), func(_ string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) || entry != nil && entry.Name() == "lost+found" {
			return nil
		}
		return err
	})
}

// durableFile syncs what fileblob only renames, so that a power cut leaves no listed object without its bytes.
// Until it has captured a file it does nothing.
type durableFile struct{ file *os.File }

func (d *durableFile) capture(as func(any) bool) error { // gocloud fixes this signature
	as(&d.file)
	return nil
}

func (d *durableFile) sync() error {
	if d.file == nil {
		return nil
	}
	return d.file.Sync()
}

// syncName syncs the directories from the file's up to root, since any of them may be new.
func (d *durableFile) syncName(root string) error {
	if d.file == nil {
		return nil
	}
	for name := d.file.Name(); len(name) > len(root); {
		name = filepath.Dir(name)
		dir, err := os.Open(name)
		if err != nil {
			return err
		}
		if err := errors.Join(dir.Sync(), dir.Close()); err != nil {
			return err
		}
	}
	return nil
}
