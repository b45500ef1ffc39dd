apiVersion: podtailor.dev/v1alpha1
kind: PodProducer
metadata:
  name: argo-workflows
spec:
  title: Argo Workflows
  owners:
  - {group: argoproj.io, kind: Workflow}
  - {group: argoproj.io, kind: CronWorkflow}
  evidence:
    repository: github.com/argoproj/argo-workflows
    files:
    - workflow/controller/workflowpod.go
    - workflow/controller/workflowpod_layout.go
    read: [4.1.2]
    confirmed: [4.1.2]
    limits:
    - Each template counts as at most one pod, whether or not a step calls it. A templateRef is followed one level deep.
    - Parameters are not substituted, and a podSpecPatch that holds one is undecided, as is initlessPod. The order that a patch gives the containers is not predicted.
    - Mounts are left out, as are the pods of agents and of artifact collection.
  version:
    assume: 4.1.2
  operator:
    images: [argoproj/workflow-controller]
    labels: [{app: workflow-controller}]
  reads:
    kinds: [{group: argoproj.io, kind: WorkflowTemplate}, {group: argoproj.io, kind: ClusterWorkflowTemplate}]
    flags: [configmap, executor-image]
    configMaps: [workflow-controller-configmap]

  variables:
    name: ${object.metadata.name}
    cron: ${object.kind == 'CronWorkflow'}
    at: "${cron ? 'spec.workflowSpec' : 'spec'}"
    own: "${(cron ? object.?spec.?workflowSpec : object.?spec).orValue({})}"
    configMap: ${lookup('', 'ConfigMap', operator.namespace, operator.flags[?'configmap'].orValue('workflow-controller-configmap'))}
    data: "${configMap == null ? {} : configMap.?data.orValue({})}"
    # The ConfigMap holds one document under config, or one for each key.
    nested: ${has(data.config)}
    config: >-
      ${nested ? fromYAML(data.config).orValue({}) :
        pick(data, ['executor', 'mainContainer', 'workflowDefaults', 'initlessPod']).transformMap(key, text, fromYAML(text).orValue({}))}
    refs:
    - ${own.?workflowTemplateRef}
    - >-
      ${spec.?templates.orValue([]).map(t, t.?steps.orValue([]).flatten() + t.?dag.?tasks.orValue([])).flatten()
        .filter(step, has(step.templateRef)).map(step, pick(step.templateRef, ['name', 'template', 'clusterScope'])).distinct()}
    base: >-
      ${own.?workflowTemplateRef.optFlatMap(r, r.?clusterScope.orValue(false) ? lookup('argoproj.io', 'ClusterWorkflowTemplate', '', r.?name.orValue('')) :
        lookup('argoproj.io', 'WorkflowTemplate', object.metadata.namespace, r.?name.orValue('')))}
    spec: "${merge(merge(config.?workflowDefaults.?spec.orValue({}), base == null ? {} : base.?spec.orValue({})), own)}"
    referred: >-
      ${refs.map(r, merge(r, {?'object': r.?clusterScope.orValue(false) ? lookup('argoproj.io', 'ClusterWorkflowTemplate', '', r.?name.orValue('')) :
        lookup('argoproj.io', 'WorkflowTemplate', object.metadata.namespace, r.?name.orValue(''))}))}
    # Each template, with the object that holds it and its path there.
    named:
    - "${own.?templates.orValue([]).filter(t, has(t.name)).map(t, {'own': t, 'holder': object, 'at': at + '.templates[name=\"' + t.name + '\"]'})}"
    - >-
      ${referred.filter(r, has(r.object)).map(r, r.object.?spec.?templates.orValue([]).filter(t, has(t.name) && r.?template.orValue(t.name) == t.name)
        .map(t, {'own': t, 'holder': r.object, 'at': 'spec.templates[name="' + t.name + '"]', 'called': has(r.template)})).flatten()}
    # Each step or task, with the template that lists it.
    calls: >-
      ${named.map(t, t.own.?steps.orValue([]).transformList(i, group, group.transformList(j, step,
          {'by': t, 'step': step, 'at': '.steps[' + string(i) + '][' + string(j) + ']'})).flatten() +
        t.own.?dag.?tasks.orValue([]).transformList(i, step, {'by': t, 'step': step, 'at': '.dag.tasks[' + string(i) + ']'})).flatten()}
    # A template takes the placement that it lacks from its caller, so it is listed once for each placement.
    placement: [affinity, nodeSelector, tolerations]
    templates:
    - >-
      ${named.map(t, cel.bind(all, calls.filter(c, c.step.?template.or(c.step.?templateRef.?template).orValue('') == t.own.name).map(c, pick(c.by.own, placement)).distinct(),
        size(all) == 0 ? [t] : all.transformList(i, from, merge(t, {'inherited': from, 'suffix': i == 0 ? '' : '-' + string(i + 1)})))).flatten()}
    - >-
      ${calls.filter(c, has(c.step.inline)).map(c, {'own': merge(c.step.inline, {'name': c.by.own.name + '-' + c.step.?name.orValue('')}),
        'holder': c.by.holder, 'at': c.by.at + c.at + '.inline', 'inherited': pick(c.by.own, placement), 'inline': true})}
    unfollowed: >-
      ${referred.filter(r, !has(r.object)).map(r, r.?name.orValue('')) +
        templates.filter(t, t.?called.or(t.?inline).orValue(false) && (has(t.own.steps) || has(t.own.dag))).map(t, t.holder.metadata.name)}

  notes:
  - when: size(unfollowed) > 0
    severity: undecided
    message: some pods of ${object.kind} ${name} come from the workflow template ${unfollowed[0]}, which is not among the inputs or rules, or calls further ones
  - when: config.?initlessPod.?enabled.orValue(false)
    severity: undecided
    message: the controller has initlessPod on, which podtailor does not follow
  - when: configMap == null
    severity: assumption
    message: Argo Workflows is assumed to give its executor no resources or security context; add its ConfigMap to the rules

  pods:
  - forEach: templates.filter(t, ['container', 'script', 'containerSet', 'resource'].exists(kind, kind in t.own))
    name: "${name}-${item.?called.orValue(false) ? item.holder.metadata.name + '-' : ''}${item.own.name.lowerAscii().replace('_', '-')}${item.?suffix.orValue('')}"
    count: {max: 1}
    variables:
      filled: ${merge(omit(spec.?templateDefaults.orValue({}), ['container', 'script'].filter(kind, !(kind in item.own))), item.own)}
      step: ${merge(omit(item.?inherited.orValue({}), placement.filter(key, key in filled)), filled)}
      patches: ${[spec.?podSpecPatch.orValue(''), step.?podSpecPatch.orValue('')].filter(text, text != '')}
      patched: ${patches.filter(text, !text.contains('{{')).map(text, fromYAML(text).orValue({}))}
      # The workflow's own patch is the setting, unless another would be lost or would win, or its pods differ in their containers.
      shared: >-
        ${patches == [own.?podSpecPatch.orValue('')].filter(text, text != '' && !text.contains('{{')) &&
          !templates.exists(t, has(t.own.resource))}
      patchable: ${shared || step.?podSpecPatch == item.own.?podSpecPatch && size(patched) == size(patches)}
      patchHolder: "${shared ? object : item.holder}"
      patchAt: "${shared ? at : item.at}.podSpecPatch"
      # The user's containers, each with its path in the template.
      members:
      - "${['container', 'script'].filter(kind, kind in step).map(kind, {'name': 'main', 'own': step[kind], 'at': kind, 'main': true})}"
      - >-
        ${[['containerSet.containers', step.?containerSet.?containers], ['sidecars', step.?sidecars], ['initContainers', step.?initContainers]].map(pair,
          pair[1].orValue([]).filter(c, has(c.name)).map(c, {'name': c.name, 'own': c, 'at': pair[0] + '[name="' + c.name + '"]',
            'main': pair[0].startsWith('containerSet'), 'init': pair[0] == 'initContainers'})).flatten()}
      executors:
      - {name: init, role: init, list: initContainers}
      - {name: "${has(step.resource) ? 'main' : 'wait'}", role: regular, list: containers}
      minimal:
        allowPrivilegeEscalation: false
        capabilities: {drop: [ALL]}
        privileged: false
        runAsNonRoot: true
        runAsUser: 8737
        seccompProfile: {type: RuntimeDefault}
      mounted: ${members.map(m, m.own.?volumeMounts.orValue([])).flatten().map(m, m.?name.orValue(''))}
    template:
    - metadata:
        labels: {workflows.argoproj.io/workflow: "${regex.replace(name, '^(.{58}).*(.{5})$', '\\\\1\\\\2')}", workflows.argoproj.io/completed: "false"}
      spec:
        restartPolicy: Never
        priorityClassName: ${step.?priorityClassName.or(spec.?podPriorityClassName)}
        resources: ${step.?podResources.or(spec.?podResources)}
        nodeSelector: ${step.?nodeSelector.or(spec.?nodeSelector).optMap(all, all.transformMap(key, value, !string(value).contains('{{'), value))}
        volumes:
        - {name: var-run-argo, emptyDir: {}}
        - >-
          ${(spec.?volumes.orValue([]) + step.?volumes.orValue([])).filter(v, v.?name.orValue('') in mounted && has(v.hostPath))}
    - spec: >-
        ${[['affinity', 'automountServiceAccountToken', 'resourceClaims', 'schedulerName', 'securityContext', 'serviceAccountName', 'tolerations']].map(keys,
          merge(omit(pick(spec, keys + ['hostNetwork', 'imagePullSecrets']), keys.filter(key, key in step)), pick(step, keys)))[0]
          .transformMap(key, value, type(value) != string || !value.contains('{{'), value)}
    - >-
      ${[spec.?podMetadata.orValue({}), step.?metadata.orValue({})].map(m, {'metadata': pick(m, ['labels', 'annotations'])
        .transformMap(part, entries, entries.transformMap(key, value, string(value).contains('{{') ? 'unknown' : value))})}
    containers:
    - forEach: executors
      name: ${each.name}
      role: ${each.role}
      add:
        image: ${operator.flags[?'executor-image'].or(config.?executor.?image).orValue('quay.io/argoproj/argoexec:v' + version)}
        securityContext: >-
          ${optional.ofNonZeroValue(merge(each.name == 'main' ? config.?mainContainer.?securityContext.orValue({}) : {},
            config.?executor.?securityContext.orValue(has(step.resource) ? merge(minimal, each.name == 'main' ? {'readOnlyRootFilesystem': true} : {}) : {})))}
      resources:
      - {when: "each.name == 'main'", value: "${config.?mainContainer.?resources}"}
      - object: ${configMap}
        path: "data.${nested ? 'config' : 'executor'}"
        encoding: yaml
        inside: "${nested ? 'executor.' : ''}resources"
        note: for every workflow
      - &byPatch
        value: >-
          ${cel.bind(all, patched.map(p, p.?initContainers.orValue([]) + p.?containers.orValue([])).flatten().filter(c, c.?name.orValue('') == each.name),
            merge(all.first().?resources.orValue({}), all.last().?resources.orValue({})))}
      - {<<: &inPatch {when: patchable, object: "${patchHolder}", path: "${patchAt}", encoding: yaml}, inside: "${each.list}[${each.name}].resources"}
      settings:
      - {<<: *inPatch, field: securityContext, merge: key, inside: "${each.list}[${each.name}].securityContext"}
      - field: securityContext
        object: ${configMap}
        path: "data.${nested ? 'config' : 'executor'}"
        encoding: yaml
        inside: "${nested ? 'executor.' : ''}securityContext"
        note: for every workflow
      - when: "!('executor-image' in operator.flags)"
        field: image
        object: ${configMap}
        path: "data.${nested ? 'config' : 'executor'}"
        encoding: yaml
        inside: "${nested ? 'executor.' : ''}image"
        note: for every workflow
      - {field: image, note: "the controller's flag --executor-image sets it"}
      note: it is set under executor in the controller's ConfigMap, which is not among the inputs
    - forEach: members
      name: ${each.name}
      role: "${each.?init.orValue(false) ? 'init' : 'regular'}"
      add: >-
        ${pick(merge(each.main ? config.?mainContainer.orValue({}) : {}, each.own),
          ['image', 'imagePullPolicy', 'securityContext', 'ports', 'livenessProbe', 'readinessProbe', 'startupProbe'])}
      resources:
      - {when: each.main, value: "${config.?mainContainer.?resources}"}
      - value: ${each.own.?resources}
        when: spec.?templateDefaults[?each.at].?resources.hasValue()
      - {object: "${item.holder}", path: "${item.at}.${each.at}.resources"}
      - *byPatch
      settings: [{object: "${item.holder}", under: "${item.at}.${each.at}", merge: key}]
    patch: ["${patched.map(p, {'spec': p})}"]
    settings:
    - {fields: [tolerations, nodeSelector, affinity, securityContext], object: "${item.holder}", under: "${item.at}"}
    - {fields: [labels, annotations], object: "${item.holder}", under: "${item.at}.metadata"}
    - {field: imagePullSecrets, under: "${at}"}
    approximate:
    - >-
      ${(members + executors).map(m, ['args', 'command', 'env', 'volumeMounts'].map(field,
        'spec.' + (m.?init.orValue(m.?role.orValue('') == 'init') ? 'initContainers' : 'containers') + '[name="' + m.name + '"].' + field)).flatten()}
    unknown:
    - >-
      ${members.filter(m, m.own.?image.orValue('').contains('{{')).map(m, 'spec.' + (m.?init.orValue(false) ? 'initContainers' : 'containers') + '[name="' + m.name + '"].image')}
    notes:
    - when: patches.exists(text, text.trim().startsWith('{') && !text.contains('{{') && !fromJSON(text).hasValue())
      severity: error
      message: Argo Workflows fails template ${item.own.name}, because a podSpecPatch that starts with a brace must be JSON
    - when: size(patched) < size(patches)
      severity: undecided
      message: the podSpecPatch of template ${item.own.name} holds a parameter, which podtailor does not substitute
