- name: pools make the brokers, and the Kafka the rest
  objects: |
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaNodePool
    metadata: {name: brokers, namespace: shop, labels: {strimzi.io/cluster: events}}
    spec:
      replicas: 3
      roles: [broker]
      storage: {type: jbod, volumes: [{id: 0, type: persistent-claim, size: 1Gi}]}
      resources: {requests: {memory: 2Gi}}
    ---
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaNodePool
    metadata: {name: controllers, namespace: shop, labels: {strimzi.io/cluster: events}}
    spec:
      replicas: 1
      roles: [controller]
      storage: {type: ephemeral}
      template: {pod: {priorityClassName: high}}
    ---
    apiVersion: kafka.strimzi.io/v1
    kind: Kafka
    metadata: {name: events, namespace: shop}
    spec:
      kafka:
        rack: {topologyKey: zone}
        listeners: [{name: plain, port: 9092, type: internal, tls: false}]
        template: {pod: {tolerations: [{key: kafka, operator: Exists}]}}
      entityOperator: {topicOperator: {}, userOperator: {resources: {limits: {memory: 512Mi}}}}
      cruiseControl: {}
      kafkaExporter: {}
  show: ["spec.containers[0].image", spec.securityContext, spec.tolerations, spec.affinity]
  want: |
    pod shop/events-brokers, 3 to 3
      init kafka-init by strimzi: requests.memory=2Gi
        field spec.resources: shared by kafka and kafka-init
      regular kafka by strimzi: requests.memory=2Gi
        field spec.resources: shared by kafka and kafka-init
      spec.containers[0].image: quay.io/strimzi/kafka:1.2.0-kafka-4.3.1
      spec.securityContext: {"fsGroup":0}
      spec.tolerations: [{"key":"kafka","operator":"Exists"}]
      spec.affinity: {"nodeAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":{"nodeSelectorTerms":[{"matchExpressions":[{"key":"zone","operator":"Exists"}]}]}}}
      assumption: the Strimzi cluster operator is assumed to be version 1.2.0; state yours with --producer strimzi=VERSION
    pod shop/events-controllers, 1 to 1
      regular kafka by strimzi
        field spec.resources
      spec.containers[0].image: quay.io/strimzi/kafka:1.2.0-kafka-4.3.1
      assumption: the Strimzi cluster operator is assumed to be version 1.2.0; state yours with --producer strimzi=VERSION
    pod shop/events-entity-operator, 1 to 1
      regular topic-operator by strimzi
        field spec.entityOperator.topicOperator.resources
      regular user-operator by strimzi: limits.memory=512Mi
        field spec.entityOperator.userOperator.resources
      spec.containers[0].image: quay.io/strimzi/operator:1.2.0
      assumption: the Strimzi cluster operator is assumed to be version 1.2.0; state yours with --producer strimzi=VERSION
    pod shop/events-cruise-control, 1 to 1
      surge: 1
      regular cruise-control by strimzi
        field spec.cruiseControl.resources
      spec.containers[0].image: quay.io/strimzi/kafka:1.2.0-kafka-4.3.1
      assumption: the Strimzi cluster operator is assumed to be version 1.2.0; state yours with --producer strimzi=VERSION
    pod shop/events-kafka-exporter, 1 to 1
      surge: 1
      regular events-kafka-exporter by strimzi
        field spec.kafkaExporter.resources
      spec.containers[0].image: quay.io/strimzi/kafka:1.2.0-kafka-4.3.1
      assumption: the Strimzi cluster operator is assumed to be version 1.2.0; state yours with --producer strimzi=VERSION
  fixes:
  - container: kafka-init
    resources: {requests: {memory: 2Gi}, limits: {memory: 2Gi}}
    want: |
      set spec.resources.limits.memory: 2Gi
  - field: tolerations
    value: [{key: kafka, operator: Exists}, {key: spot, operator: Exists}]
    want: |
      set spec.kafka.template.pod.tolerations in Kafka shop/events: [{"key":"kafka","operator":"Exists"},{"key":"spot","operator":"Exists"}]
  - pod: events-controllers
    field: tolerations
    value: [{key: spot, operator: Exists}]
    want: |
      set spec.template.pod.tolerations: [{"key":"spot","operator":"Exists"}]
  - pod: events-entity-operator
    container: topic-operator
    resources: {limits: {memory: 512Mi}}
    want: |
      set spec.entityOperator.topicOperator.resources.limits.memory: 512Mi
  - field: nodeSelector
    value: {pool: kafka}
    want: |
      Strimzi has no node selector; use affinity in template.pod

