package servers

import (
	"context"
	"os"
	"testing"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/test/lab"
)

// Etcd is a lone member on loopback, and a client of it.
type Etcd struct {
	*Process
	*clientv3.Client
	ClusterID cluster.ID

	peer string
}

// StartEtcd returns once the member serves. Its cluster ID is new, unless dataDir has one.
func StartEtcd(tb testing.TB, version, dataDir string, flags ...string) *Etcd {
	tb.Helper()
	peer := "http://" + freeAddress(tb, Loopback{})
	e := launchEtcd(tb, version, dataDir, peer, append([]string{"--initial-cluster=default=" + peer}, flags...))
	Await(tb, "etcd to serve", func() error {
		ctx, cancel := context.WithTimeout(tb.Context(), time.Second)
		defer cancel()
		reply, err := e.Get(ctx, "probe")
		if err == nil {
			e.ClusterID = cluster.ID(reply.Header.ClusterId)
		}
		return err
	})
	return e
}

// StartLearner adds a learner to a lone member, and returns once it listens.
func (e *Etcd) StartLearner(tb testing.TB, version, dataDir string, flags ...string) *Etcd {
	tb.Helper()
	peer := "http://" + freeAddress(tb, Loopback{})
	_, err := e.MemberAddAsLearner(tb.Context(), []string{peer})
	must(tb, err)
	return launchEtcd(tb, version, dataDir, peer,
		append([]string{"--name=learner", "--initial-cluster-state=existing", "--initial-cluster=default=" + e.peer + ",learner=" + peer}, flags...))
}

func launchEtcd(tb testing.TB, version, dataDir, peer string, flags []string) *Etcd {
	tb.Helper()
	program, err := lab.EtcdBinary(tb.Context(), version, os.Stderr)
	must(tb, err)
	address := freeAddress(tb, Loopback{})
	e := &Etcd{peer: peer, Process: start(tb, Loopback{}, address, append([]string{
		program, "--data-dir", dataDir, "--listen-client-urls=http://" + address, "--advertise-client-urls=http://" + address,
		"--listen-peer-urls=" + peer, "--initial-advertise-peer-urls=" + peer,
		"--initial-cluster-token=" + peer, "--heartbeat-interval=20", "--election-timeout=100",
	}, flags...)...)}
	e.Client, err = clientv3.New(clientv3.Config{Endpoints: []string{address}, Logger: zap.NewNop(), DialOptions: []grpc.DialOption{
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: backoff.Config{BaseDelay: 20 * time.Millisecond, Multiplier: 1, MaxDelay: time.Second}, MinConnectTimeout: time.Minute}),
	}})
	must(tb, err)
	tb.Cleanup(func() { _ = e.Close() })
	return e
}
