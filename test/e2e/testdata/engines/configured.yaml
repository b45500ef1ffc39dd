# Kyverno with a ConfigMap other than that of its default install.
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: kyverno, namespace: kyverno}
  data:
    resourceFilters: "[Deployment,shop,*][Pod,search,case-1*][*/*,legacy,*]"
    excludeUsernames: system:serviceaccount:kube-system:job-controller
    defaultRegistry: registry.test
    enableDefaultRegistryMutation: "true"
    matchConditions: '[{"name": "tried", "expression": "!(''try-condition'' in object.metadata.?labels.orValue({}))"}]'
    webhooks: >
      {"namespaceSelector": {"matchExpressions": [{"key": "admission.gatekeeper.sh/ignore", "operator": "DoesNotExist"}]},
       "objectSelector": {"matchExpressions": [{"key": "try-unselected", "operator": "DoesNotExist"}]}}
- &rules
  apiVersion: kyverno.io/v1
  kind: ClusterPolicy
  metadata: {name: shared}
  spec:
    rules:
    - name: registry
      match: &pods {any: [{resources: {kinds: [Pod]}}]}
      validate:
        failureAction: Enforce
        message: "{{images.containers.app.registry}} is another registry."
        deny: {conditions: {any: [{key: "{{images.containers.app.registry}}", operator: NotEquals, value: registry.test}]}}
    - {name: label, match: *pods, validate: {failureAction: Enforce, pattern: {metadata: {labels: {X(try-shared): "null"}}}}}
    - {name: mark, match: *pods, mutate: {patchStrategicMerge: {metadata: {annotations: {shared: seen}}}}}
- <<: *rules
  metadata: {name: own}
  spec:
    webhookConfiguration: {matchConditions: [{name: elsewhere, expression: "request.namespace != 'prod-eu'"}]}
    rules:
    - {name: label, match: *pods, validate: {failureAction: Enforce, pattern: {metadata: {labels: {X(try-own): "null"}}}}}
    - {name: mark, match: *pods, mutate: {patchStrategicMerge: {metadata: {annotations: {own: seen}}}}}
- &cel
  apiVersion: policies.kyverno.io/v1
  kind: ValidatingPolicy
  metadata: {name: in-cel}
  spec:
    matchConstraints: &constraints {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}
    validations: [{expression: "!('try-cel' in object.metadata.labels)"}]
- <<: *cel
  kind: MutatingPolicy
  metadata: {name: marks}
  spec:
    matchConstraints: *constraints
    mutations: [{patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{metadata: Object.metadata{annotations: {'cel': 'seen'}}}"}}]
