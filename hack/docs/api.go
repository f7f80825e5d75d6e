package main

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

// kubernetesOwn are the fields whose insides Kubernetes describes.
var kubernetesOwn = []string{"podTemplate.spec", "resources", "selector", "conditions[]", "networkPolicy.clients[]"}

type schema = apiextensionsv1.JSONSchemaProps

func describeAPI(dir string) ([]byte, error) {
	page := bytes.NewBufferString("# The API\n\n<!-- make generate writes this from the types in api/v1alpha1. -->\n\n" +
		"Every kind is of `quorate.io/v1alpha1`, and lives in a namespace.\n")
	for _, plural := range []string{"etcdclusters", "etcdbackups", "etcdrestores", "etcdusers"} {
		var crd apiextensionsv1.CustomResourceDefinition
		text, err := os.ReadFile(filepath.Join(dir, "quorate.io_"+plural+".yaml"))
		if err == nil {
			err = yaml.Unmarshal(text, &crd)
		}
		if err != nil {
			return nil, err
		}
		root := crd.Spec.Versions[0].Schema.OpenAPIV3Schema
		fmt.Fprintf(page, "\n## %s\n\n%s Short name: `%s`.\n\n| Field | Type | Default | Meaning |\n|---|---|---|---|\n",
			crd.Spec.Names.Kind, oneLine(root.Description), strings.Join(crd.Spec.Names.ShortNames, ", "))
		describeFields(page, "spec", root.Properties["spec"])
		describeFields(page, "status", root.Properties["status"])
	}
	return page.Bytes(), nil
}

func describeFields(page *bytes.Buffer, path string, object schema) {
	for _, name := range slices.Sorted(maps.Keys(object.Properties)) {
		field, path, initial := object.Properties[name], path+"."+name, ""
		if slices.Contains(object.Required, name) {
			initial = "required"
		} else if field.Default != nil && field.Type != "object" {
			initial = "`" + strings.Trim(string(field.Default.Raw), `"`) + "`"
		}
		fmt.Fprintf(page, "| `%s` | %s | %s | %s |\n", path, typeOf(field), initial, oneLine(field.Description))
		if field.Items != nil {
			field, path = *field.Items.Schema, path+"[]"
		}
		if !slices.ContainsFunc(kubernetesOwn, func(end string) bool { return strings.HasSuffix(path, "."+end) }) {
			describeFields(page, path, field)
		}
	}
}

func typeOf(field schema) string {
	var choices []string
	for _, choice := range field.Enum {
		choices = append(choices, "`"+strings.Trim(string(choice.Raw), `"`)+"`")
	}
	switch {
	case len(choices) > 0:
		return strings.Join(choices, ", ")
	case field.Items != nil:
		return "list of " + typeOf(*field.Items.Schema)
	case field.AdditionalProperties != nil:
		return "map"
	}
	return cmp.Or(field.Type, "quantity")
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
