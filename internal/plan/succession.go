package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
)

const (
	// proofTime is how long a loss must stand before it is acted on unasked.
	proofTime = 3 * time.Second
	// requestTime lets the requests of one kubectl apply all arrive, so that none wins by its place in the file.
	requestTime = time.Second
	// undecided is the next epoch's wish until it has a source. No restore pod answers to it, so nothing is founded.
	undecided = "undecided"
)

// succeed is the one way to start a new epoch: fence the old one, build the new one from the best source, and switch.
// With a target the building comes first, beside the running cluster. With none the fence comes before the data, so that the freshest copy is final.
func succeed(s *situation) verdict {
	request := s.consent()
	switch {
	case s.next != nil && !s.fencing():
		return s.prepare()
	case request != nil && !s.underWay(*request):
		v := s.begin(*request)
		v.final = s.fencing()
		return v
	case s.next == nil:
		return s.recoverUnasked()
	}
	if v := s.fence(); v.outlook != Settled {
		return v.andStop()
	}
	return s.takeOver().andStop()
}

func (s *situation) begin(r cluster.Request) verdict {
	if !s.ran(timer{r.UID, beingAsked}, requestTime) {
		return wait("Restoring", "the EtcdRestore "+r.Name+" is about to begin")
	}
	u := cluster.Succession{Request: r.Name, UID: r.UID, Phase: cluster.Fencing}
	if r.Targeted() {
		u.Phase, u.Source = cluster.Preparing, &cluster.Source{Targeted: true, Target: r.Target, History: r.History, File: r.File}
		return s.backUpTo(r).or(do(s.commence(u), "Restoring", "the EtcdRestore "+r.Name+" begins: its data is fetched and verified first"))
	}
	start := do(s.commence(u), "Recovering", fmt.Sprintf("the EtcdRestore %s begins: cluster %s is fenced, and rebuilt from its freshest copy", r.Name, s.clusterID()))
	switch {
	case s.fencing():
		return start
	case s.witness != nil:
		u.Phase = cluster.Preparing
		return do(s.commence(u), "Recovering", "the EtcdRestore "+r.Name+" begins: the new members' pods are started before the cluster is fenced")
	case len(s.copies()) == 0:
		return wait("Recovering", "the EtcdRestore "+r.Name+" waits for a copy of the data to be found")
	}
	return s.barToFence().or(start)
}

// backUpTo has the backup brought up to a target that the cluster has passed and the store has not.
func (s *situation) backUpTo(r cluster.Request) verdict {
	request, report, end := "restore-"+r.UID, s.Keeper.Report, s.backupEnd()
	switch {
	case s.witness == nil || r.File.Key != "" || r.History != 0 && r.History != s.clusterID():
	case report == nil && s.Keeper.Trouble == nil && !s.lasted(keeper, beingSilent, keeperPatience):
		return wait("Restoring", "waiting for the backup pod")
	case report == nil || report.Trouble != nil || report.Answer(request) != nil:
	case r.Target.Revision > s.reached() || r.Target.Time.After(s.Now): // no snapshot would help
	case r.Target.Revision != 0 && r.Target.Revision <= end.Revision, r.Target.Revision == 0 && !r.Target.Time.After(end.Time):
	case slices.Contains(report.Pending, request):
		return wait("Restoring", "waiting for the backup to reach the target of "+r.Name)
	default:
		return do(Snapshot{Request: request}, "Restoring", "a snapshot brings the backup up to the target of "+r.Name)
	}
	return verdict{}
}

// recoverUnasked begins if the spec allows it, the loss is proven, and no person need vouch for the fence.
func (s *situation) recoverUnasked() verdict {
	switch {
	case !s.Spec.Recover || !s.lasted(everyone, beingBeyondRepair, 0) || s.recovery() == nil || s.mayFormQuorum(s.beyondFence):
		return verdict{}
	case !s.lasted(everyone, beingBeyondRepair, proofTime):
		return wait("Recovering", "quorum is lost, and the cluster is about to be rebuilt from its freshest copy").andStop()
	}
	return do(s.commence(cluster.Succession{Phase: cluster.Fencing}), "Recovering",
		fmt.Sprintf("quorum is lost, and repair.quorumLoss is Recover: cluster %s is fenced, and rebuilt from its freshest copy", s.clusterID()))
}

// prepare builds the new epoch while the old one serves, and begins the fence when nothing more can be done before it.
func (s *situation) prepare() verdict {
	request := s.begun()
	if request == nil {
		return do(s.save(func(r *cluster.Record) { s.dropNext(r); r.Succession = nil }),
			"RestoreCalledOff", "the EtcdRestore "+s.record.Succession.Request+" has failed or is deleted, and the cluster is as it was")
	}
	if flaw := s.flawInData(); flaw != nil {
		return refuse(flaw, request.Name)
	}
	if v := s.build(); v.step != nil || v.outlook != Settled && !s.preparedEnough() {
		return v
	}
	return s.barToFence().or(do(s.advance(cluster.Fencing), "Fencing", "all is prepared, and clients are shut out for the switch"))
}

