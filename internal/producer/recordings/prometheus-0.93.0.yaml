---
apiVersion: monitoring.coreos.com/v1
kind: Prometheus
metadata: {name: bare, namespace: prometheus}
spec: {}
---
apiVersion: monitoring.coreos.com/v1
kind: Prometheus
metadata: {name: extended, namespace: prometheus}
spec:
  containers:
  - image: registry.example/proxy:1
    name: proxy
    resources:
      limits: {cpu: 40m, memory: 48Mi}
      requests: {cpu: 20m, memory: 32Mi}
  - name: config-reloader
    resources:
      limits: {memory: 80Mi}
  - name: prometheus
    resources:
      limits: {cpu: '3'}
    securityContext:
      capabilities:
        add: [NET_BIND_SERVICE]
      runAsUser: 7
  hostNetwork: true
  initContainers:
  - {image: 'registry.example/shell:1', name: chown}
  priorityClassName: urgent
  resources:
    limits: {memory: 900Mi}
    requests: {cpu: 300m, memory: 600Mi}
  shards: 2
  thanos:
    resources:
      limits: {cpu: 40m, memory: 48Mi}
      requests: {cpu: 20m, memory: 32Mi}
  volumes:
  - hostPath: {path: /var/log}
    name: host
---
apiVersion: monitoring.coreos.com/v1
kind: Prometheus
metadata: {name: placed, namespace: prometheus}
spec:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: tier
            operator: In
            values: [gold]
  image: registry.example/prometheus:v3.4.1
  nodeSelector: {disk: ssd}
  podMetadata:
    labels: {tier: gold}
  replicas: 3
  resources:
    limits: {memory: 900Mi}
    requests: {cpu: 300m, memory: 600Mi}
  securityContext:
    runAsNonRoot: true
    runAsUser: 1234
    seccompProfile: {type: RuntimeDefault}
  tolerations:
  - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: monitoring.coreos.com/v1
kind: Prometheus
metadata:
  labels: {team: pay}
  name: sized
  namespace: prometheus
spec:
  nodeSelector: {disk: hdd}
  replicas: 2
  resources:
    limits: {cpu: '2', memory: 4Gi}
    requests: {cpu: 750m, memory: 3Gi}
  storage:
    volumeClaimTemplate:
      spec:
        resources:
          requests: {storage: 20Gi}
  version: v3.5.0
---
apiVersion: monitoring.coreos.com/v1alpha1
kind: PrometheusAgent
metadata: {name: agent, namespace: prometheus}
spec:
  resources:
    limits: {memory: 900Mi}
    requests: {cpu: 300m, memory: 600Mi}
  tolerations:
  - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: monitoring.coreos.com/v1
kind: Alertmanager
metadata: {name: bare, namespace: prometheus}
spec: {}
---
apiVersion: monitoring.coreos.com/v1
kind: Alertmanager
metadata: {name: sized, namespace: prometheus}
spec:
  nodeSelector: {disk: ssd}
  replicas: 3
  resources:
    limits: {cpu: 200m, memory: 300Mi}
  securityContext:
    runAsNonRoot: true
    runAsUser: 1234
    seccompProfile: {type: RuntimeDefault}
---
apiVersion: monitoring.coreos.com/v1
kind: ThanosRuler
metadata: {name: ruler, namespace: prometheus}
spec:
  queryEndpoints: ['query:9090']
  resources:
    limits: {cpu: 500m}
  ruleSelector: {}
  tolerations:
  - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {alertmanager: bare, app.kubernetes.io/instance: bare, app.kubernetes.io/managed-by: prometheus-operator, app.kubernetes.io/name: alertmanager, managed-by: prometheus-operator}
  name: alertmanager-bare
  namespace: prometheus
  ownerReferences:
  - {apiVersion: monitoring.coreos.com/v1, kind: Alertmanager, name: bare}
