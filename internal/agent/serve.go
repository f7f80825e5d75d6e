package agent

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/mtls"
	"github.com/quorate-io/quorate/internal/wire"
)

func (a *Agent) serveOperator(ctx context.Context) error {
	return mtls.Serve(ctx, wire.AgentPort, a.operatorRoutes(), mtls.Dir(a.TLSDir).Server(), a.log)
}

func (a *Agent) operatorRoutes() http.Handler {
	mux := http.NewServeMux()
	handle := func(method, route string, handler http.HandlerFunc) {
		mux.HandleFunc(method+" "+wire.Path(a.Volume.Owner.Member, route), handler)
	}
	handle(http.MethodGet, wire.RouteReport, func(w http.ResponseWriter, r *http.Request) {
		_ = json.NewEncoder(w).Encode(a.report(r.Context())) // the caller may have given up
	})
	handle(http.MethodPost, wire.RouteGrant, mtls.Order(a.accept))
	handle(http.MethodPost, wire.RouteRecycle, mtls.Order(a.recycle))
	handle(http.MethodPost, wire.RouteHash, mtls.Order(a.startHash))
	handle(http.MethodPost, wire.RouteSurvey, mtls.Order(a.startSurvey))
	handle(http.MethodPost, wire.RouteCondemn, mtls.Order(a.condemn))
	handle(http.MethodPost, wire.RouteData, func(w http.ResponseWriter, r *http.Request) {
		var grant cluster.Grant
		if err := json.Unmarshal([]byte(r.Header.Get(wire.HeaderGrant)), &grant); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
		} else if err := a.receive(grant, r.Body); err != nil {
			http.Error(w, err.Error(), http.StatusConflict)
		}
	})
	handle(http.MethodPost, wire.RouteWithdraw, func(http.ResponseWriter, *http.Request) { a.withdraw(false) })
	handle(http.MethodPost, wire.RouteHalt, func(http.ResponseWriter, *http.Request) { a.withdraw(true) })
	handle(http.MethodPost, wire.RouteFence, func(http.ResponseWriter, *http.Request) { a.fence() })
	handle(http.MethodGet, wire.RouteSalvage, a.serveSalvage)
	return mux
}
