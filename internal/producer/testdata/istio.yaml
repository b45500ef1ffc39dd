- name: a labelled namespace gets a native sidecar
  objects: |
    apiVersion: v1
    kind: Namespace
    metadata: {name: default, labels: {istio-injection: enabled}}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
    spec:
      initContainers: [{name: migrate, image: "migrate:1"}]
      containers: [{name: web, image: "web:1"}]
  show:
  - spec.initContainers[istio-proxy].image
  - spec.initContainers[istio-init].securityContext.capabilities
  want: |
    pod default/web, 1 to 1
      init istio-init by istio: requests.cpu=100m requests.memory=128Mi limits.cpu=2 limits.memory=1Gi
        annotation metadata.annotations["sidecar.istio.io/proxyCPULimit"]: with proxyMemoryLimit, proxyCPU, proxyMemory; any one of them discards all four defaults, for both of Istio's containers
      sidecar istio-proxy by istio: requests.cpu=100m requests.memory=128Mi limits.cpu=2 limits.memory=1Gi
        annotation metadata.annotations["sidecar.istio.io/proxyCPULimit"]: with proxyMemoryLimit, proxyCPU, proxyMemory; any one of them discards all four defaults, for both of Istio's containers
      init migrate
      regular web
      spec.initContainers[istio-proxy].image: registry.istio.io/release/proxyv2:1.30.3
      spec.initContainers[istio-init].securityContext.capabilities: {"add":["NET_ADMIN","NET_RAW"],"drop":["ALL"]}
      assumption: the Istio injector is assumed to be version 1.30.3; state yours with --producer istio=VERSION
      assumption: Istio is assumed to have its default values and no CNI plugin; add the ConfigMap istio-sidecar-injector to the rules
  fixes:
  - container: istio-proxy
    resources: {requests: {cpu: 100m, memory: 128Mi}, limits: {memory: 1Gi}}
    want: |
      set metadata.annotations["sidecar.istio.io/proxyMemoryLimit"]: 1Gi
      set metadata.annotations["sidecar.istio.io/proxyCPU"]: 100m
      set metadata.annotations["sidecar.istio.io/proxyMemory"]: 128Mi
  - container: istio-init
    resources: {requests: {cpu: 50m, memory: 128Mi}, limits: {cpu: "2", memory: 1Gi}}
    want: |
      set metadata.annotations["sidecar.istio.io/proxyCPULimit"]: 2
      set metadata.annotations["sidecar.istio.io/proxyMemoryLimit"]: 1Gi
      set metadata.annotations["sidecar.istio.io/proxyCPU"]: 50m
      set metadata.annotations["sidecar.istio.io/proxyMemory"]: 128Mi
  - container: istio-proxy
    resources: {requests: {cpu: 100m, memory: 128Mi}, limits: {cpu: "2", memory: 1Gi, ephemeral-storage: 1Gi}}
    want: |
      no setting of the Istio injector can set limits.ephemeral-storage to 1Gi for container istio-proxy

- name: one annotation erases all four defaults
  versions: {istio: 1.30.3}
  kubeVersion: 1.32.0
  objects: |
    apiVersion: v1
    kind: Namespace
    metadata: {name: default, labels: {istio-injection: enabled}}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      annotations:
        sidecar.istio.io/proxyCPU: "50m"
    spec:
      containers: [{name: web, image: "web:1"}]
  want: |
    pod default/web, 1 to 1
      init istio-init by istio: requests.cpu=50m
        annotation metadata.annotations["sidecar.istio.io/proxyCPULimit"]: with proxyMemoryLimit, proxyCPU, proxyMemory; any one of them discards all four defaults, for both of Istio's containers
      regular web
      regular istio-proxy by istio: requests.cpu=50m
        annotation metadata.annotations["sidecar.istio.io/proxyCPULimit"]: with proxyMemoryLimit, proxyCPU, proxyMemory; any one of them discards all four defaults, for both of Istio's containers
      assumption: Istio is assumed to have its default values and no CNI plugin; add the ConfigMap istio-sidecar-injector to the rules
  fixes:
  - container: istio-proxy
    resources: {requests: {cpu: 50m}, limits: {memory: 256Mi}}
    want: |
      set metadata.annotations["sidecar.istio.io/proxyMemoryLimit"]: 256Mi