spec:
  replicas: 1
  template:
    metadata:
      labels: {alertmanager: bare, app.kubernetes.io/instance: bare, app.kubernetes.io/managed-by: prometheus-operator, app.kubernetes.io/name: alertmanager, app.kubernetes.io/version: 0.33.1}
    spec:
      containers:
      - image: quay.io/prometheus/alertmanager:v0.33.1
        name: alertmanager
        resources:
          requests: {memory: 200Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
      - image: quay.io/prometheus-operator/prometheus-config-reloader:v0.93.0
        name: config-reloader
        resources:
          limits: {cpu: 10m, memory: 50Mi}
          requests: {cpu: 10m, memory: 50Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
      initContainers:
      - image: quay.io/prometheus-operator/prometheus-config-reloader:v0.93.0
        name: init-config-reloader
        resources:
          limits: {cpu: 10m, memory: 50Mi}
          requests: {cpu: 10m, memory: 50Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {alertmanager: sized, app.kubernetes.io/instance: sized, app.kubernetes.io/managed-by: prometheus-operator, app.kubernetes.io/name: alertmanager, managed-by: prometheus-operator}
  name: alertmanager-sized
  namespace: prometheus
  ownerReferences:
  - {apiVersion: monitoring.coreos.com/v1, kind: Alertmanager, name: sized}
spec:
  replicas: 3
  template:
    metadata:
      labels: {alertmanager: sized, app.kubernetes.io/instance: sized, app.kubernetes.io/managed-by: prometheus-operator, app.kubernetes.io/name: alertmanager, app.kubernetes.io/version: 0.33.1}
    spec:
      containers:
      - image: quay.io/prometheus/alertmanager:v0.33.1
        name: alertmanager
        resources:
          limits: {cpu: 200m, memory: 300Mi}
          requests: {memory: 200Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
      - image: quay.io/prometheus-operator/prometheus-config-reloader:v0.93.0
        name: config-reloader
        resources:
          limits: {cpu: 10m, memory: 50Mi}
          requests: {cpu: 10m, memory: 50Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
      initContainers:
      - image: quay.io/prometheus-operator/prometheus-config-reloader:v0.93.0
        name: init-config-reloader
        resources:
          limits: {cpu: 10m, memory: 50Mi}
          requests: {cpu: 10m, memory: 50Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
      nodeSelector: {disk: ssd}
      securityContext:
        runAsNonRoot: true
        runAsUser: 1234
        seccompProfile: {type: RuntimeDefault}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {app.kubernetes.io/instance: agent, app.kubernetes.io/managed-by: prometheus-operator, app.kubernetes.io/name: prometheus-agent, managed-by: prometheus-operator,
    operator.prometheus.io/mode: agent, operator.prometheus.io/name: agent, operator.prometheus.io/shard: '0'}
  name: prom-agent-agent
  namespace: prometheus
  ownerReferences:
  - {apiVersion: monitoring.coreos.com/v1alpha1, kind: PrometheusAgent, name: agent}
spec:
  replicas: 1
  template:
    metadata:
      labels: {app.kubernetes.io/instance: agent, app.kubernetes.io/managed-by: prometheus-operator, app.kubernetes.io/name: prometheus-agent, app.kubernetes.io/version: 3.13.1,
        operator.prometheus.io/name: agent, operator.prometheus.io/shard: '0'}
    spec:
      containers:
      - image: quay.io/prometheus/prometheus:v3.13.1
        name: prometheus
        resources:
          limits: {memory: 900Mi}
          requests: {cpu: 300m, memory: 600Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
      - image: quay.io/prometheus-operator/prometheus-config-reloader:v0.93.0
        name: config-reloader
        resources:
          limits: {cpu: 10m, memory: 50Mi}
          requests: {cpu: 10m, memory: 50Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
      initContainers:
      - image: quay.io/prometheus-operator/prometheus-config-reloader:v0.93.0
        name: init-config-reloader
        resources:
          limits: {cpu: 10m, memory: 50Mi}
          requests: {cpu: 10m, memory: 50Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {app.kubernetes.io/instance: bare, app.kubernetes.io/managed-by: prometheus-operator, app.kubernetes.io/name: prometheus, managed-by: prometheus-operator,
    operator.prometheus.io/mode: server, operator.prometheus.io/name: bare, operator.prometheus.io/shard: '0', prometheus: bare}
  name: prometheus-bare
  namespace: prometheus
  ownerReferences:
  - {apiVersion: monitoring.coreos.com/v1, kind: Prometheus, name: bare}
spec:
  replicas: 1
  template:
    metadata:
      labels: {app.kubernetes.io/instance: bare, app.kubernetes.io/managed-by: prometheus-operator, app.kubernetes.io/name: prometheus, app.kubernetes.io/version: 3.13.1,
        operator.prometheus.io/name: bare, operator.prometheus.io/shard: '0', prometheus: bare}
    spec:
      containers:
      - image: quay.io/prometheus/prometheus:v3.13.1
        name: prometheus
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
      - image: quay.io/prometheus-operator/prometheus-config-reloader:v0.93.0
        name: config-reloader
        resources:
          limits: {cpu: 10m, memory: 50Mi}
          requests: {cpu: 10m, memory: 50Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
      initContainers:
      - image: quay.io/prometheus-operator/prometheus-config-reloader:v0.93.0
        name: init-config-reloader
        resources:
          limits: {cpu: 10m, memory: 50Mi}
          requests: {cpu: 10m, memory: 50Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {app.kubernetes.io/instance: extended, app.kubernetes.io/managed-by: prometheus-operator, app.kubernetes.io/name: prometheus, managed-by: prometheus-operator,
    operator.prometheus.io/mode: server, operator.prometheus.io/name: extended, operator.prometheus.io/shard: '0', prometheus: extended}
  name: prometheus-extended
  namespace: prometheus
  ownerReferences:
  - {apiVersion: monitoring.coreos.com/v1, kind: Prometheus, name: extended}
spec:
  replicas: 1
  template:
    metadata:
      labels: {app.kubernetes.io/instance: extended, app.kubernetes.io/managed-by: prometheus-operator, app.kubernetes.io/name: prometheus, app.kubernetes.io/version: 3.13.1,
        operator.prometheus.io/name: extended, operator.prometheus.io/shard: '0', prometheus: extended}
    spec:
      containers:
      - image: quay.io/prometheus/prometheus:v3.13.1
        name: prometheus
        resources:
          limits: {cpu: '3', memory: 900Mi}
          requests: {cpu: 300m, memory: 600Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            add: [NET_BIND_SERVICE]
            drop: [ALL]
          readOnlyRootFilesystem: true
          runAsUser: 7
      - image: quay.io/prometheus-operator/prometheus-config-reloader:v0.93.0
        name: config-reloader
        resources:
          limits: {cpu: 10m, memory: 80Mi}
          requests: {cpu: 10m, memory: 50Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
      - image: quay.io/thanos/thanos:v0.42.2
        name: thanos-sidecar
        resources:
          limits: {cpu: 40m, memory: 48Mi}
          requests: {cpu: 20m, memory: 32Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
      - image: registry.example/proxy:1
        name: proxy
        resources:
          limits: {cpu: 40m, memory: 48Mi}
          requests: {cpu: 20m, memory: 32Mi}
      hostNetwork: true
      initContainers:
      - image: quay.io/prometheus-operator/prometheus-config-reloader:v0.93.0
        name: init-config-reloader
        resources:
          limits: {cpu: 10m, memory: 50Mi}
          requests: {cpu: 10m, memory: 50Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
      - {image: 'registry.example/shell:1', name: chown}
      priorityClassName: urgent
      volumes:
      - hostPath: {path: /var/log}
        name: host
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {app.kubernetes.io/instance: extended, app.kubernetes.io/managed-by: prometheus-operator, app.kubernetes.io/name: prometheus, managed-by: prometheus-operator,
    operator.prometheus.io/mode: server, operator.prometheus.io/name: extended, operator.prometheus.io/shard: '1', prometheus: extended}
  name: prometheus-extended-shard-1
  namespace: prometheus
  ownerReferences:
  - {apiVersion: monitoring.coreos.com/v1, kind: Prometheus, name: extended}
spec:
  replicas: 1
  template:
    metadata:
      labels: {app.kubernetes.io/instance: extended, app.kubernetes.io/managed-by: prometheus-operator, app.kubernetes.io/name: prometheus, app.kubernetes.io/version: 3.13.1,
        operator.prometheus.io/name: extended, operator.prometheus.io/shard: '1', prometheus: extended}
    spec:
      containers:
      - image: quay.io/prometheus/prometheus:v3.13.1
        name: prometheus
        resources:
          limits: {cpu: '3', memory: 900Mi}
          requests: {cpu: 300m, memory: 600Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            add: [NET_BIND_SERVICE]
            drop: [ALL]
          readOnlyRootFilesystem: true
          runAsUser: 7
      - image: quay.io/prometheus-operator/prometheus-config-reloader:v0.93.0
        name: config-reloader
        resources:
          limits: {cpu: 10m, memory: 80Mi}
          requests: {cpu: 10m, memory: 50Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
      - image: quay.io/thanos/thanos:v0.42.2
        name: thanos-sidecar
        resources:
          limits: {cpu: 40m, memory: 48Mi}
          requests: {cpu: 20m, memory: 32Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
      - image: registry.example/proxy:1
        name: proxy
        resources:
          limits: {cpu: 40m, memory: 48Mi}
          requests: {cpu: 20m, memory: 32Mi}
      hostNetwork: true
      initContainers:
      - image: quay.io/prometheus-operator/prometheus-config-reloader:v0.93.0
        name: init-config-reloader
        resources:
          limits: {cpu: 10m, memory: 50Mi}
          requests: {cpu: 10m, memory: 50Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
      - {image: 'registry.example/shell:1', name: chown}
      priorityClassName: urgent
      volumes:
      - hostPath: {path: /var/log}
        name: host
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {app.kubernetes.io/instance: placed, app.kubernetes.io/managed-by: prometheus-operator, app.kubernetes.io/name: prometheus, managed-by: prometheus-operator,
    operator.prometheus.io/mode: server, operator.prometheus.io/name: placed, operator.prometheus.io/shard: '0', prometheus: placed}
  name: prometheus-placed
  namespace: prometheus
  ownerReferences:
  - {apiVersion: monitoring.coreos.com/v1, kind: Prometheus, name: placed}
spec:
  replicas: 3
  template:
    metadata:
      labels: {app.kubernetes.io/instance: placed, app.kubernetes.io/managed-by: prometheus-operator, app.kubernetes.io/name: prometheus, app.kubernetes.io/version: 3.13.1,
        operator.prometheus.io/name: placed, operator.prometheus.io/shard: '0', prometheus: placed, tier: gold}
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: tier
                operator: In
                values: [gold]
      containers:
      - image: registry.example/prometheus:v3.4.1
        name: prometheus
        resources:
          limits: {memory: 900Mi}
          requests: {cpu: 300m, memory: 600Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
      - image: quay.io/prometheus-operator/prometheus-config-reloader:v0.93.0
        name: config-reloader
        resources:
          limits: {cpu: 10m, memory: 50Mi}
          requests: {cpu: 10m, memory: 50Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
      initContainers:
      - image: quay.io/prometheus-operator/prometheus-config-reloader:v0.93.0
        name: init-config-reloader
        resources:
          limits: {cpu: 10m, memory: 50Mi}
          requests: {cpu: 10m, memory: 50Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
      nodeSelector: {disk: ssd}
      securityContext:
        runAsNonRoot: true
        runAsUser: 1234
        seccompProfile: {type: RuntimeDefault}
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {app.kubernetes.io/instance: sized, app.kubernetes.io/managed-by: prometheus-operator, app.kubernetes.io/name: prometheus, managed-by: prometheus-operator,
    operator.prometheus.io/mode: server, operator.prometheus.io/name: sized, operator.prometheus.io/shard: '0', prometheus: sized, team: pay}
  name: prometheus-sized
  namespace: prometheus
  ownerReferences:
  - {apiVersion: monitoring.coreos.com/v1, kind: Prometheus, name: sized}
spec:
  replicas: 2
  template:
    metadata:
      labels: {app.kubernetes.io/instance: sized, app.kubernetes.io/managed-by: prometheus-operator, app.kubernetes.io/name: prometheus, app.kubernetes.io/version: 3.5.0,
        operator.prometheus.io/name: sized, operator.prometheus.io/shard: '0', prometheus: sized}
    spec:
      containers:
      - image: quay.io/prometheus/prometheus:v3.5.0
        name: prometheus
        resources:
          limits: {cpu: '2', memory: 4Gi}
          requests: {cpu: 750m, memory: 3Gi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
      - image: quay.io/prometheus-operator/prometheus-config-reloader:v0.93.0
        name: config-reloader
        resources:
          limits: {cpu: 10m, memory: 50Mi}
          requests: {cpu: 10m, memory: 50Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
      initContainers:
      - image: quay.io/prometheus-operator/prometheus-config-reloader:v0.93.0
        name: init-config-reloader
        resources:
          limits: {cpu: 10m, memory: 50Mi}
          requests: {cpu: 10m, memory: 50Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
      nodeSelector: {disk: hdd}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {app.kubernetes.io/instance: ruler, app.kubernetes.io/managed-by: prometheus-operator, app.kubernetes.io/name: thanos-ruler, managed-by: prometheus-operator,
    thanos-ruler: ruler}
  name: thanos-ruler-ruler
  namespace: prometheus
  ownerReferences:
  - {apiVersion: monitoring.coreos.com/v1, kind: ThanosRuler, name: ruler}
spec:
  replicas: 1
  template:
    metadata:
      labels: {app.kubernetes.io/instance: ruler, app.kubernetes.io/managed-by: prometheus-operator, app.kubernetes.io/name: thanos-ruler, app.kubernetes.io/version: 0.42.2,
        thanos-ruler: ruler}
    spec:
      containers:
      - image: quay.io/thanos/thanos:v0.42.2
        name: thanos-ruler
        resources:
          limits: {cpu: 500m}
          requests: {memory: 200Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
      - image: quay.io/prometheus-operator/prometheus-config-reloader:v0.93.0
        name: config-reloader
        resources:
          limits: {cpu: 10m, memory: 50Mi}
          requests: {cpu: 10m, memory: 50Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
