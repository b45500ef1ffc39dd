apiVersion: podtailor.dev/v1alpha1
kind: PodProducer
metadata:
  name: istio-gateway
spec:
  title: Istio's gateway controller
  owners:
  - {group: gateway.networking.k8s.io, kind: Gateway}
  when: controller in ['istio.io/gateway-controller', 'istio.io/mesh-controller']
  evidence:
    repository: github.com/istio/istio
    files:
    - manifests/charts/istio-control/istio-discovery/files/kube-gateway.yaml
    - manifests/charts/istio-control/istio-discovery/files/waypoint.yaml
    - pilot/pkg/config/kube/gatewaycommon/deploymentcontroller.go
    read: [1.30.3]
    confirmed: [1.30.3]
    limits:
    - Custom gateway templates, east-west gateways and OpenShift's user ranges are not followed.
  version:
    assume: 1.30.3
  operator:
    images: [istio/pilot, release/pilot, istio-release/pilot]
    labels: [{app: istiod}]
    container: discovery
  reads:
    kinds: [{group: gateway.networking.k8s.io, kind: GatewayClass}]
    configMaps: [istio-*]

  variables:
    name: ${object.metadata.name}
    spec: ${object.?spec.orValue({})}
    className: ${spec.?gatewayClassName.orValue('')}
    controller: >-
      ${lookup('gateway.networking.k8s.io', 'GatewayClass', '', className).?spec.?controllerName
        .or({'istio': 'istio.io/gateway-controller', 'istio-waypoint': 'istio.io/mesh-controller'}[?className]).orValue('')}
    waypoint: ${controller == 'istio.io/mesh-controller'}
    # With the address of a Service, the user deploys the pods.
    managed: >-
      ${cel.bind(given, spec.?addresses.orValue([]), size(given) == 0 || size(given) == 1 && given[0].?type.orValue('IPAddress') == 'IPAddress')}
    revision: ${operator.?object.?metadata.?labels[?'istio.io/rev'].orValue('default')}
    values: >-
      ${fromJSON(lookup('', 'ConfigMap', operator.namespace, 'istio-sidecar-injector' + (revision == 'default' ? '' : '-' + revision)).?data.?values.orValue('')).orValue({})}
    global: ${values.?global.orValue({})}
    seccomp: ${optional.ofNonZeroValue(values.?gateways.?seccompProfile.orValue({}))}
    annotations: ${object.metadata.?annotations.orValue({})}
    workload: "${annotations[?'gateway.istio.io/name-override'].orValue(waypoint ? name : name + '-' + className)}"
    variant: ${annotations[?'sidecar.istio.io/proxyImageType'].or(global.?variant).orValue('')}
    tag: >-
      ${cel.bind(plain, string(global.?tag.orValue(version)),
        variant == '' ? plain : regex.replace(plain, '-(distroless|debug)$', '') + (variant == 'default' ? '' : '-' + variant))}
    image: >-
      ${cel.bind(own, annotations[?'sidecar.istio.io/proxyImage'].or(global.?proxy.?image).orValue(''), own.contains('/') ? own :
        global.?hub.orValue(version.atLeast('1.30.0') ? 'registry.istio.io/release' : 'docker.io/istio') + '/' + global.?proxy.?image.orValue('proxyv2') + ':' + tag)}
    refName: ${spec.?infrastructure.?parametersRef.?name.orValue('')}
    own: ${lookup('', 'ConfigMap', object.metadata.namespace, refName)}
    ofClass: >-
      ${objects('', 'ConfigMap', operator.namespace).filter(m, m.metadata.?labels[?'gateway.istio.io/defaults-for-class'].orValue('') == className).first()}
    holders: ["${ofClass}", "${own}"]
    overlays: ${holders.map(m, fromYAML(m.?data.?deployment.orValue('{}')).orValue({}))}
    scalers: ${holders.filter(m, m.?data.?horizontalPodAutoscaler.hasValue()).map(m, fromYAML(m.data.horizontalPodAutoscaler).?spec.orValue({}))}
    replicas: ${overlays.filter(o, o.?spec.?replicas.hasValue()).last().?spec.?replicas.orValue(1)}
    holder: ${holders.last()}
    cure: it is set under deployment in a ConfigMap that spec.infrastructure.parametersRef names

  notes:
  - when: managed && refName != '' && own == null
    severity: undecided
    message: the pods of Gateway ${name} follow ConfigMap ${refName}, which is not among the inputs or rules
    hint: add it
    path: spec.infrastructure.parametersRef
  - when: >-
      managed && holders.exists(m, regex.extractAll(m.?data.?deployment.orValue(''), '([$]patch|[A-Za-z-]+"?: *null)')
        .exists(found, !found.matches('^(requests|limits|cpu|memory|ephemeral-storage|creationTimestamp)')))
    severity: undecided
    message: a ConfigMap of Gateway ${name} removes or replaces a field of the Deployment, which podtailor follows only for requests and limits
  - when: managed && size(values) == 0
    severity: assumption
    message: Istio is assumed to have its default values; add the ConfigMap istio-sidecar-injector to the rules

  pods:
  - name: ${workload}
    when: managed
    via: Deployment
    workload:
    - &inherited
      metadata:
        labels: ${spec.?infrastructure.?labels.or(object.metadata.?labels)}
        annotations: ${omit(spec.?infrastructure.?annotations.orValue(annotations), ['kubectl.kubernetes.io/last-applied-configuration'])}
    - &ownLabels
      metadata:
        labels:
          gateway.networking.k8s.io/gateway-name: ${name}
          gateway.istio.io/managed: ${controller.replace('/', '-')}
    - "${overlays.map(o, {'metadata': pick(o.?metadata.orValue({}), ['labels', 'annotations'])})}"
    count:
      min: ${scalers.last().optMap(s, s.?minReplicas.orValue(1)).orValue(replicas)}
      max: ${scalers.last().?maxReplicas.orValue(replicas)}
      surge: 25%
    template:
    - metadata:
        labels: {sidecar.istio.io/inject: "false", service.istio.io/canonical-name: "${workload}", service.istio.io/canonical-revision: latest}
    - *inherited
    - *ownLabels
    - spec:
        serviceAccountName: ${annotations[?'gateway.istio.io/service-account'].orValue(workload)}
        securityContext:
          $if: "!waypoint && size(values.?gateways.?securityContext.orValue({})) == 0"
          sysctls: [{name: net.ipv4.ip_unprivileged_port_start, value: "0"}]
          seccompProfile: ${seccomp}
        volumes: [{name: istio-envoy, emptyDir: {medium: Memory}}, {name: istiod-ca-cert, configMap: {name: istio-ca-root-cert}}]
    - spec: >-
        ${waypoint ? pick(global.?waypoint.orValue({}), ['affinity', 'nodeSelector', 'tolerations', 'topologySpreadConstraints']) :
          {?'securityContext': values.?gateways.?securityContext}}
    containers:
    - name: istio-proxy
      add:
        image: ${image}
        ports: [{name: status-port, containerPort: 15021}, {name: http-envoy-prom, containerPort: 15090}]
        securityContext:
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          runAsUser: 1337
          runAsGroup: 1337
          seccompProfile: "${waypoint ? seccomp : null}"
        startupProbe: {httpGet: &ready {path: /healthz/ready, port: 15021}, initialDelaySeconds: 1, periodSeconds: 1, failureThreshold: 30}
        readinessProbe: {httpGet: *ready, periodSeconds: 15, failureThreshold: 4}
      resources:
      - value: >-
          ${size(values) > 0 ? global[?(waypoint ? 'waypoint' : 'proxy')].?resources.orValue({}) :
            {'requests': {'cpu': '100m', 'memory': '128Mi'}, 'limits': {'cpu': '2', 'memory': '1Gi'}}}
      - {object: "${ofClass}", path: data.deployment, encoding: yaml, inside: &size "spec.template.spec.containers[istio-proxy].resources", removedBy: "null", note: for every Gateway of its class}
      - {object: "${own}", path: data.deployment, encoding: yaml, inside: *size, removedBy: "null"}
      settings:
      - {field: securityContext, merge: key, object: "${holder}", path: data.deployment, encoding: yaml, inside: "spec.template.spec.containers[istio-proxy].securityContext"}
      - {field: image, path: 'metadata.annotations["sidecar.istio.io/proxyImage"]'}
      - {field: securityContext, note: "${cure}"}
      note: ${cure}
    - forEach: overlays.last().?spec.?template.?spec.?containers.orValue([]).filter(c, c.?name.orValue('istio-proxy') != 'istio-proxy')
      name: ${each.name}
      resources:
      - value: ${overlays.map(o, o.?spec.?template.?spec.?containers.orValue([])).flatten().filter(c, c.?name == each.?name).first().?resources}
      - {<<: &overlay {object: "${holder}", path: data.deployment, encoding: yaml}, inside: 'spec.template.spec.containers[name="${each.name}"].resources', removedBy: "null"}
      settings:
      - {<<: *overlay, field: securityContext, inside: 'spec.template.spec.containers[name="${each.name}"].securityContext'}
      - {<<: *overlay, field: image, inside: 'spec.template.spec.containers[name="${each.name}"].image'}
    patch: ["${overlays.map(o, o.?spec.?template.orValue({}))}"]
    settings:
    - {field: tolerations, object: "${holder}", path: data.deployment, encoding: yaml, inside: spec.template.spec.tolerations}
    - {field: nodeSelector, object: "${holder}", path: data.deployment, encoding: yaml, inside: spec.template.spec.nodeSelector}
    - {field: affinity, object: "${holder}", path: data.deployment, encoding: yaml, inside: spec.template.spec.affinity}
    - {field: securityContext, merge: key, object: "${holder}", path: data.deployment, encoding: yaml, inside: spec.template.spec.securityContext}
    - {fields: [tolerations, nodeSelector, affinity, securityContext], note: "${cure}"}
    approximate: ["spec.containers[istio-proxy].args", "spec.containers[istio-proxy].env"]
