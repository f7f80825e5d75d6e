package controller

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/pki"
	"github.com/quorate-io/quorate/internal/wire"
)

// suppliedInterval is how often the user's Secrets are read. They are not watched, which would take every Secret into memory.
const suppliedInterval = 10 * time.Second

// supplied is what the Secrets under spec.tls hold. A part is empty if it is not asked for, or cannot be used.
type supplied struct {
	generation int64
	readAt     time.Time
	// versions changes whenever any of it does.
	versions string

	server                          *pki.Pair
	issuer                          *pki.Authority
	serverCAs, issuerCAs, clientCAs pki.Bundle
	flaw                            *obstacle
}

func (p *pass) readSupplied(ctx context.Context) error {
	last, interval := p.memory.supplied, suppliedInterval
	if last.flaw != nil {
		interval /= 5 // someone may be mending it
	}
	if last.generation == p.resource.Generation && time.Since(last.readAt) < interval {
		return nil
	}
	wish, s := p.resource.Spec.TLS, supplied{generation: p.resource.Generation, readAt: time.Now()}
	for _, part := range []struct {
		field, reason string
		name          v1alpha1.ObjectName
		take          func(*corev1.Secret) error
	}{
		{"clientCASecret", "ClientCAUnusable", wish.ClientCASecret, s.takeClientCAs},
		{"caSecret", "IssuerUnusable", wish.CASecret, s.takeIssuer},
		{"serverSecret", "ServerCertificateUnusable", wish.ServerSecret, func(secret *corev1.Secret) error {
			return s.takeServer(secret, append([]string{p.name().ClientHost()}, wish.ExtraNames...))
		}},
	} {
		if part.name == "" {
			continue
		}
		secret, err := p.userSecret(ctx, string(part.name))
		if err == nil {
			err = part.take(secret)
		} else if !errors.Is(err, errNoSecret) {
			return err
		}
		if s.versions += fmt.Sprint(secret.ResourceVersion, err); err != nil {
			s.flaw = &obstacle{part.reason, fmt.Sprintf("the Secret %s, of tls.%s, is not rolled out: %v. Mend it, or the spec: %s",
				part.name, part.field, err, p.kubectl("edit etcdclusters.quorate.io "+p.resource.Name))}
		}
	}
	p.memory.supplied = s
	return nil
}

var errNoSecret = errors.New("it does not exist")

// userSecret returns an empty Secret for an empty name, and with an error.
func (p *pass) userSecret(ctx context.Context, name string) (*corev1.Secret, error) {
	secret := &corev1.Secret{}
	if name == "" {
		return secret, nil
	}
	err := p.live.Get(ctx, p.key(name), secret)
	if apierrors.IsNotFound(err) {
		err = errNoSecret
	}
	return secret, err
}

func (s *supplied) takeClientCAs(secret *corev1.Secret) error {
	if s.clientCAs = pki.ParseBundle(secret.Data[wire.CAFile]); len(s.clientCAs) == 0 {
		return errors.New("it has no certificate under ca.crt")
	}
	return nil
}

func (s *supplied) takeIssuer(secret *corev1.Secret) error {
	issuer, err := pki.LoadAuthority(pairIn(secret, corev1.TLSCertKey, corev1.TLSPrivateKeyKey))
	if err != nil {
		return err
	}
	if !issuer.Valid(s.readAt) {
		return errors.New("its CA has expired, or is not valid yet")
	}
	s.issuer, s.issuerCAs = issuer, issuer.Anchor().With(pki.ParseBundle(secret.Data[wire.CAFile]))
	return nil
}

func (s *supplied) takeServer(secret *corev1.Secret, names []string) error {
	pair := pairIn(secret, corev1.TLSCertKey, corev1.TLSPrivateKeyKey)
	anchors, err := pki.CheckServer(pair, secret.Data[wire.CAFile], names, s.readAt)
	if err == nil {
		s.server, s.serverCAs = &pair, anchors
	}
	return err
}
