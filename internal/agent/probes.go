package agent

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/quorate-io/quorate/internal/mtls"
	"github.com/quorate-io/quorate/internal/wire"
)

// probeHold is a second less than the kubelet waits for an answer.
const probeHold = wire.ProbeTimeout - time.Second

// serveProbes answers the kubelet. Liveness is the agent's alone: no state of etcd is mended by killing it.
func (a *Agent) serveProbes(ctx context.Context) error {
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+wire.PathLive, func(http.ResponseWriter, *http.Request) {})
	mux.HandleFunc("GET "+wire.PathReady, a.readiness())
	return mtls.Serve(ctx, wire.ProbePort, mux, nil, a.log)
}

// readiness tells any change at once, and holds back a repeated no. So the pod turns ready
// the moment that etcd serves, and does not cost the API server an Event a second until then.
func (a *Agent) readiness() http.HandlerFunc {
	var wasReady atomic.Bool
	return func(w http.ResponseWriter, r *http.Request) {
		if !wasReady.Load() && !a.ready() {
			a.rest(r.Context(), probeHold, a.served)
		}
		ready := a.ready()
		wasReady.Store(ready)
		if !ready {
			http.Error(w, "not a voter that serves", http.StatusServiceUnavailable)
		}
	}
}
