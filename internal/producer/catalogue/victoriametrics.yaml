apiVersion: podtailor.dev/v1alpha1
kind: PodProducer
metadata:
  name: victoriametrics
spec:
  title: the VictoriaMetrics operator
  owners:
  - {group: operator.victoriametrics.com, kind: VLSingle}
  - {group: operator.victoriametrics.com, kind: VMAgent}
  - {group: operator.victoriametrics.com, kind: VMAlert}
  - {group: operator.victoriametrics.com, kind: VMAlertmanager}
  - {group: operator.victoriametrics.com, kind: VMAuth}
  - {group: operator.victoriametrics.com, kind: VMCluster}
  - {group: operator.victoriametrics.com, kind: VMSingle}
  evidence:
    repository: github.com/VictoriaMetrics/operator
    files:
    - docs/env.md
    - internal/controller/operator/factory/build/container.go
    - internal/controller/operator/factory/build/defaults.go
    - internal/controller/operator/factory/build/security.go
    read: [0.74.1]
    confirmed: [0.74.1]
    limits:
    - Of the kinds for logs and traces, only VLSingle is predicted.
    - Default tags are those of 0.74.1, and OpenShift's changes to security contexts are left out.
  version:
    assume: 0.74.1
  operator:
    images: [victoriametrics/operator]
  reads:
    env: [VM_VM*, VM_VLSINGLE*, VM_METRICS_VERSION, VM_LOGS_VERSION, VM_CONFIG_RELOADER_*, VM_CONTAINERREGISTRY, VM_ENABLESTRICTSECURITY]

  variables:
    name: ${object.metadata.name}
    spec: ${object.?spec.orValue({})}
    cluster: ${object.kind == 'VMCluster'}
    # Each program: the start of its variables, its default CPU and memory as requests and then limits, and its workload.
    programs:
      vlsingle: {env: VLSINGLEDEFAULT, sizes: [150m, 500Mi, 1200m, 1500Mi], via: Deployment, image: victoriametrics/victoria-logs, tag: "${operator.env.?VM_LOGS_VERSION.orValue('v1.52.0')}"}
      vmagent: {env: VMAGENTDEFAULT, sizes: [50m, 200Mi, 200m, 500Mi], via: "${spec.?daemonSetMode.orValue(false) ? 'DaemonSet' : spec.?statefulMode.orValue(false) ? 'StatefulSet' : 'Deployment'}"}
      vmalert: {env: VMALERTDEFAULT, sizes: [50m, 200Mi, 200m, 500Mi], via: Deployment}
      vmalertmanager: {env: VMALERTMANAGER, sizes: [30m, 56Mi, 100m, 256Mi], via: StatefulSet, container: alertmanager, image: prom/alertmanager, tag: v0.31.0}
      vmauth: {env: VMAUTHDEFAULT, sizes: [50m, 100Mi, 200m, 300Mi], via: Deployment}
      vmsingle: {env: VMSINGLEDEFAULT, sizes: [150m, 500Mi, 1200m, 1500Mi], via: Deployment, image: victoriametrics/victoria-metrics}
      vminsert: {env: VMCLUSTERDEFAULT_VMINSERTDEFAULT, sizes: [150m, 200Mi, 500m, 500Mi], via: Deployment}
      vmselect: {env: VMCLUSTERDEFAULT_VMSELECTDEFAULT, sizes: [100m, 500Mi, 500m, 1000Mi], via: StatefulSet}
      vmstorage: {env: VMCLUSTERDEFAULT_VMSTORAGEDEFAULT, sizes: [250m, 500Mi, "1", 1500Mi], via: StatefulSet}
      vmclusterlb: {env: VMAUTHDEFAULT, sizes: [50m, 100Mi, 200m, 300Mi], via: Deployment, container: vmauth, image: victoriametrics/vmauth}
    registry: ${operator.env.?VM_CONTAINERREGISTRY.optMap(r, regex.replace(r, '([^/])$', '\\1/')).orValue('')}
    release: ${operator.env.?VM_METRICS_VERSION.orValue('v1.148.0')}
    balanced: ${spec.?requestsLoadBalancer.?enabled.orValue(false)}

  pods:
  - forEach: "cluster ? ['vminsert', 'vmselect', 'vmstorage'].filter(part, part in spec) + (balanced ? ['vmclusterlb'] : []) : [object.kind.lowerAscii()]"
    name: ${item}-${name}
    via: ${program.via}
    workload:
    - metadata: ${pick(spec.?managedMetadata.orValue({}), ['labels', 'annotations'])}
    - metadata: {labels: &selector {app.kubernetes.io/name: "${item}${balancer ? '-vmauth-balancer' : ''}", app.kubernetes.io/instance: "${name}", app.kubernetes.io/component: monitoring, managed-by: vm-operator}}
    count:
      min: "${given.?hpa.optMap(hpa, hpa.?minReplicas.orValue(1)).orValue(replicas)}"
      max: "${program.via == 'DaemonSet' ? optional.none() : given.?hpa.?maxReplicas.or(optional.of(replicas))}"
      surge: "${program.via == 'Deployment' && !single && given.?updateStrategy.orValue('') != 'Recreate' ? given.?rollingUpdate.?maxSurge.orValue('25%') : dyn('0')}"
    variables:
      program: ${programs[item]}
      balancer: ${item == 'vmclusterlb'}
      single: ${item.endsWith('single')}
      given: "${balancer ? spec.requestsLoadBalancer.?spec.orValue({}) : cluster ? spec[item] : spec}"
      at: "${balancer ? 'spec.requestsLoadBalancer.spec' : cluster ? 'spec.' + item : 'spec'}"
      main: ${program.?container.orValue(item)}
      replicas: ${given.?replicaCount.orValue(1) * math.greatest(given.?shardCount.orValue(1), 1)}
      prefix: VM_${program.env}_
      defaulted: >-
        ${given.?useDefaultResources.orValue(operator.env[?(prefix + 'USEDEFAULTRESOURCES')]
          .or(cluster && !balancer ? operator.env.?VM_VMCLUSTERDEFAULT_USEDEFAULTRESOURCES : optional.none()).orValue('true') == 'true')}
      configured: >-
        ${item == 'vmalert' ? given.?selectAllByDefault.orValue(false) || has(given.ruleSelector) || has(given.ruleNamespaceSelector) :
          item == 'vmauth' ? !given.?externalConfig.?localPath.hasValue() && !given.?externalConfig.?secretRef.hasValue() :
          item == 'vmalertmanager' || !cluster && !given.?ingestOnlyMode.orValue(single)}
      reloads: >-
        ${configured || ([given] + given.?remoteWrite.orValue([]).filter(w, item == 'vmagent')).exists(part,
          has(part.relabelConfig) || has(part.urlRelabelConfig) || size(part.?inlineRelabelConfig.or(part.?inlineUrlRelabelConfig).orValue([])) > 0 ||
          size(part.?streamAggrConfig.?rules.orValue([])) > 0 || part.?streamAggrConfig.?ruleConfigMap.hasValue())}
      tag: >-
        ${given.?componentVersion.or(balancer ? optional.none() : spec.?clusterVersion).or(operator.env[?(prefix + 'VERSION')]).or(program.?tag)
          .orValue(release + (cluster && !balancer ? '-cluster' : ''))}
      licensed: ${spec.?license.?key.hasValue() || spec.?license.?keyRef.hasValue()}
      backup:
        size: vmBackup.resources
        imageAt: vmBackup.image
        image: >-
          ${given.?vmBackup.?image.?repository.or(operator.env.?VM_VMBACKUP_IMAGE).orValue('victoriametrics/vmbackupmanager')}:${
          given.?vmBackup.?image.?tag.or(operator.env.?VM_VMBACKUP_VERSION).orValue(release + '-enterprise')}
        defaulted: ${given.?useDefaultResources.orValue(operator.env.?VM_VMBACKUP_USEDEFAULTRESOURCES.orValue('true') == 'true')}
        defaults:
          requests: {cpu: "${operator.env.?VM_VMBACKUP_RESOURCE_REQUEST_CPU.orValue('150m')}", memory: "${operator.env.?VM_VMBACKUP_RESOURCE_REQUEST_MEM.orValue('200Mi')}"}
          limits: {cpu: "${operator.env.?VM_VMBACKUP_RESOURCE_LIMIT_CPU.orValue('500m')}", memory: "${operator.env.?VM_VMBACKUP_RESOURCE_LIMIT_MEM.orValue('500Mi')}"}
      strict: ${given.?useStrictSecurity.or(spec.?useStrictSecurity).orValue(operator.env.?VM_ENABLESTRICTSECURITY.orValue('') == 'true')}
      identity: {runAsNonRoot: true, runAsUser: 65534, runAsGroup: 65534}
      # One field holds the security context of the pod and of its containers.
      ofContainers: [allowPrivilegeEscalation, capabilities, privileged, procMount, readOnlyRootFilesystem]
      context: >-
        ${has(given.securityContext) ? optional.of(pick(given.securityContext, ofContainers + ['appArmorProfile', 'runAsGroup', 'runAsNonRoot', 'runAsUser', 'seccompProfile'])) :
          strict ? optional.of(merge(identity, {'allowPrivilegeEscalation': false, 'capabilities': {'drop': ['ALL']}, 'privileged': false, 'readOnlyRootFilesystem': true})) :
          optional.none()}
      reloader:
        image: ${given.?configReloaderImage.or(given.?configReloaderImageTag).orValue(operator.env.?VM_CONFIG_RELOADER_IMAGE.orValue('victoriametrics/operator:config-reloader-v' + version))}
        size: configReloaderResources
        defaults:
          requests: {cpu: "${operator.env.?VM_CONFIG_RELOADER_REQUEST_CPU.orValue('10m')}", memory: "${operator.env.?VM_CONFIG_RELOADER_REQUEST_MEMORY.orValue('25Mi')}"}
          limits: {cpu: "${operator.env.?VM_CONFIG_RELOADER_LIMIT_CPU}", memory: "${operator.env.?VM_CONFIG_RELOADER_LIMIT_MEMORY}"}
      members:
      - "${configured ? [merge(reloader, {'name': 'config-init', 'list': 'initContainers'})] : []}"
      - name: ${main}
        list: containers
        size: resources
        imageAt: image
        image: >-
          ${given.?image.?repository.or(operator.env[?(prefix + 'IMAGE')]).or(program.?image).orValue('victoriametrics/' + item)}:${
          given.?image.?tag.orValue(licensed ? regex.replace(tag, '^(v[0-9]+[.][0-9]+[.][0-9]+)(-cluster|)$', '\\1-enterprise\\2') : tag)}
        defaults:
          requests:
            cpu: ${operator.env[?(prefix + 'RESOURCE_REQUEST_CPU')].orValue(program.sizes[0])}
            memory: ${operator.env[?(prefix + 'RESOURCE_REQUEST_MEM')].orValue(program.sizes[1])}
          limits:
            cpu: ${operator.env[?(prefix + 'RESOURCE_LIMIT_CPU')].orValue(program.sizes[2])}
            memory: ${operator.env[?(prefix + 'RESOURCE_LIMIT_MEM')].orValue(program.sizes[3])}
      - "${reloads ? [merge(reloader, {'name': 'config-reloader', 'list': 'containers'})] : []}"
      - "${has(given.vmBackup) ? [merge(backup, {'name': 'vmbackuper', 'list': 'containers'})] : []}"
      - "${given.?vmBackup.?restore.?onStart.?enabled.orValue(false) ? [merge(backup, {'name': 'vmbackuper-restore', 'list': 'initContainers'})] : []}"
      claim: "${single ? given.?storage : given.?storage.or(given.?statefulStorage).?volumeClaimTemplate.?spec}"
    template:
    - metadata: ${pick(given.?podMetadata.orValue({}), ['labels', 'annotations'])}
      spec: >-
        ${pick(given, ['affinity', 'hostNetwork', 'nodeSelector', 'priorityClassName', 'runtimeClassName', 'schedulerName', 'tolerations', 'topologySpreadConstraints', 'volumes'])}
    - metadata: {labels: *selector}
      spec:
        serviceAccountName: ${spec.?serviceAccountName.orValue(object.kind.lowerAscii() + '-' + name)}
        imagePullSecrets: ${given.?imagePullSecrets.or(spec.?imagePullSecrets)}
        securityContext: >-
          ${has(given.securityContext) ? omit(given.securityContext, ofContainers) :
            strict ? merge(identity, {'fsGroup': 65534, 'fsGroupChangePolicy': 'OnRootMismatch', 'seccompProfile': {'type': 'RuntimeDefault'}}) :
            item == 'vmalertmanager' && claim != null ? {'fsGroup': 65534, 'fsGroupChangePolicy': 'OnRootMismatch'} : {}}
    volumeClaimTemplates:
    - {$if: claim != null, metadata: {name: data}, spec: "${claim}"}
    containers:
    - forEach: members
      name: ${each.name}
      role: "${each.list == 'containers' ? 'regular' : 'init'}"
      add:
        image: "${size(each.image.split('/')) > 2 ? '' : registry}${each.image}"
        securityContext: ${context}
        livenessProbe: {$if: "each.list == 'containers'", httpGet: {path: /health, port: http}}
        readinessProbe: {$if: "each.list == 'containers'", httpGet: {path: /health, port: http}}
      resources:
      - path: ${at}.${each.size}
      # A resource of which neither the request nor the limit is set gets both defaults.
      - when: each.?defaulted.orValue(defaulted)
        value: >-
          ${each.defaults.transformMap(list, amounts, amounts.transformMap(key, amount,
            amount != 'unlimited' && !resources.?requests[?key].hasValue() && !resources.?limits[?key].hasValue(), amount))}
      - {when: "given[?each.list].orValue([]).exists(c, c.?name.orValue('') == each.name && has(c.resources))", path: "${at}.${each.list}[${each.name}].resources"}
      settings:
      - {when: has(each.imageAt), field: image, paths: {repository: "${at}.${each.imageAt}.repository", tag: "${at}.${each.imageAt}.tag"}}
      - {field: image, path: "${at}.configReloaderImage"}
      - {field: securityContext, under: "${at}.${each.list}[${each.name}]", merge: key, note: useStrictSecurity restricts all of them}
    - forEach: >-
        ['initContainers', 'containers'].map(key, given[?key].orValue([]).filter(c, has(c.name) && !members.exists(m, m.name == c.name)).map(c, [key, c.name])).flatten()
      name: ${each[1]}
      resources: [{path: '${at}.${each[0]}[name="${each[1]}"].resources'}]
      settings: [{under: '${at}.${each[0]}[name="${each[1]}"]'}]
    patch:
      spec: ${pick(given, ['containers', 'initContainers'])}
    settings:
    - {fields: [tolerations, nodeSelector, affinity, imagePullSecrets], under: "${at}"}
    - {when: has(given.securityContext), field: securityContext, under: "${at}", merge: key, note: its users and profiles apply to the containers too}
    - {when: "!strict", field: securityContext, under: "${at}", note: its users and profiles apply to the containers too}
    - {fields: [labels, annotations], under: "${at}.podMetadata"}
    approximate:
    - >-
      ${members.map(m, ['args', 'env', 'livenessProbe', 'readinessProbe', 'volumeMounts'].map(field, 'spec.' + m.list + '[' + m.name + '].' + field)).flatten()}
