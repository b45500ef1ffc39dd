apiVersion: v1
kind: Namespace
metadata: {name: registry}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: mirror-only}
spec:
  matchConstraints:
    namespaceSelector:
      matchLabels: {kubernetes.io/metadata.name: registry}
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
  validations:
  - expression: (object.spec.containers + object.spec.?initContainers.orValue([])).all(c, c.image.startsWith('mirror.example.com/'))
    message: Images must come from the mirror.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: mirror-only}
spec: {policyName: mirror-only, validationActions: [Deny]}
