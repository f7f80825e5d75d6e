package plan

import (
	"fmt"
	"maps"
	"slices"

	"github.com/quorate-io/quorate/internal/cluster"
)

// create writes a cluster's first record. If volumes exist, the record was lost, and they may hold acknowledged
// writes: the cluster counts as admitted, so that it is never founded anew. A record of a past epoch is as good as lost.
func create(s *situation) verdict {
	if s.Record != nil && s.record.Epoch >= s.claimedEpoch() {
		return verdict{}
	}
	record := cluster.Record{Format: cluster.RecordFormat, Epoch: max(1, s.claimedEpoch(), s.ephemeralEpoch())}
	for _, name := range slices.Sorted(maps.Keys(s.Members)) {
		p := s.Members[name]
		if !holdsData(p) {
			continue
		}
		record.Admitted = true
		if !inEpoch(p, record.Epoch) {
			continue
		}
		record.Members = append(record.Members, entryFor(name, p))
		if p.Peering != cluster.OwnPeers {
			record.Migration = &cluster.Migration{Phase: cluster.Joining, Peering: p.Peering}
		}
		if versions := versionsOf(p); versions.Target.Compare(record.Versions.Target) > 0 {
			record.Versions = versions
		}
	}
	if record.Versions.Target.IsZero() {
		record.Versions.Target = s.wantedVersion()
	}
	if record.Admitted {
		return do(Save{Record: record}, "RebuildingRecord",
			fmt.Sprintf("the record is missing or of a past epoch, and is rebuilt from %d members' volumes", len(record.Members)))
	}
	if s.Spec.Migration != nil {
		record.Migration = &cluster.Migration{Phase: cluster.Checking, Address: s.Spec.Migration.Address}
		return do(Save{Record: record}, "Checking", "a migration begins, with a preflight that changes nothing")
	}
	return do(Save{Record: record}, "Creating", "creating a new cluster on etcd "+record.Versions.Target.String())
}

// claimedEpoch is the last epoch that the claims know to have served.
func (s *situation) claimedEpoch() (epoch int) {
	for _, p := range s.Members {
		if p.Claim != nil && holdsData(p) {
			epoch = max(epoch, p.Claim.Serving)
		}
	}
	return epoch
}

// ephemeralEpoch is the oldest that has an ephemeral member. An epoch serves only once the last one's StatefulSets are gone.
func (s *situation) ephemeralEpoch() (epoch int) {
	for _, p := range s.Members {
		if p.Set != nil && p.Set.Ephemeral && (epoch == 0 || p.Epoch < epoch) {
			epoch = p.Epoch
		}
	}
	return epoch
}

func inEpoch(p cluster.Presence, epoch int) bool { return p.Epoch == 0 || p.Epoch == epoch }

// holdsData counts a StatefulSet too: its pod may still hold a deleted claim, and a claim that is gone may be restored.
func holdsData(p cluster.Presence) bool { return p.Set != nil || p.Claim != nil && !p.Claim.Deleted }

func entryFor(name string, p cluster.Presence) cluster.Member {
	return cluster.Member{Name: name, Ephemeral: p.Set != nil && p.Set.Ephemeral}
}

func versionsOf(p cluster.Presence) cluster.Versions {
	if p.Claim != nil {
		return p.Claim.Versions
	}
	return cluster.Versions{Target: p.Set.Version, Running: p.Set.Version}
}

