web:
  resources:
    limits: {cpu: 500m, memory: 256Mi}
  wait:
    resources: {}
  tolerations: []
jobs:
  migrate:
    resources: {}
    tolerations: []
  report:
    schedule: "@daily"
    resources: {}
    tolerations: []
sessions:
  enabled: true
pages:
  enabled: false
