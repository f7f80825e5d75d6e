package controller

import (
	"context"
	"reflect"
	"slices"
	"time"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"google.golang.org/grpc/status"
	corev1 "k8s.io/api/core/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/access"
	"github.com/quorate-io/quorate/internal/cluster"
)

const (
	// guardInterval is how soon a user that was deleted by hand, or auth that was turned off, is put back.
	guardInterval = time.Minute
	guardRetry    = 2 * time.Second
	guardTimeout  = 5 * time.Second
)

// guard is how one cluster's users and roles were last brought to a wish. A failure leaves the wish that came before.
type guard struct {
	wish    access.Wish
	taken   []string
	at      time.Time
	failure string
}

func (g guard) has(user access.User) bool {
	return slices.ContainsFunc(g.wish.Users, func(u access.User) bool { return reflect.DeepEqual(u, user) })
}

func (g guard) due(wish access.Wish) bool {
	if g.failure != "" {
		return time.Since(g.at) > guardRetry
	}
	return g.at.IsZero() || !reflect.DeepEqual(g.wish, wish) || wish.Enabled && time.Since(g.at) > guardInterval
}

// mayGuard is false while the users are a migration's source's too.
func (p *pass) mayGuard() bool {
	return p.record != nil && !p.resource.Spec.Paused && p.record.Peering() == cluster.OwnPeers
}

// guarded reports whether auth is known to be on in the cluster that serves.
func (p *pass) guarded() bool { return p.memory.guards[p.record.ClusterID].wish.Enabled }

func (o *objects) accountOf(h *holder) access.User {
	account := access.User{Name: h.username, Password: o.passwordOf(h), Root: h.user == nil}
	if h.user != nil {
		account.Read, account.Write = h.user.Spec.Read, h.user.Spec.ReadWrite
	}
	return account
}

// accessWish is not ready while the owner has no password yet, without which auth would lock it out.
func (p *pass) accessWish() (wish access.Wish, ready bool) {
	if wish.Enabled = p.resource.Spec.Auth.Enabled; !wish.Enabled {
		return wish, true
	}
	holders := p.holders()[:1]
	for _, user := range p.sortedUsers() {
		if h := p.holderOf(user); p.flawOf(h) == nil {
			holders = append(holders, h)
		}
	}
	for _, h := range holders {
		if account := p.accountOf(h); account.Password != "" || !h.needsPassword {
			wish.Users = append(wish.Users, account)
		} else if h.user == nil {
			return wish, false
		}
	}
	return wish, true
}

// keepGuard brings users and roles to the spec, in the cluster and in its next epoch. No step depends on the order
// of that, so it is not the planner's, which is only told whether clients may be let in.
func (p *pass) keepGuard(ctx context.Context) {
	if !p.mayGuard() {
		return
	}
	wish, ready := p.accessWish()
	guards := map[cluster.ID]guard{}
	for _, id := range p.clusterIDs() {
		g := p.memory.guards[id]
		if via := p.servingMember(id); ready && via != "" && g.due(wish) {
			outcome, err := p.syncAccess(ctx, via, wish)
			for _, change := range outcome.Changes {
				p.announce(corev1.EventTypeNormal, "AccessChanged", change)
				p.logAction(ctx, "Access", "AccessChanged", change, nil)
			}
			if g.at, g.failure = time.Now(), status.Convert(err).Message(); err == nil {
				g.wish, g.taken = wish, outcome.Taken
			} else {
				p.logAction(ctx, "Access", "SettingUpAuth", "bringing etcd's users to the spec", err)
			}
		}
		guards[id] = g
	}
	p.memory.guards = guards
}

func (p *pass) syncAccess(ctx context.Context, via string, wish access.Wish) (access.Outcome, error) {
	conn, err := p.etcd(via).Dial()
	if err != nil {
		return access.Outcome{}, err
	}
	defer conn.Close() //nolint:errcheck // the calls' outcome is what counts
	ctx, cancel := context.WithTimeout(ctx, guardTimeout)
	defer cancel()
	return access.Sync(ctx, pb.NewAuthClient(conn), wish)
}

func (o *objects) clusterIDs() []cluster.ID {
	if u := o.record.Succession; u != nil {
		return []cluster.ID{o.record.ClusterID, u.Next.ClusterID}
	}
	return []cluster.ID{o.record.ClusterID}
}

// servingMember returns a voter of a cluster that has just read through quorum, or nothing.
func (o *objects) servingMember(id cluster.ID) string {
	for _, pod := range o.pods {
		if r := o.reports[pod.UID]; r != nil && r.Etcd != nil && len(r.Etcd.Peers) > 0 && r.Disk.Identity.ClusterID == id {
			return pod.Labels[v1alpha1.LabelMember]
		}
	}
	return ""
}

func (p *pass) unguarded() (ids []cluster.ID, failure string) {
	if !p.mayGuard() {
		return nil, ""
	}
	wish, _ := p.accessWish()
	for _, id := range p.clusterIDs() {
		// A change that fails may be a revocation.
		if g := p.memory.guards[id]; wish.Enabled && !g.wish.Enabled || g.failure != "" && !reflect.DeepEqual(g.wish, wish) {
			ids, failure = append(ids, id), g.failure
		}
	}
	return ids, failure
}
