- name: a cluster makes instances and the Jobs that start them
  objects: |
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata: {name: orders, namespace: shop}
    spec:
      instances: 3
      storage: {size: 1Gi}
      resources: {requests: {cpu: 500m, memory: 1Gi}, limits: {cpu: "2"}}
  show: ["spec.containers[postgres].image", spec.securityContext, 'metadata.labels["app.kubernetes.io/version"]']
  want: |
    pod shop/orders, 3 to 3
      init bootstrap-controller by cnpg: requests.cpu=500m requests.memory=1Gi limits.cpu=2
        field spec.resources: shared by postgres, bootstrap-controller and the cluster's Jobs
      regular postgres by cnpg: requests.cpu=500m requests.memory=1Gi limits.cpu=2
        field spec.resources: shared by postgres, bootstrap-controller and the cluster's Jobs
      spec.containers[postgres].image: ghcr.io/cloudnative-pg/postgresql:18.4-system-trixie
      spec.securityContext: {"fsGroup":26,"runAsGroup":26,"runAsNonRoot":true,"runAsUser":26,"seccompProfile":{"type":"RuntimeDefault"}}
      metadata.labels["app.kubernetes.io/version"]: 18
      assumption: the CloudNativePG operator is assumed to be version 1.30.0; state yours with --producer cnpg=VERSION
    pod shop/orders-initdb, 0 to 1
      init bootstrap-controller by cnpg: requests.cpu=500m requests.memory=1Gi limits.cpu=2
        field spec.resources: shared by postgres, bootstrap-controller and the cluster's Jobs
      regular initdb by cnpg: requests.cpu=500m requests.memory=1Gi limits.cpu=2
        field spec.resources: shared by postgres, bootstrap-controller and the cluster's Jobs
      spec.securityContext: {"fsGroup":26,"runAsGroup":26,"runAsNonRoot":true,"runAsUser":26,"seccompProfile":{"type":"RuntimeDefault"}}
      metadata.labels["app.kubernetes.io/version"]: 18
      assumption: the CloudNativePG operator is assumed to be version 1.30.0; state yours with --producer cnpg=VERSION
    pod shop/orders-join, 0 to 1
      init bootstrap-controller by cnpg: requests.cpu=500m requests.memory=1Gi limits.cpu=2
        field spec.resources: shared by postgres, bootstrap-controller and the cluster's Jobs
      regular join by cnpg: requests.cpu=500m requests.memory=1Gi limits.cpu=2
        field spec.resources: shared by postgres, bootstrap-controller and the cluster's Jobs
      spec.securityContext: {"fsGroup":26,"runAsGroup":26,"runAsNonRoot":true,"runAsUser":26,"seccompProfile":{"type":"RuntimeDefault"}}
      metadata.labels["app.kubernetes.io/version"]: 18
      assumption: the CloudNativePG operator is assumed to be version 1.30.0; state yours with --producer cnpg=VERSION
  fixes:
  - container: bootstrap-controller
    resources: {requests: {cpu: 500m, memory: 1Gi}, limits: {memory: 1Gi}}
    want: |
      set spec.resources.limits.memory: 1Gi
      delete spec.resources.limits.cpu
  - field: tolerations
    value: [{key: db, operator: Exists}]
    want: |
      set spec.affinity.tolerations: [{"key":"db","operator":"Exists"}]
  - field: affinity
    value: {nodeAffinity: {}}
    want: |
      a Cluster takes affinity in parts: spec.affinity.nodeAffinity, additionalPodAffinity and additionalPodAntiAffinity

