package rig

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"strconv"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	corev1 "k8s.io/api/core/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
)

// callLimit bounds a call that a healthy member answers at once.
const callLimit = 2 * time.Second

// Host is the name under which clients know the cluster.
func (c *Cluster) Host() string { return c.Name + "-client." + c.Namespace + ".svc" }

// TLS returns what the client Secret holds, or nil if the cluster speaks plain HTTP.
func (c *Cluster) TLS(ctx context.Context) (*tls.Config, error) {
	if c.foreign {
		return c.own, nil
	}
	resource, err := c.Get(ctx)
	if err != nil || resource.Spec.TLS.Clients == v1alpha1.Disabled {
		return nil, err
	}
	var secret corev1.Secret
	if err := c.rig.Client.Get(ctx, c.Key(c.Name+"-client-tls"), &secret); err != nil {
		return nil, err
	}
	return TLSOf(&secret)
}

// TLSOf returns the CAs in a client's Secret, and its certificate if it has one.
func TLSOf(secret *corev1.Secret) (*tls.Config, error) {
	config := &tls.Config{RootCAs: x509.NewCertPool()}
	if !config.RootCAs.AppendCertsFromPEM(secret.Data["ca.crt"]) {
		return nil, fmt.Errorf("%s has no CA", secret.Name)
	}
	if len(secret.Data[corev1.TLSCertKey]) == 0 {
		return config, nil
	}
	certificate, err := tls.X509KeyPair(secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey])
	config.Certificates = []tls.Certificate{certificate}
	return config, err
}

// Client returns a client that goes through the client Service. The caller closes it.
func (c *Cluster) Client(ctx context.Context) (*clientv3.Client, error) {
	config, err := c.TLS(ctx)
	if err != nil {
		return nil, err
	}
	return c.rig.Connect(c.Host(), c.serviceIP(), config)
}

// MemberClient returns a client of one member, ready or not. The caller closes it.
func (c *Cluster) MemberClient(ctx context.Context, member string) (*clientv3.Client, error) {
	config, err := c.TLS(ctx)
	if err != nil {
		return nil, err
	}
	pod := PodName(member)
	return c.rig.Connect(pod+"."+c.Name+"."+c.Namespace+".svc", c.rig.PodIP(c.Namespace, pod), config)
}

func (c *Cluster) serviceIP() Locator { return c.rig.ServiceIP(c.Namespace, c.Name+"-client") }

// Roster is etcd's own member list.
type Roster struct {
	ClusterID string
	// Voters and Learners give the member ID by name. A member that has never started goes by its ID.
	Voters, Learners map[string]string
}

// Roster reads the member list through the client Service, linearizably.
func (c *Cluster) Roster(ctx context.Context) (Roster, error) {
	etcd, err := c.Client(ctx)
	if err != nil {
		return Roster{}, err
	}
	defer etcd.Close()
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	list, err := etcd.MemberList(ctx)
	if err != nil {
		return Roster{}, fmt.Errorf("list the members through the Service: %w", err)
	}
	roster := Roster{ClusterID: hex(list.Header.ClusterId), Voters: map[string]string{}, Learners: map[string]string{}}
	for _, m := range list.Members {
		name, group := m.Name, roster.Voters
		if name == "" {
			name = hex(m.ID)
		}
		if m.IsLearner {
			group = roster.Learners
		}
		group[name] = hex(m.ID)
	}
	return roster, nil
}

// Probe makes a linearizable read from one member, and returns what the member says of itself.
func (c *Cluster) Probe(ctx context.Context, member string) (*clientv3.StatusResponse, error) {
	etcd, err := c.MemberClient(ctx, member)
	if err != nil {
		return nil, err
	}
	defer etcd.Close()
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	if _, err := etcd.Get(ctx, "probe"); err != nil {
		return nil, fmt.Errorf("read from %s: %w", member, err)
	}
	return etcd.Status(ctx, etcd.Endpoints()[0])
}

// Leader returns the member that says it leads. The status may be behind.
func (c *Cluster) Leader(ctx context.Context) (v1alpha1.MemberStatus, error) {
	members, err := c.Members(ctx)
	for _, m := range members {
		if status, err := c.Probe(ctx, m.Name); err == nil && status.Leader == status.Header.MemberId {
			return m, nil
		}
	}
	return v1alpha1.MemberStatus{}, errors.Join(err, fmt.Errorf("no member of %s leads", c.Name))
}

func hex(id uint64) string { return strconv.FormatUint(id, 16) }
