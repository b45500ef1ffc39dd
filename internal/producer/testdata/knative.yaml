- name: a service gets queue-proxy and a name for its container
  objects: |
    apiVersion: serving.knative.dev/v1
    kind: Service
    metadata: {name: hello, namespace: shop}
    spec:
      template:
        spec:
          containerConcurrency: 10
          nodeSelector: {pool: web}
          containers:
          - image: hello
            ports: [{name: h2c, containerPort: 9000}]
            readinessProbe: {httpGet: {path: /ready}}
            livenessProbe: {httpGet: {path: /live}}
  show: ["spec.containers[0].ports", "spec.containers[0].livenessProbe", "spec.containers[0].readinessProbe"]
  want: |
    pod shop/hello, 0 to any
      regular user-container
        field spec.template.spec.containers[0].resources
      regular queue-proxy by knative: requests.cpu=25m
        field spec.template.metadata.annotations["queue.sidecar.serving.knative.dev/cpu-resource-limit"]: with queue.sidecar.serving.knative.dev/ephemeral-storage-resource-limit, queue.sidecar.serving.knative.dev/memory-resource-limit, queue.sidecar.serving.knative.dev/cpu-resource-request, queue.sidecar.serving.knative.dev/ephemeral-storage-resource-request, queue.sidecar.serving.knative.dev/memory-resource-request
      spec.containers[0].ports: [{"containerPort":9000,"name":"user-port"}]
      spec.containers[0].livenessProbe: {"httpGet":{"path":"/live","port":9000}}
      assumption: Knative Serving is assumed to be version 1.23.0; state yours with --producer knative=VERSION
      assumption: ConfigMap config-features is assumed to enable kubernetes.podspec-nodeselector, which Knative does not by default; add it to the rules
      assumption: Knative Serving is assumed to give queue-proxy its default resources; add ConfigMap config-deployment to the rules
  fixes:
  - container: queue-proxy
    resources: {requests: {cpu: 25m, memory: 64Mi}, limits: {memory: 128Mi}}
    want: |
      set spec.template.metadata.annotations["queue.sidecar.serving.knative.dev/memory-resource-limit"]: 128Mi
      set spec.template.metadata.annotations["queue.sidecar.serving.knative.dev/memory-resource-request"]: 64Mi
  - container: user-container
    resources: {limits: {memory: 256Mi}}
    want: |
      set spec.template.spec.containers[0].resources.limits.memory: 256Mi
  - field: nodeSelector
    value: {pool: web, arch: arm}
    want: |
      set spec.template.spec.nodeSelector.arch: arm
  - field: tolerations
    value: [{key: web, operator: Exists}]
    want: |
      Knative takes tolerations only once kubernetes.podspec-tolerations is enabled in ConfigMap config-features

- name: the ConfigMaps give defaults and flags
  versions: &newest {knative: 1.23.0}
  objects: |
    apiVersion: serving.knative.dev/v1
    kind: Configuration
    metadata: {name: hello, namespace: shop}
    spec:
      template:
        metadata:
          annotations: {autoscaling.knative.dev/minScale: "2"}
        spec:
          containers:
          - {image: hello, ports: [{containerPort: 80}], resources: {requests: {cpu: "1"}}}
          - {image: helper}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: config-deployment, namespace: knative-serving}
    data: {queue-sidecar-image: mirror.example/queue, queue-sidecar-cpu-limit: 500m}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: config-defaults, namespace: knative-serving}
    data: {revision-cpu-request: 100m, revision-memory-limit: 200M}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: config-autoscaler, namespace: knative-serving}
    data: {max-scale: "20"}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: config-features, namespace: knative-serving}
    data: {secure-pod-defaults: enabled, kubernetes.podspec-tolerations: Enabled}
  show: ["spec.containers[0].securityContext", "spec.containers[queue-proxy].image"]
  want: |
    pod shop/hello, 2 to 20
      surge: 2
      regular user-container-0: requests.cpu=1 limits.memory=200M
        field spec.template.spec.containers[0].resources
      regular user-container-1: requests.cpu=100m limits.memory=200M
        field spec.template.spec.containers[1].resources
      regular queue-proxy by knative: requests.cpu=25m limits.cpu=500m
        field spec.template.metadata.annotations["queue.sidecar.serving.knative.dev/cpu-resource-limit"]: with queue.sidecar.serving.knative.dev/ephemeral-storage-resource-limit, queue.sidecar.serving.knative.dev/memory-resource-limit, queue.sidecar.serving.knative.dev/cpu-resource-request, queue.sidecar.serving.knative.dev/ephemeral-storage-resource-request, queue.sidecar.serving.knative.dev/memory-resource-request
      spec.containers[0].securityContext: {"allowPrivilegeEscalation":false,"capabilities":{"add":["NET_BIND_SERVICE"],"drop":["ALL"]},"runAsNonRoot":true,"seccompProfile":{"type":"RuntimeDefault"}}
      spec.containers[queue-proxy].image: mirror.example/queue
  fixes:
  - container: queue-proxy
    resources: {requests: {cpu: 25m}}
    want: |
      delete data.queue-sidecar-cpu-limit in ConfigMap knative-serving/config-deployment
  - field: tolerations
    value: [{key: web, operator: Exists}]
    want: |
      set spec.template.spec.tolerations: [{"key":"web","operator":"Exists"}]

