//go:build e2e

package e2e

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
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
	"github.com/quorate-io/quorate/test/servers"
)

func TestThePluginBacksUpRestoresAndRecovers(t *testing.T) {
	core(t)
	const password, key = "password-in-a-variable", "key-in-a-log"
	s := parallel(t)
	store := servers.StartS3(t, s.Rig.Lab)
	c := s.Create("demo", spec{
		Replicas: 1, Backup: &v1alpha1.Backup{Store: s.StoreOn(store)},
		Service: v1alpha1.Service{Annotations: map[string]string{"example.com/token": password}},
		// With this, etcd logs every request.
		Options:     map[string]v1alpha1.OptionValue{"warning-apply-duration": "1ns"},
		PodTemplate: v1alpha1.PodTemplate{Spec: v1alpha1.PodSpec{Containers: []v1alpha1.Container{{Name: "etcd", Env: []v1alpha1.EnvVar{{Name: "TOKEN", Value: password}}}}}},
	})
	c.AwaitReady()

	plugin(s, "connect demo -- etcdctl put "+key+" before")
	wantMention(t, plugin(s, "backup demo --name good"), "s3://")
	plugin(s, "connect demo -- etcdctl put "+key+" after")
	wantMention(t, plugin(s, "backup demo --name later --no-wait"), "later is created")
	wantMention(t, plugin(s, "backups demo"), "good")
	if status := plugin(s, "status demo"); !regexp.MustCompile(`(?s)Restorable: +from revision.*Leader +Healthy .* 0 +[0-9.]+Mi +0%`).MatchString(status) {
		t.Errorf("the status is:\n%s", status)
	}
	wantMention(t, plugin(s, "status -A"), s.Namespace)
	wantMention(t, plugin(s, "status demo -o json"), `"kind": "EtcdCluster"`)
	wantMention(t, plugin(s, "status demo -o yaml"), "kind: EtcdCluster")
	wantMention(t, plugin(s, "__complete status d"), "demo\n")
	wantMention(t, plugin(s, "__complete restore demo --backup g"), "good\n")
	wantMention(t, plugin(s, "__complete status -n kube"), "kube-system\n")
	wantMention(t, plugin(s, "--version"), "0.1.0")

	file := filepath.Join(t.TempDir(), "report.tar.gz")
	plugin(s, "report demo -f "+file)
	report := unpack(s, file)
	wantMention(t, report, "apply request took too long")
	wantMention(t, report, "record.json")
	wantMention(t, report, "namespace: quorate-system")
	wantMention(t, plugin(s, "report demo --operator-namespace default -f "+file), "pass --operator-namespace")
	for _, secret := range []string{password, key, "PRIVATE KEY", store.Credentials["AWS_SECRET_ACCESS_KEY"]} {
		if strings.Contains(report, secret) {
			t.Errorf("the report has %q", secret)
		}
	}

	t.Log("what is wrong, unconfirmed or a dry run changes nothing")
	for line, want := range map[string]string{
		"status demi":                        "the nearest is: demo",
		"restore demo --backup god":          "the nearest is: good",
		"restore demo --to-time 1d":          "before the backups begin; the nearest is: 20",
		"restore demo --to-time yesterday":   "is no time",
		"restore demo --backup good":         "Every change to",
		"restore demo --to-time=":            "is no time",
		"restore demo --to-revision 99":      "yet to come; the nearest is: 3",
		"status -n kube-sistem":              "the nearest is: kube-system",
		"check demo --endpoints http://old":  "the name demo is taken",
		"check -n kube-sistem --endpoints x": "the nearest is: kube-system",
		"connect demo --secret demo-client":  "the nearest is: demo-client-tls",
		"recover demo":                       "needs no recovery",
		"replace demo " + c.Name + "-xxxxx":  "the nearest is: " + c.Members()[0].Name,
	} {
		output, err := tryPlugin(s, line, "n")
		if wantMention(t, output, want); err == nil {
			t.Errorf("%s succeeds", line)
		}
	}
	wantMention(t, plugin(s, "restore demo --backup good --dry-run"), "replaceClusterID")
	wantMention(t, plugin(s, "restart demo --dry-run"), "hands over to a new one")
	wantMention(t, plugin(s, "replace demo --dry-run "+c.Members()[0].Name), "replace:\n")
	if patch := plugin(s, "rotate-ca demo --dry-run -o json"); patch != `{"spec":{"tls":{"caGeneration":1}}}`+"\n" {
		t.Errorf("the patch is %s", patch)
	}
	wantMention(t, plugin(s, "status demo -o yaml"), "generation: 1\n")
	now := time.Now().Truncate(time.Second)
	echo, _ := tryPlugin(s, "restore demo --to-time "+now.Format("2006-01-02T15:04:05"), "n")
	wantMention(t, echo, "is "+now.UTC().Format(time.RFC3339)+" in UTC")
	var restores v1alpha1.EtcdRestoreList
	if s.Must(s.Rig.Client.List(s.Context(), &restores)); slices.ContainsFunc(restores.Items, func(r v1alpha1.EtcdRestore) bool { return r.Namespace == s.Namespace }) {
		t.Fatal("an EtcdRestore was made")
	}

	output, err := tryPlugin(s, "restore demo --backup good", "y")
	if wantMention(t, output, "is undone, as asked"); err != nil {
		t.Fatal(err)
	}
	c.AwaitReady()
	c.AwaitBackedUp()
	c.WipeAtOnce(c.Members()...)
	c.AwaitCondition(v1alpha1.ConditionStalled, metav1.ConditionTrue, "QuorumLost")
	wantMention(t, plugin(s, "status demo"), "kubectl quorate recover demo")
	wantMention(t, plugin(s, "recover demo --yes"), "backup, to revision")
	c.AwaitReady()
	wantMention(t, plugin(s, "connect demo -- etcdctl get "+key), "before")
}

