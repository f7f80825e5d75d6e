package plugin

import (
	"bufio"
	"context"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/forward"
)

// reading is what ticks too fast for the status to hold.
type reading struct{ committed, revision, size, quota int64 }

// readings are by member.
type readings map[string]reading

func (all readings) furthest() (most reading) {
	for _, r := range all {
		most.committed, most.revision = max(most.committed, r.committed), max(most.revision, r.revision)
	}
	return most
}

// gauges reads the members' metrics. It leaves out those that do not answer, or that the user may not forward a port to.
func (s *session) gauges(ctx context.Context, c *v1alpha1.EtcdCluster) readings {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	var mu sync.Mutex
	var opening, asking sync.WaitGroup
	all := readings{}
	opening.Add(len(c.Status.Members))
	for _, m := range c.Status.Members {
		asking.Go(func() {
			soon := time.AfterFunc(time.Second, opening.Done)
			tunnel, err := forward.Open(ctx, s.config, c.Namespace, cluster.Name{}.Pod(m.Name), 0, cluster.MetricsPort)
			if soon.Stop() {
				opening.Done()
			}
			// All are asked at one moment, or the time between the questions would show as lag.
			if opening.Wait(); err != nil {
				return
			}
			if r, err := read(ctx, tunnel.Address()); err == nil {
				mu.Lock()
				defer mu.Unlock()
				all[m.Name] = r
			}
		})
	}
	asking.Wait()
	return all
}

func read(ctx context.Context, address string) (r reading, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+"/metrics", nil)
	if err != nil {
		return r, err
	}
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return r, err
	}
	defer response.Body.Close() //nolint:errcheck // it is only read
	wanted := map[string]*int64{
		"etcd_server_proposals_committed_total": &r.committed, "etcd_debugging_mvcc_current_revision": &r.revision,
		"etcd_mvcc_db_total_size_in_bytes": &r.size, "etcd_server_quota_backend_bytes": &r.quota,
	}
	lines := bufio.NewScanner(response.Body)
	for lines.Scan() {
		name, text, _ := strings.Cut(lines.Text(), " ")
		if value, err := strconv.ParseFloat(text, 64); err == nil && wanted[name] != nil {
			*wanted[name] = int64(value)
		}
	}
	return r, lines.Err()
}
