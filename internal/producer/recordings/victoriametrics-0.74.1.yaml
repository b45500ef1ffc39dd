---
apiVersion: operator.victoriametrics.com/v1beta1
kind: VMAgent
metadata: {name: bare, namespace: shop}
spec:
  remoteWrite:
  - {url: 'http://127.0.0.1:1'}
---
apiVersion: operator.victoriametrics.com/v1beta1
kind: VMAgent
metadata: {name: sized, namespace: shop}
spec:
  configReloaderResources:
    limits: {memory: 80Mi}
    requests: {cpu: 20m, memory: 40Mi}
  remoteWrite:
  - {url: 'http://127.0.0.1:1'}
  replicaCount: 2
  resources:
    limits: {cpu: '1', memory: 600Mi}
    requests: {cpu: 250m, memory: 300Mi}
  useStrictSecurity: true
---
apiVersion: operator.victoriametrics.com/v1beta1
kind: VMAgent
metadata: {name: placed, namespace: shop}
spec:
  containers:
  - image: registry.example/proxy:1
    name: proxy
    resources:
      limits: {memory: 80Mi}
      requests: {cpu: 20m, memory: 40Mi}
  image: {repository: registry.example/vmagent, tag: v1}
  nodeSelector: {pool: data}
  remoteWrite:
  - {url: 'http://127.0.0.1:1'}
  replicaCount: 3
  resources:
    limits: {memory: 1Gi}
  securityContext: {allowPrivilegeEscalation: false, fsGroup: 1234, runAsNonRoot: true, runAsUser: 1234}
  tolerations:
  - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: operator.victoriametrics.com/v1beta1
kind: VMCluster
metadata: {name: cluster, namespace: shop}
spec:
  retentionPeriod: '1'
  vminsert: {replicaCount: 2}
  vmselect:
    replicaCount: 1
    resources:
      limits: {memory: 80Mi}
      requests: {cpu: 20m, memory: 40Mi}
  vmstorage:
    replicaCount: 2
    storage:
      volumeClaimTemplate:
        spec:
          accessModes: [ReadWriteOnce]
          resources:
            requests: {storage: 2Gi}
---
apiVersion: operator.victoriametrics.com/v1beta1
kind: VMSingle
metadata: {name: single, namespace: shop}
spec:
  storage:
    accessModes: [ReadWriteOnce]
    resources:
      requests: {storage: 2Gi}
  useDefaultResources: false
---
apiVersion: operator.victoriametrics.com/v1beta1
kind: VMAlertmanager
metadata: {name: alerts, namespace: shop}
spec:
  replicaCount: 1
  storage:
    volumeClaimTemplate:
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 2Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels: {app.kubernetes.io/component: monitoring, app.kubernetes.io/instance: bare, app.kubernetes.io/name: vmagent, managed-by: vm-operator}
  name: vmagent-bare
  namespace: shop
spec:
  template:
    spec:
      containers:
      - {image: 'victoriametrics/operator:config-reloader-v0.74.1', name: config-reloader}
      serviceAccountName: vmagent-bare
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels: {app.kubernetes.io/component: monitoring, app.kubernetes.io/instance: placed, app.kubernetes.io/name: vmagent, managed-by: vm-operator}
  name: vmagent-placed
  namespace: shop
spec:
  template:
    spec:
      containers:
      - {image: 'victoriametrics/operator:config-reloader-v0.74.1', name: config-reloader}
      serviceAccountName: vmagent-placed
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels: {app.kubernetes.io/component: monitoring, app.kubernetes.io/instance: sized, app.kubernetes.io/name: vmagent, managed-by: vm-operator}
  name: vmagent-sized
  namespace: shop
spec:
  template:
    spec:
      containers:
      - {image: 'victoriametrics/operator:config-reloader-v0.74.1', name: config-reloader}
      serviceAccountName: vmagent-sized
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels: {app.kubernetes.io/component: monitoring, app.kubernetes.io/instance: cluster, app.kubernetes.io/name: vminsert, app.kubernetes.io/part-of: vmcluster,
    managed-by: vm-operator}
  name: vminsert-cluster
  namespace: shop
  ownerReferences:
  - {apiVersion: operator.victoriametrics.com/v1beta1, kind: VMCluster, name: cluster}
spec:
  replicas: 2
  template:
    metadata:
      labels: {app.kubernetes.io/component: monitoring, app.kubernetes.io/instance: cluster, app.kubernetes.io/name: vminsert, managed-by: vm-operator}
    spec:
      containers:
      - image: victoriametrics/vminsert:v1.148.0-cluster
        name: vminsert
        resources:
          limits: {cpu: 500m, memory: 500Mi}
          requests: {cpu: 150m, memory: 200Mi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels: {app.kubernetes.io/component: monitoring, app.kubernetes.io/instance: single, app.kubernetes.io/name: vmsingle, managed-by: vm-operator}
  name: vmsingle-single
  namespace: shop
  ownerReferences:
  - {apiVersion: operator.victoriametrics.com/v1beta1, kind: VMSingle, name: single}
spec:
  replicas: 1
  template:
    metadata:
      labels: {app.kubernetes.io/component: monitoring, app.kubernetes.io/instance: single, app.kubernetes.io/name: vmsingle, managed-by: vm-operator}
    spec:
      containers:
      - {image: 'victoriametrics/victoria-metrics:v1.148.0', name: vmsingle}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {app.kubernetes.io/component: monitoring, app.kubernetes.io/instance: alerts, app.kubernetes.io/name: vmalertmanager, managed-by: vm-operator}
  name: vmalertmanager-alerts
  namespace: shop
spec:
  template:
    spec:
      containers:
      - {image: 'victoriametrics/operator:config-reloader-v0.74.1', name: config-reloader}
      serviceAccountName: vmalertmanager-alerts
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {app.kubernetes.io/component: monitoring, app.kubernetes.io/instance: cluster, app.kubernetes.io/name: vmselect, app.kubernetes.io/part-of: vmcluster,
    managed-by: vm-operator}
  name: vmselect-cluster
  namespace: shop
  ownerReferences:
  - {apiVersion: operator.victoriametrics.com/v1beta1, kind: VMCluster, name: cluster}
spec:
  replicas: 1
  template:
    metadata:
      labels: {app.kubernetes.io/component: monitoring, app.kubernetes.io/instance: cluster, app.kubernetes.io/name: vmselect, managed-by: vm-operator}
    spec:
      containers:
      - image: victoriametrics/vmselect:v1.148.0-cluster
        name: vmselect
        resources:
          limits: {memory: 80Mi}
          requests: {cpu: 20m, memory: 40Mi}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {app.kubernetes.io/component: monitoring, app.kubernetes.io/instance: cluster, app.kubernetes.io/name: vmstorage, app.kubernetes.io/part-of: vmcluster,
    managed-by: vm-operator}
  name: vmstorage-cluster
  namespace: shop
  ownerReferences:
  - {apiVersion: operator.victoriametrics.com/v1beta1, kind: VMCluster, name: cluster}
spec:
  replicas: 2
  template:
    metadata:
      labels: {app.kubernetes.io/component: monitoring, app.kubernetes.io/instance: cluster, app.kubernetes.io/name: vmstorage, managed-by: vm-operator}
    spec:
      containers:
      - image: victoriametrics/vmstorage:v1.148.0-cluster
        name: vmstorage
        resources:
          limits: {cpu: '1', memory: 1500Mi}
          requests: {cpu: 250m, memory: 500Mi}
