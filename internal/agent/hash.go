package agent

import (
	"context"
	"errors"
	"time"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"

	"github.com/quorate-io/quorate/internal/cluster"
)

// hashTimeout bounds a read of the whole database.
const hashTimeout = 5 * time.Minute

// startHash answers a round in the background. The answer counts only for the run of etcd, and the data, that it was asked of.
func (a *Agent) startHash(round cluster.Round) (err error) {
	pending := &cluster.Hash{Round: round}
	a.update(func() {
		if !a.process.Running {
			err = errors.New("etcd is not running")
			return
		}
		a.hash, a.hashOrderedAt, a.copied = pending, time.Now(), false
	})
	if err != nil {
		return err
	}
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), hashTimeout)
		defer cancel()
		began, answer := time.Now(), *pending
		err := a.etcd.hash(ctx, &answer)
		if answer.Took = time.Since(began); err != nil {
			answer.Failure = err.Error()
			a.log.Warn("could not hash the data", "revision", round.Revision, "error", err)
		} else {
			a.log.Info("hashed the data", "revision", round.Revision, "took", answer.Took.String())
		}
		a.update(func() {
			if a.hash == pending {
				a.hash = &answer
			}
		})
	}()
	return nil
}

func (e *localEtcd) hash(ctx context.Context, answer *cluster.Hash) error {
	// HashKV holds up every client for as long as it reads. Hash holds up none, and brings the same pages into memory.
	maintenance := pb.NewMaintenanceClient(e.connection())
	_, _ = maintenance.Hash(ctx, &pb.HashRequest{}) // its failure costs only time
	// After a read through quorum, the member has applied all that any member had when the round began.
	if _, err := pb.NewClusterClient(e.connection()).MemberList(ctx, &pb.MemberListRequest{Linearizable: true}); err != nil {
		return err
	}
	// If a compaction has left no key, etcd hashes whatever of the old ones it has yet to delete.
	compacted := e.gauges(ctx, 0).compacted
	if err := e.settle(ctx, compacted); err != nil {
		return err
	}
	// For the revision that it was compacted at, etcd refuses, or gives what it noted then. Asked for the current one, it reads the data.
	revision := answer.Round.Revision
	if revision == compacted {
		revision = 0
	}
	reply, err := maintenance.HashKV(ctx, &pb.HashKVRequest{Revision: revision})
	switch {
	case errors.Is(rpctypes.Error(err), rpctypes.ErrFutureRev):
		return nil
	case err != nil:
		return err
	case max(0, reply.CompactRevision) != max(0, compacted) || revision == 0 && reply.Header.Revision != answer.Round.Revision:
		return errors.New("the cluster has moved on meanwhile")
	}
	answer.Sum, answer.Compacted = reply.Hash, reply.CompactRevision
	return nil
}

// settle returns once this member has carried out its compaction to a revision, and has committed. etcd does both before it refuses to repeat one.
func (e *localEtcd) settle(ctx context.Context, compacted int64) error {
	if compacted <= 0 {
		return nil
	}
	_, err := pb.NewKVClient(e.connection()).Compact(ctx, &pb.CompactionRequest{Revision: compacted, Physical: true})
	if err = rpctypes.Error(err); errors.Is(err, rpctypes.ErrCompacted) || errors.Is(err, rpctypes.ErrCorrupt) {
		return nil
	}
	return err
}
