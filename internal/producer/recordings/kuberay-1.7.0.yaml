---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: bare, namespace: kuberay}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - {image: 'registry.example/ray:2.53.0', name: ray}
  workerGroupSpecs:
  - groupName: cpu
    replicas: 1
    template:
      spec:
        containers:
        - {image: 'registry.example/ray:2.53.0', name: ray}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: batch-22n89
  namespace: kuberay
  ownerReferences:
  - {apiVersion: ray.io/v1, kind: RayJob, name: batch}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: placed, namespace: kuberay}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - image: registry.example/ray:2.51.0
          name: ray
          resources:
            limits: {cpu: '2', memory: 4Gi}
            requests: {cpu: 750m, memory: 3Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
        securityContext:
          runAsNonRoot: true
          runAsUser: 1234
          seccompProfile: {type: RuntimeDefault}
  workerGroupSpecs:
  - groupName: cpu
    replicas: 3
    template:
      metadata:
        labels: {team: pay}
      spec:
        containers:
        - image: registry.example/ray:2.51.0
          name: ray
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
        nodeSelector: {disk: ssd}
        securityContext:
          runAsNonRoot: true
          runAsUser: 1234
          seccompProfile: {type: RuntimeDefault}
        tolerations:
        - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: scaled, namespace: kuberay}
spec:
  autoscalerOptions:
    resources:
      limits: {memory: 300Mi}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
  enableInTreeAutoscaling: true
  headGroupSpec:
    template:
      spec:
        containers:
        - {image: 'registry.example/ray:2.53.0', name: ray}
  workerGroupSpecs:
  - groupName: hosts
    maxReplicas: 4
    minReplicas: 1
    numOfHosts: 2
    template:
      spec:
        containers:
        - {image: 'registry.example/ray:2.53.0', name: ray}
        initContainers:
        - {image: 'registry.example/shell:1', name: fetch}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: serve-zgr5d
  namespace: kuberay
  ownerReferences:
  - {apiVersion: ray.io/v1, kind: RayService, name: serve}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: train-cdx4x
  namespace: kuberay
  ownerReferences:
  - {apiVersion: ray.io/v1, kind: RayJob, name: train}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: batch, namespace: kuberay}
spec:
  entrypoint: 'true'
  rayClusterSpec:
    headGroupSpec:
      template:
        spec:
          containers:
          - image: registry.example/ray:2.53.0
            name: ray
            securityContext:
              allowPrivilegeEscalation: false
              capabilities:
                drop: [ALL]
          tolerations:
          - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: kuberay}
spec:
  entrypoint: 'true'
  rayClusterSpec:
    headGroupSpec:
      template:
        spec:
          containers:
          - image: registry.example/ray:2.53.0
            name: ray
            resources:
              limits: {memory: 900Mi}
              requests: {cpu: 300m, memory: 600Mi}
            securityContext:
              allowPrivilegeEscalation: false
              capabilities:
                drop: [ALL]
  submissionMode: SidecarMode
---
apiVersion: ray.io/v1
kind: RayService
metadata: {name: serve, namespace: kuberay}
spec:
  rayClusterConfig:
    enableInTreeAutoscaling: true
    headGroupSpec:
      template:
        spec:
          containers:
          - {image: 'registry.example/ray:2.53.0', name: ray}
  serveConfigV2: 'applications: []'
---
apiVersion: batch/v1
kind: Job
metadata:
  labels: {app.kubernetes.io/created-by: kuberay-operator, ray.io/originated-from-cr-name: batch, ray.io/originated-from-crd: RayJob}
  name: batch
  namespace: kuberay
  ownerReferences:
  - {apiVersion: ray.io/v1, kind: RayJob, name: batch}
