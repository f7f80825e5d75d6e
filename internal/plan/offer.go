package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/quorate-io/quorate/internal/cluster"
)

// Recovery is what a cluster without quorum could be rebuilt from, and how to ask for that.
type Recovery struct {
	Copies []Copy
	// Restore is the manifest of an EtcdRestore.
	Restore string
}

// Copy is a survivor's volume or, with no Member, the backup.
type Copy struct {
	Member string
	// Revision is how far it goes at least.
	Revision int64
	// Log is where a survivor's log ends. It is zero while its etcd answers.
	Log cluster.Position
}

func (c Copy) String() string {
	switch {
	case c.Member == "":
		return fmt.Sprintf("the backup, to revision %d", c.Revision)
	case c.Log == cluster.Position{}:
		return fmt.Sprintf("%s, to revision %d or later", c.Member, c.Revision)
	}
	return fmt.Sprintf("%s, to revision %d or later (its log ends at entry %d of term %d)", c.Member, c.Revision, c.Log.Index, c.Log.Term)
}

// recovery is offered for a loss, and for an outage that has lasted.
func (s *situation) recovery() *Recovery {
	if s.witness != nil || s.fencing() || !s.quorumLost() && !s.lasted(everyone, beingInquorate, s.Spec.ReplaceAfter) {
		return nil
	}
	if copies := s.copies(); len(copies) > 0 && s.clusterID() != 0 {
		return &Recovery{Copies: copies, Restore: s.manifest(s.toAssume())}
	}
	return nil
}

func (s *situation) copies() (copies []Copy) {
	for _, m := range s.survivors() {
		c := Copy{Member: m.Name, Revision: m.revision()}
		if !m.answers() {
			c.Log = m.Report.Disk.Log()
		}
		copies = append(copies, c)
	}
	if end := s.backupEnd(); end.Revision > 0 {
		copies = append(copies, Copy{Revision: end.Revision})
	}
	return copies
}

// backupEnd is the last point that the backup pod knows can be restored, or zero.
func (s *situation) backupEnd() cluster.Point {
	if r := s.Keeper.Report; r != nil && len(r.Window) > 0 {
		return r.Window[len(r.Window)-1].To
	}
	return cluster.Point{}
}

func (s *situation) manifest(absent members) string {
	stem := s.Name.Name + "-" + s.clusterID().String()
	name, assumed := stem, ""
	for n := 2; slices.Contains(s.Ended, name); n++ {
		name = fmt.Sprint(stem, "-", n)
	}
	if len(absent) > 0 {
		assumed = "," + assumeGone(absent)
	}
	return fmt.Sprintf(`{"apiVersion":"quorate.io/v1alpha1","kind":"EtcdRestore","metadata":{"namespace":%q,"name":%q},`+
		`"spec":{"cluster":%q,"replaceClusterID":"%s"%s}}`, s.Name.Namespace, name, s.Name.Name, s.clusterID(), assumed)
}

func assumeGone(ms members) string {
	return `"assumeGone":["` + strings.ReplaceAll(ms.String(), ", ", `","`) + `"]`
}

func (s *situation) applyCommand(absent members) string {
	return "echo '" + s.manifest(absent) + "' | kubectl apply -f -"
}

// commandToAssume adds members to the user's word, in the request that there is or in a new one.
func (s *situation) commandToAssume(more members) string {
	named := s.withSource(s.members.where(func(m *member) bool { return slices.Contains(more, m) || s.assumedGone(m) }))
	if r := s.consent(); r != nil {
		return s.kubectl(fmt.Sprintf(`patch etcdrestores.quorate.io %s --type=merge -p '{"spec":{%s}}'`, r.Name, assumeGone(named)))
	}
	return s.applyCommand(named)
}

// wayOut says what a person can do for a cluster without quorum.
func (s *situation) wayOut() string {
	offer := s.recovery()
	if offer == nil {
		giveUp := "the data"
		if unread := s.members.where(s.mayHoldCopy); len(unread) > 0 {
			giveUp = fmt.Sprintf("the data, also what %s may still hold,", unread)
		}
		none := "No copy is found to rebuild from"
		if backup := s.backupSummary(); backup.State == BackupUnknown || backup.State == BackupFails && backup.Reason != string(cluster.SourceFails) {
			none += ", but the backup has not been read (see the condition BackedUp)"
		}
		return fmt.Sprintf("%s. The cluster serves again if the volumes come back. To give up %s and %s, run: %s",
			none, giveUp, s.freshStart(), s.eraseCommand())
	}
	copies := make([]string, len(offer.Copies))
	for i, c := range offer.Copies {
		copies[i] = c.String()
	}
	condition := "To"
	if absent := s.toAssume(); len(absent) > 0 {
		condition = fmt.Sprintf("Only if the machines of %s will never return: to", absent)
	}
	return fmt.Sprintf("Copies found: %s. %s rebuild from the freshest and give up any later write, run: %s",
		strings.Join(copies, "; "), condition, s.applyCommand(s.toAssume()))
}

// freshStart says what follows once the cluster is erased.
func (s *situation) freshStart() string {
	switch {
	case s.Spec.Restore != "":
		return "restore what spec.bootstrap.restore names (check its target first)"
	case s.Spec.Backup:
		return "start empty or, if you first set spec.bootstrap.restore to {}, from the latest backup"
	}
	return "start empty"
}

// eraseCommand deletes the claims first, or upkeep would bring the StatefulSets back in between.
func (s *situation) eraseCommand() string {
	if s.Spec.Ephemeral {
		return s.kubectl("delete "+cmp.Or(s.Spec.Owner, "etcdclusters.quorate.io "+s.Name.Name)) + ", and apply it again"
	}
	return s.kubectl("delete pvc,statefulset,configmap --wait=false -l quorate.io/cluster=" + s.Name.Name)
}
