package plan

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
)

const (
	// comparisonTime is longer than any round that works, and disputeInterval how often one is repeated while hashes differ.
	comparisonTime  = 6 * time.Minute
	disputeInterval = time.Minute
)

// panel are the voters whose hashes are compared.
func (s *situation) panel() members {
	return s.voters.where(func(m *member) bool { return m.serves() && !m.Outvoted })
}

// answered reports whether the whole panel has answered one round, at one compaction point.
func answered(panel members) bool {
	var compacted []int64
	for _, m := range panel {
		h := m.Report.Hash
		if h == nil || h.Took == 0 || h.Failure != "" || h.Round != panel[0].Report.Hash.Round {
			return false
		}
		if h.Sum != 0 {
			compacted = append(compacted, h.Compacted)
		}
	}
	return len(slices.Compact(compacted)) == 1
}

// sinceAlarm reports whether an answered round began after etcd raised CORRUPT.
func (s *situation) sinceAlarm(panel members) bool {
	return panel.all(func(m *member) bool { return s.lasted(everyone, beingAlarmed, m.Report.Hash.Age) })
}

// comparable is false while versions differ, since they have differed in what they hash.
func (s *situation) comparable() bool {
	panel := s.panel()
	return len(panel) > 0 && s.record.Admitted && !s.fencing() && !s.record.Migrating() &&
		panel.all(func(m *member) bool { return m.Report.Etcd.Version == panel[0].Report.Etcd.Version })
}

// stale reports whether an answered round is to be repeated.
func (s *situation) stale(panel members) bool {
	h := panel[0].Report.Hash
	return h.Age >= s.Spec.HashInterval || s.alarmed(cluster.AlarmCorrupt) && !s.sinceAlarm(panel) ||
		s.record.Disputed() && (h.Age >= disputeInterval || h.Round.Name == s.record.Dispute.Round)
}

// compare begins a round when a voter has no answer, as after each start, when the last is old, and when etcd cries corruption.
func compare(s *situation) verdict {
	panel := s.panel()
	// An order makes an agent forget that it was sent a copy, so the record must know that first.
	if !s.comparable() || panel.some(func(m *member) bool { return m.Report.Copied && !m.Unproven }) || s.voters.some((*member).hashing) {
		return verdict{}
	}
	if round, next := s.nextTurn(); next != nil {
		return askForHash(members{next}, round)
	}
	// A round that keeps failing takes no more than a tenth of the members' time.
	if panel.some(func(m *member) bool {
		h := m.Report.Hash
		return h != nil && h.Age < max(time.Second, 10*h.Took)
	}) {
		return verdict{}
	}
	if answered(panel) && !s.stale(panel) || s.takesTurns() && panel.some((*member).withdrawn) {
		return verdict{}
	}
	// Most have reached this revision, even if one member's revisions have run ahead.
	revisions := make([]int64, len(panel))
	for i, m := range panel {
		revisions[i] = m.Report.Etcd.Revision
	}
	slices.Sort(revisions)
	round := cluster.Round{Name: s.Entropy, Revision: revisions[(len(panel)-1)/2]}
	if s.takesTurns() {
		return askForHash(members{panel.highest(func(m *member) int { return rank(m.Report.Copied) })}, round)
	}
	return askForHash(panel, round)
}

func askForHash(of members, round cluster.Round) verdict {
	return do(Hash{Members: of.names(), Round: round}, "Comparing", fmt.Sprintf("the data of %s is hashed at revision %d", of, round.Revision))
}

// judge acts on a round. A learner copies the leader's data, so nothing is repaired or changed while it is not known whose data is right.
func judge(s *situation) verdict {
	if m := s.voters.first(func(m *member) bool { return m.Outvoted && m.disk(cluster.DiskSound) }); m != nil {
		return s.silence(m).andStop()
	}
	panel := s.panel()
	if answered(panel) && !s.voters.some((*member).hashing) {
		if v := s.verdictOf(panel); v.outlook != Settled {
			return v
		}
	}
	switch {
	case s.record.Disputed() && !s.lasted(everyone, beingDisputed, settleTime), s.record.Dispute.Odd != "" && !s.lasted(everyone, beingDisputed, comparisonTime):
		return wait("Comparing", "the voters' hashes differ, and are compared again").andStop()
	case s.record.Disputed():
		return stall("HashesDiffer", fmt.Sprintf("the voters hold different data, and no majority of proven copies says whose is right (%s). Nothing is touched. "+
			"Apply an EtcdRestore with a target, or with the members that you distrust in assumeGone. Its replaceClusterID is %s. See: %s",
			s.hashes(), s.record.ClusterID, s.kubectl("explain etcdrestores.spec"))).andStop()
	case s.alarmed(cluster.AlarmCorrupt) && s.uncompared() != nil:
		return stall(string(s.uncompared().Kind), "etcd refuses writes under the alarm CORRUPT, and "+s.uncompared().Message)
	case s.alarmed(cluster.AlarmCorrupt):
		return wait("Corrupt", "etcd refuses writes under the alarm CORRUPT, which is cleared once every voter's hash agrees")
	}
	return verdict{}
}

