package helm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	chartv2 "helm.sh/helm/v4/pkg/chart/v2"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source/limit"
)

const stateHelmVersion = "say which Helm deploys this chart, with --helm-version or with helmVersion in the config"

// compareWithHelm3 warns when Helm 3 would give a release other pods than Helm 4
// did. It renders no more than it must, since most charts come out the same.
func (r *Release) compareWithHelm3(ctx context.Context) []result.Finding {
	old, current := *r, *r
	old.Major, old.isPart, current.isPart = Helm3, true, true
	if r.given.forHelm3 != nil && len(r.Dropped) == 0 {
		old.Values = r.given.forHelm3.merged
	}
	if r.given.forHelm3 == nil && !r.mayMergeDifferently() {
		return nil
	}
	var err error
	if old.Chart, err = r.Source.assemble(Helm3, old.Values); err != nil {
		return nil
	}
	oldValues, _ := old.Effective() // The render below reports an error.
	values, _ := r.Effective()
	expected := podSources(r.Objects)
	switch {
	case reflect.DeepEqual(oldValues, values):
		return nil
	case reflect.DeepEqual(withoutNulls(oldValues), withoutNulls(values)):
		// A null in place of nothing switches no template on.
		needed, _ := r.templatesFor(filesOf(expected))
		old.Chart, current.Chart = withTemplates(old.Chart, needed), withTemplates(r.Chart, needed)
	}
	oldObjects, oldErr := old.Probe(ctx, old.Values)
	if oldErr == nil && firstDifference(expected, podSources(oldObjects), expected) == nil {
		return nil
	}
	// A second render by Helm 4 shows what is random, or due to missing templates.
	again, err := current.Probe(ctx, r.Values)
	if err != nil || ctx.Err() != nil {
		return nil
	}
	if oldErr != nil {
		cause, _, _ := strings.Cut(oldErr.Error(), "\n")
		message := fmt.Sprintf("chart %s was rendered as by Helm 4, and Helm 3 cannot render it: %s", r.Source.Name(), cause)
		return []result.Finding{{Stage: result.StageValues, Severity: result.Warning, Message: message, Hint: stateHelmVersion}}
	}
	d := firstDifference(expected, podSources(oldObjects), podSources(again))
	if d == nil {
		return nil
	}
	return []result.Finding{{
		Stage: result.StageValues, Severity: result.Warning, Origin: d.object.Origin, Hint: stateHelmVersion,
		Message: fmt.Sprintf("chart %s was rendered as by Helm 4, and Helm 3 gives other pods: it %s", r.Source.Name(), d.what),
	}}
}

// mayMergeDifferently is false when there is no null, and no second document.
func (r *Release) mayMergeDifferently() bool {
	found := holdsNull(r.Values)
	eachChart(r.Chart, func(chart *chartv2.Chart) {
		data, _ := rawFile(chart, "values.yaml")
		found = found || holdsNull(chart.Values) || bytes.Contains(data, []byte("\n---"))
	})
	return found
}

func holdsNull(values map[string]any) bool {
	for _, value := range values {
		if below, _ := value.(map[string]any); value == nil || holdsNull(below) {
			return true
		}
	}
	return false
}

// podSources keeps the objects that may make pods. That depends on the operators
// of a cluster, so it goes by the fields that pods are known for.
func podSources(objects []*manifest.Object) []*manifest.Object {
	return slices.DeleteFunc(slices.Clone(objects), func(o *manifest.Object) bool {
		found := false
		if o.GetKind() != "CustomResourceDefinition" && o.GetKind() != "PersistentVolumeClaim" {
			fieldpath.EachMap(o.Object["spec"], func(fields map[string]any) {
				_, hasResources := fields["resources"].(map[string]any)
				found = found || hasResources || fields["containers"] != nil || fields["image"] != nil || fields["podTemplate"] != nil
			})
		}
		return !found
	})
}

type difference struct {
	object *manifest.Object
	// what completes a sentence about Helm 3, and quotes no value.
	what string
}

// firstDifference finds something in which old differs from current, and again
// does not.
func firstDifference(current, old, again []*manifest.Object) *difference {
	for _, o := range current {
		repeated, other := sameObjectIn(again, o), sameObjectIn(old, o)
		if repeated == nil {
			continue
		}
		if other == nil {
			return &difference{o, "leaves out " + o.Ref().String()}
		}
		content, otherContent := meaningOf(o), meaningOf(other)
		unsteady := fieldpath.Changed(content, meaningOf(repeated))
		for _, path := range fieldpath.Changed(content, otherContent) {
			_, has := path.Get(content)
			value, otherHas := path.Get(otherContent)
			switch {
			case slices.ContainsFunc(unsteady, path.HasPrefix):
			case !otherHas:
				return &difference{o, fmt.Sprintf("leaves out %s of %s", path, o.Ref())}
			case !has && value == nil:
				return &difference{o, fmt.Sprintf("gives %s of %s as null, which means 0", path, o.Ref())}
			case !has:
				return &difference{o, fmt.Sprintf("adds %s to %s", path, o.Ref())}
			default:
				return &difference{o, fmt.Sprintf("gives %s of %s another value", path, o.Ref())}
			}
		}
	}
	if len(old) > len(again) {
		for _, o := range old {
			if sameObjectIn(current, o) == nil {
				return &difference{o, "adds " + o.Ref().String()}
			}
		}
	}
	return nil
}

// meaningOf is an object's spec without what changes no pod's admission: empty
// fields, and the checksums of other objects.
func meaningOf(o *manifest.Object) map[string]any {
	content := map[string]any{"spec": deepCopy(o.Object["spec"])}
	var prune func(parent string, value any) (isEmpty bool)
	prune = func(parent string, value any) bool {
		switch value := value.(type) {
		case map[string]any:
			for key, child := range value {
				isZero := child == nil && (parent == "limits" || parent == "requests")
				isChecksum := parent == "annotations" && checksum.MatchString(fmt.Sprint(child))
				if isChecksum || !isZero && prune(key, child) {
					delete(value, key)
				}
			}
			return len(value) == 0
		case []any:
			for _, element := range value {
				prune(parent, element)
			}
			return len(value) == 0
		}
		return value == nil
	}
	prune("", content)
	return content
}

var checksum = regexp.MustCompile(`^[0-9a-f]{32,}$`)

func withoutNulls(values map[string]any) map[string]any {
	out := map[string]any{}
	for key, value := range values {
		if below, isMap := value.(map[string]any); isMap {
			out[key] = withoutNulls(below)
		} else if value != nil {
			out[key] = value
		}
	}
	return out
}

// helm3Hint adds to the failure of a render by Helm 4 that Helm 3 has none.
func (r *Release) helm3Hint(ctx context.Context, failure error) error {
	if r.Major != 0 || errors.Is(failure, limit.ErrExceeded) {
		return failure
	}
	old := *r
	old.Major = Helm3
	if _, err := old.remembered(ctx, r.given.as(Helm3).merged); err != nil {
		return failure
	}
	return withHint(failure, "Helm 3 can render it; if that is what deploys it, pass --helm-version 3")
}
