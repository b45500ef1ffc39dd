{{- $name := include "podtailor.name" . }}
{{- $webhook := .Values.webhook | default dict }}
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: {{ $name | quote }}
  labels:
    {{- include "podtailor.labels" . | nindent 4 }}
  {{- if ((.Values.certificate).certManager).enabled }}
  annotations:
    cert-manager.io/inject-ca-from: {{ .Release.Namespace }}/{{ $name }}
  {{- end }}
webhooks:
  - name: pods.podtailor.dev
    admissionReviewVersions: [v1]
    # No caBundle here: an upgrade must not reset the one that is filled in.
    clientConfig:
      service:
        name: {{ $name | quote }}
        namespace: {{ .Release.Namespace | quote }}
        path: /pods
    rules:
      - operations: [CREATE]
        apiGroups: [""]
        apiVersions: [v1]
        resources: [pods]
        scope: Namespaced
    failurePolicy: Ignore
    reinvocationPolicy: IfNeeded
    sideEffects: None
    {{- with $webhook.timeoutSeconds }}
    timeoutSeconds: {{ . }}
    {{- end }}
    namespaceSelector:
      {{- with include "podtailor.pruned" ($webhook.namespaceSelector).matchLabels }}
      matchLabels:
        {{- . | nindent 8 }}
      {{- end }}
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: {{ concat (list .Release.Namespace "kube-system") ($webhook.excludedNamespaces | default list) | uniq | toJson }}
        {{- with ($webhook.namespaceSelector).matchExpressions }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    {{- with include "podtailor.pruned" $webhook.objectSelector }}
    objectSelector:
      {{- . | nindent 6 }}
    {{- end }}
