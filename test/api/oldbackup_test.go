package api

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/backup"
	"github.com/quorate-io/quorate/internal/coreos/save"
	"github.com/quorate-io/quorate/internal/coreos/task"
	"github.com/quorate-io/quorate/internal/coreos/v1beta2"
	"github.com/quorate-io/quorate/internal/wire"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/servers"
)

func (s space) applyOldBackup(name, metadata, spec string) {
	s.Helper()
	must(s.T, s.apply(fmt.Sprintf("{apiVersion: %s, kind: EtcdBackup, metadata: {name: %s, %s}, spec: {%s}}", oldAPI, name, metadata, spec)))
}

func (s space) awaitOldBackup(name string) v1beta2.BackupStatus {
	s.Helper()
	var old v1beta2.EtcdBackup
	eventually(s.T, name+" has ended", func() bool { return s.get(name, &old) && (old.Status.Succeeded || old.Status.Reason != "") })
	return old.Status
}

// runPodOf plays the kubelet: it mounts the Secrets of a backup's pod, runs its program, and reports how that ended.
func (s space) runPodOf(name string) (task.Save, backup.Mounts) {
	s.Helper()
	var pod corev1.Pod
	eventually(s.T, name+" has a pod", func() bool {
		var pods corev1.PodList
		must(s.T, admin.List(s.Context(), &pods, client.InNamespace(s.namespace)))
		for _, pod = range pods.Items {
			if pod.OwnerReferences[0].Name == name {
				return true
			}
		}
		return false
	})
	mounts := backup.Mounts{Secrets: s.TempDir(), Scratch: s.TempDir(), Local: true}
	for i, volume := range pod.Spec.Volumes {
		var secret corev1.Secret
		if volume.Secret == nil || !s.get(volume.Secret.SecretName, &secret) {
			continue
		}
		dir := filepath.Join(mounts.Secrets, strings.TrimPrefix(pod.Spec.Containers[0].VolumeMounts[i].MountPath, wire.StoreSecretsDir))
		must(s.T, os.MkdirAll(dir, 0o700))
		for key, value := range secret.Data {
			must(s.T, os.WriteFile(filepath.Join(dir, key), value, 0o600))
		}
	}
	var wish task.Save
	must(s.T, json.Unmarshal([]byte(pod.Spec.Containers[0].Command[2]), &wish))
	result, err := json.Marshal(save.Run(s.Context(), wish, mounts))
	must(s.T, err)
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: task.Role, State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Message: string(result)}}}}
	must(s.T, admin.Status().Update(s.Context(), &pod))
	return wish, mounts
}

func TestOldBackupsAndRestoresReachAzureAndGoogle(t *testing.T) {
	t.Setenv("GCE_METADATA_HOST", "127.0.0.1:1")
	s, _ := translating(t)
	etcd := servers.StartEtcd(t, lab.Etcd36, t.TempDir())
	azure, google := servers.StartAzure(t, servers.Loopback{}), servers.StartGCS(t, servers.Loopback{})
	put, err := etcd.Put(t.Context(), "key", "value")
	must(t, err)

	for _, c := range []struct{ name, endpoint, secret string }{
		{"abs", azure.Endpoint, fmt.Sprintf("storage-account: %s, storage-key: %q", azure.Credentials["AZURE_STORAGE_ACCOUNT"], azure.Credentials["AZURE_STORAGE_KEY"])},
		{"gcs", google.Endpoint, "access-token: test-only"},
	} {
		must(t, s.apply(fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: %s}, stringData: {%s}}", c.name, c.secret)))
		annotation := fmt.Sprintf("annotations: {quorate.io/endpoint: %q}", c.endpoint)
		where := fmt.Sprintf("%s, %s: {path: %s/dir/etcd.backup, absSecret: abs, gcpSecret: gcs}", strings.ToUpper(c.name), c.name, servers.Bucket)
		s.applyOldBackup(c.name, annotation, fmt.Sprintf("etcdEndpoints: [%q], storageType: %s", etcd.Endpoints()[0], where))

		wish, mounts := s.runPodOf(c.name)

		if status := s.awaitOldBackup(c.name); !status.Succeeded || status.EtcdRevision != put.Header.Revision || status.EtcdVersion != lab.Etcd36 {
			t.Fatalf("%s has the status %+v", c.name, status)
		}
		bucket, err := mounts.OpenStore(t.Context(), wish.File.Store)
		must(t, err)
		object, err := bucket.Get(t.Context(), "dir/etcd.backup")
		must(t, err)
		snapshot, err := io.ReadAll(object)
		must(t, errors.Join(err, object.Close()))
		if sum := sha256.Sum256(snapshot[:len(snapshot)-sha256.Size]); !bytes.HasSuffix(snapshot, sum[:]) {
			t.Errorf("%s has no whole snapshot", c.name)
		}

		s.applyOld(c.name, "", "Translated")
		s.markServing(c.name)
		must(t, s.apply(fmt.Sprintf("{apiVersion: %s, kind: EtcdRestore, metadata: {name: %s, %s}, spec: {etcdCluster: {name: %[2]s}, backupStorageType: %[4]s}}",
			oldAPI, c.name, annotation, where)))
		eventually(t, "a restore reads that object with the same credentials", func() bool {
			return slices.ContainsFunc(s.restores(), func(r v1alpha1.EtcdRestore) bool {
				from, to := r.Spec.Snapshot, wish.File
				var read, written corev1.Secret
				return from.File == to.Key && from.Store.URL == to.Store.URL && from.Store.Endpoint == to.Store.Endpoint &&
					s.get(string(from.Store.CredentialsSecret), &read) && s.get(to.Store.CredentialsSecret, &written) && maps.EqualFunc(read.Data, written.Data, bytes.Equal)
			})
		})
	}
}

func TestABadOldBackupNamesItsFlaw(t *testing.T) {
	s, _ := translating(t)
	for name, c := range map[string][2]string{
		"type":      {"etcdEndpoints: [a], storageType: FTP", "must be S3, ABS, GCS or OSS"},
		"path":      {"etcdEndpoints: [a], storageType: S3, s3: {path: bucket}", "BUCKET/KEY"},
		"endpoints": {"storageType: S3, s3: {path: a/b}", "etcdEndpoints is empty"},
		"negative":  {"etcdEndpoints: [a], backupPolicy: {maxBackups: -1}", "must not be negative"},
		"periodic":  {"etcdEndpoints: [a], storageType: OSS, oss: {path: a/b}, backupPolicy: {backupIntervalInSecond: 3600}", "oss.ossSecret is not set"},
	} {
		s.applyOldBackup(name, "", c[0])
		if status := s.awaitOldBackup(name); !strings.Contains(status.Reason, c[1]) {
			t.Errorf("%s has the status %+v, want %q", name, status, c[1])
		}
	}
}
