---
apiVersion: v1
kind: Namespace
metadata:
  labels:
    istio-injection: enabled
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
    security.istio.io/tlsMode: istio
    service.istio.io/canonical-name: web
    service.istio.io/canonical-revision: latest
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
  - image: registry.istio.io/release/proxyv2:1.30.3
    name: istio-init
    resources:
      limits:
        cpu: "2"
        memory: 1Gi
      requests:
        cpu: 100m
        memory: 128Mi
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        add:
        - NET_ADMIN
        - NET_RAW
        drop:
        - ALL
      privileged: false
      readOnlyRootFilesystem: false
      runAsGroup: 0
      runAsNonRoot: false
      runAsUser: 0
  - image: registry.istio.io/release/proxyv2:1.30.3
    name: istio-proxy
    resources:
      limits:
        cpu: "2"
        memory: 1Gi
      requests:
        cpu: 100m
        memory: 128Mi
    restartPolicy: Always
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
      privileged: false
      readOnlyRootFilesystem: true
      runAsGroup: 1337
      runAsNonRoot: true
      runAsUser: 1337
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
        sidecar.istio.io/proxyCPU: 50m
        sidecar.istio.io/proxyMemoryLimit: 256Mi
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
    security.istio.io/tlsMode: istio
    service.istio.io/canonical-name: api
    service.istio.io/canonical-revision: latest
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
  - image: registry.istio.io/release/proxyv2:1.30.3
    name: istio-init
    resources:
      limits:
        memory: 256Mi
      requests:
        cpu: 50m
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        add:
        - NET_ADMIN
        - NET_RAW
        drop:
        - ALL
      privileged: false
      readOnlyRootFilesystem: false
      runAsGroup: 0
      runAsNonRoot: false
      runAsUser: 0
  - image: registry.istio.io/release/proxyv2:1.30.3
    name: istio-proxy
    resources:
      limits:
        memory: 256Mi
      requests:
        cpu: 50m
    restartPolicy: Always
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
      privileged: false
      readOnlyRootFilesystem: true
      runAsGroup: 1337
      runAsNonRoot: true
      runAsUser: 1337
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
        sidecar.istio.io/proxyCPU: 300m
        sidecar.istio.io/proxyMemoryLimit: 2Gi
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
    security.istio.io/tlsMode: istio
    service.istio.io/canonical-name: mail
    service.istio.io/canonical-revision: latest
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
  - image: registry.istio.io/release/proxyv2:1.30.3
    name: istio-init
    resources:
      limits:
        memory: 2Gi
      requests:
        cpu: 300m
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        add:
        - NET_ADMIN
        - NET_RAW
        drop:
        - ALL
      privileged: false
      readOnlyRootFilesystem: false
      runAsGroup: 0
      runAsNonRoot: false
      runAsUser: 0
  - image: registry.istio.io/release/proxyv2:1.30.3
    name: istio-proxy
    resources:
      limits:
        memory: 2Gi
      requests:
        cpu: 300m
    restartPolicy: Always
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
      privileged: false
      readOnlyRootFilesystem: true
      runAsGroup: 1337
      runAsNonRoot: true
      runAsUser: 1337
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
        sidecar.istio.io/interceptionMode: TPROXY
        sidecar.istio.io/nativeSidecar: "false"
        sidecar.istio.io/proxyMemory: 64Mi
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
    security.istio.io/tlsMode: istio
    service.istio.io/canonical-name: batch
    service.istio.io/canonical-revision: latest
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
  - image: registry.istio.io/release/proxyv2:1.30.3
    name: istio-proxy
    resources:
      requests:
        memory: 64Mi
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        add:
        - NET_ADMIN
        drop:
        - ALL
      privileged: false
      readOnlyRootFilesystem: true
      runAsGroup: 1337
      runAsNonRoot: false
      runAsUser: 0
  initContainers:
  - image: registry.istio.io/release/proxyv2:1.30.3
    name: istio-init
    resources:
      requests:
        memory: 64Mi
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        add:
        - NET_ADMIN
        - NET_RAW
        drop:
        - ALL
      privileged: false
      readOnlyRootFilesystem: false
      runAsGroup: 0
      runAsNonRoot: false
      runAsUser: 0
  securityContext:
    runAsNonRoot: true
    seccompProfile:
      type: RuntimeDefault
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: search
  namespace: shop
spec:
  template:
    metadata:
      labels:
        app: search
    spec:
      containers:
      - image: registry.example/search:1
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
      - image: auto
        name: istio-proxy
        resources:
          requests:
            cpu: 700m
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
---
apiVersion: v1
kind: Pod
metadata:
  labels:
    app: search
    security.istio.io/tlsMode: istio
    service.istio.io/canonical-name: search
    service.istio.io/canonical-revision: latest
  name: search-x7k2p
  namespace: shop
  ownerReferences:
  - apiVersion: apps/v1
    kind: ReplicaSet
    name: search
spec:
  containers:
  - image: registry.example/search:1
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
  - image: registry.istio.io/release/proxyv2:1.30.3
    name: istio-init
    resources:
      limits:
        cpu: "2"
        memory: 1Gi
      requests:
        cpu: 100m
        memory: 128Mi
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        add:
        - NET_ADMIN
        - NET_RAW
        drop:
        - ALL
      privileged: false
      readOnlyRootFilesystem: false
      runAsGroup: 0
      runAsNonRoot: false
      runAsUser: 0
  - image: registry.istio.io/release/proxyv2:1.30.3
    name: istio-proxy
    resources:
      limits:
        cpu: "2"
        memory: 1Gi
      requests:
        cpu: 700m
        memory: 128Mi
    restartPolicy: Always
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
      privileged: false
      readOnlyRootFilesystem: true
      runAsGroup: 1337
      runAsNonRoot: true
      runAsUser: 1337
  securityContext:
    runAsNonRoot: true
    seccompProfile:
      type: RuntimeDefault
