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
  annotations:
    config.linkerd.io/proxy-memory-limit: 300Mi
    linkerd.io/inject: enabled
  labels:
    kubernetes.io/metadata.name: ops
  name: ops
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
        linkerd.io/inject: enabled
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
    linkerd.io/control-plane-ns: linkerd
    linkerd.io/proxy-replicaset: web
    linkerd.io/workload-ns: shop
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
  - image: cr.l5d.io/linkerd/proxy:edge-26.8.3
    name: linkerd-init
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        add:
        - NET_ADMIN
        - NET_RAW
        drop:
        - ALL
      privileged: false
      readOnlyRootFilesystem: true
      runAsGroup: 65534
      runAsNonRoot: true
      runAsUser: 65534
      seccompProfile:
        type: RuntimeDefault
  - image: cr.l5d.io/linkerd/proxy:edge-26.8.3
    name: linkerd-proxy
    restartPolicy: Always
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
      readOnlyRootFilesystem: true
      runAsNonRoot: true
      runAsUser: 2102
      seccompProfile:
        type: RuntimeDefault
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
        config.linkerd.io/proxy-cpu-limit: "1"
        config.linkerd.io/proxy-cpu-request: 100m
        config.linkerd.io/proxy-memory-limit: 256Mi
        config.linkerd.io/proxy-memory-request: 32Mi
        linkerd.io/inject: enabled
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
    linkerd.io/control-plane-ns: linkerd
    linkerd.io/proxy-replicaset: api
    linkerd.io/workload-ns: shop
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
  - image: cr.l5d.io/linkerd/proxy:edge-26.8.3
    name: linkerd-init
    resources:
      limits:
        cpu: "1"
        memory: 256Mi
      requests:
        cpu: 100m
        memory: 32Mi
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        add:
        - NET_ADMIN
        - NET_RAW
        drop:
        - ALL
      privileged: false
      readOnlyRootFilesystem: true
      runAsGroup: 65534
      runAsNonRoot: true
      runAsUser: 65534
      seccompProfile:
        type: RuntimeDefault
  - image: cr.l5d.io/linkerd/proxy:edge-26.8.3
    name: linkerd-proxy
    resources:
      limits:
        cpu: "1"
        memory: 256Mi
      requests:
        cpu: 100m
        memory: 32Mi
    restartPolicy: Always
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
      readOnlyRootFilesystem: true
      runAsNonRoot: true
      runAsUser: 2102
      seccompProfile:
        type: RuntimeDefault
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
        config.linkerd.io/proxy-cpu-request: 30m
        config.linkerd.io/proxy-memory-limit: 1Gi
        linkerd.io/inject: enabled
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
    linkerd.io/control-plane-ns: linkerd
    linkerd.io/proxy-replicaset: mail
    linkerd.io/workload-ns: shop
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
  - image: cr.l5d.io/linkerd/proxy:edge-26.8.3
    name: linkerd-init
    resources:
      limits:
        memory: 1Gi
      requests:
        cpu: 30m
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        add:
        - NET_ADMIN
        - NET_RAW
        drop:
        - ALL
      privileged: false
      readOnlyRootFilesystem: true
      runAsGroup: 65534
      runAsNonRoot: true
      runAsUser: 65534
      seccompProfile:
        type: RuntimeDefault
  - image: cr.l5d.io/linkerd/proxy:edge-26.8.3
    name: linkerd-proxy
    resources:
      limits:
        memory: 1Gi
      requests:
        cpu: 30m
    restartPolicy: Always
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
      readOnlyRootFilesystem: true
      runAsNonRoot: true
      runAsUser: 2102
      seccompProfile:
        type: RuntimeDefault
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
        config.linkerd.io/enable-debug-sidecar: "true"
        config.linkerd.io/proxy-enable-native-sidecar: "false"
        config.linkerd.io/proxy-uid: "4000"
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
    linkerd.io/control-plane-ns: linkerd
    linkerd.io/proxy-replicaset: batch
    linkerd.io/workload-ns: ops
  name: batch-x7k2p
  namespace: ops
  ownerReferences:
  - apiVersion: apps/v1
    kind: ReplicaSet
    name: batch
spec:
  containers:
  - image: cr.l5d.io/linkerd/proxy:edge-26.8.3
    name: linkerd-proxy
    resources:
      limits:
        memory: 300Mi
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
      readOnlyRootFilesystem: true
      runAsNonRoot: true
      runAsUser: 4000
      seccompProfile:
        type: RuntimeDefault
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
  - image: cr.l5d.io/linkerd/debug:edge-26.8.3
    name: linkerd-debug
  initContainers:
  - image: cr.l5d.io/linkerd/proxy:edge-26.8.3
    name: linkerd-init
    resources:
      limits:
        memory: 300Mi
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        add:
        - NET_ADMIN
        - NET_RAW
        drop:
        - ALL
      privileged: false
      readOnlyRootFilesystem: true
      runAsGroup: 65534
      runAsNonRoot: true
      runAsUser: 65534
      seccompProfile:
        type: RuntimeDefault
  securityContext:
    runAsNonRoot: true
    seccompProfile:
      type: RuntimeDefault
