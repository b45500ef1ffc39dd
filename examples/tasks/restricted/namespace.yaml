apiVersion: v1
kind: Namespace
metadata:
  name: docs
  labels:
    pod-security.kubernetes.io/enforce: restricted
