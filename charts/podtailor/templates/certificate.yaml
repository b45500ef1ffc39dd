{{- if ((.Values.certificate).certManager).enabled }}
{{- $name := include "podtailor.name" . }}
{{- $issuer := include "podtailor.pruned" .Values.certificate.certManager.issuerRef | fromYaml }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "podtailor.metadata" . | nindent 2 }}
spec:
  secretName: {{ $name }}-tls
  dnsNames:
    - {{ $name }}.{{ .Release.Namespace }}.svc
  {{- with .Values.certificate.lifetime }}
  duration: {{ . }}
  {{- end }}
  issuerRef:
    {{- $issuer | default (dict "kind" "Issuer" "name" $name) | toYaml | nindent 4 }}
{{- if not $issuer }}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "podtailor.metadata" . | nindent 2 }}
spec:
  selfSigned: {}
{{- end }}
{{- end }}
