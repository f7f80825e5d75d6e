package agent

import (
	"context"
	"os"
	"os/exec"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/datadir"
	"github.com/quorate-io/quorate/internal/mtls"
)

const (
	// checkInterval is how often a serving etcd and its files are checked, and startInterval one that does not serve.
	checkInterval = time.Second
	startInterval = 50 * time.Millisecond
	// idleInterval is how often a volume on which etcd cannot start is read again: it may be mounted late, or mended.
	idleInterval = 5 * time.Second
	// longRun is how long etcd must run for its end not to count as one more in a row.
	longRun = time.Minute
	// linger is how long a member serves on after its pod is told to stop, so that
	// the client Service has dropped it by the time that its clients reconnect.
	linger = 2 * time.Second
)

// supervise reads the disk before every start, and never gives up.
func (a *Agent) supervise(ctx context.Context) {
	depth := datadir.Quick
	for ctx.Err() == nil {
		a.finishRecycling(ctx)
		disk := a.examine(ctx, depth)
		grant := a.found(disk)
		if a.fenced() || a.halted() || disk.State != cluster.DiskSound && grant == nil {
			a.rest(ctx, idleInterval, a.wake)
			continue
		}
		crashed := a.runEtcd(ctx, grant)
		depth = datadir.Depth(crashed)
		if crashed {
			a.rest(ctx, backoff(a.snapshot().Process.Exits), nil)
		}
	}
}

func backoff(exits int) time.Duration { return min(startInterval<<min(exits, 8), idleInterval) }

func (*Agent) rest(ctx context.Context, d time.Duration, wake <-chan struct{}) {
	select {
	case <-ctx.Done():
	case <-wake:
	case <-time.After(d):
	}
}

// runEtcd runs etcd once, to its end, and reports whether that end was unasked for.
func (a *Agent) runEtcd(ctx context.Context, grant *cluster.Grant) (crashed bool) {
	p, err := a.start(grant)
	if err != nil {
		a.ended(err.Error())
		return true
	}
	if a.attend(ctx, p) {
		a.ended("")
		return false
	}
	if proof := p.output.damage(); proof != "" {
		// Restarted under a new leader it would rejoin in silence, having forgotten what it acknowledged.
		if err := a.Volume.Condemn(proof); err != nil {
			a.log.Error("could not mark the volume as damaged", "error", err)
		}
	}
	a.ended(p.lastWords())
	return true
}

func (a *Agent) start(grant *cluster.Grant) (*process, error) {
	if grant != nil {
		if err := a.Volume.Accept(*grant); err != nil {
			return nil, err
		}
	}
	flags, trust := a.flags(grant, os.Environ()), readTrust(mtls.Dir(a.TLSDir))
	a.log.Info("starting etcd", "granted", grant != nil)
	cmd := exec.Command(a.Etcd, flags...)
	cmd.Env = environment(os.Environ(), flags)
	p, err := startProcess(cmd)
	if err != nil {
		return nil, err
	}
	a.etcd.reset()
	a.update(func() { a.process.Running, a.startedAt, a.trust, a.copies = true, time.Now(), trust, 0 })
	return p, nil
}

// ended notes that etcd no longer runs, and its last words if it crashed.
func (a *Agent) ended(lastWords string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	exits := 0
	if lastWords != "" {
		exits = a.process.Exits + 1
		a.log.Warn("etcd ended", "cause", lastWords, "inARow", exits)
	}
	a.process, a.disk = cluster.Process{Exits: exits, LastWords: lastWords}, a.diskAfterRun()
	a.grant, a.servedAt, a.hash, a.hung = nil, time.Time{}, nil, false
}

// forgive ends a row of exits. The caller holds the lock.
func (a *Agent) forgive() { a.process.Exits, a.process.LastWords = 0, "" }

// diskAfterRun is what can be said until the next inspection. A blank volume may have lost its name.
func (a *Agent) diskAfterRun() cluster.Disk {
	if a.disk.State == cluster.DiskSound {
		return a.disk
	}
	return cluster.Disk{State: cluster.DiskUnknown}
}

// attend watches a running etcd until it ends, and reports whether the agent stopped it.
func (a *Agent) attend(ctx context.Context, p *process) (stopped bool) {
	running, ended := context.WithCancel(ctx)
	defer ended()
	go a.watchWrites(running)
	for interval := startInterval; ; interval = a.check(ctx) {
		select {
		case <-p.done:
			return false
		case <-ctx.Done():
			if a.ready() {
				a.rest(context.WithoutCancel(ctx), linger, p.done)
			}
			return a.stop(p, "the pod is stopping")
		case <-a.wake:
		case <-time.After(interval):
		}
		now := a.snapshot()
		if now.Process.Uptime >= longRun {
			a.update(a.forgive)
		}
		switch {
		case a.fenced():
			a.log.Info("stopping etcd", "because", "the member is fenced")
			p.kill()
			return true
		case a.halted():
			return a.stop(p, "the operator halted it")
		case now.Disk.State == cluster.DiskSound && a.Volume.Vanished(a.etcd.connected()):
			return a.stop(p, "its files are gone")
		case now.Recycling:
			return a.stop(p, "the operator recycles it")
		case a.trust.outrun(mtls.Dir(a.TLSDir)):
			return a.stop(p, "its certificates are of a CA that it has not read")
		case now.Withdrawn:
			a.etcd.handOver(ctx)
		}
	}
}

// check probes etcd, seals a new volume once etcd answers from it, and returns when to check again.
// It takes both questions: only the status waits for a locked database, and only the member list for quorum.
func (a *Agent) check(ctx context.Context) time.Duration {
	status, err := a.etcd.status(ctx)
	if err != nil {
		return a.impatience()
	}
	if a.snapshot().Process.Granted {
		identity, err := a.Volume.Seal(cluster.ID(status.Header.ClusterId), cluster.ID(status.Header.MemberId))
		if err != nil {
			a.log.Error("could not seal the volume", "error", err)
			return checkInterval
		}
		a.update(func() {
			a.disk, a.grant = cluster.Disk{State: cluster.DiskSound, Identity: identity}, nil
			a.forgive()
		})
	}
	if len(a.etcd.peers(ctx, status)) == 0 {
		return a.impatience()
	}
	a.passed()
	return checkInterval
}

// passed notes that etcd is a voter with quorum.
func (a *Agent) passed() {
	a.update(func() { a.servedAt = time.Now() })
	signal(a.served)
}

// impatience polls fast while etcd is expected to serve at any moment, and slowly through a long wait.
func (a *Agent) impatience() time.Duration {
	return min(max(a.snapshot().Process.Uptime/100, startInterval), checkInterval)
}

func (a *Agent) stop(p *process, because string) bool {
	a.log.Info("stopping etcd", "because", because)
	a.update(func() { a.servedAt = time.Time{} })
	a.etcd.handOver(context.Background())
	p.stop()
	return true
}
