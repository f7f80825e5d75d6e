package remote

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/quorate-io/quorate/internal/cluster"
)

// changeTimeout is short, since etcd drops a proposal in silence while its leader changes.
const changeTimeout = 2 * time.Second

// Etcd changes a cluster through one of its voters. No call is retried: one that timed out
// may have taken effect, and only the next reading of the member list can tell.
type Etcd struct {
	via         Member
	credentials credentials.TransportCredentials
}

// Etcd returns a way to change the cluster through a serving voter.
func (c *Client) Etcd(via Member, clientTLS bool) Etcd {
	if !clientTLS {
		return Etcd{via: via, credentials: insecure.NewCredentials()}
	}
	config := c.tls.Clone()
	config.ServerName = "localhost"
	return Etcd{via: via, credentials: credentials.NewTLS(config)}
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
	conn, err := grpc.NewClient("passthrough:///"+e.via.address(cluster.ClientPort),
		grpc.WithTransportCredentials(e.credentials), grpc.WithNoProxy())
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
