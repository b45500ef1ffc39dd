apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: no-cpu-limits}
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
  validations:
  - expression: >-
      (object.spec.containers + object.spec.?initContainers.orValue([])).all(c, !c.?resources.?limits.?cpu.hasValue())
    message: CPU limits are not allowed
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: no-cpu-limits}
spec: {policyName: no-cpu-limits, validationActions: [Deny]}
