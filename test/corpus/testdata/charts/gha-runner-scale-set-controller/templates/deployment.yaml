apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-gha-rs-controller
spec:
  replicas: {{ .Values.replicaCount }}
  selector:
    matchLabels: {app: controller}
  template:
    metadata:
      labels: {app: controller}
    spec:
      containers: [{name: manager, image: "example.com/controller:1"}]
      {{- range $field := list "affinity" "tolerations" }}
      {{- with get $.Values $field }}
      {{ $field }}:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
