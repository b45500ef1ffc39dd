- name: a Prometheus without its operator
  objects: &server |
    apiVersion: monitoring.coreos.com/v1
    kind: Prometheus
    metadata: {name: main, namespace: watch}
    spec:
      replicas: 2
      shards: 2
      version: v3.5.0
      resources: {requests: {memory: 1Gi}}
      thanos: {baseImage: mirror.example/thanos}
      podMetadata: {labels: {team: sre, prometheus: ignored}}
  show: [metadata.labels, "spec.containers[prometheus].image", "spec.containers[thanos-sidecar].image", "spec.containers[config-reloader].securityContext"]
  want: |
    pod watch/prometheus-main, 4 to 4
      init init-config-reloader by prometheus: requests.cpu=10m requests.memory=50Mi limits.cpu=10m limits.memory=50Mi
        field spec.initContainers[init-config-reloader].resources
      regular prometheus by prometheus: requests.memory=1Gi
        field spec.resources
      regular config-reloader by prometheus: requests.cpu=10m requests.memory=50Mi limits.cpu=10m limits.memory=50Mi
        field spec.containers[config-reloader].resources
      regular thanos-sidecar by prometheus
        field spec.thanos.resources
      metadata.labels: {"app.kubernetes.io/instance":"main","app.kubernetes.io/managed-by":"prometheus-operator","app.kubernetes.io/name":"prometheus","app.kubernetes.io/version":"3.5.0","operator.prometheus.io/name":"main","operator.prometheus.io/shard":"0","prometheus":"main","team":"sre"}
      spec.containers[prometheus].image: quay.io/prometheus/prometheus:v3.5.0
      spec.containers[thanos-sidecar].image: mirror.example/thanos:v0.42.2
      spec.containers[config-reloader].securityContext: {"allowPrivilegeEscalation":false,"capabilities":{"drop":["ALL"]},"readOnlyRootFilesystem":true}
      assumption: the Prometheus operator is assumed to be version 0.93.0; state yours with --producer prometheus=VERSION
      assumption: the Prometheus operator is assumed to give its config reloaders their default resources, which kube-prometheus-stack removes; add its Deployment to the rules
  fixes:
  - container: config-reloader
    resources: {requests: {cpu: 10m, memory: 50Mi}, limits: {cpu: 100m, memory: 50Mi}}
    want: |
      set spec.containers[config-reloader].resources.limits.cpu: 100m
  - container: init-config-reloader
    resources: {requests: {cpu: 10m, memory: 50Mi}, limits: {memory: 50Mi}}
    want: |
      no setting of the Prometheus operator can remove limits.cpu for container init-config-reloader
  - container: thanos-sidecar
    resources: {limits: {memory: 128Mi}}
    want: |
      set spec.thanos.resources.limits.memory: 128Mi
  - field: tolerations
    value: [{key: watch, operator: Exists}]
    want: |
      set spec.tolerations: [{"key":"watch","operator":"Exists"}]

- name: before 0.66.0 the reloaders take 100m
  versions: {prometheus: 0.65.0}
  objects: *server
  want: |
    pod watch/prometheus-main, 4 to 4
      init init-config-reloader by prometheus: requests.cpu=100m requests.memory=50Mi limits.cpu=100m limits.memory=50Mi
        field spec.initContainers[init-config-reloader].resources
      regular prometheus by prometheus: requests.memory=1Gi
        field spec.resources
      regular config-reloader by prometheus: requests.cpu=100m requests.memory=50Mi limits.cpu=100m limits.memory=50Mi
        field spec.containers[config-reloader].resources
      regular thanos-sidecar by prometheus
        field spec.thanos.resources
      assumption: the Prometheus operator is assumed to give its config reloaders their default resources, which kube-prometheus-stack removes; add its Deployment to the rules

- name: the operator's flags size the reloaders, and zero removes a key
  objects: |
    apiVersion: monitoring.coreos.com/v1
    kind: Alertmanager
    metadata: {name: main, namespace: watch}
    spec:
      resources: {limits: {memory: 300Mi}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: other, namespace: other}
    spec:
      template:
        spec:
          containers:
          - {name: operator, image: "quay.io/prometheus-operator/prometheus-operator:v0.90.0", args: [--namespaces=other]}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: operator, namespace: watch}
    spec:
      template:
        spec:
          containers:
          - name: operator
            image: quay.io/prometheus-operator/prometheus-operator:v0.93.0
            args:
            - --config-reloader-cpu-request=0
            - --config-reloader-memory-limit=0
            - --prometheus-config-reloader=mirror.example/reloader:1
            - --enable-config-reloader-probes=true
            - --labels=team=sre
  show: [metadata.labels.team, "spec.containers[config-reloader].image", "spec.containers[config-reloader].livenessProbe"]
  want: |
    pod watch/alertmanager-main, 1 to 1
      init init-config-reloader by prometheus: requests.memory=50Mi limits.cpu=10m
        field spec.initContainers[init-config-reloader].resources
      regular alertmanager by prometheus: requests.memory=200Mi limits.memory=300Mi
        field spec.resources
      regular config-reloader by prometheus: requests.memory=50Mi limits.cpu=10m
        field spec.containers[config-reloader].resources
      metadata.labels.team: sre
      spec.containers[config-reloader].image: mirror.example/reloader:1
      spec.containers[config-reloader].livenessProbe: {"httpGet":{"path":"/healthz","port":8080}}
  fixes:
  - container: config-reloader
    resources: {requests: {memory: 50Mi}}
    want: |
      set spec.template.spec.containers[operator].args[5] in Deployment watch/operator: --config-reloader-cpu-limit=0
  - container: alertmanager
    resources: {requests: {memory: 100Mi}, limits: {memory: 300Mi}}
    want: |
      set spec.resources.requests.memory: 100Mi

