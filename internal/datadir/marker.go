// Package datadir knows what a member's volume holds, and keeps the marker that says whose it is.
package datadir

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/quorate-io/quorate/internal/cluster"
)

// MarkerFormat is the version of the marker's stored form.
const MarkerFormat = 1

// Owner is the member that a volume belongs to. The namespace counts, since the peer URLs in the data name it.
type Owner struct {
	Cluster cluster.Name `json:"cluster"`
	Member  string       `json:"member"`
}

// Volume is a member's volume, as mounted.
type Volume struct {
	Root  string
	Owner Owner
}

// marker repeats the member's identity beside its data, so that a lost record can be rebuilt.
type marker struct {
	Format int `json:"format"`
	Owner
	Volume   string           `json:"volume"`
	Identity cluster.Identity `json:"identity"`
	// Sealed is set once etcd has answered from this volume, and before the member can be promoted.
	// Until then nothing depends on the data, and from then on its absence is damage.
	Sealed bool `json:"sealed"`
	// Condemned is proof of damage that only a running etcd could give.
	Condemned string `json:"condemned,omitempty"`
}

// DataDir is etcd's data directory. It is not the root, where a fresh disk has lost+found.
func (v Volume) DataDir() string { return filepath.Join(v.Root, dataName) }

const (
	dataName   = "data"
	markerName = "quorate.json"
	draftName  = "." + markerName
)

func (v Volume) markerPath() string { return filepath.Join(v.Root, markerName) }
func (v Volume) walDir() string     { return filepath.Join(v.DataDir(), "member", "wal") }
func (v Volume) snapDir() string    { return filepath.Join(v.DataDir(), "member", "snap") }
func (v Volume) dbPath() string     { return filepath.Join(v.snapDir(), "db") }

// Accept ties a blank volume to a grant, and clears what an earlier, unsealed start left.
func (v Volume) Accept(grant cluster.Grant) error {
	if v.identify().State != cluster.DiskBlank {
		return errors.New("the volume is no longer blank")
	}
	if err := errors.Join(os.RemoveAll(v.DataDir()), os.RemoveAll(filepath.Join(v.Root, incomingName))); err != nil {
		return err
	}
	return v.write(marker{Format: MarkerFormat, Owner: v.Owner, Volume: grant.Volume, Identity: grant.Identity})
}

// Seal notes that etcd has answered from this volume under the given IDs, and returns the volume's identity.
func (v Volume) Seal(clusterID, memberID cluster.ID) (cluster.Identity, error) {
	m, err := v.read()
	if err != nil {
		return cluster.Identity{}, err
	}
	m.Identity.ClusterID, m.Identity.MemberID, m.Sealed = clusterID, memberID, true
	return m.Identity, v.write(m)
}

// Condemn marks the volume as damaged for good.
func (v Volume) Condemn(proof string) error {
	m, err := v.read()
	if err != nil {
		return err
	}
	m.Condemned = proof
	return v.write(m)
}

// Vanished reports whether the files of a running member are gone from under it. etcd would not notice
// for a long time, since it keeps them open. Until it has started, it may be rebuilding a missing database.
func (v Volume) Vanished(started bool) bool {
	return missing(v.markerPath()) || missing(v.walDir()) || started && missing(v.dbPath())
}

func missing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

var errMarkerGarbled = errors.New("its marker is garbled")

func (v Volume) read() (marker, error) {
	data, err := os.ReadFile(v.markerPath())
	if err != nil {
		return marker{}, err
	}
	var m marker
	if err := json.Unmarshal(data, &m); err != nil || m.Format == 0 {
		return marker{}, errMarkerGarbled
	}
	if m.Format != MarkerFormat {
		return marker{}, fmt.Errorf("its marker has format %d, and this agent reads format %d", m.Format, MarkerFormat)
	}
	return m, nil
}

// write replaces the marker so that a power cut leaves the old one or the new one.
func (v Volume) write(m marker) error {
	data, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	draft := filepath.Join(v.Root, draftName)
	if err := os.WriteFile(draft, append(data, '\n'), 0o660); err != nil {
		return err
	}
	if err := sync(draft); err != nil {
		return err
	}
	if err := os.Rename(draft, v.markerPath()); err != nil {
		return err
	}
	return sync(v.Root)
}

func sync(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}
