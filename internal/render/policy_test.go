package render_test

import (
	"slices"
	"testing"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

func TestThePolicyLetsInWhoNeedsEachPort(t *testing.T) {
	c := with(t, `{networkPolicy: {clients: [{podSelector: {matchLabels: {app: shop}}}]}, backup: {store: {url: "s3://b"}, changeLogInterval: 5s, retention: 1h}}`)
	c.Namespace = "quorate-system"
	policy, here := c.NetworkPolicy().Spec, c.Resource.Namespace
	selects := func(selector *metav1.LabelSelector, set labels.Set) bool {
		parsed, err := metav1.LabelSelectorAsSelector(selector)
		return err == nil && parsed.Matches(set)
	}
	for _, tc := range []struct {
		who, namespace string
		pod            labels.Set
		want           []int
	}{
		{"a client", here, labels.Set{"app": "shop"}, []int{2379}},
		{"a neighbour", here, labels.Set{"app": "other"}, nil},
		{"a member", here, podOf(t, c).Labels, []int{2380}},
		{"the backup pod", here, c.Backup().Spec.Template.Labels, []int{2378, 2390}},
		{"the operator", "quorate-system", labels.Set{"app.kubernetes.io/name": "quorate"}, []int{2378, 2390}},
		{"its namesake", "elsewhere", labels.Set{"app.kubernetes.io/name": "quorate"}, nil},
	} {
		var open []int
		for _, rule := range policy.Ingress {
			if len(rule.From) == 0 || slices.ContainsFunc(rule.From, func(peer networkingv1.NetworkPolicyPeer) bool {
				inNamespace := peer.NamespaceSelector == nil && tc.namespace == here || selects(peer.NamespaceSelector, labels.Set{"kubernetes.io/metadata.name": tc.namespace})
				return inNamespace && selects(peer.PodSelector, tc.pod)
			}) {
				for _, port := range rule.Ports {
					open = append(open, port.Port.IntValue())
				}
			}
		}
		if want := append(tc.want, 2381, 2391); !slices.Equal(open, want) {
			t.Errorf("%s reaches %v, want %v", tc.who, open, want)
		}
	}
	if !selects(&policy.PodSelector, podOf(t, c).Labels) {
		t.Error("it does not cover the members")
	}
}
