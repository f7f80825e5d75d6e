# Three members on 8Gi volumes of the default StorageClass, with mutual TLS.
# Clients dial demo-client:2379 with the certificate in the Secret demo-client-tls.
apiVersion: quorate.io/v1alpha1
kind: EtcdCluster
metadata:
  name: demo
