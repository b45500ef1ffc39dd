- name: a Keeper at 0.25.3
  versions: {clickhouse: release-0.25.3}
  objects: &keeper |
    apiVersion: clickhouse-keeper.altinity.com/v1
    kind: ClickHouseKeeperInstallation
    metadata: {name: keeper, namespace: analytics}
    spec:
      defaults: {templates: {podTemplate: small, dataVolumeClaimTemplate: data}}
      configuration:
        clusters: [{name: main, layout: {replicasCount: 3}}]
      templates:
        volumeClaimTemplates: [{name: data, spec: {resources: {requests: {storage: 1024Gi}}}}]
        podTemplates:
        - name: small
          spec:
            containers:
            - {name: clickhouse-keeper, image: keeper, resources: {requests: {cpu: 0.1}, limits: {memory: 2048Mi}}}
  show: [workload.metadata.name, metadata.labels, "spec.volumes[data]"]
  loops: &places
  - spec.templates.podTemplates[small].spec.containers[0].resources.requests.cpu
  - spec.templates.volumeClaimTemplates[0].spec.resources.requests.storage
  want: |
    pod analytics/chk-keeper-main, 3 to 3
      regular clickhouse-keeper: requests.cpu=100m limits.memory=2Gi
        field spec.templates.podTemplates[small].spec.containers[clickhouse-keeper].resources
      workload.metadata.name: chk-keeper-main-0-0
      metadata.labels: {"clickhouse-keeper.altinity.com/app":"chop","clickhouse-keeper.altinity.com/chk":"keeper","clickhouse-keeper.altinity.com/cluster":"main","clickhouse-keeper.altinity.com/namespace":"analytics","clickhouse-keeper.altinity.com/ready":"yes","clickhouse-keeper.altinity.com/replica":"0","clickhouse-keeper.altinity.com/shard":"0"}
      spec.volumes[data]: {"name":"data","persistentVolumeClaim":{"claimName":"data-chk-keeper-main-0-0-0"}}
    loops at spec.templates.podTemplates[small].spec.containers[0].resources.requests.cpu: true
    loops at spec.templates.volumeClaimTemplates[0].spec.resources.requests.storage: true
  fixes:
  - container: clickhouse-keeper
    resources: {requests: {cpu: 100m, memory: 1Gi}}
    want: |
      set spec.templates.podTemplates[small].spec.containers[clickhouse-keeper].resources.requests.memory: 1Gi
      delete spec.templates.podTemplates[small].spec.containers[clickhouse-keeper].resources.limits

- name: a Keeper at the assumed version
  objects: *keeper
  loops: *places
  want: |
    pod analytics/chk-keeper-main, 3 to 3
      regular clickhouse-keeper: requests.cpu=100m limits.memory=2Gi
        field spec.templates.podTemplates[small].spec.containers[clickhouse-keeper].resources
      assumption: the ClickHouse operator is assumed to be version 0.25.6; state yours with --producer clickhouse=VERSION
    loops at spec.templates.podTemplates[small].spec.containers[0].resources.requests.cpu: false
    loops at spec.templates.volumeClaimTemplates[0].spec.resources.requests.storage: true

- name: Keeper finds its container only by name
  versions: &newest {clickhouse: 0.25.6}
  objects: |
    apiVersion: clickhouse-keeper.altinity.com/v1
    kind: ClickHouseKeeperInstallation
    metadata: {name: keeper}
    spec:
      defaults: {templates: {podTemplate: small}}
      templates:
        podTemplates: [{name: small, spec: {containers: [{name: keeper, image: keeper}]}}]
  want: |
    pod default/chk-keeper-cluster, 1 to 1
      regular keeper
        field spec.templates.podTemplates[small].spec.containers[keeper].resources
      regular clickhouse-keeper by clickhouse
        field spec.templates.podTemplates[small].spec.containers[clickhouse-keeper].resources
      warning: no container is named clickhouse-keeper, so the operator adds one beside keeper
        rename the container that runs Keeper