spec:
  template:
    metadata:
      labels: {app.kubernetes.io/created-by: kuberay-operator, batch.kubernetes.io/controller-uid: 2309b432-f055-4bbd-8e7e-346f2c40e07b, batch.kubernetes.io/job-name: batch,
        controller-uid: 2309b432-f055-4bbd-8e7e-346f2c40e07b, job-name: batch, ray.io/originated-from-cr-name: batch, ray.io/originated-from-crd: RayJob}
    spec:
      containers:
      - image: registry.example/ray:2.53.0
        name: ray-job-submitter
        resources:
          limits: {cpu: '1', memory: 1Gi}
          requests: {cpu: 500m, memory: 200Mi}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: bare, ray.io/group: cpu, ray.io/identifier: bare-worker,
    ray.io/is-ray-node: 'yes', ray.io/node-type: worker, ray.io/worker-group-replica-index: '0'}
  name: bare-cpu-worker-r7c5c
  namespace: kuberay
  ownerReferences:
  - {apiVersion: ray.io/v1, kind: RayCluster, name: bare}
spec:
  containers:
  - {image: 'registry.example/ray:2.53.0', name: ray}
  initContainers:
  - image: registry.example/ray:2.53.0
    name: wait-gcs-ready
    resources:
      limits: {cpu: 200m, memory: 256Mi}
      requests: {cpu: 200m, memory: 256Mi}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: bare, ray.io/group: headgroup, ray.io/identifier: bare-head,
    ray.io/is-ray-node: 'yes', ray.io/node-type: head}
  name: bare-head-xws6g
  namespace: kuberay
  ownerReferences:
  - {apiVersion: ray.io/v1, kind: RayCluster, name: bare}
spec:
  containers:
  - {image: 'registry.example/ray:2.53.0', name: ray}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: batch-22n89, ray.io/group: headgroup, ray.io/identifier: batch-22n89-head,
    ray.io/is-ray-node: 'yes', ray.io/node-type: head}
  name: batch-22n89-head-4h6vz
  namespace: kuberay
  ownerReferences:
  - {apiVersion: ray.io/v1, kind: RayCluster, name: batch-22n89}
spec:
  containers:
  - image: registry.example/ray:2.53.0
    name: ray
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
  tolerations:
  - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: placed, ray.io/group: cpu, ray.io/identifier: placed-worker,
    ray.io/is-ray-node: 'yes', ray.io/node-type: worker, ray.io/worker-group-replica-index: '0', team: pay}
  name: placed-cpu-worker-56h5s
  namespace: kuberay
  ownerReferences:
  - {apiVersion: ray.io/v1, kind: RayCluster, name: placed}
spec:
  containers:
  - image: registry.example/ray:2.51.0
    name: ray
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
  - image: registry.example/ray:2.51.0
    name: wait-gcs-ready
    resources:
      limits: {cpu: 200m, memory: 256Mi}
      requests: {cpu: 200m, memory: 256Mi}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
  nodeSelector: {disk: ssd}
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
  labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: placed, ray.io/group: cpu, ray.io/identifier: placed-worker,
    ray.io/is-ray-node: 'yes', ray.io/node-type: worker, ray.io/worker-group-replica-index: '2', team: pay}
  name: placed-cpu-worker-mdckc
  namespace: kuberay
  ownerReferences:
  - {apiVersion: ray.io/v1, kind: RayCluster, name: placed}
spec:
  containers:
  - image: registry.example/ray:2.51.0
    name: ray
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
  - image: registry.example/ray:2.51.0
    name: wait-gcs-ready
    resources:
      limits: {cpu: 200m, memory: 256Mi}
      requests: {cpu: 200m, memory: 256Mi}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
  nodeSelector: {disk: ssd}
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
  labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: placed, ray.io/group: cpu, ray.io/identifier: placed-worker,
    ray.io/is-ray-node: 'yes', ray.io/node-type: worker, ray.io/worker-group-replica-index: '1', team: pay}
  name: placed-cpu-worker-xlclc
  namespace: kuberay
  ownerReferences:
  - {apiVersion: ray.io/v1, kind: RayCluster, name: placed}
spec:
  containers:
  - image: registry.example/ray:2.51.0
    name: ray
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
  - image: registry.example/ray:2.51.0
    name: wait-gcs-ready
    resources:
      limits: {cpu: 200m, memory: 256Mi}
      requests: {cpu: 200m, memory: 256Mi}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
  nodeSelector: {disk: ssd}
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
  labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: placed, ray.io/group: headgroup, ray.io/identifier: placed-head,
    ray.io/is-ray-node: 'yes', ray.io/node-type: head}
  name: placed-head-78kcg
  namespace: kuberay
  ownerReferences:
  - {apiVersion: ray.io/v1, kind: RayCluster, name: placed}
