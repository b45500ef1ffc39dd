podSecurityContext:
  runAsUser: 1000
