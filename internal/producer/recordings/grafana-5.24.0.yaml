---
apiVersion: grafana.integreatly.org/v1beta1
kind: Grafana
metadata: {name: bare, namespace: shop}
spec: {}
---
apiVersion: grafana.integreatly.org/v1beta1
kind: Grafana
metadata:
  labels: {team: pay}
  name: sized
  namespace: shop
spec:
  deployment:
    spec:
      replicas: 2
      template:
        spec:
          containers:
          - name: grafana
            resources:
              limits: {cpu: '1', memory: 600Mi}
              requests: {cpu: 250m, memory: 300Mi}
  persistentVolumeClaim:
    spec:
      accessModes: [ReadWriteOnce]
      resources:
        requests: {storage: 2Gi}
  version: 12.1.0
---
apiVersion: grafana.integreatly.org/v1beta1
kind: Grafana
metadata: {name: placed, namespace: shop}
spec:
  deployment:
    metadata:
      labels: {tier: web}
    spec:
      replicas: 3
      template:
        metadata:
          labels: {tier: web}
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
          - image: registry.example/grafana:12
            name: grafana
            resources:
              limits: {cpu: '2'}
            securityContext:
              capabilities:
                add: [NET_BIND_SERVICE]
              runAsUser: 472
          - image: registry.example/proxy:1
            name: proxy
            resources:
              limits: {memory: 80Mi}
              requests: {cpu: 20m, memory: 40Mi}
          initContainers:
          - {image: 'registry.example/plugins:1', name: plugins}
          nodeSelector: {pool: data}
          securityContext: {fsGroup: 472}
          tolerations:
          - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: grafana.integreatly.org/v1beta1
kind: Grafana
metadata: {name: open, namespace: shop}
spec:
  deployment:
    spec:
      template:
        spec:
          containers:
          - {image: 'registry.example/proxy:1', name: proxy}
  disableDefaultSecurityContext: All
  version: registry.example/grafana:11
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels: {app.kubernetes.io/managed-by: grafana-operator}
  name: bare-deployment
  namespace: shop
  ownerReferences:
  - {apiVersion: grafana.integreatly.org/v1beta1, kind: Grafana, name: bare}
spec:
  template:
    metadata:
      labels: {app: bare}
    spec:
      containers:
      - image: docker.io/grafana/grafana:13.0.1
        name: grafana
        resources:
          limits: {memory: 1Gi}
          requests: {cpu: 100m, memory: 256Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsGroup: 10001
          runAsNonRoot: true
          runAsUser: 10001
      securityContext:
        seccompProfile: {type: RuntimeDefault}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels: {app.kubernetes.io/managed-by: grafana-operator}
  name: open-deployment
  namespace: shop
  ownerReferences:
  - {apiVersion: grafana.integreatly.org/v1beta1, kind: Grafana, name: open}
spec:
  template:
    metadata:
      labels: {app: open}
    spec:
      containers:
      - {image: 'registry.example/proxy:1', name: proxy}
      - image: registry.example/grafana:11
        name: grafana
        resources:
          limits: {memory: 1Gi}
          requests: {cpu: 100m, memory: 256Mi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels: {app.kubernetes.io/managed-by: grafana-operator, tier: web}
  name: placed-deployment
  namespace: shop
  ownerReferences:
  - {apiVersion: grafana.integreatly.org/v1beta1, kind: Grafana, name: placed}
spec:
  replicas: 3
  template:
    metadata:
      labels: {app: placed, tier: web}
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
      - image: registry.example/grafana:12
        name: grafana
        resources:
          limits: {cpu: '2', memory: 1Gi}
          requests: {cpu: 100m, memory: 256Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            add: [NET_BIND_SERVICE]
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsGroup: 10001
          runAsNonRoot: true
          runAsUser: 472
      - image: registry.example/proxy:1
        name: proxy
        resources:
          limits: {memory: 80Mi}
          requests: {cpu: 20m, memory: 40Mi}
      initContainers:
      - {image: 'registry.example/plugins:1', name: plugins}
      nodeSelector: {pool: data}
      securityContext:
        fsGroup: 472
        seccompProfile: {type: RuntimeDefault}
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels: {app.kubernetes.io/managed-by: grafana-operator, team: pay}
  name: sized-deployment
  namespace: shop
  ownerReferences:
  - {apiVersion: grafana.integreatly.org/v1beta1, kind: Grafana, name: sized}
spec:
  replicas: 2
  template:
    metadata:
      labels: {app: sized}
    spec:
      containers:
      - image: docker.io/grafana/grafana:12.1.0
        name: grafana
        resources:
          limits: {cpu: '1', memory: 600Mi}
          requests: {cpu: 250m, memory: 300Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsGroup: 10001
          runAsNonRoot: true
          runAsUser: 10001
      securityContext:
        seccompProfile: {type: RuntimeDefault}
