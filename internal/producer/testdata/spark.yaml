- name: memory is the heap with its overhead
  objects: |
    apiVersion: sparkoperator.k8s.io/v1beta2
    kind: SparkApplication
    metadata: {name: pi}
    spec:
      type: Python
      image: spark:4
      driver: {memory: 512m, coreLimit: 1200m}
      executor: {instances: 3, cores: 2, memory: 4g, tolerations: [{key: spot, operator: Exists}]}
    ---
    apiVersion: sparkoperator.k8s.io/v1beta2
    kind: ScheduledSparkApplication
    metadata: {name: nightly}
    spec: {template: {type: Scala, image: "spark:4", dynamicAllocation: {enabled: true}, executor: {memory: 8g, memoryOverhead: 1g, memoryLimit: 12g}}}
  show: [spec.tolerations]
  want: |
    pod default/pi-driver, 0 to 1
      regular spark-kubernetes-driver by spark: requests.cpu=1 requests.memory=896Mi limits.cpu=1200m limits.memory=896Mi
        field spec.driver.coreLimit: with coreRequest; memory and memoryOverhead beside them give its memory
      spec.tolerations: []
      assumption: the Spark operator is assumed to be version 2.5.2; state yours with --producer spark=VERSION
    pod default/pi-executor, 0 to 3
      regular spark-kubernetes-executor by spark: requests.cpu=2 requests.memory=5734Mi limits.memory=5734Mi
        field spec.executor.coreLimit: with coreRequest; memory and memoryOverhead beside them give its memory
      spec.tolerations: [{"key":"spot","operator":"Exists"}]
      assumption: the Spark operator is assumed to be version 2.5.2; state yours with --producer spark=VERSION
    pod default/nightly-driver, 0 to 1
      regular spark-kubernetes-driver by spark: requests.cpu=1 requests.memory=1408Mi limits.memory=1408Mi
        field spec.template.driver.coreLimit: with coreRequest; memory and memoryOverhead beside them give its memory
      spec.tolerations: []
      assumption: the Spark operator is assumed to be version 2.5.2; state yours with --producer spark=VERSION
    pod default/nightly-executor, 0 to any
      regular spark-kubernetes-executor by spark: requests.cpu=1 requests.memory=9Gi limits.memory=12Gi
        field spec.template.executor.coreLimit: with coreRequest; memory and memoryOverhead beside them give its memory
      spec.tolerations: []
      assumption: the Spark operator is assumed to be version 2.5.2; state yours with --producer spark=VERSION
