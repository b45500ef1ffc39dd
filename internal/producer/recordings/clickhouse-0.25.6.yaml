---
apiVersion: clickhouse.altinity.com/v1
kind: ClickHouseInstallation
metadata: {name: bare, namespace: clickhouse}
spec:
  configuration:
    clusters:
    - {name: main}
---
apiVersion: clickhouse.altinity.com/v1
kind: ClickHouseInstallation
metadata: {name: placed, namespace: clickhouse}
spec:
  configuration:
    clusters:
    - layout:
        shards:
        - {name: hot}
        - name: cold
          templates: {podTemplate: zoned}
      name: main
      templates: {podTemplate: pod}
  templates:
    podTemplates:
    - metadata:
        labels: {tier: gold}
      name: pod
      spec:
        containers:
        - image: registry.example/clickhouse:24
          name: server
          resources:
            limits: {memory: 900Mi}
            requests: {cpu: 300m, memory: 600Mi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
        - image: registry.example/backup:1
          name: backup
          resources:
            limits: {cpu: 40m, memory: 48Mi}
            requests: {cpu: 20m, memory: 32Mi}
        initContainers:
        - {image: 'registry.example/shell:1', name: chown}
        nodeSelector: {disk: ssd}
        securityContext:
          runAsNonRoot: true
          runAsUser: 1234
          seccompProfile: {type: RuntimeDefault}
        tolerations:
        - {effect: NoSchedule, key: pool, operator: Equal, value: data}
    - name: zoned
      podDistribution:
      - {type: ClickHouseAntiAffinity}
      spec:
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
              - matchExpressions:
                - key: tier
                  operator: In
                  values: [gold]
      zone:
        values: [east]
---
apiVersion: clickhouse.altinity.com/v1
kind: ClickHouseInstallation
metadata:
  labels: {team: pay}
  name: sized
  namespace: clickhouse
spec:
  configuration:
    clusters:
    - layout: {shardsCount: 2}
      name: main
  defaults:
    templates: {dataVolumeClaimTemplate: data, logVolumeClaimTemplate: data, podTemplate: pod}
  templates:
    podTemplates:
    - name: pod
      spec:
        containers:
        - image: registry.example/clickhouse:25
          name: clickhouse
          resources:
            limits: {cpu: '2', memory: 4Gi}
            requests: {cpu: 750m, memory: 3Gi}
    volumeClaimTemplates:
    - name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 5Gi}
---
apiVersion: clickhouse.altinity.com/v1
kind: ClickHouseInstallation
metadata: {name: templated, namespace: clickhouse}
spec:
  configuration:
    clusters:
    - {name: main}
  useTemplates:
  - {name: common}
---
apiVersion: clickhouse.altinity.com/v1
kind: ClickHouseInstallationTemplate
metadata: {name: common, namespace: clickhouse}
spec:
  defaults:
    templates: {podTemplate: common}
  templates:
    podTemplates:
    - name: common
      spec:
        containers:
        - image: registry.example/clickhouse:23
          name: clickhouse
          resources:
            limits: {memory: 900Mi}
            requests: {cpu: 300m, memory: 600Mi}
---
apiVersion: clickhouse-keeper.altinity.com/v1
kind: ClickHouseKeeperInstallation
metadata: {name: bare, namespace: clickhouse}
spec:
  configuration:
    clusters:
    - {name: main}
---
apiVersion: clickhouse-keeper.altinity.com/v1
kind: ClickHouseKeeperInstallation
metadata: {name: misnamed, namespace: clickhouse}
spec:
  configuration:
    clusters:
    - layout: {replicasCount: 2}
      name: main
  defaults:
    templates: {podTemplate: pod}
  templates:
    podTemplates:
    - name: pod
      spec:
        containers:
        - image: registry.example/keeper:25
          name: keeper
          resources:
            limits: {memory: 900Mi}
            requests: {cpu: 300m, memory: 600Mi}
        tolerations:
        - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {clickhouse.altinity.com/app: chop, clickhouse.altinity.com/chi: bare, clickhouse.altinity.com/cluster: main, clickhouse.altinity.com/namespace: clickhouse,
    clickhouse.altinity.com/object-version: 19d2fcd795ee1a200855a7b349a7774a484e76f6, clickhouse.altinity.com/replica: '0', clickhouse.altinity.com/shard: '0'}
  name: chi-bare-main-0-0
  namespace: clickhouse
  ownerReferences:
  - {apiVersion: clickhouse.altinity.com/v1, kind: ClickHouseInstallation, name: bare}
