- name: no resources by default
  objects: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      annotations:
        linkerd.io/inject: enabled
    spec:
      containers: [{name: web, image: "web:1"}]
  show:
  - spec.initContainers[linkerd-proxy].image
  want: |
    pod default/web, 1 to 1
      init linkerd-init by linkerd
        annotation metadata.annotations["config.linkerd.io/proxy-cpu-limit"]: with proxy-ephemeral-storage-limit, proxy-memory-limit, proxy-cpu-request, proxy-ephemeral-storage-request, proxy-memory-request; the proxy and its init container share them
      sidecar linkerd-proxy by linkerd
        annotation metadata.annotations["config.linkerd.io/proxy-cpu-limit"]: with proxy-ephemeral-storage-limit, proxy-memory-limit, proxy-cpu-request, proxy-ephemeral-storage-request, proxy-memory-request; the proxy and its init container share them
      regular web
      spec.initContainers[linkerd-proxy].image: cr.l5d.io/linkerd/proxy:edge-26.8.3
      assumption: the Linkerd injector is assumed to be version 26.8.3; state yours with --producer linkerd=VERSION
      assumption: Linkerd is assumed to have its default values and no CNI plugin; add the ConfigMap linkerd-config to the rules
  fixes:
  - container: linkerd-proxy
    resources: {requests: {cpu: 10m}, limits: {memory: 64Mi}}
    want: |
      set metadata.annotations["config.linkerd.io/proxy-memory-limit"]: 64Mi
      set metadata.annotations["config.linkerd.io/proxy-cpu-request"]: 10m

- name: the pod over the namespace over the control plane
  objects: |
    apiVersion: v1
    kind: Namespace
    metadata: {name: default, annotations: {linkerd.io/inject: enabled, config.linkerd.io/proxy-cpu-limit: "1", config.linkerd.io/proxy-cpu-request: 20m}}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: linkerd-config, namespace: linkerd}
    data:
      values: |
        linkerdVersion: edge-26.8.3
        cniEnabled: true
        proxy:
          nativeSidecar: false
          resources: {cpu: {request: 100m, limit: ""}, memory: {limit: 250Mi}}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      annotations:
        config.linkerd.io/proxy-cpu-request: "30m"
    spec:
      containers: [{name: web, image: "web:1"}]
  want: |
    pod default/web, 1 to 1
      init linkerd-network-validator by linkerd: requests.cpu=30m limits.cpu=1 limits.memory=250Mi
        annotation metadata.annotations["config.linkerd.io/proxy-cpu-limit"]: with proxy-ephemeral-storage-limit, proxy-memory-limit, proxy-cpu-request, proxy-ephemeral-storage-request, proxy-memory-request; the proxy and its init container share them
      regular linkerd-proxy by linkerd: requests.cpu=30m limits.cpu=1 limits.memory=250Mi
        annotation metadata.annotations["config.linkerd.io/proxy-cpu-limit"]: with proxy-ephemeral-storage-limit, proxy-memory-limit, proxy-cpu-request, proxy-ephemeral-storage-request, proxy-memory-request; the proxy and its init container share them
      regular web
  fixes:
  - container: linkerd-proxy
    resources: {requests: {cpu: 30m}, limits: {memory: 250Mi}}
    want: |
      set metadata.annotations["config.linkerd.io/proxy-cpu-limit"]: ""
  - container: linkerd-proxy
    resources: {requests: {cpu: 30m}, limits: {cpu: "1"}}
    want: |
      no setting of the Linkerd injector can remove limits.memory for container linkerd-proxy

