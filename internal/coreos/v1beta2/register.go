// Package v1beta2 holds the resources of coreos/etcd-operator, spelled as its users' manifests spell them.
package v1beta2

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// CRDName names the CustomResourceDefinition of EtcdCluster.
const CRDName = "etcdclusters.etcd.database.coreos.com"

// GroupVersion names the old API.
var GroupVersion = schema.GroupVersion{Group: "etcd.database.coreos.com", Version: "v1beta2"}

// The old API's kinds.
var (
	ClusterKind = GroupVersion.WithKind("EtcdCluster")
	BackupKind  = GroupVersion.WithKind("EtcdBackup")
	RestoreKind = GroupVersion.WithKind("EtcdRestore")
)

// AddToScheme registers the old API's types.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &EtcdCluster{}, &EtcdClusterList{}, &EtcdBackup{}, &EtcdBackupList{}, &EtcdRestore{}, &EtcdRestoreList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
