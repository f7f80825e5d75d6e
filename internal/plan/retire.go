package plan

import "github.com/quorate-io/quorate/internal/cluster"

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
		switch {
		case claim == nil || claim.Deleted:
			if pod := s.Members[name].Pod; pod == nil || pod.Terminating {
				save := s.save(func(r *cluster.Record) { r.Forget(name) })
				save.Routine = true
				return do(save, "Retiring", name+" is dropped from the record")
			}
		case retired.Hold == cluster.HoldNot, retired.Hold == cluster.HoldUntilWhole && restored:
			return do(Release{Member: name}, "ReleasingVolume", "the claim of the retired member "+name+" is deleted")
		case restored:
			return do(Disown{Member: name}, "KeepingVolume", "the claim "+name+" may hold data that is not this cluster's, "+
				"so it is left as it is. If you do not need it: "+s.kubectl("delete pvc "+name))
		}
	}
	return verdict{}
}