- name: a pod label needs no namespace
  versions: {istio: 1.30.3}
  objects: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      labels: {sidecar.istio.io/inject: "true"}
      annotations:
        sidecar.istio.io/interceptionMode: "NONE"
        sidecar.istio.io/nativeSidecar: "false"
    spec:
      containers: [{name: web, image: "web:1"}]
  want: |
    pod default/web, 1 to 1
      regular web
      regular istio-proxy by istio: requests.cpu=100m requests.memory=128Mi limits.cpu=2 limits.memory=1Gi
        annotation metadata.annotations["sidecar.istio.io/proxyCPULimit"]: with proxyMemoryLimit, proxyCPU, proxyMemory; any one of them discards all four defaults, for both of Istio's containers
      assumption: Istio is assumed to have its default values and no CNI plugin; add the ConfigMap istio-sidecar-injector to the rules

- name: an ordinary pod in an unknown namespace
  versions: {istio: 1.30.3}
  objects: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
    spec:
      containers: [{name: web, image: "web:1"}]
  want: |
    pod default/web, 1 to 1
      regular web

- name: opting out
  versions: {istio: 1.30.3}
  objects: |
    apiVersion: v1
    kind: Namespace
    metadata: {name: default, labels: {istio-injection: enabled}}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      labels: {sidecar.istio.io/inject: "false"}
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

- name: a disabled namespace beats the pod label
  versions: {istio: 1.30.3}
  objects: |
    apiVersion: v1
    kind: Namespace
    metadata: {name: default, labels: {istio-injection: disabled}}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      labels: {sidecar.istio.io/inject: "true"}
    spec:
      containers: [{name: web, image: "web:1"}]
  want: |
    pod default/web, 1 to 1
      regular web

- name: the annotation alone needs the namespace
  versions: {istio: 1.30.3}
  objects: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      annotations:
        sidecar.istio.io/inject: "true"
    spec:
      containers: [{name: web, image: "web:1"}]
  want: |
    pod default/web, 1 to 1
      regular web
      undecided: whether the Istio injector changes this pod depends on the labels of namespace "default", which is not among the rules
        add the Namespace to the rules; it injects where istio-injection=enabled or istio.io/rev is set

- name: a container of its name is laid over the proxy
  versions: {istio: 1.30.3}
  objects: |
    apiVersion: v1
    kind: Namespace
    metadata: {name: default, labels: {istio-injection: enabled}}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
    spec:
      containers: [{name: web, image: "web:1"}, {name: istio-proxy, image: auto, resources: {limits: {memory: 256Mi}}}]
  show:
  - spec.initContainers[istio-proxy].image
  want: |
    pod default/web, 1 to 1
      init istio-init by istio: requests.cpu=100m requests.memory=128Mi limits.cpu=2 limits.memory=1Gi
        annotation metadata.annotations["sidecar.istio.io/proxyCPULimit"]: with proxyMemoryLimit, proxyCPU, proxyMemory; any one of them discards all four defaults, for both of Istio's containers
      sidecar istio-proxy by istio: requests.cpu=100m requests.memory=128Mi limits.cpu=2 limits.memory=256Mi
        field spec.containers[istio-proxy].resources
      regular web
      spec.initContainers[istio-proxy].image: registry.istio.io/release/proxyv2:1.30.3
      assumption: Istio is assumed to have its default values and no CNI plugin; add the ConfigMap istio-sidecar-injector to the rules
  fixes:
  - container: istio-proxy
    resources: {requests: {cpu: 100m, memory: 128Mi}, limits: {cpu: "1", memory: 256Mi}}
    want: |
      set spec.containers[istio-proxy].resources.limits.cpu: 1