// preparedEnough reports whether the next epoch, short of whole, has got as far as it can before the fence.
func (s *situation) preparedEnough() bool {
	next := s.next
	if s.record.Succession.Source == nil {
		return s.witness == nil || s.crowdsNext() || len(next.members.where((*member).grantable)) >= cluster.Majority(s.Spec.Replicas)
	}
	stuck := len(next.recruits) > 0 && next.recruits.all(func(m *member) bool { return next.lasted(m, beingTroubled, settleTime/2) })
	return stuck && s.nextMayServe() || s.dataSecured() && s.crowdsNext()
}

// flawInData returns a failure of the restore pod that trying again would not mend, or nil.
func (s *situation) flawInData() *cluster.Trouble {
	lasting := []cluster.TroubleKind{
		cluster.OutsideWindow, cluster.TimeNotWatched, cluster.NoBackup, cluster.SeveralHistories, cluster.BackupDamaged, cluster.KeyUnusable,
	}
	switch r := s.next.restoreReport(); {
	case r != nil && r.Prepared == nil && r.Trouble != nil && slices.Contains(lasting, r.Trouble.Kind):
		return r.Trouble
	case r != nil && r.Prepared != nil && s.next.dataBars(s.record.Versions.Target):
		return &cluster.Trouble{Kind: "VersionRefused", Message: fmt.Sprintf("the backup was written by etcd 3.%d. Upgrade the cluster first", r.Prepared.Version.Minor)}
	}
	return nil
}

// takeOver is all that follows a complete fence.
func (s *situation) takeOver() verdict {
	if v := s.chooseSource(); v.outlook != Settled {
		return v
	}
	// A disk that looks blank may only be unmounted, so no old member keeps a StatefulSet or a Service.
	standing := s.members.where(func(m *member) bool { return m.Set != nil || m.Service })
	if m := standing.first(s.dispensable); m != nil {
		return do(Dismantle{Member: m.Name}, "Fencing", "the pod and Service of "+m.Name+" are deleted, and its volume is kept")
	}
	if len(standing) == 0 && s.nextMayServe() {
		return s.switchOver()
	}
	source := s.record.Succession.Source
	if flaw := s.flawInData(); flaw != nil && source.Survivor == "" && !s.dataSecured() {
		return s.sourceFails(flaw)
	}
	if survivor := s.survivor(); survivor != nil && !s.dataSecured() {
		if len(s.next.members) > 0 && s.crowdedOut(survivor) {
			return s.rebuildFrom(source, "MakingRoom", "the new members make way for "+survivor.Name+", whose data is needed again")
		}
		if trouble := s.survivorTrouble(); trouble != nil {
			return stall(string(trouble.Kind), trouble.Message+". It is tried again. To give that copy up, run: "+s.commandToAssume(members{survivor}))
		}
	}
	return s.build().or(wait("Restoring", "waiting for the old members to go"))
}

// sourceFails is for a fenced cluster whose store turns out not to give the data.
func (s *situation) sourceFails(flaw *cluster.Trouble) verdict {
	cause := "the cluster is fenced, and the restore fails: " + strings.TrimSuffix(flaw.Message, ".")
	switch request := s.begun(); {
	case !s.record.Succession.Source.Targeted:
		return stall("QuorumLost", cause+". "+s.wayOut())
	case request != nil:
		return do(Conclude{Requests: []string{request.Name}, Failed: true}, string(flaw.Kind), cause)
	case s.Spec.Recover:
		return do(s.commence(cluster.Succession{}), "Recovering", cause+". It is rebuilt from its freshest copy")
	}
	return stall("QuorumLost", cause+". It is tried again. Apply another EtcdRestore or, for the freshest copy, run: "+s.applyCommand(s.toAssume()))
}

// build takes the next epoch's next step. Once it has a source, its members are enlisted only when there is data for them.
func (s *situation) build() verdict {
	next := s.next
	if next.record.Versions.Target.Minor != s.record.Versions.Target.Minor {
		return s.rebuildFrom(s.record.Succession.Source, "StartingOver", "the new members start over on etcd "+s.record.Versions.Target.String())
	}
	if v := next.awaitData(); s.record.Succession.Source != nil && len(next.members) == 0 && v.outlook != Settled {
		return v
	}
	return next.decide(successorRules)
}

func (s *situation) nextMayServe() bool { return s.next.barToAdmission().outlook == Settled }

// crowdsNext reports whether the old members hold places that the new ones need. A cluster that serves gives them up
// only to placement rules, which would keep the new members out however many resources were free.
func (s *situation) crowdsNext() bool {
	next := s.next
	waiting := next.members.where(func(m *member) bool {
		return m.unplaced() && next.lasted(m, beingTroubled, settleTime/2) && (m.trouble().Kind == cluster.Excluded || s.witness == nil)
	})
	return len(waiting) > 0 && len(next.members)-len(waiting) < cluster.Majority(s.Spec.Replicas)
}

