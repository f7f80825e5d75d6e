package lab

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/quorate-io/quorate/test/lab/internal/proc"
	"github.com/quorate-io/quorate/test/lab/internal/tools"
)

// Dial connects from the lab's network to a ClusterIP, a pod's address, or a name such as NAME.NAMESPACE.svc.
func (l *Lab) Dial(ctx context.Context, network, address string) (conn net.Conn, err error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	ips, err := l.resolve(ctx, host)
	for _, ip := range ips {
		if conn, err = l.dialIP(ctx, network, net.JoinHostPort(ip.String(), port)); err == nil {
			break
		}
	}
	return conn, err
}

// dialIP relies on net.Dialer opening the socket for a literal address on the calling thread.
func (l *Lab) dialIP(ctx context.Context, network, address string) (conn net.Conn, err error) {
	err = l.inHub(func() (err error) {
		conn, err = new(net.Dialer).DialContext(ctx, network, address)
		return err
	})
	return conn, err
}

func (l *Lab) resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	if ip, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{ip}, nil
	}
	// The name is made absolute, since the resolver would try the host's search domains.
	name := strings.TrimSuffix(strings.TrimSuffix(host, "."), "."+l.state.Domain)
	if !strings.Contains(name, ".") {
		name += ".default"
	}
	if !strings.HasSuffix(name, ".svc") && !strings.HasSuffix(name, ".pod") {
		name += ".svc"
	}
	resolver := net.Resolver{PreferGo: true, Dial: func(ctx context.Context, network, _ string) (net.Conn, error) {
		return l.dialIP(ctx, network, l.plan().nameServer())
	}}
	return resolver.LookupNetIP(ctx, "ip", name+"."+l.state.Domain+".")
}

func (l *Lab) writeResolvConf() error {
	const format = "nameserver %s\nsearch default.svc.%[2]s svc.%[2]s %[2]s\noptions ndots:5\n"
	return os.WriteFile(l.path("resolv.conf"), fmt.Appendf(nil, format, l.plan().control(), l.state.Domain), 0o644)
}

// Address is where pods reach a server that was started with Command.
func (l *Lab) Address() string { return l.plan().hub().String() }

// Registry is the address from which the nodes of an IPv4 lab pull images over plain HTTP, if someone listens there.
func (l *Lab) Registry() string { return net.JoinHostPort(l.Address(), "5000") }

// Listen listens on the lab's network, where pods and nodes can reach it.
func (l *Lab) Listen(ctx context.Context, address string) (listener net.Listener, err error) {
	err = l.inHub(func() (err error) {
		listener, err = new(net.ListenConfig).Listen(ctx, "tcp", address)
		return err
	})
	return listener, err
}

// Command returns a command that runs on the lab's network, with its DNS and KUBECONFIG, and with kubectl and
// etcdctl on PATH. Add to its Env by appending.
func (l *Lab) Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, l.program(), append([]string{name}, args...)...)
	cmd.Args[0] = string(roleEnter)
	cmd.Env = append(os.Environ(),
		dirVariable+"="+l.dir,
		"KUBECONFIG="+l.InnerKubeconfig(),
		"KUBECACHEDIR="+l.path("kubectl-cache"),
		"PATH="+l.state.Kubernetes.Bin+":"+filepath.Dir(l.state.EtcdBinary)+":"+os.Getenv("PATH"),
		"NO_PROXY=*", "no_proxy=*")
	return cmd
}

// enter becomes the program of a Command.
func (l *Lab) enter(args []string) error {
	program, err := exec.LookPath(args[0])
	if err != nil {
		return err
	}
	keeper, err := l.keeper()
	if err != nil {
		return err
	}
	return proc.InPrivateMounts(func(string) error {
		if err := bind(l.path("resolv.conf"), "/etc/resolv.conf"); err != nil {
			return err
		}
		if err := proc.JoinNetwork(keeper.Network()); err != nil {
			return err
		}
		return unix.Exec(program, args, os.Environ())
	})
}

// Apply runs "kubectl apply" on a manifest. The namespace may be empty.
func (l *Lab) Apply(ctx context.Context, namespace string, manifest []byte) error {
	cmd := exec.CommandContext(ctx, filepath.Join(l.state.Kubernetes.Bin, "kubectl"), "apply", "--filename=-",
		"--kubeconfig="+l.Kubeconfig(), "--cache-dir="+l.path("kubectl-cache"), "--namespace="+namespace)
	cmd.Stdin = bytes.NewReader(manifest)
	return tools.Run(cmd)
}
