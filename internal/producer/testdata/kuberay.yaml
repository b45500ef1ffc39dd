- name: an autoscaled cluster
  objects: |
    apiVersion: ray.io/v1
    kind: RayCluster
    metadata: {name: train, namespace: ml}
    spec:
      enableInTreeAutoscaling: true
      headGroupSpec:
        template: {spec: {containers: [{name: head, image: "ray:2", resources: {limits: {memory: 4Gi}}}]}}
      workerGroupSpecs:
      - groupName: gpu
        minReplicas: 1
        maxReplicas: 4
        numOfHosts: 2
        template:
          spec:
            containers: [{name: worker, image: "ray:2-gpu", securityContext: {runAsNonRoot: true}}]
      - groupName: spare
        template: {spec: {containers: [{name: worker, image: "ray:2"}]}}
  show: [metadata.labels, spec.serviceAccountName, "spec.volumes[shared-mem]", "spec.initContainers[wait-gcs-ready].securityContext"]
  want: |
    pod ml/train-head, 1 to 1
      regular head: limits.memory=4Gi
        field spec.headGroupSpec.template.spec.containers[head].resources
      regular autoscaler by kuberay: requests.cpu=500m requests.memory=512Mi limits.cpu=500m limits.memory=512Mi
        field spec.autoscalerOptions.resources
      metadata.labels: {"app.kubernetes.io/created-by":"kuberay-operator","app.kubernetes.io/name":"kuberay","ray.io/cluster":"train","ray.io/group":"headgroup","ray.io/identifier":"train-head","ray.io/is-ray-node":"yes","ray.io/node-type":"head"}
      spec.serviceAccountName: train
      spec.volumes[shared-mem]: {"emptyDir":{"medium":"Memory","sizeLimit":"4Gi"},"name":"shared-mem"}
      assumption: the KubeRay operator is assumed to be version 1.7.0; state yours with --producer kuberay=VERSION
    pod ml/train-gpu-worker, 2 to 8
      init wait-gcs-ready by kuberay: requests.cpu=200m requests.memory=256Mi limits.cpu=200m limits.memory=256Mi
        none: KubeRay has no setting for this container; ENABLE_INIT_CONTAINER_INJECTION=false on the operator leaves it out
      regular worker
        field spec.workerGroupSpecs[0].template.spec.containers[worker].resources
      metadata.labels: {"app.kubernetes.io/created-by":"kuberay-operator","app.kubernetes.io/name":"kuberay","ray.io/cluster":"train","ray.io/group":"gpu","ray.io/identifier":"train-worker","ray.io/is-ray-node":"yes","ray.io/node-type":"worker","ray.io/replica-host-index":"0","ray.io/worker-group-replica-index":"0","ray.io/worker-group-replica-name":"gpu-5d8f7"}
      spec.volumes[shared-mem]: {"emptyDir":{"medium":"Memory"},"name":"shared-mem"}
      spec.initContainers[wait-gcs-ready].securityContext: {"runAsNonRoot":true}
      assumption: the KubeRay operator is assumed to be version 1.7.0; state yours with --producer kuberay=VERSION
    pod ml/train-spare-worker, 0 to any
      init wait-gcs-ready by kuberay: requests.cpu=200m requests.memory=256Mi limits.cpu=200m limits.memory=256Mi
        none: KubeRay has no setting for this container; ENABLE_INIT_CONTAINER_INJECTION=false on the operator leaves it out
      regular worker
        field spec.workerGroupSpecs[1].template.spec.containers[worker].resources
      metadata.labels: {"app.kubernetes.io/created-by":"kuberay-operator","app.kubernetes.io/name":"kuberay","ray.io/cluster":"train","ray.io/group":"spare","ray.io/identifier":"train-worker","ray.io/is-ray-node":"yes","ray.io/node-type":"worker","ray.io/worker-group-replica-index":"0"}
      spec.volumes[shared-mem]: {"emptyDir":{"medium":"Memory"},"name":"shared-mem"}
      assumption: the KubeRay operator is assumed to be version 1.7.0; state yours with --producer kuberay=VERSION
  fixes:
  - container: autoscaler
    resources: {requests: {cpu: 500m, memory: 512Mi}, limits: {memory: 512Mi}}
    want: |
      set spec.autoscalerOptions.resources.limits.memory: 512Mi
      set spec.autoscalerOptions.resources.requests.cpu: 500m
      set spec.autoscalerOptions.resources.requests.memory: 512Mi
  - pod: train-gpu-worker
    container: wait-gcs-ready
    resources: {limits: {memory: 128Mi}}
    want: |
      KubeRay has no setting for this container; ENABLE_INIT_CONTAINER_INJECTION=false on the operator leaves it out
  - pod: train-gpu-worker
    field: tolerations
    value: [{key: gpu, operator: Exists}]
    want: |
      set spec.workerGroupSpecs[0].template.spec.tolerations: [{"key":"gpu","operator":"Exists"}]

