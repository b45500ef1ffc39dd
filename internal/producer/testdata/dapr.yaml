- name: no resources by default
  objects: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      annotations:
        dapr.io/enabled: "true"
    spec:
      containers: [{name: web, image: "web:1"}]
  show:
  - spec.containers[daprd].image
  - spec.containers[daprd].securityContext
  want: |
    pod default/web, 1 to 1
      regular web
      regular daprd by dapr
        annotation metadata.annotations["dapr.io/sidecar-cpu-limit"]: with sidecar-memory-limit, sidecar-cpu-request, sidecar-memory-request
      spec.containers[daprd].image: ghcr.io/dapr/daprd:1.18.3
      spec.containers[daprd].securityContext: {"allowPrivilegeEscalation":false,"readOnlyRootFilesystem":true,"runAsNonRoot":true}
      assumption: the Dapr injector is assumed to be version 1.18.3; state yours with --producer dapr=VERSION
      assumption: whoever creates this pod is assumed to be a cluster admin or among Dapr's allowedServiceAccounts; for anyone else Dapr adds nothing
  fixes:
  - container: daprd
    resources: {requests: {cpu: 50m}, limits: {memory: 256Mi}}
    want: |
      set metadata.annotations["dapr.io/sidecar-memory-limit"]: 256Mi
      set metadata.annotations["dapr.io/sidecar-cpu-request"]: 50m

- name: one malformed value drops all four
  versions: {dapr: 1.18.3}
  objects: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: "1"}]
      annotations:
        dapr.io/enabled: "true"
        dapr.io/sidecar-cpu-request: "50m"
        dapr.io/sidecar-cpu-limit: "half"
    spec:
      containers: [{name: web, image: "web:1"}]
  want: |
    pod default/web, 1 to 1
      regular web
      regular daprd by dapr
        annotation metadata.annotations["dapr.io/sidecar-cpu-limit"]: with sidecar-memory-limit, sidecar-cpu-request, sidecar-memory-request
      warning: Dapr gives daprd no resources at all, because annotation dapr.io/sidecar-cpu-limit is not a quantity
  fixes:
  - container: daprd
    resources: {requests: {cpu: 50m}}
    want: |
      delete metadata.annotations["dapr.io/sidecar-cpu-limit"]
  - container: daprd
    resources: {requests: {cpu: 50m}, limits: {cpu: 500m}}
    want: |
      set metadata.annotations["dapr.io/sidecar-cpu-limit"]: 500m

- name: the injector's own settings
  objects: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: dapr-sidecar-injector, namespace: dapr-system, labels: {}}
    spec:
      template:
        spec:
          containers:
          - name: injector
            image: ghcr.io/dapr/injector:1.18.3
            env:
            - {name: SIDECAR_IMAGE, value: "example.com/daprd:1.18.3"}
            - {name: SIDECAR_DROP_ALL_CAPABILITIES, value: "true"}
            - {name: SIDECAR_RUN_AS_USER, value: "9"}
            - {name: NATIVE_SIDECAR_ENABLED, value: "true"}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: "1"}]
      annotations:
        dapr.io/enabled: "true"
        dapr.io/sidecar-memory-limit: "256Mi"
    spec:
      containers: [{name: web, image: "web:1"}]
  show:
  - spec.initContainers[daprd].image
  - spec.initContainers[daprd].securityContext.capabilities
  - spec.initContainers[daprd].securityContext.runAsUser
  want: |
    pod default/web, 1 to 1
      sidecar daprd by dapr: limits.memory=256Mi
        annotation metadata.annotations["dapr.io/sidecar-cpu-limit"]: with sidecar-memory-limit, sidecar-cpu-request, sidecar-memory-request
      regular web
      spec.initContainers[daprd].image: example.com/daprd:1.18.3
      spec.initContainers[daprd].securityContext.capabilities: {"drop":["ALL"]}
      spec.initContainers[daprd].securityContext.runAsUser: 9

- name: a generated name is no app ID
  versions: {dapr: 1.18.3}
  objects: |
    apiVersion: v1
    kind: Pod
    metadata:
      generateName: web-
      ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: "1"}]
      annotations:
        dapr.io/enabled: "true"
    spec:
      containers: [{name: web, image: "web:1"}]
  want: |
    pod default/, 1 to 1
      regular web
      regular daprd by dapr
        annotation metadata.annotations["dapr.io/sidecar-cpu-limit"]: with sidecar-memory-limit, sidecar-cpu-request, sidecar-memory-request
      error: admission webhook "sidecar-injector.dapr.io" denied the request: value for the dapr.io/app-id annotation is empty

- name: opting out
  versions: {dapr: 1.18.3}
  objects: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      annotations:
        dapr.io/enabled: "false"
    spec:
      containers: [{name: web, image: "web:1"}]
  want: |
    pod default/web, 1 to 1
      regular web
