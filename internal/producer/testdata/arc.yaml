- name: the scale set's chart alone
  objects: |
    apiVersion: actions.github.com/v1alpha1
    kind: AutoscalingRunnerSet
    metadata:
      name: builds
      namespace: ci
      labels: {app.kubernetes.io/version: 0.14.2, team: tools}
      annotations: {actions.github.com/cleanup-manager-role-binding: builds-manager}
    spec:
      githubConfigUrl: https://github.com/example/app
      maxRunners: 5
      template:
        spec:
          initContainers:
          - {name: dind, image: docker, restartPolicy: Always}
          containers:
          - {name: runner, image: runner, resources: {limits: {cpu: "2"}}}
    ---
    apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: builds-manager, namespace: ci}
    subjects: [{kind: ServiceAccount, name: controller, namespace: robots}]
  show: [metadata.labels, spec.nodeSelector]
  want: |
    pod robots/builds-listener, 1 to 1
      regular listener by arc
        field spec.listenerTemplate.spec.containers[listener].resources
      metadata.labels: {"actions.github.com/organization":"example","actions.github.com/repository":"app","actions.github.com/scale-set-name":"builds","actions.github.com/scale-set-namespace":"ci","app.kubernetes.io/component":"runner-scale-set-listener","app.kubernetes.io/part-of":"gha-runner-scale-set","app.kubernetes.io/version":"0.14.2","team":"tools"}
      spec.nodeSelector: {"kubernetes.io/os":"linux"}
    pod ci/builds-runner, 0 to 5
      sidecar dind
        field spec.template.spec.initContainers[dind].resources
      regular runner: limits.cpu=2
        field spec.template.spec.containers[runner].resources
      metadata.labels: {"actions-ephemeral-runner":"True","actions.github.com/organization":"example","actions.github.com/repository":"app","actions.github.com/scale-set-name":"builds","actions.github.com/scale-set-namespace":"ci","app.kubernetes.io/component":"runner","app.kubernetes.io/part-of":"gha-runner-scale-set","app.kubernetes.io/version":"0.14.2","pod-template-hash":"5d8f7c6b9","team":"tools"}
  fixes:
  - container: listener
    resources: {limits: {cpu: 100m, memory: 128Mi}}
    want: |
      set spec.listenerTemplate.spec.containers[listener].resources.limits.cpu: 100m
      set spec.listenerTemplate.spec.containers[listener].resources.limits.memory: 128Mi
  - field: tolerations
    value: [{key: ci, operator: Exists}]
    want: |
      set spec.listenerTemplate.spec.tolerations: [{"key":"ci","operator":"Exists"}]
      set spec.listenerTemplate.spec.containers[listener].name: listener
  - pod: builds-runner
    container: runner
    resources: {requests: {cpu: "1"}}
    want: |
      set spec.template.spec.containers[runner].resources.requests.cpu: 1
      delete spec.template.spec.containers[runner].resources.limits

- name: before 0.8.0 the listener is called autoscaler but set as listener
  versions: {arc: 0.7.0}
  objects: &bare |
    apiVersion: actions.github.com/v1alpha1
    kind: AutoscalingRunnerSet
    metadata: {name: builds, namespace: ci}
    spec:
      githubConfigUrl: https://github.com/enterprises/example
      minRunners: 2
      template:
        spec:
          containers: [{name: runner, image: runner}, {name: dind, image: docker}]
  want: |
    pod arc-systems/builds-listener, 1 to 1
      regular autoscaler by arc
        field spec.listenerTemplate.spec.containers[listener].resources
      assumption: the ARC controller is assumed to run in namespace arc-systems, where it puts the listener; add its Deployment to the rules
    pod ci/builds-runner, 2 to any
      regular runner
        field spec.template.spec.containers[runner].resources
      regular dind
        field spec.template.spec.containers[dind].resources
      warning: dind is a regular container, so it may start after the runner, and a job may find no Docker daemon
        upgrade the charts to 0.12.0, or leave containerMode unset and make dind a sidecar: an init container with restartPolicy Always
  fixes:
  - container: autoscaler
    resources: {limits: {memory: 128Mi}}
    want: |
      set spec.listenerTemplate.spec.containers[listener].resources.limits.memory: 128Mi

- name: 0.4.0 has no listener setting and no sidecars
  versions: {arc: 0.4.0}
  objects: *bare
  want: |
    pod arc-systems/builds-listener, 1 to 1
      regular autoscaler by arc
        none: ARC 0.4.0 has no setting for the listener; 0.6.0 adds listenerTemplate
      assumption: the ARC controller is assumed to run in namespace arc-systems, where it puts the listener; add its Deployment to the rules
    pod ci/builds-runner, 2 to any
      regular runner
        field spec.template.spec.containers[runner].resources
      regular dind
        field spec.template.spec.containers[dind].resources
  fixes:
  - container: autoscaler
    resources: {limits: {memory: 128Mi}}
    want: |
      ARC 0.4.0 has no setting for the listener; 0.6.0 adds listenerTemplate
  - field: nodeSelector
    value: {pool: ci}
    want: |
      ARC 0.4.0 has no setting for the listener; 0.6.0 adds listenerTemplate

