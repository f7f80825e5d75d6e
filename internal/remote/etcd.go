package remote

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"slices"
	"time"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"

	"github.com/quorate-io/quorate/internal/cluster"
)

// changeTimeout is short, since etcd drops a proposal in silence while its leader changes.
const changeTimeout = 2 * time.Second

// Etcd changes a cluster through one of its voters. No call is retried: one that timed out
// may have taken effect, and only the next reading of the member list can tell.
type Etcd struct {
	// Dial returns a connection as root, which the caller closes.
	Dial func() (*grpc.ClientConn, error)
}

// Etcd goes through the member's admin port. Root has the admin certificate, and the name and the CAs of the server's.
func (m Member) Etcd(root *tls.Config) Etcd {
	return Etcd{func() (*grpc.ClientConn, error) {
		return grpc.NewClient("passthrough:///"+m.address(cluster.AdminPort), grpc.WithTransportCredentials(credentials.NewTLS(root)), grpc.WithNoProxy())
	}}
}

// Etcd goes through one of the source's members or, for zero, through any.
func (s *Source) Etcd(member cluster.ID) Etcd {
	return Etcd{func() (*grpc.ClientConn, error) { return s.Dial(member) }}
}

// Raise raises an alarm.
func (e Etcd) Raise(ctx context.Context, alarm string) error {
	return call(ctx, e, pb.NewMaintenanceClient, pb.MaintenanceClient.Alarm,
		&pb.AlarmRequest{Action: pb.AlarmRequest_ACTIVATE, Alarm: pb.AlarmType(pb.AlarmType_value[alarm])})
}

// HandOver has the leader, through which it must go, pass leadership to a voter.
func (e Etcd) HandOver(ctx context.Context, to cluster.ID) error {
	return call(ctx, e, pb.NewMaintenanceClient, pb.MaintenanceClient.MoveLeader, &pb.MoveLeaderRequest{TargetID: uint64(to)})
}

// Readdress changes a voter's peer URL.
func (e Etcd) Readdress(ctx context.Context, id cluster.ID, peerURL string) error {
	return call(ctx, e, pb.NewClusterClient, pb.ClusterClient.MemberUpdate, &pb.MemberUpdateRequest{ID: uint64(id), PeerURLs: []string{peerURL}})
}

// Compact drops the history before a revision. Members go on with that in the background.
func (e Etcd) Compact(ctx context.Context, revision int64) error {
	err := call(ctx, e, pb.NewKVClient, pb.KVClient.Compact, &pb.CompactionRequest{Revision: revision})
	if errors.Is(err, rpctypes.ErrCompacted) {
		return nil
	}
	return err
}

// Disarm clears an alarm, for every member ID that it stands under.
func (e Etcd) Disarm(ctx context.Context, alarm string) error {
	disarm := func(c pb.MaintenanceClient, ctx context.Context, list *pb.AlarmRequest, _ ...grpc.CallOption) (*pb.AlarmResponse, error) {
		raised, err := c.Alarm(ctx, list)
		for _, a := range raised.GetAlarms() {
			if err == nil && a.Alarm.String() == alarm {
				_, err = c.Alarm(ctx, &pb.AlarmRequest{Action: pb.AlarmRequest_DEACTIVATE, MemberID: a.MemberID, Alarm: a.Alarm})
			}
		}
		return raised, err
	}
	return call(ctx, e, pb.NewMaintenanceClient, disarm, &pb.AlarmRequest{Action: pb.AlarmRequest_GET})
}

// AddLearner adds a learner at a peer URL.
func (e Etcd) AddLearner(ctx context.Context, peerURL string) error {
	return call(ctx, e, pb.NewClusterClient, pb.ClusterClient.MemberAdd, &pb.MemberAddRequest{PeerURLs: []string{peerURL}, IsLearner: true})
}

// Promote makes a learner a voter.
func (e Etcd) Promote(ctx context.Context, id cluster.ID) error {
	return call(ctx, e, pb.NewClusterClient, pb.ClusterClient.MemberPromote, &pb.MemberPromoteRequest{ID: uint64(id)})
}

// Remove takes a member off the list.
func (e Etcd) Remove(ctx context.Context, id cluster.ID) error {
	return call(ctx, e, pb.NewClusterClient, pb.ClusterClient.MemberRemove, &pb.MemberRemoveRequest{ID: uint64(id)})
}

// Downgrade makes the cluster ready for members of the minor below.
func (e Etcd) Downgrade(ctx context.Context, to cluster.Version) error {
	return call(ctx, e, pb.NewMaintenanceClient, pb.MaintenanceClient.Downgrade,
		&pb.DowngradeRequest{Action: pb.DowngradeRequest_ENABLE, Version: cluster.Version{Minor: to.Minor}.String()})
}

// CancelDowngrade undoes Downgrade.
func (e Etcd) CancelDowngrade(ctx context.Context) error {
	return call(ctx, e, pb.NewMaintenanceClient, pb.MaintenanceClient.Downgrade, &pb.DowngradeRequest{Action: pb.DowngradeRequest_CANCEL})
}

// passing are etcd's refusals that time alone ends, chief among them its 5 s wait after a voter connects.
var passing = []error{rpctypes.ErrUnhealthy, rpctypes.ErrMemberLearnerNotReady, rpctypes.ErrMemberNotEnoughStarted}

func call[Service, Request, Reply any](
	ctx context.Context, e Etcd,
	service func(*grpc.ClientConn) Service,
	method func(Service, context.Context, Request, ...grpc.CallOption) (Reply, error),
	request Request,
) error {
	conn, err := e.Dial()
	if err != nil {
		return err
	}
	defer conn.Close() //nolint:errcheck // the call's outcome is what counts
	ctx, cancel := context.WithTimeout(ctx, changeTimeout)
	defer cancel()
	_, err = method(service(conn), ctx, request)
	err = rpctypes.Error(err)
	if slices.ContainsFunc(passing, func(refusal error) bool { return errors.Is(err, refusal) }) {
		return fmt.Errorf("%w: %w", ErrNotYet, err)
	}
	return err
}
