package source

import (
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
)

// WorkloadKinds are the built-in kinds that make pods.
var WorkloadKinds = []string{"Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob", "Pod", "ReplicaSet", "ReplicationController"}

// IsWorkload reports whether an object is of one of the WorkloadKinds.
func IsWorkload(o *manifest.Object) bool { return slices.Contains(WorkloadKinds, o.GetKind()) }

// Containers returns the list of containers where a built-in workload has it.
func Containers(o *manifest.Object) (containers any, found bool) {
	spec := fieldpath.Keys("spec")
	for _, at := range []fieldpath.Path{spec, spec.Key("template", "spec"), spec.Key("jobTemplate", "spec", "template", "spec")} {
		if containers, found = at.Key("containers").Get(o.Object); found {
			break
		}
	}
	return containers, found
}

// IsFragment reports whether a workload lacks what only a patch may leave out: its
// selector, its containers or their images.
func IsFragment(o *manifest.Object) bool {
	if !IsWorkload(o) {
		return false
	}
	_, hasSelector := fieldpath.Keys("spec", "selector").Get(o.Object)
	found, _ := Containers(o)
	containers, _ := found.([]any)
	return (o.Group() == "apps" && !hasSelector) || len(containers) == 0 || slices.ContainsFunc(containers, func(container any) bool {
		fields, _ := container.(map[string]any)
		return fields["image"] == nil || fields["image"] == ""
	})
}
