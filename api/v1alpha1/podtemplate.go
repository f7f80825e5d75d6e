package v1alpha1

import corev1 "k8s.io/api/core/v1"

// PodTemplate is merged over each member's pod, as kubectl patch would merge it.
type PodTemplate struct {
	// +optional
	Metadata PodMetadata `json:"metadata,omitzero"`
	// +optional
	Spec PodSpec `json:"spec,omitzero"`
}

// PodMetadata is added to a member's pod.
type PodMetadata struct {
	// +kubebuilder:validation:MaxProperties=64
	// +kubebuilder:validation:XValidation:rule="!self.exists(k, k.startsWith('quorate.io/'))",message="labels under quorate.io/ are set by Quorate"
	// +optional
	Labels map[string]string `json:"labels,omitempty"`
	// +optional
	Annotations map[string]string `json:"annotations,omitempty"`
}

// PodSpec holds the fields of a pod that a user may set. Each means what it means in a Pod.
type PodSpec struct {
	// Containers are sidecars, or, under the name etcd, additions to etcd's container.
	// +kubebuilder:validation:MaxItems=8
	// +listType=map
	// +listMapKey=name
	// +optional
	Containers []Container `json:"containers,omitempty"`
	// +kubebuilder:validation:MaxItems=8
	// +listType=map
	// +listMapKey=name
	// +optional
	InitContainers []Container `json:"initContainers,omitempty"`
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:XValidation:rule="!self.exists(v, v.name in ['data', 'quorate-agent', 'quorate-scratch', 'quorate-tls'])",message="the volumes data, quorate-agent, quorate-scratch and quorate-tls are set by Quorate"
	// +listType=map
	// +listMapKey=name
	// +optional
	Volumes []corev1.Volume `json:"volumes,omitempty"`

	NodeSelector                  map[string]string                 `json:"nodeSelector,omitempty"`
	Affinity                      *corev1.Affinity                  `json:"affinity,omitempty"`
	Tolerations                   []corev1.Toleration               `json:"tolerations,omitempty"`
	TopologySpreadConstraints     []corev1.TopologySpreadConstraint `json:"topologySpreadConstraints,omitempty"`
	PriorityClassName             string                            `json:"priorityClassName,omitempty"`
	RuntimeClassName              *string                           `json:"runtimeClassName,omitempty"`
	SchedulerName                 string                            `json:"schedulerName,omitempty"`
	SecurityContext               *corev1.PodSecurityContext        `json:"securityContext,omitempty"`
	HostUsers                     *bool                             `json:"hostUsers,omitempty"`
	ServiceAccountName            string                            `json:"serviceAccountName,omitempty"`
	AutomountServiceAccountToken  *bool                             `json:"automountServiceAccountToken,omitempty"`
	ImagePullSecrets              []corev1.LocalObjectReference     `json:"imagePullSecrets,omitempty"`
	HostAliases                   []corev1.HostAlias                `json:"hostAliases,omitempty"`
	DNSConfig                     *corev1.PodDNSConfig              `json:"dnsConfig,omitempty"`
	TerminationGracePeriodSeconds *int64                            `json:"terminationGracePeriodSeconds,omitempty"`
}

// Container holds the fields of a container that a user may set. Each means what it means in a Pod.
//
// +kubebuilder:validation:XValidation:rule="self.name != 'etcd' || !(has(self.image) || has(self.command) || has(self.args))",message="the etcd container's image, command and args come from spec.image, spec.version and spec.options"
// +kubebuilder:validation:XValidation:rule="self.name != 'etcd' || !(has(self.livenessProbe) || has(self.readinessProbe) || has(self.startupProbe))",message="the etcd container's probes are set by Quorate, since the disruption budget rests on them"
type Container struct {
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`
	// +kubebuilder:validation:MaxItems=64
	// +listType=map
	// +listMapKey=name
	// +optional
	Env []EnvVar `json:"env,omitempty"`
	// +optional
	Resources corev1.ResourceRequirements `json:"resources,omitzero"`

	EnvFrom         []corev1.EnvFromSource         `json:"envFrom,omitempty"`
	Image           string                         `json:"image,omitempty"`
	ImagePullPolicy corev1.PullPolicy              `json:"imagePullPolicy,omitempty"`
	Command         []string                       `json:"command,omitempty"`
	Args            []string                       `json:"args,omitempty"`
	WorkingDir      string                         `json:"workingDir,omitempty"`
	Ports           []corev1.ContainerPort         `json:"ports,omitempty"`
	VolumeMounts    []corev1.VolumeMount           `json:"volumeMounts,omitempty"`
	SecurityContext *corev1.SecurityContext        `json:"securityContext,omitempty"`
	RestartPolicy   *corev1.ContainerRestartPolicy `json:"restartPolicy,omitempty"`
	Lifecycle       *corev1.Lifecycle              `json:"lifecycle,omitempty"`
	LivenessProbe   *corev1.Probe                  `json:"livenessProbe,omitempty"`
	ReadinessProbe  *corev1.Probe                  `json:"readinessProbe,omitempty"`
	StartupProbe    *corev1.Probe                  `json:"startupProbe,omitempty"`
}

// EnvVar is an environment variable. etcd reads each of its flags from a variable too.
type EnvVar struct {
	// +kubebuilder:validation:MaxLength=128
	// +kubebuilder:validation:XValidation:rule="!self.matches('^ETCD_(NAME|DATA_DIR|WAL_DIR|CONFIG_FILE|FORCE_NEW_CLUSTER.*|INITIAL_(CLUSTER.*|ADVERTISE_PEER_URLS)|ADVERTISE_CLIENT_URLS|LISTEN_(PEER|CLIENT|CLIENT_HTTP)_URLS|DISCOVERY.*|PROXY.*|(CLIENT_)?(CERT|KEY)_FILE|TRUSTED_CA_FILE|CLIENT_CERT_(AUTH|ALLOWED_HOSTNAME)|AUTO_TLS|(EXPERIMENTAL_)?(PEER_.*|MAX_LEARNERS)|STRICT_RECONFIG_CHECK)$')",messageExpression="'%s stands for a flag that Quorate sets itself, since it decides identity, membership, storage or TLS'.format([self])"
	Name string `json:"name"`

	Value     string               `json:"value,omitempty"`
	ValueFrom *corev1.EnvVarSource `json:"valueFrom,omitempty"`
}
