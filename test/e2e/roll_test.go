//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig/story"
)

func TestAFieldIsTakenOutWhileAMemberIsDown(t *testing.T) {
	s := parallel(t)
	// Elections are made rare, so that the leader at the start is the one that goes last.
	c := s.Serving("demo", spec{
		Options:     map[string]v1alpha1.OptionValue{"election-timeout": "5000", "log-level": "warn"},
		PodTemplate: v1alpha1.PodTemplate{Metadata: v1alpha1.PodMetadata{Labels: map[string]string{"team": "a"}}},
	})
	c.Watch()
	before, leader, followers := c.Roster(), c.Leader(), c.Followers()
	down := followers[1]
	signalEtcd(s, c, []v1alpha1.MemberStatus{down}, syscall.SIGSTOP)
	c.AwaitCondition(v1alpha1.ConditionReady, metav1.ConditionFalse, "Degraded")

	c.Edit(func(spec *spec) { delete(spec.Options, "log-level"); spec.PodTemplate = v1alpha1.PodTemplate{} })

	c.Verify()
	c.WantRoster(before)
	var order []string
	for _, event := range eventsSaying(s, c, "restarted on the current spec") {
		order = append(order, strings.Fields(event.Message)[0])
	}
	if want := []string{down.Name, followers[0].Name, leader.Name}; !slices.Equal(order, want) {
		t.Errorf("the members were restarted in the order %v, want %v", order, want)
	}
	for _, pod := range c.Pods() {
		if pod.Labels["team"] != "" || slices.Contains(pod.Spec.Containers[0].Args, "--log-level=warn") {
			t.Errorf("%s still has the labels %v and the arguments %v", pod.Name, pod.Labels, pod.Spec.Containers[0].Args)
		}
	}
}

func TestAChangeThatCannotRunStopsAtTheFirstMember(t *testing.T) {
	t.Parallel()
	for _, changes := range [][]badChange{{
		{"ImageUnavailable", "v3.6.999", func(spec *spec) { spec.Version = "3.6.999" }},
		{"EtcdFails", "no-such-flag", func(spec *spec) { spec.Options = map[string]v1alpha1.OptionValue{"no-such-flag": "1"} }},
		{"Unschedulable", "Insufficient cpu", func(spec *spec) {
			spec.Resources.Requests = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("1000")}
		}},
	}, {
		{"SpecRefused", "no-such-volume", withContainer(v1alpha1.Container{
			Name: v1alpha1.ContainerName, VolumeMounts: []corev1.VolumeMount{{Name: "no-such-volume", MountPath: "/x"}},
		})},
		{"PodRefused", "PodSecurity", func(spec *spec) {
			spec.PodTemplate.Spec.SecurityContext = &corev1.PodSecurityContext{RunAsUser: new(int64(0))}
		}},
		{"ImageUnavailable", "sidecar:none", withContainer(v1alpha1.Container{
			Name: "sidecar", Image: "lab.invalid/sidecar:none", SecurityContext: &corev1.SecurityContext{
				AllowPrivilegeEscalation: new(false), Capabilities: &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
			},
		})},
		{"VolumeUnavailable", "no-such-class", func(spec *spec) { spec.Storage.StorageClassName = new("no-such-class") }},
	}} {
		t.Run(changes[0].reason, func(t *testing.T) {
			s := parallel(t)
			c := s.Serving("demo", spec{Repair: impatient})
			good, before := c.Get().Spec, c.Roster()
			for _, change := range changes {
				pods := c.Pods()
				c.Edit(change.edit)

				wantMention(t, c.AwaitCondition(v1alpha1.ConditionStalled, metav1.ConditionTrue, change.reason).Message, change.mention)
				c.AwaitWrites()
				if kept := survivors(c, pods); kept < 2 {
					t.Fatalf("%s: only %d pods were left alone", change.reason, kept)
				}

				c.Edit(func(spec *spec) { *spec = *good.DeepCopy() })
				c.Verify()
				c.WantRoster(before)
			}
		})
	}
}

type badChange struct {
	reason, mention string
	edit            func(*spec)
}

func withContainer(container v1alpha1.Container) func(*spec) {
	return func(spec *spec) { spec.PodTemplate.Spec.Containers = []v1alpha1.Container{container} }
}

// survivors counts the pods that are still the same.
func survivors(c *story.Cluster, before []corev1.Pod) (n int) {
	for _, pod := range c.Pods() {
		if slices.ContainsFunc(before, func(old corev1.Pod) bool { return old.UID == pod.UID }) {
			n++
		}
	}
	return n
}

