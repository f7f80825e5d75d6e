package remote

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/wire"
)

// BackupReport asks the backup pod at an address how the backups stand.
func (c *Client) BackupReport(ctx context.Context, ip string) (*cluster.BackupReport, error) {
	return get[cluster.BackupReport](ctx, c, Member{wire.RoleBackup, ip})
}

// Snapshot asks the backup pod for a snapshot. Its report shows the request until one answers it.
func (c *Client) Snapshot(ctx context.Context, ip, request string) error {
	return post(ctx, c, Member{wire.RoleBackup, ip}, wire.RouteSnapshot, request)
}

// RestoreReport asks the restore pod at an address how far it has got.
func (c *Client) RestoreReport(ctx context.Context, ip string) (*cluster.RestoreReport, error) {
	return get[cluster.RestoreReport](ctx, c, Member{wire.RoleRestore, ip})
}

// Deliver has the restore pod start a delivery.
func (c *Client) Deliver(ctx context.Context, ip string, delivery cluster.Delivery) error {
	return post(ctx, c, Member{wire.RoleRestore, ip}, wire.RouteDeliver, delivery)
}

// SendData gives what pack writes to a member's agent, and returns once that is on its volume.
func (c *Client) SendData(ctx context.Context, m Member, grant cluster.Grant, pack func(io.Writer) error) error {
	header, err := json.Marshal(grant)
	if err != nil {
		return err
	}
	body, packed := io.Pipe()
	go func() { packed.CloseWithError(pack(packed)) }()
	_, err = c.do(ctx, http.MethodPost, m, wire.RouteData, http.Header{wire.HeaderGrant: {string(header)}}, body)
	return errors.Join(err, body.Close())
}

// Salvage returns a fenced member's data as a snapshot. It takes as long as etcd does to start on a copy of it.
func (c *Client) Salvage(ctx context.Context, m Member) (io.ReadCloser, error) {
	return c.open(ctx, http.MethodGet, m, wire.RouteSalvage, http.Header{}, http.NoBody)
}
