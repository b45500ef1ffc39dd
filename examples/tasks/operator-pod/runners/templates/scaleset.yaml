apiVersion: actions.github.com/v1alpha1
kind: AutoscalingRunnerSet
metadata:
  name: builds
  labels:
    app.kubernetes.io/version: 0.14.2
spec:
  githubConfigUrl: https://github.com/example/app
  githubConfigSecret: runner-credentials
  maxRunners: {{ .Values.maxRunners }}
  {{- with .Values.listenerTemplate }}
  listenerTemplate: {{- toYaml . | nindent 4 }}
  {{- end }}
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: runner
        image: registry.example.com/runner:1.0
        resources: {{- toYaml .Values.resources | nindent 10 }}
