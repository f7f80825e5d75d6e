{{- /* They are templates, so that an upgrade reaches them, and are kept, since deleting one would delete every cluster. */ -}}
{{- $wanted := list }}
{{- if .Values.crds.install }}{{ $wanted = append $wanted "crd/*.yaml" }}{{ end }}
{{- if .Values.crds.coreos }}{{ $wanted = append $wanted "coreos/*.yaml" }}{{ end }}
{{- range $wanted }}
{{- range $path, $_ := $.Files.Glob . }}
---
{{ merge (dict "metadata" (dict "annotations" (dict "helm.sh/resource-policy" "keep"))) ($.Files.Get $path | fromYaml) | toYaml }}
{{- end }}
{{- end }}
