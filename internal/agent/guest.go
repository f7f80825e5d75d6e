package agent

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/mtls"
	"github.com/quorate-io/quorate/internal/remote/cause"
	"github.com/quorate-io/quorate/internal/wire"
)

const (
	surveyTimeout = 3 * time.Second
	// dnsLag is how long a new pod's name may take to appear. Asked for sooner, its absence would be cached.
	dnsLag = 2 * time.Second
)

// peerFlags say how etcd and its peers reach each other. A source's members do not have our common name.
func (c Config) peerFlags() []string {
	file := func(name string) string { return filepath.Join(c.TLSDir, name) }
	listen := fmt.Sprintf("--listen-peer-urls=https://0.0.0.0:%d", cluster.PeerPort)
	if c.Peering == cluster.PlainPeers {
		listen += fmt.Sprintf(",http://0.0.0.0:%d", cluster.GuestPort)
	}
	if c.Peering.SourceTLS() {
		return []string{
			listen, "--peer-cert-file=" + file(wire.GuestCert), "--peer-key-file=" + file(wire.GuestKey),
			"--peer-client-cert-file=" + file(wire.GuestCallerCert), "--peer-client-key-file=" + file(wire.GuestCallerKey),
			"--peer-trusted-ca-file=" + file(wire.GuestCAFile), "--peer-client-cert-auth",
		}
	}
	return []string{
		listen, "--peer-cert-file=" + file(wire.PeerCert), "--peer-key-file=" + file(wire.PeerKey),
		"--peer-trusted-ca-file=" + file(wire.CAFile), "--peer-client-cert-auth", "--peer-cert-allowed-cn=" + wire.PeerName,
	}
}

// peerURL is the one under which a grant lists the member, or else the one that its pod is made for.
func (c Config) peerURL(grant *cluster.Grant) string {
	if grant != nil {
		if i := slices.IndexFunc(grant.Peers, func(p cluster.Peer) bool { return p.ID == grant.Identity.MemberID }); i >= 0 {
			return grant.Peers[i].URL
		}
	}
	return c.Volume.Owner.Cluster.PeerURLBy(c.Peering, c.Volume.Owner.Member)
}

// startSurvey tries the source's peer ports, and the member's own name, in the background.
func (a *Agent) startSurvey(urls string) error {
	pending := &cluster.Survey{Of: urls}
	a.update(func() {
		if a.survey != nil && a.survey.Of == urls {
			pending.Failures = a.survey.Failures
		}
		a.survey, a.surveyedAt = pending, time.Now()
	})
	go func() {
		if a.Peering == cluster.PodPeers {
			time.Sleep(dnsLag)
		}
		ctx, cancel := context.WithTimeout(context.Background(), surveyTimeout)
		defer cancel()
		peers := strings.Split(urls, ",")
		failures := make([]string, len(peers)+1)
		var tries sync.WaitGroup
		for i, peer := range peers {
			tries.Go(func() { failures[i] = a.tryPeer(ctx, peer) })
		}
		failures[len(peers)] = a.tryOwnName(ctx)
		tries.Wait()
		a.update(func() {
			if a.survey == pending {
				a.survey = &cluster.Survey{Of: urls, Done: true, Failures: slices.DeleteFunc(failures, func(f string) bool { return f == "" })}
			}
		})
	}()
	return nil
}

func (a *Agent) tryPeer(ctx context.Context, peer string) (failure string) {
	transport := &http.Transport{DisableKeepAlives: true}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, peer+"/version", nil)
	if err == nil && a.Peering.SourceTLS() {
		transport.TLSClientConfig, err = mtls.Dir(a.TLSDir).Guest()
	}
	if err == nil {
		var response *http.Response
		if response, err = transport.RoundTrip(request); err == nil {
			err = response.Body.Close()
		}
	}
	if err != nil {
		return "does not reach " + peer + " (" + cause.Of(err) + ")"
	}
	return ""
}

func (a *Agent) tryOwnName(ctx context.Context) (failure string) {
	own, err := url.Parse(a.peerURL(nil))
	if err == nil {
		_, err = net.DefaultResolver.LookupHost(ctx, own.Hostname())
	}
	if err != nil {
		return "cannot be found under " + a.peerURL(nil)
	}
	return ""
}

// called reports whether a peer has a connection open to this member. Raft half works over the member's own calls alone.
func (c Config) called() bool {
	const established = "01"
	for _, table := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		sockets, _ := os.ReadFile(table) // there is no second without IPv6
		for line := range strings.Lines(string(sockets)) {
			if f := strings.Fields(line); len(f) > 3 && f[3] == established &&
				(strings.HasSuffix(f[1], fmt.Sprintf(":%04X", cluster.PeerPort)) || strings.HasSuffix(f[1], fmt.Sprintf(":%04X", cluster.GuestPort))) {
				return true
			}
		}
	}
	return false
}
