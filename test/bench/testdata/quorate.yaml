# Quorate's defaults, with the release and the volume size of the other two.
apiVersion: quorate.io/v1alpha1
kind: EtcdCluster
metadata: {name: quorate}
spec:
  version: 3.6.17
  storage: {size: 512Mi}