- name: before 1.0.0 a pool falls back on the Kafka's resources
  versions: {strimzi: 0.48.0}
  objects: &inherited |
    apiVersion: kafka.strimzi.io/v1beta2
    kind: KafkaNodePool
    metadata: {name: all, namespace: shop, labels: {strimzi.io/cluster: events}}
    spec:
      replicas: 1
      roles: [broker, controller]
      storage: {type: ephemeral}
      template: {kafkaContainer: {env: [{name: A, value: b}]}}
    ---
    apiVersion: kafka.strimzi.io/v1beta2
    kind: Kafka
    metadata: {name: events, namespace: shop}
    spec:
      kafka:
        listeners: [{name: outside, port: 9094, type: nodeport, tls: true}]
        resources: {requests: {cpu: "1"}}
        template: {pod: {priorityClassName: high}}
  show: [spec.priorityClassName]
  want: |
    pod shop/events-all, 1 to 1
      init kafka-init by strimzi: requests.cpu=1
        field spec.resources: shared by kafka and kafka-init
      regular kafka by strimzi: requests.cpu=1
        field spec.resources: shared by kafka and kafka-init
  fixes:
  - container: kafka
    resources: {requests: {cpu: "1"}, limits: {memory: 1Gi}}
    want: |
      set spec.resources.limits.memory: 1Gi
      set spec.resources.requests.cpu: 1

- name: from 1.0.0 it does not, and templates merge by part
  versions: {strimzi: 1.0.0}
  objects: *inherited
  show: [spec.priorityClassName]
  want: |
    pod shop/events-all, 1 to 1
      init kafka-init by strimzi
        field spec.resources: shared by kafka and kafka-init
      regular kafka by strimzi
        field spec.resources: shared by kafka and kafka-init
      spec.priorityClassName: high
      error: Strimzi 1.0.0 does not serve kafka.strimzi.io/v1beta2, which 1.0.0 removed
        convert the resource to kafka.strimzi.io/v1
      warning: Strimzi 1.0.0 does not give spec.kafka.resources of Kafka events to a pool
        move them to spec.resources of the KafkaNodePool
    error: Strimzi 1.0.0 does not serve kafka.strimzi.io/v1beta2, which 1.0.0 removed
      convert the resource to kafka.strimzi.io/v1

- name: the operator gives images and the restricted security context
  objects: |
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaNodePool
    metadata: {name: all, namespace: shop, labels: {strimzi.io/cluster: events}}
    spec: {replicas: 1, roles: [broker], storage: {type: persistent-claim, size: 1Gi}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: strimzi-cluster-operator, namespace: strimzi}
    spec:
      template:
        spec:
          containers:
          - name: strimzi-cluster-operator
            image: mirror.example/strimzi/operator:1.2.0
            env:
            - {name: STRIMZI_POD_SECURITY_PROVIDER_CLASS, value: restricted}
            - {name: STRIMZI_KAFKA_IMAGES, value: "4.2.0=mirror.example/kafka:old\n4.3.1=mirror.example/kafka:new\n"}
  show: ["spec.containers[0].image", "spec.containers[0].securityContext"]
  want: |
    pod shop/events-all, 1 to 1
      regular kafka by strimzi
        field spec.resources
      spec.containers[0].image: mirror.example/kafka:new
      spec.containers[0].securityContext: {"allowPrivilegeEscalation":false,"capabilities":{"drop":["ALL"]},"runAsNonRoot":true,"seccompProfile":{"type":"RuntimeDefault"}}
      assumption: Kafka events is assumed to have no rack, node port listener or pod template; add it to the inputs or rules

- name: brokers without a pool are undecided
  versions: {strimzi: 0.45.0}
  objects: |
    apiVersion: kafka.strimzi.io/v1beta2
    kind: Kafka
    metadata: {name: events, namespace: shop}
    spec:
      kafka: {replicas: 3}
      zookeeper: {replicas: 3}
  want: |
    undecided: the brokers of Kafka events are not predicted, because it has no KafkaNodePool
      add its KafkaNodePools to the inputs

- name: v1beta2 tells of an older operator, and an entity operator is none
  objects: |
    apiVersion: kafka.strimzi.io/v1beta2
    kind: Kafka
    metadata: {name: events, namespace: shop}
    spec:
      entityOperator: {topicOperator: {}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: other-entity-operator, namespace: shop}
    spec:
      template:
        spec:
          containers:
          - {name: topic-operator, image: "quay.io/strimzi/operator:0.47.0", args: [/opt/strimzi/bin/topic_operator_run.sh]}
  want: |
    pod shop/events-entity-operator, 1 to 1
      regular topic-operator by strimzi
        field spec.entityOperator.topicOperator.resources
      assumption: the Strimzi cluster operator is assumed to be version 0.51.0, the last that serves v1beta2; state yours with --producer strimzi=VERSION

- name: a pool that names no cluster makes no pods
  versions: {strimzi: 1.2.0}
  objects: |
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaNodePool
    metadata: {name: all, namespace: shop}
    spec: {replicas: 1, roles: [broker]}
  want: |
    warning: Strimzi makes no pods for KafkaNodePool all, because it has no label strimzi.io/cluster
      set that label to the name of its Kafka

