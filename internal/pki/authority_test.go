package pki_test

import (
	"crypto/x509"
	"strings"
	"testing"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/pki"
)

const day = 24 * time.Hour

var name = cluster.Name{Namespace: "shop", Name: "demo"}

func TestWhoMayServeUnderWhichName(t *testing.T) {
	ca := authority(t)
	long := cluster.Name{Namespace: strings.Repeat("n", 63), Name: strings.Repeat("a", 52)}
	for _, tc := range []struct {
		profile pki.Profile
		host    string
		want    bool
	}{
		{pki.Server(name, "corp.example"), "demo-client", true},
		{pki.Server(name, "corp.example"), "demo-client.shop.svc.corp.example", true},
		{pki.Server(name, "corp.example"), "demo-bbbbb-0.demo.shop.svc", true},
		{pki.Server(name, "corp.example"), "127.0.0.1", true},
		{pki.Server(name, "corp.example"), "demo-bbbbb.shop.svc", false},
		{pki.Server(name, "corp.example"), "other.demo", false},
		{pki.Server(name, "corp.example", "etcd.example", "192.0.2.1"), "192.0.2.1", true},
		{pki.Server(name, "corp.example", "etcd.example", "192.0.2.1"), "etcd.example", true},
		{pki.Peer(name), "demo-bbbbb.shop.svc", true},
		{pki.Peer(long), long.PeerHost(long.NewMember("")), true},
		{pki.Client(name), "demo-client", false},
		{pki.Admin(), "localhost", false},
	} {
		config, err := pki.MutualTLS(issue(t, ca, tc.profile, time.Now()), ca.Cert)
		if err != nil {
			t.Fatal(err)
		}
		_, err = config.Certificates[0].Leaf.Verify(x509.VerifyOptions{Roots: config.RootCAs, DNSName: tc.host})
		if (err == nil) != tc.want {
			t.Errorf("%s as %s: got %v, want accepted=%t", tc.profile.CommonName, tc.host, err, tc.want)
		}
	}
}

func authority(t *testing.T) *pki.Authority {
	t.Helper()
	pair, err := pki.NewAuthority("test", time.Now())
	if err != nil {
		t.Fatal(err)
	}
	ca, err := pki.LoadAuthority(pair)
	if err != nil {
		t.Fatal(err)
	}
	return ca
}

func issue(t *testing.T, ca *pki.Authority, profile pki.Profile, now time.Time) pki.Pair {
	t.Helper()
	pair, err := ca.Issue(profile, now, 90*day)
	if err != nil {
		t.Fatal(err)
	}
	return pair
}
