# No pod is spelled out here. The ARC controller makes two kinds of it: runners,
# and a listener that lives in the controller's own namespace.
apiVersion: actions.github.com/v1alpha1
kind: AutoscalingRunnerSet
metadata:
  name: builds
  labels:
    app.kubernetes.io/version: 0.14.2
spec:
  githubConfigUrl: https://github.com/example/shop
  githubConfigSecret: runner-credentials
  maxRunners: {{ .Values.runners.maxRunners }}
  {{- with .Values.runners.listenerTemplate }}
  listenerTemplate: {{- toYaml . | nindent 4 }}
  {{- end }}
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: runner
        image: registry.example.com/shop/runner:1.0
        resources: {{- toYaml .Values.runners.resources | nindent 10 }}
