//go:build e2e

package e2e

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"strconv"
	"strings"
	"testing"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/pki"
	"github.com/quorate-io/quorate/internal/wire"
	"github.com/quorate-io/quorate/test/rig"
	"github.com/quorate-io/quorate/test/rig/story"
	"github.com/quorate-io/quorate/test/servers"
)

// Certificates live for a minute and a half.
func TestCertificatesAreRenewedAndTheCARotates(t *testing.T) {
	core(t)
	s := parallel(t)
	c := s.Create("demo", spec{
		TLS:    v1alpha1.TLS{Validity: &metav1.Duration{Duration: 90 * time.Second}},
		Backup: &v1alpha1.Backup{Store: s.StoreOn(servers.StartS3(t, s.Rig.Lab))},
	})
	c.AwaitReady()
	c.Write()
	before, first := c.Roster(), secretOf(s, "demo-client-tls")
	failure := keepAsking(s, c)

	_, expiry := pki.Life(first.Data["tls.crt"])
	s.Await("every member to show a renewed certificate", func(ctx context.Context) error {
		for _, m := range c.Members() {
			if shown, err := handshake(ctx, s, c, m.Name, cluster.ClientPort, first); err != nil || !shown.PeerCertificates[0].NotAfter.After(expiry) {
				return errors.Join(err, errors.New(m.Name+" does not"))
			}
		}
		return nil
	})
	if restarts := eventsSaying(s, c, "to read the new CAs"); len(restarts) > 0 {
		t.Errorf("a renewal has restarted etcd: %v", restarts)
	}

	renewed := secretOf(s, "demo-client-tls")
	c.Edit(func(spec *spec) { spec.TLS.CAGeneration++ })

	awaitRotation(s, c, renewed)
	c.AwaitBackedUp()
	s.Must(failure())
	c.Verify()
	c.WantRoster(before)
}

// The lone member cannot be restarted without a gap, so it hands over to another.
func TestTheCAIsLostAndCertificatesRunOut(t *testing.T) {
	s := parallel(t)
	c := s.Serving("demo", spec{Replicas: 1, TLS: v1alpha1.TLS{Overlap: &metav1.Duration{Duration: 3 * time.Second}}})
	old := secretOf(s, "demo-client-tls")

	s.Delete("demo-cluster-ca", &corev1.Secret{})

	awaitRotation(s, c, old)
	c.Verify()

	t.Log("everything is off for longer than the CA and its certificates last")
	c.Edit(func(spec *spec) { spec.Hibernate = true })
	c.AwaitCondition(v1alpha1.ConditionReady, metav1.ConditionFalse, "Hibernated")
	c.Edit(func(spec *spec) { spec.Paused = true })
	c.AwaitCondition(v1alpha1.ConditionReady, metav1.ConditionFalse, "Paused")
	longAgo := time.Now().AddDate(-11, 0, 0)
	ca, members := authorityFrom(s, longAgo), secretOf(s, "demo-members-tls")
	for role, profile := range map[string]pki.Profile{"peer": pki.Peer(nameOf(s, c)), "server": pki.Server(nameOf(s, c), "cluster.local"), "admin": pki.Admin()} {
		leaf := issue(s, ca, profile, longAgo)
		members.Data[role+".crt"], members.Data[role+".key"] = leaf.Cert, leaf.Key
	}
	members.Data[wire.CAFile], members.Data[wire.ClientCAFile], members.Data[wire.ServerCAFile] = ca.Cert, ca.Cert, ca.Cert
	s.Must(s.Rig.Client.Update(s.Context(), members))
	putSecret(s, "demo-cluster-ca", ca.Pair, nil)
	putSecret(s, "demo-client-tls", issue(s, ca, pki.Client(nameOf(s, c)), longAgo), ca.Cert)

	c.Edit(func(spec *spec) { spec.Paused, spec.Hibernate = false, false })

	c.Verify()
}

