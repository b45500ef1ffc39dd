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
    confirmed: [1.18.1]
    limits:
    - Only the Job that maintains a repository is predicted, and not the pods that move data.
    - A backup that copies files only where a pod's annotation asks for it is assumed to need no repository.
  version:
    assume: 1.18.1
  operator:
    images: [velero/velero]
    when: "!operator.args.exists(a, a == 'node-agent')"
  reads:
    flags: [default-volumes-to-fs-backup, default-snapshot-move-data, repo-maintenance-job-configmap]
    configMaps: []
    fields: [imagePullSecrets, securityContext, tolerations, volumes]

  variables:
    backup: "${(object.kind == 'Schedule' ? object.?spec.?template : object.?spec).orValue({})}"
    stores: >-
      ${object.kind == 'BackupRepository' ||
        backup.?defaultVolumesToFsBackup.orValue(operator.flags[?'default-volumes-to-fs-backup'].orValue('') == 'true') ||
        backup.?snapshotMoveData.orValue(operator.flags[?'default-snapshot-move-data'].orValue('') == 'true')}
    server: ${operator.?object.?spec.?template.?spec.orValue({})}
    configName: ${operator.flags[?'repo-maintenance-job-configmap'].orValue('')}
    configMap: ${lookup('', 'ConfigMap', operator.namespace, configName)}
    configs: "${configMap == null ? {} : configMap.?data.orValue({}).transformMap(key, text, fromJSON(text).orValue({}))}"
    global: ${configs.?global.orValue({})}
    # A repository's key is NAMESPACE-LOCATION-TYPE. A backup may write to any repository of its location.
    keys: >-
      ${object.kind == 'BackupRepository' ?
        [['volumeNamespace', 'backupStorageLocation', 'repositoryType'].map(field, backup[?field].orValue('')).join('-')].map(key, key in configs ? key : 'global') :
        ['global'] + configs.filter(key, key.endsWith('-' + backup.?storageLocation.orValue('default') + '-kopia') &&
          backup.?includedNamespaces.orValue(['*']).exists(n, n.contains('*') || key.startsWith(n + '-'))).sort()}
    container: velero-repo-maintenance-container

  notes:
  - when: stores && configName != '' && configMap == null
    severity: undecided
    message: Velero's maintenance Jobs follow ConfigMap ${configName}, which is not among the inputs or rules
  - when: stores && !operator.found
    severity: assumption
    message: Velero's maintenance Jobs are assumed to have no resources; add its Deployment to the rules

  pods:
  - forEach: "stores ? keys : []"
    name: "${object.metadata.name}${item == keys[0] ? '' : '-' + item}-maintain-job"
    variables:
      own: ${configs[?item].orValue({})}
      sizesKey: "${has(own.podResources) ? item : 'global'}"
      sizes: ${own.?podResources.or(global.?podResources)}
      missing: "${sizes == null ? [] : ['cpuRequest', 'memoryRequest', 'cpuLimit', 'memoryLimit'].filter(key, sizes[?key].orValue('') == '')}"
      selector: ${own.?loadAffinity[?0].or(global.?loadAffinity[?0]).?nodeSelector.orValue({})}
      terms: >-
        ${selector.?matchLabels.orValue({}).map(key, key).sort().map(key, {'key': dyn(key), 'operator': dyn('In'), 'values': dyn([selector.matchLabels[key]])}) +
          selector.?matchExpressions.orValue([])}
      # For these the global value wins.
      config: ${cel.bind(wins, ['podAnnotations', 'podLabels', 'priorityClassName'].filter(key, size(global[?key].orValue('')) > 0), merge(omit(own, wins), pick(global, wins)))}
    via: Job
    workload:
      metadata: {labels: &labels {velero.io/repo-name: "${object.metadata.name}"}, annotations: {}}
      spec: {backoffLimit: 0}
    count: {max: 1}
    template:
    - metadata: {labels: *labels}
    - metadata:
        labels: ${config.?podLabels.orValue(pick(operator.?object.?spec.?template.?metadata.?labels.orValue({}), ['azure.workload.identity/use']))}
        annotations: ${config.?podAnnotations}
      spec:
        restartPolicy: Never
        serviceAccountName: ${server.?serviceAccountName}
        securityContext: ${server.?securityContext}
        imagePullSecrets: ${server.?imagePullSecrets}
        priorityClassName: ${config.?priorityClassName}
        volumes: ${server.?volumes}
        tolerations:
        - {key: os, operator: Equal, value: windows, effect: NoSchedule}
        - ${server.?tolerations.orValue([]).filter(t, t.?key.orValue('') in ['CriticalAddonsOnly', 'kubernetes.azure.com/scalesetpriority'])}
        affinity:
          $if: size(terms) > 0
          nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: "${terms}"}]}}
    containers:
    - name: ${container}
      add:
        image: "${operator.found ? operator.image : 'velero/velero:v' + version}"
        imagePullPolicy: IfNotPresent
        securityContext: ${server.?containers[?0].?securityContext}
      resources:
      - {<<: &size {when: sizes != null, object: "${configMap}", encoding: json, removedBy: "0"}, paths: {requests.cpu: 'data["${sizesKey}"]'}, inside: podResources.cpuRequest}
      - {<<: *size, paths: {requests.memory: 'data["${sizesKey}"]'}, inside: podResources.memoryRequest}
      - {<<: *size, paths: {requests.ephemeral-storage: 'data["${sizesKey}"]'}, inside: podResources.ephemeralStorageRequest}
      - {<<: *size, paths: {limits.cpu: 'data["${sizesKey}"]'}, inside: podResources.cpuLimit}
      - {<<: *size, paths: {limits.memory: 'data["${sizesKey}"]'}, inside: podResources.memoryLimit}
      - {<<: *size, paths: {limits.ephemeral-storage: 'data["${sizesKey}"]'}, inside: podResources.ephemeralStorageLimit}
      settings:
      - {note: it is a copy of that of Velero's server}
      note: it is set by podResources under global, in the ConfigMap that Velero's flag --repo-maintenance-job-configmap names
    settings:
    - {field: tolerations, note: the Job takes only CriticalAddonsOnly and kubernetes.azure.com/scalesetpriority from Velero's server}
    - {fields: [nodeSelector, affinity], note: it is set by loadAffinity in the ConfigMap that Velero's flag --repo-maintenance-job-configmap names}
    - {field: securityContext, note: it is a copy of that of Velero's server}
    approximate: ["spec.containers[${container}].args", "spec.containers[${container}].env", "spec.containers[${container}].volumeMounts"]
    unknown: ["${operator.found ? [] : ['image', 'securityContext'].map(field, 'spec.containers[' + container + '].' + field)}"]
    notes:
    - when: size(missing) > 0
      severity: error
      message: Velero starts no maintenance Job, because podResources under ${sizesKey} in ConfigMap ${configName} lacks ${missing.join(' and ')}
      hint: state all four amounts; "0" stands for none
