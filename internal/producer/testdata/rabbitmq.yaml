- name: the defaults
  objects: &bare |
    apiVersion: rabbitmq.com/v1beta1
    kind: RabbitmqCluster
    metadata: {name: queue, namespace: mq}
    spec: {replicas: 3}
  show: [spec.securityContext, "spec.initContainers[setup-container].securityContext", "spec.containers[rabbitmq].image", "spec.volumes[persistence]"]
  want: |
    pod mq/queue-server, 3 to 3
      init setup-container by rabbitmq: requests.cpu=20m requests.memory=64Mi limits.cpu=20m limits.memory=64Mi
        field spec.override.statefulSet.spec.template.spec.initContainers[setup-container].resources
      regular rabbitmq by rabbitmq: requests.cpu=1 requests.memory=2Gi limits.cpu=2 limits.memory=2Gi
        field spec.resources
      spec.securityContext: {"fsGroup":0,"runAsNonRoot":true,"runAsUser":999,"seccompProfile":{"type":"RuntimeDefault"}}
      spec.initContainers[setup-container].securityContext: {"allowPrivilegeEscalation":false,"capabilities":{"drop":["ALL"]},"privileged":false,"readOnlyRootFilesystem":true,"runAsNonRoot":true,"seccompProfile":{"type":"RuntimeDefault"}}
      spec.containers[rabbitmq].image: rabbitmq:4.2.6-management
      spec.volumes[persistence]: {"name":"persistence","persistentVolumeClaim":{"claimName":"persistence-queue-server-0"}}
      assumption: the RabbitMQ cluster operator is assumed to be version 2.22.3; state yours with --producer rabbitmq=VERSION
  fixes:
  - container: setup-container
    resources: {requests: {cpu: 100m, memory: 64Mi}, limits: {cpu: 100m, memory: 64Mi}}
    want: |
      set spec.override.statefulSet.spec.template.spec.initContainers[setup-container].resources.limits.cpu: 100m
      set spec.override.statefulSet.spec.template.spec.initContainers[setup-container].resources.requests.cpu: 100m
      set spec.override.statefulSet.spec.template.spec.containers: []
  - container: setup-container
    resources: {requests: {cpu: 20m, memory: 64Mi}, limits: {memory: 64Mi}}
    want: |
      no setting of the RabbitMQ cluster operator can remove limits.cpu for container setup-container
  - container: rabbitmq
    resources: {requests: {cpu: "1", memory: 2Gi}, limits: {memory: 2Gi}}
    want: |
      set spec.resources.limits.memory: 2Gi
      set spec.resources.requests.cpu: 1
      set spec.resources.requests.memory: 2Gi
  - field: nodeSelector
    value: {pool: mq}
    want: |
      set spec.override.statefulSet.spec.template.spec.nodeSelector.pool: mq
      set spec.override.statefulSet.spec.template.spec.containers: []
  - field: tolerations
    value: [{key: mq, operator: Exists}]
    want: |
      set spec.tolerations: [{"key":"mq","operator":"Exists"}]

- name: an older operator has a larger init container and hardens nothing
  versions: {rabbitmq: 2.12.1}
  objects: *bare
  show: [spec.securityContext, "spec.initContainers[setup-container].securityContext"]
  want: |
    pod mq/queue-server, 3 to 3
      init setup-container by rabbitmq: requests.cpu=100m requests.memory=500Mi limits.cpu=100m limits.memory=500Mi
        field spec.override.statefulSet.spec.template.spec.initContainers[setup-container].resources
      regular rabbitmq by rabbitmq: requests.cpu=1 requests.memory=2Gi limits.cpu=2 limits.memory=2Gi
        field spec.resources
      spec.securityContext: {"fsGroup":0,"runAsUser":999}

- name: the override is a strategic merge
  objects: |
    apiVersion: rabbitmq.com/v1beta1
    kind: RabbitmqCluster
    metadata: {name: queue}
    spec:
      resources: {}
      persistence: {storage: "0"}
      tolerations: [{key: replaced}]
      override:
        statefulSet:
          spec:
            template:
              spec:
                securityContext: {}
                tolerations: [{key: a, operator: Exists}]
                topologySpreadConstraints:
                - {maxSkew: 2, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule}
                containers:
                - {name: exporter, image: exporter}
                - {name: rabbitmq, securityContext: {}, readinessProbe: {exec: {command: [ready]}}}
  show:
  - spec.securityContext.runAsUser
  - spec.containers[rabbitmq].securityContext
  - spec.containers[rabbitmq].readinessProbe
  - spec.topologySpreadConstraints
  - spec.volumes[persistence]
  want: |
    pod default/queue-server, 1 to 1
      init setup-container by rabbitmq: requests.cpu=20m requests.memory=64Mi limits.cpu=20m limits.memory=64Mi
        field spec.override.statefulSet.spec.template.spec.initContainers[setup-container].resources
      regular exporter
        field spec.override.statefulSet.spec.template.spec.containers[exporter].resources
      regular rabbitmq by rabbitmq
        field spec.resources
      spec.containers[rabbitmq].readinessProbe: {"exec":{"command":["ready"]}}
      spec.topologySpreadConstraints: [{"labelSelector":{"matchLabels":{"app.kubernetes.io/name":"queue"}},"maxSkew":2,"topologyKey":"topology.kubernetes.io/zone","whenUnsatisfiable":"DoNotSchedule"}]
      spec.volumes[persistence]: {"emptyDir":{},"name":"persistence"}
      assumption: the RabbitMQ cluster operator is assumed to be version 2.22.3; state yours with --producer rabbitmq=VERSION
  fixes:
  - container: exporter
    resources: {limits: {memory: 32Mi}}
    want: |
      set spec.override.statefulSet.spec.template.spec.containers[exporter].resources.limits.memory: 32Mi
  - field: tolerations
    value: [{key: a, operator: Exists}, {key: b, operator: Exists}]
    want: |
      set spec.override.statefulSet.spec.template.spec.tolerations: [{"key":"a","operator":"Exists"},{"key":"b","operator":"Exists"}]

