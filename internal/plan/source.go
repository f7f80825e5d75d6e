package plan

import (
	"fmt"
	"slices"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
)

// storePatience is how long a recovery that has a survivor waits for a store that may go further.
const storePatience = 30 * time.Second

// survivors are the members, learners too, whose volumes are seen to hold the cluster's data.
func (s *situation) survivors() members {
	return s.members.where(func(m *member) bool {
		return m.disk(cluster.DiskSound) && m.Report.Disk.Identity.ClusterID == s.clusterID() && !m.Outvoted && !s.givenUp(m)
	})
}

// givenUp is a member whose data is not wanted even though it answers. That one was assumed gone is no reason to waste it,
// unless it fails to give its data, or the user is choosing between members that disagree.
func (s *situation) givenUp(m *member) bool {
	u := s.record.Succession
	return s.assumedGone(m) && (s.record.Disputed() || u != nil && slices.Contains(u.GivenUp, m.Name))
}

// survivorTrouble returns why the restore pod does not get the survivor's data, or nil.
func (s *situation) survivorTrouble() *cluster.Trouble {
	if r := s.next.restoreReport(); r != nil && r.Trouble != nil && r.Trouble.Kind == cluster.SurvivorFails {
		return r.Trouble
	}
	return nil
}

// survivor is the one that the next epoch is to be built from, or nil.
func (s *situation) survivor() *member {
	if u := s.record.Succession; u != nil && u.Source != nil {
		return s.members.named(u.Source.Survivor)
	}
	return nil
}

// mayHoldCopy is a member whose volume is not known to be of no use.
func (s *situation) mayHoldCopy(m *member) bool {
	return !m.unused() && m.lost() == "" && !m.Stranded && !m.Outvoted && !s.assumedGone(m)
}

// read are the survivors whose logs are final, and freshest the one with the latest, or nil.
func (s *situation) read() members {
	return s.survivors().where(func(m *member) bool { return m.Report.Disk.Final })
}

func (s *situation) freshest() (best *member) {
	for _, m := range s.read() {
		if best == nil || m.Report.Disk.Log().After(best.Report.Disk.Log()) {
			best = m
		}
	}
	return best
}

// chooseSource settles, behind the fence, what the new epoch is built from. It chooses again for as long as a better copy turns up.
func (s *situation) chooseSource() verdict {
	source, best := s.record.Succession.Source, s.freshest()
	if source == nil {
		return s.chooseFreshest()
	}
	survivor := s.survivor()
	switch {
	case source.Targeted:
	case best != nil && !source.Whole && best.Report.Disk.Log().After(source.Log):
		return s.rebuildFrom(nil, "ChoosingCopy", best.Name+" has come back with a later log")
	case survivor == nil:
	case slices.Contains(s.read(), survivor) && survivor.Report.Disk.Log() != source.Log:
		return s.rebuildFrom(nil, "ChoosingCopy", "the volume of "+survivor.Name+" is not the one that was chosen")
	case s.dataSecured():
	case s.survivorTrouble() != nil && s.assumedGone(survivor) && !s.givenUp(survivor):
		return do(s.save(func(r *cluster.Record) {
			r.Succession.GivenUp = append(slices.Clip(r.Succession.GivenUp), survivor.Name)
		}),
			"ChoosingCopy", "the copy on "+survivor.Name+" is given up, as asked")
	case !s.mayHoldCopy(survivor) && !slices.Contains(s.survivors(), survivor):
		return s.rebuildFrom(nil, "ChoosingCopy", "the copy on "+survivor.Name+" is gone")
	case s.lasted(everyone, beingKeptFromSurvivor, s.Spec.ReplaceAfter),
		s.lasted(everyone, beingKeptFromSurvivor, settleTime) && best != nil && best.Report.Disk.Log() == source.Log:
		return s.rebuildFrom(nil, "ChoosingCopy", survivor.Name+" does not answer")
	case s.lasted(everyone, beingKeptFromStore, storePatience):
		alone := *source
		alone.StoreFailure = s.storeTrouble().Message
		return s.rebuildFrom(&alone, "ChoosingCopy", "the backup is left out: "+alone.StoreFailure)
	}
	return verdict{}
}

