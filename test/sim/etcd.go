package sim

import (
	"slices"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
)

const (
	// settledAfter is how long a voter must be connected to count in etcd's strict reconfiguration check.
	settledAfter = 5 * second
	versionCheck = 3 * second
)

// ring is one etcd cluster. A change of membership reaches all its members at once.
type ring struct {
	id        cluster.ID
	token     string
	peers     []*peer
	leader    *peer // nil without quorum
	committed int
	// stored is the last write that its backup holds.
	stored int
	// origin is the data that it was founded on, or nil.
	origin *cluster.Origin
	epoch  int
	// full is the alarm NOSPACE.
	full bool
	// stopped is the alarm with which a source refuses writes for its move.
	stopped bool
	// replaced is true once clients have been let in to a later epoch.
	replaced   bool
	replacedAt time.Duration
	// version and downgrade are minors. versionAt is when the leader next acts on the members' versions.
	version, downgrade int
	versionAt          time.Duration
}

type peer struct {
	id               cluster.ID
	name, url        string
	learner, started bool
	linkedAt         time.Duration
	// member is the one whose disk holds this peer's log, or nil.
	member *member
}

func (p *peer) holds() bool {
	return p.member != nil && p.member.disk() != nil && p.member.disk().id == p.id
}
func (p *peer) linked() bool  { return p.holds() && p.member.linked() }
func (p *peer) up() bool      { return p.holds() && p.member.up() }
func (p *peer) votes() bool   { return !p.learner }
func (p *peer) upVoter() bool { return p.votes() && p.up() }

func (r *ring) voters() int { return count(r.peers, (*peer).votes) }

// majority reports whether most voters are as match says.
func (r *ring) majority(match func(*peer) bool) bool {
	return count(r.peers, func(p *peer) bool { return p.votes() && match(p) }) >= cluster.Majority(r.voters())
}

func (r *ring) peer(id cluster.ID) *peer {
	for _, p := range r.peers {
		if p.id == id {
			return p
		}
	}
	return nil
}

func (w *world) ring(id cluster.ID) *ring {
	return w.rings[slices.IndexFunc(w.rings, func(r *ring) bool { return r.id == id })]
}

// found starts a cluster. As in etcd, the same token gives the same IDs.
func (w *world) found(m *member, identity cluster.Identity) *ring {
	id, memberID := cluster.ID(0xc000+w.unique()), cluster.ID(w.unique())
	for _, r := range w.rings {
		if r.token == identity.Token {
			w.breaks(OneVolume, "the token "+r.token+" founds a second cluster on "+m.name)
		}
	}
	r := &ring{id: id, token: identity.Token, epoch: identity.Epoch, version: m.pod.version.Minor,
		peers: []*peer{{id: memberID, name: m.name, url: m.url, member: m}}}
	w.rings = append(w.rings, r)
	return r
}

func (w *world) runRing(r *ring) {
	if !r.majority((*peer).up) {
		assign(w, &r.leader, nil)
		return
	}
	w.elect(r)
	if !r.stopped {
		r.committed = r.leader.member.disk().index + 1
	}
	for _, p := range r.peers {
		if p.up() {
			d := p.member.disk()
			d.index, d.schema = r.committed, r.version
		} else if !p.linked() {
			p.linkedAt = w.now
		}
	}
	w.agreeVersion(r)
}

// elect keeps a leader that is up and in service, and otherwise takes the voter with the longest log.
func (w *world) elect(r *ring) {
	best := r.leader
	if best != nil && (!best.up() || r.peer(best.id) == nil) {
		best = nil
	}
	for _, p := range r.peers {
		if !p.upVoter() {
			continue
		}
		if best == nil {
			best = p
		}
		ahead := p.member.disk().index - best.member.disk().index
		if ahead > 0 || ahead == 0 && w.withdrawn(best.member.agent()) && !w.withdrawn(p.member.agent()) {
			best = p
		}
	}
	assign(w, &r.leader, best)
	w.checkLeader(r)
}

