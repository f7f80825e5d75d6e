// Package agent is PID 1 in a member's container. It starts etcd on a sound disk at once, and on a blank one
// only by the operator's grant. It knows nothing of Kubernetes, so members come back with the operator down.
package agent

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/datadir"
	"github.com/quorate-io/quorate/internal/mtls"
)

// Config is what a member's pod tells its agent.
type Config struct {
	Volume datadir.Volume
	// Epoch is the only one that etcd is started in. Zero allows any.
	Epoch  int
	TLSDir string
	// Scratch is a directory off the volume, with room for a copy of it.
	Scratch string
	// ClientTLS is whether clients use TLS or plain HTTP, and Anonymous whether they do so without a certificate.
	ClientTLS, Anonymous bool
	// Peering is how it and its peers reach each other.
	Peering cluster.Peering
	// Etcd is the path of etcd's program.
	Etcd string
	// Flags are passed to etcd as they are.
	Flags []string
	// Defaults, each NAME=VALUE, are passed too unless the user set that flag or its variable.
	Defaults []string
	// Inspect reads the volume, out of process.
	Inspect func(context.Context, datadir.Depth) cluster.Disk
	// Defragment rewrites the database, out of process.
	Defragment func(context.Context) error
}

// Agent supervises one member.
type Agent struct {
	Config
	log  *slog.Logger
	etcd *localEtcd
	// wake tells the supervisor that an order has come.
	wake chan struct{}
	// served tells a waiting probe that etcd has passed a check.
	served chan struct{}
	// salvaging is held while the scratch space is in use.
	salvaging sync.Mutex

	mu   sync.Mutex
	disk cluster.Disk
	// grant is held from its acceptance until etcd answers or ends.
	grant *cluster.Grant
	// receiving is true while restored data is on its way to the volume.
	receiving bool
	process   cluster.Process
	startedAt time.Time
	// servedAt is when etcd last showed that it is a voter with quorum. It is zero while etcd does not run.
	servedAt                    time.Time
	withdrawnUntil, haltedUntil time.Time
	// fenceOrdered lasts as long as the agent, and entombed as long as the volume has its tombstone.
	fenceOrdered, entombed bool
	// doubted is how hard to read a fenced volume: thoroughly, once a salvage has failed.
	doubted datadir.Depth

	// recycling is true from the order until etcd may start again.
	recycling, defragmenting bool
	defragmentation          cluster.Defragmentation
	defragmentedAt           time.Time

	survey     *cluster.Survey
	surveyedAt time.Time

	// These are of one run of etcd. copies is how many of the leader's databases have been noted in copied.
	trust         trust
	hung          bool
	hash          *cluster.Hash
	hashOrderedAt time.Time
	copies        int64
	copied        bool
}

// Run supervises the member until ctx ends, and then stops etcd gently.
func Run(ctx context.Context, config Config, log *slog.Logger) error {
	a := &Agent{
		Config: config, log: log, etcd: newLocalEtcd(config),
		wake: make(chan struct{}, 1), served: make(chan struct{}), disk: cluster.Disk{State: cluster.DiskUnknown},
	}
	// The servers outlive ctx, since etcd serves on for a moment after the pod is told to stop.
	serving, stopServing := context.WithCancel(context.WithoutCancel(ctx))
	group, failed := errgroup.WithContext(ctx)
	group.Go(func() error { return a.serveOperator(serving) })
	group.Go(func() error { return a.serveProbes(serving) })
	if a.fronts() {
		group.Go(func() error { return a.serveFront(serving) })
	}
	group.Go(func() error {
		defer stopServing()
		a.supervise(failed)
		return nil
	})
	return group.Wait()
}

// report asks etcd afresh, since the operator's safety checks rest on the answer.
func (a *Agent) report(ctx context.Context) cluster.Report {
	var etcd *cluster.Etcd
	if a.snapshot().Process.Running {
		etcd = a.etcd.describe(ctx)
	}
	copies := a.etcd.copies()
	a.update(func() {
		if copies > a.copies {
			a.copies, a.copied, a.hash = copies, true, nil
		}
		if a.hung && etcd != nil {
			etcd.Hung, etcd.Peers = true, nil
		}
	})
	report := a.snapshot()
	if report.Process.Running {
		report.Etcd = etcd
	}
	report.Called = a.Peering != cluster.OwnPeers && a.called()
	report.Free, report.Certificates.Files = a.Volume.Free(), mtls.Digests(mtls.Dir(a.TLSDir).Read).Files
	return report
}

