//go:build e2e

package e2e

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/test/rig"
	"github.com/quorate-io/quorate/test/rig/story"
)

const precious = "a value that one member gets wrong"

func withPrecious(s *story.Story, spec spec) *story.Cluster {
	s.Helper()
	c := s.Create("demo", spec)
	c.AwaitReady()
	etcd := c.Client()
	for i := range 40 {
		_, err := etcd.Put(s.Context(), fmt.Sprint("precious/", i), precious)
		s.Must(err)
	}
	awaitAgreement(s)
	return c
}

func TestAMemberSilentlyServesOtherData(t *testing.T) {
	core(t)
	s := parallel(t)
	c := withPrecious(s, spec{})
	c.Write()

	t.Log("a follower starts on a flipped bit")
	follower := c.Followers()[0]
	flipPrecious(s, c, follower.Name)
	signalEtcd(s, c, []v1alpha1.MemberStatus{follower}, syscall.SIGKILL)
	wantMention(t, c.AwaitEvent("Outvoted").Message, follower.Name)
	c.AwaitReplaced(follower)
	wantMention(t, c.AwaitEvent("KeepingVolume").Message, follower.Name)
	s.Get(follower.Name, &corev1.PersistentVolumeClaim{})
	awaitAgreement(s)

	t.Log("the leader's bit flips as it runs, and etcd raises its own alarm")
	leader := c.Leader()
	flipPrecious(s, c, leader.Name)
	raise(s, c, etcdserverpb.AlarmType_CORRUPT)
	c.AwaitReplaced(leader)
	c.Verify()
	wantPrecious(s, c)
}

func TestMembersWithMuchDataOutvoteOneInTurns(t *testing.T) {
	s := parallel(t)
	c := withPrecious(s, spec{})
	c.AddBallast(70)
	c.Write()
	follower := c.Followers()[0]
	flipped := time.Now()

	flipPrecious(s, c, follower.Name)
	signalEtcd(s, c, []v1alpha1.MemberStatus{follower}, syscall.SIGKILL)

	wantMention(t, c.AwaitEvent("Outvoted").Message, follower.Name)
	c.AwaitReplaced(follower)
	awaitAgreement(s)
	c.Verify()
	wantPrecious(s, c)

	actions, err := s.Rig.Actions(s.Context(), s.Namespace)
	s.Must(err)
	turns := 0
	for _, a := range slices.DeleteFunc(actions, func(a rig.Action) bool { return a.Time.Before(flipped) }) {
		if a.Action == "Hash" {
			turns++
		}
		if a.Reason == "" || a.Action == "Hash" && strings.Count(a.Message, c.Name+"-") != 1 {
			t.Errorf("want a reason for each action, and one member for each hash; the log has %+v", a)
		}
	}
	if turns < 6 {
		t.Errorf("%d turns are too few for two rounds", turns)
	}
}

func TestACopyOfABadLeaderHasNoVote(t *testing.T) {
	core(t)
	s := parallel(t)
	// With so short a log, a new member copies the leader's database.
	c := withPrecious(s, spec{Options: map[string]v1alpha1.OptionValue{"snapshot-count": "10", "snapshot-catchup-entries": "5"}})
	old, leader, followers := c.Roster(), c.Leader(), c.Followers()

	flipPrecious(s, c, leader.Name)
	c.Wipe(followers[0].Name)

	wantMention(t, c.AwaitCondition(v1alpha1.ConditionStalled, metav1.ConditionTrue, "HashesDiffer").Message, followers[0].Name+" copied a leader")
	disputed := c.Roster()
	s.Hold("nothing is touched", 3*time.Second, func(context.Context) error { c.WantRoster(disputed); return nil })

	c.Restore("side", restore{AssumeGone: []v1alpha1.ObjectName{v1alpha1.ObjectName(leader.Name), v1alpha1.ObjectName(followers[0].Name)}})

	wantMention(t, c.AwaitSuccessor(old.ClusterID).Source, followers[1].Name)
	wantPrecious(s, c)
}

// flipPrecious changes a bit of every precious value in a running member's database, once they are all there.
func flipPrecious(s *story.Story, c *story.Cluster, member string) {
	s.Helper()
	s.Await("the values to be in the database", func(context.Context) error {
		return c.Volume(member).Edit(func(root string) error {
			file, err := os.OpenFile(filepath.Join(root, "data", "member", "snap", "db"), os.O_RDWR, 0)
			if err != nil {
				return err
			}
			defer file.Close()
			info, err := file.Stat()
			if err != nil {
				return err
			}
			// Mapped and not read, since etcd runs: by the time of the write, an offset in a copy may be of a page that it has used again.
			content, err := syscall.Mmap(int(file.Fd()), 0, int(info.Size()), syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
			if err != nil {
				return err
			}
			if n := bytes.Count(content, []byte(precious)); n < 40 {
				return errors.Join(fmt.Errorf("it has %d", n), syscall.Munmap(content))
			}
			for at := bytes.Index(content, []byte(precious)); at >= 0; at = bytes.Index(content, []byte(precious)) {
				content[at] ^= 1
			}
			return syscall.Munmap(content)
		})
	})
}

func wantPrecious(s *story.Story, c *story.Cluster) {
	s.Helper()
	for _, m := range c.Members() {
		reply, err := c.MemberClient(m.Name).Get(s.Context(), "precious/7")
		if s.Must(err); string(reply.Kvs[0].Value) != precious {
			s.Errorf("%s serves %q", m.Name, reply.Kvs[0].Value)
		}
	}
}

// awaitAgreement waits until every member's hash has a vote.
func awaitAgreement(s *story.Story) {
	s.Helper()
	s.Await("the hashes to agree", func(context.Context) error {
		var stored corev1.ConfigMap
		s.Get("demo-record", &stored)
		record, err := cluster.DecodeRecord([]byte(stored.Data["record.json"]))
		if err == nil && slices.ContainsFunc(record.Members, func(m cluster.Member) bool { return m.Unproven }) {
			return errors.New("a copy is unproven")
		}
		return err
	})
}
