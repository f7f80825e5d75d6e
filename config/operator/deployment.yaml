apiVersion: apps/v1
kind: Deployment
metadata:
  name: quorate
  namespace: quorate-system
  labels: {app.kubernetes.io/name: quorate}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: quorate}
  template:
    metadata:
      labels: {app.kubernetes.io/name: quorate}
    spec:
      serviceAccountName: quorate
      enableServiceLinks: false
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
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: quorate
          image: ${IMAGE}
          command: [/quorate]
          args:
            - --agent-image=${IMAGE}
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
          resources:
            requests: {cpu: 50m, memory: 64Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
