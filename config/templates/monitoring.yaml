{{- if .Values.monitoring.enabled }}
{{- range list "podmonitors" "rules" }}
---
{{ $.Files.Get (printf "monitoring/%s.yaml" .) | replace "namespace: quorate-system" (print "namespace: " $.Release.Namespace) }}
{{- end }}
{{- end }}
