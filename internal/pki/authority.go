// Package pki issues a cluster's certificates from its own CA.
package pki

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"slices"
	"time"
)

const (
	authorityValidity = 10 * 365 * 24 * time.Hour
	leafValidity      = 90 * 24 * time.Hour
	// backdating lets a node whose clock is behind accept a new certificate.
	backdating = time.Hour
)

// Pair is a certificate and its key, in PEM.
type Pair struct{ Cert, Key []byte }

// Profile is what a leaf certificate says.
type Profile struct {
	CommonName string
	Group      string
	// Hosts are the names under which the holder serves. With none, it can only be a client.
	Hosts []string
	// Loopback adds the addresses under which the holder serves its own pod.
	Loopback bool
}

// Authority is a cluster's CA.
type Authority struct {
	Pair
	cert *x509.Certificate
	key  crypto.Signer
}

// NewAuthority makes the pair of a new CA.
func NewAuthority(name string, now time.Time) (Pair, error) {
	return sign(&x509.Certificate{
		Subject:   pkix.Name{CommonName: name},
		NotBefore: now.Add(-backdating), NotAfter: now.Add(authorityValidity),
		IsCA: true, BasicConstraintsValid: true, MaxPathLenZero: true,
		KeyUsage: x509.KeyUsageCertSign,
	}, nil)
}

// LoadAuthority opens a CA's pair.
func LoadAuthority(pair Pair) (*Authority, error) {
	parsed, err := tls.X509KeyPair(pair.Cert, pair.Key)
	if err != nil {
		return nil, err
	}
	key, ok := parsed.PrivateKey.(crypto.Signer)
	if !ok || !parsed.Leaf.IsCA {
		return nil, errors.New("the certificate is not that of a CA")
	}
	return &Authority{Pair: pair, cert: parsed.Leaf, key: key}, nil
}

// Renew returns current if it is this CA's, fits the profile and has a third of its life left, and otherwise a new leaf.
func (a *Authority) Renew(current Pair, profile Profile, now time.Time) (Pair, error) {
	if a.holds(current, profile, now) {
		return current, nil
	}
	template := &x509.Certificate{
		Subject:   pkix.Name{CommonName: profile.CommonName},
		NotBefore: now.Add(-backdating), NotAfter: now.Add(leafValidity),
		DNSNames:    profile.Hosts,
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	}
	if profile.Group != "" {
		template.Subject.Organization = []string{profile.Group}
	}
	if len(profile.Hosts) > 0 {
		template.ExtKeyUsage = append(template.ExtKeyUsage, x509.ExtKeyUsageServerAuth)
	}
	if profile.Loopback {
		template.IPAddresses = []net.IP{net.IPv4(127, 0, 0, 1), net.IPv6loopback}
	}
	return sign(template, a)
}

func (a *Authority) holds(pair Pair, profile Profile, now time.Time) bool {
	parsed, err := tls.X509KeyPair(pair.Cert, pair.Key)
	if err != nil {
		return false
	}
	leaf := parsed.Leaf
	return leaf.Subject.CommonName == profile.CommonName && slices.Equal(leaf.DNSNames, profile.Hosts) &&
		now.Add(leafValidity/3).Before(leaf.NotAfter) && leaf.CheckSignatureFrom(a.cert) == nil
}

// sign gives the template a new key, and signs it by the issuer or, with none, by itself.
func sign(template *x509.Certificate, issuer *Authority) (Pair, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return Pair{}, err
	}
	if issuer == nil {
		issuer = &Authority{cert: template, key: key}
	}
	cert, err := x509.CreateCertificate(rand.Reader, template, issuer.cert, key.Public(), issuer.key)
	if err != nil {
		return Pair{}, err
	}
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return Pair{}, err
	}
	return Pair{
		Cert: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert}),
		Key:  pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}),
	}, nil
}

// MutualTLS is the configuration of a client, or of a server, that presents pair and trusts only the CA.
func MutualTLS(pair Pair, caCert []byte) (*tls.Config, error) {
	own, err := tls.X509KeyPair(pair.Cert, pair.Key)
	if err != nil {
		return nil, err
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(caCert) {
		return nil, errors.New("the CA bundle holds no certificate")
	}
	return &tls.Config{
		Certificates: []tls.Certificate{own},
		RootCAs:      pool, ClientCAs: pool, ClientAuth: tls.RequireAndVerifyClientCert,
		MinVersion: tls.VersionTLS12,
	}, nil
}
