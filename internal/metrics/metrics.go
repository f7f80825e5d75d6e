// Package metrics gives Prometheus what the operator last saw of each cluster, and counts what it did.
package metrics

import (
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/quorate-io/quorate/internal/cluster"
)

// Reading is one cluster as one pass saw it.
type Reading struct {
	// Expected is false while the cluster is not meant to serve, or could not be looked at.
	Expected, Quorum bool
	Voters, Serving  int
	NewLeader        bool
	Conditions       []Condition
	Databases        []Database
	// BackedUp is when the backup last had every write, and Proven when a drill last passed. Either may be zero.
	BackedUp, Proven time.Time
	Certificates     []Certificate
	ChangingCA       bool
}

// Condition is one of the status.
type Condition struct {
	Type string
	True bool
}

// Database is a member's, in bytes.
type Database struct {
	Member             string
	Size, InUse, Quota int64
}

// Certificate is the life of one that is in use.
type Certificate struct {
	Role        string
	From, Until time.Time
}

// Prometheus puts its own namespace and cluster labels on what it scrapes.
const labelNamespace, labelCluster = "etcd_namespace", "etcd_cluster"

func labels(more ...string) []string { return append([]string{labelNamespace, labelCluster}, more...) }

func gauge(name, help string, more ...string) *prometheus.Desc {
	return prometheus.NewDesc("quorate_"+name, help, labels(more...), nil)
}

var (
	quorum     = gauge("quorum", "Whether a majority of the voters serves. Absent while the cluster is being created or hibernates.")
	tolerance  = gauge("fault_tolerance", "How many more voters can fail before quorum does.")
	voters     = gauge("voters", "The number of voters.")
	serving    = gauge("serving_voters", "The number of voters that serve.")
	condition  = gauge("condition", "Whether a condition of the status is true.", "condition")
	size       = gauge("database_bytes", "The size of a member's database.", "member")
	inUse      = gauge("database_in_use_bytes", "What a defragmentation would leave of a member's database.", "member")
	quotaUsed  = gauge("quota_used_ratio", "The size of a member's database over its quota.", "member")
	backupAge  = gauge("backup_age_seconds", "The time since the backup last had every write.")
	proofAge   = gauge("proven_restore_age_seconds", "The time since a drill last restored the backup.")
	expiry     = gauge("certificate_expiry_timestamp_seconds", "When a certificate ends.", "certificate")
	lifeLeft   = gauge("certificate_life_left_ratio", "The part of a certificate's life that is left.", "certificate")
	changingCA = gauge("changing_ca", "Whether two CAs overlap, so that clients must read their Secrets again.")
)

// Metrics is a prometheus.Collector. It is safe for concurrent use.
type Metrics struct {
	actions, leaderChanges *prometheus.CounterVec

	mu       sync.Mutex
	readings map[cluster.Name]Reading
}

// New returns Metrics of no cluster.
func New() *Metrics {
	return &Metrics{
		actions: prometheus.NewCounterVec(
			prometheus.CounterOpts{Name: "quorate_actions_total", Help: "The actions that the operator took."}, labels("action", "result")),
		leaderChanges: prometheus.NewCounterVec(
			prometheus.CounterOpts{Name: "quorate_leader_changes_total", Help: "The times that the operator saw another member lead."}, labels()),
		readings: map[cluster.Name]Reading{},
	}
}

// Observe takes the place of the cluster's last reading.
func (m *Metrics) Observe(name cluster.Name, r Reading) {
	// A counter that first shows as 1 has never increased, so those that alerts rest on start at 0.
	m.actions.WithLabelValues(name.Namespace, name.Name, "Condemn", "done")
	m.leaderChanges.WithLabelValues(name.Namespace, name.Name).Add(number(r.NewLeader))
	m.mu.Lock()
	defer m.mu.Unlock()
	m.readings[name] = r
}

// Acted counts an action.
func (m *Metrics) Acted(name cluster.Name, action string, done bool) {
	result := "failed"
	if done {
		result = "done"
	}
	m.actions.WithLabelValues(name.Namespace, name.Name, action, result).Inc()
}

// Forget drops every series of a cluster.
func (m *Metrics) Forget(name cluster.Name) {
	of := prometheus.Labels{labelNamespace: name.Namespace, labelCluster: name.Name}
	m.actions.DeletePartialMatch(of)
	m.leaderChanges.DeletePartialMatch(of)
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.readings, name)
}

// Describe implements prometheus.Collector.
func (m *Metrics) Describe(out chan<- *prometheus.Desc) {
	m.actions.Describe(out)
	m.leaderChanges.Describe(out)
	for _, desc := range []*prometheus.Desc{quorum, tolerance, voters, serving, condition, size, inUse, quotaUsed, backupAge, proofAge, expiry, lifeLeft, changingCA} {
		out <- desc
	}
}

// Collect implements prometheus.Collector.
func (m *Metrics) Collect(out chan<- prometheus.Metric) {
	m.actions.Collect(out)
	m.leaderChanges.Collect(out)
	m.mu.Lock()
	defer m.mu.Unlock()
	for name, r := range m.readings {
		r.collect(func(desc *prometheus.Desc, value float64, more ...string) {
			out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, append([]string{name.Namespace, name.Name}, more...)...)
		})
	}
}

func (r Reading) collect(emit func(*prometheus.Desc, float64, ...string)) {
	emit(voters, float64(r.Voters))
	emit(serving, float64(r.Serving))
	emit(changingCA, number(r.ChangingCA))
	if r.Expected {
		emit(quorum, number(r.Quorum))
		emit(tolerance, float64(max(0, r.Serving-cluster.Majority(r.Voters))))
	}
	for _, c := range r.Conditions {
		emit(condition, number(c.True), c.Type)
	}
	for _, db := range r.Databases {
		emit(size, float64(db.Size), db.Member)
		emit(inUse, float64(db.InUse), db.Member)
		emit(quotaUsed, float64(db.Size)/float64(db.Quota), db.Member)
	}
	if !r.BackedUp.IsZero() {
		emit(backupAge, time.Since(r.BackedUp).Seconds())
	}
	if !r.Proven.IsZero() {
		emit(proofAge, time.Since(r.Proven).Seconds())
	}
	for _, c := range r.Certificates {
		emit(expiry, float64(c.Until.Unix()), c.Role)
		emit(lifeLeft, time.Until(c.Until).Seconds()/c.Until.Sub(c.From).Seconds(), c.Role)
	}
}

func number(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
