---
apiVersion: v1
kind: Namespace
metadata:
  labels:
    kubernetes.io/metadata.name: shop
    swck-injection: enabled
  name: shop
---
apiVersion: v1
kind: Namespace
metadata:
  labels:
    kubernetes.io/metadata.name: ops
    swck-injection: enabled
  name: ops
---
apiVersion: operator.skywalking.apache.org/v1alpha1
kind: SwAgent
metadata:
  name: agent
  namespace: ops
spec:
  javaSidecar:
    image: mirror.example/agent:9
    name: agent
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: web
  namespace: shop
spec:
  template:
    metadata:
      labels:
        app: web
        swck-java-agent-injected: "true"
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
    swck-java-agent-injected: "true"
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
  - image: apache/skywalking-java-agent:8.16.0-java8
    name: inject-skywalking-agent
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
        sidecar.skywalking.apache.org/initcontainer.resources.limits: '{"cpu":"200m","memory":"128Mi"}'
        sidecar.skywalking.apache.org/initcontainer.resources.requests: '{"cpu":"50m","memory":"64Mi"}'
      labels:
        app: api
        swck-java-agent-injected: "true"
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
    app: api
    swck-java-agent-injected: "true"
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
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
  initContainers:
  - image: apache/skywalking-java-agent:8.16.0-java8
    name: inject-skywalking-agent
    resources:
      limits:
        cpu: 200m
        memory: 128Mi
      requests:
        cpu: 50m
        memory: 64Mi
  securityContext:
    runAsNonRoot: true
    seccompProfile:
      type: RuntimeDefault
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: mail
  namespace: shop
spec:
  template:
    metadata:
      annotations:
        sidecar.skywalking.apache.org/initcontainer.resources.limits: '{"cpu":"1","memory":"300Mi"}'
        sidecar.skywalking.apache.org/initcontainer.resources.requests: '{"cpu":"70m"}'
      labels:
        app: mail
        swck-java-agent-injected: "true"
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
    swck-java-agent-injected: "true"
  name: mail-x7k2p
  namespace: shop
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
  - image: apache/skywalking-java-agent:8.16.0-java8
    name: inject-skywalking-agent
    resources:
      limits:
        cpu: "1"
        memory: 300Mi
      requests:
        cpu: 70m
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
        sidecar.skywalking.apache.org/initcontainer.resources.requests: '{"memory":"48Mi"}'
      labels:
        app: batch
        swck-java-agent-injected: "true"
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
    swck-java-agent-injected: "true"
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
  - image: mirror.example/agent:9
    name: agent
    resources:
      requests:
        memory: 48Mi
  securityContext:
    runAsNonRoot: true
    seccompProfile:
      type: RuntimeDefault
