//go:build bench

package bench

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/mtls"
	"github.com/quorate-io/quorate/internal/pki"
	"github.com/quorate-io/quorate/internal/render"
	"github.com/quorate-io/quorate/internal/wire"
)

// standIn plays the kubelets, agents and etcd of one cluster that has been running, over real TLS at addresses on loopback. It holds no data.
type standIn struct {
	pb.UnimplementedAuthServer
	pb.UnimplementedClusterServer

	api    client.Client
	number int
	name   cluster.Name
	record cluster.Record
	// blackHole makes it take connections and answer nothing, and wiped gives its last member a blank disk.
	blackHole, wiped atomic.Bool
	removed          chan time.Time
	secret           func() (*corev1.Secret, error)

	wasReady bool

	mu       sync.Mutex
	round    cluster.Round
	hashedAt time.Time
}

const standInNodes = 30

func newStandIn(api client.Client, number int) *standIn {
	s := &standIn{api: api, number: number, name: cluster.Name{Namespace: fmt.Sprint("team-", number/10), Name: fmt.Sprint("etcd-", number)}, removed: make(chan time.Time, 1)}
	s.record = cluster.Record{
		Format: cluster.RecordFormat, Epoch: 1, Token: "token", ClusterID: cluster.ID(1 + number), Admitted: true, VolumeSize: 8 << 30,
		Versions: cluster.Versions{Target: cluster.DefaultVersion, Running: cluster.DefaultVersion},
	}
	for i := range voters {
		s.record.Members = append(s.record.Members, cluster.Member{
			Name: s.name.NewMember(fmt.Sprint(i)), ID: cluster.ID(1 + i), Home: fmt.Sprint("node-", (voters*number+i)%standInNodes),
		})
	}
	s.secret = sync.OnceValues(func() (*corev1.Secret, error) {
		secret := &corev1.Secret{}
		return secret, api.Get(context.Background(), client.ObjectKey{Namespace: s.name.Namespace, Name: render.MembersTLSName(s.name.Name)}, secret)
	})
	return s
}

func (s *standIn) ip(member int) string {
	return fmt.Sprintf("127.%d.%d.%d", 10+member, s.number/250, 1+s.number%250)
}

// create writes what such a cluster has left in the API, but for what the operator can make again.
func (s *standIn) create(ctx context.Context) error {
	resource := &v1alpha1.EtcdCluster{ObjectMeta: metav1.ObjectMeta{Namespace: s.name.Namespace, Name: s.name.Name}}
	if err := s.api.Create(ctx, resource); err != nil {
		return err
	}
	c := render.Cluster{Settings: render.Settings{AgentImage: "quorate", User: 65532}, Resource: resource, Record: s.record}
	record, err := c.RecordMap()
	err = errors.Join(err, s.api.Create(ctx, record))
	for i, m := range s.record.Members {
		claim := c.Claim(m.Name, s.record.VolumeSize, nil)
		set, setErr := c.StatefulSet(m, true)
		pod := &corev1.Pod{ObjectMeta: *set.Spec.Template.ObjectMeta.DeepCopy(), Spec: *set.Spec.Template.Spec.DeepCopy()}
		pod.Namespace, pod.Name, pod.Spec.NodeName, claim.Spec.VolumeName = s.name.Namespace, s.name.Pod(m.Name), m.Home, m.Name
		err = errors.Join(err, setErr, s.api.Create(ctx, claim), s.api.Create(ctx, set), s.api.Create(ctx, pod))

		claim.Status = corev1.PersistentVolumeClaimStatus{Phase: corev1.ClaimBound, Capacity: claim.Spec.Resources.Requests}
		pod.Status.Phase, pod.Status.PodIP = corev1.PodRunning, s.ip(i)
		for _, condition := range []corev1.PodConditionType{corev1.PodScheduled, corev1.PodInitialized, corev1.ContainersReady, corev1.PodReady} {
			pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{Type: condition, Status: corev1.ConditionTrue})
		}
		pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: v1alpha1.ContainerName, State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}}}
		err = errors.Join(err, s.api.Status().Update(ctx, claim), s.api.Status().Update(ctx, pod))
	}
	return err
}

// markReady is the kubelet's word on a member.
func (s *standIn) markReady(ctx context.Context, member int, ready corev1.ConditionStatus) error {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: s.name.Namespace, Name: s.name.Pod(s.record.Members[member].Name)}}
	return s.api.Status().Patch(ctx, pod, client.RawPatch(types.StrategicMergePatchType, fmt.Appendf(nil, `{"status":{"conditions":[{"type":"Ready","status":%q}]}}`, ready)))
}

