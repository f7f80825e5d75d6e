package v1beta2

import (
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// EtcdBackup saves snapshots of any etcd, once or by a period.
//
// +kubebuilder:object:root=true
type EtcdBackup struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   runtime.RawExtension `json:"spec,omitzero"`
	Status BackupStatus         `json:"status,omitzero"`
}

// EtcdBackupList is a list of backups.
//
// +kubebuilder:object:root=true
type EtcdBackupList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []EtcdBackup `json:"items"`
}

// BackupSpec is an old backup's.
type BackupSpec struct {
	EtcdEndpoints   []string `json:"etcdEndpoints"`
	StorageType     string   `json:"storageType"`
	ClientTLSSecret string   `json:"clientTLSSecret"`
	BackupPolicy    struct {
		TimeoutInSecond        int64 `json:"timeoutInSecond"`
		BackupIntervalInSecond int64 `json:"backupIntervalInSecond"`
		MaxBackups             int   `json:"maxBackups"`
	} `json:"backupPolicy"`
	Stores `json:",inline"`
}

// Stores has a block for each type of storage. A path is BUCKET/KEY.
type Stores struct {
	S3 struct {
		Path           string `json:"path"`
		AWSSecret      string `json:"awsSecret"`
		Endpoint       string `json:"endpoint"`
		ForcePathStyle bool   `json:"forcePathStyle"`
	} `json:"s3"`
	ABS struct {
		Path      string `json:"path"`
		ABSSecret string `json:"absSecret"`
	} `json:"abs"`
	GCS struct {
		Path      string `json:"path"`
		GCPSecret string `json:"gcpSecret"`
	} `json:"gcs"`
	OSS struct {
		Path      string `json:"path"`
		OSSSecret string `json:"ossSecret"`
		Endpoint  string `json:"endpoint"`
	} `json:"oss"`
}

// BackupStatus is how the last run went.
type BackupStatus struct {
	Succeeded       bool   `json:"succeeded"`
	Reason          string `json:"Reason,omitempty"`
	EtcdVersion     string `json:"etcdVersion,omitempty"`
	EtcdRevision    int64  `json:"etcdRevision,omitempty"`
	LastSuccessDate string `json:"lastSuccessDate,omitempty"`
	// LastAttemptDate is when the last run began, from which the next is timed.
	LastAttemptDate string `json:"lastAttemptDate,omitempty"`
}

// UnmarshalJSON reads a malformed status as a failure, so that nothing is run again for it.
func (s *BackupStatus) UnmarshalJSON(data []byte) error {
	type plain BackupStatus
	if *s = (BackupStatus{}); json.Unmarshal(data, (*plain)(s)) != nil {
		*s = BackupStatus{Reason: unreadableStatus}
	}
	return nil
}

const unreadableStatus = "the status cannot be read"
