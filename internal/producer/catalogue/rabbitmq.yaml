apiVersion: podtailor.dev/v1alpha1
kind: PodProducer
metadata:
  name: rabbitmq
spec:
  title: the RabbitMQ cluster operator
  owners:
  - {group: rabbitmq.com, kind: RabbitmqCluster}
  evidence:
    repository: github.com/rabbitmq/cluster-operator
    files:
    - api/v1beta1/rabbitmqcluster_types.go
    - cmd/main.go
    - internal/resource/statefulset.go
    - internal/webhook/v1beta1/rabbitmqcluster_webhook.go
    read: [2.22.3]
    confirmed: [2.22.3]
    limits:
    - The default images are those of 2.22.3.
    - Commands, mounts of configuration, the ports of plugins and the templates for Vault are predicted only in part.
    - The operator's webhooks are assumed to be on.
  version:
    assume: 2.22.3
    oldest: 2.0.0
  operator:
    images: [rabbitmq/cluster-operator, rabbitmqoperator/cluster-operator, rabbitmq-cluster-operator]
    labels:
    - {app.kubernetes.io/name: rabbitmq-cluster-operator, app.kubernetes.io/component: rabbitmq-operator}
    when: >-
      cel.bind(watched, operator.env[?'OPERATOR_SCOPE_NAMESPACE'].orValue(''),
        watched == '' || object.metadata.namespace in watched.split(','))
  reads:
    env: [CONTROL_RABBITMQ_IMAGE, DEFAULT_*_IMAGE, DEFAULT_IMAGE_PULL_SECRETS, OPERATOR_SCOPE_NAMESPACE]
  types:
  - {path: spec.resources, type: ResourceRequirements}
  - {path: spec.tolerations, type: Tolerations}
  - {path: spec.affinity, type: Affinity}
  - {path: spec.replicas, type: Integer}
  - {path: spec.image, type: Text}
  - {path: spec.persistence.storage, type: Quantity}
  - {path: spec.override.statefulSet.spec.replicas, type: Integer}
  - {path: spec.override.statefulSet.spec.template, type: PodTemplateSpec}

  variables:
    spec: ${object.?spec.orValue({})}
    name: ${object.metadata.name}
    statefulSet: ${spec.?override.?statefulSet.?spec.orValue({})}
    at: spec.override.statefulSet.spec.template.spec
    # An empty list does not survive the operator's decoding, so it removes nothing.
    given: ${statefulSet.?template.?spec.orValue({}).transformMap(key, value, value != [], value)}
    byList: "${['initContainers', 'containers'].transformMapEntry(i, key, {key: given[?key].orValue([]).filter(c, has(c.name))})}"
    replicas: ${math.greatest(statefulSet.?replicas.orValue(spec.?replicas.orValue(1)), 0)}

    defaults: {requests: {cpu: "1", memory: 2Gi}, limits: {cpu: "2", memory: 2Gi}}
    filledIn: {requests: {cpu: 1000m, memory: 2Gi}, limits: {cpu: 2000m, memory: 2Gi}}

    controlled: ${operator.env[?'CONTROL_RABBITMQ_IMAGE'].orValue('').lowerAscii() in ['true', 't', '1']}
    image: >-
      ${controlled || spec.?image.orValue('') == '' ? operator.env[?'DEFAULT_RABBITMQ_IMAGE'].orValue('rabbitmq:4.2.6-management') : spec.image}
    vault: ${spec.?secretBackend.?vault.orValue({})}
    vaultUser: ${vault.?defaultUserPath.orValue('') != ''}
    updaterImage: >-
      ${!controlled && has(vault.defaultUserUpdaterImage) ? vault.defaultUserUpdaterImage :
        operator.env[?'DEFAULT_USER_UPDATER_IMAGE'].orValue('ghcr.io/rabbitmq/default-user-credential-updater:1.0.14')}
    updater: ${vaultUser && updaterImage != ''}
    own: [setup-container, rabbitmq, "${updater ? optional.of('default-user-credential-updater') : optional.none()}"]
    pullSecrets: "${operator.env[?'DEFAULT_IMAGE_PULL_SECRETS'].orValue('').split(',').filter(s, s != '').map(s, {'name': s})}"

    tlsSecret: ${spec.?tls.?secretName.orValue('')}
    tls: ${tlsSecret != '' || vault.?tls.?pkiIssuerPath.orValue('') != ''}
    plain: ${!spec.?tls.?disableNonTLSListeners.orValue(false)}
    transient: ${milli(spec.?persistence.?storage.orValue('10Gi')) == 0}
    claimTemplates:
    - "${transient ? [] : statefulSet.?volumeClaimTemplates.orValue([])}"
    - $if: "!transient && size(statefulSet.?volumeClaimTemplates.orValue([])) == 0"
      metadata: {name: persistence}
      spec:
        storageClassName: ${spec.?persistence.?storageClassName}
        resources: {requests: {storage: "${spec.?persistence.?storage.orValue('10Gi')}"}}
    claims: ${claimTemplates.map(c, c.?metadata.?name.orValue(''))}
    hardened: ${version.atLeast('2.17.0')}
    identity:
    - {name: MY_POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
    - {name: MY_POD_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
    - {name: K8S_SERVICE_NAME, value: "${name}-nodes"}
    # The override of the main container. Its probes replace the operator's whole.
    main: ${byList.containers.filter(c, c.name == 'rabbitmq')[?0].orValue({})}

    contexts: ${(byList.initContainers + byList.containers).map(c, c.?securityContext.orValue({}))}
    forbidden:
    - ${['hostPID', 'hostNetwork', 'hostIPC'].filter(key, given[?key].orValue(false))}
    - ${['serviceAccountName'].filter(key, given[?key].orValue('') != '')}
    - ${['hostPath'].filter(key, given.?volumes.orValue([]).exists(v, key in v))}
    - ${['privileged', 'allowPrivilegeEscalation'].filter(key, contexts.exists(c, c[?key].orValue(false)))}
    - >-
      ${!version.atLeast('2.22.3') ? [] :
        (contexts.exists(c, c.?runAsUser.orValue(1) == 0) ? ['runAsUser 0'] : []) +
        (contexts.exists(c, !c.?runAsNonRoot.orValue(true)) ? ['runAsNonRoot false'] : []) +
        (contexts.exists(c, c.?capabilities.?add.hasValue()) ? ['added capabilities'] : [])}

  notes:
  - when: version.atLeast('2.22.0') && size(forbidden) > 0
    severity: error
    message: the RabbitMQ cluster operator does not permit ${forbidden.join(', ')} in an override
    path: ${at}
  - when: statefulSet.?template.?spec.hasValue() && !has(statefulSet.template.spec.containers)
    severity: error
    message: the CRD requires a list of containers in an override of the pod
    hint: "add containers: []"
    path: ${at}

  pods:
  - name: ${name}-server
    via: StatefulSet
    workload:
    - metadata:
        labels: ${object.metadata.?labels.orValue({}).transformMap(key, value, !key.startsWith('app.kubernetes.io'), value)}
      spec:
        podManagementPolicy: ${statefulSet.?podManagementPolicy.orValue('Parallel')}
    - metadata:
        labels: &labels
          app.kubernetes.io/name: ${name}
          app.kubernetes.io/component: rabbitmq
          app.kubernetes.io/part-of: rabbitmq
    - metadata: ${pick(spec.?override.?statefulSet.?metadata.orValue({}), ['labels'])}
    count: {min: "${replicas}", max: "${replicas}"}
    template:
    - metadata:
        labels: *labels
        annotations:
          $if: spec.?secretBackend.?vault.hasValue()
          vault.hashicorp.com/agent-inject: "true"
          vault.hashicorp.com/agent-init-first: "true"
          vault.hashicorp.com/role: ${vault.?role.orValue('')}
          vault.hashicorp.com/agent-inject-secret-11-default_user.conf: "${vaultUser ? vault.?defaultUserPath : optional.none()}"
          vault.hashicorp.com/secret-volume-path-11-default_user.conf: "${vaultUser ? optional.of('/etc/rabbitmq/conf.d') : optional.none()}"
      spec:
        subdomain: ${statefulSet.?serviceName.orValue(name + '-nodes')}
        serviceAccountName: ${name}-server
        automountServiceAccountToken: true
        terminationGracePeriodSeconds: 604800
        imagePullSecrets: "${size(pullSecrets) > 0 && !has(spec.imagePullSecrets) ? optional.of(pullSecrets) : optional.none()}"
        securityContext:
          $if: given.?securityContext != optional.of({})
          fsGroup: 0
          runAsUser: 999
          runAsNonRoot: "${hardened ? optional.of(true) : optional.none()}"
          seccompProfile: {$if: hardened, type: RuntimeDefault}
        volumes:
        - "${claims.map(c, {'name': c, 'persistentVolumeClaim': {'claimName': c + '-' + name + '-server-0'}})}"
        - {name: plugins-conf, configMap: {name: "${name}-plugins-conf"}}
        - {name: rabbitmq-confd, projected: {sources: [{configMap: {name: "${name}-server-conf"}}]}}
        - {name: rabbitmq-erlang-cookie, emptyDir: {}}
        - {name: erlang-cookie-secret, secret: {secretName: "${name}-erlang-cookie"}}
        - {name: rabbitmq-plugins, emptyDir: {}}
        - name: pod-info
          downwardAPI: {items: [{path: skipPreStopChecks, fieldRef: {fieldPath: "metadata.labels['skipPreStopChecks']"}}]}
        - $if: "['advancedConfig', 'envConfig', 'erlangInetConfig'].exists(key, spec.?rabbitmq[?key].orValue('') != '')"
          name: server-conf
          configMap: {name: "${name}-server-conf"}
        - {$if: transient, name: persistence, emptyDir: "${spec.persistence.?emptyDir.orValue({})}"}
        - {$if: "tlsSecret != ''", name: rabbitmq-tls, projected: {sources: [{secret: {name: "${tlsSecret}", optional: true}}]}}
    - metadata:
        annotations: ${vault.?annotations}
      spec: ${pick(spec, ['affinity', 'imagePullSecrets', 'terminationGracePeriodSeconds', 'tolerations'])}
    # A strategic merge puts the user's containers first, up to one that names the operator's.
    - spec: ${byList.transformMap(key, all, all.transformList(i, c, !all.slice(0, i + 1).exists(d, d.name in own), c))}
    volumeClaimTemplates: ["${claimTemplates}"]
    containers:
    - name: setup-container
      role: init
      add:
        image: ${image}
        command: [sh, -c, "sleep ${spec.?delayStartSeconds.orValue(30)}"]
        securityContext: &securityContext
          $if: hardened
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
        volumeMounts:
        - {name: plugins-conf, mountPath: /tmp/rabbitmq-plugins/}
        - {name: rabbitmq-erlang-cookie, mountPath: /var/lib/rabbitmq/}
        - {name: erlang-cookie-secret, mountPath: /tmp/erlang-cookie-secret/}
        - {name: rabbitmq-plugins, mountPath: /operator}
        - {name: persistence, mountPath: /var/lib/rabbitmq/mnesia/}
      resources:
      - value:
          requests: &setupSize
            cpu: "${version.atLeast('2.13.0') ? '20m' : '100m'}"
            memory: "${version.atLeast('2.13.0') ? '64Mi' : '500Mi'}"
          limits: *setupSize
      - path: ${at}.initContainers[setup-container].resources
        requires: &containerList # the CRD requires one
          ${at}.containers: []
      settings:
      - &sharedImage {when: "!controlled && !(byList.containers + byList.initContainers).exists(c, c.name in own && has(c.image))", field: image, path: spec.image}
      - {when: "'setup-container' in cleared", field: securityContext, note: &cleared "an empty securityContext in the override removes the operator's, which any value brings back"}
      - {under: "${at}.initContainers[setup-container]", merge: key, requires: *containerList}
    - name: rabbitmq
      add:
        image: ${image}
        securityContext: *securityContext
        env:
        - ${identity}
        - {name: RABBITMQ_ENABLED_PLUGINS_FILE, value: /operator/enabled_plugins}
        - {name: RABBITMQ_USE_LONGNAME, value: "true"}
        - {name: RABBITMQ_NODENAME, value: "rabbit@$(MY_POD_NAME).$(K8S_SERVICE_NAME).$(MY_POD_NAMESPACE)"}
        - {name: K8S_HOSTNAME_SUFFIX, value: ".$(K8S_SERVICE_NAME).$(MY_POD_NAMESPACE)"}
        ports:
        - {name: epmd, containerPort: 4369}
        - {$if: plain, name: amqp, containerPort: 5672}
        - {$if: plain, name: management, containerPort: 15672}
        - {$if: plain, name: prometheus, containerPort: 15692}
        - {$if: tls, name: amqps, containerPort: 5671}
        - {$if: tls, name: management-tls, containerPort: 15671}
        - {$if: tls, name: prometheus-tls, containerPort: 15691}
        volumeMounts:
        - {name: rabbitmq-erlang-cookie, mountPath: /var/lib/rabbitmq/}
        - {name: persistence, mountPath: /var/lib/rabbitmq/mnesia/}
        - {name: rabbitmq-plugins, mountPath: /operator}
        - {name: pod-info, mountPath: /etc/pod-info/}
        readinessProbe:
          $if: "!has(main.readinessProbe)"
          tcpSocket: {port: "${plain ? 'amqp' : 'amqps'}"}
          initialDelaySeconds: 10
          timeoutSeconds: 5
        startupProbe:
          $if: version.atLeast('2.19.2') && !has(main.startupProbe)
          httpGet:
            path: /api/health/checks/reached-target-cluster-size
            port: "${plain ? 'management' : 'management-tls'}"
            scheme: "${plain ? 'HTTP' : 'HTTPS'}"
          initialDelaySeconds: 10
          timeoutSeconds: 5
          failureThreshold: 30
        lifecycle: {preStop: {exec: {command: [/bin/bash, -c, rabbitmq-upgrade drain]}}}
      resources:
      - when: spec.?resources != optional.of({})
        value: ${defaults}
      - path: spec.resources
        merge: block
        # The CRD fills these in only while the field is absent, so a change must restate them.
        prepare:
          spec.resources: "${spec.?resources == optional.of(filledIn) ? optional.of(defaults) : optional.none()}"
      - when: has(main.resources)
        path: ${at}.containers[rabbitmq].resources
      settings: [*sharedImage, {when: "'rabbitmq' in cleared", field: securityContext, note: *cleared}, {under: "${at}.containers[rabbitmq]", merge: key}]
    - name: default-user-credential-updater
      when: updater
      add:
        image: ${updaterImage}
        env: ${identity}
        volumeMounts: [{name: rabbitmq-erlang-cookie, mountPath: /var/lib/rabbitmq/}]
      resources:
      - value: {requests: {cpu: 10m, memory: 512Ki}, limits: {cpu: 500m, memory: 128Mi}}
      - path: ${at}.containers[default-user-credential-updater].resources
      settings: [{under: "${at}.containers[default-user-credential-updater]", merge: key}]
    - forEach: "byList.transformList(key, all, all.filter(c, !(c.name in own)).map(c, [key, c.name])).flatten()"
      name: ${each[1]}
      resources:
      - path: ${at}.${each[0]}[name="${each[1]}"].resources
      settings: [{under: '${at}.${each[0]}[name="${each[1]}"]'}]
    patch:
      metadata: ${pick(statefulSet.?template.?metadata.orValue({}), ['labels', 'annotations'])}
      spec: >-
        ${merge(omit(given, version.atLeast('2.22.0') ? ['automountServiceAccountToken'] : []), {'topologySpreadConstraints':
          given.?topologySpreadConstraints.orValue([]).map(c, c.?topologyKey == optional.of(spread.topologyKey) && spreads ? merge(spread, c) : c) +
          (spreads && !given.?topologySpreadConstraints.orValue([]).exists(c, c.?topologyKey == optional.of(spread.topologyKey)) ? [spread] : [])})}
    variables:
      spreads: ${object.metadata.?annotations[?'rabbitmq.com/disable-default-topology-spread-constraints'].orValue('').trim() != 'true'}
      spread:
        maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: ScheduleAnyway
        labelSelector: {matchLabels: {app.kubernetes.io/name: "${name}"}}
      # An empty security context in the override removes the operator's.
      cleared: ${(byList.initContainers + byList.containers).filter(c, c.?securityContext == optional.of({})).map(c, c.name)}
    drop:
    - "${'setup-container' in cleared ? 'spec.initContainers[setup-container].securityContext' : ''}"
    - "${'rabbitmq' in cleared ? 'spec.containers[rabbitmq].securityContext' : ''}"
    settings:
    - {field: tolerations, under: "${has(given.tolerations) ? at : 'spec'}"}
    - {field: affinity, under: "${has(given.affinity) ? at : 'spec'}"}
    - {field: nodeSelector, under: "${at}", requires: *containerList}
    - {when: "given.?securityContext == optional.of({})", field: securityContext, note: *cleared}
    - {field: securityContext, under: "${at}", merge: key, requires: *containerList}
    - {field: imagePullSecrets, under: "${has(given.imagePullSecrets) ? at : 'spec'}"}
    - {fields: [labels, annotations], under: spec.override.statefulSet.spec.template.metadata}
    approximate:
    - spec.initContainers[setup-container].command
    - spec.containers[rabbitmq].lifecycle.preStop.exec.command
    - spec.containers[default-user-credential-updater].args
    - spec.containers[default-user-credential-updater].env
