---
apiVersion: v1
data:
  pod.yaml: |
    metadata: {labels: {team: pay}}
    spec:
      securityContext: {runAsNonRoot: true, runAsUser: 1234, fsGroup: 1234, seccompProfile: {type: RuntimeDefault}}
      tolerations: [{key: pool, operator: Equal, value: data, effect: NoSchedule}]
      containers:
      - {name: $job, image: ignored, resources: {requests: {cpu: 250m, memory: 300Mi}, limits: {cpu: "1", memory: 600Mi}}, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}
      - {name: $postgres, resources: {requests: {cpu: 20m, memory: 40Mi}, limits: {memory: 80Mi}}}
      - {name: cache, image: "registry.example/cache:1", resources: {requests: {cpu: 20m, memory: 40Mi}, limits: {memory: 80Mi}}}
kind: ConfigMap
metadata: {name: hook, namespace: shop}
---
apiVersion: actions.github.com/v1alpha1
kind: AutoscalingRunnerSet
metadata: {name: bare, namespace: shop}
spec:
  template:
    spec:
      containers:
      - env:
        - {name: ACTIONS_RUNNER_CONTAINER_HOOKS, value: /home/runner/k8s/index.js}
        image: registry.example/runner:2
        name: runner
---
apiVersion: actions.github.com/v1alpha1
kind: AutoscalingRunnerSet
metadata: {name: sized, namespace: shop}
spec:
  template:
    spec:
      containers:
      - env:
        - {name: ACTIONS_RUNNER_CONTAINER_HOOKS, value: /home/runner/k8s/index.js}
        - {name: ACTIONS_RUNNER_CONTAINER_HOOK_TEMPLATE, value: /hook/pod.yaml}
        - {name: ACTIONS_RUNNER_USE_KUBE_SCHEDULER, value: 'true'}
        image: registry.example/runner:2
        name: runner
        volumeMounts:
        - {mountPath: /hook, name: hook}
      nodeSelector: {pool: data}
      volumes:
      - configMap: {name: hook}
        name: hook
---
apiVersion: actions.github.com/v1alpha1
kind: AutoscalingRunnerSet
metadata: {name: copied, namespace: shop}
spec:
  template:
    spec:
      containers:
      - env:
        - {name: ACTIONS_RUNNER_CONTAINER_HOOKS, value: /home/runner/k8s-novolume/index.js}
        image: registry.example/runner:2
        name: runner
      nodeSelector: {pool: data}
---
apiVersion: actions.github.com/v1alpha1
kind: AutoscalingRunnerSet
metadata: {name: placed, namespace: shop}
spec:
  template:
    spec:
      containers:
      - env:
        - {name: ACTIONS_RUNNER_CONTAINER_HOOKS, value: /home/runner/k8s-novolume/index.js}
        - {name: ACTIONS_RUNNER_CONTAINER_HOOK_TEMPLATE, value: /hook/pod.yaml}
        - {name: ACTIONS_RUNNER_IMAGE, value: 'registry.example/runner:2'}
        image: registry.example/runner:2
        name: runner
        volumeMounts:
        - {mountPath: /hook, name: hook}
      volumes:
      - configMap: {name: hook}
        name: hook
---
apiVersion: v1
kind: Pod
metadata:
  labels: {runner-pod: bare-runner}
  name: bare-runner-workflow
  namespace: shop
  ownerReferences:
  - {apiVersion: actions.github.com/v1alpha1, kind: AutoscalingRunnerSet, name: bare}
spec:
  containers:
  - {image: 'registry.example/build:1', name: job}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {runner-pod: sized-runner, team: pay}
  name: sized-runner-workflow
  namespace: shop
  ownerReferences:
  - {apiVersion: actions.github.com/v1alpha1, kind: AutoscalingRunnerSet, name: sized}
