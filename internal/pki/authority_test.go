package pki_test

import (
	"bytes"
	"crypto/x509"
	"strings"
	"testing"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/pki"
)

const day = 24 * time.Hour

var name = cluster.Name{Namespace: "shop", Name: "demo"}

func TestALeafIsKeptUntilItIsDue(t *testing.T) {
	now := time.Now()
	ca, server := authority(t), pki.Server(name, "cluster.local")
	leaf := issue(t, ca, pki.Pair{}, server, now)
	for _, tc := range []struct {
		name    string
		ca      *pki.Authority
		profile pki.Profile
		after   time.Duration
		renewed bool
	}{
		{"young", ca, server, 59 * day, false},
		{"in its last third", ca, server, 61 * day, true},
		{"expired", ca, server, 400 * day, true},
		{"for another domain", ca, pki.Server(name, "corp.example"), 0, true},
		{"from another CA", authority(t), server, 0, true},
	} {
		if got := issue(t, tc.ca, leaf, tc.profile, now.Add(tc.after)); bytes.Equal(got.Cert, leaf.Cert) == tc.renewed {
			t.Errorf("a leaf that is %s: want renewed=%t", tc.name, tc.renewed)
		}
	}
}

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
		{pki.Peer(name), "demo-bbbbb.shop.svc", true},
		{pki.Peer(long), long.PeerHost(long.NewMember("")), true},
		{pki.Client(name), "demo-client", false},
		{pki.Admin(), "localhost", false},
	} {
		config, err := pki.MutualTLS(issue(t, ca, pki.Pair{}, tc.profile, time.Now()), ca.Cert)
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

func issue(t *testing.T, ca *pki.Authority, current pki.Pair, profile pki.Profile, now time.Time) pki.Pair {
	t.Helper()
	pair, err := ca.Renew(current, profile, now)
	if err != nil {
		t.Fatal(err)
	}
	return pair
}
