apiVersion: podtailor.dev/v1alpha1
kind: PodProducer
metadata:
  name: tekton
spec:
  title: Tekton Pipelines
  owners:
  - {group: tekton.dev, kind: TaskRun}
  - {group: tekton.dev, kind: PipelineRun}
  evidence:
    repository: github.com/tektoncd/pipeline
    files:
    - pkg/internal/computeresources/tasklevel/tasklevel.go
    - pkg/internal/computeresources/transformer.go
    - pkg/internal/defaultresourcerequirements/transformer.go
    - pkg/pod/pod.go
    - pkg/pod/workingdir_init.go
    - pkg/reconciler/pipelinerun/affinity_assistant.go
    read: [1.15.0]
    confirmed: [1.15.0]
    limits:
    - Each task counts as at most one pod. One that a resolver fetches is undecided, and parameters are not substituted.
    - Mounts, the claims of workspaces and the sidecar that logs results are left out. Of several LimitRanges, only the first shares its default request among the steps.
  version:
    assume: 1.15.0
  operator:
    labels: [{app.kubernetes.io/part-of: tekton-pipelines, app.kubernetes.io/component: controller}]
    container: tekton-pipelines-controller
  reads:
    kinds: [{group: tekton.dev, kind: Task}, {group: tekton.dev, kind: Pipeline}, {group: tekton.dev, kind: StepAction}]
    flags: [entrypoint-image, nop-image, shell-image, workingdirinit-image]
    configMaps: [config-defaults, feature-flags]

  variables:
    name: ${object.metadata.name}
    spec: ${object.?spec.orValue({})}
    home: "${operator.found ? operator.namespace : 'tekton-pipelines'}"
    defaultsMap: ${lookup('', 'ConfigMap', home, 'config-defaults')}
    defaults: "${defaultsMap == null ? {} : defaultsMap.?data.orValue({})}"
    sizesKey: default-container-resource-requirements
    sizes: ${fromYAML(defaults[?sizesKey].orValue('{}')).orValue({})}
    features: ${lookup('', 'ConfigMap', home, 'feature-flags').?data.orValue({})}
    context:
      $if: features[?'set-security-context'].orValue('') == 'true'
      allowPrivilegeEscalation: false
      capabilities: {drop: [ALL]}
      runAsNonRoot: true
      seccompProfile: {type: RuntimeDefault}
      readOnlyRootFilesystem: "${features[?'set-security-context-read-only-root-filesystem'].orValue('') == 'true' ? optional.of(true) : optional.none()}"
    piped: ${object.kind == 'PipelineRun'}
    pipeline: "${!piped || has(spec.pipelineSpec) ? optional.of(object) : lookup('tekton.dev', 'Pipeline', object.metadata.namespace, spec.?pipelineRef.?name.orValue(''))}"
    # Each task, with its path in the object that names it.
    entries: >-
      ${!piped ? [{'own': spec, 'at': 'spec'}] : pipeline == null ? [] : ['tasks', 'finally'].map(key,
        spec.?pipelineSpec.or(pipeline.?spec)[?key].orValue([]).filter(t, has(t.name)).map(t,
          {'own': t, 'at': (has(spec.pipelineSpec) ? 'spec.pipelineSpec.' : 'spec.') + key + '[name="' + t.name + '"]'})).flatten()}
    tasks: >-
      ${entries.map(e, merge(e, has(e.own.taskSpec) ? {'holder': pipeline, 'at': e.at + '.taskSpec', 'task': e.own.taskSpec} :
        lookup('tekton.dev', 'Task', object.metadata.namespace, e.own.?taskRef.?name.orValue('')).optMap(t, {'holder': t, 'at': 'spec', 'task': t.?spec.orValue({})}).orValue({})))}
    common: ${spec.?taskRunTemplate.?podTemplate.or(spec.?podTemplate).orValue({})}
    coschedule: ${features.?coschedule.orValue('workspaces')}
    assistants: >-
      ${!piped || coschedule == 'disabled' ? 0 : coschedule != 'workspaces' ? 1 :
        size(spec.?workspaces.orValue([]).filter(w, has(w.persistentVolumeClaim) || has(w.volumeClaimTemplate)))}
    bounds: >-
      ${objects('', 'LimitRange', object.metadata.namespace).map(r, r.?spec.?limits.orValue([])).flatten().filter(l, l.?type.orValue('') == 'Container').first().orValue({})}

  notes:
  - when: pipeline == null || tasks.exists(t, !has(t.task))
    severity: undecided
    message: some pods of ${object.kind} ${name} come from a Pipeline or Task that is not among the inputs or rules
  - when: defaultsMap == null
    severity: assumption
    message: Tekton is assumed to have its default configuration; add the ConfigMaps config-defaults and feature-flags to the rules

  pods:
  - forEach: tasks.filter(t, has(t.task))
    name: "${name}${piped ? '-' + item.own.name : ''}-pod"
    count: {max: 1}
    variables:
      run: "${!piped ? spec : spec.?taskRunSpecs.orValue([]).filter(s, s.?pipelineTaskName == item.own.?name).first().orValue({})}"
      runAt: "${!piped ? 'spec' : 'spec.taskRunTemplate'}"
      # Each field comes whole from the last template that has it. Only volumes add up.
      layers: "${[fromYAML(defaults[?'default-pod-template'].orValue('{}')).orValue({}), common, run.?podTemplate.orValue({})]}"
      given: >-
        ${layers.map(l, l.map(key, key)).flatten().distinct().transformMapEntry(i, key, {key: key == 'volumes' ?
          merge(merge(layers[0], layers[1]), layers[2]).volumes : layers.filter(l, key in l).last().value()[key]})}
      sizeKey: "${object.apiVersion.endsWith('/v1beta1') ? 'resources' : 'computeResources'}"
      steps: >-
        ${item.task.?steps.orValue([]).transformList(i, s, {
          'name': 'step-' + s.?name.orValue('unnamed-' + string(i)), 'at': 'steps[' + string(i) + ']', 'step': true,
          'own': merge(merge(item.task.?stepTemplate.orValue({}), lookup('tekton.dev', 'StepAction', object.metadata.namespace, s.?ref.?name.orValue('')).?spec.orValue({})), s),
          'override': run.?stepSpecs.orValue([]).filter(o, o.?name == s.?name).first().orValue({})})}
      sidecars: >-
        ${item.task.?sidecars.orValue([]).transformList(i, s, {'name': 'sidecar' + s.?name.optMap(n, '-' + n).orValue(''), 'at': 'sidecars[' + string(i) + ']', 'step': false, 'own': s,
          'override': run.?sidecarSpecs.orValue([]).filter(o, o.?name == s.?name).first().orValue({})})}
      outlined: "${size(item.task.?stepTemplate[?sizeKey].orValue({})) > 0 ? steps.map(s, s.name) : []}"
      native: ${features[?'enable-kubernetes-sidecar'].orValue('') == 'true'}
      helpers:
      - {name: prepare, image: "${operator.flags[?'entrypoint-image'].orValue('ghcr.io/tektoncd/pipeline/entrypoint:v' + version)}"}
      - $if: (steps + sidecars).exists(c, has(c.own.script))
        name: place-scripts
        image: ${operator.flags[?'shell-image'].orValue('cgr.dev/chainguard/busybox')}
      - $if: steps.exists(c, cel.bind(dir, c.own.?workingDir.orValue(''), dir != '' && (!dir.startsWith('/') || dir.startsWith('/workspace/'))))
        name: working-dir-initializer
        image: ${operator.flags[?'workingdirinit-image'].orValue('ghcr.io/tektoncd/pipeline/workingdirinit:v' + version)}
      # The entry of the default sizes for each container: by its name, a prefix, or for all.
      sizeOf: >-
        ${(helpers + steps + sidecars).map(c, c.name).distinct().transformMapEntry(i, n, {n: n in sizes ? n :
          sizes.filter(key, key.startsWith('prefix-') && n.startsWith(key.substring(7) + '-')).sort().first().orValue(has(sizes.default) ? 'default' : n)})}
      # Tekton divides these requests among the steps: those of the whole task, and a LimitRange's default.
      shares: >-
        ${[run.?computeResources.?requests.or(run.?computeResources.?limits), bounds.?defaultRequest.or(bounds[?'default']).or(bounds.?max).or(bounds.?min)].map(amounts,
          amounts.orValue({}).transformMap(key, q, isQuantity(q), key == 'cpu' ? milli(q) / size(steps) : milli(q) / 1000 / size(steps) * 1000))}
    template:
    - metadata:
        labels: ${object.metadata.?labels}
        annotations: ${omit(object.metadata.?annotations.orValue({}), ['kubectl.kubernetes.io/last-applied-configuration'])}
      spec: >-
        ${pick(given, ['affinity', 'automountServiceAccountToken', 'hostNetwork', 'imagePullSecrets', 'nodeSelector', 'priorityClassName', 'runtimeClassName',
          'schedulerName', 'securityContext', 'tolerations', 'topologySpreadConstraints'])}
    - metadata: "${pick(run.?metadata.orValue({}), ['labels', 'annotations'])}"
    - metadata:
        labels: {app.kubernetes.io/managed-by: tekton-pipelines, tekton.dev/taskRun: "${name}"}
      spec:
        restartPolicy: Never
        serviceAccountName: ${run.?serviceAccountName.or(spec.?taskRunTemplate.?serviceAccountName)}
        volumes:
        - {name: tekton-internal-workspace, emptyDir: {}}
        - ${(item.task.?volumes.orValue([]) + given.?volumes.orValue([])).filter(v, has(v.hostPath))}
    containers:
    - forEach: helpers
      name: ${each.name}
      role: init
      add: {image: "${each.image}", securityContext: "${context}"}
      resources:
      - {object: "${defaultsMap}", path: 'data["${sizesKey}"]', encoding: yaml, inside: '["${sizeOf[each.name]}"]', note: for every run}
      settings: &byController
      - {field: securityContext, note: set-security-context in Tekton's ConfigMap feature-flags restricts it}
      - {field: image, note: a flag of Tekton's controller sets it}
      note: it is set by ${sizesKey} in ConfigMap config-defaults, which is not among the inputs
    - forEach: steps + sidecars
      name: ${each.name}
      role: "${!each.step && native ? 'sidecar' : 'regular'}"
      add: >-
        ${merge({'image': 'unknown.invalid/step'}, pick(each.own, ['image', 'imagePullPolicy', 'securityContext', 'ports', 'livenessProbe', 'readinessProbe', 'startupProbe']))}
      resources:
      # The defaults are only for a container that has no resources at all.
      - {when: "!(each.name in outlined) && !(sizeKey in each.override)", value: "${sizes[?sizeOf[each.name]]}"}
      - {when: each.name in outlined, value: "${item.task.stepTemplate[sizeKey]}"}
      - {when: "each.name in outlined && !has(run.computeResources)", <<: &own {object: "${item.holder}", path: "${item.at}.${each.at}.${sizeKey}"}}
      - {when: "!(each.name in outlined || each.step && has(run.computeResources))", <<: *own, merge: block}
      - value: ${each.override[?sizeKey]}
      - when: each.step && has(run.computeResources)
        merge: block
        value:
          requests: "${shares[0].transformMap(key, n, key == 'cpu' ? quantity(n) : binaryQuantity(n))}"
          limits: ${run.computeResources.?limits}
      - when: each.step
        value:
          requests: >-
            ${shares[1].transformMap(key, n, !resources.?requests[?key].hasValue(),
              cel.bind(least, math.greatest(n, milli(bounds.?min[?key].orValue(0))), key == 'cpu' ? quantity(least) : binaryQuantity(least)))}
      settings: [{object: "${item.holder}", under: "${item.at}.${each.at}", merge: key}]
      note: the run's computeResources are shared among its steps
    settings:
    - {when: "!piped || !has(run.podTemplate)", fields: &placed [tolerations, nodeSelector, affinity, securityContext, imagePullSecrets], under: "${runAt}.podTemplate"}
    - {when: piped && has(run.podTemplate), fields: *placed, under: "spec.taskRunSpecs[${spec.taskRunSpecs.transformList(i, s, s == run, i)[0]}].podTemplate"}
    - {fields: [labels, annotations], under: metadata}
    approximate:
    - >-
      ${helpers.map(h, 'spec.initContainers[' + h.name + '].image') +
        steps.map(c, ['args', 'command', 'env', 'volumeMounts'].map(field, 'spec.containers[name="' + c.name + '"].' + field)).flatten()}
    - "${assistants > 0 ? ['spec.affinity.podAffinity', 'spec.affinity.podAntiAffinity'] : []}"
    unknown:
    - >-
      ${(steps + sidecars).filter(c, c.own.?image.orValue('$(').contains('$('))
        .map(c, 'spec.' + (!c.step && native ? 'initContainers' : 'containers') + '[name="' + c.name + '"].image')}

  # This pod keeps the tasks that share a volume on one node.
  - name: ${name}-affinity-assistant
    when: assistants > 0
    via: StatefulSet
    workload: &assistant
      metadata:
        labels: >-
          ${merge(object.metadata.?labels.orValue({}),
            {'tekton.dev/pipelineRun': name, 'app.kubernetes.io/component': 'affinity-assistant', 'app.kubernetes.io/instance': 'affinity-assistant'})}
    count: {max: "${assistants}"}
    variables:
      inherited: [imagePullSecrets, nodeSelector, priorityClassName, securityContext, tolerations]
      fallback: ${fromYAML(defaults[?'default-affinity-assistant-pod-template'].orValue('{}')).orValue({})}
    template:
    - *assistant
    - spec: ${pick(fallback, inherited.filter(key, !(key in common)))}
    - spec: ${pick(common, inherited + ['affinity'])}
    - spec: {serviceAccountName: "${fallback.?serviceAccountName.or(spec.?taskRunTemplate.?serviceAccountName)}"}
    containers:
    - name: affinity-assistant
      add: {image: "${operator.flags[?'nop-image'].orValue('ghcr.io/tektoncd/pipeline/nop:v' + version)}", securityContext: "${context}"}
      resources:
      - value: {requests: &fixed {cpu: 50m, memory: 100Mi}, limits: *fixed}
      settings: *byController
      note: Tekton has no setting for it
    settings:
    - {fields: *placed, under: spec.taskRunTemplate.podTemplate}
    - {field: labels, under: metadata}
    approximate: [metadata.name, 'metadata.labels["app.kubernetes.io/instance"]', spec.affinity.podAntiAffinity, "spec.containers[affinity-assistant].image"]
