package helm

import (
	"fmt"
	"slices"
	"strings"

	release "helm.sh/helm/v4/pkg/release/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/manifest"
)

var hookEvents = []release.HookEvent{
	release.HookPreInstall, release.HookPostInstall, release.HookPreDelete, release.HookPostDelete,
	release.HookPreUpgrade, release.HookPostUpgrade, release.HookPreRollback, release.HookPostRollback,
	release.HookTest, "test-success",
}

// dropUnknownHooks leaves out what Helm does: a hook for an event that it does not
// know, such as Helm 2's crd-install and test-failure.
func (r *rendering) dropUnknownHooks() {
	r.objects = slices.DeleteFunc(r.objects, func(object *manifest.Object) bool {
		events, isHook, _ := unstructured.NestedString(object.Object, "metadata", "annotations", release.HookAnnotation)
		if !isHook {
			return false
		}
		for event := range strings.SplitSeq(events, ",") {
			if event = strings.TrimSpace(event); !slices.Contains(hookEvents, release.HookEvent(strings.ToLower(event))) {
				r.assumptions = append(r.assumptions, fmt.Sprintf("Helm knows no hook %q, so it leaves out %s", event, object.Ref()))
				return true
			}
		}
		return false
	})
}
