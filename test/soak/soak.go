package soak

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig"
)

const (
	// overlap is how many faults may last at once. Their aftermaths overlap besides.
	overlap = 2
	// burst is how many come before the cluster must converge, and patience how long that may take.
	burst    = 50
	patience = 6 * time.Minute
)

// Spec is the cluster to soak. It gives members up soon, and has a quota that is quick to fill.
var Spec = v1alpha1.EtcdClusterSpec{
	Version: lab.Etcd36, Storage: v1alpha1.Storage{Size: new(resource.MustParse("1Gi"))},
	Options: map[string]v1alpha1.OptionValue{"quota-backend-bytes": "16777216"},
	Repair:  v1alpha1.Repair{ReplaceAfter: &metav1.Duration{Duration: 10 * time.Second}},
}

// Plan says how much chaos there is. The seed fixes the faults and their times, and not what they meet.
type Plan struct {
	Seed uint64
	// Faults is how many must strike or, with zero, as many as do in Duration.
	Faults   int
	Duration time.Duration
	Log      func(line string)
}

// Outcome is what happened.
type Outcome struct {
	// Struck counts the faults by their kinds.
	Struck  map[string]int
	Total   int
	History []Operation
	// Slowest is the longest that the cluster took to converge once faults had stopped.
	Slowest time.Duration
}

type run struct {
	Plan
	rig     *rig.Rig
	cluster *rig.Cluster
	connect func() (*clientv3.Client, error)
	began   time.Time
	history History

	nodes     map[string]*sync.Mutex
	wiping    sync.Mutex
	lastWiped string

	mu sync.Mutex
	Outcome
}

func (r *run) now() time.Duration { return time.Since(r.began) }

// Run soaks a ready cluster of Spec. It fails if the cluster does not converge. The history is the caller's to check.
func Run(ctx context.Context, on *rig.Rig, cluster *rig.Cluster, plan Plan) (Outcome, error) {
	config, err := cluster.TLS(ctx)
	if err != nil {
		return Outcome{}, err
	}
	service := on.ServiceIP(cluster.Namespace, cluster.Name+"-client")
	r := &run{
		Plan: plan, rig: on, cluster: cluster, began: time.Now(), nodes: map[string]*sync.Mutex{}, Outcome: Outcome{Struck: map[string]int{}},
		connect: func() (*clientv3.Client, error) { return on.Connect(cluster.Host(), service, config) },
	}
	for _, machine := range on.Lab.Machines() {
		r.nodes[machine] = new(sync.Mutex)
	}
	serving, stop := context.WithCancel(ctx)
	var all sync.WaitGroup
	for i := range clients {
		all.Go(func() { r.serve(serving, i, rand.New(rand.NewPCG(plan.Seed, uint64(1+i)))) })
	}
	for rng := rand.New(rand.NewPCG(plan.Seed, 0)); err == nil && !r.enough(); {
		r.storm(ctx, rng)
		err = r.converge(ctx)
	}
	stop()
	all.Wait()
	if err == nil {
		err = rig.Await(ctx, "a last read of every key", r.readAll)
	}
	r.History = r.history.Operations()
	return r.Outcome, err
}

func (r *run) enough() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.Faults > 0 && r.Total >= r.Faults || r.Faults == 0 && r.now() >= r.Duration
}

func (r *run) storm(ctx context.Context, rng *rand.Rand) {
	var urn []*fault
	for i := range faults {
		urn = append(urn, slices.Repeat([]*fault{&faults[i]}, faults[i].weight)...)
	}
	var striking sync.WaitGroup
	defer striking.Wait()
	slots := make(chan struct{}, overlap)
	for n := 0; n < burst && !r.enough(); n++ {
		d := draw{kind: urn[rng.IntN(len(urn))], number: rng.IntN(1000), gap: between(rng, 0, 2), length: between(rng, 1, 5)}
		if rng.IntN(12) == 0 {
			d.length = between(rng, 15, 25) // long enough for a member to be replaced
		}
		if slots <- (struct{}{}); !rest(ctx, d.gap) {
			return
		}
		striking.Go(func() {
			defer func() { <-slots }()
			r.inflict(ctx, d)
		})
	}
}

func between(rng *rand.Rand, least, most float64) time.Duration {
	return time.Duration((least + rng.Float64()*(most-least)) * float64(time.Second))
}

func (r *run) inflict(ctx context.Context, d draw) {
	began := time.Now()
	target, err := d.kind.strike(r, ctx, d)
	r.mu.Lock()
	defer r.mu.Unlock()
	switch line := fmt.Sprintf("%s for %4.1fs: %s %s", began.UTC().Format("15:04:05.0"), time.Since(began).Seconds(), d.kind.name, target); {
	case err == nil:
		r.Struck[d.kind.name]++
		r.Total++
		r.Log(line)
	case !errors.Is(err, errSpared):
		r.Log(fmt.Sprintf("%s is not counted: %.200v", line, err))
	}
}

func (r *run) converge(ctx context.Context) error {
	began := time.Now()
	err := rig.AwaitFor(ctx, "the cluster to converge", patience, r.cluster.Ready)
	if r.Slowest = max(r.Slowest, time.Since(began)); err != nil {
		return err
	}
	r.Log(fmt.Sprintf("converged in %s, after %d faults", time.Since(began).Round(time.Second), r.Total))
	return r.cluster.Verify(ctx)
}