- name: the operator's configuration gives images and inherited labels
  objects: |
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata:
      name: orders
      namespace: shop
      labels: {team: a, corp.example/cost: b, corpXexample/cost: c, other: d}
    spec: {instances: 1, podSecurityContext: {runAsUser: 0}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: cnpg, namespace: db}
    spec:
      template:
        spec:
          containers:
          - name: manager
            image: mirror.example/cloudnative-pg:1.27.1
            args: [controller, --config-map-name=settings]
            env: [{name: OPERATOR_IMAGE_NAME, value: "mirror.example/cloudnative-pg:1.27.1"}]
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings, namespace: db}
    data: {INHERITED_LABELS: "team, corp.example/*", POSTGRES_IMAGE_NAME: "mirror.example/postgresql:16.4"}
  show: [metadata.labels, "spec.containers[0].image", "spec.initContainers[0].image", spec.securityContext.runAsUser]
  want: |
    pod shop/orders, 1 to 1
      init bootstrap-controller by cnpg
        field spec.resources: shared by postgres, bootstrap-controller and the cluster's Jobs
      regular postgres by cnpg
        field spec.resources: shared by postgres, bootstrap-controller and the cluster's Jobs
      metadata.labels: {"cnpg.io/cluster":"orders","cnpg.io/instanceName":"orders-1","cnpg.io/podRole":"instance","corp.example/cost":"b","team":"a"}
      spec.containers[0].image: mirror.example/postgresql:16.4
      spec.initContainers[0].image: mirror.example/cloudnative-pg:1.27.1
      spec.securityContext.runAsUser: 26
    pod shop/orders-initdb, 0 to 1
      init bootstrap-controller by cnpg
        field spec.resources: shared by postgres, bootstrap-controller and the cluster's Jobs
      regular initdb by cnpg
        field spec.resources: shared by postgres, bootstrap-controller and the cluster's Jobs
      metadata.labels: {"cnpg.io/cluster":"orders","cnpg.io/instanceName":"orders-1","cnpg.io/jobRole":"initdb","corp.example/cost":"b","team":"a"}
      spec.containers[0].image: mirror.example/postgresql:16.4
      spec.initContainers[0].image: mirror.example/cloudnative-pg:1.27.1
      spec.securityContext.runAsUser: 26

- name: a security context replaces the default field by field
  versions: &newest {cnpg: 1.30.0}
  objects: |
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata: {name: orders, namespace: shop}
    spec:
      instances: 1
      securityContext: {capabilities: {add: [NET_RAW]}}
      podSecurityContext: {runAsUser: 70}
      startDelay: 95
      affinity: {podAntiAffinityType: required, topologyKey: zone}
      imageCatalogRef: {kind: ClusterImageCatalog, name: approved, major: 17}
    ---
    apiVersion: postgresql.cnpg.io/v1
    kind: ClusterImageCatalog
    metadata: {name: approved}
    spec:
      images: [{major: 16, image: "pg.example/pg:16"}, {major: 17, image: "pg.example/pg:17"}]
  show: ["spec.containers[postgres].image", "spec.containers[postgres].securityContext", spec.securityContext, spec.affinity, "spec.containers[0].startupProbe.failureThreshold"]
  want: |
    pod shop/orders, 1 to 1
      init bootstrap-controller by cnpg
        field spec.resources: shared by postgres, bootstrap-controller and the cluster's Jobs
      regular postgres by cnpg
        field spec.resources: shared by postgres, bootstrap-controller and the cluster's Jobs
      spec.containers[postgres].image: pg.example/pg:17
      spec.containers[postgres].securityContext: {"allowPrivilegeEscalation":false,"capabilities":{"add":["NET_RAW"]},"privileged":false,"readOnlyRootFilesystem":true,"runAsNonRoot":true,"seccompProfile":{"type":"RuntimeDefault"}}
      spec.securityContext: {"runAsGroup":26,"runAsUser":70,"seccompProfile":{"type":"RuntimeDefault"}}
      spec.affinity: {"podAntiAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":[{"labelSelector":{"matchExpressions":[{"key":"cnpg.io/cluster","operator":"In","values":["orders"]},{"key":"cnpg.io/podRole","operator":"In","values":["instance"]}]},"topologyKey":"zone"}]}}
      spec.containers[0].startupProbe.failureThreshold: 10
    pod shop/orders-initdb, 0 to 1
      init bootstrap-controller by cnpg
        field spec.resources: shared by postgres, bootstrap-controller and the cluster's Jobs
      regular initdb by cnpg
        field spec.resources: shared by postgres, bootstrap-controller and the cluster's Jobs
      spec.securityContext: {"runAsGroup":26,"runAsUser":70,"seccompProfile":{"type":"RuntimeDefault"}}
      spec.affinity: {"podAntiAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":[{"labelSelector":{"matchExpressions":[{"key":"cnpg.io/cluster","operator":"In","values":["orders"]},{"key":"cnpg.io/podRole","operator":"In","values":["instance"]}]},"topologyKey":"zone"}]}}