- name: containers merge by name, and a probe's handler is replaced
  objects: |
    apiVersion: monitoring.coreos.com/v1alpha1
    kind: PrometheusAgent
    metadata: {name: edge}
    spec:
      resources: {limits: {cpu: "1", memory: 1Gi}}
      secrets: [remote.example]
      storage: {volumeClaimTemplate: {metadata: {name: data}}}
      containers:
      - {name: proxy, image: proxy}
      - name: prometheus
        resources: {limits: {cpu: "2"}}
        livenessProbe: {tcpSocket: {port: 9090}}
  show: ["spec.containers[prometheus].livenessProbe", "spec.volumes[data]", "spec.volumes[secret-remote-example]"]
  want: |
    pod default/prom-agent-edge, 1 to 1
      init init-config-reloader by prometheus: requests.cpu=10m requests.memory=50Mi limits.cpu=10m limits.memory=50Mi
        field spec.initContainers[init-config-reloader].resources
      regular prometheus by prometheus: limits.cpu=2 limits.memory=1Gi
        field spec.containers[prometheus].resources
      regular config-reloader by prometheus: requests.cpu=10m requests.memory=50Mi limits.cpu=10m limits.memory=50Mi
        field spec.containers[config-reloader].resources
      regular proxy
        field spec.containers[proxy].resources
      spec.containers[prometheus].livenessProbe: {"failureThreshold":6,"periodSeconds":5,"tcpSocket":{"port":9090},"timeoutSeconds":3}
      spec.volumes[data]: {"name":"data","persistentVolumeClaim":{"claimName":"data-prom-agent-edge-0"}}
      spec.volumes[secret-remote-example]: {"name":"secret-remote-example","secret":{"secretName":"remote.example"}}
      assumption: the Prometheus operator is assumed to be version 0.93.0; state yours with --producer prometheus=VERSION
      assumption: the Prometheus operator is assumed to give its config reloaders their default resources, which kube-prometheus-stack removes; add its Deployment to the rules
  fixes:
  - container: proxy
    resources: {limits: {memory: 32Mi}}
    want: |
      set spec.containers[proxy].resources.limits.memory: 32Mi

- name: shards are pinned to zones
  objects: |
    apiVersion: monitoring.coreos.com/v1
    kind: Prometheus
    metadata: {name: main}
    spec:
      shards: 3
      shardingStrategy: {mode: Topology, topology: {values: [a, b]}}
      topologySpreadConstraints:
      - {maxSkew: 1, topologyKey: rack, whenUnsatisfiable: DoNotSchedule, additionalLabelSelectors: OnShard}
  show: [spec.nodeSelector, spec.topologySpreadConstraints]
  want: |
    pod default/prometheus-main, 2 to 2
      init init-config-reloader by prometheus: requests.cpu=10m requests.memory=50Mi limits.cpu=10m limits.memory=50Mi
        field spec.initContainers[init-config-reloader].resources
      regular prometheus by prometheus
        field spec.resources
      regular config-reloader by prometheus: requests.cpu=10m requests.memory=50Mi limits.cpu=10m limits.memory=50Mi
        field spec.containers[config-reloader].resources
      spec.nodeSelector: {"topology.kubernetes.io/zone":"a"}
      spec.topologySpreadConstraints: [{"labelSelector":{"matchLabels":{"app.kubernetes.io/instance":"main","app.kubernetes.io/managed-by":"prometheus-operator","app.kubernetes.io/name":"prometheus","operator.prometheus.io/name":"main","operator.prometheus.io/shard":"0","prometheus":"main"}},"maxSkew":1,"topologyKey":"rack","whenUnsatisfiable":"DoNotSchedule"}]
      assumption: the Prometheus operator is assumed to be version 0.93.0; state yours with --producer prometheus=VERSION
      assumption: the Prometheus operator is assumed to give its config reloaders their default resources, which kube-prometheus-stack removes; add its Deployment to the rules
    pod default/prometheus-main-shard-1, 1 to 1
      init init-config-reloader by prometheus: requests.cpu=10m requests.memory=50Mi limits.cpu=10m limits.memory=50Mi
        field spec.initContainers[init-config-reloader].resources
      regular prometheus by prometheus
        field spec.resources
      regular config-reloader by prometheus: requests.cpu=10m requests.memory=50Mi limits.cpu=10m limits.memory=50Mi
        field spec.containers[config-reloader].resources
      spec.nodeSelector: {"topology.kubernetes.io/zone":"b"}
      spec.topologySpreadConstraints: [{"labelSelector":{"matchLabels":{"app.kubernetes.io/instance":"main","app.kubernetes.io/managed-by":"prometheus-operator","app.kubernetes.io/name":"prometheus","operator.prometheus.io/name":"main","operator.prometheus.io/shard":"1","prometheus":"main"}},"maxSkew":1,"topologyKey":"rack","whenUnsatisfiable":"DoNotSchedule"}]
      assumption: the Prometheus operator is assumed to be version 0.93.0; state yours with --producer prometheus=VERSION
      assumption: the Prometheus operator is assumed to give its config reloaders their default resources, which kube-prometheus-stack removes; add its Deployment to the rules