- name: a RayJob's submitter is set by a whole template
  objects: |
    apiVersion: ray.io/v1
    kind: RayJob
    metadata: {name: train}
    spec:
      rayClusterSpec:
        headGroupSpec:
          template: {spec: {containers: [{name: head, image: "ray:2"}]}}
  want: |
    pod default/train-head, 0 to 1
      regular head
        field spec.rayClusterSpec.headGroupSpec.template.spec.containers[head].resources
      assumption: the KubeRay operator is assumed to be version 1.7.0; state yours with --producer kuberay=VERSION
    pod default/train-submitter, 0 to 1
      regular ray-job-submitter by kuberay: requests.cpu=500m requests.memory=200Mi limits.cpu=1 limits.memory=1Gi
        field spec.submitterPodTemplate.spec.containers[ray-job-submitter].resources
      assumption: the KubeRay operator is assumed to be version 1.7.0; state yours with --producer kuberay=VERSION
  fixes:
  - pod: train-submitter
    container: ray-job-submitter
    resources: {requests: {cpu: 500m, memory: 200Mi}, limits: {cpu: 500m, memory: 1Gi}}
    want: |
      set spec.submitterPodTemplate.spec.containers[ray-job-submitter].resources.limits.cpu: 500m
      set spec.submitterPodTemplate.spec.containers[ray-job-submitter].resources.limits.memory: 1Gi
      set spec.submitterPodTemplate.spec.containers[ray-job-submitter].resources.requests.cpu: 500m
      set spec.submitterPodTemplate.spec.containers[ray-job-submitter].resources.requests.memory: 200Mi
      set spec.submitterPodTemplate.spec.containers[ray-job-submitter].image: ray:2
      set spec.submitterPodTemplate.spec.restartPolicy: Never
  - pod: train-submitter
    field: nodeSelector
    value: {pool: ml}
    want: |
      set spec.submitterPodTemplate.spec.nodeSelector.pool: ml
      set spec.submitterPodTemplate.spec.containers[ray-job-submitter].image: ray:2
      set spec.submitterPodTemplate.spec.containers[ray-job-submitter].resources: {"limits":{"cpu":"1","memory":"1Gi"},"requests":{"cpu":"500m","memory":"200Mi"}}
      set spec.submitterPodTemplate.spec.restartPolicy: Never

- name: in SidecarMode the submitter joins the head
  objects: |
    apiVersion: ray.io/v1
    kind: RayJob
    metadata: {name: train}
    spec:
      submissionMode: SidecarMode
      rayClusterSpec:
        headGroupSpec:
          template: {spec: {containers: [{name: head, image: "ray:2"}]}}
  show: [spec.restartPolicy]
  want: |
    pod default/train-head, 0 to 1
      regular head
        field spec.rayClusterSpec.headGroupSpec.template.spec.containers[head].resources
      regular ray-job-submitter by kuberay: requests.cpu=500m requests.memory=200Mi limits.cpu=1 limits.memory=1Gi
        none: KubeRay has no setting for the submitter in SidecarMode; K8sJobMode has submitterPodTemplate
      spec.restartPolicy: Never
      assumption: the KubeRay operator is assumed to be version 1.7.0; state yours with --producer kuberay=VERSION

- name: a RayJob on another cluster has only its submitter
  objects: |
    apiVersion: ray.io/v1
    kind: RayJob
    metadata: {name: train}
    spec:
      clusterSelector: {ray.io/cluster: shared}
      submitterPodTemplate: {spec: {containers: [{name: submit, image: "ray:2"}]}}
  want: |
    pod default/train-submitter, 0 to 1
      regular submit
        field spec.submitterPodTemplate.spec.containers[submit].resources
      error: the submitter's Job is refused, because a Job's restartPolicy must be OnFailure or Never
        set restartPolicy: Never
      assumption: the KubeRay operator is assumed to be version 1.7.0; state yours with --producer kuberay=VERSION

