apiVersion: podtailor.dev/v1alpha1
kind: PodProducer
metadata:
  name: crunchy-postgres
spec:
  title: Crunchy's Postgres operator
  owners:
  - {group: postgres-operator.crunchydata.com, kind: PostgresCluster}
  evidence:
    repository: github.com/CrunchyData/postgres-operator
    files:
    - internal/controller/postgrescluster/instance.go
    - internal/controller/postgrescluster/pgbackrest.go
    - internal/controller/postgrescluster/util.go
    - internal/pgbackrest/reconcile.go
    - internal/pgbouncer/reconcile.go
    - internal/postgres/reconcile.go
    read: [6.0.3]
    confirmed: [6.0.3]
    limits:
    - The Jobs that restore or move data, and pgAdmin, are not predicted. Of the Jobs that make backups, one is predicted, for the first repository.
    - Images that neither the resource nor the operator's variables name are unknown.
  version:
    assume: 6.0.3
  operator:
    images: [crunchydata/postgres-operator]
    labels: [{postgres-operator.crunchydata.com/control-plane: postgres-operator}, {postgres-operator.crunchydata.com/control-plane: pgo}]
  reads:
    env: [RELATED_IMAGE_*, PGO_FEATURE_GATES]
  types:
  - {path: spec.instances, type: List}
  - {path: "spec.instances[*].replicas", type: Integer}
  - {path: "spec.instances[*].resources", type: ResourceRequirements}
  - {path: "spec.instances[*].tolerations", type: Tolerations}

  variables:
    name: ${object.metadata.name}
    spec: ${object.?spec.orValue({})}
    prefix: postgres-operator.crunchydata.com/
    backrest: ${spec.?backups.?pgbackrest.orValue({})}
    backs: ${has(backrest.repos)}
    repos: ${backrest.?repos.orValue([]).filter(r, has(r.volume))}
    bouncer: ${spec.?proxy.?pgBouncer.orValue({})}
    # Without the operator, the feature gate of whatever the resource asks for is assumed to be on.
    gates: >-
      ${{'InstanceSidecars': true, 'PGBouncerSidecars': false, 'OpenTelemetryLogs': false, 'OpenTelemetryMetrics': false}.transformMap(gate, on,
        !operator.found || regex.extract(operator.env.?PGO_FEATURE_GATES.orValue(''), '(?:^|,) *(?:' + gate + ') *= *([A-Za-z01]+)')
          .optMap(value, value.lowerAscii() in ['true', 't', '1']).orValue(on))}
    logs: ${has(spec.instrumentation) && gates.OpenTelemetryLogs}
    metrics: ${has(spec.instrumentation) && gates.OpenTelemetryMetrics}
    collector: [{$if: logs || metrics, name: collector, image: collector, size: spec.instrumentation}]
    exports: ${spec.?monitoring.?pgmonitor.?exporter.hasValue() && !metrics}
    unknownImage: unknown.invalid/crunchy
    # Each image, with the field that sets it.
    images:
      postgres:
        at: spec.image
        name: >-
          ${spec.?image.or(operator.env[?('RELATED_IMAGE_POSTGRES_' + string(spec.?postgresVersion.orValue(0)) + spec.?postGISVersion.optMap(v, '_GIS_' + v).orValue(''))]).orValue(unknownImage)}
      backrest: {at: spec.backups.pgbackrest.image, name: "${backrest.?image.or(operator.env.?RELATED_IMAGE_PGBACKREST).orValue(unknownImage)}"}
      bouncer: {at: spec.proxy.pgBouncer.image, name: "${bouncer.?image.or(operator.env.?RELATED_IMAGE_PGBOUNCER).orValue(unknownImage)}"}
      exporter: {at: spec.monitoring.pgmonitor.exporter.image, name: "${spec.?monitoring.?pgmonitor.?exporter.?image.or(operator.env.?RELATED_IMAGE_PGEXPORTER).orValue(unknownImage)}"}
      collector: {at: spec.instrumentation.image, name: "${spec.?instrumentation.?image.or(operator.env.?RELATED_IMAGE_COLLECTOR).orValue(unknownImage)}"}
    reloader: {name: pgbackrest-config, image: backrest, size: spec.backups.pgbackrest.sidecars.pgbackrestConfig}
    # Each pod, with the part of the resource that configures it. A container's size is the path of the part that holds its resources.
    parts:
    - >-
      ${spec.?instances.orValue([]).transformList(i, set, cel.bind(at, 'spec.instances[' + string(i) + ']', {
        'name': optional.ofNonZeroValue(set.?name.orValue('')).orValue((i < 10 ? '0' : '') + string(i)), 'via': 'StatefulSet', 'own': set, 'at': at,
        'count': spec.?shutdown.orValue(false) ? 0 : set.?replicas.orValue(1), 'data': 'postgres', 'group': 26,
        'extras': gates.InstanceSidecars ? set.?containers.orValue([]) : [],
        'claims': ['data', 'wal'].filter(k, (k + 'VolumeClaimSpec') in set).map(k, {'metadata': {'name': 'postgres-' + k}, 'spec': set[k + 'VolumeClaimSpec']}),
        'containers': [
          {'name': 'postgres-startup', 'init': true, 'image': 'postgres', 'size': at}, {'name': 'nss-wrapper-init', 'init': true, 'image': 'postgres', 'size': at},
          {'name': 'database', 'image': 'postgres', 'size': at, 'probed': true}, {'name': 'replication-cert-copy', 'image': 'postgres', 'size': at + '.sidecars.replicaCertCopy'}],
        'later':
          (backs ? [{'name': 'pgbackrest', 'image': 'backrest', 'size': 'spec.backups.pgbackrest.sidecars.pgbackrest'}, reloader] : []) +
          (exports ? [{'name': 'exporter', 'image': 'exporter', 'size': 'spec.monitoring.pgmonitor.exporter'}] : []) + collector}))}
    - $if: size(repos) > 0
      name: repo-host
      via: StatefulSet
      own: ${backrest.?repoHost.orValue({})}
      at: &host spec.backups.pgbackrest.repoHost
      count: "${spec.?shutdown.orValue(false) ? 0 : 1}"
      data: pgbackrest
      group: 26
      claims: "${repos.map(r, {'metadata': {'name': r.name}, ?'spec': r.volume.?volumeClaimSpec})}"
      containers:
      - {name: pgbackrest-log-dir, init: true, image: backrest, size: *host}
      - {name: nss-wrapper-init, init: true, image: backrest, size: *host}
      - {name: pgbackrest, image: backrest, size: *host}
      - ${reloader}
      - "${logs ? collector : []}"
    - $if: backs
      name: backup
      via: Job
      own: ${backrest.?jobs.orValue({})}
      at: spec.backups.pgbackrest.jobs
      group: "${backrest.repos[?0].?volume.hasValue() ? optional.none() : optional.of(26)}"
      containers: [{name: pgbackrest, image: backrest, size: spec.backups.pgbackrest.jobs}]
    - $if: spec.?proxy.?pgBouncer.hasValue()
      name: pgbouncer
      via: Deployment
      own: ${bouncer}
      at: spec.proxy.pgBouncer
      group: 2
      extras: "${gates.PGBouncerSidecars ? bouncer.?containers.orValue([]) : []}"
      count: "${spec.?shutdown.orValue(false) ? 0 : bouncer.?replicas.orValue(1)}"
      containers:
      - {name: pgbouncer, image: bouncer, size: spec.proxy.pgBouncer}
      - {name: pgbouncer-config, image: bouncer, size: spec.proxy.pgBouncer.sidecars.pgbouncerConfig,
         follows: "${bouncer.?resources.orValue({}).exists(list, size(bouncer.resources[list]) > 0)}"}
      later: ${collector}

  notes:
  - when: "!operator.found && (has(spec.instrumentation) || has(bouncer.containers))"
    severity: assumption
    message: the operator is assumed to have the feature gates for instrumentation and PgBouncer's containers on; add its Deployment to the rules

  pods:
  - forEach: parts
    name: ${name}-${item.name}
    via: ${item.via}
    workload:
      metadata: ${pick(pod.metadata, ['labels', 'annotations'])}
    count: {min: "${item.?count}", max: "${item.?count.orValue(1)}"}
    variables:
      members: ${item.containers + item.?later.orValue([])}
    template:
    - metadata: ${pick(spec.?metadata.orValue({}), ['labels', 'annotations'])}
    - metadata: "${pick((item.at.startsWith('spec.backups') ? backrest : item.own).?metadata.orValue({}), ['labels', 'annotations'])}"
      spec: ${pick(item.own, ['affinity', 'priorityClassName', 'tolerations', 'topologySpreadConstraints'])}
    - metadata:
        labels: {"${prefix}cluster": "${name}", "${prefix}data": "${item.?data}"}
      spec:
        restartPolicy: "${item.via == 'Job' ? 'Never' : 'Always'}"
        imagePullSecrets: ${spec.?imagePullSecrets}
        securityContext:
          fsGroupChangePolicy: OnRootMismatch
          fsGroup: "${spec.?openshift.orValue(false) ? optional.none() : item.?group}"
          supplementalGroups: "${has(item.group) ? spec.?supplementalGroups : optional.none()}"
    volumeClaimTemplates: ["${item.?claims}"]
    containers:
    - &added
      forEach: item.containers
      name: ${each.name}
      role: "${each.?init.orValue(false) ? 'init' : 'regular'}"
      add:
        image: ${images[each.image].name}
        imagePullPolicy: ${spec.?imagePullPolicy}
        livenessProbe: {$if: has(each.probed), httpGet: {path: /liveness, port: 8008, scheme: HTTPS}}
        readinessProbe: {$if: has(each.probed), httpGet: {path: /readiness, port: 8008, scheme: HTTPS}}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      resources:
      - {when: "each.?follows.orValue(false)", value: {limits: {cpu: 5m, memory: 16Mi}}}
      - {path: "${each.size}.resources", merge: block}
      settings:
      - {field: image, path: "${images[each.image].at}"}
      - {field: securityContext, note: the operator has no setting for security contexts}
    - forEach: item.?extras.orValue([]).filter(c, has(c.name))
      name: ${each.name}
      add: ${each}
      resources: [{path: '${item.at}.containers[name="${each.name}"].resources'}]
      settings: [{under: '${item.at}.containers[name="${each.name}"]'}]
    - {<<: *added, forEach: "item.?later.orValue([])"}
    settings:
    - {fields: [tolerations, affinity], under: "${item.at}"}
    - {field: nodeSelector, note: a PostgresCluster has no node selector; use affinity}
    - {field: imagePullSecrets, under: spec}
    - {fields: [labels, annotations], under: spec.metadata}
    approximate:
    - >-
      ${members.filter(c, !has(c.init)).map(c, ['command', 'env', 'livenessProbe', 'volumeMounts'].map(field, 'spec.containers[' + c.name + '].' + field)).flatten()}
    unknown:
    - >-
      ${members.filter(c, images[c.image].name == unknownImage).map(c, 'spec.' + (has(c.init) ? 'initContainers[' : 'containers[') + c.name + '].image')}
