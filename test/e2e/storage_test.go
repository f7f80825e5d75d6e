//go:build e2e

package e2e

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig/story"
)

// The quota is reached before the volume is full, so the members stay up and can be given room.
func TestAFullClusterGrowsInPlace(t *testing.T) {
	s := parallel(t)
	c := s.Serving("demo", spec{Storage: v1alpha1.Storage{Size: new(resource.MustParse("512Mi"))}})
	before := c.Roster()
	c.FillQuota(10_000)
	wantMention(t, c.AwaitCondition(v1alpha1.ConditionStalled, metav1.ConditionTrue, "DataTooLarge").Message, "storage.size")
	pods := c.Pods()

	c.Edit(func(spec *spec) { spec.Storage.Size = new(resource.MustParse("1Gi")) })

	awaitSuccessors(s, pods)
	c.Verify()
	c.WantRoster(before)
	wantClaims(s, c, lab.ClassDefault, "1Gi")
	if status, err := c.Try.Probe(s.Context(), c.Leader().Name); err != nil || status.DbSizeQuota != 256<<20 {
		t.Errorf("want a quota of 256 MiB, got %+v (%v)", status, err)
	}
}

func TestAVolumeThatCannotGrowIsLeftForALargerOne(t *testing.T) {
	s := parallel(t)
	c := s.Serving("demo", spec{Replicas: 2, Storage: v1alpha1.Storage{StorageClassName: new(lab.ClassFixed), Size: new(resource.MustParse("512Mi"))}})
	old := namesOf(c)

	c.Edit(func(spec *spec) { spec.Storage.Size = new(resource.MustParse("1Gi")) })

	c.Verify()
	wantAllNew(s, c, old)
	wantClaims(s, c, lab.ClassFixed, "1Gi")
}

// There are three nodes and each takes one member, so every successor needs its predecessor's place.
func TestMembersMoveToAnotherClassUnderRequiredAntiAffinity(t *testing.T) {
	s := parallel(t)
	c := s.Serving("demo", spec{PodTemplate: onePerNode("demo")})
	old := namesOf(c)

	c.Edit(func(spec *spec) { spec.Storage.StorageClassName = new(lab.ClassNetwork) })

	c.Verify()
	wantAllNew(s, c, old)
	wantClaims(s, c, lab.ClassNetwork, "8Gi")
}

func onePerNode(cluster string) v1alpha1.PodTemplate {
	return v1alpha1.PodTemplate{Spec: v1alpha1.PodSpec{Affinity: &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{
		RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{
			TopologyKey:   corev1.LabelHostname,
			LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{v1alpha1.LabelCluster: cluster}},
		}},
	}}}}
}

// wantClaims checks that each member has one claim, of the class and capacity, and that there is no other.
func wantClaims(s *story.Story, c *story.Cluster, class, capacity string) {
	s.Helper()
	awaitClaims(s, c, len(c.Members()))
	for _, claim := range c.Claims() {
		if got := fmt.Sprint(*claim.Spec.StorageClassName, " ", claim.Status.Capacity.Storage()); got != class+" "+capacity {
			s.Errorf("the claim %s is %s, want %s %s", claim.Name, got, class, capacity)
		}
	}
}

// The fourth member fits nowhere until the old pods have lost their rule. Then one node is ruled out.
func TestPlacementRulesChangeUnderLocalVolumes(t *testing.T) {
	s := parallel(t)
	c := s.Create("demo", spec{Replicas: 4, PodTemplate: onePerNode("demo")})
	c.AwaitCondition(v1alpha1.ConditionStalled, metav1.ConditionTrue, "ExcludedByPlacementRules")
	c.AwaitCondition(v1alpha1.ConditionAvailable, metav1.ConditionTrue, "")
	c.Write()
	shunned := s.Rig.Lab.Nodes()[0]
	old := memberOn(s, c, shunned)

	c.Edit(func(spec *spec) {
		spec.PodTemplate.Spec.Affinity = &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: &corev1.NodeSelector{
			NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchExpressions: []corev1.NodeSelectorRequirement{
				{Key: corev1.LabelHostname, Operator: corev1.NodeSelectorOpNotIn, Values: []string{shunned}},
			}}},
		}}}
	})

	c.AwaitReplaced(old)
	wantEvent(s, c, "take over from "+old.Name+": its volume is on no node that the spec allows")
	c.Verify()
}
