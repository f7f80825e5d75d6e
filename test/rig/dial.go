package rig

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"sync/atomic"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const clientPort = "2379"

// Locator finds the IP address to dial. It is asked at each dial, since addresses change.
// Clients go around DNS, whose cache would otherwise be part of every measurement.
type Locator func(context.Context) (ip string, err error)

// At locates a fixed address.
func At(ip string) Locator { return func(context.Context) (string, error) { return ip, nil } }

// ServiceIP locates a Service's ClusterIP.
func (r *Rig) ServiceIP(namespace, name string) Locator {
	return remembering(func(ctx context.Context) (string, error) {
		var service corev1.Service
		err := r.Client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, &service)
		return service.Spec.ClusterIP, err
	})
}

// PodIP locates a pod.
func (r *Rig) PodIP(namespace, name string) Locator {
	return remembering(func(ctx context.Context) (string, error) {
		var pod corev1.Pod
		err := r.Client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, &pod)
		if err == nil && pod.Status.PodIP == "" {
			err = fmt.Errorf("pod %s has no address", name)
		}
		return pod.Status.PodIP, err
	})
}

// remembering falls back on the last address, so that clients go on while the control plane is off.
func remembering(locate Locator) Locator {
	var last atomic.Pointer[string]
	return func(ctx context.Context) (string, error) {
		ctx, cancel := context.WithTimeout(ctx, 500*time.Millisecond)
		defer cancel()
		ip, err := locate(ctx)
		if err == nil {
			last.Store(&ip)
		} else if known := last.Load(); known != nil {
			return *known, nil
		}
		return ip, err
	}
}

// Connect returns a client of the etcd that locate finds, and expects its certificate to name host.
// With a nil config it speaks plain HTTP. It does not wait for a connection.
func (r *Rig) Connect(host string, locate Locator, config *tls.Config) (*clientv3.Client, error) {
	scheme := "https://"
	if config == nil {
		scheme = "http://"
	}
	dial := func(ctx context.Context, _ string) (net.Conn, error) {
		ip, err := locate(ctx)
		if err != nil {
			return nil, err
		}
		if r.Lab == nil {
			return r.forwardTo(ctx, ip)
		}
		return r.Lab.Dial(ctx, "tcp", net.JoinHostPort(ip, clientPort))
	}
	return clientv3.New(clientv3.Config{
		Endpoints:            []string{scheme + net.JoinHostPort(host, clientPort)},
		TLS:                  config,
		Logger:               zap.NewNop(),
		DialKeepAliveTime:    10 * time.Second,
		DialKeepAliveTimeout: 2 * time.Second,
		DialOptions: []grpc.DialOption{
			grpc.WithContextDialer(dial),
			// gRPC's own backoff starts at a second, and would count as the cluster's downtime.
			grpc.WithConnectParams(grpc.ConnectParams{
				Backoff:           backoff.Config{BaseDelay: 20 * time.Millisecond, Multiplier: 1.5, MaxDelay: 200 * time.Millisecond},
				MinConnectTimeout: time.Second,
			}),
		},
	})
}
