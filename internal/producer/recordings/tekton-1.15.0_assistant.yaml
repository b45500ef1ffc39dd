---
apiVersion: tekton.dev/v1
kind: PipelineRun
metadata: {name: b, namespace: shop}
spec:
  pipelineSpec:
    tasks:
    - name: one
      taskSpec:
        steps:
        - command: [x]
          image: x:1
          name: a
        workspaces:
        - {name: w}
      workspaces:
      - {name: w}
    workspaces:
    - {name: w}
  taskRunTemplate:
    podTemplate:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: zone
                operator: In
                values: [a]
      nodeSelector: {pool: data}
      priorityClassName: low
      securityContext:
        fsGroup: 1234
        runAsNonRoot: true
        runAsUser: 1234
        seccompProfile: {type: RuntimeDefault}
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
  workspaces:
  - name: w
    persistentVolumeClaim: {claimName: data}
---
apiVersion: tekton.dev/v1
kind: TaskRun
metadata:
  annotations: {pipeline.tekton.dev/affinity-assistant: affinity-assistant-3b45022ab3}
  labels: {app.kubernetes.io/managed-by: tekton-pipelines, tekton.dev/memberOf: tasks, tekton.dev/pipeline: b, tekton.dev/pipelineRun: b, tekton.dev/pipelineRunUID: 4610ee3e14df9240b9272c6ff0f8f2ce,
    tekton.dev/pipelineTask: one}
  name: b-one
  namespace: shop
  ownerReferences:
  - {apiVersion: tekton.dev/v1, kind: PipelineRun, name: b}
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
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
        - podAffinityTerm:
            labelSelector:
              matchLabels: {app.kubernetes.io/component: affinity-assistant}
            topologyKey: kubernetes.io/hostname
          weight: 100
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
    - command: [x]
      computeResources: {}
      image: x:1
      name: a
    workspaces:
    - {name: w}
  timeout: 1h0m0s
  workspaces:
  - name: w
    persistentVolumeClaim: {claimName: data}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {app.kubernetes.io/managed-by: tekton-pipelines, tekton.dev/memberOf: tasks, tekton.dev/pipeline: b, tekton.dev/pipelineRun: b, tekton.dev/pipelineRunUID: 4610ee3e14df9240b9272c6ff0f8f2ce,
    tekton.dev/pipelineTask: one, tekton.dev/taskRun: b-one, tekton.dev/taskRunUID: ''}
  name: b-one-pod
  namespace: shop
  ownerReferences:
  - {apiVersion: tekton.dev/v1, kind: TaskRun, name: b-one}
spec:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: zone
            operator: In
            values: [a]
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels: {app.kubernetes.io/component: affinity-assistant, app.kubernetes.io/instance: affinity-assistant-3b45022ab3}
        topologyKey: kubernetes.io/hostname
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - podAffinityTerm:
          labelSelector:
            matchLabels: {app.kubernetes.io/component: affinity-assistant}
          topologyKey: kubernetes.io/hostname
        weight: 100
  containers:
  - {image: 'x:1', name: step-a}
  initContainers:
  - {image: 'ghcr.io/tektoncd/pipeline/entrypoint:v1.15.0', name: prepare}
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
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {app.kubernetes.io/component: affinity-assistant, app.kubernetes.io/instance: affinity-assistant-3b45022ab3, tekton.dev/pipeline: b, tekton.dev/pipelineRun: b}
  name: affinity-assistant-3b45022ab3
  namespace: shop
  ownerReferences:
  - {apiVersion: tekton.dev/v1, kind: PipelineRun, name: b}
spec:
  replicas: 1
  template:
    metadata:
      labels: {app.kubernetes.io/component: affinity-assistant, app.kubernetes.io/instance: affinity-assistant-3b45022ab3, tekton.dev/pipeline: b, tekton.dev/pipelineRun: b}
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: zone
                operator: In
                values: [a]
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - podAffinityTerm:
              labelSelector:
                matchLabels: {app.kubernetes.io/component: affinity-assistant}
              topologyKey: kubernetes.io/hostname
            weight: 100
      containers:
      - image: ghcr.io/tektoncd/pipeline/nop:v1.15.0
        name: affinity-assistant
        resources:
          limits: {cpu: 50m, memory: 100Mi}
          requests: {cpu: 50m, memory: 100Mi}
      nodeSelector: {pool: data}
      priorityClassName: low
      securityContext:
        fsGroup: 1234
        runAsNonRoot: true
        runAsUser: 1234
        seccompProfile: {type: RuntimeDefault}
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
