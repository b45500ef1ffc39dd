- name: java takes the defaults and the security context
  objects: |
    apiVersion: opentelemetry.io/v1alpha1
    kind: Instrumentation
    metadata: {name: main}
    spec: {}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      annotations:
        instrumentation.opentelemetry.io/inject-java: "true"
    spec:
      containers: [{name: web, image: "web:1", securityContext: {runAsUser: 7}}]
  show:
  - spec.initContainers[opentelemetry-auto-instrumentation-java].image
  - spec.initContainers[opentelemetry-auto-instrumentation-java].securityContext
  want: |
    pod default/web, 1 to 1
      init opentelemetry-auto-instrumentation-java by opentelemetry: requests.cpu=50m requests.memory=64Mi limits.cpu=500m limits.memory=256Mi
        field spec.java.resources: in Instrumentation default/main; requests and limits each replace their defaults whole, for every pod that uses it
      regular web
      spec.initContainers[opentelemetry-auto-instrumentation-java].image: ghcr.io/open-telemetry/opentelemetry-operator/autoinstrumentation-java:2.30.0
      spec.initContainers[opentelemetry-auto-instrumentation-java].securityContext: {"runAsUser":7}
      assumption: the OpenTelemetry operator is assumed to be version 0.158.0; state yours with --producer opentelemetry=VERSION
  fixes:
  - container: opentelemetry-auto-instrumentation-java
    resources: {requests: {cpu: 50m, memory: 64Mi}, limits: {memory: 256Mi}}
    want: |
      set spec.java.resources.limits.memory in Instrumentation default/main: 256Mi

- name: other languages have another field
  versions: {opentelemetry: 0.158.0}
  objects: |
    apiVersion: v1
    kind: Namespace
    metadata: {name: default, annotations: {instrumentation.opentelemetry.io/inject-python: main}}
    ---
    apiVersion: opentelemetry.io/v1alpha1
    kind: Instrumentation
    metadata: {name: main}
    spec: {python: {resourceRequirements: {requests: {cpu: 10m}}}}
    ---
    apiVersion: opentelemetry.io/v1alpha1
    kind: Instrumentation
    metadata: {name: other}
    spec: {}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      annotations:
        instrumentation.opentelemetry.io/inject-python: "true"
    spec:
      containers: [{name: web, image: "web:1"}]
  want: |
    pod default/web, 1 to 1
      init opentelemetry-auto-instrumentation-python by opentelemetry: requests.cpu=10m limits.cpu=500m limits.memory=256Mi
        field spec.python.resourceRequirements: in Instrumentation default/main; requests and limits each replace their defaults whole, for every pod that uses it
      regular web
  fixes:
  - container: opentelemetry-auto-instrumentation-python
    resources: {requests: {cpu: 10m, memory: 32Mi}, limits: {cpu: 500m, memory: 256Mi}}
    want: |
      set spec.python.resourceRequirements.requests.memory in Instrumentation default/main: 32Mi

- name: an Instrumentation that is not given
  versions: {opentelemetry: 0.158.0}
  objects: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      annotations:
        instrumentation.opentelemetry.io/inject-nodejs: "true"
    spec:
      containers: [{name: web, image: "web:1"}]
  want: |
    pod default/web, 1 to 1
      init opentelemetry-auto-instrumentation-nodejs by opentelemetry: requests.cpu=50m requests.memory=128Mi limits.cpu=500m limits.memory=256Mi
        none: set spec.nodejs.resourceRequirements of the Instrumentation, which is not among the inputs
      regular web
      assumption: the Instrumentation that this pod asks for is not among the rules or inputs, and is assumed to exist with its defaults
  fixes:
  - container: opentelemetry-auto-instrumentation-nodejs
    resources: {limits: {memory: 256Mi}}
    want: |
      set spec.nodejs.resourceRequirements of the Instrumentation, which is not among the inputs

- name: two Instrumentations
  versions: {opentelemetry: 0.158.0}
  objects: |
    apiVersion: opentelemetry.io/v1alpha1
    kind: Instrumentation
    metadata: {name: main}
    spec: {}
    ---
    apiVersion: opentelemetry.io/v1alpha1
    kind: Instrumentation
    metadata: {name: other}
    spec: {}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      annotations:
        instrumentation.opentelemetry.io/inject-java: "true"
    spec:
      containers: [{name: web, image: "web:1"}]
  want: |
    pod default/web, 1 to 1
      regular web
      warning: the OpenTelemetry operator instruments nothing here, because namespace default has more than one Instrumentation
        name one in the annotation, in place of "true"

