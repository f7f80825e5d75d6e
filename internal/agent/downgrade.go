package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/mtls"
)

// downgrading asks what a joining member will ask, and be turned away for. 3.5 tells only its peers.
func (e *localEtcd) downgrading(ctx context.Context) (enabled bool) {
	config, err := mtls.Dir(e.config.TLSDir).Peer()
	if err != nil {
		return false
	}
	owner := e.config.Volume.Owner
	config.ServerName = owner.Cluster.PeerHost(owner.Member)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, fmt.Sprintf("https://127.0.0.1:%d/downgrade/enabled", cluster.PeerPort), nil)
	if err != nil {
		return false
	}
	peer := http.Client{Transport: &http.Transport{TLSClientConfig: config, DisableKeepAlives: true}, Timeout: callTimeout}
	response, err := peer.Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close() //nolint:errcheck // it is only read
	return json.NewDecoder(response.Body).Decode(&enabled) == nil && enabled
}
