# The parts of the format that a user's own document may rely on.
- name: a plain wrapper of a pod template
  objects: |
    apiVersion: podtailor.dev/v1alpha1
    kind: PodProducer
    metadata: {name: pool}
    spec:
      owners: [{group: example.com, kind: Pool}]
      pods:
      - forEach: object.spec.groups
        name: ${object.metadata.name}-${item.name}
        from: spec.groups[${item.name}].template
        via: Deployment
        count: {min: "${item.size}", max: "${item.size * 2}"}
    ---
    apiVersion: example.com/v1
    kind: Pool
    metadata: {name: web}
    spec:
      groups:
      - {name: a, size: 2, template: {spec: {tolerations: oops, containers: [{name: app, image: app}]}}}
  show: [metadata]
  want: |
    pod default/web-a, 2 to 4
      regular app
        field spec.groups[a].template.spec.containers[app].resources
      metadata: {"generateName":"web-a-","namespace":"default","ownerReferences":[{"apiVersion":"example.com/v1","blockOwnerDeletion":true,"controller":true,"kind":"Pool","name":"web","uid":"00000000-0000-0000-0000-000000000000"}]}
      error: the pod's spec.tolerations is text where a list is needed
  fixes:
  - field: tolerations
    value: [{operator: Exists}]
    want: |
      set spec.groups[a].template.spec.tolerations: [{"operator":"Exists"}]

- name: flags and environment with removal rules
  objects: |
    apiVersion: podtailor.dev/v1alpha1
    kind: PodProducer
    metadata: {name: cache}
    spec:
      title: the cache operator
      owners: [{group: example.com, kind: Cache}]
      version: {assume: 2.0.0}
      operator: {images: [cache-operator]}
      pods:
      - name: ${object.metadata.name}
        containers:
        - name: reloader
          role: "${version.atLeast('2.0') ? 'sidecar' : 'regular'}"
          add: {image: "reloader:${operator.tag}"}
          resources:
          - value: {requests: {cpu: 10m}, limits: {cpu: 10m, memory: 50Mi}}
          - flags: {requests.cpu: --cpu-request, limits.cpu: --cpu-limit, limits.memory: --memory-limit}
            removedBy: "0"
          - path: spec.reloader.resources
        - name: agent
          add: {image: agent}
          resources:
          - value: {limits: {cpu: 500m}}
          - env: {limits.cpu: CPU_LIMIT}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: operator}
    spec:
      template:
        spec:
          containers:
          - {name: main, image: "example.com/cache-operator:v2.1.0", args: [--cpu-request, 20m], env: [{name: CPU_LIMIT, value: ""}]}
    ---
    apiVersion: example.com/v1
    kind: Cache
    metadata: {name: pages}
    spec:
      reloader: {resources: {limits: {cpu: "1"}}}
  want: |
    pod default/pages, 1 to 1
      sidecar reloader by cache: requests.cpu=20m limits.cpu=1 limits.memory=50Mi
        field spec.reloader.resources
      regular agent by cache: limits.cpu=500m
        field spec.template.spec.containers[main].env[CPU_LIMIT].value: in Deployment default/operator
      assumption: the cache operator 2.1.0 is assumed to act like 2.0.0, the newest version that podtailor knows
  fixes:
  - container: reloader
    resources: {requests: {cpu: 30m}, limits: {cpu: "1", memory: 50Mi}}
    want: |
      set spec.reloader.resources.requests.cpu: 30m
  - container: reloader
    resources: {requests: {cpu: 20m}}
    want: |
      delete spec.reloader.resources
      set spec.template.spec.containers[main].args[2] in Deployment default/operator: --cpu-limit=0
      set spec.template.spec.containers[main].args[3] in Deployment default/operator: --memory-limit=0
  - container: agent
    resources: {limits: {cpu: "1"}}
    want: |
      set spec.template.spec.containers[main].env[CPU_LIMIT].value in Deployment default/operator: 1
  - container: agent
    resources: {requests: {memory: 1Gi}}
    want: |
      no setting of the cache operator can remove limits.cpu or set requests.memory to 1Gi for container agent

