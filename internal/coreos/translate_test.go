package coreos

import (
	"os"
	"testing"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/diff"
	"sigs.k8s.io/yaml"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/coreos/v1beta2"
)

func parse[T v1beta2.EtcdCluster | v1alpha1.EtcdCluster | v1alpha1.EtcdClusterSpec](t *testing.T, text string) *T {
	t.Helper()
	value := new(T)
	if err := yaml.Unmarshal([]byte(text), value); err != nil {
		t.Fatal(err)
	}
	return value
}

func example(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile("../../examples/coreos/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func translated(t *testing.T, manifest string) v1alpha1.EtcdClusterSpec {
	t.Helper()
	old := parse[v1beta2.EtcdCluster](t, manifest)
	spec, _, err := v1beta2.Decode[v1beta2.Spec](old.Spec)
	if err != nil {
		t.Fatal(err)
	}
	storage := emptyDir.storage()
	if claim := spec.Pod.PersistentVolumeClaimSpec; claim != nil {
		storage = claimedStorage(claim)
	}
	return translate(old.Name, spec, storage)
}

func TestTranslate(t *testing.T) {
	for name, c := range map[string]struct{ old, want string }{
		"tuned through variables": {example(t, "tuned.yaml"), `
replicas: 3
version: 3.5.37
tls: {clients: Disabled}
service: {labels: &labels {app: etcd, etcd_cluster: etcd}}
storage: {ephemeral: true, whenDeleted: Delete, labels: *labels}
podTemplate:
  metadata: {labels: *labels}
  spec:
    containers:
      - name: etcd
        env:
          - {name: ETCD_QUOTA_BACKEND_BYTES, value: "4294967296"}
          - {name: ETCD_AUTO_COMPACTION_MODE, value: periodic}
          - {name: ETCD_AUTO_COMPACTION_RETENTION, value: 10m}
    affinity:
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 50
            podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {etcd_cluster: etcd}}}`},

		"with volumes": {example(t, "volumes.yaml"), `
replicas: 3
version: 3.5.37
tls: {clients: Disabled}
service: {labels: &labels {app: etcd, etcd_cluster: example-etcd-cluster}}
storage: {size: 512Mi, storageClassName: default, accessModes: [ReadWriteOnce], whenDeleted: Delete, labels: *labels}
podTemplate: {metadata: {labels: *labels}}`},

		"every other field": {`
metadata: {name: all}
spec:
  size: 5
  version: v3.6.17
  repository: mirror.example/etcd
  paused: true
  selfHosted: {}
  pod:
    labels: {team: a, app: overruled}
    annotations: {note: b}
    nodeSelector: {disk: ssd}
    antiAffinity: true
    resources: {limits: {memory: 1Gi}}
    tolerations: [{operator: Exists}]
    securityContext: {runAsUser: 9000}
    etcdEnv: [{name: TWICE, value: first}, {name: TWICE, value: last}]
    persistentVolumeClaimSpec: {resources: {requests: {storage: 1Mi}}, selector: {matchLabels: {for: etcd}}}
    busyboxImage: busybox
    DNSTimeoutInSecond: 5
    ClusterDomain: .cluster.local`, `
replicas: 5
version: 3.6.17
image: {repository: mirror.example/etcd}
paused: true
resources: {limits: {memory: 1Gi}}
tls: {clients: Disabled}
service: {labels: &labels {app: etcd, etcd_cluster: all}}
storage: {size: 512Mi, selector: {matchLabels: {for: etcd}}, whenDeleted: Delete, labels: *labels}
podTemplate:
  metadata: {labels: {team: a, app: etcd, etcd_cluster: all}, annotations: {note: b}}
  spec:
    nodeSelector: {disk: ssd}
    tolerations: [{operator: Exists}]
    securityContext: {runAsUser: 9000}
    containers: [{name: etcd, env: [{name: TWICE, value: last}]}]
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {etcd_cluster: all}}}`},
	} {
		t.Run(name, func(t *testing.T) {
			got, want := translated(t, c.old), *parse[v1alpha1.EtcdClusterSpec](t, c.want)
			if !equality.Semantic.DeepEqual(got, want) {
				t.Error(diff.Diff(want, got))
			}
		})
	}
}

func TestReleasesBelow35AreRaised(t *testing.T) {
	for asked, want := range map[string]string{
		"": fallbackVersion, "2.3.8": fallbackVersion, "3.2.0-rc.1": fallbackVersion, "v3.4.37": fallbackVersion,
		"3.5.0": "3.5.0", "3.10.1": "3.10.1", "latest": "latest",
	} {
		if got := translate("a", v1beta2.Spec{Version: asked}, v1alpha1.Storage{}).Version; got != want {
			t.Errorf("%q became %q, want %q", asked, got, want)
		}
	}
}

func TestTheOldRepositoryMeansOurDefault(t *testing.T) {
	if got := translated(t, "spec: {repository: quay.io/coreos/etcd}").Image.Repository; got != "" {
		t.Errorf("the repository is %q", got)
	}
}
