package plan

import "github.com/quorate-io/quorate/internal/cluster"

// hold is how long the member's volume is kept if it retires now.
func (s *situation) hold(m *member) cluster.Hold {
	switch {
	case m.Foreign, m.foreign(), !m.Fresh && m.ID == 0 && !m.disk(cluster.DiskBlank):
		return cluster.HoldForever
	case m.Outvoted:
		return cluster.HoldAsEvidence
	case m.Fresh, !s.record.Admitted:
		return cluster.HoldNot
	}
	return cluster.HoldUntilWhole
}

// dismantle stops a retired member. It is off the member list, so it is harmless even if its node comes back.
func dismantle(s *situation) verdict {
	for _, retired := range s.record.Retired {
		if p := s.Members[retired.Name]; p.Set != nil || p.Service {
			return do(Dismantle{Member: retired.Name}, "Retiring", "the pod and Service of "+retired.Name+" are deleted")
		}
	}
	return verdict{}
}

// release lets a retired member's volume go, and then forgets the member. A volume that has held
// a voter's data goes only once the cluster is whole without it.
func release(s *situation) verdict {
	restored := s.whole() && len(s.voters) >= s.Spec.Replicas
	for _, retired := range s.record.Retired {
		name, claim := retired.Name, s.Members[retired.Name].Claim
		if report := s.Members[name].Report; report != nil && report.Disk.State == cluster.DiskForeign {
			retired.Hold = cluster.HoldForever
		}
		switch {
		case claim == nil || claim.Deleted:
			// A pod that is about to go is waited for, since a recruit may be waiting for its node.
			if p := s.Members[name]; p.Pod == nil || p.Pod.Terminating && p.Report == nil {
				save := s.save(func(r *cluster.Record) { r.Forget(name) })
				save.Routine = true
				return do(save, "Retiring", name+" is dropped from the record")
			}
		case retired.Hold == cluster.HoldNot, retired.Hold == cluster.HoldUntilWhole && restored,
			retired.Hold == cluster.HoldAWhile && restored && s.Now.Sub(retired.Since) >= s.Spec.KeepOldVolumes:
			return do(Release{Member: name}, "ReleasingVolume", "the claim of the retired member "+name+" is deleted")
		case retired.Hold == cluster.HoldAsEvidence && restored:
			return do(Disown{Member: name}, "KeepingVolume", "the claim "+name+" holds the data that was outvoted, "+
				"and is left for you to examine. If you do not need it: "+s.kubectl("delete pvc "+name))
		case retired.Hold == cluster.HoldForever && restored:
			return do(Disown{Member: name}, "KeepingVolume", "the claim "+name+" may hold data that is not this cluster's, "+
				"so it is left as it is. If you do not need it: "+s.kubectl("delete pvc "+name))
		}
	}
	return verdict{}
}
