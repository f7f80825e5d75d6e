package v1beta2

import (
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// EtcdRestore replaces a cluster's contents with a snapshot.
//
// +kubebuilder:object:root=true
type EtcdRestore struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   runtime.RawExtension `json:"spec,omitzero"`
	Status RestoreStatus        `json:"status,omitzero"`
}

// EtcdRestoreList is a list of restores.
//
// +kubebuilder:object:root=true
type EtcdRestoreList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []EtcdRestore `json:"items"`
}

// RestoreSpec is an old restore's.
type RestoreSpec struct {
	BackupStorageType string `json:"backupStorageType"`
	EtcdCluster       struct {
		Name string `json:"name"`
	} `json:"etcdCluster"`
	Stores `json:",inline"`
}

// RestoreStatus is how a restore ended. With neither Succeeded nor a Reason it has not.
type RestoreStatus struct {
	Succeeded bool   `json:"succeeded"`
	Reason    string `json:"reason,omitempty"`
	// Message says what is being done or waited for.
	Message string `json:"message,omitempty"`
}

// UnmarshalJSON reads a malformed status as a failure, so that nothing is run again for it.
func (s *RestoreStatus) UnmarshalJSON(data []byte) error {
	type plain RestoreStatus
	if *s = (RestoreStatus{}); json.Unmarshal(data, (*plain)(s)) != nil {
		*s = RestoreStatus{Reason: unreadableStatus}
	}
	return nil
}
