{{- $name := include "podtailor.name" . }}
{{- $ports := merge (dict) (include "podtailor.pruned" .Values.ports | fromYaml) (dict "webhook" 10250 "metrics" 8080 "health" 8081) }}
{{- $delay := kindIs "invalid" .Values.shutdownDelaySeconds | ternary 10 .Values.shutdownDelaySeconds | int }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "podtailor.metadata" . | nindent 2 }}
spec:
  {{- if not (kindIs "invalid" .Values.replicas) }}
  replicas: {{ .Values.replicas }}
  {{- end }}
  strategy:
    rollingUpdate:
      {{- /* On the host's network a second pod cannot share a node's ports. */}}
      maxSurge: {{ if .Values.hostNetwork }}0{{ else }}1{{ end }}
      maxUnavailable: {{ if .Values.hostNetwork }}1{{ else }}0{{ end }}
  selector:
    matchLabels:
      {{- include "podtailor.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "podtailor.labels" . | fromYaml) (.Values.podLabels | default dict) | include "podtailor.pruned" | nindent 8 }}
      {{- with include "podtailor.pruned" .Values.podAnnotations }}
      annotations:
        {{- . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ $name | quote }}
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ add $delay 20 }}
      {{- if .Values.hostNetwork }}
      hostNetwork: true
      {{- end }}
      {{- with .Values.priorityClassName }}
      priorityClassName: {{ quote . }}
      {{- end }}
      {{- with .Values.imagePullSecrets }}
      imagePullSecrets:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with include "podtailor.pruned" .Values.podSecurityContext }}
      securityContext:
        {{- . | nindent 8 }}
      {{- end }}
      {{- with include "podtailor.pruned" .Values.nodeSelector }}
      nodeSelector:
        {{- . | nindent 8 }}
      {{- end }}
      {{- with .Values.tolerations }}
      tolerations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with include "podtailor.pruned" .Values.affinity }}
      affinity:
        {{- . | nindent 8 }}
      {{- end }}
      {{- with .Values.topologySpreadConstraints }}
      topologySpreadConstraints:
        {{- range . }}
        {{- $spread := deepCopy . }}
        {{- if not (hasKey . "labelSelector") }}
        {{- $_ := set $spread "labelSelector" (dict "matchLabels" (include "podtailor.selector" $ | fromYaml)) }}
        {{- end }}
        - {{ toYaml $spread | indent 10 | trim }}
        {{- end }}
      {{- end }}
      containers:
        - name: webhook
          image: {{ include "podtailor.image" . | quote }}
          {{- with (.Values.image).pullPolicy }}
          imagePullPolicy: {{ . }}
          {{- end }}
          args:
            - --namespace={{ .Release.Namespace }}
            - --configuration={{ $name }}
            - --secret={{ $name }}-tls
            - --port={{ $ports.webhook }}
            - --metrics-port={{ $ports.metrics }}
            - --health-port={{ $ports.health }}
            - --shutdown-delay={{ $delay }}s
            {{- with .Values.logLevel }}
            - --log-level={{ . }}
            {{- end }}
            {{- if ((.Values.certificate).certManager).enabled }}
            - --external-certificate
            {{- else if (.Values.certificate).lifetime }}
            - --certificate-lifetime={{ .Values.certificate.lifetime }}
            {{- end }}
          ports:
            {{- range $port, $number := $ports }}
            - name: {{ $port }}
              containerPort: {{ $number }}
            {{- end }}
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 2
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            failureThreshold: 6
          {{- with include "podtailor.pruned" .Values.resources }}
          resources:
            {{- . | nindent 12 }}
          {{- end }}
          {{- with include "podtailor.pruned" .Values.securityContext }}
          securityContext:
            {{- . | nindent 12 }}
          {{- end }}
