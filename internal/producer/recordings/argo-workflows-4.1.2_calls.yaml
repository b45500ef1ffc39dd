---
apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata: {name: lib, namespace: shop}
spec:
  entrypoint: t
  templates:
  - container:
      command: [run]
      image: x:1
      resources:
        limits: {memory: 80Mi}
        requests: {cpu: 20m, memory: 40Mi}
    name: t
  tolerations:
  - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata: {name: a, namespace: shop}
spec:
  podMetadata:
    labels: {a: b}
  podPriorityClassName: low
  workflowTemplateRef: {name: lib}
---
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata: {name: b, namespace: shop}
spec:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: zone
            operator: In
            values: [a]
  entrypoint: d
  templates:
  - dag:
      tasks:
      - name: one
        templateRef: {name: lib, template: t}
      - {name: two, template: set}
      - {name: three, template: res}
    name: d
  - containerSet:
      containers:
      - command: [x]
        image: x:1
        name: one
        resources:
          limits: {cpu: '1', memory: 600Mi}
          requests: {cpu: 250m, memory: 300Mi}
      - command: [x]
        image: x:1
        name: main
    name: set
  - name: res
    resource: {action: get, manifest: '{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}'}
---
apiVersion: argoproj.io/v1alpha1
kind: CronWorkflow
metadata: {name: c, namespace: shop}
spec:
  schedules: [0 * * * *]
  workflowSpec:
    entrypoint: t
    hostNetwork: true
    templateDefaults:
      container:
        image: d:1
        resources:
          limits: {memory: 80Mi}
          requests: {cpu: 20m, memory: 40Mi}
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
    templates:
    - container:
        command: [run]
        image: x:1
        resources:
          requests: {cpu: '1'}
        volumeMounts:
        - {mountPath: /x, name: h}
      name: t
      podSpecPatch: '{"containers":[{"name":"main","resources":{"limits":{"cpu":"3"}}}]}'
    volumes:
    - hostPath: {path: /x}
      name: h
    - hostPath: {path: /y}
      name: unused
---
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata: {name: inherit, namespace: shop}
spec:
  entrypoint: s
  templates:
  - affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchExpressions:
            - key: zone
              operator: In
              values: [a]
    name: s
    nodeSelector: {pool: data}
    steps:
    - - {name: one, template: t}
      - inline:
          container:
            command: [x]
            image: inline:1
            securityContext: {privileged: true}
        name: two
    tolerations:
    - {effect: NoSchedule, key: pool, operator: Equal, value: data}
  - container:
      command: [run]
      image: x:1
    name: t
---
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  annotations: {workflows.argoproj.io/scheduled-time: '2026-12-31T04:30:18Z'}
  labels: {workflows.argoproj.io/cron-workflow: c}
  name: c-1
  namespace: shop
  ownerReferences:
  - {apiVersion: argoproj.io/v1alpha1, kind: CronWorkflow, name: c}
spec:
  arguments: {}
  entrypoint: t
  hostNetwork: true
  templateDefaults:
    container:
      image: d:1
      name: ''
      resources:
        limits: {memory: 80Mi}
        requests: {cpu: 20m, memory: 40Mi}
    inputs: {}
    metadata: {}
    outputs: {}
    tolerations:
    - {effect: NoSchedule, key: pool, operator: Equal, value: data}
  templates:
  - container:
      command: [run]
      image: x:1
      name: ''
      resources:
        requests: {cpu: '1'}
      volumeMounts:
      - {mountPath: /x, name: h}
    inputs: {}
    metadata: {}
    name: t
    outputs: {}
    podSpecPatch: '{"containers":[{"name":"main","resources":{"limits":{"cpu":"3"}}}]}'
  volumes:
  - hostPath: {path: /x}
    name: h
  - hostPath: {path: /y}
    name: unused
---
apiVersion: v1
kind: Pod
metadata:
  labels: {a: b, workflows.argoproj.io/completed: 'false', workflows.argoproj.io/workflow: a}
  name: a
  namespace: shop
  ownerReferences:
  - {apiVersion: argoproj.io/v1alpha1, kind: Workflow, name: a}
