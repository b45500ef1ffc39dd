---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: bare, namespace: argo-rollouts}
spec:
  selector:
    matchLabels: {app: bare}
  strategy:
    canary: {}
  template:
    metadata:
      labels: {app: bare}
    spec:
      containers:
      - {image: 'registry.example/web:1', name: web}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: placed, namespace: argo-rollouts}
spec:
  replicas: 2
  selector:
    matchLabels: {app: placed}
  strategy:
    blueGreen:
      activeMetadata:
        labels: {active: 'yes'}
      activeService: placed
      autoPromotionEnabled: false
  template:
    metadata:
      labels: {app: placed}
    spec:
      containers:
      - image: registry.example/web:3
        name: web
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
      - {image: 'registry.example/web:3', name: migrate}
      nodeSelector: {disk: ssd}
      securityContext:
        runAsNonRoot: true
        runAsUser: 1234
        seccompProfile: {type: RuntimeDefault}
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: referring, namespace: argo-rollouts}
spec:
  replicas: 3
  strategy:
    canary: {}
  workloadRef: {apiVersion: apps/v1, kind: Deployment, name: source}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  labels: {team: pay}
  name: sized
  namespace: argo-rollouts
spec:
  replicas: 4
  selector:
    matchLabels: {app: sized}
  strategy:
    canary:
      canaryMetadata:
        labels: {canary: 'yes'}
      stableMetadata:
        labels: {stable: 'yes'}
      steps:
      - {setWeight: 75}
      - pause: {}
  template:
    metadata:
      labels: {app: sized}
    spec:
      containers:
      - image: registry.example/web:2
        name: web
        resources:
          limits: {cpu: '2', memory: 4Gi}
          requests: {cpu: 750m, memory: 3Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: source, namespace: argo-rollouts}
spec:
  replicas: 0
  selector:
    matchLabels: {app: referring}
  template:
    metadata:
      labels: {app: referring}
    spec:
      containers:
      - image: registry.example/web:4
        name: web
        resources:
          limits: {memory: 900Mi}
          requests: {cpu: 300m, memory: 600Mi}
      nodeSelector: {disk: ssd}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  labels: {app: bare, rollouts-pod-template-hash: 6d54676b97}
  name: bare-6d54676b97
  namespace: argo-rollouts
  ownerReferences:
  - {apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: bare}
spec:
  replicas: 1
  template:
    metadata:
      labels: {app: bare, rollouts-pod-template-hash: 6d54676b97}
    spec:
      containers:
      - {image: 'registry.example/web:1', name: web}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  labels: {app: placed, rollouts-pod-template-hash: 6774f55fbd}
  name: placed-6774f55fbd
  namespace: argo-rollouts
  ownerReferences:
  - {apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: placed}
spec:
  replicas: 2
  template:
    metadata:
      labels: {active: 'yes', app: placed, rollouts-pod-template-hash: 6774f55fbd}
    spec:
      containers:
      - image: registry.example/web:3
        name: web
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
      - {image: 'registry.example/web:3', name: migrate}
      nodeSelector: {disk: ssd}
      securityContext:
        runAsNonRoot: true
        runAsUser: 1234
        seccompProfile: {type: RuntimeDefault}
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  labels: {app: referring, rollouts-pod-template-hash: 5ccbfcf8f5}
  name: referring-5ccbfcf8f5
  namespace: argo-rollouts
  ownerReferences:
  - {apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: referring}
spec:
  replicas: 3
  template:
    metadata:
      labels: {app: referring, rollouts-pod-template-hash: 5ccbfcf8f5}
    spec:
      containers:
      - image: registry.example/web:4
        name: web
        resources:
          limits: {memory: 900Mi}
          requests: {cpu: 300m, memory: 600Mi}
      nodeSelector: {disk: ssd}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  labels: {app: sized, rollouts-pod-template-hash: 664944784c}
  name: sized-664944784c
  namespace: argo-rollouts
  ownerReferences:
  - {apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: sized}
spec:
  replicas: 4
  template:
    metadata:
      labels: {app: sized, rollouts-pod-template-hash: 664944784c, stable: 'yes'}
    spec:
      containers:
      - image: registry.example/web:2
        name: web
        resources:
          limits: {cpu: '2', memory: 4Gi}
          requests: {cpu: 750m, memory: 3Gi}
