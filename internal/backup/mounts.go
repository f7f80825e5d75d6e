// Package backup is what runs in a cluster's backup pod and restore pod. The Keeper takes snapshots, keeps the
// change log and proves both by drills. The Restorer rebuilds a revision and hands it to a new cluster's seed.
package backup

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/quorate-io/quorate/internal/backup/archive"
	"github.com/quorate-io/quorate/internal/backup/store"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/wire"
)

// Mounts are the directories of a backup pod or a restore pod.
type Mounts struct {
	// TLS has the cluster's certificates, and Secrets the store's.
	TLS, Secrets string
	Claim        string
	Scratch      string
	// Local is true outside a pod, where an etcd may be on the same machine.
	Local bool
}

// opener opens a store anew whenever its Secrets have changed, so that a mended or rotated one needs no restart.
type opener struct {
	mounts Mounts
	store  cluster.Store

	mu      sync.Mutex
	secrets []secret
	archive archive.Archive
}

// secret is a Secret's values by their keys.
type secret = map[string]string

func (o *opener) open(ctx context.Context) (archive.Archive, error) {
	credentials, credentialsErr := o.mounts.read(wire.CredentialsDir, o.store.CredentialsSecret, cluster.StoreFails)
	ca, caErr := o.mounts.read(wire.StoreCADir, o.store.CASecret, cluster.StoreFails)
	identities, keysErr := o.mounts.read(wire.EncryptionDir, o.store.EncryptionSecret, cluster.KeyUnusable)
	if err := errors.Join(credentialsErr, caErr, keysErr); err != nil {
		return archive.Archive{}, err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	secrets := []secret{credentials, ca, identities}
	if slices.EqualFunc(secrets, o.secrets, maps.Equal) {
		return o.archive, nil
	}
	var opened archive.Archive
	var err error
	if identities != nil {
		if opened.Keys, err = archive.ParseKeys(o.store.EncryptionSecret, identities); err != nil {
			return opened, err
		}
	}
	opened.Store, err = store.Open(ctx, store.Config{Store: o.store, Credentials: credentials, CA: []byte(ca[wire.CAFile]), ClaimDir: o.mounts.Claim})
	if err == nil {
		o.secrets, o.archive = secrets, opened
	}
	return opened, err
}

// read returns nil if no Secret is named. One that is named and missing is an error: going on without it
// would store data unencrypted, or under another identity.
func (m Mounts) read(dir, name string, kind cluster.TroubleKind) (secret, error) {
	if name == "" {
		return nil, nil
	}
	dir = filepath.Join(m.Secrets, dir)
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	values := secret{}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "..") { // the kubelet's own
			continue
		}
		value, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		values[entry.Name()] = strings.TrimSpace(string(value))
	}
	if len(values) == 0 {
		return nil, kind.Errorf("the Secret %s is missing or empty", name)
	}
	return values, nil
}

// freshDir empties a directory in the scratch space, which outlives a restart of the container.
func (m Mounts) freshDir(name string) (string, error) {
	dir := filepath.Join(m.Scratch, name)
	return dir, errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o700))
}

// troubleOf puts an error into the report's terms.
func troubleOf(err error) *cluster.Trouble {
	if trouble, ok := errors.AsType[*cluster.Trouble](err); ok || err == nil {
		return trouble
	}
	return &cluster.Trouble{Kind: cluster.WorkFails, Message: err.Error()}
}
