package sim

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
)

// template is the pod that the spec and the record call for.
func (w *world) template() template {
	t, size := template{pod: w.spec.pod}, w.spec.size
	if w.record != nil {
		t.peering, t.version, size = w.record.Peering(), w.record.Versions.Target, max(size, w.record.VolumeSize)
	}
	t.digest = string(t.pod) + "/" + strconv.Itoa(t.version.Minor) + "." + strconv.Itoa(t.version.Patch) +
		"/" + strconv.FormatInt(size/gibibyte, 10) + string(t.peering)
	return t
}

// probe asks every agent for its report.
func (w *world) probe() map[*pod]*cluster.Report {
	reports := make(map[*pod]*cluster.Report, len(w.members))
	for _, m := range w.members {
		reports[m.pod] = w.report(m)
	}
	return reports
}

// readObjects is an uncached read of the API server.
func (w *world) readObjects() cluster.Observation {
	o := cluster.Observation{
		Name:     clusterName,
		Record:   w.record,
		Requests: w.requests,
		Members:  make(map[string]cluster.Presence, len(w.members)),
		Spec: cluster.Spec{
			Replicas: w.spec.replicas, Version: w.spec.version, Paused: w.spec.paused, Hibernate: w.spec.hibernate,
			Ephemeral: w.spec.class == ephemeral, Size: w.spec.size, ReplaceAfter: replaceAfter, Digest: w.template().digest,
			Edit: w.specName(), Backup: w.spec.backup, Restore: string(w.spec.restore),
			Recover: w.spec.recover, KeepOldVolumes: keepOldVolumes, HashInterval: hashInterval, Certificates: w.certificates(),
			Migration: w.migrationWish(),
		},
	}
	if w.operator.refused == o.Spec.Digest {
		o.Spec.Refusal = "the pod is invalid"
	}
	for _, m := range w.members {
		o.Members[m.name] = w.presence(m)
	}
	return o
}

// observe joins objects and reports, either of which may be old, at the present time.
// A report counts only for the pod that gave it, never for a successor under the same name.
func (w *world) observe(objects cluster.Observation, seen *sighting) cluster.Observation {
	objects.Now, objects.Entropy = time.Unix(0, int64(w.now)), w.uniqueName()+"-"
	w.seeHelpers(&objects)
	objects.Source = seen.source
	for name, p := range objects.Members {
		p.Report = nil
		if m := w.member(name); m != nil && p.Pod != nil {
			p.Report = seen.reports[m.pod]
		}
		objects.Members[name] = p
	}
	return objects
}

func (w *world) presence(m *member) cluster.Presence {
	p := cluster.Presence{Epoch: m.epoch, Service: m.service, Stranded: m.stranded()}
	if w.record != nil {
		if entry := w.record.Member(m.name); entry != nil {
			p.HomeSilent = slices.ContainsFunc(w.nodes, func(n *node) bool { return n.name == entry.Home && !n.ready })
		}
	}
	if s := m.set; s != nil {
		p.Set = &cluster.Set{Digest: s.digest, Version: s.version, Ephemeral: s.ephemeral, Synced: w.now >= s.syncedAt}
	}
	if pod := m.pod; pod != nil {
		p.Pod = &cluster.Pod{Digest: pod.digest, Scheduled: pod.node != nil, Starting: pod.agent == nil && !pod.ready, Ready: pod.ready, Terminating: pod.stopping}
		if pod.trouble != "" {
			p.Trouble = &cluster.Trouble{Kind: pod.trouble, Message: string(pod.trouble)}
		}
	}
	if c := m.claim; c != nil {
		p.Claim = &cluster.Claim{
			Bound: c.disk != nil, Deleted: c.deleted, Unwanted: c.class != w.spec.class, Expandable: c.class == network,
			Request: c.request, Capacity: c.capacity, Versions: c.versions, Serving: c.serving,
		}
	}
	if n := cmp.Or(m.node(), w.bestNode(m)); n != nil {
		p.Node = &cluster.Node{Name: n.name, Ready: n.ready, Cordoned: n.drained > 0 && !n.deleted, Deleted: n.deleted}
	}
	return p
}

// bestNode is the best node that the volume of an unscheduled member allows, or nil.
func (w *world) bestNode(m *member) *node {
	if m.node() != nil || m.claim == nil || m.claim.disk == nil {
		return nil
	}
	var best *node
	for _, n := range w.nodes {
		allowed := !n.deleted && (m.claim.node == nil || m.claim.node == n)
		if allowed && (best == nil || n.ready && (!best.ready || best.drained > 0)) {
			best = n
		}
	}
	return best
}
