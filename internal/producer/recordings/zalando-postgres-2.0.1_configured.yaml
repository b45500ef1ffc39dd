---
apiVersion: acid.zalan.do/v1
kind: postgresql
metadata: {name: extended, namespace: configured}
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
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {application: spilo, cluster-name: extended, team: pay}
  name: extended
  namespace: configured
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
              - key: ready
                operator: In
                values: ['yes']
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels: {application: spilo, cluster-name: extended, team: pay}
            topologyKey: kubernetes.io/hostname
      containers:
      - image: ghcr.io/zalando/spilo-18:4.1-p2
        name: postgres
        resources:
          limits: {cpu: 40m, memory: 300Mi}
          requests: {cpu: 20m, memory: 300Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            add: [SYS_NICE]
          privileged: false
          readOnlyRootFilesystem: false
      - image: registry.example/exporter:1
        name: exporter
        resources:
          limits: {memory: 1Gi}
          requests: {cpu: '2', memory: 1Gi}
      - image: o
        name: old
        resources:
          limits: {memory: 1Gi}
          requests: {cpu: 50m, memory: 1Gi}
      initContainers:
      - image: registry.example/shell:1
        name: chown
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
      priorityClassName: urgent
      securityContext: {fsGroup: 103, runAsGroup: 7, runAsUser: 101}
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
      volumes:
      - hostPath: {path: /var/log}
        name: host
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels: {application: db-connection-pooler, cluster-name: extended, connection-pooler: extended-pooler-repl, spilo-role: replica, team: pay}
  name: extended-pooler-repl
  namespace: configured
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
              - key: ready
                operator: In
                values: ['yes']
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels: {application: db-connection-pooler, cluster-name: extended, connection-pooler: extended-pooler-repl}
            topologyKey: kubernetes.io/hostname
      containers:
      - image: ghcr.io/zalando/postgres-operator/pgbouncer:v2.0.1
        name: connection-pooler
        resources:
          requests: {memory: 200Mi}
        securityContext: {allowPrivilegeEscalation: false}
      securityContext: {fsGroup: 103, runAsGroup: 101, runAsUser: 100}
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  labels: {application: spilo-logical-backup, cluster-name: extended, team: pay}
  name: logical-backup-extended
  namespace: configured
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
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                - matchExpressions:
                  - key: ready
                    operator: In
                    values: ['yes']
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
              limits: {cpu: 300m, memory: 1Gi}
              requests: {cpu: 50m, memory: 1Gi}
            securityContext: {allowPrivilegeEscalation: false, privileged: false, readOnlyRootFilesystem: false}
          securityContext: {fsGroup: 103, runAsGroup: 7, runAsUser: 101}
          tolerations:
          - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: acid.zalan.do/v1
configuration:
  enable_crd_registration: false
  kubernetes:
    additional_pod_capabilities: [SYS_NICE]
    enable_owner_references: true
    enable_pod_antiaffinity: true
    node_readiness_label: {ready: 'yes'}
    node_readiness_label_merge: AND
    pod_priority_class_name: low
    spilo_allow_privilege_escalation: false
    spilo_runasgroup: 7
    toleration: {key: pg, operator: Exists}
  logical_backup: {logical_backup_cpu_limit: 300m}
  max_instances: 2
  postgres_pod_resources: {default_cpu_request: 50m, default_memory_limit: 1Gi, max_cpu_request: 500m, min_memory_limit: 300Mi}
  set_memory_request_to_limit: true
  sidecar_docker_images: {old: o}
kind: OperatorConfiguration
metadata: {name: configured, namespace: default}
