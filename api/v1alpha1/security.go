package v1alpha1

import (
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// TLS says how clients connect, and where certificates come from. Its Secrets are in the cluster's namespace.
//
// +kubebuilder:validation:XValidation:rule="self.clients != 'Disabled' || !(has(self.serverSecret) || has(self.caSecret) || has(self.extraNames))",message="serverSecret, caSecret and extraNames are of no use while clients is Disabled"
// +kubebuilder:validation:XValidation:rule="self.clients == 'Mutual' || !has(self.clientCASecret)",message="is of use only while clients is Mutual",fieldPath=".clientCASecret"
type TLS struct {
	// Clients is Mutual, for TLS with client certificates, ServerOnly, for TLS without, or Disabled, for plain HTTP.
	// +kubebuilder:default=Mutual
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="cannot change on a live cluster, since clients would be cut off or let in unchecked"
	// +optional
	Clients ClientTLS `json:"clients,omitempty"`

	// ServerSecret has your own certificate, as cert-manager writes it. It needs the name NAME-client.NAMESPACE.svc and every extra name.
	// +optional
	ServerSecret ObjectName `json:"serverSecret,omitempty"`

	// ClientCASecret has, under ca.crt, more CAs whose client certificates are trusted.
	// +optional
	ClientCASecret ObjectName `json:"clientCASecret,omitempty"`

	// CASecret has, under tls.crt and tls.key, your CA, from which the server's and the clients' certificates are issued.
	// +optional
	CASecret ObjectName `json:"caSecret,omitempty"`

	// ExtraNames are more DNS names or IP addresses for the server's certificate.
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:items:MaxLength=253
	// +kubebuilder:validation:items:XValidation:rule="isIP(self) || self.matches('^([*][.])?[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')",message="must be a DNS name in lower case, or an IP address"
	// +listType=set
	// +optional
	ExtraNames []string `json:"extraNames,omitempty"`

	// Validity is how long an issued certificate lives. It is renewed when a third of that is left.
	// +kubebuilder:default="2160h"
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,5}([.][0-9]+)?(s|m|h))+$') && duration(self) >= duration('1m')",message="must be a duration of at least 1m, such as 2160h for 90 days"
	// +optional
	Validity *metav1.Duration `json:"validity,omitempty"`

	// Overlap is how long clients get to pick up a new CA, and then a new certificate. It is never more than a sixth of validity.
	// +kubebuilder:default="24h"
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,5}([.][0-9]+)?(s|m|h))+$') && duration(self) >= duration('0s')",message="must be a duration in hours, minutes or seconds, such as 24h"
	// +optional
	Overlap *metav1.Duration `json:"overlap,omitempty"`

	// CAGeneration asks for a new CA each time that it is raised.
	// +kubebuilder:validation:Minimum=0
	// +optional
	CAGeneration int32 `json:"caGeneration,omitempty"`
}

// ClientTLS is how the client port is protected.
// +kubebuilder:validation:Enum=Mutual;ServerOnly;Disabled
type ClientTLS string

const (
	// Mutual is TLS with a client certificate required.
	Mutual ClientTLS = "Mutual"
	// ServerOnly is TLS with no client certificate.
	ServerOnly ClientTLS = "ServerOnly"
	// Disabled is plain HTTP.
	Disabled ClientTLS = "Disabled"
)

// Auth says whether etcd tells its users apart.
type Auth struct {
	// Enabled turns on etcd's auth, which an EtcdUser needs. The Secret NAME-client-tls keeps full access.
	// +optional
	Enabled bool `json:"enabled,omitempty"`
}

// NetworkPolicy lets only Quorate, the members and those named here reach the cluster's pods.
type NetworkPolicy struct {
	// Clients may reach the client port. Left out, all pods of the namespace may.
	// +kubebuilder:validation:MaxItems=32
	// +listType=atomic
	// +optional
	Clients []networkingv1.NetworkPolicyPeer `json:"clients,omitempty"`
}
