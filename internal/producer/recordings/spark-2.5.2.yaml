---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: bare, namespace: shop}
spec:
  driver: {}
  executor: {}
  image: registry.example/spark:4
  mainApplicationFile: local:///job.jar
  mainClass: Job
  mode: cluster
  sparkVersion: 4.0.1
  type: Scala
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: sized, namespace: shop}
spec:
  driver: {coreLimit: 2500m, cores: 2, memory: 2g}
  executor: {coreRequest: 500m, instances: 3, memory: 4g, memoryLimit: 6g, memoryOverhead: 1g}
  image: registry.example/spark:4
  mainApplicationFile: local:///job.py
  mode: cluster
  sparkVersion: 4.0.1
  type: Python
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  labels: {team: pay}
  name: placed
  namespace: shop
spec:
  driver:
    nodeSelector: {pool: data}
    podSecurityContext:
      fsGroup: 1234
      runAsNonRoot: true
      runAsUser: 1234
      seccompProfile: {type: RuntimeDefault}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
    sidecars:
    - image: registry.example/logs:1
      name: logs
      resources:
        limits: {memory: 80Mi}
        requests: {cpu: 20m, memory: 40Mi}
    tolerations:
    - {effect: NoSchedule, key: pool, operator: Equal, value: data}
  executor:
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchExpressions:
            - key: zone
              operator: In
              values: [a]
    image: registry.example/worker:4
    initContainers:
    - {image: 'registry.example/fetch:1', name: fetch}
    priorityClassName: low
  image: registry.example/spark:4
  mainApplicationFile: local:///job.jar
  mainClass: Job
  mode: cluster
  sparkVersion: 4.0.1
  type: Java
---
apiVersion: v1
kind: Pod
metadata:
  labels: {spark-app-name: bare, spark-app-selector: spark-1, spark-role: driver, spark-version: 4.0.1, sparkoperator.k8s.io/app-name: bare, sparkoperator.k8s.io/launched-by-spark-operator: 'true',
    sparkoperator.k8s.io/mutated-by-spark-operator: 'true', sparkoperator.k8s.io/submission-id: bare}
  name: bare-driver
  namespace: shop
  ownerReferences:
  - {apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, name: bare}
spec:
  containers:
  - image: registry.example/spark:4
    name: spark-kubernetes-driver
    resources:
      limits: {memory: 1408Mi}
      requests: {cpu: '1', memory: 1408Mi}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {spark-app-name: bare, spark-app-selector: spark-1, spark-exec-id: '1', spark-exec-resourceprofile-id: '0', spark-role: executor, spark-version: 4.0.1,
    sparkoperator.k8s.io/app-name: bare, sparkoperator.k8s.io/launched-by-spark-operator: 'true', sparkoperator.k8s.io/mutated-by-spark-operator: 'true',
    sparkoperator.k8s.io/submission-id: bare}
  name: bare-0c57c6a2ca3f6dc6-exec-1
  namespace: shop
  ownerReferences:
  - {apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, name: bare}
spec:
  containers:
  - image: registry.example/spark:4
    name: spark-kubernetes-executor
    resources:
      limits: {memory: 1408Mi}
      requests: {cpu: '1', memory: 1408Mi}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {spark-app-name: sized, spark-app-selector: spark-1, spark-role: driver, spark-version: 4.0.1, sparkoperator.k8s.io/app-name: sized, sparkoperator.k8s.io/launched-by-spark-operator: 'true',
    sparkoperator.k8s.io/mutated-by-spark-operator: 'true', sparkoperator.k8s.io/submission-id: sized}
  name: sized-driver
  namespace: shop
  ownerReferences:
  - {apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, name: sized}
spec:
  containers:
  - image: registry.example/spark:4
    name: spark-kubernetes-driver
    resources:
      limits: {cpu: 2500m, memory: 2867Mi}
      requests: {cpu: '2', memory: 2867Mi}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {spark-app-name: sized, spark-app-selector: spark-1, spark-exec-id: '1', spark-exec-resourceprofile-id: '0', spark-role: executor, spark-version: 4.0.1,
    sparkoperator.k8s.io/app-name: sized, sparkoperator.k8s.io/launched-by-spark-operator: 'true', sparkoperator.k8s.io/mutated-by-spark-operator: 'true',
    sparkoperator.k8s.io/submission-id: sized}
  name: sized-9206dda2ca3f6eeb-exec-1
  namespace: shop
  ownerReferences:
  - {apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, name: sized}
spec:
  containers:
  - image: registry.example/spark:4
    name: spark-kubernetes-executor
    resources:
      limits: {memory: 6Gi}
      requests: {cpu: 500m, memory: 5Gi}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {spark-app-name: placed, spark-app-selector: spark-1, spark-role: driver, spark-version: 4.0.1, sparkoperator.k8s.io/app-name: placed, sparkoperator.k8s.io/launched-by-spark-operator: 'true',
    sparkoperator.k8s.io/mutated-by-spark-operator: 'true', sparkoperator.k8s.io/submission-id: placed, team: pay}
  name: placed-driver
  namespace: shop
  ownerReferences:
  - {apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, name: placed}
spec:
  containers:
  - image: registry.example/spark:4
    name: spark-kubernetes-driver
    resources:
      limits: {memory: 1408Mi}
      requests: {cpu: '1', memory: 1408Mi}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
  - image: registry.example/logs:1
    name: logs
    resources:
      limits: {memory: 80Mi}
      requests: {cpu: 20m, memory: 40Mi}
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
  labels: {spark-app-name: placed, spark-app-selector: spark-1, spark-exec-id: '1', spark-exec-resourceprofile-id: '0', spark-role: executor, spark-version: 4.0.1,
    sparkoperator.k8s.io/app-name: placed, sparkoperator.k8s.io/launched-by-spark-operator: 'true', sparkoperator.k8s.io/mutated-by-spark-operator: 'true',
    sparkoperator.k8s.io/submission-id: placed, team: pay}
  name: placed-613923a2ca3f6fa3-exec-1
  namespace: shop
  ownerReferences:
  - {apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, name: placed}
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
  - image: registry.example/worker:4
    name: spark-kubernetes-executor
    resources:
      limits: {memory: 1408Mi}
      requests: {cpu: '1', memory: 1408Mi}
  initContainers:
  - {image: 'registry.example/fetch:1', name: fetch}
  priorityClassName: low
