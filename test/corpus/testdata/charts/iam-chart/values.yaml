resources:
  requests: {cpu: 20m, memory: 48Mi}
  limits: {cpu: 200m, memory: 96Mi}