func (s *situation) chooseFreshest() verdict {
	read, best := s.read(), s.freshest()
	unread := func(m *member) bool { return !slices.Contains(read, m) || m.lost() != "" }
	// Any quorum had a member among those read, so the latest of their logs has all that was acknowledged.
	source := cluster.Source{Whole: best != nil && !s.mayFormQuorum(unread) && !s.sourceAssumedGone()}
	awaited := s.members.where(unread).where(func(m *member) bool { return s.mayHoldCopy(m) || slices.Contains(s.survivors(), m) && m.lost() == "" })
	switch keeper := s.Keeper.Report; {
	case source.Whole:
	case len(awaited) > 0 && !s.lasted(everyone, beingUndecided, s.Spec.ReplaceAfter):
		return wait("ChoosingCopy", fmt.Sprintf("waiting up to %s to read %s, which may hold the freshest copy", s.Spec.ReplaceAfter, awaited))
	case keeper != nil && keeper.Unstored && (best == nil && keeper.Trouble != nil && keeper.Trouble.Kind == cluster.StoreFails || !s.lasted(everyone, beingUndecided, storePatience)):
		return wait("ChoosingCopy", "waiting for the backup pod to store the last changes that it saw")
	case best == nil && !s.Spec.Backup:
		return stall("QuorumLost", "the cluster is fenced. "+s.wayOut())
	}
	if best == nil {
		return s.buildFrom(source, "no survivor is left, so the cluster is rebuilt from its backup")
	}
	source.Survivor, source.Log = best.Name, best.Report.Disk.Log()
	return s.buildFrom(source, fmt.Sprintf("%s has the latest log, to entry %d of term %d", best.Name, source.Log.Index, source.Log.Term))
}

// storeTrouble returns what keeps the restore pod from a store that it can do without, or nil.
func (s *situation) storeTrouble() *cluster.Trouble {
	source, r := s.record.Succession.Source, s.next.restoreReport()
	switch {
	case source == nil || source.Survivor == "" || !source.ReadsStore() || !s.Spec.Backup || s.dataSecured():
	case r == nil:
		return s.Restorer.Trouble // as when the store is a claim on a dead node, or its service account is missing
	case r.Trouble != nil && r.Trouble.Kind != cluster.SurvivorFails && r.Trouble.Kind != cluster.WorkFails:
		return r.Trouble
	}
	return nil
}

// dataSecured reports whether the new epoch's data is verified, and in the restore pod or on the seed.
func (s *situation) dataSecured() bool {
	return s.next.prepared() != nil || s.next.record.ClusterID != 0
}

// reached is the highest revision that clients are known to have been shown.
func (s *situation) reached() (revision int64) {
	if u := s.record.Succession; u != nil {
		revision = u.Reached
	}
	if origin := s.record.Origin; origin != nil {
		revision = max(revision, origin.Start)
	}
	for _, m := range s.members {
		revision = max(revision, m.revision())
	}
	return revision
}

// loss says what the new epoch may lack.
func (s *situation) loss() string {
	source, origin := s.record.Succession.Source, s.next.record.Origin
	switch {
	case source.File.Key != "":
		return "all that the cluster held is replaced by " + source.File.Key + ", as asked"
	case source.Targeted:
		return fmt.Sprintf("every change after revision %d is undone, as asked", origin.Revision)
	case source.Whole:
		return "no acknowledged write is lost"
	case origin.Survivor == "":
		return fmt.Sprintf("any write after revision %d, which had not reached the backup, is lost", origin.Revision)
	}
	loss := fmt.Sprintf("any write after revision %d, which had not reached %s, is lost", origin.Revision, origin.Survivor)
	if source.StoreFailure != "" {
		loss += ". The backup may go further, and could not be read: " + source.StoreFailure
	}
	return loss
}