// dispensable is an old member whose pod can go. The survivor's stays until the new epoch can serve, unless it is in the way.
func (s *situation) dispensable(m *member) bool {
	if m != s.survivor() {
		return s.dataSecured()
	}
	return s.nextMayServe() || s.dataSecured() && s.crowdsNext() && (!m.endsWithPod() || s.next.witness != nil)
}

// stillWanted is a member whose objects are made again if they are missing. Behind the fence, only one that is yet to be read is.
func (s *situation) stillWanted(m *member) bool {
	u := s.record.Succession
	return u == nil || u.Phase != cluster.Fenced || u.Source == nil || m == s.survivor() && !s.dataSecured()
}

func (s *situation) switchOver() verdict {
	u := s.record.Succession
	record := u.Next.Clone()
	record.Admitted, record.Versions.Target, record.VolumeSize = true, s.record.Versions.Target, max(record.VolumeSize, s.record.VolumeSize)
	record.Migration = s.record.Migration
	record.Replacement = &cluster.Replacement{
		Request: u.Request, Replaced: u.Replaces, Time: s.Now.UTC().Truncate(time.Second), Targeted: u.Source.Targeted, Loss: s.loss(),
	}
	for _, retired := range s.record.Retired {
		if retired.Hold == cluster.HoldUntilWhole {
			record.Shelve(retired.Name, s.Now)
		} else {
			record.Retired = append(record.Retired, retired)
		}
	}
	for _, m := range s.members {
		switch {
		case m.Foreign:
			record.Retire(m.Name, cluster.HoldForever)
		case m.unused():
			record.Retire(m.Name, cluster.HoldNot)
		default:
			record.Shelve(m.Name, s.Now)
		}
	}
	return do(Save{Record: record}, "Switching", fmt.Sprintf("clients are let in to cluster %s, in place of %s", record.ClusterID, u.Replaces))
}

// commence writes a succession down. One that takes the place of another keeps the fence, which is never undone.
func (s *situation) commence(u cluster.Succession) Save {
	return s.save(func(r *cluster.Record) {
		if u.Replaces = s.clusterID(); s.fencing() {
			u.Phase = r.Succession.Phase
		}
		if r.Migrating() {
			r.Migrate(func(m *cluster.Migration) { m.Phase = cluster.Migrated }) // the source is behind the fence too
		}
		s.dropNext(r)
		r.Succession = &u
		s.startNext(r, u.Source)
	})
}

func (s *situation) advance(phase cluster.Phase) Save {
	return s.save(func(r *cluster.Record) {
		r.Succession.Phase, r.Succession.Reached, r.Succession.AssumeGone = phase, s.reached(), s.assumptions()
	})
}

// buildFrom gives the next epoch its first source. Any pods that it has are waiting for that.
func (s *situation) buildFrom(source cluster.Source, message string) verdict {
	return do(s.save(func(r *cluster.Record) { s.setSource(r.Succession, &source) }), "Recovering", message)
}

// rebuildFrom starts the next epoch afresh, from a source or, with none, from the choice of one.
func (s *situation) rebuildFrom(source *cluster.Source, reason, message string) verdict {
	return do(s.save(func(r *cluster.Record) { s.dropNext(r); s.startNext(r, source) }), reason, message)
}

// startNext gives the next epoch a number that nothing bears, so that no earlier attempt is ever selected with it.
func (s *situation) startNext(r *cluster.Record, source *cluster.Source) {
	last := r.Epoch
	if s.next != nil {
		last = s.next.record.Epoch
	}
	for _, p := range s.Members {
		last = max(last, p.Epoch)
	}
	u := r.Succession
	u.Next = cluster.Record{Format: r.Format, Epoch: last + 1, Versions: cluster.Versions{Target: r.Versions.Target}, VolumeSize: r.VolumeSize}
	s.setSource(u, source)
}

func (s *situation) setSource(u *cluster.Succession, source *cluster.Source) {
	if u.Source, u.Reached, u.AssumeGone = nil, s.reached(), s.assumptions(); source != nil {
		u.Source = new(*source)
		u.Source.Wish, u.Source.Floor = s.Entropy, u.Reached
	}
}

// dropNext retires the next epoch's members. No client was let in to them.
func (s *situation) dropNext(r *cluster.Record) {
	if s.next == nil {
		return
	}
	r.Retired = append(r.Retired, s.next.record.Retired...)
	for _, m := range s.next.members {
		r.Retire(m.Name, s.next.hold(m))
	}
}

// assessNext sees the next epoch as a cluster that is being created from a restore.
func (s *situation) assessNext(before Timers) *situation {
	u, o := s.record.Succession, s.Observation
	o.Record, o.Requests, o.MayRepair = &u.Next, nil, true
	o.Spec.Restore, o.Spec.Hibernate = undecided, false
	if u.Source != nil {
		o.Spec.Restore = u.Source.Wish
	}
	next := assess(o, before)
	next.prior = s
	if s.timers == nil {
		s.timers = clocks{}
	}
	maps.Copy(s.timers, next.timers)
	return next
}
