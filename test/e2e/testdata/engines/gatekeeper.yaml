# A label try-NAME on a pod makes one policy act. Those named never-* must not act at all.
apiVersion: v1
kind: List
items:
- apiVersion: config.gatekeeper.sh/v1alpha1
  kind: Config
  metadata: {name: config, namespace: gatekeeper-system}
  spec:
    match:
    - {excludedNamespaces: [leg*], processes: [webhook]}
    - {excludedNamespaces: [kube-*], processes: [mutation-webhook]}
    - {excludedNamespaces: [search], processes: [sync]}
    sync: {syncOnly: [{group: "", version: v1, kind: Service}]}
- apiVersion: syncset.gatekeeper.sh/v1alpha1
  kind: SyncSet
  metadata: {name: namespaces}
  spec: {gvks: [{group: "", version: v1, kind: Namespace}]}
- {apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop}, spec: {ports: [{port: 80}], selector: {team: shop}}}
- {apiVersion: v1, kind: Service, metadata: {name: web, namespace: search}, spec: {ports: [{port: 80}], selector: {team: search}}}

- &template
  apiVersion: templates.gatekeeper.sh/v1
  kind: ConstraintTemplate
  metadata: {name: label}
  spec:
    crd:
      spec:
        names: {kind: Label}
        validation: &schema {openAPIV3Schema: {type: object, properties: {label: {type: string}, word: {type: string, default: forbidden}}}}
    targets:
    - target: admission.k8s.gatekeeper.sh
      rego: &forbids |
        package label
        violation[{"msg": msg}] {
          input.review.object.metadata.labels[input.parameters.label]
          msg := sprintf("%v is %v on a %v", [input.parameters.label, input.parameters.word, input.review.kind.kind])
        }
- <<: *template
  metadata: {name: onupdate}
  spec:
    crd: {spec: {names: {kind: OnUpdate}, validation: *schema}}
    targets: [{target: admission.k8s.gatekeeper.sh, operations: [UPDATE], rego: *forbids}]
- <<: *template
  metadata: {name: native}
  spec:
    crd: {spec: {names: {kind: Native}, validation: *schema}}
    targets:
    - target: admission.k8s.gatekeeper.sh
      code:
      - engine: K8sNativeValidation
        source:
          validations:
          - expression: "!has(variables.anyObject.metadata.labels) || !(variables.params.label in variables.anyObject.metadata.labels)"
            messageExpression: "variables.params.label + ' is ' + variables.params.word + ' in ' + string(namespaceObject.metadata.name)"
          - expression: "variables.params.word != 'failing' || !('try-native-error' in object.metadata.?labels.orValue({})) || object.spec.missing"
- <<: *template
  metadata: {name: content}
  spec:
    crd: {spec: {names: {kind: Content}, validation: {openAPIV3Schema: {type: object}}}}
    targets:
    - target: admission.k8s.gatekeeper.sh
      code:
      - engine: Rego
        source:
          version: v1
          rego: |
            package content
            object := input.review.object
            labels := object.metadata.labels
            violation contains {"msg": sprintf("container <%v> has no memory limit", [c.name])} if {
              labels["try-limits"]
              some c in object.spec.containers
              not c.resources.limits.memory
            }
            violation contains {"msg": sprintf("container <%v> runs %v", [c.name, c.image])} if {
              some c in object.spec.containers
              not startswith(c.image, "registry.test/")
            }
            violation contains {"msg": sprintf("sent by %v", [input.review.userInfo.username])} if labels["try-user"]
            violation contains {"msg": sprintf("in %v", [input.review.namespaceObject.metadata.labels])} if labels["try-namespace"]
            violation contains {"msg": sprintf("review %v", [{k: v | some k, v in input.review; k in {"kind", "resource", "operation", "name", "namespace", "oldObject"}}])} if {
              labels["try-review"]
            }
            violation contains {"msg": sprintf("metadata %v, status %v", [{k | some k, _ in object.metadata; k != "managedFields"}, object.status])} if labels["try-metadata"]
            violation contains {"msg": sprintf("a %v Service selects it, by %v", [s.spec.type, s.spec.ports])} if {
              labels["try-services"]
              some s in data.inventory.namespace[object.metadata.namespace].v1.Service
              s.spec.selector.team == labels.team
            }
            violation contains {"msg": sprintf("its namespace has %v", [n.metadata.labels])} if {
              labels["try-inventory"]
              n := data.inventory.cluster.v1.Namespace[object.metadata.namespace]
            }
            violation contains {"msg": "LimitRanges are not synced"} if data.inventory.namespace[_].v1.LimitRange

