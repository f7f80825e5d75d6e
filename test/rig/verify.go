package rig

import (
	"context"
	"fmt"
	"time"
)

// Verify is how every fault ends. It waits until the cluster is Ready and running writers are served again, and
// checks that there is one cluster ID, that each member has every acknowledged write, and that all hold the same data.
func (c *Cluster) Verify(ctx context.Context, writers ...*Writer) error {
	if err := c.AwaitReady(ctx); err != nil {
		return err
	}
	for _, w := range writers {
		if w.stopped() {
			continue
		}
		if err := w.AwaitWrites(ctx, 1); err != nil {
			return err
		}
	}
	// The first try may take long: hashing reads the whole database, perhaps from the disk.
	patient, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	if c.consistent(patient, writers) == nil {
		return nil
	}
	// Lost or divided data does not heal, so trying again hides nothing but an election or a compaction.
	return AwaitFor(ctx, "the members of "+c.Name+" to hold the same, whole data", 15*time.Second, func(ctx context.Context) error {
		return c.consistent(ctx, writers)
	})
}

// digest sums up a member's history up to a revision.
type digest struct {
	revision, compacted int64
	hash                uint32
}

func (c *Cluster) consistent(ctx context.Context, writers []*Writer) error {
	members, err := c.Members(ctx)
	if err != nil {
		return err
	}
	var first digest
	for i, m := range members {
		d, err := c.audit(ctx, m.Name, first.revision, writers)
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", m.Name, err)
		case i == 0:
			first = d
		case d != first:
			return fmt.Errorf("%s has %+v, and %s has %+v", members[0].Name, first, m.Name, d)
		}
	}
	return nil
}

// audit checks the writers' keys on one member, and hashes it at a revision, or at its latest for 0.
func (c *Cluster) audit(ctx context.Context, member string, revision int64, writers []*Writer) (digest, error) {
	etcd, err := c.MemberClient(ctx, member)
	if err != nil {
		return digest{}, err
	}
	defer etcd.Close()
	for _, w := range writers {
		if err := w.Kept(ctx, etcd); err != nil {
			return digest{}, err
		}
	}
	latest, err := etcd.Get(ctx, "probe")
	if err != nil {
		return digest{}, err
	}
	if revision == 0 {
		revision = latest.Header.Revision
	}
	sum, err := etcd.HashKV(ctx, etcd.Endpoints()[0], revision)
	if err != nil {
		return digest{}, err
	}
	return digest{revision: revision, compacted: sum.CompactRevision, hash: sum.Hash}, nil
}
