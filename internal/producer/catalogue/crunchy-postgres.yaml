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
    limits:
    - The Jobs that restore or move data, and pgAdmin, are not predicted. A cluster with spec.instrumentation is undecided.
    - Images that neither the resource nor the operator's variables name are unknown. Custom containers are assumed to have their feature gate.
  version:
    assume: 6.0.3
  operator:
    images: [crunchydata/postgres-operator]
    labels: [{postgres-operator.crunchydata.com/control-plane: postgres-operator}, {postgres-operator.crunchydata.com/control-plane: pgo}]
  reads:
    env: [RELATED_IMAGE_*]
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
    exporter: ${spec.?monitoring.?pgmonitor.?exporter}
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
    reloader: {name: pgbackrest-config, image: backrest, size: spec.backups.pgbackrest.sidecars.pgbackrestConfig}
    # Each pod, with the part of the resource that configures it. A container's size is the path of the part that holds its resources.
    parts:
    - >-
      ${spec.?instances.orValue([]).transformList(i, set, cel.bind(at, 'spec.instances[' + string(i) + ']', {
        'name': optional.ofNonZeroValue(set.?name.orValue('')).orValue((i < 10 ? '0' : '') + string(i)), 'via': 'StatefulSet', 'own': set, 'at': at,
        'count': spec.?shutdown.orValue(false) ? 0 : set.?replicas.orValue(1), 'data': 'postgres',
        'claims': ['data', 'wal'].filter(k, (k + 'VolumeClaimSpec') in set).map(k, {'metadata': {'name': 'postgres-' + k}, 'spec': set[k + 'VolumeClaimSpec']}),
        'containers': [
          {'name': 'postgres-startup', 'init': true, 'image': 'postgres', 'size': at}, {'name': 'nss-wrapper-init', 'init': true, 'image': 'postgres', 'size': at},
          {'name': 'database', 'image': 'postgres', 'size': at, 'probed': true}, {'name': 'replication-cert-copy', 'image': 'postgres', 'size': at + '.sidecars.replicaCertCopy'}] +
          (backs ? [{'name': 'pgbackrest', 'image': 'backrest', 'size': 'spec.backups.pgbackrest.sidecars.pgbackrest'}, reloader] : []) +
          (exporter != null ? [{'name': 'exporter', 'image': 'exporter', 'size': 'spec.monitoring.pgmonitor.exporter'}] : [])}))}
    - $if: size(repos) > 0
      name: repo-host
      via: StatefulSet
      own: ${backrest.?repoHost.orValue({})}
      at: &host spec.backups.pgbackrest.repoHost
      count: "${spec.?shutdown.orValue(false) ? 0 : 1}"
      data: pgbackrest
      claims: "${repos.map(r, {'metadata': {'name': r.name}, ?'spec': r.volume.?volumeClaimSpec})}"
      containers:
      - {name: pgbackrest-log-dir, init: true, image: backrest, size: *host}
      - {name: nss-wrapper-init, init: true, image: backrest, size: *host}
      - {name: pgbackrest, image: backrest, size: *host}
      - ${reloader}
    - $if: backs
      name: backup
      via: Job
      own: ${backrest.?jobs.orValue({})}
      at: spec.backups.pgbackrest.jobs
      containers: [{name: pgbackrest, image: backrest, size: spec.backups.pgbackrest.jobs}]
    - $if: spec.?proxy.?pgBouncer.hasValue()
      name: pgbouncer
      via: Deployment
      own: ${bouncer}
      at: spec.proxy.pgBouncer
      count: "${spec.?shutdown.orValue(false) ? 0 : bouncer.?replicas.orValue(1)}"
      containers:
      - {name: pgbouncer, image: bouncer, size: spec.proxy.pgBouncer}
      - {name: pgbouncer-config, image: bouncer, size: spec.proxy.pgBouncer.sidecars.pgbouncerConfig}

  notes:
  - when: has(spec.instrumentation)
    severity: undecided
    message: the operator may add a collector to the pods of a cluster with spec.instrumentation, which podtailor does not follow
    path: spec.instrumentation

  pods:
  - forEach: parts
    name: ${name}-${item.name}
    via: ${item.via}
    workload:
      metadata: ${pick(pod.metadata, ['labels', 'annotations'])}
    count: {min: "${item.?count}", max: "${item.?count.orValue(1)}"}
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
          fsGroup: >-
            ${spec.?openshift.orValue(false) || item.via == 'Job' && size(repos) > 0 ? optional.none() : optional.of(item.via == 'Deployment' ? 2 : 26)}
          supplementalGroups: "${has(item.data) ? spec.?supplementalGroups : optional.none()}"
        containers: ${item.own.?containers}
    volumeClaimTemplates: ["${item.?claims}"]
    containers:
    - forEach: item.containers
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
      - path: ${each.size}.resources
      settings:
      - {field: image, path: "${images[each.image].at}"}
      - {field: securityContext, note: the operator has no setting for security contexts}
    - forEach: item.own.?containers.orValue([]).filter(c, has(c.name))
      name: ${each.name}
      resources: [{path: '${item.at}.containers[name="${each.name}"].resources'}]
      settings: [{under: '${item.at}.containers[name="${each.name}"]'}]
    settings:
    - {fields: [tolerations, affinity], under: "${item.at}"}
    - {field: nodeSelector, note: a PostgresCluster has no node selector; use affinity}
    - {field: imagePullSecrets, under: spec}
    - {fields: [labels, annotations], under: spec.metadata}
    approximate:
    - >-
      ${item.containers.filter(c, !has(c.init)).map(c, ['command', 'env', 'livenessProbe', 'volumeMounts'].map(field, 'spec.containers[' + c.name + '].' + field)).flatten()}
    unknown:
    - >-
      ${item.containers.filter(c, images[c.image].name == unknownImage).map(c, 'spec.' + (has(c.init) ? 'initContainers[' : 'containers[') + c.name + '].image')}
