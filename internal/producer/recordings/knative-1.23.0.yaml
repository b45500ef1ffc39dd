---
apiVersion: v1
data: {queue-sidecar-image: 'registry.example/queue:1', queue-sidecar-memory-limit: 300Mi, runtime-class-name: 'sandboxed: {selector: {tier: gold}}'}
kind: ConfigMap
metadata: {name: config-deployment, namespace: knative-serving}
---
apiVersion: v1
data: {revision-memory-request: 64Mi}
kind: ConfigMap
metadata: {name: config-defaults, namespace: knative-serving}
---
apiVersion: v1
data: {kubernetes.podspec-affinity: enabled, kubernetes.podspec-init-containers: enabled, kubernetes.podspec-nodeselector: enabled, kubernetes.podspec-securitycontext: enabled,
  kubernetes.podspec-tolerations: enabled, secure-pod-defaults: enabled}
kind: ConfigMap
metadata: {name: config-features, namespace: knative-serving}
---
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: bare, namespace: shop}
spec:
  template:
    spec:
      containers:
      - {image: 'registry.example/web:1'}
---
apiVersion: serving.knative.dev/v1
kind: Configuration
metadata:
  name: bare
  namespace: shop
  ownerReferences:
  - {apiVersion: serving.knative.dev/v1, kind: Service, name: bare}
---
apiVersion: serving.knative.dev/v1
kind: Revision
metadata:
  name: bare-00001
  namespace: shop
  ownerReferences:
  - {apiVersion: serving.knative.dev/v1, kind: Configuration, name: bare}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels: {app: bare-00001, serving.knative.dev/configuration: bare, serving.knative.dev/configurationGeneration: '1', serving.knative.dev/configurationUID: '2',
    serving.knative.dev/deployment-hash: ho2pr2, serving.knative.dev/revision: bare-00001, serving.knative.dev/revisionUID: '3', serving.knative.dev/service: bare,
    serving.knative.dev/serviceUID: '1'}
  name: bare-00001-deployment
  namespace: shop
  ownerReferences:
  - {apiVersion: serving.knative.dev/v1, kind: Revision, name: bare-00001}
