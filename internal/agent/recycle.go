package agent

import (
	"context"
	"errors"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/mtls"
	"github.com/quorate-io/quorate/internal/pki"
	"github.com/quorate-io/quorate/internal/wire"
)

// recycle has etcd stopped and started again, which moves its clients to other members and makes it read the CAs anew.
func (a *Agent) recycle(defragment bool) (err error) {
	a.update(func() {
		if time.Now().After(a.withdrawnUntil) {
			err = errors.New("the member is in service")
			return
		}
		a.recycling, a.defragmenting = true, defragment
	})
	a.nudge()
	return err
}

// finishRecycling does what is due while etcd is stopped, and puts the member back in service.
func (a *Agent) finishRecycling(ctx context.Context) {
	var recycling, defragmenting bool
	if a.update(func() { recycling, defragmenting = a.recycling, a.defragmenting }); !recycling {
		return
	}
	if defragmenting {
		began, done := time.Now(), cluster.Defragmentation{}
		if err := a.Defragment(ctx); err != nil {
			done.Failure = err.Error()
		}
		a.log.Info("defragmented the database", "took", time.Since(began).String(), "failure", done.Failure)
		a.update(func() { a.defragmentation, a.defragmentedAt = done, time.Now() })
	}
	a.update(func() { a.recycling, a.withdrawnUntil = false, time.Time{} })
}

// condemn stops a member whose data is proven wrong. Its volume reads as damaged from then on.
func (a *Agent) condemn(cause string) error {
	if err := a.Volume.Condemn(cause); err != nil {
		return err
	}
	a.withdraw(true)
	return nil
}

// trust is the CAs that a run of etcd has read.
type trust struct {
	digest         string
	peers, clients pki.Bundle
}

func readTrust(dir mtls.Dir) trust {
	return trust{mtls.TrustDigest(dir.Read), pki.ParseBundle(dir.Read(wire.CAFile)), pki.ParseBundle(dir.Read(wire.ClientCAFile))}
}

// outrun reports whether the leaves have moved on to a CA that etcd has not read, as when the member missed a rotation.
// Any other change of the CAs waits for the operator, who restarts one member at a time.
func (t trust) outrun(dir mtls.Dir) bool {
	return t.digest != mtls.TrustDigest(dir.Read) && (!t.peers.Vouches(dir.Read(wire.PeerCert)) || !t.clients.Vouches(dir.Read(wire.AdminCert)))
}
