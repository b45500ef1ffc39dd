---
apiVersion: rabbitmq.com/v1beta1
kind: RabbitmqCluster
metadata:
  labels:
    team: pay
  name: orders
  namespace: shop
spec:
  delayStartSeconds: 30
  image: rabbitmq:4.2.6-management
  persistence:
    storage: 10Gi
  replicas: 1
  resources:
    limits:
      cpu: "2"
      memory: 2Gi
    requests:
      cpu: "1"
      memory: 2Gi
  terminationGracePeriodSeconds: 604800
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels:
    app.kubernetes.io/component: rabbitmq
    app.kubernetes.io/name: orders
    app.kubernetes.io/part-of: rabbitmq
    team: pay
  name: orders-server
  namespace: shop
  ownerReferences:
  - apiVersion: rabbitmq.com/v1beta1
    kind: RabbitmqCluster
    name: orders
spec:
  replicas: 1
  template:
    metadata:
      labels:
        app.kubernetes.io/component: rabbitmq
        app.kubernetes.io/name: orders
        app.kubernetes.io/part-of: rabbitmq
    spec:
      containers:
      - image: rabbitmq:4.2.6-management
        name: rabbitmq
        resources:
          limits:
            cpu: "2"
            memory: 2Gi
          requests:
            cpu: "1"
            memory: 2Gi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile:
            type: RuntimeDefault
      initContainers:
      - image: rabbitmq:4.2.6-management
        name: setup-container
        resources:
          limits:
            cpu: 20m
            memory: 64Mi
          requests:
            cpu: 20m
            memory: 64Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile:
            type: RuntimeDefault
      securityContext:
        fsGroup: 0
        runAsNonRoot: true
        runAsUser: 999
        seccompProfile:
          type: RuntimeDefault
---
apiVersion: rabbitmq.com/v1beta1
kind: RabbitmqCluster
metadata:
  labels:
    team: pay
  name: users
  namespace: shop
spec:
  delayStartSeconds: 30
  image: rabbitmq:4.2.6-management
  persistence:
    storage: 10Gi
  replicas: 3
  resources:
    limits:
      cpu: "1"
      memory: 1Gi
    requests:
      cpu: 300m
      memory: 1Gi
  terminationGracePeriodSeconds: 604800
  tolerations:
  - key: data
    operator: Exists
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels:
    app.kubernetes.io/component: rabbitmq
    app.kubernetes.io/name: users
    app.kubernetes.io/part-of: rabbitmq
    team: pay
  name: users-server
  namespace: shop
  ownerReferences:
  - apiVersion: rabbitmq.com/v1beta1
    kind: RabbitmqCluster
    name: users
spec:
  replicas: 3
  template:
    metadata:
      labels:
        app.kubernetes.io/component: rabbitmq
        app.kubernetes.io/name: users
        app.kubernetes.io/part-of: rabbitmq
    spec:
      containers:
      - image: rabbitmq:4.2.6-management
        name: rabbitmq
        resources:
          limits:
            cpu: "1"
            memory: 1Gi
          requests:
            cpu: 300m
            memory: 1Gi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile:
            type: RuntimeDefault
      initContainers:
      - image: rabbitmq:4.2.6-management
        name: setup-container
        resources:
          limits:
            cpu: 20m
            memory: 64Mi
          requests:
            cpu: 20m
            memory: 64Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile:
            type: RuntimeDefault
      securityContext:
        fsGroup: 0
        runAsNonRoot: true
        runAsUser: 999
        seccompProfile:
          type: RuntimeDefault
      tolerations:
      - key: data
        operator: Exists
---
apiVersion: rabbitmq.com/v1beta1
kind: RabbitmqCluster
metadata:
  labels:
    team: pay
  name: stock
  namespace: shop
spec:
  delayStartSeconds: 30
  image: rabbitmq:4.2.6-management
  persistence:
    storage: 10Gi
  replicas: 5
  resources:
    limits:
      memory: 3Gi
    requests:
      cpu: 700m
      memory: 3Gi
  terminationGracePeriodSeconds: 604800
  tolerations:
  - key: fast
    operator: Exists
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels:
    app.kubernetes.io/component: rabbitmq
    app.kubernetes.io/name: stock
    app.kubernetes.io/part-of: rabbitmq
    team: pay
  name: stock-server
  namespace: shop
  ownerReferences:
  - apiVersion: rabbitmq.com/v1beta1
    kind: RabbitmqCluster
    name: stock
spec:
  replicas: 5
  template:
    metadata:
      labels:
        app.kubernetes.io/component: rabbitmq
        app.kubernetes.io/name: stock
        app.kubernetes.io/part-of: rabbitmq
    spec:
      containers:
      - image: rabbitmq:4.2.6-management
        name: rabbitmq
        resources:
          limits:
            memory: 3Gi
          requests:
            cpu: 700m
            memory: 3Gi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile:
            type: RuntimeDefault
      initContainers:
      - image: rabbitmq:4.2.6-management
        name: setup-container
        resources:
          limits:
            cpu: 20m
            memory: 64Mi
          requests:
            cpu: 20m
            memory: 64Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile:
            type: RuntimeDefault
      securityContext:
        fsGroup: 0
        runAsNonRoot: true
        runAsUser: 999
        seccompProfile:
          type: RuntimeDefault
      tolerations:
      - key: fast
        operator: Exists
---
apiVersion: rabbitmq.com/v1beta1
kind: RabbitmqCluster
metadata:
  labels:
    team: pay
  name: mail
  namespace: shop
spec:
  delayStartSeconds: 30
  image: rabbitmq:4.2.6-management
  override:
    statefulSet:
      spec:
        template:
          spec:
            containers:
            - name: rabbitmq
              securityContext:
                runAsGroup: 7
            initContainers:
            - name: setup-container
              resources:
                limits:
                  cpu: 50m
            securityContext:
              fsGroup: 7
  persistence:
    storage: 10Gi
  replicas: 1
  resources:
    limits:
      cpu: "1"
      memory: 1Gi
    requests:
      cpu: 300m
      memory: 1Gi
  terminationGracePeriodSeconds: 604800
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels:
    app.kubernetes.io/component: rabbitmq
    app.kubernetes.io/name: mail
    app.kubernetes.io/part-of: rabbitmq
    team: pay
  name: mail-server
  namespace: shop
  ownerReferences:
  - apiVersion: rabbitmq.com/v1beta1
    kind: RabbitmqCluster
    name: mail
spec:
  replicas: 1
  template:
    metadata:
      labels:
        app.kubernetes.io/component: rabbitmq
        app.kubernetes.io/name: mail
        app.kubernetes.io/part-of: rabbitmq
    spec:
      containers:
      - image: rabbitmq:4.2.6-management
        name: rabbitmq
        resources:
          limits:
            cpu: "1"
            memory: 1Gi
          requests:
            cpu: 300m
            memory: 1Gi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          privileged: false
          readOnlyRootFilesystem: true
          runAsGroup: 7
          runAsNonRoot: true
          seccompProfile:
            type: RuntimeDefault
      initContainers:
      - image: rabbitmq:4.2.6-management
        name: setup-container
        resources:
          limits:
            cpu: 50m
            memory: 64Mi
          requests:
            cpu: 20m
            memory: 64Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile:
            type: RuntimeDefault
      securityContext:
        fsGroup: 7
        runAsNonRoot: true
        runAsUser: 999
        seccompProfile:
          type: RuntimeDefault
