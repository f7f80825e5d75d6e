package controller

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/pki"
	"github.com/quorate-io/quorate/internal/plan"
	"github.com/quorate-io/quorate/internal/remote"
	"github.com/quorate-io/quorate/internal/render"
	"github.com/quorate-io/quorate/internal/wire"
)

const (
	// contactInterval is how often a migration's Secrets are read.
	contactInterval = 3 * time.Second
	// leaveLimit is how long a deleted resource waits for a source that does not answer.
	leaveLimit = 5 * time.Minute
)

// contact is what a migration's Secrets give.
type contact struct {
	address    cluster.SourceAddress
	peerSecret string
	readAt     time.Time
	// versions changes whenever either Secret does.
	versions string

	client     *remote.Source
	clientFlaw error
	host       *pki.Host
	hostFlaw   string
}

// migrationWish is nil once the resource is deleted, which calls the move off.
func (p *pass) migrationWish() *cluster.MigrationWish {
	m, c := p.resource.Spec.Migration, p.memory.contact
	if m == nil || p.resource.DeletionTimestamp != nil {
		return nil
	}
	wish := &cluster.MigrationWish{
		Address:   cluster.SourceAddress{Endpoints: strings.Join(m.Endpoints, ","), ClientSecret: string(m.ClientSecret)},
		CheckOnly: m.CheckOnly, Retire: m.RetireSource, AllowWriteStop: m.AllowWriteStop, PeerFlaw: c.hostFlaw,
	}
	if c.host != nil && c.peerSecret == string(m.PeerSecret) {
		wish.Peering = c.host.Peering
	}
	return wish
}

// surveySource asks a migration's source, at the address in the record, for as long as it has a part to play.
func (p *pass) surveySource(ctx context.Context) *cluster.SourceReport {
	if phase := p.record.MigrationPhase(); !p.record.Migrating() || phase == cluster.Homing || p.record.Migration.Address.Endpoints == "" {
		return nil
	}
	p.readContact(ctx)
	if c := p.memory.contact; c.clientFlaw != nil {
		return &cluster.SourceReport{Troubles: []cluster.Trouble{{
			Kind: cluster.SourceRefuses, Message: fmt.Sprintf("the Secret %s, of migration.clientSecret, cannot be used: %v", c.address.ClientSecret, c.clientFlaw),
		}}}
	}
	return p.memory.contact.client.Survey(ctx)
}

func (p *pass) readContact(ctx context.Context) {
	last, c := p.memory.contact, contact{address: p.record.Migration.Address, readAt: time.Now()}
	if m := p.resource.Spec.Migration; m != nil {
		c.peerSecret = string(m.PeerSecret)
	}
	if c.address == last.address && c.peerSecret == last.peerSecret && time.Since(last.readAt) < contactInterval {
		return
	}
	clients, clientErr := p.userSecret(ctx, c.address.ClientSecret)
	peers, peerErr := p.userSecret(ctx, c.peerSecret)
	c.versions = clients.ResourceVersion + " " + peers.ResourceVersion
	switch {
	case c.address == last.address && last.client != nil && (clientErr != nil || c.versions == last.versions):
		c.client = last.client // its Secret may be deleted together with the resource
	case clientErr != nil:
		c.clientFlaw = clientErr
	default:
		c.client, c.clientFlaw = remote.NewSource(p.name(), c.address.Endpoints, func(key string) []byte { return clients.Data[key] })
	}
	if peerErr == nil && c.peerSecret != "" {
		c.host, peerErr = pki.LoadHost(p.name(), pairIn(peers, corev1.TLSCertKey, corev1.TLSPrivateKeyKey), peers.Data[wire.CAFile], c.readAt)
	}
	if peerErr != nil {
		c.hostFlaw = fmt.Sprintf("the Secret %s, of migration.peerSecret, cannot be used: %v", c.peerSecret, peerErr)
	}
	p.memory.contact = c
}

// guest returns what members show to their peers in place of their own certificate. From Homing on it is that very one,
// until the last pod that reads these files is gone.
func (p *pass) guest(members *corev1.Secret, own pki.Pair, ownCAs pki.Bundle, now time.Time) (guest pki.Guest, err error) {
	if !p.record.Peering().SourceTLS() && !p.hasGuestPod() {
		return guest, nil
	}
	if members != nil {
		guest = pki.Guest{
			Server: pairIn(members, wire.GuestCert, wire.GuestKey), Caller: pairIn(members, wire.GuestCallerCert, wire.GuestCallerKey),
			Trust: pki.ParseBundle(members.Data[wire.GuestCAFile]),
		}
	}
	if p.record.MigrationPhase() == cluster.Checking && p.memory.contact.host != nil {
		guest.Trust = nil // a CA that was named by mistake is not kept
	}
	guest.Trust = guest.Trust.With(ownCAs)
	switch host := p.memory.contact.host; {
	case !p.record.Migrating() || p.record.MigrationPhase() == cluster.Homing:
		guest.Server, guest.Caller = own, own
	case host != nil && host.Peering == p.record.Peering():
		return host.Welcome(p.name(), guest, now, p.resource.Spec.TLS.Validity.Duration)
	}
	return guest, nil
}

