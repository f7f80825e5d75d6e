package rig

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"os/exec"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/forward"
)

// On returns a Rig with no Lab, on a Kubernetes where Quorate is installed. Its clients go through port-forwards.
func On(kubeconfig string) (*Rig, error) {
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	if err != nil {
		return nil, err
	}
	config.QPS = -1
	r, err := connect(config, kubeconfig)
	if err == nil {
		r.borrowed = true
	}
	return r, err
}

// Kubectl returns a command of kubectl or, for the word quorate, of the plugin in dist/.
func (r *Rig) Kubectl(ctx context.Context, namespace string, args ...string) *exec.Cmd {
	program := "kubectl"
	if args[0] == "quorate" {
		program, args = Path("dist/kubectl-quorate"), args[1:]
	}
	args = append([]string{"--namespace", namespace}, args...)
	if r.Lab != nil {
		return r.Lab.Command(ctx, program, args...)
	}
	return exec.CommandContext(ctx, program, append([]string{"--kubeconfig", r.kubeconfig}, args...)...)
}

// forwardTo connects to the pod at an address or, as kube-proxy would, to a ready one behind the Service there.
func (r *Rig) forwardTo(ctx context.Context, ip string) (net.Conn, error) {
	var services corev1.ServiceList
	if err := r.Client.List(ctx, &services, client.MatchingFields{"spec.clusterIP": ip}); err != nil {
		return nil, err
	}
	which := []client.ListOption{client.MatchingFields{"status.podIP": ip}}
	for _, s := range services.Items {
		which = []client.ListOption{client.InNamespace(s.Namespace), client.MatchingLabels(s.Spec.Selector)}
	}
	var pods corev1.PodList
	if err := r.Client.List(ctx, &pods, which...); err != nil {
		return nil, err
	}
	pods.Items = slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool { return len(services.Items) > 0 && PodReady(&pod) != nil })
	if len(pods.Items) == 0 {
		return nil, fmt.Errorf("no pod is at %s", ip)
	}
	pod := pods.Items[rand.IntN(len(pods.Items))]
	lasting, end := context.WithCancel(context.Background())
	defer context.AfterFunc(ctx, end)()
	tunnel, err := forward.Open(lasting, r.config, pod.Namespace, pod.Name, 0, cluster.ClientPort)
	var conn net.Conn
	if err == nil {
		conn, err = new(net.Dialer).DialContext(ctx, "tcp", tunnel.Address())
	}
	if err != nil {
		end()
		return nil, err
	}
	return tunnelled{conn, end}, nil
}

type tunnelled struct {
	net.Conn
	end func()
}

func (t tunnelled) Close() error {
	defer t.end()
	return t.Conn.Close()
}
