---
apiVersion: v1
data: {executor: '{image: ''registry.example/argoexec:4'', resources: {requests: {cpu: 10m, memory: 64Mi}}}', mainContainer: '{resources: {requests: {cpu:
    50m}, limits: {memory: 256Mi}}}'}
kind: ConfigMap
metadata: {name: workflow-controller-configmap, namespace: argo}
---
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata: {name: bare, namespace: shop}
spec:
  entrypoint: job
  templates:
  - container:
      command: [run]
      image: registry.example/job:1
    name: job
---
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata: {name: sized, namespace: shop}
spec:
  entrypoint: job
  podSpecPatch: 'containers: [{name: wait, resources: {limits: {memory: 128Mi}}}]'
  templates:
  - name: job
    script:
      command: [sh]
      image: registry.example/job:1
      resources:
        limits: {cpu: '1', memory: 600Mi}
        requests: {cpu: 250m, memory: 300Mi}
      source: run
---
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata: {name: placed, namespace: shop}
spec:
  entrypoint: all
  nodeSelector: {pool: data}
  securityContext:
    fsGroup: 1234
    runAsNonRoot: true
    runAsUser: 1234
    seccompProfile: {type: RuntimeDefault}
  templates:
  - name: all
    steps:
    - - {name: job, template: job}
      - {name: apply, template: apply}
  - container:
      command: [run]
      image: registry.example/job:1
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop: [ALL]
    initContainers:
    - command: [fetch]
      image: registry.example/fetch:1
      name: fetch
    name: job
    nodeSelector: {disk: ssd}
    sidecars:
    - command: [db]
      image: registry.example/db:1
      name: db
      resources:
        limits: {memory: 80Mi}
        requests: {cpu: 20m, memory: 40Mi}
  - name: apply
    resource: {action: get, manifest: '{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}'}
  tolerations:
  - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {workflows.argoproj.io/completed: 'false', workflows.argoproj.io/workflow: bare}
  name: bare
  namespace: shop
  ownerReferences:
  - {apiVersion: argoproj.io/v1alpha1, kind: Workflow, name: bare}
spec:
  containers:
  - image: registry.example/argoexec:4
    name: wait
    resources:
      requests: {cpu: 10m, memory: 64Mi}
  - image: registry.example/job:1
    name: main
    resources:
      limits: {memory: 256Mi}
      requests: {cpu: 50m}
  initContainers:
  - image: registry.example/argoexec:4
    name: init
    resources:
      requests: {cpu: 10m, memory: 64Mi}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {workflows.argoproj.io/completed: 'false', workflows.argoproj.io/workflow: sized}
  name: sized
  namespace: shop
  ownerReferences:
  - {apiVersion: argoproj.io/v1alpha1, kind: Workflow, name: sized}
spec:
  containers:
  - image: registry.example/argoexec:4
    name: wait
    resources:
      limits: {memory: 128Mi}
      requests: {cpu: 10m, memory: 64Mi}
  - image: registry.example/job:1
    name: main
    resources:
      limits: {cpu: '1', memory: 600Mi}
      requests: {cpu: 250m, memory: 300Mi}
  initContainers:
  - image: registry.example/argoexec:4
    name: init
    resources:
      requests: {cpu: 10m, memory: 64Mi}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {workflows.argoproj.io/completed: 'false', workflows.argoproj.io/workflow: placed}
  name: placed-apply-75137880
  namespace: shop
  ownerReferences:
  - {apiVersion: argoproj.io/v1alpha1, kind: Workflow, name: placed}
spec:
  containers:
  - image: registry.example/argoexec:4
    name: main
    resources:
      limits: {memory: 256Mi}
      requests: {cpu: 10m, memory: 64Mi}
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
  - image: registry.example/argoexec:4
    name: init
    resources:
      requests: {cpu: 10m, memory: 64Mi}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
      privileged: false
      runAsNonRoot: true
      runAsUser: 8737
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
  labels: {workflows.argoproj.io/completed: 'false', workflows.argoproj.io/workflow: placed}
  name: placed-job-1315226103
  namespace: shop
  ownerReferences:
  - {apiVersion: argoproj.io/v1alpha1, kind: Workflow, name: placed}
spec:
  containers:
  - image: registry.example/argoexec:4
    name: wait
    resources:
      requests: {cpu: 10m, memory: 64Mi}
  - image: registry.example/job:1
    name: main
    resources:
      limits: {memory: 256Mi}
      requests: {cpu: 50m}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
  - image: registry.example/db:1
    name: db
    resources:
      limits: {memory: 80Mi}
      requests: {cpu: 20m, memory: 40Mi}
  initContainers:
  - image: registry.example/argoexec:4
    name: init
    resources:
      requests: {cpu: 10m, memory: 64Mi}
  - {image: 'registry.example/fetch:1', name: fetch}
  nodeSelector: {disk: ssd}
  securityContext:
    fsGroup: 1234
    runAsNonRoot: true
    runAsUser: 1234
    seccompProfile: {type: RuntimeDefault}
  tolerations:
  - {effect: NoSchedule, key: pool, operator: Equal, value: data}