- name: an unknown version is an assumption and an old cluster has no sidecars
  kubeVersion: v1.28.4
  objects: *bare
  want: |
    pod arc-systems/builds-listener, 1 to 1
      regular listener by arc
        field spec.listenerTemplate.spec.containers[listener].resources
      assumption: the ARC controller is assumed to be version 0.14.2; state yours with --producer arc=VERSION
      assumption: the ARC controller is assumed to run in namespace arc-systems, where it puts the listener; add its Deployment to the rules
    pod ci/builds-runner, 2 to any
      regular runner
        field spec.template.spec.containers[runner].resources
      regular dind
        field spec.template.spec.containers[dind].resources
      assumption: the ARC controller is assumed to be version 0.14.2; state yours with --producer arc=VERSION

- name: the controller tells version and namespace
  objects: |
    apiVersion: actions.github.com/v1alpha1
    kind: AutoscalingRunnerSet
    metadata:
      name: builds
      namespace: ci
      labels: {app.kubernetes.io/version: 0.13.0, argocd.argoproj.io/instance: ci}
    spec:
      githubConfigUrl: https://github.com/example
      listenerTemplate:
        spec:
          resources: {limits: {cpu: "1"}}
          containers:
          - {name: listener, resources: {requests: {cpu: 10m}}}
          - {name: autoscaler, resources: {requests: {cpu: 20m}}}
      template:
        spec:
          containers: [{name: runner, image: runner}]
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: other, namespace: elsewhere}
    spec:
      template:
        spec:
          containers:
          - {name: manager, image: "gha-runner-scale-set-controller:0.9.0", args: [--watch-single-namespace=qa]}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: arc, namespace: robots}
    spec:
      template:
        spec:
          containers:
          - name: manager
            image: mirror.example/gha-runner-scale-set-controller:0.12.1
            args: [--exclude-label-propagation-prefix=argocd, "--listener-metrics-addr=:8080"]
            env: [{name: CONTROLLER_MANAGER_CONTAINER_IMAGE, value: "mirror.example/gha-runner-scale-set-controller:0.12.1"}]
  show: ["spec.containers[listener].image", "spec.containers[listener].ports", spec.resources, 'metadata.labels["argocd.argoproj.io/instance"]']
  want: |
    pod robots/builds-listener, 1 to 1
      regular listener by arc: requests.cpu=10m
        field spec.listenerTemplate.spec.containers[listener].resources
      regular autoscaler: requests.cpu=20m
        field spec.listenerTemplate.spec.containers[autoscaler].resources
      spec.containers[listener].image: mirror.example/gha-runner-scale-set-controller:0.12.1
      spec.containers[listener].ports: [{"containerPort":8080,"name":"metrics","protocol":"TCP"}]
      error: the ARC controller 0.12.1 deletes a scale set of version 0.13.0
        install the same version of both charts
      warning: listenerTemplate names a container autoscaler, which ARC adds beside the listener instead of merging
        name it listener
    pod ci/builds-runner, 0 to any
      regular runner
        field spec.template.spec.containers[runner].resources
      error: the ARC controller 0.12.1 deletes a scale set of version 0.13.0
        install the same version of both charts

- name: fields of the wrong type
  versions: {arc: 0.14.2}
  objects: |
    apiVersion: actions.github.com/v1alpha1
    kind: AutoscalingRunnerSet
    metadata: {name: builds, namespace: ci}
    spec:
      maxRunners: many
      listenerTemplate: {spec: {containers: listener}}
      template:
        spec:
          tolerations: "- key: a"
          containers:
          - {name: runner, image: runner, resources: {limit: {}, requests: {cpu: 0.5, memory: 2gb}}}
  want: |
    pod arc-systems/builds-listener, 1 to 1
      regular listener by arc
        field spec.listenerTemplate.spec.containers[listener].resources
      error: spec.template.spec.containers[0].resources.requests.memory is invalid: "2gb" is not a quantity (did you mean 2G or 2Gi?)
      error: spec.template.spec.tolerations is text where a list is needed
      error: spec.template.spec.containers[0].resources.requests.cpu is the number 0.5, and the CRD takes only text or a whole number
        write 500m
      error: spec.listenerTemplate.spec.containers is text where a list is needed
      error: spec.maxRunners is text where a whole number is needed
      assumption: the ARC controller is assumed to run in namespace arc-systems, where it puts the listener; add its Deployment to the rules
    pod ci/builds-runner, 0 to any
      regular runner: requests.cpu=500m
        field spec.template.spec.containers[runner].resources
      error: spec.template.spec.containers[0].resources.requests.memory is invalid: "2gb" is not a quantity (did you mean 2G or 2Gi?)
      error: spec.template.spec.tolerations is text where a list is needed
      error: spec.template.spec.containers[0].resources.requests.cpu is the number 0.5, and the CRD takes only text or a whole number
        write 500m
      error: spec.listenerTemplate.spec.containers is text where a list is needed
      error: spec.maxRunners is text where a whole number is needed
      error: the pod's spec.containers[0].resources.limit is not a known field

