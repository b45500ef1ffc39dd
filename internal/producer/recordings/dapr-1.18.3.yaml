---
apiVersion: v1
kind: Namespace
metadata:
  labels:
    kubernetes.io/metadata.name: shop
  name: shop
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
        dapr.io/app-id: web
        dapr.io/enabled: "true"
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
    dapr.io/app-id: web
    dapr.io/metrics-enabled: "true"
    dapr.io/sidecar-injected: "true"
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
  - image: ghcr.io/dapr/daprd:1.18.3
    name: daprd
    securityContext:
      allowPrivilegeEscalation: false
      readOnlyRootFilesystem: true
      runAsNonRoot: true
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
        dapr.io/app-id: api
        dapr.io/enabled: "true"
        dapr.io/sidecar-cpu-limit: 300m
        dapr.io/sidecar-cpu-request: 100m
        dapr.io/sidecar-memory-limit: 256Mi
        dapr.io/sidecar-memory-request: 128Mi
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
    dapr.io/app-id: api
    dapr.io/metrics-enabled: "true"
    dapr.io/sidecar-injected: "true"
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
  - image: ghcr.io/dapr/daprd:1.18.3
    name: daprd
    resources:
      limits:
        cpu: 300m
        memory: 256Mi
      requests:
        cpu: 100m
        memory: 128Mi
    securityContext:
      allowPrivilegeEscalation: false
      readOnlyRootFilesystem: true
      runAsNonRoot: true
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
        dapr.io/app-id: mail
        dapr.io/enabled: "true"
        dapr.io/sidecar-cpu-request: 30m
        dapr.io/sidecar-memory-limit: 1Gi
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
    dapr.io/app-id: mail
    dapr.io/metrics-enabled: "true"
    dapr.io/sidecar-injected: "true"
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
  - image: ghcr.io/dapr/daprd:1.18.3
    name: daprd
    resources:
      limits:
        memory: 1Gi
      requests:
        cpu: 30m
    securityContext:
      allowPrivilegeEscalation: false
      readOnlyRootFilesystem: true
      runAsNonRoot: true
  securityContext:
    runAsNonRoot: true
    seccompProfile:
      type: RuntimeDefault
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: batch
  namespace: shop
spec:
  template:
    metadata:
      annotations:
        dapr.io/app-id: batch
        dapr.io/enable-native-sidecar: "true"
        dapr.io/enabled: "true"
        dapr.io/sidecar-memory-request: 64Mi
        dapr.io/sidecar-seccomp-profile-type: RuntimeDefault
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
    dapr.io/app-id: batch
    dapr.io/metrics-enabled: "true"
    dapr.io/sidecar-injected: "true"
  name: batch-x7k2p
  namespace: shop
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
  - image: ghcr.io/dapr/daprd:1.18.3
    name: daprd
    resources:
      requests:
        memory: 64Mi
    restartPolicy: Always
    securityContext:
      allowPrivilegeEscalation: false
      readOnlyRootFilesystem: true
      runAsNonRoot: true
      seccompProfile:
        type: RuntimeDefault
  securityContext:
    runAsNonRoot: true
    seccompProfile:
      type: RuntimeDefault
