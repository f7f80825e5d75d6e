package plan

import (
	"fmt"
	"slices"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
)

// keeper stands for the backup pod in the timers, and keeperPatience is how long it may take to start.
var keeper = &member{Member: cluster.Member{Name: "the backup pod"}}

const keeperPatience = 30 * time.Second

// backingUp reports whether the backup pod should run. It stays through an outage, to store what it still holds.
func (s *situation) backingUp() bool {
	return s.Spec.Backup && s.record.Admitted && s.record.ClusterID != 0 && !s.hibernating() && !s.record.Migrating()
}

// snapshotBefore holds back a change of minor until a snapshot has been taken for this very edit.
func (s *situation) snapshotBefore(want cluster.Version) verdict {
	request, r := "edit-"+s.Spec.Edit, s.Keeper.Report
	waiting := fmt.Sprintf("the change to %s waits for a snapshot", want)
	trouble := s.Keeper.Trouble
	if r != nil {
		trouble = r.Trouble
	}
	switch {
	case !s.Spec.Backup || !s.record.Admitted || r != nil && r.Answer(request) != nil:
		return verdict{}
	case r != nil && !slices.Contains(r.Pending, request):
		return do(Snapshot{Request: request}, "ChangingVersion", fmt.Sprintf("a snapshot is taken before the change to %s", want))
	case trouble != nil && trouble.Kind != cluster.ScheduleInvalid:
		return s.helperStall(waiting+", unless spec.backup is taken out: ", trouble)
	}
	return wait("ChangingVersion", waiting)
}

// BackupSummary says whether the cluster is being backed up.
type BackupSummary struct {
	State           BackupState
	Reason, Message string
}

// BackupState is the answer to that.
type BackupState int

// The states of backup.
const (
	NotAskedFor BackupState = iota
	BackedUp
	NotYetBackedUp
	BackupFails
	// BackupUnknown is a backup pod that does not answer, with no cause known.
	BackupUnknown
)

// Reasons that the controller treats apart.
const (
	// BackupStarting is given while backups are about to begin.
	BackupStarting = "Starting"
	// BackupOnceDamaged is given while the latest backup is proven, and an earlier one has failed its drill.
	BackupOnceDamaged = "EarlierBackupDamaged"
)

func (s *situation) backupSummary() BackupSummary {
	r := s.Keeper.Report
	switch {
	case !s.Spec.Backup:
		return BackupSummary{}
	case s.hibernating():
		return BackupSummary{NotYetBackedUp, "Hibernated", "no backup pod runs while spec.hibernate is set"}
	case s.record.Migrating():
		return BackupSummary{NotYetBackedUp, "Creating", "backups start once the migration is over"}
	case !s.backingUp():
		return BackupSummary{NotYetBackedUp, "Creating", "backups start once clients are let in"}
	case r == nil && s.Keeper.Trouble != nil:
		return BackupSummary{BackupFails, string(s.Keeper.Trouble.Kind), "the backup pod cannot run: " + s.Keeper.Trouble.Message}
	case r == nil && s.lasted(keeper, beingSilent, keeperPatience):
		return BackupSummary{BackupFails, "NoBackupPod", "the backup pod does not answer. See: " + s.kubectl("describe pod -l quorate.io/backup="+s.Name.Name)}
	case r == nil:
		return BackupSummary{BackupUnknown, BackupStarting, "waiting for the backup pod"}
	case r.Trouble != nil:
		return BackupSummary{BackupFails, string(r.Trouble.Kind), r.Trouble.Message}
	case len(r.Window) == 0 || r.Proof == nil:
		return BackupSummary{NotYetBackedUp, BackupStarting, "the first snapshot is being taken and proven"}
	}
	message := "backups are current, and a drill has restored them"
	if n := len(r.Window); n > 1 && s.Spec.ChangeLog {
		message += fmt.Sprintf(". The log has a gap between revisions %d and %d", r.Window[n-2].To.Revision, r.Window[n-1].From.Revision)
	}
	if damage := r.Proof.Damage; damage != nil {
		return BackupSummary{BackedUp, BackupOnceDamaged, fmt.Sprintf("%s. Points before %s may not restore: %s", message, damage.Time.Format(time.RFC3339), damage.Cause)}
	}
	return BackupSummary{BackedUp, "BackedUp", message}
}
