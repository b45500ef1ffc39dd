apiVersion: podtailor.dev/v1alpha1
kind: PodProducer
metadata:
  name: keda
spec:
  title: KEDA
  owners:
  - {group: keda.sh, kind: ScaledJob}
  evidence:
    repository: github.com/kedacore/keda
    files:
    - apis/keda/v1alpha1/scaledjob_types.go
    - pkg/scaling/executor/scale_jobs.go
    read: [2.20.2]
    confirmed: [2.20.2]
    limits:
    - How many Jobs run depends on the triggers, so only the bounds are known.
  types:
  - {path: spec.jobTargetRef, type: Map}
  - {path: spec.jobTargetRef.template, type: PodTemplateSpec}
  - {path: spec.jobTargetRef.parallelism, type: Integer}
  - {path: spec.jobTargetRef.completions, type: Integer}
  - {path: spec.minReplicaCount, type: Integer}
  - {path: spec.maxReplicaCount, type: Integer}

  variables:
    spec: ${object.?spec.orValue({})}
    job: ${spec.?jobTargetRef.orValue({})}
    restartPolicy: ${job.?template.?spec.?restartPolicy.orValue('')}
    podsPerJob: ${cel.bind(n, job.?parallelism.orValue(1), math.greatest(math.least(n, job.?completions.orValue(n)), 0))}
    asked: ${math.greatest(spec.?minReplicaCount.orValue(0), 0)}
    least: ${math.least(asked, math.greatest(spec.?maxReplicaCount.orValue(asked), 0))}
    # KEDA scales on top of the minimum, and takes it off the maximum only when both are given and in order.
    most: >-
      ${!has(spec.maxReplicaCount) ? least + 100 : asked > spec.maxReplicaCount ? 2 * least : spec.maxReplicaCount}
    paused: ${!(object.metadata.?annotations[?'autoscaling.keda.sh/paused'].orValue('false') in ['false', 'False', 'FALSE', 'f', 'F', '0'])}

  notes:
  - when: restartPolicy == 'Always'
    severity: error
    message: the Jobs that KEDA makes are refused, because a Job's restartPolicy must be OnFailure or Never
    path: spec.jobTargetRef.template.spec.restartPolicy
  - when: has(job.podFailurePolicy) && restartPolicy in ['', 'OnFailure']
    severity: error
    message: the Jobs that KEDA makes are refused, because a podFailurePolicy needs restartPolicy Never, and theirs is OnFailure
    path: spec.jobTargetRef.podFailurePolicy

  pods:
  - name: ${object.metadata.name}
    from: spec.jobTargetRef.template
    via: Job
    workload:
    - metadata:
        labels:
          app.kubernetes.io/name: ${object.metadata.name}
          app.kubernetes.io/version: "${version == '' ? '2.20.2' : version}"
          app.kubernetes.io/part-of: ${object.metadata.name}
          app.kubernetes.io/managed-by: keda-operator
          scaledjob.keda.sh/name: ${object.metadata.name}
        annotations: {scaledjob.keda.sh/generation: "1"}
    - metadata:
        labels: ${omit(object.metadata.?labels.orValue({}), object.metadata.?annotations[?'scaledjob.keda.sh/job-excluded-labels'].orValue('').split(','))}
        annotations: ${object.metadata.?annotations}
      spec: ${omit(job, ['template'])}
    count:
      min: "${paused ? 0 : least * podsPerJob}"
      max: ${most * podsPerJob}
    template:
      metadata:
        labels:
          scaledjob.keda.sh/name: ${object.metadata.name}
      spec:
        restartPolicy: "${restartPolicy == '' ? 'OnFailure' : restartPolicy}"
