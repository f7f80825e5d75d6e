{{- if .Values.monitoring.enabled }}
{{- $labels := merge (dict "app.kubernetes.io/name" "quorate") .Values.monitoring.labels }}
{{- range list "podmonitors" "rules" }}
---
{{ $.Files.Get (printf "monitoring/%s.yaml" .) | replace "namespace: quorate-system" (print "namespace: " $.Release.Namespace) | replace "labels: {app.kubernetes.io/name: quorate}" (print "labels: " (toJson $labels)) }}
{{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: quorate-dashboard
  namespace: {{ .Release.Namespace }}
  labels: {{ merge (dict "grafana_dashboard" "1") $labels | toJson }}
data:
  quorate.json: {{ .Files.Get "monitoring/dashboard.json" | toJson }}
{{- end }}
