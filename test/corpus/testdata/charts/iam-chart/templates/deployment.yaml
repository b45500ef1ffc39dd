apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-{{ .Chart.Name }}
spec:
  selector:
    matchLabels: {app: iam}
  template:
    metadata:
      labels: {app: iam}
    spec:
      containers:
      - name: controller
        image: example.com/iam:1
        resources: {{ toJson .Values.resources }}
