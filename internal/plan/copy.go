package plan

import (
	"fmt"
	"slices"

	"github.com/quorate-io/quorate/internal/cluster"
)

// stoppingAlarm is the alarm that keeps most from being written. Before 3.3 there is only NOSPACE, which lets deletes through.
func stoppingAlarm(version cluster.Version) string {
	if version.Minor < 3 {
		return cluster.AlarmNoSpace
	}
	return cluster.AlarmCorrupt
}

// copySource moves a source that has no learners. The ordinary rules restore the snapshot, and this one sees to it
// that the source refuses writes, from as late as can be and for good.
func (s *situation) copySource() verdict {
	migration, source := s.record.Migration, s.Source
	answers := source != nil && source.ClusterID == migration.SourceID
	taken := s.record.Origin
	if prepared := s.prepared(); prepared != nil {
		taken = prepared
	}
	switch r := s.restoreReport(); {
	case migration.Phase == cluster.Staging && len(s.sourceObstacles()) > 0:
		return s.obstructed(s.sourceObstacles()).andStop()
	case migration.Phase == cluster.Staging && answers && r != nil && r.Poised && len(s.members.where((*member).grantable)) >= cluster.Majority(s.Spec.Replicas):
		return s.enter(cluster.Copying, "all is ready, and the write stop begins")
	case migration.Phase == cluster.Staging && !answers:
		return s.obstructed([]cluster.Trouble{{Kind: cluster.SourceUnreachable, Message: "it is not the one that was checked" + s.sourceTrouble()}}).andStop()
	case migration.Phase == cluster.Staging || !answers:
	case !slices.Contains(source.Alarms, migration.Alarm):
		return do(Raise{Alarm: migration.Alarm}, "Copying", "the source is made to refuse writes, under the alarm "+migration.Alarm)
	case taken != nil && taken.Wish == migration.Attempt && source.Revision > taken.Revision:
		return do(s.saveMigration(func(m *cluster.Migration) { m.Attempt = s.Entropy }), "Copying",
			fmt.Sprintf("the source has gone on from revision %d to %d, so another snapshot is taken", taken.Revision, source.Revision))
	}
	return verdict{}
}
