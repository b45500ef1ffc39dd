{{- $spec := deepCopy .Values.template.spec }}
{{- if eq (.Values.containerMode.type | default "") "dind" }}
{{- /* No value reaches these two containers. */}}
{{- $copy := dict "name" "init-dind-externals" "image" "example.com/runner:1" }}
{{- $daemon := dict "name" "dind" "image" "example.com/dind:1" "restartPolicy" "Always" }}
{{- $_ := set $spec "initContainers" (list $copy $daemon) }}
{{- end }}
apiVersion: actions.github.com/v1alpha1
kind: AutoscalingRunnerSet
metadata:
  name: {{ .Release.Name }}
  namespace: {{ .Release.Namespace }}
  labels:
    app.kubernetes.io/version: {{ .Chart.Version }}
spec:
  githubConfigUrl: {{ .Values.githubConfigUrl }}
  githubConfigSecret: {{ .Values.githubConfigSecret }}
  maxRunners: {{ .Values.maxRunners }}
  {{- if and .Values.listenerTemplate (semverCompare ">=0.6.0" .Chart.Version) }}
  listenerTemplate: {{ toJson .Values.listenerTemplate }}
  {{- end }}
  template:
    spec: {{ toJson $spec }}