- name: the Barman sidecar is sized in its ObjectStore
  versions: *newest
  objects: |
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata: {name: orders, namespace: shop}
    spec:
      instances: 2
      plugins:
      - {name: barman-cloud.cloudnative-pg.io, parameters: {barmanObjectName: archive}}
      bootstrap: {recovery: {source: old}}
      externalClusters:
      - name: old
        plugin: {name: barman-cloud.cloudnative-pg.io, parameters: {barmanObjectName: elsewhere}}
    ---
    apiVersion: barmancloud.cnpg.io/v1
    kind: ObjectStore
    metadata: {name: archive, namespace: shop}
    spec:
      instanceSidecarConfiguration: {resources: {requests: {cpu: 10m}}}
  want: |
    pod shop/orders, 2 to 2
      init bootstrap-controller by cnpg
        field spec.resources: shared by postgres, bootstrap-controller and the cluster's Jobs
      sidecar plugin-barman-cloud by cnpg: requests.cpu=10m
        field spec.instanceSidecarConfiguration.resources: in ObjectStore shop/archive
      regular postgres by cnpg
        field spec.resources: shared by postgres, bootstrap-controller and the cluster's Jobs
    pod shop/orders-full-recovery, 0 to 1
      init bootstrap-controller by cnpg
        field spec.resources: shared by postgres, bootstrap-controller and the cluster's Jobs
      sidecar plugin-barman-cloud by cnpg
        none: it is set at spec.instanceSidecarConfiguration.resources of ObjectStore elsewhere, which is not among the inputs
      regular full-recovery by cnpg
        field spec.resources: shared by postgres, bootstrap-controller and the cluster's Jobs
      assumption: ObjectStore elsewhere is assumed to set no resources for plugin-barman-cloud; add it to the inputs or rules
    pod shop/orders-join, 0 to 1
      init bootstrap-controller by cnpg
        field spec.resources: shared by postgres, bootstrap-controller and the cluster's Jobs
      regular join by cnpg
        field spec.resources: shared by postgres, bootstrap-controller and the cluster's Jobs
  fixes:
  - container: plugin-barman-cloud
    resources: {requests: {cpu: 10m}, limits: {memory: 256Mi}}
    want: |
      set spec.instanceSidecarConfiguration.resources.limits.memory in ObjectStore shop/archive: 256Mi

- name: a patch or an unknown plugin leaves the pod undecided
  versions: *newest
  objects: |
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata:
      name: orders
      namespace: shop
      annotations: {cnpg.io/podPatch: '[{"op": "add", "path": "/spec/hostNetwork", "value": true}]'}
    spec:
      instances: 1
      plugins: [{name: off.example, enabled: false}, {name: audit.example}]
  want: |
    pod shop/orders, 1 to 1
      init bootstrap-controller by cnpg
        field spec.resources: shared by postgres, bootstrap-controller and the cluster's Jobs
      regular postgres by cnpg
        field spec.resources: shared by postgres, bootstrap-controller and the cluster's Jobs
      undecided: the operator applies the JSON patch in annotation cnpg.io/podPatch to this pod, which podtailor does not follow
        check a copy of a running instance's Pod
      undecided: plugin audit.example may add containers to this pod
        check a copy of a running instance's Pod
    pod shop/orders-initdb, 0 to 1
      init bootstrap-controller by cnpg
        field spec.resources: shared by postgres, bootstrap-controller and the cluster's Jobs
      regular initdb by cnpg
        field spec.resources: shared by postgres, bootstrap-controller and the cluster's Jobs
      undecided: plugin audit.example may add containers to this pod
        check a copy of a running instance's Pod

- name: the memory request must cover shared_buffers
  versions: *newest
  objects: |
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata: {name: orders, namespace: shop}
    spec:
      instances: 1
      postgresql: {parameters: {shared_buffers: 256MB}}
      resources: {requests: {memory: 256M}}
  want: |
    pod shop/orders, 1 to 1
      init bootstrap-controller by cnpg: requests.memory=256M
        field spec.resources: shared by postgres, bootstrap-controller and the cluster's Jobs
      regular postgres by cnpg: requests.memory=256M
        field spec.resources: shared by postgres, bootstrap-controller and the cluster's Jobs
      error: CloudNativePG refuses this Cluster, because its memory request of 256M is below shared_buffers, 256MB
        request at least 256Mi
    pod shop/orders-initdb, 0 to 1
      init bootstrap-controller by cnpg: requests.memory=256M
        field spec.resources: shared by postgres, bootstrap-controller and the cluster's Jobs
      regular initdb by cnpg: requests.memory=256M
        field spec.resources: shared by postgres, bootstrap-controller and the cluster's Jobs

