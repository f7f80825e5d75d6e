// Package api tests the CRDs and the translator against a real API server, with no nodes and no root.
package api

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/coreos/v1beta2"
	"github.com/quorate-io/quorate/test/lab"
)

const (
	ourCRD = "../../config/crd/quorate.io_etcdclusters.yaml"
	oldCRD = "../../config/coreos/etcd.database.coreos.com_etcdclusters.yaml"
	ourAPI = "quorate.io/v1alpha1"
	oldAPI = "etcd.database.coreos.com/v1beta2"
)

var (
	config *rest.Config
	admin  client.Client
)

func TestMain(m *testing.M) {
	ctrl.SetLogger(logr.Discard())
	if err := run(m); err != nil {
		log.Fatal(err)
	}
}

func run(m *testing.M) (err error) {
	server, err := lab.StartAPI(context.Background(), os.Stderr)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Stop()) }()

	config = server.RESTConfig()
	scheme := runtime.NewScheme()
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), v1alpha1.AddToScheme(scheme), v1beta2.AddToScheme(scheme)); err != nil {
		return err
	}
	if admin, err = client.New(config, client.Options{Scheme: scheme}); err != nil {
		return err
	}
	m.Run()
	return nil
}

// space is a test's own namespace, in which the CRDs are served.
type space struct {
	*testing.T
	namespace string
}

func newSpace(t *testing.T) space {
	t.Helper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
	must(t, admin.Create(t.Context(), namespace))
	return space{t, namespace.Name}
}

func installCRDs(t *testing.T) {
	t.Helper()
	files, err := filepath.Glob("../../config/c*/*.yaml")
	must(t, err)
	for _, file := range files {
		install(t, read(t, file))
	}
	eventually(t, "the CRDs are served", func() bool {
		return !slices.ContainsFunc([]client.ObjectList{
			&v1alpha1.EtcdClusterList{}, &v1alpha1.EtcdBackupList{}, &v1alpha1.EtcdRestoreList{}, &v1alpha1.EtcdUserList{},
			&v1beta2.EtcdClusterList{}, &v1beta2.EtcdBackupList{}, &v1beta2.EtcdRestoreList{},
		}, func(list client.ObjectList) bool { return admin.List(t.Context(), list) != nil })
	})
}

func install(t *testing.T, manifest []byte) {
	t.Helper()
	for documents := utilyaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(manifest))); ; {
		document, err := documents.Read()
		if errors.Is(err, io.EOF) {
			return
		}
		must(t, errors.Join(err, space{T: t}.apply(string(document), client.FieldValidation("Strict"))))
	}
}

// apply sends a manifest as its author wrote it, which a Go type would tidy.
func (s space) apply(manifest string, options ...client.PatchOption) error {
	var object metav1.PartialObjectMetadata
	if err := yaml.Unmarshal([]byte(manifest), &object); err != nil {
		return err
	}
	if object.Namespace == "" {
		object.Namespace = s.namespace
	}
	options = append(options, client.FieldOwner("user"), client.ForceOwnership)
	return admin.Patch(s.Context(), &object, client.RawPatch(types.ApplyPatchType, []byte(manifest)), options...)
}

func manifest(apiVersion, name, spec string) string {
	return fmt.Sprintf("apiVersion: %s\nkind: EtcdCluster\nmetadata: {name: %q}\nspec: {%s}", apiVersion, name, spec)
}

// get reads an object and reports whether it exists.
func (s space) get(name string, into client.Object) bool {
	s.Helper()
	err := admin.Get(s.Context(), client.ObjectKey{Namespace: s.namespace, Name: name}, into)
	must(s.T, client.IgnoreNotFound(err))
	return err == nil
}

// cluster returns one of our clusters, or an empty one if there is none.
func (s space) cluster(name string) *v1alpha1.EtcdCluster {
	s.Helper()
	var cluster v1alpha1.EtcdCluster
	s.get(name, &cluster)
	return &cluster
}

func mergePatch(t *testing.T, text string) client.Patch {
	t.Helper()
	patch, err := yaml.YAMLToJSON([]byte(text))
	must(t, err)
	return client.RawPatch(types.MergePatchType, patch)
}

// expect checks that err is a refusal which holds the given words, or, with no words, that there is none.
func expect(t *testing.T, err error, words ...string) {
	t.Helper()
	if len(words) == 0 {
		must(t, err)
		return
	}
	if !apierrors.IsInvalid(err) {
		t.Fatalf("want a refusal with %q, got: %v", words, err)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("want %q in: %v", word, err)
		}
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	deadline, tick := time.After(30*time.Second), time.Tick(25*time.Millisecond)
	for !holds() {
		select {
		case <-tick:
		case <-deadline:
			t.Fatal("gave up waiting until", what)
		}
	}
}

func read(t *testing.T, file string) []byte {
	t.Helper()
	text, err := os.ReadFile(file)
	must(t, err)
	return text
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
