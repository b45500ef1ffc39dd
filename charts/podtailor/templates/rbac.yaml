{{- $name := include "podtailor.name" . }}
{{- $issues := not ((.Values.certificate).certManager).enabled }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "podtailor.metadata" . | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name | quote }}
  labels:
    {{- include "podtailor.labels" . | nindent 4 }}
rules:
  - apiGroups: [podtailor.dev]
    resources: [podprofiles, clusterpodprofiles]
    verbs: [list, watch]
  - apiGroups: [podtailor.dev]
    resources: [podprofiles/status, clusterpodprofiles/status]
    verbs: [update]
  - apiGroups: [""]
    resources: [namespaces, limitranges]
    verbs: [list, watch]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations]
    resourceNames: [{{ $name | quote }}]
    verbs: [get, list, watch{{ if $issues }}, patch{{ end }}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "podtailor.metadata" . | nindent 2 }}
rules:
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [{{ $name }}-tls]
    verbs: [get, list, watch{{ if $issues }}, update{{ end }}]
  {{- if $issues }}
  # RBAC cannot limit create by name.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
  {{- end }}
{{- range $kind := list "ClusterRole" "Role" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  name: {{ $name | quote }}
  {{- if eq $kind "Role" }}
  namespace: {{ $.Release.Namespace | quote }}
  {{- end }}
  labels:
    {{- include "podtailor.labels" $ | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ $name | quote }}
subjects:
  - kind: ServiceAccount
    name: {{ $name | quote }}
    namespace: {{ $.Release.Namespace | quote }}
{{- end }}
{{- if (.Values.rbac).aggregate }}
{{- range $role, $verbs := dict "view" "get, list, watch" "admin" "create, update, patch, delete, deletecollection" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}-{{ $role }}
  labels:
    rbac.authorization.k8s.io/aggregate-to-{{ $role }}: "true"
    {{- include "podtailor.labels" $ | nindent 4 }}
rules:
  - apiGroups: [podtailor.dev]
    resources: [podprofiles]
    verbs: [{{ $verbs }}]
{{- end }}
{{- end }}
