replicaCount: 1
tolerations: []
