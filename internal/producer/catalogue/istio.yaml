apiVersion: podtailor.dev/v1alpha1
kind: PodProducer
metadata:
  name: istio
spec:
  title: the Istio injector
  webhook:
    configuration: istio-sidecar-injector
    keys: [istio-injection, istio.io/rev, sidecar.istio.io/*, inject.istio.io/templates]
    orWebhook: auto.sidecar-injector.istio.io
    when: "!skipped && (selected || hoping) && allowed"
  evidence:
    repository: github.com/istio/istio
    files:
    - manifests/charts/istio-control/istio-discovery/files/injection-template.yaml
    - manifests/charts/istio-control/istio-discovery/files/gateway-injection-template.yaml
    - manifests/charts/istio-control/istio-discovery/templates/mutatingwebhook.yaml
    - pkg/kube/inject/inject.go
    - pkg/kube/inject/validate.go
    - pkg/kube/inject/webhook.go
    read: [1.30.3]
    confirmed: [1.30.3]
    limits:
    - A pod that uses a custom injection template is undecided.
    - enableNamespacesByDefault is seen only when Istio's MutatingWebhookConfiguration is among the rules.
    - The rewriting of the application's probes and Prometheus annotations is left out, as are OpenShift's user ranges.
    - A pod that was injected before is taken as it is.
    - The fields of proxy.istio.io/config are not validated, and ProxyConfig resources, which can choose the image's variant, are not read.
    - Whether the proxy is a native sidecar follows the cluster's version; Istio asks that of every node.
  version:
    assume: 1.30.3
  operator:
    images: [istio/pilot, release/pilot, istio-release/pilot]
    labels: [{app: istiod}]
    container: discovery
    # A revision without a ConfigMap is a tag, which may stand for any istiod.
    when: >-
      ownRevision == revision ||
      !lookup('', 'ConfigMap', '', revision == 'default' ? 'istio-sidecar-injector' : 'istio-sidecar-injector-' + revision).hasValue()
  reads:
    env: [ENABLE_NATIVE_SIDECARS]
    configMaps: [istio, istio-*]

  variables:
    prefix: sidecar.istio.io/
    labels: ${object.metadata.?labels.orValue({})}
    annotations: ${object.metadata.?annotations.orValue({})}
    namespaceLabels: ${namespaceObject.metadata.?labels.orValue({})}
    given: ${annotations.transformMapEntry(key, value, key.startsWith(prefix), {key.substring(size(prefix)):value})}
    choice: ${labels[?'sidecar.istio.io/inject'].or(given.?inject).orValue('')}
    skipped: >-
      ${choice == 'false' || object.spec.?hostNetwork.orValue(false) || 'status' in given ||
        namespaceObject.metadata.name in ['kube-system', 'kube-public', 'kube-node-lease', 'local-path-storage']}
    selected: >-
      ${'istio-injection' in namespaceLabels ? namespaceLabels['istio-injection'] == 'enabled' :
        'istio.io/rev' in namespaceLabels || 'istio.io/rev' in labels || labels[?'sidecar.istio.io/inject'].orValue('') == 'true' ||
        byDefault && has(namespaceObject.kind)}
    # enableNamespacesByDefault adds a webhook for the pods and namespaces that say nothing.
    byDefault: >-
      ${objects('admissionregistration.k8s.io', 'MutatingWebhookConfiguration', '').exists(c, c.?webhooks.orValue([]).exists(w,
        w.?name.orValue('') == 'auto.sidecar-injector.istio.io' &&
        selects(w.?namespaceSelector.orValue({}), namespaceLabels) && selects(w.?objectSelector.orValue({}), labels)))}
    sizes: ${pick(given, ['proxyCPU', 'proxyMemory', 'proxyCPULimit', 'proxyMemoryLimit'])}
    # The pod expects a proxy, but only its namespace could say that it gets one.
    hoping: ${!selected && !has(namespaceObject.kind) && (choice == 'true' || size(sizes) > 0 || byDefault)}
    allowed: >-
      ${choice == 'true' ||
        !injector.?neverInjectSelector.orValue([]).exists(s, size(s) > 0 && selects(s, labels)) &&
        (proxy.?autoInject.orValue('enabled') == 'enabled' || injector.?alwaysInjectSelector.orValue([]).exists(s, size(s) > 0 && selects(s, labels)))}

    revision: "${'istio-injection' in namespaceLabels ? 'default' : namespaceLabels[?'istio.io/rev'].or(labels[?'istio.io/rev']).orValue('default')}"
    ownRevision: "${operator.found ? operator.object.metadata.?labels[?'istio.io/rev'].orValue('default') : revision}"
    values: >-
      ${fromJSON(lookup('', 'ConfigMap', operator.namespace, ownRevision == 'default' ? 'istio-sidecar-injector' : 'istio-sidecar-injector-' + ownRevision)
        .?data.?values.orValue('')).orValue({})}
    global: ${values.?global.orValue({})}
    proxy: ${global.?proxy.orValue({})}
    injector: ${values.?sidecarInjectorWebhook.orValue({})}
    proxyConfig: >-
      ${merge(
        fromYAML(lookup('', 'ConfigMap', operator.namespace, ownRevision == 'default' ? 'istio' : 'istio' + '-' + ownRevision)
          .?data.?mesh.orValue('')).?defaultConfig.orValue({}),
        fromYAML(annotations[?'proxy.istio.io/config'].orValue('')).orValue({}))}

    templates: >-
      ${'inject.istio.io/templates' in annotations ? annotations['inject.istio.io/templates'].split(',').map(name, name.trim()) :
        size(injector.?defaultTemplates.orValue([])) > 0 ? injector.defaultTemplates : ['sidecar']}
    custom: ${templates.filter(name, !(name in ['sidecar', 'gateway']) || name in injector.?templates.orValue({}))}
    asSidecar: ${selected && 'sidecar' in templates}
    asGateway: ${selected && 'gateway' in templates && !asSidecar}

    cni: ${values.?pilot.?cni.?enabled.orValue(false) || values.?istio_cni.?enabled.orValue(false)}
    mode: ${given.?interceptionMode.or(proxyConfig.?interceptionMode).orValue('REDIRECT')}
    traces: ${proxyConfig.?proxyMetadata.?IPTABLES_TRACE_LOGGING.orValue('') == 'true'}
    capabilities: >-
      ${traces ? ['NET_ADMIN'] : (mode == 'TPROXY' ? ['NET_ADMIN'] : []) +
        (string(given.?capNetBindService.or(proxy.?capNetBindService).orValue('')) == 'true' ? ['NET_BIND_SERVICE'] : [])}
    privileged: ${proxy.?privileged.orValue(false)}
    seccomp: ${optional.ofNonZeroValue(proxy.?seccompProfile.orValue({}))}
    nativeMode: "${operator.env.?ENABLE_NATIVE_SIDECARS.orValue(version.atLeast('1.27.0') ? 'auto' : 'false')}"
    native: >-
      ${given.?nativeSidecar.orValue('') != '' ? given.nativeSidecar != 'false' :
        nativeMode == 'true' || nativeMode == 'auto' && kubeVersion.atLeast('1.33.0')}
    first: "${cni ? 'istio-validation' : 'istio-init'}"

    hub: >-
      ${global.?hub.orValue(operator.image.contains('/') ? operator.image.substring(0, operator.image.lastIndexOf('/')) :
        version.atLeast('1.30.0') ? 'registry.istio.io/release' : 'docker.io/istio')}
    variant: ${given.?proxyImageType.or(proxyConfig.?image.?imageType).or(global.?variant).orValue('')}
    tag: >-
      ${cel.bind(plain, string(global.?tag.orValue(version)),
        variant == '' ? plain : regex.replace(plain, '-(distroless|debug)$', '') + (variant == 'default' ? '' : '-' + variant))}
    stockImage: ${hub}/${proxy.?image.orValue('proxyv2')}:${tag}
    image: "${cel.bind(name, given.?proxyImage.or(proxy.?image).orValue(''), name.contains('/') ? name : stockImage)}"
    initImage: "${cel.bind(name, given.?proxyImage.or(global.?proxy_init.?image).orValue(''), name.contains('/') ? name : stockImage)}"
    pullPolicy: ${optional.ofNonZeroValue(global.?imagePullPolicy.orValue(''))}

    # The pod's own containers of Istio's names are laid over Istio's.
    ownList: >-
      ${['initContainers', 'containers'].transformMapEntry(i, key,
        object.spec[?key].orValue([]).filter(c, c.name in ['istio-proxy', first]).transformMapEntry(j, c, {c.name: key}))}
    own: >-
      ${ownList.transformMap(name, key, cel.bind(c, object.spec[key].filter(c, c.name == name)[0],
        omit(c, c.?image.orValue('') == 'auto' ? ['image'] : [])))}
    faulty: ${sizes.filter(key, !isQuantity(sizes[key])).sort()}
    # Each is a JSON list, or a map by name. An element's own name wins.
    extras: >-
      ${['userVolume', 'userVolumeMount'].transformMapEntry(i, key, {key: !asSidecar ? [] :
        fromJSON(given[?key].orValue('')).orValue({}).transformList(name, fields, merge({'name': string(dyn(name))}, fields))})}

    byte: (25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])
    range: (${byte}([.]${byte}){3}/(3[0-2]|[12]?[0-9])|[0-9a-fA-F]*:[0-9a-fA-F:.]+/[0-9]{1,3})
    port: \s*0*([0-9]{1,4}|[1-5][0-9]{4}|6[0-4][0-9]{3}|65[0-4][0-9]{2}|655[0-2][0-9]|6553[0-5])\s*
    ranges: {pattern: "(${range}(,${range})*)?", words: "a list of ranges such as 10.0.0.1/32,10.1.0.0/16, without spaces"}
    ports: {pattern: '\s*|${port}(,${port})*', words: "a list of single ports such as 5432,6379"}
    forms:
      sidecar.istio.io/interceptionMode: {pattern: REDIRECT|TPROXY|NONE, words: "REDIRECT, TPROXY or NONE"}
      status.sidecar.istio.io/port: {pattern: "${port}", words: a port}
      traffic.sidecar.istio.io/excludeInboundPorts: ${ports}
      traffic.sidecar.istio.io/excludeOutboundIPRanges: ${ranges}
      traffic.sidecar.istio.io/excludeOutboundPorts: ${ports}
      traffic.sidecar.istio.io/includeInboundPorts: {pattern: "[*]|${ports.pattern}", words: "* or ${ports.words}"}
      traffic.sidecar.istio.io/includeOutboundIPRanges: {pattern: "[*]|${ranges.pattern}", words: "* or ${ranges.words}"}
    # Each annotation that Istio cannot read, with what it must be.
    unreadable: >-
      ${faulty.map(key, [prefix + key, 'a quantity']) +
        annotations.filter(key, key.contains('sidecar.istio.io/') && key in forms && !annotations[key].matches('^(' + forms[key].pattern + ')$'))
          .sort().map(key, [key, forms[key].words]) +
        ['userVolume', 'userVolumeMount'].filter(key, asSidecar && key in given && !fromJSON(given[key]).hasValue()).map(key, [prefix + key, 'JSON']) +
        ['proxy.istio.io/config'].filter(key, annotations[?key].orValue('').matches('(?m)^\\s*[^-#\\s]') && !fromYAML(annotations[key]).hasValue())
          .map(key, [key, 'YAML'])}

    common:
      name: istio-proxy
      image: ${image}
      imagePullPolicy: ${pullPolicy}
      ports: [{name: http-envoy-prom, containerPort: 15090, protocol: TCP}]
      env:
      - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
      - {name: POD_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
      readinessProbe:
        $if: probed || asGateway
        httpGet: {path: /healthz/ready, port: 15021}
        initialDelaySeconds: ${int(annotations[?'readiness.status.sidecar.istio.io/initialDelaySeconds'].or(proxy.?readinessInitialDelaySeconds).orValue(0))}
        periodSeconds: ${int(annotations[?'readiness.status.sidecar.istio.io/periodSeconds'].or(proxy.?readinessPeriodSeconds).orValue(15))}
        failureThreshold: ${int(annotations[?'readiness.status.sidecar.istio.io/failureThreshold'].or(proxy.?readinessFailureThreshold).orValue(4))}
        timeoutSeconds: 3
      volumeMounts:
      - {name: workload-socket, mountPath: /var/run/secrets/workload-spiffe-uds}
      - {name: credential-socket, mountPath: /var/run/secrets/credential-uds}
      - {name: workload-certs, mountPath: /var/run/secrets/workload-spiffe-credentials}
      - {name: istiod-ca-cert, mountPath: /var/run/secrets/istio}
      - {$if: asSidecar, name: istio-ca-crl, mountPath: /var/run/secrets/istio/crl}
      - {name: istio-data, mountPath: /var/lib/istio/data}
      - {name: istio-envoy, mountPath: /etc/istio/proxy}
      - {name: istio-token, mountPath: /var/run/secrets/tokens}
      - {name: istio-podinfo, mountPath: /etc/istio/pod}
      # Istio reads keys in any case, and readonly is a common spelling.
      - "${extras.userVolumeMount.map(mount, mount.transformMapEntry(key, value, {key == 'readonly' ? 'readOnly' : key: value}))}"
    probed: ${string(annotations[?'status.sidecar.istio.io/port'].or(proxy.?statusPort).orValue(15020)) != '0'}
    holds: ${!native && (proxyConfig.?holdApplicationUntilProxyStarts.orValue(false) || proxy.?holdApplicationUntilProxyStarts.orValue(false))}
    proxyPath: "spec.${native && asSidecar ? 'initContainers' : 'containers'}[istio-proxy]"

  notes:
  - when: hoping
    severity: undecided
    message: whether the Istio injector changes this pod depends on the labels of namespace "${namespaceObject.metadata.name}", which is not among the rules
    hint: "add the Namespace to the rules; it injects ${byDefault ? 'unless istio-injection=disabled' : 'where istio-injection=enabled or istio.io/rev'} is set"
  - when: selected && size(custom) > 0
    severity: undecided
    message: the pod uses Istio's injection template "${custom[0]}", which is not the stock sidecar or gateway one
    hint: check the output of istioctl kube-inject instead
  - when: selected && size(unreadable) > 0
    severity: error
    message: Istio refuses this pod, because annotation ${unreadable[0][0]} is not ${unreadable[0][1]}
    path: metadata.annotations["${unreadable[0][0]}"]
  - when: selected && size(values) == 0
    severity: assumption
    message: Istio is assumed to have its default values and no CNI plugin; add the ConfigMap istio-sidecar-injector to the rules

  inject:
  - when: asSidecar || asGateway
    template:
      metadata:
        labels:
          security.istio.io/tlsMode: "${asSidecar ? optional.of(labels[?'security.istio.io/tlsMode'].orValue('istio')) : optional.none()}"
          service.istio.io/canonical-name: >-
            ${labels[?'service.istio.io/canonical-name'].or(labels[?'app.kubernetes.io/name']).or(labels.?app).orValue('workload')}
          service.istio.io/canonical-revision: >-
            ${labels[?'service.istio.io/canonical-revision'].or(labels[?'app.kubernetes.io/version']).or(labels.?version).orValue('latest')}
        annotations:
          istio.io/rev: ${ownRevision}
          sidecar.istio.io/status: '{"revision":"${ownRevision}"}'
      spec:
        imagePullSecrets: ${optional.ofNonZeroValue(global.?imagePullSecrets.orValue([]).map(name, {'name':name}))}
        volumes:
        - {name: workload-socket, emptyDir: {}}
        - {name: credential-socket, emptyDir: {}}
        - {name: workload-certs, emptyDir: {}}
        - {name: istio-envoy, emptyDir: {medium: Memory}}
        - {name: istio-data, emptyDir: {}}
        - name: istio-podinfo
          downwardAPI:
            items:
            - {path: labels, fieldRef: {fieldPath: metadata.labels}}
            - {path: annotations, fieldRef: {fieldPath: metadata.annotations}}
        - name: istio-token
          projected:
            sources: [{serviceAccountToken: {path: istio-token, expirationSeconds: 43200, audience: istio-ca}}]
        - {name: istiod-ca-cert, configMap: {name: istio-ca-root-cert}}
        - {$if: asSidecar, name: istio-ca-crl, configMap: {name: istio-ca-crl, optional: true}}
        - ${extras.userVolume}
    patch:
      metadata:
        annotations: ${injector.?injectedAnnotations}
    drop: ["spec.containers[istio-proxy]", "spec.initContainers[istio-proxy]", "spec.initContainers[${first}]"]
    approximate:
    - metadata.annotations["sidecar.istio.io/status"]
    - ${proxyPath}.args
    - ${proxyPath}.env

  - when: asGateway
    variables:
      stock: {args: [proxy, router], securityContext: {runAsUser: 1337, runAsGroup: 1337}}
      sysctl: {sysctls: [{name: net.ipv4.ip_unprivileged_port_start, value: "0"}]}
    template:
      spec:
        securityContext: ${optional.ofNonZeroValue(values.?gateways.?securityContext.orValue({})).orValue(sysctl)}
    containers:
    - name: istio-proxy
      add: ${merge(merge(common, stock), own[?'istio-proxy'].orValue({}))}

  - when: asSidecar
    variables:
      defaults:
        requests: {cpu: 100m, memory: 128Mi}
        limits: {cpu: "2", memory: 1Gi}
      stock:
        args: [proxy, sidecar]
        startupProbe:
          $if: probed && proxy.?startupProbe.?enabled.orValue(true)
          httpGet: {path: /healthz/ready, port: 15021}
          periodSeconds: 1
          timeoutSeconds: 3
          failureThreshold: ${proxy.?startupProbe.?failureThreshold.orValue(600)}
        lifecycle:
          $if: "!has(proxy.lifecycle) && (holds || native)"
          postStart: {$if: holds, exec: {command: [pilot-agent, wait]}}
          preStop: {$if: native, exec: {command: [pilot-agent, request, --debug-port=15020, POST, drain]}}
        securityContext:
          allowPrivilegeEscalation: ${privileged || traces}
          privileged: ${privileged || traces}
          capabilities: {add: "${optional.ofNonZeroValue(capabilities)}", drop: [ALL]}
          readOnlyRootFilesystem: true
          runAsNonRoot: ${size(capabilities) == 0}
          runAsUser: "${size(capabilities) == 0 ? 1337 : 0}"
          runAsGroup: 1337
          seccompProfile: ${seccomp}
      stockFirst:
        image: ${initImage}
        imagePullPolicy: ${pullPolicy}
        args: [istio-iptables]
        securityContext:
          allowPrivilegeEscalation: ${privileged}
          privileged: ${privileged}
          capabilities: {add: "${cni ? optional.none() : optional.of(['NET_ADMIN', 'NET_RAW'])}", drop: [ALL]}
          readOnlyRootFilesystem: ${cni}
          runAsNonRoot: ${cni}
          runAsUser: "${cni ? own[?'istio-proxy'].?securityContext.?runAsUser.orValue(1337) : 0}"
          runAsGroup: "${cni ? own[?'istio-proxy'].?securityContext.?runAsGroup.orValue(1337) : 0}"
          seccompProfile: ${seccomp}
      added:
      - name: istio-proxy
        role: "${native ? 'sidecar' : 'regular'}"
        position: "${native || holds ? 'first' : 'last'}"
        fields: ${merge(merge(common, stock), pick(proxy, ['lifecycle']))}
      - $if: mode != 'NONE'
        name: ${first}
        role: init
        position: "${native || cni ? 'first' : 'last'}"
        fields: ${stockFirst}
    containers:
    - forEach: added
      name: ${each.name}
      role: ${each.role}
      position: ${each.position}
      add: ${merge(each.fields, own[?each.name].orValue({}))}
      resources:
      - value: "${size(values) > 0 ? proxy.?resources.orValue({}) : defaults}"
      - merge: block
        invalid: removes
        paths:
          requests.cpu: metadata.annotations["sidecar.istio.io/proxyCPU"]
          requests.memory: metadata.annotations["sidecar.istio.io/proxyMemory"]
          limits.cpu: metadata.annotations["sidecar.istio.io/proxyCPULimit"]
          limits.memory: metadata.annotations["sidecar.istio.io/proxyMemoryLimit"]
        note: any one of them discards all four defaults, for both of Istio's containers
      - when: each.name in own
        path: spec.${ownList[each.name]}[${each.name}].resources
      settings:
      - {when: "!own[?each.name].?image.hasValue()", field: image, path: 'metadata.annotations["sidecar.istio.io/proxyImage"]', note: shared by both of Istio's containers}
      - under: "spec.${ownList[?each.name].orValue(each.role == 'init' ? 'initContainers' : 'containers')}[${each.name}]"
        merge: key
        requires:
          "spec.${ownList[?each.name].orValue(each.role == 'init' ? 'initContainers' : 'containers')}[${each.name}].image": auto
    approximate: ["spec.initContainers[${first}].args"]
