package pki

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Bundle is a list of certificates, such as those that someone trusts.
type Bundle []*x509.Certificate

// ParseBundle reads the certificates in PEM, and passes over all else.
func ParseBundle(text []byte) (b Bundle) {
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		if cert, err := x509.ParseCertificate(block.Bytes); err == nil {
			b = append(b, cert)
		}
	}
	return b
}

// PEM encodes the bundle.
func (b Bundle) PEM() (text []byte) {
	for _, cert := range b {
		text = append(text, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert.Raw})...)
	}
	return text
}

// With adds the certificates that b lacks.
func (b Bundle) With(more Bundle) Bundle {
	b = slices.Clone(b)
	for _, cert := range more {
		if !slices.ContainsFunc(b, cert.Equal) {
			b = append(b, cert)
		}
	}
	return b
}

// Vouches reports whether a chain in PEM leads to the bundle, whatever its names, uses and dates.
func (b Bundle) Vouches(chain []byte) bool {
	return slices.ContainsFunc(ParseBundle(chain), func(cert *x509.Certificate) bool {
		return slices.ContainsFunc(b, func(anchor *x509.Certificate) bool {
			return cert.Equal(anchor) || issuedBy(cert, anchor)
		})
	})
}

// issuedBy goes by name too, as a handshake does: a CA can be renamed and keep its key.
func issuedBy(cert, ca *x509.Certificate) bool {
	return bytes.Equal(cert.RawIssuer, ca.RawSubject) && cert.CheckSignatureFrom(ca) == nil
}

func (b Bundle) pool() *x509.CertPool {
	pool := x509.NewCertPool()
	for _, cert := range b {
		pool.AddCert(cert)
	}
	return pool
}

// Life is when the first certificate of a chain in PEM was issued and when it ends, or zero if there is none.
func Life(chain []byte) (from, until time.Time) {
	if certs := ParseBundle(chain); len(certs) > 0 {
		return certs[0].NotAfter.Add(-lifeOf(certs[0])), certs[0].NotAfter
	}
	return from, until
}

// CheckServer says why a user's certificate cannot serve under the names, or returns what clients must trust for it:
// the CAs that came with it or, if none did, the top of its own chain.
func CheckServer(pair Pair, caCerts []byte, names []string, now time.Time) (Bundle, error) {
	if _, err := tls.X509KeyPair(pair.Cert, pair.Key); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "tls: "))
	}
	chain, anchors := ParseBundle(pair.Cert), ParseBundle(caCerts)
	if len(anchors) == 0 {
		anchors = chain[len(chain)-1:]
	}
	for _, name := range names {
		if chain[0].VerifyHostname(strings.Replace(name, "*", "any", 1)) != nil {
			return nil, fmt.Errorf("its certificate lacks the name %s", name)
		}
	}
	_, err := chain[0].Verify(x509.VerifyOptions{Roots: anchors.pool(), Intermediates: chain[1:].pool(), CurrentTime: now})
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
		// x509 would name the present time, which would change the status with every pass.
		return nil, fmt.Errorf("it has expired or is not valid yet: it is good from %s to %s", invalid.Cert.NotBefore.Format(time.RFC3339), invalid.Cert.NotAfter.Format(time.RFC3339))
	}
	return anchors, err
}
