package archive

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"

	"github.com/quorate-io/quorate/internal/backup/keyspace"
	"github.com/quorate-io/quorate/internal/cluster"
)

// PutSnapshot stores a file as etcd sent it, and then the manifest, which it completes and returns.
func (a Archive) PutSnapshot(ctx context.Context, m Manifest, file keyspace.File) (Manifest, error) {
	content, err := os.Open(string(file))
	if err != nil {
		return m, err
	}
	defer content.Close() //nolint:errcheck // it is open for reading only
	info, err := content.Stat()
	if err != nil {
		return m, err
	}
	m.Format, m.File, m.Recipient = Format, m.stem()+databaseSuffix+a.suffix(), a.Keys.Recipient()
	m.DatabaseSize = info.Size()
	if m.Size, err = a.put(ctx, m.Object(), content, info.Size()); err != nil {
		return m, err
	}
	return m, putDocument(ctx, a, m.key(), m)
}

// GetSnapshot writes a snapshot's database to a file.
func (a Archive) GetSnapshot(ctx context.Context, m Manifest, file keyspace.File) error {
	sum, err := a.GetFile(ctx, m.Object(), file)
	if err == nil && sum != m.SHA256 {
		return damaged(m.Object(), errors.New("it is not the snapshot that its manifest describes"))
	}
	return err
}

// GetFile writes the database in any snapshot of etcd to a file, and returns the snapshot's checksum.
func (a Archive) GetFile(ctx context.Context, key string, file keyspace.File) (sum string, err error) {
	var size int64
	err = a.read(ctx, key, func(snapshot io.Reader) error {
		sum, size, err = Receive(snapshot, file)
		return err
	})
	if err != nil {
		return "", err
	}
	return sum, os.Truncate(string(file), size-sha256.Size)
}

// Receive writes a snapshot to a file, and checks it against the SHA-256 with which etcd ends it.
func Receive(snapshot io.Reader, file keyspace.File) (sum string, size int64, err error) {
	out, err := os.Create(string(file))
	if err != nil {
		return "", 0, scratchFailure(err)
	}
	defer func() {
		if closeErr := out.Close(); err == nil && closeErr != nil {
			err = scratchFailure(closeErr)
		}
	}()
	hash, buffer, held := sha256.New(), make([]byte, 1<<20), 0
	for {
		n, err := snapshot.Read(buffer[held:])
		if _, err := out.Write(buffer[held : held+n]); err != nil {
			return "", 0, scratchFailure(err)
		}
		// The last bytes read are held back from the hash, since they may be the checksum.
		body := max(0, held+n-sha256.Size)
		hash.Write(buffer[:body])
		held, size = copy(buffer, buffer[body:held+n]), size+int64(n)
		if err == io.EOF { //nolint:errorlint // a wrapped EOF is a connection's
			break
		} else if err != nil {
			return "", 0, err
		}
	}
	if size == sha256.Size || !bytes.Equal(hash.Sum(nil), buffer[:held]) {
		return "", 0, errors.New("it does not end with its own SHA-256, as a whole file from etcdctl snapshot save does")
	}
	return hex.EncodeToString(buffer[:held]), size, nil
}

func scratchFailure(err error) error { return cluster.WorkFails.Errorf("the scratch space: %v", err) }
