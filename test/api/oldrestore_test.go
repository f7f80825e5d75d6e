package api

import (
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/coreos/v1beta2"
)

func (s space) applyOldRestore(endpoint string) {
	s.Helper()
	must(s.T, s.apply(`{apiVersion: v1, kind: Secret, metadata: {name: aws}, stringData: {config: "[default]\nregion = us-east-2"}}`))
	must(s.T, s.apply(fmt.Sprintf("{apiVersion: %s, kind: EtcdRestore, metadata: {name: a}, "+
		"spec: {etcdCluster: {name: a}, backupStorageType: S3, s3: {path: bucket/key, awsSecret: aws, endpoint: %q}}}", oldAPI, endpoint)))
}

func (s space) awaitOldRestore(words string) *v1beta2.EtcdRestore {
	s.Helper()
	var old v1beta2.EtcdRestore
	eventually(s.T, "the restore says "+words, func() bool { return s.get("a", &old) && strings.Contains(old.Status.Message+old.Status.Reason, words) })
	return &old
}

func (s space) markServing(name string) {
	s.Helper()
	must(s.T, admin.Status().Patch(s.Context(), s.cluster(name), mergePatch(s.T, `{"status": {"clusterID": "1234567890abcdef", "conditions": [`+
		`{"type": "Available", "status": "True", "reason": "Quorate", "message": "", "lastTransitionTime": "2026-01-01T00:00:00Z"}]}}`)))
}

func (s space) restores() []v1alpha1.EtcdRestore {
	s.Helper()
	var all v1alpha1.EtcdRestoreList
	must(s.T, admin.List(s.Context(), &all, client.InNamespace(s.namespace)))
	return all.Items
}

func TestAnOldRestoreLeavesSomeoneElsesClusterAlone(t *testing.T) {
	s, _ := translating(t)
	must(t, s.apply(manifest(ourAPI, "a", "")))
	s.markServing("a")
	s.applyOld("a", "", "NameTaken")

	s.applyOldRestore("https://store.example")

	if s.awaitOldRestore("to be translated"); len(s.restores()) > 0 {
		t.Error("it runs")
	}
}

func TestAnOldRestoreIsCorrectedAndCalledOff(t *testing.T) {
	s, operator := translating(t)
	s.applyOld("a", "", "Translated")
	s.markServing("a")
	for _, endpoint := range []string{"https://wrong.example", "https://right.example"} {
		s.applyOldRestore(endpoint)
		eventually(t, "it reads from "+endpoint, func() bool {
			ours := s.restores()
			return len(ours) == 1 && ours[0].Spec.Snapshot.Store.Endpoint == endpoint
		})
	}

	operator.stop()
	must(t, admin.Delete(t.Context(), s.awaitOldRestore("runs as")))
	startOperator(t, s)
	eventually(t, "it is called off", func() bool { return len(s.restores()) == 0 })
}
