# A label try-NAME on a pod makes one policy act. Those named never-* must not act at all.
apiVersion: v1
kind: List
items:
- &validating
  apiVersion: policies.kyverno.io/v1
  kind: ValidatingPolicy
  metadata: {name: content}
  spec: &denies
    validationActions: [Deny]
    matchConstraints: &pods {resourceRules: &rules [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}
    variables: [{name: all, expression: "object.spec.containers + object.spec.?initContainers.orValue([])"}]
    validations:
    - {expression: "variables.all.all(c, !c.image.endsWith(':latest'))", message: An image needs a tag.}
    - {expression: "!object.spec.?hostNetwork.orValue(false)", messageExpression: "'No host network in ' + string(namespaceObject.metadata.name)"}
    - expression: "!('try-plain' in object.metadata.?labels.orValue({}))"
- {<<: *validating, metadata: {name: warns}, spec: {<<: *denies, validationActions: [Warn], validations: [{expression: "!('try-warn' in object.metadata.labels)", message: Beware.}]}}
- {<<: *validating, metadata: {name: audits}, spec: {<<: *denies, validationActions: [Audit], validations: [{expression: "!('try-audit' in object.metadata.labels)"}]}}
- {<<: *validating, metadata: {name: unstated}, spec: {matchConstraints: *pods, validations: [{expression: "!('try-unstated' in object.metadata.labels)"}]}}
- <<: *validating
  metadata: {name: gold}
  spec:
    <<: *denies
    matchConstraints: {resourceRules: *rules, namespaceSelector: {matchLabels: {tier: gold}}}
    validations: [{expression: "!('try-gold' in object.metadata.labels)"}]
- <<: *validating
  metadata: {name: selected}
  spec: {<<: *denies, matchConstraints: {resourceRules: *rules, objectSelector: {matchLabels: {try-selected: "on"}}}, validations: [{expression: "false"}]}
- <<: *validating
  metadata: {name: conditional}
  spec: {<<: *denies, matchConditions: [{name: tried, expression: "'try-conditional' in object.metadata.labels"}], validations: [{expression: "false"}]}
- <<: *validating
  metadata: {name: requester}
  spec:
    <<: *denies
    autogen: {podControllers: {controllers: []}}
    validations: [{expression: "!('try-user' in object.metadata.labels) || request.userInfo.username.endsWith('job-controller')"}]
- <<: *validating
  metadata: {name: some-autogen}
  spec:
    <<: *denies
    autogen: {podControllers: {controllers: [statefulsets, cronjobs]}}
    validations: [{expression: "!('try-some' in object.metadata.labels)"}]
- <<: *validating
  metadata: {name: handed-over}
  spec:
    <<: *denies
    autogen: {podControllers: {controllers: []}, validatingAdmissionPolicy: {enabled: true}}
    validations: [{expression: "!('try-native' in object.metadata.labels)", message: The API server refuses it.}]
- <<: *validating
  metadata: {name: replicas}
  spec:
    validationActions: [Deny]
    matchConstraints: {resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments, replicasets]}]}
    validations: [{expression: "object.spec.replicas < 5"}]
- {<<: *validating, metadata: {name: errs}, spec: {<<: *denies, validations: [{expression: "!('try-error' in object.metadata.labels) || object.spec.nonesuch"}]}}
- <<: *validating
  metadata: {name: errs-ignored}
  spec: {<<: *denies, failurePolicy: Ignore, validations: [{expression: "!('try-error-ignored' in object.metadata.labels) || object.spec.nonesuch"}]}
- <<: *validating
  metadata: {name: match-errs}
  spec: {<<: *denies, matchConditions: [{name: m, expression: "'try-match' in object.metadata.labels && object.spec.nonesuch"}], validations: [{expression: "true"}]}
- <<: *validating
  metadata: {name: match-errs-audited}
  spec:
    <<: *denies
    validationActions: [Audit]
    matchConditions: [{name: m, expression: "'try-match-audited' in object.metadata.labels && object.spec.nonesuch"}]
    validations: [{expression: "true"}]