// A sleeping cluster takes a new spec on every member at once, which is how a bad one can take quorum.
func TestHibernationAndACorrectedSpecWithoutQuorum(t *testing.T) {
	s := anywhere(t)
	c := s.Serving("demo", spec{Repair: impatient})
	before := c.Roster()

	c.Edit(func(spec *spec) { spec.Hibernate = true })
	c.AwaitCondition(v1alpha1.ConditionReady, metav1.ConditionFalse, "Hibernated")
	if pods, claims := c.Pods(), c.Claims(); len(pods) != 0 || len(claims) != 3 {
		t.Fatalf("a hibernating cluster has %d pods and %d claims", len(pods), len(claims))
	}
	c.Edit(func(spec *spec) { spec.Options = map[string]v1alpha1.OptionValue{"no-such-flag": "1"} })
	c.AwaitCondition(v1alpha1.ConditionReady, metav1.ConditionFalse, "Hibernated")
	c.Edit(func(spec *spec) { spec.Hibernate = false })
	c.AwaitCondition(v1alpha1.ConditionStalled, metav1.ConditionTrue, "EtcdFails")
	c.AwaitCondition(v1alpha1.ConditionAvailable, metav1.ConditionFalse, "NoQuorum")

	c.Edit(func(spec *spec) { spec.Options = nil })

	c.Verify()
	c.WantRoster(before)
}

func TestVersionsGoUpByMinors(t *testing.T) {
	core(t)
	s := anywhere(t)
	c := s.Serving("demo", spec{Version: lab.Etcd35})
	c.Watch()
	before := c.Roster()

	setVersion(c, lab.Etcd37)
	wantMention(t, c.AwaitCondition(v1alpha1.ConditionStalled, metav1.ConditionTrue, "VersionRefused").Message, "Go to 3.6 first")
	c.AwaitWrites()

	t.Log("an upgrade is taken back halfway")
	setVersion(c, lab.Etcd36)
	awaitFirstOn(s, c, lab.Etcd36)
	moveTo(s, c, lab.Etcd35)

	moveTo(s, c, lab.Etcd36)
	moveTo(s, c, lab.Etcd37)
	c.WantRoster(before)
}

func TestVersionsGoDownByMinors(t *testing.T) {
	s := anywhere(t)
	c := s.Serving("demo", spec{Version: lab.Etcd37})
	c.Watch()
	before := c.Roster()

	moveTo(s, c, lab.Etcd36)

	t.Log("a downgrade is taken back halfway")
	setVersion(c, lab.Etcd35)
	awaitFirstOn(s, c, lab.Etcd35)
	moveTo(s, c, lab.Etcd36)

	moveTo(s, c, lab.Etcd35)
	c.WantRoster(before)
}

// Neither can restart a member: one would lose its data, and the other its quorum.
func TestEphemeralAndLoneMembersHandOverToNewOnes(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		spec spec
		to   string
	}{
		"ephemeral": {spec{Version: lab.Etcd35, Storage: v1alpha1.Storage{Ephemeral: true}}, lab.Etcd36},
		"lone":      {spec{Version: lab.Etcd37, Replicas: 1}, lab.Etcd36},
	} {
		t.Run(name, func(t *testing.T) {
			s := parallel(t)
			c := s.Serving("demo", tc.spec)
			old := namesOf(c)

			moveTo(s, c, tc.to)

			wantAllNew(s, c, old)
			if events := eventsSaying(s, c, "restarted"); len(events) > 0 {
				t.Error(events[0].Message)
			}
		})
	}
}

func wantAllNew(s *story.Story, c *story.Cluster, old []string) {
	s.Helper()
	if now := namesOf(c); slices.ContainsFunc(now, func(name string) bool { return slices.Contains(old, name) }) {
		s.Errorf("the members were %v, and are %v", old, now)
	}
}

func setVersion(c *story.Cluster, version string) {
	c.Edit(func(spec *spec) { spec.Version = version })
}

func moveTo(s *story.Story, c *story.Cluster, version string) {
	s.Helper()
	setVersion(c, version)
	c.Verify()
	for _, m := range c.Members() {
		if m.Version != version {
			s.Fatalf("the cluster is Ready, and %s runs %s, want %s", m.Name, m.Version, version)
		}
	}
}

func awaitFirstOn(s *story.Story, c *story.Cluster, version string) {
	s.Helper()
	s.Await("a member to run "+version, func(ctx context.Context) error {
		members, err := c.Try.Members(ctx)
		if !slices.ContainsFunc(members, func(m v1alpha1.MemberStatus) bool { return m.Version == version }) {
			return fmt.Errorf("none does (%w)", err)
		}
		return nil
	})
}
