// Package mtls is how the programs in a cluster's pods use its certificates: to answer the operator, and to speak as it.
package mtls

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/pki"
	"github.com/quorate-io/quorate/internal/wire"
)

// Dir is where the certificates are mounted. It is read at each use, so that renewed ones need no restart.
type Dir string

// Admin is for a client of an agent.
func (d Dir) Admin() (*tls.Config, error) { return d.load(wire.AdminCert, wire.AdminKey, wire.CAFile) }

// Root is for a client of etcd's admin port.
func (d Dir) Root(name cluster.Name) (*tls.Config, error) {
	config, err := d.load(wire.AdminCert, wire.AdminKey, wire.ServerCAFile)
	if err == nil {
		config.ServerName = name.ClientHost()
	}
	return config, err
}

// Read returns a file, or nothing. Whoever needs one that is missing fails, and says so.
func (d Dir) Read(name string) []byte {
	content, _ := os.ReadFile(filepath.Join(string(d), name))
	return content
}

// Digests sums up a set of files, so that the operator can tell whether a pod has what it wrote.
func Digests(read func(name string) []byte) cluster.Certificates {
	return cluster.Certificates{
		Files:   digest(read, wire.CAFile, wire.ClientCAFile, wire.ServerCAFile, wire.PeerCert, wire.ServerCert, wire.AdminCert, wire.GuestCert),
		Trusted: TrustDigest(read),
	}
}

// TrustDigest sums up the CAs, which etcd reads only as it starts.
func TrustDigest(read func(name string) []byte) string {
	return digest(read, wire.CAFile, wire.ClientCAFile)
}

func digest(read func(name string) []byte, names ...string) string {
	sum := sha256.New()
	for _, name := range names {
		sum.Write(read(name))
	}
	return hex.EncodeToString(sum.Sum(nil)[:6])
}

// Peer is for a client of etcd's peer port.
func (d Dir) Peer() (*tls.Config, error) { return d.load(wire.PeerCert, wire.PeerKey, wire.CAFile) }

// Guest is for a client of a source's peer port.
func (d Dir) Guest() (*tls.Config, error) {
	return d.load(wire.GuestCallerCert, wire.GuestCallerKey, wire.GuestCAFile)
}

// Server lets in only the holders of an admin certificate.
func (d Dir) Server() *tls.Config {
	return &tls.Config{GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) {
		config, err := d.Peer()
		if err == nil {
			config.VerifyConnection = RequireAdmin
		}
		return config, err
	}}
}

// RequireAdmin refuses a certificate that the cluster's CA gave to a client or a peer.
func RequireAdmin(state tls.ConnectionState) error {
	if !slices.Contains(state.PeerCertificates[0].Subject.Organization, wire.AdminGroup) {
		return errors.New("the certificate is not the operator's")
	}
	return nil
}

func (d Dir) load(certFile, keyFile, caFile string) (*tls.Config, error) {
	cert, certErr := os.ReadFile(filepath.Join(string(d), certFile))
	key, keyErr := os.ReadFile(filepath.Join(string(d), keyFile))
	ca, caErr := os.ReadFile(filepath.Join(string(d), caFile))
	if err := errors.Join(certErr, keyErr, caErr); err != nil {
		return nil, err
	}
	return pki.MutualTLS(pki.Pair{Cert: cert, Key: key}, ca)
}

// Serve answers on a port until ctx ends. With a nil config it speaks plain HTTP.
func Serve(ctx context.Context, port int, handler http.Handler, config *tls.Config, log *slog.Logger) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", fmt.Sprintf(":%d", port))
	if err != nil {
		return err
	}
	if config != nil {
		listener = tls.NewListener(listener, config)
	}
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// Order answers a route whose body is an order in JSON. One that is not taken is a conflict.
func Order[T cluster.Order](take func(T) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var order T
		if err := json.NewDecoder(r.Body).Decode(&order); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
		} else if err := take(order); err != nil {
			http.Error(w, err.Error(), http.StatusConflict)
		}
	}
}
