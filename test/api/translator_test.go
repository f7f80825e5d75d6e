package api

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrlconfig "sigs.k8s.io/controller-runtime/pkg/config"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/coreos"
	"github.com/quorate-io/quorate/internal/coreos/v1beta2"
	"github.com/quorate-io/quorate/internal/render"
)

// These tests play the garbage collector and the main controller, since neither runs here.

// operator is a running translator, with the rights that install.yaml gives it.
type operator struct {
	stop func()

	mu      sync.Mutex
	patches int
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func startOperator(t *testing.T, watched space) *operator {
	t.Helper()
	installChart(t)
	o := &operator{}
	limited := rest.CopyConfig(config)
	limited.Impersonate.UserName = operatorUser
	limited.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(r *http.Request) (*http.Response, error) {
			if r.Method == http.MethodPatch && strings.Contains(r.URL.Path, watched.namespace+"/etcdclusters") {
				o.mu.Lock()
				o.patches++
				o.mu.Unlock()
			}
			return next.RoundTrip(r)
		})
	})
	scheme := runtime.NewScheme()
	must(t, errors.Join(clientgoscheme.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)))
	mgr, err := ctrl.NewManager(limited, ctrl.Options{
		Scheme:     scheme,
		Metrics:    metrics.Options{BindAddress: "0"},
		Controller: ctrlconfig.Controller{SkipNameValidation: new(true)},
	})
	must(t, err)
	must(t, coreos.Setup(mgr, render.Settings{AgentImage: "quorate"}))

	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- mgr.Start(ctx) }()
	o.stop = sync.OnceFunc(func() {
		cancel()
		must(t, <-done)
	})
	t.Cleanup(o.stop)
	return o
}

func (o *operator) patchCount() int {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.patches
}

func translating(t *testing.T) (space, *operator) {
	t.Helper()
	s := served(t)
	return s, startOperator(t, s)
}

func (s space) old(name string) *v1beta2.EtcdCluster {
	s.Helper()
	var old v1beta2.EtcdCluster
	s.get(name, &old)
	return &old
}

// applyOld applies an old spec, waits for the given reason of its condition Translated, and returns the translation.
func (s space) applyOld(name, spec, reason string) *v1alpha1.EtcdCluster {
	s.Helper()
	must(s.T, s.apply(manifest(oldAPI, name, spec)))
	s.awaitReason(name, reason)
	return s.cluster(name)
}

func (s space) awaitReason(name, reason string) {
	s.Helper()
	eventually(s.T, name+" reports "+reason, func() bool {
		old := s.old(name)
		return old.Status.ObservedGeneration == old.Generation &&
			slices.ContainsFunc(old.Status.Conditions, func(c v1beta2.Condition) bool { return c.Reason == reason })
	})
}

func (s space) awaitWarning(reason string) {
	s.Helper()
	eventually(s.T, "an Event warns of "+reason, func() bool {
		var events eventsv1.EventList
		must(s.T, admin.List(s.Context(), &events, client.InNamespace(s.namespace)))
		return slices.ContainsFunc(events.Items, func(e eventsv1.Event) bool { return e.Reason == reason && e.Type == corev1.EventTypeWarning })
	})
}

// deleteTranslation deletes the translation "a", and returns the policy that the main controller would find.
func (s space) deleteTranslation() v1alpha1.DeletionPolicy {
	s.Helper()
	cluster := s.cluster("a")
	must(s.T, admin.Patch(s.Context(), cluster, mergePatch(s.T, "metadata: {finalizers: [quorate.io/coreos, quorate.io/data]}")))
	must(s.T, admin.Delete(s.Context(), cluster))
	eventually(s.T, "the translator lets go", func() bool {
		cluster = s.cluster("a")
		return slices.Equal(cluster.Finalizers, []string{v1alpha1.FinalizerData})
	})
	policy := cluster.Spec.Storage.WhenDeleted
	must(s.T, admin.Patch(s.Context(), cluster, mergePatch(s.T, "metadata: {finalizers: null}")))
	return policy
}

func (s space) awaitTranslation() *v1alpha1.EtcdCluster {
	s.Helper()
	eventually(s.T, "the old object controls a translation", func() bool { return metav1.IsControlledBy(s.cluster("a"), s.old("a")) })
	return s.cluster("a")
}

