---
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata: {name: bare, namespace: cnpg}
spec:
  instances: 1
  storage: {size: 1Gi}
---
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata: {name: placed, namespace: cnpg}
spec:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: tier
            operator: In
            values: [gold]
    nodeSelector: {disk: ssd}
    podAntiAffinityType: required
    tolerations:
    - {effect: NoSchedule, key: pool, operator: Equal, value: data}
  inheritedMetadata:
    labels: {team: pay}
  instances: 3
  priorityClassName: urgent
  resources:
    limits: {memory: 900Mi}
    requests: {cpu: 300m, memory: 600Mi}
  storage: {size: 2Gi}
---
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata: {name: secured, namespace: cnpg}
spec:
  affinity: {enablePodAntiAffinity: false}
  bootstrap:
    pg_basebackup: {source: old}
  externalClusters:
  - connectionParameters: {host: old.example}
    name: old
  instances: 1
  podSecurityContext: {fsGroup: 99, runAsUser: 1234}
  resources:
    limits: {memory: 1Gi}
  securityContext:
    capabilities:
      add: [CHOWN]
    readOnlyRootFilesystem: false
  storage: {size: 2Gi}
---
apiVersion: postgresql.cnpg.io/v1
kind: Pooler
metadata: {name: bare-pool, namespace: cnpg}
spec:
  cluster: {name: bare}
  pgbouncer: {}
---
apiVersion: postgresql.cnpg.io/v1
kind: Pooler
metadata: {name: placed-pool, namespace: cnpg}
spec:
  cluster: {name: secured}
  instances: 2
  pgbouncer: {}
  template:
    metadata:
      labels: {team: pay}
    spec:
      containers:
      - {image: 'registry.example/exporter:1', name: exporter}
      - name: pgbouncer
        resources:
          limits: {memory: 900Mi}
          requests: {cpu: 300m, memory: 600Mi}
        securityContext: {runAsUser: 5}
      initContainers:
      - name: bootstrap-controller
        resources:
          limits: {cpu: 40m, memory: 48Mi}
          requests: {cpu: 20m, memory: 32Mi}
      securityContext:
        runAsNonRoot: true
        runAsUser: 1234
        seccompProfile: {type: RuntimeDefault}
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels: {app.kubernetes.io/component: pooler, app.kubernetes.io/instance: bare, app.kubernetes.io/managed-by: cloudnative-pg, app.kubernetes.io/name: postgresql,
    cnpg.io/cluster: bare, cnpg.io/podRole: pooler, cnpg.io/poolerName: bare-pool}
  name: bare-pool
  namespace: cnpg
  ownerReferences:
  - {apiVersion: postgresql.cnpg.io/v1, kind: Pooler, name: bare-pool}
spec:
  replicas: 1
  template:
    metadata:
      labels: {app.kubernetes.io/component: pooler, app.kubernetes.io/instance: bare, app.kubernetes.io/managed-by: cloudnative-pg, app.kubernetes.io/name: postgresql,
        cnpg.io/cluster: bare, cnpg.io/podRole: pooler, cnpg.io/poolerName: bare-pool}
    spec:
      containers:
      - image: ghcr.io/cloudnative-pg/pgbouncer:1.25.1
        name: pgbouncer
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      initContainers:
      - image: ghcr.io/cloudnative-pg/cloudnative-pg:1.30.0
        name: bootstrap-controller
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      securityContext:
        fsGroup: 996
        runAsGroup: 996
        runAsNonRoot: true
        runAsUser: 998
        seccompProfile: {type: RuntimeDefault}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels: {app.kubernetes.io/component: pooler, app.kubernetes.io/instance: secured, app.kubernetes.io/managed-by: cloudnative-pg, app.kubernetes.io/name: postgresql,
    cnpg.io/cluster: secured, cnpg.io/podRole: pooler, cnpg.io/poolerName: placed-pool}
  name: placed-pool
  namespace: cnpg
  ownerReferences:
  - {apiVersion: postgresql.cnpg.io/v1, kind: Pooler, name: placed-pool}
