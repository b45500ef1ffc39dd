apiVersion: podtailor.dev/v1alpha1
kind: PodProducer
metadata:
  name: clickhouse
spec:
  title: the ClickHouse operator
  owners:
  - {group: clickhouse.altinity.com, kind: ClickHouseInstallation}
  - {group: clickhouse-keeper.altinity.com, kind: ClickHouseKeeperInstallation}
  evidence:
    repository: github.com/Altinity/clickhouse-operator
    files:
    - pkg/model/chi/normalizer/normalizer.go
    - pkg/model/chi/creator/container.go
    - pkg/model/chk/creator/container.go
    - pkg/model/common/affinity/pod-anti-affinity.go
    - pkg/model/common/creator/stateful-set.go
    - pkg/model/common/creator/stateful-set-storage.go
    - pkg/model/common/normalizer/templates/pod.go
    read: [0.25.3, 0.25.6]
    confirmed: [0.25.3, 0.25.6]
    limits:
    - Templates in the operator's own templates.d folder are not read.
    - The ports that host templates and settings give are left out.
    - Of podDistribution, only the anti-affinity of ClickHouse, shards and replicas is predicted, and only where it holds between all the hosts that are judged as one.
    - Hosts of one cluster that share their templates are judged as the first of them.
  version:
    assume: 0.25.6
    oldest: 0.25.3
  operator:
    images: [altinity/clickhouse-operator]
  reads:
    kinds: [{group: clickhouse.altinity.com, kind: ClickHouseInstallationTemplate}]
  types:
  - {path: spec.templates.podTemplates, type: List}
  - {path: "spec.templates.podTemplates[*].spec", type: PodSpec, schemaless: true}
  - {path: "spec.templates.podTemplates[*].metadata.labels", type: Labels}
  - {path: "spec.templates.podTemplates[*].metadata.annotations", type: Labels}
  - {path: "spec.templates.volumeClaimTemplates[*].spec.resources", type: ResourceRequirements, schemaless: true}
  - {path: spec.configuration.clusters, type: List}
  - {path: "spec.configuration.clusters[*].layout.shardsCount", type: Integer}
  - {path: "spec.configuration.clusters[*].layout.replicasCount", type: Integer}

  variables:
    name: ${object.metadata.name}
    keeper: ${object.kind == 'ClickHouseKeeperInstallation'}
    short: "${keeper ? 'chk' : 'chi'}"
    group: ${object.apiVersion.split('/')[0]}
    program: "${keeper ? 'clickhouse-keeper' : 'clickhouse-server'}"
    stopped: >-
      ${!keeper && string(object.?spec.?stop.orValue('')).lowerAscii() in ['1', 'true', 'yes', 'on', 'enable', 'enabled']}
    mainName: "${keeper ? 'clickhouse-keeper' : 'clickhouse'}"
    mainContainer:
      image: clickhouse/${program}:latest
    logContainer:
      image: registry.access.redhat.com/ubi8/ubi-minimal:latest
      command: [/bin/sh, -c, --]
      args: ["while true; do sleep 30; done;"]
    ping: {path: /ping, port: http}
    probes:
    - $if: "!keeper"
      livenessProbe: {httpGet: "${ping}", initialDelaySeconds: 60, periodSeconds: 3, failureThreshold: 10}
      readinessProbe: {httpGet: "${ping}", initialDelaySeconds: 10, periodSeconds: 3}
    - $if: keeper
      livenessProbe:
        exec: {command: [bash, -xc, ruok]}
        initialDelaySeconds: 5
        periodSeconds: 5
        failureThreshold: 12
      readinessProbe:
        $if: version.atLeast('0.25.5')
        httpGet: {path: /ready, port: 9182}
        initialDelaySeconds: 5
        periodSeconds: 5
        failureThreshold: 12
    ports: "${keeper ? {'zk': 2181, 'raft': 9444} : {'tcp': 9000, 'http': 8123, 'interserver': 9009}}"

  loops:
  - when: keeper && !version.atLeast('0.25.6')
    path: spec.templates.podTemplates
  - when: keeper
    path: spec.templates.volumeClaimTemplates

  pods:
  - forEach: hostGroups
    name: "${short}-${name}-${item.cluster}${item.alone ? '' : '-' + item.host}"
    via: StatefulSet
    workload:
      metadata:
        name: ${statefulSet}
        labels: ${merge(item.labels, pod.metadata.labels.transformMap(key, value, key.startsWith(group + '/') && key != group + '/ready', value))}
    count:
      min: "${stopped ? 0 : item.count}"
      max: ${item.count}
    variables:
      spec: ${item.template.?spec.orValue({})}
      declared: ${spec.?containers.orValue([]).filter(c, has(c.name))}
      names: ${declared.map(c, c.name)}
      # ClickHouse falls back on the first container. Keeper adds its own beside any other.
      main: "${keeper || mainName in names || size(names) == 0 ? mainName : names[0]}"
      ownMain: ${declared.filter(c, c.name == main)[?0].orValue({})}
      addsLog: ${!keeper && item.log != '' && !('clickhouse-log' in names)}
      statefulSet: ${item.?statefulSet.orValue([short, name, item.cluster, item.host].join('-'))}
      configs:
      - {name: "${short}-${name}-common-configd", mountPath: "/etc/${program}/${keeper ? 'keeper_config.d' : 'config.d'}/"}
      - {name: "${short}-${name}-common-usersd", mountPath: "/etc/${program}/users.d/"}
      - {name: "${short}-${name}-deploy-confd-${item.cluster}-${item.host}", mountPath: "/etc/${program}/conf.d/"}
      mounts:
      - ${configs}
      - {$if: "item.data != ''", name: "${item.data}", mountPath: "/var/lib/${mainName}"}
      - {$if: "item.log != ''", name: "${item.log}", mountPath: "/var/log/${program}"}
      mounted: ${(mounts + declared.map(c, c.?volumeMounts.orValue([])).flatten()).map(m, m.?name.orValue(''))}
      claims: ${item.claims.filter(c, c in mounted && !spec.?volumes.orValue([]).exists(v, v.?name.orValue('') == c)).sort()}
      # What a fix must write as well, when no template is in use or it lacks the container.
      reference: "${item.referenced ? optional.none() : optional.of(item.templateName)}"
      mainPath: ${item.path}.spec.containers[${mainName}]
      addsMain: ${!(main in names)}
    template:
    - metadata:
        labels: ${item.labels}
        annotations: ${omit(item.annotations, ['kubectl.kubernetes.io/last-applied-configuration'])}
    - metadata:
        labels:
          ${group}/app: chop
          ${group}/namespace: ${object.metadata.namespace}
          ${group}/${short}: ${name}
          ${group}/cluster: ${item.cluster}
          ${group}/shard: ${item.shard}
          ${group}/replica: ${item.replica}
          ${group}/ready: "yes"
      spec:
        terminationGracePeriodSeconds: 30
    - metadata: ${pick(item.template.?metadata.orValue({}), ['labels', 'annotations'])}
      spec: ${spec}
    - spec:
        dnsPolicy: "${spec.?hostNetwork.orValue(false) ? optional.of('ClusterFirstWithHostNet') : optional.none()}"
        hostAliases:
        - {ip: 127.0.0.1, hostnames: ["${statefulSet}"]}
        - ${spec.?hostAliases}
        volumes:
        - "${configs.map(c, {'name': c.name, 'configMap': {'name': c.name}})}"
        - >-
          ${claims.map(c, {'name': c, 'persistentVolumeClaim': {'claimName': c + '-' + statefulSet + '-0'}})}
    volumeClaimTemplates:
    - >-
      ${claims.filter(c, pod.spec.containers.exists(user, user.?volumeMounts.orValue([]).exists(m, m.?name.orValue('') == c)))
        .map(c, {'metadata': {'name': c}, 'spec': item.claims[c]})}
    containers:
    - forEach: declared
      name: ${each.name}
      resources:
      - {when: item.merged, value: "${each.?resources}"}
      - {object: "${item.source}", path: '${item.path}.spec.containers[name="${each.name}"].resources'}
      settings: [{object: "${item.source}", under: '${item.path}.spec.containers[name="${each.name}"]'}]
    - forEach: spec.?initContainers.orValue([]).filter(c, has(c.name))
      name: ${each.name}
      resources:
      - {when: item.merged, value: "${each.?resources}"}
      - {object: "${item.source}", path: '${item.path}.spec.initContainers[name="${each.name}"].resources'}
      settings: [{object: "${item.source}", under: '${item.path}.spec.initContainers[name="${each.name}"]'}]
    - when: addsMain
      name: ${mainName}
      add: ${mainContainer}
      resources:
      - object: ${item.source}
        path: ${mainPath}.resources
        requires: &wholeMain
          spec.defaults.templates.podTemplate: ${reference}
          ${mainPath}.image: ${mainContainer.image}
      settings: [{object: "${item.source}", under: "${mainPath}", requires: *wholeMain}]
    - when: addsLog
      name: clickhouse-log
      add: ${logContainer}
      resources:
      - object: ${item.source}
        path: ${item.path}.spec.containers[clickhouse-log].resources
        requires: &wholeLog
          spec.defaults.templates.podTemplate: ${reference}
          ${mainPath}.image: "${addsMain ? mainContainer.?image : optional.none()}"
          ${item.path}.spec.containers[clickhouse-log].image: ${logContainer.image}
          ${item.path}.spec.containers[clickhouse-log].command: ${logContainer.command}
          ${item.path}.spec.containers[clickhouse-log].args: ${logContainer.args}
      settings: [{object: "${item.source}", under: "${item.path}.spec.containers[clickhouse-log]", requires: *wholeLog}]
    - name: ${main}
      add: ${probes[0].transformMap(probe, value, !(probe in ownMain), value)}
      append:
        ports: >-
          ${ports.filter(port, !ownMain.?ports.orValue([]).exists(p, p.?name.orValue('') == port)).sort()
            .map(port, {'name': port, 'containerPort': ports[port]})}
        env:
        - $if: keeper && !ownMain.?env.orValue([]).exists(e, e.?name.orValue('') == 'CLICKHOUSE_DATA_DIR')
          name: CLICKHOUSE_DATA_DIR
          value: /var/lib/clickhouse-keeper
        - $if: "!keeper && !has(ownMain.command) && !ownMain.?env.orValue([]).exists(e, e.?name.orValue('') == 'CLICKHOUSE_SKIP_USER_SETUP')"
          name: CLICKHOUSE_SKIP_USER_SETUP
          value: "1"
    - forEach: pod.spec.containers.filter(c, has(c.name))
      name: ${each.name}
      append:
        volumeMounts: >-
          ${mounts.filter(m, !each.?volumeMounts.orValue([]).exists(own, own.?name.orValue('') == m.name || own.?mountPath.orValue('') == m.mountPath))}
    settings:
    - object: ${item.source}
      under: ${item.path}.spec
      fields: [tolerations, nodeSelector, affinity, securityContext, imagePullSecrets]
      requires:
        spec.defaults.templates.podTemplate: ${reference}
    - object: ${item.source}
      fields: [labels, annotations]
      under: ${item.path}.metadata
      requires:
        spec.defaults.templates.podTemplate: ${reference}
    approximate:
    - metadata.labels["${group}/ready"]
    - spec.affinity.podAffinity
    - spec.affinity.podAntiAffinity
    - spec.containers[${main}].env
    - spec.containers[${main}].livenessProbe
    - spec.containers[${main}].ports
    notes:
    - when: size(item.missing) > 0
      severity: undecided
      message: the installation uses the template ${item.missing[0]}, which is not among the inputs or rules
      hint: add that ClickHouseInstallationTemplate to the rules
      path: spec.useTemplates
    - when: item.partlyApart
      severity: assumption
      message: the nodes are assumed to be enough to spread the hosts of cluster ${item.cluster} as pod template ${item.templateName} asks
    - when: item.referenced && !item.defined && size(item.missing) == 0
      severity: warning
      message: no pod template is named ${item.templateName}, so the operator makes its default pod
      path: spec.templates.podTemplates
    - when: keeper && addsMain && size(names) > 0
      severity: warning
      message: no container is named clickhouse-keeper, so the operator adds one beside ${names[0]}
      hint: rename the container that runs Keeper
      path: ${item.path}.spec.containers
      containers: [clickhouse-keeper]
