- name: a cache with a snapshot volume and an exporter
  objects: |
    apiVersion: dragonflydb.io/v1alpha1
    kind: Dragonfly
    metadata: {name: cache}
    spec:
      replicas: 3
      resources: {limits: {memory: 1Gi}}
      additionalContainers: [{name: exporter, image: exporter}]
      snapshot: {persistentVolumeClaimSpec: {resources: {requests: {storage: 2Gi}}}}
  show: [spec.securityContext, spec.volumes]
  want: |
    pod default/cache, 3 to 3
      regular exporter
        field spec.additionalContainers[exporter].resources
      regular dragonfly by dragonfly: limits.memory=1Gi
        field spec.resources
      spec.securityContext: {"fsGroup":999}
      spec.volumes: [{"name":"df","persistentVolumeClaim":{"claimName":"df-cache-0"}}]
      assumption: the Dragonfly operator is assumed to be version 1.6.1; state yours with --producer dragonfly=VERSION
