password: ""
worker:
  resources: {}
