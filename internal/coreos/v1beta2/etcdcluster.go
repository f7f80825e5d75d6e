package v1beta2

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	strict "sigs.k8s.io/json"
)

// EtcdCluster is a cluster as the old operator knew it.
//
// +kubebuilder:object:root=true
type EtcdCluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec stays raw until Decode: it may hold anything, and one bad object must not fail a whole watch.
	Spec   runtime.RawExtension `json:"spec,omitzero"`
	Status Status               `json:"status,omitzero"`

	// Misplaced names the fields that stand beside the spec.
	Misplaced []string `json:"-"`
}

// UnmarshalJSON fills in Misplaced.
func (c *EtcdCluster) UnmarshalJSON(data []byte) error {
	type plain EtcdCluster
	var fields map[string]json.RawMessage
	err := errors.Join(json.Unmarshal(data, &fields), strict.UnmarshalCaseSensitivePreserveInts(data, (*plain)(c)))
	c.Misplaced = slices.DeleteFunc(slices.Sorted(maps.Keys(fields)), func(name string) bool {
		return slices.Contains([]string{"apiVersion", "kind", "metadata", "spec", "status"}, name)
	})
	return err
}

// Decode reads the spec, and names the fields in it and beside it that mean nothing.
func (c *EtcdCluster) Decode() (spec Spec, ignored []string, err error) {
	spec, ignored, err = Decode[Spec](c.Spec)
	return spec, append(ignored, c.Misplaced...), err
}

// EtcdClusterList is a list of clusters.
//
// +kubebuilder:object:root=true
type EtcdClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []EtcdCluster `json:"items"`
}
