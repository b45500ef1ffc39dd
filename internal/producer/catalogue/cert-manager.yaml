apiVersion: podtailor.dev/v1alpha1
kind: PodProducer
metadata:
  name: cert-manager
spec:
  title: cert-manager
  owners:
  - {group: cert-manager.io, kind: Certificate}
  implied:
    by:
    - {group: networking.k8s.io, kind: Ingress}
    - {group: gateway.networking.k8s.io, kind: Gateway}
    - {group: gateway.networking.k8s.io, kind: ListenerSet}
    keys: [cert-manager.io/issuer, cert-manager.io/cluster-issuer, kubernetes.io/tls-acme]
    objects: ${certificates}
  evidence:
    repository: github.com/cert-manager/cert-manager
    files:
    - cmd/controller/app/options/options.go
    - internal/apis/config/controller/v1alpha1/defaults.go
    - pkg/controller/certificate-shim/sync.go
    - pkg/issuer/acme/http/pod.go
    - pkg/util/solverpicker/solverpicker.go
    read: [1.21.1]
    confirmed: [1.21.1]
    limits:
    - Of the annotations that ask for the default issuer, only kubernetes.io/tls-acme is known. Support for Gateways is assumed to be on.
    - The solver's flags, and the Certificates of Gateways and ListenerSets, follow the source and were not run.
    - Solvers run only while a name is being proven, and the ACME server may not ask for proof.
  version:
    assume: 1.21.1
    oldest: 1.13.0
  operator:
    images: [cert-manager-controller]
    labels:
    - {app.kubernetes.io/name: cert-manager, app.kubernetes.io/component: controller}
    when: operator.flags[?'namespace'].orValue('') in ['', object.metadata.namespace]
  reads:
    kinds: [{group: cert-manager.io, kind: Issuer}, {group: cert-manager.io, kind: ClusterIssuer}]
    flags: [config, namespace, default-issuer-*, acme-http01-solver-*]
    volumes: true
  types:
  - {path: spec.issuerRef, type: Labels}
  - {path: spec.commonName, type: Text}
  - {path: spec.dnsNames, type: List}
  - {path: "spec.dnsNames[*]", type: Text}
  - {path: spec.ipAddresses, type: List}
  - {path: "spec.ipAddresses[*]", type: Text}
  - {kind: Ingress, path: spec.tls, type: List}
  - {kind: Ingress, path: "spec.tls[*]", type: Map}
  - {kind: Ingress, path: "spec.tls[*].hosts", type: List}

  variables:
    spec: ${object.?spec.orValue({})}

    # These are about an Ingress, Gateway or ListenerSet. asked holds its annotations without their prefix.
    asked: >-
      ${object.metadata.?annotations.orValue({}).transformMapEntry(key, value, key.startsWith('cert-manager.io/'), {key.split('/', 2)[1]: value})}
    byDefault: ${object.kind == 'Ingress' && object.metadata.?annotations[?'kubernetes.io/tls-acme'].orValue('') in ['1', 't', 'T', 'true', 'True', 'TRUE']}
    askedIssuer: >-
      ${'cluster-issuer' in asked ? {'kind': 'ClusterIssuer', 'name': asked['cluster-issuer']} :
        {?'name': asked.?issuer, ?'kind': asked[?'issuer-kind'].or(asked.?issuer.optMap(name, 'Issuer')), ?'group': asked[?'issuer-group']}}
    listed: >-
      ${['alt-names', 'ip-sans', 'ignore-tls-listeners'].transformMapEntry(i, key, {key: asked[?key].orValue('').replace(',', ' ').split(' ').filter(word, word != '')})}
    served: >-
      ${(object.kind == 'Ingress' ? spec.?tls.orValue([]) : spec.?listeners.orValue([])
        .filter(l, l.?hostname.orValue('') != '' && l.?tls.?mode.orValue('') != 'Passthrough' && !(l.?name.orValue('') in listed['ignore-tls-listeners']))
        .map(l, l.?tls.?certificateRefs.orValue([]).filter(r, r.?namespace.orValue('') in ['', object.metadata.namespace])
          .map(r, {'secretName': dyn(r.?name.orValue('')), 'hosts': dyn([l.hostname])})).flatten())
        .filter(t, t.?secretName.orValue('') != '' && size(t.?hosts.orValue([])) > 0)}
    address: '^[0-9]+([.][0-9]+){3}$|:'
    certificates: >-
      ${served.filter(t, has(askedIssuer.name) || byDefault).map(t, string(t.secretName)).distinct().sort().map(secret,
        cel.bind(hosts, served.filter(t, t.secretName == secret).map(t, t.hosts).flatten() + listed['alt-names'] + listed['ip-sans'], {
          'apiVersion': 'cert-manager.io/v1', 'kind': 'Certificate', 'metadata': {'name': secret, ?'labels': object.metadata.?labels},
          'spec': {'issuerRef': askedIssuer, 'commonName': asked[?'common-name'].orValue(''),
            'dnsNames': hosts.filter(h, !h.matches(address)), 'ipAddresses': hosts.filter(h, h.matches(address))}}))}

    # The Certificate for an Ingress may leave its issuer to cert-manager.
    defaultRef:
      name: ${operator.flags[?'default-issuer-name'].or(file.?ingressShimConfig.?defaultIssuerName)}
      kind: ${operator.flags[?'default-issuer-kind'].or(file.?ingressShimConfig.?defaultIssuerKind)}
      group: ${operator.flags[?'default-issuer-group'].or(file.?ingressShimConfig.?defaultIssuerGroup)}
    ref: "${spec.?issuerRef.?name.hasValue() ? spec.issuerRef : merge(defaultRef, spec.?issuerRef.orValue({}))}"
    issuerKind: "${ref.?kind.orValue('') == '' ? 'Issuer' : ref.kind}"
    issuerName: ${ref.?name.orValue('')}
    builtIn: ${ref.?group.orValue('') in ['', 'cert-manager.io'] && issuerKind in ['Issuer', 'ClusterIssuer']}
    issuer: >-
      ${!builtIn ? optional.none() : issuerKind == 'Issuer' ?
        lookup('cert-manager.io', 'Issuer', object.metadata.namespace, issuerName) : lookup('cert-manager.io', 'ClusterIssuer', '', issuerName)}
    solvers: "${issuer == null ? [] : issuer.?spec.?acme.?solvers.orValue([])}"
    # A wildcard can be proven only through DNS.
    names: >-
      ${(spec.?dnsNames.orValue([]) + spec.?ipAddresses.orValue([]) + [spec.?commonName.orValue('')])
        .filter(n, n != '' && !n.startsWith('*.')).distinct()}
    # Each name's solver: a listed name outranks the longest zone, that the most labels, and that the order.
    chosen: >-
      ${names.map(n, solvers.transformList(i, s, cel.bind(selector, s.?selector.orValue({}),
        cel.bind(listed, selector.?dnsNames.orValue([]), cel.bind(zones, selector.?dnsZones.orValue([]),
        cel.bind(labels, selector.?matchLabels.orValue({}),
        cel.bind(depth, math.greatest([0] + zones.filter(z, ('.' + n.lowerAscii()).endsWith('.' + z.lowerAscii())).map(z, size(z.split('.')))), {
          'index': i,
          'matches': (has(s.http01) || (has(s.dns01) && !(n in spec.?ipAddresses.orValue([])))) &&
            (size(listed) == 0 || n in listed) && (size(zones) == 0 || depth > 0) &&
            labels.all(key, value, object.metadata.?labels[?key] == optional.of(value)),
          'rank': (((size(listed) > 0 ? 1000 : 0) + depth) * 1000 + size(labels)) * 10000 - i
        })))))).filter(s, s.matches).sortBy(s, -s.rank)[?0].?index.orValue(-1))}
    used: ${chosen.distinct().filter(i, i >= 0 && has(solvers[i].http01)).sort()}

    configPath: ${operator.flags[?'config'].orValue('')}
    configFiles: >-
      ${configPath == '' ? [] : operator.object.spec.template.spec.?volumes.orValue([]).filter(v, v.?configMap.?name.hasValue())
        .map(v, lookup('', 'ConfigMap', operator.namespace, v.configMap.name).?data[?regex.replace(configPath, '.*/', '')].orValue(''))
        .filter(text, text != '')}
    file: "${size(configFiles) == 0 ? {} : fromYAML(configFiles[0]).orValue({})}"
    config: ${file.?acmeHTTP01Config.orValue({})}
    labelFlag: ${'--acme-http01-solver-extra-labels'}=
    flagLabels: >-
      ${operator.args.filter(a, a.startsWith(labelFlag)).map(a, a.substring(size(labelFlag)).split(',')).flatten()
        .filter(pair, pair.contains('=')).map(pair, pair.split('=', 2)).distinct()}

  notes:
  - when: issuerName == '' && !operator.found && size(names) > 0
    severity: warning
    message: cert-manager's default issuer is not known, so any HTTP-01 solver pod for Certificate ${object.metadata.name} is not predicted
    hint: add cert-manager's Deployment and that issuer to the rules
  - when: builtIn && issuerName != '' && issuer == null && size(names) > 0
    severity: warning
    message: ${issuerKind} ${issuerName} is not among the inputs or rules, so any HTTP-01 solver pod for Certificate ${object.metadata.name} is not predicted
    hint: add it to the rules
    path: spec.issuerRef
  - when: configPath != '' && size(configFiles) == 0
    severity: assumption
    message: cert-manager's configuration file is assumed to leave the solver as it is; add its ConfigMap to the rules

  pods:
  - forEach: used
    name: "${object.metadata.name}-acme-solver${size(used) > 1 ? '-' + string(item) : ''}"
    count:
      max: ${size(chosen.filter(i, i == item))}
    variables:
      route: "${has(solvers[item].http01.gatewayHTTPRoute) ? 'gatewayHTTPRoute' : 'ingress'}"
      at: spec.acme.solvers[${item}].http01.${route}.podTemplate
      settable: ${route == 'ingress' || version.atLeast('1.16.0')}
      given: "${settable ? solvers[item].http01[?route].?podTemplate.orValue({}) : {}}"
      givenSpec: ${given.?spec.orValue({})}
      ownContext: ${version.atLeast('1.16.0') && has(givenSpec.securityContext)}
      runtimeClass: ${operator.flags[?'acme-http01-solver-runtime-class-name'].or(config.?solverRuntimeClassName).orValue('')}
      shared: shared by every Certificate that this solver serves
    template:
    - metadata:
        labels: "${size(flagLabels) > 0 ? flagLabels.transformMapEntry(i, pair, {pair[0]: pair[1]}) : config.?solverExtraLabels.orValue({})}"
    - metadata:
        name: cm-acme-http-solver-5d8f7
        ownerReferences: [{apiVersion: acme.cert-manager.io/v1, kind: Challenge}]
        labels:
          acme.cert-manager.io/http-domain: "1234567890"
          acme.cert-manager.io/http-token: "1234567890"
          acme.cert-manager.io/http01-solver: "true"
        annotations:
          sidecar.istio.io/inject: "false"
          cluster-autoscaler.kubernetes.io/safe-to-evict: "${version.atLeast('1.14.0') ? optional.of('true') : optional.none()}"
      spec:
        automountServiceAccountToken: false
        enableServiceLinks: false
        restartPolicy: OnFailure
        nodeSelector: {kubernetes.io/os: linux}
        runtimeClassName: "${runtimeClass == '' ? optional.none() : optional.of(runtimeClass)}"
        securityContext:
          $if: "!ownContext"
          runAsNonRoot: >-
            ${operator.flags[?'acme-http01-solver-run-as-non-root'].optMap(text, text.lowerAscii() in ['true', 't', '1'])
              .orValue(config.?solverRunAsNonRoot.orValue(true))}
          seccompProfile: {type: RuntimeDefault}
    - metadata: ${pick(given.?metadata.orValue({}), ['labels', 'annotations'])}
      spec: >-
        ${pick(givenSpec, ['affinity', 'imagePullSecrets', 'nodeSelector', 'priorityClassName', 'serviceAccountName', 'tolerations'] +
          (ownContext ? ['securityContext'] : []))}
    containers:
    - name: acmesolver
      add:
        image: >-
          ${operator.flags[?'acme-http01-solver-image'].or(config.?solverImage).orValue('quay.io/jetstack/cert-manager-acmesolver:v' + version)}
        imagePullPolicy: IfNotPresent
        args: [--listen-port=8089]
        ports: [{name: http, containerPort: 8089}]
        securityContext:
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
          readOnlyRootFilesystem: "${version.atLeast('1.14.0') ? optional.of(true) : optional.none()}"
      resources:
      - value:
          requests:
            cpu: ${config.?solverResourceRequestCPU.orValue('10m')}
            memory: ${config.?solverResourceRequestMemory.orValue('64Mi')}
          limits:
            cpu: ${config.?solverResourceLimitsCPU.orValue('100m')}
            memory: ${config.?solverResourceLimitsMemory.orValue('64Mi')}
      - flags:
          requests.cpu: acme-http01-solver-resource-request-cpu
          requests.memory: acme-http01-solver-resource-request-memory
          limits.cpu: acme-http01-solver-resource-limits-cpu
          limits.memory: acme-http01-solver-resource-limits-memory
        note: shared by every solver in the cluster
      - when: version.atLeast('1.19.0')
        object: ${issuer}
        path: ${at}.spec.resources
        note: ${shared}
      note: before 1.19.0 only cert-manager's flags set the solver's resources; add its Deployment to the inputs
      settings:
      - {field: image, note: "cert-manager's flag --acme-http01-solver-image sets it, as the value acmesolver.image of its chart does"}
      - {field: securityContext, note: cert-manager has no setting for the security context of the solver's container}
    settings:
    - when: "!settable"
      note: cert-manager ${version} has no setting for the pod of a Gateway solver; 1.16.0 adds podTemplate
    - {object: "${issuer}", under: "${at}.spec", note: "${shared}"}
    - {when: settable, object: "${issuer}", under: "${at}.spec", field: imagePullSecrets, note: "${shared}"}
    - {when: "version.atLeast('1.16.0')", object: "${issuer}", under: "${at}.spec", field: securityContext, note: "${shared}"}
    - {when: settable, object: "${issuer}", under: "${at}.metadata", fields: [labels, annotations], note: "${shared}"}
    approximate:
    - metadata.name
    - metadata.labels["acme.cert-manager.io/http-domain"]
    - metadata.labels["acme.cert-manager.io/http-token"]
    - spec.containers[acmesolver].args
    notes:
    - when: "!version.atLeast('1.19.0') && has(givenSpec.resources)"
      severity: warning
      message: cert-manager ${version} ignores the resources in the solver's podTemplate, which 1.19.0 adds
      containers: [acmesolver]
