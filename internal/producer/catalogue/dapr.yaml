apiVersion: podtailor.dev/v1alpha1
kind: PodProducer
metadata:
  name: dapr
spec:
  title: the Dapr injector
  webhook:
    configuration: dapr-sidecar-injector
    reinvoke: true
    keys: [dapr.io/enabled]
    when: >-
      given.?enabled.orValue('').lowerAscii() == 'true' &&
      !(object.spec.?initContainers.orValue([]) + object.spec.?containers.orValue([])).exists(c, c.name == 'daprd')
  evidence:
    repository: github.com/dapr/dapr
    files:
    - pkg/injector/patcher/sidecar.go
    - pkg/injector/patcher/sidecar_container.go
    - pkg/injector/patcher/sidecar_patcher.go
    - pkg/injector/service/config.go
    - pkg/injector/service/handler.go
    - pkg/injector/service/pod_patch.go
    read: [1.18.3]
    confirmed: [1.18.3]
    limits:
    - A pod that asks for the containers of pluggable components is undecided.
    - Selectors added to the webhook are not seen. The sockets of pluggable components and the debugger's port are left out.
  version:
    assume: 1.18.3
  operator:
    images: [dapr/injector, daprio/injector]
    labels: [{app: dapr-sidecar-injector}]
  reads:
    env: [NATIVE_SIDECAR_ENABLED, SIDECAR_IMAGE*, SIDECAR_RUN_AS_*, SIDECAR_DROP_ALL_CAPABILITIES, SIDECAR_READ_ONLY_ROOT_FILESYSTEM]

  variables:
    prefix: dapr.io/
    truths: ["y", "yes", "true", t, "on", "1"]
    # Dapr's annotations without their prefix.
    given: >-
      ${object.metadata.?annotations.orValue({}).transformMapEntry(key, value, key.startsWith(prefix), {key.substring(size(prefix)): value})}
    switches: ${given.transformMap(key, value, value.trim().lowerAscii() in truths)}
    numbers: ${given.transformMap(key, value, value.matches('^[0-9]{1,9}$'), int(value))}
    settings: ${operator.env.transformMap(name, value, value != '', value)}
    enabled: ${settings.transformMap(name, value, value.trim().lowerAscii() in truths)}
    id: ${optional.ofNonZeroValue(given[?'app-id'].orValue('')).or(object.metadata.?name).orValue('')}
    validID: ${(id + '-dapr').matches('^[a-z0-9][-a-z0-9]{0,62}$')}
    native: ${switches[?'enable-native-sidecar'].or(enabled[?'NATIVE_SIDECAR_ENABLED']).orValue(false)}
    windows: ${given.?env.orValue('').matches('(^|,)\\s*SSL_CERT_DIR=')}
    grpcPort: ${numbers[?'grpc-port'].orValue(50001)}
    socket: ${given[?'unix-domain-socket-path'].orValue('')}
    faulty: ${given.filter(key, key.matches('^sidecar-(cpu|memory)-(request|limit)$') && given[key] != '' && !isQuantity(given[key])).sort()}
    path: "spec.${native ? 'initContainers' : 'containers'}[daprd]"

  notes:
  - when: id == ''
    severity: error
    message: 'admission webhook "sidecar-injector.dapr.io" denied the request: value for the dapr.io/app-id annotation is empty'
  - when: id != '' && !validID
    severity: error
    message: Dapr refuses this pod, because its app ID "${id}" with -dapr added is not a DNS label
    path: metadata.annotations["dapr.io/app-id"]
  - when: size(faulty) > 0
    severity: warning
    message: Dapr gives daprd no resources at all, because annotation ${prefix}${faulty[0]} is not a quantity
    path: metadata.annotations["${prefix}${faulty[0]}"]
    containers: [daprd]
  - when: switches[?'inject-pluggable-components'].orValue(false)
    severity: undecided
    message: Dapr adds the containers of this app's pluggable components, which podtailor does not predict
  - when: >-
      !object.metadata.?ownerReferences.orValue([]).exists(o, o.kind in ['ReplicaSet', 'ReplicationController', 'StatefulSet', 'DaemonSet', 'Job'])
    severity: assumption
    message: whoever creates this pod is assumed to be a cluster admin or among Dapr's allowedServiceAccounts; for anyone else Dapr adds nothing

  inject:
  - template:
      metadata:
        labels:
          dapr.io/sidecar-injected: "true"
          dapr.io/app-id: "${validID ? id : ''}"
          dapr.io/metrics-enabled: ${string(switches[?'enable-metrics'].orValue(true))}
      spec:
        volumes:
        - {$if: socket != '', name: dapr-unix-domain-socket, emptyDir: {medium: Memory}}
        - name: dapr-identity-token
          projected:
            defaultMode: 420
            sources:
            - serviceAccountToken:
                path: token
                expirationSeconds: 7200
                audience: spiffe://cluster.local/ns/${optional.ofNonZeroValue(operator.namespace).orValue('dapr-system')}/dapr-sentry
    containers:
    - forEach: object.spec.?containers.orValue([])
      name: ${each.name}
      append:
        env: >-
          ${[{'name': 'DAPR_HTTP_PORT', 'value': '3500'}, {'name': 'DAPR_GRPC_PORT', 'value': string(grpcPort)},
            {'name': 'APP_PROTOCOL', 'value': given[?'app-protocol'].orValue('http').lowerAscii()}]
            .filter(e, !each.?env.orValue([]).exists(own, own.name == e.name))}
        volumeMounts:
        - {$if: socket != '', name: dapr-unix-domain-socket, mountPath: "${socket}"}
    - name: daprd
      role: "${native ? 'sidecar' : 'regular'}"
      add:
        image: ${given[?'sidecar-image'].or(settings[?'SIDECAR_IMAGE']).orValue('ghcr.io/dapr/daprd:' + version)}
        imagePullPolicy: "${settings[?'SIDECAR_IMAGE_PULL_POLICY'].orValue(operator.found ? 'Always' : 'IfNotPresent')}"
        args: [/daprd, --app-id, "${id}"]
        env:
        - {name: NAMESPACE, value: "${namespaceObject.metadata.name}"}
        - {$if: "'api-token-secret' in given", name: DAPR_API_TOKEN, valueFrom: {secretKeyRef: {name: "${given['api-token-secret']}", key: token}}}
        - {$if: "'app-token-secret' in given", name: APP_API_TOKEN, valueFrom: {secretKeyRef: {name: "${given['app-token-secret']}", key: token}}}
        ports:
        - {name: dapr-http, containerPort: 3500}
        - {name: dapr-grpc, containerPort: "${grpcPort}"}
        - {name: dapr-internal, containerPort: "${numbers[?'internal-grpc-port'].orValue(50002)}"}
        - {name: dapr-metrics, containerPort: "${numbers[?'metrics-port'].orValue(9090)}"}
        livenessProbe:
          tcpSocket: {port: 3501}
          initialDelaySeconds: ${numbers[?'sidecar-liveness-probe-delay-seconds'].orValue(180)}
          timeoutSeconds: ${numbers[?'sidecar-liveness-probe-timeout-seconds'].orValue(3)}
          periodSeconds: ${numbers[?'sidecar-liveness-probe-period-seconds'].orValue(10)}
          failureThreshold: ${numbers[?'sidecar-liveness-probe-threshold'].orValue(5)}
        readinessProbe:
          httpGet: {path: /v1.0/healthz, port: 3501}
          initialDelaySeconds: ${numbers[?'sidecar-readiness-probe-delay-seconds'].orValue(1)}
          timeoutSeconds: ${numbers[?'sidecar-readiness-probe-timeout-seconds'].orValue(1)}
          periodSeconds: ${numbers[?'sidecar-readiness-probe-period-seconds'].orValue(1)}
          failureThreshold: ${numbers[?'sidecar-readiness-probe-threshold'].orValue(5)}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities: {$if: "enabled[?'SIDECAR_DROP_ALL_CAPABILITIES'].orValue(false)", drop: [ALL]}
          readOnlyRootFilesystem: ${!windows && enabled[?'SIDECAR_READ_ONLY_ROOT_FILESYSTEM'].orValue(true)}
          runAsNonRoot: ${!windows && enabled[?'SIDECAR_RUN_AS_NON_ROOT'].orValue(true)}
          runAsUser: "${windows ? optional.none() : settings[?'SIDECAR_RUN_AS_USER'].optMap(text, int(dyn(text)))}"
          runAsGroup: "${windows ? optional.none() : settings[?'SIDECAR_RUN_AS_GROUP'].optMap(text, int(dyn(text)))}"
          seccompProfile: {$if: "given[?'sidecar-seccomp-profile-type'].orValue('') != ''", type: "${given['sidecar-seccomp-profile-type']}"}
          windowsOptions: {$if: windows, runAsUserName: ContainerAdministrator}
        volumeMounts:
        - >-
          ${['volume-mounts', 'volume-mounts-rw'].map(key, given[?key].orValue('').split(',').map(pair, pair.trim().split(':'))
            .filter(pair, size(pair) == 2 && object.spec.?volumes.orValue([]).exists(v, v.name == pair[0]))
            .map(pair, {'name': pair[0], 'mountPath': pair[1], 'readOnly': key == 'volume-mounts'})).flatten()}
        - {$if: socket != '', name: dapr-unix-domain-socket, mountPath: /var/run/dapr-sockets}
        - {name: dapr-identity-token, mountPath: /var/run/secrets/dapr.io/sentrytoken, readOnly: true}
      resources:
      - invalid: voids
        paths:
          requests.cpu: metadata.annotations["dapr.io/sidecar-cpu-request"]
          requests.memory: metadata.annotations["dapr.io/sidecar-memory-request"]
          limits.cpu: metadata.annotations["dapr.io/sidecar-cpu-limit"]
          limits.memory: metadata.annotations["dapr.io/sidecar-memory-limit"]
      settings:
      - {field: image, path: 'metadata.annotations["dapr.io/sidecar-image"]'}
      - field: securityContext
        paths: {seccompProfile.type: 'metadata.annotations["dapr.io/sidecar-seccomp-profile-type"]'}
        note: the injector's variable SIDECAR_DROP_ALL_CAPABILITIES drops the capabilities
    approximate: ["${path}.args", "${path}.env"]