- name: an annotation that is no quantity is ignored
  versions: {linkerd: 26.8.3}
  objects: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      annotations:
        config.linkerd.io/proxy-memory-limit: "2gb"
        config.linkerd.io/proxy-cpu-request: "10m"
        linkerd.io/inject: enabled
    spec:
      containers: [{name: web, image: "web:1"}]
  want: |
    pod default/web, 1 to 1
      init linkerd-init by linkerd: requests.cpu=10m
        annotation metadata.annotations["config.linkerd.io/proxy-cpu-limit"]: with proxy-ephemeral-storage-limit, proxy-memory-limit, proxy-cpu-request, proxy-ephemeral-storage-request, proxy-memory-request; the proxy and its init container share them
      sidecar linkerd-proxy by linkerd: requests.cpu=10m
        annotation metadata.annotations["config.linkerd.io/proxy-cpu-limit"]: with proxy-ephemeral-storage-limit, proxy-memory-limit, proxy-cpu-request, proxy-ephemeral-storage-request, proxy-memory-request; the proxy and its init container share them
      regular web
      warning: Linkerd ignores annotation config.linkerd.io/proxy-memory-limit, because it is not a quantity
      assumption: Linkerd is assumed to have its default values and no CNI plugin; add the ConfigMap linkerd-config to the rules
  fixes:
  - container: linkerd-init
    resources: {requests: {cpu: 10m}, limits: {memory: 2G}}
    want: |
      set metadata.annotations["config.linkerd.io/proxy-memory-limit"]: 2G

- name: the debug container has no setting
  versions: {linkerd: 26.4.4}
  objects: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      annotations:
        config.linkerd.io/enable-debug-sidecar: "true"
        linkerd.io/inject: enabled
    spec:
      containers: [{name: web, image: "web:1", securityContext: {capabilities: {drop: [ALL, NET_RAW]}}}]
  show:
  - spec.containers[linkerd-debug].image
  - spec.initContainers[linkerd-init].securityContext.capabilities
  want: |
    pod default/web, 1 to 1
      init linkerd-init by linkerd
        annotation metadata.annotations["config.linkerd.io/proxy-cpu-limit"]: with proxy-ephemeral-storage-limit, proxy-memory-limit, proxy-cpu-request, proxy-ephemeral-storage-request, proxy-memory-request; the proxy and its init container share them
      regular linkerd-proxy by linkerd
        annotation metadata.annotations["config.linkerd.io/proxy-cpu-limit"]: with proxy-ephemeral-storage-limit, proxy-memory-limit, proxy-cpu-request, proxy-ephemeral-storage-request, proxy-memory-request; the proxy and its init container share them
      regular web
      regular linkerd-debug by linkerd
        none: the Linkerd injector has no setting for it
      spec.containers[linkerd-debug].image: cr.l5d.io/linkerd/debug:edge-26.4.4
      spec.initContainers[linkerd-init].securityContext.capabilities: {"add":["NET_ADMIN","NET_RAW"],"drop":["ALL"]}
      assumption: Linkerd is assumed to have its default values and no CNI plugin; add the ConfigMap linkerd-config to the rules
  fixes:
  - container: linkerd-debug
    resources: {limits: {memory: 64Mi}}
    want: |
      the Linkerd injector has no setting for it

- name: opting out
  versions: {linkerd: 26.8.3}
  objects: |
    apiVersion: v1
    kind: Namespace
    metadata: {name: default, annotations: {linkerd.io/inject: enabled}}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      annotations: {linkerd.io/inject: disabled}
    spec:
      containers: [{name: web, image: "web:1"}]
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: host
    spec:
      hostNetwork: true
      containers: [{name: web, image: "web:1"}]
  want: |
    pod default/web, 1 to 1
      regular web
    pod default/host, 1 to 1
      regular web

- name: a namespace without the webhook
  versions: {linkerd: 26.8.3}
  objects: |
    apiVersion: v1
    kind: Namespace
    metadata: {name: default, labels: {config.linkerd.io/admission-webhooks: disabled}}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      annotations:
        linkerd.io/inject: enabled
    spec:
      containers: [{name: web, image: "web:1"}]
  want: |
    pod default/web, 1 to 1
      regular web

- name: sizing alone needs the namespace
  versions: {linkerd: 26.8.3}
  objects: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      annotations:
        config.linkerd.io/proxy-cpu-request: "10m"
    spec:
      containers: [{name: web, image: "web:1"}]
  want: |
    pod default/web, 1 to 1
      regular web
      undecided: whether the Linkerd injector changes this pod depends on the annotations of namespace "default", which is not among the rules
        add the Namespace to the rules; it injects where linkerd.io/inject is enabled
