// Package forward reaches a pod's port from outside Kubernetes, through the API server.
package forward

import (
	"context"
	"fmt"
	"io"
	"net/http"

	corev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/portforward"
	"k8s.io/client-go/transport/spdy"
)

// Tunnel is a port on loopback that leads to a pod.
type Tunnel struct {
	Port uint16
	// Broken gives the reason once it no longer does.
	Broken <-chan error
}

// Address is what to dial.
func (t Tunnel) Address() string { return fmt.Sprintf("127.0.0.1:%d", t.Port) }

// Open forwards a local port, or any that is free for zero, until ctx ends.
func Open(ctx context.Context, config *rest.Config, namespace, pod string, local, port uint16) (Tunnel, error) {
	core, err := corev1.NewForConfig(config)
	if err != nil {
		return Tunnel{}, err
	}
	transport, upgrader, err := spdy.RoundTripperFor(config)
	if err != nil {
		return Tunnel{}, err
	}
	url := core.RESTClient().Post().Namespace(namespace).Resource("pods").Name(pod).SubResource("portforward").URL()
	ready, broken := make(chan struct{}), make(chan error, 1)
	forwarder, err := portforward.NewOnAddresses(spdy.NewDialer(upgrader, &http.Client{Transport: transport}, http.MethodPost, url),
		[]string{"127.0.0.1"}, []string{fmt.Sprint(local, ":", port)}, ctx.Done(), ready, io.Discard, io.Discard)
	if err != nil {
		return Tunnel{}, err
	}
	go func() { broken <- forwarder.ForwardPorts() }()
	select {
	case <-ctx.Done():
		return Tunnel{}, ctx.Err()
	case err := <-broken:
		return Tunnel{}, fmt.Errorf("forward to %s: %w", pod, err)
	case <-ready:
	}
	ports, err := forwarder.GetPorts()
	if err != nil {
		return Tunnel{}, err
	}
	return Tunnel{Port: ports[0].Local, Broken: broken}, nil
}
