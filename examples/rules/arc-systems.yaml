apiVersion: v1
kind: Namespace
metadata:
  name: arc-systems
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: operators, namespace: arc-systems}
spec:
  hard: {requests.cpu: "2"}