- name: the default pod with a log container
  versions: *newest
  objects: |
    apiVersion: clickhouse.altinity.com/v1
    kind: ClickHouseInstallation
    metadata: {name: events}
    spec:
      defaults: {templates: {logVolumeClaimTemplate: logs}}
      templates:
        volumeClaimTemplates: [{name: logs}]
  want: |
    pod default/chi-events-cluster, 1 to 1
      regular clickhouse by clickhouse
        field spec.templates.podTemplates[default].spec.containers[clickhouse].resources
      regular clickhouse-log by clickhouse
        field spec.templates.podTemplates[default].spec.containers[clickhouse-log].resources
  fixes:
  - container: clickhouse
    resources: {limits: {memory: 1Gi}}
    want: |
      set spec.templates.podTemplates[default].spec.containers[clickhouse].resources.limits.memory: 1Gi
      set spec.templates.podTemplates[default].spec.containers[clickhouse].image: clickhouse/clickhouse-server:latest
      set spec.defaults.templates.podTemplate: default
  - container: clickhouse-log
    resources: {limits: {memory: 16Mi}}
    want: |
      set spec.templates.podTemplates[default].spec.containers[clickhouse-log].resources.limits.memory: 16Mi
      set spec.templates.podTemplates[default].spec.containers[clickhouse-log].args: ["while true; do sleep 30; done;"]
      set spec.templates.podTemplates[default].spec.containers[clickhouse-log].command: ["/bin/sh","-c","--"]
      set spec.templates.podTemplates[default].spec.containers[clickhouse-log].image: registry.access.redhat.com/ubi8/ubi-minimal:latest
      set spec.templates.podTemplates[default].spec.containers[clickhouse].image: clickhouse/clickhouse-server:latest
      set spec.defaults.templates.podTemplate: default
  - field: nodeSelector
    value: {pool: data}
    want: |
      set spec.templates.podTemplates[default].spec.nodeSelector.pool: data
      set spec.defaults.templates.podTemplate: default

- name: hosts are summed over shards and grouped by template
  versions: *newest
  objects: |
    apiVersion: clickhouse.altinity.com/v1
    kind: ClickHouseInstallation
    metadata: {name: events}
    spec:
      defaults: {templates: {podTemplate: small}}
      configuration:
        clusters:
        - name: a
          layout:
            shardsCount: 3
            shards:
            - {replicasCount: 1}
            - {name: hot, templates: {podTemplate: big}, replicas: [{}, {templates: {podTemplate: typo}}]}
        - name: b
          layout:
            shardsCount: 2
            replicas: [{}, {templates: {podTemplate: big}}]
      templates:
        podTemplates:
        - name: small
          spec: {containers: [{name: server, image: server, resources: {limits: {cpu: null}}}]}
        - name: big
          zone: {values: [east]}
          metadata: {labels: {place: "{cluster}-{shard}"}}
  show: [metadata.labels.place, spec.affinity]
  want: |
    pod default/chi-events-a-0-0, 3 to 3
      regular server: limits.cpu=0
        field spec.templates.podTemplates[small].spec.containers[server].resources
    pod default/chi-events-a-hot-0, 1 to 1
      regular clickhouse by clickhouse
        field spec.templates.podTemplates[big].spec.containers[clickhouse].resources
      metadata.labels.place: a-hot
      spec.affinity: {"nodeAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":{"nodeSelectorTerms":[{"matchExpressions":[{"key":"topology.kubernetes.io/zone","operator":"In","values":["east"]}]}]}}}
    pod default/chi-events-a-hot-1, 1 to 1
      regular clickhouse by clickhouse
        field spec.templates.podTemplates[typo].spec.containers[clickhouse].resources
      warning: no pod template is named typo, so the operator makes its default pod
    pod default/chi-events-b-0-0, 2 to 2
      regular server: limits.cpu=0
        field spec.templates.podTemplates[small].spec.containers[server].resources
    pod default/chi-events-b-0-1, 2 to 2
      regular clickhouse by clickhouse
        field spec.templates.podTemplates[big].spec.containers[clickhouse].resources
      metadata.labels.place: b-0
      spec.affinity: {"nodeAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":{"nodeSelectorTerms":[{"matchExpressions":[{"key":"topology.kubernetes.io/zone","operator":"In","values":["east"]}]}]}}}

- name: an automatic template wins over the installation
  versions: *newest
  objects: |
    apiVersion: clickhouse.altinity.com/v1
    kind: ClickHouseInstallation
    metadata: {name: events}
    spec:
      stop: "yes"
      templates:
        podTemplates:
        - name: house
          spec: {containers: [{name: clickhouse, image: own, resources: {limits: {cpu: "4", memory: 8Gi}}}]}
    ---
    apiVersion: clickhouse.altinity.com/v1
    kind: ClickHouseInstallationTemplate
    metadata: {name: house, namespace: operators}
    spec:
      templating: {policy: auto}
      defaults: {templates: {podTemplate: house}}
      templates:
        podTemplates:
        - name: house
          spec: {containers: [{name: clickhouse, image: shared, resources: {limits: {cpu: "1"}}}]}
  show: ["spec.containers[0].image"]
  want: |
    pod default/chi-events-cluster, 0 to 1
      regular clickhouse: limits.cpu=1 limits.memory=8Gi
        field spec.templates.podTemplates[house].spec.containers[clickhouse].resources: in ClickHouseInstallationTemplate operators/house
      spec.containers[0].image: shared

