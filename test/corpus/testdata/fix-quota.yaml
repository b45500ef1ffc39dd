apiVersion: v1
kind: ResourceQuota
metadata: {name: compute}
spec:
  hard: {requests.cpu: "100", requests.memory: 200Gi, limits.memory: 400Gi}