- name: two languages without container names
  versions: {opentelemetry: 0.158.0}
  objects: |
    apiVersion: opentelemetry.io/v1alpha1
    kind: Instrumentation
    metadata: {name: main}
    spec: {}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      annotations:
        instrumentation.opentelemetry.io/inject-java: "true"
        instrumentation.opentelemetry.io/inject-python: "true"
    spec:
      containers: [{name: web, image: "web:1"}]
  want: |
    pod default/web, 1 to 1
      regular web
      warning: the OpenTelemetry operator instruments nothing here, because the pod asks for several languages without naming the containers of each

- name: go is a privileged sidecar
  versions: {opentelemetry: 0.158.0}
  objects: |
    apiVersion: opentelemetry.io/v1alpha1
    kind: Instrumentation
    metadata: {name: main}
    spec: {}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      annotations:
        instrumentation.opentelemetry.io/inject-go: "true"
        instrumentation.opentelemetry.io/otel-go-auto-target-exe: "/web"
    spec:
      containers: [{name: web, image: "web:1"}]
  show:
  - spec.containers[opentelemetry-auto-instrumentation].securityContext
  want: |
    pod default/web, 1 to 1
      regular web
      regular opentelemetry-auto-instrumentation by opentelemetry: requests.cpu=50m requests.memory=64Mi limits.cpu=500m limits.memory=256Mi
        field spec.go.resourceRequirements: in Instrumentation default/main; requests and limits each replace their defaults whole, for every pod that uses it
      spec.containers[opentelemetry-auto-instrumentation].securityContext: {"privileged":true,"runAsUser":0}
      assumption: the OpenTelemetry operator is assumed to have Go and nginx instrumentation turned on, which by default it has not

- name: go is off in a known operator
  versions: {opentelemetry: 0.158.0}
  objects: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: otel, namespace: otel, labels: {}}
    spec:
      template:
        spec:
          containers:
          - {name: manager, image: "example.com/opentelemetry-operator:0.158.0"}
    ---
    apiVersion: opentelemetry.io/v1alpha1
    kind: Instrumentation
    metadata: {name: main}
    spec: {}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      annotations:
        instrumentation.opentelemetry.io/inject-go: "true"
        instrumentation.opentelemetry.io/otel-go-auto-target-exe: "/web"
    spec:
      containers: [{name: web, image: "web:1"}]
  want: |
    pod default/web, 1 to 1
      regular web

- name: apache gets two init containers
  versions: {opentelemetry: 0.158.0}
  objects: |
    apiVersion: opentelemetry.io/v1alpha1
    kind: Instrumentation
    metadata: {name: main}
    spec: {}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      annotations:
        instrumentation.opentelemetry.io/inject-apache-httpd: "true"
    spec:
      containers: [{name: web, image: "web:1"}]
  want: |
    pod default/web, 1 to 1
      init otel-agent-source-container-clone by opentelemetry: requests.cpu=1m requests.memory=128Mi limits.cpu=500m limits.memory=256Mi
        field spec.apacheHttpd.resourceRequirements: in Instrumentation default/main; requests and limits each replace their defaults whole, for every pod that uses it
      init otel-agent-attach-apache by opentelemetry: requests.cpu=1m requests.memory=128Mi limits.cpu=500m limits.memory=256Mi
        field spec.apacheHttpd.resourceRequirements: in Instrumentation default/main; requests and limits each replace their defaults whole, for every pod that uses it
      regular web

- name: a collector as a sidecar
  versions: {opentelemetry: 0.158.0}
  objects: |
    apiVersion: opentelemetry.io/v1beta1
    kind: OpenTelemetryCollector
    metadata: {name: side}
    spec: {mode: sidecar}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      annotations: {sidecar.opentelemetry.io/inject: "true"}
    spec:
      containers: [{name: web, image: "web:1"}]
  want: |
    pod default/web, 1 to 1
      sidecar otc-container by opentelemetry
        field spec.resources: in OpenTelemetryCollector default/side
      regular web
  fixes:
  - container: otc-container
    resources: {limits: {memory: 128Mi}}
    want: |
      set spec.resources.limits.memory in OpenTelemetryCollector default/side: 128Mi

- name: what a snapshot lacks does not exist
  versions: {opentelemetry: 0.158.0}
  snapshot: true
  objects: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      annotations: {instrumentation.opentelemetry.io/inject-java: "true", sidecar.opentelemetry.io/inject: "true"}
    spec:
      containers: [{name: web, image: "web:1"}]
  want: |
    pod default/web, 1 to 1
      regular web
      warning: the OpenTelemetry operator instruments nothing here, because the Instrumentation that the pod asks for does not exist
      warning: the OpenTelemetry operator adds no collector, because annotation sidecar.opentelemetry.io/inject does not lead to exactly one in sidecar mode
