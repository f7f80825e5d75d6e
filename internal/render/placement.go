package render

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/cluster"
)

// apart prefers a node, and then a zone, with no other member of its epoch. It only prefers, so that a cluster also
// runs on one node, and it overlooks a member's predecessor, whose place is often the best one.
func (c Cluster) apart(m cluster.Member) *corev1.Affinity {
	others := &metav1.LabelSelector{MatchLabels: c.epochSelector(c.epochOf(m.Name))}
	if m.Replaces != "" {
		others.MatchExpressions = []metav1.LabelSelectorRequirement{
			{Key: v1alpha1.LabelMember, Operator: metav1.LabelSelectorOpNotIn, Values: []string{m.Replaces}},
		}
	}
	term := func(weight int32, topology string) corev1.WeightedPodAffinityTerm {
		return corev1.WeightedPodAffinityTerm{Weight: weight, PodAffinityTerm: corev1.PodAffinityTerm{LabelSelector: others, TopologyKey: topology}}
	}
	return &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{
		PreferredDuringSchedulingIgnoredDuringExecution: []corev1.WeightedPodAffinityTerm{
			term(100, corev1.LabelHostname), term(100, corev1.LabelTopologyZone),
		},
	}}
}

// outlastOutages keeps a pod on a node that is off, however long: evicting it would end an ephemeral member's data.
var outlastOutages = []corev1.Toleration{
	{Key: corev1.TaintNodeNotReady, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute},
	{Key: corev1.TaintNodeUnreachable, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute},
}
