package plan

import (
	"cmp"
	"fmt"

	"github.com/quorate-io/quorate/internal/cluster"
)

// upgradeFloor is the first 3.5 that leaves the membership in its database fit for 3.6.
var upgradeFloor = cluster.Version{Minor: 5, Patch: 26}

// wantedVersion is the spec's or, if it names none, the last that it did. One that no member
// has been able to run does not count, so that taking a mistyped version out again undoes it.
func (s *situation) wantedVersion() cluster.Version {
	target, running := s.record.Versions.Target, s.record.Versions.Running
	runs := func(m *member) bool {
		return m.Set != nil && m.Set.Version == target && m.hasPod() && m.Pod.Digest == m.Set.Digest && m.steady()
	}
	lags := func(m *member) bool {
		return m.Set != nil && m.Set.Version == running || m.troubled() && m.trouble().Kind == cluster.NoImage
	}
	if s.Spec.Version.IsZero() && !running.IsZero() && !s.members.some(runs) && s.members.some(lags) {
		return running
	}
	return cmp.Or(s.Spec.Version, target, cluster.DefaultVersion)
}

// judgedVersion is the version that runs. Until one is recorded, a member may have started on the target.
func (s *situation) judgedVersion() cluster.Version {
	return cmp.Or(s.record.Versions.Running, s.record.Versions.Target)
}

// chooseVersion moves the record's target, which pods then follow. It judges against the version
// that runs, not the one last asked for, so that a typo or half an upgrade can be taken back.
func chooseVersion(s *situation) verdict {
	want, running, target := s.wantedVersion(), s.judgedVersion(), s.record.Versions.Target
	step := want.Minor - running.Minor
	downgrade := s.downgradeUnderWay()
	switch {
	case s.record.Migrating():
		return verdict{} // the preflight has chosen
	case s.unfounded():
		return s.aimAt(want)
	case !s.record.Admitted && s.record.Versions.Running.IsZero() && step != 0:
		return s.startOver(s.record.Seed + " may have started on another minor")
	case s.witness != nil && target.Minor < running.Minor && downgrade.IsZero() && !s.heldDownTo(target):
		// As when an upgrade completes just as it is taken back. Only the downgrade API leads down from here.
		return s.aimAt(running)
	case step == 0 && want != target && (s.next == nil || !s.next.dataBars(want)):
		return s.aimAt(want)
	case s.next != nil && s.next.dataNeeds(want):
		return s.aimAt(want)
	case s.next != nil && want.Minor != target.Minor:
		return verdict{} // it follows the switch
	case !downgrade.IsZero() && want.Minor > downgrade.Minor && step <= 1:
		return do(CancelDowngrade{Via: s.downgradeWitness().Name}, "ChangingVersion", "the downgrade is called off")
	case !downgrade.IsZero() && (len(s.learners) > 0 || running.Minor == downgrade.Minor):
		// No member can join while a downgrade is enabled. A learner, or a voter on the lower minor, keeps the cluster's version down without it.
		return do(CancelDowngrade{Via: s.downgradeWitness().Name}, "ChangingVersion", "etcd leaves its downgrade mode, in which no member can join")
	case want.Minor == target.Minor:
		return s.aimAt(want)
	case step > 1 || step < -1:
		return stall("VersionRefused", fmt.Sprintf("etcd moves one minor at a time, and cannot go from %s to %s. Go to 3.%d first. %s",
			running, want, running.Minor+cmp.Compare(step, 0), s.mendSpec()))
	case step == 1:
		return s.upgrade(want)
	}
	return s.downgrade(want)
}

func (s *situation) upgrade(want cluster.Version) verdict {
	running := s.judgedVersion()
	switch {
	case running.Compare(upgradeFloor) < 0:
		return stall("VersionRefused", fmt.Sprintf("etcd %s must go to %s or a later 3.5 before it goes to %s. %s",
			running, upgradeFloor, want, s.mendSpec()))
	case s.witness == nil || s.witness.Report.Etcd.ClusterVersion.Minor != running.Minor:
		return wait("ChangingVersion", fmt.Sprintf("the upgrade to %s waits for the cluster to serve as 3.%d", want, running.Minor))
	}
	return s.snapshotBefore(want).or(s.aimAt(want))
}