- name: a pooler's init container does not follow pgbouncer
  versions: *newest
  objects: |
    apiVersion: postgresql.cnpg.io/v1
    kind: Pooler
    metadata: {name: orders-rw, namespace: shop}
    spec:
      cluster: {name: orders}
      instances: 2
      template:
        spec:
          securityContext: {runAsUser: 0}
          containers:
          - {name: pgbouncer, resources: {limits: {memory: 64Mi}}, securityContext: {privileged: true}}
          - {name: exporter, image: exporter}
  show: [spec.securityContext.runAsUser, "spec.containers[pgbouncer].securityContext.privileged"]
  want: |
    pod shop/orders-rw, 2 to 2
      surge: 25%
      init bootstrap-controller by cnpg
        field spec.template.spec.initContainers[bootstrap-controller].resources
      regular pgbouncer: limits.memory=64Mi
        field spec.template.spec.containers[pgbouncer].resources
      regular exporter
        field spec.template.spec.containers[exporter].resources
      spec.securityContext.runAsUser: 998
      spec.containers[pgbouncer].securityContext.privileged: false
      assumption: Cluster orders is assumed to keep the default security context, which its poolers share; add it to the inputs or rules
  fixes:
  - container: bootstrap-controller
    resources: {limits: {memory: 64Mi}}
    want: |
      set spec.template.spec.initContainers[bootstrap-controller].resources.limits.memory: 64Mi

- name: a pooler without a template gets the list of containers that the CRD requires
  versions: *newest
  objects: |
    apiVersion: postgresql.cnpg.io/v1
    kind: Pooler
    metadata: {name: orders-rw, namespace: shop}
    spec: {cluster: {name: orders}}
  want: |
    pod shop/orders-rw, 1 to 1
      surge: 25%
      init bootstrap-controller by cnpg
        field spec.template.spec.initContainers[bootstrap-controller].resources
      regular pgbouncer by cnpg
        field spec.template.spec.containers[pgbouncer].resources
      assumption: Cluster orders is assumed to keep the default security context, which its poolers share; add it to the inputs or rules
  fixes:
  - container: bootstrap-controller
    resources: {limits: {memory: 64Mi}}
    want: |
      set spec.template.spec.initContainers[bootstrap-controller].resources.limits.memory: 64Mi
      set spec.template.spec.containers[pgbouncer].name: pgbouncer
  - field: nodeSelector
    value: {pool: db}
    want: |
      set spec.template.spec.nodeSelector.pool: db
      set spec.template.spec.containers[pgbouncer].name: pgbouncer

- name: a pooler surges as its deploymentStrategy says
  versions: *newest
  objects: |
    apiVersion: postgresql.cnpg.io/v1
    kind: Pooler
    metadata: {name: rolls, namespace: shop}
    spec: {cluster: {name: orders}, instances: 4, deploymentStrategy: {rollingUpdate: {maxSurge: 3}}}
    ---
    apiVersion: postgresql.cnpg.io/v1
    kind: Pooler
    metadata: {name: recreates, namespace: shop}
    spec: {cluster: {name: orders}, instances: 4, deploymentStrategy: {type: Recreate}}
  want: |
    pod shop/rolls, 4 to 4
      surge: 3
      init bootstrap-controller by cnpg
        field spec.template.spec.initContainers[bootstrap-controller].resources
      regular pgbouncer by cnpg
        field spec.template.spec.containers[pgbouncer].resources
      assumption: Cluster orders is assumed to keep the default security context, which its poolers share; add it to the inputs or rules
    pod shop/recreates, 4 to 4
      init bootstrap-controller by cnpg
        field spec.template.spec.initContainers[bootstrap-controller].resources
      regular pgbouncer by cnpg
        field spec.template.spec.containers[pgbouncer].resources
      assumption: Cluster orders is assumed to keep the default security context, which its poolers share; add it to the inputs or rules
