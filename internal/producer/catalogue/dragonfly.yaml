apiVersion: podtailor.dev/v1alpha1
kind: PodProducer
metadata:
  name: dragonfly
spec:
  title: the Dragonfly operator
  owners:
  - {group: dragonflydb.io, kind: Dragonfly}
  evidence:
    repository: github.com/dragonflydb/dragonfly-operator
    files:
    - internal/resources/resources.go
    read: [1.6.1]
    confirmed: [1.6.1]
    limits:
    - The default image is that of 1.6.1. Volumes for certificates and access lists are left out.
  version:
    assume: 1.6.1
  operator:
    images: [dragonflydb/operator]
  reads:
    flags: [dragonfly-image]
  types:
  - {path: spec.replicas, type: Integer}
  - {path: spec.resources, type: ResourceRequirements}
  - {path: spec.tolerations, type: Tolerations}
  - {path: spec.initContainers, type: Containers}
  - {path: spec.additionalContainers, type: Containers}

  variables:
    name: ${object.metadata.name}
    spec: ${object.?spec.orValue({})}
    # An additional container of the same name takes the place of the operator's.
    replaced: ${spec.?additionalContainers.orValue([]).exists(c, c.?name.orValue('') == 'dragonfly')}

  pods:
  - name: ${name}
    via: StatefulSet
    workload:
    - metadata:
        labels:
          app: ${name}
          app.kubernetes.io/component: dragonfly
          app.kubernetes.io/instance: ${name}
          app.kubernetes.io/managed-by: dragonfly-operator
          app.kubernetes.io/name: dragonfly
          app.kubernetes.io/part-of: dragonfly
          app.kubernetes.io/version: v1.39.0
        annotations: {}
      spec: {updateStrategy: {type: OnDelete}}
    - metadata: ${pick(spec.?ownedObjectsMetadata.orValue({}), ['labels', 'annotations'])}
    count: {min: "${spec.?replicas.orValue(0)}", max: "${spec.?replicas.orValue(0)}"}
    template:
    - metadata:
        labels: {app: "${name}", app.kubernetes.io/name: dragonfly, app.kubernetes.io/part-of: dragonfly}
      spec:
        securityContext: "${spec.?podSecurityContext.orValue(spec.?skipFSGroup.orValue(false) ? {} : {'fsGroup': 999})}"
        containers: ${spec.?additionalContainers}
        volumes: ${spec.?additionalVolumes}
    - metadata: ${pick(spec, ['labels', 'annotations'])}
      spec: >-
        ${pick(spec, ['affinity', 'imagePullSecrets', 'initContainers', 'nodeSelector', 'priorityClassName', 'serviceAccountName', 'tolerations', 'topologySpreadConstraints'])}
    - metadata: ${pick(spec.?podMetadata.orValue({}), ['labels', 'annotations'])}
    - spec: {volumes: "${claims.map(c, {'name': c.metadata.name, 'persistentVolumeClaim': {'claimName': c.metadata.name + '-' + name + '-0'}})}"}
      $if: size(claims) > 0
    variables:
      claims:
      - {$if: "spec.?snapshot.?persistentVolumeClaimSpec.hasValue()", metadata: {name: df}, spec: "${spec.snapshot.persistentVolumeClaimSpec}"}
      - {$if: "spec.?tiering.?persistentVolumeClaimSpec.hasValue()", metadata: {name: tiering}, spec: "${spec.tiering.persistentVolumeClaimSpec}"}
    volumeClaimTemplates: ["${claims}"]
    containers:
    - name: dragonfly
      when: "!replaced"
      add:
        image: ${spec.?image.or(operator.flags[?'dragonfly-image']).orValue('docker.dragonflydb.io/dragonflydb/dragonfly:v1.39.0')}
        imagePullPolicy: ${spec.?imagePullPolicy}
        args: ${spec.?args}
        env: ${spec.?env}
        ports: [{name: redis, containerPort: 6379}, {name: admin, containerPort: 9999}]
        securityContext: ${spec.?containerSecurityContext}
        livenessProbe: &probe {exec: {command: [/bin/sh, /usr/local/bin/healthcheck.sh]}, initialDelaySeconds: 10, timeoutSeconds: 5}
        readinessProbe: *probe
      resources:
      - path: spec.resources
      settings:
      - {field: image, path: spec.image}
      - {field: securityContext, path: spec.containerSecurityContext}
    - forEach: "['initContainers', 'additionalContainers'].map(key, spec[?key].orValue([]).filter(c, has(c.name)).map(c, [key, c.name])).flatten()"
      name: ${each[1]}
      resources: [{path: 'spec.${each[0]}[name="${each[1]}"].resources'}]
      settings: [{under: 'spec.${each[0]}[name="${each[1]}"]'}]
    settings:
    - {fields: [tolerations, nodeSelector, affinity, imagePullSecrets], under: spec}
    - {fields: [labels, annotations], under: "${has(spec.podMetadata) ? 'spec.podMetadata' : 'spec'}"}
    - {field: securityContext, path: spec.podSecurityContext}
    approximate: ["spec.containers[dragonfly].args", "spec.containers[dragonfly].env"]