spec:
  replicas: 2
  template:
    metadata:
      labels: {app.kubernetes.io/component: pooler, app.kubernetes.io/instance: secured, app.kubernetes.io/managed-by: cloudnative-pg, app.kubernetes.io/name: postgresql,
        cnpg.io/cluster: secured, cnpg.io/podRole: pooler, cnpg.io/poolerName: placed-pool, team: pay}
    spec:
      containers:
      - {image: 'registry.example/exporter:1', name: exporter}
      - image: ghcr.io/cloudnative-pg/pgbouncer:1.25.1
        name: pgbouncer
        resources:
          limits: {memory: 900Mi}
          requests: {cpu: 300m, memory: 600Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            add: [CHOWN]
          privileged: false
          readOnlyRootFilesystem: false
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      initContainers:
      - image: ghcr.io/cloudnative-pg/cloudnative-pg:1.30.0
        name: bootstrap-controller
        resources:
          limits: {cpu: 40m, memory: 48Mi}
          requests: {cpu: 20m, memory: 32Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            add: [CHOWN]
          privileged: false
          readOnlyRootFilesystem: false
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      securityContext:
        fsGroup: 996
        runAsGroup: 996
        runAsNonRoot: true
        runAsUser: 998
        seccompProfile: {type: RuntimeDefault}
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: batch/v1
kind: Job
metadata:
  labels: {app.kubernetes.io/component: database, app.kubernetes.io/instance: bare, app.kubernetes.io/managed-by: cloudnative-pg, app.kubernetes.io/name: postgresql,
    app.kubernetes.io/version: '18', cnpg.io/cluster: bare, cnpg.io/instanceName: bare-1, cnpg.io/jobRole: initdb}
  name: bare-1-initdb
  namespace: cnpg
  ownerReferences:
  - {apiVersion: postgresql.cnpg.io/v1, kind: Cluster, name: bare}
spec:
  template:
    metadata:
      labels: {app.kubernetes.io/component: database, app.kubernetes.io/instance: bare, app.kubernetes.io/managed-by: cloudnative-pg, app.kubernetes.io/name: postgresql,
        app.kubernetes.io/version: '18', batch.kubernetes.io/controller-uid: 23c9d8e1-4869-455c-9e6a-a72c79e27ee6, batch.kubernetes.io/job-name: bare-1-initdb, cnpg.io/cluster: bare,
        cnpg.io/instanceName: bare-1, cnpg.io/jobRole: initdb, controller-uid: 23c9d8e1-4869-455c-9e6a-a72c79e27ee6, job-name: bare-1-initdb}
    spec:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - podAffinityTerm:
              labelSelector:
                matchExpressions:
                - key: cnpg.io/cluster
                  operator: In
                  values: [bare]
                - key: cnpg.io/podRole
                  operator: In
                  values: [instance]
              topologyKey: kubernetes.io/hostname
            weight: 100
      containers:
      - image: ghcr.io/cloudnative-pg/postgresql:18.4-system-trixie
        name: initdb
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      initContainers:
      - image: ghcr.io/cloudnative-pg/cloudnative-pg:1.30.0
        name: bootstrap-controller
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      securityContext:
        fsGroup: 26
        runAsGroup: 26
        runAsNonRoot: true
        runAsUser: 26
        seccompProfile: {type: RuntimeDefault}
---
apiVersion: batch/v1
kind: Job
metadata:
  labels: {app.kubernetes.io/component: database, app.kubernetes.io/instance: placed, app.kubernetes.io/managed-by: cloudnative-pg, app.kubernetes.io/name: postgresql,
    app.kubernetes.io/version: '18', cnpg.io/cluster: placed, cnpg.io/instanceName: placed-1, cnpg.io/jobRole: initdb, team: pay}
  name: placed-1-initdb
  namespace: cnpg
  ownerReferences:
  - {apiVersion: postgresql.cnpg.io/v1, kind: Cluster, name: placed}
spec:
  template:
    metadata:
      labels: {app.kubernetes.io/component: database, app.kubernetes.io/instance: placed, app.kubernetes.io/managed-by: cloudnative-pg, app.kubernetes.io/name: postgresql,
        app.kubernetes.io/version: '18', batch.kubernetes.io/controller-uid: 929dfcd5-d219-4525-8f85-ec5422a5c39e, batch.kubernetes.io/job-name: placed-1-initdb,
        cnpg.io/cluster: placed, cnpg.io/instanceName: placed-1, cnpg.io/jobRole: initdb, controller-uid: 929dfcd5-d219-4525-8f85-ec5422a5c39e, job-name: placed-1-initdb,
        team: pay}
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: tier
                operator: In
                values: [gold]
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchExpressions:
              - key: cnpg.io/cluster
                operator: In
                values: [placed]
              - key: cnpg.io/podRole
                operator: In
                values: [instance]
            topologyKey: kubernetes.io/hostname
      containers:
      - image: ghcr.io/cloudnative-pg/postgresql:18.4-system-trixie
        name: initdb
        resources:
          limits: {memory: 900Mi}
          requests: {cpu: 300m, memory: 600Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      initContainers:
      - image: ghcr.io/cloudnative-pg/cloudnative-pg:1.30.0
        name: bootstrap-controller
        resources:
          limits: {memory: 900Mi}
          requests: {cpu: 300m, memory: 600Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      nodeSelector: {disk: ssd}
      priorityClassName: urgent
      securityContext:
        fsGroup: 26
        runAsGroup: 26
        runAsNonRoot: true
        runAsUser: 26
        seccompProfile: {type: RuntimeDefault}
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: batch/v1
kind: Job
metadata:
  labels: {app.kubernetes.io/component: database, app.kubernetes.io/instance: placed, app.kubernetes.io/managed-by: cloudnative-pg, app.kubernetes.io/name: postgresql,
    app.kubernetes.io/version: '18', cnpg.io/cluster: placed, cnpg.io/instanceName: placed-2, cnpg.io/jobRole: join, team: pay}
  name: placed-2-join
  namespace: cnpg
  ownerReferences:
  - {apiVersion: postgresql.cnpg.io/v1, kind: Cluster, name: placed}
spec:
  template:
    metadata:
      labels: {app.kubernetes.io/component: database, app.kubernetes.io/instance: placed, app.kubernetes.io/managed-by: cloudnative-pg, app.kubernetes.io/name: postgresql,
        app.kubernetes.io/version: '18', batch.kubernetes.io/controller-uid: 1d36026f-77d1-4a75-a1fe-a6c5497f825e, batch.kubernetes.io/job-name: placed-2-join, cnpg.io/cluster: placed,
        cnpg.io/instanceName: placed-2, cnpg.io/jobRole: join, controller-uid: 1d36026f-77d1-4a75-a1fe-a6c5497f825e, job-name: placed-2-join, team: pay}
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: tier
                operator: In
                values: [gold]
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchExpressions:
              - key: cnpg.io/cluster
                operator: In
                values: [placed]
              - key: cnpg.io/podRole
                operator: In
                values: [instance]
            topologyKey: kubernetes.io/hostname
      containers:
      - image: ghcr.io/cloudnative-pg/postgresql:18.4-system-trixie
        name: join
        resources:
          limits: {memory: 900Mi}
          requests: {cpu: 300m, memory: 600Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      initContainers:
      - image: ghcr.io/cloudnative-pg/cloudnative-pg:1.30.0
        name: bootstrap-controller
        resources:
          limits: {memory: 900Mi}
          requests: {cpu: 300m, memory: 600Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      nodeSelector: {disk: ssd}
      priorityClassName: urgent
      securityContext:
        fsGroup: 26
        runAsGroup: 26
        runAsNonRoot: true
        runAsUser: 26
        seccompProfile: {type: RuntimeDefault}
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: batch/v1
kind: Job
metadata:
  labels: {app.kubernetes.io/component: database, app.kubernetes.io/instance: placed, app.kubernetes.io/managed-by: cloudnative-pg, app.kubernetes.io/name: postgresql,
    app.kubernetes.io/version: '18', cnpg.io/cluster: placed, cnpg.io/instanceName: placed-3, cnpg.io/jobRole: join, team: pay}
  name: placed-3-join
  namespace: cnpg
  ownerReferences:
  - {apiVersion: postgresql.cnpg.io/v1, kind: Cluster, name: placed}
spec:
  template:
    metadata:
      labels: {app.kubernetes.io/component: database, app.kubernetes.io/instance: placed, app.kubernetes.io/managed-by: cloudnative-pg, app.kubernetes.io/name: postgresql,
        app.kubernetes.io/version: '18', batch.kubernetes.io/controller-uid: 95b8a9ca-103e-4ce0-99ff-59126c604c0e, batch.kubernetes.io/job-name: placed-3-join, cnpg.io/cluster: placed,
        cnpg.io/instanceName: placed-3, cnpg.io/jobRole: join, controller-uid: 95b8a9ca-103e-4ce0-99ff-59126c604c0e, job-name: placed-3-join, team: pay}
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: tier
                operator: In
                values: [gold]
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchExpressions:
              - key: cnpg.io/cluster
                operator: In
                values: [placed]
              - key: cnpg.io/podRole
                operator: In
                values: [instance]
            topologyKey: kubernetes.io/hostname
      containers:
      - image: ghcr.io/cloudnative-pg/postgresql:18.4-system-trixie
        name: join
        resources:
          limits: {memory: 900Mi}
          requests: {cpu: 300m, memory: 600Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      initContainers:
      - image: ghcr.io/cloudnative-pg/cloudnative-pg:1.30.0
        name: bootstrap-controller
        resources:
          limits: {memory: 900Mi}
          requests: {cpu: 300m, memory: 600Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      nodeSelector: {disk: ssd}
      priorityClassName: urgent
      securityContext:
        fsGroup: 26
        runAsGroup: 26
        runAsNonRoot: true
        runAsUser: 26
        seccompProfile: {type: RuntimeDefault}
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: batch/v1
kind: Job
metadata:
  labels: {app.kubernetes.io/component: database, app.kubernetes.io/instance: secured, app.kubernetes.io/managed-by: cloudnative-pg, app.kubernetes.io/name: postgresql,
    app.kubernetes.io/version: '18', cnpg.io/cluster: secured, cnpg.io/instanceName: secured-1, cnpg.io/jobRole: pgbasebackup}
  name: secured-1-pgbasebackup
  namespace: cnpg
  ownerReferences:
  - {apiVersion: postgresql.cnpg.io/v1, kind: Cluster, name: secured}
spec:
  template:
    metadata:
      labels: {app.kubernetes.io/component: database, app.kubernetes.io/instance: secured, app.kubernetes.io/managed-by: cloudnative-pg, app.kubernetes.io/name: postgresql,
        app.kubernetes.io/version: '18', batch.kubernetes.io/controller-uid: 7a4ee89c-2b4f-411f-8cda-fa35fd05ff25, batch.kubernetes.io/job-name: secured-1-pgbasebackup,
        cnpg.io/cluster: secured, cnpg.io/instanceName: secured-1, cnpg.io/jobRole: pgbasebackup, controller-uid: 7a4ee89c-2b4f-411f-8cda-fa35fd05ff25, job-name: secured-1-pgbasebackup}
    spec:
      containers:
      - image: ghcr.io/cloudnative-pg/postgresql:18.4-system-trixie
        name: pgbasebackup
        resources:
          limits: {memory: 1Gi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            add: [CHOWN]
          privileged: false
          readOnlyRootFilesystem: false
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      initContainers:
      - image: ghcr.io/cloudnative-pg/cloudnative-pg:1.30.0
        name: bootstrap-controller
        resources:
          limits: {memory: 1Gi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            add: [CHOWN]
          privileged: false
          readOnlyRootFilesystem: false
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      securityContext:
        fsGroup: 99
        runAsGroup: 26
        runAsUser: 1234
        seccompProfile: {type: RuntimeDefault}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {app.kubernetes.io/component: database, app.kubernetes.io/instance: bare, app.kubernetes.io/managed-by: cloudnative-pg, app.kubernetes.io/name: postgresql,
    app.kubernetes.io/version: '18', cnpg.io/cluster: bare, cnpg.io/instanceName: bare-1, cnpg.io/podRole: instance}
  name: bare-1
  namespace: cnpg
  ownerReferences:
  - {apiVersion: postgresql.cnpg.io/v1, kind: Cluster, name: bare}
spec:
  affinity:
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - podAffinityTerm:
          labelSelector:
            matchExpressions:
            - key: cnpg.io/cluster
              operator: In
              values: [bare]
            - key: cnpg.io/podRole
              operator: In
              values: [instance]
          topologyKey: kubernetes.io/hostname
        weight: 100
  containers:
  - image: ghcr.io/cloudnative-pg/postgresql:18.4-system-trixie
    name: postgres
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
      privileged: false
      readOnlyRootFilesystem: true
      runAsNonRoot: true
      seccompProfile: {type: RuntimeDefault}
  initContainers:
  - image: ghcr.io/cloudnative-pg/cloudnative-pg:1.30.0
    name: bootstrap-controller
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
      privileged: false
      readOnlyRootFilesystem: true
      runAsNonRoot: true
      seccompProfile: {type: RuntimeDefault}
  securityContext:
    fsGroup: 26
    runAsGroup: 26
    runAsNonRoot: true
    runAsUser: 26
    seccompProfile: {type: RuntimeDefault}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {app.kubernetes.io/component: database, app.kubernetes.io/instance: placed, app.kubernetes.io/managed-by: cloudnative-pg, app.kubernetes.io/name: postgresql,
    app.kubernetes.io/version: '18', cnpg.io/cluster: placed, cnpg.io/instanceName: placed-1, cnpg.io/podRole: instance, team: pay}
  name: placed-1
  namespace: cnpg
  ownerReferences:
  - {apiVersion: postgresql.cnpg.io/v1, kind: Cluster, name: placed}
spec:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: tier
            operator: In
            values: [gold]
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchExpressions:
          - key: cnpg.io/cluster
            operator: In
            values: [placed]
          - key: cnpg.io/podRole
            operator: In
            values: [instance]
        topologyKey: kubernetes.io/hostname
  containers:
  - image: ghcr.io/cloudnative-pg/postgresql:18.4-system-trixie
    name: postgres
    resources:
      limits: {memory: 900Mi}
      requests: {cpu: 300m, memory: 600Mi}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
      privileged: false
      readOnlyRootFilesystem: true
      runAsNonRoot: true
      seccompProfile: {type: RuntimeDefault}
  initContainers:
  - image: ghcr.io/cloudnative-pg/cloudnative-pg:1.30.0
    name: bootstrap-controller
    resources:
      limits: {memory: 900Mi}
      requests: {cpu: 300m, memory: 600Mi}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
      privileged: false
      readOnlyRootFilesystem: true
      runAsNonRoot: true
      seccompProfile: {type: RuntimeDefault}
  nodeSelector: {disk: ssd}
  priorityClassName: urgent
  securityContext:
    fsGroup: 26
    runAsGroup: 26
    runAsNonRoot: true
    runAsUser: 26
    seccompProfile: {type: RuntimeDefault}
  tolerations:
  - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {app.kubernetes.io/component: database, app.kubernetes.io/instance: placed, app.kubernetes.io/managed-by: cloudnative-pg, app.kubernetes.io/name: postgresql,
    app.kubernetes.io/version: '18', cnpg.io/cluster: placed, cnpg.io/instanceName: placed-2, cnpg.io/podRole: instance, team: pay}
  name: placed-2
  namespace: cnpg
  ownerReferences:
  - {apiVersion: postgresql.cnpg.io/v1, kind: Cluster, name: placed}
spec:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: tier
            operator: In
            values: [gold]
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchExpressions:
          - key: cnpg.io/cluster
            operator: In
            values: [placed]
          - key: cnpg.io/podRole
            operator: In
            values: [instance]
        topologyKey: kubernetes.io/hostname
  containers:
  - image: ghcr.io/cloudnative-pg/postgresql:18.4-system-trixie
    name: postgres
    resources:
      limits: {memory: 900Mi}
      requests: {cpu: 300m, memory: 600Mi}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
      privileged: false
      readOnlyRootFilesystem: true
      runAsNonRoot: true
      seccompProfile: {type: RuntimeDefault}
  initContainers:
  - image: ghcr.io/cloudnative-pg/cloudnative-pg:1.30.0
    name: bootstrap-controller
    resources:
      limits: {memory: 900Mi}
      requests: {cpu: 300m, memory: 600Mi}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
      privileged: false
      readOnlyRootFilesystem: true
      runAsNonRoot: true
      seccompProfile: {type: RuntimeDefault}
  nodeSelector: {disk: ssd}
  priorityClassName: urgent
  securityContext:
    fsGroup: 26
    runAsGroup: 26
    runAsNonRoot: true
    runAsUser: 26
    seccompProfile: {type: RuntimeDefault}
  tolerations:
  - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {app.kubernetes.io/component: database, app.kubernetes.io/instance: placed, app.kubernetes.io/managed-by: cloudnative-pg, app.kubernetes.io/name: postgresql,
    app.kubernetes.io/version: '18', cnpg.io/cluster: placed, cnpg.io/instanceName: placed-3, cnpg.io/podRole: instance, team: pay}
  name: placed-3
  namespace: cnpg
  ownerReferences:
  - {apiVersion: postgresql.cnpg.io/v1, kind: Cluster, name: placed}
spec:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: tier
            operator: In
            values: [gold]
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchExpressions:
          - key: cnpg.io/cluster
            operator: In
            values: [placed]
          - key: cnpg.io/podRole
            operator: In
            values: [instance]
        topologyKey: kubernetes.io/hostname
  containers:
  - image: ghcr.io/cloudnative-pg/postgresql:18.4-system-trixie
    name: postgres
    resources:
      limits: {memory: 900Mi}
      requests: {cpu: 300m, memory: 600Mi}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
      privileged: false
      readOnlyRootFilesystem: true
      runAsNonRoot: true
      seccompProfile: {type: RuntimeDefault}
  initContainers:
  - image: ghcr.io/cloudnative-pg/cloudnative-pg:1.30.0
    name: bootstrap-controller
    resources:
      limits: {memory: 900Mi}
      requests: {cpu: 300m, memory: 600Mi}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
      privileged: false
      readOnlyRootFilesystem: true
      runAsNonRoot: true
      seccompProfile: {type: RuntimeDefault}
  nodeSelector: {disk: ssd}
  priorityClassName: urgent
  securityContext:
    fsGroup: 26
    runAsGroup: 26
    runAsNonRoot: true
    runAsUser: 26
    seccompProfile: {type: RuntimeDefault}
  tolerations:
  - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {app.kubernetes.io/component: database, app.kubernetes.io/instance: secured, app.kubernetes.io/managed-by: cloudnative-pg, app.kubernetes.io/name: postgresql,
    app.kubernetes.io/version: '18', cnpg.io/cluster: secured, cnpg.io/instanceName: secured-1, cnpg.io/podRole: instance}
  name: secured-1
  namespace: cnpg
  ownerReferences:
  - {apiVersion: postgresql.cnpg.io/v1, kind: Cluster, name: secured}
spec:
  containers:
  - image: ghcr.io/cloudnative-pg/postgresql:18.4-system-trixie
    name: postgres
    resources:
      limits: {memory: 1Gi}
      requests: {memory: 1Gi}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        add: [CHOWN]
      privileged: false
      readOnlyRootFilesystem: false
      runAsNonRoot: true
      seccompProfile: {type: RuntimeDefault}
  initContainers:
  - image: ghcr.io/cloudnative-pg/cloudnative-pg:1.30.0
    name: bootstrap-controller
    resources:
      limits: {memory: 1Gi}
      requests: {memory: 1Gi}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        add: [CHOWN]
      privileged: false
      readOnlyRootFilesystem: false
      runAsNonRoot: true
      seccompProfile: {type: RuntimeDefault}
  securityContext:
    fsGroup: 99
    runAsGroup: 26
    runAsUser: 1234
    seccompProfile: {type: RuntimeDefault}
