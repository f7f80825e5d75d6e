package soak

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig"
)

// draw is all that the seed says of one fault.
type draw struct {
	kind        *fault
	number      int
	gap, length time.Duration
}

// fault returns what it struck, or an error if it found nothing to strike. What lasts is undone before it returns.
type fault struct {
	name   string
	weight int
	strike func(*run, context.Context, draw) (target string, err error)
}

var faults = []fault{
	{"power cut", 4, onNode((*run).cutPower)},
	{"cold reset", 1, (*run).coldReset},
	{"pulled cable", 3, onNode((*run).pullCable)},
	{"partition", 3, onNode((*run).partition)},
	{"drain", 3, onNode((*run).drain)},
	{"wiped disk", 5, onMember((*run).wipe)},
	{"killed etcd", 2, onMember(func(r *run, ctx context.Context, member string) error {
		return r.cluster.Signal(ctx, member, rig.EtcdProcess, syscall.SIGKILL)
	})},
	{"defragmentation", 2, onMember((*run).defragment)},
	{"full quota", 1, (*run).fillQuota},
	{"killed operator", 3, (*run).killOperator},
	{"resize", 3, (*run).resize},
	{"change of version", 2, (*run).changeVersion},
}

var errSpared = errors.New("it would give up acknowledged writes, or is under way already")

// onNode strikes a node that no other fault holds.
func onNode(strike func(*run, context.Context, string, draw) error) func(*run, context.Context, draw) (string, error) {
	return func(r *run, ctx context.Context, d draw) (string, error) {
		node := r.rig.Lab.Nodes()[d.number%len(r.rig.Lab.Nodes())]
		if !r.nodes[node].TryLock() {
			return node, errSpared
		}
		defer r.nodes[node].Unlock()
		return node, strike(r, ctx, node, d)
	}
}

func onMember(strike func(*run, context.Context, string) error) func(*run, context.Context, draw) (string, error) {
	return func(r *run, ctx context.Context, d draw) (string, error) {
		ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
		defer cancel()
		members, err := r.cluster.Members(ctx)
		if len(members) == 0 {
			return "", errors.Join(errSpared, err)
		}
		member := members[d.number%len(members)].Name
		return member, strike(r, ctx, member)
	}
}

func (r *run) cutPower(ctx context.Context, node string, d draw) error {
	return r.offAndOn(ctx, d.length, node)
}

// offAndOn waits for any wipe, since the lab cannot cut the power of a volume whose files it has open.
func (r *run) offAndOn(ctx context.Context, length time.Duration, machines ...string) error {
	r.wiping.Lock()
	err := r.rig.Lab.PowerOff(ctx, machines...)
	r.wiping.Unlock()
	rest(ctx, length)
	return errors.Join(err, r.rig.Lab.PowerOn(ctx, machines...))
}

// coldReset leaves out the nodes that other faults hold.
func (r *run) coldReset(ctx context.Context, _ draw) (string, error) {
	var machines []string
	for _, machine := range r.rig.Lab.Machines() {
		if r.nodes[machine].TryLock() {
			defer r.nodes[machine].Unlock()
			machines = append(machines, machine)
		}
	}
	if !slices.Contains(machines, lab.ControlPlane) {
		return "", errSpared
	}
	return strings.Join(machines, " "), r.offAndOn(ctx, 0, machines...)
}

func (r *run) pullCable(ctx context.Context, node string, d draw) error {
	err := r.rig.Lab.Cut(node)
	rest(ctx, d.length)
	return errors.Join(err, r.rig.Lab.Heal(node))
}

func (r *run) partition(ctx context.Context, node string, d draw) error {
	others := slices.DeleteFunc(r.rig.Lab.Machines(), func(m string) bool { return m == node })
	heal, err := r.rig.Lab.Partition(node, others[d.number/7%len(others)])
	if err != nil {
		return err
	}
	rest(ctx, d.length)
	return heal()
}

