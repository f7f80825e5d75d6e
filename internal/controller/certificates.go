package controller

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/pki"
	"github.com/quorate-io/quorate/internal/render"
	"github.com/quorate-io/quorate/internal/wire"
)

// certification is how the certificates stood when they were last looked at.
type certification struct {
	// of sums up all that they were then found good for, or is empty.
	of    string
	phase pki.Phase
	// next is the earliest time for a change of CAs to move on.
	next time.Time
}

// certificateChores returns those that issue, renew and rotate certificates. None needs a running etcd.
func (p *pass) certificateChores(arrived bool, now time.Time) []chore {
	inputs := fmt.Sprint(now.Truncate(min(p.resource.Spec.TLS.Validity.Duration/60, time.Minute)), p.resource.Generation, p.memory.supplied.versions, p.guarded(),
		p.record.MigrationPhase(), p.record.Peering(), p.memory.contact.versions, p.hasGuestPod())
	for _, name := range slices.Sorted(maps.Keys(p.secrets)) {
		inputs += " " + p.secrets[name].ResourceVersion
	}
	for _, user := range p.sortedUsers() {
		inputs += fmt.Sprint(" ", user.UID, user.Generation)
	}
	if inputs == p.memory.certification.of {
		return nil
	}
	own, users, err := p.secretsWanted(arrived, now)
	own, users = slices.DeleteFunc(own, p.written), slices.DeleteFunc(users, p.written)
	if err == nil && len(own)+len(users) == 0 {
		if p.memory.certification.phase == pki.Steady {
			p.memory.certification.of = inputs
		}
		return nil
	}
	return []chore{{stageShared, func(ctx context.Context) error {
		for _, secret := range own { // the CA first, so that no leaf is ever without it
			err := p.applying(secret, p.secrets[secret.Name] != nil)(ctx)
			if o, ok := errors.AsType[*obstacle](err); ok && o.reason == nameTaken && p.mayLack(secret) {
				p.memory.clientSecretTaken = true
			} else if err != nil {
				return err
			}
		}
		for _, secret := range users {
			p.writeUserSecret(ctx, secret)
		}
		return err
	}}}
}

// mayLack reports whether a Secret is the clients', who have certificates from a CA of their own, perhaps under this very name.
func (p *pass) mayLack(secret *corev1.Secret) bool {
	return secret.Name == render.ClientTLSName(p.resource.Name) && p.resource.Spec.TLS.ClientCASecret != ""
}

func (p *pass) written(want *corev1.Secret) bool {
	have := p.secrets[want.Name]
	if have == nil {
		return p.memory.clientSecretTaken && p.mayLack(want)
	}
	return sameDigest(have, want) && equality.Semantic.DeepEqual(have.Data, want.Data)
}

// secretsWanted returns the cluster's own Secrets, and its users'.
func (p *pass) secretsWanted(arrived bool, now time.Time) (own, users []*corev1.Secret, err error) {
	wish, supplied, members := p.resource.Spec.TLS, p.memory.supplied, p.secrets[render.MembersTLSName(p.resource.Name)]
	if supplied.flaw != nil && members == nil && !p.record.Admitted {
		return nil, nil, supplied.flaw
	}
	ca, err := p.authority(now)
	if err != nil {
		return nil, nil, err
	}
	rollout := p.rollout(ca, members)
	rollout.Arrived = arrived

	// While one of the user's Secrets cannot be used, the cluster's own CA only replaces what has run out.
	issuer, noIssuer := cmp.Or(supplied.issuer, ca), wish.CASecret != "" && supplied.issuer == nil
	peer := &pki.Leaf{Pair: pairIn(members, wire.PeerCert, wire.PeerKey), Profile: pki.Peer(p.name()), Issuer: ca}
	admin := &pki.Leaf{Pair: pairIn(members, wire.AdminCert, wire.AdminKey), Profile: pki.Admin(), Issuer: ca}
	server := &pki.Leaf{
		Pair: pairIn(members, wire.ServerCert, wire.ServerKey), Profile: pki.Server(p.name(), p.Domain, wish.ExtraNames...),
		Issuer: issuer, Given: supplied.server, Stopgap: supplied.server == nil && (noIssuer || wish.ServerSecret != ""),
	}
	leaves, holders := []*pki.Leaf{peer, admin, server}, p.holders()
	for _, h := range holders {
		h.leaf = &pki.Leaf{Profile: pki.Profile{CommonName: h.commonName}, Issuer: issuer, Stopgap: noIssuer}
		if wish.Clients == v1alpha1.Mutual {
			h.leaf.Pair, leaves = pairIn(p.secrets[h.secret], corev1.TLSCertKey, corev1.TLSPrivateKeyKey), append(leaves, h.leaf)
		}
	}
	if server.Stopgap {
		rollout.Want.Servers = nil // clients are told of the stand-in only once it is used
	}
	phase, err := rollout.Advance(leaves, now.Truncate(time.Second))
	if err != nil {
		return nil, nil, err
	}
	if server.Stopgap && issuer.Anchor().Vouches(server.Cert) {
		rollout.Have.Servers = rollout.Have.Servers.With(issuer.Anchor())
	}
	p.memory.certification = certification{phase: phase, next: rollout.Moved.Add(rollout.Overlap)}

	guest, err := p.guest(members, peer.Pair, rollout.Have.Peers, now)
	if err != nil {
		return nil, nil, err
	}
	c := p.renderer()
	own = []*corev1.Secret{c.Authority(ca.Pair), c.MembersTLS(rollout.Have, rollout.Moved, peer.Pair, server.Pair, admin.Pair, guest)}
	for _, h := range holders {
		credentials := render.Credentials{Pair: h.leaf.Pair, Username: h.username}
		if wish.Clients != v1alpha1.Disabled {
			credentials.Servers = rollout.Have.Servers
		}
		if h.needsPassword {
			credentials.Password = cmp.Or(p.passwordOf(h), rand.Text())
		}
		if h.user != nil {
			users = append(users, c.UserSecret(h.user, credentials))
		} else if wish.Clients != v1alpha1.Disabled || h.needsPassword {
			own = append(own, c.ClientTLS(credentials))
		}
	}
	return own, users, nil
}

