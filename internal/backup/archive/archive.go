// Package archive is the layout of backups in a store: what the objects are called, how they are sealed,
// which history they make up, and how far it can be restored.
package archive

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"filippo.io/age"
	"github.com/klauspost/compress/zstd"

	"github.com/quorate-io/quorate/internal/backup/store"
	"github.com/quorate-io/quorate/internal/cluster"
)

// Archive is a store and the keys to what it holds.
type Archive struct {
	Store *store.Store
	Keys  Keys
}

const (
	compressed = ".zst"
	encrypted  = ".age"
	// window is the compressor's history, and so the memory that it and every reader need.
	window = 1 << 20
	// maxWindow is for files that people compressed. It is what the zstd program reads without being told to.
	maxWindow = 128 << 20
)

// suffix ends the name of an object that is sealed now.
func (a Archive) suffix() string {
	if a.Keys.recipient != nil {
		return compressed + encrypted
	}
	return compressed
}

// put compresses, encrypts if there is a key, and returns the bytes stored.
func (a Archive) put(ctx context.Context, key string, content io.Reader, size int64) (stored int64, err error) {
	err = a.Store.Put(ctx, key, size, func(w io.Writer) (err error) {
		var sealed io.WriteCloser = &counter{Writer: w, n: &stored}
		if a.Keys.recipient != nil {
			if sealed, err = age.Encrypt(sealed, a.Keys.recipient); err != nil {
				return err
			}
		}
		packed, err := zstd.NewWriter(sealed,
			zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(window), zstd.WithEncoderConcurrency(1))
		if err != nil {
			return err
		}
		if _, err := io.Copy(packed, content); err != nil {
			return err
		}
		return cmp.Or(packed.Close(), sealed.Close())
	})
	return stored, err
}

type counter struct {
	io.Writer
	n *int64
}

func (c *counter) Write(p []byte) (int, error) {
	*c.n += int64(len(p))
	return c.Writer.Write(p)
}

func (*counter) Close() error { return nil }

// unseal undoes what the key's suffixes name, and hands the content to use.
func (a Archive) unseal(key string, content io.Reader, use func(io.Reader) error) (err error) {
	name, isEncrypted := strings.CutSuffix(key, encrypted)
	if isEncrypted {
		if content, err = a.Keys.decrypt(key, content); err != nil {
			return damaged(key, err)
		}
	}
	if strings.HasSuffix(name, compressed) {
		unpacked, err := zstd.NewReader(content, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
		if err != nil {
			return err
		}
		defer unpacked.Close()
		content = unpacked
	}
	return damaged(key, use(content))
}

// damaged blames the object for any error that does not name a cause of its own.
func damaged(key string, err error) error {
	if trouble, ok := errors.AsType[*cluster.Trouble](err); ok {
		return trouble
	} else if err != nil {
		return cluster.BackupDamaged.Errorf("the object %s is damaged: %v", key, err)
	}
	return nil
}

func (a Archive) read(ctx context.Context, key string, use func(io.Reader) error) error {
	object, err := a.Store.Get(ctx, key)
	if err != nil {
		return err
	}
	defer object.Close() //nolint:errcheck // what was read has passed its own checks
	return a.unseal(key, object, use)
}
