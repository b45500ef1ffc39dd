# Each mutation appends its name to the annotation "order", so the admitted pod shows who
# ran, in which order and how often. The containers that they add meet a LimitRange.
apiVersion: v1
kind: List
items:
- apiVersion: mutations.gatekeeper.sh/v1
  kind: Assign
  metadata: {name: gatekeeper-sidecar}
  spec:
    applyTo: &pod [{groups: [""], versions: [v1], kinds: [Pod]}]
    match: {labelSelector: {matchLabels: {try-gatekeeper: "on"}}}
    location: "spec.containers[name: gatekeeper].image"
    parameters: {assign: {value: "registry.test/gatekeeper:1"}}
- apiVersion: mutations.gatekeeper.sh/v1
  kind: Assign
  metadata: {name: gatekeeper-limit}
  spec:
    applyTo: *pod
    match: {labelSelector: {matchLabels: {team: shop}}}
    location: "spec.containers[name: *].resources.limits.memory"
    parameters: {assign: {value: 400Mi}, pathTests: [{subPath: "spec.containers[name: *].resources.limits.memory", condition: MustNotExist}]}
- &rules
  apiVersion: kyverno.io/v1
  kind: ClusterPolicy
  metadata: {name: closed}
  spec:
    rules:
    - name: r
      match: {any: [{resources: {kinds: [Pod], selector: {matchLabels: {try-closed: "on"}}}}]}
      mutate: {patchStrategicMerge: {metadata: {annotations: {order: "{{request.object.metadata.annotations.order || ''}} closed"}}}}
    - name: sidecar
      match: {any: [{resources: {kinds: [Pod], selector: {matchLabels: {try-kyverno: "on"}}}}]}
      mutate: {patchStrategicMerge: {spec: {containers: [{name: kyverno, image: "registry.test/kyverno:1"}]}}}
- <<: *rules
  metadata: {name: a-open}
  spec:
    webhookConfiguration: {failurePolicy: Ignore}
    rules:
    - name: r
      match: {any: [{resources: {kinds: [Pod], selector: {matchLabels: {team: shop}}}}]}
      mutate: {patchStrategicMerge: {metadata: {annotations: {order: "{{request.object.metadata.annotations.order || ''}} open"}}}}
- <<: *rules
  metadata: {name: b-own, annotations: {pod-policies.kyverno.io/autogen-controllers: none}}
  spec:
    webhookConfiguration: {matchConditions: [{name: tried, expression: "'try-own' in object.metadata.labels || 'late' in object.metadata.labels"}]}
    rules:
    - name: r
      match: {any: [{resources: {kinds: [Pod]}}]}
      mutate: {patchStrategicMerge: {metadata: {annotations: {order: "{{request.object.metadata.annotations.order || ''}} own"}}}}
- &cel
  apiVersion: policies.kyverno.io/v1
  kind: MutatingPolicy
  metadata: {name: cel-gold}
  spec:
    autogen: &none {podControllers: {controllers: []}}
    matchConstraints:
      resourceRules: &pods [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
      namespaceSelector: {matchLabels: {tier: gold}}
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration: {expression: "Object{metadata: Object.metadata{annotations: {'order': object.metadata.?annotations.?order.orValue('') + ' gold'}}}"}
- <<: *cel
  metadata: {name: cel-prod}
  spec:
    autogen: *none
    matchConstraints: {resourceRules: *pods, namespaceSelector: {matchLabels: {env: prod}}}
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration: {expression: "Object{metadata: Object.metadata{annotations: {'order': object.metadata.?annotations.?order.orValue('') + ' prod'}}}"}
- <<: *cel
  metadata: {name: cel-selected}
  spec:
    autogen: *none
    matchConstraints: {resourceRules: *pods, objectSelector: {matchLabels: {try-selected: "on"}}}
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration: {expression: "Object{metadata: Object.metadata{annotations: {'order': object.metadata.?annotations.?order.orValue('') + ' selected'}}}"}
- <<: *cel
  metadata: {name: cel-conditional}
  spec:
    autogen: *none
    matchConstraints: {resourceRules: *pods}
    matchConditions: [{name: tried, expression: "'try-conditional' in object.metadata.labels"}]
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration: {expression: "Object{metadata: Object.metadata{annotations: {'order': object.metadata.?annotations.?order.orValue('') + ' conditional'}}}"}
- <<: *cel
  kind: NamespacedMutatingPolicy
  metadata: {name: cel-late, namespace: ranged}
  spec:
    autogen: *none
    matchConstraints: {resourceRules: *pods}
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: >
          Object{
            metadata: Object.metadata{labels: {'late': 'on'}, annotations: {'order': object.metadata.?annotations.?order.orValue('') + ' late'}},
            spec: Object.spec{containers: [Object.spec.containers{name: 'late', image: 'registry.test/late:1'}]}
          }
- <<: *rules
  metadata: {name: limits, annotations: {pod-policies.kyverno.io/autogen-controllers: none}}
  spec:
    rules:
    - name: r
      match: {any: [{resources: {kinds: [Pod], namespaces: [shop, ranged]}}]}
      validate: {failureAction: Enforce, pattern: {spec: {containers: [{resources: {limits: {memory: "?*"}}}]}}}
- apiVersion: templates.gatekeeper.sh/v1
  kind: ConstraintTemplate
  metadata: {name: requests}
  spec:
    crd: {spec: {names: {kind: Requests}}}
    targets:
    - target: admission.k8s.gatekeeper.sh
      rego: |
        package requests
        violation[{"msg": sprintf("container <%v> requests no memory", [c.name])}] {
          c := input.review.object.spec.containers[_]
          not c.resources.requests.memory
        }
- {apiVersion: constraints.gatekeeper.sh/v1beta1, kind: Requests, metadata: {name: requests}, spec: {match: {namespaces: [prod-eu, ranged]}}}
