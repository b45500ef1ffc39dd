apiVersion: podtailor.dev/v1alpha1
kind: PodProducer
metadata:
  name: swck
spec:
  title: the SWCK injector
  webhook:
    configuration: skywalking-swck-mutating-webhook-configuration
    keys: [swck-java-agent-injected]
    namespaceSelector:
      matchLabels: {swck-injection: enabled}
    when: >-
      labels[?'swck-java-agent-injected'].orValue('').lowerAscii() == 'true' &&
      !(version.atLeast('0.9.0') && given[?'succeed'].orValue('').lowerAscii() == 'true')
  evidence:
    repository: github.com/apache/skywalking-swck
    files:
    - operator/pkg/operator/injector/injector.go
    - operator/pkg/operator/injector/validate.go
    - operator/pkg/operator/manifests/injector/templates/annotations.yaml
    read: [0.4.0, 0.7.0, 0.10.0]
    confirmed: [0.10.0]
    limits:
    - The agent's own options are not checked, though an invalid one makes SWCK skip the pod.
  version:
    assume: 0.10.0
    oldest: 0.4.0
  operator:
    images: [skywalking-swck]
    when: "!operator.args.exists(a, a.endsWith('adapter'))"
  reads:
    kinds: [{group: operator.skywalking.apache.org, kind: SwAgent}]
    args: [adapter]

  variables:
    prefix: sidecar.skywalking.apache.org/
    labels: ${object.metadata.?labels.orValue({})}
    annotations: ${object.metadata.?annotations.orValue({})}
    # SWCK's annotations without their prefix.
    given: >-
      ${annotations.transformMapEntry(key, value, key.startsWith(prefix) && value != '', {key.substring(size(prefix)): value})}
    agents: >-
      ${objects('operator.skywalking.apache.org', 'SwAgent', namespaceObject.metadata.name)
        .filter(a, version.atLeast('0.7.0') &&
          a.?spec.?selector.orValue({}).all(key, value, labels[?key].orValue('').lowerAscii() == value.lowerAscii()))}
    agent: ${agents.last().optMap(a, a.?spec.orValue({})).orValue({})}
    container: ${given[?'initcontainer.Name'].or(agent.?javaSidecar.?name).orValue('inject-skywalking-agent')}
    tag: >-
      ${version.atLeast('0.8.0') ? '8.16.0-java8' : version.atLeast('0.7.0') ? '8.10.0-java8' :
        version.atLeast('0.5.0') ? '8.8.0-java8' : '8.7.0-jdk8'}
    mount:
      name: ${given[?'sidecarVolume.Name'].or(agent.?sharedVolumeName).orValue('sky-agent')}
      mountPath: ${given[?'sidecarVolumeMount.MountPath'].orValue('/sky/agent')}
    # An SwAgent replaces the pod's choice of containers, even when it makes none.
    matcher: "${(size(agents) > 0 ? agent.?containerMatcher : annotations[?'strategy.skywalking.apache.org/inject.Container']).orValue('')}"
    faulty: >-
      ${['initcontainer.resources.limits', 'initcontainer.resources.requests'].filter(key,
        version.atLeast('0.7.0') && annotations[?(prefix + key)].orValue('nil') != 'nil' &&
        !fromJSON(annotations[prefix + key]).optMap(amounts, type(amounts) == map && amounts.all(name, amount,
          name.matches('^(cpu|memory|ephemeral-storage|hugepages-.*)$') && isQuantity(amount) && milli(amount) > 0)).orValue(false))}

  notes:
  - when: size(faulty) > 0
    severity: warning
    message: SWCK admits this pod without its agent, because annotation ${prefix}${faulty[0]} is not a JSON object of standard resources above zero
    hint: 'write it like {"cpu":"100m","memory":"128Mi"}'
    path: metadata.annotations["${prefix}${faulty[0]}"]
  - when: has(agent.javaSidecar) && size(agent.javaSidecar.?resources.orValue({})) > 0 && !given.exists(key, key.startsWith('initcontainer.resources.'))
    severity: warning
    message: SWCK ignores javaSidecar.resources of an SwAgent
    hint: set the pod annotations ${prefix}initcontainer.resources.limits and .requests
    containers: ["${container}"]

  inject:
  - when: size(faulty) > 0
    template:
      metadata:
        annotations: {sidecar.skywalking.apache.org/error: "${prefix}${faulty[0]} error"}
    approximate: ['metadata.annotations["sidecar.skywalking.apache.org/error"]']
  - when: size(faulty) == 0
    template:
      metadata:
        annotations:
          sidecar.skywalking.apache.org/succeed: "true"
          swck-java-agent-injected: "true"
      spec:
        volumes:
        - {name: "${mount.name}", emptyDir: {}}
    containers:
    - forEach: object.spec.?containers.orValue([]).filter(c, c.name.matches(matcher))
      name: ${each.name}
      append:
        volumeMounts: ["${mount}"]
        env:
        - name: ${given[?'env.Name'].orValue('JAVA_TOOL_OPTIONS')}
          value: ${given[?'env.Value'].orValue('-javaagent:/sky/agent/skywalking-agent.jar')}
        - >-
          ${agent.?javaSidecar.?env.orValue([]).filter(e, !each.?env.orValue([]).exists(own, own.name.lowerAscii() == e.name.lowerAscii()))}
    - name: ${container}
      role: init
      add:
        image: ${given[?'initcontainer.Image'].or(agent.?javaSidecar.?image).orValue('apache/skywalking-java-agent:' + tag)}
        command: ["${given[?'initcontainer.Command'].orValue('sh')}"]
        args:
        - ${given[?'initcontainer.args.Option'].orValue('-c')}
        - ${given[?'initcontainer.args.Command'].orValue('mkdir -p /sky/agent && cp -r /skywalking/agent/* /sky/agent')}
        volumeMounts: ["${mount}"]
      resources:
      - when: version.atLeast('0.7.0')
        encoding: json
        unset: [nil]
        paths:
          limits: metadata.annotations["${prefix}initcontainer.resources.limits"]
          requests: metadata.annotations["${prefix}initcontainer.resources.requests"]
      settings: [{field: image, path: 'metadata.annotations["${prefix}initcontainer.Image"]'}]
      note: SWCK ${version} has no setting for it; 0.7.0 adds pod annotations
    approximate:
    - spec.initContainers[${container}].args
