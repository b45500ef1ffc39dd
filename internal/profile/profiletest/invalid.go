package profiletest

import "strings"

// Invalid is the spec of a PodProfile that must be refused.
type Invalid struct {
	// Spec is YAML on one line.
	Spec string
	// Offline is the sentence of podtailor, and Server the field that an API
	// server names. Server is empty for what only the profile's status reports.
	Offline, Server string
}

// InvalidSpecs lists one fault of each sort.
func InvalidSpecs() []Invalid {
	const (
		nodeTerms = "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms"
		podTerms  = "affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution"
	)
	rule := func(fields string) string { return "{containers: [{name: app, " + fields + "}]}" }
	node := func(term string) string {
		return "{affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [" + term + "]}}}}"
	}
	pod := func(term string) string {
		return "{affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{" + term + "}]}}}"
	}
	const spread = "{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway"
	return []Invalid{
		{"{namespaceSelector: {}}", "namespaceSelector is not a known field", "namespaceSelector"},
		{rule("defaults: {}"), "containers[0].defaults is not a known field", "containers[0].defaults"},
		{"{containers: [{roles: [init]}]}", `containers[0].name is missing: write "*" for every container`, "containers[0].name"},
		{`{containers: [{name: "[a"}]}`, `containers[0].name is invalid: "[a" is not a container's name, with or without * and ?`, "containers[0].name"},
		{"{containers: [" + strings.Repeat("{name: a},", 16) + "]}", "containers has 16 entries, past the limit of 15: use a glob, or a second profile", "containers"},
		{"{tolerations: [" + strings.Repeat("{key: a},", 51) + "]}", "tolerations has 51 entries, past the limit of 50", "tolerations"},
		{rule("roles: [main]"), `containers[0].roles[0] is "main", but must be one of: init, sidecar, regular`, "containers[0].roles[0]"},
		{rule("default: {limits: {memory: 2gb}}"), `containers[0].default.limits.memory is invalid: "2gb" is not a quantity (did you mean 2G or 2Gi?)`, "containers[0].default.limits.memory"},
		{rule("default: {limits: {cpu: -1}}"), "containers[0].default.limits.cpu is invalid: a quantity must not be negative", "containers[0].default.limits"},
		{rule("default: {limits: {gpu: 1}}"), `containers[0].default.limits.gpu is invalid: "gpu" is not cpu, memory, ephemeral-storage, hugepages-SIZE or DOMAIN/NAME`, "containers[0].default.limits"},
		{rule("override: {requests: {cpu: 2}, limits: {cpu: 500m}}"), "containers[0].override.requests.cpu is invalid: the request of 2 for cpu is above the limit of 500m", "containers[0].override.requests"},
		{rule("default: {requests: {memory: 1Gi}, limits: {memory: 1G}}"), "containers[0].default.requests.memory is invalid: the request of 1Gi for memory is above the limit of 1G", "containers[0].default.requests"},
		{rule("default: {requests: {a.io/gpu: 1}, limits: {a.io/gpu: 2}}"), `containers[0].default.requests["a.io/gpu"] is invalid: the request of 1 for a.io/gpu must equal the limit of 2`, "containers[0].default.requests"},
		{rule("default: {limits: {a.io/gpu: 500m}}"), `containers[0].default.limits["a.io/gpu"] is invalid: an extended resource takes a whole number`, ""},
		{rule("default: {limits: {hugepages-2Mi: 3Mi}}"), "containers[0].default.limits.hugepages-2Mi is invalid: huge pages come in multiples of their size", ""},
		{rule("remove: [cpu]"), `containers[0].remove[0] is invalid: "cpu" is not requests.NAME or limits.NAME`, "containers[0].remove[0]"},
		{rule("override: {limits: {cpu: 1}}, remove: [limits.cpu]"), "containers[0].remove[0] removes limits.cpu, which override sets", "containers[0].remove"},
		{rule("securityContext: {privileged: true}"), "containers[0].securityContext.privileged is not a known field", "containers[0].securityContext.privileged"},
		{rule("securityContext: {capabilities: {add: [NET_ADMIN]}}"), "containers[0].securityContext.capabilities.add is not a known field", "containers[0].securityContext.capabilities.add"},
		{rule("securityContext: {allowPrivilegeEscalation: true}"), "containers[0].securityContext.allowPrivilegeEscalation can only be false: a profile may only tighten a security context", "containers[0].securityContext.allowPrivilegeEscalation"},
		{"{securityContext: {runAsNonRoot: false}}", "securityContext.runAsNonRoot can only be true: a profile may only tighten a security context", "securityContext.runAsNonRoot"},
		{"{securityContext: {runAsUser: 0}}", "securityContext.runAsUser must be from 1 to 2147483647: a profile may only tighten a security context", "securityContext.runAsUser"},
		{"{securityContext: {seccompProfile: {type: Unconfined}}}", `securityContext.seccompProfile.type is "Unconfined", but must be one of: RuntimeDefault`, "securityContext.seccompProfile.type"},
		{"{mirrors: [{from: docker.io, to: example.com}]}", "mirrors is not a known field", "mirrors"},
		{"{labels: {a: b}}", "labels is not a known field", "labels"},
		{"{imagePullSecrets: [{name: a}]}", "imagePullSecrets is not a known field", "imagePullSecrets"},
		{"{ownerKinds: [CronJob]}", "ownerKinds[0] cannot be CronJob: a pod names only its Job, so select Job and a label", "ownerKinds[0]"},
		{"{ownerKinds: [deployment]}", `ownerKinds[0] is invalid: "deployment" is not a kind, such as Deployment`, "ownerKinds[0]"},
		{"{podSelector: {matchLabels: {a b: c}}}", `podSelector.matchLabels["a b"] is invalid: "a b" is not a valid label key`, "podSelector.matchLabels"},
		{"{podSelector: {matchExpressions: [{key: a, operator: In}]}}", "podSelector.matchExpressions[0].values must not be empty when the operator is In", "podSelector.matchExpressions[0].values"},
		{`{podSelector: {matchExpressions: [{key: a, operator: Gt, values: ["1"]}]}}`, `podSelector.matchExpressions[0].operator is "Gt", but must be one of: In, NotIn, Exists, DoesNotExist`, "podSelector.matchExpressions[0].operator"},
		{"{nodeSelector: {spot: true}}", "nodeSelector.spot is a boolean where text is needed", "nodeSelector.spot"},
		{"{tolerations: [{effect: NoSchedule}]}", "tolerations[0].operator must be Exists when there is no key", "tolerations[0].operator"},
		{"{tolerations: [{key: a, operator: Exists, value: b}]}", "tolerations[0].value must be empty when the operator is Exists", "tolerations[0].value"},
		{"{tolerations: [{key: a, tolerationSeconds: 5}]}", "tolerations[0].effect must be NoExecute when tolerationSeconds is set", "tolerations[0].effect"},
		{"{tolerations: [{key: a, effect: Never}]}", `tolerations[0].effect is "Never", but must be one of: NoSchedule, PreferNoSchedule, NoExecute`, "tolerations[0].effect"},
		{node(""), nodeTerms + " must not be empty", nodeTerms},
		{node("{}"), nodeTerms + "[0] has no requirement, so it matches no node", nodeTerms + "[0]"},
		{node("{matchExpressions: [{key: a, operator: Gt, values: [b]}]}"), nodeTerms + "[0].matchExpressions[0].values must be one whole number when the operator is Gt", nodeTerms + "[0].matchExpressions[0].values"},
		{pod("labelSelector: {}"), podTerms + `[0].topologyKey is invalid: "" is not a valid label key`, podTerms + "[0].topologyKey"},
		{pod("topologyKey: zone, labelSelector: {matchLabels: {a: b}}, matchLabelKeys: [a]"), podTerms + "[0].matchLabelKeys[0] is already in the labelSelector or in this list", podTerms + "[0].matchLabelKeys"},
		{pod("topologyKey: zone, labelSelector: {}, matchLabelKeys: [a, b, c, d, e, f, g, h, i, j, k]"), podTerms + "[0].matchLabelKeys has 11 entries, past the limit of 10", podTerms + "[0].matchLabelKeys"},
		{pod("topologyKey: zone, mismatchLabelKeys: [a]"), podTerms + "[0].mismatchLabelKeys[0] needs a labelSelector", podTerms + "[0].mismatchLabelKeys"},
		{"{topologySpreadConstraints: [" + spread + ", minDomains: 2}]}", "topologySpreadConstraints[0].minDomains needs whenUnsatisfiable to be DoNotSchedule", "topologySpreadConstraints[0].minDomains"},
		{"{topologySpreadConstraints: [" + spread + "}, " + spread + "}]}", "topologySpreadConstraints[1] repeats the topologyKey and whenUnsatisfiable of an earlier entry", "topologySpreadConstraints"},
	}
}