func deleteOldCRD(t *testing.T) {
	t.Helper()
	crd := &metav1.PartialObjectMetadata{
		TypeMeta:   metav1.TypeMeta{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition"},
		ObjectMeta: metav1.ObjectMeta{Name: v1beta2.CRDName},
	}
	must(t, admin.Delete(t.Context(), crd))
	eventually(t, "the old CRD is gone", func() bool { return !space{T: t}.get(crd.Name, crd.DeepCopy()) })
}

func TestAnOldManifestIsTranslatedAndItsStatusMirrored(t *testing.T) {
	s, operator := translating(t)
	must(t, s.apply(string(read(t, "../../examples/coreos/tuned.yaml"))))
	s.awaitReason("etcd", "VersionRaised")
	s.awaitWarning("VersionRaised")
	s.awaitWarning("EphemeralStorage")
	cluster := s.cluster("etcd")
	if !metav1.IsControlledBy(cluster, s.old("etcd")) || cluster.Spec.Version != "3.5.37" || cluster.Spec.Storage.WhenDeleted != v1alpha1.Delete {
		t.Errorf("the translation is %+v", cluster)
	}

	patches := operator.patchCount()
	must(t, admin.Status().Patch(t.Context(), cluster, mergePatch(t, `
status:
  members: [{name: etcd-1, role: Leader, health: Healthy}]
  conditions: [{type: Available, status: "True", reason: Quorum, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}]`)))
	s.awaitReason("etcd", "Cluster available")
	if status := s.old("etcd").Status; status.Phase != v1beta2.Running || !slices.Equal(status.Members.Ready, []string{"etcd-1-0"}) {
		t.Errorf("the status is %+v", status)
	}
	if operator.patchCount() != patches {
		t.Error("the translation was written though nothing in the spec had changed")
	}
}

func TestOurOtherFieldsAreTheUsers(t *testing.T) {
	s, _ := translating(t)
	cluster := s.applyOld("a", "size: 3, pod: {nodeSelector: {disk: ssd}}", "Translated")
	must(t, admin.Patch(t.Context(), cluster, mergePatch(t, "spec: {replicas: 1, service: {type: NodePort}, storage: {whenDeleted: Retain}}")))
	eventually(t, "the old spec's size is back", func() bool { return s.cluster("a").Spec.Replicas == 3 })

	spec := s.applyOld("a", "size: 5", "Translated").Spec
	if spec.Replicas != 5 || spec.PodTemplate.Spec.NodeSelector != nil || spec.Service.Type != corev1.ServiceTypeNodePort || spec.Storage.WhenDeleted != v1alpha1.Retain {
		t.Errorf("the spec is %+v", spec)
	}
}

func TestBadOldObjectsCreateNothingAndHoldUpNoOther(t *testing.T) {
	s, _ := translating(t)
	for _, c := range []struct{ name, spec, reason string }{
		{"unreadable", "pod: {tolerations: all}", "InvalidSpec"},
		{"future", "version: 4.0.0", "InvalidSpec"},
		{"secure", "TLS: {static: {operatorSecret: a}}", "InvalidSpec"},
		{"misspelt", "tls: {static: {operatorSecret: a, member: {serverSecret: b}}}", "SecretUnusable"},
		{"misplaced", "TLS: {static: {serverSecret: b}}", "InvalidSpec"},
		{"indented", "pod: {TLS: {static: {}}}", "InvalidSpec"},
	} {
		if s.applyOld(c.name, c.spec, c.reason).UID != "" || s.old(c.name).Status.Phase != v1beta2.Failed {
			t.Errorf("%s was created, or has not failed", c.name)
		}
		s.awaitWarning(c.reason)
	}
	s.applyOld("good", "", "Translated")
	s.applyOld("unreadable", "size: 1", "Translated")
}

func TestTheOldOperatorsPodsAreWaitedFor(t *testing.T) {
	s, _ := translating(t)
	must(t, s.apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}"))
	must(t, s.apply("{apiVersion: v1, kind: Pod, metadata: {name: a-xyz, labels: {etcd_cluster: a}}, spec: {containers: [{name: etcd, image: etcd}]}}"))
	if s.applyOld("a", "", "OldPodsExist").UID != "" {
		t.Fatal("a cluster was created beside the old pods")
	}
	must(t, admin.DeleteAllOf(t.Context(), &corev1.Pod{}, client.InNamespace(s.namespace)))
	s.awaitTranslation()
}

func TestSomeoneElsesClusterIsLeftAlone(t *testing.T) {
	s, _ := translating(t)
	must(t, s.apply(manifest(ourAPI, "a", "")))
	theirs := s.cluster("a")
	if s.applyOld("a", "size: 1", "NameTaken").ResourceVersion != theirs.ResourceVersion {
		t.Fatal("it was written")
	}
	must(t, admin.Delete(t.Context(), theirs))
	s.awaitTranslation()
}

func TestARestoredTranslationIsAdopted(t *testing.T) {
	for _, owner := range []string{"stale", "stripped"} {
		t.Run(owner, func(t *testing.T) {
			s, operator := translating(t)
			backup := s.applyOld("a", "", "Translated")
			must(t, admin.Delete(t.Context(), s.old("a")))
			s.deleteTranslation()
			operator.stop()

			backup.UID, backup.ResourceVersion, backup.ManagedFields = "", "", nil
			if owner == "stripped" {
				backup.OwnerReferences = nil
			}
			must(t, admin.Create(t.Context(), backup))
			must(t, s.apply(manifest(oldAPI, "a", "")))
			startOperator(t, s)
			if adopted := s.awaitTranslation(); adopted.UID != backup.UID || len(adopted.OwnerReferences) != 1 {
				t.Errorf("the translation is %+v", adopted.ObjectMeta)
			}
		})
	}
}

func TestStorageIsChosenOnce(t *testing.T) {
	without, _ := translating(t)
	with := newSpace(t)
	without.applyOld("a", "", "EphemeralStorage")

	class := &storagev1.StorageClass{Provisioner: "example.com/disk", ObjectMeta: metav1.ObjectMeta{
		Name: "standard", Annotations: map[string]string{"storageclass.kubernetes.io/is-default-class": "true"},
	}}
	must(t, admin.Create(t.Context(), class))
	with.applyOld("a", "", "Translated")
	without.deleteTranslation()
	if !without.awaitTranslation().Spec.Storage.Ephemeral {
		t.Error("a later default class moved an ephemeral cluster")
	}

	must(t, admin.Delete(t.Context(), class))
	with.deleteTranslation()
	if storage := with.awaitTranslation().Spec.Storage; storage.Ephemeral || *storage.StorageClassName != class.Name {
		t.Errorf("with the class gone, the storage is %+v", storage)
	}

	must(t, with.apply(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: kept-1, labels: {quorate.io/cluster: kept}},
		spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 8Gi}}}}`))
	if with.applyOld("kept", "", "Translated").Spec.Storage.Ephemeral {
		t.Error("a cluster that has claims became ephemeral")
	}
}

func TestDataGoesWithTheOldObjectAndNotWithTheTranslation(t *testing.T) {
	s, _ := translating(t)
	s.applyOld("a", "", "Translated")
	if policy := s.deleteTranslation(); policy != v1alpha1.Retain {
		t.Errorf("with only the translation deleted, the policy is %s", policy)
	}
	s.awaitTranslation()
	must(t, admin.Delete(t.Context(), s.old("a")))
	if policy := s.deleteTranslation(); policy != v1alpha1.Delete {
		t.Errorf("with the old object deleted, the policy is %s", policy)
	}
}

func TestTheOldCRDMayComeAndGo(t *testing.T) {
	s := served(t)
	deleteOldCRD(t)
	startOperator(t, s)
	for range 2 {
		installCRDs(t)
		s.applyOld("a", "", "Translated")
		deleteOldCRD(t)
		if policy := s.deleteTranslation(); policy != v1alpha1.Retain {
			t.Errorf("with the old CRD deleted, the policy is %s", policy)
		}
	}
}

func TestUnknownFieldsAreToleratedAndNamed(t *testing.T) {
	s, _ := translating(t)
	cluster := s.applyOld("a", "Size: 1, selfHosted: {}, resources: {}, pod: {busyboxImage: b, automountServiceAccountToken: true}", "FieldsIgnored")
	s.awaitWarning("FieldsIgnored")
	conditions := s.old("a").Status.Conditions
	told := conditions[slices.IndexFunc(conditions, func(c v1beta2.Condition) bool { return c.Type == "FieldsIgnored" })].Message
	if !strings.HasSuffix(told, ": spec.pod.automountServiceAccountToken, spec.resources, spec.selfHosted") || cluster.Spec.Replicas != 1 {
		t.Errorf("the cluster has %d replicas, and the user is told that %s", cluster.Spec.Replicas, told)
	}
	must(t, s.apply("{apiVersion: "+oldAPI+", kind: EtcdCluster, metadata: {name: b}, spec: {}, size: 5}"))
	s.awaitReason("b", "FieldsIgnored")
}

func TestOnlyTheScopeClusterwideIsAnsweredTo(t *testing.T) {
	s, _ := translating(t)
	for scope, reason := range map[string]string{"clusterwide": "Translated", "elsewhere": "OutOfScope"} {
		must(t, s.apply(fmt.Sprintf("{apiVersion: %s, kind: EtcdCluster, metadata: {name: %s, annotations: {etcd.database.coreos.com/scope: %[2]s}}, spec: {size: 1}}", oldAPI, scope)))

		s.awaitReason(scope, reason)

		if translated := s.get(scope, &v1alpha1.EtcdCluster{}); translated != (reason == "Translated") {
			t.Errorf("with the scope %s, translated is %t", scope, translated)
		}
	}
}
