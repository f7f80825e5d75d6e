package backup

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"time"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/api/v3/mvccpb"
	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	"github.com/quorate-io/quorate/internal/backup/archive"
	"github.com/quorate-io/quorate/internal/backup/changelog"
	"github.com/quorate-io/quorate/internal/backup/keyspace"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/mtls"
)

const (
	// callTimeout is how long a member that has lost its quorum, or its power, goes unnoticed.
	callTimeout = 3 * time.Second
	// streamSilence ends a snapshot whose member has stopped sending, and hashTimeout bounds a read of the whole database.
	streamSilence = 20 * time.Second
	hashTimeout   = 5 * time.Minute
	// flowWindow is fixed, so that a reader that stops holds no more than this. etcd's own client would buffer without bound.
	flowWindow = 4 << 20
)

// source is one connection, and so one member, behind a Service.
type source struct {
	*grpc.ClientConn
	clusterID cluster.ID
}

func (k *Keeper) connect(options ...grpc.DialOption) (source, error) {
	security := insecure.NewCredentials()
	if k.task.ClientTLS {
		config, err := mtls.Dir(k.mounts.TLS).Root(k.task.Cluster)
		if err != nil {
			return source{}, err
		}
		security = credentials.NewTLS(config)
	}
	conn, err := grpc.NewClient("passthrough:///"+k.task.Address, append(options, grpc.WithTransportCredentials(security), grpc.WithNoProxy(),
		grpc.WithStaticStreamWindowSize(flowWindow), grpc.WithStaticConnWindowSize(2*flowWindow),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)))...)
	return source{conn, k.task.ClusterID}, err
}

func sourceFailure(what string, err error) error {
	if _, named := errors.AsType[*cluster.Trouble](err); named || err == nil {
		return err
	}
	return cluster.SourceFails.Errorf("%s: %s", what, status.Convert(err).Message())
}

// revision reads through quorum, so the member has every write that was acknowledged before.
func (s source) revision(ctx context.Context) (int64, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	reply, err := pb.NewKVClient(s.ClientConn).Range(ctx, &pb.RangeRequest{Key: []byte{0}, CountOnly: true})
	if err != nil {
		return 0, sourceFailure("etcd does not answer through quorum", err)
	}
	return reply.Header.Revision, s.check(reply.Header)
}

func (s source) check(header *pb.ResponseHeader) error {
	if id := cluster.ID(header.GetClusterId()); id != s.clusterID {
		return cluster.SourceFails.Errorf("the Service leads to cluster %s, and not to %s", id, s.clusterID)
	}
	return nil
}

// contradicts reports whether etcd has something else in the place of a put. It cannot say of one that it has compacted.
func (s source) contradicts(ctx context.Context, put *mvccpb.KeyValue) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	reply, err := pb.NewKVClient(s.ClientConn).Range(ctx, &pb.RangeRequest{Key: put.Key, Revision: put.ModRevision})
	if errors.Is(rpctypes.Error(err), rpctypes.ErrCompacted) {
		return false, nil
	} else if err != nil {
		return false, sourceFailure("etcd does not answer through quorum", err)
	}
	return len(reply.Kvs) != 1 || reply.Kvs[0].ModRevision != put.ModRevision || !bytes.Equal(reply.Kvs[0].Value, put.Value), nil
}

// snapshot writes to a local file, since etcd holds a transaction open for as long as the stream lasts.
// It returns the checksum, and a time by which the cluster had all that the snapshot holds.
func (s source) snapshot(ctx context.Context, file keyspace.File) (sum string, at time.Time, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r := &snapshotReader{watchdog: time.AfterFunc(streamSilence, cancel)}
	defer r.watchdog.Stop()
	if r.stream, err = pb.NewMaintenanceClient(s.ClientConn).Snapshot(ctx, &pb.SnapshotRequest{}); err == nil {
		sum, _, err = archive.Receive(r, file)
	}
	return sum, r.began, sourceFailure("the snapshot broke off", err)
}

type snapshotReader struct {
	stream   pb.Maintenance_SnapshotClient
	watchdog *time.Timer
	began    time.Time
	rest     []byte
}

func (r *snapshotReader) Read(p []byte) (int, error) {
	if len(r.rest) == 0 {
		chunk, err := r.stream.Recv()
		if errors.Is(err, io.EOF) {
			return 0, io.EOF
		} else if err != nil {
			return 0, err
		}
		if r.rest = chunk.Blob; r.began.IsZero() {
			r.began = roundUp(time.Now())
		}
		r.watchdog.Reset(streamSilence)
	}
	n := copy(p, r.rest)
	r.rest = r.rest[n:]
	return n, nil
}

// checkpoint asks for the hash at a revision or, with zero, at the current one.
func (s source) checkpoint(ctx context.Context, revision int64) (archive.Checkpoint, error) {
	ctx, cancel := context.WithTimeout(ctx, hashTimeout)
	defer cancel()
	// For the revision that it was compacted at, etcd refuses, or gives a hash from before that. Asked for the current one, it reads the data.
	if now, err := s.revision(ctx); revision != 0 && err == nil && now == revision {
		if current, err := s.checkpoint(ctx, 0); err == nil && current.Revision == revision {
			return current, nil
		}
	}
	reply, err := pb.NewMaintenanceClient(s.ClientConn).HashKV(ctx, &pb.HashKVRequest{Revision: revision})
	if err != nil {
		return archive.Checkpoint{}, sourceFailure("etcd gives no hash", err)
	}
	if revision == 0 {
		revision = reply.Header.Revision
	}
	return archive.Checkpoint{Revision: revision, Compacted: max(0, reply.CompactRevision), Hash: reply.Hash}, s.check(reply.Header)
}

func (s source) lease(ctx context.Context, id int64) (changelog.Lease, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	reply, err := pb.NewLeaseClient(s.ClientConn).LeaseTimeToLive(ctx, &pb.LeaseTimeToLiveRequest{ID: id})
	return changelog.Lease{ID: id, TTL: reply.GetGrantedTTL()}, sourceFailure("etcd does not give a lease's TTL", err)
}

// auth tells the state of the users and roles, unless nothing has happened since the Raft index seen.
// The question goes through Raft, so asking it blindly would keep an idle cluster's disks busy.
func (s source) auth(ctx context.Context, seen *uint64) (*keyspace.Auth, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	now, err := pb.NewMaintenanceClient(s.ClientConn).Status(ctx, &pb.StatusRequest{})
	if err != nil || now.RaftIndex == *seen {
		return nil, err
	}
	reply, err := pb.NewAuthClient(s.ClientConn).AuthStatus(ctx, &pb.AuthStatusRequest{})
	if err != nil {
		return nil, err
	}
	*seen = now.RaftIndex + 1
	return &keyspace.Auth{Enabled: reply.Enabled, Revision: reply.AuthRevision}, s.check(reply.Header)
}

// roundUp gives the stored precision to a time by which something had happened.
func roundUp(t time.Time) time.Time { return time.UnixMilli(t.UnixMilli() + 1).UTC() }
