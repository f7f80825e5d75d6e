# The namespaces whose clusters are run. With none, all are.
namespaces: []

replicas: 2

# The operator's image, which also gives members their agent. Left out, it is this release's.
image: ""
# Stands in for etcd's stock repository, in clusters that name no other.
etcdRepository: ""
# A registry, perhaps with a path, that holds both as quorate and etcd. The two above beat it.
registry: ""
# Names of pull secrets, for the operator and for all pods that it makes. Each namespace needs its own copy.
imagePullSecrets: []

crds:
  # Quorate's own. They stay when the release is uninstalled.
  install: true
  # Those of coreos/etcd-operator.
  coreos: false

# PodMonitors and alert rules for the Prometheus Operator, and the dashboard as a ConfigMap for Grafana's sidecar.
monitoring:
  enabled: false
  # For a Prometheus that selects by label.
  labels: {}

# The UID of members whose template names none. 0 leaves it to the platform, as OpenShift needs.
runAsUser: 65532
# How many clusters may be replacing a member at once.
maxRepairs: 5
logLevel: info
# Further flags for the operator.
extraArgs: []

resources:
  requests: {cpu: 50m, memory: 64Mi}
nodeSelector: {}
tolerations: []
priorityClassName: ""
