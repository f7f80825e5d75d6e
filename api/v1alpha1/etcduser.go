package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// EtcdUser is a user of a cluster, with access to some of its keys. Its credentials are in the Secret NAME-etcd.
// Deleting it revokes them.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=qeu,categories=quorate
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Cluster,type=string,JSONPath=`.spec.cluster`
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=State,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name=Secret,type=string,JSONPath=`.status.secret`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name=Message,type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:validation:XValidation:rule="size(self.metadata.name) <= 55",message="metadata.name is too long: at most 55 characters fit in a certificate"
// +kubebuilder:validation:XValidation:rule="self.metadata.name != 'root' && self.metadata.name != self.spec.cluster + '-client'",message="metadata.name is that of one of Quorate's own users"
type EtcdUser struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec EtcdUserSpec `json:"spec"`
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status EtcdUserStatus `json:"status,omitzero"`
}

// EtcdUserList is a list of users.
//
// +kubebuilder:object:root=true
type EtcdUserList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []EtcdUser `json:"items"`
}

// EtcdUserSpec names a cluster, and what the user may do there.
type EtcdUserSpec struct {
	// Cluster is an EtcdCluster in this namespace that has auth.enabled.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="cannot change: make another EtcdUser"
	Cluster ObjectName `json:"cluster"`

	// Credential is how the user is known. Left out, it is Certificate where the cluster's clients have one, and else Password.
	// +optional
	Credential Credential `json:"credential,omitempty"`

	// Read are the key prefixes that it may read and watch. An empty one stands for every key.
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=1024
	// +listType=set
	// +optional
	Read []string `json:"read,omitempty"`

	// ReadWrite are those that it may also write.
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=1024
	// +listType=set
	// +optional
	ReadWrite []string `json:"readWrite,omitempty"`
}

// Credential is how a user is known.
// +kubebuilder:validation:Enum=Certificate;Password
type Credential string

// The credentials.
const (
	Certificate Credential = "Certificate"
	Password    Credential = "Password"
)

// EtcdUserStatus says where the credentials are.
type EtcdUserStatus struct {
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Username is the user's name in etcd.
	// +optional
	Username string `json:"username,omitempty"`
	// Secret has ca.crt, tls.crt and tls.key as far as the cluster's TLS needs them, and perhaps username and password.
	// +optional
	Secret string `json:"secret,omitempty"`
	// Conditions are Ready, which is true once the credentials work, Reconciling and Stalled.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
