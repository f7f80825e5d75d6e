package render

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/quorate-io/quorate/internal/cluster"
)

// ClientService is NAME-client, which leads to the voters that serve.
func (c Cluster) ClientService() *corev1.Service {
	wish := c.Resource.Spec.Service
	meta := c.owned(c.Resource.Name+"-client", merged(wish.Labels, c.selector()))
	meta.Annotations = wish.Annotations
	return service(meta, corev1.ServiceSpec{
		Type: cmp.Or(wish.Type, corev1.ServiceTypeClusterIP), ExternalTrafficPolicy: wish.ExternalTrafficPolicy,
		Selector: c.clientSelector(), Ports: []corev1.ServicePort{clientPort},
	})
}

// HeadlessService is NAME, under which every member has a name for clients that choose for themselves.
func (c Cluster) HeadlessService() *corev1.Service {
	return service(c.owned(c.Resource.Name, merged(c.Resource.Spec.Service.Labels, c.selector())), corev1.ServiceSpec{
		Type: corev1.ServiceTypeClusterIP, ClusterIP: corev1.ClusterIPNone, PublishNotReadyAddresses: true,
		Selector: c.clientSelector(), Ports: []corev1.ServicePort{clientPort, peerPort},
	})
}

// MemberService is where a member's peers reach it. Its address outlives the pod, so no DNS cache is ever stale.
func (c Cluster) MemberService(member string) *corev1.Service {
	return service(c.owned(member, c.memberSelector(member)), corev1.ServiceSpec{
		Type: corev1.ServiceTypeClusterIP, PublishNotReadyAddresses: true,
		Selector: c.memberSelector(member), Ports: []corev1.ServicePort{peerPort},
	})
}

// clientSelector matches no pod until clients are admitted, so that creation can start over with no write lost.
func (c Cluster) clientSelector() map[string]string {
	selector := c.selector()
	if !c.Record.Admitted {
		selector["quorate.io/admitted"] = "not-yet"
	}
	return selector
}

var (
	clientPort = servicePort("client", cluster.ClientPort)
	peerPort   = servicePort("peer", cluster.PeerPort)
)

func servicePort(name string, port int32) corev1.ServicePort {
	return corev1.ServicePort{Name: name, Protocol: corev1.ProtocolTCP, Port: port, TargetPort: intstr.FromInt32(port)}
}

func service(meta metav1.ObjectMeta, spec corev1.ServiceSpec) *corev1.Service {
	return stamped(&corev1.Service{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Service"}, ObjectMeta: meta, Spec: spec})
}
