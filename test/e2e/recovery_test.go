//go:build e2e

package e2e

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig"
	"github.com/quorate-io/quorate/test/rig/story"
	"github.com/quorate-io/quorate/test/servers"
)

type restore = v1alpha1.EtcdRestoreSpec

// Two of three disks are wiped in mid-write. The cluster waits for consent, and the command in its status gives that.
func TestALostQuorumIsRecoveredOnConsent(t *testing.T) {
	core(t)
	s := parallel(t)
	c := s.Serving("demo", spec{Version: lab.Etcd37})
	old, survivor := c.Roster(), c.Leader().Name
	watch := c.Client().Watch(s.Context(), "nothing", clientv3.WithRev(everything(s, c).Header.Revision))

	c.WipeAtOnce(c.Followers()...)

	stalled := c.AwaitCondition(v1alpha1.ConditionStalled, metav1.ConditionTrue, "QuorumLost")
	if offer := c.Get().Status.Recovery; offer == nil || len(offer.Copies) != 1 || offer.Copies[0].Source != survivor || offer.Copies[0].Revision < 2 {
		t.Fatalf("the status offers %+v, and %s survives", offer, survivor)
	}

	t.Log("bad input fails with its cause, and fences nothing")
	c.Restore("stale", restore{ReplaceClusterID: "abc123"})
	wantMention(t, s.AwaitRestore("stale", v1alpha1.RestoreFailed, "StaleClusterID"), old.ClusterID)
	c.Restore("typo", restore{AssumeGone: []v1alpha1.ObjectName{"demo-typo"}})
	wantMention(t, s.AwaitRestore("typo", v1alpha1.RestoreFailed, "UnknownMember"), "demo-typo")
	s.Must(c.Try.Signal(s.Context(), survivor, rig.EtcdProcess, 0))

	runCommandIn(s, stalled.Message)

	result := c.AwaitSuccessor(old.ClusterID)
	c.Verify()
	wantMention(t, result.Source, survivor)
	wantMention(t, c.AwaitEvent("Recovered").Message, result.MayBeLost)
	wantResync(s, watch)
	s.AwaitRestore("demo-"+old.ClusterID, v1alpha1.RestoreComplete, "Complete")

	t.Log("applied again it does nothing, and the old volumes stay for as long as the spec says")
	recovered := c.Roster()
	s.Delete("demo-"+old.ClusterID, &v1alpha1.EtcdRestore{})
	runCommandIn(s, stalled.Message)
	s.AwaitRestore("demo-"+old.ClusterID, v1alpha1.RestoreComplete, "Complete")
	if kept := result.OldVolumesKeptUntil; len(c.Claims()) != 6 || kept == nil || time.Until(kept.Time) < 23*time.Hour {
		t.Errorf("there are %d claims, and the old ones are kept until %v", len(c.Claims()), kept)
	}

	t.Log("a lost record is rebuilt from the new volumes, and not the old")
	s.Delete("demo-record", &corev1.ConfigMap{})
	c.AwaitEvent("RebuildingRecord")
	c.Edit(func(spec *spec) { spec.Repair.KeepOldVolumes = &metav1.Duration{} })
	awaitClaims(s, c, 3)
	c.Verify()
	c.WantRoster(recovered)
}

// The only survivor is behind the backup. Placement rules leave no room beside the old members.
func TestTheBackupIsTakenWhenItGoesFurther(t *testing.T) {
	s := parallel(t)
	c := s.Serving("demo", spec{
		Version: lab.Etcd35, PodTemplate: onePerNode("demo"), Repair: v1alpha1.Repair{QuorumLoss: v1alpha1.Recover},
		Backup: &v1alpha1.Backup{Store: s.StoreOn(servers.StartS3(t, s.Rig.Lab)), ChangeLogInterval: everySecond},
	})
	old, leader, followers := c.Roster(), c.Leader(), c.Followers()
	c.AwaitBackedUp()
	signalEtcd(s, c, followers[:1], syscall.SIGSTOP)
	s.Await("the straggler to leave the Service", func(context.Context) error {
		if rig.PodReady(c.Pod(followers[0].Name)) == nil {
			return errors.New("its pod is ready")
		}
		return nil
	})
	c.AwaitWrites()
	c.ForgetClients()
	c.AwaitBackedUp()
	want := everything(s, c)

	c.WipeAtOnce(leader, followers[1])

	result := c.AwaitSuccessor(old.ClusterID)
	wantMention(t, result.Source, "backed up")
	wantData(s, c, want)

	t.Log("backups go on, and with every volume gone they are all that is left")
	c.Write()
	c.ForgetClients()
	c.AwaitBackedUp()
	want = everything(s, c)

	c.WipeAtOnce(c.Members()...)

	c.AwaitSuccessor(result.ClusterID)
	wantData(s, c, want)
}

