package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/quorate-io/quorate/internal/cluster"
)

// answer ends the requests that are fulfilled, and fails those that are not to be begun.
func answer(s *situation) verdict {
	if s.record.Admitted && !s.fencing() && !s.open() {
		return wait("Switching", "the claims are being marked with the new epoch")
	}
	for _, r := range s.Requests {
		if s.fulfilled(r) {
			return do(Conclude{Requests: []string{r.Name}}, "Complete",
				fmt.Sprintf("the EtcdRestore %s is complete: cluster %s serves %s", r.Name, s.record.ClusterID, s.record.Origin))
		}
		if flaw := s.flaw(r); flaw != nil {
			return refuse(flaw, r.Name)
		}
	}
	var names []string
	for _, r := range s.waiting() {
		names = append(names, r.Name)
	}
	switch begun := s.begun(); {
	case begun != nil && len(names) > 0:
		return refuse(&cluster.Trouble{Kind: conflict, Message: begun.Name + " is under way. Delete both, and apply the one that you mean"}, names...)
	case len(names) > 1:
		return refuse(&cluster.Trouble{Kind: conflict, Message: "they ask to replace one cluster at once. Delete them, and apply one"}, names...)
	}
	return verdict{}
}

// The reasons for which a request fails, besides the troubles of a restore.
const (
	conflict      cluster.TroubleKind = "Conflict"
	staleID       cluster.TroubleKind = "StaleClusterID"
	unknownMember cluster.TroubleKind = "UnknownMember"
	noStore       cluster.TroubleKind = "NoStore"
)

func refuse(cause *cluster.Trouble, requests ...string) verdict {
	return do(Conclude{Requests: requests, Failed: true}, string(cause.Kind),
		fmt.Sprintf("the EtcdRestore %s fails and changes nothing: %s", strings.Join(requests, " with "), cause.Message))
}

// fulfilled goes by name, so that a finished request that is deleted and applied again is finished too.
func (s *situation) fulfilled(r cluster.Request) bool {
	done := s.record.Replacement
	return done != nil && done.Request == r.Name && done.Replaced == r.Replaces
}

func (s *situation) underWay(r cluster.Request) bool {
	return s.record.Succession != nil && s.record.Succession.UID == r.UID
}

// flaw returns why a request that has not been begun never will be, or nil.
func (s *situation) flaw(r cluster.Request) *cluster.Trouble {
	unknown := slices.IndexFunc(r.AssumeGone, func(name string) bool {
		return !s.record.Knows(name) && (name != theSource || s.record.Migration == nil)
	})
	switch id := s.clusterID(); {
	case s.fulfilled(r) || s.underWay(r):
		return nil
	case !s.record.Admitted:
		return &cluster.Trouble{Kind: staleID, Message: fmt.Sprintf("replaceClusterID is %s, and the cluster is only being created", r.Replaces)}
	case id != 0 && id != r.Replaces:
		return &cluster.Trouble{Kind: staleID, Message: fmt.Sprintf("replaceClusterID is %s, and the cluster's ID is %s", r.Replaces, id)}
	case unknown >= 0:
		return &cluster.Trouble{Kind: unknownMember, Message: fmt.Sprintf("assumeGone names %s, and the members are %s", r.AssumeGone[unknown], s.members)}
	case r.Targeted() && r.File.Key == "" && !s.Spec.Backup:
		return &cluster.Trouble{Kind: noStore, Message: "a target needs a backup, and the cluster has no spec.backup"}
	}
	return r.Flaw
}

// waiting returns the sound requests that have not been begun.
func (s *situation) waiting() []cluster.Request {
	return slices.DeleteFunc(slices.Clone(s.Requests), func(r cluster.Request) bool {
		return s.fulfilled(r) || s.underWay(r) || s.flaw(r) != nil || s.clusterID() == 0
	})
}

// begun returns the request that the succession is for, or nil if there is none, or none any more.
func (s *situation) begun() *cluster.Request {
	if i := slices.IndexFunc(s.Requests, s.underWay); i >= 0 {
		return &s.Requests[i]
	}
	return nil
}

// consent returns the request whose word counts: the one that was begun, or else the one that is about to be.
func (s *situation) consent() *cluster.Request {
	if begun := s.begun(); begun != nil || len(s.Requests) == 0 {
		return begun
	}
	if waiting := s.waiting(); len(waiting) == 1 {
		return &waiting[0]
	}
	return nil
}

// clusterID is the record's or, for one rebuilt without quorum, the ID on which all sound disks agree. Else it is zero.
func (s *situation) clusterID() (id cluster.ID) {
	switch {
	case s.record.Succession != nil:
		return s.record.Succession.Replaces
	case s.record.ClusterID != 0:
		return s.record.ClusterID
	}
	for _, m := range s.members.where(func(m *member) bool { return m.disk(cluster.DiskSound) }) {
		if id != 0 && id != m.Report.Disk.Identity.ClusterID {
			return 0
		}
		id = m.Report.Disk.Identity.ClusterID
	}
	return id
}
