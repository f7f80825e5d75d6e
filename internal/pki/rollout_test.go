package pki_test

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/quorate-io/quorate/internal/pki"
)

func trusting(ca *pki.Authority) pki.Trust {
	return pki.Trust{Peers: ca.Anchor(), Clients: ca.Anchor(), Servers: ca.Anchor()}
}

func advance(t *testing.T, r *pki.Rollout, leaf *pki.Leaf, now time.Time) pki.Phase {
	t.Helper()
	phase, err := r.Advance([]*pki.Leaf{leaf}, now)
	if err != nil {
		t.Fatal(err)
	}
	return phase
}

func TestALeafIsKeptUntilItIsDue(t *testing.T) {
	ca, server := authority(t), pki.Server(name, "cluster.local")
	now := time.Now()
	first := issue(t, ca, server, now)
	for _, tc := range []struct {
		name            string
		profile         pki.Profile
		after, validity time.Duration
		renewed         bool
	}{
		{"young", server, 59 * day, 90 * day, false},
		{"in its last third", server, 61 * day, 90 * day, true},
		{"expired", server, 400 * day, 90 * day, true},
		{"short of a name", pki.Server(name, "cluster.local", "192.0.2.1"), 0, 90 * day, true},
		{"longer-lived than is now asked for", server, 0, day, true},
	} {
		leaf := &pki.Leaf{Pair: first, Profile: tc.profile, Issuer: ca}
		advance(t, &pki.Rollout{Have: trusting(ca), Want: trusting(ca), Validity: tc.validity}, leaf, now.Add(tc.after))
		if bytes.Equal(leaf.Cert, first.Cert) == tc.renewed {
			t.Errorf("a leaf that is %s: want renewed=%t", tc.name, tc.renewed)
		}
	}
}

// CAs change at any moment, also in the middle of a change. Whoever read the Secret within the overlap shakes hands with whoever else did.
func TestNoHandshakeFailsWhileCAsChange(t *testing.T) {
	type written struct {
		trust pki.Bundle
		cert  []byte
	}
	for seed := range uint64(12) {
		overlap := int(seed % 3 * 3)
		rng, ca, now := rand.New(rand.NewPCG(seed, 0)), authority(t), time.Now()
		r := &pki.Rollout{Validity: 90 * day, Overlap: time.Duration(overlap) * time.Hour}
		leaf := &pki.Leaf{Profile: pki.Admin()}
		var history []written
		var phase pki.Phase
		for hour := range 80 {
			if hour < 40 && rng.IntN(12) == 0 {
				ca = authority(t)
			}
			r.Want, leaf.Issuer, r.Arrived = trusting(ca), ca, hour > 50 || rng.IntN(3) > 0
			before, loaded := leaf.Cert, r.Have.Peers
			phase = advance(t, r, leaf, now.Add(time.Duration(hour)*time.Hour))
			if hour > 0 && !bytes.Equal(before, leaf.Cert) && (!r.Arrived || !loaded.Vouches(leaf.Cert)) {
				t.Fatalf("seed %d: the leaf is switched before the members have the new CA", seed)
			}
			history = append(history, written{r.Have.Peers, leaf.Cert})
			for _, then := range history[max(0, hour-overlap+1):] {
				if !then.trust.Vouches(leaf.Cert) || !r.Have.Peers.Vouches(then.cert) {
					t.Fatalf("seed %d: a handshake fails in hour %d", seed, hour)
				}
			}
		}
		if phase != pki.Steady || len(r.Have.Peers) != 1 || !ca.Anchor().Vouches(leaf.Cert) {
			t.Errorf("seed %d ends in phase %d, with %d CAs", seed, phase, len(r.Have.Peers))
		}
	}
}

func TestALeafThatHasRunOutWaitsForNobody(t *testing.T) {
	old, next := authority(t), authority(t)
	leaf := &pki.Leaf{Pair: issue(t, old, pki.Admin(), time.Now()), Profile: pki.Admin(), Issuer: next}
	advance(t, &pki.Rollout{Have: trusting(old), Want: trusting(next), Validity: day, Overlap: time.Hour}, leaf, time.Now().Add(91*day))
	if !next.Anchor().Vouches(leaf.Cert) {
		t.Error("it is not renewed")
	}
}

func TestACAThatIsRenamedIsAnotherCA(t *testing.T) {
	old := authority(t)
	parsed, err := tls.X509KeyPair(old.Cert, old.Key)
	if err != nil {
		t.Fatal(err)
	}
	template := parsed.Leaf
	template.RawSubject, template.Subject.CommonName = nil, "renamed"
	der, err := x509.CreateCertificate(nil, template, template, template.PublicKey, parsed.PrivateKey)
	renamed, loadErr := pki.LoadAuthority(pki.Pair{Cert: pki.Bundle{{Raw: der}}.PEM(), Key: old.Key})
	if err != nil || loadErr != nil {
		t.Fatal(err, loadErr)
	}
	leaf := &pki.Leaf{Pair: issue(t, old, pki.Admin(), time.Now()), Profile: pki.Admin(), Issuer: renamed}
	if phase := advance(t, &pki.Rollout{Have: trusting(old), Want: trusting(renamed), Validity: 90 * day}, leaf, time.Now()); phase != pki.Trusting {
		t.Errorf("the leaf counts as the new CA's, in phase %d", phase)
	}
}

func TestAServerCertificateIsChecked(t *testing.T) {
	ca, other, now := authority(t), authority(t), time.Now()
	profile := pki.Profile{CommonName: "mine", Hosts: []string{name.ClientHost(), "*.etcd.example"}}
	good, names := issue(t, ca, profile, now), []string{name.ClientHost(), "*.etcd.example"}
	for _, tc := range []struct {
		pair  pki.Pair
		ca    []byte
		names []string
		want  string
	}{
		{good, ca.Cert, names, ""},
		{good, nil, names, ""},
		{pki.Pair{}, ca.Cert, names, "failed to find any PEM data"},
		{pki.Pair{Cert: good.Cert, Key: other.Key}, ca.Cert, names, "does not match"},
		{good, other.Cert, names, "unknown authority"},
		{good, ca.Cert, append(names, "192.0.2.1"), "lacks the name 192.0.2.1"},
		{issue(t, ca, profile, now.Add(-91*day)), ca.Cert, names, "expired"},
	} {
		anchors, err := pki.CheckServer(tc.pair, tc.ca, tc.names, now)
		if tc.want != "" {
			if err == nil || !strings.Contains(err.Error(), tc.want) {
				t.Errorf("got %v, want %q", err, tc.want)
			}
			continue
		}
		roots := x509.NewCertPool()
		roots.AppendCertsFromPEM(anchors.PEM())
		if _, unverified := pki.ParseBundle(good.Cert)[0].Verify(x509.VerifyOptions{Roots: roots}); err != nil || unverified != nil {
			t.Errorf("a good one gives %v, and its anchors %v", err, unverified)
		}
	}
}
