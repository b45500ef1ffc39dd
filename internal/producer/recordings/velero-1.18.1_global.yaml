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
---
apiVersion: v1
data: {big-default-kopia: '{"podLabels": {"c": "d"}, "priorityClassName": "high"}', far-default-kopia: '{"podResources": {"cpuRequest": "1"}}', global: '{"podLabels":
    {"a": "b"}, "priorityClassName": "low", "loadAffinity": [{"nodeSelector": {"matchExpressions": [{"key": "z", "operator": "Exists"}]}}, {"nodeSelector":
    {"matchLabels": {"q": "r"}}}]}'}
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
metadata: {name: half, namespace: velero}
spec: {backupStorageLocation: default, maintenanceFrequency: 1h, repositoryType: kopia, volumeNamespace: far}
---
apiVersion: batch/v1
kind: Job
metadata:
  labels: {velero.io/repo-name: bare}
  name: bare-maintain-job-1798689463868
  namespace: velero
  ownerReferences:
  - {apiVersion: velero.io/v1, kind: BackupRepository, name: bare}
spec:
  template:
    metadata:
      labels: {a: b, velero.io/repo-name: bare}
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - {key: z, operator: Exists}
      containers:
      - {image: 'velero/velero:v1.18.1', name: velero-repo-maintenance-container}
      priorityClassName: low
      tolerations:
      - {effect: NoSchedule, key: os, operator: Equal, value: windows}
---
apiVersion: batch/v1
kind: Job
metadata:
  labels: {velero.io/repo-name: sized}
  name: sized-maintain-job-1798689463876
  namespace: velero
  ownerReferences:
  - {apiVersion: velero.io/v1, kind: BackupRepository, name: sized}
spec:
  template:
    metadata:
      labels: {a: b, velero.io/repo-name: sized}
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - {key: z, operator: Exists}
      containers:
      - {image: 'velero/velero:v1.18.1', name: velero-repo-maintenance-container}
      priorityClassName: low
      tolerations:
      - {effect: NoSchedule, key: os, operator: Equal, value: windows}