- name: the ConfigMap of the revision
  objects: |
    apiVersion: v1
    kind: Namespace
    metadata: {name: default, labels: {istio.io/rev: canary}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: istiod, namespace: istio-system, labels: {app: istiod, istio.io/rev: default}}
    spec:
      template:
        spec:
          containers:
          - {name: discovery, image: "example.com/pilot:1.26.0"}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: istiod-canary, namespace: istio-system, labels: {app: istiod, istio.io/rev: canary}}
    spec:
      template:
        spec:
          containers:
          - {name: discovery, image: "example.com/pilot:1.30.3"}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: istio-sidecar-injector-canary, namespace: istio-system}
    data:
      values: |
        {"global": {"hub": "example.com", "tag": "1.30.3", "variant": "distroless",
          "proxy": {"resources": {"requests": {"cpu": "10m"}, "limits": {"cpu": null, "memory": "256Mi"}}}},
         "pilot": {"cni": {"enabled": true}},
         "sidecarInjectorWebhook": {"neverInjectSelector": [{"matchLabels": {"batch": "yes"}}]}}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
    spec:
      containers: [{name: web, image: "web:1"}]
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: batch
      labels: {batch: "yes"}
    spec:
      containers: [{name: web, image: "web:1"}]
  show:
  - spec.initContainers[istio-validation].image
  - spec.initContainers[istio-validation].securityContext.capabilities
  want: |
    pod default/web, 1 to 1
      init istio-validation by istio: requests.cpu=10m limits.memory=256Mi
        annotation metadata.annotations["sidecar.istio.io/proxyCPULimit"]: with proxyMemoryLimit, proxyCPU, proxyMemory; any one of them discards all four defaults, for both of Istio's containers
      sidecar istio-proxy by istio: requests.cpu=10m limits.memory=256Mi
        annotation metadata.annotations["sidecar.istio.io/proxyCPULimit"]: with proxyMemoryLimit, proxyCPU, proxyMemory; any one of them discards all four defaults, for both of Istio's containers
      regular web
      spec.initContainers[istio-validation].image: example.com/proxyv2:1.30.3-distroless
      spec.initContainers[istio-validation].securityContext.capabilities: {"drop":["ALL"]}
    pod default/batch, 1 to 1
      regular web

- name: a gateway keeps its own resources
  versions: {istio: 1.30.3}
  objects: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      labels: {sidecar.istio.io/inject: "true"}
      annotations:
        inject.istio.io/templates: "gateway"
    spec:
      containers: [{name: istio-proxy, image: auto, resources: {requests: {cpu: 100m}}}]
  show:
  - spec.containers[istio-proxy].image
  - spec.securityContext
  want: |
    pod default/web, 1 to 1
      regular istio-proxy: requests.cpu=100m
      spec.containers[istio-proxy].image: registry.istio.io/release/proxyv2:1.30.3
      spec.securityContext: {"sysctls":[{"name":"net.ipv4.ip_unprivileged_port_start","value":"0"}]}
      assumption: Istio is assumed to have its default values and no CNI plugin; add the ConfigMap istio-sidecar-injector to the rules

- name: a custom template is undecided
  versions: {istio: 1.30.3}
  objects: |
    apiVersion: v1
    kind: Namespace
    metadata: {name: default, labels: {istio-injection: enabled}}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      annotations:
        inject.istio.io/templates: "spire"
    spec:
      containers: [{name: web, image: "web:1"}]
  want: |
    pod default/web, 1 to 1
      regular web
      undecided: the pod uses Istio's injection template "spire", which is not the stock sidecar or gateway one
        check the output of istioctl kube-inject instead
      assumption: Istio is assumed to have its default values and no CNI plugin; add the ConfigMap istio-sidecar-injector to the rules

