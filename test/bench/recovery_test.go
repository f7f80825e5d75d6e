//go:build bench

package bench

import (
	"context"
	"fmt"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig"
	"github.com/quorate-io/quorate/test/rig/story"
	"github.com/quorate-io/quorate/test/servers"
)

// BenchmarkLostQuorum times the wiping of two disks to a ready cluster of three. The leader survives, so every write must.
func BenchmarkLostQuorum(b *testing.B) {
	s := story.Begin(b, startLab(b, rig.Up, lab.Config{}))
	c := s.Serving("demo", v1alpha1.EtcdClusterSpec{Repair: v1alpha1.Repair{QuorumLoss: v1alpha1.Recover}})
	recovery := &figure{name: "recovery", unit: "s", target: 30, worst: true}
	for range *rounds {
		settle(s, c)
		old, followers := c.Roster().ClusterID, c.Followers()
		began := time.Now()
		c.WipeAtOnce(followers...)
		c.AwaitSuccessor(old)
		recovery.add(time.Since(began).Seconds())
		c.Verify()
	}
	report(b, recovery)
}

// BenchmarkRestoreInPlace takes the longest wait of a steady writer while its cluster is restored to a revision.
func BenchmarkRestoreInPlace(b *testing.B) {
	for _, size := range sizes {
		b.Run(size.name, func(b *testing.B) {
			s := story.Begin(b, startLab(b, rig.Up, lab.Config{}))
			// With few large writes, etcd's default would keep the whole database in memory a second time, as its log.
			c := s.Create("demo", v1alpha1.EtcdClusterSpec{
				Options: map[string]v1alpha1.OptionValue{"snapshot-count": "100", "snapshot-catchup-entries": "100"},
				Repair:  v1alpha1.Repair{KeepOldVolumes: &metav1.Duration{}},
			})
			c.AwaitReady()
			target := fillWithKeys(b, c.Client(), 0, size.mebibytes)
			store := s.StoreOn(servers.StartS3(b, s.Rig.Lab))
			c.Edit(func(spec *v1alpha1.EtcdClusterSpec) { spec.Backup = &v1alpha1.Backup{Store: store} })

			stop, whole := &figure{name: "write-stop", unit: "s", target: 15, worst: true}, &figure{name: "restore", unit: "s"}
			for round := range *rounds {
				c.AwaitBackedUp()
				old, writer, began := c.Roster().ClusterID, c.Write(), time.Now()
				c.Restore(fmt.Sprint("round-", round), v1alpha1.EtcdRestoreSpec{ToRevision: &target})
				s.Must(rig.AwaitFor(s.Context(), "the switch", 10*time.Minute, func(context.Context) error {
					if id := c.Get().Status.ClusterID; id == old {
						return fmt.Errorf("the cluster is still %s", id)
					}
					return nil
				}))
				c.AwaitWrites()
				whole.add(time.Since(began).Seconds())
				stop.add(writer.LongestGap().Seconds())
				c.ForgetClients()
				if result := c.AwaitSuccessor(old); result.Revision != target {
					b.Fatalf("revision %d is restored, want %d", result.Revision, target)
				}
				c.Verify()
			}
			report(b, stop, whole)
		})
	}
}