func TestTheUsersOwnCertificates(t *testing.T) {
	s := parallel(t)
	corporate, partners, now := authorityFrom(s, time.Now().Add(-48*time.Hour)), authorityFrom(s, time.Now()), time.Now()
	putSecret(s, "partners", partners.Pair, partners.Cert)
	putSecret(s, "corporate", corporate.Pair, nil)
	other := s.Create("other", spec{Replicas: 1, TLS: v1alpha1.TLS{CASecret: "corporate"}})
	c := s.Create("demo", spec{Replicas: 1, TLS: v1alpha1.TLS{ServerSecret: "mine", ClientCASecret: "partners", ExtraNames: []string{"etcd.example"}}})
	mine := pki.Profile{CommonName: "mine", Hosts: []string{c.Try.Host(), "etcd.example", "*.demo." + s.Namespace + ".svc"}}
	awaitRefusal := func(cause string) {
		t.Helper()
		s.Await("the status to say: "+cause, func(ctx context.Context) error {
			stalled, err := c.Try.Condition(ctx, v1alpha1.ConditionStalled, metav1.ConditionTrue, "ServerCertificateUnusable")
			if err == nil && !strings.Contains(stalled.Message, cause) {
				return errors.New(stalled.Message)
			}
			return err
		})
	}
	awaitRefusal("does not exist")
	if pods := c.Pods(); len(pods) > 0 {
		t.Fatalf("%s is started with no certificate", pods[0].Name)
	}
	good := issue(s, corporate, mine, now)
	putSecret(s, "mine", good, corporate.Cert)
	c.AwaitReady()
	member, credentials := c.Members()[0].Name, secretOf(s, "demo-client-tls")
	shows := func(want pki.Pair) rig.Check {
		return func(ctx context.Context) error {
			shown, err := handshake(ctx, s, c, member, cluster.ClientPort, credentials)
			if err == nil && !shown.PeerCertificates[0].Equal(pki.ParseBundle(want.Cert)[0]) {
				return errors.New("it shows another")
			}
			return err
		}
	}

	t.Log("a bad one is never rolled out, and a renewed one is")
	for _, bad := range []struct {
		cause string
		pair  pki.Pair
	}{
		{"expired", issue(s, corporate, mine, now.Add(-25*time.Hour))},
		{"does not match", pki.Pair{Cert: issue(s, corporate, mine, now).Cert, Key: good.Key}},
		{"lacks the name etcd.example", issue(s, corporate, pki.Profile{CommonName: "mine", Hosts: []string{c.Try.Host()}}, now)},
	} {
		putSecret(s, "mine", bad.pair, corporate.Cert)
		awaitRefusal(bad.cause)
		s.Must(shows(good)(s.Context()))
	}
	renewed := issue(s, corporate, mine, now)
	putSecret(s, "mine", renewed, corporate.Cert)
	s.Await("the renewed certificate", shows(renewed))

	t.Log("who is let in where")
	other.AwaitReady()
	foreign := secretOf(s, "other-client-tls")
	if !corporate.Anchor().Vouches(foreign.Data["tls.crt"]) {
		t.Error("the other cluster's client is not of its caSecret")
	}
	partner := func(profile pki.Profile) *corev1.Secret {
		pair := issue(s, partners, profile, now)
		return &corev1.Secret{Data: map[string][]byte{"tls.crt": pair.Cert, "tls.key": pair.Key}}
	}
	for _, tc := range []struct {
		who    string
		secret *corev1.Secret
		port   int
		letIn  bool
	}{
		{"a client", credentials, cluster.ClientPort, true},
		{"a client as a peer", credentials, cluster.PeerPort, false},
		{"a client at an agent", credentials, wire.AgentPort, false},
		{"a partner", partner(pki.Profile{CommonName: "partner"}), cluster.ClientPort, true},
		{"a partner named as a peer", partner(pki.Peer(nameOf(s, c))), cluster.PeerPort, false},
		{"a partner named as the admin", partner(pki.Admin()), wire.AgentPort, false},
		{"another cluster's client", foreign, cluster.ClientPort, false},
		{"nobody", &corev1.Secret{}, cluster.ClientPort, false},
	} {
		if _, err := handshake(s.Context(), s, c, member, tc.port, tc.secret); (err == nil) != tc.letIn || err != nil && !strings.Contains(err.Error(), "tls:") {
			t.Errorf("%s: got %v", tc.who, err)
		}
	}
}

