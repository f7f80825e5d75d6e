package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/pki"
	"github.com/quorate-io/quorate/internal/remote"
	"github.com/quorate-io/quorate/internal/render"
	"github.com/quorate-io/quorate/internal/wire"
)

// certificateChores returns the chore that issues or renews the cluster's certificates, if one is due.
func (p *pass) certificateChores(now time.Time) []chore {
	name := p.resource.Name
	state := now.Truncate(time.Hour).String()
	for _, secret := range []string{render.AuthorityName(name), render.MembersTLSName(name), render.ClientTLSName(name)} {
		if s := p.secrets[secret]; s != nil {
			state += " " + s.ResourceVersion
		}
	}
	if state == p.memory.certified {
		return nil
	}
	due, err := p.secretsDue(now)
	if err == nil && len(due) == 0 {
		p.memory.certified = state
		return nil
	}
	return []chore{{stageShared, func(ctx context.Context) error {
		for _, secret := range due { // the CA first, so that no leaf is ever without it
			if err := p.applying(secret, p.secrets[secret.Name] != nil)(ctx); err != nil {
				return err
			}
		}
		return err
	}}}
}

func (p *pass) secretsDue(now time.Time) ([]*corev1.Secret, error) {
	ca, err := p.authority(now)
	if err != nil {
		return nil, err
	}
	c := p.renderer()
	var errs []error
	renew := func(secret, certKey, keyKey string, profile pki.Profile) pki.Pair {
		pair, err := ca.Renew(pairIn(p.secrets[secret], certKey, keyKey), profile, now)
		errs = append(errs, err)
		return pair
	}
	members := render.MembersTLSName(p.resource.Name)
	wanted := []*corev1.Secret{c.Authority(ca.Pair), c.MembersTLS(ca.Cert,
		renew(members, wire.PeerCert, wire.PeerKey, pki.Peer(p.name())),
		renew(members, wire.ServerCert, wire.ServerKey, pki.Server(p.name(), p.Domain)),
		renew(members, wire.AdminCert, wire.AdminKey, pki.Admin()))}
	if p.clientTLS() {
		wanted = append(wanted, c.ClientTLS(ca.Cert,
			renew(render.ClientTLSName(p.resource.Name), corev1.TLSCertKey, corev1.TLSPrivateKeyKey, pki.Client(p.name()))))
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(wanted, func(want *corev1.Secret) bool {
		have := p.secrets[want.Name]
		return have != nil && sameDigest(have, want) && equality.Semantic.DeepEqual(have.Data, want.Data)
	}), nil
}

// authority returns the cluster's CA, or a new one if nothing trusts the old. Changing the CA
// under running members would cut them off from each other, so that is left to a person's word.
func (p *pass) authority(now time.Time) (*pki.Authority, error) {
	name, members := render.AuthorityName(p.resource.Name), render.MembersTLSName(p.resource.Name)
	if p.secrets[name] == nil && p.secrets[members] == nil {
		pair, err := pki.NewAuthority("quorate "+p.resource.Name[:min(len(p.resource.Name), 50)], now)
		if err != nil {
			return nil, err
		}
		return pki.LoadAuthority(pair)
	}
	ca, err := pki.LoadAuthority(pairIn(p.secrets[name], corev1.TLSCertKey, corev1.TLSPrivateKeyKey))
	if err != nil {
		return nil, &obstacle{"CAUnusable", fmt.Sprintf("the Secret %s is missing or holds no CA, so certificates cannot be renewed. Restore it. "+
			"Or have a new CA made, which restarts etcd and needs every client to reload: %s", name, p.kubectl("delete secret --ignore-not-found "+name+" "+members))}
	}
	return ca, nil
}

func pairIn(secret *corev1.Secret, certKey, keyKey string) pki.Pair {
	if secret == nil {
		return pki.Pair{}
	}
	return pki.Pair{Cert: secret.Data[certKey], Key: secret.Data[keyKey]}
}

func (o *objects) clientTLS() bool { return o.resource.Spec.TLS.Clients != v1alpha1.Disabled }

// connect returns the client of the cluster's agents, or nil while there has never been a certificate for it.
func (p *pass) connect(ctx context.Context) *remote.Client {
	m, secret := p.memory, p.secrets[render.MembersTLSName(p.resource.Name)]
	if secret == nil || secret.ResourceVersion == m.remoteFrom {
		return m.remote
	}
	config, err := pki.MutualTLS(pairIn(secret, wire.AdminCert, wire.AdminKey), secret.Data[wire.CAFile])
	if err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "the admin certificate is unusable, and is issued again")
		return m.remote
	}
	if m.remote != nil {
		m.remote.Close()
	}
	m.remote, m.remoteFrom = remote.NewClient(p.name(), config), secret.ResourceVersion
	return m.remote
}
