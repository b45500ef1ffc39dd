---
apiVersion: v1
kind: Namespace
metadata:
  labels:
    kubernetes.io/metadata.name: shop
  name: shop
---
apiVersion: v1
kind: Namespace
metadata:
  labels:
    kubernetes.io/metadata.name: ops
  name: ops
---
apiVersion: opentelemetry.io/v1alpha1
kind: Instrumentation
metadata:
  name: traces
  namespace: shop
spec: {}
---
apiVersion: opentelemetry.io/v1alpha1
kind: Instrumentation
metadata:
  name: traces
  namespace: ops
spec:
  java:
    resources:
      limits:
        memory: 512Mi
  python:
    image: mirror.example/python:1
    resourceRequirements:
      requests:
        cpu: 10m
---
apiVersion: opentelemetry.io/v1beta1
kind: OpenTelemetryCollector
metadata:
  name: local
  namespace: ops
spec:
  config:
    exporters:
      debug: {}
    receivers:
      otlp: {}
    service:
      pipelines:
        traces:
          exporters:
          - debug
          receivers:
          - otlp
  mode: sidecar
  resources:
    limits:
      memory: 96Mi
    requests:
      cpu: 40m
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: web
  namespace: shop
spec:
  template:
    metadata:
      annotations:
        instrumentation.opentelemetry.io/inject-java: "true"
      labels:
        app: web
    spec:
      containers:
      - image: registry.example/web:1
        name: app
        resources:
          limits:
            cpu: 40m
            memory: 16Mi
          requests:
            cpu: 20m
            memory: 16Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
---
apiVersion: v1
kind: Pod
metadata:
  labels:
    app: web
  name: web-x7k2p
  namespace: shop
  ownerReferences:
  - apiVersion: apps/v1
    kind: ReplicaSet
    name: web
spec:
  containers:
  - image: registry.example/web:1
    name: app
    resources:
      limits:
        cpu: 40m
        memory: 16Mi
      requests:
        cpu: 20m
        memory: 16Mi
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
  initContainers:
  - image: ghcr.io/open-telemetry/opentelemetry-operator/autoinstrumentation-java:2.30.0
    name: opentelemetry-auto-instrumentation-java
    resources:
      limits:
        cpu: 500m
        memory: 256Mi
      requests:
        cpu: 50m
        memory: 64Mi
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
  securityContext:
    runAsNonRoot: true
    seccompProfile:
      type: RuntimeDefault
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: api
  namespace: shop
spec:
  template:
    metadata:
      annotations:
        instrumentation.opentelemetry.io/inject-java: traces
      labels:
        app: api
    spec:
      containers:
      - image: registry.example/api:1
        name: app
        resources:
          limits:
            cpu: 40m
            memory: 16Mi
          requests:
            cpu: 20m
            memory: 16Mi
---
apiVersion: v1
kind: Pod
metadata:
  labels:
    app: api
  name: api-x7k2p
  namespace: shop
  ownerReferences:
  - apiVersion: apps/v1
    kind: ReplicaSet
    name: api
spec:
  containers:
  - image: registry.example/api:1
    name: app
    resources:
      limits:
        cpu: 40m
        memory: 16Mi
      requests:
        cpu: 20m
        memory: 16Mi
  initContainers:
  - image: ghcr.io/open-telemetry/opentelemetry-operator/autoinstrumentation-java:2.30.0
    name: opentelemetry-auto-instrumentation-java
    resources:
      limits:
        cpu: 500m
        memory: 256Mi
      requests:
        cpu: 50m
        memory: 64Mi
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: mail
  namespace: ops
spec:
  template:
    metadata:
      annotations:
        instrumentation.opentelemetry.io/inject-java: "true"
      labels:
        app: mail
    spec:
      containers:
      - image: registry.example/mail:1
        name: app
        resources:
          limits:
            cpu: 40m
            memory: 16Mi
          requests:
            cpu: 20m
            memory: 16Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