spec:
  replicas: 1
  template:
    metadata:
      labels: {app: bare-00001, serving.knative.dev/configuration: bare, serving.knative.dev/configurationGeneration: '1', serving.knative.dev/configurationUID: '2',
        serving.knative.dev/revision: bare-00001, serving.knative.dev/revisionUID: '3', serving.knative.dev/service: bare, serving.knative.dev/serviceUID: '1'}
    spec:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - podAffinityTerm:
              labelSelector:
                matchLabels: {serving.knative.dev/revision: bare-00001}
              topologyKey: kubernetes.io/hostname
            weight: 100
      containers:
      - image: registry.example/web:1
        name: user-container
        resources:
          requests: {memory: 64Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      - image: registry.example/queue:1
        name: queue-proxy
        resources:
          limits: {memory: 300Mi}
          requests: {cpu: 25m}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
---
apiVersion: serving.knative.dev/v1
kind: Service
metadata:
  labels: {team: pay}
  name: sized
  namespace: shop
spec:
  template:
    metadata:
      annotations: {autoscaling.knative.dev/initial-scale: '2', autoscaling.knative.dev/max-scale: '5', queue.sidecar.serving.knative.dev/cpu-resource-limit: 700m,
        queue.sidecar.serving.knative.dev/resource-percentage: '10'}
    spec:
      containers:
      - image: registry.example/web:2
        ports:
        - {containerPort: 80}
        resources:
          limits: {cpu: '2', memory: 4Gi}
          requests: {cpu: 750m, memory: 3Gi}
---
apiVersion: serving.knative.dev/v1
kind: Configuration
metadata:
  name: sized
  namespace: shop
  ownerReferences:
  - {apiVersion: serving.knative.dev/v1, kind: Service, name: sized}
---
apiVersion: serving.knative.dev/v1
kind: Revision
metadata:
  name: sized-00001
  namespace: shop
  ownerReferences:
  - {apiVersion: serving.knative.dev/v1, kind: Configuration, name: sized}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels: {app: sized-00001, serving.knative.dev/configuration: sized, serving.knative.dev/configurationGeneration: '1', serving.knative.dev/configurationUID: '2',
    serving.knative.dev/deployment-hash: 1fpt7rb, serving.knative.dev/revision: sized-00001, serving.knative.dev/revisionUID: '3', serving.knative.dev/service: sized,
    serving.knative.dev/serviceUID: '1'}
  name: sized-00001-deployment
  namespace: shop
  ownerReferences:
  - {apiVersion: serving.knative.dev/v1, kind: Revision, name: sized-00001}
spec:
  replicas: 2
  template:
    metadata:
      labels: {app: sized-00001, serving.knative.dev/configuration: sized, serving.knative.dev/configurationGeneration: '1', serving.knative.dev/configurationUID: '2',
        serving.knative.dev/revision: sized-00001, serving.knative.dev/revisionUID: '3', serving.knative.dev/service: sized, serving.knative.dev/serviceUID: '1'}
    spec:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - podAffinityTerm:
              labelSelector:
                matchLabels: {serving.knative.dev/revision: sized-00001}
              topologyKey: kubernetes.io/hostname
            weight: 100
      containers:
      - image: registry.example/web:2
        name: user-container
        resources:
          limits: {cpu: '2', memory: 4Gi}
          requests: {cpu: 750m, memory: 3Gi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            add: [NET_BIND_SERVICE]
            drop: [ALL]
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      - image: registry.example/queue:1
        name: queue-proxy
        resources:
          limits: {cpu: 700m, memory: 429496729600m}
          requests: {cpu: 75m, memory: 200Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
---
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: placed, namespace: shop}
spec:
  template:
    metadata:
      labels: {tier: gold}
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: tier
                operator: In
                values: [gold]
      containers:
      - image: registry.example/logs:1
        name: logs
        resources:
          limits: {cpu: 40m, memory: 48Mi}
          requests: {cpu: 20m, memory: 32Mi}
        securityContext:
          capabilities:
            drop: [NET_RAW]
      - image: registry.example/web:3
        ports:
        - {containerPort: 8080}
        resources:
          limits: {memory: 900Mi}
          requests: {cpu: 300m, memory: 600Mi}
        securityContext: {readOnlyRootFilesystem: true}
      initContainers:
      - {image: 'registry.example/shell:1'}
      nodeSelector: {disk: ssd}
      securityContext:
        runAsNonRoot: true
        runAsUser: 1234
        seccompProfile: {type: RuntimeDefault}
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: serving.knative.dev/v1
kind: Configuration
metadata:
  name: placed
  namespace: shop
  ownerReferences:
  - {apiVersion: serving.knative.dev/v1, kind: Service, name: placed}
---
apiVersion: serving.knative.dev/v1
kind: Revision
metadata:
  name: placed-00001
  namespace: shop
  ownerReferences:
  - {apiVersion: serving.knative.dev/v1, kind: Configuration, name: placed}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels: {app: placed-00001, serving.knative.dev/configuration: placed, serving.knative.dev/configurationGeneration: '1', serving.knative.dev/configurationUID: '2',
    serving.knative.dev/deployment-hash: ymarot, serving.knative.dev/revision: placed-00001, serving.knative.dev/revisionUID: '3', serving.knative.dev/service: placed,
    serving.knative.dev/serviceUID: '1', tier: gold}
  name: placed-00001-deployment
  namespace: shop
  ownerReferences:
  - {apiVersion: serving.knative.dev/v1, kind: Revision, name: placed-00001}
spec:
  replicas: 1
  template:
    metadata:
      labels: {app: placed-00001, serving.knative.dev/configuration: placed, serving.knative.dev/configurationGeneration: '1', serving.knative.dev/configurationUID: '2',
        serving.knative.dev/revision: placed-00001, serving.knative.dev/revisionUID: '3', serving.knative.dev/service: placed, serving.knative.dev/serviceUID: '1',
        tier: gold}
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: tier
                operator: In
                values: [gold]
      containers:
      - image: registry.example/logs:1
        name: logs
        resources:
          limits: {cpu: 40m, memory: 48Mi}
          requests: {cpu: 20m, memory: 32Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [NET_RAW]
      - image: registry.example/web:3
        name: user-container-0
        resources:
          limits: {memory: 900Mi}
          requests: {cpu: 300m, memory: 600Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
      - image: registry.example/queue:1
        name: queue-proxy
        resources:
          limits: {memory: 300Mi}
          requests: {cpu: 25m}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      initContainers:
      - image: registry.example/shell:1
        name: init-container
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
      nodeSelector: {disk: ssd}
      runtimeClassName: sandboxed
      securityContext:
        runAsNonRoot: true
        runAsUser: 1234
        seccompProfile: {type: RuntimeDefault}
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: serving.knative.dev/v1
kind: Configuration
metadata: {name: limited, namespace: shop}
spec:
  template:
    metadata: {name: limited-blue}
    spec:
      containers:
      - image: registry.example/web:4
        resources:
          limits: {cpu: 200m, memory: 128Mi}
---
apiVersion: serving.knative.dev/v1
kind: Revision
metadata:
  name: limited-blue
  namespace: shop
  ownerReferences:
  - {apiVersion: serving.knative.dev/v1, kind: Configuration, name: limited}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels: {app: limited-blue, serving.knative.dev/configuration: limited, serving.knative.dev/configurationGeneration: '1', serving.knative.dev/configurationUID: '2',
    serving.knative.dev/deployment-hash: 11i1kut, serving.knative.dev/revision: limited-blue, serving.knative.dev/revisionUID: '3'}
  name: limited-blue-deployment
  namespace: shop
  ownerReferences:
  - {apiVersion: serving.knative.dev/v1, kind: Revision, name: limited-blue}
spec:
  replicas: 1
  template:
    metadata:
      labels: {app: limited-blue, serving.knative.dev/configuration: limited, serving.knative.dev/configurationGeneration: '1', serving.knative.dev/configurationUID: '2',
        serving.knative.dev/revision: limited-blue, serving.knative.dev/revisionUID: '3'}
    spec:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - podAffinityTerm:
              labelSelector:
                matchLabels: {serving.knative.dev/revision: limited-blue}
              topologyKey: kubernetes.io/hostname
            weight: 100
      containers:
      - image: registry.example/web:4
        name: user-container
        resources:
          limits: {cpu: 200m, memory: 128Mi}
          requests: {memory: 64Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
      - image: registry.example/queue:1
        name: queue-proxy
        resources:
          limits: {memory: 300Mi}
          requests: {cpu: 25m}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
