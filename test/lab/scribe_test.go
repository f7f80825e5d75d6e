//go:build e2e

package lab_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/quorate-io/quorate/internal/oci"
	"github.com/quorate-io/quorate/test/lab"
)

// All tests share one lab, and leave its machines as they found them.
var (
	shared *lab.Lab
	client kubernetes.Interface
)

func TestMain(m *testing.M) {
	if err := lab.Check(); err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	var err error
	shared, err = lab.Up(ctx, lab.Config{Name: "selftest", Nodes: 2, Spares: 1, IPv6: os.Getenv("LAB_IPV6") != "", Progress: os.Stderr})
	if err != nil {
		log.Fatal(err)
	}
	client = kubernetes.NewForConfigOrDie(shared.RESTConfig())
	if err = loadScribe(ctx); err == nil {
		m.Run()
	}
	if err := errors.Join(err, shared.Down()); err != nil {
		log.Fatal(err)
	}
}

func loadScribe(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "scribe")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	program, archive := filepath.Join(dir, "scribe"), filepath.Join(dir, "image.tar")
	build := exec.CommandContext(ctx, "go", "build", "-o", program, "./testdata/scribe")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	if err := build.Run(); err != nil {
		return err
	}
	image := oci.Image{Ref: "lab.invalid/scribe:1", Files: []oci.File{{Path: "/scribe", Source: program}}, Entrypoint: []string{"/scribe"}}
	if err := image.WriteArchive(archive); err != nil {
		return err
	}
	return shared.Load(ctx, archive)
}

const scribeManifest = `
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: %[1]s}
spec: {storageClassName: %[3]s, accessModes: [ReadWriteOnce], resources: {requests: {storage: 512Mi}}}
---
apiVersion: v1
kind: Service
metadata: {name: %[1]s}
spec: {selector: {scribe: %[1]s}, ports: [{port: 8080}]}
---
apiVersion: v1
kind: Pod
metadata: {name: %[1]s, labels: {scribe: %[1]s}}
spec:
  nodeSelector: {kubernetes.io/hostname: %[2]s}
  securityContext: {runAsUser: 1000, fsGroup: 1000}
  containers:
  - name: scribe
    image: lab.invalid/scribe:1
    volumeMounts: [{name: data, mountPath: /data}, {name: scratch, mountPath: /scratch}]
  volumes:
  - {name: data, persistentVolumeClaim: {claimName: %[1]s}}
  - {name: scratch, emptyDir: {}}
`

// scribe is a pod with a claim at /data, an emptyDir at /scratch, and a Service, all of one name.
type scribe struct {
	t    *testing.T
	name string
}

func startScribe(t *testing.T, name, node, class string) scribe {
	t.Helper()
	must(t, shared.Apply(t.Context(), "default", fmt.Appendf(nil, scribeManifest, name, node, class)))
	s := scribe{t, name}
	s.awaitAnswer()
	return s
}

func (s scribe) address() string { return net.JoinHostPort(s.name+".default.svc", "8080") }

func (s scribe) awaitAnswer() {
	s.t.Helper()
	eventually(s.t, func() error { return s.do("read/etc/hostname") })
}

func (s scribe) ask(request string) (string, error) {
	web := http.Client{Timeout: 700 * time.Millisecond, Transport: &http.Transport{DialContext: shared.Dial, DisableKeepAlives: true}}
	response, err := web.Get("http://" + s.address() + "/" + request)
	if err != nil {
		return "", err
	}
	body, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		body, err = nil, fmt.Errorf("%s: %s", request, strings.TrimSpace(string(body)))
	}
	return string(body), errors.Join(err, response.Body.Close())
}

func (s scribe) do(request string) error {
	_, err := s.ask(request)
	return err
}

func (s scribe) holds(path string) bool {
	content, _ := s.ask("read/" + path)
	return content == "written"
}

func (s scribe) pod() *corev1.Pod {
	s.t.Helper()
	pod, err := client.CoreV1().Pods("default").Get(s.t.Context(), s.name, metav1.GetOptions{})
	must(s.t, err)
	return pod
}

func (s scribe) volume() *lab.Volume {
	s.t.Helper()
	volume, err := shared.Volume(s.t.Context(), "default", s.name)
	must(s.t, err)
	return volume
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, try func() error) {
	t.Helper()
	deadline := time.Now().Add(45 * time.Second)
	for range time.Tick(100 * time.Millisecond) {
		if err := try(); err == nil {
			return
		} else if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
}
