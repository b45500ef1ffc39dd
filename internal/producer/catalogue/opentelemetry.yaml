apiVersion: podtailor.dev/v1alpha1
kind: PodProducer
metadata:
  name: opentelemetry
spec:
  title: the OpenTelemetry operator
  webhook:
    configuration: opentelemetry-operator-mutation
    keys: [instrumentation.opentelemetry.io/inject-*, sidecar.opentelemetry.io/inject]
    when: size(asked) > 0 || size(absent) > 0 || collectorRef != ''
  evidence:
    repository: github.com/open-telemetry/opentelemetry-operator
    files:
    - internal/instrumentation/podmutator.go
    - internal/instrumentation/sdk.go
    - internal/instrumentation/javaagent.go
    - internal/instrumentation/golang.go
    - internal/instrumentation/apachehttpd.go
    - internal/instrumentation/nginx.go
    - internal/manifests/collector/container.go
    - internal/webhook/instrumentation_webhook.go
    - pkg/sidecar/pod.go
    - pkg/sidecar/podmutator.go
    read: [0.158.0]
    confirmed: [0.158.0]
    limits:
    - Unless the rules are a snapshot, an Instrumentation or collector that is not given is assumed to exist, with its defaults.
    - The variables and mounts that the application's containers gain are left out, as are the collector's ports, probes and configMaps.
    - An init container that is instrumented gets the agent's after it, not before.
  version:
    assume: 0.158.0
  operator:
    images: [opentelemetry-operator]
  reads:
    kinds: [{group: opentelemetry.io, kind: Instrumentation}, {group: opentelemetry.io, kind: OpenTelemetryCollector}]
    flags: [auto-instrumentation-*-image, collector-image, enable-*-instrumentation]
    env: [RELATED_IMAGE_*, ENABLE_*_INSTRUMENTATION]

  variables:
    prefix: instrumentation.opentelemetry.io/
    home: ${namespaceObject.metadata.name}
    own: ${object.metadata.?annotations.orValue({})}
    inherited: ${namespaceObject.metadata.?annotations.orValue({})}
    # The pod's annotation wins, but its "true" takes the name that the namespace gives.
    given: >-
      ${merge(inherited, own).transformMap(key, value, key.contains('.opentelemetry.io/'), cel.bind(outer, inherited[?key].orValue(''),
        value == '' || value.lowerAscii() == 'true' && !(outer.lowerAscii() in ['', 'false']) ? outer : value))}
    regular: ${object.spec.?containers.orValue([])}
    containers: ${object.spec.?initContainers.orValue([]) + regular}
    settings: ${merge(operator.env, operator.flags)}
    agents: ghcr.io/open-telemetry/opentelemetry-operator/autoinstrumentation-

    # Each language: its field in an Instrumentation, its default requests and image, and the operator's switch for it.
    languages:
    - name: java
      field: java
      requests: {cpu: 50m, memory: 64Mi}
      image: ${settings[?'auto-instrumentation-java-image'].or(settings[?'RELATED_IMAGE_AUTO_INSTRUMENTATION_JAVA']).orValue(agents + 'java:2.30.0')}
      enabled: ${settings[?'enable-java-instrumentation'].or(settings[?'ENABLE_JAVA_AUTO_INSTRUMENTATION']).orValue('true')}
      command: [cp, /javaagent.jar, /otel-auto-instrumentation-java/javaagent.jar]
    - name: nodejs
      field: nodejs
      requests: {cpu: 50m, memory: 128Mi}
      image: ${settings[?'auto-instrumentation-nodejs-image'].or(settings[?'RELATED_IMAGE_AUTO_INSTRUMENTATION_NODEJS']).orValue(agents + 'nodejs:0.78.0')}
      enabled: ${settings[?'enable-nodejs-instrumentation'].or(settings[?'ENABLE_NODEJS_AUTO_INSTRUMENTATION']).orValue('true')}
      command: [cp, -r, /autoinstrumentation/., /otel-auto-instrumentation-nodejs]
    - name: python
      field: python
      requests: {cpu: 50m, memory: 64Mi}
      image: ${settings[?'auto-instrumentation-python-image'].or(settings[?'RELATED_IMAGE_AUTO_INSTRUMENTATION_PYTHON']).orValue(agents + 'python:0.64b0')}
      enabled: ${settings[?'enable-python-instrumentation'].or(settings[?'ENABLE_PYTHON_AUTO_INSTRUMENTATION']).orValue('true')}
      command:
      - cp
      - -r
      - "/autoinstrumentation${given[?(prefix + 'otel-python-platform')].orValue('') == 'musl' ? '-musl' : ''}/."
      - /otel-auto-instrumentation-python
    - name: dotnet
      field: dotnet
      requests: {cpu: 50m, memory: 128Mi}
      image: ${settings[?'auto-instrumentation-dotnet-image'].or(settings[?'RELATED_IMAGE_AUTO_INSTRUMENTATION_DOTNET']).orValue(agents + 'dotnet:1.16.0')}
      enabled: ${settings[?'enable-dotnet-instrumentation'].or(settings[?'ENABLE_DOTNET_AUTO_INSTRUMENTATION']).orValue('true')}
      command: [cp, -r, /autoinstrumentation/., /otel-auto-instrumentation-dotnet]
    - name: go
      field: go
      requests: {cpu: 50m, memory: 64Mi}
      image: >-
        ${settings[?'auto-instrumentation-go-image'].or(settings[?'RELATED_IMAGE_AUTO_INSTRUMENTATION_GO'])
          .orValue('ghcr.io/open-telemetry/opentelemetry-go-instrumentation/autoinstrumentation-go:v0.24.0')}
      enabled: ${settings[?'enable-go-instrumentation'].or(settings[?'ENABLE_GO_AUTO_INSTRUMENTATION']).orValue(string(!operator.found))}
    - name: apache-httpd
      field: apacheHttpd
      server: apache
      requests: {cpu: 1m, memory: 128Mi}
      image: >-
        ${settings[?'auto-instrumentation-apache-httpd-image'].or(settings[?'RELATED_IMAGE_AUTO_INSTRUMENTATION_APACHE_HTTPD']).orValue(agents + 'apache-httpd:1.0.4')}
      enabled: ${settings[?'enable-apache-httpd-instrumentation'].or(settings[?'ENABLE_APACHE_HTTPD_AUTO_INSTRUMENTATION']).orValue('true')}
    - name: nginx
      field: nginx
      server: nginx
      requests: {cpu: 1m, memory: 128Mi}
      image: ${settings[?'auto-instrumentation-nginx-image'].or(settings[?'RELATED_IMAGE_AUTO_INSTRUMENTATION_NGINX']).orValue(agents + 'apache-httpd:1.0.4')}
      enabled: ${settings[?'enable-nginx-instrumentation'].or(settings[?'ENABLE_NGINX_AUTO_INSTRUMENTATION']).orValue(string(!operator.found))}

    injected: ${containers.exists(c, c.name.startsWith('opentelemetry-auto-instrumentation') || c.name.startsWith('otel-agent-attach-'))}
    several: ${settings[?'enable-multi-instrumentation'].or(settings[?'ENABLE_MULTI_INSTRUMENTATION']).orValue('true') != 'false'}
    asked: >-
      ${languages.filter(l, !injected && l.enabled != 'false' && !(given[?(prefix + 'inject-' + l.name)].orValue('').lowerAscii() in ['', 'false']))
        .map(l, cel.bind(ref, given[prefix + 'inject-' + l.name].split('/', 2), merge(l, {
          'found': objects('opentelemetry.io', 'Instrumentation', size(ref) > 1 ? ref[0] : home)
            .filter(i, ref[0].lowerAscii() == 'true' || i.metadata.name == ref[size(ref) - 1]),
          'targets': (given[?(prefix + 'container-names')].orValue('').split(',') +
            given[?(prefix + (l.name == 'nginx' ? 'inject-' : '') + l.name + '-container-names')].orValue('').split(',').filter(name, several))
            .filter(name, name != '')})))}
    ambiguous: ${asked.exists(l, size(l.found) > 1)}
    missing: ${snapshot && asked.exists(l, size(l.found) == 0)}
    # inject-sdk adds only variables, and so is no language here. The operator counts it as one.
    sdk: ${!(given[?(prefix + 'inject-sdk')].orValue('').lowerAscii() in ['', 'false'])}
    targets: >-
      ${asked.map(l, l.targets) + (sdk ? [(given[?(prefix + 'container-names')].orValue('').split(',') +
        given[?(prefix + 'sdk-container-names')].orValue('').split(',').filter(name, several)).filter(name, name != '')] : [])}
    untargeted: ${several && size(targets) > 1 && targets.exists(names, size(names) == 0)}
    repeated: ${several && size(asked) > 0 && targets.exists(names, size(names.distinct()) < size(names))}
    absent: ${targets.flatten().distinct().filter(name, !containers.exists(c, c.name == name))}
    # Those that the operator acts on, each with its settings and the container that it serves.
    active: >-
      ${asked.filter(l, !ambiguous && !missing && !untargeted && !repeated).map(l, merge(l, {
        'common': l.found[?0].?spec.orValue({}),
        'spec': l.found[?0].?spec[?l.field].orValue({}),
        'served': size(l.targets) == 0 ? regular : containers.filter(c, c.name in l.targets)}))
        .filter(l, size(l.served) > 0)}

    collectorRef: >-
      ${cel.bind(ref, given[?'sidecar.opentelemetry.io/inject'].orValue(''),
        ref.lowerAscii() == 'false' || containers.exists(c, c.name == 'otc-container') ? '' : ref)}
    collectors: >-
      ${cel.bind(ref, collectorRef.split('/', 2), objects('opentelemetry.io', 'OpenTelemetryCollector', size(ref) > 1 ? ref[0] : home)
        .filter(c, collectorRef.lowerAscii() == 'true' ? c.?spec.?mode.orValue('') == 'sidecar' : c.metadata.name == ref[size(ref) - 1]))}
    collector: ${collectors[?0].?spec.orValue({'mode':'sidecar'})}
    collects: ${collectorRef != '' && (size(collectors) == 1 || size(collectors) == 0 && !snapshot) && collector.?mode.orValue('') == 'sidecar'}

  notes:
  - when: >-
      size(absent) > 0 && !objects('admissionregistration.k8s.io', 'MutatingWebhookConfiguration', '').exists(c,
        c.?webhooks.orValue([]).exists(w, w.?name.orValue('') == 'mpod.kb.io' && w.?reinvocationPolicy.orValue('') == 'IfNeeded'))
    severity: warning
    advice: unknown-container
    message: the OpenTelemetry operator does not instrument ${absent.join(', ')}, which container-names lists, because the pod has no such container when its webhook runs
    hint: "correct the name; if a later webhook adds the container, set reinvocationPolicy: IfNeeded on the operator's webhook mpod.kb.io"
    containers: ["${absent}"]
  - when: ambiguous
    severity: warning
    message: the OpenTelemetry operator instruments nothing here, because namespace ${home} has more than one Instrumentation
    hint: name one in the annotation, in place of "true"
  - when: missing
    severity: warning
    message: the OpenTelemetry operator instruments nothing here, because the Instrumentation that the pod asks for does not exist
  - when: untargeted
    severity: warning
    message: the OpenTelemetry operator instruments nothing here, because the pod asks for several languages without naming the containers of each
  - when: repeated
    severity: warning
    message: the OpenTelemetry operator instruments nothing here, because the pod's container-names annotations name a container twice for one language
  - when: collectorRef != '' && !collects
    severity: warning
    message: the OpenTelemetry operator adds no collector, because annotation sidecar.opentelemetry.io/inject does not lead to exactly one in sidecar mode
  - when: active.exists(l, size(l.found) == 0)
    severity: assumption
    message: the Instrumentation that this pod asks for is not among the rules or inputs, and is assumed to exist with its defaults
  - when: "!operator.found && active.exists(l, l.name in ['go', 'nginx'])"
    severity: assumption
    message: the OpenTelemetry operator is assumed to have Go and nginx instrumentation turned on, which by default it has not
  - when: collects && size(collectors) == 0
    severity: assumption
    message: the OpenTelemetryCollector that this pod asks for is not among the rules or inputs, and is assumed to exist with no resources

  inject:
  - when: collects
    variables:
      path: "spec.${kubeVersion.atLeast('1.29.0') ? 'initContainers' : 'containers'}[otc-container]"
    template:
      metadata:
        labels:
          sidecar.opentelemetry.io/injected: >-
            ${collectors[?0].optMap(c, cel.bind(name, c.metadata.namespace + '.' + c.metadata.name, size(name) > 63 ? c.metadata.namespace : name)).orValue(home)}
      spec:
        volumes: ${collector.?volumes}
    containers:
    - forEach: collector.?initContainers.orValue([])
      name: ${each.name}
      role: init
      add: ${each}
      resources:
      - {object: "${collectors[0]}", path: 'spec.initContainers[name="${each.name}"].resources'}
    - name: otc-container
      role: "${kubeVersion.atLeast('1.29.0') ? 'sidecar' : 'regular'}"
      add: >-
        ${merge({'args': ['--config=env:OTEL_CONFIG'], 'image': settings[?'collector-image'].or(settings[?'RELATED_IMAGE_COLLECTOR'])
          .orValue('ghcr.io/open-telemetry/opentelemetry-collector-releases/opentelemetry-collector:' + version)},
          pick(collector, ['image', 'imagePullPolicy', 'command', 'env', 'envFrom', 'securityContext', 'lifecycle', 'volumeMounts']))}
      resources:
      - {object: "${collectors[?0]}", path: spec.resources}
      settings: [{object: "${collectors[?0]}", under: spec}]
      note: set spec.resources of the OpenTelemetryCollector, which is not among the inputs
    approximate: ["${path}.args", "${path}.env", "${path}.ports", "${path}.livenessProbe", "${path}.readinessProbe"]

  - forEach: active.filter(l, has(l.command))
    variables: &shared
      volume: opentelemetry-auto-instrumentation-${item.name}
      context: ${item.common.?initContainerSecurityContext.or(item.served[0].?securityContext)}
      key: "spec.${item.field}.${item.name == 'java' ? 'resources' : 'resourceRequirements'}"
      image: ${optional.ofNonZeroValue(item.spec.?image.orValue('')).orValue(item.image)}
      storage:
        emptyDir: {$if: "!has(item.spec.volumeClaimTemplate)", sizeLimit: "${item.spec.?volumeLimitSize.orValue('200Mi')}"}
        ephemeral: {$if: has(item.spec.volumeClaimTemplate), volumeClaimTemplate: "${item.spec.volumeClaimTemplate}"}
    template:
      spec:
        volumes: ["${merge(storage, {'name': volume})}"]
    containers:
    - name: ${volume}
      role: init
      add:
        image: ${image}
        imagePullPolicy: ${item.common.?imagePullPolicy}
        command: ${item.command}
        securityContext: ${context}
        volumeMounts: &mounts
        - {name: "${volume}", mountPath: "/otel-auto-instrumentation-${item.name}"}
      resources: &resources
      - value:
          requests: ${item.requests}
          limits: {cpu: 500m, memory: 256Mi}
      - object: ${item.found[?0]}
        path: ${key}
        merge: list
        note: requests and limits each replace their defaults whole, for every pod that uses it
      settings: &settings
      - {field: image, object: "${item.found[?0]}", under: "spec.${item.field}"}
      - &context {field: securityContext, object: "${item.found[?0]}", path: spec.initContainerSecurityContext, note: for every pod that uses it}
      note: &note set ${key} of the Instrumentation, which is not among the inputs
    - forEach: item.spec.?extensions.orValue([]).transformList(i, e, merge(e, {'index':i}))
      name: opentelemetry-auto-instrumentation-extension-${each.index}
      role: init
      add:
        image: ${each.image}
        command: [cp, -r, "${each.dir}/.", /otel-auto-instrumentation-java/extensions]
        securityContext: ${context}
        volumeMounts: *mounts
      resources: *resources

  - forEach: active.filter(l, l.name == 'go' && size(l.targets) < 2)
    variables: *shared
    when: >-
      object.spec.?shareProcessNamespace.orValue(true) && ((prefix + 'otel-go-auto-target-exe') in own ||
        (item.spec.?env.orValue([]) + item.common.?env.orValue([])).exists(e, e.name == 'OTEL_GO_AUTO_TARGET_EXE'))
    template:
      spec:
        shareProcessNamespace: true
        volumes: [{name: kernel-debug, hostPath: {path: /sys/kernel/debug}}]
    containers:
    - name: opentelemetry-auto-instrumentation
      add:
        image: ${image}
        imagePullPolicy: ${item.common.?imagePullPolicy}
        securityContext: "${item.spec.?securityContext.orValue({'runAsUser': 0, 'privileged': true})}"
        volumeMounts: [{name: kernel-debug, mountPath: /sys/kernel/debug}]
      resources: *resources
      note: *note
      settings: [{object: "${item.found[?0]}", under: spec.go}]
    approximate: ["spec.containers[opentelemetry-auto-instrumentation].env"]

  - forEach: active.filter(l, has(l.server))
    variables: *shared
    template:
      spec:
        volumes:
        - {name: "otel-${item.server}-conf-dir", emptyDir: "${item.server == 'nginx' ? {} : storage.?emptyDir.orValue({})}"}
        - "${merge(item.server == 'nginx' ? {'emptyDir': {}} : storage, {'name': 'otel-' + item.server + '-agent'})}"
    containers:
    - name: otel-agent-source-container-clone
      role: init
      add:
        image: ${item.served[0].?image}
        imagePullPolicy: ${item.served[0].?imagePullPolicy}
        env: ${item.served[0].?env}
        envFrom: ${item.served[0].?envFrom}
        securityContext: ${context}
        volumeMounts:
        - ${item.served[0].?volumeMounts}
        - &conf {name: "otel-${item.server}-conf-dir", mountPath: /opt/opentelemetry-webserver/source-conf}
      resources: *resources
      note: *note
      settings: [*context]
    - name: otel-agent-attach-${item.server}
      role: init
      add:
        image: ${image}
        imagePullPolicy: ${item.common.?imagePullPolicy}
        command: [/bin/sh, -c]
        securityContext: ${context}
        volumeMounts:
        - {name: "otel-${item.server}-agent", mountPath: /opt/opentelemetry-webserver/agent}
        - *conf
      resources: *resources
      note: *note
      settings: *settings
    approximate:
    - spec.initContainers[otel-agent-source-container-clone].command
    - spec.initContainers[otel-agent-source-container-clone].args
    - spec.initContainers[otel-agent-attach-${item.server}].args
    - spec.initContainers[otel-agent-attach-${item.server}].env