spec:
  containers:
  - image: registry.example/ray:2.51.0
    name: ray
    resources:
      limits: {cpu: '2', memory: 4Gi}
      requests: {cpu: 750m, memory: 3Gi}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
  securityContext:
    runAsNonRoot: true
    runAsUser: 1234
    seccompProfile: {type: RuntimeDefault}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: scaled, ray.io/group: headgroup, ray.io/identifier: scaled-head,
    ray.io/is-ray-node: 'yes', ray.io/node-type: head}
  name: scaled-head-m85qf
  namespace: kuberay
  ownerReferences:
  - {apiVersion: ray.io/v1, kind: RayCluster, name: scaled}
spec:
  containers:
  - {image: 'registry.example/ray:2.53.0', name: ray}
  - image: registry.example/ray:2.53.0
    name: autoscaler
    resources:
      limits: {memory: 300Mi}
      requests: {memory: 300Mi}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
---
apiVersion: v1
kind: Pod
metadata:
  labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: scaled, ray.io/group: hosts, ray.io/identifier: scaled-worker,
    ray.io/is-ray-node: 'yes', ray.io/node-type: worker, ray.io/replica-host-index: '0', ray.io/worker-group-replica-index: '0', ray.io/worker-group-replica-name: hosts-ll78c}
  name: scaled-hosts-worker-jjn2s
  namespace: kuberay
  ownerReferences:
  - {apiVersion: ray.io/v1, kind: RayCluster, name: scaled}
spec:
  containers:
  - {image: 'registry.example/ray:2.53.0', name: ray}
  initContainers:
  - {image: 'registry.example/shell:1', name: fetch}
  - image: registry.example/ray:2.53.0
    name: wait-gcs-ready
    resources:
      limits: {cpu: 200m, memory: 256Mi}
      requests: {cpu: 200m, memory: 256Mi}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: scaled, ray.io/group: hosts, ray.io/identifier: scaled-worker,
    ray.io/is-ray-node: 'yes', ray.io/node-type: worker, ray.io/replica-host-index: '1', ray.io/worker-group-replica-index: '0', ray.io/worker-group-replica-name: hosts-ll78c}
  name: scaled-hosts-worker-lwsmk
  namespace: kuberay
  ownerReferences:
  - {apiVersion: ray.io/v1, kind: RayCluster, name: scaled}
spec:
  containers:
  - {image: 'registry.example/ray:2.53.0', name: ray}
  initContainers:
  - {image: 'registry.example/shell:1', name: fetch}
  - image: registry.example/ray:2.53.0
    name: wait-gcs-ready
    resources:
      limits: {cpu: 200m, memory: 256Mi}
      requests: {cpu: 200m, memory: 256Mi}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: serve-zgr5d, ray.io/group: headgroup, ray.io/identifier: serve-zgr5d-head,
    ray.io/is-ray-node: 'yes', ray.io/node-type: head, ray.io/serve: 'false'}
  name: serve-zgr5d-head-cclzg
  namespace: kuberay
  ownerReferences:
  - {apiVersion: ray.io/v1, kind: RayCluster, name: serve-zgr5d}
spec:
  containers:
  - {image: 'registry.example/ray:2.53.0', name: ray}
  - image: registry.example/ray:2.53.0
    name: autoscaler
    resources:
      limits: {cpu: 500m, memory: 512Mi}
      requests: {cpu: 500m, memory: 512Mi}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: train-cdx4x, ray.io/group: headgroup, ray.io/identifier: train-cdx4x-head,
    ray.io/is-ray-node: 'yes', ray.io/node-type: head}
  name: train-cdx4x-head-x2qt2
  namespace: kuberay
  ownerReferences:
  - {apiVersion: ray.io/v1, kind: RayCluster, name: train-cdx4x}
spec:
  containers:
  - image: registry.example/ray:2.53.0
    name: ray
    resources:
      limits: {memory: 900Mi}
      requests: {cpu: 300m, memory: 600Mi}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
  - image: registry.example/ray:2.53.0
    name: ray-job-submitter
    resources:
      limits: {cpu: '1', memory: 1Gi}
      requests: {cpu: 500m, memory: 200Mi}
