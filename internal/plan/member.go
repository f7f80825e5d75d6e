package plan

import (
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
)

// member is a member of the record with all that was seen of it.
type member struct {
	cluster.Member
	cluster.Presence
	clusterID cluster.ID    // the record's
	peer      *cluster.Peer // nil when etcd does not list it, or the list cannot be read
}

// steadyAfter is how long etcd must stay up to show that its image and flags work, where it cannot show that by serving.
const steadyAfter = 5 * time.Second

func (m *member) votes() bool { return m.peer != nil && !m.peer.Learner }

func (m *member) hasID(id cluster.ID) bool {
	return m.ID == id || m.serves() && m.Report.Disk.Identity.MemberID == id
}

// listedID is the member's ID by etcd's list or, where that does not say, by the record.
func (m *member) listedID() cluster.ID {
	if m.peer != nil {
		return m.peer.ID
	}
	return m.ID
}

func (m *member) outvoted() bool { return m.Outvoted }

func (m *member) answers() bool { return m.Report != nil && m.Report.Etcd != nil }

// hasQuorum reports whether the member is a voter in a cluster with quorum, whichever cluster that is.
func (m *member) hasQuorum() bool {
	return m.answers() && len(m.Report.Etcd.Peers) > 0 && m.disk(cluster.DiskSound)
}

// serves reports whether the member is a voter of this cluster and has just reached its quorum.
func (m *member) serves() bool {
	return m.hasQuorum() && m.Report.Disk.Identity.ClusterID == m.clusterID
}

func (m *member) leads() bool { return m.serves() && m.Report.Etcd.Leader }

// firm is a member that serves and is not on its way down.
func (m *member) firm() bool { return m.serves() && m.hasPod() && !m.withdrawn() }

func (m *member) withdrawn() bool { return m.Report != nil && m.Report.Withdrawn }

func (m *member) hasPod() bool { return m.Pod != nil && !m.Pod.Terminating }

func (m *member) stopping() bool { return m.Pod != nil && m.Pod.Terminating }

func (m *member) scheduled() bool { return m.Pod != nil && m.Pod.Scheduled }

func (m *member) ready() bool { return m.hasPod() && m.Pod.Ready }

func (m *member) cordoned() bool { return m.Node != nil && m.Node.Cordoned }

// nodeAway reports whether the member's node takes no pods for now.
func (m *member) nodeAway() bool { return m.Node != nil && (!m.Node.Ready || m.Node.Cordoned) }

// endsWithPod reports whether data that the member may hold would go with its pod.
func (m *member) endsWithPod() bool {
	return (m.Ephemeral || m.Claim != nil && m.Claim.Deleted) && m.hasPod() && m.scheduled() && m.lost() == ""
}

// parked is a member that was drained, and whose volume ties it to the cordoned node.
func (m *member) parked() bool { return m.cordoned() && !m.scheduled() }

func (m *member) disk(state cluster.DiskState) bool {
	return m.Report != nil && m.Report.Disk.State == state
}

func (m *member) granted() bool { return m.Report != nil && m.Report.Process.Granted }

// grantable is a member whose agent waits on a blank disk.
func (m *member) grantable() bool {
	return m.disk(cluster.DiskBlank) && !m.granted() && !m.fenced() && m.hasPod()
}

// fenced is a member whose agent will not start etcd again.
func (m *member) fenced() bool { return m.Report != nil && m.Report.Fence != "" }

// revision is the highest that the member is known to have reached.
func (m *member) revision() int64 {
	switch {
	case m.Report == nil || m.foreign():
		return 0
	case m.answers():
		return max(m.Report.Etcd.Revision, m.Report.Disk.Revision)
	}
	return m.Report.Disk.Revision
}

// steady reports whether the member's pod has shown that it can run etcd.
func (m *member) steady() bool {
	runs := m.Report != nil && m.Report.Process.Uptime >= steadyAfter && m.Report.Process.Exits == 0
	return m.serves() && m.ready() || runs && !m.troubled()
}

func (m *member) heard() bool { return m.peer != nil && m.peer.Heard }