- name: a template that is not known and fields of the wrong type
  versions: *newest
  objects: |
    apiVersion: clickhouse.altinity.com/v1
    kind: ClickHouseInstallation
    metadata: {name: events}
    spec:
      useTemplates: [{name: house}]
      defaults: {templates: {podTemplate: own}}
      templates:
        podTemplates:
        - name: own
          spec:
            tolerations: oops
            containers: [{name: clickhouse, image: own, resources: {limits: {memory: 1gb}}}]
  want: |
    pod default/chi-events-cluster, 1 to 1
      regular clickhouse
        field spec.templates.podTemplates[own].spec.containers[clickhouse].resources
      error: spec.templates.podTemplates[0].spec.containers[0].resources.limits.memory is invalid: "1gb" is not a quantity (did you mean 1G or 1Gi?)
      error: spec.templates.podTemplates[0].spec.tolerations is text where a list is needed
      undecided: the installation uses the template house, which is not among the inputs or rules
        add that ClickHouseInstallationTemplate to the rules

- name: a layout past the limit
  objects: |
    apiVersion: clickhouse.altinity.com/v1
    kind: ClickHouseInstallation
    metadata: {name: events}
    spec:
      configuration:
        clusters: [{name: a, layout: {shardsCount: 2000000000, replicasCount: 2000000000}}]
  want: |
    undecided: cannot tell what the ClickHouse operator does: cluster "a" has more than the limit of 100000 hosts

- name: podDistribution is kept where it holds between all hosts
  objects: |
    apiVersion: clickhouse.altinity.com/v1
    kind: ClickHouseInstallation
    metadata: {name: db, namespace: analytics}
    spec:
      defaults: {templates: {podTemplate: apart}}
      configuration:
        clusters:
        - {name: one, layout: {replicasCount: 3}}
        - {name: two, layout: {shardsCount: 2, replicasCount: 3}}
      templates:
        podTemplates:
        - name: apart
          podDistribution:
          - {type: ClickHouseAntiAffinity, scope: ClickHouseInstallation}
          - {type: ShardAntiAffinity, topologyKey: topology.kubernetes.io/zone}
  show: [spec.affinity]
  want: |
    pod analytics/chi-db-one, 3 to 3
      regular clickhouse by clickhouse
        field spec.templates.podTemplates[apart].spec.containers[clickhouse].resources
      spec.affinity: {"podAntiAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":[{"labelSelector":{"matchLabels":{"clickhouse.altinity.com/app":"chop","clickhouse.altinity.com/chi":"db","clickhouse.altinity.com/namespace":"analytics"}},"topologyKey":"kubernetes.io/hostname"},{"labelSelector":{"matchLabels":{"clickhouse.altinity.com/chi":"db","clickhouse.altinity.com/cluster":"one","clickhouse.altinity.com/namespace":"analytics","clickhouse.altinity.com/shard":"0"}},"topologyKey":"topology.kubernetes.io/zone"}]}}
      assumption: the ClickHouse operator is assumed to be version 0.25.6; state yours with --producer clickhouse=VERSION
    pod analytics/chi-db-two, 6 to 6
      regular clickhouse by clickhouse
        field spec.templates.podTemplates[apart].spec.containers[clickhouse].resources
      spec.affinity: {"podAntiAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":[{"labelSelector":{"matchLabels":{"clickhouse.altinity.com/app":"chop","clickhouse.altinity.com/chi":"db","clickhouse.altinity.com/namespace":"analytics"}},"topologyKey":"kubernetes.io/hostname"}]}}
      assumption: the ClickHouse operator is assumed to be version 0.25.6; state yours with --producer clickhouse=VERSION
      assumption: the nodes are assumed to be enough to spread the hosts of cluster two as pod template apart asks

- name: an own anti-affinity within a shard does not keep shards apart
  objects: |
    apiVersion: clickhouse.altinity.com/v1
    kind: ClickHouseInstallation
    metadata: {name: db, namespace: analytics}
    spec:
      defaults: {templates: {podTemplate: apart}}
      configuration:
        clusters: [{name: main, layout: {shardsCount: 3, replicasCount: 2}}]
      templates:
        podTemplates:
        - name: apart
          spec:
            affinity:
              podAntiAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {clickhouse.altinity.com/shard: "{shard}"}}}
  show: [spec.affinity]
  want: |
    pod analytics/chi-db-main, 6 to 6
      regular clickhouse by clickhouse
        field spec.templates.podTemplates[apart].spec.containers[clickhouse].resources
      spec.affinity: {"podAntiAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":[]}}
      assumption: the ClickHouse operator is assumed to be version 0.25.6; state yours with --producer clickhouse=VERSION
      assumption: the nodes are assumed to be enough to spread the hosts of cluster main as pod template apart asks

