package plan

import (
	"fmt"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
)

const (
	mebibyte = 1 << 20
	// leastGain is what a defragmentation must free to be worth a restart, far from the quota.
	leastGain = 64 * mebibyte
	// defragmentationRest keeps a member that soon fills again, or whose defragmentation fails, from being restarted all day.
	defragmentationRest = time.Hour
	// logGrace is how long writes stay refused for the change log to catch up, and compactionTime how long a compaction gets to show.
	logGrace       = 15 * time.Second
	compactionTime = 10 * time.Second
)

// full is a database so near its quota that a disarmed alarm would soon be back.
func full(size, quota int64) bool { return quota > 0 && size > quota/10*9 }

// relieve clears a NOSPACE alarm. The defragmentation in between is recycle's.
func relieve(s *situation) verdict {
	if !s.alarmed(cluster.AlarmNoSpace) {
		return verdict{}
	}
	serving := s.voters.where((*member).serves)
	over := serving.where(func(m *member) bool { return full(m.Report.Etcd.Size, m.Report.Etcd.Quota) })
	etcd, sinceAsked := s.witness.Report.Etcd, s.Now.Sub(s.history.asked.Time)
	stuffed := over.first(func(m *member) bool { return !s.fragmented(m) })
	cramped := over.first(func(m *member) bool { return s.barToDefragmentation(m) != nil })
	remedy := "raise storage.size, or quota-backend-bytes if you set it. " + s.mendSpec()
	switch {
	case len(over) == 0 && len(serving) == len(s.voters):
		return do(Disarm{Via: s.witness.Name, Alarm: cluster.AlarmNoSpace}, "Disarming", "every database is within its quota, and the alarm NOSPACE is cleared")
	case stuffed == nil && cramped == nil:
		return wait("NoSpace", "etcd refuses writes under the alarm NOSPACE, which is cleared once every voter serves with room to spare")
	case s.Spec.History > 0 && etcd.Revision > s.history.seen && sinceAsked >= compactionTime:
		if s.logged() < etcd.Revision && !s.lasted(everyone, beingFull, logGrace) {
			return wait("NoSpace", "etcd refuses writes under the alarm NOSPACE. The change log catches up before history is compacted")
		}
		return s.compactTo(etcd.Revision, "etcd refuses writes under the alarm NOSPACE")
	case sinceAsked < compactionTime || !s.lasted(everyone, beingFull, compactionTime):
		return wait("NoSpace", "etcd refuses writes under the alarm NOSPACE. Waiting for a compaction to free its pages")
	case stuffed == nil:
		bar := s.barToDefragmentation(cramped)
		return stall(string(bar.Kind), "etcd refuses writes under the alarm NOSPACE, and "+bar.Message+". Free some room, or "+remedy)
	case s.Spec.History == 0:
		remedy = "compact, or " + remedy
	}
	return stall("DataTooLarge", fmt.Sprintf("etcd refuses writes under the alarm NOSPACE, and the data itself takes %d of the quota's %d MiB. Delete keys, or %s",
		stuffed.Report.Etcd.InUse/mebibyte, stuffed.Report.Etcd.Quota/mebibyte, remedy))
}

// freePages is how many bytes of a serving member's database hold nothing.
func (m *member) freePages() int64 { return m.Report.Etcd.Size - m.Report.Etcd.InUse }

// fragmented reports whether a serving member would gain enough from a defragmentation.
func (s *situation) fragmented(m *member) bool {
	etcd, gain := m.Report.Etcd, m.freePages()
	if s.alarmed(cluster.AlarmNoSpace) {
		return full(etcd.Size, etcd.Quota) && gain >= etcd.Quota/10
	}
	return gain >= max(leastGain, etcd.Size/2) || etcd.Quota > 0 && etcd.Size > etcd.Quota/5*4 && gain >= etcd.Quota/5
}

// barToDefragmentation returns why a serving member's is not tried, or nil.
func (s *situation) barToDefragmentation(m *member) *cluster.Trouble {
	// The second copy, and a little for the log to go on.
	need := m.Report.Etcd.InUse + m.Report.Etcd.InUse/10 + 8*mebibyte
	switch last := m.Report.Defragmentation; {
	case m.Report.Free < need:
		return &cluster.Trouble{Kind: "NoRoomToDefragment", Message: "the volume of " + m.Name + " has no room for the second copy of its database that a defragmentation needs"}
	case last != nil && last.Failure != "" && last.Age < defragmentationRest:
		return &cluster.Trouble{Kind: "DefragmentationFails", Message: fmt.Sprintf("the defragmentation of %s has failed, and is tried again within an hour: %s", m.Name, last.Failure)}
	case cluster.Tolerance(s.seats()) == 0 && !s.alarmed(cluster.AlarmNoSpace):
		return &cluster.Trouble{Kind: "CannotSpareMember", Message: m.Name + " is defragmented only once etcd refuses writes, since the cluster cannot spare it"}
	}
	return nil
}

func (s *situation) dueForDefragmentation(m *member) bool {
	last := m.Report.Defragmentation
	rested := last == nil || last.Age >= defragmentationRest || s.undone(m)
	if !rested && s.alarmed(cluster.AlarmNoSpace) {
		rested = last.Age >= time.Minute || !s.lasted(everyone, beingFull, last.Age) // so not over and over under one alarm
	}
	return s.fragmented(m) && rested && s.barToDefragmentation(m) == nil
}

// undone is a member that alone has many free pages. One that falls too far behind while it is defragmented is sent the
// leader's file as it is. That cannot happen again once the others have had their turn.
func (s *situation) undone(m *member) bool {
	return len(s.voters) > 1 && s.voters.all(func(other *member) bool {
		return other == m || other.serves() && other.freePages() < m.freePages()/2
	})
}

// neglect returns a defragmentation or a comparison that is needed and does not happen, or nil.
func (s *situation) neglect() *cluster.Trouble {
	for _, m := range s.voters.where((*member).serves).where(s.fragmented) {
		if bar := s.barToDefragmentation(m); bar != nil {
			return bar
		}
	}
	return s.uncompared()
}