// agreeVersion moves the cluster version, and ends a downgrade, some time after every member is seen to allow it.
func (w *world) agreeVersion(r *ring) {
	version, downgrade := r.version, r.downgrade
	if count(r.peers, (*peer).up) == len(r.peers) {
		lowest, highest := 99, 0
		for _, p := range r.peers {
			lowest, highest = min(lowest, p.member.pod.version.Minor), max(highest, p.member.pod.version.Minor)
		}
		version = max(version, lowest)
		if downgrade != 0 {
			version = downgrade
		}
		if highest == downgrade {
			downgrade = 0
		}
	}
	switch {
	case version == r.version && downgrade == r.downgrade:
		r.versionAt = 0
	case r.versionAt == 0:
		r.versionAt, w.changed = w.now+versionCheck, true
	case w.due(r.versionAt):
		r.version, r.downgrade, r.versionAt, w.changed = version, downgrade, 0, true
	}
}

func (r *ring) status(m *member) *cluster.Etcd {
	d := m.disk()
	self := r.peer(d.id)
	e := &cluster.Etcd{
		Version:        m.pod.version,
		ClusterVersion: cluster.Version{Minor: d.schema},
		Leader:         self != nil && self == r.leader,
		Learner:        self != nil && self.learner,
	}
	if e.Version.Minor > 5 {
		e.StorageVersion, e.Downgrade = cluster.Version{Minor: d.schema}, cluster.Version{Minor: r.downgrade}
	}
	if m.serves() {
		e.Peers = make([]cluster.Peer, len(r.peers))
		for i, p := range r.peers {
			e.Peers[i] = cluster.Peer{ID: p.id, URL: p.url, Learner: p.learner, Started: p.started, Heard: (e.Leader || m.pod.peering != cluster.OwnPeers) && p != self && p.linked()}
			if !p.started {
				e.Downgrade = cluster.Version{Minor: r.downgrade}
			}
		}
	}
	return e
}

// settled counts the voters that via has been connected to for long enough, itself included.
func (w *world) settled(r *ring, via *member) int {
	self := r.peer(via.disk().id)
	return count(r.peers, func(p *peer) bool {
		return p == self || p.votes() && p.linked() && w.now-max(p.linkedAt, self.linkedAt) >= settledAfter
	})
}

func (w *world) addLearner(r *ring, via *member, name, url string) bool {
	voters := r.voters()
	if slices.ContainsFunc(r.peers, func(p *peer) bool { return p.name == name }) ||
		len(r.peers)-voters >= via.pod.version.MaxLearners() ||
		voters > 1 && w.settled(r, via) < cluster.Majority(voters+1) {
		return false
	}
	r.peers = append(r.peers, &peer{
		id: cluster.ID(w.unique()), name: name, url: url, learner: true, member: w.member(name),
	})
	return true
}

// promote asks only that the learner's log be near the leader's, so one that has just died still passes.
func (w *world) promote(r *ring, id cluster.ID) bool {
	p := r.peer(id)
	if p == nil || !p.learner || !p.started || !p.holds() || p.member.disk().index < r.committed*9/10 {
		return false
	}
	p.learner = false
	return true
}

func (w *world) remove(r *ring, via *member, id cluster.ID) bool {
	p := r.peer(id)
	if p == nil || p.votes() && (r.voters() == 1 || p.linked() && w.settled(r, via)-1 < cluster.Majority(r.voters()-1)) {
		return false
	}
	r.peers = slices.DeleteFunc(r.peers, func(q *peer) bool { return q == p })
	return true
}

func (r *ring) enableDowngrade(to cluster.Version) bool {
	if r.downgrade != 0 || to.Minor != r.version-1 {
		return false
	}
	r.downgrade = to.Minor
	return true
}

func (r *ring) readdress(id cluster.ID, url string) bool {
	p := r.peer(id)
	if p != nil {
		p.url = url
	}
	return p != nil
}
