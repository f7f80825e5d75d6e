package v1alpha1

import "encoding/json"

// OptionValue is the value of an etcd flag, written as a string or as an integer.
// Unlike intstr.IntOrString it holds integers above 32 bits, as a quota in bytes needs.
//
// +kubebuilder:validation:Type=""
// +kubebuilder:validation:XIntOrString
type OptionValue string

// UnmarshalJSON takes a string or a number.
func (v *OptionValue) UnmarshalJSON(data []byte) error {
	if len(data) > 0 && data[0] == '"' {
		return json.Unmarshal(data, (*string)(v))
	}
	var number json.Number
	if err := json.Unmarshal(data, &number); err != nil {
		return err
	}
	*v = OptionValue(number)
	return nil
}
