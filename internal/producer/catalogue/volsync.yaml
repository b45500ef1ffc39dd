apiVersion: podtailor.dev/v1alpha1
kind: PodProducer
metadata:
  name: volsync
spec:
  title: VolSync
  owners:
  - {group: volsync.backube, kind: ReplicationSource}
  - {group: volsync.backube, kind: ReplicationDestination}
  when: size(movers) > 0
  evidence:
    repository: github.com/backube/volsync
    files:
    - internal/controller/mover/rclone/mover.go
    - internal/controller/mover/restic/mover.go
    - internal/controller/mover/rsync/mover.go
    - internal/controller/mover/rsynctls/mover.go
    - internal/controller/mover/syncthing/mover.go
    - internal/controller/utils/utils.go
    read: [0.16.0]
    confirmed: [0.16.0]
    limits:
    - Movers of forks and plugins, the claims for caches and copies, and the node that a direct copy must run on are not predicted.
  version:
    assume: 0.16.0
  operator:
    images: [backube/volsync]
    labels: [{app.kubernetes.io/name: volsync}]
    container: manager
  reads:
    flags: ["*-container-image"]
    env: [RELATED_IMAGE_*]

  variables:
    spec: ${object.?spec.orValue({})}
    side: "${object.kind == 'ReplicationSource' ? 'src' : 'dst'}"
    movers: ${['rclone', 'restic', 'rsync', 'rsyncTLS', 'syncthing'].filter(mover, mover in spec)}
    privileged: ${namespaceObject.metadata.?annotations[?'volsync.backube/privileged-movers'].orValue('').lowerAscii() == 'true'}

  pods:
  - forEach: movers
    name: "volsync-${lasting ? '' : (item == 'restic' ? '' : container + '-') + side + '-'}${object.metadata.name}"
    via: "${lasting ? 'Deployment' : 'Job'}"
    workload:
      metadata: {labels: &owned {app.kubernetes.io/created-by: volsync}}
    count: {min: "${lasting ? 1 : 0}", max: 1}
    variables:
      given: ${spec[item]}
      lasting: ${item == 'syncthing'}
      container: "${item == 'rsyncTLS' ? 'rsync-tls' : item}"
      added: >-
        ${item == 'rsync' ? ['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'SETGID', 'SETUID', 'SYS_CHROOT'] :
          !privileged ? [] : ['DAC_OVERRIDE', 'CHOWN', 'FOWNER'] + (item == 'rsyncTLS' ? ['SETGID'] : [])}
    template:
    - metadata: {labels: *owned}
    - metadata: {labels: "${given.?moverPodLabels}"}
      spec:
        restartPolicy: "${lasting ? 'Always' : 'Never'}"
        serviceAccountName: ${given.?moverServiceAccount.orValue('volsync-' + side + '-' + object.metadata.name)}
        securityContext: ${given.?moverSecurityContext}
        affinity: ${given.?moverAffinity}
        volumes: [{name: tempdir, emptyDir: {medium: Memory}}]
    containers:
    - name: ${container}
      add:
        image: >-
          ${operator.flags[?(container + '-container-image')].or(operator.env[?('RELATED_IMAGE_' + container.upperAscii().replace('-', '_') + '_CONTAINER')])
            .orValue('quay.io/backube/volsync:' + (operator.found ? 'latest' : version))}
        volumeMounts: [{name: tempdir, mountPath: /tmp}]
        securityContext:
          allowPrivilegeEscalation: false
          capabilities: {add: "${optional.ofNonZeroValue(added)}", drop: [ALL]}
          privileged: false
          readOnlyRootFilesystem: true
          runAsUser: "${size(added) > 0 ? optional.of(0) : optional.none()}"
          runAsNonRoot: "${lasting && privileged ? optional.of(false) : optional.none()}"
      resources:
      - {when: lasting, value: {limits: {memory: 1Gi}}}
      - {path: "spec.${item}.moverResources", merge: block}
      settings:
      - {field: image, note: "the operator's flag --${container}-container-image sets it"}
      - {field: securityContext, note: "only the pod's can be set, and the namespace's annotation volsync.backube/privileged-movers adds capabilities"}
    settings:
    - {when: "item != 'rsync'", field: securityContext, path: "spec.${item}.moverSecurityContext"}
    - {when: "item != 'rsync'", field: affinity, path: "spec.${item}.moverAffinity"}
    - {field: labels, path: "spec.${item}.moverPodLabels"}
    - {note: VolSync has no setting for it}
    approximate: ["spec.containers[${container}].args", "spec.containers[${container}].env", "spec.containers[${container}].volumeMounts"]
    notes:
    - when: "!has(namespaceObject.kind)"
      severity: assumption
      message: namespace ${object.metadata.namespace} is assumed not to allow privileged movers