// listen answers until ctx ends.
func (s *standIn) listen(ctx context.Context) error {
	admin := grpc.NewServer(grpc.Creds(credentials.NewTLS(s.tls(ctx, wire.ServerCert, wire.ServerKey, "h2"))))
	pb.RegisterAuthServer(admin, s)
	pb.RegisterClusterServer(admin, s)
	agents := &http.Server{Handler: s, ErrorLog: log.New(io.Discard, "", 0)}
	context.AfterFunc(ctx, func() { _ = agents.Close(); admin.Stop() })
	for i := range voters {
		agent, err := net.Listen("tcp", fmt.Sprint(s.ip(i), ":", wire.AgentPort))
		if err != nil {
			return err
		}
		go func() { _ = agents.Serve(tls.NewListener(agent, s.tls(ctx, wire.PeerCert, wire.PeerKey, "http/1.1"))) }()
		etcd, err := net.Listen("tcp", fmt.Sprint(s.ip(i), ":", cluster.AdminPort))
		if err != nil {
			return err
		}
		go func() { _ = admin.Serve(etcd) }()
	}
	return nil
}

func (s *standIn) tls(ctx context.Context, cert, key, protocol string) *tls.Config {
	load := sync.OnceValues(func() (config *tls.Config, err error) {
		secret, err := s.secret()
		if err == nil {
			config, err = pki.MutualTLS(pki.Pair{Cert: secret.Data[cert], Key: secret.Data[key]}, secret.Data[wire.CAFile])
		}
		if err == nil {
			config.NextProtos = []string{protocol}
		}
		return config, err
	})
	return &tls.Config{GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) {
		if s.blackHole.Load() {
			return nil, s.swallow(ctx)
		}
		return load()
	}}
}

// swallow outlasts the operator's patience.
func (*standIn) swallow(ctx context.Context) error {
	select {
	case <-ctx.Done():
	case <-time.After(5 * time.Second):
	}
	return context.DeadlineExceeded
}

func (s *standIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if s.blackHole.Load() {
		_ = s.swallow(r.Context())
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if strings.HasSuffix(r.URL.Path, wire.RouteHash) {
		_, s.hashedAt = json.NewDecoder(r.Body).Decode(&s.round), time.Now()
	}
	for i, m := range s.record.Members {
		if r.URL.Path == wire.Path(m.Name, wire.RouteReport) {
			_ = json.NewEncoder(w).Encode(s.report(i))
		}
	}
}

func (s *standIn) report(member int) cluster.Report {
	m := s.record.Members[member]
	secret, _ := s.secret() // the handshake has had it
	report := cluster.Report{Member: m.Name, Free: 4 << 30, Certificates: mtls.Digests(func(file string) []byte { return secret.Data[file] })}
	if s.wiped.Load() && member == voters-1 {
		report.Disk = cluster.Disk{State: cluster.DiskBlank, Volume: "blank"}
		return report
	}
	report.Disk = cluster.Disk{State: cluster.DiskSound, Identity: cluster.Identity{Epoch: 1, Token: s.record.Token, ClusterID: s.record.ClusterID, MemberID: m.ID}}
	report.Process = cluster.Process{Running: true, Uptime: time.Hour}
	report.Etcd = &cluster.Etcd{
		Version: cluster.DefaultVersion, ClusterVersion: cluster.Version{Minor: cluster.DefaultVersion.Minor},
		Leader: member == 0, Revision: 1, Size: 1 << 20, InUse: 1 << 20, Quota: 2 << 30,
	}
	for _, peer := range s.record.Members {
		report.Etcd.Peers = append(report.Etcd.Peers, cluster.Peer{ID: peer.ID, URL: s.name.PeerURL(peer.Name), Started: true})
	}
	if !s.hashedAt.IsZero() {
		report.Hash = &cluster.Hash{Round: s.round, Age: time.Since(s.hashedAt), Took: time.Millisecond, Sum: 1}
	}
	return report
}

func (*standIn) UserList(context.Context, *pb.AuthUserListRequest) (*pb.AuthUserListResponse, error) {
	return &pb.AuthUserListResponse{}, nil
}

func (*standIn) RoleList(context.Context, *pb.AuthRoleListRequest) (*pb.AuthRoleListResponse, error) {
	return &pb.AuthRoleListResponse{}, nil
}

// MemberRemove is the operator acting on the wiped disk, which is whole again from then on.
func (s *standIn) MemberRemove(context.Context, *pb.MemberRemoveRequest) (*pb.MemberRemoveResponse, error) {
	if s.wiped.Swap(false) {
		s.removed <- time.Now()
	}
	return &pb.MemberRemoveResponse{}, nil
}
