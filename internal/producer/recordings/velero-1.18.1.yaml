---
apiVersion: apps/v1
kind: Deployment
metadata: {name: velero, namespace: velero}
spec:
  template:
    spec:
      containers:
      - args: [--repo-maintenance-job-configmap=maintenance]
        image: velero/velero:v1.18.1
        name: velero
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
      securityContext:
        fsGroup: 1234
        runAsNonRoot: true
        runAsUser: 1234
        seccompProfile: {type: RuntimeDefault}
      serviceAccountName: velero
      tolerations:
      - {key: CriticalAddonsOnly, operator: Exists}
      - {key: infra, operator: Exists}
---
apiVersion: v1
data: {big-default-kopia: '{"podResources": {"cpuRequest": "1", "cpuLimit": "2", "memoryRequest": "1Gi", "memoryLimit": "4Gi", "ephemeralStorageRequest":
    "1Gi", "ephemeralStorageLimit": "2Gi"}}', far-default-kopia: '{"loadAffinity": [{"nodeSelector": {"matchLabels": {"pool": "data"}}}]}', global: '{"podResources":
    {"cpuRequest": "100m", "cpuLimit": "0", "memoryRequest": "128Mi", "memoryLimit": "0"}}'}
kind: ConfigMap
metadata: {name: maintenance, namespace: velero}
---
apiVersion: velero.io/v1
kind: BackupRepository
metadata: {name: bare, namespace: velero}
spec: {backupStorageLocation: default, maintenanceFrequency: 1h, repositoryType: kopia, volumeNamespace: shop}
---
apiVersion: velero.io/v1
kind: BackupRepository
metadata: {name: sized, namespace: velero}
spec: {backupStorageLocation: default, maintenanceFrequency: 1h, repositoryType: kopia, volumeNamespace: big}
---
apiVersion: velero.io/v1
kind: BackupRepository
metadata: {name: placed, namespace: velero}
spec: {backupStorageLocation: default, maintenanceFrequency: 1h, repositoryType: kopia, volumeNamespace: far}
---
apiVersion: batch/v1
kind: Job
metadata:
  labels: {velero.io/repo-name: bare}
  name: bare-maintain-job-1798689462816
  namespace: velero
  ownerReferences:
  - {apiVersion: velero.io/v1, kind: BackupRepository, name: bare}
spec:
  template:
    metadata:
      labels: {velero.io/repo-name: bare}
    spec:
      containers:
      - image: velero/velero:v1.18.1
        name: velero-repo-maintenance-container
        resources:
          requests: {cpu: 100m, memory: 128Mi}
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
      - {effect: NoSchedule, key: os, operator: Equal, value: windows}
      - {key: CriticalAddonsOnly, operator: Exists}
---
apiVersion: batch/v1
kind: Job
metadata:
  labels: {velero.io/repo-name: placed}
  name: placed-maintain-job-1798689462824
  namespace: velero
  ownerReferences:
  - {apiVersion: velero.io/v1, kind: BackupRepository, name: placed}
spec:
  template:
    metadata:
      labels: {velero.io/repo-name: placed}
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: pool
                operator: In
                values: [data]
      containers:
      - image: velero/velero:v1.18.1
        name: velero-repo-maintenance-container
        resources:
          requests: {cpu: 100m, memory: 128Mi}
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
      - {effect: NoSchedule, key: os, operator: Equal, value: windows}
      - {key: CriticalAddonsOnly, operator: Exists}
---
apiVersion: batch/v1
kind: Job
metadata:
  labels: {velero.io/repo-name: sized}
  name: sized-maintain-job-1798689462821
  namespace: velero
  ownerReferences:
  - {apiVersion: velero.io/v1, kind: BackupRepository, name: sized}
spec:
  template:
    metadata:
      labels: {velero.io/repo-name: sized}
    spec:
      containers:
      - image: velero/velero:v1.18.1
        name: velero-repo-maintenance-container
        resources:
          limits: {cpu: '2', ephemeral-storage: 2Gi, memory: 4Gi}
          requests: {cpu: '1', ephemeral-storage: 1Gi, memory: 1Gi}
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
      - {effect: NoSchedule, key: os, operator: Equal, value: windows}
      - {key: CriticalAddonsOnly, operator: Exists}
