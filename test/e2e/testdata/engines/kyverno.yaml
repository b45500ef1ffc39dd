# A label try-NAME on a pod makes one policy act. Those named never-* must not act at all.
# Kyverno runs the mutations of one webhook in any order, so here they must not overlap.
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: ConfigMap, metadata: {name: teams, namespace: shop}, data: {allowed: '["shop"]', owner: ops}}
- &policy
  apiVersion: kyverno.io/v1
  kind: ClusterPolicy
  metadata: {name: content}
  spec:
    rules:
    - name: tag
      match: &pods {any: [{resources: {kinds: [Pod]}}]}
      exclude: {any: [{resources: {namespaces: [legacy]}}]}
      validate: {failureAction: Enforce, message: An image needs a tag., pattern: {spec: {containers: [{image: "!*:latest"}]}}}
    - name: registry
      match: {any: [{resources: {kinds: [Pod], namespaces: [shop, prod-*]}}]}
      validate:
        failureAction: Enforce
        message: "Images come from registry.test."
        foreach: [{list: "request.object.spec.[initContainers, containers][]", deny: {conditions: {any: [{key: "{{element.image}}", operator: NotEquals, value: registry.test/*}]}}}]
    - name: memory
      match: {any: [{resources: {kinds: [Pod], namespaceSelector: {matchLabels: {tier: silver}}}}]}
      validate:
        failureAction: Enforce
        anyPattern: [{spec: {containers: [{resources: {limits: {memory: <=512Mi}}}]}}, {metadata: {labels: {team: search}}}]
- <<: *policy
  metadata: {name: baseline}
  spec:
    validationFailureAction: Enforce
    rules: [{name: baseline, match: *pods, validate: {podSecurity: {level: baseline, version: latest}}}]
- <<: *policy
  metadata: {name: replicas}
  spec:
    rules:
    - name: few
      match: {any: [{resources: {kinds: [Deployment, StatefulSet, ReplicaSet]}}]}
      validate: {failureAction: Enforce, message: "{{request.object.spec.replicas}} are too many.", pattern: {spec: {replicas: <5}}}
- <<: *policy
  metadata: {name: no-autogen, annotations: {pod-policies.kyverno.io/autogen-controllers: none}}
  spec: {rules: [{name: r, match: *pods, validate: {failureAction: Enforce, pattern: {metadata: {labels: {X(try-pods): "null"}}}}}]}
- <<: *policy
  metadata: {name: some-autogen, annotations: {pod-policies.kyverno.io/autogen-controllers: "StatefulSet,CronJob,ReplicaSet"}}
  spec: {rules: [{name: r, match: *pods, validate: {failureAction: Enforce, pattern: {metadata: {labels: {X(try-some): "null"}}}}}]}
- <<: *policy
  metadata: {name: selected}
  spec:
    rules:
    - name: r
      match: {all: [{resources: {kinds: [Pod], selector: {matchLabels: {try-selected: "on"}}}}, {resources: {kinds: [Pod], names: [case-1*]}}]}
      validate: {failureAction: Enforce, message: "{{request.namespace}} has no room for {{images.containers.app.path}}.", deny: {}}
- <<: *policy
  metadata: {name: requester}
  spec:
    background: false
    rules:
    - name: r
      match: {any: [{resources: {kinds: [Pod], selector: {matchLabels: {try-user: "on"}}}}]}
      exclude: {any: [{clusterRoles: ["system:controller:job-controller"]}, {subjects: [{kind: ServiceAccount, namespace: kube-system, name: statefulset-controller}]}]}
      validate: {failureAction: Enforce, message: "Sent by {{request.userInfo.username}}.", deny: {}}
- <<: *policy
  metadata: {name: from-configmap}
  spec:
    rules:
    - name: r
      match: *pods
      context: [{name: teams, configMap: {name: teams, namespace: shop}}, {name: team, variable: {jmesPath: request.object.metadata.labels.team, default: none}}]
      preconditions: {all: [{key: "{{request.object.metadata.labels.\"try-context\" || ''}}", operator: Equals, value: "on"}]}
      validate:
        failureAction: Enforce
        message: "Ask {{teams.data.owner}} about {{team}}."
        deny: {conditions: {any: [{key: "{{team}}", operator: AnyNotIn, value: "{{parse_json(teams.data.allowed)}}"}]}}
- <<: *policy
  metadata: {name: audited}
  spec: {emitWarning: true, rules: [{name: r, match: *pods, validate: {failureAction: Audit, pattern: {metadata: {labels: {X(try-audit): "null"}}}}}]}
- <<: *policy
  metadata: {name: mixed}
  spec:
    rules:
    - {name: audits, match: *pods, validate: {failureAction: Audit, pattern: {metadata: {labels: {X(try-mixed-audit): "null"}}}}}
    - {name: enforces, match: *pods, validate: {failureAction: Enforce, pattern: {metadata: {labels: {X(try-mixed-enforce): "null"}}}}}
    - {name: unstated, match: *pods, validate: {pattern: {metadata: {labels: {X(try-mixed-unstated): "null"}}}}}
- <<: *policy
  metadata: {name: mixed-own}
  spec:
    webhookConfiguration: {matchConditions: [{name: not-search, expression: "request.namespace != 'search'"}]}
    rules:
    - {name: audits, match: *pods, validate: {failureAction: Audit, pattern: {metadata: {labels: {X(try-own-audit): "null"}}}}}
    - {name: enforces, match: *pods, validate: {failureAction: Enforce, pattern: {metadata: {labels: {X(try-own-enforce): "null"}}}}}
- <<: *policy
  metadata: {name: raised}
  spec:
    rules:
    - name: r
      match: *pods
      validate:
        failureAction: Audit
        failureActionOverrides: [{action: Enforce, namespaces: [prod-*]}, {action: Enforce, namespaceSelector: {matchLabels: {tier: silver}}}]
        pattern: {metadata: {labels: {X(try-raised): "null"}}}
- <<: *policy
  metadata: {name: lowered}
  spec:
    validationFailureAction: Enforce
    validationFailureActionOverrides: [{action: Audit, namespaces: [prod-*]}, {action: Audit, namespaceSelector: {matchLabels: {tier: gold}}}]
    webhookConfiguration: {failurePolicy: Ignore}
    rules: [{name: r, match: *pods, validate: {pattern: {metadata: {labels: {X(try-lowered): "null"}}}}}]
- <<: *policy
  metadata: {name: first-only}
  spec:
    applyRules: One
    validationFailureAction: Enforce
    rules:
    - {name: in-shop, match: {any: [{resources: {kinds: [Pod], namespaces: [shop]}}]}, validate: {pattern: {metadata: {labels: {app: "?*"}}}}}
    - {name: elsewhere, match: *pods, validate: {pattern: {metadata: {labels: {X(try-first): "null"}}}}}
- <<: *policy
  metadata: {name: errs}
  spec:
    rules:
    - name: r
      match: {any: [{resources: {kinds: [Pod], selector: {matchLabels: {try-error: "on"}}}}]}
      validate: &errs {failureAction: Enforce, deny: {conditions: {any: [{key: "{{request.object.spec.nonesuch}}", operator: Equals, value: 1}]}}}
- <<: *policy
  metadata: {name: errs-ignored}
  spec:
    webhookConfiguration: {failurePolicy: Ignore}
    rules: [{name: r, match: {any: [{resources: {kinds: [Pod], selector: {matchLabels: {try-error-ignored: "on"}}}}]}, validate: *errs}]
- <<: *policy
  metadata: {name: errs-audited}
  spec: {rules: [{name: r, match: {any: [{resources: {kinds: [Pod], selector: {matchLabels: {try-error-audited: "on"}}}}]}, validate: {<<: *errs, failureAction: Audit}}]}
- <<: *policy
  metadata: {name: never-update}
  spec: {rules: [{name: r, match: {any: [{resources: {kinds: [Pod], operations: [UPDATE]}}]}, validate: {failureAction: Enforce, deny: {}}}]}
- <<: *policy
  metadata: {name: in-cel}
  spec:
    rules:
    - name: r
      match: {any: [{resources: {kinds: [Pod], operations: [CREATE]}}]}
      validate:
        failureAction: Enforce
        cel: {expressions: [{expression: "!('try-cel' in object.metadata.?labels.orValue({}))", messageExpression: "'Not in ' + string(namespaceObject.metadata.name)"}]}
- <<: *policy
  metadata: {name: handed-over}
  spec:
    rules:
    - name: r
      match: {any: [{resources: {kinds: [Pod], operations: [CREATE]}}]}
      validate:
        failureAction: Enforce
        cel: {generate: true, expressions: [{expression: "!('try-native' in object.metadata.?labels.orValue({}))", message: The API server refuses it.}]}
- <<: *policy
  kind: Policy
  metadata: {name: local, namespace: search}
  spec: {rules: [{name: r, match: *pods, validate: {failureAction: Enforce, pattern: {metadata: {labels: {X(try-local): "null"}}}}}]}
- <<: *policy
  metadata: {name: excepted}
  spec: {rules: [{name: r, match: *pods, validate: {failureAction: Enforce, pattern: {metadata: {labels: {X(try-excepted): "null"}}}}}]}

- &exception
  apiVersion: kyverno.io/v2
  kind: PolicyException
  metadata: {name: whole, namespace: shop}
  spec:
    exceptions: [{policyName: excepted, ruleNames: [r, autogen-r, autogen-cronjob-r]}, {policyName: search/local, ruleNames: [r]}]
    match: {any: [{resources: {namespaceSelector: {matchLabels: {tier: gold}}}}, {resources: {names: [case-1*], namespaces: [search]}}]}
- <<: *exception
  metadata: {name: conditional, namespace: shop}
  spec:
    exceptions: [{policyName: excepted, ruleNames: ["*"]}, {policyName: labelled, ruleNames: ["*"]}]
    match: {any: [{resources: {kinds: [Pod], namespaces: [prod-eu]}}]}
    conditions: {all: [{key: "{{request.object.metadata.labels.team || ''}}", operator: Equals, value: shop}]}
- <<: *exception
  metadata: {name: host-network, namespace: shop}
  spec:
    exceptions: [{policyName: baseline, ruleNames: ["*"]}]
    match: {any: [{resources: {namespaces: [shop, ranged]}}]}
    podSecurity: [{controlName: Host Namespaces}]

- <<: *policy
  metadata: {name: labelled}
  spec:
    rules:
    - name: r
      match: *pods
      context: [{name: teams, configMap: {name: teams, namespace: shop}}]
      mutate: {patchStrategicMerge: {metadata: {labels: {+(owner): "{{teams.data.owner}}"}}}}
- <<: *policy
  metadata: {name: sized}
  spec:
    rules:
    - name: limits
      match: {any: [{resources: {kinds: [Pod], namespaceSelector: {matchLabels: {env: prod}}}}]}
      mutate: {patchStrategicMerge: {spec: {containers: [{(name): "*", resources: {limits: {+(memory): 400Mi}}}]}}}
    - name: mirror
      match: {any: [{resources: {kinds: [Pod], namespaces: [prod-eu]}}]}
      mutate:
        foreach:
        - list: request.object.spec.containers
          patchStrategicMerge: {spec: {containers: [{name: "{{element.name}}", image: "registry.test/{{images.containers.\"{{element.name}}\".path}}:1"}]}}
- <<: *policy
  metadata: {name: appends}
  spec:
    rules:
    - name: r
      match: {any: [{resources: {kinds: [Pod], selector: {matchLabels: {try-append: "on"}}}}]}
      mutate: {patchesJson6902: '[{"op": "add", "path": "/spec/tolerations/-", "value": {"key": "spot", "operator": "Exists"}}]'}
- <<: *policy
  metadata: {name: patch-fails}
  spec:
    rules:
    - name: r
      match: {any: [{resources: {kinds: [Pod], selector: {matchLabels: {try-patch: "on"}}}}]}
      mutate: &fails {patchStrategicMerge: {metadata: {annotations: {lost: "{{request.object.spec.nonesuch}}"}}}}
- <<: *policy
  metadata: {name: patch-ignored}
  spec:
    webhookConfiguration: {failurePolicy: Ignore}
    rules:
    - {name: works, match: &ignored {any: [{resources: {kinds: [Pod], selector: {matchLabels: {try-patch-ignored: "on"}}}}]}, mutate: {patchStrategicMerge: {spec: {subdomain: kept}}}}
    - {name: fails, match: *ignored, mutate: *fails}
- <<: *policy
  kind: Policy
  metadata: {name: late, namespace: shop}
  spec:
    webhookConfiguration: {failurePolicy: Ignore}
    rules:
    - name: r
      match: *pods
      preconditions: {all: [{key: "{{request.object.metadata.labels.team || ''}}", operator: Equals, value: search}]}
      mutate: {patchStrategicMerge: {spec: {containers: [{name: sidecar, image: "registry.test/sidecar:1"}]}}}