- name: an agent on every node
  objects: |
    apiVersion: monitoring.coreos.com/v1alpha1
    kind: PrometheusAgent
    metadata: {name: edge}
    spec: {mode: DaemonSet}
  show: [workload.kind]
  want: |
    pod default/prom-agent-edge, 0 to any
      init init-config-reloader by prometheus: requests.cpu=10m requests.memory=50Mi limits.cpu=10m limits.memory=50Mi
        field spec.initContainers[init-config-reloader].resources
      regular prometheus by prometheus
        field spec.resources
      regular config-reloader by prometheus: requests.cpu=10m requests.memory=50Mi limits.cpu=10m limits.memory=50Mi
        field spec.containers[config-reloader].resources
      workload.kind: DaemonSet
      assumption: the Prometheus operator is assumed to be version 0.93.0; state yours with --producer prometheus=VERSION
      assumption: the Prometheus operator is assumed to give its config reloaders their default resources, which kube-prometheus-stack removes; add its Deployment to the rules

- name: a ThanosRuler has no init container and needs a query
  objects: |
    apiVersion: monitoring.coreos.com/v1
    kind: ThanosRuler
    metadata: {name: rules}
    spec: {tolerations: none}
  want: |
    pod default/thanos-ruler-rules, 1 to 1
      regular thanos-ruler by prometheus: requests.memory=200Mi
        field spec.resources
      regular config-reloader by prometheus: requests.cpu=10m requests.memory=50Mi limits.cpu=10m limits.memory=50Mi
        field spec.containers[config-reloader].resources
      error: spec.tolerations is text where a list is needed
      warning: the Prometheus operator makes no pod for a ThanosRuler without queryConfig or queryEndpoints
      assumption: the Prometheus operator is assumed to be version 0.93.0; state yours with --producer prometheus=VERSION
      assumption: the Prometheus operator is assumed to give its config reloaders their default resources, which kube-prometheus-stack removes; add its Deployment to the rules

- name: kube-prometheus-stack sets its reloaders by the flags
  objects: |
    apiVersion: monitoring.coreos.com/v1
    kind: Alertmanager
    metadata: {name: main, labels: {app.kubernetes.io/instance: watch}}
    spec: {}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: operator
      labels: {app.kubernetes.io/instance: watch, app.kubernetes.io/part-of: kube-prometheus-stack}
    spec:
      template:
        spec:
          containers:
          - name: operator
            image: quay.io/prometheus-operator/prometheus-operator:v0.93.0
            args: [--config-reloader-cpu-request=0, --config-reloader-cpu-limit=0, --config-reloader-memory-request=0, --config-reloader-memory-limit=0]
  want: |
    pod default/alertmanager-main, 1 to 1
      init init-config-reloader by prometheus
        field spec.template.spec.containers[operator].args[1]: in Deployment default/operator; with --config-reloader-cpu-limit, --config-reloader-memory-limit, --config-reloader-cpu-request, --config-reloader-memory-request; shared by every config reloader of this operator
      regular alertmanager by prometheus: requests.memory=200Mi
        field spec.resources
      regular config-reloader by prometheus
        field spec.template.spec.containers[operator].args[1]: in Deployment default/operator; with --config-reloader-cpu-limit, --config-reloader-memory-limit, --config-reloader-cpu-request, --config-reloader-memory-request; shared by every config reloader of this operator
  fixes:
  - container: config-reloader
    resources: {limits: {memory: 50Mi}}
    want: |
      set spec.template.spec.containers[operator].args[3] in Deployment default/operator: --config-reloader-memory-limit=50Mi
