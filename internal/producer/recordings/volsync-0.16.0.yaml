---
apiVersion: apps/v1
kind: Deployment
metadata: {name: volsync, namespace: volsync}
spec:
  template:
    spec:
      containers:
      - env:
        - {name: RELATED_IMAGE_RESTIC_CONTAINER, value: 'registry.example/restic:1'}
        image: quay.io/backube/volsync:0.16.0
        name: manager
---
apiVersion: v1
kind: Namespace
metadata: {name: shop}
---
apiVersion: v1
kind: Namespace
metadata:
  annotations: {volsync.backube/privileged-movers: 'true'}
  name: root
---
apiVersion: volsync.backube/v1alpha1
kind: ReplicationSource
metadata: {name: bare, namespace: shop}
spec:
  restic: {copyMethod: Direct, repository: repo}
  sourcePVC: data
---
apiVersion: volsync.backube/v1alpha1
kind: ReplicationSource
metadata: {name: sized, namespace: shop}
spec:
  restic:
    cacheCapacity: 5Gi
    copyMethod: Direct
    moverResources:
      limits: {cpu: '1', memory: 600Mi}
      requests: {cpu: 250m, memory: 300Mi}
    repository: repo
  sourcePVC: data
---
apiVersion: volsync.backube/v1alpha1
kind: ReplicationSource
metadata: {name: placed, namespace: shop}
spec:
  restic:
    copyMethod: Direct
    moverAffinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchExpressions:
            - key: zone
              operator: In
              values: [a]
    moverPodLabels: {team: pay}
    moverResources:
      limits: {memory: 80Mi}
      requests: {cpu: 20m, memory: 40Mi}
    moverSecurityContext:
      fsGroup: 1234
      runAsNonRoot: true
      runAsUser: 1234
      seccompProfile: {type: RuntimeDefault}
    repository: repo
  sourcePVC: data
---
apiVersion: volsync.backube/v1alpha1
kind: ReplicationSource
metadata: {name: tls, namespace: root}
spec:
  rsyncTLS: {address: 127.0.0.1, copyMethod: Direct, keySecret: repo}
  sourcePVC: data
---
apiVersion: volsync.backube/v1alpha1
kind: ReplicationSource
metadata: {name: synced, namespace: root}
spec:
  sourcePVC: data
  syncthing: {}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels: {app: synced, app.kubernetes.io/created-by: volsync}
  name: volsync-synced
  namespace: root
spec:
  template:
    spec:
      containers:
      - {image: 'quay.io/backube/volsync:latest', name: syncthing}
      serviceAccountName: volsync-src-synced
---
apiVersion: batch/v1
kind: Job
metadata:
  labels: {app.kubernetes.io/created-by: volsync, volsync.backube/cleanup: 873167b3a92fe99e1a253c327b3eba79}
  name: volsync-rsync-tls-src-tls
  namespace: root
  ownerReferences:
  - {apiVersion: volsync.backube/v1alpha1, kind: ReplicationSource, name: tls}
spec:
  template:
    metadata:
      labels: {app.kubernetes.io/component: rsync-tls-mover, app.kubernetes.io/created-by: volsync, app.kubernetes.io/name: src-tls, app.kubernetes.io/part-of: volsync}
    spec:
      containers:
      - image: quay.io/backube/volsync:latest
        name: rsync-tls
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            add: [DAC_OVERRIDE, CHOWN, FOWNER, SETGID]
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsUser: 0
---
apiVersion: batch/v1
kind: Job
metadata:
  labels: {app.kubernetes.io/created-by: volsync, volsync.backube/cleanup: 81cc1fed16ca09b5faa12c54ae99fd05}
  name: volsync-src-bare
  namespace: shop
  ownerReferences:
  - {apiVersion: volsync.backube/v1alpha1, kind: ReplicationSource, name: bare}
spec:
  template:
    metadata:
      labels: {app.kubernetes.io/created-by: volsync}
    spec:
      containers:
      - image: registry.example/restic:1
        name: restic
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
---
apiVersion: batch/v1
kind: Job
metadata:
  labels: {app.kubernetes.io/created-by: volsync, volsync.backube/cleanup: abc3c92a7b018ef06a70c50feafd1491}
  name: volsync-src-placed
  namespace: shop
  ownerReferences:
  - {apiVersion: volsync.backube/v1alpha1, kind: ReplicationSource, name: placed}
spec:
  template:
    metadata:
      labels: {app.kubernetes.io/created-by: volsync, team: pay}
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
      - image: registry.example/restic:1
        name: restic
        resources:
          limits: {memory: 80Mi}
          requests: {cpu: 20m, memory: 40Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
      securityContext:
        fsGroup: 1234
        runAsNonRoot: true
        runAsUser: 1234
        seccompProfile: {type: RuntimeDefault}
---
apiVersion: batch/v1
kind: Job
metadata:
  labels: {app.kubernetes.io/created-by: volsync, volsync.backube/cleanup: 5a854b0cd1ec78bb0294754b15e16729}
  name: volsync-src-sized
  namespace: shop
  ownerReferences:
  - {apiVersion: volsync.backube/v1alpha1, kind: ReplicationSource, name: sized}
spec:
  template:
    metadata:
      labels: {app.kubernetes.io/created-by: volsync}
    spec:
      containers:
      - image: registry.example/restic:1
        name: restic
        resources:
          limits: {cpu: '1', memory: 600Mi}
          requests: {cpu: 250m, memory: 300Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
