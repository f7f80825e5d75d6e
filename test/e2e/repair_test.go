//go:build e2e

package e2e

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig"
	"github.com/quorate-io/quorate/test/rig/story"
)

// The default replaceAfter is longer than any wait here, so each repair rests on proof.
func TestOneDiskGoesBad(t *testing.T) {
	core(t)
	s := parallel(t)
	c := s.Serving("demo", spec{})

	t.Log("the leader's disk is blanked under a running etcd")
	blank := c.Leader()
	s.Must(c.Volume(blank.Name).Wipe())
	c.AwaitReplaced(blank)
	if !slices.Contains(namesOf(c), blank.Name) {
		t.Errorf("%s did not join anew where it stood: %v", blank.Name, namesOf(c))
	}

	for _, harm := range []struct {
		what string
		do   func(root string) error
	}{
		{"a bit flips in a log", flipBitInLog},
		{"a database is cut short", func(root string) error { return os.Truncate(filepath.Join(root, "data/member/snap/db"), 3*4096) }},
	} {
		t.Log(harm.what)
		victim := c.Followers()[0]
		s.Must(c.Try.Tamper(s.Context(), victim.Name, func(v *lab.Volume) error { return v.Edit(harm.do) }))
		s.Await(victim.Name+" to be replaced, its volume kept until then", func(ctx context.Context) error {
			if claimsKept(s, victim.Name)(ctx) == nil {
				return fmt.Errorf("the claim %s stands", victim.Name)
			}
			if roster := c.Roster(); len(roster.Voters) != 3 || roster.Voters[victim.Name] != "" {
				t.Fatalf("the claim %s was let go while etcd listed %+v", victim.Name, roster)
			}
			return nil
		})
		c.AwaitReplaced(victim)
	}
	c.Verify()
}

// A volume that is rolled back whole looks sound. Only the leader knows that it has acknowledged more.
func TestOneDiskFallsBehind(t *testing.T) {
	s := parallel(t)
	c := s.Serving("demo", spec{Options: map[string]v1alpha1.OptionValue{"election-timeout": "5000"}})
	victim, past := c.Followers()[0], t.TempDir()
	copyOver := func(from, to string) error { return exec.Command("cp", "-a", "--sparse=always", from+"/.", to).Run() }
	tamper := func(do func(root string) error) {
		s.Must(c.Try.Tamper(s.Context(), victim.Name, func(v *lab.Volume) error { return v.Edit(do) }))
	}
	tamper(func(root string) error { return copyOver(root, past) })
	c.AwaitWrites()
	c.Verify()

	tamper(func(root string) error { return copyOver(past, root) })

	c.AwaitReplaced(victim)
	wantEvent(s, c, "its log ends before entries that it has acknowledged")
	c.Verify()
}

func TestPeopleMeddleWithAMember(t *testing.T) {
	s := parallel(t)
	c := s.Serving("demo", spec{})

	t.Log("a claim is deleted, and its pod holds it")
	victim := c.Followers()[0]
	s.Delete(victim.Name, &corev1.PersistentVolumeClaim{})
	c.AwaitReplaced(victim)

	t.Log("a claim is deleted with its pod")
	victim = c.Followers()[0]
	s.Delete(victim.Name, &corev1.PersistentVolumeClaim{})
	s.Delete(rig.PodName(victim.Name), &corev1.Pod{})
	c.AwaitReplaced(victim)

	t.Log("a member is removed by hand")
	victim = c.Followers()[0]
	status, err := c.Try.Probe(s.Context(), victim.Name)
	s.Must(err)
	leader := c.MemberClient(c.Leader().Name)
	s.Await("etcd to take the removal", func(ctx context.Context) error {
		_, err := leader.MemberRemove(ctx, status.Header.MemberId)
		return err
	})
	c.AwaitReplaced(victim)
	c.Verify()
}

func TestASlowDiskIsNotADeadOne(t *testing.T) {
	s := parallel(t)
	c := s.Serving("demo", spec{Repair: impatient})
	before, slow := c.Roster(), c.Followers()[0]

	thaw, err := c.Volume(slow.Name).Freeze()
	s.Must(err)
	c.AwaitCondition(v1alpha1.ConditionReady, metav1.ConditionFalse, "Degraded")
	s.Hold("nothing is replaced", 3*impatient.ReplaceAfter.Duration, sameMembers(c))

	s.Must(thaw())
	c.Verify()
	c.WantRoster(before)
}

