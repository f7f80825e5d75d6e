package backup

import (
	"context"
	"math"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/quorate-io/quorate/internal/backup/archive"
	"github.com/quorate-io/quorate/internal/backup/keyspace"
	"github.com/quorate-io/quorate/internal/cluster"
)

const (
	// A log of more revisions, or larger than its snapshot and than minLogSize, is slower to replay than a new snapshot is to take.
	maxLogRevisions = 1_000_000
	minLogSize      = 64 << 20
	authInterval    = 5 * time.Second
	// damageRest keeps a fault that spoils every snapshot from filling the store with them.
	damageRest = 10 * time.Minute
)

func parseSchedule(line string) (_ cron.Schedule, err error) {
	invalid := func(cause string) error {
		return cluster.ScheduleInvalid.Errorf("spec.backup.schedule %q %s, so no snapshot is taken on a schedule", line, cause)
	}
	if !strings.ContainsRune(line, ' ') && strings.Contains(line, "TZ=") { // at which the parser panics
		return nil, invalid("has only a time zone")
	}
	schedule, err := cron.ParseStandard(line)
	if err != nil {
		return nil, invalid("cannot be read (" + err.Error() + ")")
	}
	if schedule.Next(time.Now()).IsZero() {
		return nil, invalid("names a day that never comes")
	}
	return schedule, nil
}

// outlook is what the snapshot loop has learnt that the history does not show.
type outlook struct {
	auth      keyspace.Auth
	authAt    time.Time
	raftIndex uint64
	// listedAt is when the store was last listed whole, and checkedAt when the newest snapshot was last seen in it.
	listedAt, checkedAt time.Time
	// damaged is true while the newest snapshot is known to have failed its drill.
	damaged    bool
	damage     *cluster.Damage
	replacedAt time.Time
}

// due returns the reason for a snapshot now, or nothing. The caller holds the lock.
func (k *Keeper) due(now time.Time, keys archive.Keys, o *outlook) string {
	newest := k.history.Newest()
	switch {
	case len(k.requests) > 0:
		return "Requested"
	case newest == nil:
		return "First"
	case k.gapAfter >= newest.Revision || k.base.Revision > newest.Revision || k.history.Reach() < k.history.Highest():
		return "Gap"
	case k.schedule != nil && !k.schedule.Next(newest.Time).After(now):
		return "Scheduled"
	case o.auth.Revision > newest.Auth.Revision || o.authAt.After(newest.Time) && o.auth.Enabled != newest.Auth.Enabled:
		return "AuthChanged"
	case keys.Recipient() != newest.Recipient:
		return "KeyChanged"
	case k.logIsLong(*newest):
		return "LongLog"
	case o.damaged && now.Sub(o.replacedAt) > damageRest:
		o.replacedAt = now
		return "DrillFailed"
	}
	return ""
}

func (k *Keeper) logIsLong(newest archive.Manifest) bool {
	var size, last int64
	for _, segment := range k.history.Between(newest.Revision, math.MaxInt64) {
		size, last = size+segment.Size, segment.Last
	}
	return max(size, k.logged) > max(newest.DatabaseSize, minLogSize) || last-newest.Revision > maxLogRevisions
}

// lookAtAuth notices what a watch cannot. If etcd does not answer, the watch or the next snapshot says so.
func (k *Keeper) lookAtAuth(ctx context.Context, o *outlook) {
	etcd, err := k.connect()
	if err != nil {
		return
	}
	defer etcd.Close() //nolint:errcheck // it is given up
	asked := time.Now()
	if auth, err := etcd.auth(ctx, &o.raftIndex); err == nil && auth != nil {
		o.auth, o.authAt = *auth, asked
	}
}
