# A patch that no kustomization lists any more.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: search
spec:
  replicas: 3