spec:
  replicas: 1
  template:
    metadata:
      labels: {clickhouse.altinity.com/app: chop, clickhouse.altinity.com/chi: bare, clickhouse.altinity.com/cluster: main, clickhouse.altinity.com/namespace: clickhouse,
        clickhouse.altinity.com/ready: 'yes', clickhouse.altinity.com/replica: '0', clickhouse.altinity.com/shard: '0'}
    spec:
      containers:
      - {image: 'clickhouse/clickhouse-server:latest', name: clickhouse}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {clickhouse.altinity.com/app: chop, clickhouse.altinity.com/chi: placed, clickhouse.altinity.com/cluster: main, clickhouse.altinity.com/namespace: clickhouse,
    clickhouse.altinity.com/object-version: 717a5b68f123c29f2349cf7a3eb4ff6b7d96df72, clickhouse.altinity.com/replica: '0', clickhouse.altinity.com/shard: cold}
  name: chi-placed-main-cold-0
  namespace: clickhouse
  ownerReferences:
  - {apiVersion: clickhouse.altinity.com/v1, kind: ClickHouseInstallation, name: placed}
spec:
  replicas: 1
  template:
    metadata:
      labels: {clickhouse.altinity.com/app: chop, clickhouse.altinity.com/chi: placed, clickhouse.altinity.com/cluster: main, clickhouse.altinity.com/namespace: clickhouse,
        clickhouse.altinity.com/ready: 'yes', clickhouse.altinity.com/replica: '0', clickhouse.altinity.com/shard: cold}
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: tier
                operator: In
                values: [gold]
            - matchExpressions:
              - key: topology.kubernetes.io/zone
                operator: In
                values: [east]
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels: {clickhouse.altinity.com/app: chop, clickhouse.altinity.com/chi: placed, clickhouse.altinity.com/cluster: main, clickhouse.altinity.com/namespace: clickhouse}
            topologyKey: kubernetes.io/hostname
      containers:
      - {image: 'clickhouse/clickhouse-server:latest', name: clickhouse}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {clickhouse.altinity.com/app: chop, clickhouse.altinity.com/chi: placed, clickhouse.altinity.com/cluster: main, clickhouse.altinity.com/namespace: clickhouse,
    clickhouse.altinity.com/object-version: 7d39aefb4544952be67f08fa798260732398f539, clickhouse.altinity.com/replica: '0', clickhouse.altinity.com/shard: hot}
  name: chi-placed-main-hot-0
  namespace: clickhouse
  ownerReferences:
  - {apiVersion: clickhouse.altinity.com/v1, kind: ClickHouseInstallation, name: placed}
