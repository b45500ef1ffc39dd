package flux

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
)

// apply leaves an app the objects that kustomize-controller would send, in the form
// in which it would send them.
func apply(d *source.Declared, spec kustomizationSpec, app *source.App) error {
	var failures []error
	built := app.Objects
	app.Objects, app.Apply = nil, source.ApplyServerSide
	for _, object := range built {
		if isSet(object, "ssa", "ignore") || isSet(object, "reconcile", "disabled") {
			app.Assumptions = append(app.Assumptions, fmt.Sprintf("%s is not checked, since it tells Flux not to apply it", object.Ref()))
			continue
		}
		if object.Object["sops"] != nil && spec.Decryption.Provider == "sops" && object.GetKind() != "Secret" && object.GetKind() != "ConfigMap" {
			plain, err := decrypted(object)
			if failures = append(failures, err); err != nil {
				continue
			}
			app.Overlays[plain], object = app.Overlays[object], plain
		}
		app.Objects = append(app.Objects, object)
	}
	requireNamespaces(d, app)
	return errors.Join(failures...)
}

// isSet looks among both labels and annotations, as Flux does.
func isSet(object *manifest.Object, key, value string) bool {
	key = source.DeclaringGroups["Kustomization"] + "/" + key
	return strings.EqualFold(source.Annotation(object, key), value) || strings.EqualFold(source.String(object, "metadata", "labels", key), value)
}

var (
	// opaque are the fields of a workload that hold any text, for the program alone.
	opaque = []string{"value", "args", "command", "annotations"}
	// telling are the fields of other kinds that may decide whether their pods fit.
	telling = []string{"resources", "securityContext", "podSecurityContext", "tolerations", "nodeSelector", "affinity", "image", "replicas", "chart", "sourceRef", "hard", "limits"}
)

// decrypted returns an object without SOPS's own field. Its encrypted values stay,
// so it is undecided if they matter.
func decrypted(object *manifest.Object) (*manifest.Object, error) {
	content := fieldpath.Keys("sops").Delete(object.Object)
	var hidden []string
	eachEncrypted(nil, content, func(keys []string) {
		within := func(fields []string) bool {
			return slices.ContainsFunc(keys, func(key string) bool { return slices.Contains(fields, key) })
		}
		if within(telling) || (source.IsWorkload(object) && !within(opaque)) {
			hidden = append(hidden, strings.Join(keys, "."))
		}
	})
	if len(hidden) > 0 {
		return nil, source.Undecided("%s of %s (%s) is encrypted", slices.Min(hidden), object.Ref(), object.Origin)
	}
	return object.Holding(content), nil
}

func eachEncrypted(keys []string, value any, visit func(keys []string)) {
	switch value := value.(type) {
	case string:
		if strings.HasPrefix(value, "ENC[") {
			visit(keys)
		}
	case []any:
		for _, element := range value {
			eachEncrypted(keys, element, visit)
		}
	case map[string]any:
		for key, child := range value {
			eachEncrypted(append(slices.Clip(keys), key), child, visit)
		}
	}
}

// namespaced are the kinds besides workloads that are sure to need a namespace.
var namespaced = []string{"HelmRelease", "ConfigMap", "Secret", "ServiceAccount", "PersistentVolumeClaim", "ResourceQuota", "LimitRange"}

// requireNamespaces reports the objects that kubectl would put into the default
// namespace. Flux has none.
func requireNamespaces(d *source.Declared, app *source.App) {
	for _, object := range app.Objects {
		isOwn := !strings.Contains(object.Group(), ".") || object.Group() == source.DeclaringGroups["HelmRelease"]
		if object.GetNamespace() == "" && isOwn && (source.IsWorkload(object) || slices.Contains(namespaced, object.GetKind())) {
			app.Findings = append(app.Findings, result.Finding{
				Stage: result.StageSource, Severity: result.Error, Object: object.Ref(), Path: "metadata.namespace", Origin: object.Locate(fieldpath.Keys("metadata")),
				Message: fmt.Sprintf("%s/%s namespace not specified, so Flux applies nothing of %s", object.GetKind(), object.GetName(), d.Ref()),
				Hint:    "give the object a namespace, or set targetNamespace in the Kustomization that deploys it",
			})
		}
	}
}
