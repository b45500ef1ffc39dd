# Our build runners.
maxRunners: 5
resources:
  limits: {cpu: "2", memory: 4Gi}