- name: merge rules and related objects and arithmetic
  objects: |
    apiVersion: podtailor.dev/v1alpha1
    kind: PodProducer
    metadata: {name: mesh}
    spec:
      webhook:
        configuration: mesh
        reinvoke: true
        keys: [mesh.example/*]
        when: "!object.spec.containers.exists(c, c.name == 'proxy')"
      variables:
        defaults: {requests: {cpu: 100m, memory: 128Mi}, limits: {cpu: "2"}}
      inject:
      - containers:
        - name: proxy
          position: first
          add: {image: proxy}
          resources:
          - value: ${defaults}
          - merge: block
            paths:
              requests.cpu: metadata.annotations["mesh.example/cpu"]
              requests.memory: metadata.annotations["mesh.example/memory"]
        - name: tracer
          role: init
          add: {image: tracer}
          resources:
          - value: ${defaults}
          - merge: list
            object: ${lookup('', 'ConfigMap', 'default', 'mesh')}
            path: data.config
            encoding: yaml
            inside: tracer.resources
          - value:
              requests:
                memory: ${binaryQuantity(math.greatest(milli(resources.requests.?memory.orValue(0)), milli('32Mi')))}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: mesh}
    data:
      config: |
        level: debug
        tracer: {resources: {requests: {cpu: 5m}}}
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: web, labels: {mesh.example/inject: "yes"}}
    spec:
      containers: [{name: web, image: web}]
  want: |
    pod default/web, 1 to 1
      init tracer by mesh: requests.cpu=5m requests.memory=32Mi limits.cpu=2
        field data.config: in ConfigMap default/mesh
      regular proxy by mesh: requests.cpu=100m requests.memory=128Mi limits.cpu=2
        annotation metadata.annotations["mesh.example/cpu"]: with mesh.example/memory
      regular web
  fixes:
  - container: proxy
    resources: {requests: {cpu: 100m, memory: 128Mi}}
    want: |
      set metadata.annotations["mesh.example/cpu"]: 100m
      set metadata.annotations["mesh.example/memory"]: 128Mi
  - container: tracer
    resources: {requests: {cpu: 5m, memory: 32Mi}}
    want: |
      set data.config in ConfigMap default/mesh: level: debug
      tracer:
        resources:
          limits: {}
          requests:
            cpu: 5m
  - container: tracer
    resources: {requests: {cpu: 5m, memory: 16Mi}, limits: {cpu: "2"}}
    want: |
      no setting of mesh can set requests.memory to 16Mi for container tracer

- name: what cannot be evaluated is undecided
  objects: |
    apiVersion: podtailor.dev/v1alpha1
    kind: PodProducer
    metadata: {name: broken}
    spec:
      owners: [{group: example.com, kind: Broken}]
      variables: {a: "${b}", b: "${a}", many: "${lists.range(500)}"}
      pods:
      - {when: "object.metadata.name == 'typed'", name: "${object.?spec.?size.?of.orValue('x')}"}
      - {when: "object.metadata.name == 'circle'", name: "${a}"}
      - {when: "object.metadata.name == 'costly'", name: "${many.all(x, many.all(y, many.all(z, true)))}"}
      - {when: "object.metadata.name == 'secret'", name: "${lookup('', 'Secret', 'default', 'key').value().data.key}"}
    ---
    {apiVersion: example.com/v1, kind: Broken, metadata: {name: typed}, spec: {size: big}}
    ---
    {apiVersion: example.com/v1, kind: Broken, metadata: {name: circle}}
    ---
    {apiVersion: example.com/v1, kind: Broken, metadata: {name: costly}}
    ---
    {apiVersion: example.com/v1, kind: Broken, metadata: {name: secret}}
    ---
    {apiVersion: v1, kind: Secret, metadata: {name: key}, data: {key: c2VjcmV0}}
  want: |
    undecided: cannot tell what broken does: no such key: of
      the expression at case.yaml:8 reads: object.?spec.?size.?of.orValue('x')
    undecided: cannot tell what broken does: variable a needs its own value
    undecided: cannot tell what broken does: the expressions cost more than the limit of 2000000 units
      the expression at case.yaml:10 reads: many.all(x, many.all(y, many.all(z, true)))
    undecided: cannot tell what broken does: optional.none() dereference
      the expression at case.yaml:11 reads: lookup('', 'Secret', 'default', 'key').value().data.key

- name: a surge is a number or a percentage
  objects: |
    apiVersion: podtailor.dev/v1alpha1
    kind: PodProducer
    metadata: {name: pool}
    spec:
      owners: [{group: example.com, kind: Pool}]
      pods:
      - forEach: "[1, '25%']"
        name: worker
        count: {min: 4, max: 4, surge: "${item}"}
    ---
    apiVersion: example.com/v1
    kind: Pool
    metadata: {name: p}
  want: |
    pod default/worker, 4 to 4
      surge: 1
    pod default/worker, 4 to 4
      surge: 25%

- name: an owner with a generated name has one
  objects: |
    apiVersion: podtailor.dev/v1alpha1
    kind: PodProducer
    metadata: {name: pool}
    spec:
      owners: [{group: example.com, kind: Pool}]
      pods: [{name: "${object.metadata.name}-worker"}]
    ---
    apiVersion: example.com/v1
    kind: Pool
    metadata: {generateName: p-}
  want: |
    pod default/p-xxxxx-worker, 1 to 1
