---
apiVersion: actions.github.com/v1alpha1
kind: AutoscalingRunnerSet
metadata:
  labels: {app.kubernetes.io/version: 0.14.2}
  name: bare
  namespace: arc
spec:
  githubConfigSecret: token
  githubConfigUrl: https://git.example/shop
  template:
    spec:
      containers:
      - {image: 'registry.example/runner:1', name: runner}
---
apiVersion: actions.github.com/v1alpha1
kind: AutoscalingRunnerSet
metadata:
  labels: {app.kubernetes.io/version: 0.14.2}
  name: misordered
  namespace: arc
spec:
  githubConfigSecret: token
  githubConfigUrl: https://git.example/shop
  listenerTemplate:
    spec:
      containers:
      - {image: 'registry.example/logs:1', name: logs}
      - name: listener
        resources:
          limits: {cpu: 40m, memory: 48Mi}
          requests: {cpu: 20m, memory: 32Mi}
  template:
    spec:
      containers:
      - {image: 'registry.example/runner:1', name: runner}
---
apiVersion: actions.github.com/v1alpha1
kind: AutoscalingRunnerSet
metadata:
  labels: {app.kubernetes.io/version: 0.14.2}
  name: placed
  namespace: arc
spec:
  githubConfigSecret: token
  githubConfigUrl: https://git.example/enterprises/shop
  listenerTemplate:
    metadata:
      labels: {tier: gold}
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: tier
                operator: In
                values: [gold]
      containers:
      - name: listener
        resources:
          limits: {memory: 900Mi}
          requests: {cpu: 300m, memory: 600Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
      - image: registry.example/logs:1
        name: logs
        resources:
          limits: {cpu: 40m, memory: 48Mi}
          requests: {cpu: 20m, memory: 32Mi}
      initContainers:
      - {image: 'registry.example/shell:1', name: wait}
      nodeSelector: {disk: ssd}
      priorityClassName: urgent
      securityContext:
        runAsNonRoot: true
        runAsUser: 1234
        seccompProfile: {type: RuntimeDefault}
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
  template:
    spec:
      containers:
      - image: registry.example/runner:3
        name: runner
        resources:
          limits: {memory: 900Mi}
          requests: {cpu: 300m, memory: 600Mi}
      initContainers:
      - image: registry.example/dind:1
        name: dind
        restartPolicy: Always
        securityContext: {privileged: true}
      securityContext:
        runAsNonRoot: true
        runAsUser: 1234
        seccompProfile: {type: RuntimeDefault}
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: actions.github.com/v1alpha1
kind: AutoscalingRunnerSet
metadata:
  labels: {app.kubernetes.io/version: 0.14.2, team: pay}
  name: sized
  namespace: arc
spec:
  githubConfigSecret: token
  githubConfigUrl: https://git.example/shop/web
  listenerTemplate:
    spec:
      containers:
      - name: listener
        resources:
          limits: {cpu: 40m, memory: 48Mi}
          requests: {cpu: 20m, memory: 32Mi}
  maxRunners: 5
  minRunners: 2
  template:
    spec:
      containers:
      - image: registry.example/runner:2
        name: runner
        resources:
          limits: {cpu: '2', memory: 4Gi}
          requests: {cpu: 750m, memory: 3Gi}
---
apiVersion: actions.github.com/v1alpha1
kind: EphemeralRunnerSet
metadata:
  name: bare-6zmc8
  namespace: arc
  ownerReferences:
  - {apiVersion: actions.github.com/v1alpha1, kind: AutoscalingRunnerSet, name: bare}
---
apiVersion: actions.github.com/v1alpha1
kind: EphemeralRunnerSet
metadata:
  name: misordered-gh6k2
  namespace: arc
  ownerReferences:
  - {apiVersion: actions.github.com/v1alpha1, kind: AutoscalingRunnerSet, name: misordered}
---
apiVersion: actions.github.com/v1alpha1
kind: EphemeralRunnerSet
metadata:
  name: placed-4vwsk
  namespace: arc
  ownerReferences:
  - {apiVersion: actions.github.com/v1alpha1, kind: AutoscalingRunnerSet, name: placed}
---
apiVersion: actions.github.com/v1alpha1
kind: EphemeralRunnerSet
metadata:
  name: sized-stfpx
  namespace: arc
  ownerReferences:
  - {apiVersion: actions.github.com/v1alpha1, kind: AutoscalingRunnerSet, name: sized}
---
apiVersion: actions.github.com/v1alpha1
kind: EphemeralRunner
metadata:
  name: bare-6zmc8-runner-q8rg9
  namespace: arc
  ownerReferences:
  - {apiVersion: actions.github.com/v1alpha1, kind: EphemeralRunnerSet, name: bare-6zmc8}
---
apiVersion: actions.github.com/v1alpha1
kind: EphemeralRunner
metadata:
  name: misordered-gh6k2-runner-mf7qw
  namespace: arc
  ownerReferences:
  - {apiVersion: actions.github.com/v1alpha1, kind: EphemeralRunnerSet, name: misordered-gh6k2}
---
apiVersion: actions.github.com/v1alpha1
kind: EphemeralRunner
metadata:
  name: placed-4vwsk-runner-gjq9f
  namespace: arc
  ownerReferences:
  - {apiVersion: actions.github.com/v1alpha1, kind: EphemeralRunnerSet, name: placed-4vwsk}
---
apiVersion: actions.github.com/v1alpha1
kind: EphemeralRunner
metadata:
  name: sized-stfpx-runner-rp46f
  namespace: arc
  ownerReferences:
  - {apiVersion: actions.github.com/v1alpha1, kind: EphemeralRunnerSet, name: sized-stfpx}
---
apiVersion: actions.github.com/v1alpha1
kind: EphemeralRunner
metadata:
  name: sized-stfpx-runner-sc5km
  namespace: arc
  ownerReferences:
  - {apiVersion: actions.github.com/v1alpha1, kind: EphemeralRunnerSet, name: sized-stfpx}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {actions-ephemeral-runner: 'True', actions.github.com/organization: shop, actions.github.com/scale-set-name: bare, actions.github.com/scale-set-namespace: arc,
    app.kubernetes.io/component: runner, app.kubernetes.io/part-of: gha-runner-scale-set, app.kubernetes.io/version: 0.14.2, pod-template-hash: 577644cf58}
  name: bare-6zmc8-runner-q8rg9
  namespace: arc
  ownerReferences:
  - {apiVersion: actions.github.com/v1alpha1, kind: EphemeralRunner, name: bare-6zmc8-runner-q8rg9}
spec:
  containers:
  - {image: 'registry.example/runner:1', name: runner}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {actions-ephemeral-runner: 'True', actions.github.com/organization: shop, actions.github.com/scale-set-name: misordered, actions.github.com/scale-set-namespace: arc,
    app.kubernetes.io/component: runner, app.kubernetes.io/part-of: gha-runner-scale-set, app.kubernetes.io/version: 0.14.2, pod-template-hash: 577644cf58}
  name: misordered-gh6k2-runner-mf7qw
  namespace: arc
  ownerReferences:
  - {apiVersion: actions.github.com/v1alpha1, kind: EphemeralRunner, name: misordered-gh6k2-runner-mf7qw}
spec:
  containers:
  - {image: 'registry.example/runner:1', name: runner}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {actions-ephemeral-runner: 'True', actions.github.com/enterprise: shop, actions.github.com/scale-set-name: placed, actions.github.com/scale-set-namespace: arc,
    app.kubernetes.io/component: runner, app.kubernetes.io/part-of: gha-runner-scale-set, app.kubernetes.io/version: 0.14.2, pod-template-hash: 577644cf58}
  name: placed-4vwsk-runner-gjq9f
  namespace: arc
  ownerReferences:
  - {apiVersion: actions.github.com/v1alpha1, kind: EphemeralRunner, name: placed-4vwsk-runner-gjq9f}
spec:
  containers:
  - image: registry.example/runner:3
    name: runner
    resources:
      limits: {memory: 900Mi}
      requests: {cpu: 300m, memory: 600Mi}
  initContainers:
  - image: registry.example/dind:1
    name: dind
    restartPolicy: Always
    securityContext: {privileged: true}
  securityContext:
    runAsNonRoot: true
    runAsUser: 1234
    seccompProfile: {type: RuntimeDefault}
  tolerations:
  - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {actions-ephemeral-runner: 'True', actions.github.com/organization: shop, actions.github.com/repository: web, actions.github.com/scale-set-name: sized,
    actions.github.com/scale-set-namespace: arc, app.kubernetes.io/component: runner, app.kubernetes.io/part-of: gha-runner-scale-set, app.kubernetes.io/version: 0.14.2,
    pod-template-hash: 577644cf58, team: pay}
  name: sized-stfpx-runner-rp46f
  namespace: arc
  ownerReferences:
  - {apiVersion: actions.github.com/v1alpha1, kind: EphemeralRunner, name: sized-stfpx-runner-rp46f}
spec:
  containers:
  - image: registry.example/runner:2
    name: runner
    resources:
      limits: {cpu: '2', memory: 4Gi}
      requests: {cpu: 750m, memory: 3Gi}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {actions-ephemeral-runner: 'True', actions.github.com/organization: shop, actions.github.com/repository: web, actions.github.com/scale-set-name: sized,
    actions.github.com/scale-set-namespace: arc, app.kubernetes.io/component: runner, app.kubernetes.io/part-of: gha-runner-scale-set, app.kubernetes.io/version: 0.14.2,
    pod-template-hash: 577644cf58, team: pay}
  name: sized-stfpx-runner-sc5km
  namespace: arc
  ownerReferences:
  - {apiVersion: actions.github.com/v1alpha1, kind: EphemeralRunner, name: sized-stfpx-runner-sc5km}
spec:
  containers:
  - image: registry.example/runner:2
    name: runner
    resources:
      limits: {cpu: '2', memory: 4Gi}
      requests: {cpu: 750m, memory: 3Gi}
---
apiVersion: actions.github.com/v1alpha1
kind: AutoscalingListener
metadata: {name: bare-b88765bc-listener, namespace: arc-systems}
---
apiVersion: actions.github.com/v1alpha1
kind: AutoscalingListener
metadata: {name: misordered-b88765bc-listener, namespace: arc-systems}
---
apiVersion: actions.github.com/v1alpha1
kind: AutoscalingListener
metadata: {name: placed-77bd44b5-listener, namespace: arc-systems}
---
apiVersion: actions.github.com/v1alpha1
kind: AutoscalingListener
metadata: {name: sized-bb8b45fb-listener, namespace: arc-systems}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {actions.github.com/organization: shop, actions.github.com/scale-set-name: bare, actions.github.com/scale-set-namespace: arc, app.kubernetes.io/component: runner-scale-set-listener,
    app.kubernetes.io/part-of: gha-runner-scale-set, app.kubernetes.io/version: 0.14.2}
  name: bare-b88765bc-listener
  namespace: arc-systems
  ownerReferences:
  - {apiVersion: actions.github.com/v1alpha1, kind: AutoscalingListener, name: bare-b88765bc-listener}
spec:
  containers:
  - {image: 'ghcr.io/actions/gha-runner-scale-set-controller:0.14.2', name: listener}
  nodeSelector: {kubernetes.io/os: linux}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {actions.github.com/organization: shop, actions.github.com/scale-set-name: misordered, actions.github.com/scale-set-namespace: arc, app.kubernetes.io/component: runner-scale-set-listener,
    app.kubernetes.io/part-of: gha-runner-scale-set, app.kubernetes.io/version: 0.14.2}
  name: misordered-b88765bc-listener
  namespace: arc-systems
  ownerReferences:
  - {apiVersion: actions.github.com/v1alpha1, kind: AutoscalingListener, name: misordered-b88765bc-listener}
spec:
  containers:
  - {image: 'ghcr.io/actions/gha-runner-scale-set-controller:0.14.2', name: listener}
  - {image: 'registry.example/logs:1', name: logs}
  nodeSelector: {kubernetes.io/os: linux}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {actions.github.com/enterprise: shop, actions.github.com/scale-set-name: placed, actions.github.com/scale-set-namespace: arc, app.kubernetes.io/component: runner-scale-set-listener,
    app.kubernetes.io/part-of: gha-runner-scale-set, app.kubernetes.io/version: 0.14.2, tier: gold}
  name: placed-77bd44b5-listener
  namespace: arc-systems
  ownerReferences:
  - {apiVersion: actions.github.com/v1alpha1, kind: AutoscalingListener, name: placed-77bd44b5-listener}
spec:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: tier
            operator: In
            values: [gold]
  containers:
  - image: ghcr.io/actions/gha-runner-scale-set-controller:0.14.2
    name: listener
    resources:
      limits: {memory: 900Mi}
      requests: {cpu: 300m, memory: 600Mi}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
  - image: registry.example/logs:1
    name: logs
    resources:
      limits: {cpu: 40m, memory: 48Mi}
      requests: {cpu: 20m, memory: 32Mi}
  initContainers:
  - {image: 'registry.example/shell:1', name: wait}
  nodeSelector: {disk: ssd}
  priorityClassName: urgent
  securityContext:
    runAsNonRoot: true
    runAsUser: 1234
    seccompProfile: {type: RuntimeDefault}
  tolerations:
  - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {actions.github.com/organization: shop, actions.github.com/repository: web, actions.github.com/scale-set-name: sized, actions.github.com/scale-set-namespace: arc,
    app.kubernetes.io/component: runner-scale-set-listener, app.kubernetes.io/part-of: gha-runner-scale-set, app.kubernetes.io/version: 0.14.2, team: pay}
  name: sized-bb8b45fb-listener
  namespace: arc-systems
  ownerReferences:
  - {apiVersion: actions.github.com/v1alpha1, kind: AutoscalingListener, name: sized-bb8b45fb-listener}
spec:
  containers:
  - image: ghcr.io/actions/gha-runner-scale-set-controller:0.14.2
    name: listener
    resources:
      limits: {cpu: 40m, memory: 48Mi}
      requests: {cpu: 20m, memory: 32Mi}
  nodeSelector: {kubernetes.io/os: linux}
