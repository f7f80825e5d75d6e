package lab

import (
	"context"
	"errors"
	"fmt"
	"os"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// admissionPlugins are enabled beyond the defaults, which include Pod Security.
const admissionPlugins = "OwnerReferencesPermissionEnforcement"

func (m machine) startControlPlane(ctx context.Context) error {
	l := m.lab
	if err := os.WriteFile(m.path("Corefile"), []byte(l.corefile()), 0o600); err != nil {
		return err
	}
	certificate, key, kubeconfig := l.path("tls.crt"), l.path("tls.key"), "--kubeconfig="+l.InnerKubeconfig()

	// Its files are on the host's disk, which keeps its power: what etcd has written is safe without a sync.
	m.supervise(ctx, daemon{program: l.state.EtcdBinary, args: []string{
		"--data-dir=etcd", "--unsafe-no-fsync", "--log-level=warn",
		"--listen-client-urls=http://127.0.0.1:2379", "--advertise-client-urls=http://127.0.0.1:2379",
		"--listen-peer-urls=http://127.0.0.1:2380", "--heartbeat-interval=50", "--election-timeout=250",
	}})
	m.supervise(ctx, daemon{program: "kube-apiserver", prepare: listening("tcp", "127.0.0.1:2379"), args: []string{
		"--etcd-servers=http://127.0.0.1:2379",
		"--advertise-address=" + m.address().String(),
		"--service-cluster-ip-range=" + l.plan().services.String(),
		"--tls-cert-file=" + certificate, "--tls-private-key-file=" + key,
		"--token-auth-file=" + l.path("tokens.csv"),
		"--authorization-mode=RBAC", "--enable-admission-plugins=" + admissionPlugins, "--allow-privileged",
		"--service-account-issuer=https://kubernetes.default.svc",
		"--service-account-key-file=" + key, "--service-account-signing-key-file=" + key,
		"--kubelet-preferred-address-types=InternalIP",
		"--enable-aggregator-routing", // this machine has no kube-proxy of its own to reach webhooks through
	}})
	m.supervise(ctx, daemon{program: "kube-controller-manager", prepare: l.apiReady, args: []string{
		kubeconfig, "--leader-elect=false", "--secure-port=0", "--kube-api-qps=200", "--kube-api-burst=400",
		"--root-ca-file=" + certificate, "--service-account-private-key-file=" + key,
		"--node-monitor-grace-period=16s", "--node-monitor-period=2s",
		"--flex-volume-plugin-dir=" + m.path("plugins"), // it would create the default one on the host
	}})
	m.supervise(ctx, daemon{program: "kube-scheduler", prepare: l.apiReady, args: []string{
		kubeconfig, "--leader-elect=false", "--secure-port=0",
	}})
	m.supervise(ctx, daemon{program: "coredns", prepare: l.apiReady, args: []string{"-conf", "Corefile"}})

	// This one lets Dial and Command reach ClusterIPs. It has to pose as some node's.
	proxy := l.kubeProxy(l.workers()...)
	proxy.inHub = true
	m.supervise(ctx, proxy)
	return nil
}

func (l *Lab) corefile() string {
	ttl, cache := 30, "cache 30"
	if l.state.NoDNSCache {
		ttl, cache = 0, ""
	}
	return fmt.Sprintf(`.:53 {
	kubernetes %s in-addr.arpa ip6.arpa {
		kubeconfig %s lab
		pods insecure
		ttl %d
	}
	%s
}
`, l.state.Domain, l.InnerKubeconfig(), ttl, cache)
}

// kubeProxy returns a kube-proxy for the first of the nodes to be registered.
// Started before its Node has an address, it would sleep for seconds.
func (l *Lab) kubeProxy(nodes ...string) daemon {
	return daemon{
		program: "kube-proxy",
		args: []string{
			"--kubeconfig=" + l.InnerKubeconfig(), "--cluster-cidr=" + l.plan().pods.String(),
			"--conntrack-max-per-core=0", "--oom-score-adj=0", // neither is the lab's to change
		},
		prepare: func(ctx context.Context) ([]string, error) {
			if _, err := l.apiReady(ctx); err != nil {
				return nil, err
			}
			for _, name := range nodes {
				node, err := l.client.CoreV1().Nodes().Get(ctx, name, metav1.GetOptions{})
				if err == nil && len(node.Status.Addresses) > 0 {
					return []string{"--hostname-override=" + name}, nil
				}
			}
			return nil, errors.New("no node is registered")
		},
	}
}

// apiReady holds back a client of the API server, which would otherwise back off for longer than the server takes.
func (l *Lab) apiReady(ctx context.Context) ([]string, error) {
	return nil, l.client.Discovery().RESTClient().Get().AbsPath("/readyz").MaxRetries(0).Do(ctx).Error()
}

func listening(network, address string) func(context.Context) ([]string, error) {
	return func(ctx context.Context) ([]string, error) {
		conn, err := apiDialer.DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return nil, conn.Close()
	}
}
