# The least that Kubernetes takes to run three etcd members: each is spelled out, with a Service of its own.
# It has no TLS, and nothing keeps it from starting empty.
apiVersion: v1
kind: Service
metadata: {name: floor-client}
spec: {selector: {app: floor}, ports: [{name: c, port: 2379}]}
---
apiVersion: v1
kind: Service
metadata: {name: floor-a}
spec: {publishNotReadyAddresses: true, selector: {member: floor-a}, ports: [{name: c, port: 2379},{name: p, port: 2380}]}
---
apiVersion: v1
kind: Service
metadata: {name: floor-b}
spec: {publishNotReadyAddresses: true, selector: {member: floor-b}, ports: [{name: c, port: 2379},{name: p, port: 2380}]}
---
apiVersion: v1
kind: Service
metadata: {name: floor-c}
spec: {publishNotReadyAddresses: true, selector: {member: floor-c}, ports: [{name: c, port: 2379},{name: p, port: 2380}]}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: floor-a}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 512Mi}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: floor-a}
spec:
  serviceName: floor
  updateStrategy: {type: OnDelete}
  selector: {matchLabels: {member: floor-a}}
  template:
    metadata: {labels: {app: floor, member: floor-a}}
    spec:
      securityContext: {runAsUser: 1000, fsGroup: 1000}
      topologySpreadConstraints: [{maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: floor}}}]
      containers:
      - name: etcd
        image: gcr.io/etcd-development/etcd:v3.6.17
        command: [etcd, --name=floor-a, --data-dir=/data/etcd, "--listen-client-urls=http://0.0.0.0:2379", "--listen-peer-urls=http://0.0.0.0:2380", "--advertise-client-urls=http://floor-a.default.svc:2379", "--initial-advertise-peer-urls=http://floor-a.default.svc:2380", "--initial-cluster=floor-a=http://floor-a.default.svc:2380,floor-b=http://floor-b.default.svc:2380,floor-c=http://floor-c.default.svc:2380"]
        readinessProbe: {httpGet: {path: /readyz, port: 2379}, periodSeconds: 1}
        volumeMounts: [{name: data, mountPath: /data}]
      volumes: [{name: data, persistentVolumeClaim: {claimName: floor-a}}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: floor-b}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 512Mi}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: floor-b}
spec:
  serviceName: floor
  updateStrategy: {type: OnDelete}
  selector: {matchLabels: {member: floor-b}}
  template:
    metadata: {labels: {app: floor, member: floor-b}}
    spec:
      securityContext: {runAsUser: 1000, fsGroup: 1000}
      topologySpreadConstraints: [{maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: floor}}}]
      containers:
      - name: etcd
        image: gcr.io/etcd-development/etcd:v3.6.17
        command: [etcd, --name=floor-b, --data-dir=/data/etcd, "--listen-client-urls=http://0.0.0.0:2379", "--listen-peer-urls=http://0.0.0.0:2380", "--advertise-client-urls=http://floor-b.default.svc:2379", "--initial-advertise-peer-urls=http://floor-b.default.svc:2380", "--initial-cluster=floor-a=http://floor-a.default.svc:2380,floor-b=http://floor-b.default.svc:2380,floor-c=http://floor-c.default.svc:2380"]
        readinessProbe: {httpGet: {path: /readyz, port: 2379}, periodSeconds: 1}
        volumeMounts: [{name: data, mountPath: /data}]
      volumes: [{name: data, persistentVolumeClaim: {claimName: floor-b}}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: floor-c}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 512Mi}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: floor-c}
spec:
  serviceName: floor
  updateStrategy: {type: OnDelete}
  selector: {matchLabels: {member: floor-c}}
  template:
    metadata: {labels: {app: floor, member: floor-c}}
    spec:
      securityContext: {runAsUser: 1000, fsGroup: 1000}
      topologySpreadConstraints: [{maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: floor}}}]
      containers:
      - name: etcd
        image: gcr.io/etcd-development/etcd:v3.6.17
        command: [etcd, --name=floor-c, --data-dir=/data/etcd, "--listen-client-urls=http://0.0.0.0:2379", "--listen-peer-urls=http://0.0.0.0:2380", "--advertise-client-urls=http://floor-c.default.svc:2379", "--initial-advertise-peer-urls=http://floor-c.default.svc:2380", "--initial-cluster=floor-a=http://floor-a.default.svc:2380,floor-b=http://floor-b.default.svc:2380,floor-c=http://floor-c.default.svc:2380"]
        readinessProbe: {httpGet: {path: /readyz, port: 2379}, periodSeconds: 1}
        volumeMounts: [{name: data, mountPath: /data}]
      volumes: [{name: data, persistentVolumeClaim: {claimName: floor-c}}]
