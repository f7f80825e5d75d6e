package pki

import (
	"crypto/tls"
	"errors"
	"fmt"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/wire"
)

// Guest is what members show to the peers of a source, and whom they trust.
type Guest struct {
	Server, Caller Pair
	Trust          Bundle
}

// Host is what a source's peers trust: their CA with its key, or a certificate from it.
type Host struct {
	Peering cluster.Peering

	issuer *Authority
	leaf   Pair
	trust  Bundle
}

// LoadHost says why a pair cannot stand for the members of a cluster.
func LoadHost(name cluster.Name, pair Pair, caCerts []byte, now time.Time) (*Host, error) {
	if issuer, err := LoadAuthority(pair); err == nil {
		if !issuer.Valid(now) {
			return nil, errors.New("its CA has expired, or is not valid yet")
		}
		return &Host{Peering: cluster.ServicePeers, issuer: issuer, trust: issuer.Anchor().With(ParseBundle(caCerts))}, nil
	}
	if _, err := CheckServer(pair, caCerts, nil, now); err != nil {
		return nil, err
	}
	byService, byPod := name.PeerHost("*"), name.PeerHost("*."+name.Name)
	if trust, err := CheckServer(pair, caCerts, []string{byService}, now); err == nil {
		return &Host{Peering: cluster.ServicePeers, leaf: pair, trust: trust}, nil
	}
	if trust, err := CheckServer(pair, caCerts, []string{byPod}, now); err == nil {
		return &Host{Peering: cluster.PodPeers, leaf: pair, trust: trust}, nil
	}
	return nil, fmt.Errorf("its certificate is no CA's, and has neither the name %s nor %s", byService, byPod)
}

// Welcome returns what members are to have, and keeps what they have while that is good.
func (h *Host) Welcome(name cluster.Name, have Guest, now time.Time, validity time.Duration) (_ Guest, err error) {
	if have.Trust = have.Trust.With(h.trust); h.issuer == nil {
		return Guest{Server: h.leaf, Caller: h.leaf, Trust: have.Trust}, nil
	}
	if current, err := tls.X509KeyPair(have.Server.Cert, have.Server.Key); err == nil && issuedBy(current.Leaf, h.issuer.cert) &&
		(!lastPart(current.Leaf, 3, now) || !current.Leaf.NotAfter.Before(h.issuer.cert.NotAfter)) {
		return have, nil
	}
	if have.Server, err = h.issuer.Issue(Peer(name), now, validity); err != nil {
		return have, err
	}
	// With no name in it, etcd does not hold the caller's address against the certificate.
	have.Caller, err = h.issuer.Issue(Profile{CommonName: wire.PeerName}, now, validity)
	return have, err
}