spec:
  replicas: 1
  template:
    metadata:
      labels: {clickhouse.altinity.com/app: chop, clickhouse.altinity.com/chi: placed, clickhouse.altinity.com/cluster: main, clickhouse.altinity.com/namespace: clickhouse,
        clickhouse.altinity.com/ready: 'yes', clickhouse.altinity.com/replica: '0', clickhouse.altinity.com/shard: hot, tier: gold}
    spec:
      containers:
      - image: registry.example/clickhouse:24
        name: server
        resources:
          limits: {memory: 900Mi}
          requests: {cpu: 300m, memory: 600Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
      - image: registry.example/backup:1
        name: backup
        resources:
          limits: {cpu: 40m, memory: 48Mi}
          requests: {cpu: 20m, memory: 32Mi}
      initContainers:
      - {image: 'registry.example/shell:1', name: chown}
      nodeSelector: {disk: ssd}
      securityContext:
        runAsNonRoot: true
        runAsUser: 1234
        seccompProfile: {type: RuntimeDefault}
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {clickhouse.altinity.com/app: chop, clickhouse.altinity.com/chi: sized, clickhouse.altinity.com/cluster: main, clickhouse.altinity.com/namespace: clickhouse,
    clickhouse.altinity.com/object-version: ea4fd94eb51667aded25de83c7870bad58fe6ee1, clickhouse.altinity.com/replica: '0', clickhouse.altinity.com/shard: '0', team: pay}
  name: chi-sized-main-0-0
  namespace: clickhouse
  ownerReferences:
  - {apiVersion: clickhouse.altinity.com/v1, kind: ClickHouseInstallation, name: sized}
spec:
  replicas: 1
  template:
    metadata:
      labels: {clickhouse.altinity.com/app: chop, clickhouse.altinity.com/chi: sized, clickhouse.altinity.com/cluster: main, clickhouse.altinity.com/namespace: clickhouse,
        clickhouse.altinity.com/ready: 'yes', clickhouse.altinity.com/replica: '0', clickhouse.altinity.com/shard: '0', team: pay}
    spec:
      containers:
      - image: registry.example/clickhouse:25
        name: clickhouse
        resources:
          limits: {cpu: '2', memory: 4Gi}
          requests: {cpu: 750m, memory: 3Gi}
      - {image: 'registry.access.redhat.com/ubi8/ubi-minimal:latest', name: clickhouse-log}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {clickhouse.altinity.com/app: chop, clickhouse.altinity.com/chi: sized, clickhouse.altinity.com/cluster: main, clickhouse.altinity.com/namespace: clickhouse,
    clickhouse.altinity.com/object-version: 89b02705917b13211f7b22048313385a457c469a, clickhouse.altinity.com/replica: '0', clickhouse.altinity.com/shard: '1', team: pay}
  name: chi-sized-main-1-0
  namespace: clickhouse
  ownerReferences:
  - {apiVersion: clickhouse.altinity.com/v1, kind: ClickHouseInstallation, name: sized}
spec:
  replicas: 1
  template:
    metadata:
      labels: {clickhouse.altinity.com/app: chop, clickhouse.altinity.com/chi: sized, clickhouse.altinity.com/cluster: main, clickhouse.altinity.com/namespace: clickhouse,
        clickhouse.altinity.com/ready: 'yes', clickhouse.altinity.com/replica: '0', clickhouse.altinity.com/shard: '1', team: pay}
    spec:
      containers:
      - image: registry.example/clickhouse:25
        name: clickhouse
        resources:
          limits: {cpu: '2', memory: 4Gi}
          requests: {cpu: 750m, memory: 3Gi}
      - {image: 'registry.access.redhat.com/ubi8/ubi-minimal:latest', name: clickhouse-log}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {clickhouse.altinity.com/app: chop, clickhouse.altinity.com/chi: templated, clickhouse.altinity.com/cluster: main, clickhouse.altinity.com/namespace: clickhouse,
    clickhouse.altinity.com/object-version: ece56d733733512c110baba7fe7ab59b67acf26b, clickhouse.altinity.com/replica: '0', clickhouse.altinity.com/shard: '0'}
  name: chi-templated-main-0-0
  namespace: clickhouse
  ownerReferences:
  - {apiVersion: clickhouse.altinity.com/v1, kind: ClickHouseInstallation, name: templated}
spec:
  replicas: 1
  template:
    metadata:
      labels: {clickhouse.altinity.com/app: chop, clickhouse.altinity.com/chi: templated, clickhouse.altinity.com/cluster: main, clickhouse.altinity.com/namespace: clickhouse,
        clickhouse.altinity.com/ready: 'yes', clickhouse.altinity.com/replica: '0', clickhouse.altinity.com/shard: '0'}
    spec:
      containers:
      - image: registry.example/clickhouse:23
        name: clickhouse
        resources:
          limits: {memory: 900Mi}
          requests: {cpu: 300m, memory: 600Mi}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {clickhouse-keeper.altinity.com/app: chop, clickhouse-keeper.altinity.com/chk: bare, clickhouse-keeper.altinity.com/cluster: main, clickhouse-keeper.altinity.com/namespace: clickhouse,
    clickhouse-keeper.altinity.com/object-version: 8dddca7fbbee872105e462a23c233c4e1957b9c6, clickhouse-keeper.altinity.com/replica: '0', clickhouse-keeper.altinity.com/shard: '0'}
  name: chk-bare-main-0-0
  namespace: clickhouse
  ownerReferences:
  - {apiVersion: clickhouse-keeper.altinity.com/v1, kind: ClickHouseKeeperInstallation, name: bare}
spec:
  replicas: 1
  template:
    metadata:
      labels: {clickhouse-keeper.altinity.com/app: chop, clickhouse-keeper.altinity.com/chk: bare, clickhouse-keeper.altinity.com/cluster: main, clickhouse-keeper.altinity.com/namespace: clickhouse,
        clickhouse-keeper.altinity.com/ready: 'yes', clickhouse-keeper.altinity.com/replica: '0', clickhouse-keeper.altinity.com/shard: '0'}
    spec:
      containers:
      - {image: 'clickhouse/clickhouse-keeper:latest', name: clickhouse-keeper}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {clickhouse-keeper.altinity.com/app: chop, clickhouse-keeper.altinity.com/chk: misnamed, clickhouse-keeper.altinity.com/cluster: main, clickhouse-keeper.altinity.com/namespace: clickhouse,
    clickhouse-keeper.altinity.com/object-version: 533f77d1fbb3d6f6cea7af0567bb16a4ae976c0b, clickhouse-keeper.altinity.com/replica: '0', clickhouse-keeper.altinity.com/shard: '0'}
  name: chk-misnamed-main-0-0
  namespace: clickhouse
  ownerReferences:
  - {apiVersion: clickhouse-keeper.altinity.com/v1, kind: ClickHouseKeeperInstallation, name: misnamed}
spec:
  replicas: 1
  template:
    metadata:
      labels: {clickhouse-keeper.altinity.com/app: chop, clickhouse-keeper.altinity.com/chk: misnamed, clickhouse-keeper.altinity.com/cluster: main, clickhouse-keeper.altinity.com/namespace: clickhouse,
        clickhouse-keeper.altinity.com/ready: 'yes', clickhouse-keeper.altinity.com/replica: '0', clickhouse-keeper.altinity.com/shard: '0'}
    spec:
      containers:
      - image: registry.example/keeper:25
        name: keeper
        resources:
          limits: {memory: 900Mi}
          requests: {cpu: 300m, memory: 600Mi}
      - {image: 'clickhouse/clickhouse-keeper:latest', name: clickhouse-keeper}
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {clickhouse-keeper.altinity.com/app: chop, clickhouse-keeper.altinity.com/chk: misnamed, clickhouse-keeper.altinity.com/cluster: main, clickhouse-keeper.altinity.com/namespace: clickhouse,
    clickhouse-keeper.altinity.com/object-version: 59482383503dd5363108e3941664407e3e58c88a, clickhouse-keeper.altinity.com/replica: '1', clickhouse-keeper.altinity.com/shard: '0'}
  name: chk-misnamed-main-0-1
  namespace: clickhouse
  ownerReferences:
  - {apiVersion: clickhouse-keeper.altinity.com/v1, kind: ClickHouseKeeperInstallation, name: misnamed}
spec:
  replicas: 1
  template:
    metadata:
      labels: {clickhouse-keeper.altinity.com/app: chop, clickhouse-keeper.altinity.com/chk: misnamed, clickhouse-keeper.altinity.com/cluster: main, clickhouse-keeper.altinity.com/namespace: clickhouse,
        clickhouse-keeper.altinity.com/ready: 'yes', clickhouse-keeper.altinity.com/replica: '1', clickhouse-keeper.altinity.com/shard: '0'}
    spec:
      containers:
      - image: registry.example/keeper:25
        name: keeper
        resources:
          limits: {memory: 900Mi}
          requests: {cpu: 300m, memory: 600Mi}
      - {image: 'clickhouse/clickhouse-keeper:latest', name: clickhouse-keeper}
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
