package pki

import (
	"crypto/tls"
	"crypto/x509"
	"time"
)

// Trust is who is trusted for what.
type Trust struct{ Peers, Clients, Servers Bundle }

func (t Trust) with(more Trust) Trust {
	return Trust{t.Peers.With(more.Peers), t.Clients.With(more.Clients), t.Servers.With(more.Servers)}
}

func (t Trust) size() int { return len(t.Peers) + len(t.Clients) + len(t.Servers) }

// Leaf is a certificate in use, and where its successor comes from.
type Leaf struct {
	// Pair is empty if there is none yet.
	Pair
	Profile Profile
	Issuer  *Authority
	// Given is the user's own, in place of one from Issuer.
	Given *Pair
	// Stopgap is true if Issuer only stands in for one that cannot be had, and takes over no leaf that still works.
	Stopgap bool
}

// Phase is how far a change of CAs has got.
type Phase int

// The phases, in order.
const (
	Steady   Phase = iota
	Trusting       // both are trusted, and leaves are of the old
	Switched       // both are trusted, and leaves are of the new
)

// Rollout moves a cluster from the CAs that it has to those that it should, so that no handshake fails on the way:
// trust both, switch the leaves, drop the old. It keeps nothing but the time of its last move.
type Rollout struct {
	Have, Want Trust
	Moved      time.Time
	// Arrived is true if every member runs on what was last written.
	Arrived bool
	// Partial is true if Want may lack a CA that is still meant, so that none is dropped.
	Partial bool
	// Overlap is how long clients get to follow each move.
	Validity, Overlap time.Duration
}

// Advance renews the leaves that are due, and makes the next move if its time has come. It changes Have, Moved and the leaves.
func (r *Rollout) Advance(leaves []*Leaf, now time.Time) (phase Phase, err error) {
	if both := r.Have.with(r.Want); both.size() > r.Have.size() {
		if r.Have.size() > 0 {
			r.Moved = now
		}
		r.Have, r.Arrived = both, false
	}
	mayMove := r.Arrived && !now.Before(r.Moved.Add(r.Overlap))
	for _, leaf := range leaves {
		current := leaf.parse()
		switch {
		case current == nil:
		case leaf.isOfItsIssuer(current, r.Want):
			if leaf.Given == nil && leaf.Profile.describes(current) && !r.due(current, leaf.Issuer, now) {
				continue
			}
		case leaf.Stopgap && now.Before(current.NotAfter):
			continue
		case mayMove || lastPart(current, 12, now): // the old key is gone, so a leaf cannot wait beyond its life
			r.Moved = now
		default:
			phase = Trusting
			continue
		}
		if leaf.Given != nil {
			leaf.Pair = *leaf.Given
		} else if leaf.Pair, err = leaf.Issuer.Issue(leaf.Profile, now, r.Validity); err != nil {
			return phase, err
		}
	}
	switch {
	case phase == Trusting || r.Partial || r.Have.size() == r.Want.size():
		return phase, nil
	case mayMove && r.Moved != now:
		r.Have = r.Want
		return Steady, nil
	}
	return Switched, nil
}

func (r *Rollout) due(leaf *x509.Certificate, issuer *Authority, now time.Time) bool {
	return lastPart(leaf, 3, now) && leaf.NotAfter.Before(issuer.cert.NotAfter) || lifeOf(leaf) > r.Validity+time.Second
}

func (l *Leaf) parse() *x509.Certificate {
	parsed, _ := tls.X509KeyPair(l.Cert, l.Key) // one that cannot be read is as good as none
	return parsed.Leaf
}

// isOfItsIssuer reports whether the leaf can be followed by the next with no change of trust.
func (l *Leaf) isOfItsIssuer(current *x509.Certificate, want Trust) bool {
	if l.Given != nil {
		return want.Servers.Vouches(l.Cert)
	}
	return issuedBy(current, l.Issuer.cert)
}
