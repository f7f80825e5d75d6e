package render

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/wire"
)

// ClientService is NAME-client, which leads to the voters that serve.
func (c Cluster) ClientService(open bool) *corev1.Service {
	wish := c.Resource.Spec.Service
	meta := c.owned(c.Resource.Name+"-client", merged(wish.Labels, c.selector()))
	meta.Annotations = wish.Annotations
	return service(meta, corev1.ServiceSpec{
		Type: cmp.Or(wish.Type, corev1.ServiceTypeClusterIP), ExternalTrafficPolicy: wish.ExternalTrafficPolicy,
		Selector: c.clientSelector(open), Ports: []corev1.ServicePort{clientPort},
	})
}

// HeadlessService is NAME, under which every member has a name for clients that choose for themselves.
func (c Cluster) HeadlessService(open bool) *corev1.Service {
	return service(c.owned(c.Resource.Name, merged(c.Resource.Spec.Service.Labels, c.selector())), corev1.ServiceSpec{
		Type: corev1.ServiceTypeClusterIP, ClusterIP: corev1.ClusterIPNone, PublishNotReadyAddresses: true,
		Selector: c.clientSelector(open || c.Record.Peering() == cluster.PodPeers), Ports: []corev1.ServicePort{clientPort, peerPort},
	})
}

// InternalName is the name of a cluster's InternalService.
func InternalName(cluster string) string { return cluster + "-internal" }

// InternalService leads the backup pod to the admin port, which the client Service must not expose.
func (c Cluster) InternalService(open bool) *corev1.Service {
	return service(c.owned(InternalName(c.Resource.Name), c.selector()), corev1.ServiceSpec{
		Type: corev1.ServiceTypeClusterIP, Selector: c.clientSelector(open), Ports: []corev1.ServicePort{servicePort("admin", cluster.AdminPort)},
	})
}

// MemberService is where a member's peers, and the restore pod, reach it. Its address outlives the pod, so no DNS cache is ever stale.
func (c Cluster) MemberService(member string) *corev1.Service {
	ports := []corev1.ServicePort{peerPort, agentPort}
	if c.Record.Peering() == cluster.PlainPeers {
		ports = append(ports, servicePort("guest", cluster.GuestPort))
	}
	return service(c.owned(member, c.memberSelector(member)), corev1.ServiceSpec{
		Type: corev1.ServiceTypeClusterIP, PublishNotReadyAddresses: true,
		Selector: c.memberSelector(member), Ports: ports,
	})
}

// A label that no pod has, by which a selector shuts its Service.
const (
	SelectsNoPod = "quorate.io/admitted"
	NotYet       = "not-yet"
)

// clientSelector matches one epoch and, until that is open to clients, no pod, so that it can start over with no write lost.
func (c Cluster) clientSelector(open bool) map[string]string {
	selector := c.epochSelector(c.Record.Epoch)
	if !open {
		selector[SelectsNoPod] = NotYet
	}
	return selector
}

var (
	clientPort = servicePort("client", cluster.ClientPort)
	peerPort   = servicePort("peer", cluster.PeerPort)
	agentPort  = servicePort("agent", wire.AgentPort)
)

func servicePort(name string, port int32) corev1.ServicePort {
	return corev1.ServicePort{Name: name, Protocol: corev1.ProtocolTCP, Port: port, TargetPort: intstr.FromInt32(port)}
}

func service(meta metav1.ObjectMeta, spec corev1.ServiceSpec) *corev1.Service {
	return stamped(&corev1.Service{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Service"}, ObjectMeta: meta, Spec: spec})
}
