apiVersion: apps/v1
kind: Deployment
metadata:
  name: controller
spec:
  replicas: {{ .Values.replicaCount }}
  selector:
    matchLabels: {app: controller}
  template:
    metadata:
      labels: {app: controller}
    spec:
      containers:
      - name: controller
        image: registry.example.com/controller:1.0
      {{- with .Values.tolerations }}
      tolerations: {{- toYaml . | nindent 8 }}
      {{- end }}
