package profile

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"podtailor.dev/podtailor/api/v1alpha1"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
)

// Is reports whether an object is meant as a profile. One whose kind is misspelt
// is, so that Read refuses it and nobody passes over it in silence.
func Is(o *manifest.Object) bool {
	return o.Group() == v1alpha1.Group && strings.Contains(strings.ToLower(o.GetKind()), "profile")
}

// FieldError is the first invalid field of a profile.
type FieldError struct {
	Path fieldpath.Path
	// Problem completes a sentence about the field.
	Problem string
}

func (e *FieldError) Error() string { return e.Path.String() + " " + e.Problem }

// Read returns the profile in an object. The error gives file and line, and
// wraps a *FieldError.
func Read(o *manifest.Object) (*Profile, error) {
	// An API server drops nulls, which a decoder would read as zero.
	content, _ := fieldpath.WithoutNulls(o.Object).(map[string]any)
	var like any = v1alpha1.PodProfile{}
	if o.GetKind() == v1alpha1.ClusterPodProfileKind {
		like = v1alpha1.ClusterPodProfile{}
	}
	var c checker
	c.require(o.GetAPIVersion() == v1alpha1.APIVersion, fieldpath.Keys("apiVersion"), "must be "+v1alpha1.APIVersion)
	c.oneOf(fieldpath.Keys("kind"), o.GetKind(), v1alpha1.PodProfileKind, v1alpha1.ClusterPodProfileKind)
	_, faults := manifest.Conform(content, like)
	for _, fault := range faults {
		// A newer server may add to the metadata; what it wrote is right.
		if fromServer := o.GetUID() != "" && fault.Unknown && fault.Path[0].Key == "metadata"; !fromServer {
			c.require(false, fault.Path, fault.Problem)
		}
	}
	c.valid(fieldpath.Keys("metadata", "name"), o.GetName(), validation.IsDNS1123Subdomain, "name")
	spec := fieldpath.Keys("spec")
	c.require(content["spec"] != nil, spec, "is missing")
	c.bounded(spec, content["spec"])
	if c.err != nil {
		return nil, o.Errorf(c.err.Path, "%w", c.err)
	}

	var decoded v1alpha1.ClusterPodProfile
	if err := manifest.New(content, o.Origin).Decode(&decoded); err != nil {
		return nil, err
	}
	p := c.profile(spec, &decoded.Spec)
	if c.err != nil {
		return nil, o.Errorf(c.err.Path, "%w", c.err)
	}
	p.Ref, p.Origin = o.Ref(), o.Origin
	p.placement = placementOf(mapAt(content, "spec"))
	if p.clusterWide() {
		p.Ref.Namespace = ""
	}
	return p, nil
}
