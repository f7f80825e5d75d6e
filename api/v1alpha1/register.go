// Package v1alpha1 holds the resources of the quorate.io API group and their admission rules.
//
// +kubebuilder:object:generate=true
// +groupName=quorate.io
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion names this API.
var GroupVersion = schema.GroupVersion{Group: "quorate.io", Version: "v1alpha1"}

// AddToScheme registers this API's types.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &EtcdCluster{}, &EtcdClusterList{}, &EtcdBackup{}, &EtcdBackupList{}, &EtcdRestore{}, &EtcdRestoreList{},
		&EtcdUser{}, &EtcdUserList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}

const (
	// LabelCluster is on every object of a cluster, and holds the cluster's name.
	LabelCluster = "quorate.io/cluster"
	// LabelMember is on every object of a member, and holds the member's name.
	LabelMember = "quorate.io/member"
	// LabelEpoch is on a member's pod and claim, and holds the number of its epoch.
	LabelEpoch = "quorate.io/epoch"
	// LabelLeftBy is on a claim that a cluster has left to a person, in place of all those, and holds the cluster's name.
	LabelLeftBy = "quorate.io/left-by"

	// FinalizerPrefix starts the name of every finalizer that Quorate sets.
	FinalizerPrefix = "quorate.io/"
	// FinalizerData holds a deleted EtcdCluster until its data is erased. It waits for every other
	// finalizer under FinalizerPrefix, whose owner may first set whenDeleted to Retain.
	FinalizerData = FinalizerPrefix + "data"
	// FinalizerMigration holds a deleted EtcdCluster until its members have left the source.
	FinalizerMigration = FinalizerPrefix + "migration"

	// ContainerName is the container in which etcd runs.
	ContainerName = "etcd"
)
