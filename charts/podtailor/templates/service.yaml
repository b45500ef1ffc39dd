apiVersion: v1
kind: Service
metadata:
  {{- include "podtailor.metadata" . | nindent 2 }}
spec:
  selector:
    {{- include "podtailor.selector" . | nindent 4 }}
  ports:
    - {name: webhook, port: 443, targetPort: webhook}
    - {name: metrics, port: 8080, targetPort: metrics}
{{- if (.Values.serviceMonitor).enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "podtailor.name" . | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- merge (include "podtailor.labels" . | fromYaml) (.Values.serviceMonitor.labels | default dict) | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels:
      {{- include "podtailor.selector" . | nindent 6 }}
  endpoints:
    - port: metrics
{{- end }}
