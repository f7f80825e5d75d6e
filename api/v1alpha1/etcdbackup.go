package v1alpha1

import (
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// EtcdBackup asks for one snapshot of a cluster, into that cluster's backup store.
// The snapshot falls under the cluster's retention, whether or not this resource is kept.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=qeb,categories=quorate
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Cluster,type=string,JSONPath=`.spec.cluster`
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=State,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name=Revision,type=integer,JSONPath=`.status.revision`
// +kubebuilder:printcolumn:name=Size,type=string,JSONPath=`.status.size`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name=Message,type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type EtcdBackup struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec EtcdBackupSpec `json:"spec"`
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status EtcdBackupStatus `json:"status,omitzero"`
}

// EtcdBackupList is a list of backups.
//
// +kubebuilder:object:root=true
type EtcdBackupList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []EtcdBackup `json:"items"`
}

// EtcdBackupSpec names the cluster.
type EtcdBackupSpec struct {
	// Cluster is an EtcdCluster in this namespace that has spec.backup.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="cannot change: make another EtcdBackup"
	Cluster ObjectName `json:"cluster"`
}

// EtcdBackupStatus describes the snapshot, once it is complete.
type EtcdBackupStatus struct {
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// ClusterID and Revision are what a restore needs to find this snapshot.
	// +optional
	ClusterID string `json:"clusterID,omitempty"`
	// +optional
	Revision int64 `json:"revision,omitempty"`
	// Time is when it was taken.
	// +optional
	Time *metav1.Time `json:"time,omitempty"`
	// URL is the snapshot's object.
	// +optional
	URL string `json:"url,omitempty"`
	// Size is that of the object.
	// +optional
	Size *resource.Quantity `json:"size,omitempty"`
	// Conditions are Ready, which is true once the snapshot is complete, Reconciling and Stalled.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
