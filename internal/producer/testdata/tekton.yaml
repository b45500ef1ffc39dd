- name: the steps share a LimitRange's default request
  objects: |
    apiVersion: tekton.dev/v1
    kind: TaskRun
    metadata: {name: build}
    spec:
      podTemplate: {nodeSelector: {pool: ci}}
      taskSpec:
        steps:
        - {name: compile, image: golang, script: go build, workingDir: src, computeResources: {requests: {cpu: "1"}}}
        - {image: $(params.tester)}
        sidecars: [{name: db, image: postgres}]
    ---
    apiVersion: v1
    kind: LimitRange
    metadata: {name: bounds}
    spec: {limits: [{type: Container, defaultRequest: {cpu: 200m, memory: 256Mi}, min: {cpu: 150m}}]}
  show: [spec.nodeSelector]
  want: |
    pod default/build-pod, 0 to 1
      init prepare by tekton
        none: it is set by default-container-resource-requirements in ConfigMap config-defaults, which is not among the inputs
      init place-scripts by tekton
        none: it is set by default-container-resource-requirements in ConfigMap config-defaults, which is not among the inputs
      init working-dir-initializer by tekton
        none: it is set by default-container-resource-requirements in ConfigMap config-defaults, which is not among the inputs
      regular step-compile by tekton: requests.cpu=1 requests.memory=128Mi
        field spec.taskSpec.steps[0].computeResources
      regular step-unnamed-1 by tekton: requests.cpu=150m requests.memory=128Mi
        field spec.taskSpec.steps[1].computeResources
      regular sidecar-db by tekton
        field spec.taskSpec.sidecars[0].computeResources
      spec.nodeSelector: {"pool":"ci"}
      assumption: Tekton Pipelines is assumed to be version 1.15.0; state yours with --producer tekton=VERSION
      assumption: Tekton is assumed to have its default configuration; add the ConfigMaps config-defaults and feature-flags to the rules

- name: a pipeline with sizes for a whole task, and defaults by name
  objects: |
    apiVersion: tekton.dev/v1
    kind: PipelineRun
    metadata: {name: release}
    spec:
      pipelineRef: {name: release}
      taskRunSpecs: [{pipelineTaskName: test, computeResources: {requests: {cpu: "1"}, limits: {memory: 2Gi}}}]
    ---
    apiVersion: tekton.dev/v1
    kind: Pipeline
    metadata: {name: release}
    spec:
      tasks: [{name: test, taskRef: {name: two-steps}}]
      finally: [{name: report, taskSpec: {steps: [{name: send, image: curl}]}}]
    ---
    apiVersion: tekton.dev/v1
    kind: Task
    metadata: {name: two-steps}
    spec: {steps: [{name: a, image: a}, {name: b, image: b}]}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: config-defaults, namespace: tekton-pipelines}
    data:
      default-container-resource-requirements: |
        prepare: {requests: {cpu: 5m}}
        default: {requests: {cpu: 50m}}
    ---
    apiVersion: tekton.dev/v1
    kind: TaskRun
    metadata: {name: remote}
    spec: {taskRef: {resolver: git}}
  want: |
    pod default/release-test-pod, 0 to 1
      init prepare by tekton: requests.cpu=5m
        field data.default-container-resource-requirements: in ConfigMap tekton-pipelines/config-defaults; for every run
      regular step-a by tekton: requests.cpu=500m limits.memory=2Gi
        none: the run's computeResources are shared among its steps
      regular step-b by tekton: requests.cpu=500m limits.memory=2Gi
        none: the run's computeResources are shared among its steps
      assumption: Tekton Pipelines is assumed to be version 1.15.0; state yours with --producer tekton=VERSION
    pod default/release-report-pod, 0 to 1
      init prepare by tekton: requests.cpu=5m
        field data.default-container-resource-requirements: in ConfigMap tekton-pipelines/config-defaults; for every run
      regular step-send by tekton: requests.cpu=50m
        field spec.finally[report].taskSpec.steps[0].computeResources: in Pipeline default/release
      assumption: Tekton Pipelines is assumed to be version 1.15.0; state yours with --producer tekton=VERSION
    undecided: some pods of TaskRun remote come from a Pipeline or Task that is not among the inputs or rules
