web:
  replicas: 1
  resources:
    requests: {cpu: 250m, memory: 256Mi}
    limits: {memory: 256Mi}

runners:
  maxRunners: 2
  resources:
    requests: {cpu: 500m, memory: 1Gi}
    limits: {memory: 1Gi}
  # Merged into the listener pod that the ARC controller makes.
  listenerTemplate: {}
