apiVersion: podtailor.dev/v1alpha1
kind: PodProducer
metadata:
  name: cnpg
spec:
  title: the CloudNativePG operator
  owners:
  - {group: postgresql.cnpg.io, kind: Cluster}
  - {group: postgresql.cnpg.io, kind: Pooler}
  evidence:
    repository: github.com/cloudnative-pg/cloudnative-pg
    files:
    - pkg/reconciler/persistentvolumeclaim/build.go
    - pkg/specs/pods.go
    - pkg/specs/jobs.go
    - pkg/specs/containers.go
    - pkg/specs/volumes.go
    - pkg/specs/pgbouncer/deployments.go
    - internal/controller/cluster_create.go
    - internal/webhook/v1/cluster_webhook.go
    read: [1.27.1, 1.28.0, 1.29.0, 1.30.0]
    confirmed: [1.30.0]
    limits:
    - The Barman Cloud sidecar follows the source of version 0.14.0 of that plugin, which was not run. Its image is set in a Secret, so the stock one is assumed.
    - Any other plugin, and the annotation cnpg.io/podPatch, make an instance undecided.
    - The operator's configuration is read from its variables and its ConfigMap, never from its Secret.
    - On OpenShift the operator leaves out the pod's security context, which is predicted all the same.
    - The Job of a major upgrade is not predicted.
  version:
    assume: 1.30.0
    oldest: 1.27.1
  operator:
    images: [cloudnative-pg]
    labels:
    - {app.kubernetes.io/name: cloudnative-pg}
    container: manager
    when: >-
      cel.bind(watched, config[?'WATCH_NAMESPACE'].orValue(''),
        watched == '' || watched.split(',').exists(n, n.trim() == object.metadata.namespace))
  reads:
    kinds: [{group: postgresql.cnpg.io, kind: ImageCatalog}, {group: postgresql.cnpg.io, kind: ClusterImageCatalog}, {group: barmancloud.cnpg.io, kind: ObjectStore}]
    flags: [config-map-name]
    env: [WATCH_NAMESPACE, "*_IMAGE_NAME", INHERITED_*]
    configMaps: [cnpg-controller-manager-config]
  types:
  - {path: spec.instances, type: Integer}
  - {kind: Cluster, path: spec.resources, type: ResourceRequirements}
  - {kind: Cluster, path: spec.affinity, type: Map}
  - {kind: Cluster, path: spec.affinity.tolerations, type: Tolerations}
  - {kind: Cluster, path: spec.affinity.nodeSelector, type: Labels}
  - {kind: Cluster, path: spec.imageName, type: Text}
  - {kind: Cluster, path: spec.plugins, type: List}
  - {kind: Cluster, path: spec.tablespaces, type: List}
  - {kind: Cluster, path: spec.postgresql.parameters, type: Labels}
  - {kind: Cluster, path: spec.inheritedMetadata.labels, type: Labels}
  - {kind: Cluster, path: spec.inheritedMetadata.annotations, type: Labels}
  - {kind: Pooler, path: spec.template, type: PodTemplateSpec}
  - {kind: Pooler, path: spec.cluster.name, type: Text}

  variables:
    name: ${object.metadata.name}
    spec: ${object.?spec.orValue({})}
    annotations: ${object.metadata.?annotations.orValue({})}
    instances: ${spec.?instances.orValue(1)}
    config: >-
      ${merge(
        pick(operator.env, ['WATCH_NAMESPACE', 'OPERATOR_IMAGE_NAME', 'POSTGRES_IMAGE_NAME', 'PGBOUNCER_IMAGE_NAME', 'INHERITED_LABELS', 'INHERITED_ANNOTATIONS']),
        lookup('', 'ConfigMap', operator.namespace, operator.flags[?'config-map-name'].orValue('cnpg-controller-manager-config')).?data.orValue({}))}
    operatorImage: ${config[?'OPERATOR_IMAGE_NAME'].orValue('ghcr.io/cloudnative-pg/cloudnative-pg:' + version)}
    # A Pooler takes its security contexts from its Cluster.
    clusterName: "${object.kind == 'Cluster' ? name : spec.?cluster.?name.orValue('')}"
    clusterObject: "${object.kind == 'Cluster' ? optional.of(object) : lookup('postgresql.cnpg.io', 'Cluster', object.metadata.namespace, clusterName)}"
    cluster: "${clusterObject == null ? {} : clusterObject.?spec.orValue({})}"
    seccomp: "${cluster.?seccompProfile.orValue({'type': 'RuntimeDefault'})}"
    strictContext:
      allowPrivilegeEscalation: false
      capabilities: {drop: [ALL]}
      privileged: false
      readOnlyRootFilesystem: true
      runAsNonRoot: true
      seccompProfile: ${seccomp}
    ownContext: "${version.atLeast('1.28.0') ? cluster.?securityContext.orValue({}) : {}}"
    containerContext: ${merge(omit(strictContext, ownContext.map(key, key)), ownContext)}
    account: "${version.atLeast('1.29.0') ? spec.?serviceAccountName.orValue(name) : name}"
    commonLabels:
      $if: version.atLeast('1.28.0')
      app.kubernetes.io/name: postgresql
      app.kubernetes.io/instance: ${clusterName}
      app.kubernetes.io/component: "${object.kind == 'Cluster' ? 'database' : 'pooler'}"
      app.kubernetes.io/managed-by: cloudnative-pg
    catalogRef: "${object.kind == 'Cluster' ? spec.?imageCatalogRef : spec.?pgbouncer.?imageCatalogRef}"
    catalog: >-
      ${(catalogRef == null ? optional.none() : catalogRef.?kind.orValue('') == 'ImageCatalog'
        ? lookup('postgresql.cnpg.io', 'ImageCatalog', object.metadata.namespace, catalogRef.?name.orValue(''))
        : lookup('postgresql.cnpg.io', 'ClusterImageCatalog', '', catalogRef.?name.orValue(''))).?spec.orValue({})}
    firstJob: >-
      ${spec.?bootstrap.?recovery.?volumeSnapshots.hasValue() ? 'snapshot-recovery' : spec.?bootstrap.?recovery.hasValue() ? 'full-recovery' :
        spec.?bootstrap.?pg_basebackup.hasValue() ? 'pgbasebackup' : spec.?bootstrap.?initdb[?'import'].hasValue() ? 'import' : 'initdb'}

  pods:
  # An instance, and the Jobs that fill its volume first. item is the main container's name.
  - forEach: "object.kind == 'Cluster' ? ['postgres', firstJob] + (instances > 1 ? ['join'] : []) : []"
    name: "${job ? name + '-' + item : name}"
    via: "${job ? 'Job' : ''}"
    workload:
      metadata: {name: "${host}", labels: "${pod.metadata.labels}"}
    count:
      min: "${job || annotations[?'cnpg.io/hibernation'].orValue('') == 'on' ? 0 : instances}"
      max: "${job ? 1 : instances}"
      standsIn: ${job}
    variables:
      job: ${item != 'postgres'}
      instance: "${name}-${item == 'join' ? 2 : 1}"
      host: "${job ? instance + '-' + item : instance}"
      listed: "${catalog.?images.orValue([]).filter(i, i.?major == catalogRef.?major).first().orValue({})}"
      image: >-
        ${listed.?image.or(spec.?imageName).or(config[?'POSTGRES_IMAGE_NAME']).orValue('ghcr.io/cloudnative-pg/postgresql:' + (
          catalogRef != null ? string(catalogRef.?major.orValue(18)) :
          (version.atLeast('1.30.0') ? '18.4' : version.atLeast('1.29.0') ? '18.3' : version.atLeast('1.28.0') ? '18.1' : '18.0') + '-system-trixie'))}
      major: "${catalogRef != null ? string(catalogRef.?major.orValue(0)) : regex.extract(image.split('@')[0], ':([0-9]+)[^/]*$').orValue('0')}"
      patterns: >-
        ${['INHERITED_LABELS', 'INHERITED_ANNOTATIONS'].map(key, config[?key].orValue('').split(',').map(glob,
          '^' + regex.replace(glob.trim(), '[.+(){}|$]', '[\\0]').replace('*', '[^/]*').replace('?', '[^/]') + '$'))}
      uid: "${spec.?postgresUID.orValue(0) == 0 ? 26 : spec.postgresUID}"
      gid: "${spec.?postgresGID.orValue(0) == 0 ? 26 : spec.postgresGID}"
      ownPodContext: "${version.atLeast('1.28.0') ? spec.?podSecurityContext : optional.none()}"
      placing: ${spec.?affinity.orValue({})}
      apart: "${placing.?enablePodAntiAffinity.orValue(true) ? placing.?podAntiAffinityType.orValue('preferred') : ''}"
      term:
        topologyKey: "${placing.?topologyKey.orValue('') == '' ? 'kubernetes.io/hostname' : placing.topologyKey}"
        labelSelector:
          matchExpressions:
          - {key: cnpg.io/cluster, operator: In, values: ["${name}"]}
          - {key: cnpg.io/podRole, operator: In, values: [instance]}
      antiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
        - "${apart == 'required' ? optional.of(term) : optional.none()}"
        - ${placing.?additionalPodAntiAffinity.?requiredDuringSchedulingIgnoredDuringExecution}
        preferredDuringSchedulingIgnoredDuringExecution:
        - {$if: "apart in ['preferred', ''] && placing.?enablePodAntiAffinity.orValue(true)", weight: 100, podAffinityTerm: "${term}"}
        - ${placing.?additionalPodAntiAffinity.?preferredDuringSchedulingIgnoredDuringExecution}
      affinity:
        nodeAffinity: ${placing.?nodeAffinity}
        podAffinity: ${placing.?additionalPodAffinity}
        podAntiAffinity: ${optional.ofNonZeroValue(antiAffinity.transformMap(key, terms, size(terms) > 0, terms))}
      tablespaces: >-
        ${spec.?tablespaces.orValue([]).sortBy(t, string(t.name)).map(t, {'path': '/var/lib/postgresql/tablespaces/' + t.name, 'storage': t.?storage.orValue({}),
          'name': 'tbs-' + regex.replace(regex.replace(t.name, '^_', '1'), '[_$]', '-').lowerAscii()})}
      disks:
      - {$if: has(spec.storage), name: pgdata, storage: "${spec.storage}"}
      - {$if: has(spec.walStorage), name: pg-wal, storage: "${spec.walStorage}"}
      - ${tablespaces}
      extensions: >-
        ${spec.?postgresql.?extensions.orValue([]).map(e, {'path': '/extensions/' + e.name, 'name': 'ext-' + e.name.replace('_', '-'),
          'image': merge(listed.?extensions.orValue([]).filter(l, l.name == e.name).first().?image.orValue({}), e.?image.orValue({}))})}
      mounts:
      - {name: pgdata, mountPath: /var/lib/postgresql/data}
      - {name: scratch-data, mountPath: /run}
      - {name: scratch-data, mountPath: /controller}
      - {name: shm, mountPath: /dev/shm}
      - {$if: has(spec.walStorage), name: pg-wal, mountPath: /var/lib/postgresql/wal}
      - {$if: has(spec.projectedVolumeTemplate), name: projected, mountPath: /projected}
      - "${(tablespaces + extensions).map(v, {'name': v.name, 'mountPath': v.path})}"
      env:
      - {name: PGDATA, value: /var/lib/postgresql/data/pgdata}
      - {name: POD_NAME, value: "${host}"}
      - {name: NAMESPACE, value: "${object.metadata.namespace}"}
      - {name: CLUSTER_NAME, value: "${name}"}
      - {name: PSQL_HISTORY, value: /controller/tmp/.psql_history}
      - {name: PGPORT, value: "5432"}
      - {name: PGHOST, value: /controller/run}
      - {name: TMPDIR, value: /controller/tmp}
      - ${spec.?env}
      logLevel: --log-level=${spec.?logLevel.orValue('info')}
      probes: >-
        ${{'startup': '/startupz', 'readiness': '/readyz', 'liveness': '/healthz'}.transformMap(kind, path, !job, merge(
          {'httpGet': dyn({'path': dyn(path), 'port': dyn(8000), 'scheme': dyn('HTTPS')}), 'periodSeconds': dyn(10), 'timeoutSeconds': dyn(5)},
          pick(spec.?probes[?kind].orValue({}), ['initialDelaySeconds', 'timeoutSeconds', 'periodSeconds', 'successThreshold', 'failureThreshold', 'terminationGracePeriodSeconds'])))}

      barman: barman-cloud.cloudnative-pg.io
      plugins: >-
        ${(spec.?plugins.orValue([]) + spec.?externalClusters.orValue([]).filter(c, has(c.plugin)).map(c, c.plugin))
          .filter(p, p.?enabled.orValue(true)).map(p, p.?name.orValue('')).distinct()}
      # The ObjectStores for archiving, for recovery and for following another cluster.
      stores: >-
        ${([spec.?plugins.orValue([])] + [spec.?bootstrap.?recovery.?source, spec.?replica.?source].map(source,
            spec.?externalClusters.orValue([]).filter(c, c.?name == source && has(c.plugin)).map(c, c.plugin)))
          .map(given, given.filter(p, p.?name.orValue('') == barman).last().?parameters.?barmanObjectName.orValue(''))}
      sidecar: "${barman in plugins && (job ? item.endsWith('-recovery') && stores[1] != '' : stores[0] != '' || stores[2] != '')}"
      storeName: "${job ? stores[1] : stores.filter(s, s != '').first().orValue('')}"
      store: ${lookup('barmancloud.cnpg.io', 'ObjectStore', object.metadata.namespace, storeName)}

      # The operator's webhook reads 128 as 128MB, and MB as Mi.
      buffers: >-
        ${regex.replace(regex.replace(spec.?postgresql.?parameters.?shared_buffers.orValue('').replace(' ', ''), '^([0-9]+)$', '\\1MB'), '([kMGT])B$', '\\1i').replace('ki', 'Ki')}
      asked: ${spec.?resources.?requests.orValue({})}
      memories: >-
        ${[asked.?memory.orValue(0)] + merge(asked, spec.?resources.?limits.orValue({})).transformList(key, amount, key.startsWith('hugepages-'), amount)}
    template:
    - metadata:
        name: "${job ? optional.none() : optional.of(instance)}"
        labels: ${commonLabels}
    - metadata:
        labels:
          cnpg.io/cluster: ${name}
          cnpg.io/instanceName: ${instance}
          cnpg.io/podRole: "${job ? optional.none() : optional.of('instance')}"
          cnpg.io/jobRole: "${job ? optional.of(item) : optional.none()}"
          app.kubernetes.io/version: "${version.atLeast('1.28.0') ? optional.of(major) : optional.none()}"
        annotations:
          cnpg.io/nodeSerial: "${job ? optional.none() : optional.of('1')}"
          cnpg.io/operatorVersion: ${version}
    - metadata: ${pick(spec.?inheritedMetadata.orValue({}), ['labels', 'annotations'])}
    - metadata:
        labels: ${object.metadata.?labels.orValue({}).transformMap(key, value, patterns[0].exists(p, key.matches(p)), value)}
        annotations: ${annotations.transformMap(key, value, patterns[1].exists(p, key.matches(p)), value)}
      spec:
        hostname: ${host}
        serviceAccountName: ${account}
        restartPolicy: "${job ? 'Never' : 'Always'}"
        terminationGracePeriodSeconds: "${job ? optional.none() : optional.of(spec.?stopDelay.orValue(1800))}"
        schedulerName: ${spec.?schedulerName}
        priorityClassName: ${spec.?priorityClassName}
        topologySpreadConstraints: ${spec.?topologySpreadConstraints}
        tolerations: ${placing.?tolerations}
        nodeSelector: ${placing.?nodeSelector}
        affinity: ${optional.ofNonZeroValue(affinity)}
        securityContext:
          runAsUser: ${uid}
          runAsGroup: ${gid}
          runAsNonRoot: "${ownPodContext == null ? optional.of(true) : optional.none()}"
          fsGroup: "${ownPodContext == null ? optional.of(gid) : optional.none()}"
          seccompProfile: "${ownPodContext != null && has(ownPodContext.seccompProfile) ? optional.none() : optional.of(seccomp)}"
        volumes:
        - {name: pgdata, persistentVolumeClaim: {claimName: "${instance}"}}
        - name: scratch-data
          ephemeral: ${spec.?ephemeralVolumeSource}
          emptyDir: {$if: "!has(spec.ephemeralVolumeSource)", sizeLimit: "${spec.?ephemeralVolumesSizeLimit.?temporaryData}"}
        - {name: shm, emptyDir: {medium: Memory, sizeLimit: "${spec.?ephemeralVolumesSizeLimit.?shm}"}}
        - {$if: has(spec.walStorage), name: pg-wal, persistentVolumeClaim: {claimName: "${instance}-wal"}}
        - "${tablespaces.map(t, {'name': dyn(t.name), 'persistentVolumeClaim': dyn({'claimName': instance + '-' + t.name})})}"
        - {$if: has(spec.projectedVolumeTemplate), name: projected, projected: "${spec.?projectedVolumeTemplate}"}
        - ${extensions.filter(e, size(e.image) > 0).map(e, omit(e, ['path']))}
        - "${extensions.filter(e, size(e.image) == 0).map(e, {'name': dyn(e.name), 'image': dyn({'reference': image})})}"
        - {$if: sidecar, name: plugins, emptyDir: {}}
    - spec:
        securityContext: ${ownPodContext}
    # A Job fills the volumes of an instance, and has none of its own.
    volumeClaimTemplates:
    - >-
      ${disks.filter(d, !job).map(d, {'metadata': {'name': d.name}, 'spec': merge(d.storage.?pvcTemplate.orValue({}), {
        ?'storageClassName': d.storage.?storageClass,
        'resources': dyn({'requests': {?'storage': optional.ofNonZeroValue(d.storage.?size.orValue(''))}})})})}
    containers:
    - name: bootstrap-controller
      role: init
      add:
        image: ${operatorImage}
        imagePullPolicy: ${spec.?imagePullPolicy}
        command: [/manager, bootstrap, /controller/manager, "${logLevel}"]
        securityContext: ${containerContext}
        volumeMounts: ${mounts}
      resources: &shared
      - path: spec.resources
        note: shared by postgres, bootstrap-controller and the cluster's Jobs
      settings:
      - &sharedContext {when: "version.atLeast('1.28.0')", field: securityContext, path: spec.securityContext, merge: key, note: shared by the cluster's containers}
      - {field: image, note: "it is the operator's own image, which its variable OPERATOR_IMAGE_NAME names"}
    - name: ${item}
      add:
        image: ${image}
        imagePullPolicy: ${spec.?imagePullPolicy}
        command:
        - /controller/manager
        - instance
        - "${{'postgres': 'run', 'initdb': 'init', 'import': 'init', 'full-recovery': 'restore', 'snapshot-recovery': 'restoresnapshot'}[?item].orValue(item)}"
        - ${logLevel}
        env: ${env}
        envFrom: ${spec.?envFrom}
        startupProbe: >-
          ${probes.?startup.optMap(probe, cel.bind(period, math.greatest(1, probe.periodSeconds),
            merge({'failureThreshold': math.greatest(1, (spec.?startDelay.orValue(3600) + period - 1) / period)}, probe)))}
        readinessProbe: ${probes.?readiness}
        livenessProbe: ${probes.?liveness}
        securityContext: ${containerContext}
      append:
        ports:
        - {$if: "!job", name: postgresql, containerPort: 5432, protocol: TCP}
        - {$if: "!job", name: metrics, containerPort: 9187, protocol: TCP}
        - {$if: "!job", name: status, containerPort: 8000, protocol: TCP}
        volumeMounts: ["${mounts}", {$if: sidecar, name: plugins, mountPath: /plugins}]
      resources: *shared
      settings: [*sharedContext, {when: catalogRef == null, field: image, path: spec.imageName}]
    - name: plugin-barman-cloud
      when: sidecar
      role: sidecar
      add:
        image: ghcr.io/cloudnative-pg/plugin-barman-cloud-sidecar:v0.14.0
        imagePullPolicy: ${spec.?imagePullPolicy}
        args: ["${job ? 'restore' : 'instance'}"]
        env: ["${env}", "${store == null ? [] : store.?spec.?instanceSidecarConfiguration.?env.orValue([])}"]
        startupProbe: {exec: {command: [/manager, healthcheck, unix]}, periodSeconds: 1, failureThreshold: 30, timeoutSeconds: 5}
        securityContext: "${merge(omit(strictContext, ['seccompProfile']), {'seccompProfile': {'type': 'RuntimeDefault'}})}"
        volumeMounts: ["${mounts.filter(m, m.mountPath != '/run')}", {name: plugins, mountPath: /plugins}]
      resources:
      - object: ${store}
        path: spec.instanceSidecarConfiguration.resources
      note: it is set at spec.instanceSidecarConfiguration.resources of ObjectStore ${storeName}, which is not among the inputs
    settings:
    - {field: tolerations, path: spec.affinity.tolerations}
    - {field: nodeSelector, path: spec.affinity.nodeSelector}
    - {field: affinity, note: "a Cluster takes affinity in parts: spec.affinity.nodeAffinity, additionalPodAffinity and additionalPodAntiAffinity"}
    - {fields: [labels, annotations], under: spec.inheritedMetadata}
    - {when: "version.atLeast('1.28.0')", field: securityContext, path: spec.podSecurityContext}
    approximate:
    - metadata.name
    - metadata.labels["cnpg.io/instanceName"]
    - metadata.labels.job-name
    - metadata.labels["batch.kubernetes.io/job-name"]
    - metadata.annotations["cnpg.io/nodeSerial"]
    - metadata.annotations["cnpg.io/podSpec"]
    - spec.hostname
    - spec.containers[${item}].command
    - spec.containers[${item}].env
    - spec.initContainers[plugin-barman-cloud].image
    - spec.initContainers[plugin-barman-cloud].args
    - spec.initContainers[plugin-barman-cloud].env
    notes:
    - when: "!job && annotations[?'cnpg.io/podPatch'].orValue('') != ''"
      severity: undecided
      message: the operator applies the JSON patch in annotation cnpg.io/podPatch to this pod, which podtailor does not follow
      hint: check a copy of a running instance's Pod
      path: metadata.annotations["cnpg.io/podPatch"]
    - when: plugins.exists(p, p != barman)
      severity: undecided
      message: plugin ${plugins.filter(p, p != barman)[0]} may add containers to this pod
      hint: check a copy of a running instance's Pod
      path: spec.plugins
    - when: sidecar && store == null
      severity: assumption
      message: ObjectStore ${storeName} is assumed to set no resources for plugin-barman-cloud; add it to the inputs or rules
    - when: catalogRef != null && size(listed) == 0
      severity: assumption
      message: the image is assumed to be ${image}; add ${catalogRef.?kind.orValue('ImageCatalog')} ${catalogRef.?name.orValue('')} to the inputs or rules
    - when: >-
        !job && buffers.endsWith('i') && isQuantity(buffers) && memories.all(m, isQuantity(m) && milli(m) < milli(buffers)) && milli(memories[0]) > 0
      severity: error
      message: CloudNativePG refuses this Cluster, because its memory request of ${memories[0]} is below shared_buffers, ${spec.postgresql.parameters.shared_buffers}
      hint: request at least ${buffers}
      path: spec.resources.requests.memory
      containers: [postgres]

  - when: object.kind == 'Pooler'
    name: ${name}
    via: Deployment
    workload:
    - metadata:
        labels: ${commonLabels}
    - metadata:
        labels: &poolerLabels {cnpg.io/poolerName: "${name}", cnpg.io/cluster: "${clusterName}", cnpg.io/podRole: pooler}
      spec: {strategy: "${strategy}"}
    count:
      min: ${instances}
      max: ${instances}
      surge: "${strategy.?type.orValue('') == 'Recreate' ? dyn(0) : strategy.?rollingUpdate.?maxSurge.orValue('25%')}"
    variables:
      strategy: ${spec.?deploymentStrategy.orValue({})}
      given: ${spec.?template.?spec.orValue({})}
      image: >-
        ${spec.?pgbouncer.?image.or(catalog.?componentImages.orValue([]).filter(i, i.?key == catalogRef.?key).first().?image)
          .or(config[?'PGBOUNCER_IMAGE_NAME']).orValue('ghcr.io/cloudnative-pg/pgbouncer:' + (version.atLeast('1.28.0') ? '1.25.1' : '1.24.1'))}
      # The operator overwrites these fields of the template's containers.
      overwritten: {pgbouncer: [securityContext], bootstrap-controller: [securityContext, image, command]}
      lists: >-
        ${pick(given, ['containers', 'initContainers']).transformMap(key, containers,
          containers.map(c, omit(c, overwritten[?c.?name.orValue('')].orValue([]))))}
      scratch: {name: scratch-data, mountPath: /controller}
    template:
    - metadata: ${pick(spec.?template.?metadata.orValue({}), ['labels', 'annotations'])}
      spec: ${omit(given, ['containers', 'initContainers', 'securityContext'])}
    - metadata:
        labels: ${commonLabels}
      spec: ${lists}
    - metadata:
        labels: *poolerLabels
      spec:
        serviceAccountName: ${account}
        securityContext: {runAsNonRoot: true, runAsUser: 998, runAsGroup: 996, fsGroup: 996, seccompProfile: "${seccomp}"}
        volumes:
        - {name: ca, secret: {secretName: "${cluster.?certificates.?serverCASecret.orValue(clusterName + '-ca')}"}}
        - {name: server-tls, secret: {secretName: "${cluster.?certificates.?serverTLSSecret.orValue(clusterName + '-server')}"}}
        - {name: scratch-data, emptyDir: {}}
    containers:
    - forEach: lists.transformList(key, containers, containers.filter(c, has(c.name)).map(c, [key, c.name])).flatten()
      name: ${each[1]}
      resources:
      - path: spec.template.spec.${each[0]}[name="${each[1]}"].resources
      settings: [{under: 'spec.template.spec.${each[0]}[name="${each[1]}"]'}]
    - name: pgbouncer
      add:
        image: ${image}
        command: [/controller/manager, pgbouncer, run]
        env:
        - {name: NAMESPACE, value: "${object.metadata.namespace}"}
        - {name: POOLER_NAME, value: "${name}"}
        ports: [{name: pgbouncer, containerPort: 5432}, {name: metrics, containerPort: 9127}]
        readinessProbe:
          $if: "!given.?containers.orValue([]).exists(c, c.?name.orValue('') == 'pgbouncer' && has(c.readinessProbe))"
          tcpSocket: {port: 5432}
          timeoutSeconds: 5
        securityContext: ${containerContext}
        volumeMounts: ["${scratch}"]
      resources:
      - path: spec.template.spec.containers[pgbouncer].resources
      settings:
      - {field: image, under: "spec.template.spec.containers[pgbouncer]"}
      - &ofCluster {field: securityContext, note: a pooler takes the security context of its Cluster}
    - name: bootstrap-controller
      role: init
      add:
        image: ${operatorImage}
        command: [/manager, bootstrap, /controller/manager]
        securityContext: ${containerContext}
        volumeMounts: ["${scratch}"]
      resources:
      - value: ${given.?resources.orValue({})}
      - path: spec.template.spec.initContainers[bootstrap-controller].resources
        merge: block
        requires: &containers # the CRD requires a list of containers
          spec.template.spec.containers[pgbouncer].name: "${has(given.containers) ? optional.none() : optional.of('pgbouncer')}"
      settings: [*ofCluster, {field: image, note: "it is the operator's own image, which its variable OPERATOR_IMAGE_NAME names"}]
    settings:
    - {under: spec.template.spec, requires: *containers}
    - {fields: [labels, annotations], under: spec.template.metadata}
    approximate:
    - spec.containers[pgbouncer].env
    notes:
    - when: clusterObject == null
      severity: assumption
      message: Cluster ${clusterName} is assumed to keep the default security context, which its poolers share; add it to the inputs or rules
    - when: catalogRef != null && size(catalog) == 0
      severity: assumption
      message: the image is assumed to be ${image}; add ${catalogRef.?kind.orValue('ImageCatalog')} ${catalogRef.?name.orValue('')} to the inputs or rules
