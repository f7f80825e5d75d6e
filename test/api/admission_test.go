package api

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/quorate-io/quorate/api/v1alpha1"
)

func served(t *testing.T) space {
	t.Helper()
	installCRDs(t)
	return newSpace(t)
}

func TestNames(t *testing.T) {
	s := served(t)
	for name, refusal := range map[string][]string{
		"etcd":                  nil,
		strings.Repeat("a", 40): nil,
		strings.Repeat("a", 52): nil,
		strings.Repeat("a", 53): {"metadata.name is too long"},
		"1st":                   {"metadata.name also names a Service"},
		"a.b":                   {"metadata.name also names a Service"},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, s.apply(manifest(ourAPI, name, "")), refusal...)
			expect(t, s.apply(manifest(oldAPI, name, ""), client.DryRunAll), refusal...)
		})
	}
}

// Each spec maps to the words of its refusal, or to nil if it is admitted.
func testSpecs(t *testing.T, apiVersion string, specs map[string][]string) {
	s := served(t)
	for spec, refusal := range specs {
		t.Run(spec, func(t *testing.T) {
			expect(t, s.apply(manifest(apiVersion, "a", spec), client.DryRunAll), refusal...)
		})
	}
}

func TestSpecs(t *testing.T) {
	container := func(fields string) string { return "podTemplate: {spec: {containers: [{" + fields + "}]}}" }
	testSpecs(t, ourAPI, map[string][]string{
		"replicas: 0":      {"spec.replicas", "greater than or equal to 1"},
		"replicas: 10":     {"spec.replicas", "less than or equal to 9"},
		"version: v3.6.17": nil,
		"version: '3.6'":   {"spec.version", "full release"},
		"version: 3.4.37":  {"spec.version", "3.5, 3.6 or 3.7"},

		"image: {repository: 'mirror.example:5000/etcd'}":    nil,
		"image: {repository: 'mirror.example/etcd:v3.6.17'}": {"spec.image.repository", "no tag"},

		"storage: {size: 512Mi}":                      nil,
		"storage: {size: 8589934592}":                 nil,
		"storage: {size: 8}":                          {"spec.storage.size", "at least 512Mi"},
		"storage: {size: 256Mi}":                      {"spec.storage.size", "at least 512Mi"},
		"storage: {size: 8GB}":                        {"spec.storage.size", "such as 8Gi"},
		"storage: {storageClassName: Fast}":           {"spec.storage.storageClassName"},
		"storage: {whenDeleted: Keep}":                {"spec.storage.whenDeleted", "Retain"},
		"hibernate: true":                             nil,
		"hibernate: true, storage: {ephemeral: true}": {"spec.hibernate", "would lose the data"},

		"options: {--log-level: debug}":            {"spec.options", "without leading dashes"},
		"options: {log-level: debug, data-dir: a}": {"spec.options", "data-dir is a flag that Quorate sets"},

		"service: {externalTrafficPolicy: Local}":                 {"spec.service.externalTrafficPolicy", "NodePort or LoadBalancer"},
		"service: {externalTrafficPolicy: Local, type: NodePort}": nil,
		"service: {type: ExternalName}":                           {"spec.service.type"},
		"tls: {clients: None}":                                    {"spec.tls.clients", "Disabled"},
		"repair: {replaceAfter: 1h30m}":                           nil,
		"repair: {replaceAfter: 1s}":                              {"spec.repair.replaceAfter", "at least 5s"},
		"repair: {replaceAfter: 1d}":                              {"spec.repair.replaceAfter", "such as 90s"},

		"podTemplate: {metadata: {labels: {quorate.io/member: a}}}": {"metadata.labels", "set by Quorate"},
		"podTemplate: {spec: {volumes: [{name: data}]}}":            {"spec.volumes", "set by Quorate"},

		container("name: sidecar, image: a, args: [b]"):   nil,
		container("name: etcd, image: a"):                 {"containers[0]", "come from spec.image"},
		container("name: etcd, livenessProbe: {}"):        {"containers[0]", "probes are set by Quorate"},
		container("name: etcd, env: [{name: ETCD_NAME}]"): {"env[0].name", "ETCD_NAME stands for a flag"},
	})
}

