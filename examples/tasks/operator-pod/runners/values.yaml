maxRunners: 2
resources: {}
# Merged into the listener pod that the ARC controller makes.
listenerTemplate: {}
