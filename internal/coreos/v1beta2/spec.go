package v1beta2

import (
	corev1 "k8s.io/api/core/v1"
)

// Spec is an old cluster's.
type Spec struct {
	Size       int32     `json:"size"`
	Repository string    `json:"repository"`
	Version    string    `json:"version"`
	Paused     bool      `json:"paused"`
	Pod        PodPolicy `json:"pod"`
	TLS        TLSPolicy `json:"TLS"`
}

// PodPolicy shapes the members' pods.
type PodPolicy struct {
	Labels                    map[string]string                 `json:"labels"`
	Annotations               map[string]string                 `json:"annotations"`
	NodeSelector              map[string]string                 `json:"nodeSelector"`
	Affinity                  *corev1.Affinity                  `json:"affinity"`
	AntiAffinity              bool                              `json:"antiAffinity"`
	Resources                 corev1.ResourceRequirements       `json:"resources"`
	Tolerations               []corev1.Toleration               `json:"tolerations"`
	EtcdEnv                   []corev1.EnvVar                   `json:"etcdEnv"`
	PersistentVolumeClaimSpec *corev1.PersistentVolumeClaimSpec `json:"persistentVolumeClaimSpec"`
	SecurityContext           *corev1.PodSecurityContext        `json:"securityContext"`

	// These served the wait for a pod's DNS name. Peers now go by a Service's.
	BusyboxImage       string `json:"busyboxImage"`
	DNSTimeoutInSecond int64  `json:"DNSTimeoutInSecond"`
	ClusterDomain      string `json:"ClusterDomain"`
}

// TLSPolicy names the Secrets that hold a cluster's certificates.
type TLSPolicy struct {
	Static struct {
		Member struct {
			PeerSecret   string `json:"peerSecret"`
			ServerSecret string `json:"serverSecret"`
		} `json:"member"`
		OperatorSecret string `json:"operatorSecret"`
	} `json:"static"`
}
