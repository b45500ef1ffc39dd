apiVersion: v1
kind: Node
metadata:
  name: system-1
spec:
  taints:
  - {key: ci-system, value: "true", effect: NoSchedule}
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