func (s *situation) verdictOf(panel members) verdict {
	agrees := func(with *member) func(*member) bool {
		return func(m *member) bool { return m.Report.Hash.Sum == with.Report.Hash.Sum }
	}
	if panel.all(agrees(panel[0])) {
		// One that is only away may be the one with the right data.
		switch everyVoter := len(panel) == len(s.voters.where(func(m *member) bool { return m.lost() == "" && !m.Outvoted })); {
		case everyVoter && (s.record.Disputed() || panel.some(func(m *member) bool { return m.Unproven })):
			save := s.save(func(r *cluster.Record) {
				r.Dispute = cluster.Dispute{}
				for _, m := range panel {
					r.Member(m.Name).Unproven = false
				}
			})
			save.Routine = !s.record.Disputed()
			return do(save, "Agreed", "every voter's hash agrees")
		case everyVoter && s.alarmed(cluster.AlarmCorrupt) && s.sinceAlarm(panel):
			return do(Disarm{Via: panel[0].Name, Alarm: cluster.AlarmCorrupt}, "Disarming", "every voter's hash agrees, and the alarm CORRUPT is cleared")
		}
		return verdict{}
	}
	proven := panel.except(func(m *member) bool { return m.Unproven })
	winner := proven.first(func(m *member) bool { return len(proven.where(agrees(m))) >= cluster.Majority(s.seats()) })
	var odd members
	if winner != nil {
		odd = panel.except(agrees(winner))
	}
	switch before, now := s.record.Dispute, (cluster.Dispute{Round: panel[0].Report.Hash.Round.Name, Odd: odd.String()}); {
	case winner == nil && s.record.Disputed() && len(s.voters.where(func(m *member) bool { return m.askedIn(panel[0].Report.Hash.Round) })) > len(panel):
		// The deciding answer is of a member that still catches up after its hash.
	case !s.record.Disputed() || before.Odd != now.Odd:
		return do(s.save(func(r *cluster.Record) { r.Dispute = now }), "Comparing", "the voters' hashes differ, and are compared again")
	case winner != nil && before.Round != now.Round: // one round alone may have met a quirk of etcd's
		return do(s.save(func(r *cluster.Record) {
			r.Dispute = cluster.Dispute{}
			for _, m := range odd {
				r.Member(m.Name).Outvoted = true
			}
		}), Outvoted, fmt.Sprintf("%s holds other data than the majority at revision %d, and is replaced", odd, winner.Report.Hash.Round.Revision))
	}
	return verdict{}
}

// uncompared returns why hashes that should have been compared long since have not been, or nil.
func (s *situation) uncompared() *cluster.Trouble {
	if !s.lasted(everyone, beingUncompared, comparisonTime) {
		return nil
	}
	return &cluster.Trouble{Kind: "HashFails", Message: fmt.Sprintf("the voters' hashes have not been compared for %s, since one fails to give its own or has compacted differently. See: %s",
		comparisonTime, s.kubectl("logs --prefix -l quorate.io/cluster="+s.Name.Name))}
}

// Outvoted is the reason of the step that names a member with wrong data.
const Outvoted = "Outvoted"

const outvoted = "its data differs from the majority's"

// silence takes an outvoted member from its clients at once, and stops it for good as soon as the others can do without it.
// If they cannot for long, it is stopped all the same, and the quorum is recovered from the right data.
func (s *situation) silence(m *member) verdict {
	switch others := s.firm().except(func(v *member) bool { return v == m }); {
	case !m.withdrawn():
		return do(Withdraw{Member: m.Name}, "Replacing", m.Name+" is taken out of service: "+outvoted)
	case m.ready() && m.Node != nil && m.Node.Ready && !s.lasted(m, beingOutvoted, settleTime),
		len(others) < cluster.Majority(s.seats()) && !s.lasted(m, beingOutvoted, s.Spec.ReplaceAfter):
		return wait("Replacing", m.Name+" is stopped once it has left the Service, and a majority serves without it")
	}
	return do(Condemn{Member: m.Name, Cause: outvoted}, "Replacing", m.Name+" is stopped for good: "+outvoted)
}

// hashes says who sides with whom. It leaves out the sums, which change with every round.
func (s *situation) hashes() string {
	var sides []string
	for panel := s.panel(); len(panel) > 0 && answered(panel); {
		first := panel[0]
		same := func(m *member) bool { return m.Report.Hash.Sum == first.Report.Hash.Sum }
		sides, panel = append(sides, panel.where(same).String()), panel.except(same)
	}
	text := strings.Join(sides, " against ")
	if len(sides) < 2 {
		text = "waiting for every voter's hash"
	}
	if copies := s.voters.where(func(m *member) bool { return m.Unproven }); len(copies) > 0 {
		text += fmt.Sprintf("; %s copied a leader since the last agreement", copies)
	}
	return text
}
