package coreos

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/coreos/v1beta2"
)

// The ends of the names of the copies that are made of TLS.static's Secrets.
const (
	serverCopy   = "-coreos-server"
	clientCACopy = "-coreos-client-ca"
	operatorCopy = "-coreos-operator"
	peerCopy     = "-coreos-peer"
)

// checkTLS refuses what would give less protection than its author meant.
func checkTLS(policy v1beta2.TLSPolicy, ignored []string) error {
	if i := slices.IndexFunc(ignored, func(field string) bool { return slices.Contains(strings.Split(strings.ToLower(field), "."), "tls") }); i >= 0 {
		return invalid(ignored[i] + " is unknown or misplaced, and a cluster that asks for TLS is not run without it")
	}
	if static := policy.Static; (static.OperatorSecret == "") != (static.Member.ServerSecret == "") {
		return invalid("TLS.static.operatorSecret and TLS.static.member.serverSecret must be set together")
	}
	return nil
}

func translateTLS(name string, policy v1beta2.TLSPolicy) v1alpha1.TLS {
	if policy.Static.OperatorSecret == "" {
		return v1alpha1.TLS{Clients: v1alpha1.Disabled}
	}
	return v1alpha1.TLS{Clients: v1alpha1.Mutual, ServerSecret: v1alpha1.ObjectName(name + serverCopy), ClientCASecret: v1alpha1.ObjectName(name + clientCACopy)}
}

// certificates returns the user's in our layout. The peers' serves only to join the old pods: ours have a CA of their own.
func (t *translator) certificates(ctx context.Context, old *v1beta2.EtcdCluster, policy v1beta2.TLSPolicy, joining bool) (copies []secretCopy, err error) {
	static := policy.Static
	if joining && static.Member.PeerSecret != "" {
		peer, err := t.readPair(ctx, old.Namespace, "TLS.static.member.peerSecret", static.Member.PeerSecret, "peer")
		if err != nil {
			return nil, err
		}
		copies = append(copies, secretCopy{old.Name + peerCopy, peer})
	}
	if static.OperatorSecret == "" {
		return copies, nil
	}
	server, err := t.readPair(ctx, old.Namespace, "TLS.static.member.serverSecret", static.Member.ServerSecret, "server")
	if err != nil {
		return nil, err
	}
	operator, err := t.readPair(ctx, old.Namespace, "TLS.static.operatorSecret", static.OperatorSecret, "etcd-client")
	if err != nil {
		return nil, err
	}
	if joining {
		copies = append(copies, secretCopy{old.Name + operatorCopy, operator})
	}
	// In the old layout each Secret has the CA that checks the other side.
	own := maps.Clone(server)
	own[caKey] = operator[caKey]
	return append(copies, secretCopy{old.Name + serverCopy, own}, secretCopy{old.Name + clientCACopy, values{caKey: server[caKey]}}), nil
}