- &constraint
  apiVersion: constraints.gatekeeper.sh/v1beta1
  kind: Content
  metadata: {name: content}
  spec: {match: {kinds: &pods [{apiGroups: [""], kinds: [Pod]}]}}
- &label {<<: *constraint, kind: Label, metadata: {name: any-kind}, spec: {parameters: {label: try-any}}}
- {<<: *label, metadata: {name: apps}, spec: {parameters: {label: try-apps}, match: {kinds: [{apiGroups: [apps], kinds: ["*"]}]}}}
- {<<: *label, metadata: {name: prefix}, spec: {parameters: {label: try-prefix}, match: {kinds: *pods, namespaces: [prod-*, shop, legacy, sandbox]}}}
- {<<: *label, metadata: {name: excluded}, spec: {parameters: {label: try-excluded}, match: {kinds: *pods, excludedNamespaces: ["*-eu", search]}}}
- {<<: *label, metadata: {name: selected}, spec: {parameters: {label: try-selected}, match: {labelSelector: {matchLabels: {team: shop}}}}}
- {<<: *label, metadata: {name: gold}, spec: {parameters: {label: try-gold}, match: {namespaceSelector: {matchLabels: {tier: gold}}}}}
- {<<: *label, metadata: {name: named}, spec: {parameters: {label: try-named}, match: {kinds: *pods, name: case-1*}}}
- {<<: *label, metadata: {name: generated}, spec: {parameters: {label: try-generated}, match: {source: Generated}}}
- {<<: *label, metadata: {name: original}, spec: {parameters: {label: try-original}, match: {kinds: *pods, source: Original}}}
- {<<: *label, metadata: {name: never-cluster}, spec: {parameters: {label: team}, match: {scope: Cluster}}}
- {<<: *label, metadata: {name: warns}, spec: {parameters: {label: try-warn}, enforcementAction: warn}}
- {<<: *label, metadata: {name: dry}, spec: {parameters: {label: try-dry}, enforcementAction: dryrun}}
- <<: *label
  metadata: {name: scoped}
  spec:
    parameters: {label: try-scoped}
    enforcementAction: scoped
    scopedEnforcementActions: [{action: deny, enforcementPoints: [{name: validation.gatekeeper.sh}]}]
- <<: *label
  metadata: {name: audited}
  spec:
    parameters: {label: try-audited}
    enforcementAction: scoped
    scopedEnforcementActions: [{action: deny, enforcementPoints: [{name: audit.gatekeeper.sh}, {name: vap.k8s.io}]}]
- {<<: *label, kind: OnUpdate, metadata: {name: never-update}, spec: {parameters: {label: team}, match: {kinds: *pods}}}

# Gatekeeper also makes a ValidatingAdmissionPolicy of these.
- &native {<<: *label, kind: Native, metadata: {name: native}, spec: {parameters: {label: try-native, word: failing}, match: {kinds: *pods}}}
- {<<: *native, metadata: {name: native-warns}, spec: {parameters: {label: try-native-warn}, enforcementAction: warn, match: {kinds: *pods}}}
- {<<: *native, metadata: {name: native-generated}, spec: {parameters: {label: try-native-generated}, match: {kinds: *pods, source: Generated}}}
- <<: *native
  metadata: {name: native-matched}
  spec: {parameters: {label: try-native-matched}, match: {excludedNamespaces: [prod-*], name: case-1*, labelSelector: {matchLabels: {team: shop}}}}
- <<: *native
  metadata: {name: native-only}
  spec:
    parameters: {label: try-native-only}
    match: {kinds: *pods}
    enforcementAction: scoped
    scopedEnforcementActions: [{action: deny, enforcementPoints: [{name: vap.k8s.io}]}]

- &expansion
  apiVersion: expansion.gatekeeper.sh/v1beta1
  kind: ExpansionTemplate
  metadata: {name: deployments}
  spec: &to-pod
    applyTo: [{groups: [apps], versions: [v1], kinds: [Deployment]}]
    templateSource: spec.template
    generatedGVK: {group: "", version: v1, kind: Pod}