// Two machines lose power. That is an outage, whatever the spec allows, until a person says that they are gone. They are not.
func TestOldMembersReturnAfterARecovery(t *testing.T) {
	core(t)
	s := serial(t)
	c := s.Serving("demo", spec{Repair: v1alpha1.Repair{QuorumLoss: v1alpha1.Recover, ReplaceAfter: &metav1.Duration{Duration: 10 * time.Second}}})
	old, survivor, absent := c.Roster(), c.Leader(), c.Followers()
	s.Disturb()
	s.Must(s.Rig.PinOperator(s.Context(), survivor.Node, "--log-level=info"))
	t.Cleanup(func() { s.Must(s.Rig.UnpinOperator(context.Background())) })
	c.ForgetClients()
	want := everything(s, c)

	s.PowerOff(absent[0].Node, absent[1].Node)

	s.Await("the status to offer a recovery, on a person's word", func(ctx context.Context) error {
		waiting, err := c.Try.Condition(ctx, v1alpha1.ConditionReconciling, metav1.ConditionTrue, "AwaitingQuorum")
		if err == nil && (!strings.Contains(waiting.Message, "assumeGone") || strings.Count(waiting.Message, "is not ready") != 2) {
			return errors.New(waiting.Message)
		}
		return err
	})
	c.Restore("rescue", restore{})
	runCommandIn(s, s.AwaitRestore("rescue", v1alpha1.RestorePending, "FenceIncomplete"))
	c.AwaitEvent("Fenced")
	s.Must(s.Rig.KillOperator(s.Context()))
	s.Must(s.Rig.ExpireLease(s.Context()))

	c.AwaitSuccessor(old.ClusterID)
	wantData(s, c, want)
	c.Write()
	s.PowerOn(absent[0].Node, absent[1].Node)

	s.Await("the old pods to go, with no etcd started", func(ctx context.Context) error {
		s.Must(runsNoEtcd(ctx, c, absent...))
		if i := slices.IndexFunc(c.Pods(), func(pod corev1.Pod) bool { return pod.Labels[v1alpha1.LabelEpoch] == "1" }); i >= 0 {
			return errors.New("one is still there")
		}
		return nil
	})
	c.Verify()
}

// runCommandIn runs the command with which a message ends, as a person would.
func runCommandIn(s *story.Story, message string) {
	s.Helper()
	_, command, _ := strings.Cut(message, "run: ")
	if out, err := s.Rig.Lab.Command(s.Context(), "sh", "-c", command).CombinedOutput(); err != nil || command == "" {
		s.Fatalf("the command in %q: %v: %s", message, err, out)
	}
}

// wantData checks that the cluster holds what it held, at a higher revision, and the same on every member.
func wantData(s *story.Story, c *story.Cluster, want *clientv3.GetResponse) {
	s.Helper()
	c.Verify()
	if got := everything(s, c); fmt.Sprint(got.Kvs) != fmt.Sprint(want.Kvs) || got.Header.Revision < want.Header.Revision+1e9 {
		s.Errorf("there are %d keys at revision %d, and there were %d at %d", got.Count, got.Header.Revision, want.Count, want.Header.Revision)
	}
}

func wantResync(s *story.Story, watch clientv3.WatchChan) {
	s.Helper()
	s.Await("the watch to be told to resync", func(ctx context.Context) error {
		select {
		case response := <-watch:
			if response.CompactRevision == 0 {
				s.Fatalf("it is told %+v (%v)", response, response.Err())
			}
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	})
}