func TestThePluginReplacesRestartsRotatesAndChecks(t *testing.T) {
	s := anywhere(t)
	c := s.Serving("demo", spec{})
	old, screen := c.Leader().Name, watchStatus(s)
	s.Await("the watch to show "+old, screen.shows(old))

	plugin(s, "replace demo --yes "+old)
	if slices.Contains(namesOf(c), old) {
		t.Errorf("%s is still a member", old)
	}
	for _, name := range namesOf(c) {
		s.Await("the watch to show "+name, screen.shows(name))
	}
	pods := c.Pods()
	wantMention(t, plugin(s, "restart demo"), "3 of 3 voters serve")
	if n := survivors(c, pods); n > 0 {
		t.Errorf("%d pods are not restarted", n)
	}
	c.Verify()

	// A cluster of ours will do as a source. The Secret for clients is of no use at its peer ports.
	output, err := tryPlugin(s, "check --endpoints https://demo-client:2379 --client-secret demo-client-tls", "")
	if wantMention(t, output, "migration.peerSecret is not set"); err == nil {
		t.Error("the check passes")
	}
	s.Await("the check to leave nothing", func(context.Context) error {
		if list := plugin(s, "status"); strings.Contains(list, "check") {
			return fmt.Errorf("there are:\n%s", list)
		}
		return nil
	})
	wantMention(t, plugin(s, "rotate-ca demo"), "a new CA is in the bundle")
	output, _ = tryPlugin(s, "rotate-ca demo", "")
	wantMention(t, output, "is under way")
}

func TestThePluginDoubtsAStatusThatNoOperatorKeeps(t *testing.T) {
	s := serial(t)
	c := s.Create("demo", spec{})
	c.AwaitReady()
	members := c.Members()
	s.StopOperator()
	shows := func(line, text string) {
		t.Helper()
		s.Await(line+" to show "+text, func(context.Context) error {
			if output, _ := tryPlugin(s, line, ""); !strings.Contains(output, text) {
				return fmt.Errorf("it shows:\n%s", output)
			}
			return nil
		})
	}

	c.Wipe(members[0].Name)
	shows("status", "2/3")
	shows("status demo", "no pod is ready for "+members[0].Name)
	shows("connect demo -- etcdctl put key value", "OK")

	c.Wipe(members[1].Name)
	shows("status", "0/3")
	shows("recover demo", "no operator looks after")
}