// drain asks for as long as the fault lasts. A refusal is the budget's right.
func (r *run) drain(ctx context.Context, node string, d draw) error {
	if output, err := r.rig.Kubectl(ctx, r.cluster.Namespace, "cordon", node).CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	for end := time.Now().Add(d.length); time.Now().Before(end) && rest(ctx, time.Second); {
		var pods corev1.PodList
		_ = r.rig.Client.List(ctx, &pods, client.InNamespace(r.cluster.Namespace), client.MatchingFields{"spec.nodeName": node})
		for _, pod := range pods.Items {
			_ = r.rig.Evict(ctx, &pod)
		}
	}
	return rig.Await(ctx, "the node to be uncordoned", func(ctx context.Context) error {
		return r.rig.Kubectl(ctx, r.cluster.Namespace, "uncordon", node).Run()
	})
}

// wipe waits until three voters serve, and the last one wiped is off the list. Losing a majority's disks is no fault that one outlives.
func (r *run) wipe(ctx context.Context, member string) error {
	for ; ctx.Err() == nil; rest(ctx, time.Second) {
		if err := r.wipeIfSpare(ctx, member); !errors.Is(err, errSpared) {
			return err
		}
	}
	return errSpared
}

func (r *run) wipeIfSpare(ctx context.Context, member string) error {
	r.wiping.Lock()
	defer r.wiping.Unlock()
	roster, _ := r.cluster.Roster(ctx) // with none, none serves
	var serving atomic.Int32
	var probes sync.WaitGroup
	for voter := range roster.Voters {
		probes.Go(func() {
			if _, err := r.cluster.Probe(ctx, voter); err == nil {
				serving.Add(1)
			}
		})
	}
	if probes.Wait(); serving.Load() < 3 || roster.Voters[member] == "" || slices.Contains(slices.Collect(maps.Values(roster.Voters)), r.lastWiped) {
		return errSpared
	}
	r.lastWiped = roster.Voters[member]
	return r.cluster.Tamper(context.WithoutCancel(ctx), member, (*lab.Volume).Wipe)
}

// defragment is a person's, with the member's clients still on it.
func (r *run) defragment(ctx context.Context, member string) error {
	etcd, err := r.cluster.MemberClient(ctx, member)
	if err != nil {
		return err
	}
	defer etcd.Close()
	_, err = etcd.Defragment(ctx, etcd.Endpoints()[0])
	return err
}

// fillQuota writes history, which the operator must compact and defragment away.
func (r *run) fillQuota(ctx context.Context, _ draw) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	etcd, err := r.connect()
	if err != nil {
		return "", err
	}
	defer etcd.Close()
	for n := 0; ; n++ {
		if _, err := etcd.Put(ctx, "ballast", strings.Repeat("x", 256<<10)); err != nil && n == 0 {
			return "", err
		} else if err != nil {
			return fmt.Sprint(n/4, " MiB"), nil
		}
	}
}

func (r *run) killOperator(ctx context.Context, d draw) (string, error) {
	finding, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	if err := r.rig.KillOperator(finding); err != nil || d.number%4 == 0 {
		return "", err
	}
	return "with its Lease", r.rig.ExpireLease(ctx) // so that the other takes over while faults are still going on
}

func (r *run) resize(ctx context.Context, d draw) (to string, err error) {
	err = r.cluster.Edit(ctx, func(spec *v1alpha1.EtcdClusterSpec) {
		spec.Replicas = 3 + (spec.Replicas-2+int32(d.number%2))%3
		to = fmt.Sprint(spec.Replicas)
	})
	return to, err
}

func (r *run) changeVersion(ctx context.Context, _ draw) (to string, err error) {
	err = r.cluster.Edit(ctx, func(spec *v1alpha1.EtcdClusterSpec) {
		if to = lab.Etcd37; spec.Version == to {
			to = lab.Etcd36
		}
		spec.Version = to
	})
	return to, err
}
