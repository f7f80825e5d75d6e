package render

import (
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/wire"
)

// NetworkPolicy says who may reach which of the members' ports. The spec must ask for one.
func (c Cluster) NetworkPolicy() *networkingv1.NetworkPolicy {
	type peers = []networkingv1.NetworkPolicyPeer
	pods := func(labels map[string]string) networkingv1.NetworkPolicyPeer {
		return networkingv1.NetworkPolicyPeer{PodSelector: &metav1.LabelSelector{MatchLabels: labels}}
	}
	allow := func(from peers, ports ...int32) networkingv1.NetworkPolicyIngressRule {
		rule := networkingv1.NetworkPolicyIngressRule{From: from}
		for _, port := range ports {
			rule.Ports = append(rule.Ports, networkingv1.NetworkPolicyPort{Protocol: new(corev1.ProtocolTCP), Port: new(intstr.FromInt32(port))})
		}
		return rule
	}
	name, clients := c.Resource.Name, c.Resource.Spec.NetworkPolicy.Clients
	if len(clients) == 0 {
		clients = peers{pods(nil)}
	}
	operator := pods(map[string]string{"app.kubernetes.io/name": "quorate"})
	operator.NamespaceSelector = &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: c.Namespace}}
	members := allow(peers{pods(c.selector())}, cluster.PeerPort)
	if c.Record.Peering() != cluster.OwnPeers {
		members = allow(nil, cluster.PeerPort, cluster.GuestPort) // a source's members may be anywhere
	}
	return stamped(&networkingv1.NetworkPolicy{
		TypeMeta:   metav1.TypeMeta{APIVersion: "networking.k8s.io/v1", Kind: "NetworkPolicy"},
		ObjectMeta: c.owned(name, c.selector()),
		Spec: networkingv1.NetworkPolicySpec{
			PodSelector: metav1.LabelSelector{MatchLabels: c.selector()}, PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress},
			Ingress: []networkingv1.NetworkPolicyIngressRule{
				allow(clients, cluster.ClientPort),
				members,
				allow(peers{operator, pods(HelperSelector(name, wire.RoleBackup)), pods(HelperSelector(name, wire.RoleRestore))}, cluster.AdminPort, wire.AgentPort),
				allow(nil, cluster.MetricsPort, wire.ProbePort),
			},
		},
	})
}
