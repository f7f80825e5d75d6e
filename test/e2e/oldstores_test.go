//go:build e2e

package e2e

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"testing"

	"github.com/quorate-io/quorate/internal/coreos/v1beta2"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig/story"
	"github.com/quorate-io/quorate/test/servers"
)

// savedMebibytes is enough for a snapshot to go up in parts.
const savedMebibytes = 20

// OSS has no server that a test can start. Like its S3 endpoint, the one here takes the bucket from the host's name alone.
func TestAnOldBackupGoesThroughOSSAndBack(t *testing.T) {
	s := parallel(t)
	store := servers.StartS3(t, s.Rig.Lab, "--force-path-style=false")
	s.CreateSecret("oss", map[string]string{"accessKeyID": store.Credentials["AWS_ACCESS_KEY_ID"], "accessKeySecret": store.Credentials["AWS_SECRET_ACCESS_KEY"]})

	saveAndRestore(s, "", fmt.Sprintf("OSS, oss: {path: %s/etcd.backup, ossSecret: oss, endpoint: %q}", servers.Bucket, nameBucket(s, store)))

	if object, err := os.Stat(filepath.Join(store.Dir, "etcd.backup")); err != nil || object.Size() < savedMebibytes<<20 {
		t.Fatalf("the backup has no whole object: %v", err)
	}
}

func TestAnOldBackupGoesThroughABSAndBack(t *testing.T) {
	s := parallel(t)
	store := servers.StartAzure(t, s.Rig.Lab)
	s.CreateSecret("abs", map[string]string{"storage-account": store.Credentials["AZURE_STORAGE_ACCOUNT"], "storage-key": store.Credentials["AZURE_STORAGE_KEY"]})

	saveAndRestore(s, pointingAt(store), "ABS, abs: {path: "+servers.Bucket+"/etcd.backup, absSecret: abs}")
}

func TestAnOldBackupGoesThroughGCSAndBack(t *testing.T) {
	s := parallel(t)
	s.CreateSecret("gcs", map[string]string{"access-token": "test-only"})

	saveAndRestore(s, pointingAt(servers.StartGCS(t, s.Rig.Lab)), "GCS, gcs: {path: "+servers.Bucket+"/etcd.backup, gcpSecret: gcs}")
}

func pointingAt(store *servers.Store) (metadata string) {
	return fmt.Sprintf("annotations: {quorate.io/endpoint: %q}", store.Endpoint)
}

// saveAndRestore undoes a change with an old backup and an old restore. where is a storage type, followed by its block.
func saveAndRestore(s *story.Story, metadata, where string) {
	s.Helper()
	applyOldKind(s, "EtcdCluster", "example", "", "size: 1, version: "+lab.Etcd35)
	c := s.Cluster("example")
	c.AwaitReady()
	c.AddBallast(savedMebibytes)
	_, err := c.Client().Put(s.Context(), "key", "saved")
	s.Must(err)

	applyOldKind(s, "EtcdBackup", "once", metadata, "etcdEndpoints: ['http://example-client:2379'], storageType: "+where)
	if status := awaitOldBackup(s, "once", func(status v1beta2.BackupStatus) bool { return status.Succeeded || status.Reason != "" }); !status.Succeeded {
		s.Fatalf("the backup has the status %+v", status)
	}
	_, err = c.Client().Put(s.Context(), "key", "changed")
	s.Must(err)

	applyOldKind(s, "EtcdRestore", c.Name, metadata, "etcdCluster: {name: example}, backupStorageType: "+where)
	if status := awaitOldRestore(s, c.Name); !status.Succeeded {
		s.Fatalf("the restore has the status %+v", status)
	}
	c.AwaitReady()
	reply, err := c.Client().Get(s.Context(), "key")
	if s.Must(err); string(reply.Kvs[0].Value) != "saved" {
		s.Errorf("the key holds %q after the restore", reply.Kvs[0].Value)
	}
}

// nameBucket returns an endpoint for which BUCKET.HOST resolves, as the name of a Service, and HOST does not.
func nameBucket(s *story.Story, store *servers.Store) (endpoint string) {
	s.Helper()
	address, port, err := net.SplitHostPort(store.Address)
	s.Must(err)
	s.Must(s.Rig.Lab.Apply(s.Context(), s.Namespace, fmt.Appendf(nil, `
{apiVersion: v1, kind: Service, metadata: {name: %[1]s}, spec: {clusterIP: None}}
---
{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: %[1]s, labels: {kubernetes.io/service-name: %[1]s}},
  addressType: IPv4, ports: [{port: %[3]s}], endpoints: [{addresses: [%[2]s]}]}`, servers.Bucket, address, port)))
	return "http://" + net.JoinHostPort(s.Namespace+".svc", port)
}
