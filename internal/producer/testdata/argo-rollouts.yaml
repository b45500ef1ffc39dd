- name: a Rollout with its own template
  objects: |
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata: {name: web, namespace: shop}
    spec:
      replicas: 5
      strategy: {canary: {}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: web, image: web, resources: {requests: {cpu: 0.5}}}]
  show: [metadata.labels, workload.kind, workload.metadata.labels]
  want: |
    pod shop/web, 5 to 5
      surge: 25%
      regular web: requests.cpu=500m
        field spec.template.spec.containers[web].resources
      metadata.labels: {"app":"web","rollouts-pod-template-hash":"5d8f7c6b9"}
      workload.kind: ReplicaSet
      workload.metadata.labels: {"app":"web","rollouts-pod-template-hash":"5d8f7c6b9"}
  fixes:
  - container: web
    resources: {requests: {cpu: 500m}, limits: {memory: 1Gi}}
    want: |
      set spec.template.spec.containers[web].resources.limits.memory: 1Gi

- name: canary pods have labels of their own
  objects: |
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata: {name: web}
    spec:
      replicas: 5
      strategy:
        canary:
          stableMetadata: {labels: {track: stable}}
          canaryMetadata: {labels: {track: canary}}
      template: {spec: {containers: [{name: web, image: web}]}}
  show: [metadata.labels.track]
  want: |
    pod default/web, 5 to 5
      regular web
        field spec.template.spec.containers[web].resources
      metadata.labels.track: stable
    pod default/web-canary, 0 to 2
      regular web
        field spec.template.spec.containers[web].resources
      metadata.labels.track: canary

- name: workloadRef takes the template, and the settings, of a Deployment
  objects: |
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata: {name: web, namespace: shop}
    spec:
      replicas: 2
      workloadRef: {apiVersion: apps/v1, kind: Deployment, name: base}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: base, namespace: shop}
    spec:
      replicas: 0
      template:
        metadata: {labels: {app: web}}
        spec:
          initContainers: [{name: migrate, image: web}]
          containers: [{name: web, image: web, resources: {limits: {cpu: "1"}}}]
  show: [metadata.labels.app]
  want: |
    pod shop/web, 2 to 2
      surge: 25%
      init migrate
        field spec.template.spec.initContainers[migrate].resources: in Deployment shop/base
      regular web: limits.cpu=1
        field spec.template.spec.containers[web].resources: in Deployment shop/base
      metadata.labels.app: web
  fixes:
  - container: migrate
    resources: {limits: {memory: 64Mi}}
    want: |
      set spec.template.spec.initContainers[migrate].resources.limits.memory in Deployment shop/base: 64Mi
  - field: tolerations
    value: [{key: shop, operator: Exists}]
    want: |
      set spec.template.spec.tolerations in Deployment shop/base: [{"key":"shop","operator":"Exists"}]

- name: a workload that is missing leaves the Rollout undecided
  objects: |
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata: {name: web}
    spec:
      workloadRef: {apiVersion: v1, kind: PodTemplate, name: base}
  want: |
    undecided: the pods of Rollout web come from PodTemplate base, which is not among the inputs or rules
      add it

- name: workloadRef takes few kinds, and no template beside it
  objects: |
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata: {name: web}
    spec:
      workloadRef: {apiVersion: apps/v1, kind: StatefulSet, name: base}
      template: {spec: {containers: [{name: web, image: web}]}}
  want: |
    error: workloadRef must name a Deployment, a ReplicaSet or a PodTemplate
    error: a Rollout with workloadRef must have an empty template

- name: blue-green runs two full sets during an update
  objects: |
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata: {name: web}
    spec:
      replicas: 3
      strategy: {blueGreen: {activeService: web}}
      template: {spec: {containers: [{name: web, image: web}]}}
  want: |
    pod default/web, 3 to 3
      surge: 100%
      regular web
        field spec.template.spec.containers[web].resources

- name: maxSurge may be a number
  objects: |
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata: {name: web}
    spec:
      replicas: 3
      strategy: {canary: {maxSurge: 2}}
      template: {spec: {containers: [{name: web, image: web}]}}
  want: |
    pod default/web, 3 to 3
      surge: 2
      regular web
        field spec.template.spec.containers[web].resources

- name: a template that no ReplicaSet may have, and an analysis
  objects: |
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      strategy: {canary: {steps: [{analysis: {templates: [{templateName: smoke}]}}]}}
      template:
        metadata: {labels: {app: shop}}
        spec: {restartPolicy: Never, containers: [{name: web, image: web}]}
  want: |
    pod default/web, 1 to 1
      surge: 25%
      regular web
        field spec.template.spec.containers[web].resources
      error: Argo Rollouts makes no pods for a Rollout whose selector does not match the labels of its template
      error: Argo Rollouts makes no pods from a template that has activeDeadlineSeconds, or a restartPolicy other than Always
      assumption: any pods that the analyses and experiments of Rollout web start are assumed to fit
