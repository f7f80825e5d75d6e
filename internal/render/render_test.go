package render_test

import (
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/yaml"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/pki"
	"github.com/quorate-io/quorate/internal/render"
)

var member = cluster.Member{Name: "demo-bbbbb"}

// with renders a spec, given in YAML, as admission would have defaulted it.
func with(t *testing.T, spec string) render.Cluster {
	t.Helper()
	c := render.Cluster{
		Settings: render.Settings{AgentImage: "quorate:v1", User: 65532},
		Resource: &v1alpha1.EtcdCluster{ObjectMeta: metav1.ObjectMeta{
			Namespace: "shop", Name: "demo", UID: "uid", Labels: map[string]string{"app.kubernetes.io/instance": "shop"},
		}},
		Record: cluster.Record{Admitted: true, Versions: cluster.Versions{Target: cluster.Version{Minor: 6, Patch: 17}}},
	}
	if err := yaml.Unmarshal([]byte(spec), &c.Resource.Spec); err != nil || c.Resource.Spec.Unreadable != "" {
		t.Fatal(err, c.Resource.Spec.Unreadable)
	}
	c.Resource.Spec.Image.Repository, c.Resource.Spec.TLS.Clients = "gcr.io/etcd-development/etcd", v1alpha1.Mutual
	if c.Resource.Spec.Storage.Size == nil {
		c.Resource.Spec.Storage.Size = new(resource.MustParse("8Gi"))
	}
	return c
}

func podOf(t *testing.T, c render.Cluster) corev1.PodTemplateSpec {
	t.Helper()
	pod, err := c.Pod(member)
	if err != nil {
		t.Fatal(err)
	}
	return pod
}

// A release that changed these would restart every member of every cluster as it is installed.
func TestDigestsStayAcrossReleases(t *testing.T) {
	for spec, want := range map[string]string{
		`{}`: "52188097be8d",
		`{options: {heartbeat-interval: 50}, resources: {limits: {memory: 1Gi}}, podTemplate: {spec: {containers: [{name: etcd, env: [{name: A, value: b}]}]}}}`: "bebab0a935b4",
	} {
		c := with(t, spec)
		c.AgentImage = "quorate:v2"
		if got := c.PodDigest(); got != want {
			t.Errorf("%s has the digest %s, want %s", spec, got, want)
		}
	}
}

func TestOnlyWhatTouchesThePodChangesTheDigest(t *testing.T) {
	for spec, changes := range map[string]bool{
		`{replicas: 5, paused: true, service: {type: NodePort}, repair: {replaceAfter: 1m}, storage: {storageClassName: fast}}`: false,
		`{storage: {size: 9Gi}}`:                      true,
		`{options: {log-level: warn}}`:                true,
		`{resources: {requests: {cpu: 1}}}`:           true,
		`{podTemplate: {metadata: {labels: {a: b}}}}`: true,
	} {
		if (with(t, spec).PodDigest() != with(t, `{}`).PodDigest()) != changes {
			t.Errorf("%s: want a new digest=%t", spec, changes)
		}
	}
}

func TestTheQuotaFollowsTheVolumeUnlessTheUserSetsIt(t *testing.T) {
	for spec, want := range map[string]string{
		`{storage: {size: 512Mi}}`:                     "--default=quota-backend-bytes=134217728",
		`{storage: {size: 8Gi}}`:                       "--default=quota-backend-bytes=4026531840",
		`{storage: {size: 1Ti}}`:                       "--default=quota-backend-bytes=8589934592",
		`{options: {quota-backend-bytes: 9000000000}}`: "--quota-backend-bytes=9000000000",
		`{podTemplate: {spec: {containers: [{name: etcd, env: [{name: ETCD_QUOTA_BACKEND_BYTES, value: "1"}]}]}}}`: "",
	} {
		args := podOf(t, with(t, spec)).Spec.Containers[0].Args
		got := slices.DeleteFunc(args, func(arg string) bool { return !strings.Contains(arg, "quota") })
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", spec, got, want)
		}
	}
}

func TestASmallVolumeKeepsLessLog(t *testing.T) {
	for size, less := range map[string]bool{"512Mi": true, "2Gi": false} {
		if args := podOf(t, with(t, "{storage: {size: "+size+"}}")).Spec.Containers[0].Args; slices.Contains(args, "--default=max-wals=1") != less {
			t.Errorf("%s: got %q", size, args)
		}
	}
}

func TestTheTemplateIsMergedOverThePod(t *testing.T) {
	pod := podOf(t, with(t, `
options: {log-outputs: "$(HOME)"}
podTemplate:
  metadata: {labels: {team: a}}
  spec:
    securityContext: {runAsUser: 4242}
    containers:
      - {name: sidecar, image: busybox}
      - {name: etcd, resources: {limits: {memory: 1Gi}}, volumeMounts: [{name: extra, mountPath: /extra}]}
    initContainers: [{name: first, image: busybox}]
    volumes: [{name: extra, emptyDir: {}}]`))
	etcd, security := pod.Spec.Containers[0], pod.Spec.SecurityContext
	for claim, holds := range map[string]bool{
		"etcd comes first, and keeps its image":    len(pod.Spec.Containers) == 2 && etcd.Image == "gcr.io/etcd-development/etcd:v3.6.17",
		"mounts and volumes are added to ours":     len(etcd.VolumeMounts) == 5 && len(pod.Spec.Volumes) == 5,
		"labels are added to ours":                 pod.Labels["team"] == "a" && pod.Labels[v1alpha1.LabelMember] == member.Name,
		"the volume is writable under the new UID": *security.FSGroup == 4242 && *security.RunAsNonRoot && security.SeccompProfile != nil,
		"the user's resources replace the default": len(etcd.Resources.Requests) == 0,
		"the installer has etcd's resources":       pod.Spec.InitContainers[0].Resources.Limits.Memory().String() == "1Gi",
		"an option stays text":                     slices.Contains(etcd.Args, "--log-outputs=$$(HOME)"),
	} {
		if !holds {
			t.Errorf("not so: %s\n%+v", claim, pod)
		}
	}
}

func TestThePlatformMayAssignTheUser(t *testing.T) {
	c := with(t, `{}`)
	c.User = 0
	if got := podOf(t, c).Spec.SecurityContext; got.RunAsUser != nil || got.FSGroup != nil || !*got.RunAsNonRoot {
		t.Errorf("got %+v", got)
	}
}

func TestClientsFindNoPodUntilTheyAreAdmitted(t *testing.T) {
	for _, admitted := range []bool{false, true} {
		c := with(t, `{}`)
		for _, service := range []*corev1.Service{c.ClientService(admitted), c.HeadlessService(admitted)} {
			if labels.SelectorFromSet(service.Spec.Selector).Matches(labels.Set(podOf(t, c).Labels)) != admitted {
				t.Errorf("with admitted=%t, %s selects %v", admitted, service.Name, service.Spec.Selector)
			}
		}
	}
}

func TestWhatHoldsDataCannotBeCollectedOrPruned(t *testing.T) {
	c := with(t, `{}`)
	record, err := c.RecordMap()
	if err != nil {
		t.Fatal(err)
	}
	for _, object := range []metav1.Object{record, c.Claim(member.Name, 1<<30, nil), c.Authority(pki.Pair{})} {
		if len(object.GetOwnerReferences()) > 0 || object.GetLabels()["app.kubernetes.io/instance"] != "" {
			t.Errorf("%s has the owners %v and the labels %v", object.GetName(), object.GetOwnerReferences(), object.GetLabels())
		}
	}
}
