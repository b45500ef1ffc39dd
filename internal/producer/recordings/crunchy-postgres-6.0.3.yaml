---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels: {postgres-operator.crunchydata.com/control-plane: pgo}
  name: pgo
  namespace: pgo
spec:
  template:
    spec:
      containers:
      - env:
        - {name: RELATED_IMAGE_POSTGRES_17, value: 'registry.example/postgres:17'}
        - {name: RELATED_IMAGE_PGBACKREST, value: 'registry.example/pgbackrest:2'}
        - {name: RELATED_IMAGE_PGBOUNCER, value: 'registry.example/pgbouncer:1'}
        - {name: RELATED_IMAGE_PGEXPORTER, value: 'registry.example/exporter:1'}
        image: registry.example/crunchydata/postgres-operator:6.0.3
        name: operator
---
apiVersion: postgres-operator.crunchydata.com/v1beta1
kind: PostgresCluster
metadata: {name: bare, namespace: shop}
spec:
  instances:
  - dataVolumeClaimSpec:
      accessModes: [ReadWriteOnce]
      resources:
        requests: {storage: 2Gi}
  postgresVersion: 17
---
apiVersion: postgres-operator.crunchydata.com/v1beta1
kind: PostgresCluster
metadata: {name: sized, namespace: shop}
spec:
  backups:
    pgbackrest:
      jobs:
        resources:
          requests: {cpu: 40m}
      repoHost:
        resources:
          requests: {cpu: 30m}
      repos:
      - name: repo1
        volume:
          volumeClaimSpec:
            accessModes: [ReadWriteOnce]
            resources:
              requests: {storage: 2Gi}
      sidecars:
        pgbackrest:
          resources:
            requests: {cpu: 50m}
        pgbackrestConfig:
          resources:
            requests: {cpu: 5m}
  instances:
  - dataVolumeClaimSpec:
      accessModes: [ReadWriteOnce]
      resources:
        requests: {storage: 2Gi}
    name: main
    replicas: 2
    resources:
      limits: {cpu: '1', memory: 600Mi}
      requests: {cpu: 250m, memory: 300Mi}
    sidecars:
      replicaCertCopy:
        resources:
          limits: {memory: 80Mi}
          requests: {cpu: 20m, memory: 40Mi}
  postgresVersion: 17
---
apiVersion: postgres-operator.crunchydata.com/v1beta1
kind: PostgresCluster
metadata: {name: placed, namespace: shop}
spec:
  image: mirror.example/postgres:17
  instances:
  - affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchExpressions:
            - key: zone
              operator: In
              values: [a]
    containers:
    - image: registry.example/audit:1
      name: audit
      resources:
        limits: {memory: 80Mi}
        requests: {cpu: 20m, memory: 40Mi}
    dataVolumeClaimSpec:
      accessModes: [ReadWriteOnce]
      resources:
        requests: {storage: 2Gi}
    name: main
    priorityClassName: high
    tolerations:
    - {effect: NoSchedule, key: pool, operator: Equal, value: data}
  metadata:
    labels: {team: pay}
  monitoring:
    pgmonitor:
      exporter:
        resources:
          limits: {memory: 80Mi}
          requests: {cpu: 20m, memory: 40Mi}
  postgresVersion: 17
  proxy:
    pgBouncer:
      containers:
      - {image: 'registry.example/audit:1', name: ignored}
      replicas: 2
      resources:
        limits: {cpu: '1', memory: 600Mi}
        requests: {cpu: 250m, memory: 300Mi}
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
  supplementalGroups: [3000]
---
apiVersion: batch/v1
kind: Job
metadata:
  labels: {postgres-operator.crunchydata.com/cluster: sized, postgres-operator.crunchydata.com/pgbackrest: '', postgres-operator.crunchydata.com/pgbackrest-backup: replica-create,
    postgres-operator.crunchydata.com/pgbackrest-repo: repo1}
  name: sized-backup-bqkx
  namespace: shop
  ownerReferences:
  - {apiVersion: postgres-operator.crunchydata.com/v1beta1, kind: PostgresCluster, name: sized}
spec:
  template:
    metadata:
      labels: {postgres-operator.crunchydata.com/cluster: sized, postgres-operator.crunchydata.com/pgbackrest: '', postgres-operator.crunchydata.com/pgbackrest-backup: replica-create,
        postgres-operator.crunchydata.com/pgbackrest-repo: repo1}
    spec:
      containers:
      - image: registry.example/pgbackrest:2
        name: pgbackrest
        resources:
          requests: {cpu: 40m}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      securityContext: {fsGroupChangePolicy: OnRootMismatch}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels: {postgres-operator.crunchydata.com/cluster: placed, postgres-operator.crunchydata.com/role: pgbouncer, team: pay}
  name: placed-pgbouncer
  namespace: shop
  ownerReferences:
  - {apiVersion: postgres-operator.crunchydata.com/v1beta1, kind: PostgresCluster, name: placed}
