apiVersion: podtailor.dev/v1alpha1
kind: PodProducer
metadata:
  name: eck
spec:
  title: the ECK operator
  owners:
  - {group: elasticsearch.k8s.elastic.co, kind: Elasticsearch}
  - {group: kibana.k8s.elastic.co, kind: Kibana}
  evidence:
    repository: github.com/elastic/cloud-on-k8s
    files:
    - pkg/controller/common/defaults/pod_template.go
    - pkg/controller/common/container/defaulter.go
    - pkg/controller/elasticsearch/nodespec/podspec.go
    - pkg/controller/elasticsearch/initcontainer/initcontainer.go
    - pkg/controller/elasticsearch/securitycontext/securitycontext.go
    - pkg/controller/kibana/pod.go
    read: [2.16.1, 3.0.0, 3.3.0, 3.4.0, 3.5.0]
    confirmed: [3.5.0]
    limits:
    - The keystore init container is predicted from secureSettings. A StackConfigPolicy, remote cluster keys or FIPS mode can add it too.
    - An ElasticsearchAutoscaler changes counts and resources at run time.
    - On OpenShift the operator leaves out the default pod security context, which is predicted unless set-default-security-context is false.
    - Volumes for associations, monitoring and client certificates are left out.
  version:
    assume: 3.5.0
    oldest: 2.16.1
  operator:
    images: [eck-operator, eck-operator-ubi, eck-operator-fips, eck-operator-ubi-fips]
    labels:
    - {control-plane: elastic-operator}
    - {app.kubernetes.io/name: elastic-operator}
    container: manager
  reads:
    flags: [container-*, ubi-only, set-default-security-context]
    configMaps: [elastic-operator]
  types:
  - {path: spec.version, type: Text}
  - {path: spec.secureSettings, type: List}
  - {kind: Elasticsearch, path: spec.nodeSets, type: List}
  - {kind: Elasticsearch, path: "spec.nodeSets[*].name", type: Text}
  - {kind: Elasticsearch, path: "spec.nodeSets[*].count", type: Integer}
  - {kind: Elasticsearch, path: "spec.nodeSets[*].config", type: Map}
  - {kind: Elasticsearch, path: "spec.nodeSets[*].resources", type: ResourceRequirements}
  - {kind: Elasticsearch, path: "spec.nodeSets[*].podTemplate", type: PodTemplateSpec, schemaless: true}
  - {kind: Kibana, path: spec.count, type: Integer}
  - {kind: Kibana, path: spec.resources, type: ResourceRequirements}
  - {kind: Kibana, path: spec.podTemplate, type: PodTemplateSpec, schemaless: true}

  variables:
    name: ${object.metadata.name}
    spec: ${object.?spec.orValue({})}
    es: ${object.kind == 'Elasticsearch'}
    main: ${object.kind.lowerAscii()}
    stack: ${regex.extract(spec.?version.orValue(''), '^[0-9]{1,9}[.][0-9]{1,9}[.][0-9]{1,9}').orValue('9.0.0')}
    config: >-
      ${merge(fromYAML(lookup('', 'ConfigMap', operator.namespace, operator.?object.?metadata.?name.orValue('elastic-operator')).?data[?'eck.yaml'].orValue('{}')).orValue({}),
        pick(operator.flags, ['container-registry', 'container-repository', 'container-suffix', 'ubi-only', 'set-default-security-context']))}
    suffix: "${config[?'ubi-only'].optMap(v, string(dyn(v))).orValue('') == 'true' ? '-ubi' : config[?'container-suffix'].orValue('')}"
    images: >-
      ${{main: main, 'metricbeat': 'beats', 'filebeat': 'beats'}.transformMap(image, repository,
        config[?'container-registry'].orValue('docker.elastic.co') + '/' + config[?'container-repository'].orValue(repository) + '/' + image +
        (suffix != '-ubi' ? suffix : stack.atLeast('9.0') ? '' : stack.atLeast('8.12') || (stack.atLeast('7.17.16') && !stack.atLeast('8.0')) ? '-ubi' : '-ubi8') +
        ':' + spec.?version.orValue(stack))}
    hardened: "${config[?'set-default-security-context'].optMap(v, string(dyn(v))).orValue('') != 'false' && stack.atLeast(es ? '8.0' : '7.10')}"
    scheme: "${spec.?http.?tls.?selfSignedCertificate.?disabled.orValue(false) && !spec.?http.?tls.?certificate.?secretName.hasValue() ? 'http' : 'https'}"
    keystore: >-
      ${size(spec.?secureSettings.orValue([])) > 0 && !(es && version.atLeast('3.5.0') && stack.atLeast('9.5') &&
        object.metadata.?annotations[?'eck.k8s.elastic.co/file-based-secure-settings'].orValue('') == 'true')}
    beats: >-
      ${[['metrics', 'metricbeat'], ['logs', 'filebeat']].filter(b, size(spec.?monitoring[?b[0]].?elasticsearchRefs.orValue([])) > 0).map(b, b[1])}
    zoned: "${es && version.atLeast('3.4.0') ? spec.?nodeSets.orValue([]).filter(s, has(s.zoneAwareness)) : []}"

  pods:
  # item is a node set, or Kibana's spec, which has the same fields.
  - forEach: "es ? spec.?nodeSets.orValue([]).filter(s, has(s.name)) : [spec]"
    name: ${workload}
    via: "${es ? 'StatefulSet' : 'Deployment'}"
    workload:
      metadata:
        labels:
          # What the annotation propagates is left to be unknown.
          $if: "!object.metadata.?annotations[?'eck.k8s.alpha.elastic.co/propagate-labels'].hasValue()"
          common.k8s.elastic.co/type: ${main}
          common.k8s.elastic.co/template-hash: "1234567890"
          eck.k8s.elastic.co/watched: "${version.atLeast('3.5.0') ? optional.of('true') : optional.none()}"
          "${main}.k8s.elastic.co/${es ? 'cluster-name' : 'name'}": ${name}
          elasticsearch.k8s.elastic.co/statefulset-name: "${es ? optional.of(workload) : optional.none()}"
      spec: {$if: es, podManagementPolicy: Parallel}
    count: {min: "${item.?count.orValue(0)}", max: "${item.?count.orValue(0)}", surge: "${es ? '0' : '25%'}"}
    variables:
      workload: "${es ? name + '-es-' + item.name : name + '-kb'}"
      at: "${es ? 'spec.nodeSets[name=\"' + item.name + '\"]' : 'spec'}"
      given: ${item.?podTemplate.?spec.orValue({})}
      givenContainers: ${given.?containers.orValue([]).filter(c, has(c.name))}
      givenInit: ${given.?initContainers.orValue([]).filter(c, has(c.name))}
      named: "${(givenContainers + givenInit).transformMapEntry(i, c, (givenContainers + givenInit).slice(0, i).all(o, o.name != c.name), {c.name: c})}"
      own: ${named[?main].orValue({})}
      image: ${own.?image.or(spec.?image).orValue(images[main])}
      overridden: "${version.atLeast('3.5.0') && item.?resources.orValue({}).exists(list, amounts, size(amounts) > 0)}"
      hollow: >-
        ${(givenContainers.filter(c, c.name == main && !overridden) + givenInit)
          .filter(c, size(c.?resources.orValue({})) > 0 && c.resources.all(list, amounts, size(amounts) == 0)).map(c, c.name)}
      defaultMemory: "${es || version.atLeast('3.4.0') ? '2Gi' : '1Gi'}"
      # The operator's init containers in order, with the CPU and memory that each has as request and limit.
      inits:
      - {$if: es, name: elastic-internal-init-filesystem, size: {cpu: 100m, memory: 50Mi}}
      - $if: keystore
        name: elastic-internal-init-keystore
        size: {cpu: "${es ? '500m' : '100m'}", memory: "${es ? '196Mi' : '128Mi'}"}
      - {$if: es, name: elastic-internal-suspend}
      - {$if: "!es", name: elastic-internal-init, size: {cpu: 100m, memory: 50Mi}}

      givenVolumes: ${given.?volumes.orValue([]).map(v, v.?name.orValue(''))}
      claimTemplates:
      - ${item.?volumeClaimTemplates}
      - $if: es && size(item.?volumeClaimTemplates.orValue([])) == 0 && !('elasticsearch-data' in givenVolumes)
        metadata: {name: elasticsearch-data}
        spec: {resources: {requests: {storage: 1Gi}}}
      claims: ${claimTemplates.map(c, c.metadata.name)}
      hasData: ${'elasticsearch-data' in claims + givenVolumes}
      # Each volume with its path in the main container.
      esVolumes:
      - {name: downward-api, path: /mnt/elastic-internal/downward-api, downwardAPI: {items: [{path: labels, fieldRef: {fieldPath: metadata.labels}}]}}
      - {name: elastic-internal-elasticsearch-bin-local, path: /usr/share/elasticsearch/bin, emptyDir: {}}
      - {name: elastic-internal-elasticsearch-config, path: /mnt/elastic-internal/elasticsearch-config, secret: {secretName: "${workload}-es-config"}}
      - {name: elastic-internal-elasticsearch-config-local, path: /usr/share/elasticsearch/config, emptyDir: {}}
      - {name: elastic-internal-elasticsearch-plugins-local, path: /usr/share/elasticsearch/plugins, emptyDir: {}}
      - {name: elastic-internal-http-certificates, path: /usr/share/elasticsearch/config/http-certs, secret: {secretName: "${name}-es-http-certs-internal"}}
      - {name: elastic-internal-probe-user, path: /mnt/elastic-internal/pod-mounted-users, secret: {secretName: "${name}-es-internal-users"}}
      - {name: elastic-internal-remote-certificate-authorities, path: /usr/share/elasticsearch/config/transport-remote-certs/, secret: {secretName: "${name}-es-remote-ca"}}
      - {name: elastic-internal-scripts, path: /mnt/elastic-internal/scripts, configMap: {name: "${name}-es-scripts"}}
      - {name: elastic-internal-transport-certificates, path: /usr/share/elasticsearch/config/transport-certs, secret: {secretName: "${workload}-es-transport-certs"}}
      - {name: elastic-internal-unicast-hosts, path: /mnt/elastic-internal/unicast-hosts, configMap: {name: "${name}-es-unicast-hosts"}}
      - {name: elastic-internal-xpack-file-realm, path: /mnt/elastic-internal/xpack-file-realm, secret: {secretName: "${name}-es-xpack-file-realm"}}
      - {name: elasticsearch-logs, path: /usr/share/elasticsearch/logs, emptyDir: {}}
      - {$if: "stack.atLeast('8.6.1')", name: file-settings, path: /usr/share/elasticsearch/config/operator, secret: {secretName: "${name}-es-file-settings"}}
      - {name: tmp-volume, path: /tmp, emptyDir: {}}
      kibanaVolumes:
      - {$if: "scheme == 'https'", name: elastic-internal-http-certificates, path: /mnt/elastic-internal/http-certs, secret: {secretName: "${workload}-http-certs-internal"}}
      - {name: elastic-internal-kibana-config, path: /mnt/elastic-internal/kibana-config, secret: {secretName: "${workload}-config"}}
      - {name: elastic-internal-kibana-config-local, path: /usr/share/kibana/config, emptyDir: {}}
      - {name: kibana-data, path: /usr/share/kibana/data, emptyDir: {}}
      - {$if: "hardened || 'filebeat' in beats", name: kibana-logs, path: /usr/share/kibana/logs, emptyDir: {}}
      - {name: kibana-plugins, path: /usr/share/kibana/plugins, emptyDir: {}}
      - {name: kibana-scripts, path: /mnt/elastic-internal/scripts, configMap: {name: "${workload}-scripts"}}
      - {$if: hardened, name: temp-volume, path: /tmp, emptyDir: {}}
      volumes: "${es ? esVolumes : kibanaVolumes}"
      defaultMounts:
      - "${volumes.map(v, merge({'name': v.name, 'mountPath': v.path}, has(v.emptyDir) ? {} : {'readOnly': true}))}"
      - {$if: es && hasData, name: elasticsearch-data, mountPath: /usr/share/elasticsearch/data}
      mounts: >-
        ${cel.bind(first, own.?volumeMounts.orValue([]), first + defaultMounts.filter(m, !first.exists(o, o.?name == m.?name || o.?mountPath == m.?mountPath)))}

      beatContext:
        allowPrivilegeEscalation: false
        capabilities: {drop: [ALL]}
        privileged: false
        readOnlyRootFilesystem: true
        runAsNonRoot: "${stack.atLeast('8.8') ? optional.of(true) : optional.none()}"
      # For every container of the template or the operator that has none.
      context: >-
        ${es ? optional.of(merge(omit(beatContext, stack.atLeast('8.0') ? [] : ['capabilities']), {'readOnlyRootFilesystem': hasData})) :
          hardened ? optional.of(merge(omit(beatContext, ['runAsNonRoot']), {'runAsUser': 1000, 'runAsGroup': 1000})) : optional.none()}
      secured: "${context == null ? {} : {'securityContext': context}}"
      keystoreContext: "${es ? merge(context, {'readOnlyRootFilesystem': true}) : {'privileged': false}}"

      nodeConfig: "${merge(item.?config.?node.orValue({}), item.?config.orValue({}).transformMapEntry(key, value, key.startsWith('node.'), {key.substring(5): value}))}"
      roles: >-
        ${['master', 'data', 'ingest', 'ml', 'transform', 'remote_cluster_client', 'voting_only', 'data_content', 'data_cold', 'data_hot', 'data_warm', 'data_frozen']
          .transformMapEntry(i, role, {'elasticsearch.k8s.elastic.co/node-' + role: string(dyn(has(nodeConfig.roles) && type(nodeConfig.roles) == list ? role in nodeConfig.roles :
            nodeConfig[?role].or(nodeConfig[?(role.startsWith('data_') || role == 'transform' ? 'data' : role)]).orValue(role != 'voting_only')))})}
      zoneKey: ${item.?zoneAwareness.or(zoned.first().?zoneAwareness).?topologyKey.orValue('topology.kubernetes.io/zone')}
      zoneRule:
        key: ${zoneKey}
        operator: "${size(item.?zoneAwareness.?zones.orValue([])) > 0 ? 'In' : 'Exists'}"
        values: ${item.?zoneAwareness.?zones}
    template:
    - metadata:
        $if: es
        labels: ${roles}
    - metadata:
        labels:
          common.k8s.elastic.co/type: ${main}
          eck.k8s.elastic.co/watched: "${version.atLeast('3.5.0') ? optional.of('true') : optional.none()}"
          ${main}.k8s.elastic.co/version: ${spec.?version.orValue(stack)}
          "${main}.k8s.elastic.co/${es ? 'cluster-name' : 'name'}": ${name}
          elasticsearch.k8s.elastic.co/statefulset-name: "${es ? optional.of(workload) : optional.none()}"
          elasticsearch.k8s.elastic.co/http-scheme: "${es ? optional.of(scheme) : optional.none()}"
        annotations: {co.elastic.logs/module: "${main}"}
      spec:
        automountServiceAccountToken: false
        terminationGracePeriodSeconds: "${es ? optional.of(180) : optional.none()}"
        securityContext:
          $if: hardened && !has(given.securityContext)
          fsGroup: 1000
          seccompProfile: {$if: "version.atLeast('3.4.0')", type: RuntimeDefault}
        affinity:
          $if: es && !has(given.affinity)
          podAntiAffinity:
            preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector: {matchLabels: {elasticsearch.k8s.elastic.co/cluster-name: "${name}"}}
        volumes:
        - "${claims.map(c, {'name': dyn(c), 'persistentVolumeClaim': dyn({'claimName': c + '-' + workload + '-0'})})}"
        - ${volumes.filter(v, !(v.name in givenVolumes + claims)).map(v, omit(v, ['path']))}
        - {$if: keystore, name: elastic-internal-secure-settings, secret: {secretName: "${name}-${es ? 'es' : 'kb'}-secure-settings"}}
        - ${given.?volumes.orValue([]).filter(v, !(v.?name.orValue('') in claims))}
    - metadata: ${pick(item.?podTemplate.?metadata.orValue({}), ['labels', 'annotations'])}
      spec: ${omit(given, ['containers', 'initContainers', 'volumes'])}
    - spec:
        containers: "${given.?containers.orValue([]).map(c, has(c.securityContext) ? c : merge(c, secured))}"
    - $if: size(zoned) > 0
      spec:
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms: >-
                ${given.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution.?nodeSelectorTerms.orValue([{}])
                  .map(term, merge(term, {'matchExpressions': term.?matchExpressions.orValue([]) + [zoneRule]}))}
        topologySpreadConstraints:
        - ${given.?topologySpreadConstraints}
        - $if: has(item.zoneAwareness) && !given.?topologySpreadConstraints.orValue([]).exists(c, c.?topologyKey.orValue('') == zoneKey)
          maxSkew: 1
          topologyKey: ${zoneKey}
          whenUnsatisfiable: DoNotSchedule
          labelSelector:
            matchLabels: {elasticsearch.k8s.elastic.co/cluster-name: "${name}", elasticsearch.k8s.elastic.co/statefulset-name: "${workload}"}
    volumeClaimTemplates: ["${claimTemplates}"]
    containers:
    - name: ${main}
      add:
        image: ${image}
        securityContext: "${main in named ? null : context}"
        volumeMounts: ${mounts}
        readinessProbe:
          $if: "!has(own.readinessProbe)"
          exec: {$if: es, command: [bash, -c, /mnt/elastic-internal/scripts/readiness-port-script.sh]}
          httpGet: {$if: "!es", path: /login, port: 5601, scheme: "${scheme.upperAscii()}"}
          initialDelaySeconds: 10
          periodSeconds: "${es ? 5 : 10}"
          timeoutSeconds: 5
        lifecycle:
          $if: es && !own.?lifecycle.?preStop.hasValue()
          preStop: {exec: {command: [bash, -c, /mnt/elastic-internal/scripts/pre-stop-hook-script.sh]}}
      append:
        ports:
        - {$if: "!own.?ports.orValue([]).exists(p, p.?name.orValue('') == scheme)", name: "${scheme}", containerPort: "${es ? 9200 : 5601}", protocol: TCP}
        - {$if: "es && !own.?ports.orValue([]).exists(p, p.?name.orValue('') == 'transport')", name: transport, containerPort: 9300, protocol: TCP}
      resources:
      - when: "!overridden"
        value: {requests: {memory: "${defaultMemory}"}, limits: {memory: "${defaultMemory}"}}
      - path: ${at}.podTemplate.spec.containers[${main}].resources
        merge: block
        note: replaces the default whole; init containers without resources copy it
      # Its first value would discard the default too, so it is a setting only once it is in use.
      - when: overridden
        paths:
          requests.cpu: ${at}.resources.requests.cpu
          requests.memory: ${at}.resources.requests.memory
          limits.cpu: ${at}.resources.limits.cpu
          limits.memory: ${at}.resources.limits.memory
      settings:
      - {when: "!has(own.image)", field: image, path: spec.image}
      - {under: "${at}.podTemplate.spec.containers[${main}]"}
    - forEach: beats
      name: ${each}
      add:
        image: ${images[each]}
        securityContext: "${es && !(each in named) ? beatContext : null}"
    - forEach: (givenContainers.map(c, c.name) + beats).distinct().filter(n, n != main)
      name: ${each}
      resources:
      - path: ${at}.podTemplate.spec.containers[name="${each}"].resources
      settings: [{under: '${at}.podTemplate.spec.containers[name="${each}"]'}]
    - forEach: inits
      name: ${each.name}
      role: init
      add:
        image: ${image}
        imagePullPolicy: "${each.name in named ? optional.none() : optional.of('IfNotPresent')}"
        securityContext: "${each.name in named ? null : each.name.endsWith('-keystore') ? keystoreContext : context}"
        volumeMounts: "${each.name in named ? null : mounts}"
      resources:
      - value: "${has(each.size) ? {'requests': each.size, 'limits': each.size} : pod.spec.containers.filter(c, c.?name.orValue('') == main)[0].?resources.orValue({})}"
      - &ownInit {path: '${at}.podTemplate.spec.initContainers[name="${each.name}"].resources', merge: block}
      settings: &initSettings [{under: '${at}.podTemplate.spec.initContainers[name="${each.name}"]'}]
    - forEach: givenInit.filter(c, !inits.exists(i, i.name == c.name))
      name: ${each.name}
      resources:
      - value: ${pod.spec.containers.filter(c, c.?name.orValue('') == main)[0].?resources.orValue({})}
      - *ownInit
      settings: *initSettings
    patch:
      spec:
        initContainers: >-
          ${given.?initContainers.orValue([]).map(c, cel.bind(first, c.?volumeMounts.orValue([]),
            merge(merge(merge({'image': image}, has(c.securityContext) ? {} : secured), c),
              {'volumeMounts': mounts.filter(m, !first.exists(o, o.?name == m.?name || o.?mountPath == m.?mountPath))})))}
    settings:
    - under: ${at}.podTemplate.spec
    - {fields: [securityContext, imagePullSecrets], under: "${at}.podTemplate.spec"}
    - {fields: [labels, annotations], under: "${at}.podTemplate.metadata"}
    approximate:
    - spec.volumes
    - spec.containers[${main}].env
    - spec.containers[${main}].readinessProbe
    - spec.initContainers[elastic-internal-init-filesystem].volumeMounts
    - spec.initContainers[elastic-internal-init].volumeMounts
    - ${inits.map(c, 'spec.initContainers[' + c.name + '].command')}
    - ${(inits + givenInit).map(c, c.name).distinct().map(n, 'spec.initContainers[name="' + n + '"].env')}
    notes:
    - when: size(hollow) > 0
      severity: warning
      message: ECK may give container ${hollow[0]} its default resources all the same, because an empty map of requests or limits does not always last
      hint: state at least one amount
      path: ${at}.podTemplate.spec
      containers: ["${hollow[0]}"]
    - when: "!version.atLeast('3.5.0') && has(item.resources)"
      severity: warning
      message: "ECK ${version} ignores ${es ? 'the resources of a node set' : 'spec.resources'}, which 3.5.0 adds"
      hint: set them on container ${main} in podTemplate
      path: ${at}.resources
      containers: ["${main}"]
