package profile

import (
	"slices"
	"strings"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation"

	"podtailor.dev/podtailor/api/v1alpha1"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/image"
)

// clusterFields are what only a ClusterPodProfile has. They decide what runs, and
// which policies and Services select it, which is more than the writer of a
// namespace's profile may do.
type clusterFields struct {
	mirrors             []v1alpha1.Mirror
	pullSecrets         []any
	labels, annotations map[string]string
}

func (c *checker) clusterFields(at fieldpath.Path, spec *v1alpha1.ClusterPodProfileSpec) clusterFields {
	f := clusterFields{mirrors: spec.Mirrors, labels: map[string]string{}, annotations: spec.Annotations}
	for i, m := range spec.Mirrors {
		c.succeeded(at.Key("mirrors").Index(i), image.CheckMirror(m))
		repeats := slices.ContainsFunc(spec.Mirrors[:i], func(earlier v1alpha1.Mirror) bool { return earlier.From == m.From })
		c.require(!repeats, at.Key("mirrors").Index(i), "repeats the registry of an earlier entry")
	}
	for i, secret := range spec.ImagePullSecrets {
		c.valid(at.Key("imagePullSecrets").Index(i).Key("name"), secret.Name, validation.IsDNS1123Subdomain, "name")
		f.pullSecrets = append(f.pullSecrets, map[string]any{"name": secret.Name})
	}
	c.labels(at.Key("labels"), spec.Labels)
	for key, value := range spec.Labels {
		f.labels[key] = string(value)
	}
	for _, key := range sortedKeys(spec.Annotations) {
		c.valid(at.Key("annotations", key), strings.ToLower(key), validation.IsQualifiedName, "annotation key")
		c.require(!strings.Contains(key, v1alpha1.Group+"/"), at.Key("annotations", key), "is one of podtailor's own annotations")
	}
	return f
}

// mirror moves each container's image. The mirrors of all profiles count together,
// so that no image moves twice.
func (t *tailor) mirror() {
	var mirrors []v1alpha1.Mirror
	var authors []string
	for _, p := range t.profiles {
		for _, m := range p.cluster.mirrors {
			mirrors, authors = append(mirrors, m), append(authors, p.Ref.String())
		}
	}
	if len(mirrors) == 0 {
		return
	}
	for _, c := range containersOf(t.Pod) {
		name, _ := c.raw["image"].(string)
		if moved, i := image.Mirror(name, mirrors); i >= 0 {
			t.set(fieldpath.Keys(c.list).Index(c.index).Key("image"), moved)
			t.Changes = append(t.Changes, FieldChange{By: authors[i], Field: fieldpath.Keys(c.list).Named(c.name).Key("image").String(), From: name, To: moved})
		}
	}
}

// label adds the labels, annotations and pull secrets that the pod lacks.
func (t *tailor) label(p *Profile) {
	add := func(field string, entries map[string]string) {
		for _, key := range sortedKeys(entries) {
			at, by := fieldpath.Keys("metadata", field, key), p.Ref.String()
			has, present := at.Get(t.Pod)
			switch {
			case present && has != entries[key]:
				t.warn(by, "%s leaves %s as it is: the pod already has another value", by, at)
			case present:
			case field == "annotations" && !t.hasRoomFor(key, entries[key]):
				t.warn(by, "%s does not add %s: the pod's annotations would be too large", by, at)
			default:
				t.Pod = at.Set(t.Pod, entries[key])
				t.Changes = append(t.Changes, FieldChange{By: by, Field: at.String(), To: entries[key]})
			}
		}
	}
	add("labels", p.cluster.labels)
	add("annotations", p.cluster.annotations)
	secrets := listAt(t.Pod, "spec", "imagePullSecrets")
	if longer := withMissing(secrets, p.cluster.pullSecrets, equivalent); len(longer) > len(secrets) {
		t.setList(p, fieldpath.Keys("imagePullSecrets"), longer)
	}
}

// hasRoomFor reports whether the pod's annotations stay valid with one more, or with
// another value for one.
func (t *tailor) hasRoomFor(key, value string) bool {
	size := len(key) + len(value)
	for name, other := range mapAt(t.Pod, "metadata", "annotations") {
		if text, _ := other.(string); name != key {
			size += len(name) + len(text)
		}
	}
	return size <= apivalidation.TotalAnnotationSizeLimitB
}
