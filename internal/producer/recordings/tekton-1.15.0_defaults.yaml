---
apiVersion: v1
data:
  default-container-resource-requirements: |
    default: {requests: {cpu: 11m}, limits: {memory: 1Gi}}
    prefix-step: {requests: {cpu: 12m}}
    place-scripts: {requests: {cpu: 13m}}
  default-pod-template: '{nodeSelector: {os: linux}, tolerations: [{key: ci, operator: Exists}], securityContext: {fsGroup: 5, runAsUser: 5}}'
kind: ConfigMap
metadata: {name: config-defaults, namespace: tekton-pipelines}
---
apiVersion: v1
data: {enable-api-fields: beta, set-security-context: 'true', set-security-context-read-only-root-filesystem: 'true'}
kind: ConfigMap
metadata: {name: feature-flags, namespace: tekton-pipelines}
---
apiVersion: tekton.dev/v1beta1
kind: StepAction
metadata: {name: act, namespace: shop}
spec:
  command: [x]
  image: act:1
  securityContext: {runAsUser: 9}
---
apiVersion: tekton.dev/v1
kind: TaskRun
metadata: {name: a, namespace: shop}
spec:
  podTemplate:
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchExpressions:
            - key: zone
              operator: In
              values: [a]
    hostNetwork: true
    nodeSelector: {pool: data}
    securityContext: {runAsUser: 6}
  sidecarSpecs:
  - computeResources:
      limits: {memory: 80Mi}
      requests: {cpu: 20m, memory: 40Mi}
    name: s
  stepSpecs:
  - computeResources:
      limits: {cpu: '2'}
    name: a
  taskSpec:
    sidecars:
    - image: x:1
      name: s
      script: run
      securityContext: {privileged: true}
    - {image: 'y:1'}
    steps:
    - computeResources:
        limits: {memory: 80Mi}
        requests: {cpu: 20m, memory: 40Mi}
      image: x:1
      name: a
      script: make
    - name: b
      ref: {name: act}
    - command: [x]
      image: x:1
      name: c
      workingDir: /workspace
    volumes:
    - hostPath: {path: /run/x}
      name: sock
---
apiVersion: tekton.dev/v1
kind: Pipeline
metadata: {name: p, namespace: shop}
spec:
  params:
  - {default: 'z:1', name: img}
  tasks:
  - name: one
    params:
    - {name: img, value: $(params.img)}
    taskSpec:
      params:
      - {name: img}
      steps:
      - command: [x]
        image: $(params.img)
        name: a
        workingDir: $(workspaces.w.path)
      workspaces:
      - {name: w}
    workspaces:
    - {name: w}
  workspaces:
  - {name: w}
---
apiVersion: tekton.dev/v1
kind: PipelineRun
metadata: {name: b, namespace: shop}
spec:
  pipelineRef: {name: p}
  taskRunSpecs:
  - computeResources:
      limits: {cpu: '1', memory: 600Mi}
      requests: {cpu: 250m, memory: 300Mi}
    metadata:
      labels: {a: b}
    pipelineTaskName: one
    podTemplate:
      securityContext: {runAsUser: 8}
  taskRunTemplate:
    podTemplate:
      securityContext:
        fsGroup: 1234
        runAsNonRoot: true
        runAsUser: 1234
        seccompProfile: {type: RuntimeDefault}
  workspaces:
  - emptyDir: {}
    name: w
---
apiVersion: tekton.dev/v1
kind: TaskRun
metadata:
  labels: {a: b, app.kubernetes.io/managed-by: tekton-pipelines, tekton.dev/memberOf: tasks, tekton.dev/pipeline: p, tekton.dev/pipelineRun: b, tekton.dev/pipelineRunUID: 4610ee3e14df9240b9272c6ff0f8f2ce,
    tekton.dev/pipelineTask: one}
  name: b-one
  namespace: shop
  ownerReferences:
  - {apiVersion: tekton.dev/v1, kind: PipelineRun, name: b}
