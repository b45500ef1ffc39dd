{{- if (.Values.podDisruptionBudget).enabled }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "podtailor.metadata" . | nindent 2 }}
spec:
  {{- $most := .Values.podDisruptionBudget.maxUnavailable }}
  maxUnavailable: {{ kindIs "invalid" $most | ternary 1 $most | toJson }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "podtailor.selector" . | nindent 6 }}
{{- end }}
