apiVersion: podtailor.dev/v1alpha1
kind: PodProducer
metadata:
  name: linkerd
spec:
  title: the Linkerd injector
  webhook:
    configuration: linkerd-proxy-injector-webhook-config
    keys: [linkerd.io/inject, config.linkerd.io/proxy-*]
    when: (enabled || hoping) && !skipped
  evidence:
    repository: github.com/linkerd/linkerd2
    files:
    - charts/patch/templates/patch.json
    - charts/partials/templates/_proxy.tpl
    - charts/partials/templates/_proxy-init.tpl
    - charts/partials/templates/_network-validator.tpl
    - charts/partials/templates/_debug.tpl
    - charts/linkerd-control-plane/values.yaml
    - controller/proxy-injector/webhook.go
    - pkg/inject/inject.go
    - pkg/inject/report.go
    read: [26.8.3]
    confirmed: [26.8.3]
    limits:
    - Versions are those of the edge releases. Before 26.1 the init container had an image of its own, which is known only from linkerd-config.
    - The labels that name the pod's workload are left out, as is the volume for tracing.
  version:
    assume: 26.8.3
    oldest: 26.1.4
    from: ["${values.?linkerdVersion}"]
  operator:
    labels: [{linkerd.io/control-plane-component: proxy-injector}]
    container: proxy-injector
  reads:
    configMaps: [linkerd-config]

  variables:
    prefix: config.linkerd.io/
    labels: ${object.metadata.?labels.orValue({})}
    annotations: ${object.metadata.?annotations.orValue({})}
    inherited: ${namespaceObject.metadata.?annotations.orValue({})}
    choices: ["${annotations[?'linkerd.io/inject'].orValue('')}", "${inherited[?'linkerd.io/inject'].orValue('')}"]
    enabled: >-
      ${choices.all(c, c in ['', 'enabled', 'ingress', 'disabled']) && choices[0] != 'disabled' && choices.exists(c, c in ['enabled', 'ingress'])}
    # The pod sizes a proxy, but only its namespace could say that it gets one.
    hoping: >-
      ${choices[0] == '' && !has(namespaceObject.kind) && annotations.exists(key, key.matches('^config.linkerd.io/proxy-(cpu|memory)-(request|limit)$'))}
    skipped: >-
      ${object.spec.?hostNetwork.orValue(false) ||
        (object.spec.?initContainers.orValue([]) + object.spec.?containers.orValue([])).exists(c,
          c.name in ['linkerd-proxy', 'linkerd-init', 'istio-proxy', 'istio-init'] || c.?image.orValue('').startsWith('cr.l5d.io/linkerd/proxy:')) ||
        !selects(values.?proxyInjector.?objectSelector.orValue(stockObjects), labels) ||
        (has(namespaceObject.kind) ? !selects(values.?proxyInjector.?namespaceSelector.orValue(stockNamespaces), namespaceObject.metadata.?labels.orValue({})) :
          namespaceObject.metadata.name in ['kube-system', 'cert-manager'])}
    stockObjects:
      matchExpressions:
      - {key: linkerd.io/control-plane-component, operator: DoesNotExist}
      - {key: linkerd.io/cni-resource, operator: DoesNotExist}
    stockNamespaces:
      matchExpressions:
      - {key: config.linkerd.io/admission-webhooks, operator: NotIn, values: [disabled]}
      - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, cert-manager]}

    configMap: ${lookup('', 'ConfigMap', operator.namespace, 'linkerd-config').orValue({})}
    values: ${fromYAML(configMap.?data.?values.orValue('')).orValue({})}
    proxy: ${values.?proxy.orValue({})}
    setup: ${values.?proxyInit.orValue({})}
    cni: ${values.?cniEnabled.orValue(false)}
    # Linkerd's annotations without their prefix, the pod's over the namespace's.
    given: >-
      ${merge(inherited, annotations).transformMapEntry(key, value, key.startsWith(prefix), {key.substring(size(prefix)): value})}
    truths: ["1", t, T, "true", "TRUE", "True"]
    native: >-
      ${given[?'proxy-enable-native-sidecar'].or(annotations[?'config.beta.linkerd.io/proxy-enable-native-sidecar'])
        .or(merge(inherited, annotations)[?'config.alpha.linkerd.io/proxy-enable-native-sidecar'])
        .optMap(text, text in truths).orValue(proxy.?nativeSidecar.orValue(version.atLeast('26.5.2')))}
    awaits: ${given[?'proxy-await'].optMap(text, text != 'disabled').orValue(proxy.?await.orValue(true))}
    release: ${values.?linkerdVersion.or(optional.ofNonZeroValue(operator.tag)).orValue('edge-' + version)}
    proxyVersion: ${optional.ofNonZeroValue(given[?'proxy-version'].or(proxy.?image.?version).orValue('')).orValue(release)}
    image: ${given[?'proxy-image'].or(proxy.?image.?name).orValue('cr.l5d.io/linkerd/proxy')}:${proxyVersion}
    pullPolicy: >-
      ${optional.ofNonZeroValue(given[?'image-pull-policy'].or(proxy.?image.?pullPolicy).orValue('')).or(values.?imagePullPolicy).orValue('IfNotPresent')}
    numbers: ${given.transformMap(key, value, value.matches('^-?[0-9]{1,9}$'), int(value))}
    adminPort: ${numbers[?'admin-port'].or(proxy.?ports.?admin).orValue(4191)}
    group: ${numbers[?'proxy-gid'].or(proxy.?gid).orValue(-1)}

    # Both containers copy the capabilities and the token mount of the pod's first one.
    app: ${object.spec.?containers.orValue([]).first().orValue({})}
    adds: ${app.?securityContext.?capabilities.?add.orValue([])}
    drops: ${app.?securityContext.?capabilities.?drop.orValue([])}
    tokenMount: ${app.?volumeMounts.orValue([]).filter(m, m.mountPath == '/var/run/secrets/kubernetes.io/serviceaccount')}
    projectsToken: ${values.?identity.?serviceAccountTokenProjection.orValue(true)}
    elevated: ${setup.?privileged.orValue(false) || setup.?closeWaitTimeoutSecs.orValue(0) > 0 || (prefix + 'close-wait-timeout') in annotations}
    asRoot: ${setup.?runAsRoot.orValue(false)}

    kinds: [cpu, memory, ephemeral-storage]
    configured: >-
      ${['request', 'limit'].transformMapEntry(i, side, {side + 's': kinds.transformMapEntry(j, kind,
        isQuantity(proxy.?resources[?kind][?side].orValue('')), {kind: proxy.resources[kind][side]})})}
    fromNamespace: >-
      ${['request', 'limit'].transformMapEntry(i, side, {side + 's': kinds.transformMapEntry(j, kind,
        isQuantity(inherited[?(prefix + 'proxy-' + kind + '-' + side)].orValue('')), {kind: inherited[prefix + 'proxy-' + kind + '-' + side]})})}
    faulty: >-
      ${given.filter(key, key.matches('^proxy-(cpu|memory|ephemeral-storage)-(request|limit)$') && given[key] != '' && !isQuantity(given[key])).sort()}

    sidecar:
      image: ${image}
      imagePullPolicy: ${pullPolicy}
      env:
      - {name: _pod_name, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
      - {name: _pod_ns, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
      ports:
      - {name: linkerd-proxy, containerPort: "${numbers[?'inbound-port'].or(proxy.?ports.?inbound).orValue(4143)}"}
      - {name: linkerd-admin, containerPort: "${adminPort}"}
      livenessProbe: {httpGet: {path: /live, port: "${adminPort}"}, initialDelaySeconds: 10, timeoutSeconds: 1}
      readinessProbe: {httpGet: {path: /ready, port: "${adminPort}"}, initialDelaySeconds: 2, timeoutSeconds: 1}
      startupProbe: {$if: native && awaits, httpGet: {path: /ready, port: "${adminPort}"}, periodSeconds: 1, failureThreshold: 120}
      lifecycle:
        $if: "!native && awaits"
        postStart: {exec: {command: [/usr/lib/linkerd/linkerd-await, --timeout=2m, "--port=${adminPort}"]}}
      securityContext: ${optional.ofNonZeroValue(proxy.?securityContext.orValue({})).orValue(sidecarContext)}
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
      - {name: linkerd-identity-end-entity, mountPath: /var/run/linkerd/identity/end-entity}
      - {$if: projectsToken, name: linkerd-identity-token, mountPath: /var/run/secrets/tokens}
      - ${tokenMount}
    sidecarContext:
      allowPrivilegeEscalation: false
      capabilities: {$if: size(adds + drops) > 0, add: "${optional.ofNonZeroValue(adds)}", drop: "${optional.ofNonZeroValue(drops)}"}
      readOnlyRootFilesystem: true
      runAsNonRoot: true
      runAsUser: ${numbers[?'proxy-uid'].or(proxy.?uid).orValue(2102)}
      runAsGroup: "${group >= 0 ? optional.of(group) : optional.none()}"
      seccompProfile: {type: RuntimeDefault}
    rewriter:
      image: "${has(setup.image) ? setup.image.name + ':' + setup.image.version : image}"
      imagePullPolicy: ${pullPolicy}
      command: [/usr/lib/linkerd/linkerd2-proxy-init]
      securityContext:
        allowPrivilegeEscalation: ${elevated}
        privileged: ${elevated}
        capabilities:
          add: [NET_ADMIN, NET_RAW, "${adds}"]
          drop: ${optional.ofNonZeroValue(drops.filter(name, !(name in ['NET_ADMIN', 'NET_RAW'])))}
        readOnlyRootFilesystem: true
        runAsNonRoot: ${!asRoot}
        runAsUser: "${asRoot ? 0 : optional.ofNonZeroValue(setup.?runAsUser.orValue(0)).orValue(65534)}"
        runAsGroup: "${asRoot ? 0 : optional.ofNonZeroValue(setup.?runAsGroup.orValue(0)).orValue(65534)}"
        seccompProfile: {type: RuntimeDefault}
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts: [{name: linkerd-proxy-init-xtables-lock, mountPath: /run}, "${tokenMount}"]
    validator:
      image: ${image}
      imagePullPolicy: ${pullPolicy}
      command: [/usr/lib/linkerd/linkerd2-network-validator]
      securityContext: >-
        ${values.?networkValidator.?enableSecurityContext.orValue(true) ?
          optional.of(optional.ofNonZeroValue(values.?networkValidator.?securityContext.orValue({})).orValue(validatorContext)) : optional.none()}
    validatorContext:
      allowPrivilegeEscalation: false
      capabilities: {drop: [ALL]}
      readOnlyRootFilesystem: true
      runAsNonRoot: true
      runAsUser: 65534
      runAsGroup: 65534
      seccompProfile: {type: RuntimeDefault}
    first: "${cni ? 'linkerd-network-validator' : 'linkerd-init'}"
    added:
    - name: linkerd-proxy
      role: "${native ? 'sidecar' : 'regular'}"
      position: "${native || awaits ? 'first' : 'last'}"
      fields: ${sidecar}
    - name: ${first}
      role: init
      position: "${native ? 'first' : 'last'}"
      fields: "${cni ? validator : rewriter}"

  notes:
  - when: hoping
    severity: undecided
    message: whether the Linkerd injector changes this pod depends on the annotations of namespace "${namespaceObject.metadata.name}", which is not among the rules
    hint: add the Namespace to the rules; it injects where linkerd.io/inject is enabled
  - when: enabled && size(faulty) > 0
    severity: warning
    message: Linkerd ignores annotation ${prefix}${faulty[0]}, because it is not a quantity
    path: metadata.annotations["${prefix}${faulty[0]}"]
  - when: enabled && !cni && !asRoot && (prefix + 'close-wait-timeout') in annotations
    severity: warning
    message: Linkerd fails to inject this pod, because ${prefix}close-wait-timeout needs the value proxyInit.runAsRoot
    path: metadata.annotations["${prefix}close-wait-timeout"]
  - when: enabled && size(values) == 0
    severity: assumption
    message: Linkerd is assumed to have its default values and no CNI plugin; add the ConfigMap linkerd-config to the rules

  inject:
  - when: enabled
    template:
      metadata:
        labels:
          linkerd.io/control-plane-ns: ${configMap.?metadata.?namespace.orValue('linkerd')}
          linkerd.io/workload-ns: ${namespaceObject.metadata.name}
        annotations:
          linkerd.io/created-by: linkerd/proxy-injector ${release}
          linkerd.io/inject: ${annotations[?'linkerd.io/inject'].orValue(choices[1])}
          linkerd.io/proxy-version: ${proxyVersion}
      spec:
        volumes:
        - {$if: "!cni", name: linkerd-proxy-init-xtables-lock, emptyDir: {}}
        - {name: linkerd-identity-end-entity, emptyDir: {medium: Memory}}
        - $if: projectsToken
          name: linkerd-identity-token
          projected:
            sources: [{serviceAccountToken: {path: linkerd-identity-token, expirationSeconds: 86400, audience: identity.l5d.io}}]
    containers:
    - when: annotations[?'config.linkerd.io/enable-debug-sidecar'].orValue('') in truths
      name: linkerd-debug
      add:
        image: >-
          ${given[?'debug-image'].or(values.?debugContainer.?image.?name).orValue('cr.l5d.io/linkerd/debug')}:${
          optional.ofNonZeroValue(given[?'debug-image-version'].or(values.?debugContainer.?image.?version).orValue('')).orValue(release)}
        imagePullPolicy: ${values.?imagePullPolicy.orValue('IfNotPresent')}
        livenessProbe: {exec: {command: ["true"]}}
        readinessProbe: {exec: {command: ["true"]}}
        terminationMessagePolicy: FallbackToLogsOnError
      settings:
      - field: image
        paths:
          repository: metadata.annotations["config.linkerd.io/debug-image"]
          tag: metadata.annotations["config.linkerd.io/debug-image-version"]
    - forEach: added
      name: ${each.name}
      role: ${each.role}
      position: ${each.position}
      add: ${each.fields}
      resources:
      - value: ${fromNamespace}
      - removedBy: ""
        invalid: removes
        paths:
          requests.cpu: metadata.annotations["config.linkerd.io/proxy-cpu-request"]
          requests.memory: metadata.annotations["config.linkerd.io/proxy-memory-request"]
          requests.ephemeral-storage: metadata.annotations["config.linkerd.io/proxy-ephemeral-storage-request"]
          limits.cpu: metadata.annotations["config.linkerd.io/proxy-cpu-limit"]
          limits.memory: metadata.annotations["config.linkerd.io/proxy-memory-limit"]
          limits.ephemeral-storage: metadata.annotations["config.linkerd.io/proxy-ephemeral-storage-limit"]
        note: the proxy and its init container share them
      # An annotation can hide the namespace's, but not the control plane's value.
      - value: ${merge(configured, resources)}
      settings:
      - when: each.fields.image == image
        field: image
        paths:
          repository: metadata.annotations["config.linkerd.io/proxy-image"]
          tag: metadata.annotations["config.linkerd.io/proxy-version"]
    approximate:
    - "spec.${native ? 'initContainers' : 'containers'}[linkerd-proxy].env"
    - spec.initContainers[${first}].args
