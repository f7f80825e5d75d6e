package remote

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"syscall"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/quorate-io/quorate/internal/cluster"
)

// Source is a client of an etcd that is not Quorate's. It is safe for concurrent use.
type Source struct {
	// Local lets it dial this machine, which an address from a spec never should.
	Local bool

	name           cluster.Name
	endpoints      []string
	tls            *tls.Config
	user, password string

	token  atomic.Pointer[string]
	isRoot atomic.Bool
	// routes are the URLs at which members answered in the last survey. Under zero is the leader's, or else any.
	routes atomic.Pointer[map[cluster.ID]string]
}

// NewSource takes a Secret's ca.crt, tls.crt, tls.key, username and password, any of which may be missing.
// Short names are those of the cluster's namespace.
func NewSource(name cluster.Name, endpoints string, secret func(key string) []byte) (*Source, error) {
	s := &Source{
		name: name, endpoints: strings.Split(endpoints, ","), tls: &tls.Config{MinVersion: tls.VersionTLS12},
		user: cmp.Or(strings.TrimSpace(string(secret("username"))), "root"), password: strings.TrimRight(string(secret("password")), "\r\n"),
	}
	if ca := secret("ca.crt"); len(ca) > 0 {
		if s.tls.RootCAs = x509.NewCertPool(); !s.tls.RootCAs.AppendCertsFromPEM(ca) {
			return nil, errors.New("its ca.crt holds no certificate")
		}
	}
	if cert, key := secret("tls.crt"), secret("tls.key"); len(cert)+len(key) > 0 {
		own, err := tls.X509KeyPair(cert, key)
		if err != nil {
			return nil, fmt.Errorf("its tls.crt and tls.key are no pair: %w", err)
		}
		s.tls.Certificates = []tls.Certificate{own}
	}
	return s, nil
}

// Dial returns a connection to a member that answered in the last survey or, for zero, to the leader if it did. The caller closes it.
func (s *Source) Dial(member cluster.ID) (*grpc.ClientConn, error) {
	if s != nil {
		if routes := s.routes.Load(); routes != nil && (*routes)[member] != "" {
			return s.dial((*routes)[member])
		}
	}
	return nil, errors.New("the source does not answer")
}

func (s *Source) dial(endpoint string) (*grpc.ClientConn, error) {
	where, err := url.Parse(endpoint)
	if err != nil || where.Hostname() == "" {
		return nil, errors.New("it is no URL")
	}
	security := insecure.NewCredentials()
	if where.Scheme == "https" {
		security = credentials.NewTLS(s.tls)
	}
	return grpc.NewClient("passthrough:///"+net.JoinHostPort(where.Hostname(), cmp.Or(where.Port(), "2379")),
		grpc.WithTransportCredentials(security), grpc.WithContextDialer(s.connect), grpc.WithPerRPCCredentials(bearer{s}))
}

func (s *Source) connect(ctx context.Context, address string) (net.Conn, error) {
	dialer := net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
		if to, err := netip.ParseAddrPort(address); err != nil || !to.Addr().IsGlobalUnicast() && !s.Local {
			return errors.New("it is no address of another machine")
		}
		return nil
	}}
	host, port, _ := net.SplitHostPort(address)
	if _, err := netip.ParseAddr(host); err != nil && strings.Count(host, ".") < 2 && !s.Local {
		conn, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(s.name.PeerHost(host), port))
		if _, unknown := errors.AsType[*net.DNSError](err); !unknown || !strings.Contains(host, ".") {
			return conn, err
		}
	}
	return dialer.DialContext(ctx, "tcp", address)
}

// read goes through quorum, and logs in first if it must.
func (s *Source) read(ctx context.Context, conn *grpc.ClientConn) (*pb.ResponseHeader, error) {
	for again := true; ; again = false {
		if s.password != "" && s.token.Load() == nil {
			reply, err := pb.NewAuthClient(conn).Authenticate(ctx, &pb.AuthenticateRequest{Name: s.user, Password: s.password})
			if err = rpctypes.Error(err); err != nil && !errors.Is(err, rpctypes.ErrAuthNotEnabled) {
				return nil, err
			}
			s.token.Store(new(reply.GetToken()))
		}
		reply, err := pb.NewKVClient(conn).Range(ctx, &pb.RangeRequest{Key: []byte{0}, CountOnly: true})
		if err = rpctypes.Error(err); !refused(err) || s.password == "" || !again {
			return reply.GetHeader(), err
		}
		s.token.Store(nil) // it may have run out
	}
}

type bearer struct{ source *Source }

func (b bearer) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	if token := b.source.token.Load(); token != nil && *token != "" {
		return map[string]string{rpctypes.TokenFieldNameGRPC: *token}, nil
	}
	return nil, nil
}

func (bearer) RequireTransportSecurity() bool { return false }