spec:
  replicas: 2
  template:
    metadata:
      labels: {postgres-operator.crunchydata.com/cluster: placed, postgres-operator.crunchydata.com/role: pgbouncer, team: pay}
    spec:
      containers:
      - image: registry.example/pgbouncer:1
        name: pgbouncer
        resources:
          limits: {cpu: '1', memory: 600Mi}
          requests: {cpu: 250m, memory: 300Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      - image: registry.example/pgbouncer:1
        name: pgbouncer-config
        resources:
          limits: {cpu: 5m, memory: 16Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      securityContext:
        fsGroup: 2
        fsGroupChangePolicy: OnRootMismatch
        supplementalGroups: [3000]
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {postgres-operator.crunchydata.com/cluster: bare, postgres-operator.crunchydata.com/data: postgres, postgres-operator.crunchydata.com/instance: bare-00-8tf4,
    postgres-operator.crunchydata.com/instance-set: '00'}
  name: bare-00-8tf4
  namespace: shop
  ownerReferences:
  - {apiVersion: postgres-operator.crunchydata.com/v1beta1, kind: PostgresCluster, name: bare}
spec:
  replicas: 1
  template:
    metadata:
      labels: {postgres-operator.crunchydata.com/cluster: bare, postgres-operator.crunchydata.com/data: postgres, postgres-operator.crunchydata.com/instance: bare-00-8tf4,
        postgres-operator.crunchydata.com/instance-set: '00', postgres-operator.crunchydata.com/patroni: bare-ha}
    spec:
      containers:
      - image: registry.example/postgres:17
        name: database
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      - image: registry.example/postgres:17
        name: replication-cert-copy
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      initContainers:
      - image: registry.example/postgres:17
        name: postgres-startup
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      - image: registry.example/postgres:17
        name: nss-wrapper-init
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      securityContext: {fsGroup: 26, fsGroupChangePolicy: OnRootMismatch}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {postgres-operator.crunchydata.com/cluster: placed, postgres-operator.crunchydata.com/data: postgres, postgres-operator.crunchydata.com/instance: placed-main-rnnn,
    postgres-operator.crunchydata.com/instance-set: main, team: pay}
  name: placed-main-rnnn
  namespace: shop
  ownerReferences:
  - {apiVersion: postgres-operator.crunchydata.com/v1beta1, kind: PostgresCluster, name: placed}
spec:
  replicas: 1
  template:
    metadata:
      labels: {postgres-operator.crunchydata.com/cluster: placed, postgres-operator.crunchydata.com/crunchy-postgres-exporter: 'true', postgres-operator.crunchydata.com/data: postgres,
        postgres-operator.crunchydata.com/instance: placed-main-rnnn, postgres-operator.crunchydata.com/instance-set: main, postgres-operator.crunchydata.com/patroni: placed-ha,
        team: pay}
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: zone
                operator: In
                values: [a]
      containers:
      - image: mirror.example/postgres:17
        name: database
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      - image: mirror.example/postgres:17
        name: replication-cert-copy
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      - image: registry.example/audit:1
        name: audit
        resources:
          limits: {memory: 80Mi}
          requests: {cpu: 20m, memory: 40Mi}
      - image: registry.example/exporter:1
        name: exporter
        resources:
          limits: {memory: 80Mi}
          requests: {cpu: 20m, memory: 40Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      initContainers:
      - image: mirror.example/postgres:17
        name: postgres-startup
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      - image: mirror.example/postgres:17
        name: nss-wrapper-init
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      priorityClassName: high
      securityContext:
        fsGroup: 26
        fsGroupChangePolicy: OnRootMismatch
        supplementalGroups: [3000]
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {postgres-operator.crunchydata.com/cluster: sized, postgres-operator.crunchydata.com/data: postgres, postgres-operator.crunchydata.com/instance: sized-main-2hng,
    postgres-operator.crunchydata.com/instance-set: main}
  name: sized-main-2hng
  namespace: shop
  ownerReferences:
  - {apiVersion: postgres-operator.crunchydata.com/v1beta1, kind: PostgresCluster, name: sized}
spec:
  replicas: 1
  template:
    metadata:
      labels: {postgres-operator.crunchydata.com/cluster: sized, postgres-operator.crunchydata.com/data: postgres, postgres-operator.crunchydata.com/instance: sized-main-2hng,
        postgres-operator.crunchydata.com/instance-set: main, postgres-operator.crunchydata.com/patroni: sized-ha}
    spec:
      containers:
      - image: registry.example/postgres:17
        name: database
        resources:
          limits: {cpu: '1', memory: 600Mi}
          requests: {cpu: 250m, memory: 300Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      - image: registry.example/postgres:17
        name: replication-cert-copy
        resources:
          limits: {memory: 80Mi}
          requests: {cpu: 20m, memory: 40Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      - image: registry.example/pgbackrest:2
        name: pgbackrest
        resources:
          requests: {cpu: 50m}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      - image: registry.example/pgbackrest:2
        name: pgbackrest-config
        resources:
          requests: {cpu: 5m}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      initContainers:
      - image: registry.example/postgres:17
        name: postgres-startup
        resources:
          limits: {cpu: '1', memory: 600Mi}
          requests: {cpu: 250m, memory: 300Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      - image: registry.example/postgres:17
        name: nss-wrapper-init
        resources:
          limits: {cpu: '1', memory: 600Mi}
          requests: {cpu: 250m, memory: 300Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      securityContext: {fsGroup: 26, fsGroupChangePolicy: OnRootMismatch}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {postgres-operator.crunchydata.com/cluster: sized, postgres-operator.crunchydata.com/data: postgres, postgres-operator.crunchydata.com/instance: sized-main-qflq,
    postgres-operator.crunchydata.com/instance-set: main}
  name: sized-main-qflq
  namespace: shop
  ownerReferences:
  - {apiVersion: postgres-operator.crunchydata.com/v1beta1, kind: PostgresCluster, name: sized}
spec:
  replicas: 1
  template:
    metadata:
      labels: {postgres-operator.crunchydata.com/cluster: sized, postgres-operator.crunchydata.com/data: postgres, postgres-operator.crunchydata.com/instance: sized-main-qflq,
        postgres-operator.crunchydata.com/instance-set: main, postgres-operator.crunchydata.com/patroni: sized-ha}
    spec:
      containers:
      - image: registry.example/postgres:17
        name: database
        resources:
          limits: {cpu: '1', memory: 600Mi}
          requests: {cpu: 250m, memory: 300Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      - image: registry.example/postgres:17
        name: replication-cert-copy
        resources:
          limits: {memory: 80Mi}
          requests: {cpu: 20m, memory: 40Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      - image: registry.example/pgbackrest:2
        name: pgbackrest
        resources:
          requests: {cpu: 50m}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      - image: registry.example/pgbackrest:2
        name: pgbackrest-config
        resources:
          requests: {cpu: 5m}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      initContainers:
      - image: registry.example/postgres:17
        name: postgres-startup
        resources:
          limits: {cpu: '1', memory: 600Mi}
          requests: {cpu: 250m, memory: 300Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      - image: registry.example/postgres:17
        name: nss-wrapper-init
        resources:
          limits: {cpu: '1', memory: 600Mi}
          requests: {cpu: 250m, memory: 300Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      securityContext: {fsGroup: 26, fsGroupChangePolicy: OnRootMismatch}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {postgres-operator.crunchydata.com/cluster: sized, postgres-operator.crunchydata.com/data: pgbackrest, postgres-operator.crunchydata.com/pgbackrest: '',
    postgres-operator.crunchydata.com/pgbackrest-dedicated: ''}
  name: sized-repo-host
  namespace: shop
  ownerReferences:
  - {apiVersion: postgres-operator.crunchydata.com/v1beta1, kind: PostgresCluster, name: sized}
spec:
  replicas: 1
  template:
    metadata:
      labels: {postgres-operator.crunchydata.com/cluster: sized, postgres-operator.crunchydata.com/data: pgbackrest, postgres-operator.crunchydata.com/pgbackrest: '',
        postgres-operator.crunchydata.com/pgbackrest-dedicated: ''}
    spec:
      containers:
      - image: registry.example/pgbackrest:2
        name: pgbackrest
        resources:
          requests: {cpu: 30m}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      - image: registry.example/pgbackrest:2
        name: pgbackrest-config
        resources:
          requests: {cpu: 5m}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      initContainers:
      - image: registry.example/pgbackrest:2
        name: pgbackrest-log-dir
        resources:
          requests: {cpu: 30m}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      - image: registry.example/pgbackrest:2
        name: nss-wrapper-init
        resources:
          requests: {cpu: 30m}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      securityContext: {fsGroup: 26, fsGroupChangePolicy: OnRootMismatch}