- <<: *validating
  metadata: {name: never-match-errs-ignored}
  spec:
    <<: *denies
    failurePolicy: Ignore
    matchConditions: [{name: m, expression: "'try-match-ignored' in object.metadata.labels && object.spec.nonesuch"}]
    validations: [{expression: "false"}]
- {<<: *validating, metadata: {name: never-admission}, spec: {<<: *denies, evaluation: {admission: {enabled: false}}, validations: [{expression: "false"}]}}
- <<: *validating
  kind: NamespacedValidatingPolicy
  metadata: {name: local, namespace: shop}
  spec: {<<: *denies, validations: [{expression: "!('try-local' in object.metadata.labels)"}]}
- <<: *validating
  kind: NamespacedValidatingPolicy
  metadata: {name: local-selected, namespace: search}
  spec:
    <<: *denies
    matchConstraints: {resourceRules: *rules, namespaceSelector: {matchLabels: {tier: silver}}}
    validations: [{expression: "!('try-local' in object.metadata.labels)"}]
- {<<: *validating, metadata: {name: excepted}, spec: {<<: *denies, validations: [{expression: "!('try-excepted' in object.metadata.labels)"}]}}
- <<: *validating
  kind: PolicyException
  metadata: {name: in-shop, namespace: shop}
  spec:
    policyRefs: [{kind: ValidatingPolicy, name: excepted}, {kind: MutatingPolicy, name: labelled}, {kind: ValidatingPolicy, name: handed-over}]
    matchConditions: [{name: shop, expression: "object.metadata.namespace == 'shop'"}]

- &mutating
  <<: *validating
  kind: MutatingPolicy
  metadata: {name: labelled}
  spec:
    matchConstraints: *pods
    mutations: [{patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{metadata: Object.metadata{labels: {'owner': 'ops'}}}"}}]
- <<: *mutating
  metadata: {name: sized}
  spec:
    matchConstraints: {resourceRules: *rules, namespaceSelector: {matchLabels: {env: prod}}}
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: >
          Object{spec: Object.spec{containers: object.spec.containers.map(c, Object.spec.containers{name: c.name, imagePullPolicy: 'Always'})}}
- <<: *mutating
  metadata: {name: appends}
  spec:
    matchConstraints: *pods
    autogen: {podControllers: {controllers: []}}
    reinvocationPolicy: IfNeeded
    matchConditions: [{name: tried, expression: "'try-append' in object.metadata.labels"}]
    mutations: [{patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/spec/tolerations/-', value: {'key': 'spot', 'operator': 'Exists'}}]"}}]
- <<: *mutating
  metadata: {name: patched-with-autogen}
  spec:
    matchConstraints: *pods
    matchConditions: [{name: tried, expression: "'try-autogen-patch' in object.metadata.labels"}]
    mutations: [{patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/spec/subdomain', value: 'patched'}]"}}]
- <<: *mutating
  metadata: {name: patch-fails}
  spec: &fails
    matchConstraints: {resourceRules: *rules, objectSelector: {matchLabels: {try-patch: "on"}}}
    mutations: [{patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/spec/nonesuch/0/key', value: object.spec.nonesuch}]"}}]
- <<: *mutating
  metadata: {name: patch-ignored}
  spec: {<<: *fails, failurePolicy: Ignore, matchConstraints: {resourceRules: *rules, objectSelector: {matchLabels: {try-patch-ignored: "on"}}}}
- <<: *mutating
  metadata: {name: patch-match-errs}
  spec: {<<: *fails, matchConstraints: *pods, matchConditions: [{name: m, expression: "'try-patch-match' in object.metadata.labels && object.spec.nonesuch"}]}
- <<: *mutating
  kind: NamespacedMutatingPolicy
  metadata: {name: sidecar, namespace: ranged}
  spec:
    matchConstraints: *pods
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration: {expression: "Object{spec: Object.spec{containers: [Object.spec.containers{name: 'sidecar', image: 'registry.test/sidecar:1'}]}}"}
