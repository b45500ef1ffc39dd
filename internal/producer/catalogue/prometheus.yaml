apiVersion: podtailor.dev/v1alpha1
kind: PodProducer
metadata:
  name: prometheus
spec:
  title: the Prometheus operator
  owners:
  - {group: monitoring.coreos.com, kind: Prometheus}
  - {group: monitoring.coreos.com, kind: PrometheusAgent}
  - {group: monitoring.coreos.com, kind: Alertmanager}
  - {group: monitoring.coreos.com, kind: ThanosRuler}
  evidence:
    repository: github.com/prometheus-operator/prometheus-operator
    files:
    - cmd/operator/main.go
    - pkg/alertmanager/statefulset.go
    - pkg/k8s/merge.go
    - pkg/operator/config_reloader.go
    - pkg/prometheus/agent/daemonset.go
    - pkg/prometheus/agent/statefulset.go
    - pkg/prometheus/common.go
    - pkg/prometheus/server/statefulset.go
    - pkg/thanos/statefulset.go
    read: [0.93.0]
    confirmed: [0.93.0]
    limits:
    - An image whose version the resource leaves out gets the tag that 0.93.0 gives it.
    - Arguments, environment variables, and the volumes and mounts of the operator's own configuration are predicted only in part.
    - The pods of a PrometheusAgent in DaemonSet mode are not counted by node.
  version:
    assume: 0.93.0
    oldest: 0.64.0
  operator:
    images: [prometheus-operator]
    labels:
    - {app.kubernetes.io/component: prometheus-operator}
    when: >-
      operator.flags[?'controller-id'].orValue('') == object.metadata.?annotations[?'operator.prometheus.io/controller-id'].orValue('') &&
      cel.bind(watched,
        operator.flags[?(object.kind == 'Alertmanager' ? 'alertmanager-instance-namespaces' :
          object.kind == 'ThanosRuler' ? 'thanos-ruler-instance-namespaces' : 'prometheus-instance-namespaces')]
          .or(operator.flags[?'namespaces']).orValue(''),
        watched == '' || object.metadata.namespace in watched.split(','))
  reads:
    flags: ["*namespaces", "*-default-base-image", "*config-reloader", config-reloader-*, enable-config-reloader-probes, controller-id, feature-gates, labels]
  types:
  - {path: spec.containers, type: Containers}
  - {path: spec.initContainers, type: Containers}
  - {path: spec.resources, type: ResourceRequirements}
  - {path: spec.thanos, type: Map, kind: Prometheus}
  - {path: spec.thanos.resources, type: ResourceRequirements, kind: Prometheus}
  - {path: spec.tolerations, type: Tolerations}
  - {path: spec.affinity, type: Affinity}
  - {path: spec.nodeSelector, type: Labels}
  - {path: spec.podMetadata.labels, type: Labels}
  - {path: spec.podMetadata.annotations, type: Labels}
  - {path: spec.topologySpreadConstraints, type: List}
  - {path: spec.volumes, type: List}
  - {path: spec.replicas, type: Integer}
  - {path: spec.shards, type: Integer}
  - {path: spec.version, type: Text}
  - {path: spec.image, type: Text}

  variables:
    spec: ${object.?spec.orValue({})}
    name: ${object.metadata.name}
    kinds:
      Prometheus: {prefix: prometheus, app: prometheus, main: prometheus, port: 9090, grace: 600, data: /prometheus}
      PrometheusAgent: {prefix: prom-agent, app: prometheus-agent, main: prometheus, port: 9090, grace: 600, data: /prometheus}
      Alertmanager: {prefix: alertmanager, app: alertmanager, main: alertmanager, port: 9093, grace: 120, data: /alertmanager}
      ThanosRuler: {prefix: thanos-ruler, app: thanos-ruler, main: thanos-ruler, port: 10902, grace: 120, data: /thanos/data}
    kind: ${kinds[object.kind]}
    main: ${kind.main}
    scrapes: ${main == 'prometheus'}
    ruler: ${main == 'thanos-ruler'}
    daemon: ${object.kind == 'PrometheusAgent' && spec.?mode.orValue('') == 'DaemonSet'}
    sidecar: ${object.kind == 'Prometheus' && has(spec.thanos)}
    workload: ${kind.prefix}-${name}
    gates: ${operator.flags[?'feature-gates'].orValue('').split(',')}
    # In a release of kube-prometheus-stack one value sets the flags, which is simpler than an entry in every resource.
    bundled: >-
      ${operator.found && cel.bind(labels, operator.object.metadata.?labels.orValue({}),
        labels[?'app.kubernetes.io/part-of'].orValue('') == 'kube-prometheus-stack' && 'app.kubernetes.io/instance' in labels &&
        labels[?'app.kubernetes.io/instance'] == object.metadata.?labels[?'app.kubernetes.io/instance'])}

    programs:
      prometheus: {base: "${operator.flags[?'prometheus-default-base-image'].orValue('quay.io/prometheus/prometheus')}", version: v3.13.1}
      alertmanager: {base: "${operator.flags[?'alertmanager-default-base-image'].orValue('quay.io/prometheus/alertmanager')}", version: v0.33.1}
      thanos-ruler: {base: "${operator.flags[?'thanos-default-base-image'].orValue('quay.io/thanos/thanos')}", version: v0.42.2}
    # What the main container and the Thanos sidecar say of their images, over the defaults.
    releases: >-
      ${[[programs[main], spec], [programs['thanos-ruler'], spec.?thanos.orValue({})]].map(pair,
        merge(pair[0], pick(pair[1], ['image', 'baseImage', 'version', 'tag', 'sha']).transformMap(key, value, value != '', value)))}
    images: >-
      ${releases.map(r, cel.bind(base, r.?baseImage.orValue(r.base),
        has(r.image) ? r.image : base.matches('[:@][^/]*$') ? base : has(r.sha) ? base + '@sha256:' + r.sha :
        base + ':' + r.?tag.orValue(r.version)))}

    shards: "${scrapes ? math.greatest(spec.?shards.orValue(1), 1) : 1}"
    replicas: "${spec.?replicas.orValue(1) >= 0 ? spec.?replicas.orValue(1) : scrapes ? 1 : 0}"
    zones: >-
      ${scrapes && !daemon && spec.?shardingStrategy.?mode.orValue('') == 'Topology' && !('PrometheusTopologySharding=false' in gates) ?
        spec.shardingStrategy.?topology.?values.orValue([]) : []}

    selector:
      app.kubernetes.io/name: ${kind.app}
      app.kubernetes.io/instance: ${name}
      app.kubernetes.io/managed-by: prometheus-operator
      operator.prometheus.io/name: "${scrapes ? optional.of(name) : optional.none()}"
      ${main}: "${object.kind == 'PrometheusAgent' ? optional.none() : optional.of(name)}"
    operatorLabels: >-
      ${operator.flags[?'labels'].orValue('').split(',').filter(pair, pair.contains('='))
        .transformMapEntry(i, pair, {pair.split('=', 2)[0]: pair.split('=', 2)[1]})}

    storage: ${spec.?storage.orValue({})}
    claimed: ${has(spec.storage) && !has(storage.emptyDir) && !has(storage.ephemeral)}
    dataVolume: "${(claimed ? storage.?volumeClaimTemplate.?metadata.?name : optional.none()).orValue(workload + (ruler ? '-data' : '-db'))}"
    ruleFiles: "${(ruler ? ['0'] : object.kind == 'Prometheus' ? ['0', '1', '2'] : []).map(n, workload + '-rulefiles-' + n)}"
    config: "${scrapes ? 'config' : 'config-volume'}"
    mounted: >-
      ${(ruler ? [] : spec.?secrets.orValue([]).map(n, ['secret', n]) + spec.?configMaps.orValue([]).map(n, ['configmap', n])).map(pair,
        cel.bind(label, regex.replace(regex.replace(pair.join('-').lowerAscii(), '[^-a-z0-9]+', '-'), '-+$', ''),
          {'kind': pair[0], 'source': pair[1], 'name': label.substring(0, math.least(size(label), 63))}))}

    local: ${spec.?listenLocal.orValue(false)}
    signalled: ${scrapes && spec.?reloadStrategy.orValue('') == 'ProcessSignal'}
    reloaderLocal: ${local && !signalled}
    portName: "${spec.?portName.orValue('') == '' ? 'web' : spec.portName}"
    common:
      imagePullPolicy: "${spec.?imagePullPolicy.orValue('') == '' ? optional.none() : spec.?imagePullPolicy}"
      terminationMessagePolicy: FallbackToLogsOnError
      securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
    podName: {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
    reloader:
      image: ${operator.flags[?'prometheus-config-reloader'].orValue('quay.io/prometheus-operator/prometheus-config-reloader:v' + version)}
      command: [/bin/prometheus-config-reloader]
      env: ["${podName}"]
      volumeMounts:
      - {$if: "!ruler", name: "${config}", mountPath: "/etc/${main}/config"}
      - {$if: "!ruler", name: config-out, mountPath: "/etc/${main}/config_out"}
      - "${ruleFiles.map(n, {'name': n, 'mountPath': '/etc/' + (ruler ? 'thanos' : main) + '/rules/' + n})}"

    checks: >-
      ${['ready', 'healthy'].transformMapEntry(i, state,
        cel.bind(path, regex.replace(spec.?routePrefix.orValue('') + '/-/' + state, '/+', '/'), {state: local ?
          dyn({'exec': {'command': ['sh', '-c', 'wget -q -O /dev/null http://localhost:9090' + path]}}) :
          dyn({'httpGet': {'path': path, 'port': portName, 'scheme': spec.?web.?tlsConfig.hasValue() ? 'HTTPS' : 'HTTP'}})}))}
    reloaderCheck:
      exec: {$if: reloaderLocal, command: [sh, -c, "wget -q -O /dev/null http://localhost:8080/healthz"]}
      httpGet: {$if: "!reloaderLocal", path: /healthz, port: 8080}
    probes:
      prometheus:
        $if: scrapes
        startupProbe: "${merge(checks.ready, {'timeoutSeconds': 3, 'periodSeconds': 15, 'failureThreshold': 60})}"
        readinessProbe: "${merge(checks.ready, {'timeoutSeconds': 3, 'periodSeconds': 5, 'failureThreshold': 3})}"
        livenessProbe: "${merge(checks.healthy, {'timeoutSeconds': 3, 'periodSeconds': 5, 'failureThreshold': 6})}"
      alertmanager:
        $if: main == 'alertmanager' && !local
        readinessProbe: "${merge(checks.ready, {'initialDelaySeconds': 3, 'timeoutSeconds': 3, 'periodSeconds': 5, 'failureThreshold': 10})}"
        livenessProbe: "${merge(checks.healthy, {'timeoutSeconds': 3, 'failureThreshold': 10})}"
      config-reloader:
        $if: operator.flags[?'enable-config-reloader-probes'].orValue('') == 'true'
        startupProbe: ${reloaderCheck}
        readinessProbe: ${reloaderCheck}
        livenessProbe: ${reloaderCheck}
    handlers: [exec, httpGet, tcpSocket, grpc]

    containers: ${spec.?containers.orValue([]).filter(c, has(c.name))}
    given: "${containers.transformMapEntry(i, c, !containers.slice(i + 1, size(containers)).exists(later, later.name == c.name), {c.name: c})}"

  notes:
  - when: ruler && !has(spec.queryConfig) && size(spec.?queryEndpoints.orValue([])) == 0
    severity: warning
    message: the Prometheus operator makes no pod for a ThanosRuler without queryConfig or queryEndpoints
    path: spec
  - when: daemon && operator.found && !('PrometheusAgentDaemonSet=true' in gates)
    severity: warning
    message: the Prometheus operator makes no pod in DaemonSet mode without the feature gate PrometheusAgentDaemonSet
    path: spec.mode

  pods:
  # Shards differ only in their zone, so there is one pod for each zone that has a shard.
  - forEach: "lists.range(math.least(math.greatest(size(zones), 1), shards))"
    name: "${workload}${item == 0 ? '' : '-shard-' + string(item)}"
    via: "${daemon ? 'DaemonSet' : 'StatefulSet'}"
    # Of the operator's labels and the resource's, the first that is set stays.
    workload:
    - metadata:
        labels: ${merge(operatorLabels, merge(selector, shard))}
    - metadata:
        $if: scrapes
        labels: {operator.prometheus.io/mode: "${object.kind == 'Prometheus' ? 'server' : 'agent'}"}
    - metadata:
        labels: ${object.metadata.?labels}
        annotations: ${object.metadata.?annotations.orValue({}).transformMap(key, value, !key.startsWith('kubectl.kubernetes.io/'), value)}
      spec:
        $if: "!daemon"
        podManagementPolicy: ${spec.?podManagementPolicy.orValue('Parallel')}
    - metadata:
        labels: {managed-by: prometheus-operator, app.kubernetes.io/managed-by: prometheus-operator}
    variables:
      total: ${replicas * ((shards - item - 1) / math.greatest(size(zones), 1) + 1)}
      shard:
        operator.prometheus.io/shard: "${scrapes && !daemon ? optional.of(string(item)) : optional.none()}"
    count:
      min: "${daemon ? 0 : total}"
      max: "${daemon ? optional.none() : optional.of(total)}"
      shard: {label: operator.prometheus.io/shard, size: "${replicas}"}
    template:
    - metadata:
        labels:
          app.kubernetes.io/version: ${regex.replace(releases[0].version, '^v', '')}
        annotations:
          kubectl.kubernetes.io/default-container: ${main}
      spec:
        terminationGracePeriodSeconds: ${kind.grace}
        subdomain: "${daemon ? optional.none() : optional.of(spec.?serviceName.orValue(kind.app + '-operated'))}"
        automountServiceAccountToken: "${scrapes ? optional.of(true) : optional.none()}"
        shareProcessNamespace: "${scrapes ? optional.of(signalled) : optional.none()}"
        dnsPolicy: "${spec.?hostNetwork.orValue(false) ? optional.of('ClusterFirstWithHostNet') : optional.none()}"
    - metadata: ${pick(spec.?podMetadata.orValue({}), ['labels', 'annotations'])}
      spec: >-
        ${pick(spec, ['affinity', 'automountServiceAccountToken', 'dnsConfig', 'dnsPolicy', 'enableServiceLinks', 'hostAliases',
          'hostNetwork', 'hostUsers', 'imagePullSecrets', 'nodeSelector', 'priorityClassName', 'schedulerName', 'securityContext',
          'serviceAccountName', 'terminationGracePeriodSeconds', 'tolerations'])}
    - metadata:
        labels: "${ruler ? merge(operatorLabels, selector) : merge(merge(selector, shard), operatorLabels)}"
      spec:
        nodeSelector: {$if: size(zones) > 0, topology.kubernetes.io/zone: "${zones[item]}"}
        topologySpreadConstraints: >-
          ${spec.?topologySpreadConstraints.optMap(all, all.map(c, !has(c.additionalLabelSelectors) ? c :
            merge(omit(c, ['additionalLabelSelectors']), {'labelSelector': {'matchLabels':
              merge(merge(selector, c.additionalLabelSelectors == 'OnShard' ? shard : {}), operatorLabels)}})))}
        volumes:
        - $if: claimed && !daemon
          name: ${dataVolume}
          persistentVolumeClaim: {claimName: "${dataVolume}-${workload}-0"}
        - {$if: "!ruler", name: "${config}", secret: {secretName: "${workload}${scrapes ? '' : '-generated'}"}}
        - {name: tls-assets, projected: {sources: [{secret: {name: "${workload}-tls-assets-0"}}]}}
        - {$if: "!ruler", name: config-out, emptyDir: {medium: Memory}}
        - >-
          ${mounted.map(m, merge({'name': m.name},
            m.kind == 'secret' ? {'secret': {'secretName': m.source}} : {'configMap': {'name': m.source}}))}
        - "${ruleFiles.map(n, {'name': n, 'configMap': {'name': n, 'optional': true}})}"
        - {name: web-config, secret: {secretName: "${workload}-web-config"}}
        - {$if: main == 'alertmanager', name: cluster-tls-config, secret: {secretName: "${workload}-cluster-tls-config"}}
        - $if: ruler
          name: remote-write-config
          secret: {secretName: "${workload}-config", items: [{key: remote-write.yaml, path: remote-write.yaml}]}
        - {$if: sidecar, name: thanos-prometheus-http-client-file, secret: {secretName: "${workload}-thanos-prometheus-http-client-file"}}
        - $if: "!claimed && !daemon"
          name: ${dataVolume}
          emptyDir: "${has(storage.ephemeral) && !has(storage.emptyDir) ? optional.none() : optional.of(storage.?emptyDir.orValue({}))}"
          ephemeral: "${has(storage.emptyDir) ? optional.none() : storage.?ephemeral}"
        - ${spec.?volumes}
    volumeClaimTemplates:
    - $if: claimed && !daemon
      metadata: {name: "${dataVolume}", annotations: "${storage.?volumeClaimTemplate.?metadata.?annotations}"}
      spec: ${storage.?volumeClaimTemplate.?spec}
    containers:
    - name: init-config-reloader
      when: "!ruler"
      role: init
      add: ${merge(common, reloader)}
      append:
        ports: [{name: reloader-init, containerPort: 8081, protocol: TCP}]
      resources:
      - &reloaderDefaults
        value:
          requests: &reloaderSize {cpu: "${version.atLeast('0.66.0') ? '10m' : '100m'}", memory: 50Mi}
          limits: *reloaderSize
      - &reloaderFlags
        flags:
          requests.cpu: config-reloader-cpu-request
          requests.memory: config-reloader-memory-request
          limits.cpu: config-reloader-cpu-limit
          limits.memory: config-reloader-memory-limit
        removedBy: "0"
        note: shared by every config reloader of this operator
      - when: "!bundled || spec.?initContainers.orValue([]).exists(c, c.?name.orValue('') == 'init-config-reloader')"
        path: spec.initContainers[init-config-reloader].resources
      settings: [{under: "spec.initContainers[init-config-reloader]", merge: key}]
    - name: ${main}
      add: "${merge(common, {'image': images[0]})}"
      append:
        ports:
        - {$if: ruler, name: grpc, containerPort: 10901, protocol: TCP}
        - {$if: "!local", name: "${portName}", containerPort: "${kind.port}", protocol: TCP}
        - {$if: main == 'alertmanager', name: mesh-tcp, containerPort: 9094, protocol: TCP}
        - {$if: main == 'alertmanager', name: mesh-udp, containerPort: 9094, protocol: UDP}
        volumeMounts:
        - {$if: "!ruler", name: config-out, mountPath: "/etc/${main}/config_out", readOnly: true}
        - {name: tls-assets, mountPath: "/etc/${ruler ? 'thanos' : main}/certs", readOnly: true}
        - {$if: "!daemon", name: "${dataVolume}", mountPath: "${kind.data}"}
        - ${spec.?volumeMounts}
        - "${mounted.map(m, {'name': m.name, 'mountPath': '/etc/' + main + '/' + m.kind + 's/' + m.source, 'readOnly': true})}"
      resources:
      - when: "!scrapes"
        value: {requests: {memory: 200Mi}}
      - path: spec.resources
      - when: given[?main].?resources.hasValue()
        path: spec.containers[${main}].resources
      settings:
      - {when: "!given[?main].?image.hasValue()", field: image, path: spec.image}
      - {under: "spec.containers[${main}]", merge: key}
    - name: config-reloader
      add: "${merge(ruler ? omit(common, ['imagePullPolicy']) : common, reloader)}"
      append:
        ports: [{$if: "!reloaderLocal", name: reloader-web, containerPort: 8080, protocol: TCP}]
      resources:
      - *reloaderDefaults
      - *reloaderFlags
      - when: "!bundled || 'config-reloader' in given"
        path: spec.containers[config-reloader].resources
      settings: [{under: "spec.containers[config-reloader]", merge: key}]
    - name: thanos-sidecar
      when: sidecar
      add: "${merge(common, {'image': images[1]})}"
      append:
        ports: [{name: http, containerPort: 10902}, {name: grpc, containerPort: 10901}]
        env:
        - $if: has(spec.thanos.objectStorageConfig) && !has(spec.thanos.objectStorageConfigFile)
          name: OBJSTORE_CONFIG
          valueFrom: {secretKeyRef: "${spec.thanos.objectStorageConfig}"}
        - $if: has(spec.thanos.tracingConfig) && spec.thanos.?tracingConfigFile.orValue('') == ''
          name: TRACING_CONFIG
          valueFrom: {secretKeyRef: "${spec.thanos.tracingConfig}"}
        volumeMounts: ${spec.thanos.?volumeMounts.orValue([]).map(m, pick(m, ['name', 'mountPath']))}
      resources:
      - path: spec.thanos.resources
      - when: given[?'thanos-sidecar'].?resources.hasValue()
        path: spec.containers[thanos-sidecar].resources
      settings:
      - {when: "!given[?'thanos-sidecar'].?image.hasValue()", field: image, path: spec.thanos.image}
      - {under: "spec.containers[thanos-sidecar]", merge: key}
    - forEach: containers.filter(c, !(c.name in [main, 'config-reloader']) && !(sidecar && c.name == 'thanos-sidecar'))
      name: ${each.name}
      resources:
      - path: spec.containers[name="${each.name}"].resources
      settings: [{under: 'spec.containers[name="${each.name}"]'}]
    - forEach: spec.?initContainers.orValue([]).filter(c, has(c.name) && (ruler || c.name != 'init-config-reloader'))
      name: ${each.name}
      resources:
      - path: spec.initContainers[name="${each.name}"].resources
      settings: [{under: 'spec.initContainers[name="${each.name}"]'}]
    patch:
    # A probe of the user's with a handler of its own replaces the operator's handler.
    - spec:
        containers: >-
          ${probes.transformList(container, all, merge({'name': container}, all.transformMap(probe, fields,
            cel.bind(own, given[?container][?probe].orValue({}),
              handlers.exists(h, h in own) ? omit(fields, handlers.filter(h, !(h in own))) : fields))))}
    - spec: ${pick(spec, ['containers', 'initContainers'])}
    settings:
    - under: spec
    - {fields: [securityContext, imagePullSecrets], under: spec}
    - {fields: [labels, annotations], under: spec.podMetadata}
    approximate:
    - spec.containers[${main}].args
    - spec.containers[${main}].env
    - spec.containers[config-reloader].args
    - spec.containers[config-reloader].env
    - spec.containers[thanos-sidecar].args
    - spec.initContainers[init-config-reloader].args
    - spec.initContainers[init-config-reloader].env
    notes:
    - when: "!operator.found"
      severity: assumption
      message: >-
        the Prometheus operator is assumed to give its config reloaders their default resources, which
        kube-prometheus-stack removes; add its Deployment to the rules
