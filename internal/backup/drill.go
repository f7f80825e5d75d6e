package backup

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/quorate-io/quorate/internal/backup/archive"
	"github.com/quorate-io/quorate/internal/backup/keyspace"
	"github.com/quorate-io/quorate/internal/cluster"
)

// drillIfDue restores the newest snapshot from the store, once the log has reached its checkpoint. It gets there from
// the snapshot before as well, which proves all of the log between the two. Only then may older backups expire.
func (k *Keeper) drillIfDue(ctx context.Context, a archive.Archive, o *outlook) error {
	recipes := k.drills(a.Keys, o)
	if len(recipes) == 0 {
		return nil
	}
	// What others have done to the store since it was listed is part of the test.
	if err := k.list(ctx, a); err != nil {
		k.setTrouble(ctx, jobDrill, err)
		return err
	}
	recipes = k.drills(a.Keys, o)
	var err error
	for i := 0; i < len(recipes) && err == nil; i++ {
		err = k.drill(ctx, a, recipes[i], recipes[0].Snapshot.Checkpoint)
	}
	if err == nil && len(recipes) > 0 {
		err = k.prove(ctx, a, recipes[0], o.damage)
	}
	k.setTrouble(ctx, jobDrill, err)
	if o.damaged = archive.IsDamage(err); o.damaged {
		o.damage = &cluster.Damage{Time: roundUp(time.Now()), Cause: err.Error()}
		return nil
	}
	return err
}

// drills returns the ways to the newest snapshot's checkpoint that are still to be proven, its own first.
func (k *Keeper) drills(keys archive.Keys, o *outlook) (recipes []archive.Recipe) {
	k.mu.Lock()
	defer k.mu.Unlock()
	h, newest := k.history, k.history.Newest()
	if newest == nil || o.damaged || h.Proof != nil && h.Proof.Snapshot == newest.Object() {
		return nil
	}
	own, reached := h.Recipe(*newest, newest.Checkpoint.Revision)
	if !reached {
		o.damaged = k.task.LogInterval == 0 // the log was turned off before it got there
		k.askFlush()
		return nil
	}
	recipes = append(recipes, own)
	if n := len(h.Snapshots); n > 1 && h.Proof != nil {
		// One that has failed its own drill, or whose key may be gone, would only fail this one.
		before := h.Snapshots[n-2]
		if long, reached := h.Recipe(before, own.Revision); reached && len(long.Segments) > 0 &&
			before.Object() == h.Proof.Snapshot && before.Recipient == keys.Recipient() {
			recipes = append(recipes, long)
		}
	}
	return recipes
}

func (k *Keeper) drill(ctx context.Context, a archive.Archive, recipe archive.Recipe, live archive.Checkpoint) error {
	dir, err := k.mounts.freshDir("work")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // the next use empties it too
	file := keyspace.File(filepath.Join(dir, "db"))
	if err := rebuild(ctx, a, recipe, file); err != nil {
		return err
	}
	hash, err := file.Hash(live.Revision, live.Compacted)
	if err == nil && hash != live.Hash {
		return cluster.BackupDamaged.Errorf("a drill failed: restored from %s, revision %d has the hash %d, and the live cluster had %d",
			recipe.Snapshot.Object(), live.Revision, hash, live.Hash)
	}
	return err
}

func (k *Keeper) prove(ctx context.Context, a archive.Archive, recipe archive.Recipe, damage *cluster.Damage) error {
	proof := cluster.Proof{Point: cluster.Point{Revision: recipe.Revision, Time: roundUp(time.Now())}, Snapshot: recipe.Snapshot.Object()}
	k.update(func() {
		if damage == nil && k.history.Proof != nil {
			damage = k.history.Proof.Damage
		}
	})
	if damage != nil && time.Since(damage.Time) < k.task.Retention {
		proof.Damage = damage
	}
	if err := a.PutProof(ctx, k.id(), proof); err != nil {
		return err
	}
	k.log.Info("a drill passed", "snapshot", proof.Snapshot, "revision", proof.Revision)
	k.update(func() { k.history.Proof, k.troubles[jobDrill] = &proof, failing{} })
	k.expire(ctx, a)
	return nil
}

// rebuild writes the database as it stood at the recipe's revision.
func rebuild(ctx context.Context, a archive.Archive, recipe archive.Recipe, file keyspace.File) error {
	if err := a.GetSnapshot(ctx, recipe.Snapshot, file); err != nil || len(recipe.Segments) == 0 {
		return err
	}
	return file.Replay(a.Log(ctx, recipe.Snapshot.ID(), recipe.Segments), recipe.Snapshot.Revision, recipe.Revision)
}
