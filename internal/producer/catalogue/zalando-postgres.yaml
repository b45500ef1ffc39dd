apiVersion: podtailor.dev/v1alpha1
kind: PodProducer
metadata:
  name: zalando-postgres
spec:
  title: the Zalando Postgres operator
  owners:
  - {group: acid.zalan.do, kind: postgresql}
  evidence:
    repository: github.com/zalando/postgres-operator
    files:
    - pkg/cluster/k8sres.go
    - pkg/cluster/connection_pooler.go
    - pkg/cluster/util.go
    - pkg/controller/operator_config.go
    - pkg/util/config/config.go
    - charts/postgres-operator/values.yaml
    read: [1.13.0, 1.14.0, 1.15.1, 2.0.1]
    confirmed: [2.0.1]
    limits:
    - Without the operator's OperatorConfiguration or ConfigMap, the defaults of its chart are assumed.
    - The label spilo-role, which Patroni adds to a running pod, is left out, as is the deprecated Scalyr sidecar.
  version:
    assume: 2.0.1
    oldest: 1.13.0
  operator:
    images: [zalando/postgres-operator, acid/postgres-operator]
    labels:
    - {app.kubernetes.io/name: postgres-operator}
    - {application: postgres-operator}
    container: postgres-operator
    when: operator.env[?'CONTROLLER_ID'].orValue('') == annotations[?'acid.zalan.do/controller'].orValue('')
  reads:
    kinds: [{group: acid.zalan.do, kind: OperatorConfiguration}]
    env: [CONTROLLER_ID, CONFIG_MAP_NAME, POSTGRES_OPERATOR_CONFIGURATION_OBJECT]
    configMaps: [postgres-operator]
  types:
  - {path: spec.numberOfInstances, type: Integer}
  - {path: spec.resources, type: ResourceRequirements}
  - {path: spec.resources.requests, type: Labels}
  - {path: spec.resources.limits, type: Labels}
  - {path: spec.volume.size, type: Quantity}
  - {path: spec.sidecars, type: List}
  - {path: "spec.sidecars[*].resources", type: ResourceRequirements}
  - {path: "spec.sidecars[*].resources.requests", type: Labels}
  - {path: "spec.sidecars[*].resources.limits", type: Labels}
  - {path: spec.connectionPooler, type: Map}
  - {path: spec.connectionPooler.numberOfInstances, type: Integer}
  - {path: spec.connectionPooler.resources, type: ResourceRequirements}
  - {path: spec.connectionPooler.resources.requests, type: Labels}
  - {path: spec.connectionPooler.resources.limits, type: Labels}
  - {path: spec.initContainers, type: Containers, schemaless: true}
  - {path: spec.tolerations, type: Tolerations}
  - {path: spec.podAnnotations, type: Labels}
  - {path: spec.additionalVolumes, type: List}
  - {path: spec.enableConnectionPooler, type: Boolean}
  - {path: spec.enableReplicaConnectionPooler, type: Boolean}
  - {path: spec.enableLogicalBackup, type: Boolean}

  variables:
    name: ${object.metadata.name}
    spec: ${object.?spec.orValue({})}
    annotations: ${object.metadata.?annotations.orValue({})}
    # Each is NAME or NAMESPACE/NAME.
    references: >-
      ${['POSTGRES_OPERATOR_CONFIGURATION_OBJECT', 'CONFIG_MAP_NAME'].map(key, ([operator.namespace] + operator.env[?key].orValue('').split('/')).reverse())}
    source: >-
      ${!operator.found
        ? objects('acid.zalan.do', 'OperatorConfiguration', '').first().or(lookup('', 'ConfigMap', '', 'postgres-operator'))
        : references[0][0] != '' ? lookup('acid.zalan.do', 'OperatorConfiguration', references[0][1], references[0][0])
        : lookup('', 'ConfigMap', references[1][1], references[1][0])}
    flat: ${source != null && source.kind == 'ConfigMap'}
    sizesAt: "${flat ? 'data' : 'configuration.postgres_pod_resources'}"
    poolerAt: "${flat ? 'data' : 'configuration.connection_pooler'}"
    backupAt: "${flat ? 'data' : 'configuration.logical_backup'}"
    nested: "${source == null ? {} : source.?configuration.orValue({})}"
    # All options by their names in the ConfigMap, without the empty ones.
    options: >-
      ${(source == null ? {'min_cpu_limit': '250m', 'min_memory_limit': '250Mi'} : flat ? source.?data.orValue({}) :
        merge(merge(merge(nested, nested.?kubernetes.orValue({})), merge(nested.?postgres_pod_resources.orValue({}), nested.?connection_pooler.orValue({}))),
          merge(nested.?logical_backup.orValue({}), nested.?aws_or_gcp.orValue({})))).transformMap(key, value, value != '' && dyn(value) != null, value)}
    # A ConfigMap spells a list a,b and a map a:1,b:2.
    lists: >-
      ${['inherited_labels', 'inherited_annotations', 'additional_pod_capabilities'].transformMapEntry(i, key,
        {key: flat && key in options ? options[key].split(',').map(e, e.trim()) : options[?key].orValue([])})}
    maps: >-
      ${['cluster_labels', 'custom_pod_annotations', 'node_readiness_label', 'toleration', 'sidecar_docker_images'].transformMapEntry(i, key,
        {key: flat && key in options
          ? options[key].split(',').filter(e, e.contains(':')).transformMapEntry(j, e, {e.split(':', 2)[0].trim(): e.split(':', 2)[1].trim()})
          : options[?key].orValue({})})}
    switches: >-
      ${{'spilo_privileged': false, 'spilo_allow_privilege_escalation': true, 'enable_shm_volume': true, 'enable_sidecars': true,
         'enable_init_containers': true, 'enable_readiness_probe': false, 'set_memory_request_to_limit': false, 'share_pgsocket_with_sidecars': false,
         'enable_pod_antiaffinity': false, 'pod_antiaffinity_preferred_during_scheduling': false}
        .transformMap(key, otherwise, key in options ? string(options[key]).lowerAscii() in ['true', 't', '1'] : otherwise)}
    two: ${version.atLeast('2.0.0')}
    bounded: "${!two || annotations[?options.?ignore_resources_limits_annotation_key.orValue('')].orValue('') != 'true'}"
    floors: "${['cpu', 'memory'].transformMapEntry(i, key, isQuantity(options[?('min_' + key + '_limit')].orValue('')), {key: options['min_' + key + '_limit']})}"
    ceilings: "${['cpu', 'memory'].transformMapEntry(i, key, isQuantity(options[?('max_' + key + '_request')].orValue('')), {key: options['max_' + key + '_request']})}"

    selector: "${merge(size(maps.cluster_labels) > 0 ? maps.cluster_labels : {'application': 'spilo'}, {options.?cluster_name_label.orValue('cluster-name'): name})}"
    labels: "${merge(merge(selector, {'team': spec.?teamId.orValue('')}), pick(object.metadata.?labels.orValue({}), lists.inherited_labels))}"
    podAnnotations: ${merge(merge(maps.custom_pod_annotations, spec.?podAnnotations.orValue({})), pick(annotations, lists.inherited_annotations))}
    commonSpec:
      serviceAccountName: ${options.?pod_service_account_name.orValue('postgres-pod')}
      terminationGracePeriodSeconds: ${duration(string(options.?pod_terminate_grace_period.orValue('5m'))).getSeconds()}
      tolerations: >-
        ${size(spec.?tolerations.orValue([])) > 0 ? optional.of(spec.tolerations) :
          size(maps.toleration) > 0 ? optional.of(dyn([pick(maps.toleration, ['key', 'operator', 'value', 'effect'])])) : optional.none()}
    identity:
      runAsUser: ${spec.?spiloRunAsUser.or(options.?spilo_runasuser).optMap(n, int(dyn(n)))}
      runAsGroup: ${spec.?spiloRunAsGroup.or(options.?spilo_runasgroup).optMap(n, int(dyn(n)))}
      fsGroup: ${spec.?spiloFSGroup.or(options.?spilo_fsgroup).optMap(n, int(dyn(n)))}
    spiloContext:
      allowPrivilegeEscalation: ${switches.spilo_allow_privilege_escalation}
      privileged: ${switches.spilo_privileged}
      readOnlyRootFilesystem: false
    spiloPorts: [{containerPort: 8008, protocol: TCP}, {containerPort: 5432, protocol: TCP}, {containerPort: 8080, protocol: TCP}]
    password:
      secretKeyRef: {name: "postgres.${name}.credentials.postgresql.acid.zalan.do", key: password}
    secretMount:
      $if: has(options.additional_secret_mount)
      name: ${options.additional_secret_mount}
      mountPath: ${options.?additional_secret_mount_path.orValue('/meta/credentials')}
    secretVolume:
      $if: secretMount != null
      name: ${secretMount.name}
      secret: {secretName: "${secretMount.name}"}
    certificates:
    - $if: spec.?tls.?secretName.orValue('') != ''
      name: ${spec.tls.secretName}
      mountPath: /tls
      volumeSource: {secret: {secretName: "${spec.tls.secretName}", defaultMode: 416}}
    - $if: "['secretName', 'caFile', 'caSecretName'].all(key, spec.?tls[?key].orValue('') != '')"
      name: ${spec.tls.caSecretName}
      mountPath: /tlsca
      volumeSource: {secret: {secretName: "${spec.tls.caSecretName}", defaultMode: 416}}

    ready: "${maps.node_readiness_label.map(key, key).sort().map(key, {'key': dyn(key), 'operator': dyn('In'), 'values': dyn([maps.node_readiness_label[key]])})}"
    ownTerms: ${spec.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution.?nodeSelectorTerms.orValue([])}
    readyMerge: "${options.?node_readiness_label_merge.orValue(flat ? 'OR' : '')}"
    nodeAffinity:
      $if: has(spec.nodeAffinity) || size(ready) > 0
      preferredDuringSchedulingIgnoredDuringExecution: ${spec.?nodeAffinity.?preferredDuringSchedulingIgnoredDuringExecution}
      requiredDuringSchedulingIgnoredDuringExecution:
        $if: size(ownTerms) + size(ready) > 0
        nodeSelectorTerms: >-
          ${size(ready) == 0 ? ownTerms : size(ownTerms) == 0 || readyMerge == 'OR' ? ownTerms + [{'matchExpressions': ready}] :
            readyMerge == 'AND' ? ownTerms.map(t, {'matchExpressions': t.?matchExpressions.orValue([]) + ready}) : ownTerms}

  notes:
  - when: source == null
    severity: assumption
    message: the Zalando Postgres operator is assumed to have its chart's default configuration; add its OperatorConfiguration or ConfigMap to the rules

  pods:
  - name: ${name}
    via: StatefulSet
    workload:
      metadata: {labels: "${labels}"}
      spec:
        podManagementPolicy: "${options.?pod_management_policy.orValue('') == 'parallel' ? 'Parallel' : 'OrderedReady'}"
    count: {min: "${replicas}", max: "${replicas}"}
    variables:
      asked: ${spec.?numberOfInstances.orValue(1)}
      most: ${options.?max_instances.optMap(n, int(dyn(n))).orValue(-1)}
      replicas: >-
        ${annotations[?options.?ignore_instance_limits_annotation_key.orValue('')].orValue('') == 'true' || (has(spec.standby) && asked == 1) ? asked :
          math.greatest(most >= 0 ? math.least(int(asked), most) : int(asked), options.?min_instances.optMap(n, int(dyn(n))).orValue(-1))}
      apartFrom: ${labels}
      # By precedence: the cluster's own sidecars, the operator's, and those that the operator names by image alone.
      ownSidecars: >-
        ${spec.?sidecars.orValue([]).transformList(i, s, merge(pick(s, ['image', 'env', 'ports', 'command']),
          {'name': s.?name.orValue('sidecar-' + string(i)), 'at': has(s.name) ? 'name="' + s.name + '"' : string(i)}))}
      globalSidecars: "${flat ? [] : options.?sidecars.orValue([]).filter(s, !ownSidecars.exists(o, o.name == s.name))}"
      imageSidecars: >-
        ${maps.sidecar_docker_images.map(key, key).sort().filter(key, !(ownSidecars + globalSidecars).exists(s, s.name == key))}
      extraVolumes: ${spec.?additionalVolumes.orValue([]) + certificates}
      extraMounts: >-
        ${extraVolumes.map(v, {'in': size(v.?targetContainers.orValue([])) > 0 ? v.targetContainers : dyn(['postgres']), 'mount': dyn(merge(pick(v, ['name', 'mountPath']),
          v.?subPath.orValue('') == '' ? {} : {v.?isSubPathExpr.orValue(false) ? 'subPathExpr' : 'subPath': v.subPath}))})}
      shm: ${spec.?enableShmVolume.orValue(false) || switches.enable_shm_volume}
    template:
      metadata:
        labels: ${labels}
        annotations: ${merge(podAnnotations, pick(options, ['kube_iam_role']).transformMapEntry(key, role, {'iam.amazonaws.com/role':role}))}
      spec:
        serviceAccountName: ${commonSpec.serviceAccountName}
        terminationGracePeriodSeconds: ${commonSpec.terminationGracePeriodSeconds}
        tolerations: ${commonSpec.?tolerations}
        securityContext: ${identity}
        schedulerName: ${spec.?schedulerName}
        priorityClassName: ${spec.?podPriorityClassName.or(options.?pod_priority_class_name)}
        topologySpreadConstraints: "${two ? spec.?topologySpreadConstraints : optional.none()}"
        affinity: &affinity
          $if: nodeAffinity != null || switches.enable_pod_antiaffinity
          nodeAffinity: ${nodeAffinity}
          podAntiAffinity:
            $if: switches.enable_pod_antiaffinity
            "${switches.pod_antiaffinity_preferred_during_scheduling ? 'preferred' : 'required'}DuringSchedulingIgnoredDuringExecution":
            - >-
              ${cel.bind(term, dyn({'labelSelector': dyn({'matchLabels': apartFrom}), 'topologyKey': options.?pod_antiaffinity_topology_key.orValue('kubernetes.io/hostname')}),
                switches.pod_antiaffinity_preferred_during_scheduling ? dyn({'weight': dyn(1), 'podAffinityTerm': term}) : term)}
        initContainers: ${spec.?initContainers}
        containers: "${ownSidecars.map(s, merge(omit(s, ['at']), {'imagePullPolicy': 'IfNotPresent'}))}"
        volumes:
        - {name: pgdata, persistentVolumeClaim: {claimName: "pgdata-${name}-0"}}
        - {$if: shm, name: dshm, emptyDir: {medium: Memory}}
        - {$if: switches.share_pgsocket_with_sidecars, name: postgresql-run, emptyDir: {medium: Memory}}
        - ${secretVolume}
        - ${extraVolumes.map(v, merge(v.?volumeSource.orValue({}), pick(v, ['name'])))}
    volumeClaimTemplates:
    - metadata: {name: pgdata}
      spec:
        storageClassName: ${optional.ofNonZeroValue(spec.?volume.?storageClass.orValue(''))}
        resources: {requests: {storage: "${spec.?volume.?size}"}}
    containers:
    - forEach: spec.?initContainers.orValue([]).filter(c, has(c.name))
      name: ${each.name}
      resources:
      - path: spec.initContainers[name="${each.name}"].resources
      settings: [{under: 'spec.initContainers[name="${each.name}"]'}]
    - name: postgres
      position: first
      add:
        image: >-
          ${spec.?dockerImage.or(options.?docker_image).orValue('ghcr.io/zalando/spilo-' +
            (two ? '18:4.1-p2' : version.atLeast('1.15.0') ? '17:4.0-p3' : version.atLeast('1.14.0') ? '17:4.0-p2' : '16:3.3-p1'))}
        imagePullPolicy: IfNotPresent
        env: [{name: SCOPE, value: "${name}"}, {name: PGPASSWORD_SUPERUSER, valueFrom: "${password}"}, "${spec.?env}"]
        envFrom: "${two ? spec.?envFrom : optional.none()}"
        ports: ${spiloPorts}
        livenessProbe: "${two ? spec.?livenessProbe.or(options.?liveness_probe) : optional.none()}"
        readinessProbe:
          $if: switches.enable_readiness_probe
          httpGet: {path: /readiness, port: 8008}
          initialDelaySeconds: 6
          timeoutSeconds: 5
        securityContext: >-
          ${merge(spiloContext, size(lists.additional_pod_capabilities) == 0 ? {} : {'capabilities': {'add': lists.additional_pod_capabilities.map(c, c.upperAscii())}})}
      resources:
      # The minimum also stands in for a missing limit, so removing a limit means removing it too.
      - when: bounded && source == null
        value: {limits: "${floors}"}
      - when: bounded
        object: ${source}
        paths: {limits.cpu: "${sizesAt}.min_cpu_limit", limits.memory: "${sizesAt}.min_memory_limit"}
        unset: ["0"]
      - &chartDefaults
        when: source == null
        value: {requests: {cpu: 100m, memory: 100Mi}, limits: {cpu: "1", memory: 500Mi}}
      - &defaults
        object: ${source}
        paths:
          requests.cpu: ${sizesAt}.default_cpu_request
          requests.memory: ${sizesAt}.default_memory_request
          limits.cpu: ${sizesAt}.default_cpu_limit
          limits.memory: ${sizesAt}.default_memory_limit
        unset: &empty ["0", "null"]
        note: for every cluster of this operator
      - {path: spec.resources, unset: *empty}
      - &known
        merge: block
        value:
          requests: ${pick(resources.?requests.orValue({}), ['cpu', 'memory', 'hugepages-2Mi', 'hugepages-1Gi'])}
          limits: ${pick(resources.?limits.orValue({}), ['cpu', 'memory', 'hugepages-2Mi', 'hugepages-1Gi'])}
      - when: bounded
        value:
          limits: ${floors.transformMap(key, floor, isQuantity(resources.?limits[?key].orValue('')) && milli(resources.limits[key]) < milli(floor), floor)}
      - &limitsCoverRequests
        value:
          limits: >-
            ${pick(resources.?requests.orValue({}), ['cpu', 'memory']).transformMap(key, request,
              isQuantity(request) && isQuantity(resources.?limits[?key].orValue('')) && milli(resources.limits[key]) < milli(request), request)}
      - &memoryRequestIsLimit
        when: switches.set_memory_request_to_limit
        value:
          requests: {memory: "${resources.?limits.?memory}"}
      - when: bounded
        value:
          requests: >-
            ${ceilings.transformMap(key, ceiling,
              isQuantity(resources.?requests[?key].orValue('')) && milli(ceiling) > 0 && milli(resources.requests[key]) > milli(ceiling), ceiling)}
      settings:
      - {field: image, path: spec.dockerImage}
      - {field: securityContext, note: "only spilo_privileged, spilo_allow_privilege_escalation and additional_pod_capabilities in the operator's configuration change it"}
    - forEach: ownSidecars
      name: ${each.name}
      resources: [*chartDefaults, *defaults, {path: "spec.sidecars[${each.at}].resources", unset: *empty}, *known, *limitsCoverRequests, *memoryRequestIsLimit]
      settings: [{field: image, under: "spec.sidecars[${each.at}]"}]
    - forEach: globalSidecars
      name: ${each.name}
      add: ${each}
      resources:
      - {object: "${source}", path: 'configuration.sidecars[name="${each.name}"].resources', note: for every cluster of this operator}
    - forEach: imageSidecars
      name: ${each}
      add: {image: "${maps.sidecar_docker_images[each]}", imagePullPolicy: IfNotPresent}
      resources: [*defaults, *limitsCoverRequests, *memoryRequestIsLimit]
    - forEach: pod.spec.containers
      name: ${each.name}
      append:
        env:
        - {$if: "each.name != 'postgres'", name: POSTGRES_PASSWORD, valueFrom: "${password}"}
        volumeMounts:
        - name: pgdata
          mountPath: /home/postgres/pgdata
          "${spec.?volume.?isSubPathExpr.orValue(false) ? 'subPathExpr' : 'subPath'}": ${spec.?volume.?subPath}
        - {$if: "shm && each.name == 'postgres'", name: dshm, mountPath: /dev/shm}
        - {$if: switches.share_pgsocket_with_sidecars, name: postgresql-run, mountPath: /var/run/postgresql}
        - ${secretMount}
        - ${extraMounts.filter(m, each.name in m['in'] || 'all' in m['in']).map(m, m.mount)}
    settings: &settings
    - {field: tolerations, path: spec.tolerations}
    - {field: nodeSelector, note: "a postgresql has no node selector; use spec.nodeAffinity"}
    - {field: affinity, note: "a postgresql takes only node affinity, at spec.nodeAffinity"}
    - {field: annotations, path: spec.podAnnotations}
    - {field: securityContext, paths: {runAsUser: spec.spiloRunAsUser, runAsGroup: spec.spiloRunAsGroup, fsGroup: spec.spiloFSGroup}}
    approximate:
    - spec.containers[postgres].env
    - ${(ownSidecars.map(s, s.name) + globalSidecars.map(s, s.name) + imageSidecars).map(n, 'spec.containers[name="' + n + '"].env')}
    notes:
    - when: size(ownSidecars) > 0 && !switches.enable_sidecars
      severity: error
      message: the operator makes no pods for a cluster with sidecars, because enable_sidecars is off in its configuration
      path: spec.sidecars
    - when: size(spec.?initContainers.orValue([])) > 0 && !switches.enable_init_containers
      severity: error
      message: the operator makes no pods for a cluster with init containers, because enable_init_containers is off in its configuration
      path: spec.initContainers

  - forEach: >-
      (spec.?enableConnectionPooler.orValue(has(spec.connectionPooler)) ? ['master'] : []) +
      (spec.?enableReplicaConnectionPooler.orValue(false) ? ['replica'] : [])
    name: ${pooler}
    via: Deployment
    workload: &likePod
      metadata: {labels: "${pod.metadata.labels}"}
    count: {min: "${replicas}", max: "${replicas}", surge: 25%}
    variables:
      pooler: "${name}-pooler${item == 'replica' ? '-repl' : ''}"
      given: ${spec.?connectionPooler.orValue({})}
      replicas: >-
        ${math.greatest(1, given.?numberOfInstances.orValue(math.greatest(flat ? 1 : 2, options.?connection_pooler_number_of_instances.optMap(n, int(dyn(n))).orValue(2))))}
      own: {application: db-connection-pooler, connection-pooler: "${pooler}"}
      apartFrom: ${merge(selector, own)}
    template:
    - spec: ${commonSpec}
    - metadata:
        labels: "${merge(merge(labels, own), {options.?pod_role_label.orValue('spilo-role'): item})}"
        annotations: ${podAnnotations}
      spec:
        securityContext: {runAsUser: 100, runAsGroup: 101, fsGroup: "${identity.?fsGroup}"}
        affinity: *affinity
        volumes:
        - {$if: two, name: "${pooler}-u", secret: {secretName: "${pooler}-u"}}
        - ${certificates.map(v, merge(v.volumeSource, pick(v, ['name'])))}
    containers:
    - name: connection-pooler
      add:
        image: >-
          ${given.?dockerImage.or(options.?connection_pooler_image).orValue(!two ? 'registry.opensource.zalan.do/acid/pgbouncer:master-32' :
            'ghcr.io/zalando/postgres-operator/pgbouncer:' + (version == '2.0.0' ? 'latest' : 'v' + version))}
        imagePullPolicy: IfNotPresent
        env:
        - name: PGPASSWORD
          valueFrom:
            secretKeyRef: {name: "pooler.${name}.credentials.postgresql.acid.zalan.do", key: password}
        ports: [{containerPort: 5432, protocol: TCP}]
        readinessProbe: {tcpSocket: {port: 5432}}
        securityContext: {allowPrivilegeEscalation: false}
        volumeMounts:
        - {$if: two, name: "${pooler}-u", mountPath: /etc/pgbouncer/userlist.txt, subPath: userlist.txt, readOnly: true}
        - ${certificates.map(v, pick(v, ['name', 'mountPath']))}
      resources:
      - when: source == null
        value: {requests: {cpu: 500m, memory: 100Mi}, limits: {cpu: "1", memory: 100Mi}}
      - object: ${source}
        paths:
          requests.cpu: ${poolerAt}.connection_pooler_default_cpu_request
          requests.memory: ${poolerAt}.connection_pooler_default_memory_request
          limits.cpu: ${poolerAt}.connection_pooler_default_cpu_limit
          limits.memory: ${poolerAt}.connection_pooler_default_memory_limit
        unset: *empty
        note: for every cluster of this operator
      - path: spec.connectionPooler.resources
        unset: *empty
        # Once spec.connectionPooler is there, only an explicit false keeps the primary's pooler off.
        requires:
          spec.enableConnectionPooler: "${item == 'replica' && !has(spec.connectionPooler) ? optional.of(false) : optional.none()}"
      - *known
      - *limitsCoverRequests
      - *memoryRequestIsLimit
      settings: [{when: has(spec.connectionPooler), field: image, path: spec.connectionPooler.dockerImage}]
    settings: *settings
    approximate:
    - spec.containers[connection-pooler].env

  - when: spec.?enableLogicalBackup.orValue(false)
    name: ${regex.replace(regex.extract(options.?logical_backup_job_prefix.orValue('logical-backup-') + name, '^.{0,52}').orValue(name), '-+$', '')}
    via: CronJob
    workload: *likePod
    count: {min: 0, max: 1}
    variables:
      backupLabels: "${merge(labels, {'application': 'spilo-logical-backup'})}"
    template:
    - spec: ${commonSpec}
    - metadata:
        labels: ${backupLabels}
        annotations: ${merge(podAnnotations, pick(options, ['kube_iam_role']).transformMapEntry(key, role, {'iam.amazonaws.com/role':role}))}
      spec:
        restartPolicy: Never
        securityContext: ${identity}
        topologySpreadConstraints: "${two ? spec.?topologySpreadConstraints : optional.none()}"
        affinity:
          nodeAffinity:
            $if: size(ready) > 0
            requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: "${ready}"}]}
          podAffinity:
            preferredDuringSchedulingIgnoredDuringExecution:
            - {weight: 1, podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: "${backupLabels}"}}}
        volumes: ["${secretVolume}"]
    containers:
    - name: logical-backup
      add:
        image: "${options.?logical_backup_docker_image.orValue('ghcr.io/zalando/postgres-operator/logical-backup:v' + (version == '1.14.0' ? '1.13.0' : version))}"
        imagePullPolicy: IfNotPresent
        env: [{name: SCOPE, value: "${name}"}, {name: PGPASSWORD, valueFrom: "${password}"}]
        ports: ${spiloPorts}
        securityContext: ${spiloContext}
        volumeMounts: ["${secretMount}"]
      resources:
      - *chartDefaults
      - *defaults
      - object: ${source}
        paths:
          requests.cpu: ${backupAt}.logical_backup_cpu_request
          requests.memory: ${backupAt}.logical_backup_memory_request
          limits.cpu: ${backupAt}.logical_backup_cpu_limit
          limits.memory: ${backupAt}.logical_backup_memory_limit
        unset: *empty
        note: for every cluster of this operator
      - *limitsCoverRequests
      - *memoryRequestIsLimit
      note: it is set by logical_backup_cpu_limit and its siblings in the operator's configuration, which is not among the inputs
    settings:
    - {field: tolerations, path: spec.tolerations}
    - {note: the operator gives backup pods neither a node selector nor the cluster's affinity}
    - {field: annotations, path: spec.podAnnotations}
    approximate:
    - metadata.labels.job-name
    - metadata.labels["batch.kubernetes.io/job-name"]
    - spec.containers[logical-backup].env
