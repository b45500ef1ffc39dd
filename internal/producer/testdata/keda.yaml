- name: a ScaledJob scales from zero to a hundred
  objects: |
    apiVersion: keda.sh/v1alpha1
    kind: ScaledJob
    metadata: {name: resize, namespace: media}
    spec:
      jobTargetRef:
        template:
          spec:
            containers: [{name: resize, image: resize}]
  show: [spec.restartPolicy, 'metadata.labels["scaledjob.keda.sh/name"]', workload.kind, workload.metadata.labels]
  want: |
    pod media/resize, 0 to 100
      regular resize
        field spec.jobTargetRef.template.spec.containers[resize].resources
      spec.restartPolicy: OnFailure
      metadata.labels["scaledjob.keda.sh/name"]: resize
      workload.kind: Job
      workload.metadata.labels: {"app.kubernetes.io/managed-by":"keda-operator","app.kubernetes.io/name":"resize","app.kubernetes.io/part-of":"resize","app.kubernetes.io/version":"2.20.2","scaledjob.keda.sh/name":"resize"}
  fixes:
  - container: resize
    resources: {limits: {memory: 1Gi}}
    want: |
      set spec.jobTargetRef.template.spec.containers[resize].resources.limits.memory: 1Gi
  - field: nodeSelector
    value: {pool: batch}
    want: |
      set spec.jobTargetRef.template.spec.nodeSelector.pool: batch

- name: the bounds count every pod of a Job
  objects: |
    apiVersion: keda.sh/v1alpha1
    kind: ScaledJob
    metadata: {name: resize}
    spec:
      minReplicaCount: 2
      maxReplicaCount: 5
      jobTargetRef:
        parallelism: 4
        completions: 3
        template: {spec: {restartPolicy: Never, containers: [{name: resize, image: resize}]}}
  show: [spec.restartPolicy]
  want: |
    pod default/resize, 6 to 15
      regular resize
        field spec.jobTargetRef.template.spec.containers[resize].resources
      spec.restartPolicy: Never

- name: a paused ScaledJob has no minimum, and a Job cannot restart always
  objects: |
    apiVersion: keda.sh/v1alpha1
    kind: ScaledJob
    metadata: {name: resize, annotations: {autoscaling.keda.sh/paused: "true"}}
    spec:
      minReplicaCount: 2
      jobTargetRef:
        template: {spec: {restartPolicy: Always, containers: [{name: resize, image: resize}]}}
  want: |
    pod default/resize, 0 to 102
      regular resize
        field spec.jobTargetRef.template.spec.containers[resize].resources
      error: the Jobs that KEDA makes are refused, because a Job's restartPolicy must be OnFailure or Never

- name: a failure policy with the default restart policy
  objects: |
    apiVersion: keda.sh/v1alpha1
    kind: ScaledJob
    metadata: {name: work}
    spec:
      jobTargetRef:
        podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}
        template: {spec: {containers: [{name: work, image: work}]}}
  want: |
    pod default/work, 0 to 100
      regular work
        field spec.jobTargetRef.template.spec.containers[work].resources
      error: the Jobs that KEDA makes are refused, because a podFailurePolicy needs restartPolicy Never, and theirs is OnFailure
