apiVersion: podtailor.dev/v1alpha1
kind: PodProducer
metadata:
  name: strimzi
spec:
  title: the Strimzi cluster operator
  owners:
  - {group: kafka.strimzi.io, kind: Kafka}
  - {group: kafka.strimzi.io, kind: KafkaNodePool}
  - {group: kafka.strimzi.io, kind: KafkaConnect}
  - {group: kafka.strimzi.io, kind: KafkaMirrorMaker2}
  - {group: kafka.strimzi.io, kind: KafkaBridge}
  evidence:
    repository: github.com/strimzi/strimzi-kafka-operator
    files:
    - cluster-operator/src/main/java/io/strimzi/operator/cluster/model/KafkaCluster.java
    - cluster-operator/src/main/java/io/strimzi/operator/cluster/model/KafkaPool.java
    - cluster-operator/src/main/java/io/strimzi/operator/cluster/model/EntityOperator.java
    - cluster-operator/src/main/java/io/strimzi/operator/cluster/model/CruiseControl.java
    - cluster-operator/src/main/java/io/strimzi/operator/cluster/model/KafkaExporter.java
    - cluster-operator/src/main/java/io/strimzi/operator/cluster/model/KafkaConnectCluster.java
    - cluster-operator/src/main/java/io/strimzi/operator/cluster/model/KafkaConnectBuild.java
    - cluster-operator/src/main/java/io/strimzi/operator/cluster/model/KafkaBridgeCluster.java
    - cluster-operator/src/main/java/io/strimzi/operator/cluster/model/PersistentVolumeClaimUtils.java
    - cluster-operator/src/main/java/io/strimzi/operator/cluster/model/ProbeUtils.java
    - cluster-operator/src/main/java/io/strimzi/operator/cluster/model/WorkloadUtils.java
    - api/src/main/java/io/strimzi/plugin/security/profiles/impl/RestrictedPodSecurityProvider.java
    - kafka-versions.yaml
    read: [0.46.0, 0.48.0, 0.49.0, 1.0.0, 1.2.0]
    limits:
    - Brokers are predicted from KafkaNodePools. A Kafka without them, as with ZooKeeper before 0.46.0, is undecided, and so is a custom pod security provider.
    - On OpenShift the operator leaves out fsGroup, which is predicted all the same.
    - The operator's own variables, configuration volumes and certificate volumes are left out.
    - KafkaConnect, KafkaMirrorMaker2 and KafkaBridge were read at 1.2.0 only. A Connect build is predicted as on Kubernetes; OpenShift runs its own.
  version:
    assume: 1.2.0
    oldest: 0.46.0
    from: ["${beta ? '0.51.0' : ''}"]
  operator:
    images: [strimzi/operator]
    labels:
    - {app: strimzi}
    container: strimzi-cluster-operator
    # An entity operator runs the same image.
    when: >-
      !operator.args.exists(a, a.endsWith('topic_operator_run.sh') || a.endsWith('user_operator_run.sh')) &&
      operator.env[?'STRIMZI_NAMESPACE'].orValue('*').split(',').exists(n, n.trim() in ['*', object.metadata.namespace])
  reads:
    env: [STRIMZI_DEFAULT_*_IMAGE, STRIMZI_KAFKA*_IMAGES, STRIMZI_CUSTOM_*_LABELS, STRIMZI_IMAGE_PULL_*, STRIMZI_FEATURE_GATES, STRIMZI_NAMESPACE, STRIMZI_POD_SECURITY_PROVIDER_CLASS]
    args: [topic_operator_run.sh, user_operator_run.sh]
  types:
  - {path: spec.replicas, type: Integer}
  - {kind: KafkaNodePool, path: spec.roles, type: List}
  - {kind: KafkaNodePool, path: spec.storage.size, type: Quantity}
  - {kind: KafkaNodePool, path: "spec.storage.volumes[*].size", type: Quantity}
  - {path: spec.resources, type: ResourceRequirements}
  - {path: spec.template.pod.tolerations, type: Tolerations}
  - {path: spec.template.pod.affinity, type: Affinity}
  - {kind: KafkaConnect, path: spec.build.resources, type: ResourceRequirements}
  - {kind: KafkaConnect, path: spec.template.buildPod.tolerations, type: Tolerations}
  - {kind: Kafka, path: spec.kafka.version, type: Text}
  - {kind: Kafka, path: spec.kafka.resources, type: ResourceRequirements}
  - {kind: Kafka, path: spec.kafka.template.pod.tolerations, type: Tolerations}
  - {kind: Kafka, path: spec.entityOperator.topicOperator.resources, type: ResourceRequirements}
  - {kind: Kafka, path: spec.entityOperator.userOperator.resources, type: ResourceRequirements}
  - {kind: Kafka, path: spec.entityOperator.template.pod.tolerations, type: Tolerations}
  - {kind: Kafka, path: spec.cruiseControl.resources, type: ResourceRequirements}
  - {kind: Kafka, path: spec.cruiseControl.template.pod.tolerations, type: Tolerations}
  - {kind: Kafka, path: spec.kafkaExporter.resources, type: ResourceRequirements}
  - {kind: Kafka, path: spec.kafkaExporter.template.pod.tolerations, type: Tolerations}

  variables:
    name: ${object.metadata.name}
    spec: ${object.?spec.orValue({})}
    beta: ${object.apiVersion.endsWith('/v1beta2')}
    isPool: ${object.kind == 'KafkaNodePool'}
    isKafka: ${object.kind == 'Kafka'}
    isClient: ${!isKafka && !isPool}
    builds: ${spec.?build.?output.?type.orValue('') == 'docker'}
    # Each component, with its field in a Kafka or else the end of its name.
    components:
    - {$if: isPool && cluster != '', name: kafka, field: kafka}
    - $if: isKafka && (spec.?entityOperator.?topicOperator.hasValue() || spec.?entityOperator.?userOperator.hasValue())
      name: entity-operator
      field: entityOperator
    - {$if: isKafka && has(spec.cruiseControl), name: cruise-control, field: cruiseControl}
    - {$if: isKafka && has(spec.kafkaExporter), name: kafka-exporter, field: kafkaExporter}
    - {$if: object.kind == 'KafkaConnect', name: kafka-connect, suffix: connect}
    - {$if: builds, name: kafka-connect-build, suffix: connect-build}
    - {$if: object.kind == 'KafkaMirrorMaker2', name: kafka-mirror-maker-2, suffix: mirrormaker2}
    - {$if: object.kind == 'KafkaBridge', name: kafka-bridge, suffix: bridge}
    cluster: "${isPool ? object.metadata.?labels[?'strimzi.io/cluster'].orValue('') : name}"
    kafkaObject: "${isPool ? lookup('kafka.strimzi.io', 'Kafka', object.metadata.namespace, cluster) : optional.of(object)}"
    kafka: "${kafkaObject == null ? {} : kafkaObject.?spec.?kafka.orValue({})}"
    hasPools: ${objects('kafka.strimzi.io', 'KafkaNodePool', object.metadata.namespace).exists(p, p.metadata.?labels[?'strimzi.io/cluster'].orValue('') == name)}
    defaultKafka: >-
      ${version.atLeast('1.2.0') ? '4.3.1' : version.atLeast('1.1.0') ? '4.3.0' : version.atLeast('0.51.0') ? '4.2.0' :
        version.atLeast('0.49.0') ? '4.1.1' : version.atLeast('0.48.0') ? '4.1.0' : '4.0.0'}
    stockKafka: quay.io/strimzi/kafka:${version}-kafka-
    stockOperator: quay.io/strimzi/operator:${version}
    provider: ${operator.env[?'STRIMZI_POD_SECURITY_PROVIDER_CLASS'].orValue('baseline').lowerAscii()}
    stockProvider: ${regex.extract(provider, '^(?:io.strimzi.plugin.security.profiles.impl.)?(baseline|restricted)(?:podsecurityprovider)?$').orValue('')}
    context:
      $if: stockProvider == 'restricted'
      allowPrivilegeEscalation: false
      capabilities: {drop: [ALL]}
      runAsNonRoot: true
      seccompProfile: {type: RuntimeDefault}
    pullPolicy: "${{'always': 'Always', 'ifnotpresent': 'IfNotPresent', 'never': 'Never'}[?operator.env[?'STRIMZI_IMAGE_PULL_POLICY'].orValue('').trim().lowerAscii()]}"
    pullSecrets: "${operator.env[?'STRIMZI_IMAGE_PULL_SECRETS'].optMap(names, names.split(',').map(n, {'name': n.trim()}))}"
    labels: >-
      ${object.metadata.?labels.orValue({}).transformMap(key, value,
        !key.startsWith('app.kubernetes.io/') && !key.startsWith('kustomize.toolkit.fluxcd.io'), value)}
    probe: {initialDelaySeconds: 15, timeoutSeconds: 5}
    # The Kafka versions of each release that was read. The operator's own list of images wins.
    releases:
      "0.46": [3.9.0, 4.0.0]
      "0.47": [3.9.0, 3.9.1, 4.0.0]
      "0.48": [4.0.0, 4.1.0]
      "0.49": [4.0.0, 4.0.1, 4.1.0, 4.1.1]
      "0.50": [4.0.0, 4.0.1, 4.1.0, 4.1.1]
      "0.51": [4.1.0, 4.1.1, 4.2.0]
      "1.0": [4.1.0, 4.1.1, 4.1.2, 4.2.0]
      "1.1": [4.2.0, 4.2.1, 4.3.0]
      "1.2": [4.2.0, 4.2.1, 4.3.0, 4.3.1]
    supported: >-
      ${operator.env[?'STRIMZI_KAFKA_IMAGES'].optMap(images, regex.extractAll(images, '([0-9][0-9.]*) *='))
        .or(releases[?version.split('.').slice(0, 2).join('.')]).orValue([])}
    wanted: "${!isClient ? kafka.?version : object.kind in ['KafkaConnect', 'KafkaMirrorMaker2'] && !has(spec.image) ? spec.?version : optional.none()}"

  notes:
  - when: beta && !operator.found && version == '0.51.0'
    severity: assumption
    message: the Strimzi cluster operator is assumed to be version 0.51.0, the last that serves v1beta2; state yours with --producer strimzi=VERSION
  - when: beta && version.atLeast('1.0.0')
    severity: error
    message: Strimzi ${version} does not serve ${object.apiVersion}, which 1.0.0 removed
    hint: convert the resource to kafka.strimzi.io/v1
    path: apiVersion
  - when: wanted != null && size(supported) > 0 && !(wanted in supported)
    severity: "${versionAssumed || beta && !operator.found && version == '0.51.0' ? 'warning' : 'error'}"
    message: Strimzi ${version} makes no pods for Kafka version ${wanted}; it supports ${supported.join(', ')}
    hint: change the version, or state that of Strimzi with --producer strimzi=VERSION
    path: "${isKafka ? 'spec.kafka.version' : isPool ? '' : 'spec.version'}"
  - when: "isKafka && !hasPools && (has(kafka.replicas) || has(spec.zookeeper))"
    severity: undecided
    message: the brokers of Kafka ${name} are not predicted, because it has no KafkaNodePool
    hint: add its KafkaNodePools to the inputs
    path: spec.kafka
  - when: isPool && cluster == ''
    severity: warning
    message: Strimzi makes no pods for KafkaNodePool ${name}, because it has no label strimzi.io/cluster
    hint: set that label to the name of its Kafka
    path: metadata.labels
  - when: builds && stockProvider == 'restricted' && !spec.?template.?buildContainer.?securityContext.hasValue()
    severity: error
    message: Strimzi runs no Connect build under its restricted pod security provider
    hint: give template.buildContainer a securityContext, or use an image that has the plugins
    path: spec.build
  - when: stockProvider == ''
    severity: undecided
    message: the operator takes security contexts from ${operator.env['STRIMZI_POD_SECURITY_PROVIDER_CLASS']}, which podtailor does not know

  pods:
  - forEach: components
    name: ${workload}
    via: "${inPodSet || builder ? '' : 'Deployment'}"
    workload:
    - metadata:
        labels: ${labels}
    - metadata:
        labels: &own
          strimzi.io/kind: "${isPool ? 'Kafka' : object.kind}"
          strimzi.io/cluster: ${cluster}
          strimzi.io/name: ${account}
          strimzi.io/component-type: ${component}
          app.kubernetes.io/name: ${component}
          app.kubernetes.io/instance: ${cluster}
          app.kubernetes.io/part-of: strimzi-${cluster}
          app.kubernetes.io/managed-by: strimzi-cluster-operator
        annotations: {}
    - metadata: ${pick(templates.?deployment.?metadata.orValue({}), ['labels', 'annotations'])}
    count:
      min: "${builder ? 0 : replicas}"
      max: ${replicas}
      surge: "${inPodSet || builder || component == 'entity-operator' || templates.?deployment.?deploymentStrategy.orValue('') == 'Recreate' ? 0 : 1}"
    variables:
      component: ${item.name}
      builder: ${component == 'kafka-connect-build'}
      connects: ${component in ['kafka-connect', 'kafka-mirror-maker-2']}
      inPodSet: ${isPool || connects}
      workload: "${cluster}-${isPool ? name : item.?suffix.orValue(component)}"
      account: "${isPool ? cluster + '-kafka' : workload}"
      replicas: "${isKafka || builder ? 1 : spec.?replicas.orValue(isPool ? 0 : connects ? 3 : 1)}"
      part: "${isKafka ? spec[item.field] : spec}"
      podKey: "${builder ? 'buildPod' : 'pod'}"
      # A pool's template hides the Kafka's part by part, and before 0.49.0 whole.
      shared: "${isPool && (version.atLeast('0.49.0') || !has(spec.template)) ? kafka.?template.orValue({}) : {}}"
      templates: ${merge(omit(shared, part.?template.orValue({}).map(key, key)), part.?template.orValue({}))}
      given: ${templates[?podKey].orValue({})}
      inherits: "${!part.?template.?pod.hasValue() && (version.atLeast('0.49.0') ? has(shared.pod) : size(shared) > 0)}"
      templateAt: "${isKafka || inherits ? 'spec.' + item.field : 'spec'}.template.${podKey}"
      holder: "${inherits ? kafkaObject : object}"
      broker: ${isPool && 'broker' in spec.?roles.orValue([])}
      controller: ${isPool && 'controller' in spec.?roles.orValue([])}
      rack: >-
        ${(broker ? kafka.?rack : isClient && !builder ? spec.?rack : optional.none())
          .optMap(r, r.?type.orValue('') == 'environment-variable' ? '' : r.?topologyKey.orValue('')).orValue('')}
      listeners: "${broker ? kafka.?listeners.orValue([]) : []}"
      disks: "${!isPool || !has(spec.storage) ? [] : spec.storage.?type.orValue('') == 'jbod' ? spec.storage.?volumes.orValue([]) : [spec.storage]}"
      data: >-
        ${disks.map(d, cel.bind(volume, spec.storage.?type.orValue('') == 'jbod' ? 'data-' + string(d.?id.orValue(0)) : 'data', merge({'name': volume},
          d.?type.orValue('') == 'persistent-claim' ? dyn({'persistentVolumeClaim': {'claimName': volume + '-' + workload + '-0'}}) : dyn({'emptyDir': pick(d, ['sizeLimit'])}))))}
      kafkaVersion: "${(isClient ? spec : kafka).?version.orValue(defaultKafka)}"
      kafkaImage: >-
        ${operator.env[?{'kafka': 'STRIMZI_KAFKA_IMAGES', 'kafka-connect': 'STRIMZI_KAFKA_CONNECT_IMAGES', 'kafka-mirror-maker-2': 'STRIMZI_KAFKA_MIRROR_MAKER_2_IMAGES'}[component]]
          .orValue('').replace('\n', ',').split(',').map(l, l.split('=', 2))
          .filter(l, size(l) == 2 && l[0].trim() == kafkaVersion).map(l, l[1].trim()).first().orValue(stockKafka + kafkaVersion)}
      # A built image is run by its digest, and the bridge has versions of its own.
      roughImage: "${connects && has(spec.build) || component == 'kafka-bridge' && !has(spec.image) && !operator.found ? workload : ''}"
      buildah: >-
        ${cel.bind(gates, operator.env[?'STRIMZI_FEATURE_GATES'].orValue(''),
          version.atLeast('1.0.0') ? !gates.contains('-UseConnectBuildWithBuildah') : gates.contains('+UseConnectBuildWithBuildah'))}
      customLabels: >-
        ${operator.env[?{'kafka': 'STRIMZI_CUSTOM_KAFKA_LABELS', 'entity-operator': 'STRIMZI_CUSTOM_ENTITY_OPERATOR_LABELS',
          'cruise-control': 'STRIMZI_CUSTOM_CRUISE_CONTROL_LABELS', 'kafka-exporter': 'STRIMZI_CUSTOM_KAFKA_EXPORTER_LABELS',
          'kafka-connect': 'STRIMZI_CUSTOM_KAFKA_CONNECT_LABELS', 'kafka-connect-build': 'STRIMZI_CUSTOM_KAFKA_CONNECT_BUILD_LABELS',
          'kafka-mirror-maker-2': 'STRIMZI_CUSTOM_KAFKA_MIRROR_MAKER2_LABELS', 'kafka-bridge': 'STRIMZI_CUSTOM_KAFKA_BRIDGE_LABELS'}[component]]
          .orValue('').replace('\n', ',').split(',').filter(l, l.contains('=')).transformMapEntry(i, l, {l.split('=', 2)[0].trim(): l.split('=', 2)[1].trim()})}
      pluginVolumes: >-
        ${(component == 'kafka-connect' ? spec.?plugins.orValue([]) : []).map(p, p.?artifacts.orValue([]).transformList(i, a, a.?type.orValue('') == 'image',
          {'name': dyn('plugin-' + p.?name.orValue('') + '-' + string(10000000 + i)), 'image': dyn(pick(a, ['reference', 'pullPolicy']))})).flatten()}
      # Each container, with the part of the resource that configures it and its entry in the template.
      members:
      - $if: rack != '' || listeners.exists(l, l.?type.orValue('') == 'nodeport')
        name: kafka-init
        role: init
        at: spec
        template: initContainer
        image: ${kafka.?brokerRackInitImage.or(spec.?clientRackInitImage).or(operator.env[?'STRIMZI_DEFAULT_KAFKA_INIT_IMAGE']).orValue(stockOperator)}
        run: /opt/strimzi/bin/kafka_init_run.sh
      - $if: isPool
        name: kafka
        at: spec
        template: kafkaContainer
        image: ${kafka.?image.orValue(kafkaImage)}
        run: /opt/kafka/kafka_run.sh
        tuned: ${kafka}
        live: {exec: {command: [/opt/kafka/kafka_liveness.sh]}}
        ready: {exec: {command: [/opt/kafka/kafka_readiness.sh]}}
        ports:
        - {name: tcp-kafkaagent, containerPort: 8443}
        - {$if: controller, name: tcp-ctrlplane, containerPort: 9090}
        - {$if: broker, name: tcp-replication, containerPort: 9091}
        - "${listeners.filter(l, has(l.port)).map(l, {'containerPort': l.port})}"
        - {$if: has(kafka.metricsConfig), name: tcp-prometheus, containerPort: 9404}
      - $if: component == 'entity-operator' && has(part.topicOperator)
        name: topic-operator
        at: spec.entityOperator.topicOperator
        template: topicOperatorContainer
        image: ${part.topicOperator.?image.or(operator.env[?'STRIMZI_DEFAULT_TOPIC_OPERATOR_IMAGE']).orValue(stockOperator)}
        run: /opt/strimzi/bin/topic_operator_run.sh
        tuned: ${part.topicOperator}
        timing: &soon {initialDelaySeconds: 10}
        start: {httpGet: {path: /healthy, port: healthcheck-to}}
        live: {httpGet: {path: /healthy, port: healthcheck-to}}
        ready: {httpGet: {path: /ready, port: healthcheck-to}}
        ports: [{name: healthcheck-to, containerPort: 8080}]
      - $if: component == 'entity-operator' && has(part.userOperator)
        name: user-operator
        at: spec.entityOperator.userOperator
        template: userOperatorContainer
        image: ${part.userOperator.?image.or(operator.env[?'STRIMZI_DEFAULT_USER_OPERATOR_IMAGE']).orValue(stockOperator)}
        run: /opt/strimzi/bin/user_operator_run.sh
        tuned: ${part.userOperator}
        timing: *soon
        live: {httpGet: {path: /healthy, port: healthcheck-uo}}
        ready: {httpGet: {path: /ready, port: healthcheck-uo}}
        ports: [{name: healthcheck-uo, containerPort: 8081}]
      - $if: component == 'cruise-control'
        name: cruise-control
        at: spec.cruiseControl
        template: cruiseControlContainer
        image: ${part.?image.or(operator.env[?'STRIMZI_DEFAULT_CRUISE_CONTROL_IMAGE']).orValue(stockKafka + defaultKafka)}
        run: /opt/cruise-control/cruise_control_run.sh
        live: &cruising {exec: {command: [/opt/cruise-control/cruise_control_healthcheck.sh]}}
        ready: *cruising
        ports: [{name: rest-api, containerPort: 9090}]
      - $if: component == 'kafka-exporter'
        name: ${workload}
        at: spec.kafkaExporter
        template: container
        image: ${part.?image.or(operator.env[?'STRIMZI_DEFAULT_KAFKA_EXPORTER_IMAGE']).orValue(stockKafka + defaultKafka)}
        run: /opt/kafka-exporter/kafka_exporter_run.sh
        timing: {timeoutSeconds: 15, periodSeconds: 30}
        live: &exporting {httpGet: {path: /healthz, port: tcp-prometheus}}
        ready: *exporting
        ports: [{name: tcp-prometheus, containerPort: 9404}]
      - $if: connects
        name: ${workload}
        at: spec
        template: connectContainer
        image: ${spec.?build.?output.?image.or(spec.?image).orValue(kafkaImage)}
        run: /opt/kafka/kafka_connect_run.sh
        timing: {initialDelaySeconds: 60}
        live: &connected {httpGet: {path: /health, port: rest-api}}
        ready: *connected
        ports:
        - {name: rest-api, containerPort: 8083}
        - {$if: has(spec.metricsConfig), name: tcp-prometheus, containerPort: 9404}
      - $if: builder
        name: ${workload}
        at: spec.build
        template: buildContainer
        image: >-
          ${operator.env[?(buildah ? 'STRIMZI_DEFAULT_BUILDAH_IMAGE' : 'STRIMZI_DEFAULT_KANIKO_EXECUTOR_IMAGE')]
            .orValue('quay.io/strimzi/' + (buildah ? 'buildah:' : 'kaniko-executor:') + version)}
      - $if: component == 'kafka-bridge'
        name: ${workload}
        at: spec
        template: bridgeContainer
        image: ${spec.?image.or(operator.env[?'STRIMZI_DEFAULT_KAFKA_BRIDGE_IMAGE']).orValue('quay.io/strimzi/kafka-bridge:1.1.0')}
        run: /opt/strimzi/bin/docker/kafka_bridge_run.sh
        live: {httpGet: {path: /healthy, port: rest-api-mgmt}}
        ready: {httpGet: {path: /ready, port: rest-api-mgmt}}
        ports:
        - {name: rest-api, containerPort: "${spec.?http.?port.orValue(8080)}"}
        - {name: rest-api-mgmt, containerPort: 8081}
    template:
    - metadata:
        labels: ${labels}
    - metadata:
        labels: *own
      spec:
        serviceAccountName: ${account}
        restartPolicy: "${builder ? optional.of('Never') : optional.none()}"
        automountServiceAccountToken: "${version.atLeast('1.2.0') ? optional.of(false) : optional.none()}"
        imagePullSecrets: "${has(given.imagePullSecrets) ? null : pullSecrets}"
        securityContext:
          $if: "!has(given.securityContext) && data.exists(v, has(v.persistentVolumeClaim))"
          fsGroup: 0
        volumes:
        - ${data}
        - {$if: "!builder", name: strimzi-tmp, emptyDir: {medium: Memory, sizeLimit: "${given.?tmpDirSizeLimit.orValue('5Mi')}"}}
        - ${given.?volumes}
        - ${given.?templatedVolumes}
        - ${pluginVolumes}
    - $if: inPodSet
      metadata:
        name: ${workload}-0
        ownerReferences: [{apiVersion: core.strimzi.io/v1, kind: StrimziPodSet, name: "${workload}"}]
        labels:
          strimzi.io/pod-name: ${workload}-0
          statefulset.kubernetes.io/pod-name: ${workload}-0
          strimzi.io/controller: strimzipodset
          strimzi.io/controller-name: ${workload}
      spec:
        hostname: ${workload}-0
        subdomain: "${isPool ? cluster + '-kafka-brokers' : workload}"
    - $if: isPool
      metadata:
        labels:
          strimzi.io/pool-name: ${name}
          strimzi.io/broker-role: ${string(broker)}
          strimzi.io/controller-role: ${string(controller)}
    - metadata:
        labels: ${customLabels}
    - metadata: ${pick(given.?metadata.orValue({}), ['labels', 'annotations'])}
      spec: >-
        ${pick(given, ['affinity', 'tolerations', 'topologySpreadConstraints', 'securityContext', 'imagePullSecrets', 'priorityClassName', 'schedulerName',
          'terminationGracePeriodSeconds', 'hostAliases', 'dnsPolicy', 'dnsConfig', 'enableServiceLinks'] + (version.atLeast('0.50.0') ? ['hostUsers'] : []))}
    - $if: rack != ''
      spec:
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms: >-
                ${given.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution.?nodeSelectorTerms.orValue([{}])
                  .map(term, merge(term, {'matchExpressions': term.?matchExpressions.orValue([]) + [{'key': rack, 'operator': 'Exists'}]}))}
    volumeClaimTemplates:
    - >-
      ${disks.transformList(i, d, has(data[i].persistentVolumeClaim), {'metadata': {'name': data[i].name}, 'spec': {
        ?'storageClassName': d.?class, ?'volumeAttributesClassName': d.?volumeAttributesClass, 'resources': dyn({'requests': {?'storage': d.?size}})}})}
    containers:
    - forEach: members
      name: ${each.name}
      role: ${each.?role.orValue('regular')}
      add:
        image: ${each.image}
        imagePullPolicy: "${pullPolicy != null ? pullPolicy : each.image.lowerAscii().contains(':latest') ? 'Always' : 'IfNotPresent'}"
        args: ${each.?run.optMap(run, [run])}
        env: ${templates[?each.template].?env}
        ports: ${each.?ports}
        # The resource's timing replaces the component's whole.
        livenessProbe: ${each.?live.optMap(handler, merge(merge(probe, each.?tuned.orValue(part).?livenessProbe.or(each.?timing).orValue({})), handler))}
        readinessProbe: ${each.?ready.optMap(handler, merge(merge(probe, each.?tuned.orValue(part).?readinessProbe.or(each.?timing).orValue({})), handler))}
        startupProbe: "${each.?start.optMap(handler, merge(merge(probe, each.tuned.?startupProbe.orValue({'periodSeconds': 10, 'failureThreshold': 12})), handler))}"
        securityContext: ${templates[?each.template].?securityContext.orValue(context)}
        volumeMounts:
        - "${each.name == 'kafka' ? data.map(v, {'name': v.name, 'mountPath': '/var/lib/kafka/' + v.name}) : []}"
        - {$if: "!has(each.role) && !builder", name: strimzi-tmp, mountPath: /tmp}
        - ${templates[?each.template].?volumeMounts}
      resources:
      - when: isPool && !version.atLeast('1.0.0') && spec.?resources != optional.of({})
        object: ${kafkaObject}
        path: spec.kafka.resources
        note: for every pool that sets none
      - path: ${each.at}.resources
        merge: block
        note: "${!isKafka && size(members) > 1 ? 'shared by ' + members[1].name + ' and kafka-init' : ''}"
      settings:
      - field: securityContext
        object: "${each.template in shared && !part.?template[?each.template].hasValue() ? kafkaObject : object}"
        path: "${isKafka || each.template in shared && !part.?template[?each.template].hasValue() ? 'spec.' + item.field : 'spec'}.template.${each.template}.securityContext"
      - {when: isPool, field: image, object: "${kafkaObject}", path: "spec.kafka.${has(each.role) ? 'brokerRackInitImage' : 'image'}"}
      - {when: "!isPool && !builder && !has(spec.build)", field: image, path: "${each.at}.${has(each.role) ? 'clientRackInitImage' : 'image'}"}
    settings:
    - {field: nodeSelector, note: "Strimzi has no node selector; use affinity in template.${podKey}"}
    - {object: "${holder}", under: "${templateAt}"}
    - {fields: [securityContext, imagePullSecrets], object: "${holder}", under: "${templateAt}"}
    - {fields: [labels, annotations], object: "${holder}", under: "${templateAt}.metadata"}
    approximate:
    - metadata.name
    - metadata.labels["strimzi.io/pod-name"]
    - metadata.labels["statefulset.kubernetes.io/pod-name"]
    - spec.hostname
    - "${size(pluginVolumes) + size(given.?volumes.orValue([])) == 0 ? 'spec.volumes' : ''}"
    - spec.containers[name="${roughImage}"].image
    notes:
    - when: isPool && kafkaObject == null
      severity: assumption
      message: Kafka ${cluster} is assumed to have no rack, node port listener or pod template; add it to the inputs or rules
    - when: isPool && version.atLeast('1.0.0') && has(kafka.resources) && !has(spec.resources)
      severity: warning
      message: Strimzi ${version} does not give spec.kafka.resources of Kafka ${cluster} to a pool
      hint: move them to spec.resources of the KafkaNodePool
      containers: [kafka]
    - when: >-
        pod.spec.containers.exists(c, ['requests', 'limits'].exists(list, ['cpu', 'memory'].exists(key,
          cel.bind(q, c.?resources[?list][?key].orValue(''), isQuantity(q) && milli(q) == 0))))
      severity: error
      message: Strimzi makes no pods for ${object.kind} ${name}, because a CPU or memory amount is zero
      hint: leave that amount out
