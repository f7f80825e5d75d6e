//go:build e2e

package e2e

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/rig"
	"github.com/quorate-io/quorate/test/rig/story"
)

// With nothing to write, etcd passes every probe, and no client would show it.
func TestADiskHangsOnAnIdleCluster(t *testing.T) {
	core(t)
	s := parallel(t)
	c := s.Create("demo", spec{})
	c.AwaitReady()
	hung := c.Followers()[0].Name

	thaw, err := c.Volume(hung).Freeze()
	s.Must(err)
	t.Cleanup(func() { _ = thaw() })

	wantMention(t, c.AwaitCondition(v1alpha1.ConditionReady, metav1.ConditionFalse, "Degraded").Message, hung)
	s.Await(hung+" to leave the Service", unready(c, hung))
	s.Must(thaw())
	c.AwaitReady()
}

// A leader that hands over drops what its followers forward, and tells them nothing. Their reads go on.
func TestAMemberAnswersReadsWhileItsWritesHang(t *testing.T) {
	s := parallel(t)
	c := s.Create("demo", spec{})
	c.AwaitReady()
	before, followers := c.Roster(), c.Followers()
	heir, hung := followers[:1], followers[1].Name
	etcd := c.MemberClient(hung)

	signalEtcd(s, c, heir, syscall.SIGSTOP)
	stop := handOverForever(s, c, heir[0])

	s.Await(hung+" to be named, and out of the Service, while it answers reads", func(ctx context.Context) error {
		members := c.Members()
		if !slices.ContainsFunc(members, func(m v1alpha1.MemberStatus) bool {
			return m.Name == hung && strings.Contains(m.Message, "its writes hang")
		}) {
			return fmt.Errorf("the members are %+v", members)
		}
		_, err := etcd.Get(ctx, "key")
		return errors.Join(err, unready(c, hung)(ctx))
	})

	stop()
	signalEtcd(s, c, heir, syscall.SIGCONT)
	c.AwaitReady()
	c.WantRoster(before)
}

func unready(c *story.Cluster, member string) rig.Check {
	return func(context.Context) error {
		if rig.PodReady(c.Pod(member)) == nil {
			return errors.New("its pod is ready")
		}
		return nil
	}
}

// handOverForever keeps the leader at a handover to a member that cannot take it. The leader gives up after each election timeout, and is asked again at once.
func handOverForever(s *story.Story, c *story.Cluster, heir v1alpha1.MemberStatus) (stop func()) {
	s.Helper()
	id, err := strconv.ParseUint(heir.ID, 16, 64)
	s.Must(err)
	leader := c.MemberClient(c.Leader().Name)
	ctx, cancel := context.WithCancel(s.Context())
	var asking sync.WaitGroup
	asking.Go(func() {
		for ctx.Err() == nil {
			once, cancel := context.WithTimeout(ctx, 20*time.Millisecond)
			_, _ = leader.MoveLeader(once, id) // it is never answered
			<-once.Done()
			cancel()
		}
	})
	s.Cleanup(asking.Wait)
	return func() { cancel(); asking.Wait() }
}
