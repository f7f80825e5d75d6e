package agent

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"google.golang.org/grpc"
	grpcbackoff "google.golang.org/grpc/backoff"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/mtls"
)

// callTimeout bounds each question to etcd. Without quorum some are never answered.
const callTimeout = 700 * time.Millisecond

// localEtcd is a client of the etcd in this pod.
type localEtcd struct {
	config Config
	http   *http.Client

	mu         sync.Mutex
	conn       *grpc.ClientConn
	lastGauges gauges
}

var localAddress = fmt.Sprintf("127.0.0.1:%d", cluster.AdminPort)

func newLocalEtcd(config Config) *localEtcd {
	e := &localEtcd{config: config}
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) { return e.dial(ctx, "http/1.1") }
	e.http = &http.Client{Transport: &http.Transport{DialContext: dial, DisableCompression: true}, Timeout: callTimeout}
	return e
}

// dial does the TLS itself, for gRPC and HTTP alike, so that each connection reads the certificates anew.
// It reads them last, since it is refused many times while etcd starts.
func (e *localEtcd) dial(ctx context.Context, protocol string) (net.Conn, error) {
	plain, err := new(net.Dialer).DialContext(ctx, "tcp", localAddress)
	if err != nil {
		return nil, err
	}
	config, err := mtls.Dir(e.config.TLSDir).Root(e.config.Volume.Owner.Cluster)
	if err != nil {
		return nil, errors.Join(err, plain.Close())
	}
	config.NextProtos = []string{protocol}
	conn := tls.Client(plain, config)
	if err := conn.HandshakeContext(ctx); err != nil {
		return nil, errors.Join(err, plain.Close())
	}
	return conn, nil
}

// reset gives a new run of etcd a connection with no backoff behind it.
func (e *localEtcd) reset() {
	conn, err := grpc.NewClient("passthrough:///"+localAddress,
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return e.dial(ctx, "h2") }),
		grpc.WithStaticStreamWindowSize(1<<16), // or each answer is followed by a ping, to size the window
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           grpcbackoff.Config{BaseDelay: startInterval, Multiplier: 1.1, MaxDelay: checkInterval / 4},
			MinConnectTimeout: time.Minute,
		}))
	if err != nil {
		panic(err) // the target and the options are constants
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.conn != nil {
		_ = e.conn.Close()
	}
	e.conn, e.lastGauges = conn, gauges{}
}

func (e *localEtcd) connection() *grpc.ClientConn {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.conn
}

// connected reports whether etcd has got far enough to speak to clients.
func (e *localEtcd) connected() bool { return e.connection().GetState() == connectivity.Ready }

func (e *localEtcd) status(ctx context.Context) (*pb.StatusResponse, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return pb.NewMaintenanceClient(e.connection()).Status(ctx, &pb.StatusRequest{})
}

// peers reads the member list through quorum, which is also the test of a voter that serves.
// Unlike etcd's own probes, it passes under an alarm, when reads and deletes are what mend the cluster.
func (e *localEtcd) peers(ctx context.Context, status *pb.StatusResponse) []cluster.Peer {
	if status.IsLearner || status.Leader == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	list, err := pb.NewClusterClient(e.connection()).MemberList(ctx, &pb.MemberListRequest{Linearizable: true})
	if err != nil {
		return nil
	}
	peers := make([]cluster.Peer, len(list.Members))
	for i, m := range list.Members {
		peers[i] = cluster.Peer{ID: cluster.ID(m.ID), URL: strings.Join(m.PeerURLs, ","), Learner: m.IsLearner, Started: m.Name != ""}
	}
	return peers
}

// describe returns etcd's part of a report, or nil if it does not answer.
func (e *localEtcd) describe(ctx context.Context) *cluster.Etcd {
	// A starting etcd accepts connections and says nothing. Waiting for that would slow every pass of the operator.
	if !e.connected() {
		return nil
	}
	status, err := e.status(ctx)
	if err != nil {
		return nil
	}
	etcd := &cluster.Etcd{
		Version: lenientVersion(status.Version), StorageVersion: lenientVersion(status.StorageVersion),
		Leader: leads(status), Learner: status.IsLearner, Size: status.DbSize, InUse: status.DbSizeInUse, Revision: status.Header.Revision, Peers: e.peers(ctx, status),
	}
	if downgrade := status.DowngradeInfo; downgrade.GetEnabled() {
		etcd.Downgrade = lenientVersion(downgrade.TargetVersion)
	}
	if etcd.Version.Minor == 5 && slices.ContainsFunc(etcd.Peers, func(p cluster.Peer) bool { return !p.Started }) && e.downgrading(ctx) {
		etcd.Downgrade = cluster.Version{Minor: 5}
	}
	for _, problem := range status.Errors {
		if _, alarm, ok := strings.Cut(problem, "alarm:"); ok && !slices.Contains(etcd.Alarms, strings.TrimSpace(alarm)) {
			etcd.Alarms = append(etcd.Alarms, strings.TrimSpace(alarm))
		}
	}
	slices.Sort(etcd.Alarms)
	if len(etcd.Peers) > 0 {
		etcd.ClusterVersion = e.clusterVersion(ctx)
	}
	if etcd.Leader || e.config.Peering != cluster.OwnPeers {
		e.markHeard(ctx, etcd.Peers)
	}
	if len(etcd.Peers) > 0 {
		g := e.gauges(ctx, checkInterval)
		etcd.Quota, etcd.Compacted = g.quota, g.compacted
	}
	return etcd
}

func leads(status *pb.StatusResponse) bool { return status.Leader == status.Header.MemberId }

func lenientVersion(text string) cluster.Version {
	version, _ := cluster.ParseVersion(text) // etcd gives none, or "not_decided", when it has none
	return version
}

func (e *localEtcd) clusterVersion(ctx context.Context) cluster.Version {
	var versions struct {
		Cluster string `json:"etcdcluster"`
	}
	if err := e.get(ctx, "/version", func(body io.Reader) error { return json.NewDecoder(body).Decode(&versions) }); err != nil {
		return cluster.Version{}
	}
	return lenientVersion(versions.Cluster)
}

// markHeard notes the peers to which etcd has a link now.
func (e *localEtcd) markHeard(ctx context.Context, peers []cluster.Peer) {
	links := e.gauges(ctx, 0).links
	for i := range peers {
		peers[i].Heard = slices.Contains(links, peers[i].ID.String())
	}
}

// copies is the number of databases that a leader has sent in this run, as last read.
func (e *localEtcd) copies() int64 {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.lastGauges.copies
}

func (e *localEtcd) get(ctx context.Context, path string, read func(io.Reader) error) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+localAddress+path, nil)
	if err != nil {
		return err
	}
	response, err := e.http.Do(request)
	if err != nil {
		return err
	}
	return errors.Join(read(response.Body), response.Body.Close())
}

// handOver passes leadership to another voter, if this member leads. etcd would do so as it stops,
// but only after it has waited for its clients. If it fails, there is an election.
func (e *localEtcd) handOver(ctx context.Context) {
	status, err := e.status(ctx)
	if err != nil || !leads(status) {
		return
	}
	peers := e.peers(ctx, status)
	e.markHeard(ctx, peers)
	i := slices.IndexFunc(peers, func(p cluster.Peer) bool { return p.Heard && !p.Learner })
	if i < 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, 2*callTimeout)
	defer cancel()
	_, _ = pb.NewMaintenanceClient(e.connection()).MoveLeader(ctx, &pb.MoveLeaderRequest{TargetID: uint64(peers[i].ID)})
}
