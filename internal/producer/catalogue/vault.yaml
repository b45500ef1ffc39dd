apiVersion: podtailor.dev/v1alpha1
kind: PodProducer
metadata:
  name: vault
spec:
  title: the Vault agent injector
  webhook:
    configuration: vault-agent-injector-cfg
    keys: [vault.hashicorp.com/agent-inject]
    when: >-
      !(given[?'agent-inject'].orValue('') in falsehoods) && given[?'agent-inject-status'].orValue('') != 'injected'
  evidence:
    repository: github.com/hashicorp/vault-k8s
    files:
    - agent-inject/handler.go
    - agent-inject/agent/agent.go
    - agent-inject/agent/annotations.go
    - agent-inject/agent/container_sidecar.go
    - agent-inject/agent/container_init_sidecar.go
    - agent-inject/agent/container_volume.go
    - subcommand/injector/flags.go
    read: [1.7.6]
    confirmed: [1.7.6]
    limits:
    - A pod with agent-json-patch or agent-init-json-patch is undecided.
    - Selectors added to the webhook are not seen, and only the commonest reasons for a refusal are.
    - The volumes for a secret's own path and for the cache are left out, as are the mounts that agent-copy-volume-mounts copies.
  version:
    assume: 1.7.6
  operator:
    images: [vault-k8s]
  reads:
    flags: ["*-request", "*-limit", run-as-*, set-security-context, vault-auth-type, vault-image]
    env: [AGENT_INJECT_*_REQUEST, AGENT_INJECT_*_LIMIT, AGENT_INJECT_RUN_AS_*, AGENT_INJECT_SET_SECURITY_CONTEXT, AGENT_INJECT_VAULT_AUTH_TYPE, AGENT_INJECT_VAULT_IMAGE]

  variables:
    prefix: vault.hashicorp.com/
    truths: ["1", t, T, "true", "TRUE", "True"]
    falsehoods: ["", "0", f, F, "false", "FALSE", "False"]
    # Vault's annotations without their prefix.
    given: >-
      ${object.metadata.?annotations.orValue({}).transformMapEntry(key, value, key.startsWith(prefix), {key.substring(size(prefix)): value})}
    # An empty variable leaves the flag's value.
    settings: ${merge(operator.flags, operator.env.transformMap(name, value, value != '', value))}
    image: ${given[?'agent-image'].or(settings[?'AGENT_INJECT_VAULT_IMAGE']).or(settings[?'vault-image']).orValue('hashicorp/vault:2.0.4')}
    app: ${object.spec.?containers.orValue([]).first().orValue({})}
    sameUser: ${given[?'agent-run-as-same-user'].or(settings[?'AGENT_INJECT_RUN_AS_SAME_USER']).or(settings[?'run-as-same-user']).orValue('') in truths}
    user: >-
      ${sameUser ? app.?securityContext.?runAsUser.orValue(0) :
        int(given[?'agent-run-as-user'].or(settings[?'AGENT_INJECT_RUN_AS_USER']).or(settings[?'run-as-user']).orValue('100'))}
    group: ${int(given[?'agent-run-as-group'].or(settings[?'AGENT_INJECT_RUN_AS_GROUP']).or(settings[?'run-as-group']).orValue('1000'))}
    secured: >-
      ${'agent-set-security-context' in given ? given['agent-set-security-context'] in truths :
        given.exists(key, key.startsWith('agent-run-as-')) ||
        settings[?'AGENT_INJECT_SET_SECURITY_CONTEXT'].or(settings[?'set-security-context']).orValue('true') in truths}
    before: ${given[?'agent-pre-populate'].orValue('true') in truths}
    beside: ${!(given[?'agent-pre-populate-only'].orValue('') in truths)}
    tokenVolume: ${given[?'agent-service-account-token-volume-name'].orValue('')}
    token: >-
      ${object.spec.?containers.orValue([]).map(c, c.?volumeMounts.orValue([])).flatten()
        .filter(m, tokenVolume == '' ? m.mountPath.contains('serviceaccount') : m.name == tokenVolume).first()
        .orValue({'name': tokenVolume, 'mountPath': '/var/run/secrets/vault.hashicorp.com/serviceaccount'})}
    secrets: {name: vault-secrets, mountPath: "${given[?'secret-volume-path'].orValue('/vault/secrets')}"}
    configMap: ${given[?'agent-configmap'].orValue('')}
    extraSecret: ${given[?'agent-extra-secret'].orValue('')}
    tlsSecret: ${given[?'tls-secret'].orValue('')}
    faulty: >-
      ${given.filter(key, key.matches('^agent-(requests|limits)-(cpu|mem|ephemeral)$') && given[key] != '' && !isQuantity(given[key])).sort()}
    switches:
    - [agent-inject, agent-init-first, agent-pre-populate, agent-pre-populate-only, agent-revoke-on-shutdown, tls-skip-verify]
    - [agent-run-as-same-user, agent-share-process-namespace, agent-set-security-context, agent-cache-enable, agent-cache-exit-on-err]
    - [agent-inject-token, agent-enable-quit, template-config-exit-on-retry-failure]
    unclear: ${switches.flatten().filter(key, key in given && !(given[key] in truths + falsehoods))}
    denied: 'admission webhook "vault.hashicorp.com" denied the request: '
    added:
    - $if: before
      name: vault-agent-init
      role: init
      position: "${given[?'agent-init-first'].orValue('') in truths ? 'first' : 'last'}"
      home: home-init
      file: config-init.hcl
    - {$if: beside, name: vault-agent, role: regular, position: last, home: home-sidecar, file: config.hcl}
    absent: >-
      ${given[?'agent-inject-containers'].orValue('').split(',').filter(name, name != '' &&
        !(object.spec.?containers.orValue([]) + object.spec.?initContainers.orValue([])).exists(c, c.name == name))}

  notes:
  - when: size(absent) > 0
    severity: warning
    advice: unknown-container
    message: the Vault agent injector gives no secrets to ${absent.join(', ')}, which agent-inject-containers lists, because the pod has no such container when its webhook runs
    hint: correct the name; a container that a later webhook adds cannot be listed
    containers: ["${absent}"]
  - when: namespaceObject.metadata.name in ['kube-system', 'kube-public']
    severity: error
    message: "${denied}error with request namespace: cannot inject into system namespaces: ${namespaceObject.metadata.name}"
  - when: >-
      token.name == '' && !object.spec.?automountServiceAccountToken
        .or(lookup('', 'ServiceAccount', namespaceObject.metadata.name, object.spec.?serviceAccountName.orValue('default')).?automountServiceAccountToken).orValue(true)
    severity: error
    message: "${denied}error creating new agent sidecar: failed to find service account volume mount"
    hint: mount the service account's token, or name a projected one in ${prefix}agent-service-account-token-volume-name
  - when: sameUser && user == 0
    severity: error
    message: Vault refuses this pod, because it is to run as the user of the first container, which names none other than root
  - when: >-
      configMap == '' && given.?role.orValue('') == '' && given[?'auth-config-role'].orValue('') == '' &&
      given[?'auth-type'].or(settings[?'AGENT_INJECT_VAULT_AUTH_TYPE']).or(settings[?'vault-auth-type']).orValue('kubernetes') == 'kubernetes'
    severity: error
    message: "${denied}error validating agent configuration: no Vault role found"
    hint: set the annotation ${prefix}role
  - when: size(unclear) > 0
    severity: error
    message: Vault refuses this pod, because annotation ${prefix}${unclear[0]} is neither true nor false
    path: metadata.annotations["${prefix}${unclear[0]}"]
  - when: "!(given[?'agent-inject-default-template'].orValue('map').lowerAscii() in ['map', 'json'])"
    severity: error
    message: Vault refuses this pod, because annotation ${prefix}agent-inject-default-template is neither map nor json
    path: metadata.annotations["${prefix}agent-inject-default-template"]
  - when: size(faulty) > 0
    severity: error
    message: Vault refuses this pod, because annotation ${prefix}${faulty[0]} is not a quantity
    path: metadata.annotations["${prefix}${faulty[0]}"]
  - when: beside && given[?'agent-json-patch'].orValue('') != '' || before && given[?'agent-init-json-patch'].orValue('') != ''
    severity: undecided
    message: an annotation patches Vault's containers, and podtailor does not apply it

  inject:
  - template:
      metadata:
        annotations: {vault.hashicorp.com/agent-inject-status: injected}
      spec:
        shareProcessNamespace: "${before ? given[?'agent-share-process-namespace'].optMap(text, text in truths) : optional.none()}"
        volumes:
        - "${added.map(c, {'name': c.home, 'emptyDir': {'medium': 'Memory'}})}"
        - {name: vault-secrets, emptyDir: {medium: Memory}}
        - {$if: configMap != '', name: vault-config, configMap: {name: "${configMap}"}}
        - {$if: extraSecret != '', name: extra-secrets, secret: {secretName: "${extraSecret}"}}
        - {$if: tlsSecret != '', name: vault-tls-secrets, secret: {secretName: "${tlsSecret}"}}
    containers:
    - forEach: >-
        object.spec.?containers.orValue([]).filter(c, c.name in given[?'agent-inject-containers'].orValue(c.name).split(',')) +
        object.spec.?initContainers.orValue([]).filter(c, before)
      name: ${each.name}
      append:
        volumeMounts: ["${secrets}"]
    - forEach: added
      name: ${each.name}
      role: ${each.role}
      position: ${each.position}
      add:
        image: ${image}
        command: [/bin/sh, -ec]
        args:
        - >-
          ${configMap != '' ? 'touch /home/vault/.vault-token && vault agent -config=/vault/configs/' + each.file :
            'echo ${VAULT_CONFIG?} | base64 -d > /home/vault/config.json && vault agent -config=/home/vault/config.json'}
        env:
        - {name: NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
        - {name: VAULT_LOG_LEVEL, value: "${given[?'log-level'].orValue('info')}"}
        securityContext:
          $if: secured
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
          readOnlyRootFilesystem: true
          runAsNonRoot: ${user != 0 && group != 0}
          runAsUser: ${user}
          runAsGroup: ${group}
        volumeMounts:
        - {name: "${each.home}", mountPath: /home/vault}
        - {$if: token.name != '', name: "${token.name}", mountPath: "${token.mountPath}", readOnly: true}
        - ${secrets}
        - {$if: extraSecret != '', name: extra-secrets, mountPath: /vault/custom, readOnly: true}
        - {$if: configMap != '', name: vault-config, mountPath: /vault/configs, readOnly: true}
        - {$if: tlsSecret != '', name: vault-tls-secrets, mountPath: /vault/tls, readOnly: true}
      resources:
      - value:
          requests: {cpu: 250m, memory: 64Mi}
          limits: {cpu: 500m, memory: 128Mi}
      - removedBy: ""
        flags:
          requests.cpu: cpu-request
          requests.memory: memory-request
          requests.ephemeral-storage: ephemeral-storage-request
          limits.cpu: cpu-limit
          limits.memory: memory-limit
          limits.ephemeral-storage: ephemeral-storage-limit
      - env:
          requests.cpu: AGENT_INJECT_CPU_REQUEST
          requests.memory: AGENT_INJECT_MEM_REQUEST
          requests.ephemeral-storage: AGENT_INJECT_EPHEMERAL_REQUEST
          limits.cpu: AGENT_INJECT_CPU_LIMIT
          limits.memory: AGENT_INJECT_MEM_LIMIT
          limits.ephemeral-storage: AGENT_INJECT_EPHEMERAL_LIMIT
      - removedBy: ""
        invalid: removes
        paths:
          requests.cpu: metadata.annotations["vault.hashicorp.com/agent-requests-cpu"]
          requests.memory: metadata.annotations["vault.hashicorp.com/agent-requests-mem"]
          requests.ephemeral-storage: metadata.annotations["vault.hashicorp.com/agent-requests-ephemeral"]
          limits.cpu: metadata.annotations["vault.hashicorp.com/agent-limits-cpu"]
          limits.memory: metadata.annotations["vault.hashicorp.com/agent-limits-mem"]
          limits.ephemeral-storage: metadata.annotations["vault.hashicorp.com/agent-limits-ephemeral"]
        note: both of Vault's containers share them, and empty text removes a default
      settings:
      - {field: image, path: 'metadata.annotations["vault.hashicorp.com/agent-image"]'}
      - when: secured && !sameUser
        field: securityContext
        encoding: text
        paths:
          runAsUser: metadata.annotations["vault.hashicorp.com/agent-run-as-user"]
          runAsGroup: metadata.annotations["vault.hashicorp.com/agent-run-as-group"]
    approximate: ["spec.initContainers[vault-agent-init].env", "spec.containers[vault-agent].env"]
