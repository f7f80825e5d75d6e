package controller

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/pki"
	"github.com/quorate-io/quorate/internal/plan"
	"github.com/quorate-io/quorate/internal/render"
)

// holder is someone who gets a Secret: the cluster's owner, or an EtcdUser.
type holder struct {
	user                         *v1alpha1.EtcdUser
	secret, username, commonName string
	needsPassword                bool
	leaf                         *pki.Leaf
}

func (o *objects) sortedUsers() []*v1alpha1.EtcdUser {
	return slices.SortedFunc(maps.Values(o.users), func(a, b *v1alpha1.EtcdUser) int { return cmp.Compare(a.Name, b.Name) })
}

// holders leaves out a user's first credentials until auth is on: until then, any certificate opens every key.
func (p *pass) holders() []*holder {
	spec, owner := p.resource.Spec, pki.Client(p.name()).CommonName
	holders := []*holder{{
		secret: render.ClientTLSName(p.resource.Name), username: owner, commonName: owner,
		needsPassword: spec.Auth.Enabled && spec.TLS.Clients != v1alpha1.Mutual,
	}}
	for _, user := range p.sortedUsers() {
		if h := p.holderOf(user); p.flawOf(h) == nil && (p.secrets[h.secret] != nil || p.guarded()) {
			holders = append(holders, h)
		}
	}
	return holders
}

// holderOf puts a part of the UID into the certificate's name, so that a user made anew does not bring a revoked certificate back.
func (o *objects) holderOf(user *v1alpha1.EtcdUser) *holder {
	h := &holder{user: user, secret: render.UserSecretName(user.Name), commonName: fmt.Sprintf("%s:%.8s", user.Name, user.UID)}
	h.needsPassword = user.Spec.Credential == v1alpha1.Password || user.Spec.Credential == "" && o.resource.Spec.TLS.Clients != v1alpha1.Mutual
	if h.username = h.commonName; h.needsPassword {
		h.username = user.Name
	}
	return h
}

func (o *objects) passwordOf(h *holder) string {
	if secret := o.secrets[h.secret]; secret != nil && h.needsPassword {
		return string(secret.Data[corev1.BasicAuthPasswordKey])
	}
	return ""
}

// flawOf returns why an EtcdUser gets no credentials, or nil.
func (p *pass) flawOf(h *holder) *obstacle {
	edit := p.kubectl("edit etcdclusters.quorate.io " + p.resource.Name)
	switch secret, refused := p.secrets[h.secret], p.memory.refusedSecrets[h.secret]; {
	case !p.resource.Spec.Auth.Enabled:
		return &obstacle{"AuthDisabled", "without auth.enabled, every client has every key. Set it: " + edit}
	case !h.needsPassword && p.resource.Spec.TLS.Clients != v1alpha1.Mutual:
		return &obstacle{"NeedsMutualTLS", "the cluster asks clients for no certificate. Set credential to Password: " + p.kubectl("edit etcdusers.quorate.io "+h.user.Name)}
	case secret != nil && !metav1.IsControlledBy(secret, h.user):
		return &obstacle{"NameTaken", fmt.Sprintf("the Secret %s is not this user's. If nothing needs it, run: %s", h.secret, p.kubectl("delete secret "+h.secret))}
	case secret == nil && time.Now().Before(refused.until):
		return &obstacle{"SecretRefused", refused.cause}
	}
	return nil
}

// writeUserSecret keeps a failure to the user's own status, so that no tenant can stall the cluster.
func (p *pass) writeUserSecret(ctx context.Context, secret *corev1.Secret) {
	if blocked, ok := errors.AsType[*obstacle](p.applying(secret, p.secrets[secret.Name] != nil)(ctx)); ok {
		p.memory.refusedSecrets[secret.Name] = refusal{cause: blocked.message, until: time.Now().Add(time.Minute)}
	}
}

func (p *pass) reportUsers(ctx context.Context, result outcome) error {
	if result.blind || p.record == nil {
		return nil
	}
	var errs []error
	g := p.memory.guards[p.record.ClusterID]
	for _, user := range p.users {
		h := p.holderOf(user)
		status, now := v1alpha1.EtcdUserStatus{Username: h.username}, progress{plan.Working, "Waiting", cmp.Or(g.failure, "waiting for the cluster to take the user")}
		switch flaw := p.flawOf(h); {
		case flaw != nil:
			now = progress{plan.Stalled, flaw.reason, flaw.message}
		case slices.Contains(g.taken, h.username):
			now = progress{plan.Stalled, "NameTaken", fmt.Sprintf("etcd has a user %s that was made by hand, and is left alone. "+
				"Choose another name, or run: etcdctl user delete %[1]s", h.username)}
		case user.Status.Secret == "" && p.memory.certification.phase == pki.Trusting && (result.Upkeep == nil || !result.Upkeep.Certified):
			now.message = "waiting for the members to read the new CA"
		case g.wish.Enabled && p.secrets[h.secret] != nil && g.has(p.accountOf(h)):
			status.Secret, now = h.secret, progress{plan.Settled, "Ready", "the credentials are in the Secret " + h.secret}
		case g.at.IsZero() && user.Status.Secret != "" && user.Status.ObservedGeneration == user.Generation:
			continue // the operator has just started, and the cluster has yet to answer
		}
		errs = append(errs, writeUserStatus(ctx, p.client, user, status, now))
	}
	return errors.Join(errs...)
}

func writeUserStatus(ctx context.Context, c client.Client, stored *v1alpha1.EtcdUser, status v1alpha1.EtcdUserStatus, now progress) error {
	user := stored.DeepCopy()
	status.ObservedGeneration, status.Conditions = user.Generation, user.Status.Conditions
	setOutlook(conditionSetter(&status.Conditions, user.Generation), now.outlook, now.reason, now.message)
	if user.Status = status; equality.Semantic.DeepEqual(status, stored.Status) {
		return nil
	}
	return c.Status().Patch(ctx, user, client.MergeFromWithOptions(stored, client.MergeFromWithOptimisticLock{}))
}
