package v1beta2

import (
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Status is a cluster's state in the old operator's words.
//
// +kubebuilder:object:generate=true
type Status struct {
	ObservedGeneration int64       `json:"observedGeneration,omitempty"`
	Phase              Phase       `json:"phase,omitempty"`
	Reason             string      `json:"reason,omitempty"`
	ControlPaused      bool        `json:"controlPaused,omitempty"`
	Size               int32       `json:"size"`
	ServiceName        string      `json:"serviceName,omitempty"`
	ClientPort         int32       `json:"clientPort,omitempty"`
	Members            Members     `json:"members"`
	CurrentVersion     string      `json:"currentVersion"`
	TargetVersion      string      `json:"targetVersion"`
	Conditions         []Condition `json:"conditions,omitempty"`
}

// UnmarshalJSON reads a malformed status as an empty one, which the next pass overwrites.
func (s *Status) UnmarshalJSON(data []byte) error {
	type plain Status
	*s = Status{}
	if json.Unmarshal(data, (*plain)(s)) != nil {
		*s = Status{}
	}
	return nil
}

// Phase is the stage of a cluster's life.
type Phase string

const (
	// Creating is a cluster that has not served yet.
	Creating Phase = "Creating"
	// Running is a cluster that has served. The condition Available says whether it does now.
	Running Phase = "Running"
	// Failed is a cluster that could not be created. It is tried again once the cause is gone.
	Failed Phase = "Failed"
)

// Members names the members' pods.
//
// +kubebuilder:object:generate=true
type Members struct {
	Ready   []string `json:"ready,omitempty"`
	Unready []string `json:"unready,omitempty"`
}

// Condition is looser than metav1.Condition: its reason may hold spaces.
type Condition struct {
	Type               string                 `json:"type"`
	Status             metav1.ConditionStatus `json:"status"`
	Reason             string                 `json:"reason,omitempty"`
	Message            string                 `json:"message,omitempty"`
	LastUpdateTime     string                 `json:"lastUpdateTime,omitempty"`
	LastTransitionTime string                 `json:"lastTransitionTime,omitempty"`
}
