- name: each node set has the operator's init containers
  objects: |
    apiVersion: elasticsearch.k8s.elastic.co/v1
    kind: Elasticsearch
    metadata: {name: logs, namespace: shop}
    spec:
      version: 9.1.0
      secureSettings: [{secretName: keys}]
      nodeSets:
      - name: masters
        count: 3
        config: {node.roles: [master]}
      - name: hot
        count: 2
        podTemplate:
          spec:
            initContainers:
            - {name: plugins, command: [install]}
            - {name: elastic-internal-init-filesystem, resources: {limits: {memory: 80Mi}}}
            containers:
            - {name: elasticsearch, resources: {requests: {cpu: 0.5}}}
  show: ["spec.initContainers[plugins].image", 'metadata.labels["elasticsearch.k8s.elastic.co/node-data"]', spec.securityContext]
  want: |
    pod shop/logs-es-masters, 3 to 3
      init elastic-internal-init-filesystem by eck: requests.cpu=100m requests.memory=50Mi limits.cpu=100m limits.memory=50Mi
        field spec.nodeSets[masters].podTemplate.spec.initContainers[elastic-internal-init-filesystem].resources
      init elastic-internal-init-keystore by eck: requests.cpu=500m requests.memory=196Mi limits.cpu=500m limits.memory=196Mi
        field spec.nodeSets[masters].podTemplate.spec.initContainers[elastic-internal-init-keystore].resources
      init elastic-internal-suspend by eck: requests.memory=2Gi limits.memory=2Gi
        field spec.nodeSets[masters].podTemplate.spec.initContainers[elastic-internal-suspend].resources
      regular elasticsearch by eck: requests.memory=2Gi limits.memory=2Gi
        field spec.nodeSets[masters].podTemplate.spec.containers[elasticsearch].resources: replaces the default whole; init containers without resources copy it
      metadata.labels["elasticsearch.k8s.elastic.co/node-data"]: false
      spec.securityContext: {"fsGroup":1000,"seccompProfile":{"type":"RuntimeDefault"}}
      assumption: the ECK operator is assumed to be version 3.5.0; state yours with --producer eck=VERSION
    pod shop/logs-es-hot, 2 to 2
      init elastic-internal-init-filesystem by eck: limits.memory=80Mi
        field spec.nodeSets[hot].podTemplate.spec.initContainers[elastic-internal-init-filesystem].resources
      init elastic-internal-init-keystore by eck: requests.cpu=500m requests.memory=196Mi limits.cpu=500m limits.memory=196Mi
        field spec.nodeSets[hot].podTemplate.spec.initContainers[elastic-internal-init-keystore].resources
      init elastic-internal-suspend by eck: requests.cpu=500m
        field spec.nodeSets[hot].podTemplate.spec.initContainers[elastic-internal-suspend].resources
      init plugins: requests.cpu=500m
        field spec.nodeSets[hot].podTemplate.spec.initContainers[plugins].resources
      regular elasticsearch: requests.cpu=500m
        field spec.nodeSets[hot].podTemplate.spec.containers[elasticsearch].resources: replaces the default whole; init containers without resources copy it
      spec.initContainers[plugins].image: docker.elastic.co/elasticsearch/elasticsearch:9.1.0
      metadata.labels["elasticsearch.k8s.elastic.co/node-data"]: true
      spec.securityContext: {"fsGroup":1000,"seccompProfile":{"type":"RuntimeDefault"}}
      assumption: the ECK operator is assumed to be version 3.5.0; state yours with --producer eck=VERSION
  fixes:
  - container: elasticsearch
    resources: {requests: {cpu: "1", memory: 2Gi}, limits: {memory: 2Gi}}
    want: |
      set spec.nodeSets[masters].podTemplate.spec.containers[elasticsearch].resources.limits.memory: 2Gi
      set spec.nodeSets[masters].podTemplate.spec.containers[elasticsearch].resources.requests.cpu: 1
      set spec.nodeSets[masters].podTemplate.spec.containers[elasticsearch].resources.requests.memory: 2Gi
  - container: elastic-internal-init-keystore
    resources: {requests: {cpu: 500m, memory: 196Mi}, limits: {memory: 196Mi}}
    want: |
      set spec.nodeSets[masters].podTemplate.spec.initContainers[elastic-internal-init-keystore].resources.limits.memory: 196Mi
      set spec.nodeSets[masters].podTemplate.spec.initContainers[elastic-internal-init-keystore].resources.requests.cpu: 500m
      set spec.nodeSets[masters].podTemplate.spec.initContainers[elastic-internal-init-keystore].resources.requests.memory: 196Mi
  - pod: logs-es-hot
    field: tolerations
    value: [{key: search, operator: Exists}]
    want: |
      set spec.nodeSets[hot].podTemplate.spec.tolerations: [{"key":"search","operator":"Exists"}]

