package plan

import (
	"fmt"

	"github.com/quorate-io/quorate/internal/cluster"
)

// found starts a new cluster from one seed, which the others then join like any recruit.
// It never acts on a cluster that has admitted clients.
func found(s *situation) verdict {
	switch {
	case s.record.Admitted:
		return verdict{}
	case s.unfounded():
		return s.chooseSeed()
	case s.staleOrigin() != "":
		return s.startOver(s.staleOrigin())
	case s.witness != nil:
		return verdict{}
	}
	for _, m := range s.members {
		if cause := s.spoilsFounding(m); cause != "" {
			return s.startOver(m.Name + " failed: " + cause)
		}
	}
	seed := s.members.named(s.record.Seed)
	if s.record.ClusterID != 0 || !seed.grantable() {
		return wait("Founding", "waiting for the seed "+s.record.Seed+" to serve")
	}
	grant := cluster.Grant{Volume: seed.Volume, Identity: cluster.Identity{Epoch: s.record.Epoch, Token: s.record.Token}}
	if origin := s.record.Origin; origin != nil && !origin.Empty {
		return s.deliver(seed, grant)
	}
	return do(Grant{Member: seed.Name, Grant: grant}, "Founding", seed.Name+" is granted a start as the seed")
}

func (s *situation) chooseSeed() verdict {
	var origin *cluster.Origin
	if s.restoring() {
		if v := s.awaitData(); v.outlook != Settled {
			return v
		}
		origin = s.prepared()
	}
	seed := s.members.first(func(m *member) bool { return m.grantable() && s.current(m) && s.unfit(m) == "" })
	if seed == nil {
		return verdict{}
	}
	save := s.save(func(r *cluster.Record) {
		r.Seed, r.Token, r.Origin = seed.Name, s.Entropy, origin
		r.Member(seed.Name).Volume = seed.Report.Disk.Volume
	})
	save.Routine = true
	return s.awaitRemains().or(do(save, "Founding", seed.Name+" is chosen as the seed"))
}

// spoilsFounding returns why a cluster that has no quorum yet will never get one through m, or nothing.
func (s *situation) spoilsFounding(m *member) string {
	switch {
	case m.Volume == "":
		return ""
	case m.grantable() && s.wrongStorage(m) != "":
		return s.wrongStorage(m) // as when restored data did not fit
	case m.disk(cluster.DiskBlank) && m.Report.Disk.Volume == m.Volume && m.Fresh && (m.ID == 0 || m.Name != s.record.Seed):
		return "" // it has yet to start
	case m.disk(cluster.DiskSound) && m.Report.Disk.Identity.Token != s.record.Token:
		return "its volume holds another attempt"
	}
	return s.failure(m)
}

// startOver retires every member that may have started. No client was let in, so no write is lost.
func (s *situation) startOver(cause string) verdict {
	return do(s.save(func(r *cluster.Record) {
		for _, m := range s.members.except((*member).unused) {
			r.Retire(m.Name, s.hold(m))
		}
		r.Seed, r.Token, r.ClusterID, r.Origin = "", "", 0, nil
		r.Versions.Running = cluster.Version{}
	}), "StartingOver", "creation starts over, since no client has been let in and "+cause)
}

// admit lets clients in once a majority of the replicas vote, and nothing is left of an earlier attempt.
func admit(s *situation) verdict {
	if s.record.Admitted {
		return verdict{}
	}
	return s.barToAdmission().or(do(s.save(func(r *cluster.Record) {
		if r.Admitted = true; r.Migrating() {
			r.Migrate(func(m *cluster.Migration) { m.Phase = cluster.Migrated })
		}
	}), "Admitting", "a majority votes, and clients are let in"))
}

// awaitRemains waits until nothing is left of an earlier attempt.
func (s *situation) awaitRemains() verdict {
	for _, retired := range s.record.Retired {
		if pod := s.Members[retired.Name].Pod; pod != nil && !pod.Terminating {
			return wait("Creating", "waiting for the pod of "+retired.Name+" to go")
		}
		// Were the record lost, such a volume could come back as a cluster of its own, and an empty one.
		if claim := s.Members[retired.Name].Claim; claim != nil && !claim.Deleted && retired.Hold != cluster.HoldForever {
			return wait("Creating", "waiting for the claim of "+retired.Name+" to go")
		}
	}
	return verdict{}
}

func (s *situation) barToAdmission() verdict {
	if v := s.awaitRemains(); v.outlook != Settled {
		return v
	}
	if need := cluster.Majority(s.Spec.Replicas); len(s.firm()) < need {
		return wait("Creating", fmt.Sprintf("clients are let in once %d of %d members vote", need, s.Spec.Replicas))
	}
	return s.awaitGuard()
}
