apiVersion: podtailor.dev/v1alpha1
kind: PodProducer
metadata:
  name: system-upgrade
spec:
  title: the system upgrade controller
  owners:
  - {group: upgrade.cattle.io, kind: Plan}
  evidence:
    repository: github.com/rancher/system-upgrade-controller
    files:
    - pkg/upgrade/container/container.go
    - pkg/upgrade/job/job.go
    read: [0.20.1]
    confirmed: [0.20.1]
    limits:
    - Each Job is bound to one of the Plan's nodes, and is predicted as fitting on any of them. Windows nodes are not followed.
    - The controller's settings are read from its variables and from the ConfigMap default-controller-env.
  version:
    assume: 0.20.1
  operator:
    images: [rancher/system-upgrade-controller]
  reads:
    env: [SYSTEM_UPGRADE_JOB_KUBECTL_IMAGE, SYSTEM_UPGRADE_JOB_PRIVILEGED]
    configMaps: [default-controller-env]
  types:
  - {path: spec.concurrency, type: Integer}
  - {path: spec.tolerations, type: Tolerations}
  - {path: spec.version, type: Text}

  variables:
    name: ${object.metadata.name}
    spec: ${object.?spec.orValue({})}
    config: ${merge(lookup('', 'ConfigMap', object.metadata.namespace, 'default-controller-env').?data.orValue({}), operator.env)}
    nodes: ${objects('', 'Node', '')}
    # A Plan without a selector selects no node.
    applies: ${has(spec.nodeSelector) && (size(nodes) == 0 || nodes.exists(n, selects(spec.nodeSelector, n.metadata.?labels.orValue({}))))}
    steps: ${['prepare', 'upgrade'].filter(step, step in spec)}
    noSize: a Plan has no setting for resources

  pods:
  - name: apply-${name}
    when: applies
    via: Job
    workload:
      metadata: ${pick(pod.metadata, ['labels', 'annotations'])}
    count:
      max: ${math.greatest(spec.?concurrency.orValue(1), 1)}
    template:
    - metadata: >-
        ${pick(object.metadata, ['labels', 'annotations']).transformMap(part, entries,
          entries.transformMap(key, value, !key.contains('cattle.io/') && !key.contains('kubectl.kubernetes.io/'), value))}
    - metadata:
        labels: {upgrade.cattle.io/plan: "${name}", upgrade.cattle.io/controller: system-upgrade-controller}
      spec:
        restartPolicy: Never
        hostIPC: true
        hostNetwork: true
        hostPID: true
        dnsPolicy: ClusterFirstWithHostNet
        serviceAccountName: ${spec.?serviceAccountName}
        priorityClassName: ${spec.?priorityClassName}
        imagePullSecrets: ${spec.?imagePullSecrets}
        nodeSelector: ${spec.nodeSelector.?matchLabels}
        affinity:
          $if: size(spec.nodeSelector.?matchExpressions.orValue([])) > 0
          nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: "${spec.nodeSelector.matchExpressions}"}]}}
        tolerations: [{key: node.kubernetes.io/unschedulable, operator: Exists, effect: NoSchedule}, "${spec.?tolerations}"]
        volumes:
        - {name: host-root, hostPath: {path: /, type: Directory}}
        - "${spec.?upgrade.?volumes.orValue([]).map(v, {'name': v.name, 'hostPath': {'path': v.source}})}"
    containers:
    - forEach: steps
      name: ${each}
      role: "${each == 'prepare' ? 'init' : 'regular'}"
      add:
        image: >-
          ${cel.bind(image, spec[each].?image.orValue(''), image == '' || image.matches('[:@][^/]*$') ? image : image + ':' + spec.?version.orValue('v0').replace('+', '-'))}
        imagePullPolicy: IfNotPresent
        command: ${spec[each].?command}
        args: ${spec[each].?args}
        volumeMounts: &mounts [{name: host-root, mountPath: /host}]
        securityContext: >-
          ${spec[each].?securityContext.orValue(each == 'prepare' ? {} :
            {'privileged': config.?SYSTEM_UPGRADE_JOB_PRIVILEGED.orValue('true') == 'true', 'capabilities': {'add': ['CAP_SYS_BOOT']}})}
      settings: [{under: "spec.${each}"}]
      note: ${noSize}
    - name: "${has(spec.drain) ? 'drain' : 'cordon'}"
      when: has(spec.drain) || spec.?cordon.orValue(false)
      role: init
      add: {image: "${config.?SYSTEM_UPGRADE_JOB_KUBECTL_IMAGE.orValue('rancher/kubectl:v1.30.3')}", imagePullPolicy: IfNotPresent, volumeMounts: *mounts}
      settings: [{field: image, note: the controller's variable SYSTEM_UPGRADE_JOB_KUBECTL_IMAGE sets it}]
      note: ${noSize}
    settings:
    - {fields: [tolerations, imagePullSecrets], under: spec}
    - {fields: [labels, annotations], under: metadata}
    approximate: ["spec.containers[upgrade].env", "${has(spec.version) ? '' : 'spec.containers[upgrade].image'}", spec.affinity, spec.nodeSelector]
