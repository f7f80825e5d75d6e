//go:build bench

package bench

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/test/rig"
)

const (
	voters       = 3
	pollInterval = 50 * time.Millisecond
	// requestLimit is short because a request made just before there is quorum may never be answered.
	requestLimit = 300 * time.Millisecond
	timeLimit    = 5 * time.Minute
)

// deployment is an etcd of three members, whoever runs it. All are timed by the same means.
type deployment struct {
	rig       *rig.Rig
	namespace string
	name      string // its Service is NAME-client
	pods      client.MatchingLabels
	// credentials is nil for plain HTTP.
	credentials func(context.Context) (*tls.Config, error)
	tls         *tls.Config
	// patience, if set, takes the place of requestLimit.
	patience time.Duration
}

func deploymentOf(r *rig.Rig, c *rig.Cluster) *deployment {
	return &deployment{rig: r, namespace: c.Namespace, name: c.Name, pods: c.Labels(), credentials: c.TLS}
}

// secondsToServe does something, and returns the time from its start until the deployment serves.
func (d *deployment) secondsToServe(b *testing.B, do func(context.Context) error) float64 {
	b.Helper()
	began := time.Now()
	must(b, do(b.Context()))
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for {
		err := d.serves(b.Context())
		if err == nil {
			return time.Since(began).Seconds()
		}
		if time.Since(began) > timeLimit {
			b.Fatalf("%s does not serve after %s: %v\n%s", d.name, timeLimit, err, d.rig.Diagnose(b.Context(), d.namespace))
		}
		<-ticker.C
	}
}

// serves checks that three members each answer a linearizable read, which a learner does not,
// and that a write through the client Service succeeds.
func (d *deployment) serves(ctx context.Context) error {
	ips, err := d.discover(ctx)
	if err != nil {
		return err
	}
	var (
		wg       sync.WaitGroup
		mu       sync.Mutex
		answered = map[uint64]bool{} // by member ID, since a stale address may lead to another member
		failures error
	)
	for _, ip := range ips {
		wg.Go(func() {
			member, err := d.read(ctx, ip)
			mu.Lock()
			defer mu.Unlock()
			if failures = errors.Join(failures, err); err == nil {
				answered[member] = true
			}
		})
	}
	wg.Wait()
	if len(answered) < voters {
		return errors.Join(fmt.Errorf("%d voters answer", len(answered)), failures)
	}
	return d.write(ctx)
}

// discover returns the pods' addresses once there are enough of them, and fetches the credentials.
func (d *deployment) discover(ctx context.Context) (ips []string, err error) {
	ctx, cancel := context.WithTimeout(ctx, max(d.patience, time.Second))
	defer cancel()
	pods, err := d.rig.Pods(ctx, d.namespace, d.pods)
	if err != nil {
		return nil, err
	}
	for _, pod := range pods {
		if pod.Status.PodIP != "" {
			ips = append(ips, pod.Status.PodIP)
		}
	}
	if len(ips) < voters {
		return nil, fmt.Errorf("%d pods have an address", len(ips))
	}
	if d.credentials != nil && d.tls == nil {
		d.tls, err = d.credentials(ctx)
	}
	return ips, err
}

func (d *deployment) read(ctx context.Context, ip string) (member uint64, err error) {
	etcd, err := d.rig.Connect(d.host(), rig.At(ip), d.tls)
	if err != nil {
		return 0, err
	}
	defer etcd.Close()
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(d.patience, requestLimit))
	defer cancel()
	response, err := etcd.Get(ctx, "probe")
	if err != nil {
		return 0, fmt.Errorf("read from %s: %w", ip, err)
	}
	return response.Header.MemberId, nil
}

func (d *deployment) write(ctx context.Context) error {
	etcd, err := d.rig.Connect(d.host(), d.rig.ServiceIP(d.namespace, d.name+"-client"), d.tls)
	if err != nil {
		return err
	}
	defer etcd.Close()
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(d.patience, requestLimit))
	defer cancel()
	if _, err := etcd.Put(ctx, "probe", ""); err != nil {
		return fmt.Errorf("write through the Service: %w", err)
	}
	return nil
}

func (d *deployment) host() string { return d.name + "-client." + d.namespace + ".svc" }
