---
apiVersion: v1
data:
  default-container-resource-requirements: |
    prepare: {requests: {cpu: 10m, memory: 16Mi}}
    prefix-sidecar: {requests: {cpu: 15m}}
kind: ConfigMap
metadata: {name: config-defaults, namespace: tekton-pipelines}
---
apiVersion: v1
data: {set-security-context: 'true'}
kind: ConfigMap
metadata: {name: feature-flags, namespace: tekton-pipelines}
---
apiVersion: tekton.dev/v1
kind: TaskRun
metadata: {name: bare, namespace: shop}
spec:
  taskSpec:
    steps:
    - command: [make]
      image: registry.example/build:1
      name: build
---
apiVersion: tekton.dev/v1
kind: TaskRun
metadata: {name: sized, namespace: shop}
spec:
  computeResources:
    limits: {cpu: '1', memory: 600Mi}
    requests: {cpu: 250m, memory: 300Mi}
  taskSpec:
    steps:
    - {image: 'registry.example/build:1', name: build, script: make}
    - {image: 'registry.example/build:1', name: test, script: make test, workingDir: src}
---
apiVersion: tekton.dev/v1
kind: Task
metadata: {name: build, namespace: shop}
spec:
  sidecars:
  - {image: 'registry.example/db:1', name: db}
  stepTemplate:
    computeResources:
      limits: {memory: 80Mi}
      requests: {cpu: 20m, memory: 40Mi}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
  steps:
  - command: [make]
    computeResources:
      requests: {cpu: 500m}
    image: registry.example/build:1
    name: build
---
apiVersion: tekton.dev/v1
kind: PipelineRun
metadata: {name: placed, namespace: shop}
spec:
  pipelineSpec:
    tasks:
    - name: build
      taskRef: {name: build}
    - name: lint
      taskSpec:
        steps:
        - command: [lint]
          image: registry.example/lint:1
          name: lint
  taskRunSpecs:
  - pipelineTaskName: lint
    podTemplate: {priorityClassName: low}
  taskRunTemplate:
    podTemplate:
      nodeSelector: {pool: data}
      securityContext:
        fsGroup: 1234
        runAsNonRoot: true
        runAsUser: 1234
        seccompProfile: {type: RuntimeDefault}
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: tekton.dev/v1
kind: TaskRun
metadata:
  labels: {app.kubernetes.io/managed-by: tekton-pipelines, tekton.dev/memberOf: tasks, tekton.dev/pipeline: placed, tekton.dev/pipelineRun: placed, tekton.dev/pipelineRunUID: fc423806bace65039d82d93938de66f9,
    tekton.dev/pipelineTask: build}
  name: placed-build
  namespace: shop
  ownerReferences:
  - {apiVersion: tekton.dev/v1, kind: PipelineRun, name: placed}
spec:
  podTemplate:
    nodeSelector: {pool: data}
    securityContext:
      fsGroup: 1234
      runAsNonRoot: true
      runAsUser: 1234
      seccompProfile: {type: RuntimeDefault}
    tolerations:
    - {effect: NoSchedule, key: pool, operator: Equal, value: data}
  serviceAccountName: default
  taskRef: {kind: Task, name: build}
  timeout: 1h0m0s
---
apiVersion: tekton.dev/v1
kind: TaskRun
metadata:
  labels: {app.kubernetes.io/managed-by: tekton-pipelines, tekton.dev/memberOf: tasks, tekton.dev/pipeline: placed, tekton.dev/pipelineRun: placed, tekton.dev/pipelineRunUID: fc423806bace65039d82d93938de66f9,
    tekton.dev/pipelineTask: lint}
  name: placed-lint
  namespace: shop
  ownerReferences:
  - {apiVersion: tekton.dev/v1, kind: PipelineRun, name: placed}
spec:
  podTemplate:
    nodeSelector: {pool: data}
    priorityClassName: low
    securityContext:
      fsGroup: 1234
      runAsNonRoot: true
      runAsUser: 1234
      seccompProfile: {type: RuntimeDefault}
    tolerations:
    - {effect: NoSchedule, key: pool, operator: Equal, value: data}
  serviceAccountName: default
  taskSpec:
    steps:
    - command: [lint]
      computeResources: {}
      image: registry.example/lint:1
      name: lint
  timeout: 1h0m0s
