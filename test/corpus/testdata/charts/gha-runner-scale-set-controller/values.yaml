replicaCount: 1
affinity: {}
tolerations: []