func TestConnectLeavesNoKeyWhenItsTerminalCloses(t *testing.T) {
	s := anywhere(t)
	s.Create("demo", spec{Replicas: 1}).AwaitReady()
	const script = `trap 'echo interrupted; exit' INT; echo "$ETCDCTL_KEY"; test -s "$ETCDCTL_KEY" && kill -HUP $PPID && while :; do sleep 0.1; done`

	output, _ := s.Rig.Kubectl(s.Context(), s.Namespace, "quorate", "connect", "demo", "--", "sh", "-c", script).Output()

	key, rest, _ := strings.Cut(string(output), "\n")
	wantMention(t, rest, "interrupted")
	if _, err := os.Stat(key); !os.IsNotExist(err) {
		t.Errorf("the key at %q is not removed: %v", key, err)
	}
}

// A screen is the file that a running command prints to.
type screen string

func watchStatus(s *story.Story) screen {
	s.Helper()
	file, err := os.Create(filepath.Join(s.TempDir(), "screen"))
	s.Must(err)
	defer file.Close()
	command := s.Rig.Kubectl(s.Context(), s.Namespace, "quorate", "status", "demo", "--watch")
	command.Stdout, command.Stderr = file, file
	s.Must(command.Start())
	s.Cleanup(func() { _ = command.Wait() }) // the end of the test kills it
	return screen(file.Name())
}

func (file screen) shows(text string) rig.Check {
	return func(context.Context) error {
		shown, err := os.ReadFile(string(file))
		if err == nil && !strings.Contains(string(shown), text) {
			return fmt.Errorf("it shows:\n%s", shown)
		}
		return err
	}
}

func TestThePluginsCheckGivesASourceTime(t *testing.T) {
	s := parallel(t)
	source{name: "plain", version: lab.Etcd36}.start(s)
	late := &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: "late"},
		Spec:       corev1.ServiceSpec{Selector: map[string]string{"etcd_cluster": "none"}, Ports: []corev1.ServicePort{{Port: 2379}}},
	}
	s.Must(s.Rig.Client.Create(s.Context(), late))

	t.Log("a source that never answers fails the check")
	output, err := tryPlugin(s, "check never --endpoints http://late:2379", "")
	if wantMention(t, output, "error: the source is unchanged, since http://late:2379 cannot be reached"); err == nil {
		t.Error("the check passes")
	}

	t.Log("one that answers a moment late passes it")
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		output, err = tryPlugin(s, "check soon --endpoints http://late:2379", "")
	}()
	s.Cluster("soon").AwaitCondition(v1alpha1.ConditionStalled, metav1.ConditionTrue, "SourceUnreachable")
	late.Spec.Selector["etcd_cluster"] = "plain"
	s.Must(s.Rig.Client.Update(s.Context(), late))
	if <-ended; err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	wantMention(t, output, "nothing stands in the way")
}

func plugin(s *story.Story, line string) string {
	s.Helper()
	output, err := tryPlugin(s, line, "")
	if err != nil {
		s.Fatalf("kubectl quorate %s: %v\n%s", line, err, output)
	}
	return output
}

func tryPlugin(s *story.Story, line, answer string) (string, error) {
	ctx, cancel := context.WithTimeout(s.Context(), 2*rig.Patience)
	defer cancel()
	command := s.Rig.Kubectl(ctx, s.Namespace, strings.Fields("quorate "+line)...)
	command.Stdin = strings.NewReader(answer + "\n")
	output, err := command.CombinedOutput()
	return string(output), err
}

// unpack returns all files of an archive, one after the other.
func unpack(s *story.Story, path string) string {
	s.Helper()
	file, err := os.Open(path)
	s.Must(err)
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	s.Must(err)
	var all strings.Builder
	for files := tar.NewReader(unzipped); ; {
		if _, err := files.Next(); err == io.EOF { //nolint:errorlint // tar gives it bare
			return all.String()
		}
		_, err := io.Copy(&all, files)
		s.Must(err)
	}
}
