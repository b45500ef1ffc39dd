apiVersion: v1
kind: Namespace
metadata:
  labels:
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/enforce-version: latest
  name: shop
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: team
  namespace: default
spec:
  hard:
    limits.memory: 16Gi
    requests.cpu: "8"
    pods: "20"
  scopeSelector:
    matchExpressions:
    - scopeName: PriorityClass
      operator: In
      values: [high]
---
apiVersion: v1
kind: LimitRange
metadata:
  name: bounds
  namespace: default
spec:
  limits:
  - type: Container
    max:
      cpu: "2"
      memory: 2Gi
    default:
      memory: 256Mi
---
apiVersion: v1
kind: Node
metadata:
  name: worker
  labels:
    pool: batch
spec:
  taints:
  - key: dedicated
    value: batch
    effect: NoSchedule
  unschedulable: false
status:
  allocatable:
    cpu: "4"
    memory: 8Gi
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: high
value: 1000
globalDefault: false
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata:
  name: sandbox
  labels:
    tier: safe
handler: runsc
overhead:
  podFixed:
    memory: 64Mi
scheduling:
  nodeSelector:
    pool: sandbox
  tolerations:
  - key: sandbox
    operator: Exists
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: named
spec:
  matchConstraints:
    namespaceSelector:
      matchLabels:
        tier: production
    resourceRules:
    - operations: [CREATE]
      apiGroups: [""]
      apiVersions: [v1]
      resources: [pods]
  validations:
  - expression: has(object.metadata.name)
    message: give it a name
  failurePolicy: Fail
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: named
spec:
  matchResources:
    objectSelector:
      matchLabels:
        app: web
  policyName: named
  validationActions: [Deny]
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata:
  name: limits
spec:
  rules:
  - name: memory
    match:
      any:
      - resources:
          kinds: [Pod]
          selector:
            matchLabels:
              app: web
    validate:
      failureAction: Enforce
      message: set a limit
      pattern:
        spec:
          containers:
          - name: "?*"
  background: false
---
apiVersion: policies.kyverno.io/v1beta1
kind: ValidatingPolicy
metadata:
  name: named
spec:
  validationActions: [Deny]
  matchConstraints:
    resourceRules:
    - operations: [CREATE]
      apiGroups: [""]
      apiVersions: [v1]
      resources: [pods]
  validations:
  - expression: has(object.metadata.name)
    message: give it a name
---
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  name: never
spec:
  crd:
    spec:
      names:
        kind: Never
  targets:
  - target: admission.k8s.gatekeeper.sh
    rego: "package never\nviolation[{\"msg\": \"no\"}] { false }"
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  name: pull
spec:
  applyTo:
  - groups: [""]
    kinds: [Pod]
    versions: [v1]
  match:
    scope: Namespaced
    namespaces: [shop]
  location: spec.dnsPolicy
  parameters:
    assign:
      value: Default
