---
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: bare, namespace: keda}
spec:
  jobTargetRef:
    template:
      spec:
        containers:
        - {image: 'registry.example/work:1', name: work}
  maxReplicaCount: 1
  triggers:
  - metadata: {}
    type: cron
---
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: placed, namespace: keda}
spec:
  jobTargetRef:
    completions: 2
    parallelism: 3
    template:
      metadata:
        labels: {tier: gold}
      spec:
        containers:
        - image: registry.example/work:3
          name: work
          resources:
            limits: {memory: 900Mi}
            requests: {cpu: 300m, memory: 600Mi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
        initContainers:
        - image: registry.example/proxy:1
          name: proxy
          resources:
            limits: {cpu: 40m, memory: 48Mi}
            requests: {cpu: 20m, memory: 32Mi}
          restartPolicy: Always
        nodeSelector: {disk: ssd}
        securityContext:
          runAsNonRoot: true
          runAsUser: 1234
          seccompProfile: {type: RuntimeDefault}
        tolerations:
        - {effect: NoSchedule, key: pool, operator: Equal, value: data}
  maxReplicaCount: 1
  minReplicaCount: 2
  triggers:
  - metadata: {}
    type: cron
---
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata:
  annotations: {scaledjob.keda.sh/job-excluded-labels: private}
  labels: {private: 'yes', team: pay}
  name: sized
  namespace: keda
spec:
  jobTargetRef:
    template:
      spec:
        containers:
        - image: registry.example/work:2
          name: work
          resources:
            limits: {cpu: '2', memory: 4Gi}
            requests: {cpu: 750m, memory: 3Gi}
        restartPolicy: Never
  maxReplicaCount: 3
  minReplicaCount: 1
  triggers:
  - metadata: {}
    type: cron
---
apiVersion: batch/v1
kind: Job
metadata:
  labels: {app.kubernetes.io/managed-by: keda-operator, app.kubernetes.io/name: bare, app.kubernetes.io/part-of: bare, app.kubernetes.io/version: 2.20.2, scaledjob.keda.sh/name: bare}
  name: bare-7bffc
  namespace: keda
  ownerReferences:
  - {apiVersion: keda.sh/v1alpha1, kind: ScaledJob, name: bare}
spec:
  completions: 1
  parallelism: 1
  template:
    metadata:
      labels: {batch.kubernetes.io/controller-uid: 39561527-431a-4dab-b647-e7fca2825b33, batch.kubernetes.io/job-name: bare-7bffc, controller-uid: 39561527-431a-4dab-b647-e7fca2825b33,
        job-name: bare-7bffc, scaledjob.keda.sh/name: bare}
    spec:
      containers:
      - {image: 'registry.example/work:1', name: work}
---
apiVersion: batch/v1
kind: Job
metadata:
  labels: {app.kubernetes.io/managed-by: keda-operator, app.kubernetes.io/name: placed, app.kubernetes.io/part-of: placed, app.kubernetes.io/version: 2.20.2, scaledjob.keda.sh/name: placed}
  name: placed-rwnxj
  namespace: keda
  ownerReferences:
  - {apiVersion: keda.sh/v1alpha1, kind: ScaledJob, name: placed}
spec:
  completions: 2
  parallelism: 3
  template:
    metadata:
      labels: {batch.kubernetes.io/controller-uid: 38275de8-e8dc-49bf-8dd7-dcdecb7e7972, batch.kubernetes.io/job-name: placed-rwnxj, controller-uid: 38275de8-e8dc-49bf-8dd7-dcdecb7e7972,
        job-name: placed-rwnxj, scaledjob.keda.sh/name: placed, tier: gold}
    spec:
      containers:
      - image: registry.example/work:3
        name: work
        resources:
          limits: {memory: 900Mi}
          requests: {cpu: 300m, memory: 600Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
      initContainers:
      - image: registry.example/proxy:1
        name: proxy
        resources:
          limits: {cpu: 40m, memory: 48Mi}
          requests: {cpu: 20m, memory: 32Mi}
        restartPolicy: Always
      nodeSelector: {disk: ssd}
      securityContext:
        runAsNonRoot: true
        runAsUser: 1234
        seccompProfile: {type: RuntimeDefault}
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: batch/v1
kind: Job
metadata:
  labels: {app.kubernetes.io/managed-by: keda-operator, app.kubernetes.io/name: placed, app.kubernetes.io/part-of: placed, app.kubernetes.io/version: 2.20.2, scaledjob.keda.sh/name: placed}
  name: placed-zg59b
  namespace: keda
  ownerReferences:
  - {apiVersion: keda.sh/v1alpha1, kind: ScaledJob, name: placed}
spec:
  completions: 2
  parallelism: 3
  template:
    metadata:
      labels: {batch.kubernetes.io/controller-uid: 8432d95e-7b2d-4abd-9730-1bf1c3b984cc, batch.kubernetes.io/job-name: placed-zg59b, controller-uid: 8432d95e-7b2d-4abd-9730-1bf1c3b984cc,
        job-name: placed-zg59b, scaledjob.keda.sh/name: placed, tier: gold}
    spec:
      containers:
      - image: registry.example/work:3
        name: work
        resources:
          limits: {memory: 900Mi}
          requests: {cpu: 300m, memory: 600Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
      initContainers:
      - image: registry.example/proxy:1
        name: proxy
        resources:
          limits: {cpu: 40m, memory: 48Mi}
          requests: {cpu: 20m, memory: 32Mi}
        restartPolicy: Always
      nodeSelector: {disk: ssd}
      securityContext:
        runAsNonRoot: true
        runAsUser: 1234
        seccompProfile: {type: RuntimeDefault}
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: batch/v1
kind: Job
metadata:
  labels: {app.kubernetes.io/managed-by: keda-operator, app.kubernetes.io/name: sized, app.kubernetes.io/part-of: sized, app.kubernetes.io/version: 2.20.2, scaledjob.keda.sh/name: sized,
    team: pay}
  name: sized-5lhqz
  namespace: keda
  ownerReferences:
  - {apiVersion: keda.sh/v1alpha1, kind: ScaledJob, name: sized}
spec:
  completions: 1
  parallelism: 1
  template:
    metadata:
      labels: {batch.kubernetes.io/controller-uid: a6b7dc9f-b24d-4b57-9604-23f19e1ce595, batch.kubernetes.io/job-name: sized-5lhqz, controller-uid: a6b7dc9f-b24d-4b57-9604-23f19e1ce595,
        job-name: sized-5lhqz, scaledjob.keda.sh/name: sized}
    spec:
      containers:
      - image: registry.example/work:2
        name: work
        resources:
          limits: {cpu: '2', memory: 4Gi}
          requests: {cpu: 750m, memory: 3Gi}
---
apiVersion: batch/v1
kind: Job
metadata:
  labels: {app.kubernetes.io/managed-by: keda-operator, app.kubernetes.io/name: sized, app.kubernetes.io/part-of: sized, app.kubernetes.io/version: 2.20.2, scaledjob.keda.sh/name: sized,
    team: pay}
  name: sized-9smlz
  namespace: keda
  ownerReferences:
  - {apiVersion: keda.sh/v1alpha1, kind: ScaledJob, name: sized}
spec:
  completions: 1
  parallelism: 1
  template:
    metadata:
      labels: {batch.kubernetes.io/controller-uid: 8cac2f1e-da72-481f-963e-d7fe4d39d689, batch.kubernetes.io/job-name: sized-9smlz, controller-uid: 8cac2f1e-da72-481f-963e-d7fe4d39d689,
        job-name: sized-9smlz, scaledjob.keda.sh/name: sized}
    spec:
      containers:
      - image: registry.example/work:2
        name: work
        resources:
          limits: {cpu: '2', memory: 4Gi}
          requests: {cpu: 750m, memory: 3Gi}
---
apiVersion: batch/v1
kind: Job
metadata:
  labels: {app.kubernetes.io/managed-by: keda-operator, app.kubernetes.io/name: sized, app.kubernetes.io/part-of: sized, app.kubernetes.io/version: 2.20.2, scaledjob.keda.sh/name: sized,
    team: pay}
  name: sized-zpdcc
  namespace: keda
  ownerReferences:
  - {apiVersion: keda.sh/v1alpha1, kind: ScaledJob, name: sized}
spec:
  completions: 1
  parallelism: 1
  template:
    metadata:
      labels: {batch.kubernetes.io/controller-uid: a41d324c-4662-4ce4-b024-86f19757c05b, batch.kubernetes.io/job-name: sized-zpdcc, controller-uid: a41d324c-4662-4ce4-b024-86f19757c05b,
        job-name: sized-zpdcc, scaledjob.keda.sh/name: sized}
    spec:
      containers:
      - image: registry.example/work:2
        name: work
        resources:
          limits: {cpu: '2', memory: 4Gi}
          requests: {cpu: 750m, memory: 3Gi}
