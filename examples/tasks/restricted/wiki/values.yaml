image: registry.example.com/wiki:3.1
podSecurityContext: {}
securityContext: {}
