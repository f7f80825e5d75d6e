package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
)

const (
	// firstWithLearners is the oldest minor that our members can join.
	firstWithLearners = 4
	surveyInterval    = 2 * time.Second
	// dnsMemory outlasts the usual cache, which may know nothing of a new pod, or know its address under another's name.
	dnsMemory = 40 * time.Second
)

// preflight changes nothing in the source. It names all that stands in the way, first as the operator sees it, and then as our pods do.
func (s *situation) preflight() verdict {
	if obstacles := s.sourceObstacles(); len(obstacles) > 0 {
		return s.obstructed(obstacles)
	}
	oldest, _ := s.sourceVersions()
	peering, version := s.sourcePeering(), s.guestVersion()
	if now := s.record.Migration; now.Peering != peering || now.SourceID != s.Source.ClusterID || s.record.Versions.Target != version {
		return do(s.save(func(r *cluster.Record) {
			r.Versions.Target = version
			r.Migrate(func(m *cluster.Migration) { m.Peering, m.SourceID = peering, s.Source.ClusterID })
		}), "Checking", fmt.Sprintf("the source is cluster %s on etcd %s, and our members are to run %s", s.Source.ClusterID, oldest, version))
	}
	if peering != cluster.OwnPeers {
		if v := s.decide(surveyRules); v.outlook != Settled {
			return v
		}
	}
	switch {
	case s.Spec.Migration.CheckOnly:
		return verdict{outlook: Resting, reason: "PreflightPassed", message: fmt.Sprintf(
			"nothing stands in the way of taking over cluster %s. To begin, take migration.checkOnly out: %s",
			s.Source.ClusterID, s.kubectl("edit etcdclusters.quorate.io "+s.Name.Name))}
	case peering != cluster.OwnPeers:
		return do(s.save(s.becomeGuest), "Joining", "the preflight has passed, and our members join cluster "+s.Source.ClusterID.String())
	}
	return do(s.saveMigration(func(m *cluster.Migration) {
		m.Phase, m.Attempt, m.Alarm = cluster.Staging, s.Entropy, stoppingAlarm(oldest)
	}),
		"Staging", "the preflight has passed, and the pods for a move by snapshot are started")
}

func (s *situation) obstructed(obstacles []cluster.Trouble) verdict {
	causes := make([]string, len(obstacles))
	for i, o := range obstacles {
		causes[i] = strings.TrimSuffix(o.Message, ".")
	}
	return stall(string(obstacles[0].Kind), "the source is unchanged, since "+strings.Join(causes, "; and ")+". It is checked again. "+s.mendSpec())
}

// sourceObstacles is what the operator sees in the way of a move.
func (s *situation) sourceObstacles() (all []cluster.Trouble) {
	source, wish := s.Source, s.Spec.Migration
	switch {
	case source == nil || wish == nil:
		return []cluster.Trouble{{Kind: cluster.SourceUnreachable, Message: "it has not been asked yet"}}
	case len(source.Peers) == 0:
		return source.Troubles
	}
	add := func(holds bool, kind cluster.TroubleKind, message string) {
		if holds {
			all = append(all, cluster.Trouble{Kind: kind, Message: message})
		}
	}
	add(len(s.rivals()) > 0, "SourceTaken", "another move has members in it, at "+strings.Join(s.rivals(), " and "))
	for _, peer := range s.sourcePeers() {
		_, answers := source.Members[peer.ID]
		member := fmt.Sprintf("its member %s at %s", peer.ID, peer.URL)
		add(peer.Learner, cluster.SourceUnhealthy, member+" is a learner, and must be promoted or removed")
		add(!peer.Learner && !answers, cluster.SourceUnhealthy, member+" does not answer: "+cmp.Or(source.Failures[peer.ID], "it has never started"))
	}
	add(len(source.Alarms) > 0, "SourceAlarmed", "it has the alarm "+strings.Join(source.Alarms, " and "))

	oldest, newest := s.sourceVersions()
	version, latest := s.guestVersion(), cluster.Releases[len(cluster.Releases)-1]
	add(newest.Minor > latest.Minor, "SourceTooNew", fmt.Sprintf("it runs etcd %s, and this release of Quorate knows none after 3.%d", newest, latest.Minor))
	add(newest.Minor <= latest.Minor && !s.Spec.Version.IsZero() && s.Spec.Version.Minor < newest.Minor, "SourceTooNew",
		fmt.Sprintf("it runs etcd %s, which is newer than spec.version %s", newest, s.Spec.Version))
	add(oldest.Minor != newest.Minor, "SourceUpgrading", fmt.Sprintf("it runs both etcd %s and %s", oldest, newest))
	add(s.Spec.Version.Minor > version.Minor+1, "VersionRefused", fmt.Sprintf("etcd moves one minor at a time, so spec.version can be 3.%d at most", version.Minor+1))
	// One member of ours over its quota would stop the writes of the whole source.
	add(s.Spec.Quota > 0 && s.sourceSize() > s.Spec.Quota/5*4, "SourceTooLarge",
		fmt.Sprintf("its database takes %d MiB, and storage.size gives a quota of %d MiB", s.sourceSize()/mebibyte, s.Spec.Quota/mebibyte))

	if oldest.Minor < firstWithLearners {
		add(!wish.AllowWriteStop && !wish.CheckOnly, "WriteStopNeeded", fmt.Sprintf("etcd %s has no learners, and so moves by snapshot. "+
			"It refuses writes from then on, and ours takes them about %d s later. To agree, run: %s",
			oldest, 10+s.sourceSize()/(25*mebibyte), s.commandToSet("allowWriteStop")))
		return all
	}
	urls := s.sourceURLs()
	secure, plain := strings.Contains(urls, "https://"), strings.Contains(urls, "http://")
	add(secure && plain, cluster.MixedSchemes, "its peer URLs mix http and https: "+urls)
	add(secure && wish.Peering == cluster.OwnPeers, "PeerCertificateUnusable", "its peers use TLS, and "+cmp.Or(wish.PeerFlaw, "migration.peerSecret is not set"))
	return all
}