func TestBackupSpecs(t *testing.T) {
	backup := func(fields string) string { return "backup: {store: {url: 's3://b/p'}, " + fields + "}" }
	restore := func(fields string) string { return backup("") + ", bootstrap: {restore: {" + fields + "}}" }
	testSpecs(t, ourAPI, map[string][]string{
		"backup: {store: {url: 'pvc://claim'}}":                             nil,
		"backup: {store: {}}":                                               {"spec.backup.store", "needs a url"},
		"backup: {store: {url: 'ftp://b'}}":                                 {"spec.backup.store.url", "s3://BUCKET"},
		"backup: {store: {url: 's3://id:key@b'}}":                           {"spec.backup.store.url", "no credentials"},
		"backup: {store: {url: 'pvc://claim/../x'}}":                        {"spec.backup.store.url"},
		"backup: {store: {url: 's3://b', endpoint: 's3.example:9000'}}":     {"spec.backup.store.endpoint", "http://"},
		"backup: {store: {url: 'azblob://b', endpoint: 'https://a?sig=x'}}": {"spec.backup.store.endpoint", "no query"},

		backup("schedule: 'CRON_TZ=Europe/Oslo 0 3 * * MON-FRI'"): nil,
		backup("schedule: '@every 90m'"):                          nil,
		backup("schedule: 'nightly'"):                             {"spec.backup.schedule", "five fields"},
		backup("changeLogInterval: 0s"):                           nil,
		backup("changeLogInterval: 10ms"):                         {"spec.backup.changeLogInterval", "at least 1s"},
		backup("retention: 7d"):                                   {"spec.backup.retention", "168h"},

		"bootstrap: {restore: {}}": {"spec.bootstrap.restore", "needs a store"},
		restore("store: {}, cluster: a, clusterID: '', toTime: '', toRevision: 0, optional: false"): nil,
		restore("toTime: '2026-03-01T14:02:59+01:00'"):                                              nil,
		restore("toTime: '14:03'"):                                                                  {"restore.toTime", "with its zone"},
		restore("toTime: '2026-02-30T00:00:00Z'"):                                                   {"restore.toTime"},
		restore("toTime: '2026-03-01T14:02:59Z', toRevision: 5"):                                    {"not both"},
		restore("store: {encryptionSecret: old}"):                                                   {"restore.store", "needs a url"},
		restore("clusterID: xyz"):                                                                   {"restore.clusterID", "hexadecimal"},
		restore("snapshotFile: a.db, toRevision: 5"):                                                {"restore.snapshotFile", "as it is"},

		restore("optional: true"): nil,
		restore("optional: true, cluster: a, store: {url: 's3://b/p'}"):    nil,
		restore("optional: true, cluster: other"):                          {"restore.optional", "own name"},
		restore("optional: true, store: {url: 's3://b/typo'}"):             {"restore.optional", "spec.backup.store"},
		"bootstrap: {restore: {optional: true, store: {url: 's3://b/p'}}}": {"restore.optional", "spec.backup.store"},
	})
}

func TestOldSpecs(t *testing.T) {
	testSpecs(t, oldAPI, map[string][]string{
		"size: 0":          {"spec.size", "greater than or equal to 1"},
		"size: 10":         {"spec.size", "less than or equal to 9"},
		"version: v3.2.13": nil,
		"version: latest":  {"spec.version", "full release"},

		"selfHosted: {}, pod: {automountServiceAccountToken: false}":                nil,
		"pod: {etcdEnv: [{name: ETCD_DATA_DIR, value: a}]}":                         {"spec.pod.etcdEnv[0].name", "ETCD_DATA_DIR stands for a flag"},
		"pod: {persistentVolumeClaimSpec: {resources: {requests: {storage: 1GB}}}}": {"requests.storage", "must be a quantity"},
	})
}

func TestAnEmptySpecIsASoundCluster(t *testing.T) {
	s := served(t)
	must(t, s.apply(manifest(ourAPI, "empty", "")))
	must(t, s.apply("{apiVersion: quorate.io/v1alpha1, kind: EtcdCluster, metadata: {name: none}}"))
	for _, name := range []string{"empty", "none"} {
		cluster := s.cluster(name)
		spec := cluster.Spec
		if spec.Replicas != 3 || spec.Image.Repository == "" || spec.TLS.Clients != v1alpha1.Mutual ||
			spec.Storage.Size.String() != "8Gi" || spec.Storage.WhenDeleted != v1alpha1.Retain ||
			spec.Repair.ReplaceAfter.Duration != 5*time.Minute || cluster.Status.ObservedGeneration != -1 {
			t.Errorf("%s got the defaults %+v", name, cluster)
		}
	}
}

