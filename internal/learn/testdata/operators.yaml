- producer: prometheus
  resources: |
    apiVersion: monitoring.coreos.com/v1
    kind: Prometheus
    metadata: {name: prometheus, namespace: a}
    spec: {version: v3.1.0}
    ---
    apiVersion: monitoring.coreos.com/v1
    kind: Prometheus
    metadata: {name: apps, namespace: b}
    spec:
      version: v3.2.0
      replicas: 2
      resources: {requests: {cpu: 500m, memory: 1Gi}, limits: {memory: 2Gi}}
      tolerations: [{key: monitoring, operator: Exists}]
      securityContext: {runAsUser: 1000}
      thanos: {resources: {requests: {cpu: 20m}}}
    ---
    apiVersion: monitoring.coreos.com/v1
    kind: Prometheus
    metadata: {name: edge, namespace: c}
    spec:
      replicas: 3
      resources: {requests: {cpu: "2"}, limits: {cpu: "4", memory: 8Gi}}
      tolerations: [{key: edge, operator: Exists}]
      thanos: {resources: {requests: {cpu: 50m, memory: 64Mi}}}

- producer: rabbitmq
  resources: |
    apiVersion: rabbitmq.com/v1beta1
    kind: RabbitmqCluster
    metadata: {name: queue, namespace: a}
    spec: {}
    ---
    apiVersion: rabbitmq.com/v1beta1
    kind: RabbitmqCluster
    metadata: {name: events, namespace: a}
    spec: {replicas: 3, resources: {requests: {cpu: 200m, memory: 1Gi}}, persistence: {storage: 20Gi}}
    ---
    apiVersion: rabbitmq.com/v1beta1
    kind: RabbitmqCluster
    metadata: {name: mail, namespace: b}
    spec: {replicas: 5, resources: {limits: {cpu: "1", memory: 3Gi}}}

- producer: cnpg
  resources: |
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata: {name: orders, namespace: a}
    spec: {instances: 1, storage: {size: 1Gi}}
    ---
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata: {name: users, namespace: a}
    spec:
      instances: 3
      storage: {size: 5Gi}
      resources: {requests: {cpu: 500m, memory: 1Gi}}
      affinity: {tolerations: [{key: db, operator: Exists}], nodeSelector: {pool: db}}
    ---
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata: {name: stock, namespace: b}
    spec:
      instances: 2
      storage: {size: 5Gi}
      resources: {requests: {cpu: "1"}, limits: {memory: 4Gi}}
      affinity: {nodeSelector: {pool: fast}}

- producer: eck
  resources: |
    apiVersion: elasticsearch.k8s.elastic.co/v1
    kind: Elasticsearch
    metadata: {name: logs, namespace: a}
    spec: {version: 9.1.0, nodeSets: [{name: all, count: 1}]}
    ---
    apiVersion: elasticsearch.k8s.elastic.co/v1
    kind: Elasticsearch
    metadata: {name: search, namespace: a}
    spec:
      version: 9.2.0
      nodeSets:
      - {name: masters, count: 3}
      - name: hot
        count: 2
        podTemplate: {spec: {containers: [{name: elasticsearch, resources: {requests: {cpu: "1"}}}]}}
    ---
    apiVersion: elasticsearch.k8s.elastic.co/v1
    kind: Elasticsearch
    metadata: {name: shop, namespace: b}
    spec:
      version: 9.2.0
      nodeSets:
      - name: data
        count: 4
        podTemplate:
          spec:
            nodeSelector: {pool: search}
            containers: [{name: elasticsearch, resources: {limits: {memory: 8Gi}}}]

- producer: kuberay
  resources: |
    apiVersion: ray.io/v1
    kind: RayCluster
    metadata: {name: train, namespace: a}
    spec:
      headGroupSpec: {template: {spec: {containers: [{name: ray-head, image: "ray:2"}]}}}
      workerGroupSpecs:
      - {groupName: small, replicas: 2, template: {spec: {containers: [{name: ray-worker, image: "ray:2"}]}}}
    ---
    apiVersion: ray.io/v1
    kind: RayCluster
    metadata: {name: serve, namespace: a}
    spec:
      headGroupSpec: {template: {spec: {containers: [{name: head, image: "ray:3", resources: {requests: {cpu: "1"}}}]}}}
      workerGroupSpecs:
      - {groupName: gpu, replicas: 1, template: {spec: {containers: [{name: worker, image: "ray:3", resources: {limits: {cpu: "4"}}}]}}}
    ---
    apiVersion: ray.io/v1
    kind: RayCluster
    metadata: {name: tune, namespace: b}
    spec:
      headGroupSpec: {template: {spec: {containers: [{name: main, image: "ray:4", resources: {limits: {memory: 2Gi}}}]}}}
      workerGroupSpecs:
      - {groupName: a, replicas: 3, template: {spec: {containers: [{name: main, image: "ray:4"}]}}}
      - {groupName: b, replicas: 5, template: {spec: {tolerations: [{key: spot, operator: Exists}], containers: [{name: main, image: "ray:4"}]}}}

- producer: zalando-postgres
  resources: |
    apiVersion: acid.zalan.do/v1
    kind: postgresql
    metadata: {name: acid-orders, namespace: a}
    spec: {numberOfInstances: 1, volume: {size: 1Gi}}
    ---
    apiVersion: acid.zalan.do/v1
    kind: postgresql
    metadata: {name: acid-users, namespace: a}
    spec: {numberOfInstances: 2, volume: {size: 5Gi}, resources: {requests: {cpu: 300m}, limits: {memory: 2Gi}}}
    ---
    apiVersion: acid.zalan.do/v1
    kind: postgresql
    metadata: {name: acid-stock, namespace: b}
    spec: {numberOfInstances: 3, volume: {size: 5Gi}, resources: {requests: {memory: 300Mi}, limits: {cpu: "2"}}}