- name: a percentage is clamped, and a field without its flag is refused
  versions: *newest
  objects: |
    apiVersion: serving.knative.dev/v1
    kind: Service
    metadata: {name: hello, namespace: shop}
    spec:
      template:
        metadata:
          annotations:
            queue.sidecar.serving.knative.dev/resource-percentage: "25"
            queue.sidecar.serving.knative.dev/memory-resource-limit: 1Gi
        spec:
          tolerations: [{key: web, operator: Exists}]
          containers:
          - {name: app, image: hello, resources: {requests: {cpu: 40m, memory: 512Mi}, limits: {cpu: "4"}}}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: config-features, namespace: knative-serving}
    data: {queueproxy.resource-defaults: enabled}
  want: |
    pod shop/hello, 0 to any
      regular app: requests.cpu=40m requests.memory=512Mi limits.cpu=4
        field spec.template.spec.containers[app].resources
      regular queue-proxy by knative: requests.cpu=25m requests.memory=128Mi limits.cpu=500m limits.memory=1Gi
        field spec.template.metadata.annotations["queue.sidecar.serving.knative.dev/cpu-resource-limit"]: with queue.sidecar.serving.knative.dev/ephemeral-storage-resource-limit, queue.sidecar.serving.knative.dev/memory-resource-limit, queue.sidecar.serving.knative.dev/cpu-resource-request, queue.sidecar.serving.knative.dev/ephemeral-storage-resource-request, queue.sidecar.serving.knative.dev/memory-resource-request
      error: Knative refuses tolerations in a revision, because ConfigMap config-features does not enable kubernetes.podspec-tolerations
      assumption: Knative Serving is assumed to give queue-proxy its default resources; add ConfigMap config-deployment to the rules

- name: volumes and containers need their flags
  objects: |
    apiVersion: serving.knative.dev/v1
    kind: Service
    metadata: {name: web}
    spec:
      template:
        spec:
          volumes:
          - {name: data, persistentVolumeClaim: {claimName: data}}
          - {name: spare, emptyDir: {}}
          containers:
          - name: web
            image: web
            ports: [{containerPort: 8080}]
            env: [{name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
            volumeMounts: [{name: data, mountPath: /data}]
          - name: side
            image: side
            livenessProbe: {tcpSocket: {port: 9000}}
            securityContext: {capabilities: {add: [NET_ADMIN]}}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: config-features, namespace: knative-serving}
    data: {kubernetes.podspec-persistent-volume-claim: enabled}
  want: |
    pod default/web, 0 to any
      regular web
        field spec.template.spec.containers[web].resources
      regular side
        field spec.template.spec.containers[side].resources
      regular queue-proxy by knative: requests.cpu=25m
        field spec.template.metadata.annotations["queue.sidecar.serving.knative.dev/cpu-resource-limit"]: with queue.sidecar.serving.knative.dev/ephemeral-storage-resource-limit, queue.sidecar.serving.knative.dev/memory-resource-limit, queue.sidecar.serving.knative.dev/cpu-resource-request, queue.sidecar.serving.knative.dev/ephemeral-storage-resource-request, queue.sidecar.serving.knative.dev/memory-resource-request
      error: Knative refuses the revision, because ConfigMap config-features does not enable kubernetes.containerspec-addcapabilities, kubernetes.podspec-fieldref, kubernetes.podspec-persistent-volume-write, multi-container-probing
      error: Knative refuses volume spare, because no container mounts it
      assumption: Knative Serving is assumed to be version 1.23.0; state yours with --producer knative=VERSION
      assumption: Knative Serving is assumed to give queue-proxy its default resources; add ConfigMap config-deployment to the rules

- name: the flag of a volume is assumed when config-features is not known
  objects: |
    apiVersion: serving.knative.dev/v1
    kind: Service
    metadata: {name: web}
    spec:
      template:
        spec:
          volumes: [{name: data, persistentVolumeClaim: {claimName: data, readOnly: true}}]
          containers: [{image: web, volumeMounts: [{name: data, mountPath: /data}]}]
  want: |
    pod default/web, 0 to any
      regular user-container
        field spec.template.spec.containers[0].resources
      regular queue-proxy by knative: requests.cpu=25m
        field spec.template.metadata.annotations["queue.sidecar.serving.knative.dev/cpu-resource-limit"]: with queue.sidecar.serving.knative.dev/ephemeral-storage-resource-limit, queue.sidecar.serving.knative.dev/memory-resource-limit, queue.sidecar.serving.knative.dev/cpu-resource-request, queue.sidecar.serving.knative.dev/ephemeral-storage-resource-request, queue.sidecar.serving.knative.dev/memory-resource-request
      assumption: Knative Serving is assumed to be version 1.23.0; state yours with --producer knative=VERSION
      assumption: ConfigMap config-features is assumed to enable kubernetes.podspec-persistent-volume-claim, which Knative does not by default; add it to the rules
      assumption: Knative Serving is assumed to give queue-proxy its default resources; add ConfigMap config-deployment to the rules

- name: an initial scale, a runtime class and a probe on port 0
  objects: |
    apiVersion: serving.knative.dev/v1
    kind: Service
    metadata: {name: web}
    spec:
      template:
        metadata:
          labels: {trust: low}
          annotations: {autoscaling.knative.dev/initial-scale: "5", autoscaling.knative.dev/max-scale: "4"}
        spec:
          containers: [{image: web, livenessProbe: {httpGet: {path: /, port: 0}}}]
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: config-deployment, namespace: knative-serving}
    data:
      runtime-class-name: |
        crun:
        kata: {selector: {trust: low}}
        gvisor: {selector: {trust: none}}
  show: [spec.runtimeClassName, "spec.containers[0].livenessProbe"]
  want: |
    pod default/web, 4 to 4
      surge: 4
      regular user-container
        field spec.template.spec.containers[0].resources
      regular queue-proxy by knative: requests.cpu=25m
        field spec.template.metadata.annotations["queue.sidecar.serving.knative.dev/cpu-resource-limit"]: with queue.sidecar.serving.knative.dev/ephemeral-storage-resource-limit, queue.sidecar.serving.knative.dev/memory-resource-limit, queue.sidecar.serving.knative.dev/cpu-resource-request, queue.sidecar.serving.knative.dev/ephemeral-storage-resource-request, queue.sidecar.serving.knative.dev/memory-resource-request
      spec.runtimeClassName: kata
      spec.containers[0].livenessProbe: {"httpGet":{"path":"/","port":8080}}
      assumption: Knative Serving is assumed to be version 1.23.0; state yours with --producer knative=VERSION