func TestALargeOptionKeepsItsDigits(t *testing.T) {
	s := served(t)
	must(t, s.apply(manifest(ourAPI, "a", "options: {quota-backend-bytes: 8589934592}")))
	must(t, admin.Update(t.Context(), s.cluster("a")))
	if got := s.cluster("a").Spec.Options["quota-backend-bytes"]; got != "8589934592" {
		t.Errorf("the quota is %q", got)
	}
}

func TestAVolumeCannotShrink(t *testing.T) {
	s := served(t)
	resize := func(size string) error { return s.apply(manifest(ourAPI, "a", "storage: {size: "+size+"}")) }
	must(t, resize("2Gi"))
	expect(t, resize("1Gi"), "spec.storage.size", "cannot be made smaller")
	expect(t, resize("1073741824"), "spec.storage.size", "cannot be made smaller")

	// A growth that the volumes have not made yet can be taken back.
	must(t, admin.Status().Patch(t.Context(), s.cluster("a"), mergePatch(t, "status: {volumeSize: 2Gi}")))
	must(t, resize("2Ti"))
	expect(t, resize("1Gi"), "cannot be made smaller")
	must(t, resize("2147483648"))
}

func TestAnOldVolumeCannotShrink(t *testing.T) {
	s := served(t)
	resize := func(size string) error {
		return s.apply(manifest(oldAPI, "a", "pod: {persistentVolumeClaimSpec: {resources: {requests: {storage: "+size+"}}}}"))
	}
	must(t, resize("1Gi"))
	must(t, resize("2147483648"))
	expect(t, resize("1Gi"), "requests.storage", "cannot be made smaller")
}

func TestClientTLSCannotChange(t *testing.T) {
	s := served(t)
	must(t, s.apply(manifest(ourAPI, "a", "tls: {clients: Disabled}")))
	expect(t, s.apply(manifest(ourAPI, "a", "tls: {clients: Mutual}")), "spec.tls.clients", "cannot change")
	expect(t, s.apply(manifest(ourAPI, "a", "")), "spec.tls.clients", "cannot change")
}

func TestScale(t *testing.T) {
	s := served(t)
	must(t, s.apply(manifest(ourAPI, "a", "")))
	scale := func(replicas int32) error {
		body := &autoscalingv1.Scale{Spec: autoscalingv1.ScaleSpec{Replicas: replicas}}
		return admin.SubResource("scale").Update(t.Context(), s.cluster("a"), client.WithSubResourceBody(body))
	}
	must(t, scale(5))
	expect(t, scale(0), "spec.replicas")
	if got := s.cluster("a").Spec.Replicas; got != 5 {
		t.Errorf("replicas is %d", got)
	}
}

func TestAnUnreadableObjectDoesNotBreakAList(t *testing.T) {
	s := served(t)
	must(t, s.apply(manifest(ourAPI, "bad", "resources: {requests: {cpu: '1e1.5'}}")))
	must(t, s.apply(manifest(ourAPI, "good", "")))
	var list v1alpha1.EtcdClusterList
	must(t, admin.List(t.Context(), &list, client.InNamespace(s.namespace)))
	if len(list.Items) != 2 || list.Items[0].Spec.Unreadable == "" || list.Items[1].Spec.Replicas != 3 {
		t.Errorf("the list is %+v", list.Items)
	}
}

func TestExamplesAreAdmitted(t *testing.T) {
	s := served(t)
	for _, pattern := range []string{"../../examples/*.yaml", "../../examples/*/*.yaml"} {
		files, err := filepath.Glob(pattern)
		if err != nil || len(files) == 0 {
			t.Fatalf("nothing matches %s: %v", pattern, err)
		}
		for _, file := range files {
			for document := range strings.SplitSeq(string(read(t, file)), "\n---\n") {
				if err := s.apply(document, client.DryRunAll, client.FieldValidation("Strict")); err != nil {
					t.Errorf("%s: %v", file, err)
				}
			}
		}
	}
}

// A plain kubectl apply keeps a copy of the object in an annotation.
func TestTheCRDFitsInAnAnnotation(t *testing.T) {
	applied, err := yaml.YAMLToJSON(read(t, ourCRD))
	must(t, err)
	if limit := validation.TotalAnnotationSizeLimitB - 1024; len(applied) > limit {
		t.Errorf("the CRD takes %d bytes, and %d fit", len(applied), limit)
	}
}
