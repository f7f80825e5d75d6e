package agent

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/mtls"
	"github.com/quorate-io/quorate/internal/wire"
)

// behindFront is where etcd takes the clients whose TLS the agent ends.
const behindFront = "127.0.0.1:2377"

// serveFront ends the TLS of clients that show no certificate. etcd has one setting for all its TLS ports, and the admin port demands one.
func (a *Agent) serveFront(ctx context.Context) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", fmt.Sprintf(":%d", cluster.ClientPort))
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = listener.Close() })()
	dir := mtls.Dir(a.TLSDir)
	// etcd tells gRPC from HTTP by the first bytes, and takes all HTTP/2 for gRPC. So whoever can speak HTTP/1.1 does.
	config := &tls.Config{NextProtos: []string{"http/1.1", "h2"}, GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		certificate, err := tls.X509KeyPair(dir.Read(wire.ServerCert), dir.Read(wire.ServerKey))
		return &certificate, err
	}}
	for ctx.Err() == nil {
		if conn, err := listener.Accept(); err == nil {
			go relay(ctx, tls.Server(conn, config))
		} else {
			a.rest(ctx, startInterval, nil) // as when descriptors run out
		}
	}
	return nil
}

// relay ends both connections when either ends, so that a client moves on when etcd stops.
func relay(ctx context.Context, client *tls.Conn) {
	defer client.Close() //nolint:errcheck // there is nobody to tell
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	if client.HandshakeContext(ctx) != nil {
		return
	}
	etcd, err := new(net.Dialer).DialContext(ctx, "tcp", behindFront)
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(etcd, client)
		_ = etcd.Close()
	}()
	_, _ = io.Copy(client, etcd)
}