func (a *Agent) snapshot() cluster.Report {
	a.mu.Lock()
	defer a.mu.Unlock()
	process := a.process
	process.Granted = a.grant != nil || a.receiving
	if process.Running {
		process.Uptime = time.Since(a.startedAt)
	}
	report := cluster.Report{
		Member: a.Volume.Owner.Member, Disk: a.disk, Process: process, Withdrawn: time.Now().Before(a.withdrawnUntil),
		Fence: a.fenceState(), Recycling: a.recycling, Copied: a.copied, Certificates: cluster.Certificates{Trusted: a.trust.digest},
	}
	if a.hash != nil {
		report.Hash = new(*a.hash)
		report.Hash.Age = time.Since(a.hashOrderedAt)
	}
	if a.survey != nil {
		report.Survey = new(*a.survey)
		report.Survey.Age = time.Since(a.surveyedAt)
	}
	if !a.defragmentedAt.IsZero() {
		report.Defragmentation = &cluster.Defragmentation{Age: time.Since(a.defragmentedAt), Failure: a.defragmentation.Failure}
	}
	return report
}

func (a *Agent) ready() bool {
	reads := a.reads()
	a.mu.Lock()
	defer a.mu.Unlock()
	return reads && !a.hung && time.Now().After(a.withdrawnUntil)
}

// reads holds through an election, so that a change of leader does not empty the client Service.
func (a *Agent) reads() bool {
	const election = 3 * time.Second
	a.mu.Lock()
	defer a.mu.Unlock()
	return time.Since(a.servedAt) < election+checkInterval
}

func (a *Agent) accept(grant cluster.Grant) (err error) {
	a.update(func() {
		if err = a.mayTake(grant); err == nil {
			a.grant = &grant
			a.nudge()
		}
	})
	return err
}

// receive takes a seed's restored data. etcd then starts as on any sound disk, with no grant that could say new.
func (a *Agent) receive(grant cluster.Grant, data io.Reader) (err error) {
	a.update(func() {
		if err = a.mayTake(grant); err == nil {
			a.receiving = true
		}
	})
	if err != nil {
		return err
	}
	defer a.nudge()
	defer a.update(func() { a.receiving = false })
	return a.Volume.Receive(grant, data)
}

// mayTake says why a grant cannot be acted on. The caller holds the lock.
func (a *Agent) mayTake(grant cluster.Grant) error {
	switch {
	case a.disk.State != cluster.DiskBlank:
		return errors.New("the volume is not blank")
	case a.fenceOrdered:
		return errors.New("the member is fenced")
	case a.Epoch != 0 && a.Epoch != grant.Identity.Epoch:
		return errors.New("the grant is for another epoch")
	case a.disk.Volume != grant.Volume:
		return errors.New("the grant is for another volume")
	case a.grant != nil || a.receiving:
		return errors.New("a grant is already held")
	}
	return nil
}

func (a *Agent) withdraw(halt bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.withdrawnUntil = time.Now().Add(cluster.WithdrawalLease)
	if halt {
		a.haltedUntil = a.withdrawnUntil
	}
	a.nudge()
}

func (a *Agent) halted() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return time.Now().Before(a.haltedUntil)
}

func (a *Agent) nudge() { signal(a.wake) }

func signal(to chan<- struct{}) {
	select {
	case to <- struct{}{}:
	default:
	}
}

// found takes in an inspection, and returns the grant that may be acted on, if there is one.
func (a *Agent) found(disk cluster.Disk) *cluster.Grant {
	a.mu.Lock()
	defer a.mu.Unlock()
	if disk.State == cluster.DiskBlank && disk.Volume == "" {
		if disk.Volume = a.disk.Volume; disk.Volume == "" {
			disk.Volume = rand.Text()
		}
	}
	if disk.State != a.disk.State || disk.Cause != a.disk.Cause {
		a.log.Info("read the volume", "state", disk.State, "cause", disk.Cause, "lastIndex", disk.LastIndex)
	}
	if a.grant != nil && a.grant.Volume != disk.Volume {
		a.grant = nil
	}
	if disk.State == cluster.DiskBlank && a.disk.Identity != (cluster.Identity{}) {
		a.process = cluster.Process{} // how etcd ended on the old data says nothing of the next
	}
	a.disk = disk
	return a.grant
}

func (a *Agent) update(change func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	change()
}
