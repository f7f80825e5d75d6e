{{- $registry := trimSuffix "/" .Values.registry }}
{{- $image := .Values.image | default (printf "%s/quorate:v%s" ($registry | default "ghcr.io/quorate-io") .Chart.AppVersion) }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: quorate
  namespace: {{ .Release.Namespace }}
  labels: {app.kubernetes.io/name: quorate}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {app.kubernetes.io/name: quorate}
  template:
    metadata:
      labels: {app.kubernetes.io/name: quorate}
    spec:
      serviceAccountName: quorate
      enableServiceLinks: false
      {{- with .Values.imagePullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      {{- with .Values.nodeSelector }}
      nodeSelector: {{ toJson . }}
      {{- end }}
      {{- with .Values.priorityClassName }}
      priorityClassName: {{ quote . }}
      {{- end }}
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels: {app.kubernetes.io/name: quorate}
      # The operator is needed most when a node dies, so it does not wait the usual five minutes to leave one.
      tolerations:
        - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 15}
        - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 15}
        {{- range .Values.tolerations }}
        - {{ toJson . }}
        {{- end }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: quorate
          image: {{ $image }}
          command: [/quorate]
          args:
            - --agent-image={{ $image }}
            - --run-as-user={{ int64 .Values.runAsUser }}
            - --max-repairs={{ int64 .Values.maxRepairs }}
            - --log-level={{ .Values.logLevel }}
            {{- with .Values.namespaces }}
            - --namespaces={{ join "," . }}
            {{- end }}
            {{- if or .Values.etcdRepository $registry }}
            - --etcd-repository={{ .Values.etcdRepository | default (print $registry "/etcd") }}
            {{- end }}
            {{- with .Values.imagePullSecrets }}
            - --image-pull-secrets={{ join "," . }}
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env:
            - name: POD_NAMESPACE
              valueFrom:
                fieldRef: {fieldPath: metadata.namespace}
          ports:
            - {name: metrics, containerPort: 8080}
            - {name: health, containerPort: 8081}
          livenessProbe:
            httpGet: {path: /healthz, port: 8081}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: 8081}
            periodSeconds: 2
          resources: {{ toJson .Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
