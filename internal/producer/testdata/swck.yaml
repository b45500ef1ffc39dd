- name: the agent is the last init container
  objects: &plain |
    apiVersion: v1
    kind: Namespace
    metadata: {name: default, labels: {swck-injection: enabled}}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: orders
      labels: {app: orders, swck-java-agent-injected: "True"}
    spec:
      initContainers: [{name: migrate, image: orders}]
      containers: [{name: orders, image: orders}]
  show: ["spec.initContainers[1].image", spec.volumes, "spec.containers[0].volumeMounts"]
  want: |
    pod default/orders, 1 to 1
      init migrate
      init inject-skywalking-agent by swck
        annotation metadata.annotations["sidecar.skywalking.apache.org/initcontainer.resources.limits"]: with sidecar.skywalking.apache.org/initcontainer.resources.requests
      regular orders
      spec.initContainers[1].image: apache/skywalking-java-agent:8.16.0-java8
      spec.volumes: [{"emptyDir":{},"name":"sky-agent"}]
      spec.containers[0].volumeMounts: [{"mountPath":"/sky/agent","name":"sky-agent"}]
      assumption: the SWCK injector is assumed to be version 0.10.0; state yours with --producer swck=VERSION
  fixes:
  - container: inject-skywalking-agent
    resources: {requests: {cpu: 50m}, limits: {cpu: 100m, memory: 64Mi}}
    want: |
      set metadata.annotations["sidecar.skywalking.apache.org/initcontainer.resources.limits"]: {"cpu":"100m","memory":"64Mi"}
      set metadata.annotations["sidecar.skywalking.apache.org/initcontainer.resources.requests"]: {"cpu":"50m"}

- name: 0.4.0 has no setting
  versions: {swck: v0.4.0}
  objects: *plain
  show: ["spec.initContainers[1].image"]
  want: |
    pod default/orders, 1 to 1
      init migrate
      init inject-skywalking-agent by swck
        none: SWCK 0.4.0 has no setting for it; 0.7.0 adds pod annotations
      regular orders
      spec.initContainers[1].image: apache/skywalking-java-agent:8.7.0-jdk8
  fixes:
  - container: inject-skywalking-agent
    resources: {limits: {cpu: 100m}}
    want: |
      SWCK 0.4.0 has no setting for it; 0.7.0 adds pod annotations

- name: annotations win over an SwAgent
  versions: {swck: 0.10.0}
  objects: |
    apiVersion: v1
    kind: Namespace
    metadata: {name: default, labels: {swck-injection: enabled}}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: orders
      labels: {app: orders, swck-java-agent-injected: "True"}
      annotations:
        sidecar.skywalking.apache.org/initcontainer.Name: 'agent'
        sidecar.skywalking.apache.org/initcontainer.resources.limits: '{"cpu": 1, "memory": "1Gi"}'
        sidecar.skywalking.apache.org/initcontainer.resources.requests: 'nil'
    spec:
      initContainers: [{name: migrate, image: orders}]
      containers: [{name: orders, image: orders}]
    ---
    apiVersion: operator.skywalking.apache.org/v1alpha1
    kind: SwAgent
    metadata: {name: java}
    spec:
      selector: {app: Orders}
      javaSidecar: {name: from-agent, image: "agent:9"}
  show: ["spec.initContainers[1].image"]
  want: |
    pod default/orders, 1 to 1
      init migrate
      init agent by swck: limits.cpu=1 limits.memory=1Gi
        annotation metadata.annotations["sidecar.skywalking.apache.org/initcontainer.resources.limits"]: with sidecar.skywalking.apache.org/initcontainer.resources.requests
      regular orders
      spec.initContainers[1].image: agent:9
  fixes:
  - container: agent
    resources: {limits: {memory: 1Gi}}
    want: |
      set metadata.annotations["sidecar.skywalking.apache.org/initcontainer.resources.limits"]: {"memory":"1Gi"}
  - container: agent
    want: |
      delete metadata.annotations["sidecar.skywalking.apache.org/initcontainer.resources.limits"]

- name: the resources of an SwAgent do nothing
  versions: {swck: 0.10.0}
  objects: |
    apiVersion: v1
    kind: Namespace
    metadata: {name: default, labels: {swck-injection: enabled}}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: orders
      labels: {app: orders, swck-java-agent-injected: "True"}
    spec:
      initContainers: [{name: migrate, image: orders}]
      containers: [{name: orders, image: orders}]
    ---
    apiVersion: operator.skywalking.apache.org/v1alpha1
    kind: SwAgent
    metadata: {name: java}
    spec:
      javaSidecar: {resources: {limits: {cpu: "1"}}}
  want: |
    pod default/orders, 1 to 1
      init migrate
      init inject-skywalking-agent by swck
        annotation metadata.annotations["sidecar.skywalking.apache.org/initcontainer.resources.limits"]: with sidecar.skywalking.apache.org/initcontainer.resources.requests
      regular orders
      warning: SWCK ignores javaSidecar.resources of an SwAgent
        set the pod annotations sidecar.skywalking.apache.org/initcontainer.resources.limits and .requests

