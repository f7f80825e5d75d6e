package v1alpha1

// Migration takes over a running etcd, the source. Taking it out of the spec, or deleting the resource, calls the move off.
type Migration struct {
	// Endpoints are client URLs of the source. One is enough if its members advertise URLs that can be reached.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MaxLength=300
	// +kubebuilder:validation:items:XValidation:rule="self.matches('^https?://([-A-Za-z0-9._]+|[[][0-9A-Fa-f:.]+[]])(:[0-9]{1,5})?/?$')",message="must be a URL such as http://etcd-client:2379, with no path and no credentials"
	// +listType=atomic
	Endpoints []string `json:"endpoints"`

	// ClientSecret has what a client with the role root needs, of ca.crt, tls.crt, tls.key, username and password.
	// +optional
	ClientSecret ObjectName `json:"clientSecret,omitempty"`

	// PeerSecret has, for peers that use TLS, their CA under tls.crt and tls.key. Or else ca.crt, and a certificate for *.NAMESPACE.svc or *.NAME.NAMESPACE.svc.
	// +optional
	PeerSecret ObjectName `json:"peerSecret,omitempty"`

	// CheckOnly runs the preflight, and begins nothing.
	// +optional
	CheckOnly bool `json:"checkOnly,omitempty"`

	// RetireSource has the source's members removed, once ours hold the data. From then on there is no way back.
	// +optional
	RetireSource bool `json:"retireSource,omitempty"`

	// AllowWriteStop lets a source older than 3.4 move by snapshot. It refuses writes from then on.
	// +optional
	AllowWriteStop bool `json:"allowWriteStop,omitempty"`
}
