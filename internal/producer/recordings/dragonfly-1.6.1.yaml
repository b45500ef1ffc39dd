---
apiVersion: dragonflydb.io/v1alpha1
kind: Dragonfly
metadata:
  labels:
    team: pay
  name: orders
  namespace: shop
spec:
  replicas: 1
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels:
    app: orders
    app.kubernetes.io/component: dragonfly
    app.kubernetes.io/instance: orders
    app.kubernetes.io/managed-by: dragonfly-operator
    app.kubernetes.io/name: dragonfly
    app.kubernetes.io/part-of: dragonfly
    app.kubernetes.io/version: v1.39.0
  name: orders
  namespace: shop
  ownerReferences:
  - apiVersion: dragonflydb.io/v1alpha1
    kind: Dragonfly
    name: orders
spec:
  replicas: 1
  template:
    metadata:
      labels:
        app: orders
        app.kubernetes.io/name: dragonfly
        app.kubernetes.io/part-of: dragonfly
    spec:
      containers:
      - image: docker.dragonflydb.io/dragonflydb/dragonfly:v1.39.0
        name: dragonfly
      securityContext:
        fsGroup: 999
---
apiVersion: dragonflydb.io/v1alpha1
kind: Dragonfly
metadata:
  labels:
    team: pay
  name: users
  namespace: shop
spec:
  containerSecurityContext:
    runAsNonRoot: true
  image: mirror.example/dragonfly:v1
  nodeSelector:
    pool: data
  replicas: 3
  resources:
    limits:
      cpu: "1"
      memory: 1Gi
    requests:
      cpu: 300m
      memory: 1Gi
  tolerations:
  - key: data
    operator: Exists
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels:
    app: users
    app.kubernetes.io/component: dragonfly
    app.kubernetes.io/instance: users
    app.kubernetes.io/managed-by: dragonfly-operator
    app.kubernetes.io/name: dragonfly
    app.kubernetes.io/part-of: dragonfly
    app.kubernetes.io/version: v1.39.0
  name: users
  namespace: shop
  ownerReferences:
  - apiVersion: dragonflydb.io/v1alpha1
    kind: Dragonfly
    name: users
spec:
  replicas: 3
  template:
    metadata:
      labels:
        app: users
        app.kubernetes.io/name: dragonfly
        app.kubernetes.io/part-of: dragonfly
    spec:
      containers:
      - image: mirror.example/dragonfly:v1
        name: dragonfly
        resources:
          limits:
            cpu: "1"
            memory: 1Gi
          requests:
            cpu: 300m
            memory: 1Gi
        securityContext:
          runAsNonRoot: true
      nodeSelector:
        pool: data
      securityContext:
        fsGroup: 999
      tolerations:
      - key: data
        operator: Exists
---
apiVersion: dragonflydb.io/v1alpha1
kind: Dragonfly
metadata:
  labels:
    team: pay
  name: stock
  namespace: shop
spec:
  replicas: 2
  resources:
    limits:
      memory: 3Gi
    requests:
      cpu: 700m
      memory: 3Gi
  tolerations:
  - key: fast
    operator: Exists
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels:
    app: stock
    app.kubernetes.io/component: dragonfly
    app.kubernetes.io/instance: stock
    app.kubernetes.io/managed-by: dragonfly-operator
    app.kubernetes.io/name: dragonfly
    app.kubernetes.io/part-of: dragonfly
    app.kubernetes.io/version: v1.39.0
  name: stock
  namespace: shop
  ownerReferences:
  - apiVersion: dragonflydb.io/v1alpha1
    kind: Dragonfly
    name: stock
spec:
  replicas: 2
  template:
    metadata:
      labels:
        app: stock
        app.kubernetes.io/name: dragonfly
        app.kubernetes.io/part-of: dragonfly
    spec:
      containers:
      - image: docker.dragonflydb.io/dragonflydb/dragonfly:v1.39.0
        name: dragonfly
        resources:
          limits:
            memory: 3Gi
          requests:
            cpu: 700m
            memory: 3Gi
      securityContext:
        fsGroup: 999
      tolerations:
      - key: fast
        operator: Exists
---
apiVersion: dragonflydb.io/v1alpha1
kind: Dragonfly
metadata:
  labels:
    team: pay
  name: mail
  namespace: shop
spec:
  additionalContainers:
  - image: exporter
    name: exporter
  initContainers:
  - image: warm
    name: warm
  podMetadata:
    labels:
      tier: cache
  podSecurityContext:
    runAsUser: 5
  priorityClassName: high
  replicas: 1
  snapshot:
    persistentVolumeClaimSpec:
      resources:
        requests:
          storage: 1Gi
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels:
    app: mail
    app.kubernetes.io/component: dragonfly
    app.kubernetes.io/instance: mail
    app.kubernetes.io/managed-by: dragonfly-operator
    app.kubernetes.io/name: dragonfly
    app.kubernetes.io/part-of: dragonfly
    app.kubernetes.io/version: v1.39.0
  name: mail
  namespace: shop
  ownerReferences:
  - apiVersion: dragonflydb.io/v1alpha1
    kind: Dragonfly
    name: mail
spec:
  replicas: 1
  template:
    metadata:
      labels:
        app: mail
        app.kubernetes.io/name: dragonfly
        app.kubernetes.io/part-of: dragonfly
        tier: cache
    spec:
      containers:
      - image: exporter
        name: exporter
      - image: docker.dragonflydb.io/dragonflydb/dragonfly:v1.39.0
        name: dragonfly
      initContainers:
      - image: warm
        name: warm
      priorityClassName: high
      securityContext:
        runAsUser: 5
