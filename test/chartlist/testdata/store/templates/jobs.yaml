{{- range $name, $job := .Values.jobs }}
{{- $pod := include "store.pod" (dict "name" $name "values" $job) }}
---
apiVersion: batch/v1
{{- if $job.schedule }}
kind: CronJob
metadata:
  name: {{ $name }}
spec:
  schedule: {{ quote $job.schedule }}
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          {{- $pod | nindent 10 }}
{{- else }}
kind: Job
metadata:
  name: {{ $name }}
  annotations: {helm.sh/hook: pre-install}
spec:
  template:
    spec:
      restartPolicy: Never
      {{- $pod | nindent 6 }}
{{- end }}
{{- end }}
