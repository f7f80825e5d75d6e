package archive

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/quorate-io/quorate/internal/backup/keyspace"
	"github.com/quorate-io/quorate/internal/cluster"
)

// Format is the version of the layout, and of a manifest's stored form.
const Format = 1

// Manifest describes a snapshot. It is written last, so a snapshot that has one is complete.
// It holds nothing from the data, and is not encrypted, so that backups can be listed without the key.
type Manifest struct {
	Format    int          `json:"format"`
	Cluster   cluster.Name `json:"cluster"`
	ClusterID cluster.ID   `json:"clusterID"`
	// Parent is the cluster that this one was restored from.
	Parent cluster.ID `json:"parent,omitempty"`
	cluster.Point

	// File is the snapshot's name, beside the manifest, and Size its bytes in the store.
	File string `json:"file"`
	Size int64  `json:"size"`
	// DatabaseSize is its bytes once unpacked.
	DatabaseSize int64 `json:"databaseSize"`
	// SHA256 is the checksum with which etcd ends the snapshot.
	SHA256 string `json:"sha256"`
	// Recipient tells which key it was encrypted to.
	Recipient string `json:"recipient,omitempty"`

	Version cluster.Version `json:"etcdVersion,omitzero"`
	Auth    keyspace.Auth   `json:"auth,omitzero"`
	// Checkpoint is at this revision or, if there is a change log, at a later one.
	Checkpoint Checkpoint `json:"checkpoint"`

	Reason   string   `json:"reason"`
	Requests []string `json:"requests,omitempty"`
}

// Checkpoint is the live cluster's hash. Hashes compare only at equal revision and equal compaction point.
type Checkpoint struct {
	Revision  int64  `json:"revision"`
	Compacted int64  `json:"compactRevision"`
	Hash      uint32 `json:"hash"`
}

// ID is the history that the snapshot belongs to.
func (m Manifest) ID() ID { return ID{Name: m.Cluster.Name, ClusterID: m.ClusterID} }

// Object is the key of the snapshot.
func (m Manifest) Object() string { return m.ID().prefix() + snapshotDir + m.File }

func (m Manifest) stem() string {
	return fmt.Sprintf("%020d-%s", m.Revision, m.Time.UTC().Format(stamp))
}

func (m Manifest) key() string { return m.ID().prefix() + snapshotDir + m.stem() + manifestSuffix }

// decodeManifest refuses one that does not belong under key, so that none can lead retention to another's objects.
func decodeManifest(key string, data []byte) (Manifest, error) {
	var m Manifest
	switch err := json.Unmarshal(data, &m); {
	case err != nil:
		return Manifest{}, err
	case m.Format != Format:
		return Manifest{}, fmt.Errorf("it has format %d, and this release reads format %d", m.Format, Format)
	case m.key() != key || m.Revision < 1:
		return Manifest{}, errors.New("it describes another snapshot than its name does")
	case path.Base(m.File) != m.File || !strings.HasPrefix(m.File, m.stem()+databaseSuffix):
		return Manifest{}, errors.New("it names a file that is not its own")
	}
	return m, nil
}

const maxDocument = 1 << 20

func (a Archive) readDocument(ctx context.Context, key string, decode func([]byte) error) error {
	return a.read(ctx, key, func(r io.Reader) error {
		data, err := io.ReadAll(io.LimitReader(r, maxDocument))
		if err != nil {
			return err
		}
		return decode(data)
	})
}

func putDocument[T Manifest | proofDocument](ctx context.Context, a Archive, key string, document T) error {
	return a.Store.Put(ctx, key, maxDocument, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(document)
	})
}

type proofDocument struct {
	Format int `json:"format"`
	cluster.Proof
}

// MarkDiverged closes a history to further backups, also those of a later pod.
func (a Archive) MarkDiverged(ctx context.Context, id ID) error {
	return a.Store.Put(ctx, id.prefix()+divergedName, 0, func(io.Writer) error { return nil })
}

// Has reports whether the store holds an object.
func (a Archive) Has(ctx context.Context, key string) (bool, error) {
	for object, err := range a.Store.List(ctx, key) {
		if err != nil || object.Key == key {
			return err == nil, err
		}
	}
	return false, nil
}

// PutProof stores a history's last drill that passed, in place of the one before.
func (a Archive) PutProof(ctx context.Context, id ID, proof cluster.Proof) error {
	return putDocument(ctx, a, id.prefix()+proofName, proofDocument{Format, proof})
}
