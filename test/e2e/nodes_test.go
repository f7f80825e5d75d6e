//go:build e2e

package e2e

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig"
	"github.com/quorate-io/quorate/test/rig/story"
)

// The node that dies is the leading operator's own.
func TestANodeDiesWithItsVolumes(t *testing.T) {
	core(t)
	s := serial(t)
	clusters := startWriting(
		s.Create("hasty", spec{Repair: impatient}),
		s.Create("picky", spec{Repair: impatient, PodTemplate: onePerNode("picky")}),
		s.Create("patient", spec{}),
		s.Create("roaming", spec{Storage: v1alpha1.Storage{StorageClassName: new(lab.ClassNetwork)}}))
	hasty, picky, patient, roaming := clusters[0], clusters[1], clusters[2], clusters[3]
	operator, err := s.Rig.LeadingOperator(s.Context())
	s.Must(err)
	node, spare := operator.Spec.NodeName, s.Rig.Lab.Spares()[0]
	hastyOld, pickyOld, patientOld := memberOn(s, hasty.Cluster, node), memberOn(s, picky.Cluster, node), memberOn(s, patient.Cluster, node)
	patientWaits := sameMembers(patient.Cluster)

	s.PowerOff(node)

	s.Must(rig.AwaitFor(s.Context(), "the repair to begin", impatient.ReplaceAfter.Duration+time.Minute, func(context.Context) error {
		if len(eventsSaying(s, hasty.Cluster, "is to replace "+hastyOld.Name)) == 0 {
			return errors.New("no Event says so")
		}
		return nil
	}))
	hasty.AwaitReplaced(hastyOld)
	s.Must(patientWaits(s.Context()))

	t.Log("a member is kept while there is nowhere to put a new one")
	picky.AwaitCondition(v1alpha1.ConditionStalled, metav1.ConditionTrue, "ExcludedByPlacementRules")
	picky.WantRoster(picky.before)
	s.PowerOn(spare)
	picky.AwaitReplaced(pickyOld)
	wantMention(t, hasty.AwaitCondition(v1alpha1.ConditionSpread, metav1.ConditionFalse, "Crowded").Message, spare)

	t.Log("the Node is deleted")
	s.Must(s.Rig.Lab.Retire(s.Context(), node))
	patient.AwaitReplaced(patientOld)
	s.Await("the network volume to be used on another node", func(ctx context.Context) error {
		if slices.Contains(nodesOf(roaming.Cluster), node) {
			return errors.New("a member is still on " + node)
		}
		return roaming.Try.Ready(ctx)
	})
	roaming.WantRoster(roaming.before)

	t.Log("the machine returns")
	s.PowerOn(node)
	for _, c := range clusters {
		awaitClaims(s, c.Cluster, 3)
		c.Verify()
	}
}

// The machine lives on behind a cut cable, so the old member still runs when the cable is back.
func TestAReplacedMemberIsHarmlessWhenItReturns(t *testing.T) {
	s := serial(t)
	c := s.Serving("demo", spec{Repair: impatient})
	operator, err := s.Rig.LeadingOperator(s.Context())
	s.Must(err)
	members := c.Members()
	old := members[slices.IndexFunc(members, func(m v1alpha1.MemberStatus) bool { return m.Node != operator.Spec.NodeName })]

	s.Disturb()
	s.Must(s.Rig.Lab.Cut(old.Node))
	c.AwaitReplaced(old)
	after := c.Roster()
	s.Must(s.Rig.Lab.Heal(old.Node))

	awaitClaims(s, c, 3)
	c.Verify()
	c.WantRoster(after)
}

// The operator runs on a node of its own, with room for one repair at a time.
func TestUnknownIsNotDead(t *testing.T) {
	s := serial(t)
	clusters := startWriting(s.Create("first", spec{Repair: impatient}), s.Create("second", spec{Repair: impatient}))
	c, nodes, spare := clusters[0], s.Rig.Lab.Nodes(), s.Rig.Lab.Spares()[0]
	s.PowerOn(spare)
	s.Must(s.Rig.AwaitNode(s.Context(), spare, time.Time{}))
	s.Must(s.Rig.PinOperator(s.Context(), spare, "--max-repairs=1"))
	s.Cleanup(func() { s.Must(s.Rig.UnpinOperator(context.Background())) })
	outlast := 2 * impatient.ReplaceAfter.Duration

	t.Log("one member's kubelet is down, and the operator is cut off from it too: only the leader can vouch for it")
	unseen := c.Followers()[0]
	s.Must(s.Rig.Lab.StopKubelet(s.Context(), unseen.Node))
	heal, err := s.Rig.Lab.Partition(spare, unseen.Node)
	s.Must(err)
	unchanged := sameMembers(c.Cluster)
	s.Await("Kubernetes to give up on the pod", func(ctx context.Context) error {
		s.Must(unchanged(ctx))
		if rig.PodReady(c.Pod(unseen.Name)) == nil {
			return errors.New("it is ready")
		}
		return nil
	})
	s.Hold("nothing is replaced", outlast, unchanged)
	wantMention(t, c.AwaitCondition(v1alpha1.ConditionReady, metav1.ConditionFalse, "Degraded").Message, "the leader can")
	s.Must(errors.Join(heal(), s.Rig.Lab.StartKubelet(s.Context(), unseen.Node)))
	c.Verify()
	c.WantRoster(c.before)

	t.Log("a majority is off for longer than every timeout")
	s.PowerOff(nodes[0], nodes[1])
	c.AwaitCondition(v1alpha1.ConditionAvailable, metav1.ConditionFalse, "NoQuorum")
	s.Hold("nothing is replaced", outlast, unchanged)
	for _, c := range clusters {
		c.Edit(func(spec *spec) { spec.Repair.ReplaceAfter.Duration = 10 * time.Second })
	}
	s.PowerOn(nodes[0], nodes[1])
	c.Verify()
	c.WantRoster(c.before)

	t.Log("two clusters need a repair at once")
	clusters[1].Verify()
	s.StopOperator()
	var wiped []v1alpha1.MemberStatus
	for i, c := range clusters {
		wiped = append(wiped, c.Followers()[0])
		c.Wipe(wiped[i].Name)
	}
	s.StartOperator()
	var began, ended []time.Time
	for i, c := range clusters {
		c.AwaitReplaced(wiped[i])
		promotions := eventsSaying(s, c.Cluster, "is promoted")
		began = append(began, eventsSaying(s, c.Cluster, "has a blank volume")[0].EventTime.Time)
		ended = append(ended, promotions[len(promotions)-1].EventTime.Time)
		c.Verify()
	}
	if began[0].Before(ended[1]) && began[1].Before(ended[0]) {
		t.Errorf("the repairs overlapped: they began at %v and ended at %v", began, ended)
	}
}

func memberOn(s *story.Story, c *story.Cluster, node string) v1alpha1.MemberStatus {
	s.Helper()
	members := c.Members()
	i := slices.IndexFunc(members, func(m v1alpha1.MemberStatus) bool { return m.Node == node })
	if i < 0 {
		s.Fatalf("%s has no member on %s", c.Name, node)
	}
	return members[i]
}