- name: hosts on the node's network are one pod only if they cannot share a node
  objects: |
    apiVersion: clickhouse.altinity.com/v1
    kind: ClickHouseInstallation
    metadata: {name: db, namespace: analytics}
    spec:
      defaults: {templates: {podTemplate: node}}
      configuration:
        clusters:
        - {name: numbered, layout: {shardsCount: 2}}
        - {name: fixed, layout: {shardsCount: 2}, templates: {hostTemplate: fixed}}
        - {name: apart, layout: {shardsCount: 2}, templates: {podTemplate: apart}}
      templates:
        hostTemplates: [{name: fixed, spec: {tcpPort: 9000, httpPort: 8123, interserverHTTPPort: 9009}}]
        podTemplates:
        - {name: node, spec: {hostNetwork: true}}
        - {name: apart, podDistribution: [{type: ClickHouseAntiAffinity}], spec: {hostNetwork: true}}
  want: |
    pod analytics/chi-db-numbered-0-0, 1 to 1
      regular clickhouse by clickhouse
        field spec.templates.podTemplates[node].spec.containers[clickhouse].resources
      assumption: the ClickHouse operator is assumed to be version 0.25.6; state yours with --producer clickhouse=VERSION
    pod analytics/chi-db-numbered-1-0, 1 to 1
      regular clickhouse by clickhouse
        field spec.templates.podTemplates[node].spec.containers[clickhouse].resources
      assumption: the ClickHouse operator is assumed to be version 0.25.6; state yours with --producer clickhouse=VERSION
    pod analytics/chi-db-fixed, 2 to 2
      regular clickhouse by clickhouse
        field spec.templates.podTemplates[node].spec.containers[clickhouse].resources
      assumption: the ClickHouse operator is assumed to be version 0.25.6; state yours with --producer clickhouse=VERSION
    pod analytics/chi-db-apart, 2 to 2
      regular clickhouse by clickhouse
        field spec.templates.podTemplates[apart].spec.containers[clickhouse].resources
      assumption: the ClickHouse operator is assumed to be version 0.25.6; state yours with --producer clickhouse=VERSION

- name: an installation without a configuration takes the clusters of its template
  objects: |
    apiVersion: clickhouse.altinity.com/v1
    kind: ClickHouseInstallation
    metadata: {name: db, namespace: analytics}
    spec:
      useTemplates: [{name: large}]
    ---
    apiVersion: clickhouse.altinity.com/v1
    kind: ClickHouseInstallationTemplate
    metadata: {name: large, namespace: analytics}
    spec:
      configuration:
        clusters: [{name: main, layout: {shardsCount: 4, replicasCount: 2}}]
  want: |
    pod analytics/chi-db-main, 8 to 8
      regular clickhouse by clickhouse
        field spec.templates.podTemplates[default].spec.containers[clickhouse].resources
      assumption: the ClickHouse operator is assumed to be version 0.25.6; state yours with --producer clickhouse=VERSION

- name: a long host name is cut and an own variable stays
  objects: |
    apiVersion: clickhouse.altinity.com/v1
    kind: ClickHouseInstallation
    metadata: {name: db, namespace: analytics}
    spec:
      defaults: {templates: {podTemplate: own}}
      configuration:
        clusters: [{name: main, layout: {shards: [{name: europe-central}], replicas: [{name: primary}]}}]
      templates:
        podTemplates:
        - name: own
          spec: {containers: [{name: clickhouse, image: server, env: [{name: CLICKHOUSE_SKIP_USER_SETUP, value: "0"}]}]}
  show: [workload.metadata.name, "spec.containers[0].env"]
  want: |
    pod analytics/chi-db-main, 1 to 1
      regular clickhouse
        field spec.templates.podTemplates[own].spec.containers[clickhouse].resources
      workload.metadata.name: chi-db-main-europe-central
      spec.containers[0].env: [{"name":"CLICKHOUSE_SKIP_USER_SETUP","value":"0"}]
      assumption: the ClickHouse operator is assumed to be version 0.25.6; state yours with --producer clickhouse=VERSION
