//go:build e2e

package e2e

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/oci"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig"
	"github.com/quorate-io/quorate/test/rig/story"
)

var arches = flag.String("arches", runtime.GOARCH, "what make deploy builds for; each takes minutes to compile")

// The operator from install.yaml gives way to one from make deploy, for one namespace and with a private registry.
func TestDeployUpgradeAndUninstall(t *testing.T) {
	core(t)
	s := serial(t)
	c := s.Serving("demo", spec{})
	pods, host := c.Pods(), startRegistry(s)
	helm, err := lab.Program(s.Context(), "helm")
	s.Must(err)
	t.Cleanup(func() { s.Must(s.Rig.ApplyRelease(context.Background())) })
	s.StopOperator()
	runOnLab(s, "kubectl", "delete", "clusterrolebinding/quorate", "--namespace="+rig.OperatorNamespace, "deployment/quorate")

	runOnLab(s, "make", "-C", rig.Path("."), "deploy", "IMAGE="+host+"/quorate", "ARCHES="+*arches,
		fmt.Sprintf("HELM_FLAGS=--take-ownership --set registry=%s --set namespaces={%s}", host, s.Namespace))

	wantPlatforms(s, host+"/quorate:v0.1.0", strings.Split(*arches, ","))
	c.Edit(func(spec *spec) { spec.Replicas = 4 })
	c.Verify()
	if n := survivors(c, pods); n != len(pods) {
		t.Errorf("the upgrade has left %d of %d members' pods alone", n, len(pods))
	}
	var private int
	for _, pod := range c.Pods() {
		if strings.HasPrefix(pod.Spec.Containers[0].Image, host) && strings.HasPrefix(pod.Spec.InitContainers[0].Image, host) {
			private++
		}
	}
	if private != 1 {
		t.Errorf("%d pods have both images from the registry, want the new one", private)
	}

	runOnLab(s, helm, "uninstall", "quorate", "--namespace="+rig.OperatorNamespace, "--wait")

	s.Must(s.Rig.AwaitNoPods(s.Context(), rig.OperatorNamespace))
	if err := s.Rig.Client.Get(s.Context(), s.Rig.Cluster(rig.OperatorNamespace, "").Key("quorate"), &appsv1.Deployment{}); err == nil {
		t.Error("the operator is still there")
	}
	c.AwaitCondition(v1alpha1.ConditionReady, metav1.ConditionTrue, "")
	c.AwaitWrites()
	c.Verify()
}

// startRegistry returns the address of one that holds etcd's image.
func startRegistry(s *story.Story) string {
	s.Helper()
	host := s.Rig.Lab.Registry()
	listener, err := s.Rig.Lab.Listen(s.Context(), host)
	s.Must(err)
	server := &http.Server{Handler: registry.New(registry.Logger(log.New(io.Discard, "", 0)))}
	go func() { _ = server.Serve(listener) }()
	s.Cleanup(func() { _ = server.Close() })

	etcd, err := lab.EtcdBinary(s.Context(), lab.Etcd36, nil)
	s.Must(err)
	image := oci.Image{Files: []oci.File{{Path: "/usr/local/bin/etcd", Source: etcd}}, Compress: true}
	_, err = oci.Push(host+"/etcd:v"+lab.Etcd36, []oci.Image{image}, throughLab(s))
	s.Must(err)
	return host
}

func throughLab(s *story.Story) remote.Option {
	return remote.WithTransport(&http.Transport{DialContext: s.Rig.Lab.Dial})
}

func wantPlatforms(s *story.Story, image string, want []string) {
	s.Helper()
	tag, err := name.NewTag(image)
	s.Must(err)
	index, err := remote.Index(tag, throughLab(s))
	s.Must(err)
	manifest, err := index.IndexManifest()
	s.Must(err)
	var got []string
	for _, m := range manifest.Manifests {
		got = append(got, m.Platform.Architecture)
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		s.Errorf("the image is for %s, want %s", got, want)
	}
}

func runOnLab(s *story.Story, program string, args ...string) {
	s.Helper()
	if output, err := s.Rig.Lab.Command(s.Context(), program, args...).CombinedOutput(); err != nil {
		s.Fatalf("%s %s: %v\n%s", program, args, err, output)
	}
}
