//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"slices"
	"syscall"
	"testing"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/rig/story"
)

func TestFromOneToNineAndBack(t *testing.T) {
	s := anywhere(t)
	c := s.Serving("demo", spec{Replicas: 1})

	kubectl(s, "scale", "qec", "demo", "--replicas=9")
	for n := 2; n <= 9; n++ { // they join one at a time, and each has its own deadline
		s.Await(fmt.Sprint(n, " voters"), func(ctx context.Context) error {
			roster, err := c.Try.Roster(ctx)
			if err == nil && len(roster.Voters) < n {
				return fmt.Errorf("there are %d", len(roster.Voters))
			}
			return err
		})
	}
	c.Verify()
	nine := namesOf(c)

	t.Log("the size changes again in mid-change")
	c.Edit(func(spec *spec) { spec.Replicas = 1 })
	var left []string
	s.Await("some voters to leave", func(context.Context) error {
		voters := c.Roster().Voters
		if left = slices.DeleteFunc(slices.Clone(nine), func(name string) bool { return voters[name] != "" }); len(left) < 6 {
			return fmt.Errorf("%d have", len(left))
		}
		return nil
	})
	c.Edit(func(spec *spec) { spec.Replicas = 4 })
	c.Verify()
	c.AwaitEvent("EvenReplicas")
	if slices.ContainsFunc(namesOf(c), func(name string) bool { return slices.Contains(left, name) }) {
		t.Errorf("of the removed members %v, one is back in %v", left, namesOf(c))
	}

	c.Edit(func(spec *spec) { spec.Replicas = 1 })
	c.Verify()
	awaitClaims(s, c, 1)
}

func TestShrinkingDropsTheUnhealthyAndThenTheCrowded(t *testing.T) {
	core(t)
	s := parallel(t)
	c := s.Serving("demo", spec{Replicas: 5})
	members := c.Members()
	sick := members[slices.IndexFunc(members, func(m v1alpha1.MemberStatus) bool {
		return slices.ContainsFunc(members, func(o v1alpha1.MemberStatus) bool { return o.Name != m.Name && o.Node == m.Node })
	})]
	nodesBefore := nodesOf(c)
	signalEtcd(s, c, []v1alpha1.MemberStatus{sick}, syscall.SIGSTOP)

	c.Edit(func(spec *spec) { spec.Replicas = 3 })

	c.Verify()
	wantMention(t, eventsSaying(s, c, "is removed")[0].Message, sick.Name)
	if nodes := nodesOf(c); !slices.Equal(nodes, nodesBefore) {
		t.Errorf("the members were on %v, and are on %v", nodesBefore, nodes)
	}
}

func nodesOf(c *story.Cluster) (nodes []string) {
	for _, m := range c.Members() {
		nodes = append(nodes, m.Node)
	}
	slices.Sort(nodes)
	return slices.Compact(nodes)
}

func awaitClaims(s *story.Story, c *story.Cluster, want int) {
	s.Helper()
	s.Await(fmt.Sprintf("%s to have %d claims", c.Name, want), func(ctx context.Context) error {
		claims, err := c.Try.Claims(ctx)
		if err == nil && len(claims) != want {
			return fmt.Errorf("it has %d", len(claims))
		}
		return err
	})
}

func kubectl(s *story.Story, args ...string) {
	s.Helper()
	s.Must(tryKubectl(s.Context(), s, args...))
}

func tryKubectl(ctx context.Context, s *story.Story, args ...string) error {
	output, err := s.Rig.Kubectl(ctx, s.Namespace, args...).CombinedOutput()
	if err != nil {
		return fmt.Errorf("kubectl %v: %w\n%s", args, err, output)
	}
	return nil
}