---
apiVersion: v1
kind: Pod
metadata:
  labels: {app.kubernetes.io/managed-by: tekton-pipelines, tekton.dev/taskRun: bare, tekton.dev/taskRunUID: 397e44b71d1a67f33b332476d55c6a61}
  name: bare-pod
  namespace: shop
  ownerReferences:
  - {apiVersion: tekton.dev/v1, kind: TaskRun, name: bare}
spec:
  containers:
  - {image: 'registry.example/build:1', name: step-build}
  initContainers:
  - image: ghcr.io/tektoncd/pipeline/entrypoint:v1.15.0
    name: prepare
    resources:
      requests: {cpu: 10m, memory: 16Mi}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
      runAsNonRoot: true
      seccompProfile: {type: RuntimeDefault}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {app.kubernetes.io/managed-by: tekton-pipelines, tekton.dev/memberOf: tasks, tekton.dev/pipeline: placed, tekton.dev/pipelineRun: placed, tekton.dev/pipelineRunUID: fc423806bace65039d82d93938de66f9,
    tekton.dev/pipelineTask: build, tekton.dev/task: build, tekton.dev/taskRun: placed-build, tekton.dev/taskRunUID: ''}
  name: placed-build-pod
  namespace: shop
  ownerReferences:
  - {apiVersion: tekton.dev/v1, kind: TaskRun, name: placed-build}
spec:
  containers:
  - image: registry.example/build:1
    name: step-build
    resources:
      limits: {memory: 80Mi}
      requests: {cpu: 500m, memory: 40Mi}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
  - image: registry.example/db:1
    name: sidecar-db
    resources:
      requests: {cpu: 15m}
  initContainers:
  - image: ghcr.io/tektoncd/pipeline/entrypoint:v1.15.0
    name: prepare
    resources:
      requests: {cpu: 10m, memory: 16Mi}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
      runAsNonRoot: true
      seccompProfile: {type: RuntimeDefault}
  nodeSelector: {pool: data}
  securityContext:
    fsGroup: 1234
    runAsNonRoot: true
    runAsUser: 1234
    seccompProfile: {type: RuntimeDefault}
  tolerations:
  - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {app.kubernetes.io/managed-by: tekton-pipelines, tekton.dev/memberOf: tasks, tekton.dev/pipeline: placed, tekton.dev/pipelineRun: placed, tekton.dev/pipelineRunUID: fc423806bace65039d82d93938de66f9,
    tekton.dev/pipelineTask: lint, tekton.dev/taskRun: placed-lint, tekton.dev/taskRunUID: ''}
  name: placed-lint-pod
  namespace: shop
  ownerReferences:
  - {apiVersion: tekton.dev/v1, kind: TaskRun, name: placed-lint}
spec:
  containers:
  - {image: 'registry.example/lint:1', name: step-lint}
  initContainers:
  - image: ghcr.io/tektoncd/pipeline/entrypoint:v1.15.0
    name: prepare
    resources:
      requests: {cpu: 10m, memory: 16Mi}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
      runAsNonRoot: true
      seccompProfile: {type: RuntimeDefault}
  nodeSelector: {pool: data}
  priorityClassName: low
  securityContext:
    fsGroup: 1234
    runAsNonRoot: true
    runAsUser: 1234
    seccompProfile: {type: RuntimeDefault}
  tolerations:
  - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {app.kubernetes.io/managed-by: tekton-pipelines, tekton.dev/taskRun: sized, tekton.dev/taskRunUID: 1331649d56976936447768afe93103b4}
  name: sized-pod
  namespace: shop
  ownerReferences:
  - {apiVersion: tekton.dev/v1, kind: TaskRun, name: sized}
spec:
  containers:
  - image: registry.example/build:1
    name: step-build
    resources:
      limits: {cpu: '1', memory: 600Mi}
      requests: {cpu: 125m, memory: 150Mi}
  - image: registry.example/build:1
    name: step-test
    resources:
      limits: {cpu: '1', memory: 600Mi}
      requests: {cpu: 125m, memory: 150Mi}
  initContainers:
  - image: ghcr.io/tektoncd/pipeline/entrypoint:v1.15.0
    name: prepare
    resources:
      requests: {cpu: 10m, memory: 16Mi}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
      runAsNonRoot: true
      seccompProfile: {type: RuntimeDefault}
  - image: cgr.dev/chainguard/busybox
    name: place-scripts
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
      runAsNonRoot: true
      seccompProfile: {type: RuntimeDefault}
  - image: ghcr.io/tektoncd/pipeline/workingdirinit:v1.15.0
    name: working-dir-initializer
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
      runAsNonRoot: true
      seccompProfile: {type: RuntimeDefault}
