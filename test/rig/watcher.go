package rig

import (
	"context"
	"fmt"
	"sync"

	clientv3 "go.etcd.io/etcd/client/v3"
)

// Watcher watches every key on one member, resumes when the member comes back, and notes any revision that it misses.
type Watcher struct {
	cluster *Cluster
	member  string
	cancel  context.CancelFunc
	done    chan struct{}

	mu       sync.Mutex
	revision int64 // the last one seen
	fault    error
}

// StartWatcher starts a Watcher at the current revision. It runs until Stop or the end of ctx.
func (c *Cluster) StartWatcher(ctx context.Context, member string) (*Watcher, error) {
	status, err := c.Probe(ctx, member)
	if err != nil {
		return nil, err
	}
	etcd, err := c.MemberClient(ctx, member)
	if err != nil {
		return nil, err
	}
	w := &Watcher{cluster: c, member: member, revision: status.Header.Revision, done: make(chan struct{})}
	ctx, w.cancel = context.WithCancel(ctx)
	go w.run(ctx, etcd)
	return w, nil
}

// Stop ends the watch.
func (w *Watcher) Stop() {
	w.cancel()
	<-w.done
}

// Verify waits until the watcher has reached its member's current revision, and checks that it missed none.
func (w *Watcher) Verify(ctx context.Context) error {
	status, err := w.cluster.Probe(ctx, w.member)
	if err != nil {
		return err
	}
	err = Await(ctx, "the watch on "+w.member+" to catch up", func(context.Context) error {
		if seen, fault := w.state(); fault == nil && seen < status.Header.Revision {
			return fmt.Errorf("it is at revision %d of %d", seen, status.Header.Revision)
		}
		return nil
	})
	if _, fault := w.state(); fault != nil {
		return fmt.Errorf("the watch on %s: %w", w.member, fault)
	}
	return err
}

func (w *Watcher) run(ctx context.Context, etcd *clientv3.Client) {
	defer close(w.done)
	defer etcd.Close()
	for {
		seen, fault := w.state()
		if fault != nil {
			return
		}
		for response := range etcd.Watch(ctx, "", clientv3.WithPrefix(), clientv3.WithRev(seen+1)) {
			w.note(response)
		}
		if !pause(ctx, pollInterval) {
			return
		}
	}
}

// note relies on every revision having at least one event.
func (w *Watcher) note(response clientv3.WatchResponse) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if response.CompactRevision != 0 {
		w.fault = fmt.Errorf("it was at revision %d when history was compacted to %d", w.revision, response.CompactRevision)
	}
	for _, event := range response.Events {
		next := event.Kv.ModRevision
		if w.fault == nil && next != w.revision && next != w.revision+1 {
			w.fault = fmt.Errorf("revision %d came after %d", next, w.revision)
		}
		w.revision = next
	}
}

func (w *Watcher) state() (revision int64, fault error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.revision, w.fault
}
