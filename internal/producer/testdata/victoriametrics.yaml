- name: a resource that is set loses both of its defaults
  objects: |
    apiVersion: operator.victoriametrics.com/v1beta1
    kind: VMAgent
    metadata: {name: main}
    spec: {shardCount: 2, resources: {requests: {cpu: 300m}}}
    ---
    apiVersion: operator.victoriametrics.com/v1beta1
    kind: VMSingle
    metadata: {name: main}
    spec: {useStrictSecurity: true, useDefaultResources: false}
    ---
    apiVersion: operator.victoriametrics.com/v1beta1
    kind: VMCluster
    metadata: {name: big}
    spec: {vmstorage: {replicaCount: 3}, vminsert: {hpa: {minReplicas: 2, maxReplicas: 5}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: operator, namespace: vm}
    spec:
      template:
        spec:
          containers:
          - name: operator
            image: victoriametrics/operator:v0.74.1
            env: [{name: VM_VMCLUSTERDEFAULT_VMSTORAGEDEFAULT_RESOURCE_LIMIT_CPU, value: unlimited}]
  show: ["spec.containers[0].image", spec.securityContext.runAsUser]
  want: |
    pod default/vmagent-main, 2 to 2
      surge: 25%
      init config-init by victoriametrics: requests.cpu=10m requests.memory=25Mi
        field spec.configReloaderResources
      regular vmagent by victoriametrics: requests.cpu=300m requests.memory=200Mi limits.memory=500Mi
        field spec.resources
      regular config-reloader by victoriametrics: requests.cpu=10m requests.memory=25Mi
        field spec.configReloaderResources
      spec.containers[0].image: victoriametrics/vmagent:v1.148.0
    pod default/vmsingle-main, 1 to 1
      regular vmsingle by victoriametrics
        field spec.resources
      spec.containers[0].image: victoriametrics/victoria-metrics:v1.148.0
      spec.securityContext.runAsUser: 65534
    pod default/vminsert-big, 2 to 5
      surge: 25%
      regular vminsert by victoriametrics: requests.cpu=150m requests.memory=200Mi limits.cpu=500m limits.memory=500Mi
        field spec.vminsert.resources
      spec.containers[0].image: victoriametrics/vminsert:v1.148.0-cluster
    pod default/vmstorage-big, 3 to 3
      regular vmstorage by victoriametrics: requests.cpu=250m requests.memory=500Mi limits.memory=1500Mi
        field spec.vmstorage.resources
      spec.containers[0].image: victoriametrics/vmstorage:v1.148.0-cluster
