---
apiVersion: apps.openshift.io/v1
kind: DeploymentConfig
metadata: {name: bare, namespace: shop}
spec:
  replicas: 1
  selector: {app: bare}
  strategy: {type: Rolling}
  template:
    metadata:
      labels: {app: bare}
    spec:
      containers:
      - {image: 'registry.example/app:1', name: app}
---
apiVersion: apps.openshift.io/v1
kind: DeploymentConfig
metadata:
  labels: {team: pay}
  name: sized
  namespace: shop
spec:
  replicas: 3
  selector: {app: sized}
  strategy:
    labels: {step: deploy}
    resources:
      limits: {memory: 80Mi}
      requests: {cpu: 20m, memory: 40Mi}
    type: Recreate
  template:
    metadata:
      labels: {app: sized}
    spec:
      containers:
      - image: registry.example/app:1
        name: app
        resources:
          limits: {cpu: '1', memory: 600Mi}
          requests: {cpu: 250m, memory: 300Mi}
---
apiVersion: apps.openshift.io/v1
kind: DeploymentConfig
metadata: {name: placed, namespace: shop}
spec:
  replicas: 2
  selector: {app: placed}
  strategy:
    customParams: {image: 'registry.example/roll:1'}
    type: Custom
  template:
    metadata:
      labels: {app: placed}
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
      - image: registry.example/app:1
        name: app
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
      initContainers:
      - {image: 'registry.example/migrate:1', name: migrate}
      nodeSelector: {pool: data}
      priorityClassName: high
      securityContext:
        fsGroup: 1234
        runAsNonRoot: true
        runAsUser: 1234
        seccompProfile: {type: RuntimeDefault}
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: v1
kind: ReplicationController
metadata:
  labels: {openshift.io/deployment-config.name: bare}
  name: bare-1
  namespace: shop
  ownerReferences:
  - {apiVersion: apps.openshift.io/v1, kind: DeploymentConfig, name: bare}
spec:
  replicas: 1
  template:
    metadata:
      labels: {app: bare, deployment: bare-1, deploymentconfig: bare}
    spec:
      containers:
      - {image: 'registry.example/app:1', name: app}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {openshift.io/deployer-pod-for.name: bare-1}
  name: bare-1-deploy
  namespace: shop
  ownerReferences:
  - {apiVersion: apps.openshift.io/v1, kind: DeploymentConfig, name: bare}
spec:
  containers:
  - {image: 'registry.example/deployer:4', name: deployment}
---
apiVersion: v1
kind: ReplicationController
metadata:
  labels: {openshift.io/deployment-config.name: sized, team: pay}
  name: sized-1
  namespace: shop
  ownerReferences:
  - {apiVersion: apps.openshift.io/v1, kind: DeploymentConfig, name: sized}
spec:
  replicas: 3
  template:
    metadata:
      labels: {app: sized, deployment: sized-1, deploymentconfig: sized}
    spec:
      containers:
      - image: registry.example/app:1
        name: app
        resources:
          limits: {cpu: '1', memory: 600Mi}
          requests: {cpu: 250m, memory: 300Mi}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {openshift.io/deployer-pod-for.name: sized-1, step: deploy}
  name: sized-1-deploy
  namespace: shop
  ownerReferences:
  - {apiVersion: apps.openshift.io/v1, kind: DeploymentConfig, name: sized}
spec:
  containers:
  - image: registry.example/deployer:4
    name: deployment
    resources:
      limits: {memory: 80Mi}
      requests: {cpu: 20m, memory: 40Mi}
---
apiVersion: v1
kind: ReplicationController
metadata:
  labels: {openshift.io/deployment-config.name: placed}
  name: placed-1
  namespace: shop
  ownerReferences:
  - {apiVersion: apps.openshift.io/v1, kind: DeploymentConfig, name: placed}
spec:
  replicas: 2
  template:
    metadata:
      labels: {app: placed, deployment: placed-1, deploymentconfig: placed}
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
      - image: registry.example/app:1
        name: app
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
      initContainers:
      - {image: 'registry.example/migrate:1', name: migrate}
      nodeSelector: {pool: data}
      priorityClassName: high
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
  labels: {openshift.io/deployer-pod-for.name: placed-1}
  name: placed-1-deploy
  namespace: shop
  ownerReferences:
  - {apiVersion: apps.openshift.io/v1, kind: DeploymentConfig, name: placed}
spec:
  containers:
  - {image: 'registry.example/roll:1', name: deployment}
  nodeSelector: {pool: data}
  tolerations:
  - {effect: NoSchedule, key: pool, operator: Equal, value: data}
