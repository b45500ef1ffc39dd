---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: a, namespace: shop}
spec:
  driver: {}
  executor:
    gpu: {name: nvidia.com/gpu, quantity: 1}
  image: x:1
  mainApplicationFile: local:///job.py
  mode: cluster
  nodeSelector: {pool: data}
  sparkConf: {spark.driver.memory: 3000m, spark.executor.cores: '4', spark.executor.memory: 8g, spark.executor.pyspark.memory: 1g, spark.kubernetes.driver.node.selector.disk: ssd,
    spark.kubernetes.executor.limit.cores: '5', spark.memory.offHeap.enabled: 'true', spark.memory.offHeap.size: 2g}
  sparkVersion: 4.0.1
  type: Python
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: b, namespace: shop}
spec:
  driver:
    hostNetwork: true
    memory: 5000m
    template:
      spec:
        containers:
        - name: spark-kubernetes-driver
          resources:
            limits: {cpu: '2', ephemeral-storage: 1Gi, memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
        securityContext:
          fsGroup: 1234
          runAsNonRoot: true
          runAsUser: 1234
          seccompProfile: {type: RuntimeDefault}
        tolerations:
        - {effect: NoSchedule, key: pool, operator: Equal, value: data}
    volumeMounts:
    - {mountPath: /x, name: h}
  executor:
    memory: 7g
    podSecurityContext: {runAsUser: 3}
    securityContext: {runAsUser: 4}
    template:
      spec:
        containers:
        - image: t:1
          name: spark-kubernetes-executor
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
        securityContext:
          fsGroup: 1234
          runAsNonRoot: true
          runAsUser: 1234
          seccompProfile: {type: RuntimeDefault}
    volumeMounts:
    - {mountPath: /y, name: spark-local-dir-1}
  image: x:1
  mainApplicationFile: local:///job.jar
  mainClass: Job
  memoryOverheadFactor: '0.25'
  mode: cluster
  sparkConf: {spark.executor.memory: 1g, spark.kubernetes.driver.request.cores: 300m}
  sparkVersion: 4.0.1
  type: Scala
  volumes:
  - hostPath: {path: /x}
    name: h
  - hostPath: {path: /y}
    name: spark-local-dir-1
---
apiVersion: v1
kind: Pod
metadata:
  labels: {spark-app-name: a, spark-app-selector: spark-1, spark-role: driver, spark-version: 4.0.1, sparkoperator.k8s.io/app-name: a, sparkoperator.k8s.io/launched-by-spark-operator: 'true',
    sparkoperator.k8s.io/mutated-by-spark-operator: 'true', sparkoperator.k8s.io/submission-id: a}
  name: a-driver
  namespace: shop
  ownerReferences:
  - {apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, name: a}
spec:
  containers:
  - image: x:1
    name: spark-kubernetes-driver
    resources:
      limits: {memory: 4200Mi}
      requests: {cpu: '1', memory: 4200Mi}
  nodeSelector: {disk: ssd, pool: data}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {spark-app-name: a, spark-app-selector: spark-1, spark-exec-id: '1', spark-exec-resourceprofile-id: '0', spark-role: executor, spark-version: 4.0.1,
    sparkoperator.k8s.io/app-name: a, sparkoperator.k8s.io/launched-by-spark-operator: 'true', sparkoperator.k8s.io/mutated-by-spark-operator: 'true', sparkoperator.k8s.io/submission-id: a}
  name: a-9729ada2ca414b36-exec-1
  namespace: shop
  ownerReferences:
  - {apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, name: a}
spec:
  containers:
  - image: x:1
    name: spark-kubernetes-executor
    resources:
      limits: {cpu: '5', memory: 14540Mi, nvidia.com/gpu: '1'}
      requests: {cpu: '4', memory: 14540Mi}
  nodeSelector: {pool: data}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {spark-app-name: b, spark-app-selector: spark-1, spark-role: driver, spark-version: 4.0.1, sparkoperator.k8s.io/app-name: b, sparkoperator.k8s.io/launched-by-spark-operator: 'true',
    sparkoperator.k8s.io/submission-id: b}
  name: b-driver
  namespace: shop
  ownerReferences:
  - {apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, name: b}
spec:
  containers:
  - image: x:1
    name: spark-kubernetes-driver
    resources:
      limits: {cpu: '2', ephemeral-storage: 1Gi, memory: 6250Mi}
      requests: {cpu: 300m, memory: 6250Mi}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
  hostNetwork: true
  securityContext:
    fsGroup: 1234
    runAsNonRoot: true
    runAsUser: 1234
    seccompProfile: {type: RuntimeDefault}
  tolerations:
  - {effect: NoSchedule, key: pool, operator: Equal, value: data}
  volumes:
  - hostPath: {path: /x}
    name: h
---
apiVersion: v1
kind: Pod
metadata:
  labels: {spark-app-name: b, spark-app-selector: spark-1, spark-exec-id: '1', spark-exec-resourceprofile-id: '0', spark-role: executor, spark-version: 4.0.1,
    sparkoperator.k8s.io/app-name: b, sparkoperator.k8s.io/launched-by-spark-operator: 'true', sparkoperator.k8s.io/submission-id: b}
  name: b-626034a2ca414c72-exec-1
  namespace: shop
  ownerReferences:
  - {apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, name: b}
spec:
  containers:
  - image: x:1
    name: spark-kubernetes-executor
    resources:
      limits: {memory: 8960Mi}
      requests: {cpu: '1', memory: 8960Mi}
    securityContext: {runAsUser: 4}
  securityContext: {runAsUser: 3}
  volumes:
  - hostPath: {path: /y}
    name: spark-local-dir-1
