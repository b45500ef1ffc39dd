resources:
  limits: {cpu: 1, memory: 128Mi}
tolerations: []