---
apiVersion: v1
kind: Pod
metadata:
  labels:
    app: mail
  name: mail-x7k2p
  namespace: ops
  ownerReferences:
  - apiVersion: apps/v1
    kind: ReplicaSet
    name: mail
spec:
  containers:
  - image: registry.example/mail:1
    name: app
    resources:
      limits:
        cpu: 40m
        memory: 16Mi
      requests:
        cpu: 20m
        memory: 16Mi
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
  initContainers:
  - image: ghcr.io/open-telemetry/opentelemetry-operator/autoinstrumentation-java:2.30.0
    name: opentelemetry-auto-instrumentation-java
    resources:
      limits:
        memory: 512Mi
      requests:
        cpu: 50m
        memory: 64Mi
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
  securityContext:
    runAsNonRoot: true
    seccompProfile:
      type: RuntimeDefault
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: batch
  namespace: ops
spec:
  template:
    metadata:
      annotations:
        instrumentation.opentelemetry.io/inject-python: "true"
        sidecar.opentelemetry.io/inject: "true"
      labels:
        app: batch
    spec:
      containers:
      - image: registry.example/batch:1
        name: app
        resources:
          limits:
            cpu: 40m
            memory: 16Mi
          requests:
            cpu: 20m
            memory: 16Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
---
apiVersion: v1
kind: Pod
metadata:
  labels:
    app: batch
    sidecar.opentelemetry.io/injected: ops.local
  name: batch-x7k2p
  namespace: ops
  ownerReferences:
  - apiVersion: apps/v1
    kind: ReplicaSet
    name: batch
spec:
  containers:
  - image: registry.example/batch:1
    name: app
    resources:
      limits:
        cpu: 40m
        memory: 16Mi
      requests:
        cpu: 20m
        memory: 16Mi
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
  initContainers:
  - image: ghcr.io/open-telemetry/opentelemetry-collector-releases/opentelemetry-collector:0.158.0
    name: otc-container
    resources:
      limits:
        memory: 96Mi
      requests:
        cpu: 40m
    restartPolicy: Always
  - image: mirror.example/python:1
    name: opentelemetry-auto-instrumentation-python
    resources:
      limits:
        cpu: 500m
        memory: 256Mi
      requests:
        cpu: 10m
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
  securityContext:
    runAsNonRoot: true
    seccompProfile:
      type: RuntimeDefault
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: site
  namespace: shop
spec:
  template:
    metadata:
      annotations:
        instrumentation.opentelemetry.io/inject-apache-httpd: "true"
      labels:
        app: site
    spec:
      containers:
      - image: registry.example/site:1
        name: app
        resources:
          limits:
            cpu: 40m
            memory: 16Mi
          requests:
            cpu: 20m
            memory: 16Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
---
apiVersion: v1
kind: Pod
metadata:
  labels:
    app: site
  name: site-x7k2p
  namespace: shop
  ownerReferences:
  - apiVersion: apps/v1
    kind: ReplicaSet
    name: site
spec:
  containers:
  - image: registry.example/site:1
    name: app
    resources:
      limits:
        cpu: 40m
        memory: 16Mi
      requests:
        cpu: 20m
        memory: 16Mi
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
  initContainers:
  - image: registry.example/site:1
    name: otel-agent-source-container-clone
    resources:
      limits:
        cpu: 500m
        memory: 256Mi
      requests:
        cpu: 1m
        memory: 128Mi
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
  - image: ghcr.io/open-telemetry/opentelemetry-operator/autoinstrumentation-apache-httpd:1.0.4
    name: otel-agent-attach-apache
    resources:
      limits:
        cpu: 500m
        memory: 256Mi
      requests:
        cpu: 1m
        memory: 128Mi
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
  securityContext:
    runAsNonRoot: true
    seccompProfile:
      type: RuntimeDefault