- name: Connect with a rack and a build
  objects: |
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaConnect
    metadata: {name: feed, namespace: kafka}
    spec:
      replicas: 2
      resources: {requests: {memory: 2Gi}}
      rack: {topologyKey: topology.kubernetes.io/zone}
      build: {output: {type: docker, image: "registry.example/connect:1"}}
      template:
        pod: {tolerations: [{key: kafka, operator: Exists}]}
  show: [spec.serviceAccountName, spec.restartPolicy, spec.tolerations, spec.affinity, "spec.containers[0].image"]
  want: |
    pod kafka/feed-connect, 2 to 2
      init kafka-init by strimzi: requests.memory=2Gi
        field spec.resources: shared by feed-connect and kafka-init
      regular feed-connect by strimzi: requests.memory=2Gi
        field spec.resources: shared by feed-connect and kafka-init
      spec.serviceAccountName: feed-connect
      spec.tolerations: [{"key":"kafka","operator":"Exists"}]
      spec.affinity: {"nodeAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":{"nodeSelectorTerms":[{"matchExpressions":[{"key":"topology.kubernetes.io/zone","operator":"Exists"}]}]}}}
      spec.containers[0].image: registry.example/connect:1
      assumption: the Strimzi cluster operator is assumed to be version 1.2.0; state yours with --producer strimzi=VERSION
    pod kafka/feed-connect-build, 0 to 1
      regular feed-connect-build by strimzi
        field spec.build.resources
      spec.serviceAccountName: feed-connect-build
      spec.restartPolicy: Never
      spec.containers[0].image: quay.io/strimzi/buildah:1.2.0
      assumption: the Strimzi cluster operator is assumed to be version 1.2.0; state yours with --producer strimzi=VERSION
  fixes:
  - pod: feed-connect-build
    container: feed-connect-build
    resources: {limits: {memory: 1Gi}}
    want: |
      set spec.build.resources.limits.memory: 1Gi
  - pod: feed-connect-build
    field: tolerations
    value: [{key: kafka, operator: Exists}]
    want: |
      set spec.template.buildPod.tolerations: [{"key":"kafka","operator":"Exists"}]

- name: no build runs under the restricted provider
  objects: |
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaConnect
    metadata: {name: feed, namespace: kafka}
    spec:
      replicas: 1
      build: {output: {type: docker, image: "registry.example/connect:1"}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: strimzi, namespace: kafka}
    spec:
      template:
        spec:
          containers:
          - name: strimzi-cluster-operator
            image: quay.io/strimzi/operator:1.2.0
            env: [{name: STRIMZI_POD_SECURITY_PROVIDER_CLASS, value: restricted}]
  want: |
    pod kafka/feed-connect, 1 to 1
      regular feed-connect by strimzi
        field spec.resources
      error: Strimzi runs no Connect build under its restricted pod security provider
        give template.buildContainer a securityContext, or use an image that has the plugins
    pod kafka/feed-connect-build, 0 to 1
      regular feed-connect-build by strimzi
        field spec.build.resources
      error: Strimzi runs no Connect build under its restricted pod security provider
        give template.buildContainer a securityContext, or use an image that has the plugins

- name: MirrorMaker has three replicas by default
  objects: |
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaMirrorMaker2
    metadata: {name: feed, namespace: kafka}
    spec: {version: 4.2.0}
  show: [metadata.labels, "spec.containers[0].image"]
  want: |
    pod kafka/feed-mirrormaker2, 3 to 3
      regular feed-mirrormaker2 by strimzi
        field spec.resources
      metadata.labels: {"app.kubernetes.io/instance":"feed","app.kubernetes.io/managed-by":"strimzi-cluster-operator","app.kubernetes.io/name":"kafka-mirror-maker-2","app.kubernetes.io/part-of":"strimzi-feed","statefulset.kubernetes.io/pod-name":"feed-mirrormaker2-0","strimzi.io/cluster":"feed","strimzi.io/component-type":"kafka-mirror-maker-2","strimzi.io/controller":"strimzipodset","strimzi.io/controller-name":"feed-mirrormaker2","strimzi.io/kind":"KafkaMirrorMaker2","strimzi.io/name":"feed-mirrormaker2","strimzi.io/pod-name":"feed-mirrormaker2-0"}
      spec.containers[0].image: quay.io/strimzi/kafka:1.2.0-kafka-4.2.0
      assumption: the Strimzi cluster operator is assumed to be version 1.2.0; state yours with --producer strimzi=VERSION

- name: a bridge with a limit of zero
  objects: |
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaBridge
    metadata: {name: feed, namespace: kafka}
    spec:
      replicas: 2
      http: {port: 8000}
      resources: {limits: {cpu: 0}}
  show: ["spec.containers[0].ports"]
  want: |
    pod kafka/feed-bridge, 2 to 2
      surge: 1
      regular feed-bridge by strimzi: limits.cpu=0
        field spec.resources
      spec.containers[0].ports: [{"containerPort":8000,"name":"rest-api"},{"containerPort":8081,"name":"rest-api-mgmt"}]
      error: Strimzi makes no pods for KafkaBridge feed, because a CPU or memory amount is zero
        leave that amount out
      assumption: the Strimzi cluster operator is assumed to be version 1.2.0; state yours with --producer strimzi=VERSION