// A variable from a ConfigMap reaches only new pods, so it breaks the learner and no voter.
func TestALearnerThatNeverStartsIsGivenUp(t *testing.T) {
	s := parallel(t)
	c := s.Serving("demo", spec{Replicas: 1, Repair: impatient, PodTemplate: v1alpha1.PodTemplate{Spec: v1alpha1.PodSpec{
		Containers: []v1alpha1.Container{{Name: v1alpha1.ContainerName, EnvFrom: []corev1.EnvFromSource{{
			ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: "tuning"}, Optional: new(true)},
		}}}},
	}}})
	s.Must(s.Rig.Client.Create(s.Context(), &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: "tuning"}, Data: map[string]string{"ETCD_HEARTBEAT_INTERVAL": "soon"},
	}))

	c.Edit(func(spec *spec) { spec.Replicas = 2 })

	wantMention(t, c.AwaitCondition(v1alpha1.ConditionStalled, metav1.ConditionTrue, "EtcdFails").Message, "ETCD_HEARTBEAT_INTERVAL")
	learner := c.Members()[slices.IndexFunc(c.Members(), func(m v1alpha1.MemberStatus) bool { return m.Role == "Learner" })]
	if rig.PodReady(c.Pod(learner.Name)) == nil {
		t.Error("the learner is behind the client Service")
	}
	c.AwaitWrites()

	s.Delete("tuning", &corev1.ConfigMap{})

	wantMention(t, c.AwaitEvent("RemovingLearner").Message, "in time")
	c.Verify()
	if slices.Contains(namesOf(c), learner.Name) {
		t.Errorf("%s is still a member", learner.Name)
	}
}

var impatient = v1alpha1.Repair{ReplaceAfter: &metav1.Duration{Duration: 5 * time.Second}}

func flipBitInLog(root string) error {
	logs, err := filepath.Glob(filepath.Join(root, "data/member/wal/*.wal"))
	if err != nil || len(logs) == 0 {
		return fmt.Errorf("no log under %s (%w)", root, err)
	}
	data, err := os.ReadFile(logs[0])
	if err != nil {
		return err
	}
	data[bytes.Index(data, []byte("writer/"))] ^= 1
	return os.WriteFile(logs[0], data, 0)
}

func namesOf(c *story.Cluster) []string { return names(c.Members()) }

func names(members []v1alpha1.MemberStatus) (names []string) {
	for _, m := range members {
		names = append(names, m.Name)
	}
	return names
}

// sameMembers checks that no member has been enlisted or retired since it was called.
func sameMembers(c *story.Cluster) rig.Check {
	before := namesOf(c)
	return func(ctx context.Context) error {
		members, err := c.Try.Members(ctx)
		if err == nil && !slices.Equal(names(members), before) {
			return fmt.Errorf("the members of %s were %v, and are %v", c.Name, before, names(members))
		}
		return err
	}
}

// eventsSaying returns the cluster's Events that hold the text, oldest first.
func eventsSaying(s *story.Story, c *story.Cluster, text string) (found []corev1.Event) {
	s.Helper()
	events, err := c.Try.Events(s.Context())
	s.Must(err)
	return slices.DeleteFunc(events, func(e corev1.Event) bool { return !strings.Contains(e.Message, text) })
}

func wantEvent(s *story.Story, c *story.Cluster, text string) {
	s.Helper()
	s.Await("an Event that says: "+text, func(context.Context) error {
		if len(eventsSaying(s, c, text)) == 0 {
			return errors.New("there is none")
		}
		return nil
	})
}

func TestALoneMemberKeepsItsPlaceWhenItsPeerURLIsEdited(t *testing.T) {
	s := parallel(t)
	c := s.Serving("demo", spec{Replicas: 1})
	before, etcd := c.Roster(), c.Client()
	list, err := etcd.MemberList(s.Context())
	s.Must(err)
	member := list.Members[0]

	_, err = etcd.MemberUpdate(s.Context(), member.ID, []string{"https://elsewhere.invalid:2380"})
	s.Must(err)

	wantMention(t, c.AwaitCondition(v1alpha1.ConditionStalled, metav1.ConditionTrue, "PeerURLChanged").Message, "--peer-urls="+member.PeerURLs[0])
	_, err = etcd.MemberUpdate(s.Context(), member.ID, member.PeerURLs)
	s.Must(err)
	c.Verify()
	c.WantRoster(before)
}
