// Package remote is the operator's client of a cluster's agents and of its etcd.
// It dials pods by address, since names sit in caches, and checks whom it reached by certificate.
package remote

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/wire"
)

const (
	// dialTimeout is short, since a dead node is silent and every pass would wait for it.
	dialTimeout = 600 * time.Millisecond
	// reportTimeout leaves an agent time to give up on its etcd and say so.
	reportTimeout = 2 * time.Second
	maxReply      = 1 << 20
)

// ErrNotYet marks a refusal that a later pass will not meet, such as a learner that has not caught up.
var ErrNotYet = errors.New("not yet")

// Member is where a member is reached.
type Member struct{ Name, IP string }

func (m Member) address(port int) string { return net.JoinHostPort(m.IP, strconv.Itoa(port)) }

// Client speaks to the members of one cluster, and keeps its connections to their agents.
type Client struct {
	http *http.Client
}

// NewClient returns a client that presents the cluster's admin certificate.
func NewClient(name cluster.Name, admin *tls.Config) *Client {
	agents := admin.Clone()
	agents.ServerName = name.PeerHost("agent")
	return &Client{http: &http.Client{Transport: &http.Transport{
		DialContext:     (&net.Dialer{Timeout: dialTimeout}).DialContext,
		TLSClientConfig: agents, TLSHandshakeTimeout: reportTimeout,
		MaxIdleConnsPerHost: 1, IdleConnTimeout: time.Minute,
	}}}
}

// Close drops the client's idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Report asks a member's agent how it stands.
func (c *Client) Report(ctx context.Context, m Member) (*cluster.Report, error) {
	return get[cluster.Report](ctx, c, m)
}

// Grant lets a member's etcd start on its blank volume.
func (c *Client) Grant(ctx context.Context, m Member, grant cluster.Grant) error {
	return post(ctx, c, m, wire.RouteGrant, grant)
}

// Withdraw takes a member out of service for cluster.WithdrawalLease.
func (c *Client) Withdraw(ctx context.Context, m Member) error {
	_, err := c.call(ctx, http.MethodPost, m, wire.RouteWithdraw, nil)
	return err
}

// Halt withdraws a member and stops its etcd, for cluster.WithdrawalLease.
func (c *Client) Halt(ctx context.Context, m Member) error {
	_, err := c.call(ctx, http.MethodPost, m, wire.RouteHalt, nil)
	return err
}

// Fence stops a member's etcd for good.
func (c *Client) Fence(ctx context.Context, m Member) error {
	_, err := c.call(ctx, http.MethodPost, m, wire.RouteFence, nil)
	return err
}

// Recycle restarts a withdrawn member's etcd, perhaps with a defragmentation in between.
func (c *Client) Recycle(ctx context.Context, m Member, defragment bool) error {
	return post(ctx, c, m, wire.RouteRecycle, defragment)
}

// Hash has a member start on its answer in a round.
func (c *Client) Hash(ctx context.Context, m Member, round cluster.Round) error {
	return post(ctx, c, m, wire.RouteHash, round)
}

// Survey has a member try the way to a source's peers.
func (c *Client) Survey(ctx context.Context, m Member, urls string) error {
	return post(ctx, c, m, wire.RouteSurvey, urls)
}

// Condemn stops a member, and marks its volume as damaged.
func (c *Client) Condemn(ctx context.Context, m Member, cause string) error {
	return post(ctx, c, m, wire.RouteCondemn, cause)
}

func get[R cluster.Report | cluster.HelperReport](ctx context.Context, c *Client, m Member) (*R, error) {
	reply, err := c.call(ctx, http.MethodGet, m, wire.RouteReport, nil)
	if err != nil {
		return nil, err
	}
	var report R
	if err := json.Unmarshal(reply, &report); err != nil {
		return nil, err
	}
	return &report, nil
}

func post[Order cluster.Order](ctx context.Context, c *Client, m Member, route string, order Order) error {
	body, err := json.Marshal(order)
	if err == nil {
		_, err = c.call(ctx, http.MethodPost, m, route, body)
	}
	return err
}

func (c *Client) call(ctx context.Context, method string, m Member, route string, body []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, reportTimeout)
	defer cancel()
	return c.do(ctx, method, m, route, http.Header{}, bytes.NewReader(body))
}

func (c *Client) do(ctx context.Context, method string, m Member, route string, header http.Header, body io.Reader) ([]byte, error) {
	reply, err := c.open(ctx, method, m, route, header, body)
	if err != nil {
		return nil, err
	}
	return readAll(reply)
}

func readAll(reply io.ReadCloser) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(reply, maxReply))
	return data, errors.Join(err, reply.Close())
}

// open returns the body of a reply that is no refusal.
func (c *Client) open(ctx context.Context, method string, m Member, route string, header http.Header, body io.Reader) (io.ReadCloser, error) {
	url := "https://" + m.address(wire.AgentPort) + wire.Path(m.Name, route)
	request, err := http.NewRequestWithContext(ctx, method, url, body)
	if err != nil {
		return nil, err
	}
	request.Header = header
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	switch reply, err := readAll(response.Body); {
	case err != nil:
		return nil, err
	case response.StatusCode == http.StatusConflict:
		return nil, fmt.Errorf("%w: %s", ErrNotYet, strings.TrimSpace(string(reply)))
	}
	return nil, fmt.Errorf("the agent of %s answered %s", m.Name, response.Status)
}
