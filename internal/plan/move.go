package plan

import "github.com/quorate-io/quorate/internal/cluster"

// mover returns the next voter that must hand over to a new member, or nil. The leader goes last.
func (s *situation) mover() *member {
	movers := s.voters.where(func(m *member) bool { return !s.failed(m) && s.mustMove(m) != "" })
	if len(movers) == 0 || s.record.Migrating() {
		return nil
	}
	return movers.highest(func(m *member) int { return rank(!m.serves(), m.withdrawn(), s.heldOut(m), m.cordoned(), !m.leads()) })
}

// mustMove returns why a voter that has its data cannot stay as it is, or nothing.
func (s *situation) mustMove(m *member) string {
	indispensable := cluster.Tolerance(s.Spec.Replicas) == 0
	switch {
	case s.wrongStorage(m) != "":
		return s.wrongStorage(m)
	case m.Stranded:
		return "its Node is deleted"
	case s.unwanted(m):
		return asAsked
	case m.Claim != nil && m.Claim.Misplaced:
		return "its volume is on no node that the spec allows"
	case indispensable && m.cordoned():
		return "its node is cordoned, and the cluster cannot spare it for a drain"
	case indispensable && s.trustsOldCAs(m):
		return "it must read new CAs, and the cluster cannot spare it for a restart"
	case !s.outdated(m) || s.Spec.Refusal != "":
		return ""
	case m.Ephemeral:
		return "its pod must change, and its data would end with the pod"
	case indispensable:
		return "its pod must change, and the cluster cannot spare it for a restart"
	}
	return ""
}

// wrongStorage returns why the member's volume cannot become what the spec asks for, or nothing.
func (s *situation) wrongStorage(m *member) string {
	switch {
	case m.Ephemeral != s.Spec.Ephemeral:
		return "storage.ephemeral has changed"
	case m.Claim == nil:
		return ""
	case m.Claim.Deleted:
		return "its claim is deleted"
	case m.Claim.Unwanted:
		return "its claim is not of the storage that the spec asks for"
	case s.tooSmall(m) && !m.Claim.Expandable:
		return "its volume is too small, and its class cannot grow it"
	case s.lasted(m, beingTooSmall, s.Spec.ReplaceAfter+growthAllowance):
		return "its volume is too small, and has not grown in time"
	}
	return ""
}

func (s *situation) tooSmall(m *member) bool {
	return m.Claim != nil && m.Claim.Bound && m.Claim.Capacity < s.size()
}