- name: fields that Knative refuses, and fields that its CRD drops
  objects: |
    apiVersion: serving.knative.dev/v1
    kind: Service
    metadata: {name: web}
    spec:
      template:
        spec:
          automountServiceAccountToken: true
          terminationGracePeriodSeconds: 5
          securityContext: {fsGroup: 1, fsGroupChangePolicy: Always}
          initContainers: [{name: proxy, image: proxy, restartPolicy: Always}]
          containers:
          - {name: web, image: web, tty: true, securityContext: {privileged: true}}
          - {name: side, image: side, securityContext: {privileged: false}}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: config-features, namespace: knative-serving}
    data: {kubernetes.podspec-securitycontext: allowed, kubernetes.podspec-init-containers: allowed}
  show: [spec.terminationGracePeriodSeconds]
  want: |
    pod default/web, 0 to any
      init proxy
        field spec.template.spec.initContainers[proxy].resources
      regular web
        field spec.template.spec.containers[web].resources
      regular side
        field spec.template.spec.containers[side].resources
      regular queue-proxy by knative: requests.cpu=25m
        field spec.template.metadata.annotations["queue.sidecar.serving.knative.dev/cpu-resource-limit"]: with queue.sidecar.serving.knative.dev/ephemeral-storage-resource-limit, queue.sidecar.serving.knative.dev/memory-resource-limit, queue.sidecar.serving.knative.dev/cpu-resource-request, queue.sidecar.serving.knative.dev/ephemeral-storage-resource-request, queue.sidecar.serving.knative.dev/memory-resource-request
      spec.terminationGracePeriodSeconds: 300
      error: Knative refuses initContainers in a revision, because ConfigMap config-features does not enable kubernetes.podspec-init-containers
      error: Knative refuses automountServiceAccountToken, securityContext.fsGroupChangePolicy, containers[name="web"].securityContext.privileged, initContainers[name="proxy"].restartPolicy in a revision, and has no feature flag for them
      warning: Knative's CRD has no terminationGracePeriodSeconds, containers[name="web"].tty, so the API server drops them, or refuses the Service under strict validation
      error: Knative refuses a revision whose containers declare 0 ports; give one port to the container that serves
      assumption: Knative Serving is assumed to be version 1.23.0; state yours with --producer knative=VERSION
      assumption: Knative Serving is assumed to give queue-proxy its default resources; add ConfigMap config-deployment to the rules
