package rig

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"sync"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
)

const (
	writeTimeout = 250 * time.Millisecond
	// A connection to a machine without power stays open. A writer gives it up after this long with no acknowledgement.
	deadAfter = 2 * time.Second
)

// Writer writes numbered keys through the client Service, over one connection for as long as that works.
// It tries each key until it is acknowledged, so the acknowledged keys are exactly the first Acknowledged.
type Writer struct {
	prefix   string
	interval time.Duration
	connect  func() (*clientv3.Client, error)
	cancel   context.CancelFunc
	done     chan struct{}

	mu           sync.Mutex
	acknowledged int
	lastAt       time.Time
	longestGap   time.Duration
	lastErr      error
	// clusterIDs are those that acknowledged writes, each time that it was another than before.
	clusterIDs []string
	replaced   []string
}

// StartWriter starts a Writer, which runs until Stop or the end of ctx, and waits for its first acknowledgement.
func (c *Cluster) StartWriter(ctx context.Context) (*Writer, error) {
	config, err := c.TLS(ctx)
	if err != nil {
		return nil, err
	}
	service := c.serviceIP()
	// It reads its Secret anew for each connection, unless the control plane is off.
	connect := func() (*clientv3.Client, error) {
		ctx, cancel := context.WithTimeout(context.Background(), 200*time.Millisecond)
		defer cancel()
		if current, err := c.TLS(ctx); err == nil {
			config = current
		}
		return c.rig.Connect(c.Host(), service, config)
	}
	w := &Writer{
		prefix:   "writer/" + rand.Text()[:8] + "/",
		interval: c.rig.WriteInterval,
		connect:  connect,
		done:     make(chan struct{}),
	}
	ctx, w.cancel = context.WithCancel(ctx)
	go w.run(ctx)
	if err := w.AwaitWrites(ctx, 1); err != nil {
		w.Stop()
		return nil, err
	}
	return w, nil
}

// Stop ends the writing. What was acknowledged can still be verified.
func (w *Writer) Stop() {
	w.cancel()
	<-w.done
}

// Acknowledged is the number of writes that the cluster has acknowledged.
func (w *Writer) Acknowledged() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.acknowledged
}

// LongestGap is the longest time between two acknowledgements.
func (w *Writer) LongestGap() time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.longestGap
}

// AwaitWrites waits for n more acknowledgements.
func (w *Writer) AwaitWrites(ctx context.Context, n int) error {
	want := w.Acknowledged() + n
	return Await(ctx, "writes through the Service", func(context.Context) error {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.acknowledged < want {
			return fmt.Errorf("%d of %d are acknowledged; the last error: %v", w.acknowledged, want, w.lastErr) //nolint:errorlint // it may be nil
		}
		return nil
	})
}

// Kept checks that the store behind kv holds every acknowledged write, and that no other cluster acknowledged one.
func (w *Writer) Kept(ctx context.Context, kv clientv3.KV) error {
	w.mu.Lock()
	want, writtenTo := w.acknowledged, slices.Clone(w.clusterIDs)
	w.mu.Unlock()

	found, err := kv.Get(ctx, w.key(0), clientv3.WithRange(w.key(want)), clientv3.WithCountOnly())
	if err != nil {
		return err
	}
	// Clusters may follow each other as announced, and never take turns.
	if id := hex(found.Header.ClusterId); len(writtenTo) > len(w.replaced)+1 || !slices.Equal(slices.DeleteFunc(slices.Clone(writtenTo), w.wasReplaced), []string{id}) {
		return fmt.Errorf("the cluster ID is %s, and writes were acknowledged by %v", id, writtenTo)
	}
	if found.Count != int64(want) {
		return fmt.Errorf("only %d of %d acknowledged writes are there", found.Count, want)
	}
	return nil
}

// Replaced tells Kept that a cluster has been replaced by one that should have all its writes.
func (w *Writer) Replaced(clusterID string) { w.replaced = append(w.replaced, clusterID) }

func (w *Writer) wasReplaced(clusterID string) bool { return slices.Contains(w.replaced, clusterID) }

func (w *Writer) stopped() bool {
	select {
	case <-w.done:
		return true
	default:
		return false
	}
}

func (w *Writer) run(ctx context.Context) {
	defer close(w.done)
	for pause(ctx, w.interval) {
		etcd, err := w.connect()
		if err != nil {
			w.fail(err)
			continue
		}
		for heard := time.Now(); time.Since(heard) < deadAfter && pause(ctx, w.interval); {
			if w.write(ctx, etcd) {
				heard = time.Now()
			}
		}
		_ = etcd.Close()
	}
}

func (w *Writer) write(ctx context.Context, kv clientv3.KV) bool {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	response, err := kv.Put(ctx, w.key(w.Acknowledged()), time.Now().Format(time.RFC3339Nano))
	if err != nil {
		w.fail(err)
		return false
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	now := time.Now()
	if w.acknowledged > 0 {
		w.longestGap = max(w.longestGap, now.Sub(w.lastAt))
	}
	w.acknowledged++
	w.lastAt = now
	w.clusterIDs = slices.Compact(append(w.clusterIDs, hex(response.Header.ClusterId)))
	return true
}

func (w *Writer) fail(err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.lastErr = err
}

func (w *Writer) key(n int) string { return fmt.Sprintf("%s%08d", w.prefix, n) }
