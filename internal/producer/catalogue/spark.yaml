apiVersion: podtailor.dev/v1alpha1
kind: PodProducer
metadata:
  name: spark
spec:
  title: the Spark operator
  owners:
  - {group: sparkoperator.k8s.io, kind: SparkApplication}
  - {group: sparkoperator.k8s.io, kind: ScheduledSparkApplication}
  evidence:
    repository: github.com/kubeflow/spark-operator
    files:
    - api/v1beta2/defaults.go
    - internal/controller/sparkapplication/submission.go
    - internal/webhook/sparkpod_defaulter.go
    - pkg/common/spark.go
    read: [2.5.2]
    confirmed: [2.5.2]
    limits:
    - Spark itself makes the pods. They are confirmed with Spark 4.0.1, and other versions may add a different overhead to the memory.
    - The operator's webhook is assumed to be on. A pod template that sparkConf names as a file is undecided.
    - Spark moves its container behind the others of a pod template, which is not predicted.
  version:
    assume: 2.5.2
  operator:
    images: [spark-operator/controller, kubeflow/spark-operator]

  variables:
    name: ${object.metadata.name}
    at: "${object.kind == 'SparkApplication' ? 'spec' : 'spec.template'}"
    spec: "${(at == 'spec' ? object.?spec : object.?spec.?template).orValue({})}"
    conf: ${spec.?sparkConf.orValue({})}
    dynamic: ${spec.?dynamicAllocation.?enabled.orValue(conf[?'spark.dynamicAllocation.enabled'].orValue('') == 'true')}
    most: >-
      ${dynamic ? spec.?dynamicAllocation.?maxExecutors.or(conf[?'spark.dynamicAllocation.maxExecutors']) :
        spec.?executor.?instances.or(conf[?'spark.executor.instances']).or(optional.of(1))}

  notes:
  - when: conf.exists(key, key.endsWith('.podTemplateFile'))
    severity: undecided
    message: sparkConf names a pod template file, which podtailor cannot read
    path: ${at}.sparkConf

  pods:
  - forEach: "['driver', 'executor']"
    name: ${name}-${item}
    from: "${has(given.template) ? at + '.' + item + '.template' : ''}"
    user: "${item == 'driver' ? '' : object.metadata.namespace + '/' + spec.?driver.?serviceAccount.orValue('default')}"
    count:
      max: "${item == 'driver' ? optional.of(1) : most == null ? optional.none() : optional.of(int(dyn(most)))}"
    variables:
      given: ${spec[?item].orValue({})}
      container: spark-kubernetes-${item}
      # Sizes as the JVM spells them, in Mi.
      sizes: >-
        ${{'heap': given.?memory.or(conf[?('spark.' + item + '.memory')]).orValue('1g'), ?'overhead': given.?memoryOverhead.or(conf[?('spark.' + item + '.memoryOverhead')]),
           ?'limit': given.?memoryLimit, ?'python': item == 'executor' ? conf[?'spark.executor.pyspark.memory'] : optional.none(),
           ?'offHeap': item == 'executor' && conf[?'spark.memory.offHeap.enabled'].orValue('') == 'true' ? conf[?'spark.memory.offHeap.size'] : optional.none()}
          .transformMap(key, text, cel.bind(size, string(text).lowerAscii(),
            int(regex.extract(size, '^[0-9]+').value()) * {'k': 1, 'm': 1024, 'g': 1048576, 't': 1073741824}[regex.extract(size, '[kmgt]').orValue('m')] / 1024))}
      factor: >-
        ${double(dyn(conf[?('spark.' + item + '.memoryOverheadFactor')].or(spec.?memoryOverheadFactor).or(conf[?'spark.kubernetes.memoryOverheadFactor'])
          .orValue(spec.?type.orValue('') in ['Python', 'R'] ? '0.4' : '0.1')))}
      memory: ${sizes.heap + sizes.?overhead.orValue(math.greatest(int(double(sizes.heap) * factor), 384)) + sizes.?python.orValue(0) + sizes.?offHeap.orValue(0)}Mi
      copied: ${given.?template.?spec.orValue({})}
      copiedMain: ${copied.?containers.orValue([]).filter(c, c.?name.orValue('') == container).first().orValue({})}
      # The webhook replaces these fields of a template whole: the path of each, its old value and its new one.
      replaced:
      - {at: spec.affinity, old: "${copied.?affinity}", new: "${given.?affinity}"}
      - {at: spec.securityContext, old: "${copied.?securityContext}", new: "${given.?podSecurityContext}"}
      - {at: "spec.containers[${container}].securityContext", old: "${copiedMain.?securityContext}", new: "${given.?securityContext}"}
      mounted: ${given.?volumeMounts.orValue([]).map(m, m.?name.orValue(''))}
    template:
    - metadata: {labels: "${object.metadata.?labels}"}
      spec: {nodeSelector: "${spec.?nodeSelector}"}
    - >-
      ${['spark.kubernetes.node.selector.', 'spark.kubernetes.' + item + '.node.selector.'].map(prefix,
        {'spec': {?'nodeSelector': optional.ofNonZeroValue(conf.transformMapEntry(key, value, key.startsWith(prefix), {key.substring(size(prefix)): value}))}})}
    - metadata: ${pick(given, ['labels', 'annotations'])}
      spec: ${pick(given, ['affinity', 'hostNetwork', 'initContainers', 'nodeSelector', 'priorityClassName', 'schedulerName'])}
    - metadata:
        labels: {spark-role: "${item}", sparkoperator.k8s.io/app-name: "${name}", sparkoperator.k8s.io/launched-by-spark-operator: "true"}
      spec:
        restartPolicy: Never
        serviceAccountName: ${given.?serviceAccount}
        securityContext: ${given.?podSecurityContext}
        imagePullSecrets: "${spec.?imagePullSecrets.optMap(names, names.map(n, {'name': n}))}"
        tolerations: ["${given.?template.?spec.?tolerations}", "${given.?tolerations}"]
        containers: ${given.?sidecars}
        volumes: ${spec.?volumes.orValue([]).filter(v, v.?name.orValue('') in mounted)}
    containers:
    - name: ${container}
      position: first
      add: {imagePullPolicy: "${spec.?imagePullPolicy}"}
      resources:
      - {when: has(copiedMain.resources), path: "${at}.${item}.template.spec.containers[${container}].resources"}
      - value:
          requests:
            cpu: ${conf[?('spark.kubernetes.' + item + '.request.cores')].or(given.?cores).or(conf[?('spark.' + item + '.cores')]).orValue(1)}
            memory: ${memory}
          limits:
            cpu: ${conf[?('spark.kubernetes.' + item + '.limit.cores')]}
            memory: "${has(sizes.limit) ? string(sizes.limit) + 'Mi' : memory}"
            "${given.?gpu.?name.orValue('gpu')}": ${given.?gpu.?quantity}
      - paths: {requests.cpu: "${at}.${item}.coreRequest", limits.cpu: "${at}.${item}.coreLimit"}
        note: memory and memoryOverhead beside them give its memory
      settings: [{under: "${at}.${item}"}]
    - forEach: "['initContainers', 'sidecars'].map(key, given[?key].orValue([]).filter(c, has(c.name)).map(c, [key, c.name])).flatten()"
      name: ${each[1]}
      resources: [{path: '${at}.${item}.${each[0]}[name="${each[1]}"].resources'}]
      settings: [{under: '${at}.${item}.${each[0]}[name="${each[1]}"]'}]
    patch:
      spec:
        containers:
        - name: ${container}
          image: ${given.?image.or(conf[?('spark.kubernetes.' + item + '.container.image')]).or(spec.?image).or(conf[?'spark.kubernetes.container.image'])}
          securityContext: ${given.?securityContext}
    drop:
    - >-
      ${replaced.filter(r, has(r.old) && has(r.new)).map(r, r.old.map(key, !(key in r.new) ? [r.at + '.' + key] :
        type(r.old[key]) != map ? [] : r.old[key].filter(inner, !(inner in r.new[key])).map(inner, r.at + '.' + key + '.' + inner))).flatten(2)}
    settings:
    - {fields: [tolerations, nodeSelector, affinity, labels, annotations], under: "${at}.${item}"}
    - {field: securityContext, path: "${at}.${item}.podSecurityContext"}
    approximate: ["spec.containers[${container}].args", "spec.containers[${container}].env", "spec.containers[${container}].ports"]
