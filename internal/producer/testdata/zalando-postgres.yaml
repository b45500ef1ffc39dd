- name: without the operator its chart's defaults are assumed
  objects: |
    apiVersion: acid.zalan.do/v1
    kind: postgresql
    metadata: {name: orders, namespace: shop}
    spec:
      teamId: shop
      numberOfInstances: 2
      enableConnectionPooler: true
      enableLogicalBackup: true
      resources: {requests: {memory: 1Gi}, limits: {cpu: 100m}}
      initContainers: [{name: prepare, image: prepare}]
      sidecars: [{name: exporter, image: exporter, resources: {limits: {cpu: "0", memory: 200Mi}}}]
  show: ["spec.containers[0].image", metadata.labels.application]
  want: |
    pod shop/orders, 2 to 2
      init prepare
        field spec.initContainers[prepare].resources
      regular postgres by zalando-postgres: requests.cpu=100m requests.memory=1Gi limits.cpu=250m limits.memory=1Gi
        field spec.resources
      regular exporter: requests.cpu=100m requests.memory=100Mi limits.cpu=1 limits.memory=200Mi
        field spec.sidecars[exporter].resources
      spec.containers[0].image: ghcr.io/zalando/spilo-18:4.1-p2
      metadata.labels.application: spilo
      assumption: the Zalando Postgres operator is assumed to be version 2.0.1; state yours with --producer zalando-postgres=VERSION
      assumption: the Zalando Postgres operator is assumed to have its chart's default configuration; add its OperatorConfiguration or ConfigMap to the rules
    pod shop/orders-pooler, 2 to 2
      surge: 25%
      regular connection-pooler by zalando-postgres: requests.cpu=500m requests.memory=100Mi limits.cpu=1 limits.memory=100Mi
        field spec.connectionPooler.resources
      spec.containers[0].image: ghcr.io/zalando/postgres-operator/pgbouncer:v2.0.1
      metadata.labels.application: db-connection-pooler
      assumption: the Zalando Postgres operator is assumed to be version 2.0.1; state yours with --producer zalando-postgres=VERSION
      assumption: the Zalando Postgres operator is assumed to have its chart's default configuration; add its OperatorConfiguration or ConfigMap to the rules
    pod shop/logical-backup-orders, 0 to 1
      regular logical-backup by zalando-postgres: requests.cpu=100m requests.memory=100Mi limits.cpu=1 limits.memory=500Mi
        none: it is set by logical_backup_cpu_limit and its siblings in the operator's configuration, which is not among the inputs
      spec.containers[0].image: ghcr.io/zalando/postgres-operator/logical-backup:v2.0.1
      metadata.labels.application: spilo-logical-backup
      assumption: the Zalando Postgres operator is assumed to be version 2.0.1; state yours with --producer zalando-postgres=VERSION
      assumption: the Zalando Postgres operator is assumed to have its chart's default configuration; add its OperatorConfiguration or ConfigMap to the rules
  fixes:
  - container: postgres
    resources: {requests: {cpu: 100m, memory: 1Gi}, limits: {cpu: 500m, memory: 2Gi}}
    want: |
      set spec.resources.limits.cpu: 500m
      set spec.resources.limits.memory: 2Gi
  - container: postgres
    resources: {requests: {cpu: 100m, memory: 1Gi}, limits: {memory: 1Gi}}
    want: |
      no setting of the Zalando Postgres operator can remove limits.cpu for container postgres
  - container: exporter
    resources: {requests: {cpu: 10m, memory: 100Mi}, limits: {cpu: "1", memory: 200Mi}}
    want: |
      set spec.sidecars[exporter].resources.requests.cpu: 10m
  - field: tolerations
    value: [{key: db, operator: Exists}]
    want: |
      set spec.tolerations: [{"key":"db","operator":"Exists"}]

