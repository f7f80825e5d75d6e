package backup

import (
	"context"
	"encoding/json"
	"io"
	"net/http"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/datadir"
	"github.com/quorate-io/quorate/internal/mtls"
	"github.com/quorate-io/quorate/internal/remote"
	"github.com/quorate-io/quorate/internal/wire"
)

// Routes answers the operator.
func (k *Keeper) Routes() http.Handler {
	return routes(wire.RoleBackup, k.Report, wire.RouteSnapshot, func(request string) error {
		k.Request(request)
		return nil
	})
}

// Routes answers the operator.
func (r *Restorer) Routes() http.Handler {
	return routes(wire.RoleRestore, r.Report, wire.RouteDeliver, r.Deliver)
}

func routes[Report cluster.HelperReport, Order cluster.Order](
	role string, report func() Report, route string, take func(Order) error,
) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+wire.Path(role, wire.RouteReport), func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(report()) // the caller may have given up
	})
	mux.HandleFunc("POST "+wire.Path(role, route), mtls.Order(take))
	return mux
}

// ToAgents reaches the cluster's agents as the operator does.
func ToAgents(name cluster.Name, certificates mtls.Dir) Agents {
	return Agents{
		Send: func(ctx context.Context, to cluster.Delivery, dataDir string) error {
			admin, err := certificates.Admin()
			if err != nil {
				return err
			}
			agents := remote.NewClient(name, admin)
			defer agents.Close()
			return agents.SendData(ctx, remote.Member{Name: to.Member, IP: to.IP}, to.Grant, func(w io.Writer) error { return datadir.Pack(w, dataDir) })
		},
		Salvage: func(ctx context.Context, member string) (io.ReadCloser, error) {
			admin, err := certificates.Admin()
			if err != nil {
				return nil, err
			}
			// By its Service, since the survivor's pod may be replaced while the task stays.
			return remote.NewClient(name, admin).Salvage(ctx, remote.Member{Name: member, IP: name.PeerHost(member)})
		},
	}
}
