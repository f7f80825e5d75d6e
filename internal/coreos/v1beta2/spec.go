package v1beta2

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
)

// Spec holds the fields of an old spec that mean something to Quorate.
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
}

// TLSPolicy holds a key for each way of getting certificates. The old operator knew only "static".
type TLSPolicy map[string]json.RawMessage

// DecodeSpec reads the spec. It ignores case, so that "tls" is not mistaken for a wish for plain text.
func (c *EtcdCluster) DecodeSpec() (Spec, error) {
	var spec Spec
	if len(c.Spec.Raw) == 0 {
		return spec, nil
	}
	err := json.Unmarshal(c.Spec.Raw, &spec)
	return spec, err
}
