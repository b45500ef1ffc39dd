# Production.
replicas: 2
