package rules

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
)

// The API version and kind of the document that heads a snapshot.
const (
	HeaderAPIVersion = "podtailor.dev/v1alpha1"
	HeaderKind       = "Snapshot"
)

// Header says that the objects beside it are all of a cluster's rules, and holds
// what no object shows. Users store it, so fields may only be added.
type Header struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        struct {
		Name string `json:"name"`
	} `json:"metadata"`
	Spec Facts `json:"spec"`
}

// Facts are what a snapshot knows beyond its objects.
type Facts struct {
	KubeVersion string `json:"kubeVersion"`
	// APIVersions are what charts see as capabilities.
	APIVersions []string `json:"apiVersions,omitempty"`
	Hidden      []Hidden `json:"hidden,omitempty"`
	// UsageRecorded says that quotas have their status, and Usage its owners.
	UsageRecorded bool    `json:"usageRecorded,omitempty"`
	Usage         []Usage `json:"usage,omitempty"`
}

// Hidden is a kind of object that the snapshot could not or may not hold.
type Hidden struct {
	// Resource is as RBAC names it: "resourcequotas", "clusterpolicies.kyverno.io".
	Resource string       `json:"resource"`
	Reason   string       `json:"reason"`
	Stage    result.Stage `json:"stage"`
	// Except lists the namespaces in which it could be read.
	Except []string `json:"except,omitempty"`
	// Advisory marks a kind that refuses no pod by itself, so that its absence is
	// an assumption and leaves no pod undecided.
	Advisory bool `json:"advisory,omitempty"`
}

// String says what is hidden, and why.
func (h Hidden) String() string { return h.Resource + " could not be read: " + h.Reason }

// Affects reports whether the hidden kind could bear on a namespace.
func (h Hidden) Affects(namespace string) bool { return !slices.Contains(h.Except, namespace) }

// Usage is what the pods and claims of one owner take of one quota.
type Usage struct {
	// Owner is the topmost one, and in the quota's namespace.
	Owner result.Ref          `json:"owner"`
	Quota string              `json:"quota"`
	Used  corev1.ResourceList `json:"used"`
	// Pods counts a Deployment's. Containers has a digest of each of their
	// containers, unless the pods differ.
	Pods       int64             `json:"pods,omitempty"`
	Containers map[string]string `json:"containers,omitempty"`
}

func isHeader(o *manifest.Object) bool {
	return o.Group() == "podtailor.dev" && o.GetKind() == HeaderKind
}

// Of returns the set of objects that have their namespaces, as a snapshot if one
// of them is a header.
func Of(objects []*manifest.Object) (*Set, error) {
	set := New(slices.DeleteFunc(slices.Clone(objects), isHeader)...)
	for _, o := range objects {
		if !isHeader(o) {
			continue
		}
		if o.GetAPIVersion() != HeaderAPIVersion {
			return nil, o.Errorf(fieldpath.Keys("apiVersion"), "this podtailor reads snapshots of %s only", HeaderAPIVersion)
		}
		var header Header
		if err := o.Decode(&header); err != nil {
			return nil, err
		}
		set.Facts, set.file = header.Spec, o.Origin.File
		set.Snapshot = !slices.ContainsFunc(set.Hidden, func(h Hidden) bool { return !h.Advisory })
	}
	return set, nil
}