- name: Vault brings a sidecar, and the operator its images
  objects: |
    apiVersion: rabbitmq.com/v1beta1
    kind: RabbitmqCluster
    metadata: {name: queue}
    spec:
      secretBackend: {vault: {role: queue, defaultUserPath: secret/queue}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: operator, namespace: rabbitmq-system}
    spec:
      template:
        spec:
          containers:
          - name: operator
            image: ghcr.io/rabbitmq/cluster-operator:2.22.3
            env:
            - {name: DEFAULT_RABBITMQ_IMAGE, value: "mirror.example/rabbitmq:4"}
            - {name: DEFAULT_IMAGE_PULL_SECRETS, value: "a,b"}
  show: [metadata.annotations, spec.imagePullSecrets, "spec.initContainers[setup-container].image"]
  want: |
    pod default/queue-server, 1 to 1
      init vault-agent-init by vault: requests.cpu=250m requests.memory=64Mi limits.cpu=500m limits.memory=128Mi
        annotation metadata.annotations["vault.hashicorp.com/agent-limits-cpu"]: with agent-limits-ephemeral, agent-limits-mem, agent-requests-cpu, agent-requests-ephemeral, agent-requests-mem; both of Vault's containers share them, and empty text removes a default
      init setup-container by rabbitmq: requests.cpu=20m requests.memory=64Mi limits.cpu=20m limits.memory=64Mi
        field spec.override.statefulSet.spec.template.spec.initContainers[setup-container].resources
      regular rabbitmq by rabbitmq: requests.cpu=1 requests.memory=2Gi limits.cpu=2 limits.memory=2Gi
        field spec.resources
      regular default-user-credential-updater by rabbitmq: requests.cpu=10m requests.memory=512Ki limits.cpu=500m limits.memory=128Mi
        field spec.override.statefulSet.spec.template.spec.containers[default-user-credential-updater].resources
      regular vault-agent by vault: requests.cpu=250m requests.memory=64Mi limits.cpu=500m limits.memory=128Mi
        annotation metadata.annotations["vault.hashicorp.com/agent-limits-cpu"]: with agent-limits-ephemeral, agent-limits-mem, agent-requests-cpu, agent-requests-ephemeral, agent-requests-mem; both of Vault's containers share them, and empty text removes a default
      metadata.annotations: {"vault.hashicorp.com/agent-init-first":"true","vault.hashicorp.com/agent-inject":"true","vault.hashicorp.com/agent-inject-secret-11-default_user.conf":"secret/queue","vault.hashicorp.com/agent-inject-status":"injected","vault.hashicorp.com/role":"queue","vault.hashicorp.com/secret-volume-path-11-default_user.conf":"/etc/rabbitmq/conf.d"}
      spec.imagePullSecrets: [{"name":"a"},{"name":"b"}]
      spec.initContainers[setup-container].image: mirror.example/rabbitmq:4
      assumption: the Vault agent injector is assumed to be version 1.7.6; state yours with --producer vault=VERSION

- name: the operator refuses some overrides
  objects: |
    apiVersion: rabbitmq.com/v1beta1
    kind: RabbitmqCluster
    metadata: {name: queue}
    spec:
      override:
        statefulSet:
          spec:
            template:
              spec:
                hostNetwork: true
                initContainers: [{name: chown, image: busybox, securityContext: {runAsUser: 0}}]
  want: |
    pod default/queue-server, 1 to 1
      init chown
        field spec.override.statefulSet.spec.template.spec.initContainers[chown].resources
      init setup-container by rabbitmq: requests.cpu=20m requests.memory=64Mi limits.cpu=20m limits.memory=64Mi
        field spec.override.statefulSet.spec.template.spec.initContainers[setup-container].resources
      regular rabbitmq by rabbitmq: requests.cpu=1 requests.memory=2Gi limits.cpu=2 limits.memory=2Gi
        field spec.resources
      error: the RabbitMQ cluster operator does not permit hostNetwork, runAsUser 0 in an override
      error: the CRD requires a list of containers in an override of the pod
        add containers: []
      assumption: the RabbitMQ cluster operator is assumed to be version 2.22.3; state yours with --producer rabbitmq=VERSION

- name: what the CRD filled in is restated
  objects: |
    apiVersion: rabbitmq.com/v1beta1
    kind: RabbitmqCluster
    metadata: {name: queue}
    spec:
      resources: {requests: {cpu: 1000m, memory: 2Gi}, limits: {cpu: 2000m, memory: 2Gi}}
  want: |
    pod default/queue-server, 1 to 1
      init setup-container by rabbitmq: requests.cpu=20m requests.memory=64Mi limits.cpu=20m limits.memory=64Mi
        field spec.override.statefulSet.spec.template.spec.initContainers[setup-container].resources
      regular rabbitmq by rabbitmq: requests.cpu=1 requests.memory=2Gi limits.cpu=2 limits.memory=2Gi
        field spec.resources
      assumption: the RabbitMQ cluster operator is assumed to be version 2.22.3; state yours with --producer rabbitmq=VERSION
  fixes:
  - container: rabbitmq
    resources: {requests: {cpu: "1", memory: 2Gi}, limits: {cpu: 1500m, memory: 2Gi}}
    want: |
      set spec.resources: {"limits":{"cpu":"2","memory":"2Gi"},"requests":{"cpu":"1","memory":"2Gi"}}
      set spec.resources.limits.cpu: 1500m
