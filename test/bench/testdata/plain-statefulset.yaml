# The common way to run etcd without an operator: one StatefulSet, whose members find each other by pod DNS.
apiVersion: v1
kind: Service
metadata: {name: plain}
spec: {clusterIP: None, publishNotReadyAddresses: true, selector: {app: plain}, ports: [{name: c, port: 2379},{name: p, port: 2380}]}
---
apiVersion: v1
kind: Service
metadata: {name: plain-client}
spec: {selector: {app: plain}, ports: [{name: c, port: 2379}]}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: plain}
spec:
  serviceName: plain
  replicas: 3
  podManagementPolicy: Parallel
  selector: {matchLabels: {app: plain}}
  template:
    metadata: {labels: {app: plain}}
    spec:
      securityContext: {runAsUser: 1000, fsGroup: 1000}
      topologySpreadConstraints: [{maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: plain}}}]
      containers:
      - name: etcd
        image: gcr.io/etcd-development/etcd:v3.6.17
        env: [{name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
        command: [etcd, --name=$(POD), --data-dir=/data/etcd, "--listen-client-urls=http://0.0.0.0:2379", "--listen-peer-urls=http://0.0.0.0:2380", "--advertise-client-urls=http://$(POD).plain.default.svc:2379", "--initial-advertise-peer-urls=http://$(POD).plain.default.svc:2380", "--initial-cluster=plain-0=http://plain-0.plain.default.svc:2380,plain-1=http://plain-1.plain.default.svc:2380,plain-2=http://plain-2.plain.default.svc:2380"]
        readinessProbe: {httpGet: {path: /readyz, port: 2379}, periodSeconds: 1}
        volumeMounts: [{name: data, mountPath: /data}]
  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 512Mi}}}}]
