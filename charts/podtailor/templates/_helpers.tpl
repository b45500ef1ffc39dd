{{- define "podtailor.name" -}}
{{- $name := contains "podtailor" .Release.Name | ternary .Release.Name (printf "%s-podtailor" .Release.Name) -}}
{{- .Values.fullnameOverride | default $name | trunc 63 | trimSuffix "-" -}}
{{- end -}}

{{- define "podtailor.selector" -}}
app.kubernetes.io/name: podtailor
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "podtailor.labels" -}}
{{- $own := dict "app.kubernetes.io/version" .Chart.AppVersion "app.kubernetes.io/managed-by" .Release.Service -}}
{{- merge (include "podtailor.selector" . | fromYaml) (.Values.commonLabels | default dict) $own | include "podtailor.pruned" -}}
{{- end -}}

{{/* The metadata of a namespaced object that has the release's name. */}}
{{- define "podtailor.metadata" -}}
name: {{ include "podtailor.name" . | quote }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "podtailor.labels" . | nindent 2 }}
{{- end -}}

{{/*
A map as YAML without its nulls and empty maps, or nothing. Helm keeps a null
that has no default to remove, and Kubernetes reads "cpu: null" as a limit of 0.
*/}}
{{- define "podtailor.pruned" -}}
{{- $out := dict -}}
{{- range $key, $value := . -}}
  {{- if kindIs "map" $value -}}
    {{- with include "podtailor.pruned" $value }}{{ $_ := set $out $key (fromYaml .) }}{{ end -}}
  {{- else if not (kindIs "invalid" $value) -}}
    {{- $_ := set $out $key $value -}}
  {{- end -}}
{{- end -}}
{{- with $out }}{{ toYaml . }}{{ end -}}
{{- end -}}

{{- define "podtailor.image" -}}
{{- $image := .Values.image | default dict -}}
{{- $image.repository | default "localhost/podtailor-webhook" -}}
{{- with $image.digest }}@{{ . }}{{ else }}:{{ $image.tag | default .Chart.AppVersion }}{{ end -}}
{{- end -}}