- name: an annotation that is no quantity
  versions: {istio: 1.30.3}
  objects: |
    apiVersion: v1
    kind: Namespace
    metadata: {name: default, labels: {istio-injection: enabled}}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      annotations:
        sidecar.istio.io/proxyMemory: "2gb"
    spec:
      containers: [{name: web, image: "web:1"}]
  want: |
    pod default/web, 1 to 1
      init istio-init by istio
        annotation metadata.annotations["sidecar.istio.io/proxyCPULimit"]: with proxyMemoryLimit, proxyCPU, proxyMemory; any one of them discards all four defaults, for both of Istio's containers
      sidecar istio-proxy by istio
        annotation metadata.annotations["sidecar.istio.io/proxyCPULimit"]: with proxyMemoryLimit, proxyCPU, proxyMemory; any one of them discards all four defaults, for both of Istio's containers
      regular web
      error: Istio refuses this pod, because annotation sidecar.istio.io/proxyMemory is not a quantity
      assumption: Istio is assumed to have its default values and no CNI plugin; add the ConfigMap istio-sidecar-injector to the rules

- name: enableNamespacesByDefault reaches the pods and namespaces that say nothing
  versions: {istio: 1.30.3}
  objects: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: MutatingWebhookConfiguration
    metadata: {name: istio-revision-tag-default}
    webhooks:
    - name: auto.sidecar-injector.istio.io
      namespaceSelector: {matchExpressions: [{key: istio-injection, operator: DoesNotExist}, {key: kubernetes.io/metadata.name, operator: NotIn, values: [spared]}]}
      objectSelector: {matchExpressions: [{key: sidecar.istio.io/inject, operator: DoesNotExist}]}
    ---
    {apiVersion: v1, kind: Namespace, metadata: {name: default}}
    ---
    {apiVersion: v1, kind: Namespace, metadata: {name: out, labels: {istio-injection: disabled}}}
    ---
    {apiVersion: v1, kind: Pod, metadata: {name: silent}, spec: {containers: [{name: web}]}}
    ---
    {apiVersion: v1, kind: Pod, metadata: {name: declines, labels: {sidecar.istio.io/inject: "false"}}, spec: {containers: [{name: web}]}}
    ---
    {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: out}, spec: {containers: [{name: web}]}}
    ---
    {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: spared}, spec: {containers: [{name: web}]}}
    ---
    {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: unknown}, spec: {containers: [{name: web}]}}
  want: |
    pod default/silent, 1 to 1
      init istio-init by istio: requests.cpu=100m requests.memory=128Mi limits.cpu=2 limits.memory=1Gi
        annotation metadata.annotations["sidecar.istio.io/proxyCPULimit"]: with proxyMemoryLimit, proxyCPU, proxyMemory; any one of them discards all four defaults, for both of Istio's containers
      sidecar istio-proxy by istio: requests.cpu=100m requests.memory=128Mi limits.cpu=2 limits.memory=1Gi
        annotation metadata.annotations["sidecar.istio.io/proxyCPULimit"]: with proxyMemoryLimit, proxyCPU, proxyMemory; any one of them discards all four defaults, for both of Istio's containers
      regular web
      assumption: Istio is assumed to have its default values and no CNI plugin; add the ConfigMap istio-sidecar-injector to the rules
    pod default/declines, 1 to 1
      regular web
    pod out/web, 1 to 1
      regular web
    pod spared/web, 1 to 1
      regular web
    pod unknown/web, 1 to 1
      regular web
      undecided: whether the Istio injector changes this pod depends on the labels of namespace "unknown", which is not among the rules
        add the Namespace to the rules; it injects unless istio-injection=disabled is set

