//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"strings"
	"syscall"
	"testing"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig"
)

func TestAnUnwellSourceIsNamedAndLeftAlone(t *testing.T) {
	s := parallel(t)
	e := source{name: "unwell", version: lab.Etcd36}
	e.start(s)
	old, members := s.Foreign(e.name, nil), e.members()
	before := old.Roster()
	signal := func(member string, signal syscall.Signal) {
		s.Must(s.Rig.Lab.Signal(s.Context(), s.Namespace, member, rig.EtcdProcess, signal))
	}
	raise(s, old, etcdserverpb.AlarmType_NOSPACE)
	c := s.Create("demo", spec{Migration: &v1alpha1.Migration{Endpoints: []string{e.url(s, members[0], "", 2379)}}})
	awaitObstacles := func(reason string, words ...string) {
		t.Helper()
		s.Await(fmt.Sprint("the preflight to say ", words), func(ctx context.Context) error {
			stalled, err := c.Try.Condition(ctx, v1alpha1.ConditionStalled, metav1.ConditionTrue, reason)
			for _, word := range words {
				if err == nil && !strings.Contains(stalled.Message, word) {
					return fmt.Errorf("it says: %s", stalled.Message)
				}
			}
			return err
		})
	}

	awaitObstacles("SourceAlarmed", "NOSPACE")
	signal(members[1], syscall.SIGSTOP)
	awaitObstacles("SourceUnhealthy", members[1], "does not answer", "NOSPACE")
	signal(members[2], syscall.SIGSTOP)
	awaitObstacles("SourceUnhealthy", "no quorum")

	signal(members[1], syscall.SIGCONT)
	signal(members[2], syscall.SIGCONT)
	awaitObstacles("SourceAlarmed")
	old.WantRoster(before)
}

func TestASourceThatCannotCallOurMembersGainsNoVoter(t *testing.T) {
	s := parallel(t)
	e := source{name: "hermit", version: lab.Etcd36, hermit: true}
	e.start(s)
	old := s.Foreign(e.name, nil)
	before, writer := old.Roster(), old.Write()

	c := s.Create("demo", spec{Migration: &v1alpha1.Migration{Endpoints: []string{"http://hermit-client:2379"}, RetireSource: true}})

	c.AwaitCondition(v1alpha1.ConditionStalled, metav1.ConditionTrue, "SourceCannotReachMembers")
	if now := old.Roster(); len(now.Voters) != 1 {
		t.Errorf("the source has %+v", now)
	}
	c.Delete()
	old.AwaitWrites()
	old.WantRoster(before)
	s.Must(writer.Kept(s.Context(), old.Client()))
}
