# Production.
web:
  replicas: 3
runners:
  maxRunners: 6