- name: a spec that is text
  versions: {arc: 0.14.2}
  objects: |
    apiVersion: actions.github.com/v1alpha1
    kind: AutoscalingRunnerSet
    metadata: {name: builds}
    spec: oops
  want: |
    pod arc-systems/builds-listener, 1 to 1
      regular listener by arc
        field spec.listenerTemplate.spec.containers[listener].resources
      error: spec is text where a map is needed
      assumption: the ARC controller is assumed to run in namespace arc-systems, where it puts the listener; add its Deployment to the rules
    pod default/builds-runner, 0 to any
      error: spec is text where a map is needed

- name: a listener entry after another container is ignored
  versions: {arc: 0.10.1}
  objects: |
    apiVersion: actions.github.com/v1alpha1
    kind: AutoscalingRunnerSet
    metadata: {name: builds, namespace: ci}
    spec:
      githubConfigUrl: https://github.com/example/.github
      listenerTemplate:
        spec:
          containers:
          - {name: proxy, image: proxy}
          - {name: listener, resources: {limits: {cpu: "1", memory: 1Gi}}}
      template:
        spec:
          resources: {limits: {cpu: "1"}}
          containers: [{name: runner, image: runner}]
  show: [spec.resources, 'metadata.labels["actions.github.com/repository"]']
  want: |
    pod arc-systems/builds-listener, 1 to 1
      regular listener by arc
        field spec.listenerTemplate.spec.containers[listener].resources: listener must come first in that list
      regular proxy
        field spec.listenerTemplate.spec.containers[proxy].resources
      metadata.labels["actions.github.com/repository"]: github
      warning: ARC ignores the listener entry of listenerTemplate, because another container stands before it
        move it to the top of the list
      assumption: the ARC controller is assumed to run in namespace arc-systems, where it puts the listener; add its Deployment to the rules
    pod ci/builds-runner, 0 to any
      regular runner
        field spec.template.spec.containers[runner].resources
      metadata.labels["actions.github.com/repository"]: github
      warning: ARC 0.10.1 drops pod-level resources, which its CRD accepts from 0.11.0
  fixes:
  - container: listener
    resources: {limits: {memory: 1Gi}}
    want: |
      set spec.listenerTemplate.spec.containers: [{"name":"listener","resources":{"limits":{"cpu":"1","memory":"1Gi"}}},{"image":"proxy","name":"proxy"}]
      delete spec.listenerTemplate.spec.containers[listener].resources.limits.cpu

- name: a scale set without a version, in the kubernetes mode
  objects: |
    apiVersion: actions.github.com/v1alpha1
    kind: AutoscalingRunnerSet
    metadata: {name: builds, namespace: ci}
    spec:
      githubConfigUrl: https://github.com/example
      template:
        spec:
          containers:
          - {name: runner, image: runner, env: [{name: ACTIONS_RUNNER_CONTAINER_HOOKS, value: /home/runner/k8s/index.js}]}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: arc, namespace: arc}
    spec:
      template:
        spec:
          containers: [{name: manager, image: "ghcr.io/actions/gha-runner-scale-set-controller:0.14.2"}]
  want: |
    pod arc/builds-listener, 1 to 1
      regular listener by arc
        field spec.listenerTemplate.spec.containers[listener].resources
      error: the ARC controller 0.14.2 deletes a scale set whose label app.kubernetes.io/version is not its version
        set that label to 0.14.2
    pod ci/builds-runner, 0 to any
      regular runner
        field spec.template.spec.containers[runner].resources
      error: the ARC controller 0.14.2 deletes a scale set whose label app.kubernetes.io/version is not its version
        set that label to 0.14.2
    pod ci/builds-runner-workflow, 0 to any
      regular job by arc
        none: only a hook template sets it: mount a ConfigMap with a pod template whose container is named $job in the runner, and name the file in ACTIONS_RUNNER_CONTAINER_HOOK_TEMPLATE
      error: the ARC controller 0.14.2 deletes a scale set whose label app.kubernetes.io/version is not its version
        set that label to 0.14.2
      assumption: jobs on the runners of builds are assumed to have a container, and no services; workflow files define them
