apiVersion: v2
name: quorate
description: A Kubernetes operator for etcd that comes back by itself, mends itself, and can be taken back to any second
home: https://github.com/quorate-io/quorate
# make dist puts the release in both.
version: 0.0.0
appVersion: 0.0.0
