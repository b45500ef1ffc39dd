apiVersion: apps/v1
kind: Deployment
metadata:
  name: wiki
spec:
  selector:
    matchLabels: {app: wiki}
  template:
    metadata:
      labels: {app: wiki}
    spec:
      securityContext: {{- toYaml .Values.podSecurityContext | nindent 8 }}
      containers:
      - name: wiki
        image: {{ .Values.image }}
        securityContext: {{- toYaml .Values.securityContext | nindent 10 }}
