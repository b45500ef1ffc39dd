---
apiVersion: acid.zalan.do/v1
kind: postgresql
metadata: {name: bare, namespace: zalando-postgres}
spec:
  numberOfInstances: 1
  postgresql: {version: '17'}
  teamId: shop
  volume: {size: 1Gi}
---
apiVersion: acid.zalan.do/v1
kind: postgresql
metadata: {name: extended, namespace: zalando-postgres}
spec:
  additionalVolumes:
  - mountPath: /host
    name: host
    volumeSource:
      hostPath: {path: /var/log}
  connectionPooler:
    numberOfInstances: 1
    resources:
      requests: {memory: 200Mi}
  enableConnectionPooler: false
  enableLogicalBackup: true
  enableReplicaConnectionPooler: true
  initContainers:
  - image: registry.example/shell:1
    name: chown
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
  nodeAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      nodeSelectorTerms:
      - matchExpressions:
        - key: tier
          operator: In
          values: [gold]
  numberOfInstances: 1
  podPriorityClassName: urgent
  postgresql: {version: '17'}
  resources:
    limits: {cpu: 40m, memory: 48Mi}
    requests: {cpu: 20m, memory: 32Mi}
  sidecars:
  - image: registry.example/exporter:1
    name: exporter
    resources:
      requests: {cpu: '2'}
  spiloFSGroup: 103
  spiloRunAsUser: 101
  teamId: pay
  tolerations:
  - {effect: NoSchedule, key: pool, operator: Equal, value: data}
  volume: {size: 2Gi}
---
apiVersion: acid.zalan.do/v1
kind: postgresql
metadata: {name: placed, namespace: zalando-postgres}
spec:
  nodeAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      nodeSelectorTerms:
      - matchExpressions:
        - key: tier
          operator: In
          values: [gold]
  numberOfInstances: 3
  podPriorityClassName: urgent
  postgresql: {version: '17'}
  resources:
    limits: {memory: 900Mi}
    requests: {cpu: 300m, memory: 600Mi}
  spiloFSGroup: 103
  spiloRunAsUser: 101
  teamId: pay
  tolerations:
  - {effect: NoSchedule, key: pool, operator: Equal, value: data}
  volume: {size: 2Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels: {application: db-connection-pooler, cluster-name: extended, connection-pooler: extended-pooler-repl, spilo-role: replica, team: pay}
  name: extended-pooler-repl
  namespace: zalando-postgres
  ownerReferences:
  - {apiVersion: acid.zalan.do/v1, kind: postgresql, name: extended}
spec:
  replicas: 1
  template:
    metadata:
      labels: {application: db-connection-pooler, cluster-name: extended, connection-pooler: extended-pooler-repl, spilo-role: replica, team: pay}
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: tier
                operator: In
                values: [gold]
      containers:
      - image: ghcr.io/zalando/postgres-operator/pgbouncer:v2.0.1
        name: connection-pooler
        resources:
          limits: {cpu: '1', memory: 200Mi}
          requests: {cpu: 500m, memory: 200Mi}
        securityContext: {allowPrivilegeEscalation: false}
      securityContext: {fsGroup: 103, runAsGroup: 101, runAsUser: 100}
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {application: spilo, cluster-name: bare, team: shop}
  name: bare
  namespace: zalando-postgres
  ownerReferences:
  - {apiVersion: acid.zalan.do/v1, kind: postgresql, name: bare}
spec:
  replicas: 1
  template:
    metadata:
      labels: {application: spilo, cluster-name: bare, team: shop}
    spec:
      containers:
      - image: ghcr.io/zalando/spilo-18:4.1-p2
        name: postgres
        resources:
          limits: {cpu: '1', memory: 500Mi}
          requests: {cpu: 100m, memory: 100Mi}
        securityContext: {allowPrivilegeEscalation: true, privileged: false, readOnlyRootFilesystem: false}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {application: spilo, cluster-name: extended, team: pay}
  name: extended
  namespace: zalando-postgres
  ownerReferences:
  - {apiVersion: acid.zalan.do/v1, kind: postgresql, name: extended}
spec:
  replicas: 1
  template:
    metadata:
      labels: {application: spilo, cluster-name: extended, team: pay}
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: tier
                operator: In
                values: [gold]
      containers:
      - image: ghcr.io/zalando/spilo-18:4.1-p2
        name: postgres
        resources:
          limits: {cpu: 250m, memory: 250Mi}
          requests: {cpu: 20m, memory: 32Mi}
        securityContext: {allowPrivilegeEscalation: true, privileged: false, readOnlyRootFilesystem: false}
      - image: registry.example/exporter:1
        name: exporter
        resources:
          limits: {cpu: '2', memory: 500Mi}
          requests: {cpu: '2', memory: 100Mi}
      initContainers:
      - image: registry.example/shell:1
        name: chown
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
      priorityClassName: urgent
      securityContext: {fsGroup: 103, runAsUser: 101}
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
      volumes:
      - hostPath: {path: /var/log}
        name: host
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {application: spilo, cluster-name: placed, team: pay}
  name: placed
  namespace: zalando-postgres
  ownerReferences:
  - {apiVersion: acid.zalan.do/v1, kind: postgresql, name: placed}
spec:
  replicas: 3
  template:
    metadata:
      labels: {application: spilo, cluster-name: placed, team: pay}
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: tier
                operator: In
                values: [gold]
      containers:
      - image: ghcr.io/zalando/spilo-18:4.1-p2
        name: postgres
        resources:
          limits: {cpu: '1', memory: 900Mi}
          requests: {cpu: 300m, memory: 600Mi}
        securityContext: {allowPrivilegeEscalation: true, privileged: false, readOnlyRootFilesystem: false}
      priorityClassName: urgent
      securityContext: {fsGroup: 103, runAsUser: 101}
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  labels: {application: spilo-logical-backup, cluster-name: extended, team: pay}
  name: logical-backup-extended
  namespace: zalando-postgres
  ownerReferences:
  - {apiVersion: acid.zalan.do/v1, kind: postgresql, name: extended}
spec:
  jobTemplate:
    spec:
      template:
        metadata:
          labels: {application: spilo-logical-backup, cluster-name: extended, team: pay}
        spec:
          affinity:
            podAffinity:
              preferredDuringSchedulingIgnoredDuringExecution:
              - podAffinityTerm:
                  labelSelector:
                    matchLabels: {application: spilo-logical-backup, cluster-name: extended, team: pay}
                  topologyKey: kubernetes.io/hostname
                weight: 1
          containers:
          - image: ghcr.io/zalando/postgres-operator/logical-backup:v2.0.1
            name: logical-backup
            resources:
              limits: {cpu: '1', memory: 500Mi}
              requests: {cpu: 100m, memory: 100Mi}
            securityContext: {allowPrivilegeEscalation: true, privileged: false, readOnlyRootFilesystem: false}
          securityContext: {fsGroup: 103, runAsUser: 101}
          tolerations:
          - {effect: NoSchedule, key: pool, operator: Equal, value: data}
