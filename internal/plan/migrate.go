package plan

import (
	"fmt"
	"slices"

	"github.com/quorate-io/quorate/internal/cluster"
)

// ViaSource stands for the source where a call to etcd names a voter.
const ViaSource = "the source"

// migrate takes over a running etcd. A move by snapshot goes on through the ordinary rules, as a restore does.
func migrate(s *situation) verdict {
	switch phase, wish := s.record.MigrationPhase(), s.Spec.Migration; {
	case phase == "" && wish != nil && wish.CheckOnly:
		// Or the spec of a mere trial would be applied to the data that a deleted cluster has left.
		return stall("NameTaken", "a check changes nothing, and this name has a cluster's data already. "+
			"Check under another name or, to serve that data, take migration out: "+s.kubectl("edit etcdclusters.quorate.io "+s.Name.Name)).andStop()
	case !s.record.Migrating():
		return verdict{}
	case phase == cluster.Joining && s.witness != nil && len(s.strangers) == 0:
		return s.enter(cluster.Homing, "no member of the source is left")
	case phase == cluster.CalledOff && wish != nil:
		return s.enter(cluster.Checking, "the migration is asked for again")
	case phase == cluster.Leaving || phase == cluster.CalledOff:
		return s.leave().andStop()
	case wish == nil && phase == cluster.Staging:
		// No alarm has been raised, so any that the source has is its own.
		return do(s.saveMigration(func(m *cluster.Migration) { m.Phase, m.Alarm = cluster.Leaving, "" }), "Leaving", "the migration is called off")
	case wish == nil && phase.Revocable():
		return s.enter(cluster.Leaving, "the migration is called off")
	case wish != nil && wish.Address != s.record.Migration.Address:
		save := s.saveMigration(func(m *cluster.Migration) { m.Address = wish.Address })
		save.Routine = true
		return do(save, "Recording", "noting how the source is reached")
	case phase == cluster.Checking:
		return s.preflight().andStop()
	case phase.BySnapshot():
		return s.copySource()
	}
	return s.decide(guestRules).or(s.awaitUser()).andStop()
}

func (s *situation) saveMigration(edit func(*cluster.Migration)) Save {
	return s.save(func(r *cluster.Record) { r.Migrate(edit) })
}

func (s *situation) enter(phase cluster.MigrationPhase, because string) verdict {
	return do(s.saveMigration(func(m *cluster.Migration) { m.Phase = phase }), string(phase), because)
}

// sourceAsWitness stands in for a serving voter while none of ours is one. It is nil unless the source is this cluster.
func (s *situation) sourceAsWitness() *member {
	source := s.Source
	if s.record.Peering() == cluster.OwnPeers || source == nil || len(source.Peers) == 0 || source.ClusterID != s.record.ClusterID {
		return nil
	}
	version, _ := s.sourceVersions()
	etcd := &cluster.Etcd{Version: version, ClusterVersion: cluster.Version{Minor: version.Minor}, Size: s.sourceSize(), Peers: source.Peers}
	return &member{Member: cluster.Member{Name: ViaSource}, Presence: cluster.Presence{Report: &cluster.Report{Etcd: etcd}}}
}

// sourceVoters is the number of the source's own.
func (s *situation) sourceVoters() int {
	if s.witness == nil && s.Source != nil {
		return len(s.Source.Peers)
	}
	return s.seats() - len(s.voters)
}

// answersAsSource reports whether one of the source's members is seen to be up, by the operator or by a member of ours.
func (s *situation) answersAsSource(peer cluster.Peer) bool {
	if s.Source == nil || s.record.Peering() == cluster.OwnPeers {
		return false
	}
	_, answers := s.Source.Members[peer.ID]
	return answers && s.Source.ClusterID == s.record.ClusterID || peer.Heard
}

// firmSeats is the number of voters that can be counted on, a source's included.
func (s *situation) firmSeats() int {
	n := len(s.firm())
	for _, peer := range s.strangers {
		if !peer.Learner && s.answersAsSource(peer) {
			n++
		}
	}
	return n
}

// guestSeats is how many of ours may vote while the source's voters are to be a majority by themselves.
func (s *situation) guestSeats() int { return s.sourceVoters() - 1 }

// onTrial reports whether the source is to keep that majority.
func (s *situation) onTrial() bool {
	phase := s.record.MigrationPhase()
	return s.record.Peering() != cluster.OwnPeers && (phase == cluster.Checking || phase == cluster.Joining)
}

// heldBack is a learner that has the data, and that would cost the source its majority as a voter.
func (s *situation) heldBack(m *member) bool {
	return s.onTrial() && len(s.voters) >= s.guestSeats() && m.peer != nil && m.disk(cluster.DiskSound) && m.answers() && m.Report.Called
}

// barToPromotion keeps a guest a learner until a peer has called it, which no preflight can show.
func (s *situation) barToPromotion(m *member) verdict {
	switch {
	case !s.onTrial():
	case !m.Report.Called:
		return wait("Joining", "waiting for the source's members to call "+m.Name)
	case len(s.voters) >= s.guestSeats():
		return s.awaitUser()
	}
	return verdict{}
}