// unrecorded returns, in order, the names under which objects exist and that the record does not know.
func (s *situation) unrecorded() []string {
	var names []string
	for name := range s.Members {
		if !s.record.Knows(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// adopt mends a record that is behind the world, as one rebuilt or restored from a backup can be.
// An adopted member is then judged like any other, by etcd's member list.
func adopt(s *situation) verdict {
	for _, name := range s.unrecorded() {
		switch p := s.Members[name]; {
		case holdsData(p) && s.record.Admitted && !inEpoch(p, s.record.Epoch):
			return do(s.save(func(r *cluster.Record) { r.Shelve(name, s.Now) }), "Retiring", name+" is of another epoch, and is retired")
		case holdsData(p) && s.record.Admitted:
			return s.adopting(entryFor(name, p), "has a volume")
		case !holdsData(p) && p.Service:
			return do(s.save(func(r *cluster.Record) { r.Retire(name, cluster.HoldForever) }),
				"Retiring", name+" has no volume and is not in the record, and is retired")
		}
	}
	for _, peer := range s.strangers {
		if name, ours := s.Name.MemberAt(peer.URL); ours {
			return s.adopting(cluster.Member{Name: name, ID: peer.ID}, "is on etcd's member list")
		}
	}
	return verdict{}
}

func (s *situation) adopting(m cluster.Member, because string) verdict {
	return do(s.save(func(r *cluster.Record) {
		r.Forget(m.Name)
		r.Members = append(r.Members, m)
	}), "Adopting", fmt.Sprintf("%s %s, and is entered in the record", m.Name, because))
}

// learn writes down what only etcd or a disk can tell.
func learn(s *situation) verdict {
	// Written down, since the agent may be gone by the time that the volume is let go.
	if m := s.members.first(func(m *member) bool {
		return m.Report != nil && !m.disk(cluster.DiskUnknown) && m.foreign() != m.Foreign
	}); m != nil {
		save := s.save(func(r *cluster.Record) { r.Member(m.Name).Foreign = m.foreign() })
		save.Routine = true
		return do(save, "Recording", "noting whose data the volume of "+m.Name+" holds")
	}
	if s.record.ClusterID == 0 {
		return s.learnIdentity()
	}
	if s.witness == nil {
		return verdict{}
	}
	var changed bool
	save := s.save(func(r *cluster.Record) {
		for _, m := range s.members {
			entry := r.Member(m.Name)
			if entry.Unseated = !m.votes() && !m.Fresh; m.votes() {
				entry.ID, entry.Fresh = m.peer.ID, false
			}
			if m.disk(cluster.DiskSound) && m.Node != nil {
				entry.Home = m.Node.Name
			}
			entry.Unproven = m.Unproven || m.Report != nil && m.Report.Copied
		}
		r.Strangers, r.Versions.Running = s.seats()-len(s.voters), s.runningVersion()
		if s.voters.all(func(m *member) bool { return m.Ephemeral || m.Claim != nil && m.Claim.Capacity >= s.Spec.Size }) {
			r.VolumeSize = s.size()
		}
		changed = !slices.Equal(r.Members, s.record.Members) ||
			r.Strangers != s.record.Strangers || r.Versions != s.record.Versions || r.VolumeSize != s.record.VolumeSize
	})
	if !changed {
		return verdict{}
	}
	save.Routine = true
	return do(save, "Recording", "bringing the record up to date")
}

// learnIdentity takes the cluster ID from a member with quorum: the seed, or, for a rebuilt record,
// one whose ID is on more disks than any other.
func (s *situation) learnIdentity() verdict {
	for _, m := range s.members.where((*member).hasQuorum) {
		identity := m.Report.Disk.Identity
		sound := s.members.where(func(o *member) bool { return o.disk(cluster.DiskSound) })
		agree := sound.where(func(o *member) bool { return o.Report.Disk.Identity.ClusterID == identity.ClusterID })
		if s.record.Token != "" && identity.Token != s.record.Token || len(agree) < cluster.Majority(len(sound)) {
			continue
		}
		return do(s.save(func(r *cluster.Record) {
			r.Token, r.ClusterID = identity.Token, identity.ClusterID
			// Every ID on the list counts as given out, so that none is granted a second time.
			for _, peer := range m.Report.Etcd.Peers {
				if name, ours := s.Name.MemberAt(peer.URL); ours && r.Member(name) != nil {
					r.Member(name).ID = peer.ID
				}
			}
		}), "Identified", fmt.Sprintf("%s serves cluster %s", m.Name, identity.ClusterID))
	}
	return verdict{}
}