spec:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: kubernetes.io/hostname
            operator: In
            values: [node-1]
  containers:
  - image: registry.example/build:1
    name: job
    resources:
      limits: {cpu: '1', memory: 600Mi}
      requests: {cpu: 250m, memory: 300Mi}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
  - image: registry.example/cache:1
    name: cache
    resources:
      limits: {memory: 80Mi}
      requests: {cpu: 20m, memory: 40Mi}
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
  labels: {runner-pod: copied-runner}
  name: copied-runner-workflow
  namespace: shop
  ownerReferences:
  - {apiVersion: actions.github.com/v1alpha1, kind: AutoscalingRunnerSet, name: copied}
spec:
  containers:
  - {image: 'registry.example/build:1', name: job}
  initContainers:
  - image: ghcr.io/actions/actions-runner:latest
    name: fs-init
    securityContext: {runAsGroup: 1001, runAsUser: 1001}
  securityContext: {fsGroup: 1001}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {runner-pod: placed-runner, team: pay}
  name: placed-runner-workflow
  namespace: shop
  ownerReferences:
  - {apiVersion: actions.github.com/v1alpha1, kind: AutoscalingRunnerSet, name: placed}
spec:
  containers:
  - image: registry.example/build:1
    name: job
    resources:
      limits: {cpu: '1', memory: 600Mi}
      requests: {cpu: 250m, memory: 300Mi}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
  - image: registry.example/cache:1
    name: cache
    resources:
      limits: {memory: 80Mi}
      requests: {cpu: 20m, memory: 40Mi}
  initContainers:
  - image: registry.example/runner:2
    name: fs-init
    securityContext: {runAsGroup: 1001, runAsUser: 1001}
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
  labels: {actions.github.com/organization: shop, actions.github.com/scale-set-name: bare, actions.github.com/scale-set-namespace: shop, app.kubernetes.io/component: runner-scale-set-listener,
    app.kubernetes.io/part-of: gha-runner-scale-set, app.kubernetes.io/version: ''}
  name: bare-76d85c6f-listener
  namespace: arc-systems
  ownerReferences:
  - {apiVersion: actions.github.com/v1alpha1, kind: AutoscalingRunnerSet, name: bare}
spec:
  containers:
  - {image: 'ghcr.io/actions/gha-runner-scale-set-controller:0.14.2', name: listener}
  nodeSelector: {kubernetes.io/os: linux}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {actions.github.com/organization: shop, actions.github.com/scale-set-name: copied, actions.github.com/scale-set-namespace: shop, app.kubernetes.io/component: runner-scale-set-listener,
    app.kubernetes.io/part-of: gha-runner-scale-set, app.kubernetes.io/version: ''}
  name: copied-76d85c6f-listener
  namespace: arc-systems
  ownerReferences:
  - {apiVersion: actions.github.com/v1alpha1, kind: AutoscalingRunnerSet, name: copied}
spec:
  containers:
  - {image: 'ghcr.io/actions/gha-runner-scale-set-controller:0.14.2', name: listener}
  nodeSelector: {kubernetes.io/os: linux}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {actions.github.com/organization: shop, actions.github.com/scale-set-name: placed, actions.github.com/scale-set-namespace: shop, app.kubernetes.io/component: runner-scale-set-listener,
    app.kubernetes.io/part-of: gha-runner-scale-set, app.kubernetes.io/version: ''}
  name: placed-76d85c6f-listener
  namespace: arc-systems
  ownerReferences:
  - {apiVersion: actions.github.com/v1alpha1, kind: AutoscalingRunnerSet, name: placed}
spec:
  containers:
  - {image: 'ghcr.io/actions/gha-runner-scale-set-controller:0.14.2', name: listener}
  nodeSelector: {kubernetes.io/os: linux}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {actions.github.com/organization: shop, actions.github.com/scale-set-name: sized, actions.github.com/scale-set-namespace: shop, app.kubernetes.io/component: runner-scale-set-listener,
    app.kubernetes.io/part-of: gha-runner-scale-set, app.kubernetes.io/version: ''}
  name: sized-76d85c6f-listener
  namespace: arc-systems
  ownerReferences:
  - {apiVersion: actions.github.com/v1alpha1, kind: AutoscalingRunnerSet, name: sized}
spec:
  containers:
  - {image: 'ghcr.io/actions/gha-runner-scale-set-controller:0.14.2', name: listener}
  nodeSelector: {kubernetes.io/os: linux}