- {<<: *expansion, metadata: {name: jobs}, spec: {<<: *to-pod, applyTo: [{groups: [batch], versions: [v1], kinds: [Job]}], enforcementAction: warn}}
- {<<: *expansion, metadata: {name: sets}, spec: {<<: *to-pod, applyTo: [{groups: [apps], versions: [v1], kinds: [StatefulSet]}], enforcementAction: deny}}
- <<: *expansion
  metadata: {name: cronjobs}
  spec:
    applyTo: [{groups: [batch], versions: [v1], kinds: [CronJob]}]
    templateSource: spec.jobTemplate
    generatedGVK: {group: batch, version: v1, kind: Job}

- &assign
  apiVersion: mutations.gatekeeper.sh/v1
  kind: Assign
  metadata: {name: default-limit}
  spec:
    applyTo: &pod [{groups: [""], versions: [v1], kinds: [Pod]}]
    match: {namespaces: [shop, kube-*, legacy, sandbox]}
    location: "spec.containers[name: *].resources.limits.memory"
    parameters: {assign: {value: 400Mi}, pathTests: [{subPath: "spec.containers[name: *].resources.limits.memory", condition: MustNotExist}]}
- <<: *assign
  metadata: {name: sidecar}
  spec:
    applyTo: *pod
    match: {labelSelector: {matchLabels: {try-sidecar: "on"}}}
    location: "spec.containers[name: sidecar]"
    parameters: {assign: {value: {name: sidecar, image: "registry.test/sidecar:1"}}, pathTests: [{subPath: "spec.containers[name: sidecar]", condition: MustNotExist}]}
- <<: *assign
  metadata: {name: on-create}
  spec:
    applyTo: [{groups: [""], versions: [v1], kinds: [Pod], operations: [CREATE]}]
    match: {labelSelector: {matchLabels: {try-create: "on"}}}
    location: "spec.containers[name: app].image"
    parameters: {assign: {value: "elsewhere.test/app:1"}}
- <<: *assign
  metadata: {name: never-on-update}
  spec:
    applyTo: [{groups: [""], versions: [v1], kinds: [Pod], operations: [UPDATE]}]
    location: "spec.containers[name: app].image"
    parameters: {assign: {value: "update.test/app:1"}}
- <<: *assign
  metadata: {name: in-template}
  spec:
    applyTo: [{groups: [apps], versions: [v1], kinds: [Deployment, DaemonSet]}]
    match: {namespaceSelector: {matchLabels: {env: prod}}}
    location: spec.template.spec.nodeSelector.zone
    parameters: {assign: {fromMetadata: {field: namespace}}}
- <<: *assign
  metadata: {name: wrong-type}
  spec:
    applyTo: *pod
    match: {labelSelector: {matchLabels: {try-type: "on"}}}
    location: spec.terminationGracePeriodSeconds
    parameters: {assign: {value: soon}}
- <<: *assign
  metadata: {name: no-such-field}
  spec:
    applyTo: *pod
    match: {labelSelector: {matchLabels: {try-field: "on"}}}
    location: spec.nonesuch
    parameters: {assign: {value: true}}
- <<: *assign
  metadata: {name: fails}
  spec:
    applyTo: *pod
    match: {labelSelector: {matchLabels: {try-fail: "on"}}}
    location: spec.schedulerName.first
    parameters: {assign: {value: x}}
- <<: *assign
  kind: AssignMetadata
  metadata: {name: default-team}
  spec: {match: {kinds: *pods, namespaceSelector: {matchLabels: {tier: gold}}}, location: metadata.labels.team, parameters: {assign: {value: shop}}}
- <<: *assign
  kind: AssignMetadata
  metadata: {name: note}
  spec: {match: {namespaces: [search], name: case-2*}, location: metadata.annotations.note, parameters: {assign: {fromMetadata: {field: name}}}}
- <<: *assign
  kind: ModifySet
  metadata: {name: tolerate}
  spec: {applyTo: *pod, match: {namespaces: [prod-*]}, location: spec.tolerations, parameters: {values: {fromList: [{key: build, operator: Exists}]}}}
- <<: *assign
  kind: ModifySet
  metadata: {name: no-debug}
  spec: {applyTo: *pod, location: "spec.containers[name: *].args", parameters: {operation: prune, values: {fromList: [--debug]}}}
- apiVersion: mutations.gatekeeper.sh/v1alpha1
  kind: AssignImage
  metadata: {name: mirror}
  spec: {applyTo: *pod, match: {namespaces: [search, ranged], source: Original}, location: "spec.containers[name: *].image", parameters: {assignDomain: registry.test}}
