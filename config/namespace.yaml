apiVersion: v1
kind: Namespace
metadata:
  name: quorate-system
  labels:
    app.kubernetes.io/name: quorate
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