func (s *situation) downgrade(want cluster.Version) verdict {
	running := s.judgedVersion()
	migrated := func(m *member) bool {
		return m.Report.Etcd.StorageVersion.Minor <= want.Minor && m.Report.Etcd.ClusterVersion.Minor == want.Minor
	}
	switch {
	case s.record.Versions.Target.Minor > running.Minor:
		return s.aimAt(running)
	case !s.whole() || len(s.learners) > 0 || s.voters.some(func(m *member) bool { return m.Report.Etcd.Version.Minor != running.Minor }):
		return wait("ChangingVersion", fmt.Sprintf("the downgrade to %s waits for every member to serve as 3.%d", want, running.Minor))
	case s.downgradeUnderWay().IsZero() && s.witness.Report.Etcd.ClusterVersion.Minor != running.Minor:
		return wait("ChangingVersion", fmt.Sprintf("the downgrade to %s waits for the cluster to serve as 3.%d", want, running.Minor))
	case s.downgradeUnderWay().IsZero():
		return s.snapshotBefore(want).or(
			do(Downgrade{Via: s.witness.Name, To: want}, "ChangingVersion", fmt.Sprintf("etcd is told to prepare for 3.%d", want.Minor)))
	case !s.voters.all(migrated):
		return wait("ChangingVersion", fmt.Sprintf("waiting for every member's database to take the schema of 3.%d", want.Minor))
	}
	return s.aimAt(want)
}

func (s *situation) aimAt(version cluster.Version) verdict {
	if version == s.record.Versions.Target {
		return verdict{}
	}
	return do(s.save(func(r *cluster.Record) { r.Versions.Target = version }),
		"ChangingVersion", "members are to run etcd "+version.String())
}

// heldDownTo reports whether the cluster speaks the minor of version, and goes on doing so.
// etcd raises its version only when every member on the list answers with a higher one.
func (s *situation) heldDownTo(version cluster.Version) bool {
	return s.witness.Report.Etcd.ClusterVersion.Minor <= version.Minor && s.members.some(func(m *member) bool {
		return m.peer != nil && (!m.answers() || m.Report.Etcd.Version.Minor <= version.Minor)
	})
}

// unfitToJoin reports whether a recruit's pod may run a minor that the cluster has left out of reach.
func (s *situation) unfitToJoin(m *member) bool {
	if s.witness == nil || m.votes() || !m.grantable() || !s.outdated(m) {
		return false
	}
	ahead := m.Set.Version.Minor - s.witness.Report.Etcd.ClusterVersion.Minor
	return ahead < 0 || ahead > 1 || m.Pod.Digest != m.Set.Digest
}

// downgradeWitness returns a voter that knows of a downgrade under way, or nil.
func (s *situation) downgradeWitness() *member {
	return s.voters.first(func(m *member) bool { return m.serves() && !m.Report.Etcd.Downgrade.IsZero() })
}

func (s *situation) downgradeUnderWay() cluster.Version {
	if m := s.downgradeWitness(); m != nil {
		return m.Report.Etcd.Downgrade
	}
	return cluster.Version{}
}

// runningVersion is the lowest version that a voter runs. While one is silent it may run
// what was last recorded, unless the cluster has moved beyond that.
func (s *situation) runningVersion() cluster.Version {
	lowest := s.witness.Report.Etcd.Version
	for _, m := range s.voters.where((*member).serves) {
		if m.Report.Etcd.Version.Compare(lowest) < 0 {
			lowest = m.Report.Etcd.Version
		}
	}
	recorded := s.record.Versions.Running
	stillPossible := recorded.Minor >= s.witness.Report.Etcd.ClusterVersion.Minor && !recorded.IsZero()
	if !s.voters.all((*member).serves) && stillPossible && recorded.Compare(lowest) < 0 {
		return recorded
	}
	return lowest
}
