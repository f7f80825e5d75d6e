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
	// backdating lets a node whose clock is behind accept a new certificate.
	backdating = time.Hour
)

// Pair is a certificate and its key, in PEM.
type Pair struct{ Cert, Key []byte }

// Profile is what a leaf certificate says.
type Profile struct {
	CommonName string
	Group      string
	// Hosts are the names and addresses under which the holder serves. With none, it can only be a client.
	Hosts []string
}

// Authority is a CA and its key.
type Authority struct {
	Pair
	cert *x509.Certificate
	key  crypto.Signer
}

// NewAuthority makes the pair of a new CA.
func NewAuthority(name string, now time.Time) (Pair, error) {
	return sign(&x509.Certificate{
		Subject:   pkix.Name{CommonName: name, SerialNumber: rand.Text()[:8]}, // so that two in one bundle can be told apart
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

// Anchor is the CA's own certificate, without any above it.
func (a *Authority) Anchor() Bundle { return Bundle{a.cert} }

// Due reports whether the CA is in the last third of its life.
func (a *Authority) Due(now time.Time) bool { return lastPart(a.cert, 3, now) }

// Valid reports whether the CA's life includes now.
func (a *Authority) Valid(now time.Time) bool {
	return !now.Before(a.cert.NotBefore) && now.Before(a.cert.NotAfter)
}

// lastPart reports whether no more than an nth of a certificate's life is left.
func lastPart(cert *x509.Certificate, n time.Duration, now time.Time) bool {
	return cert.NotAfter.Sub(now) <= max(0, lifeOf(cert)/n)
}

// lifeOf leaves out the backdating, unless the certificate is someone else's and too short to have it.
func lifeOf(cert *x509.Certificate) time.Duration {
	life := cert.NotAfter.Sub(cert.NotBefore)
	if life > backdating {
		life -= backdating
	}
	return life
}

// Issue makes a leaf that lives for validity, or as long as the CA does if that is less.
func (a *Authority) Issue(profile Profile, now time.Time, validity time.Duration) (Pair, error) {
	template := &x509.Certificate{
		Subject:   pkix.Name{CommonName: profile.CommonName},
		NotBefore: now.Add(-backdating), NotAfter: slices.MinFunc([]time.Time{now.Add(validity), a.cert.NotAfter}, time.Time.Compare),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	}
	if profile.Group != "" {
		template.Subject.Organization = []string{profile.Group}
	}
	if len(profile.Hosts) > 0 {
		template.ExtKeyUsage = append(template.ExtKeyUsage, x509.ExtKeyUsageServerAuth)
	}
	template.DNSNames, template.IPAddresses = profile.names()
	pair, err := sign(template, a)
	if !issuedBy(a.cert, a.cert) { // it is not a root, so clients need the chain
		pair.Cert = append(pair.Cert, a.Cert...)
	}
	return pair, err
}

func (p Profile) names() (names []string, addresses []net.IP) {
	for _, host := range p.Hosts {
		if address := net.ParseIP(host); address != nil {
			addresses = append(addresses, address)
		} else {
			names = append(names, host)
		}
	}
	return names, addresses
}

func (p Profile) describes(leaf *x509.Certificate) bool {
	names, addresses := p.names()
	return leaf.Subject.CommonName == p.CommonName && slices.Equal(leaf.DNSNames, names) && slices.EqualFunc(leaf.IPAddresses, addresses, net.IP.Equal)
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
