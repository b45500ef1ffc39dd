---
apiVersion: monitoring.coreos.com/v1
kind: Prometheus
metadata: {name: a, namespace: flags}
spec:
  listenLocal: true
  replicas: 2
  shardingStrategy:
    mode: Topology
    topology:
      values: [e, w]
  shards: 3
---
apiVersion: monitoring.coreos.com/v1alpha1
kind: PrometheusAgent
metadata: {name: b, namespace: flags}
spec: {mode: DaemonSet}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: op, namespace: flags}
spec:
  template:
    spec:
      containers:
      - args: [--namespaces=flags, --config-reloader-cpu-request=0, --config-reloader-cpu-limit=0, --config-reloader-memory-limit=70Mi, --labels=org=shop, --enable-config-reloader-probes=true,
          --feature-gates=PrometheusAgentDaemonSet=true]
        image: quay.io/prometheus-operator/prometheus-operator:v0.93.0
        name: op
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {app.kubernetes.io/instance: a, app.kubernetes.io/managed-by: prometheus-operator, app.kubernetes.io/name: prometheus, managed-by: prometheus-operator,
    operator.prometheus.io/mode: server, operator.prometheus.io/name: a, operator.prometheus.io/shard: '0', org: shop, prometheus: a}
  name: prometheus-a
  namespace: flags
  ownerReferences:
  - {apiVersion: monitoring.coreos.com/v1, kind: Prometheus, name: a}
spec:
  replicas: 2
  template:
    metadata:
      labels: {app.kubernetes.io/instance: a, app.kubernetes.io/managed-by: prometheus-operator, app.kubernetes.io/name: prometheus, app.kubernetes.io/version: 3.13.1,
        operator.prometheus.io/name: a, operator.prometheus.io/shard: '0', org: shop, prometheus: a}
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
          limits: {memory: 70Mi}
          requests: {memory: 50Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
      initContainers:
      - image: quay.io/prometheus-operator/prometheus-config-reloader:v0.93.0
        name: init-config-reloader
        resources:
          limits: {memory: 70Mi}
          requests: {memory: 50Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
      nodeSelector: {topology.kubernetes.io/zone: e}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {app.kubernetes.io/instance: a, app.kubernetes.io/managed-by: prometheus-operator, app.kubernetes.io/name: prometheus, managed-by: prometheus-operator,
    operator.prometheus.io/mode: server, operator.prometheus.io/name: a, operator.prometheus.io/shard: '1', org: shop, prometheus: a}
  name: prometheus-a-shard-1
  namespace: flags
  ownerReferences:
  - {apiVersion: monitoring.coreos.com/v1, kind: Prometheus, name: a}
spec:
  replicas: 2
  template:
    metadata:
      labels: {app.kubernetes.io/instance: a, app.kubernetes.io/managed-by: prometheus-operator, app.kubernetes.io/name: prometheus, app.kubernetes.io/version: 3.13.1,
        operator.prometheus.io/name: a, operator.prometheus.io/shard: '1', org: shop, prometheus: a}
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
          limits: {memory: 70Mi}
          requests: {memory: 50Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
      initContainers:
      - image: quay.io/prometheus-operator/prometheus-config-reloader:v0.93.0
        name: init-config-reloader
        resources:
          limits: {memory: 70Mi}
          requests: {memory: 50Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
      nodeSelector: {topology.kubernetes.io/zone: w}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {app.kubernetes.io/instance: a, app.kubernetes.io/managed-by: prometheus-operator, app.kubernetes.io/name: prometheus, managed-by: prometheus-operator,
    operator.prometheus.io/mode: server, operator.prometheus.io/name: a, operator.prometheus.io/shard: '2', org: shop, prometheus: a}
  name: prometheus-a-shard-2
  namespace: flags
  ownerReferences:
  - {apiVersion: monitoring.coreos.com/v1, kind: Prometheus, name: a}
spec:
  replicas: 2
  template:
    metadata:
      labels: {app.kubernetes.io/instance: a, app.kubernetes.io/managed-by: prometheus-operator, app.kubernetes.io/name: prometheus, app.kubernetes.io/version: 3.13.1,
        operator.prometheus.io/name: a, operator.prometheus.io/shard: '2', org: shop, prometheus: a}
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
          limits: {memory: 70Mi}
          requests: {memory: 50Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
      initContainers:
      - image: quay.io/prometheus-operator/prometheus-config-reloader:v0.93.0
        name: init-config-reloader
        resources:
          limits: {memory: 70Mi}
          requests: {memory: 50Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
      nodeSelector: {topology.kubernetes.io/zone: e}
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  labels: {app.kubernetes.io/instance: b, app.kubernetes.io/managed-by: prometheus-operator, app.kubernetes.io/name: prometheus-agent, managed-by: prometheus-operator,
    operator.prometheus.io/mode: agent, operator.prometheus.io/name: b, org: shop}
  name: prom-agent-b
  namespace: flags
  ownerReferences:
  - {apiVersion: monitoring.coreos.com/v1alpha1, kind: PrometheusAgent, name: b}
spec:
  template:
    metadata:
      labels: {app.kubernetes.io/instance: b, app.kubernetes.io/managed-by: prometheus-operator, app.kubernetes.io/name: prometheus-agent, app.kubernetes.io/version: 3.13.1,
        operator.prometheus.io/name: b, org: shop}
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
          limits: {memory: 70Mi}
          requests: {memory: 50Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
      initContainers:
      - image: quay.io/prometheus-operator/prometheus-config-reloader:v0.93.0
        name: init-config-reloader
        resources:
          limits: {memory: 70Mi}
          requests: {memory: 50Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
