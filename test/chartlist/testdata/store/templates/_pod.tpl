{{- define "store.container" -}}
- name: {{ .name }}
  image: example.com/store:1
  {{- with .values.resources }}
  resources: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}

{{- define "store.pod" -}}
tolerations: {{ toJson .values.tolerations }}
containers: {{- include "store.container" . | nindent 0 }}
{{- end }}
