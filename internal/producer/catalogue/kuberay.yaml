apiVersion: podtailor.dev/v1alpha1
kind: PodProducer
metadata:
  name: kuberay
spec:
  title: the KubeRay operator
  owners:
  - {group: ray.io, kind: RayCluster}
  - {group: ray.io, kind: RayJob}
  - {group: ray.io, kind: RayService}
  evidence:
    repository: github.com/ray-project/kuberay
    files:
    - ray-operator/controllers/ray/common/job.go
    - ray-operator/controllers/ray/common/pod.go
    - ray-operator/controllers/ray/raycluster_controller.go
    - ray-operator/controllers/ray/rayjob_controller.go
    - ray-operator/controllers/ray/rayservice_controller.go
    read: [1.7.0]
    confirmed: [1.7.0]
    limits:
    - Commands, environment variables and what the probes call are predicted only in part.
    - What a batch scheduler such as Volcano adds to the pods is left out.
    - The second cluster that a RayService runs during an upgrade is not counted.
  version:
    assume: 1.7.0
    oldest: 1.2.0
  operator:
    images: [kuberay/operator, kuberay-operator]
    labels:
    - {app.kubernetes.io/name: kuberay-operator}
    - {app.kubernetes.io/component: kuberay-operator}
    when: >-
      cel.bind(watched, operator.flags[?'watch-namespace'].orValue(''),
        watched == '' || object.metadata.namespace in watched.split(','))
  reads:
    flags: [config, feature-gates, watch-namespace]
    env: [ENABLE_GCS_FT_REDIS_CLEANUP, ENABLE_*_INJECTION]
    volumes: true
  types:
  - {kind: RayCluster, path: spec.headGroupSpec.template, type: PodTemplateSpec}
  - {kind: RayCluster, path: spec.workerGroupSpecs, type: List}
  - {kind: RayCluster, path: "spec.workerGroupSpecs[*].template", type: PodTemplateSpec}
  - {kind: RayCluster, path: "spec.workerGroupSpecs[*].replicas", type: Integer}
  - {kind: RayCluster, path: "spec.workerGroupSpecs[*].minReplicas", type: Integer}
  - {kind: RayCluster, path: "spec.workerGroupSpecs[*].maxReplicas", type: Integer}
  - {kind: RayCluster, path: spec.autoscalerOptions.resources, type: ResourceRequirements}
  - {kind: RayJob, path: spec.rayClusterSpec, type: Map}
  - {kind: RayJob, path: spec.rayClusterSpec.headGroupSpec.template, type: PodTemplateSpec}
  - {kind: RayJob, path: spec.rayClusterSpec.workerGroupSpecs, type: List}
  - {kind: RayJob, path: "spec.rayClusterSpec.workerGroupSpecs[*].template", type: PodTemplateSpec}
  - {kind: RayJob, path: "spec.rayClusterSpec.workerGroupSpecs[*].replicas", type: Integer}
  - {kind: RayJob, path: "spec.rayClusterSpec.workerGroupSpecs[*].minReplicas", type: Integer}
  - {kind: RayJob, path: "spec.rayClusterSpec.workerGroupSpecs[*].maxReplicas", type: Integer}
  - {kind: RayJob, path: spec.rayClusterSpec.autoscalerOptions.resources, type: ResourceRequirements}
  - {kind: RayService, path: spec.rayClusterConfig, type: Map}
  - {kind: RayService, path: spec.rayClusterConfig.headGroupSpec.template, type: PodTemplateSpec}
  - {kind: RayService, path: spec.rayClusterConfig.workerGroupSpecs, type: List}
  - {kind: RayService, path: "spec.rayClusterConfig.workerGroupSpecs[*].template", type: PodTemplateSpec}
  - {kind: RayService, path: "spec.rayClusterConfig.workerGroupSpecs[*].replicas", type: Integer}
  - {kind: RayService, path: "spec.rayClusterConfig.workerGroupSpecs[*].minReplicas", type: Integer}
  - {kind: RayService, path: "spec.rayClusterConfig.workerGroupSpecs[*].maxReplicas", type: Integer}
  - {kind: RayService, path: spec.rayClusterConfig.autoscalerOptions.resources, type: ResourceRequirements}
  - {kind: RayJob, path: spec.submitterPodTemplate, type: PodTemplateSpec}

  variables:
    spec: ${object.?spec.orValue({})}
    name: ${object.metadata.name}
    job: ${object.kind == 'RayJob'}
    field: "${job ? 'rayClusterSpec' : object.kind == 'RayService' ? 'rayClusterConfig' : ''}"
    at: "${field == '' ? 'spec' : 'spec.' + field}"
    # Another controller, such as MultiKueue, makes the pods in another cluster.
    here: ${spec.?managedBy.orValue('ray.io/kuberay-operator') == 'ray.io/kuberay-operator'}
    borrows: ${job && size(spec.?clusterSelector.orValue({})) > 0}
    cluster: "${field == '' ? spec : borrows ? {} : spec[?field].orValue({})}"
    clusterName: "${field == '' ? name : name + '-5d8f7'}"
    mode: "${job ? spec.?submissionMode.orValue('K8sJobMode') : ''}"
    passing: ${job || spec.?suspend.orValue(false) || cluster.?suspend.orValue(false)}
    autoscaled: ${cluster.?enableInTreeAutoscaling.orValue(false)}
    autoscaler: ${cluster.?autoscalerOptions.orValue({})}
    tls: ${version.atLeast('1.7.0') && cluster.?tlsOptions.?enabled.orValue(false)}
    collects: ${version.atLeast('1.7.0') && cluster.?historyServerOptions.?collectorOptions.hasValue()}
    tolerant: >-
      ${has(cluster.gcsFaultToleranceOptions) || object.metadata.?annotations[?'ray.io/ft-enabled'].orValue('').lowerAscii() == 'true'}
    embedded: ${cluster.?gcsFaultToleranceOptions.?backend.orValue('') == 'rocksdb'}
    gates: ${operator.flags[?'feature-gates'].orValue('').split(',')}
    indexed: "${version.atLeast('1.6.0') ? !('RayMultiHostIndexing=false' in gates) : 'RayMultiHostIndexing=true' in gates}"
    shell: [/bin/bash, -c, --]

    configPath: ${operator.flags[?'config'].orValue('')}
    configFiles: >-
      ${configPath == '' ? [] : operator.object.spec.template.spec.?volumes.orValue([]).filter(v, v.?configMap.?name.hasValue())
        .map(v, lookup('', 'ConfigMap', operator.namespace, v.configMap.name).orValue({})).filter(m, m.?data[?configKey].hasValue())}
    configKey: ${regex.replace(configPath, '.*/', '')}
    config: "${size(configFiles) == 0 ? {} : fromYAML(configFiles[0].data[configKey]).orValue({})}"

    headGroup: {role: head, spec: "${cluster.?headGroupSpec.orValue({})}", at: "${at}.headGroupSpec.template"}
    groups:
    - ${[headGroup].filter(g, has(cluster.headGroupSpec))}
    - >-
      ${cluster.?workerGroupSpecs.orValue([]).transformList(i, g,
        {'role': 'worker', 'spec': g, 'at': at + '.workerGroupSpecs[' + string(i) + '].template'})}
    headTemplate: ${headGroup.spec.?template.orValue({})}
    headContainer: ${headTemplate.?spec.?containers[?0].orValue({})}
    submitterSize: {requests: {cpu: 500m, memory: 200Mi}, limits: {cpu: "1", memory: 1Gi}}

  notes:
  - when: configPath != '' && size(configFiles) == 0
    severity: assumption
    message: KubeRay's configuration file is assumed to add no sidecars; add its ConfigMap to the rules
  - when: >-
      operator.found && ((tls && !('RayClusterMTLS=true' in gates)) || (collects && !('RayClusterHistoryServer=true' in gates)))
    severity: warning
    message: "KubeRay makes no pod without the feature gate ${tls && !('RayClusterMTLS=true' in gates) ? 'RayClusterMTLS' : 'RayClusterHistoryServer'}"
    path: ${at}

  pods:
  - forEach: groups
    when: here
    name: "${name}-${head ? 'head' : groupName + '-worker'}"
    from: ${item.at}
    variables:
      head: ${item.role == 'head'}
      group: ${item.spec}
      groupName: "${head ? 'headgroup' : group.?groupName.orValue('')}"
      given: ${group.?template.?spec.orValue({})}
      ray: ${given.?containers[?0].orValue({})}
      rayName: ${ray.?name.orValue('')}
      givenNames: ${(given.?initContainers.orValue([]) + given.?containers.orValue([])).map(c, c.?name.orValue(''))}
      hosts: ${math.greatest(group.?numOfHosts.orValue(1), 0)}
      least: ${math.greatest(group.?minReplicas.orValue(0), 0)}
      most: ${math.greatest(group.?maxReplicas.orValue(2147483647), least)}
      desired: ${math.least(math.greatest(group.?replicas.orValue(0), least), most)}
      waits: ${!head && operator.env[?'ENABLE_INIT_CONTAINER_INJECTION'].orValue('').lowerAscii() != 'false'}
      scales: ${head && autoscaled}
      submits: ${head && mode == 'SidecarMode'}
      sidecars: "${head ? 'headSidecarContainers' : 'workerSidecarContainers'}"
      mounts: ${ray.?volumeMounts.orValue([]).map(m, m.?mountPath.orValue(''))}
      volumes: ${given.?volumes.orValue([]).map(v, v.?name.orValue(''))}
      sharesMemory: ${!('/dev/shm' in mounts) && !group.?rayStartParams[?'plasma-directory'].hasValue()}
      sharesLogs: ${scales || collects}
      logMount: {name: ray-logs, mountPath: /tmp/ray}
      likeRay: ${pick(ray, ['image', 'imagePullPolicy', 'securityContext'])}
      probed: ${operator.env[?'ENABLE_PROBES_INJECTION'].orValue('').lowerAscii() != 'false'}
      overHTTP: >-
        ${version.atLeast('1.6.0') && cluster.?rayVersion.orValue('').matches('^[0-9]{1,9}([.][0-9]{1,9}){2}$') && cluster.rayVersion.atLeast('2.53.0')}
      serves: ${object.kind == 'RayService' && !head}
      byCommand: {command: [bash, -c, "wget -q -O- http://localhost:52365/api/local_raylet_healthz | grep success"]}
      twice: >-
        ${((waits ? ['wait-gcs-ready'] : []) + (scales ? ['autoscaler'] : []) + (submits ? ['ray-job-submitter'] : [])).filter(n, n in givenNames)}
    count:
      min: "${passing || group.?suspend.orValue(false) ? 0 : head ? 1 : (autoscaled ? least : desired) * hosts}"
      max: "${head ? optional.of(1) : cel.bind(n, (autoscaled ? most : desired) * hosts, n < 2147483647 ? optional.of(n) : optional.none())}"
    template:
    - metadata:
        labels: ${config.?defaultPodLabels}
        annotations: ${config.?defaultPodAnnotations}
    - metadata:
        ownerReferences: [{kind: RayCluster, name: "${clusterName}"}]
        labels:
          app.kubernetes.io/name: kuberay
          app.kubernetes.io/created-by: kuberay-operator
          ray.io/is-ray-node: "yes"
          ray.io/identifier: ${clusterName}-${item.role}
    - metadata: ${pick(group.?template.?metadata.orValue({}), ['labels', 'annotations'])}
    - metadata:
        labels: "${version.atLeast('1.5.0') ? group.?labels : optional.none()}"
    - metadata:
        labels:
          ray.io/cluster: ${clusterName}
          ray.io/node-type: ${item.role}
          ray.io/group: ${groupName}
          ray.io/serve: "${object.kind == 'RayService' ? optional.of(string(!head)) : optional.none()}"
          ray.io/worker-group-replica-index: "${!head && indexed ? optional.of('0') : optional.none()}"
          ray.io/worker-group-replica-name: "${!head && indexed && hosts > 1 ? optional.of(groupName + '-5d8f7') : optional.none()}"
          ray.io/replica-host-index: "${!head && indexed && hosts > 1 ? optional.of('0') : optional.none()}"
        annotations:
          $if: head
          ray.io/ft-enabled: ${string(tolerant)}
          ray.io/kuberay-version: "${version.atLeast('1.6.0') ? optional.of('v' + version) : optional.none()}"
      spec:
        serviceAccountName: "${scales && given.?serviceAccountName.orValue('') == '' ? optional.of(clusterName) : optional.none()}"
        restartPolicy: "${submits || (autoscaled && autoscaler.?version.orValue('') == 'v2') ? optional.of('Never') : optional.none()}"
        volumes:
        - $if: head && embedded
          name: gcs-storage
          persistentVolumeClaim: {claimName: "${cluster.gcsFaultToleranceOptions.?storage.?claimName.orValue(clusterName + '-gcs-pvc')}"}
        - {$if: "tls && !('ray-tls' in volumes)", name: ray-tls, secret: {secretName: "ray-${item.role}-secret-${clusterName}"}}
        - $if: sharesMemory && !('shared-mem' in volumes)
          name: shared-mem
          emptyDir: {medium: Memory, sizeLimit: "${ray.?resources.?limits.?memory.or(ray.?resources.?requests.?memory)}"}
        - {$if: "sharesLogs && !('ray-logs' in volumes)", name: ray-logs, emptyDir: {}}
    volumeClaimTemplates:
    - $if: head && embedded && cluster.gcsFaultToleranceOptions.?storage.?claimName.orValue('') == ''
      metadata: {name: gcs-storage}
      spec:
        storageClassName: ${cluster.gcsFaultToleranceOptions.?storage.?storageClassName}
        resources: {requests: {storage: "${cluster.gcsFaultToleranceOptions.?storage.?size.orValue('1Gi')}"}}
    containers:
    - name: ${rayName}
      when: rayName != ''
      add:
        command: ${shell}
        livenessProbe:
          $if: probed && !has(ray.livenessProbe)
          httpGet: {$if: overHTTP, path: /api/healthz, port: 52365}
          exec: "${overHTTP ? optional.none() : optional.of(byCommand)}"
          initialDelaySeconds: 30
          timeoutSeconds: "${head ? 5 : 2}"
          periodSeconds: 5
          failureThreshold: 120
        readinessProbe:
          $if: probed && !has(ray.readinessProbe)
          httpGet: {$if: overHTTP && !serves, path: /api/healthz, port: 52365}
          exec: "${overHTTP && !serves ? optional.none() : optional.of(byCommand)}"
          initialDelaySeconds: 10
          timeoutSeconds: "${head ? 5 : 2}"
          periodSeconds: 5
          failureThreshold: "${serves ? 1 : 10}"
      append:
        env:
        - $if: >-
            cluster.?authOptions.?mode.orValue('') == 'token' && !cluster.authOptions.?enableK8sTokenAuth.orValue(false) &&
            !ray.?env.orValue([]).exists(e, e.?name.orValue('') == 'RAY_AUTH_TOKEN')
          name: RAY_AUTH_TOKEN
          valueFrom: {secretKeyRef: {name: "${cluster.authOptions.?secretName.orValue(clusterName)}", key: auth_token}}
        ports:
        - {$if: "!ray.?ports.orValue([]).exists(p, p.?name.orValue('') == 'metrics')", name: metrics, containerPort: 8080}
        volumeMounts:
        - {$if: sharesMemory, name: shared-mem, mountPath: /dev/shm}
        - ${[logMount].filter(m, sharesLogs && !(m.mountPath in mounts))}
    - name: wait-for-tls-ip-san
      when: tls && !('wait-for-tls-ip-san' in givenNames)
      role: init
      position: first
      add: "${merge(likeRay, {'command': ['sh', '-c']})}"
      resources:
      - value: {requests: {cpu: 50m, memory: 64Mi}, limits: {cpu: 50m, memory: 64Mi}}
      note: KubeRay has no setting for this container
      settings: &likeRay [{under: "${item.at}.spec.containers[0]", note: shared with the Ray container}]
    - name: wait-gcs-ready
      when: waits
      role: init
      add: "${merge(merge(likeRay, pick(ray, ['env', 'volumeMounts'])), {'command': shell})}"
      resources:
      - &helperSize
        value: {requests: {cpu: 200m, memory: 256Mi}, limits: {cpu: 200m, memory: 256Mi}}
      note: KubeRay has no setting for this container; ENABLE_INIT_CONTAINER_INJECTION=false on the operator leaves it out
      settings: *likeRay
    - name: ray-job-submitter
      when: submits
      add: {image: "${ray.?image}", command: &submit [/bin/bash, -ce, --]}
      resources:
      - value: ${submitterSize}
      note: KubeRay has no setting for the submitter in SidecarMode; K8sJobMode has submitterPodTemplate
    - name: autoscaler
      when: scales
      add: >-
        ${merge(merge(pick(ray, ['image']), {'imagePullPolicy': 'IfNotPresent', 'command': shell}),
          pick(autoscaler, ['image', 'imagePullPolicy', 'command', 'args', 'env', 'envFrom', 'securityContext', 'volumeMounts']))}
      append:
        volumeMounts: ${[logMount].filter(m, !autoscaler.?volumeMounts.orValue([]).exists(own, own.?mountPath == optional.of(m.mountPath)))}
      resources:
      - when: autoscaler.?resources != optional.of({})
        value: {requests: {cpu: 500m, memory: 512Mi}, limits: {cpu: 500m, memory: 512Mi}}
      - {path: "${at}.autoscalerOptions.resources", merge: block}
      settings: [{under: "${at}.autoscalerOptions"}]
    - name: ray-history-collector
      when: collects
      add: >-
        ${merge({'imagePullPolicy': 'IfNotPresent', 'volumeMounts': [logMount]},
          pick(cluster.historyServerOptions.collectorOptions, ['image', 'imagePullPolicy', 'env']))}
      resources:
      - when: cluster.historyServerOptions.collectorOptions.?resources != optional.of({})
        value: {requests: {cpu: 50m, memory: 64Mi}, limits: {cpu: 200m, memory: 256Mi}}
      - {path: "${at}.historyServerOptions.collectorOptions.resources", merge: block, note: shared by the head and all workers}
      settings: [{field: image, under: "${at}.historyServerOptions.collectorOptions"}]
    - forEach: config[?sidecars].orValue([]).filter(c, has(c.name))
      name: ${each.name}
      add: ${each}
      resources:
      - object: ${configFiles[0]}
        path: data["${configKey}"]
        encoding: yaml
        inside: ${sidecars}[name="${each.name}"].resources
        note: shared by every Ray cluster of this operator
    approximate:
    - spec.containers[name="${rayName}"].args
    - spec.containers[name="${rayName}"].env
    - spec.containers[ray-job-submitter].args
    - spec.containers[ray-job-submitter].env
    - spec.containers[autoscaler].args
    - spec.containers[autoscaler].env
    - spec.initContainers[wait-gcs-ready].args
    - spec.initContainers[wait-gcs-ready].env
    notes:
    - when: size(twice) > 0
      severity: error
      message: KubeRay adds a second container named ${twice[0]}, so the pod is invalid
      hint: rename or remove yours
      path: ${item.at}.spec
      containers: ["${twice[0]}"]

  - name: ${name}-submitter
    when: here && mode == 'K8sJobMode'
    from: "${own ? 'spec.submitterPodTemplate' : ''}"
    via: Job
    workload:
      metadata:
        name: ${name}
        labels: {app.kubernetes.io/created-by: kuberay-operator, ray.io/originated-from-cr-name: "${name}", ray.io/originated-from-crd: RayJob}
      spec: {backoffLimit: "${spec.?submitterConfig.?backoffLimit.orValue(2)}"}
    count: {max: 1}
    variables:
      own: ${has(spec.submitterPodTemplate)}
      image: >-
        ${borrows ? lookup('ray.io', 'RayCluster', object.metadata.namespace, spec.clusterSelector[?'ray.io/cluster'].orValue(''))
          .?spec.?headGroupSpec.?template.?spec.?containers[?0].?image : headContainer.?image}
      imageOrGuess: "${image != null ? image : 'rayproject/ray:2.53.0'}"
    template:
      metadata:
        labels:
          $if: version.atLeast('1.7.0')
          app.kubernetes.io/created-by: kuberay-operator
          ray.io/originated-from-cr-name: ${name}
          ray.io/originated-from-crd: RayJob
      spec:
        $if: "!own"
        restartPolicy: Never
    containers:
    - name: ray-job-submitter
      when: "!own"
      add: {image: "${imageOrGuess}", command: *submit}
      resources:
      - value: ${submitterSize}
      # A template replaces the whole pod, so it must restate what KubeRay would have given.
      - path: spec.submitterPodTemplate.spec.containers[ray-job-submitter].resources
        merge: block
        requires:
          spec.submitterPodTemplate.spec.containers[ray-job-submitter].image: ${imageOrGuess}
          spec.submitterPodTemplate.spec.restartPolicy: Never
      settings:
      - under: spec.submitterPodTemplate.spec.containers[ray-job-submitter]
        requires: &wholeSubmitter
          spec.submitterPodTemplate.spec.containers[ray-job-submitter].image: ${imageOrGuess}
          spec.submitterPodTemplate.spec.containers[ray-job-submitter].resources: ${submitterSize}
          spec.submitterPodTemplate.spec.restartPolicy: Never
    settings:
    - when: "!own"
      under: spec.submitterPodTemplate.spec
      fields: &podFields [tolerations, nodeSelector, affinity, securityContext, imagePullSecrets]
      requires: *wholeSubmitter
    - {when: "!own", fields: [labels, annotations], under: spec.submitterPodTemplate.metadata, requires: *wholeSubmitter}
    approximate:
    - spec.containers[0].args
    - spec.containers[0].env
    notes:
    - when: "!own && image == null"
      severity: assumption
      message: the submitter takes the image of its cluster's head, which is not among the inputs or rules, and is assumed to be ${imageOrGuess}
    - when: own && !(spec.submitterPodTemplate.?spec.?restartPolicy.orValue('') in ['Never', 'OnFailure'])
      severity: error
      message: the submitter's Job is refused, because a Job's restartPolicy must be OnFailure or Never
      hint: "set restartPolicy: Never"
      path: spec.submitterPodTemplate.spec

  # When the cluster is deleted, a copy of the head with only its first container empties Redis.
  - name: ${name}-redis-cleanup
    when: >-
      here && tolerant && !embedded && has(headContainer.name) &&
      operator.env[?'ENABLE_GCS_FT_REDIS_CLEANUP'].orValue('').lowerAscii() != 'false'
    via: Job
    workload:
      metadata: ${pick(pod.metadata, ['labels', 'annotations'])}
      spec: {backoffLimit: 0, activeDeadlineSeconds: 300}
    count: {max: 1}
    template:
    - metadata:
        labels: ${config.?defaultPodLabels}
        annotations: ${config.?defaultPodAnnotations}
    - metadata:
        labels:
          app.kubernetes.io/name: kuberay
          app.kubernetes.io/created-by: kuberay-operator
          ray.io/is-ray-node: "yes"
          ray.io/identifier: ${clusterName}-head
    - metadata: ${pick(headTemplate.?metadata.orValue({}), ['labels', 'annotations'])}
      spec: ${omit(headTemplate.spec, ['containers'])}
    - metadata:
        labels: "${version.atLeast('1.5.0') ? headGroup.spec.?labels : optional.none()}"
    - metadata:
        labels: {ray.io/cluster: "${clusterName}", ray.io/node-type: redis-cleanup, ray.io/group: headgroup}
        annotations: {ray.io/ft-enabled: "true"}
      spec:
        restartPolicy: Never
        serviceAccountName: "${autoscaled && !has(headTemplate.spec.serviceAccountName) ? optional.of(clusterName) : optional.none()}"
        containers: ["${merge(omit(headContainer, ['args', 'livenessProbe', 'readinessProbe']), {'command': shell})}"]
        volumes:
        - {$if: "!headTemplate.spec.?volumes.orValue([]).exists(v, v.?name.orValue('') == 'shared-mem')", name: shared-mem, emptyDir: {medium: Memory}}
    containers:
    - name: ${headContainer.name}
      append:
        ports:
        - {$if: "!headContainer.?ports.orValue([]).exists(p, p.?name.orValue('') == 'metrics')", name: metrics, containerPort: 8080}
      resources: [*helperSize]
      note: KubeRay has no setting for this container; ENABLE_GCS_FT_REDIS_CLEANUP=false on the operator leaves the Job out
      settings: [{under: "${headGroup.at}.spec.containers[0]"}]
    - forEach: headTemplate.spec.?initContainers.orValue([]).filter(c, has(c.name))
      name: ${each.name}
      resources:
      - path: ${headGroup.at}.spec.initContainers[name="${each.name}"].resources
      settings: [{under: '${headGroup.at}.spec.initContainers[name="${each.name}"]'}]
    settings:
    - {under: "${headGroup.at}.spec", fields: *podFields}
    - {fields: [labels, annotations], under: "${headGroup.at}.metadata"}
    approximate:
    - spec.containers[0].args
    - spec.containers[0].env
