apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      initContainers: {{- include "store.container" (dict "name" "wait" "values" .Values.web.wait) | nindent 6 }}
      {{- include "store.pod" (dict "name" "web" "values" .Values.web) | nindent 6 }}