- name: a node set's own resources discard the default and win over the template
  versions: {eck: 3.5.0}
  objects: &short |
    apiVersion: elasticsearch.k8s.elastic.co/v1
    kind: Elasticsearch
    metadata: {name: logs, namespace: shop}
    spec:
      version: 8.7.0
      monitoring: {logs: {elasticsearchRefs: [{name: other}]}}
      nodeSets:
      - name: all
        count: 1
        resources: {limits: {cpu: "2"}}
        zoneAwareness: {zones: [a, b]}
  show: &contexts [spec.affinity.nodeAffinity, spec.securityContext, "spec.containers[0].securityContext"]
  want: |
    pod shop/logs-es-all, 1 to 1
      init elastic-internal-init-filesystem by eck: requests.cpu=100m requests.memory=50Mi limits.cpu=100m limits.memory=50Mi
        field spec.nodeSets[all].podTemplate.spec.initContainers[elastic-internal-init-filesystem].resources
      init elastic-internal-suspend by eck: limits.cpu=2
        field spec.nodeSets[all].podTemplate.spec.initContainers[elastic-internal-suspend].resources
      regular elasticsearch by eck: limits.cpu=2
        field spec.nodeSets[all].resources.limits.cpu: with memory, requests.cpu, requests.memory
      regular filebeat by eck
        field spec.nodeSets[all].podTemplate.spec.containers[filebeat].resources
      spec.affinity.nodeAffinity: {"requiredDuringSchedulingIgnoredDuringExecution":{"nodeSelectorTerms":[{"matchExpressions":[{"key":"topology.kubernetes.io/zone","operator":"In","values":["a","b"]}]}]}}
      spec.securityContext: {"fsGroup":1000,"seccompProfile":{"type":"RuntimeDefault"}}
      spec.containers[0].securityContext: {"allowPrivilegeEscalation":false,"capabilities":{"drop":["ALL"]},"privileged":false,"readOnlyRootFilesystem":true}
  fixes:
  - container: elasticsearch
    resources: {limits: {memory: 4Gi}}
    want: |
      set spec.nodeSets[all].resources.limits.memory: 4Gi
      delete spec.nodeSets[all].resources.limits.cpu
  - container: filebeat
    resources: {limits: {memory: 200Mi}}
    want: |
      set spec.nodeSets[all].podTemplate.spec.containers[filebeat].resources.limits.memory: 200Mi

- name: an older operator has neither those resources, zones nor a seccomp profile
  versions: {eck: 3.3.0}
  objects: *short
  show: *contexts
  want: |
    pod shop/logs-es-all, 1 to 1
      init elastic-internal-init-filesystem by eck: requests.cpu=100m requests.memory=50Mi limits.cpu=100m limits.memory=50Mi
        field spec.nodeSets[all].podTemplate.spec.initContainers[elastic-internal-init-filesystem].resources
      init elastic-internal-suspend by eck: requests.memory=2Gi limits.memory=2Gi
        field spec.nodeSets[all].podTemplate.spec.initContainers[elastic-internal-suspend].resources
      regular elasticsearch by eck: requests.memory=2Gi limits.memory=2Gi
        field spec.nodeSets[all].podTemplate.spec.containers[elasticsearch].resources: replaces the default whole; init containers without resources copy it
      regular filebeat by eck
        field spec.nodeSets[all].podTemplate.spec.containers[filebeat].resources
      spec.securityContext: {"fsGroup":1000}
      spec.containers[0].securityContext: {"allowPrivilegeEscalation":false,"capabilities":{"drop":["ALL"]},"privileged":false,"readOnlyRootFilesystem":true}
      warning: ECK 3.3.0 ignores the resources of a node set, which 3.5.0 adds
        set them on container elasticsearch in podTemplate

- name: Kibana takes its image from the operator's configuration
  objects: |
    apiVersion: kibana.k8s.elastic.co/v1
    kind: Kibana
    metadata: {name: logs, namespace: shop}
    spec:
      version: 8.17.0
      count: 1
      secureSettings: [{secretName: keys}]
    ---
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: elastic-operator, namespace: elastic-system}
    spec:
      template:
        spec:
          containers: [{name: manager, image: "docker.elastic.co/eck/eck-operator:3.1.0"}]
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: elastic-operator, namespace: elastic-system}
    data:
      eck.yaml: |
        container-registry: mirror.example
        ubi-only: true
  show: ["spec.containers[0].image", "spec.initContainers[0].securityContext"]
  want: |
    pod shop/logs-kb, 1 to 1
      surge: 25%
      init elastic-internal-init-keystore by eck: requests.cpu=100m requests.memory=128Mi limits.cpu=100m limits.memory=128Mi
        field spec.podTemplate.spec.initContainers[elastic-internal-init-keystore].resources
      init elastic-internal-init by eck: requests.cpu=100m requests.memory=50Mi limits.cpu=100m limits.memory=50Mi
        field spec.podTemplate.spec.initContainers[elastic-internal-init].resources
      regular kibana by eck: requests.memory=1Gi limits.memory=1Gi
        field spec.podTemplate.spec.containers[kibana].resources: replaces the default whole; init containers without resources copy it
      spec.containers[0].image: mirror.example/kibana/kibana-ubi:8.17.0
      spec.initContainers[0].securityContext: {"privileged":false}
  fixes:
  - container: elastic-internal-init
    resources: {requests: {cpu: 100m, memory: 50Mi}, limits: {memory: 50Mi}}
    want: |
      set spec.podTemplate.spec.initContainers[elastic-internal-init].resources.limits.memory: 50Mi
      set spec.podTemplate.spec.initContainers[elastic-internal-init].resources.requests.cpu: 100m
      set spec.podTemplate.spec.initContainers[elastic-internal-init].resources.requests.memory: 50Mi

- name: an empty map hides the default, but not reliably
  versions: {eck: 3.5.0}
  objects: |
    apiVersion: kibana.k8s.elastic.co/v1
    kind: Kibana
    metadata: {name: logs, namespace: shop}
    spec:
      version: 9.1.0
      count: 1
      podTemplate: {spec: {containers: [{name: kibana, resources: {limits: {}}}]}}
  want: |
    pod shop/logs-kb, 1 to 1
      surge: 25%
      init elastic-internal-init by eck: requests.cpu=100m requests.memory=50Mi limits.cpu=100m limits.memory=50Mi
        field spec.podTemplate.spec.initContainers[elastic-internal-init].resources
      regular kibana
        field spec.podTemplate.spec.containers[kibana].resources: replaces the default whole; init containers without resources copy it
      warning: ECK may give container kibana its default resources all the same, because an empty map of requests or limits does not always last
        state at least one amount