- name: the user's volumes are a list or a map
  versions: {istio: 1.30.3}
  objects: |
    {apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {istio-injection: enabled}}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: istio-sidecar-injector}, data: {values: '{"global": {}}'}}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: list
      annotations:
        sidecar.istio.io/userVolume: '[{"name":"certs","secret":{"secretName":"ca"}}]'
        sidecar.istio.io/userVolumeMount: '[{"name":"certs","mountPath":"/etc/certs","readonly":true}]'
    spec: {containers: [{name: web}]}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: map
      annotations:
        sidecar.istio.io/userVolume: '{"certs":{"secret":{"secretName":"ca"}}}'
        sidecar.istio.io/userVolumeMount: '{"certs":{"mountPath":"/etc/certs","readOnly":true}}'
    spec: {containers: [{name: web}]}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: cut
      annotations:
        sidecar.istio.io/userVolume: '{"certs":'
    spec: {containers: [{name: web}]}
  show: ["spec.volumes[certs]", "spec.initContainers[istio-proxy].volumeMounts[certs]"]
  want: |
    pod default/list, 1 to 1
      init istio-init by istio
        annotation metadata.annotations["sidecar.istio.io/proxyCPULimit"]: with proxyMemoryLimit, proxyCPU, proxyMemory; any one of them discards all four defaults, for both of Istio's containers
      sidecar istio-proxy by istio
        annotation metadata.annotations["sidecar.istio.io/proxyCPULimit"]: with proxyMemoryLimit, proxyCPU, proxyMemory; any one of them discards all four defaults, for both of Istio's containers
      regular web
      spec.volumes[certs]: {"name":"certs","secret":{"secretName":"ca"}}
      spec.initContainers[istio-proxy].volumeMounts[certs]: {"mountPath":"/etc/certs","name":"certs","readOnly":true}
    pod default/map, 1 to 1
      init istio-init by istio
        annotation metadata.annotations["sidecar.istio.io/proxyCPULimit"]: with proxyMemoryLimit, proxyCPU, proxyMemory; any one of them discards all four defaults, for both of Istio's containers
      sidecar istio-proxy by istio
        annotation metadata.annotations["sidecar.istio.io/proxyCPULimit"]: with proxyMemoryLimit, proxyCPU, proxyMemory; any one of them discards all four defaults, for both of Istio's containers
      regular web
      spec.volumes[certs]: {"name":"certs","secret":{"secretName":"ca"}}
      spec.initContainers[istio-proxy].volumeMounts[certs]: {"mountPath":"/etc/certs","name":"certs","readOnly":true}
    pod default/cut, 1 to 1
      init istio-init by istio
        annotation metadata.annotations["sidecar.istio.io/proxyCPULimit"]: with proxyMemoryLimit, proxyCPU, proxyMemory; any one of them discards all four defaults, for both of Istio's containers
      sidecar istio-proxy by istio
        annotation metadata.annotations["sidecar.istio.io/proxyCPULimit"]: with proxyMemoryLimit, proxyCPU, proxyMemory; any one of them discards all four defaults, for both of Istio's containers
      regular web
      error: Istio refuses this pod, because annotation sidecar.istio.io/userVolume is not JSON

