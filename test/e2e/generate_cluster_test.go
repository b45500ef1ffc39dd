package e2e

import "fmt"

// clusterRules are the rules that all generated namespaces share.
func clusterRules() string {
	const podRule = `matchConstraints: {resourceRules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]}`
	const params = "paramKind: {apiVersion: v1, kind: ConfigMap}, "
	policy := func(version, kind, name, spec, selector, binding string) string {
		return fmt.Sprintf(`---
apiVersion: admissionregistration.k8s.io/%[1]s
kind: %[2]s
metadata: {name: %[3]s}
spec: {%[4]s, %[5]s}
---
apiVersion: admissionregistration.k8s.io/%[1]s
kind: %[2]sBinding
metadata: {name: %[3]s-binding}
spec: {policyName: %[3]s, matchResources: {namespaceSelector: {matchLabels: {%[6]s}}}, %[7]s}
`, version, kind, name, podRule, spec, selector, binding)
	}
	validating := func(name, spec, binding string) string {
		return policy("v1", "ValidatingAdmissionPolicy", name, spec, "vap/"+name+`: "on"`, binding)
	}
	mutating := func(name, reinvocation, mutation string) string {
		return policy("v1beta1", "MutatingAdmissionPolicy", name, "failurePolicy: Fail, reinvocationPolicy: "+reinvocation+", mutations: ["+mutation+"]", "map: "+name, "")
	}
	patch := func(operations string) string {
		return `{patchType: JSONPatch, jsonPatch: {expression: "[` + operations + `]"}}`
	}
	merge := func(spec string) string {
		return `{patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{spec: Object.spec{` + spec + `}}"}}`
	}
	const deny = "validationActions: [Deny]"
	const memory = `validations: [{expression: "object.spec.containers.all(c, !quantity(c.resources.limits.memory).isGreaterThan(quantity(params.data.memory)))",
  messageExpression: "'memory limits must not exceed ' + params.data.memory"}]`
	appendOne := patch(`JSONPatch{op: 'add', path: '/spec/containers/-', value: {'name': 'extra-' + string(size(object.spec.containers)), 'image': 'extra:1'}}`)

	return classesAndNodes +
		validating("team", `validations: [{expression: "'team' in object.metadata.labels", message: name a team}]`, deny) +
		validating("memory", params+memory, deny+", paramRef: {name: bounds, parameterNotFoundAction: Deny}") +
		validating("lenient", params+"failurePolicy: Ignore, "+memory, deny+", paramRef: {name: bounds, parameterNotFoundAction: Allow}") +
		validating("tags", `matchConditions: [{name: shop, expression: "object.metadata.labels.team == 'shop'"}],
  variables: [{name: all, expression: "object.spec.containers + object.spec.?initContainers.orValue([])"}],
  validations: [{expression: "variables.all.all(c, c.imagePullPolicy != 'Always')"}]`, deny) +
		validating("no-cpu-limit", `validations: [{expression: "object.spec.containers.all(c, !c.resources.?limits.cpu.hasValue())",
  messageExpression: "'no CPU limits in ' + namespaceObject.metadata.name", reason: Forbidden}]`, deny) +
		validating("advice", `validations: [{expression: "size(object.spec.containers) == 1", message: one container is enough}]`, "validationActions: [Warn]") +
		mutating("sidecar", "IfNeeded", merge(`initContainers: [Object.spec.initContainers{name: 'proxy', image: 'proxy:1', restartPolicy: 'Always'}]`)) +
		mutating("requests", "Never", merge(`containers: object.spec.containers.map(c, Object.spec.containers{name: c.name, resources: Object.spec.containers.resources{limits: {'memory': '0.5Gi'}}})`)) +
		mutating("append", "IfNeeded", appendOne) +
		mutating("append-once", "Never", appendOne) +
		mutating("fails", "Never", patch(`JSONPatch{op: 'remove', path: '/spec/containers/0/resources/limits/cpu'}`)) +
		mutating("typo", "Never", patch(`JSONPatch{op: 'test', path: '/spec/priorityClassName', value: 'high'}, JSONPatch{op: 'add', path: '/spec/containerz', value: 1}`))
}

const classesAndNodes = `
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 1000}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: low}, value: -10, preemptionPolicy: Never}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: usual}, value: 10, globalDefault: true}
---
{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: sandbox}, handler: sandbox, overhead: {podFixed: {cpu: 250m, memory: 120Mi}}}
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: builder}
handler: builder
scheduling: {nodeSelector: {pool: build}, tolerations: [{key: build, operator: Exists}]}
---
apiVersion: v1
kind: Node
metadata: {name: small, labels: {kubernetes.io/hostname: small, pool: general, generation: "3", zone: a}}
spec: {taints: [{key: spot, effect: PreferNoSchedule}]}
status:
  capacity: {cpu: 2, memory: 2Gi, ephemeral-storage: 10Gi, pods: 110}
  allocatable: {cpu: 1500m, memory: 1536Mi, ephemeral-storage: 1Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata: {name: fast, labels: {kubernetes.io/hostname: fast, pool: general, generation: "5", disk: ssd}}
status: {capacity: {cpu: 3, memory: 1Gi, ephemeral-storage: 10Gi, hugepages-2Mi: 2Mi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: builder, labels: {kubernetes.io/hostname: builder, pool: build, zone: b}}
spec: {taints: [{key: build, value: "true", effect: NoSchedule}]}
status: {capacity: {cpu: 8, memory: 16Gi, ephemeral-storage: 50Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: trainer, labels: {kubernetes.io/hostname: trainer, pool: gpu, disk: ssd}}
spec: {taints: [{key: gpu, value: a100, effect: NoExecute}]}
status: {capacity: {cpu: 4, memory: 8Gi, ephemeral-storage: 50Gi, example.com/gpu: 1, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: cordoned, labels: {kubernetes.io/hostname: cordoned, pool: old, generation: "1"}}
spec: {unschedulable: true}
status: {capacity: {cpu: 16, memory: 64Gi, ephemeral-storage: 50Gi, pods: 110}}
`
