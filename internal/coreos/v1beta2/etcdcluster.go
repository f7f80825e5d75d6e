// Package v1beta2 holds the resources of coreos/etcd-operator, spelled as its users' manifests spell them.
package v1beta2

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// CRDName names the CustomResourceDefinition of EtcdCluster.
const CRDName = "etcdclusters.etcd.database.coreos.com"

var (
	// GroupVersion names the old API.
	GroupVersion = schema.GroupVersion{Group: "etcd.database.coreos.com", Version: "v1beta2"}
	// ClusterKind is the kind of EtcdCluster.
	ClusterKind = GroupVersion.WithKind("EtcdCluster")
)

// AddToScheme registers the old API's types.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &EtcdCluster{}, &EtcdClusterList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}

// EtcdCluster is a cluster as the old operator knew it.
//
// +kubebuilder:object:root=true
type EtcdCluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec stays raw until DecodeSpec: it may hold anything, and one bad object must not fail a whole watch.
	Spec   runtime.RawExtension `json:"spec,omitzero"`
	Status Status               `json:"status,omitzero"`
}

// EtcdClusterList is a list of clusters.
//
// +kubebuilder:object:root=true
type EtcdClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []EtcdCluster `json:"items"`
}
