apiVersion: podtailor.dev/v1alpha1
kind: PodProducer
metadata:
  name: velero
spec:
  title: Velero
  owners:
  - {group: velero.io, kind: Backup}
  - {group: velero.io, kind: BackupRepository}
  - {group: velero.io, kind: Schedule}
  evidence:
    repository: github.com/vmware-tanzu/velero
    files:
    - pkg/repository/maintenance/maintenance.go
    - pkg/util/third_party.go
    read: [1.18.1]
    limits:
    - Only the Job that maintains a repository is predicted, with its global configuration, and not the pods that move data.
    - A backup that copies files only where a pod's annotation asks for it is assumed to need no repository.
  version:
    assume: 1.18.1
  operator:
    images: [velero/velero]
    when: "!operator.args.exists(a, a == 'node-agent')"
  reads:
    flags: [default-volumes-to-fs-backup, default-snapshot-move-data, repo-maintenance-job-configmap]
    configMaps: []
    fields: [imagePullSecrets, securityContext, tolerations]

  variables:
    backup: "${(object.kind == 'Schedule' ? object.?spec.?template : object.?spec).orValue({})}"
    stores: >-
      ${object.kind == 'BackupRepository' ||
        backup.?defaultVolumesToFsBackup.orValue(operator.flags[?'default-volumes-to-fs-backup'].orValue('') == 'true') ||
        backup.?snapshotMoveData.orValue(operator.flags[?'default-snapshot-move-data'].orValue('') == 'true')}
    server: ${operator.?object.?spec.?template.?spec.orValue({})}
    configName: ${operator.flags[?'repo-maintenance-job-configmap'].orValue('')}
    configMap: ${lookup('', 'ConfigMap', operator.namespace, configName)}
    config: "${configMap == null ? {} : fromJSON(configMap.?data.?global.orValue('{}')).orValue({})}"
    sizes: ${config.?podResources.orValue({})}
    selectors: ${config.?loadAffinity.orValue([]).map(a, a.?nodeSelector.orValue({}))}
    container: velero-repo-maintenance-container

  notes:
  - when: stores && configName != '' && configMap == null
    severity: undecided
    message: Velero's maintenance Jobs follow ConfigMap ${configName}, which is not among the inputs or rules
  - when: stores && !operator.found
    severity: assumption
    message: Velero's maintenance Jobs are assumed to have no resources; add its Deployment to the rules

  pods:
  - name: ${object.metadata.name}-maintain-job
    when: stores
    via: Job
    workload:
      metadata: {labels: &labels {velero.io/repo-name: "${object.metadata.name}"}, annotations: {}}
      spec: {backoffLimit: 0}
    count: {max: 1}
    template:
    - metadata: {labels: *labels}
    - metadata: {labels: "${config.?podLabels}", annotations: "${config.?podAnnotations}"}
      spec:
        restartPolicy: Never
        serviceAccountName: ${server.?serviceAccountName}
        securityContext: ${server.?securityContext}
        imagePullSecrets: ${server.?imagePullSecrets}
        priorityClassName: ${config.?priorityClassName}
        nodeSelector: ${selectors.first().?matchLabels}
        tolerations:
        - {key: os, operator: Equal, value: windows, effect: NoSchedule}
        - ${server.?tolerations.orValue([]).filter(t, t.?key.orValue('') in ['CriticalAddonsOnly', 'kubernetes.azure.com/scalesetpriority'])}
        affinity:
          $if: selectors.first().?matchExpressions.hasValue()
          nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: "${selectors[0].matchExpressions}"}]}}
    containers:
    - name: ${container}
      add:
        image: "${operator.found ? operator.image : 'velero/velero:v' + version}"
        imagePullPolicy: IfNotPresent
        securityContext: ${server.?containers[?0].?securityContext}
      resources:
      - value: >-
          ${{'requests': 'Request', 'limits': 'Limit'}.transformMap(list, end, {'cpu': 'cpu', 'memory': 'memory', 'ephemeral-storage': 'ephemeralStorage'}
            .transformMap(key, start, !(sizes[?(start + end)].orValue('') in ['', '0']), sizes[start + end]))}
      settings:
      - {note: it is a copy of that of Velero's server}
      note: it is set by podResources under global, in the ConfigMap that Velero's flag --repo-maintenance-job-configmap names
    settings:
    - {field: tolerations, note: the Job takes only CriticalAddonsOnly and kubernetes.azure.com/scalesetpriority from Velero's server}
    - {fields: [nodeSelector, affinity], note: it is set by loadAffinity in the ConfigMap that Velero's flag --repo-maintenance-job-configmap names}
    - {field: securityContext, note: it is a copy of that of Velero's server}
    approximate: ["spec.containers[${container}].args", "spec.containers[${container}].env", spec.volumes]
    unknown: ["${operator.found ? [] : ['image', 'securityContext'].map(field, 'spec.containers[' + container + '].' + field)}"]
