package controller

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/metrics"
	"github.com/quorate-io/quorate/internal/pki"
	"github.com/quorate-io/quorate/internal/plan"
	"github.com/quorate-io/quorate/internal/render"
	"github.com/quorate-io/quorate/internal/wire"
)

// measure hands what the pass saw to the metrics.
func (p *pass) measure(sum plan.Summary, status v1alpha1.EtcdClusterStatus) {
	r := metrics.Reading{
		Expected: !slices.Contains([]plan.Availability{"", plan.NotAdmitting, plan.Asleep}, sum.Availability), Quorum: sum.Availability == plan.Quorate,
		Voters: sum.Voters, Serving: sum.Serving, ChangingCA: p.memory.certification.phase != pki.Steady, Certificates: p.lives(),
	}
	for _, c := range status.Conditions {
		r.Conditions = append(r.Conditions, metrics.Condition{Type: c.Type, True: c.Status == metav1.ConditionTrue})
	}
	var revision int64
	for _, m := range sum.Members {
		if etcd := p.etcdOf(m.Name); etcd != nil && etcd.Quota > 0 && m.Role != plan.Recruit {
			r.Databases = append(r.Databases, metrics.Database{Member: m.Name, Size: etcd.Size, InUse: etcd.InUse, Quota: etcd.Quota})
			revision = max(revision, etcd.Revision)
		}
		if m.Role == plan.Leader {
			r.NewLeader, p.memory.leader = p.memory.leader != "" && p.memory.leader != m.Name, m.Name
		}
	}
	if backup := status.Backup; backup != nil {
		// An idle cluster's backup ends at its last change, and is as fresh as can be.
		end := backup.Window[len(backup.Window)-1].To
		if revision > 0 && end.Revision >= revision {
			p.memory.backedUpAt = time.Now()
		}
		r.BackedUp = slices.MaxFunc([]time.Time{end.Time.Time, p.memory.backedUpAt}, time.Time.Compare)
		if proof := backup.LastProvenRestore; proof != nil {
			r.Proven = proof.Time.Time
		}
	}
	p.metrics.Observe(p.name(), r)
}

func (o *objects) etcdOf(member string) *cluster.Etcd {
	if pod := o.pod(member); pod != nil && o.reports[pod.UID] != nil {
		return o.reports[pod.UID].Etcd
	}
	return nil
}

func (o *objects) lives() (lives []metrics.Certificate) {
	name := o.resource.Name
	for _, c := range []struct{ role, secret, key string }{
		{"ca", render.AuthorityName(name), corev1.TLSCertKey},
		{"peer", render.MembersTLSName(name), wire.PeerCert},
		{"server", render.MembersTLSName(name), wire.ServerCert},
		{"admin", render.MembersTLSName(name), wire.AdminCert},
		{"client", render.ClientTLSName(name), corev1.TLSCertKey},
	} {
		if from, until := pki.Life(pairIn(o.secrets[c.secret], c.key, "").Cert); !until.IsZero() {
			lives = append(lives, metrics.Certificate{Role: c.role, From: from, Until: until})
		}
	}
	return lives
}
