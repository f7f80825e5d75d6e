package controller

import (
	"crypto/tls"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/plan"
	"github.com/quorate-io/quorate/internal/remote"
)

const (
	passTimeout = 30 * time.Second
	// An agent's state raises no event, so it is polled: between these intervals, by how long nothing has changed.
	briskInterval = 100 * time.Millisecond
	restInterval  = 5 * time.Second
	// restingRate is the most clusters at rest that are polled in a second. A fault that turns a pod unready is an event, and waits for no poll.
	restingRate = 25
	// repairLease is how long one repair may count against the cap, so that a slow one does not starve the fleet.
	repairLease = 15 * time.Minute
)

// memory is what the operator keeps of a cluster between passes. Losing it costs time and nothing else.
// Only the cluster's own pass touches it.
type memory struct {
	uid    types.UID
	timers plan.Timers
	// status is the one last written, which the cache may not show yet.
	status     v1alpha1.EtcdClusterStatus
	reportedAt time.Time

	// state is the last reason and message, and since is when they first came.
	state   string
	since   time.Time
	settled bool
	// expectant is true while something is under way that leaves the cluster settled, such as the first backup or a round of hashes.
	expectant bool
	// stepped is true if the last pass took a new step, and announced is the last step that got an Event.
	stepped   bool
	announced string

	refusal refusal
	// affinities, by volume, and warnings, by object, save reads while a member is down.
	affinities map[string]*corev1.NodeSelector
	warnings   map[types.UID]warning

	keeper, restorer helperAddress

	remote *remote.Client
	// remoteFrom is the version of the Secret that remote was made from.
	remoteFrom string
	// renewedAt is when that version took the place of another.
	renewedAt time.Time
	// root is for etcd's admin port.
	root *tls.Config

	supplied      supplied
	contact       contact
	certification certification
	// clientSecretTaken is true once the name of the clients' Secret is seen to be the user's.
	clientSecretTaken bool
	guards            map[cluster.ID]guard
	// refusedSecrets are those of users that could not be written, by name.
	refusedSecrets map[string]refusal

	// leader is the last member seen to lead, and backedUpAt the last time that the backup was seen to have every write.
	leader     string
	backedUpAt time.Time
}

// refusal is the API server's rejection of an object, such as the StatefulSet of one digest. It lapses, since a quota or a policy may change.
type refusal struct {
	digest, cause string
	until         time.Time
}

// warning is the outcome of a search of an object's Events.
type warning struct {
	at      time.Time
	trouble *cluster.Trouble
}

// pause is the time to the next pass. For a cluster at rest it is rest.
func (m *memory) pause(now time.Time, unfinished bool, rest time.Duration) time.Duration {
	switch {
	case unfinished:
		return 5 * briskInterval
	case m.stepped:
		return time.Millisecond
	case m.settled && m.expectant:
		return time.Second
	case m.settled:
		return rest
	}
	return min(max(now.Sub(m.since)/20, briskInterval), restInterval)
}

// fleet is what is shared between the passes of all clusters.
type fleet struct {
	maxRepairs int

	mu       sync.Mutex
	memories map[types.NamespacedName]*memory
	// repairs holds since when each repairing cluster has counted against the cap.
	repairs map[types.NamespacedName]time.Time
}

func newFleet(maxRepairs int) *fleet {
	return &fleet{maxRepairs: maxRepairs, memories: map[types.NamespacedName]*memory{}, repairs: map[types.NamespacedName]time.Time{}}
}

func (f *fleet) recall(resource *v1alpha1.EtcdCluster) *memory {
	f.mu.Lock()
	defer f.mu.Unlock()
	key := client.ObjectKeyFromObject(resource)
	if m := f.memories[key]; m == nil || m.uid != resource.UID {
		f.memories[key] = &memory{
			uid: resource.UID, status: resource.Status,
			affinities: map[string]*corev1.NodeSelector{}, warnings: map[types.UID]warning{}, refusedSecrets: map[string]refusal{},
		}
	}
	return f.memories[key]
}

// rest grows with the fleet, so that the work at rest does not.
func (f *fleet) rest() time.Duration {
	f.mu.Lock()
	defer f.mu.Unlock()
	return max(restInterval, time.Duration(len(f.memories))*time.Second/restingRate)
}

func (f *fleet) forget(key types.NamespacedName) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if m := f.memories[key]; m != nil && m.remote != nil {
		m.remote.Close()
	}
	delete(f.memories, key)
	delete(f.repairs, key)
}

// setRepairing notes whether a cluster repairs, and reports false if it would and the cap is reached.
func (f *fleet) setRepairing(key types.NamespacedName, repairing bool, now time.Time) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !repairing {
		delete(f.repairs, key)
		return true
	}
	if _, holds := f.repairs[key]; holds {
		return true
	}
	counted := 0
	for _, since := range f.repairs {
		if now.Sub(since) < repairLease {
			counted++
		}
	}
	if counted >= f.maxRepairs {
		return false
	}
	f.repairs[key] = now
	return true
}
