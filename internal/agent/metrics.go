package agent

import (
	"bufio"
	"context"
	"io"
	"strconv"
	"strings"
	"time"
)

// gauges are what only etcd's metrics tell.
type gauges struct {
	at               time.Time
	quota, compacted int64
	// compactions counts those that have finished, and copies the databases that a leader has sent, in this run.
	compactions, copies int64
	// links are the IDs of the peers that etcd is connected to.
	links []string
}

// gauges returns a reading no older than maxAge, or else the last one, without its links.
func (e *localEtcd) gauges(ctx context.Context, maxAge time.Duration) gauges {
	e.mu.Lock()
	last := e.lastGauges
	e.mu.Unlock()
	if time.Since(last.at) < maxAge {
		return last
	}
	now := gauges{at: time.Now()}
	if e.get(ctx, "/metrics", now.read) != nil {
		last.links = nil // nobody is heard, and the agent's and the kubelet's word still count
		return last
	}
	e.mu.Lock()
	e.lastGauges = now
	e.mu.Unlock()
	if now.compactions > last.compactions {
		go e.recount(now.compacted)
	}
	return now
}

func (g *gauges) read(metrics io.Reader) error {
	lines := bufio.NewScanner(metrics)
	for lines.Scan() {
		series, text, _ := strings.Cut(lines.Text(), " ")
		name, labels, _ := strings.Cut(series, "{")
		number := func() int64 {
			value, _ := strconv.ParseFloat(text, 64) // zero is unknown
			return int64(value)
		}
		switch name {
		case "etcd_server_quota_backend_bytes":
			g.quota = number()
		case "etcd_debugging_mvcc_compact_revision":
			g.compacted = number()
		case "etcd_debugging_mvcc_db_compaction_total_duration_milliseconds_count":
			g.compactions = number()
		case "etcd_network_snapshot_receive_success":
			g.copies += number()
		case "etcd_network_active_peers":
			if _, remote, _ := strings.Cut(labels, `Remote="`); number() == 1 {
				g.links = append(g.links, strings.TrimSuffix(remote, `"}`))
			}
		}
	}
	return lines.Err()
}

// recount makes etcd count the pages that a compaction has freed. It does so only some commits later, which on an idle or a full cluster is never.
func (e *localEtcd) recount(compacted int64) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	for range 3 {
		_ = e.settle(ctx, compacted) // the next writes will do as well
	}
}
