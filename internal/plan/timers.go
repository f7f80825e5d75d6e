package plan

import (
	"slices"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
)

// Timers is what the planner carries from one pass to the next.
type Timers struct {
	since   clocks
	history history
}

// clocks holds since when each timed state has lasted without a break.
type clocks map[timer]time.Time

type timer struct {
	member string
	state  timedState
}

type timedState int

const (
	beingSilent timedState = iota
	beingRestarted
	beingTroubled
	beingLearner
	beingWithdrawn
	beingTooSmall
	beingLost
	beingUnready
	beingOutvoted
	beingCutOff

	// The states of the cluster as a whole, and of a request.
	beingInquorate
	beingBeyondRepair
	beingFenced
	beingUndecided
	beingKeptFromStore
	beingKeptFromSurvivor
	beingFull
	beingAlarmed
	beingDisputed
	beingUncompared
	beingAsked
	beingLedBySource
	beingApart
)

// everyone stands for the cluster in the timers.
var everyone = &member{Member: cluster.Member{Name: "the cluster"}}

// readyAllowance is how long a pod may stay unready while its etcd serves, before that counts as trouble.
const readyAllowance = time.Minute

func (s *situation) runTimers(before clocks) {
	// Silence counts only against a majority that serves. So when the power comes back,
	// the last member gets its full time however long all were off.
	judging := s.witness != nil || !s.record.Admitted && !s.Spec.Hibernate
	vacating := s.nodeBeingVacated()
	for _, m := range s.members {
		missed := judging && m.silent() && m.expected()
		unready := m.firm() && !m.ready() && (m.Node == nil || m.Node.Ready)
		if since, was := before[timer{m.Name, beingUnready}]; unready && was && m.Trouble == nil && s.Now.Sub(since) >= readyAllowance {
			m.Trouble = &cluster.Trouble{Kind: cluster.ContainerFails, Message: "etcd serves, and another container keeps its pod from being ready"}
		}
		_, wasLost := before[timer{m.Name, beingLost}]
		for state, holds := range [...]bool{
			beingSilent:    missed && !m.restarting(),
			beingRestarted: missed && m.restarting(),
			beingTroubled:  m.troubled() && !m.stopping() && (!m.unplaced() || !vacating),
			beingLearner:   m.peer != nil && m.peer.Learner && !s.heldBack(m),
			beingWithdrawn: m.withdrawn() && !m.ready(),
			beingTooSmall:  s.witness != nil && s.tooSmall(m),
			beingLost:      m.lost() != "" || wasLost && m.Report == nil,
			beingUnready:   unready,
			beingOutvoted:  m.Outvoted,
			beingCutOff:    m.Report != nil && m.Report.Survey != nil && len(m.Report.Survey.Failures) > 0,
		} {
			if holds {
				s.keepTimer(before, timer{m.Name, timedState(state)})
			}
		}
	}
	if s.backingUp() && s.Keeper.Report == nil {
		s.keepTimer(before, timer{keeper.Name, beingSilent})
	}
}

func (s *situation) runClusterTimers(before clocks) {
	u := s.record.Succession
	down := s.witness == nil && s.record.Admitted && !s.hibernating()
	for _, t := range [...]struct {
		state timedState
		holds bool
	}{
		{beingInquorate, down},
		{beingBeyondRepair, down && s.lossProven()},
		{beingFull, s.alarmed(cluster.AlarmNoSpace)},
		{beingAlarmed, s.alarmed(cluster.AlarmCorrupt)},
		{beingDisputed, s.record.Disputed()},
		{beingUncompared, s.comparable() && (!answered(s.panel()) || s.voters.some((*member).hashing))},
		{beingFenced, s.fencing()},
		{beingLedBySource, s.record.MigrationPhase() == cluster.Retiring && len(s.recruits) == 0 && s.sourceLeader() != 0},
		{beingApart, s.record.MigrationPhase() == cluster.Leaving && (!s.record.Admitted || !down && len(s.voters)+len(s.learners) == 0)},
		{beingUndecided, u != nil && u.Phase == cluster.Fenced && u.Source == nil},
		{beingKeptFromStore, u != nil && s.storeTrouble() != nil},
		{beingKeptFromSurvivor, s.survivor() != nil && s.survivor().Report == nil && !s.dataSecured()},
	} {
		if t.holds {
			s.keepTimer(before, timer{everyone.Name, t.state})
		}
	}
	for _, r := range s.Requests {
		s.keepTimer(before, timer{r.UID, beingAsked})
	}
}

func (s *situation) keepTimer(before clocks, key timer) {
	if s.timers == nil {
		s.timers = clocks{}
	}
	since, running := before[key]
	if !running {
		since = s.Now
	}
	s.timers[key] = since
}

// nodeBeingVacated reports whether a retired member's pod is about to leave a place that another can take.
func (s *situation) nodeBeingVacated() bool {
	return slices.ContainsFunc(s.record.Retired, func(retired cluster.Retired) bool {
		p := s.Members[retired.Name]
		return p.Pod != nil && p.Pod.Scheduled && p.Node != nil && p.Node.Ready
	})
}

// away reports whether the member has been down for long enough that it sways a choice.
func (s *situation) away(m *member) bool {
	return s.lasted(m, beingSilent, settleTime) || s.lasted(m, beingRestarted, 3*settleTime)
}

// lasted reports whether the member has been in the state for d or longer.
func (s *situation) lasted(m *member, state timedState, d time.Duration) bool {
	return s.ran(timer{m.Name, state}, d)
}

func (s *situation) ran(t timer, d time.Duration) bool {
	since, running := s.timers[t]
	return running && s.Now.Sub(since) >= d
}
