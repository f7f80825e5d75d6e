package plan

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/quorate-io/quorate/internal/cluster"
)

// restoring reports whether the cluster is yet to be founded on a backup. Once clients are in, the spec's restore means nothing.
func (s *situation) restoring() bool { return !s.record.Admitted && s.Spec.Restore != "" }

// restoreReport is nil unless it is about the restore that the spec asks for now.
func (s *situation) restoreReport() *cluster.RestoreReport {
	if r := s.Restorer.Report; r != nil && r.Wish == s.Spec.Restore {
		return r
	}
	return nil
}

// prepared returns the data that the restore pod has ready, or nil.
func (s *situation) prepared() *cluster.Origin {
	if r := s.restoreReport(); r != nil {
		return r.Prepared
	}
	return nil
}

// dataBars reports whether a version cannot open the data that is ready, and dataNeeds whether it can where the target cannot.
func (s *situation) dataBars(version cluster.Version) bool {
	origin := cmp.Or(s.prepared(), s.record.Origin)
	return origin != nil && origin.Version.Minor > version.Minor
}

func (s *situation) dataNeeds(version cluster.Version) bool {
	return s.dataBars(s.record.Versions.Target) && !s.dataBars(version)
}

// awaitData holds back a restore until its data is fetched and verified, so that no failure gives an empty cluster.
func (s *situation) awaitData() verdict {
	r := s.restoreReport()
	switch {
	case s.Spec.Restore == undecided:
		return wait("Recovering", "waiting for the new members' pods")
	case r == nil && s.Restorer.Trouble != nil:
		return s.helperStall("the restore pod cannot run: ", s.Restorer.Trouble)
	case r == nil:
		return wait("Restoring", "waiting for the restore pod")
	case r.Trouble != nil && (r.Prepared == nil || r.Activity != ""):
		return s.helperStall("the restore fails: ", r.Trouble)
	case r.Activity != "":
		return wait("Restoring", "the restore pod is "+r.Activity)
	case s.dataBars(s.record.Versions.Target):
		return stall("VersionRefused", fmt.Sprintf("the backup was written by etcd 3.%d, and %s cannot open it. Set spec.version. %s",
			r.Prepared.Version.Minor, s.record.Versions.Target, s.mendSpec()))
	}
	return verdict{}
}

func (s *situation) helperStall(what string, trouble *cluster.Trouble) verdict {
	return stall(string(trouble.Kind), what+strings.TrimSuffix(trouble.Message, ".")+". It is tried again. "+s.mendSpec())
}

// staleOrigin returns why the data that the seed was chosen for is no longer what the cluster should start with, or nothing.
func (s *situation) staleOrigin() string {
	origin, r := s.record.Origin, s.restoreReport()
	switch {
	case origin == nil && s.Spec.Restore == "":
		return ""
	case origin == nil || origin.Wish != s.Spec.Restore:
		return "other data is asked for"
	case s.record.ClusterID == 0 && r != nil && r.Prepared != nil && *r.Prepared != *origin:
		return "the restore pod has other data by now"
	}
	return ""
}

func (s *situation) deliver(seed *member, grant cluster.Grant) verdict {
	if v := s.awaitData(); v.outlook != Settled {
		return v
	}
	origin := *s.record.Origin
	return do(Deliver{Member: seed.Name, Grant: grant, Origin: origin}, "Restoring", fmt.Sprintf("%s is given %s", seed.Name, origin))
}
