---
apiVersion: elasticsearch.k8s.elastic.co/v1
kind: Elasticsearch
metadata: {name: bare, namespace: eck}
spec:
  nodeSets:
  - {count: 1, name: all}
  version: 9.1.0
---
apiVersion: elasticsearch.k8s.elastic.co/v1
kind: Elasticsearch
metadata: {name: extended, namespace: eck}
spec:
  nodeSets:
  - config:
      node.roles: [master]
    count: 1
    name: master
    resources:
      limits: {memory: 1Gi}
    zoneAwareness:
      zones: [east]
  - config:
      node.roles: [data]
    count: 2
    name: data
    podTemplate:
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
        - name: elasticsearch
          resources:
            limits: {memory: 900Mi}
            requests: {cpu: 300m, memory: 600Mi}
          securityContext: {runAsUser: 1234}
        - {image: 'registry.example/logs:1', name: logs}
        initContainers:
        - name: sysctl
          securityContext: {privileged: true}
        - name: elastic-internal-init-filesystem
          resources:
            limits: {cpu: 40m, memory: 48Mi}
            requests: {cpu: 20m, memory: 32Mi}
  secureSettings:
  - {secretName: settings}
  version: 9.1.0
---
apiVersion: elasticsearch.k8s.elastic.co/v1
kind: Elasticsearch
metadata: {name: placed, namespace: eck}
spec:
  nodeSets:
  - count: 2
    name: all
    podTemplate:
      spec:
        containers:
        - name: elasticsearch
          resources:
            limits: {memory: 900Mi}
            requests: {cpu: 300m, memory: 600Mi}
        nodeSelector: {disk: ssd}
        securityContext:
          runAsNonRoot: true
          runAsUser: 1234
          seccompProfile: {type: RuntimeDefault}
        tolerations:
        - {effect: NoSchedule, key: pool, operator: Equal, value: data}
  version: 9.0.0
---
apiVersion: kibana.k8s.elastic.co/v1
kind: Kibana
metadata: {name: bare, namespace: eck}
spec: {count: 1, version: 9.1.0}
---
apiVersion: kibana.k8s.elastic.co/v1
kind: Kibana
metadata: {name: placed, namespace: eck}
spec:
  count: 2
  podTemplate:
    spec:
      containers:
      - name: kibana
        resources:
          limits: {memory: 900Mi}
          requests: {cpu: 300m, memory: 600Mi}
      - {image: 'registry.example/logs:1', name: logs}
      securityContext:
        runAsNonRoot: true
        runAsUser: 1234
        seccompProfile: {type: RuntimeDefault}
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
  secureSettings:
  - {secretName: settings}
  version: 8.17.0
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels: {common.k8s.elastic.co/template-hash: '2344297800', common.k8s.elastic.co/type: kibana, eck.k8s.elastic.co/watched: 'true', kibana.k8s.elastic.co/name: bare}
  name: bare-kb
  namespace: eck
  ownerReferences:
  - {apiVersion: kibana.k8s.elastic.co/v1, kind: Kibana, name: bare}