func (o *objects) hasGuestPod() bool {
	for _, pod := range o.pods {
		if cluster.Peering(pod.Annotations[render.AnnotationPeering]).SourceTLS() {
			return true
		}
	}
	for _, set := range o.sets {
		if cluster.Peering(set.Spec.Template.Annotations[render.AnnotationPeering]).SourceTLS() {
			return true
		}
	}
	return false
}

func (o *objects) hasSourceCertificate() bool {
	secret := o.secrets[render.MembersTLSName(o.resource.Name)]
	return secret != nil && len(secret.Data[wire.GuestCert]) > 0 && !bytes.Equal(secret.Data[wire.GuestCert], secret.Data[wire.PeerCert])
}

// tetherChores keep the finalizer on for as long as a deletion has a move to undo. No step is taken without it.
func (p *pass) tetherChores() []chore {
	wanted := p.record.MigrationPhase().Revocable()
	if wanted == tethered(p.resource) {
		return nil
	}
	return []chore{{stageBudget, func(ctx context.Context) error {
		return setFinalizer(ctx, p.client, p.resource, v1alpha1.FinalizerMigration, wanted)
	}}}
}

// untether makes a pass for a deleted resource, and lets it go once the source is as it was.
func (p *pass) untether(ctx context.Context) error {
	result, err := p.run(ctx)
	if err != nil {
		return err
	}
	switch phase := p.record.MigrationPhase(); {
	case phase == cluster.CalledOff:
		if err := p.erase(ctx); err != nil {
			return err
		}
	case !result.blind && !phase.Revocable():
	case time.Since(p.resource.DeletionTimestamp.Time) < leaveLimit:
		return p.report(ctx, result)
	default:
		p.announce(corev1.EventTypeWarning, "LeftInSource", "the migration could not be undone: "+result.Message+
			". The source may still list our members: see etcdctl member list")
	}
	return setFinalizer(ctx, p.client, p.resource, v1alpha1.FinalizerMigration, false)
}

// inheriting is applying, for a Service that the resource's own owner may have made for a migration's source.
// Such a one stays the source's until it is inherited, and so outlives a move that is called off.
func (p *pass) inheriting(want *corev1.Service, fate plan.Fate) func(context.Context) error {
	return func(ctx context.Context) error {
		var have corev1.Service
		if err := p.live.Get(ctx, client.ObjectKeyFromObject(want), &have); err != nil && !apierrors.IsNotFound(err) {
			return err
		}
		ours, its := metav1.GetControllerOf(p.resource), metav1.GetControllerOf(&have)
		if ours == nil || its == nil || ours.UID != its.UID {
			return p.applying(want, false)(ctx)
		}
		next := have.DeepCopy()
		switch fate {
		case plan.Untouched:
		case plan.Shut:
			next.Spec.Selector = labels.Merge(have.Spec.Selector, labels.Set{render.SelectsNoPod: render.NotYet})
		case plan.Reopened:
			delete(next.Spec.Selector, render.SelectsNoPod)
		case plan.Inherited:
			next.OwnerReferences = want.OwnerReferences
		}
		if equality.Semantic.DeepEqual(next, &have) {
			return nil
		}
		if err := p.client.Patch(ctx, next, client.MergeFromWithOptions(&have, client.MergeFromWithOptimisticLock{})); err != nil || fate != plan.Inherited {
			return err
		}
		return p.applying(want, true)(ctx)
	}
}

// migrated gives no reason for a cluster that has nothing to do with a migration.
func (p *pass) migrated(d plan.Decision) (state metav1.ConditionStatus, reason, message string) {
	switch m := p.record.Migration; {
	case m == nil && p.resource.Spec.Migration == nil:
		return "", "", ""
	case m == nil:
		return metav1.ConditionFalse, "ClusterExisted", "spec.migration is not applied, since the cluster has data of its own"
	case m.Phase == cluster.Migrated:
		return metav1.ConditionTrue, string(m.Phase), "the source is taken over, and spec.migration can be taken out"
	case d.Outlook == plan.Resting && d.Reason != "Paused":
		return metav1.ConditionFalse, d.Reason, d.Message
	case d.Summary.SourceVoters > 0:
		return metav1.ConditionFalse, string(m.Phase), fmt.Sprintf("the source has %d voters, and %d of ours vote", d.Summary.SourceVoters, d.Summary.Voters)
	default:
		return metav1.ConditionFalse, string(m.Phase), "the condition Ready says what is being done"
	}
}

func tethered(resource *v1alpha1.EtcdCluster) bool {
	return controllerutil.ContainsFinalizer(resource, v1alpha1.FinalizerMigration)
}
