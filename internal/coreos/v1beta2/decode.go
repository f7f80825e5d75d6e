package v1beta2

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	strict "sigs.k8s.io/json"
)

// Decode reads a spec, and names the fields in it that mean nothing where they stand.
// It ignores case, so that "tls" is not mistaken for a wish for plain text.
func Decode[S Spec | BackupSpec | RestoreSpec](raw runtime.RawExtension) (spec S, ignored []string, err error) {
	if len(raw.Raw) == 0 {
		return spec, nil, nil
	}
	if err := json.Unmarshal(raw.Raw, &spec); err != nil {
		return spec, nil, err
	}
	understood, err := json.Marshal(spec)
	if err != nil {
		return spec, nil, err
	}
	unknown, err := strict.UnmarshalStrict(raw.Raw, new(S), strict.DisallowUnknownFields)
	for _, e := range unknown {
		var field strict.FieldError
		if errors.As(e, &field) && !has(bytes.ToLower(understood), strings.ToLower(field.FieldPath())) {
			ignored = append(ignored, "spec."+field.FieldPath())
		}
	}
	return spec, ignored, err
}

func has(document json.RawMessage, path string) bool {
	for name := range strings.SplitSeq(path, ".") {
		var fields map[string]json.RawMessage
		if json.Unmarshal(document, &fields) != nil || fields[name] == nil {
			return false
		}
		document = fields[name]
	}
	return true
}
