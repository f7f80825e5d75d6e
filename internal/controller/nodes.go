package controller

import (
	"cmp"
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	scheduling "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/render"
)

func nodeOf(node *corev1.Node) cluster.Node {
	return cluster.Node{
		Name: node.Name, Zone: node.Labels[corev1.LabelTopologyZone], Cordoned: node.Spec.Unschedulable,
		Ready: slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
			return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
		}),
	}
}

// locate returns a member's node, and whether no Node is left that can reach its data.
func (p *pass) locate(ctx context.Context, reader client.Reader, member string) (_ *cluster.Node, stranded bool, _ error) {
	pod := p.pod(member)
	if pod == nil || pod.Spec.NodeName == "" {
		return p.homeOf(ctx, reader, p.claims[member])
	}
	var node corev1.Node
	if err := reader.Get(ctx, client.ObjectKey{Name: pod.Spec.NodeName}, &node); !apierrors.IsNotFound(err) {
		return new(nodeOf(&node)), false, err
	}
	deleted := &cluster.Node{Name: pod.Spec.NodeName, Deleted: true}
	if render.IsEphemeral(pod.Spec) {
		return deleted, true, nil
	}
	_, stranded, err := p.homeOf(ctx, reader, p.claims[member])
	return deleted, stranded, err
}

// homeOf returns the best node that can mount a claim's volume. It returns no node for a volume that can go anywhere.
func (p *pass) homeOf(ctx context.Context, reader client.Reader, claim *corev1.PersistentVolumeClaim) (_ *cluster.Node, stranded bool, _ error) {
	if claim == nil || claim.Spec.VolumeName == "" {
		return nil, false, nil
	}
	affinity, err := p.affinityOf(ctx, claim.Spec.VolumeName)
	if affinity == nil {
		return nil, false, client.IgnoreNotFound(err)
	}
	isHome := func(node *corev1.Node) bool { return canMount(node, affinity) }
	// The cache is enough to find a home. That there is none must be read from the given reader.
	homes, err := nodesWhere(ctx, p.client, isHome)
	if err == nil && len(homes) == 0 {
		homes, err = nodesWhere(ctx, reader, isHome)
	}
	if err != nil || len(homes) == 0 {
		return nil, err == nil, err
	}
	for _, better := range []func(cluster.Node) bool{usable, func(n cluster.Node) bool { return !n.Cordoned }} {
		if i := slices.IndexFunc(homes, better); i >= 0 {
			return &homes[i], false, nil
		}
	}
	return &homes[0], false, nil
}

// allows reports whether the spec's node selector and node affinity let a member onto a node.
func (p *pass) allows(node *corev1.Node) bool {
	wish := p.resource.Spec.PodTemplate.Spec
	matches, err := nodeaffinity.GetRequiredNodeAffinity(&corev1.Pod{Spec: corev1.PodSpec{NodeSelector: wish.NodeSelector, Affinity: wish.Affinity}}).Match(node)
	return err == nil && matches
}

// misplaced reports whether a running member's next pod would find no node that can mount its volume.
func (p *pass) misplaced(ctx context.Context, member string) (bool, error) {
	var node corev1.Node
	pod, volume := p.pod(member), p.claims[member].Spec.VolumeName
	if pod == nil || volume == "" || p.client.Get(ctx, client.ObjectKey{Name: pod.Spec.NodeName}, &node) != nil || p.allows(&node) {
		return false, nil
	}
	affinity, err := p.affinityOf(ctx, volume)
	if affinity == nil {
		return false, client.IgnoreNotFound(err)
	}
	homes, err := nodesWhere(ctx, p.client, func(node *corev1.Node) bool { return p.allows(node) && canMount(node, affinity) })
	return len(homes) == 0, err
}

func canMount(node *corev1.Node, volume *corev1.NodeSelector) bool {
	matches, err := nodeaffinity.NewLazyErrorNodeSelector(volume).Match(node)
	return matches || err != nil
}

// affinityOf reads a volume by name, since watching all of them would cost more than the few that are ever needed.
func (p *pass) affinityOf(ctx context.Context, name string) (*corev1.NodeSelector, error) {
	if affinity, known := p.memory.affinities[name]; known {
		return affinity, nil
	}
	var volume corev1.PersistentVolume
	if err := p.live.Get(ctx, client.ObjectKey{Name: name}, &volume); err != nil {
		return nil, err
	}
	p.memory.affinities[name] = cmp.Or(volume.Spec.NodeAffinity, &corev1.VolumeNodeAffinity{}).Required
	return p.memory.affinities[name], nil
}

func (p *pass) nodeIsReady(ctx context.Context, name string) bool {
	var node corev1.Node
	return p.client.Get(ctx, client.ObjectKey{Name: name}, &node) == nil && nodeOf(&node).Ready
}

func usable(node cluster.Node) bool { return node.Ready && !node.Cordoned }

// eligibleNodes are those on which the spec lets a member run. They are sought only if two members share a node or zone.
func (p *pass) eligibleNodes(ctx context.Context, members map[string]cluster.Presence) ([]cluster.Node, error) {
	if !anyShare(members) {
		return nil, nil
	}
	tolerations := p.resource.Spec.PodTemplate.Spec.Tolerations
	repels := func(t *corev1.Taint) bool { return t.Effect != corev1.TaintEffectPreferNoSchedule }
	return nodesWhere(ctx, p.client, func(node *corev1.Node) bool {
		_, repelled := scheduling.FindMatchingUntoleratedTaint(ctrl.LoggerFrom(ctx), node.Spec.Taints, tolerations, repels, true)
		return p.allows(node) && !repelled && usable(nodeOf(node))
	})
}

func anyShare(members map[string]cluster.Presence) bool {
	nodes, zones := map[string]bool{}, map[string]bool{}
	for _, m := range members {
		if m.Node == nil {
			continue
		}
		if nodes[m.Node.Name] || zones[m.Node.Zone] {
			return true
		}
		nodes[m.Node.Name], zones[m.Node.Zone] = true, m.Node.Zone != ""
	}
	return false
}

// nodesWhere returns its nodes by name, so that messages that name one stay the same.
func nodesWhere(ctx context.Context, reader client.Reader, keep func(*corev1.Node) bool) ([]cluster.Node, error) {
	var list corev1.NodeList
	if err := reader.List(ctx, &list, client.UnsafeDisableDeepCopy); err != nil {
		return nil, err
	}
	var nodes []cluster.Node
	for i := range list.Items {
		if keep(&list.Items[i]) {
			nodes = append(nodes, nodeOf(&list.Items[i]))
		}
	}
	slices.SortFunc(nodes, func(a, b cluster.Node) int { return strings.Compare(a.Name, b.Name) })
	return nodes, nil
}
