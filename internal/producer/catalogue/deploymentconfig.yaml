apiVersion: podtailor.dev/v1alpha1
kind: PodProducer
metadata:
  name: deploymentconfig
spec:
  title: OpenShift
  owners:
  - {group: apps.openshift.io, kind: DeploymentConfig}
  evidence:
    repository: github.com/openshift/openshift-controller-manager
    files:
    - pkg/apps/deployer/deployer_controller.go
    read: [26d20feae]
    confirmed: [26d20feae]
    limits:
    - The pods of lifecycle hooks are not predicted. An image that a trigger fills in is unknown.
  types:
  - {path: spec.template, type: PodTemplateSpec}
  - {path: spec.replicas, type: Integer}
  - {path: spec.triggers, type: List}
  - {path: spec.strategy.resources, type: ResourceRequirements}

  variables:
    name: ${object.metadata.name}
    spec: ${object.?spec.orValue({})}
    strategy: ${spec.?strategy.orValue({})}
    given: ${spec.?template.?spec.orValue({})}
    named: ${spec.?triggers.orValue([]).map(t, t.?imageChangeParams.?containerNames.orValue([])).flatten()}
    triggered: "${pick(given, ['containers', 'initContainers']).transformMap(key, all, all.filter(c, c.?name.orValue('') in named).map(c, c.name))}"

  pods:
  - name: ${name}
    from: spec.template
    via: ReplicationController
    workload:
      metadata:
        name: ${name}-1
        labels: "${merge(object.metadata.?labels.orValue({}), {'openshift.io/deployment-config.name': name})}"
    count:
      min: ${spec.?replicas.orValue(1)}
      max: ${spec.?replicas.orValue(1)}
      surge: "${strategy.?type.orValue('Rolling') == 'Rolling' ? strategy.?rollingParams.?maxSurge.orValue('25%') : dyn(0)}"
    template:
      metadata:
        labels: {deployment: "${name}-1", deploymentconfig: "${name}"}
      spec: "${triggered.transformMap(key, names, size(names) > 0, names.map(n, {'name': n, 'image': 'unknown.invalid/image-stream'}))}"
    containers:
    - forEach: named.distinct()
      name: ${each}
      settings: [{field: image, note: its image trigger sets it}]
    unknown:
    - >-
      ${triggered.transformList(key, names, names.map(n, 'spec.' + key + '[name="' + n + '"].image')).flatten()}

  # This pod carries out each rollout.
  - name: ${name}-deploy
    count: {max: 1}
    template:
    - metadata: ${pick(strategy, ['labels', 'annotations'])}
      spec: ${pick(given, ['imagePullSecrets', 'nodeSelector', 'tolerations'])}
    - metadata:
        labels: {openshift.io/deployer-pod-for.name: "${name}-1"}
      spec:
        restartPolicy: Never
        serviceAccountName: deployer
        activeDeadlineSeconds: ${strategy.?activeDeadlineSeconds.orValue(21600)}
    containers:
    - name: deployment
      add: {image: "${strategy.?customParams.?image.orValue('unknown.invalid/deployer')}", imagePullPolicy: IfNotPresent}
      resources:
      - path: spec.strategy.resources
      settings: [{when: has(strategy.customParams), field: image, under: spec.strategy.customParams}]
    settings:
    - {fields: [tolerations, nodeSelector, imagePullSecrets], under: spec.template.spec}
    - {fields: [labels, annotations], under: spec.strategy}
    # OpenShift's own admission fills in the security context.
    unknown: ["spec.containers[deployment].securityContext", "${strategy.?customParams.?image.hasValue() ? '' : 'spec.containers[deployment].image'}"]