spec:
  computeResources:
    limits: {cpu: '1', memory: 600Mi}
    requests: {cpu: 250m, memory: 300Mi}
  params:
  - {name: img, value: 'z:1'}
  podTemplate:
    nodeSelector: {os: linux}
    securityContext: {runAsUser: 8}
    tolerations:
    - {key: ci, operator: Exists}
  serviceAccountName: default
  taskSpec:
    params:
    - {name: img, type: string}
    steps:
    - command: [x]
      computeResources: {}
      image: z:1
      name: a
      workingDir: $(workspaces.w.path)
    workspaces:
    - {name: w}
  timeout: 1h0m0s
  workspaces:
  - emptyDir: {}
    name: w
---
apiVersion: v1
kind: Pod
metadata:
  labels: {app.kubernetes.io/managed-by: tekton-pipelines, tekton.dev/taskRun: a, tekton.dev/taskRunUID: b3bbe9ca1017c3a46551ac8a0f860cf8}
  name: a-pod
  namespace: shop
  ownerReferences:
  - {apiVersion: tekton.dev/v1, kind: TaskRun, name: a}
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
  - image: x:1
    name: step-a
    resources:
      limits: {cpu: '2', memory: 80Mi}
      requests: {cpu: 20m, memory: 40Mi}
  - image: act:1
    name: step-b
    resources:
      requests: {cpu: 12m}
    securityContext: {runAsUser: 9}
  - image: x:1
    name: step-c
    resources:
      requests: {cpu: 12m}
  - image: x:1
    name: sidecar-s
    resources:
      limits: {memory: 80Mi}
      requests: {cpu: 20m, memory: 40Mi}
    securityContext: {privileged: true}
  - image: y:1
    name: sidecar
    resources:
      limits: {memory: 1Gi}
      requests: {cpu: 11m}
  hostNetwork: true
  initContainers:
  - image: ghcr.io/tektoncd/pipeline/entrypoint:v1.15.0
    name: prepare
    resources:
      limits: {memory: 1Gi}
      requests: {cpu: 11m}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
      readOnlyRootFilesystem: true
      runAsNonRoot: true
      seccompProfile: {type: RuntimeDefault}
  - image: cgr.dev/chainguard/busybox
    name: place-scripts
    resources:
      requests: {cpu: 13m}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
      readOnlyRootFilesystem: true
      runAsNonRoot: true
      seccompProfile: {type: RuntimeDefault}
  nodeSelector: {pool: data}
  securityContext: {runAsUser: 6}
  tolerations:
  - {key: ci, operator: Exists}
  volumes:
  - hostPath: {path: /run/x}
    name: sock
---
apiVersion: v1
kind: Pod
metadata:
  labels: {a: b, app.kubernetes.io/managed-by: tekton-pipelines, tekton.dev/memberOf: tasks, tekton.dev/pipeline: p, tekton.dev/pipelineRun: b, tekton.dev/pipelineRunUID: 4610ee3e14df9240b9272c6ff0f8f2ce,
    tekton.dev/pipelineTask: one, tekton.dev/taskRun: b-one, tekton.dev/taskRunUID: ''}
  name: b-one-pod
  namespace: shop
  ownerReferences:
  - {apiVersion: tekton.dev/v1, kind: TaskRun, name: b-one}
spec:
  containers:
  - image: z:1
    name: step-a
    resources:
      limits: {cpu: '1', memory: 600Mi}
      requests: {cpu: 250m, memory: 300Mi}
  initContainers:
  - image: ghcr.io/tektoncd/pipeline/entrypoint:v1.15.0
    name: prepare
    resources:
      limits: {memory: 1Gi}
      requests: {cpu: 11m}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
      readOnlyRootFilesystem: true
      runAsNonRoot: true
      seccompProfile: {type: RuntimeDefault}
  - image: ghcr.io/tektoncd/pipeline/workingdirinit:v1.15.0
    name: working-dir-initializer
    resources:
      limits: {memory: 1Gi}
      requests: {cpu: 11m}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
      readOnlyRootFilesystem: true
      runAsNonRoot: true
      seccompProfile: {type: RuntimeDefault}
  nodeSelector: {os: linux}
  securityContext: {runAsUser: 8}
  tolerations:
  - {key: ci, operator: Exists}
