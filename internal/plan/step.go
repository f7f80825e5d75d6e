package plan

import "github.com/quorate-io/quorate/internal/cluster"

// Step is one action. The operator may crash after any step, and the next pass carries on from what it then sees.
type Step interface{ step() }

// Steps on the record, and on the user's requests.
type (
	// Save writes the record, if it has not changed since it was observed.
	Save struct {
		Record cluster.Record
		// Routine is true for bookkeeping that is not worth an Event.
		Routine bool
	}
	// Conclude ends the named EtcdRestores, with the decision's reason and message.
	Conclude struct {
		Requests []string
		Failed   bool
	}
)

// Orders to a member's agent.
type (
	// Grant lets etcd start on a blank volume.
	Grant struct {
		Member string
		Grant  cluster.Grant
	}
	// Withdraw makes a member report unready and hand over leadership, for cluster.WithdrawalLease.
	Withdraw struct{ Member string }
	// Halt withdraws a member and stops its etcd, for cluster.WithdrawalLease.
	Halt struct{ Member string }
	// Recycle restarts a withdrawn member's etcd, which then serves again.
	Recycle struct {
		Member     string
		Defragment bool
	}
	// Hash has members answer a round.
	Hash struct {
		Members []string
		Round   cluster.Round
	}
	// Condemn stops a member, and marks its volume as damaged.
	Condemn struct{ Member, Cause string }
	// Survey has a member try the way to a source's peers.
	Survey struct{ Member, URLs string }
	// Fence stops members for good, all at once.
	Fence struct{ Members []string }
)

// Orders to the backup pod and the restore pod.
type (
	// Snapshot asks for a snapshot, under a name by which the report shows it.
	Snapshot struct{ Request string }
	// Deliver has the restored data of Origin put on the seed's blank volume.
	Deliver struct {
		Member string
		Grant  cluster.Grant
		Origin cluster.Origin
	}
)

// Calls to etcd, each made through the serving voter Via, or through ViaSource.
type (
	// AddLearner adds a member's peer URL as a learner.
	AddLearner struct{ Via, Member string }
	// Promote makes a learner a voter.
	Promote struct {
		Via, Member string
		ID          cluster.ID
	}
	// Remove takes a voter or a learner off the member list.
	Remove struct {
		Via, Member string
		ID          cluster.ID
	}
	// Downgrade makes the cluster ready for members of the minor below.
	Downgrade struct {
		Via string
		To  cluster.Version
	}
	// CancelDowngrade undoes Downgrade.
	CancelDowngrade struct{ Via string }
	// Compact drops the history before a revision.
	Compact struct {
		Via      string
		Revision int64
	}
	// Disarm clears an alarm.
	Disarm struct{ Via, Alarm string }
	// Readdress gives a member its own peer URL.
	Readdress struct {
		Via, Member string
		ID          cluster.ID
	}
)

// Calls to a migration's source.
type (
	// Raise raises an alarm.
	Raise struct{ Alarm string }
	// HandOver has the source's leader pass leadership on.
	HandOver struct{ From, To cluster.ID }
)

// Steps on a member's Kubernetes objects.
type (
	// Update gives a member's StatefulSet the current digest. Its pod is untouched.
	Update struct{ Member string }
	// Evict restarts a ready pod through the Eviction API, so that the disruption budget can refuse.
	Evict struct{ Member string }
	// Restart deletes a pod that is not ready, provided that it has not changed since it was observed.
	Restart struct{ Member string }
	// Abandon deletes a pod without waiting for its kubelet.
	Abandon struct{ Member string }
	// Dismantle deletes a retired member's StatefulSet and Service.
	Dismantle struct{ Member string }
	// Release deletes a retired member's claim.
	Release struct{ Member string }
	// Disown takes the cluster's labels off a retired member's claim, and leaves the claim to a person.
	Disown struct{ Member string }
)

func (Save) step()            {}
func (Conclude) step()        {}
func (Fence) step()           {}
func (Recycle) step()         {}
func (Hash) step()            {}
func (Condemn) step()         {}
func (Compact) step()         {}
func (Disarm) step()          {}
func (Survey) step()          {}
func (Readdress) step()       {}
func (Raise) step()           {}
func (HandOver) step()        {}
func (Grant) step()           {}
func (Withdraw) step()        {}
func (Halt) step()            {}
func (Snapshot) step()        {}
func (Deliver) step()         {}
func (AddLearner) step()      {}
func (Promote) step()         {}
func (Remove) step()          {}
func (Downgrade) step()       {}
func (CancelDowngrade) step() {}
func (Update) step()          {}
func (Evict) step()           {}
func (Restart) step()         {}
func (Abandon) step()         {}
func (Dismantle) step()       {}
func (Release) step()         {}
func (Disown) step()          {}