// awaitRotation follows a change of CA to its end, at which the old credentials are refused.
func awaitRotation(s *story.Story, c *story.Cluster, old *corev1.Secret) {
	s.Helper()
	c.AwaitEvent("TrustingNewCA")
	c.AwaitEvent("DroppingOldCA")
	c.AwaitCondition(v1alpha1.ConditionCertified, metav1.ConditionTrue, v1alpha1.ReasonCurrent)
	s.Await("the old CA to be trusted no more", func(ctx context.Context) error {
		if err := c.Try.Ready(ctx); err != nil {
			return err
		}
		for _, m := range c.Members() {
			if _, err := handshake(ctx, s, c, m.Name, cluster.ClientPort, old); err == nil || !strings.Contains(err.Error(), "unknown certificate authority") {
				return errors.Join(err, errors.New(m.Name+" does not refuse it"))
			}
		}
		return nil
	})
}

// keepAsking reads over a new connection each time, with the Secret as it stood a round before. The function that it returns ends that.
func keepAsking(s *story.Story, c *story.Cluster) (firstFailure func() error) {
	ctx, stop := context.WithCancel(s.Context())
	failure := make(chan error, 1)
	ask := func(etcd *clientv3.Client) error {
		defer etcd.Close()
		ctx, cancel := context.WithTimeout(s.Context(), 5*time.Second)
		defer cancel()
		_, err := etcd.Get(ctx, "probe")
		return err
	}
	go func() {
		var err error
		for ticks := time.Tick(500 * time.Millisecond); err == nil && ctx.Err() == nil; {
			var etcd *clientv3.Client
			if etcd, err = c.Try.Client(s.Context()); err == nil {
				<-ticks
				err = ask(etcd)
			}
		}
		failure <- err
	}()
	return func() error { stop(); return <-failure }
}

// handshake shows a Secret's certificate at a member's port, whatever CAs are asked for.
func handshake(ctx context.Context, s *story.Story, c *story.Cluster, member string, port int, secret *corev1.Secret) (*tls.ConnectionState, error) {
	certificate, _ := tls.X509KeyPair(secret.Data["tls.crt"], secret.Data["tls.key"]) // some have none
	pod, err := c.Try.Pod(ctx, member)
	if err != nil {
		return nil, err
	}
	raw, err := s.Rig.Lab.Dial(ctx, "tcp", net.JoinHostPort(pod.Status.PodIP, strconv.Itoa(port)))
	if err != nil {
		return nil, err
	}
	defer raw.Close()
	// In TLS 1.2 the client learns within the handshake whether it is let in.
	conn := tls.Client(raw, &tls.Config{
		InsecureSkipVerify: true, MaxVersion: tls.VersionTLS12,
		GetClientCertificate: func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return &certificate, nil },
	})
	err = conn.HandshakeContext(ctx)
	return new(conn.ConnectionState()), err
}

func nameOf(s *story.Story, c *story.Cluster) cluster.Name {
	return cluster.Name{Namespace: s.Namespace, Name: c.Name}
}

func secretOf(s *story.Story, name string) *corev1.Secret {
	s.Helper()
	secret := new(corev1.Secret)
	s.Get(name, secret)
	return secret
}

func putSecret(s *story.Story, name string, pair pki.Pair, ca []byte) {
	s.Helper()
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: name}}
	_, err := controllerutil.CreateOrUpdate(s.Context(), s.Rig.Client, secret, func() error {
		secret.Data = map[string][]byte{"tls.crt": pair.Cert, "tls.key": pair.Key}
		if ca != nil {
			secret.Data["ca.crt"] = ca
		}
		return nil
	})
	s.Must(err)
}

func authorityFrom(s *story.Story, made time.Time) *pki.Authority {
	s.Helper()
	pair, err := pki.NewAuthority("test", made)
	s.Must(err)
	ca, err := pki.LoadAuthority(pair)
	s.Must(err)
	return ca
}

func issue(s *story.Story, ca *pki.Authority, profile pki.Profile, at time.Time) pki.Pair {
	s.Helper()
	pair, err := ca.Issue(profile, at, 24*time.Hour)
	s.Must(err)
	return pair
}
