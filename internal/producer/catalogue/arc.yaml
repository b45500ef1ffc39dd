apiVersion: podtailor.dev/v1alpha1
kind: PodProducer
metadata:
  name: arc
spec:
  title: the ARC controller
  owners:
  - {group: actions.github.com, kind: AutoscalingRunnerSet}
  evidence:
    repository: github.com/actions/actions-runner-controller
    files:
    - controllers/actions.github.com/resourcebuilder.go
    - controllers/actions.github.com/autoscalingrunnerset_controller.go
    read: [0.4.0, 0.7.0, 0.14.2]
    confirmed: [0.7.0, 0.14.2]
    limits:
    - The job pod of the kubernetes container mode is confirmed with runner-container-hooks 0.7.0 and 0.8.1. Its image, its services and the Jobs of container steps are defined in workflow files.
  version:
    assume: 0.14.2
    oldest: 0.4.0
    from: ["${chartVersion}"]
  operator:
    images: [gha-runner-scale-set-controller]
    labels:
    - {app.kubernetes.io/part-of: gha-rs-controller}
    - {app.kubernetes.io/part-of: gha-runner-scale-set-controller}
    container: manager
    when: operator.flags[?'watch-single-namespace'].orValue('') in ['', object.metadata.namespace]
  reads:
    flags: [watch-single-namespace, listener-metrics-addr, auto-scaler-image-pull-secrets, exclude-label-propagation-prefix]
    env: [CONTROLLER_MANAGER_CONTAINER_IMAGE]
  types:
  - {path: spec.template, type: PodTemplateSpec}
  - {path: spec.listenerTemplate, type: PodTemplateSpec}
  - {path: spec.minRunners, type: Integer}
  - {path: spec.maxRunners, type: Integer}
  - {path: spec.githubConfigUrl, type: Text}

  variables:
    name: ${object.metadata.name}
    chartVersion: ${object.metadata.?labels[?'app.kubernetes.io/version'].orValue('')}
    # With only the scale set's chart, its RoleBinding tells where the controller runs.
    accounts: >-
      ${objects('rbac.authorization.k8s.io', 'RoleBinding', object.metadata.namespace)
        .filter(b, b.metadata.name == object.metadata.?annotations[?'actions.github.com/cleanup-manager-role-binding'].orValue(''))
        .map(b, b.?subjects.orValue([])).flatten().filter(s, has(s.namespace) && has(s.name))}
    home: "${operator.found ? operator.namespace : size(accounts) > 0 ? accounts[0].namespace : 'arc-systems'}"
    account: "${operator.found || size(accounts) == 0 ? '' : home + '/' + accounts[0].name}"
    urlPath: >-
      ${object.?spec.?githubConfigUrl.orValue('').split('/').transformList(i, part, i > 2 && part != '', part)
        .map(part, size(part) > 63 ? part.substring(0, 58) + '-trim' : regex.replace(part, '^[-_.]+|[-_.]+$', ''))}
    enterprise: ${size(urlPath) == 2 && urlPath[0].lowerAscii() == 'enterprises'}
    ownLabels:
      app.kubernetes.io/part-of: gha-runner-scale-set
      app.kubernetes.io/version: ${chartVersion}
      actions.github.com/scale-set-name: ${name}
      actions.github.com/scale-set-namespace: ${object.metadata.namespace}
      actions.github.com/enterprise: "${enterprise ? urlPath[?1] : optional.none()}"
      actions.github.com/organization: "${enterprise ? optional.none() : urlPath[?0]}"
      actions.github.com/repository: "${enterprise ? optional.none() : urlPath[?1]}"
    excluded: >-
      ${operator.args.filter(a, a.startsWith('--exclude-label-propagation-prefix=')).map(a, a.split('=', 2)[1])}
    labels: >-
      ${merge(version.atLeast('0.9.2') ? object.metadata.?labels.orValue({}) : {}, ownLabels)
        .transformMap(key, value, !excluded.exists(prefix, key.startsWith(prefix)), value)}
    runnerSpec: ${object.?spec.?template.?spec.orValue({})}
    runner: ${runnerSpec.?containers.orValue([]).filter(c, c.?name.orValue('') == 'runner').first().orValue({})}
    hook: >-
      ${{'script': 'ACTIONS_RUNNER_CONTAINER_HOOKS', 'template': 'ACTIONS_RUNNER_CONTAINER_HOOK_TEMPLATE', 'scheduled': 'ACTIONS_RUNNER_USE_KUBE_SCHEDULER',
         'image': 'ACTIONS_RUNNER_IMAGE'}
        .transformMap(key, variable, runner.?env.orValue([]).filter(e, e.?name.orValue('') == variable).last().?value.orValue(''))}

  notes:
  - when: >-
      version.atLeast('0.5.0') && chartVersion != '' && chartVersion != version && chartVersion.matches('^[0-9]+[.][0-9]+[.][0-9]+$') &&
      !(version.atLeast('0.12.0') && chartVersion.split('.').slice(0, 2) == version.split('.').slice(0, 2))
    severity: "${operator.tag == version ? 'error' : 'warning'}"
    message: the ARC controller ${version} deletes a scale set of version ${chartVersion}
    hint: install the same version of both charts
    path: metadata.labels["app.kubernetes.io/version"]
  - when: version.atLeast('0.5.0') && operator.tag == version && !chartVersion.matches('^[0-9]+([.][0-9]+|$)')
    severity: error
    message: the ARC controller ${version} deletes a scale set whose label app.kubernetes.io/version is not its version
    hint: set that label to ${version}
    path: metadata.labels["app.kubernetes.io/version"]

  pods:
  - name: ${name}-listener
    user: ${account}
    variables:
      given: "${version.atLeast('0.6.0') ? object.?spec.?listenerTemplate.orValue({}) : {}}"
      givenSpec: ${given.?spec.orValue({})}
      # The template always calls the container listener, whatever its name in the pod.
      container: "${version.atLeast('0.8.0') ? 'listener' : 'autoscaler'}"
      entries: ${givenSpec.?containers.orValue([]).filter(c, c.?name.orValue('') == 'listener')}
      # Once the controller has appended another container, it merges into a stale copy of the listener.
      blocked: ${size(others) > 0 && givenSpec.containers[0].?name.orValue('') != 'listener'}
      own: "${blocked ? {} : entries[?0].orValue({})}"
      others: ${givenSpec.?containers.orValue([]).filter(c, c.?name.orValue('') != 'listener')}
      podName: ${name}-754b578d-listener
      configFile: ${version.atLeast('0.7.0')}
      metricsPort: ${operator.flags[?'listener-metrics-addr'].orValue('0').split(':')[?1]}
      pullSecrets: >-
        ${operator.args.filter(a, a.startsWith('--auto-scaler-image-pull-secrets=')).map(a, a.split('=', 2)[1].split(',')).flatten().map(s, {'name': s})}
      noSetting: ARC ${version} has no setting for the listener; 0.6.0 adds listenerTemplate
    template:
    - metadata:
        labels: ${given.?metadata.?labels}
        annotations: ${given.?metadata.?annotations}
    - metadata:
        labels: ${object.?spec.?autoscalingListener.?labels}
    - metadata:
        name: ${podName}
        namespace: ${home}
        labels: ${labels}
        ownerReferences: [{kind: AutoscalingListener, name: "${podName}"}]
      spec:
        serviceAccountName: ${podName}
        imagePullSecrets: "${size(pullSecrets) > 0 && !has(givenSpec.imagePullSecrets) ? optional.of(pullSecrets) : optional.none()}"
        restartPolicy: Never
        terminationGracePeriodSeconds: "${version.atLeast('0.8.2') && !object.?spec.?listenerTemplate.hasValue() ? optional.of(60) : optional.none()}"
        nodeSelector:
          $if: version.atLeast('0.14.0') && !has(givenSpec.nodeSelector)
          kubernetes.io/os: linux
        volumes:
        - $if: configFile
          name: listener-config
          secret: {secretName: "${podName}-config"}
        - ${givenSpec.?volumes}
        containers: ${others}
    - metadata:
        labels:
          app.kubernetes.io/component: runner-scale-set-listener
          runner-spec-hash: "${version.atLeast('0.9.0') ? optional.none() : optional.of('5d8f7c6b9')}"
      spec: >-
        ${omit(givenSpec, ['containers', 'volumes', 'resources', 'serviceAccountName', 'serviceAccount', 'automountServiceAccountToken'])}
    containers:
    - name: ${container}
      when: "!others.exists(c, c.?name.orValue('') == container)"
      position: first
      add: >-
        ${merge({
          'image': operator.env[?'CONTROLLER_MANAGER_CONTAINER_IMAGE'].orValue('ghcr.io/actions/gha-runner-scale-set-controller:' + version),
          'command': [version.atLeast('0.8.0') ? '/ghalistener' : '/github-runnerscaleset-listener']
        }, omit(own, ['name', 'env', 'ports', 'volumeMounts']))}
      append:
        env:
        - {$if: configFile, name: LISTENER_CONFIG_PATH, value: /etc/gha-listener/config.json}
        - ${own.?env}
        ports:
        - {$if: metricsPort != null, name: metrics, protocol: TCP, containerPort: "${int(metricsPort)}"}
        - ${own.?ports}
        volumeMounts:
        - {$if: configFile, name: listener-config, mountPath: /etc/gha-listener, readOnly: true}
        - ${own.?volumeMounts}
      resources:
      - when: version.atLeast('0.6.0')
        path: spec.listenerTemplate.spec.containers[listener].resources
        prepare:
          spec.listenerTemplate.spec.containers: "${blocked ? optional.of([entries[?0].orValue({'name': 'listener'})] + others) : optional.none()}"
        note: "${blocked ? 'listener must come first in that list' : ''}"
      note: ${noSetting}
      settings:
      - {when: "!version.atLeast('0.6.0')", note: "${noSetting}"}
      - {when: "!blocked", under: "spec.listenerTemplate.spec.containers[listener]"}
    - forEach: others.filter(c, has(c.name))
      name: ${each.name}
      resources:
      - path: spec.listenerTemplate.spec.containers[name="${each.name}"].resources
      settings: [{under: 'spec.listenerTemplate.spec.containers[name="${each.name}"]'}]
    - forEach: givenSpec.?initContainers.orValue([]).filter(c, has(c.name))
      name: ${each.name}
      resources:
      - path: spec.listenerTemplate.spec.initContainers[name="${each.name}"].resources
      settings: [{under: 'spec.listenerTemplate.spec.initContainers[name="${each.name}"]'}]
    settings:
    - when: "!version.atLeast('0.6.0')"
      fields: &podFields [tolerations, nodeSelector, affinity, securityContext, imagePullSecrets]
      note: ${noSetting}
    - under: spec.listenerTemplate.spec
      fields: *podFields
      requires: # the CRD requires a list of containers
        spec.listenerTemplate.spec.containers[listener].name: "${has(givenSpec.containers) ? optional.none() : optional.of('listener')}"
    - when: version.atLeast('0.6.0')
      fields: [labels, annotations]
      under: spec.listenerTemplate.metadata
    approximate:
    - metadata.name
    - metadata.labels.runner-spec-hash
    - spec.serviceAccountName
    - spec.containers[${container}].env
    notes:
    - when: "!operator.found && size(accounts) == 0"
      severity: assumption
      message: the ARC controller is assumed to run in namespace arc-systems, where it puts the listener; add its Deployment to the rules
    - when: "!version.atLeast('0.6.0') && object.?spec.?listenerTemplate.hasValue()"
      severity: warning
      message: ARC ${version} ignores listenerTemplate, which 0.6.0 adds
      path: spec.listenerTemplate
    - when: blocked && size(entries) > 0 && size(entries[0]) > 1
      severity: warning
      message: ARC ignores the listener entry of listenerTemplate, because another container stands before it
      hint: move it to the top of the list
      path: spec.listenerTemplate.spec.containers[listener]
      containers: ["${container}"]
    - when: others.exists(c, c.?name.orValue('') == 'autoscaler')
      severity: "${container == 'autoscaler' ? 'error' : 'warning'}"
      message: listenerTemplate names a container autoscaler, which ARC adds beside the listener instead of merging
      hint: name it listener
      path: spec.listenerTemplate.spec.containers[autoscaler]
      containers: [autoscaler]

  - name: ${name}-runner
    from: spec.template
    user: ${account}
    count:
      min: ${object.?spec.?minRunners}
      max: ${object.?spec.?maxRunners}
    template:
    - metadata:
        labels: "${merge(labels, {'app.kubernetes.io/component': 'runner'})}"
        ownerReferences: [{kind: EphemeralRunner, name: "${name}-runner"}]
        annotations:
          actions.github.com/runner-group-name: ${object.?spec.?runnerGroup.orValue('Default')}
          actions.github.com/runner-scale-set-name: "${version.atLeast('0.9.0') ? object.?spec.?runnerScaleSetName.or(optional.of(name)) : optional.none()}"
          actions.github.com/patch-id: "${version.atLeast('0.9.0') ? optional.of('0') : optional.none()}"
    - metadata: ${object.?spec.?ephemeralRunnerSetMetadata}
    - metadata: ${object.?spec.?ephemeralRunnerMetadata}
    - metadata: ${pick(object.?spec.?template.?metadata.orValue({}), ['labels', 'annotations'])}
    - metadata:
        labels: {actions-ephemeral-runner: "True", pod-template-hash: 5d8f7c6b9}
    containers:
    - name: runner
      append:
        env:
        - name: ACTIONS_RUNNER_INPUT_JITCONFIG
          valueFrom:
            secretKeyRef: {name: "${name}-runner", key: jitToken}
        - {name: GITHUB_ACTIONS_RUNNER_EXTRA_USER_AGENT, value: "actions-runner-controller/${version}"}
        - {$if: "version.atLeast('0.14.0')", name: ACTIONS_RUNNER_RETURN_VERSION_DEPRECATED_EXIT_CODE, value: "1"}
    # The CRD of an older version does not have the field, so the server prunes it.
    drop: ["${version.atLeast('0.11.0') ? optional.none() : optional.of('spec.resources')}"]
    approximate:
    - metadata.annotations["actions.github.com/patch-id"]
    - metadata.labels.pod-template-hash
    - spec.containers[runner].env
    notes:
    - when: "!version.atLeast('0.11.0') && object.?spec.?template.?spec.?resources.hasValue()"
      severity: warning
      message: ARC ${version} drops pod-level resources, which its CRD accepts from 0.11.0
      path: spec.template.spec.resources
    - when: >-
        pod.?spec.?containers.orValue([]).exists(c, c.?name.orValue('') == 'dind') &&
        version.atLeast('0.7.0') && kubeVersion.atLeast('1.29')
      severity: warning
      message: dind is a regular container, so it may start after the runner, and a job may find no Docker daemon
      hint: >-
        ${version.atLeast('0.12.0') ? 'make' : 'upgrade the charts to 0.12.0, or leave containerMode unset and make'}
        dind a sidecar: an init container with restartPolicy Always
      path: spec.template.spec.containers[dind]
      containers: [dind]

  # In the kubernetes container mode, each runner starts this pod for its job.
  - name: ${name}-runner-workflow
    when: hook.script != ''
    user: ${object.metadata.namespace}/${runnerSpec.?serviceAccountName.orValue('default')}
    count:
      max: ${object.?spec.?maxRunners}
    variables:
      # The file that the variable names is a key of a ConfigMap that the runner mounts.
      mount: ${runner.?volumeMounts.orValue([]).filter(m, has(m.mountPath) && hook.template.startsWith(m.mountPath)).sortBy(m, size(m.mountPath)).last().orValue({})}
      volume: ${runnerSpec.?volumes.orValue([]).filter(v, v.?name == mount.?name).first().?configMap.orValue({})}
      file: ${mount.?subPath.orValue(regex.replace(hook.template, '.*/', ''))}
      key: ${volume.?items.orValue([]).filter(i, i.?path.orValue('') == file).first().?key.orValue(file)}
      configMap: ${lookup('', 'ConfigMap', object.metadata.namespace, volume.?name.orValue(''))}
      found: ${configMap != null && configMap.?data[?key].hasValue()}
      given: "${found ? fromYAML(configMap.data[key]).orValue({}) : {}}"
      givenContainers: ${given.?spec.?containers.orValue([]).filter(c, has(c.name))}
      copies: ${hook.script.contains('novolume')}
      # The hook binds the pod to its runner's node, or asks the scheduler for that node. The runner's placement stands in for it.
      borrowed: "${pick(runnerSpec, copies ? [] : hook.scheduled == 'true' ? ['nodeSelector'] : ['nodeSelector', 'tolerations'])}"
      cure: >-
        only a hook template sets it: mount a ConfigMap with a pod template whose container is named $job in the runner, and name the file in
        ACTIONS_RUNNER_CONTAINER_HOOK_TEMPLATE
    template:
    - metadata:
        name: ${name}-runner-workflow
        labels: {runner-pod: "${name}-runner"}
      spec:
        restartPolicy: Never
        securityContext: {$if: "copies && !given.?spec.?securityContext.hasValue()", fsGroup: 1001}
        volumes:
        - {$if: "!copies", name: work, persistentVolumeClaim: {claimName: "${name}-runner-work"}}
        - "${copies ? ['externals', 'github', 'work'].map(n, {'name': dyn(n), 'emptyDir': dyn({})}) : []}"
    - spec: ${borrowed}
    - metadata: ${pick(given.?metadata.orValue({}), ['labels', 'annotations'])}
      spec: ${omit(given.?spec.orValue({}), ['containers'])}
    containers:
    - name: fs-init
      when: copies && !given.?spec.?initContainers.hasValue()
      role: init
      add:
        image: ${optional.ofNonZeroValue(hook.image).orValue('ghcr.io/actions/actions-runner:latest')}
        securityContext: {runAsUser: 1001, runAsGroup: 1001}
      note: the hook has no setting for this container
    - name: job
      add: "${merge(omit(givenContainers.filter(c, c.name == '$job').first().orValue({}), ['name']), {'image': 'unknown.invalid/job'})}"
      resources:
      - when: found
        object: ${configMap}
        path: data["${key}"]
        encoding: yaml
        inside: spec.containers[name="$job"].resources
      settings:
      - {<<: &inTemplate {when: found, object: "${configMap}", path: 'data["${key}"]', encoding: yaml}, field: securityContext, inside: 'spec.containers[name="$job"].securityContext'}
      - {field: securityContext, note: "${cure}"}
      note: ${cure}
    - forEach: givenContainers.filter(c, !c.name.startsWith('$'))
      name: ${each.name}
      add: ${each}
      resources:
      - {when: found, object: "${configMap}", path: 'data["${key}"]', encoding: yaml, inside: 'spec.containers[name="${each.name}"].resources'}
      settings:
      - {<<: *inTemplate, field: securityContext, inside: 'spec.containers[name="${each.name}"].securityContext'}
      - {<<: *inTemplate, field: image, inside: 'spec.containers[name="${each.name}"].image'}
    settings:
    - {<<: *inTemplate, field: securityContext, inside: spec.securityContext}
    - {<<: *inTemplate, field: tolerations, inside: spec.tolerations}
    - {field: securityContext, note: "${cure}"}
    approximate:
    - metadata.name
    - spec.containers[job].env
    - spec.containers[job].command
    - ${borrowed.map(field, 'spec.' + field).sort()}
    - "${hook.scheduled == 'true' && !copies && !given.?spec.?affinity.hasValue() ? ['spec.affinity'] : []}"
    unknown: ["spec.containers[job].image"]
    notes:
    - when: hook.template != '' && !found
      severity: undecided
      message: the pods of jobs follow the hook template ${hook.template}, whose ConfigMap is not among the inputs or rules
      hint: add it
    - severity: assumption
      message: jobs on the runners of ${name} are assumed to have a container, and no services; workflow files define them