spec:
  containers:
  - {image: 'quay.io/argoproj/argoexec:v4.1.2', name: wait}
  - image: x:1
    name: main
    resources:
      limits: {memory: 80Mi}
      requests: {cpu: 20m, memory: 40Mi}
  initContainers:
  - {image: 'quay.io/argoproj/argoexec:v4.1.2', name: init}
  priorityClassName: low
  tolerations:
  - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {workflows.argoproj.io/completed: 'false', workflows.argoproj.io/workflow: b}
  name: b-res-3006574431
  namespace: shop
  ownerReferences:
  - {apiVersion: argoproj.io/v1alpha1, kind: Workflow, name: b}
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
  - image: quay.io/argoproj/argoexec:v4.1.2
    name: main
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
      privileged: false
      readOnlyRootFilesystem: true
      runAsNonRoot: true
      runAsUser: 8737
      seccompProfile: {type: RuntimeDefault}
  initContainers:
  - image: quay.io/argoproj/argoexec:v4.1.2
    name: init
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
      privileged: false
      runAsNonRoot: true
      runAsUser: 8737
      seccompProfile: {type: RuntimeDefault}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {workflows.argoproj.io/completed: 'false', workflows.argoproj.io/workflow: b}
  name: b-set-4253319893
  namespace: shop
  ownerReferences:
  - {apiVersion: argoproj.io/v1alpha1, kind: Workflow, name: b}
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
  - {image: 'quay.io/argoproj/argoexec:v4.1.2', name: wait}
  - image: x:1
    name: one
    resources:
      limits: {cpu: '1', memory: 600Mi}
      requests: {cpu: 250m, memory: 300Mi}
  - {image: 'x:1', name: main}
  initContainers:
  - {image: 'quay.io/argoproj/argoexec:v4.1.2', name: init}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {workflows.argoproj.io/completed: 'false', workflows.argoproj.io/workflow: b}
  name: b-t-2798908347
  namespace: shop
  ownerReferences:
  - {apiVersion: argoproj.io/v1alpha1, kind: Workflow, name: b}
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
  - {image: 'quay.io/argoproj/argoexec:v4.1.2', name: wait}
  - image: x:1
    name: main
    resources:
      limits: {memory: 80Mi}
      requests: {cpu: 20m, memory: 40Mi}
  initContainers:
  - {image: 'quay.io/argoproj/argoexec:v4.1.2', name: init}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {workflows.argoproj.io/completed: 'false', workflows.argoproj.io/workflow: inherit}
  name: inherit-1359284950
  namespace: shop
  ownerReferences:
  - {apiVersion: argoproj.io/v1alpha1, kind: Workflow, name: inherit}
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
  - {image: 'quay.io/argoproj/argoexec:v4.1.2', name: wait}
  - image: inline:1
    name: main
    securityContext: {privileged: true}
  initContainers:
  - {image: 'quay.io/argoproj/argoexec:v4.1.2', name: init}
  nodeSelector: {pool: data}
  tolerations:
  - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {workflows.argoproj.io/completed: 'false', workflows.argoproj.io/workflow: inherit}
  name: inherit-t-3583975520
  namespace: shop
  ownerReferences:
  - {apiVersion: argoproj.io/v1alpha1, kind: Workflow, name: inherit}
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
  - {image: 'quay.io/argoproj/argoexec:v4.1.2', name: wait}
  - {image: 'x:1', name: main}
  initContainers:
  - {image: 'quay.io/argoproj/argoexec:v4.1.2', name: init}
  nodeSelector: {pool: data}
  tolerations:
  - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {workflows.argoproj.io/completed: 'false', workflows.argoproj.io/workflow: c-1}
  name: c-1
  namespace: shop
  ownerReferences:
  - {apiVersion: argoproj.io/v1alpha1, kind: Workflow, name: c-1}
spec:
  containers:
  - {image: 'quay.io/argoproj/argoexec:v4.1.2', name: wait}
  - image: x:1
    name: main
    resources:
      limits: {cpu: '3', memory: 80Mi}
      requests: {cpu: '1', memory: 40Mi}
  hostNetwork: true
  initContainers:
  - {image: 'quay.io/argoproj/argoexec:v4.1.2', name: init}
  tolerations:
  - {effect: NoSchedule, key: pool, operator: Equal, value: data}
  volumes:
  - hostPath: {path: /x}
    name: h