- name: removing the CPU limit takes the default and the minimum
  objects: |
    apiVersion: acid.zalan.do/v1
    kind: postgresql
    metadata: {name: orders, namespace: shop}
    spec:
      teamId: shop
      numberOfInstances: 5
      enableReplicaConnectionPooler: true
      enableLogicalBackup: true
      resources: {requests: {cpu: "3"}, limits: {cpu: "4"}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: operator, namespace: db}
    spec:
      template:
        spec:
          containers:
          - name: postgres-operator
            image: ghcr.io/zalando/postgres-operator:v2.0.1
            env: [{name: POSTGRES_OPERATOR_CONFIGURATION_OBJECT, value: settings}]
    ---
    apiVersion: acid.zalan.do/v1
    kind: OperatorConfiguration
    metadata: {name: settings, namespace: db}
    configuration:
      max_instances: 3
      sidecars: [{name: shipper, image: shipper}]
      postgres_pod_resources: {default_cpu_limit: "1", min_cpu_limit: 250m, min_memory_limit: 250Mi, max_cpu_request: "2"}
  want: |
    pod shop/orders, 3 to 3
      regular postgres by zalando-postgres: requests.cpu=2 limits.cpu=4 limits.memory=250Mi
        field spec.resources
      regular shipper by zalando-postgres
        field configuration.sidecars[shipper].resources: in OperatorConfiguration db/settings; for every cluster of this operator
    pod shop/orders-pooler-repl, 2 to 2
      surge: 25%
      regular connection-pooler by zalando-postgres
        field spec.connectionPooler.resources
    pod shop/logical-backup-orders, 0 to 1
      regular logical-backup by zalando-postgres: limits.cpu=1
        field configuration.logical_backup.logical_backup_cpu_limit: in OperatorConfiguration db/settings; with logical_backup_memory_limit, logical_backup_cpu_request, logical_backup_memory_request; for every cluster of this operator
  fixes:
  - container: postgres
    resources: {requests: {cpu: "2"}, limits: {memory: 250Mi}}
    want: |
      delete spec.resources.limits
      delete configuration.postgres_pod_resources.default_cpu_limit in OperatorConfiguration db/settings
      delete configuration.postgres_pod_resources.min_cpu_limit in OperatorConfiguration db/settings
  - container: shipper
    resources: {limits: {memory: 32Mi}}
    want: |
      set configuration.sidecars[shipper].resources.limits.memory in OperatorConfiguration db/settings: 32Mi
  - pod: orders-pooler-repl
    container: connection-pooler
    resources: {limits: {memory: 64Mi}}
    want: |
      set spec.connectionPooler.resources.limits.memory: 64Mi
      set spec.enableConnectionPooler: false
  - pod: logical-backup-orders
    container: logical-backup
    resources: {limits: {cpu: "1", memory: 64Mi}}
    want: |
      set configuration.logical_backup.logical_backup_memory_limit in OperatorConfiguration db/settings: 64Mi

- name: a ConfigMap spells the configuration as text
  objects: |
    apiVersion: acid.zalan.do/v1
    kind: postgresql
    metadata: {name: orders, namespace: shop, labels: {cost: a, other: b}}
    spec: {teamId: shop, numberOfInstances: 1}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: operator, namespace: db}
    spec:
      template:
        spec:
          containers:
          - name: postgres-operator
            image: ghcr.io/zalando/postgres-operator:v1.14.0
            env: [{name: CONFIG_MAP_NAME, value: settings}]
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings, namespace: db}
    data:
      max_instances: "-1"
      min_instances: "2"
      default_memory_request: 100Mi
      default_memory_limit: 1Gi
      set_memory_request_to_limit: "true"
      inherited_labels: cost,unit
      toleration: key:db,operator:Exists
      node_readiness_label: state:ready
      spilo_runasuser: "101"
      spilo_allow_privilege_escalation: "false"
      additional_pod_capabilities: sys_nice
  show: [metadata.labels.cost, metadata.labels.other, spec.tolerations, spec.affinity, spec.securityContext, "spec.containers[0].image", "spec.containers[0].securityContext"]
  want: |
    pod shop/orders, 2 to 2
      regular postgres by zalando-postgres: requests.memory=1Gi limits.memory=1Gi
        field spec.resources
      metadata.labels.cost: a
      spec.tolerations: [{"key":"db","operator":"Exists"}]
      spec.affinity: {"nodeAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":{"nodeSelectorTerms":[{"matchExpressions":[{"key":"state","operator":"In","values":["ready"]}]}]}}}
      spec.securityContext: {"runAsUser":101}
      spec.containers[0].image: ghcr.io/zalando/spilo-17:4.0-p2
      spec.containers[0].securityContext: {"allowPrivilegeEscalation":false,"capabilities":{"add":["SYS_NICE"]},"privileged":false,"readOnlyRootFilesystem":false}

- name: the CRD takes amounts as text only, and sidecars can be switched off
  versions: {zalando-postgres: 2.0.1}
  objects: |
    apiVersion: acid.zalan.do/v1
    kind: postgresql
    metadata: {name: orders, namespace: shop}
    spec:
      numberOfInstances: 1
      resources: {limits: {cpu: 2}}
      sidecars: [{image: exporter}]
    ---
    apiVersion: acid.zalan.do/v1
    kind: OperatorConfiguration
    metadata: {name: settings, namespace: db}
    configuration:
      kubernetes: {enable_sidecars: false}
  want: |
    pod shop/orders, 1 to 1
      regular postgres by zalando-postgres
        field spec.resources
      regular sidecar-0
        field spec.sidecars[0].resources
      error: spec.resources.limits.cpu is a number where text is needed
      error: the operator makes no pods for a cluster with sidecars, because enable_sidecars is off in its configuration