- name: a zero skips injection
  versions: {swck: 0.10.0}
  objects: |
    apiVersion: v1
    kind: Namespace
    metadata: {name: default, labels: {swck-injection: enabled}}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: orders
      labels: {app: orders, swck-java-agent-injected: "True"}
      annotations:
        sidecar.skywalking.apache.org/initcontainer.resources.limits: '{"cpu": "0"}'
    spec:
      initContainers: [{name: migrate, image: orders}]
      containers: [{name: orders, image: orders}]
  want: |
    pod default/orders, 1 to 1
      init migrate
      regular orders
      warning: SWCK admits this pod without its agent, because annotation sidecar.skywalking.apache.org/initcontainer.resources.limits is not a JSON object of standard resources above zero
        write it like {"cpu":"100m","memory":"128Mi"}

- name: text that is no JSON skips injection
  versions: {swck: 0.10.0}
  objects: |
    apiVersion: v1
    kind: Namespace
    metadata: {name: default, labels: {swck-injection: enabled}}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: orders
      labels: {app: orders, swck-java-agent-injected: "True"}
      annotations:
        sidecar.skywalking.apache.org/initcontainer.resources.requests: 'cpu=1'
    spec:
      initContainers: [{name: migrate, image: orders}]
      containers: [{name: orders, image: orders}]
  want: |
    pod default/orders, 1 to 1
      init migrate
      regular orders
      warning: SWCK admits this pod without its agent, because annotation sidecar.skywalking.apache.org/initcontainer.resources.requests is not a JSON object of standard resources above zero
        write it like {"cpu":"100m","memory":"128Mi"}

- name: an empty annotation skips injection
  versions: {swck: 0.10.0}
  objects: |
    apiVersion: v1
    kind: Namespace
    metadata: {name: default, labels: {swck-injection: enabled}}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: orders
      labels: {app: orders, swck-java-agent-injected: "True"}
      annotations:
        sidecar.skywalking.apache.org/initcontainer.resources.requests: ''
    spec:
      initContainers: [{name: migrate, image: orders}]
      containers: [{name: orders, image: orders}]
  want: |
    pod default/orders, 1 to 1
      init migrate
      regular orders
      warning: SWCK admits this pod without its agent, because annotation sidecar.skywalking.apache.org/initcontainer.resources.requests is not a JSON object of standard resources above zero
        write it like {"cpu":"100m","memory":"128Mi"}

- name: a pod that opts in where the namespace is not known
  objects: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: orders
      labels: {app: orders, swck-java-agent-injected: "True"}
    spec:
      initContainers: [{name: migrate, image: orders}]
      containers: [{name: orders, image: orders}]
  want: |
    pod default/orders, 1 to 1
      init migrate
      regular orders
      undecided: whether the SWCK injector changes this pod depends on the labels of namespace "default", which is not among the rules
        add the Namespace to the rules; it injects where swck-injection=enabled

- name: a pod that opts out where the namespace is not known
  objects: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: orders
      labels: {app: orders, swck-java-agent-injected: "false"}
    spec:
      initContainers: [{name: migrate, image: orders}]
      containers: [{name: orders, image: orders}]
  want: |
    pod default/orders, 1 to 1
      init migrate
      regular orders

- name: a namespace without the label
  objects: |
    apiVersion: v1
    kind: Namespace
    metadata: {name: default}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: orders
      labels: {app: orders, swck-java-agent-injected: "True"}
    spec:
      initContainers: [{name: migrate, image: orders}]
      containers: [{name: orders, image: orders}]
  want: |
    pod default/orders, 1 to 1
      init migrate
      regular orders

- name: an SwAgent replaces the pod's choice of containers
  objects: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      namespace: shop
      labels: {swck-java-agent-injected: "true"}
      annotations: {strategy.skywalking.apache.org/inject.Container: web}
    spec: {containers: [{name: web, image: web}, {name: side, image: side}]}
    ---
    apiVersion: v1
    kind: Namespace
    metadata: {name: shop, labels: {swck-injection: enabled}}
    ---
    apiVersion: operator.skywalking.apache.org/v1alpha1
    kind: SwAgent
    metadata: {name: all, namespace: shop}
    spec: {}
  show: ["spec.containers[side].volumeMounts"]
  want: |
    pod shop/web, 1 to 1
      init inject-skywalking-agent by swck
        annotation metadata.annotations["sidecar.skywalking.apache.org/initcontainer.resources.limits"]: with sidecar.skywalking.apache.org/initcontainer.resources.requests
      regular web
      regular side
      spec.containers[side].volumeMounts: [{"mountPath":"/sky/agent","name":"sky-agent"}]
      assumption: the SWCK injector is assumed to be version 0.10.0; state yours with --producer swck=VERSION
