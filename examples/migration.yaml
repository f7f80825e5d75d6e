# Takes over the etcd behind the Service plain-client. Its members stay a majority until retireSource is true.
apiVersion: quorate.io/v1alpha1
kind: EtcdCluster
metadata: {name: demo}
spec:
  migration:
    endpoints: [http://plain-client:2379]
    retireSource: false
