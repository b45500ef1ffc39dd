package diff

import (
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// dropServerSet removes what only a server or kubectl writes, and the name,
// by which objects are matched before they are compared.
func dropServerSet(content map[string]any) {
	delete(content, "status")
	metadata, _ := content["metadata"].(map[string]any)
	for _, key := range []string{
		"name", "namespace", "uid", "resourceVersion", "generation", "creationTimestamp",
		"deletionTimestamp", "deletionGracePeriodSeconds", "managedFields", "selfLink",
	} {
		delete(metadata, key)
	}
	annotations, _ := metadata["annotations"].(map[string]any)
	delete(annotations, "kubectl.kubernetes.io/last-applied-configuration")
	delete(annotations, "deployment.kubernetes.io/revision")
	delete(annotations, "deprecated.daemonset.template.generation")

	templates, _ := fieldpath.Keys("spec", "volumeClaimTemplates").Get(content)
	claims, _ := templates.([]any)
	for _, claim := range claims {
		if fields, ok := claim.(map[string]any); ok {
			delete(fields, "apiVersion")
			delete(fields, "kind")
			delete(fields, "status")
		}
	}
}

// allocated lists the fields that a user may set, and a server or its
// controllers fill in otherwise. Keys are separated by spaces, and * stands for
// each element of a list.
func allocated(kind string) []string {
	switch kind {
	case "Service":
		return []string{"spec clusterIP", "spec clusterIPs", "spec ipFamilies", "spec ipFamilyPolicy", "spec healthCheckNodePort", "spec ports * nodePort"}
	case "PersistentVolumeClaim":
		return []string{"spec volumeName", "metadata finalizers"}
	case "Namespace":
		return []string{"spec finalizers"}
	case "Job":
		fields := []string{"spec selector"}
		for _, label := range []string{"controller-uid", "job-name", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-name"} {
			fields = append(fields, "metadata labels "+label, "spec template metadata labels "+label)
		}
		return fields
	}
	return nil
}

// dropAllocated removes each allocated field that only one side has.
func dropAllocated(a, b subject) {
	if strings.Contains(a.entry.APIVersion, ".") {
		return
	}
	for _, path := range allocated(a.entry.Kind) {
		dropOneSided(a.content, b.content, strings.Fields(path))
	}
}

func dropOneSided(a, b any, path []string) {
	if path[0] == "*" {
		old, _ := a.(keyed)
		fresh, _ := b.(keyed)
		for i, key := range old.keys {
			if j := slices.Index(fresh.keys, key); j >= 0 {
				dropOneSided(old.items[i], fresh.items[j], path[1:])
			}
		}
		return
	}
	old, _ := a.(map[string]any)
	fresh, _ := b.(map[string]any)
	key := path[0]
	if len(path) > 1 {
		dropOneSided(old[key], fresh[key], path[1:])
	}
	for _, side := range []map[string]any{old, fresh} {
		inner, isMap := side[key].(map[string]any)
		// No server makes a Service headless.
		oneSided := len(path) == 1 && (old[key] == nil || fresh[key] == nil) && side[key] != "None"
		if oneSided || isMap && len(inner) == 0 {
			delete(side, key)
		}
	}
}
