package api

import (
	"bytes"
	"os/exec"
	"slices"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/test/lab"
)

const operatorUser = "system:serviceaccount:quorate-system:quorate"

func renderChart(t *testing.T, flags ...string) ([]byte, error) {
	t.Helper()
	helm, err := lab.Program(t.Context(), "helm")
	must(t, err)
	return exec.CommandContext(t.Context(), helm, append([]string{"template", "quorate", "../../config", "--namespace=quorate-system"}, flags...)...).Output()
}

// installChart leaves the CRDs to the test.
func installChart(t *testing.T, flags ...string) {
	t.Helper()
	manifest, err := renderChart(t, append(flags, "--set=crds.install=false")...)
	must(t, err)
	install(t, append(read(t, "../../config/namespace.yaml"), manifest...))
}

func TestAListOfNamespacesGivesNoRightInAnother(t *testing.T) {
	listed, other := newSpace(t), newSpace(t)
	installChart(t)
	must(t, admin.Delete(t.Context(), &rbacv1.ClusterRoleBinding{ObjectMeta: metav1.ObjectMeta{Name: "quorate"}})) // as an upgrade would

	installChart(t, "--set=namespaces={"+listed.namespace+"}")

	may := func(verb, resource, namespace string) bool {
		review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
			User: operatorUser, ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: verb, Resource: resource, Namespace: namespace},
		}}
		must(t, admin.Create(t.Context(), review))
		return review.Status.Allowed
	}
	eventually(t, "the operator may read its own Secrets and the Nodes, and no other Secret", func() bool {
		return may("get", "secrets", listed.namespace) && may("watch", "nodes", "") && !may("get", "secrets", other.namespace) && !may("list", "pods", "")
	})
}

func TestOneValueMovesEveryImage(t *testing.T) {
	installChart(t, "--set=registry=mirror.example/team,imagePullSecrets={pull},runAsUser=1000000")

	var operator appsv1.Deployment
	space{t, "quorate-system"}.get("quorate", &operator)
	pod, image := operator.Spec.Template.Spec, "mirror.example/team/quorate:v0.0.0"
	for _, flag := range []string{"--agent-image=" + image, "--etcd-repository=mirror.example/team/etcd", "--image-pull-secrets=pull", "--run-as-user=1000000"} {
		if !slices.Contains(pod.Containers[0].Args, flag) {
			t.Errorf("%s lacks %s", pod.Containers[0].Args, flag)
		}
	}
	if pod.Containers[0].Image != image || len(pod.ImagePullSecrets) != 1 || *operator.Spec.Replicas != 2 {
		t.Errorf("the Deployment is %+v", operator.Spec)
	}
	if _, err := renderChart(t, "--set=namespace=a"); err == nil {
		t.Error("a misspelt value is taken")
	}
}

func TestEveryMonitoringObjectTakesTheLabels(t *testing.T) {
	manifest, err := renderChart(t, "--show-only=templates/monitoring.yaml", "--set=monitoring.enabled=true,monitoring.labels.release=prometheus")
	must(t, err)
	if objects := bytes.Count(manifest, []byte("\nkind: ")); objects < 3 || bytes.Count(manifest, []byte(`"release":"prometheus"`)) != objects {
		t.Errorf("the chart gives:\n%s", manifest)
	}
}
