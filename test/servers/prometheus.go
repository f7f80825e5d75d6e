package servers

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/quorate-io/quorate/test/lab"
)

// Prometheus is a running one.
type Prometheus struct{ *Process }

// StartPrometheus starts one with the text of its configuration.
func StartPrometheus(tb testing.TB, network Network, config string) Prometheus {
	tb.Helper()
	program, err := lab.Program(tb.Context(), "prometheus")
	must(tb, err)
	dir, address := tb.TempDir(), freeAddress(tb, network)
	file := filepath.Join(dir, "prometheus.yaml")
	must(tb, os.WriteFile(file, []byte(config), 0o600))
	return Prometheus{start(tb, network, address, program, "--config.file="+file, "--storage.tsdb.path="+dir, "--web.listen-address="+address)}
}

// Count returns the number of series that a query gives now.
func (p Prometheus) Count(ctx context.Context, query string) (int, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+p.Address+"/api/v1/query?query="+url.QueryEscape(query), nil)
	if err != nil {
		return 0, err
	}
	response, err := (&http.Transport{DialContext: p.network.Dial, DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	var reply struct {
		Error string
		Data  struct{ Result []json.RawMessage }
	}
	if err := json.NewDecoder(response.Body).Decode(&reply); err != nil || reply.Error != "" {
		return 0, errors.Join(err, errors.New(reply.Error))
	}
	return len(reply.Data.Result), nil
}