func (p *pass) rollout(ca *pki.Authority, members *corev1.Secret) *pki.Rollout {
	wish, supplied := p.resource.Spec.TLS, p.memory.supplied
	r := &pki.Rollout{
		Want:     pki.Trust{Peers: ca.Anchor(), Clients: ca.Anchor().With(supplied.clientCAs), Servers: ca.Anchor()},
		Partial:  supplied.flaw != nil,
		Validity: wish.Validity.Duration, Overlap: min(wish.Overlap.Duration, wish.Validity.Duration/6),
	}
	if supplied.issuer != nil {
		r.Want.Clients, r.Want.Servers = r.Want.Clients.With(supplied.issuer.Anchor()), supplied.issuerCAs
	}
	if supplied.server != nil {
		r.Want.Servers = supplied.serverCAs
	}
	if members != nil {
		bundle := func(file string) pki.Bundle { return pki.ParseBundle(members.Data[file]) }
		r.Have = pki.Trust{Peers: bundle(wire.CAFile), Clients: bundle(wire.ClientCAFile), Servers: bundle(wire.ServerCAFile)}
		r.Moved, _ = time.Parse(time.RFC3339, members.Annotations[render.AnnotationMoved]) // with none, it is long ago
	}
	return r
}

// authority returns the cluster's CA, or a new one if that is missing, due or asked for. The rollout sees to the rest.
func (p *pass) authority(now time.Time) (*pki.Authority, error) {
	name := render.AuthorityName(p.resource.Name)
	if secret := p.secrets[name]; secret != nil {
		ca, err := pki.LoadAuthority(pairIn(secret, corev1.TLSCertKey, corev1.TLSPrivateKeyKey))
		if err != nil {
			return nil, &obstacle{"CAUnusable", fmt.Sprintf("the Secret %s holds no CA, so certificates cannot be renewed. "+
				"Restore it, or have a new CA rolled out: %s", name, p.kubectl("delete secret "+name))}
		}
		if !ca.Due(now) && number(secret.Annotations[render.AnnotationGeneration]) >= int(p.resource.Spec.TLS.CAGeneration) {
			return ca, nil
		}
	}
	pair, err := pki.NewAuthority("quorate "+p.resource.Name[:min(len(p.resource.Name), 50)], now)
	if err != nil {
		return nil, err
	}
	return pki.LoadAuthority(pair)
}

func pairIn(secret *corev1.Secret, certKey, keyKey string) pki.Pair {
	if secret == nil {
		return pki.Pair{}
	}
	return pki.Pair{Cert: secret.Data[certKey], Key: secret.Data[keyKey]}
}

// The reasons of the condition Certified while it is true.
const (
	certificatesCurrent = v1alpha1.ReasonCurrent
	trustingNewCA       = "TrustingNewCA"
	droppingOldCA       = "DroppingOldCA"
)

func (p *pass) certified() (state metav1.ConditionStatus, reason, message string) {
	c, secret := p.memory.certification, render.ClientTLSName(p.resource.Name)
	switch next := c.next.UTC().Format(time.RFC3339); {
	case p.memory.supplied.flaw != nil:
		return metav1.ConditionFalse, p.memory.supplied.flaw.reason, p.memory.supplied.flaw.message
	case c.phase == pki.Trusting:
		return metav1.ConditionTrue, trustingNewCA, fmt.Sprintf("a new CA is in the bundle. Clients must have read ca.crt of %s again by %s", secret, next)
	case c.phase == pki.Switched:
		return metav1.ConditionTrue, droppingOldCA, fmt.Sprintf("certificates are of the new CA. Clients must have read theirs again by %s, when the old CA is dropped", next)
	}
	return metav1.ConditionTrue, certificatesCurrent, "the certificates are current"
}
