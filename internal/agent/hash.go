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
		if err := a.etcd.hash(ctx, &answer); err != nil {
			answer.Failure = err.Error()
		}
		answer.Took = time.Since(began)
		a.update(func() {
			if a.hash == pending {
				a.hash = &answer
			}
		})
	}()
	return nil
}

func (e *localEtcd) hash(ctx context.Context, answer *cluster.Hash) error {
	// After a read through quorum, the member has applied all that any member had when the round began.
	if _, err := pb.NewClusterClient(e.connection()).MemberList(ctx, &pb.MemberListRequest{Linearizable: true}); err != nil {
		return err
	}
	maintenance, revision := pb.NewMaintenanceClient(e.connection()), answer.Round.Revision
	reply, err := maintenance.HashKV(ctx, &pb.HashKVRequest{Revision: revision})
	if errors.Is(rpctypes.Error(err), rpctypes.ErrCompacted) {
		// 3.5 refuses the revision that it was compacted at, even if that is the current one.
		if now, nowErr := maintenance.HashKV(ctx, &pb.HashKVRequest{}); nowErr == nil && now.Header.Revision == revision {
			reply, err = now, nil
		}
	}
	if errors.Is(rpctypes.Error(err), rpctypes.ErrFutureRev) {
		return nil
	}
	answer.Sum, answer.Compacted = reply.GetHash(), reply.GetCompactRevision()
	return err
}
