package plan

import (
	"slices"
	"time"
)

// etcd applies nothing while it hashes, and so answers no client. Members with much data therefore take turns.
const (
	// quickToHash is the most data that all may hash at once.
	quickToHash = 64 * mebibyte
	// turnTime is how soon after one member's answer the next must be asked, for both to be of one round.
	turnTime = 15 * time.Second
)

// hashing is a member that works on its answer, or has only just given it and has yet to serve again.
func (m *member) hashing() bool {
	if m.Report == nil || m.Report.Hash == nil {
		return false
	}
	h := m.Report.Hash
	return h.Took == 0 || !m.serves() && h.Age-h.Took < settleTime
}

// roundUnderWay reports whether an answer is still to come.
func (s *situation) roundUnderWay() bool {
	return s.voters.some((*member).hashing) || nextTurn(turns(s.panel())) != nil
}

// takingTurns reports whether a round in turns goes on, or begins now. One voter away and another hashing would leave no majority that answers.
func (s *situation) takingTurns() bool {
	return len(turns(s.panel())) > 0 && (s.roundUnderWay() || compare(s).step != nil)
}

// turns returns the order in which a panel hashes, or nothing if it does so at once.
// Copies go first, so that none is proven at a revision from before it was made.
func turns(panel members) members {
	if !panel.some(func(m *member) bool { return m.Report.Etcd.InUse > quickToHash }) {
		return nil
	}
	copied := func(m *member) bool { return m.Unproven }
	return slices.Concat(panel.where(copied), panel.except(copied))
}

// nextTurn returns who is to go on with the round that the first has answered, or nil if that round is complete, has failed or has lapsed.
func nextTurn(order members) *member {
	i := slices.IndexFunc(order, func(m *member) bool {
		return m.Report.Hash == nil || m.Report.Hash.Round != order[0].Report.Hash.Round
	})
	if i <= 0 {
		return nil
	}
	if last := order[i-1].Report.Hash; last.Failure != "" || last.Age-last.Took > turnTime {
		return nil
	}
	return order[i]
}
