package agent

import (
	"context"
	"crypto/tls"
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

// serveProbes answers the kubelet. Liveness is the agent's alone: no state of etcd is mended by killing it.
func (a *Agent) serveProbes(ctx context.Context) error {
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+wire.PathLive, func(http.ResponseWriter, *http.Request) {})
	mux.HandleFunc("GET "+wire.PathReady, func(w http.ResponseWriter, _ *http.Request) {
		if !a.ready() {
			http.Error(w, "not a voter that serves", http.StatusServiceUnavailable)
		}
	})
	return a.serve(ctx, wire.ProbePort, mux, nil)
}

func (a *Agent) serveOperator(ctx context.Context) error {
	return a.serve(ctx, wire.AgentPort, a.operatorRoutes(), &tls.Config{
		GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) {
			config, err := a.loadTLS(wire.PeerCert, wire.PeerKey)
			if err == nil {
				config.VerifyConnection = requireAdmin
			}
			return config, err
		},
	})
}

func requireAdmin(state tls.ConnectionState) error {
	if !slices.Contains(state.PeerCertificates[0].Subject.Organization, wire.AdminGroup) {
		return errors.New("the certificate is not the operator's")
	}
	return nil
}

func (a *Agent) operatorRoutes() http.Handler {
	mux := http.NewServeMux()
	handle := func(method, route string, handler http.HandlerFunc) {
		mux.HandleFunc(method+" "+wire.Path(a.Volume.Owner.Member, route), handler)
	}
	handle(http.MethodGet, wire.RouteReport, func(w http.ResponseWriter, r *http.Request) {
		_ = json.NewEncoder(w).Encode(a.report(r.Context())) // the caller may have given up
	})
	handle(http.MethodPost, wire.RouteGrant, func(w http.ResponseWriter, r *http.Request) {
		var grant cluster.Grant
		if err := json.NewDecoder(r.Body).Decode(&grant); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
		} else if err := a.accept(grant); err != nil {
			http.Error(w, err.Error(), http.StatusConflict)
		}
	})
	handle(http.MethodPost, wire.RouteWithdraw, func(http.ResponseWriter, *http.Request) { a.withdraw(false) })
	handle(http.MethodPost, wire.RouteHalt, func(http.ResponseWriter, *http.Request) { a.withdraw(true) })
	return mux
}

func (a *Agent) serve(ctx context.Context, port int, handler http.Handler, config *tls.Config) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", fmt.Sprintf(":%d", port))
	if err != nil {
		return err
	}
	if config != nil {
		listener = tls.NewListener(listener, config)
	}
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
		ErrorLog: slog.NewLogLogger(a.log.Handler(), slog.LevelWarn),
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// loadTLS reads the files at each use, so that renewed certificates need no restart.
func (c Config) loadTLS(certFile, keyFile string) (*tls.Config, error) {
	cert, certErr := os.ReadFile(filepath.Join(c.TLSDir, certFile))
	key, keyErr := os.ReadFile(filepath.Join(c.TLSDir, keyFile))
	ca, caErr := os.ReadFile(filepath.Join(c.TLSDir, wire.CAFile))
	if err := errors.Join(certErr, keyErr, caErr); err != nil {
		return nil, err
	}
	return pki.MutualTLS(pki.Pair{Cert: cert, Key: key}, ca)
}