- name: annotations that Istio cannot read refuse a gateway too
  versions: {istio: 1.30.3}
  objects: |
    {apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {istio-injection: enabled}}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: istio-sidecar-injector}, data: {values: '{"global": {}}'}}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: sound
      annotations:
        inject.istio.io/templates: 'gateway'
        traffic.sidecar.istio.io/excludeOutboundIPRanges: '169.254.169.254/32,fd00::/8'
        traffic.sidecar.istio.io/includeOutboundIPRanges: '*'
        traffic.sidecar.istio.io/excludeOutboundPorts: '5432, 65535'
        traffic.sidecar.istio.io/includeInboundPorts: ''
        proxy.istio.io/config: '# nothing yet'
    spec: {containers: [{name: istio-proxy, image: auto}]}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: address
      annotations:
        inject.istio.io/templates: 'gateway'
        traffic.sidecar.istio.io/excludeOutboundIPRanges: '169.254.169.254'
    spec: {containers: [{name: istio-proxy, image: auto}]}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: space
      annotations:
        inject.istio.io/templates: 'gateway'
        traffic.sidecar.istio.io/includeOutboundIPRanges: '10.0.0.0/8, 172.16.0.0/12'
    spec: {containers: [{name: istio-proxy, image: auto}]}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: span
      annotations:
        inject.istio.io/templates: 'gateway'
        traffic.sidecar.istio.io/excludeOutboundPorts: '8000-9000'
    spec: {containers: [{name: istio-proxy, image: auto}]}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: high
      annotations:
        inject.istio.io/templates: 'gateway'
        traffic.sidecar.istio.io/excludeInboundPorts: '65536'
    spec: {containers: [{name: istio-proxy, image: auto}]}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: mode
      annotations:
        inject.istio.io/templates: 'gateway'
        sidecar.istio.io/interceptionMode: 'none'
    spec: {containers: [{name: istio-proxy, image: auto}]}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: size
      annotations:
        inject.istio.io/templates: 'gateway'
        sidecar.istio.io/proxyMemory: '1GB'
    spec: {containers: [{name: istio-proxy, image: auto}]}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: config
      annotations:
        inject.istio.io/templates: 'gateway'
        proxy.istio.io/config: '{concurrency: 2'
    spec: {containers: [{name: istio-proxy, image: auto}]}
  want: |
    pod default/sound, 1 to 1
      regular istio-proxy
    pod default/address, 1 to 1
      regular istio-proxy
      error: Istio refuses this pod, because annotation traffic.sidecar.istio.io/excludeOutboundIPRanges is not a list of ranges such as 10.0.0.1/32,10.1.0.0/16, without spaces
    pod default/space, 1 to 1
      regular istio-proxy
      error: Istio refuses this pod, because annotation traffic.sidecar.istio.io/includeOutboundIPRanges is not * or a list of ranges such as 10.0.0.1/32,10.1.0.0/16, without spaces
    pod default/span, 1 to 1
      regular istio-proxy
      error: Istio refuses this pod, because annotation traffic.sidecar.istio.io/excludeOutboundPorts is not a list of single ports such as 5432,6379
    pod default/high, 1 to 1
      regular istio-proxy
      error: Istio refuses this pod, because annotation traffic.sidecar.istio.io/excludeInboundPorts is not a list of single ports such as 5432,6379
    pod default/mode, 1 to 1
      regular istio-proxy
      error: Istio refuses this pod, because annotation sidecar.istio.io/interceptionMode is not REDIRECT, TPROXY or NONE
    pod default/size, 1 to 1
      regular istio-proxy
      error: Istio refuses this pod, because annotation sidecar.istio.io/proxyMemory is not a quantity
    pod default/config, 1 to 1
      regular istio-proxy
      error: Istio refuses this pod, because annotation proxy.istio.io/config is not YAML

- name: tracing iptables makes the proxy privileged
  versions: {istio: 1.30.3}
  objects: |
    {apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {istio-injection: enabled}}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: istio-sidecar-injector}, data: {values: '{"global": {}}'}}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      annotations:
        proxy.istio.io/config: '{proxyMetadata: {IPTABLES_TRACE_LOGGING: "true"}}'
    spec: {containers: [{name: web}]}
  show: ["spec.initContainers[istio-proxy].securityContext"]
  want: |
    pod default/web, 1 to 1
      init istio-init by istio
        annotation metadata.annotations["sidecar.istio.io/proxyCPULimit"]: with proxyMemoryLimit, proxyCPU, proxyMemory; any one of them discards all four defaults, for both of Istio's containers
      sidecar istio-proxy by istio
        annotation metadata.annotations["sidecar.istio.io/proxyCPULimit"]: with proxyMemoryLimit, proxyCPU, proxyMemory; any one of them discards all four defaults, for both of Istio's containers
      regular web
      spec.initContainers[istio-proxy].securityContext: {"allowPrivilegeEscalation":true,"capabilities":{"add":["NET_ADMIN"],"drop":["ALL"]},"privileged":true,"readOnlyRootFilesystem":true,"runAsGroup":1337,"runAsNonRoot":false,"runAsUser":0}