- name: the operator's configuration adds sidecars and drops the init container
  objects: |
    apiVersion: ray.io/v1
    kind: RayService
    metadata: {name: serve}
    spec:
      rayClusterConfig:
        gcsFaultToleranceOptions: {redisAddress: "redis:6379"}
        headGroupSpec:
          template: {spec: {containers: [{name: head, image: "ray:2"}]}}
        workerGroupSpecs:
        - groupName: small
          replicas: 9
          maxReplicas: 3
          template: {spec: {containers: [{name: worker, image: "ray:2"}]}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: kuberay, namespace: ray}
    spec:
      template:
        spec:
          volumes: [{name: config, configMap: {name: settings}}]
          containers:
          - name: operator
            image: quay.io/kuberay/operator:v1.7.0
            args: [--config, /etc/kuberay/config.yaml]
            env: [{name: ENABLE_INIT_CONTAINER_INJECTION, value: "false"}]
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings, namespace: ray}
    data:
      config.yaml: |
        workerSidecarContainers: [{name: logs, image: logs}]
  show: ['metadata.labels["ray.io/serve"]']
  want: |
    pod default/serve-head, 1 to 1
      regular head
        field spec.rayClusterConfig.headGroupSpec.template.spec.containers[head].resources
      metadata.labels["ray.io/serve"]: false
    pod default/serve-small-worker, 3 to 3
      regular worker
        field spec.rayClusterConfig.workerGroupSpecs[0].template.spec.containers[worker].resources
      regular logs by kuberay
        field data["config.yaml"]: in ConfigMap ray/settings; shared by every Ray cluster of this operator
      metadata.labels["ray.io/serve"]: true
    pod default/serve-redis-cleanup, 0 to 1
      regular head: requests.cpu=200m requests.memory=256Mi limits.cpu=200m limits.memory=256Mi
        none: KubeRay has no setting for this container; ENABLE_GCS_FT_REDIS_CLEANUP=false on the operator leaves the Job out
  fixes:
  - pod: serve-small-worker
    container: logs
    resources: {limits: {memory: 32Mi}}
    want: |
      set data["config.yaml"] in ConfigMap ray/settings: workerSidecarContainers:
      - image: logs
        name: logs
        resources:
          limits:
            memory: 32Mi

- name: TLS and the history collector, and a name that KubeRay takes
  objects: |
    apiVersion: ray.io/v1
    kind: RayCluster
    metadata: {name: train}
    spec:
      tlsOptions: {enabled: true}
      historyServerOptions: {collectorOptions: {image: collector}}
      workerGroupSpecs:
      - groupName: small
        replicas: 1
        template:
          spec:
            initContainers: [{name: wait-gcs-ready, image: "ray:2"}]
            containers: [{name: worker, image: "ray:2"}]
  want: |
    pod default/train-small-worker, 1 to 1
      init wait-for-tls-ip-san by kuberay: requests.cpu=50m requests.memory=64Mi limits.cpu=50m limits.memory=64Mi
        none: KubeRay has no setting for this container
      init wait-gcs-ready: requests.cpu=200m requests.memory=256Mi limits.cpu=200m limits.memory=256Mi
        none: KubeRay has no setting for this container; ENABLE_INIT_CONTAINER_INJECTION=false on the operator leaves it out
      regular worker
        field spec.workerGroupSpecs[0].template.spec.containers[worker].resources
      regular ray-history-collector by kuberay: requests.cpu=50m requests.memory=64Mi limits.cpu=200m limits.memory=256Mi
        field spec.historyServerOptions.collectorOptions.resources: shared by the head and all workers
      error: KubeRay adds a second container named wait-gcs-ready, so the pod is invalid
        rename or remove yours
      assumption: the KubeRay operator is assumed to be version 1.7.0; state yours with --producer kuberay=VERSION

- name: a RayJob with a generated name
  objects: |
    apiVersion: ray.io/v1
    kind: RayJob
    metadata: {generateName: train-}
    spec:
      submissionMode: HTTPMode
      rayClusterSpec:
        headGroupSpec:
          template: {spec: {containers: [{name: head, image: "ray:2"}]}}
  want: |
    pod default/train-xxxxx-head, 0 to 1
      regular head
        field spec.rayClusterSpec.headGroupSpec.template.spec.containers[head].resources
      assumption: the KubeRay operator is assumed to be version 1.7.0; state yours with --producer kuberay=VERSION
