apiVersion: podtailor.dev/v1alpha1
kind: PodProducer
metadata:
  name: envoy-gateway
spec:
  title: Envoy Gateway
  owners:
  - {group: gateway.networking.k8s.io, kind: Gateway}
  when: "class.?controllerName.orValue(ownRef.?kind.orValue('') == 'EnvoyProxy' ? controller : '') == controller"
  evidence:
    repository: github.com/envoyproxy/gateway
    files:
    - api/v1alpha1/kubernetes_helpers.go
    - internal/gatewayapi/envoyproxy_merge.go
    - internal/infrastructure/kubernetes/proxy/resource.go
    - internal/infrastructure/kubernetes/proxy/resource_provider.go
    read: [1.9.0]
    limits:
    - A Gateway is taken for Envoy's only if its GatewayClass is given, or it refers to an EnvoyProxy.
    - The default image of Envoy is that of 1.9.0. The rate limit service is not predicted.
  version:
    assume: 1.9.0
  operator:
    images: [envoyproxy/gateway, envoyproxy/gateway-dev]
    labels: [{control-plane: envoy-gateway}]
    container: envoy-gateway
  reads:
    kinds: [{group: gateway.networking.k8s.io, kind: GatewayClass}, {group: gateway.envoyproxy.io, kind: EnvoyProxy}]
    configMaps: [envoy-gateway-config]

  variables:
    name: ${object.metadata.name}
    spec: ${object.?spec.orValue({})}
    className: ${spec.?gatewayClassName.orValue('')}
    config: ${fromYAML(lookup('', 'ConfigMap', operator.namespace, 'envoy-gateway-config').?data[?'envoy-gateway.yaml'].orValue('{}')).orValue({})}
    controller: ${config.?gateway.?controllerName.orValue('gateway.envoyproxy.io/gatewayclass-controller')}
    class: ${lookup('gateway.networking.k8s.io', 'GatewayClass', '', className).?spec.orValue({})}
    ownRef: ${spec.?infrastructure.?parametersRef.orValue({})}
    ownProxy: ${lookup('gateway.envoyproxy.io', 'EnvoyProxy', object.metadata.namespace, ownRef.?name.orValue(''))}
    classProxy: >-
      ${lookup('gateway.envoyproxy.io', 'EnvoyProxy', class.?parametersRef.?namespace.orValue(''), class.?parametersRef.?name.orValue(''))}
    holder: "${ownProxy != null ? ownProxy : classProxy}"
    missing: "${has(ownRef.name) ? (ownProxy == null ? ownRef.name : '') : classProxy == null ? class.?parametersRef.?name.orValue('') : ''}"
    # The configuration's defaults, the class's EnvoyProxy and the Gateway's. Each replaces those before it, unless it asks to be merged.
    levels: ["${config.?envoyProxy.orValue({})}", "${classProxy == null ? [] : [classProxy.?spec.orValue({})]}", "${ownProxy == null ? [] : [ownProxy.?spec.orValue({})]}"]
    merges: ${levels.map(l, l.?mergeType.orValue('Replace') != 'Replace')}
    proxy: >-
      ${size(levels) == 1 || !merges[size(levels) - 1] ? levels[size(levels) - 1] :
        size(levels) == 2 ? merge(levels[0], levels[1]) : merge(merge(merges[1] ? levels[0] : {}, levels[1]), levels[2])}
    provider: ${proxy.?provider.?kubernetes.orValue({})}
    daemon: ${has(provider.envoyDaemonSet)}
    key: "${daemon ? 'envoyDaemonSet' : 'envoyDeployment'}"
    at: spec.provider.kubernetes.${key}
    given: ${provider[?key].orValue({})}
    own: ${given.?container.orValue({})}
    patched: ${given.?patch.?value.orValue({})}
    patchAt: ${at}.patch.value.spec.template.spec
    patchContainers: ${patched.?spec.?template.?spec.?containers.orValue([]).filter(c, has(c.name))}
    beside: ${config.?provider.?kubernetes.?deploy.?type.orValue('') == 'GatewayNamespace'}
    shared: ${classProxy != null && classProxy.?spec.?mergeGateways.orValue(false)}
    workload: "${given.?name.orValue(beside ? name : shared ? 'envoy-' + className : 'envoy-' + object.metadata.namespace + '-' + name)}"
    labels:
      app.kubernetes.io/name: envoy
      app.kubernetes.io/component: proxy
      app.kubernetes.io/managed-by: envoy-gateway
      gateway.envoyproxy.io/owning-gateway-name: "${shared ? null : dyn(name)}"
      gateway.envoyproxy.io/owning-gateway-namespace: "${shared ? null : dyn(object.metadata.namespace)}"
      gateway.envoyproxy.io/owning-gatewayclass: "${shared ? dyn(className) : null}"
    context: >-
      ${own.?securityContext.orValue({'allowPrivilegeEscalation': false, 'capabilities': {'drop': ['ALL']}, 'privileged': false,
        'runAsNonRoot': true, 'runAsUser': 65532, 'runAsGroup': 65532, 'seccompProfile': {'type': 'RuntimeDefault'}})}
    noProxy: it is set in an EnvoyProxy that the Gateway or its class refers to

  notes:
  - when: missing != ''
    severity: undecided
    message: the pods of Gateway ${name} follow EnvoyProxy ${missing}, which is not among the inputs or rules
    hint: add it
  - when: given.?patch.?type.orValue('') == 'JSONMerge' && size(patchContainers) > 0
    severity: undecided
    message: the JSON merge patch of the EnvoyProxy replaces all containers, which podtailor does not follow
  - when: "!operator.found && !beside"
    severity: assumption
    message: Envoy Gateway is assumed to run in namespace envoy-gateway-system, where it puts the proxies; add its Deployment to the rules

  pods:
  - name: ${workload}
    via: "${daemon ? 'DaemonSet' : 'Deployment'}"
    workload:
    - metadata: &infrastructure {labels: "${spec.?infrastructure.?labels}", annotations: "${spec.?infrastructure.?annotations.orValue({})}"}
    - metadata: {labels: "${labels}"}
    - metadata: ${pick(patched.?metadata.orValue({}), ['labels', 'annotations'])}
    count:
      min: "${provider.?envoyHpa.optMap(hpa, hpa.?minReplicas.orValue(1)).orValue(given.?replicas.orValue(1))}"
      max: "${daemon ? optional.none() : provider.?envoyHpa.?maxReplicas.or(optional.of(given.?replicas.orValue(1)))}"
      surge: "${daemon || given.?strategy.?type.orValue('') == 'Recreate' ? dyn(0) : given.?strategy.?rollingUpdate.?maxSurge.orValue('25%')}"
      # Merged Gateways share their pods.
      standsIn: >-
        ${shared && objects('gateway.networking.k8s.io', 'Gateway', '').filter(g, g.?spec.?gatewayClassName.orValue('') == className)
          .first().optMap(g, g.metadata.name != name || g.metadata.namespace != object.metadata.namespace).orValue(false)}
    template:
    - metadata: *infrastructure
    - metadata: ${pick(given.?pod.orValue({}), ['labels', 'annotations'])}
      spec: >-
        ${pick(given.?pod.orValue({}), ['affinity', 'imagePullSecrets', 'nodeSelector', 'priorityClassName', 'securityContext', 'tolerations',
          'topologySpreadConstraints', 'volumes'])}
    - metadata:
        namespace: "${beside ? object.metadata.namespace : operator.found ? operator.namespace : 'envoy-gateway-system'}"
        labels: ${labels}
      spec:
        automountServiceAccountToken: false
        serviceAccountName: ${provider.?envoyServiceAccount.?name.orValue(workload)}
        initContainers: "${daemon ? optional.none() : given.?initContainers}"
        volumes: [{name: certs, secret: {secretName: envoy}}, {name: sds, configMap: {name: "${workload}"}}]
    containers:
    - name: envoy
      add:
        image: ${own.?imageRepository.optMap(r, r + ':distroless-v1.39.0').or(own.?image).orValue('docker.io/envoyproxy/envoy:distroless-v1.39.0')}
        imagePullPolicy: IfNotPresent
        env: ${own.?env}
        ports: [{name: readiness, containerPort: 19003}]
        securityContext: ${context}
        startupProbe: {httpGet: &ready {path: /ready, port: 19003}, failureThreshold: 30}
        readinessProbe: {httpGet: *ready, periodSeconds: 5, failureThreshold: 1}
        livenessProbe: {httpGet: *ready}
      resources:
      - value: "${has(own.resources) ? own.resources : {'requests': {'cpu': '100m', 'memory': '512Mi'}}}"
        when: "holder == null || !holder.?spec.?provider.?kubernetes[?key].?container.?resources.hasValue()"
      - {object: "${holder}", path: "${at}.container.resources", merge: block, requires: &typed {spec.provider.type: Kubernetes}}
      - {when: "patchContainers.exists(c, c.name == 'envoy' && has(c.resources))", object: "${holder}", path: "${patchAt}.containers[envoy].resources"}
      settings:
      - {when: "!has(own.imageRepository)", field: image, object: "${holder}", under: "${at}.container", requires: *typed}
      - &context {field: securityContext, object: "${holder}", under: "${at}.container", requires: *typed, note: shared by envoy and shutdown-manager}
      note: ${noProxy}
    - name: shutdown-manager
      add:
        image: ${config.?provider.?kubernetes.?shutdownManager.?image.orValue('docker.io/envoyproxy/gateway:v' + version)}
        imagePullPolicy: IfNotPresent
        securityContext: ${context}
        startupProbe: {httpGet: &healthy {path: /healthz, port: 19002}, failureThreshold: 30}
        readinessProbe: {httpGet: *healthy}
        livenessProbe: {httpGet: *healthy}
      resources:
      - value: {requests: {cpu: 10m, memory: 32Mi}}
      - {object: "${holder}", path: "${patchAt}.containers[shutdown-manager].resources", requires: *typed}
      settings: [*context, {field: image, object: "${holder}", under: "${patchAt}.containers[shutdown-manager]", requires: *typed}]
      note: ${noProxy}
    - forEach: given.?initContainers.orValue([]).filter(c, has(c.name))
      name: ${each.name}
      resources: [{object: "${holder}", path: '${at}.initContainers[name="${each.name}"].resources'}]
      settings: [{object: "${holder}", under: '${at}.initContainers[name="${each.name}"]'}]
    - forEach: patchContainers.filter(c, !(c.name in ['envoy', 'shutdown-manager']))
      name: ${each.name}
      resources: [{object: "${holder}", path: '${patchAt}.containers[name="${each.name}"].resources'}]
      settings: [{object: "${holder}", under: '${patchAt}.containers[name="${each.name}"]'}]
    patch: ${patched.?spec.?template}
    settings:
    - object: ${holder}
      under: ${at}.pod
      fields: [tolerations, nodeSelector, affinity, securityContext, imagePullSecrets, labels, annotations]
      requires: *typed
    - {note: "${noProxy}"}
    approximate:
    - spec.containers[envoy].args
    - spec.containers[envoy].env
    - spec.containers[shutdown-manager].args
    - "${has(own.image) ? '' : 'spec.containers[envoy].image'}"
