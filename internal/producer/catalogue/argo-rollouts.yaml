apiVersion: podtailor.dev/v1alpha1
kind: PodProducer
metadata:
  name: argo-rollouts
spec:
  title: Argo Rollouts
  owners:
  - {group: argoproj.io, kind: Rollout}
  evidence:
    repository: github.com/argoproj/argo-rollouts
    files:
    - pkg/apis/rollouts/validation/validation.go
    - rollout/sync.go
    - rollout/templateref.go
    - utils/replicaset/replicaset.go
    read: [1.9.1]
    confirmed: [1.9.1]
    limits:
    - The pods of analyses and experiments are not predicted.
    - The anti-affinity that a strategy adds during an update is left out.
    - A Deployment that workloadRef.scaleDown retires counts only towards a quota's peak, although it runs until the Rollout is first healthy.
  types:
  - {path: spec.template, type: PodTemplateSpec, schemaless: true}
  - {path: spec.replicas, type: Integer}
  - {path: spec.workloadRef, type: Labels}
  - {path: spec.strategy, type: Map}

  variables:
    spec: ${object.?spec.orValue({})}
    name: ${object.metadata.name}
    replicas: ${math.greatest(spec.?replicas.orValue(1), 0)}
    ownSpec: ${spec.?template.?spec.orValue({})}
    refers: ${has(spec.workloadRef)}
    refKind: ${spec.?workloadRef.?kind.orValue('')}
    refName: ${spec.?workloadRef.?name.orValue('')}
    supported: ${refKind in ['Deployment', 'ReplicaSet', 'PodTemplate']}
    workload: >-
      ${refKind == 'Deployment' ? lookup('apps', 'Deployment', object.metadata.namespace, refName) :
        refKind == 'ReplicaSet' ? lookup('apps', 'ReplicaSet', object.metadata.namespace, refName) :
        refKind == 'PodTemplate' ? lookup('', 'PodTemplate', object.metadata.namespace, refName) : optional.none()}
    at: "${refKind == 'PodTemplate' ? 'template' : 'spec.template'}"
    referred: "${workload == null ? {} : (refKind == 'PodTemplate' ? workload : workload.?spec.orValue({})).?template.orValue({})}"

    canary: ${spec.?strategy.?canary.orValue({})}
    blueGreen: ${spec.?strategy.?blueGreen.orValue({})}
    # Blue-green, and a canary behind a traffic router, keep all the old pods until the end.
    doubles: ${spec.?strategy.?blueGreen.hasValue() || (has(canary.trafficRouting) && !canary.?dynamicStableScale.orValue(false))}
    surge: "${cel.bind(s, string(dyn(canary.?maxSurge.orValue('25%'))), doubles ? '100%' : s.matches('^[0-9]{1,6}%?$') ? s : '25%')}"
    surgePods: "${surge.endsWith('%') ? (replicas * int(surge.replace('%', '')) + 99) / 100 : int(surge)}"
    analyses: >-
      ${has(canary.analysis) || has(blueGreen.prePromotionAnalysis) || has(blueGreen.postPromotionAnalysis) ||
        canary.?steps.orValue([]).exists(step, has(step.analysis) || has(step.experiment))}
    # The pods of an update are a pod of their own only when they are labelled differently.
    stages:
    - suffix: ""
      metadata: ${canary.?stableMetadata.or(blueGreen.?activeMetadata).orValue({})}
      min: ${replicas}
      max: ${replicas}
    - $if: has(canary.canaryMetadata) || has(blueGreen.previewMetadata)
      suffix: "${has(canary.canaryMetadata) ? '-canary' : '-preview'}"
      metadata: ${canary.?canaryMetadata.or(blueGreen.?previewMetadata)}
      min: 0
      max: ${math.least(math.greatest(surgePods, 1), replicas)}

  notes:
  - when: refers && !supported
    severity: error
    message: workloadRef must name a Deployment, a ReplicaSet or a PodTemplate
    path: spec.workloadRef
  - when: supported && workload == null
    severity: undecided
    message: the pods of Rollout ${name} come from ${refKind} ${refName}, which is not among the inputs or rules
    hint: add it
    path: spec.workloadRef
  - when: refers && size(spec.?template.?spec.?containers.orValue([])) > 0
    severity: error
    message: a Rollout with workloadRef must have an empty template
    path: spec.template
  - when: "!refers && has(spec.selector) && !selects(spec.selector, spec.?template.?metadata.?labels.orValue({}))"
    severity: error
    message: Argo Rollouts makes no pods for a Rollout whose selector does not match the labels of its template
    path: spec.selector
  - when: "!(ownSpec.?restartPolicy.orValue('') in ['', 'Always']) || has(ownSpec.activeDeadlineSeconds)"
    severity: error
    message: Argo Rollouts makes no pods from a template that has activeDeadlineSeconds, or a restartPolicy other than Always
    path: spec.template.spec
  - when: analyses
    severity: assumption
    message: any pods that the analyses and experiments of Rollout ${name} start are assumed to fit

  retires:
  - $if: refKind == 'Deployment' && spec.workloadRef.?scaleDown.orValue('') in ['onsuccess', 'progressively']
    kind: Deployment
    name: ${refName}

  pods:
  - forEach: stages
    when: "!refers || workload != null"
    name: ${name}${item.suffix}
    from: "${refers ? '' : 'spec.template'}"
    via: ReplicaSet
    workload:
      metadata:
        name: ${name}-5d8f7c6b9
        # The labels of a stage go to its pods alone.
        labels: "${merge((refers ? referred : spec.?template.orValue({})).?metadata.?labels.orValue({}), {'rollouts-pod-template-hash': '5d8f7c6b9'})}"
        annotations: "${merge(omit(object.metadata.?annotations.orValue({}), ['kubectl.kubernetes.io/last-applied-configuration']), {'rollout.argoproj.io/revision': '1'})}"
      spec:
        minReadySeconds: ${spec.?minReadySeconds.orValue(0)}
    count:
      min: ${item.min}
      max: ${item.max}
      surge: "${size(stages) > 1 ? dyn(0) : surge.endsWith('%') ? dyn(surge) : dyn(surgePods)}"
    template:
    - metadata: ${pick(referred.?metadata.orValue({}), ['labels', 'annotations'])}
      spec: ${referred.?spec}
    - metadata: ${pick(item.metadata, ['labels', 'annotations'])}
    - metadata:
        labels: {rollouts-pod-template-hash: 5d8f7c6b9}
    containers:
    - forEach: >-
        ['initContainers', 'containers'].map(key, referred.?spec[?key].orValue([]).filter(c, has(c.name)).map(c, [key, c.name])).flatten()
      name: ${each[1]}
      resources:
      - object: ${workload}
        path: ${at}.spec.${each[0]}[name="${each[1]}"].resources
      settings: [{object: "${workload}", under: '${at}.spec.${each[0]}[name="${each[1]}"]'}]
    settings:
    - {when: refers, object: "${workload}", under: "${at}.spec", fields: [tolerations, nodeSelector, affinity, securityContext, imagePullSecrets]}
    - {when: refers, object: "${workload}", under: "${at}.metadata", fields: [labels, annotations]}
    approximate:
    - metadata.labels.rollouts-pod-template-hash