func (s *situation) sourcePeers() []cluster.Peer {
	return slices.DeleteFunc(slices.Clone(s.Source.Peers), func(peer cluster.Peer) bool {
		_, ours := s.Name.MemberAt(peer.URL)
		return ours
	})
}

func (s *situation) sourceURLs() string {
	var urls []string
	for _, peer := range s.sourcePeers() {
		urls = append(urls, peer.URL)
	}
	slices.Sort(urls)
	return strings.Join(urls, ",")
}

func (s *situation) sourceVersions() (oldest, newest cluster.Version) {
	for _, m := range s.Source.Members {
		if oldest.IsZero() || m.Version.Compare(oldest) < 0 {
			oldest = m.Version
		}
		if m.Version.Compare(newest) > 0 {
			newest = m.Version
		}
	}
	return oldest, newest
}

func (s *situation) sourceSize() (size int64) {
	for _, m := range s.Source.Members {
		size = max(size, m.Size)
	}
	return size
}

// sourcePeering is OwnPeers for a source that cannot be joined.
func (s *situation) sourcePeering() cluster.Peering {
	switch oldest, _ := s.sourceVersions(); {
	case oldest.Minor < firstWithLearners:
		return cluster.OwnPeers
	case strings.HasPrefix(s.sourceURLs(), "http://"):
		return cluster.PlainPeers
	}
	return s.Spec.Migration.Peering
}

// guestVersion is of the source's minor, or of the oldest that members can run. Any upgrade follows the move.
func (s *situation) guestVersion() cluster.Version {
	_, newest := s.sourceVersions()
	for _, release := range cluster.Releases {
		if release.Minor >= newest.Minor && release.Minor == s.Spec.Version.Minor {
			return s.Spec.Version
		} else if release.Minor >= newest.Minor {
			return release
		}
	}
	return newest
}

// survey has each pod that is up try the source's peer ports, with the certificate that its etcd will show.
func survey(s *situation) verdict {
	surveyors := s.members.where(func(m *member) bool { return m.grantable() && s.current(m) })
	if len(surveyors) == 0 {
		return s.troubleOf(s.members).or(wait("Checking", "waiting for a pod from which to try the source's peer ports"))
	}
	urls, patience := s.sourceURLs(), settleTime/2
	if s.record.Peering() == cluster.PodPeers {
		patience = dnsMemory
	}
	var pending verdict
	for _, m := range surveyors {
		switch last := m.Report.Survey; {
		case last == nil || last.Of != urls || last.Done && len(last.Failures) > 0 && last.Age >= surveyInterval:
			s.routines = append(s.routines, Routine{Survey{Member: m.Name, URLs: urls}, "Checking", m.Name + " tries the source's peer ports"})
		case last.Done && len(last.Failures) == 0:
			continue
		}
		if last := m.Report.Survey; last != nil && len(last.Failures) > 0 && s.lasted(m, beingCutOff, patience) {
			pending = s.obstructed([]cluster.Trouble{{Kind: "PeersUnreachable", Message: m.Name + " " + strings.Join(last.Failures, ", and ")}})
		}
		pending = pending.or(wait("Checking", "our pods are trying the source's peer ports"))
	}
	return pending
}