// silent reports whether nobody vouches for the member: not its agent, its kubelet or the leader.
// The leader keeps its link to an etcd that hangs, so it cannot speak for a voter whose own agent says otherwise.
func (m *member) silent() bool {
	return !m.serves() && !m.ready() && (!m.heard() || m.votes() && m.Report != nil)
}

// expected reports whether the member owes an answer. A recruit does not while it waits for a place or a grant.
func (m *member) expected() bool {
	placed := m.scheduled() || m.Claim != nil && m.Claim.Bound
	return m.votes() || placed && !m.grantable()
}

// restarting is a member whose pod Kubernetes is busy replacing or starting, with nothing known to be in the way.
func (m *member) restarting() bool {
	inHand := m.Pod == nil || m.Pod.Starting || m.Pod.Terminating
	return inHand && m.Set != nil && !m.troubled() && (m.Node == nil || m.Node.Ready)
}

// busy is a member whose etcd runs and does not serve, as on a slow disk or in a long start, or that is being sent its data or defragmented.
func (m *member) busy() bool {
	working := m.Report != nil && (m.Report.Process.Running || m.granted()) && m.Report.Process.Exits == 0
	return working && (!m.answers() || m.heard() && !m.serves()) || m.Report != nil && m.Report.Recycling
}

// trouble returns what is known to keep the member from running, or nil.
func (m *member) trouble() *cluster.Trouble {
	switch {
	case m.serves() && m.ready():
		return nil
	case m.serves():
		return m.Trouble // a sidecar's
	case m.disk(cluster.DiskUnknown) && m.Report.Disk.Cause != "":
		return &cluster.Trouble{Kind: cluster.DiskUnreadable, Message: "its volume cannot be read: " + m.Report.Disk.Cause}
	case m.Report != nil && m.Report.Process.Exits >= 2:
		return &cluster.Trouble{Kind: cluster.EtcdFails, Message: "etcd keeps ending: " + m.Report.Process.LastWords}
	}
	return m.Trouble
}

func (m *member) troubled() bool { return m.trouble() != nil }

func (m *member) unplaced() bool { return m.troubled() && m.trouble().Kind.Unplaced() }

// shutOut is an unplaced member whose volume may tie it to a node that is down or taken.
func (m *member) shutOut() bool {
	return m.unplaced() && m.Node != nil && (!m.Node.Ready || m.trouble().Kind == cluster.Excluded)
}

// broken is a member that has a place and still cannot run.
func (m *member) broken() bool { return m.troubled() && !m.unplaced() }

// foreign reports whether the member's volume holds data that is not this cluster's to erase.
func (m *member) foreign() bool {
	return m.disk(cluster.DiskForeign) ||
		m.disk(cluster.DiskSound) && m.clusterID != 0 && m.Report.Disk.Identity.ClusterID != m.clusterID
}

// unused is a member that was never given an identity, so that its claim may still be made.
func (m *member) unused() bool { return m.Fresh && m.Volume == "" }

// spoiled returns the proof that the member's volume is of no more use, or nothing.
func (m *member) spoiled() string {
	switch {
	case m.disk(cluster.DiskForeign):
		return "its volume holds foreign data: " + m.Report.Disk.Cause
	case m.foreign():
		return "its volume holds the data of cluster " + m.Report.Disk.Identity.ClusterID.String()
	case m.disk(cluster.DiskDamaged):
		return "its volume is damaged: " + m.Report.Disk.Cause
	case m.disk(cluster.DiskSound) && m.listedID() != 0 && m.Report.Disk.Identity.MemberID != m.listedID():
		return "its volume holds the data of the removed member " + m.Report.Disk.Identity.MemberID.String()
	case m.Ephemeral || m.serves():
		return ""
	case m.Claim == nil && !m.unused():
		return "its claim is gone"
	case m.Claim != nil && m.Claim.Deleted && (!m.scheduled() || m.Pod.Terminating):
		return "its claim is deleted"
	}
	return ""
}

// lost returns the proof that a voter's data is gone, or nothing. Silence, crashes and refusals are no proof.
func (m *member) lost() string {
	if m.disk(cluster.DiskBlank) {
		return "its volume is blank"
	}
	return m.spoiled()
}
