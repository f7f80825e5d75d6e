package plan

import (
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
)

// etcd applies nothing while it hashes, and so answers no client. Members with much data therefore take turns.
const (
	// quickToHash is the most data that all may hash at once.
	quickToHash = 64 * mebibyte
	// turnTime is how soon after one member's answer the next must be asked, for both to be of one round.
	turnTime = 15 * time.Second
)

// takesTurns gives that up when no round has come to an end for long: a client may compact more often than the turns go round.
func (s *situation) takesTurns() bool {
	return s.panel().some(func(m *member) bool { return m.Report.Etcd.InUse > quickToHash }) && !s.lasted(everyone, beingUncompared, comparisonTime/2)
}

// hashing is a member that works on its answer, or has only just given it and has yet to serve again.
func (m *member) hashing() bool {
	if m.Report == nil || m.Report.Hash == nil {
		return false
	}
	h := m.Report.Hash
	return h.Took == 0 || !m.serves() && h.Age-h.Took < settleTime
}

func (m *member) unasked() bool { return m.Report.Hash == nil }

func (m *member) askedIn(round cluster.Round) bool {
	return m.Report != nil && !m.unasked() && m.Report.Hash.Round == round
}

// nextTurn returns the latest round and who is to go on with it. That is nil once the round is complete, has failed or has lapsed.
func (s *situation) nextTurn() (cluster.Round, *member) {
	panel := s.panel()
	var latest *cluster.Hash
	for _, m := range panel.except((*member).unasked) {
		if latest == nil || m.Report.Hash.Age < latest.Age {
			latest = m.Report.Hash
		}
	}
	if !s.takesTurns() || latest == nil || latest.Failure != "" || latest.Age-latest.Took > turnTime {
		return cluster.Round{}, nil
	}
	rest := panel.except(func(m *member) bool { return m.askedIn(latest.Round) })
	// A copy only ever begins a round, so that it is not proven at a revision from before it was made.
	if len(rest) == 0 || rest.some(func(m *member) bool { return m.Report.Copied }) {
		return cluster.Round{}, nil
	}
	return latest.Round, rest[0]
}

// roundUnderWay reports whether an answer is still to come.
func (s *situation) roundUnderWay() bool {
	_, next := s.nextTurn()
	return next != nil || s.voters.some((*member).hashing)
}

// turnsComeFirst reports whether turns go on, or begin now after a start. One voter away and another hashing would leave no majority that answers.
func (s *situation) turnsComeFirst() bool {
	return s.takesTurns() && (s.roundUnderWay() || s.panel().some((*member).unasked) && compare(s).step != nil)
}
