apiVersion: podtailor.dev/v1alpha1
kind: PodProducer
metadata:
  name: knative
spec:
  title: Knative Serving
  owners:
  - {group: serving.knative.dev, kind: Service}
  - {group: serving.knative.dev, kind: Configuration}
  evidence:
    repository: github.com/knative/serving
    files:
    - pkg/reconciler/revision/resources/queue.go
    - pkg/reconciler/revision/resources/deploy.go
    - pkg/reconciler/revision/resources/meta.go
    - pkg/apis/serving/v1/revision_defaults.go
    - pkg/apis/serving/fieldmask.go
    - pkg/apis/serving/k8s_validation.go
    - pkg/apis/config/features.go
    - pkg/deployment/config.go
    read: [1.19.0, 1.23.0]
    confirmed: [1.23.0]
    limits:
    - Only the newest revision is predicted. Older ones that still get traffic run beside it.
    - Knative replaces each image's tag with its digest, which only the registry knows.
    - Configuration is read from the ConfigMaps, not from a KnativeServing.
    - Of Knative's own validation, only the fields that it refuses, feature flags, the number of ports and unmounted volumes are checked.
  version:
    assume: 1.23.0
    oldest: 1.19.0
  operator:
    images: [knative.dev/serving/cmd/controller]
    labels:
    - {app.kubernetes.io/name: knative-serving, app.kubernetes.io/component: controller}
    container: controller
  reads:
    configMaps: [config-autoscaler, config-defaults, config-deployment, config-features]
  types:
  - {path: spec.template, type: PodTemplateSpec}
  - {path: spec.template.spec.timeoutSeconds, type: Integer}

  variables:
    name: ${object.metadata.name}
    given: ${object.?spec.?template.?spec.orValue({})}
    metadata: ${object.?spec.?template.?metadata.orValue({})}
    annotations: ${metadata.?annotations.orValue({})}
    revision: ${metadata.?name.orValue(name + '-00001')}
    uid: 5d8f7c6b-0000-4000-8000-000000000000
    home: "${operator.found ? operator.namespace : 'knative-serving'}"
    deploymentMap: ${lookup('', 'ConfigMap', home, 'config-deployment')}
    defaultsMap: ${lookup('', 'ConfigMap', home, 'config-defaults')}
    featuresMap: ${lookup('', 'ConfigMap', home, 'config-features')}
    deployment: "${deploymentMap == null ? {} : deploymentMap.?data.orValue({})}"
    defaults: "${defaultsMap == null ? {} : defaultsMap.?data.orValue({})}"
    features: "${(featuresMap == null ? {} : featuresMap.?data.orValue({})).transformMap(key, value, string(value).lowerAscii())}"
    autoscaler: ${lookup('', 'ConfigMap', home, 'config-autoscaler').?data.orValue({})}
    scale: >-
      ${['min', 'max', 'initial'].map(end, cel.bind(n, string(annotations[?('autoscaling.knative.dev/' + end + '-scale')]
        .or(annotations[?('autoscaling.knative.dev/' + end + 'Scale')]).or(autoscaler[?(end + '-scale')]).orValue('')), n.matches('^[0-9]{1,9}$') ? int(n) : 0))}
    # A revision is not ready until it has once run this many pods. The default of one passes too soon to count.
    start: "${math.greatest(scale[0], scale[2] < 2 ? 0 : scale[1] > 0 ? math.least(scale[2], scale[1]) : scale[2])}"
    # The class whose selector has the most labels wins, and then the first by name.
    runtimeClasses: ${fromYAML(deployment[?'runtime-class-name'].orValue('')).orValue({})}
    revisionLabels: >-
      ${merge(metadata.?labels.orValue({}), merge({'serving.knative.dev/configuration': name}, object.kind == 'Service' ? {'serving.knative.dev/service': name} : {}))}
    runtimeClass: >-
      ${cel.bind(selectors, (type(runtimeClasses) == map ? runtimeClasses : {}).transformMap(class, entry, type(entry) == map ? entry.?selector.orValue({}) : {}),
        selectors.filter(class, selects({'matchLabels': selectors[class]}, revisionLabels)).sort()
          .transformList(i, class, [i - 10000 * size(selectors[class]), class]).sortBy(pair, pair[0])[?0][?1].orValue(''))}

    secure: "${features[?'secure-pod-defaults'].orValue('') in ['enabled', 'allowrootbounded']}"
    # The feature flag of each field of the pod's spec that needs one.
    gates: >-
      ${['affinity', 'tolerations', 'nodeSelector', 'topologySpreadConstraints', 'runtimeClassName', 'priorityClassName', 'schedulerName', 'securityContext',
         'hostAliases', 'hostIPC', 'hostPID', 'hostNetwork', 'shareProcessNamespace', 'dnsPolicy', 'dnsConfig', 'initContainers']
        .transformMapEntry(i, field, {field: 'kubernetes.podspec-' + (field == 'initContainers' ? 'init-containers' : field.lowerAscii())})}
    closed: >-
      ${gates.map(field, field).sort().filter(field, !(features[?gates[field]].orValue('') in (field == 'initContainers' ? ['enabled'] : ['enabled', 'allowed'])))}
    blocked: >-
      ${closed.filter(field, (field in ['affinity', 'dnsConfig', 'securityContext'] ? field in given : optional.ofNonZeroValue(given[?field].orValue('')).hasValue()) &&
        !(field == 'securityContext' && secure && given.securityContext.all(key, key == 'seccompProfile')))}
    # The flags that volumes and containers need, and that are not on.
    lacking: >-
      ${cel.bind(volumes, given.?volumes.orValue([]), cel.bind(owns, entries.map(e, e.own), {
        'kubernetes.podspec-persistent-volume-claim': volumes.exists(v, has(v.persistentVolumeClaim)),
        'kubernetes.podspec-persistent-volume-write': volumes.exists(v, has(v.persistentVolumeClaim) && !v.persistentVolumeClaim.?readOnly.orValue(false)),
        'kubernetes.podspec-volumes-hostpath': volumes.exists(v, has(v.hostPath)),
        'kubernetes.podspec-volumes-csi': volumes.exists(v, has(v.csi)),
        'kubernetes.podspec-volumes-ephemeral': volumes.exists(v, has(v.ephemeral)),
        'kubernetes.podspec-volumes-image': volumes.exists(v, has(v.image)),
        'kubernetes.podspec-volumes-emptydir': volumes.exists(v, has(v.emptyDir)) && features[?'kubernetes.podspec-volumes-emptydir'].orValue('') == 'disabled',
        'kubernetes.podspec-volumes-mount-propagation': owns.exists(c, c.?volumeMounts.orValue([]).exists(m, has(m.mountPropagation))),
        'kubernetes.podspec-fieldref': features[?'kubernetes.podspec-fieldref'].orValue('') != 'allowed' &&
          owns.exists(c, c.?env.orValue([]).exists(e, e.?valueFrom.?fieldRef.hasValue() || e.?valueFrom.?resourceFieldRef.hasValue())),
        'kubernetes.containerspec-addcapabilities': owns.exists(c, cel.bind(added, c.?securityContext.?capabilities.?add.orValue([]),
          size(added) > 0 && !(secure && added == ['NET_BIND_SERVICE']))),
        'multi-container': size(given.?containers.orValue([])) > 1 && features[?'multi-container'].orValue('') == 'disabled',
        'multi-container-probing': entries.exists(e, !e.init && !e.serves && ['livenessProbe', 'readinessProbe', 'startupProbe'].exists(probe, probe in e.own))
      })).transformList(flag, needed, needed && features[?flag].orValue('') != 'enabled', flag).sort()}
    takes:
      pod: ["${gates.map(field, field)}", automountServiceAccountToken, enableServiceLinks, imagePullSecrets, serviceAccountName, volumes]
      revision: [containers, containerConcurrency, timeoutSeconds, responseStartTimeoutSeconds, idleTimeoutSeconds]
      podContext: [fsGroup, runAsGroup, runAsNonRoot, runAsUser, seccompProfile, supplementalGroups]
      container: [args, command, env, envFrom, image, imagePullPolicy, name, ports, resources, securityContext, terminationMessagePath, terminationMessagePolicy, volumeMounts, workingDir]
      probes: [livenessProbe, readinessProbe, startupProbe]
      context: [allowPrivilegeEscalation, capabilities, privileged, readOnlyRootFilesystem, runAsGroup, runAsNonRoot, runAsUser, seccompProfile]
    # The paths of each container's fields that Knative does not take.
    foreign: >-
      ${entries.map(e, {'init': e.init, 'paths': (omit(e.own, takes.container + (e.init ? [] : takes.probes)).map(field, field) +
        omit(e.own.?securityContext.orValue({}), takes.context).map(field, 'securityContext.' + field)).sort().map(field, e.at + '.' + field)})}
    # The CRD keeps any field of an init container or of the pod's security context, for the webhook to refuse. It prunes the others.
    refused:
    - "${given.?automountServiceAccountToken.orValue(false) == true ? ['automountServiceAccountToken'] : []}"
    - ${omit(given.?securityContext.orValue({}), takes.podContext).map(field, 'securityContext.' + field).sort()}
    - ${entries.filter(e, e.own.?securityContext.?privileged.orValue(false) == true).map(e, e.at + '.securityContext.privileged')}
    - ${foreign.filter(f, f.init).map(f, f.paths).flatten()}
    pruned:
    - ${omit(given, takes.pod + takes.revision).map(field, field).sort()}
    - ${foreign.filter(f, !f.init).map(f, f.paths).flatten()}
    ports: ${size(entries.filter(e, !e.init).map(e, e.own.?ports.orValue([])).flatten())}
    unmounted: >-
      ${given.?volumes.orValue([]).map(v, v.?name.orValue(''))
        .filter(v, !entries.exists(e, e.own.?volumeMounts.orValue([]).exists(m, m.?name.orValue('') == v)))}

    # Each container with its name as Knative completes it, and its path in the template.
    entries: >-
      ${[['containers', 'container-name-template', 'user-container'], ['initContainers', 'init-container-name-template', 'init-container']].map(kind,
        cel.bind(all, given[?kind[0]].orValue([]), cel.bind(base, defaults[?kind[1]].orValue(kind[2]).replace('{{.Name}}', name),
          all.transformList(i, c, cel.bind(unnamed, c.?name.orValue('') == '', {
            'name': dyn(!unnamed ? c.name : size(all) == 1 ? base : base + '-' + string(size(all.slice(0, i).filter(o, o.?name.orValue('') == '')))),
            'at': dyn(kind[0] + '[' + (unnamed ? string(i) : 'name="' + c.name + '"') + ']'),
            'init': dyn(kind[0] == 'initContainers'),
            'serves': dyn(kind[0] == 'containers' && (size(all) == 1 || size(c.?ports.orValue([])) > 0)),
            'own': dyn(c)}))))).flatten()}
    serving: "${entries.filter(e, e.serves).first().orValue({'name': dyn(''), 'own': dyn({})})}"
    port: ${serving.own.?ports[?0].?containerPort.orValue(8080)}
    queuePort: "${serving.own.?ports[?0].?name.orValue('') == 'h2c' ? 8013 : 8012}"
    writable: ${given.?volumes.orValue([]).filter(v, has(v.emptyDir) || has(v.persistentVolumeClaim) || has(v.ephemeral)).map(v, v.?name.orValue(''))}
    prefix: queue.sidecar.serving.knative.dev/
    percentage: ${string(annotations[?(prefix + 'resource-percentage')].or(annotations[?(prefix + 'resourcePercentage')]).orValue(''))}
    # The range of a share of the serving container's resources.
    ranges:
      requests: {cpu: [25m, 100m], memory: [50Mi, 200Mi]}
      limits: {cpu: [40m, 500m], memory: [200Mi, 500Mi]}

  pods:
  - name: ${name}
    via: Deployment
    workload:
      metadata: {name: "${revision}-deployment", labels: "${pod.metadata.labels}"}
      spec: {revisionHistoryLimit: 0, strategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 0}}}
    count:
      min: ${start}
      max: "${scale[1] > 0 ? optional.of(scale[1]) : optional.none()}"
      surge: "${scale[1] > 0 ? math.greatest(start, 1) : 0}"
    template:
    - metadata:
        labels: {app: "${revision}"}
        annotations: ${annotations.transformMap(key, value, !key.startsWith('autoscaling.knative.dev'), value)}
      spec:
        enableServiceLinks: "${defaults[?'enable-service-links'].orValue('false').lowerAscii() != 'false'}"
        terminationGracePeriodSeconds: "${given.?timeoutSeconds.orValue(0) > 0 ? given.timeoutSeconds : int(defaults[?'revision-timeout-seconds'].orValue('300'))}"
        runtimeClassName: ${optional.ofNonZeroValue(runtimeClass)}
        affinity:
          $if: "!has(given.affinity) && deployment[?'default-affinity-type'].orValue('') != 'none'"
          podAntiAffinity:
            preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector: {matchLabels: {serving.knative.dev/revision: "${revision}"}}
        initContainers: "${optional.ofNonZeroValue(entries.filter(e, e.init).map(e, {'name': e.name}))}"
        containers: "${entries.filter(e, !e.init).map(e, {'name': e.name})}"
    - metadata:
        labels: ${metadata.?labels}
      spec: ${omit(pick(given, takes.pod), ['initContainers'])}
    - metadata:
        labels:
          serving.knative.dev/service: "${object.kind == 'Service' ? optional.of(name) : optional.none()}"
          serving.knative.dev/serviceUID: "${object.kind == 'Service' ? optional.of(uid) : optional.none()}"
          serving.knative.dev/configuration: ${name}
          serving.knative.dev/configurationUID: ${uid}
          serving.knative.dev/configurationGeneration: "1"
          serving.knative.dev/revision: ${revision}
          serving.knative.dev/revisionUID: ${uid}
        annotations:
          kubectl.kubernetes.io/default-container: ${optional.ofNonZeroValue(serving.name)}
    containers:
    - forEach: entries
      name: ${each.name}
      add: "${omit(pick(each.own, takes.container + takes.probes), ['name', 'volumeMounts'] + (each.serves ? ['ports'] : []) + (each.init || each.own.?readinessProbe.?exec.hasValue() ? [] : ['readinessProbe']))}"
      append:
        volumeMounts: "${each.own.?volumeMounts.orValue([]).map(m, each.init || m.?name.orValue('') in writable ? m : merge(m, {'readOnly': true}))}"
      resources:
      - when: "!each.init"
        object: ${defaultsMap}
        paths:
          requests.cpu: data.revision-cpu-request
          requests.memory: data.revision-memory-request
          requests.ephemeral-storage: data.revision-ephemeral-storage-request
          limits.cpu: data.revision-cpu-limit
          limits.memory: data.revision-memory-limit
          limits.ephemeral-storage: data.revision-ephemeral-storage-limit
        note: for every revision
      - path: spec.template.spec.${each.at}.resources
      settings: [{under: "spec.template.spec.${each.at}", merge: key}]
    - forEach: entries.filter(e, !e.init)
      name: ${each.name}
      add:
        terminationMessagePolicy: FallbackToLogsOnError
        lifecycle: {preStop: {httpGet: {path: /wait-for-drain, port: 8022}}}
      append:
        ports: [{$if: each.serves, name: user-port, containerPort: "${port}"}]
        env:
        - {$if: each.serves, name: PORT, value: "${string(port)}"}
        - {name: K_REVISION, value: "${revision}"}
        - {name: K_CONFIGURATION, value: "${name}"}
        - {name: K_SERVICE, value: "${object.kind == 'Service' ? name : ''}"}
    - forEach: entries.filter(e, secure)
      name: ${each.name}
      add:
        securityContext:
          allowPrivilegeEscalation: false
          seccompProfile: {$if: "!given.?securityContext.?seccompProfile.hasValue()", type: RuntimeDefault}
          capabilities:
            $if: "!each.own.?securityContext.?capabilities.hasValue()"
            drop: [ALL]
            add: "${each.own.?ports.orValue([]).exists(p, p.?containerPort.orValue(0) < 1024) ? optional.of(['NET_BIND_SERVICE']) : optional.none()}"
          runAsNonRoot: "${features['secure-pod-defaults'] == 'enabled' && !given.?securityContext.?runAsNonRoot.hasValue() ? optional.of(true) : optional.none()}"
    - name: queue-proxy
      add:
        image: ${deployment[?'queue-sidecar-image'].or(deployment.?queueSidecarImage).orValue('gcr.io/knative-releases/knative.dev/serving/cmd/queue:v' + version)}
        ports:
        - {name: http-autometric, containerPort: 9090}
        - {name: http-usermetric, containerPort: 9091}
        - {name: queue-port, containerPort: "${queuePort}"}
        - {name: https-port, containerPort: 8112}
        readinessProbe:
          httpGet: {port: "${queuePort}", httpHeaders: [{name: K-Network-Probe, value: queue}]}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      resources:
      - value: {requests: {cpu: 25m}}
      - when: features[?'queueproxy.resource-defaults'].orValue('') == 'enabled'
        value: {requests: {memory: 400Mi}, limits: {cpu: "1", memory: 800Mi}}
      - object: ${deploymentMap}
        paths:
          requests.cpu: data.queueSidecarCPURequest
          requests.memory: data.queueSidecarMemoryRequest
          requests.ephemeral-storage: data.queueSidecarEphemeralStorageRequest
          limits.cpu: data.queueSidecarCPULimit
          limits.memory: data.queueSidecarMemoryLimit
          limits.ephemeral-storage: data.queueSidecarEphemeralStorageLimit
        note: for every revision
      - object: ${deploymentMap}
        paths:
          requests.cpu: data.queue-sidecar-cpu-request
          requests.memory: data.queue-sidecar-memory-request
          requests.ephemeral-storage: data.queue-sidecar-ephemeral-storage-request
          limits.cpu: data.queue-sidecar-cpu-limit
          limits.memory: data.queue-sidecar-memory-limit
          limits.ephemeral-storage: data.queue-sidecar-ephemeral-storage-limit
        note: for every revision
      - when: percentage.matches('^[0-9]{0,3}[.]?[0-9]+$')
        value: >-
          ${cel.bind(whole, pod.spec.containers.filter(c, c.name == serving.name).first().?resources.orValue({}),
            ranges.transformMap(list, keys, keys.transformMap(key, range, isQuantity(whole[?list][?key].orValue('')) && milli(whole[list][key]) > 0,
              cel.bind(share, math.greatest(milli(range[0]), math.least(milli(range[1]), int(double(milli(whole[list][key])) * (double(percentage) / 100.0)))),
                key == 'cpu' ? quantity(share) : binaryQuantity(share)))))}
      - paths:
          requests.cpu: spec.template.metadata.annotations["${prefix}cpu-resource-request"]
          requests.memory: spec.template.metadata.annotations["${prefix}memory-resource-request"]
          requests.ephemeral-storage: spec.template.metadata.annotations["${prefix}ephemeral-storage-resource-request"]
          limits.cpu: spec.template.metadata.annotations["${prefix}cpu-resource-limit"]
          limits.memory: spec.template.metadata.annotations["${prefix}memory-resource-limit"]
          limits.ephemeral-storage: spec.template.metadata.annotations["${prefix}ephemeral-storage-resource-limit"]
      settings: [{field: image, object: "${deploymentMap}", path: data.queue-sidecar-image, note: for every revision}]
    # A port of 0, which kubectl get shows, stands for the container's.
    patch:
      $if: serving.own.?livenessProbe.hasValue()
      spec:
        containers:
        - name: ${serving.name}
          livenessProbe: >-
            ${pick(serving.own.livenessProbe, ['httpGet', 'tcpSocket'])
              .transformMap(kind, handler, handler.?port.orValue(0) == 0 || type(handler.port) == string, {'port': port})}
    # A field that is in use shows that its flag is on, when config-features is not there to tell.
    settings:
    - field: tolerations
      when: "'tolerations' in closed && !(featuresMap == null && has(given.tolerations))"
      note: Knative takes tolerations only once ${gates.tolerations} is enabled in ConfigMap config-features
    - field: nodeSelector
      when: "'nodeSelector' in closed && !(featuresMap == null && has(given.nodeSelector))"
      note: Knative takes a node selector only once ${gates.nodeSelector} is enabled in ConfigMap config-features
    - field: affinity
      when: "'affinity' in closed && !(featuresMap == null && has(given.affinity))"
      note: Knative takes affinity only once ${gates.affinity} is enabled in ConfigMap config-features
    - under: spec.template.spec
    - field: securityContext
      when: "'securityContext' in closed && !(featuresMap == null && has(given.securityContext))"
      note: Knative takes a pod's security context only once ${gates.securityContext} is enabled in ConfigMap config-features
    - {fields: [securityContext, imagePullSecrets], under: spec.template.spec}
    - {fields: [labels, annotations], under: spec.template.metadata}
    approximate:
    - metadata.labels.app
    - metadata.labels["serving.knative.dev/revision"]
    - metadata.labels["serving.knative.dev/configurationGeneration"]
    - metadata.labels["serving.knative.dev/serviceUID"]
    - metadata.labels["serving.knative.dev/configurationUID"]
    - metadata.labels["serving.knative.dev/revisionUID"]
    - >-
      ${entries.filter(e, !e.init && !e.own.?image.orValue('').contains('@')).map(e, 'spec.containers[name="' + e.name + '"].image')}
    - spec.containers[queue-proxy].image
    - spec.containers[queue-proxy].env
    - spec.containers[queue-proxy].readinessProbe
    notes:
    - when: entries.all(e, e.init)
      severity: error
      message: Knative refuses a revision without a container
      path: spec.template.spec.containers
    - when: featuresMap != null && size(blocked) > 0
      severity: error
      message: Knative refuses ${blocked.join(', ')} in a revision, because ConfigMap config-features does not enable ${blocked.map(field, gates[field]).join(', ')}
      path: spec.template.spec.${blocked[0]}
    - when: featuresMap == null && size(blocked) > 0
      severity: assumption
      message: ConfigMap config-features is assumed to enable ${blocked.map(field, gates[field]).join(', ')}, which Knative does not by default; add it to the rules
    - when: featuresMap != null && size(lacking) > 0
      severity: error
      message: Knative refuses the revision, because ConfigMap config-features does not enable ${lacking.join(', ')}
      path: spec.template.spec
    - when: featuresMap == null && size(lacking) > 0
      severity: assumption
      message: ConfigMap config-features is assumed to enable ${lacking.join(', ')}, which Knative does not by default; add it to the rules
    - when: size(refused) > 0
      severity: error
      message: >-
        Knative refuses ${refused.join(', ')} in a revision, and has no feature flag for ${size(refused) > 1 ? 'them' : 'it'}
      path: spec.template.spec.${refused[0]}
    - when: size(pruned) > 0
      severity: warning
      message: >-
        Knative's CRD has no ${pruned.join(', ')}, so the API server drops ${size(pruned) > 1 ? 'them' : 'it'}, or refuses the ${object.kind} under strict validation
      path: spec.template.spec.${pruned[0]}
    - when: ports > 1 || ports == 0 && size(given.?containers.orValue([])) > 1
      severity: error
      message: Knative refuses a revision whose containers declare ${ports} ports; give one port to the container that serves
      path: spec.template.spec.containers
    - when: size(unmounted) > 0
      severity: error
      message: Knative refuses volume ${unmounted[0]}, because no container mounts it
      path: spec.template.spec.volumes
    - when: deploymentMap == null
      severity: assumption
      message: Knative Serving is assumed to give queue-proxy its default resources; add ConfigMap config-deployment to the rules