spec:
  replicas: 1
  template:
    metadata:
      labels: {common.k8s.elastic.co/type: kibana, eck.k8s.elastic.co/watched: 'true', kibana.k8s.elastic.co/name: bare, kibana.k8s.elastic.co/version: 9.1.0}
    spec:
      containers:
      - image: docker.elastic.co/kibana/kibana:9.1.0
        name: kibana
        resources:
          limits: {memory: 2Gi}
          requests: {memory: 2Gi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsGroup: 1000
          runAsUser: 1000
      initContainers:
      - image: docker.elastic.co/kibana/kibana:9.1.0
        name: elastic-internal-init
        resources:
          limits: {cpu: 100m, memory: 50Mi}
          requests: {cpu: 100m, memory: 50Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsGroup: 1000
          runAsUser: 1000
      securityContext:
        fsGroup: 1000
        seccompProfile: {type: RuntimeDefault}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels: {common.k8s.elastic.co/template-hash: '1439882492', common.k8s.elastic.co/type: kibana, eck.k8s.elastic.co/watched: 'true', kibana.k8s.elastic.co/name: placed}
  name: placed-kb
  namespace: eck
  ownerReferences:
  - {apiVersion: kibana.k8s.elastic.co/v1, kind: Kibana, name: placed}
spec:
  replicas: 2
  template:
    metadata:
      labels: {common.k8s.elastic.co/type: kibana, eck.k8s.elastic.co/watched: 'true', kibana.k8s.elastic.co/name: placed, kibana.k8s.elastic.co/version: 8.17.0}
    spec:
      containers:
      - image: docker.elastic.co/kibana/kibana:8.17.0
        name: kibana
        resources:
          limits: {memory: 900Mi}
          requests: {cpu: 300m, memory: 600Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsGroup: 1000
          runAsUser: 1000
      - image: registry.example/logs:1
        name: logs
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsGroup: 1000
          runAsUser: 1000
      initContainers:
      - image: docker.elastic.co/kibana/kibana:8.17.0
        name: elastic-internal-init-keystore
        resources:
          limits: {cpu: 100m, memory: 128Mi}
          requests: {cpu: 100m, memory: 128Mi}
        securityContext: {privileged: false}
      - image: docker.elastic.co/kibana/kibana:8.17.0
        name: elastic-internal-init
        resources:
          limits: {cpu: 100m, memory: 50Mi}
          requests: {cpu: 100m, memory: 50Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsGroup: 1000
          runAsUser: 1000
      securityContext:
        runAsNonRoot: true
        runAsUser: 1234
        seccompProfile: {type: RuntimeDefault}
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {common.k8s.elastic.co/template-hash: '3681988484', common.k8s.elastic.co/type: elasticsearch, eck.k8s.elastic.co/watched: 'true', elasticsearch.k8s.elastic.co/cluster-name: bare,
    elasticsearch.k8s.elastic.co/statefulset-name: bare-es-all}
  name: bare-es-all
  namespace: eck
  ownerReferences:
  - {apiVersion: elasticsearch.k8s.elastic.co/v1, kind: Elasticsearch, name: bare}
spec:
  replicas: 1
  template:
    metadata:
      labels: {common.k8s.elastic.co/type: elasticsearch, eck.k8s.elastic.co/watched: 'true', elasticsearch.k8s.elastic.co/cluster-name: bare, elasticsearch.k8s.elastic.co/http-scheme: https,
        elasticsearch.k8s.elastic.co/node-data: 'true', elasticsearch.k8s.elastic.co/node-data_cold: 'true', elasticsearch.k8s.elastic.co/node-data_content: 'true',
        elasticsearch.k8s.elastic.co/node-data_frozen: 'true', elasticsearch.k8s.elastic.co/node-data_hot: 'true', elasticsearch.k8s.elastic.co/node-data_warm: 'true',
        elasticsearch.k8s.elastic.co/node-ingest: 'true', elasticsearch.k8s.elastic.co/node-master: 'true', elasticsearch.k8s.elastic.co/node-ml: 'true', elasticsearch.k8s.elastic.co/node-remote_cluster_client: 'true',
        elasticsearch.k8s.elastic.co/node-transform: 'true', elasticsearch.k8s.elastic.co/node-voting_only: 'false', elasticsearch.k8s.elastic.co/statefulset-name: bare-es-all,
        elasticsearch.k8s.elastic.co/version: 9.1.0}
    spec:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - podAffinityTerm:
              labelSelector:
                matchLabels: {elasticsearch.k8s.elastic.co/cluster-name: bare}
              topologyKey: kubernetes.io/hostname
            weight: 100
      containers:
      - image: docker.elastic.co/elasticsearch/elasticsearch:9.1.0
        name: elasticsearch
        resources:
          limits: {memory: 2Gi}
          requests: {memory: 2Gi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
      initContainers:
      - image: docker.elastic.co/elasticsearch/elasticsearch:9.1.0
        name: elastic-internal-init-filesystem
        resources:
          limits: {cpu: 100m, memory: 50Mi}
          requests: {cpu: 100m, memory: 50Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
      - image: docker.elastic.co/elasticsearch/elasticsearch:9.1.0
        name: elastic-internal-suspend
        resources:
          limits: {memory: 2Gi}
          requests: {memory: 2Gi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
      securityContext:
        fsGroup: 1000
        seccompProfile: {type: RuntimeDefault}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {common.k8s.elastic.co/template-hash: '4114254193', common.k8s.elastic.co/type: elasticsearch, eck.k8s.elastic.co/watched: 'true', elasticsearch.k8s.elastic.co/cluster-name: extended,
    elasticsearch.k8s.elastic.co/statefulset-name: extended-es-data}
  name: extended-es-data
  namespace: eck
  ownerReferences:
  - {apiVersion: elasticsearch.k8s.elastic.co/v1, kind: Elasticsearch, name: extended}
spec:
  replicas: 2
  template:
    metadata:
      labels: {common.k8s.elastic.co/type: elasticsearch, eck.k8s.elastic.co/watched: 'true', elasticsearch.k8s.elastic.co/cluster-name: extended, elasticsearch.k8s.elastic.co/http-scheme: https,
        elasticsearch.k8s.elastic.co/node-data: 'true', elasticsearch.k8s.elastic.co/node-data_cold: 'false', elasticsearch.k8s.elastic.co/node-data_content: 'false',
        elasticsearch.k8s.elastic.co/node-data_frozen: 'false', elasticsearch.k8s.elastic.co/node-data_hot: 'false', elasticsearch.k8s.elastic.co/node-data_warm: 'false',
        elasticsearch.k8s.elastic.co/node-ingest: 'false', elasticsearch.k8s.elastic.co/node-master: 'false', elasticsearch.k8s.elastic.co/node-ml: 'false', elasticsearch.k8s.elastic.co/node-remote_cluster_client: 'false',
        elasticsearch.k8s.elastic.co/node-transform: 'false', elasticsearch.k8s.elastic.co/node-voting_only: 'false', elasticsearch.k8s.elastic.co/statefulset-name: extended-es-data,
        elasticsearch.k8s.elastic.co/version: 9.1.0}
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: tier
                operator: In
                values: [gold]
              - {key: topology.kubernetes.io/zone, operator: Exists}
      containers:
      - image: docker.elastic.co/elasticsearch/elasticsearch:9.1.0
        name: elasticsearch
        resources:
          limits: {memory: 900Mi}
          requests: {cpu: 300m, memory: 600Mi}
        securityContext: {runAsUser: 1234}
      - image: registry.example/logs:1
        name: logs
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
      initContainers:
      - image: docker.elastic.co/elasticsearch/elasticsearch:9.1.0
        name: elastic-internal-init-filesystem
        resources:
          limits: {cpu: 40m, memory: 48Mi}
          requests: {cpu: 20m, memory: 32Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
      - image: docker.elastic.co/elasticsearch/elasticsearch:9.1.0
        name: elastic-internal-init-keystore
        resources:
          limits: {cpu: 500m, memory: 196Mi}
          requests: {cpu: 500m, memory: 196Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
      - image: docker.elastic.co/elasticsearch/elasticsearch:9.1.0
        name: elastic-internal-suspend
        resources:
          limits: {memory: 900Mi}
          requests: {cpu: 300m, memory: 600Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
      - image: docker.elastic.co/elasticsearch/elasticsearch:9.1.0
        name: sysctl
        resources:
          limits: {memory: 900Mi}
          requests: {cpu: 300m, memory: 600Mi}
        securityContext: {privileged: true}
      securityContext:
        fsGroup: 1000
        seccompProfile: {type: RuntimeDefault}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {common.k8s.elastic.co/template-hash: '3611942637', common.k8s.elastic.co/type: elasticsearch, eck.k8s.elastic.co/watched: 'true', elasticsearch.k8s.elastic.co/cluster-name: extended,
    elasticsearch.k8s.elastic.co/statefulset-name: extended-es-master}
  name: extended-es-master
  namespace: eck
  ownerReferences:
  - {apiVersion: elasticsearch.k8s.elastic.co/v1, kind: Elasticsearch, name: extended}
spec:
  replicas: 1
  template:
    metadata:
      labels: {common.k8s.elastic.co/type: elasticsearch, eck.k8s.elastic.co/watched: 'true', elasticsearch.k8s.elastic.co/cluster-name: extended, elasticsearch.k8s.elastic.co/http-scheme: https,
        elasticsearch.k8s.elastic.co/node-data: 'false', elasticsearch.k8s.elastic.co/node-data_cold: 'false', elasticsearch.k8s.elastic.co/node-data_content: 'false',
        elasticsearch.k8s.elastic.co/node-data_frozen: 'false', elasticsearch.k8s.elastic.co/node-data_hot: 'false', elasticsearch.k8s.elastic.co/node-data_warm: 'false',
        elasticsearch.k8s.elastic.co/node-ingest: 'false', elasticsearch.k8s.elastic.co/node-master: 'true', elasticsearch.k8s.elastic.co/node-ml: 'false', elasticsearch.k8s.elastic.co/node-remote_cluster_client: 'false',
        elasticsearch.k8s.elastic.co/node-transform: 'false', elasticsearch.k8s.elastic.co/node-voting_only: 'false', elasticsearch.k8s.elastic.co/statefulset-name: extended-es-master,
        elasticsearch.k8s.elastic.co/version: 9.1.0}
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: topology.kubernetes.io/zone
                operator: In
                values: [east]
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - podAffinityTerm:
              labelSelector:
                matchLabels: {elasticsearch.k8s.elastic.co/cluster-name: extended}
              topologyKey: kubernetes.io/hostname
            weight: 100
      containers:
      - image: docker.elastic.co/elasticsearch/elasticsearch:9.1.0
        name: elasticsearch
        resources:
          limits: {memory: 1Gi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
      initContainers:
      - image: docker.elastic.co/elasticsearch/elasticsearch:9.1.0
        name: elastic-internal-init-filesystem
        resources:
          limits: {cpu: 100m, memory: 50Mi}
          requests: {cpu: 100m, memory: 50Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
      - image: docker.elastic.co/elasticsearch/elasticsearch:9.1.0
        name: elastic-internal-init-keystore
        resources:
          limits: {cpu: 500m, memory: 196Mi}
          requests: {cpu: 500m, memory: 196Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
      - image: docker.elastic.co/elasticsearch/elasticsearch:9.1.0
        name: elastic-internal-suspend
        resources:
          limits: {memory: 1Gi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
      securityContext:
        fsGroup: 1000
        seccompProfile: {type: RuntimeDefault}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels: {common.k8s.elastic.co/template-hash: '2266931649', common.k8s.elastic.co/type: elasticsearch, eck.k8s.elastic.co/watched: 'true', elasticsearch.k8s.elastic.co/cluster-name: placed,
    elasticsearch.k8s.elastic.co/statefulset-name: placed-es-all}
  name: placed-es-all
  namespace: eck
  ownerReferences:
  - {apiVersion: elasticsearch.k8s.elastic.co/v1, kind: Elasticsearch, name: placed}
spec:
  replicas: 2
  template:
    metadata:
      labels: {common.k8s.elastic.co/type: elasticsearch, eck.k8s.elastic.co/watched: 'true', elasticsearch.k8s.elastic.co/cluster-name: placed, elasticsearch.k8s.elastic.co/http-scheme: https,
        elasticsearch.k8s.elastic.co/node-data: 'true', elasticsearch.k8s.elastic.co/node-data_cold: 'true', elasticsearch.k8s.elastic.co/node-data_content: 'true',
        elasticsearch.k8s.elastic.co/node-data_frozen: 'true', elasticsearch.k8s.elastic.co/node-data_hot: 'true', elasticsearch.k8s.elastic.co/node-data_warm: 'true',
        elasticsearch.k8s.elastic.co/node-ingest: 'true', elasticsearch.k8s.elastic.co/node-master: 'true', elasticsearch.k8s.elastic.co/node-ml: 'true', elasticsearch.k8s.elastic.co/node-remote_cluster_client: 'true',
        elasticsearch.k8s.elastic.co/node-transform: 'true', elasticsearch.k8s.elastic.co/node-voting_only: 'false', elasticsearch.k8s.elastic.co/statefulset-name: placed-es-all,
        elasticsearch.k8s.elastic.co/version: 9.0.0}
    spec:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - podAffinityTerm:
              labelSelector:
                matchLabels: {elasticsearch.k8s.elastic.co/cluster-name: placed}
              topologyKey: kubernetes.io/hostname
            weight: 100
      containers:
      - image: docker.elastic.co/elasticsearch/elasticsearch:9.0.0
        name: elasticsearch
        resources:
          limits: {memory: 900Mi}
          requests: {cpu: 300m, memory: 600Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
      initContainers:
      - image: docker.elastic.co/elasticsearch/elasticsearch:9.0.0
        name: elastic-internal-init-filesystem
        resources:
          limits: {cpu: 100m, memory: 50Mi}
          requests: {cpu: 100m, memory: 50Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
      - image: docker.elastic.co/elasticsearch/elasticsearch:9.0.0
        name: elastic-internal-suspend
        resources:
          limits: {memory: 900Mi}
          requests: {cpu: 300m, memory: 600Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
      nodeSelector: {disk: ssd}
      securityContext:
        runAsNonRoot: true
        runAsUser: 1234
        seccompProfile: {type: RuntimeDefault}
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
