---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: podprofiles.podtailor.dev
spec:
  group: podtailor.dev
  names:
    categories:
    - podtailor
    kind: PodProfile
    listKind: PodProfileList
    plural: podprofiles
    shortNames:
    - pp
    singular: podprofile
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="InForce")].status
      name: In force
      type: string
    - jsonPath: .status.conditions[?(@.type=="InForce")].reason
      name: Reason
      type: string
    - jsonPath: .spec.priority
      name: Priority
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="InForce")].message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: PodProfile sets resources, placement and security contexts on
          the pods of its namespace.
        properties:
          apiVersion:
            description: APIVersion defines the versioned schema of this representation
              of an object.
            type: string
          kind:
            description: Kind is a string value representing the REST resource this
              object represents.
            type: string
          metadata:
            type: object
          spec:
            description: PodProfileSpec says which pods to change, and how.
            properties:
              affinity:
                description: Affinity narrows what the pod has, and never widens it.
                properties:
                  nodeAffinity:
                    description: NodeAffinity is as in a Pod.
                    properties:
                      preferredDuringSchedulingIgnoredDuringExecution:
                        items:
                          description: PreferredNodeTerm is a term with a weight.
                          properties:
                            preference:
                              description: NodeSelectorTerm selects the nodes that
                                meet all of its requirements.
                              properties:
                                matchExpressions:
                                  items:
                                    description: Requirement compares one label with
                                      values.
                                    properties:
                                      key:
                                        description: LabelKey is the key of a label
                                          or taint.
                                        maxLength: 317
                                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                        type: string
                                      operator:
                                        enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                        - Gt
                                        - Lt
                                        type: string
                                      values:
                                        items:
                                          description: LabelValue is the value of
                                            a label or taint.
                                          maxLength: 63
                                          pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                          type: string
                                        type: array
                                    required:
                                    - key
                                    - operator
                                    type: object
                                    x-kubernetes-validations:
                                    - fieldPath: .values
                                      message: Exists and DoesNotExist take no values,
                                        and other operators need them
                                      rule: (has(self.values) && size(self.values)
                                        > 0) != (self.operator in ['Exists', 'DoesNotExist'])
                                    - fieldPath: .values
                                      message: Gt and Lt take one whole number
                                      rule: '!(self.operator in [''Gt'', ''Lt''])
                                        || has(self.values) && size(self.values) ==
                                        1 && self.values[0].matches(''^[0-9]{1,18}$'')'
                                  maxItems: 50
                                  type: array
                                matchFields:
                                  items:
                                    description: NodeNameRequirement asks for one
                                      node, or any other.
                                    properties:
                                      key:
                                        enum:
                                        - metadata.name
                                        type: string
                                      operator:
                                        enum:
                                        - In
                                        - NotIn
                                        type: string
                                      values:
                                        items:
                                          maxLength: 253
                                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                          type: string
                                        maxItems: 1
                                        minItems: 1
                                        type: array
                                    required:
                                    - key
                                    - operator
                                    - values
                                    type: object
                                  maxItems: 50
                                  type: array
                              type: object
                              x-kubernetes-validations:
                              - message: a term without requirements matches no node
                                rule: has(self.matchExpressions) && size(self.matchExpressions)
                                  > 0 || has(self.matchFields) && size(self.matchFields)
                                  > 0
                            weight:
                              format: int32
                              maximum: 100
                              minimum: 1
                              type: integer
                          required:
                          - preference
                          - weight
                          type: object
                        maxItems: 50
                        type: array
                      requiredDuringSchedulingIgnoredDuringExecution:
                        description: NodeSelector selects the nodes that match any
                          of its terms.
                        properties:
                          nodeSelectorTerms:
                            items:
                              description: NodeSelectorTerm selects the nodes that
                                meet all of its requirements.
                              properties:
                                matchExpressions:
                                  items:
                                    description: Requirement compares one label with
                                      values.
                                    properties:
                                      key:
                                        description: LabelKey is the key of a label
                                          or taint.
                                        maxLength: 317
                                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                        type: string
                                      operator:
                                        enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                        - Gt
                                        - Lt
                                        type: string
                                      values:
                                        items:
                                          description: LabelValue is the value of
                                            a label or taint.
                                          maxLength: 63
                                          pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                          type: string
                                        type: array
                                    required:
                                    - key
                                    - operator
                                    type: object
                                    x-kubernetes-validations:
                                    - fieldPath: .values
                                      message: Exists and DoesNotExist take no values,
                                        and other operators need them
                                      rule: (has(self.values) && size(self.values)
                                        > 0) != (self.operator in ['Exists', 'DoesNotExist'])
                                    - fieldPath: .values
                                      message: Gt and Lt take one whole number
                                      rule: '!(self.operator in [''Gt'', ''Lt''])
                                        || has(self.values) && size(self.values) ==
                                        1 && self.values[0].matches(''^[0-9]{1,18}$'')'
                                  maxItems: 50
                                  type: array
                                matchFields:
                                  items:
                                    description: NodeNameRequirement asks for one
                                      node, or any other.
                                    properties:
                                      key:
                                        enum:
                                        - metadata.name
                                        type: string
                                      operator:
                                        enum:
                                        - In
                                        - NotIn
                                        type: string
                                      values:
                                        items:
                                          maxLength: 253
                                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                          type: string
                                        maxItems: 1
                                        minItems: 1
                                        type: array
                                    required:
                                    - key
                                    - operator
                                    - values
                                    type: object
                                  maxItems: 50
                                  type: array
                              type: object
                              x-kubernetes-validations:
                              - message: a term without requirements matches no node
                                rule: has(self.matchExpressions) && size(self.matchExpressions)
                                  > 0 || has(self.matchFields) && size(self.matchFields)
                                  > 0
                            maxItems: 50
                            minItems: 1
                            type: array
                        required:
                        - nodeSelectorTerms
                        type: object
                    type: object
                  podAffinity:
                    description: PodAffinity is as in a Pod.
                    properties:
                      preferredDuringSchedulingIgnoredDuringExecution:
                        items:
                          description: PreferredPodTerm is a term with a weight.
                          properties:
                            podAffinityTerm:
                              description: PodAffinityTerm is as in a Pod.
                              properties:
                                labelSelector:
                                  description: LabelSelector selects by label, as
                                    elsewhere in Kubernetes.
                                  properties:
                                    matchExpressions:
                                      items:
                                        description: Requirement compares one label
                                          with values.
                                        properties:
                                          key:
                                            description: LabelKey is the key of a
                                              label or taint.
                                            maxLength: 317
                                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                            type: string
                                          operator:
                                            enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                            - Gt
                                            - Lt
                                            type: string
                                          values:
                                            items:
                                              description: LabelValue is the value
                                                of a label or taint.
                                              maxLength: 63
                                              pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                              type: string
                                            type: array
                                        required:
                                        - key
                                        - operator
                                        type: object
                                        x-kubernetes-validations:
                                        - fieldPath: .operator
                                          message: Gt and Lt are only for nodes
                                          rule: '!(self.operator in [''Gt'', ''Lt''])'
                                        - fieldPath: .values
                                          message: Exists and DoesNotExist take no
                                            values, and other operators need them
                                          rule: (has(self.values) && size(self.values)
                                            > 0) != (self.operator in ['Exists', 'DoesNotExist'])
                                        - fieldPath: .values
                                          message: Gt and Lt take one whole number
                                          rule: '!(self.operator in [''Gt'', ''Lt''])
                                            || has(self.values) && size(self.values)
                                            == 1 && self.values[0].matches(''^[0-9]{1,18}$'')'
                                      maxItems: 50
                                      type: array
                                    matchLabels:
                                      additionalProperties:
                                        description: LabelValue is the value of a
                                          label or taint.
                                        maxLength: 63
                                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                        type: string
                                      description: Labels must all be present.
                                      maxProperties: 50
                                      type: object
                                      x-kubernetes-validations:
                                      - message: each key must be a valid label key
                                        rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                                  type: object
                                matchLabelKeys:
                                  items:
                                    description: LabelKey is the key of a label or
                                      taint.
                                    maxLength: 317
                                    pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    type: string
                                  maxItems: 10
                                  type: array
                                  x-kubernetes-list-type: set
                                mismatchLabelKeys:
                                  items:
                                    description: LabelKey is the key of a label or
                                      taint.
                                    maxLength: 317
                                    pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    type: string
                                  maxItems: 50
                                  type: array
                                namespaceSelector:
                                  description: LabelSelector selects by label, as
                                    elsewhere in Kubernetes.
                                  properties:
                                    matchExpressions:
                                      items:
                                        description: Requirement compares one label
                                          with values.
                                        properties:
                                          key:
                                            description: LabelKey is the key of a
                                              label or taint.
                                            maxLength: 317
                                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                            type: string
                                          operator:
                                            enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                            - Gt
                                            - Lt
                                            type: string
                                          values:
                                            items:
                                              description: LabelValue is the value
                                                of a label or taint.
                                              maxLength: 63
                                              pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                              type: string
                                            type: array
                                        required:
                                        - key
                                        - operator
                                        type: object
                                        x-kubernetes-validations:
                                        - fieldPath: .operator
                                          message: Gt and Lt are only for nodes
                                          rule: '!(self.operator in [''Gt'', ''Lt''])'
                                        - fieldPath: .values
                                          message: Exists and DoesNotExist take no
                                            values, and other operators need them
                                          rule: (has(self.values) && size(self.values)
                                            > 0) != (self.operator in ['Exists', 'DoesNotExist'])
                                        - fieldPath: .values
                                          message: Gt and Lt take one whole number
                                          rule: '!(self.operator in [''Gt'', ''Lt''])
                                            || has(self.values) && size(self.values)
                                            == 1 && self.values[0].matches(''^[0-9]{1,18}$'')'
                                      maxItems: 50
                                      type: array
                                    matchLabels:
                                      additionalProperties:
                                        description: LabelValue is the value of a
                                          label or taint.
                                        maxLength: 63
                                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                        type: string
                                      description: Labels must all be present.
                                      maxProperties: 50
                                      type: object
                                      x-kubernetes-validations:
                                      - message: each key must be a valid label key
                                        rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                                  type: object
                                namespaces:
                                  items:
                                    maxLength: 63
                                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                    type: string
                                  type: array
                                topologyKey:
                                  description: LabelKey is the key of a label or taint.
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  type: string
                              required:
                              - topologyKey
                              type: object
                              x-kubernetes-validations:
                              - fieldPath: .mismatchLabelKeys
                                message: needs a labelSelector, and no key of matchLabelKeys
                                rule: '!has(self.mismatchLabelKeys) || self.mismatchLabelKeys.all(k,
                                  has(self.labelSelector) && !(has(self.matchLabelKeys)
                                  && k in self.matchLabelKeys))'
                              - fieldPath: .matchLabelKeys
                                message: needs a labelSelector that does not use the
                                  same keys
                                rule: '!has(self.matchLabelKeys) || self.matchLabelKeys.all(k,
                                  has(self.labelSelector) && !(has(self.labelSelector.matchLabels)
                                  && k in self.labelSelector.matchLabels) && !(has(self.labelSelector.matchExpressions)
                                  && self.labelSelector.matchExpressions.exists(e,
                                  e.key == k)))'
                            weight:
                              format: int32
                              maximum: 100
                              minimum: 1
                              type: integer
                          required:
                          - podAffinityTerm
                          - weight
                          type: object
                        maxItems: 50
                        type: array
                      requiredDuringSchedulingIgnoredDuringExecution:
                        items:
                          description: PodAffinityTerm is as in a Pod.
                          properties:
                            labelSelector:
                              description: LabelSelector selects by label, as elsewhere
                                in Kubernetes.
                              properties:
                                matchExpressions:
                                  items:
                                    description: Requirement compares one label with
                                      values.
                                    properties:
                                      key:
                                        description: LabelKey is the key of a label
                                          or taint.
                                        maxLength: 317
                                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                        type: string
                                      operator:
                                        enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                        - Gt
                                        - Lt
                                        type: string
                                      values:
                                        items:
                                          description: LabelValue is the value of
                                            a label or taint.
                                          maxLength: 63
                                          pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                          type: string
                                        type: array
                                    required:
                                    - key
                                    - operator
                                    type: object
                                    x-kubernetes-validations:
                                    - fieldPath: .operator
                                      message: Gt and Lt are only for nodes
                                      rule: '!(self.operator in [''Gt'', ''Lt''])'
                                    - fieldPath: .values
                                      message: Exists and DoesNotExist take no values,
                                        and other operators need them
                                      rule: (has(self.values) && size(self.values)
                                        > 0) != (self.operator in ['Exists', 'DoesNotExist'])
                                    - fieldPath: .values
                                      message: Gt and Lt take one whole number
                                      rule: '!(self.operator in [''Gt'', ''Lt''])
                                        || has(self.values) && size(self.values) ==
                                        1 && self.values[0].matches(''^[0-9]{1,18}$'')'
                                  maxItems: 50
                                  type: array
                                matchLabels:
                                  additionalProperties:
                                    description: LabelValue is the value of a label
                                      or taint.
                                    maxLength: 63
                                    pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                    type: string
                                  description: Labels must all be present.
                                  maxProperties: 50
                                  type: object
                                  x-kubernetes-validations:
                                  - message: each key must be a valid label key
                                    rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                              type: object
                            matchLabelKeys:
                              items:
                                description: LabelKey is the key of a label or taint.
                                maxLength: 317
                                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                type: string
                              maxItems: 10
                              type: array
                              x-kubernetes-list-type: set
                            mismatchLabelKeys:
                              items:
                                description: LabelKey is the key of a label or taint.
                                maxLength: 317
                                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                type: string
                              maxItems: 50
                              type: array
                            namespaceSelector:
                              description: LabelSelector selects by label, as elsewhere
                                in Kubernetes.
                              properties:
                                matchExpressions:
                                  items:
                                    description: Requirement compares one label with
                                      values.
                                    properties:
                                      key:
                                        description: LabelKey is the key of a label
                                          or taint.
                                        maxLength: 317
                                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                        type: string
                                      operator:
                                        enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                        - Gt
                                        - Lt
                                        type: string
                                      values:
                                        items:
                                          description: LabelValue is the value of
                                            a label or taint.
                                          maxLength: 63
                                          pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                          type: string
                                        type: array
                                    required:
                                    - key
                                    - operator
                                    type: object
                                    x-kubernetes-validations:
                                    - fieldPath: .operator
                                      message: Gt and Lt are only for nodes
                                      rule: '!(self.operator in [''Gt'', ''Lt''])'
                                    - fieldPath: .values
                                      message: Exists and DoesNotExist take no values,
                                        and other operators need them
                                      rule: (has(self.values) && size(self.values)
                                        > 0) != (self.operator in ['Exists', 'DoesNotExist'])
                                    - fieldPath: .values
                                      message: Gt and Lt take one whole number
                                      rule: '!(self.operator in [''Gt'', ''Lt''])
                                        || has(self.values) && size(self.values) ==
                                        1 && self.values[0].matches(''^[0-9]{1,18}$'')'
                                  maxItems: 50
                                  type: array
                                matchLabels:
                                  additionalProperties:
                                    description: LabelValue is the value of a label
                                      or taint.
                                    maxLength: 63
                                    pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                    type: string
                                  description: Labels must all be present.
                                  maxProperties: 50
                                  type: object
                                  x-kubernetes-validations:
                                  - message: each key must be a valid label key
                                    rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                              type: object
                            namespaces:
                              items:
                                maxLength: 63
                                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                type: string
                              type: array
                            topologyKey:
                              description: LabelKey is the key of a label or taint.
                              maxLength: 317
                              pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                              type: string
                          required:
                          - topologyKey
                          type: object
                          x-kubernetes-validations:
                          - fieldPath: .mismatchLabelKeys
                            message: needs a labelSelector, and no key of matchLabelKeys
                            rule: '!has(self.mismatchLabelKeys) || self.mismatchLabelKeys.all(k,
                              has(self.labelSelector) && !(has(self.matchLabelKeys)
                              && k in self.matchLabelKeys))'
                          - fieldPath: .matchLabelKeys
                            message: needs a labelSelector that does not use the same
                              keys
                            rule: '!has(self.matchLabelKeys) || self.matchLabelKeys.all(k,
                              has(self.labelSelector) && !(has(self.labelSelector.matchLabels)
                              && k in self.labelSelector.matchLabels) && !(has(self.labelSelector.matchExpressions)
                              && self.labelSelector.matchExpressions.exists(e, e.key
                              == k)))'
                        maxItems: 50
                        type: array
                    type: object
                  podAntiAffinity:
                    description: PodAffinity is as in a Pod.
                    properties:
                      preferredDuringSchedulingIgnoredDuringExecution:
                        items:
                          description: PreferredPodTerm is a term with a weight.
                          properties:
                            podAffinityTerm:
                              description: PodAffinityTerm is as in a Pod.
                              properties:
                                labelSelector:
                                  description: LabelSelector selects by label, as
                                    elsewhere in Kubernetes.
                                  properties:
                                    matchExpressions:
                                      items:
                                        description: Requirement compares one label
                                          with values.
                                        properties:
                                          key:
                                            description: LabelKey is the key of a
                                              label or taint.
                                            maxLength: 317
                                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                            type: string
                                          operator:
                                            enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                            - Gt
                                            - Lt
                                            type: string
                                          values:
                                            items:
                                              description: LabelValue is the value
                                                of a label or taint.
                                              maxLength: 63
                                              pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                              type: string
                                            type: array
                                        required:
                                        - key
                                        - operator
                                        type: object
                                        x-kubernetes-validations:
                                        - fieldPath: .operator
                                          message: Gt and Lt are only for nodes
                                          rule: '!(self.operator in [''Gt'', ''Lt''])'
                                        - fieldPath: .values
                                          message: Exists and DoesNotExist take no
                                            values, and other operators need them
                                          rule: (has(self.values) && size(self.values)
                                            > 0) != (self.operator in ['Exists', 'DoesNotExist'])
                                        - fieldPath: .values
                                          message: Gt and Lt take one whole number
                                          rule: '!(self.operator in [''Gt'', ''Lt''])
                                            || has(self.values) && size(self.values)
                                            == 1 && self.values[0].matches(''^[0-9]{1,18}$'')'
                                      maxItems: 50
                                      type: array
                                    matchLabels:
                                      additionalProperties:
                                        description: LabelValue is the value of a
                                          label or taint.
                                        maxLength: 63
                                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                        type: string
                                      description: Labels must all be present.
                                      maxProperties: 50
                                      type: object
                                      x-kubernetes-validations:
                                      - message: each key must be a valid label key
                                        rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                                  type: object
                                matchLabelKeys:
                                  items:
                                    description: LabelKey is the key of a label or
                                      taint.
                                    maxLength: 317
                                    pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    type: string
                                  maxItems: 10
                                  type: array
                                  x-kubernetes-list-type: set
                                mismatchLabelKeys:
                                  items:
                                    description: LabelKey is the key of a label or
                                      taint.
                                    maxLength: 317
                                    pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    type: string
                                  maxItems: 50
                                  type: array
                                namespaceSelector:
                                  description: LabelSelector selects by label, as
                                    elsewhere in Kubernetes.
                                  properties:
                                    matchExpressions:
                                      items:
                                        description: Requirement compares one label
                                          with values.
                                        properties:
                                          key:
                                            description: LabelKey is the key of a
                                              label or taint.
                                            maxLength: 317
                                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                            type: string
                                          operator:
                                            enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                            - Gt
                                            - Lt
                                            type: string
                                          values:
                                            items:
                                              description: LabelValue is the value
                                                of a label or taint.
                                              maxLength: 63
                                              pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                              type: string
                                            type: array
                                        required:
                                        - key
                                        - operator
                                        type: object
                                        x-kubernetes-validations:
                                        - fieldPath: .operator
                                          message: Gt and Lt are only for nodes
                                          rule: '!(self.operator in [''Gt'', ''Lt''])'
                                        - fieldPath: .values
                                          message: Exists and DoesNotExist take no
                                            values, and other operators need them
                                          rule: (has(self.values) && size(self.values)
                                            > 0) != (self.operator in ['Exists', 'DoesNotExist'])
                                        - fieldPath: .values
                                          message: Gt and Lt take one whole number
                                          rule: '!(self.operator in [''Gt'', ''Lt''])
                                            || has(self.values) && size(self.values)
                                            == 1 && self.values[0].matches(''^[0-9]{1,18}$'')'
                                      maxItems: 50
                                      type: array
                                    matchLabels:
                                      additionalProperties:
                                        description: LabelValue is the value of a
                                          label or taint.
                                        maxLength: 63
                                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                        type: string
                                      description: Labels must all be present.
                                      maxProperties: 50
                                      type: object
                                      x-kubernetes-validations:
                                      - message: each key must be a valid label key
                                        rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                                  type: object
                                namespaces:
                                  items:
                                    maxLength: 63
                                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                    type: string
                                  type: array
                                topologyKey:
                                  description: LabelKey is the key of a label or taint.
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  type: string
                              required:
                              - topologyKey
                              type: object
                              x-kubernetes-validations:
                              - fieldPath: .mismatchLabelKeys
                                message: needs a labelSelector, and no key of matchLabelKeys
                                rule: '!has(self.mismatchLabelKeys) || self.mismatchLabelKeys.all(k,
                                  has(self.labelSelector) && !(has(self.matchLabelKeys)
                                  && k in self.matchLabelKeys))'
                              - fieldPath: .matchLabelKeys
                                message: needs a labelSelector that does not use the
                                  same keys
                                rule: '!has(self.matchLabelKeys) || self.matchLabelKeys.all(k,
                                  has(self.labelSelector) && !(has(self.labelSelector.matchLabels)
                                  && k in self.labelSelector.matchLabels) && !(has(self.labelSelector.matchExpressions)
                                  && self.labelSelector.matchExpressions.exists(e,
                                  e.key == k)))'
                            weight:
                              format: int32
                              maximum: 100
                              minimum: 1
                              type: integer
                          required:
                          - podAffinityTerm
                          - weight
                          type: object
                        maxItems: 50
                        type: array
                      requiredDuringSchedulingIgnoredDuringExecution:
                        items:
                          description: PodAffinityTerm is as in a Pod.
                          properties:
                            labelSelector:
                              description: LabelSelector selects by label, as elsewhere
                                in Kubernetes.
                              properties:
                                matchExpressions:
                                  items:
                                    description: Requirement compares one label with
                                      values.
                                    properties:
                                      key:
                                        description: LabelKey is the key of a label
                                          or taint.
                                        maxLength: 317
                                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                        type: string
                                      operator:
                                        enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                        - Gt
                                        - Lt
                                        type: string
                                      values:
                                        items:
                                          description: LabelValue is the value of
                                            a label or taint.
                                          maxLength: 63
                                          pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                          type: string
                                        type: array
                                    required:
                                    - key
                                    - operator
                                    type: object
                                    x-kubernetes-validations:
                                    - fieldPath: .operator
                                      message: Gt and Lt are only for nodes
                                      rule: '!(self.operator in [''Gt'', ''Lt''])'
                                    - fieldPath: .values
                                      message: Exists and DoesNotExist take no values,
                                        and other operators need them
                                      rule: (has(self.values) && size(self.values)
                                        > 0) != (self.operator in ['Exists', 'DoesNotExist'])
                                    - fieldPath: .values
                                      message: Gt and Lt take one whole number
                                      rule: '!(self.operator in [''Gt'', ''Lt''])
                                        || has(self.values) && size(self.values) ==
                                        1 && self.values[0].matches(''^[0-9]{1,18}$'')'
                                  maxItems: 50
                                  type: array
                                matchLabels:
                                  additionalProperties:
                                    description: LabelValue is the value of a label
                                      or taint.
                                    maxLength: 63
                                    pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                    type: string
                                  description: Labels must all be present.
                                  maxProperties: 50
                                  type: object
                                  x-kubernetes-validations:
                                  - message: each key must be a valid label key
                                    rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                              type: object
                            matchLabelKeys:
                              items:
                                description: LabelKey is the key of a label or taint.
                                maxLength: 317
                                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                type: string
                              maxItems: 10
                              type: array
                              x-kubernetes-list-type: set
                            mismatchLabelKeys:
                              items:
                                description: LabelKey is the key of a label or taint.
                                maxLength: 317
                                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                type: string
                              maxItems: 50
                              type: array
                            namespaceSelector:
                              description: LabelSelector selects by label, as elsewhere
                                in Kubernetes.
                              properties:
                                matchExpressions:
                                  items:
                                    description: Requirement compares one label with
                                      values.
                                    properties:
                                      key:
                                        description: LabelKey is the key of a label
                                          or taint.
                                        maxLength: 317
                                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                        type: string
                                      operator:
                                        enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                        - Gt
                                        - Lt
                                        type: string
                                      values:
                                        items:
                                          description: LabelValue is the value of
                                            a label or taint.
                                          maxLength: 63
                                          pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                          type: string
                                        type: array
                                    required:
                                    - key
                                    - operator
                                    type: object
                                    x-kubernetes-validations:
                                    - fieldPath: .operator
                                      message: Gt and Lt are only for nodes
                                      rule: '!(self.operator in [''Gt'', ''Lt''])'
                                    - fieldPath: .values
                                      message: Exists and DoesNotExist take no values,
                                        and other operators need them
                                      rule: (has(self.values) && size(self.values)
                                        > 0) != (self.operator in ['Exists', 'DoesNotExist'])
                                    - fieldPath: .values
                                      message: Gt and Lt take one whole number
                                      rule: '!(self.operator in [''Gt'', ''Lt''])
                                        || has(self.values) && size(self.values) ==
                                        1 && self.values[0].matches(''^[0-9]{1,18}$'')'
                                  maxItems: 50
                                  type: array
                                matchLabels:
                                  additionalProperties:
                                    description: LabelValue is the value of a label
                                      or taint.
                                    maxLength: 63
                                    pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                    type: string
                                  description: Labels must all be present.
                                  maxProperties: 50
                                  type: object
                                  x-kubernetes-validations:
                                  - message: each key must be a valid label key
                                    rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                              type: object
                            namespaces:
                              items:
                                maxLength: 63
                                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                type: string
                              type: array
                            topologyKey:
                              description: LabelKey is the key of a label or taint.
                              maxLength: 317
                              pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                              type: string
                          required:
                          - topologyKey
                          type: object
                          x-kubernetes-validations:
                          - fieldPath: .mismatchLabelKeys
                            message: needs a labelSelector, and no key of matchLabelKeys
                            rule: '!has(self.mismatchLabelKeys) || self.mismatchLabelKeys.all(k,
                              has(self.labelSelector) && !(has(self.matchLabelKeys)
                              && k in self.matchLabelKeys))'
                          - fieldPath: .matchLabelKeys
                            message: needs a labelSelector that does not use the same
                              keys
                            rule: '!has(self.matchLabelKeys) || self.matchLabelKeys.all(k,
                              has(self.labelSelector) && !(has(self.labelSelector.matchLabels)
                              && k in self.labelSelector.matchLabels) && !(has(self.labelSelector.matchExpressions)
                              && self.labelSelector.matchExpressions.exists(e, e.key
                              == k)))'
                        maxItems: 50
                        type: array
                    type: object
                type: object
              containers:
                description: Containers set resources and security contexts.
                items:
                  description: ContainerRule sets the resources and security context
                    of the containers that it names.
                  properties:
                    default:
                      description: Default sets the keys that the container lacks.
                      properties:
                        limits:
                          additionalProperties:
                            anyOf:
                            - type: integer
                            - type: string
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                          description: ResourceList holds a quantity for each resource.
                          maxProperties: 50
                          type: object
                          x-kubernetes-validations:
                          - message: a resource is cpu, memory, ephemeral-storage,
                              hugepages-SIZE or DOMAIN/NAME
                            rule: self.all(k, k.matches('^(cpu|memory|ephemeral-storage|hugepages-[0-9]+[A-Za-z]*|[a-z0-9]([-a-z0-9.]*[a-z0-9])?/[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$'))
                          - message: a quantity must not be negative
                            rule: 'self.all(k, type(self[k]) == int ? self[k] >= 0
                              : !self[k].startsWith(''-''))'
                        requests:
                          additionalProperties:
                            anyOf:
                            - type: integer
                            - type: string
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                          description: ResourceList holds a quantity for each resource.
                          maxProperties: 50
                          type: object
                          x-kubernetes-validations:
                          - message: a resource is cpu, memory, ephemeral-storage,
                              hugepages-SIZE or DOMAIN/NAME
                            rule: self.all(k, k.matches('^(cpu|memory|ephemeral-storage|hugepages-[0-9]+[A-Za-z]*|[a-z0-9]([-a-z0-9.]*[a-z0-9])?/[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$'))
                          - message: a quantity must not be negative
                            rule: 'self.all(k, type(self[k]) == int ? self[k] >= 0
                              : !self[k].startsWith(''-''))'
                      type: object
                      x-kubernetes-validations:
                      - fieldPath: .requests
                        message: the request for cpu is above the limit
                        rule: '!has(self.requests) || !has(self.limits) || !(''cpu''
                          in self.requests && ''cpu'' in self.limits) || (type(self.requests[''cpu''])
                          == int ? double(self.requests[''cpu'']) : quantity(self.requests[''cpu'']).asApproximateFloat())
                          <= 1.000000000001 * (type(self.limits[''cpu'']) == int ?
                          double(self.limits[''cpu'']) : quantity(self.limits[''cpu'']).asApproximateFloat())'
                      - fieldPath: .requests
                        message: the request for memory is above the limit
                        rule: '!has(self.requests) || !has(self.limits) || !(''memory''
                          in self.requests && ''memory'' in self.limits) || (type(self.requests[''memory''])
                          == int ? double(self.requests[''memory'']) : quantity(self.requests[''memory'']).asApproximateFloat())
                          <= 1.000000000001 * (type(self.limits[''memory'']) == int
                          ? double(self.limits[''memory'']) : quantity(self.limits[''memory'']).asApproximateFloat())'
                      - fieldPath: .requests
                        message: the request for ephemeral-storage is above the limit
                        rule: '!has(self.requests) || !has(self.limits) || !(''ephemeral-storage''
                          in self.requests && ''ephemeral-storage'' in self.limits)
                          || (type(self.requests[''ephemeral-storage'']) == int ?
                          double(self.requests[''ephemeral-storage'']) : quantity(self.requests[''ephemeral-storage'']).asApproximateFloat())
                          <= 1.000000000001 * (type(self.limits[''ephemeral-storage''])
                          == int ? double(self.limits[''ephemeral-storage'']) : quantity(self.limits[''ephemeral-storage'']).asApproximateFloat())'
                      - fieldPath: .requests
                        message: a request for an extended resource must equal its
                          limit
                        rule: '!has(self.requests) || !has(self.limits) || self.requests.all(k,
                          !k.contains(''/'') || k.contains(''kubernetes.io/'') ||
                          !(k in self.limits) || type(self.requests[k]) != int ||
                          type(self.limits[k]) != int || int(self.requests[k]) ==
                          int(self.limits[k]))'
                    name:
                      description: Name is a container's name, in which * stands for
                        any text and ? for one character.
                      maxLength: 63
                      pattern: ^[a-z0-9*?-]+$
                      type: string
                    override:
                      description: Override sets keys whatever the container has.
                      properties:
                        limits:
                          additionalProperties:
                            anyOf:
                            - type: integer
                            - type: string
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                          description: ResourceList holds a quantity for each resource.
                          maxProperties: 50
                          type: object
                          x-kubernetes-validations:
                          - message: a resource is cpu, memory, ephemeral-storage,
                              hugepages-SIZE or DOMAIN/NAME
                            rule: self.all(k, k.matches('^(cpu|memory|ephemeral-storage|hugepages-[0-9]+[A-Za-z]*|[a-z0-9]([-a-z0-9.]*[a-z0-9])?/[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$'))
                          - message: a quantity must not be negative
                            rule: 'self.all(k, type(self[k]) == int ? self[k] >= 0
                              : !self[k].startsWith(''-''))'
                        requests:
                          additionalProperties:
                            anyOf:
                            - type: integer
                            - type: string
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                          description: ResourceList holds a quantity for each resource.
                          maxProperties: 50
                          type: object
                          x-kubernetes-validations:
                          - message: a resource is cpu, memory, ephemeral-storage,
                              hugepages-SIZE or DOMAIN/NAME
                            rule: self.all(k, k.matches('^(cpu|memory|ephemeral-storage|hugepages-[0-9]+[A-Za-z]*|[a-z0-9]([-a-z0-9.]*[a-z0-9])?/[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$'))
                          - message: a quantity must not be negative
                            rule: 'self.all(k, type(self[k]) == int ? self[k] >= 0
                              : !self[k].startsWith(''-''))'
                      type: object
                      x-kubernetes-validations:
                      - fieldPath: .requests
                        message: the request for cpu is above the limit
                        rule: '!has(self.requests) || !has(self.limits) || !(''cpu''
                          in self.requests && ''cpu'' in self.limits) || (type(self.requests[''cpu''])
                          == int ? double(self.requests[''cpu'']) : quantity(self.requests[''cpu'']).asApproximateFloat())
                          <= 1.000000000001 * (type(self.limits[''cpu'']) == int ?
                          double(self.limits[''cpu'']) : quantity(self.limits[''cpu'']).asApproximateFloat())'
                      - fieldPath: .requests
                        message: the request for memory is above the limit
                        rule: '!has(self.requests) || !has(self.limits) || !(''memory''
                          in self.requests && ''memory'' in self.limits) || (type(self.requests[''memory''])
                          == int ? double(self.requests[''memory'']) : quantity(self.requests[''memory'']).asApproximateFloat())
                          <= 1.000000000001 * (type(self.limits[''memory'']) == int
                          ? double(self.limits[''memory'']) : quantity(self.limits[''memory'']).asApproximateFloat())'
                      - fieldPath: .requests
                        message: the request for ephemeral-storage is above the limit
                        rule: '!has(self.requests) || !has(self.limits) || !(''ephemeral-storage''
                          in self.requests && ''ephemeral-storage'' in self.limits)
                          || (type(self.requests[''ephemeral-storage'']) == int ?
                          double(self.requests[''ephemeral-storage'']) : quantity(self.requests[''ephemeral-storage'']).asApproximateFloat())
                          <= 1.000000000001 * (type(self.limits[''ephemeral-storage''])
                          == int ? double(self.limits[''ephemeral-storage'']) : quantity(self.limits[''ephemeral-storage'']).asApproximateFloat())'
                      - fieldPath: .requests
                        message: a request for an extended resource must equal its
                          limit
                        rule: '!has(self.requests) || !has(self.limits) || self.requests.all(k,
                          !k.contains(''/'') || k.contains(''kubernetes.io/'') ||
                          !(k in self.limits) || type(self.requests[k]) != int ||
                          type(self.limits[k]) != int || int(self.requests[k]) ==
                          int(self.limits[k]))'
                    remove:
                      description: Remove deletes keys, such as limits.cpu.
                      items:
                        maxLength: 326
                        pattern: ^(requests|limits)\.(cpu|memory|ephemeral-storage|hugepages-[0-9]+[A-Za-z]*|[a-z0-9]([-a-z0-9.]*[a-z0-9])?/[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)$
                        type: string
                      maxItems: 50
                      type: array
                    roles:
                      description: Roles narrows the rule to init, sidecar or regular
                        containers. Absent, it takes all.
                      items:
                        description: Role says when a container runs.
                        enum:
                        - init
                        - sidecar
                        - regular
                        type: string
                      maxItems: 50
                      type: array
                    securityContext:
                      description: SecurityContext tightens the container's own.
                      properties:
                        allowPrivilegeEscalation:
                          enum:
                          - false
                          type: boolean
                        capabilities:
                          description: Capabilities can be dropped, and never added.
                          properties:
                            drop:
                              description: Drop is added to those that the container
                                drops.
                              items:
                                pattern: ^[A-Z_]{1,63}$
                                type: string
                              maxItems: 50
                              type: array
                          type: object
                        readOnlyRootFilesystem:
                          enum:
                          - true
                          type: boolean
                        runAsGroup:
                          description: RunAsGroup is set where neither the pod nor
                            the container names a group.
                          format: int64
                          maximum: 2147483647
                          minimum: 1
                          type: integer
                        runAsNonRoot:
                          description: RunAsNonRoot is set unless the user is 0.
                          enum:
                          - true
                          type: boolean
                        runAsUser:
                          description: RunAsUser is set where neither the pod nor
                            the container names a user.
                          format: int64
                          maximum: 2147483647
                          minimum: 1
                          type: integer
                        seccompProfile:
                          description: SeccompProfile replaces none or Unconfined,
                            and never a Localhost profile.
                          properties:
                            type:
                              enum:
                              - RuntimeDefault
                              type: string
                          required:
                          - type
                          type: object
                      type: object
                  required:
                  - name
                  type: object
                  x-kubernetes-validations:
                  - fieldPath: .remove
                    message: a key cannot be both overridden and removed
                    rule: '!has(self.remove) || !has(self.override) || self.remove.all(k,
                      k.startsWith(''limits.'') ? !has(self.override.limits) || !(k.substring(7)
                      in self.override.limits) : !has(self.override.requests) || !(k.substring(9)
                      in self.override.requests))'
                maxItems: 15
                type: array
              nodeSelector:
                additionalProperties:
                  description: LabelValue is the value of a label or taint.
                  maxLength: 63
                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                  type: string
                description: NodeSelector adds the keys that the pod lacks.
                maxProperties: 50
                type: object
                x-kubernetes-validations:
                - message: each key must be a valid label key
                  rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
              ownerKinds:
                description: OwnerKinds selects pods by the kind of their controller.
                  Pod stands for none.
                items:
                  description: OwnerKind is the kind of a pod's controller, such as
                    Deployment or Job.
                  maxLength: 63
                  pattern: ^[A-Z][A-Za-z0-9]*$
                  type: string
                  x-kubernetes-validations:
                  - message: a pod names only its Job, so select Job and a label
                    rule: self != 'CronJob'
                maxItems: 50
                type: array
              podSelector:
                description: PodSelector selects pods by label. Absent, it selects
                  all.
                properties:
                  matchExpressions:
                    items:
                      description: Requirement compares one label with values.
                      properties:
                        key:
                          description: LabelKey is the key of a label or taint.
                          maxLength: 317
                          pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                          type: string
                        operator:
                          enum:
                          - In
                          - NotIn
                          - Exists
                          - DoesNotExist
                          - Gt
                          - Lt
                          type: string
                        values:
                          items:
                            description: LabelValue is the value of a label or taint.
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                            type: string
                          type: array
                      required:
                      - key
                      - operator
                      type: object
                      x-kubernetes-validations:
                      - fieldPath: .operator
                        message: Gt and Lt are only for nodes
                        rule: '!(self.operator in [''Gt'', ''Lt''])'
                      - fieldPath: .values
                        message: Exists and DoesNotExist take no values, and other
                          operators need them
                        rule: (has(self.values) && size(self.values) > 0) != (self.operator
                          in ['Exists', 'DoesNotExist'])
                      - fieldPath: .values
                        message: Gt and Lt take one whole number
                        rule: '!(self.operator in [''Gt'', ''Lt'']) || has(self.values)
                          && size(self.values) == 1 && self.values[0].matches(''^[0-9]{1,18}$'')'
                    maxItems: 50
                    type: array
                  matchLabels:
                    additionalProperties:
                      description: LabelValue is the value of a label or taint.
                      maxLength: 63
                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                      type: string
                    description: Labels must all be present.
                    maxProperties: 50
                    type: object
                    x-kubernetes-validations:
                    - message: each key must be a valid label key
                      rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                type: object
              priority:
                description: 'Priority decides between profiles of one kind: the higher
                  wins, then the later name.'
                format: int32
                type: integer
              securityContext:
                description: SecurityContext tightens the pod's own.
                properties:
                  runAsGroup:
                    description: RunAsGroup is set where neither the pod nor the container
                      names a group.
                    format: int64
                    maximum: 2147483647
                    minimum: 1
                    type: integer
                  runAsNonRoot:
                    description: RunAsNonRoot is set unless the user is 0.
                    enum:
                    - true
                    type: boolean
                  runAsUser:
                    description: RunAsUser is set where neither the pod nor the container
                      names a user.
                    format: int64
                    maximum: 2147483647
                    minimum: 1
                    type: integer
                  seccompProfile:
                    description: SeccompProfile replaces none or Unconfined, and never
                      a Localhost profile.
                    properties:
                      type:
                        enum:
                        - RuntimeDefault
                        type: string
                    required:
                    - type
                    type: object
                type: object
              tolerations:
                description: Tolerations are added when missing.
                items:
                  description: Toleration is as in a Pod.
                  properties:
                    effect:
                      enum:
                      - ""
                      - NoSchedule
                      - PreferNoSchedule
                      - NoExecute
                      type: string
                    key:
                      maxLength: 317
                      pattern: ^(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                      type: string
                    operator:
                      enum:
                      - ""
                      - Equal
                      - Exists
                      type: string
                    tolerationSeconds:
                      format: int64
                      type: integer
                    value:
                      description: LabelValue is the value of a label or taint.
                      maxLength: 63
                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                      type: string
                  type: object
                  x-kubernetes-validations:
                  - fieldPath: .operator
                    message: must be Exists when there is no key
                    rule: has(self.key) && size(self.key) > 0 || has(self.operator)
                      && self.operator == 'Exists'
                  - fieldPath: .value
                    message: must be empty when the operator is Exists
                    rule: '!has(self.operator) || self.operator != ''Exists'' || !has(self.value)
                      || size(self.value) == 0'
                  - fieldPath: .effect
                    message: must be NoExecute when tolerationSeconds is set
                    rule: '!has(self.tolerationSeconds) || has(self.effect) && self.effect
                      == ''NoExecute'''
                maxItems: 50
                type: array
              topologySpreadConstraints:
                description: TopologySpreadConstraints are added unless the pod has
                  their topologyKey and whenUnsatisfiable.
                items:
                  description: TopologySpreadConstraint is as in a Pod.
                  properties:
                    labelSelector:
                      description: LabelSelector selects by label, as elsewhere in
                        Kubernetes.
                      properties:
                        matchExpressions:
                          items:
                            description: Requirement compares one label with values.
                            properties:
                              key:
                                description: LabelKey is the key of a label or taint.
                                maxLength: 317
                                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                type: string
                              operator:
                                enum:
                                - In
                                - NotIn
                                - Exists
                                - DoesNotExist
                                - Gt
                                - Lt
                                type: string
                              values:
                                items:
                                  description: LabelValue is the value of a label
                                    or taint.
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                  type: string
                                type: array
                            required:
                            - key
                            - operator
                            type: object
                            x-kubernetes-validations:
                            - fieldPath: .operator
                              message: Gt and Lt are only for nodes
                              rule: '!(self.operator in [''Gt'', ''Lt''])'
                            - fieldPath: .values
                              message: Exists and DoesNotExist take no values, and
                                other operators need them
                              rule: (has(self.values) && size(self.values) > 0) !=
                                (self.operator in ['Exists', 'DoesNotExist'])
                            - fieldPath: .values
                              message: Gt and Lt take one whole number
                              rule: '!(self.operator in [''Gt'', ''Lt'']) || has(self.values)
                                && size(self.values) == 1 && self.values[0].matches(''^[0-9]{1,18}$'')'
                          maxItems: 50
                          type: array
                        matchLabels:
                          additionalProperties:
                            description: LabelValue is the value of a label or taint.
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                            type: string
                          description: Labels must all be present.
                          maxProperties: 50
                          type: object
                          x-kubernetes-validations:
                          - message: each key must be a valid label key
                            rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                      type: object
                    matchLabelKeys:
                      items:
                        description: LabelKey is the key of a label or taint.
                        maxLength: 317
                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                        type: string
                      maxItems: 10
                      type: array
                      x-kubernetes-list-type: set
                    maxSkew:
                      format: int32
                      minimum: 1
                      type: integer
                    minDomains:
                      format: int32
                      minimum: 1
                      type: integer
                    nodeAffinityPolicy:
                      enum:
                      - Honor
                      - Ignore
                      type: string
                    nodeTaintsPolicy:
                      enum:
                      - Honor
                      - Ignore
                      type: string
                    topologyKey:
                      description: LabelKey is the key of a label or taint.
                      maxLength: 317
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                      type: string
                    whenUnsatisfiable:
                      enum:
                      - DoNotSchedule
                      - ScheduleAnyway
                      type: string
                  required:
                  - maxSkew
                  - topologyKey
                  - whenUnsatisfiable
                  type: object
                  x-kubernetes-validations:
                  - fieldPath: .minDomains
                    message: needs whenUnsatisfiable to be DoNotSchedule
                    rule: '!has(self.minDomains) || self.whenUnsatisfiable == ''DoNotSchedule'''
                  - fieldPath: .matchLabelKeys
                    message: needs a labelSelector that does not use the same keys
                    rule: '!has(self.matchLabelKeys) || self.matchLabelKeys.all(k,
                      has(self.labelSelector) && !(has(self.labelSelector.matchLabels)
                      && k in self.labelSelector.matchLabels) && !(has(self.labelSelector.matchExpressions)
                      && self.labelSelector.matchExpressions.exists(e, e.key == k)))'
                maxItems: 50
                type: array
                x-kubernetes-list-map-keys:
                - topologyKey
                - whenUnsatisfiable
                x-kubernetes-list-type: map
            type: object
          status:
            description: ProfileStatus says whether a profile is in force.
            properties:
              conditions:
                description: Conditions holds InForce.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: lastTransitionTime is the last time the condition
                        transitioned from one status to another.
                      format: date-time
                      type: string
                    message:
                      description: message is a human readable message indicating
                        details about the transition.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: observedGeneration represents the .metadata.generation
                        that the condition was set based upon.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: reason contains a programmatic identifier indicating
                        the reason for the condition's last transition.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