// uncalled names a learner that the source's members cannot reach.
func uncalled(s *situation) verdict {
	m := s.learners.first(func(m *member) bool {
		return m.Report != nil && m.Report.Process.Uptime >= 3*settleTime && !m.Report.Called
	})
	if m == nil || !s.onTrial() {
		return verdict{}
	}
	return stall("SourceCannotReachMembers", fmt.Sprintf("no member of the source has called the learner %s at %s. It is not promoted. "+
		"Let them resolve and reach that, or call the move off. %s", m.Name, m.peer.URL, s.mendSpec()))
}

// rivals returns the peer URLs of another cluster's guests in the source, whose votes would be taken for the source's own.
func (s *situation) rivals() (urls []string) {
	if s.Source == nil {
		return nil
	}
	peers := s.sourcePeers()
	for _, peer := range peers {
		if cluster.IsMemberURL(peer.URL) {
			urls = append(urls, peer.URL)
		}
	}
	if len(urls) == len(peers) {
		return nil // the source is itself a cluster of Quorate's
	}
	return urls
}

// yield stops a move that has passed its preflight at the same time as another.
func yield(s *situation) verdict {
	if rivals := s.rivals(); len(rivals) > 0 && s.onTrial() {
		return stall("SourceTaken", "another move has its member at "+rivals[0]+" in the source. Call one of the two off. "+s.mendSpec()).andStop()
	}
	return verdict{}
}

// remake gives up a guest that an earlier spec keeps from being ready, since no change is rolled until the move is over.
// It also removes a failed one that no successor would.
func remake(s *situation) verdict {
	if m := s.voters.first(s.heldOut); m != nil {
		return s.remove(m, "Moving", m.Name+" is removed, since an earlier spec keeps its pod from being ready")
	}
	if m := s.voters.where(s.failed).first(func(m *member) bool {
		return len(s.voters.except(s.failed)) >= s.Spec.Replicas || s.recruits.some(func(r *member) bool { return s.inTheWay(m, r) })
	}); m != nil {
		return s.remove(m, "MakingRoom", m.Name+" is removed: "+s.failure(m))
	}
	return s.troubleOf(s.voters.where(s.victimOrUnplaced))
}

// awaitSource stops a guest's rules while the member list cannot be read. Only the user can give the source up.
func awaitSource(s *situation) verdict {
	request := s.consent()
	switch {
	case s.record.ClusterID == 0 && len(s.sourceObstacles()) == 0 && slices.Contains([]cluster.ID{0, s.Source.ClusterID}, s.clusterID()):
		return do(s.save(s.becomeGuest), "Identified", "the source is cluster "+s.Source.ClusterID.String())
	case s.witness != nil:
		return verdict{}
	case request != nil && !request.Targeted():
		return s.begin(*request).andStop()
	}
	if s.record.Strangers == 0 && s.record.ClusterID != 0 {
		return awaitQuorum(s)
	}
	message := "neither the source nor a member of ours has quorum" + s.sourceTrouble()
	if s.lasted(everyone, beingInquorate, s.Spec.ReplaceAfter) {
		return stall("AwaitingQuorum", message+". It waits however long. "+s.wayOut()).andStop()
	}
	return wait("AwaitingQuorum", message).andStop()
}

// becomeGuest takes the source's identity. A client of ours only ever meets a voter, which has the source's data.
func (s *situation) becomeGuest(r *cluster.Record) {
	r.Admitted, r.ClusterID, r.Token, r.Strangers = true, s.Source.ClusterID, s.Entropy, len(s.Source.Peers)
	r.Migrate(func(m *cluster.Migration) { m.Phase, m.SourceID = cluster.Joining, r.ClusterID })
}

func (s *situation) sourceTrouble() string {
	switch {
	case s.Source == nil:
		return ""
	case len(s.Source.Troubles) > 0:
		return ": " + s.Source.Troubles[0].Message
	case s.Source.ClusterID != s.record.Migration.SourceID:
		return fmt.Sprintf(": the endpoints lead to cluster %s, and the source was %s", s.Source.ClusterID, s.record.Migration.SourceID)
	}
	return ""
}

// joined reports whether as many of ours have the data as may while the source is on trial.
func (s *situation) joined() bool {
	serving := s.voters.all(func(m *member) bool { return m.firm() && m.ready() })
	return s.witness != nil && serving && len(s.voters)+len(s.learners.where(s.heldBack)) >= s.Spec.Replicas
}

func (s *situation) awaitUser() verdict {
	if !s.onTrial() || !s.joined() {
		return wait(string(s.record.MigrationPhase()), "waiting for every member to serve")
	}
	return verdict{outlook: Resting, reason: "Joined", message: fmt.Sprintf(
		"the source's data is on %s too, and the source has a majority by itself. Point its clients at %s-client and then, with no way back, run: %s",
		s.members, s.Name.Name, s.commandToSet("retireSource"))}
}

func (s *situation) commandToSet(field string) string {
	return s.kubectl(fmt.Sprintf(`patch etcdclusters.quorate.io %s --type=merge -p '{"spec":{"migration":{%q:true}}}'`, s.Name.Name, field))
}
