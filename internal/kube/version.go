// Package kube is what an API server does to one object outside its admission
// plugins: decoding, defaulting, pruning and validation, all by upstream code.
//
// Upstream keeps feature gates and capabilities in process-wide variables, so a
// process emulates one Kubernetes version at a time.
package kube

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/version"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	_ "k8s.io/kubernetes/pkg/features" // registers the gates that Emulate sets
)

// EmbeddedVersion is the version of the Kubernetes code that podtailor holds.
const EmbeddedVersion = "1.36.3"

// emulationDepth is how many minor versions back upstream keeps its behaviour.
const emulationDepth = 3

// Version is the Kubernetes version of the cluster being checked.
type Version struct{ *version.Version }

// ParseVersion reads a version as users and servers spell it: 1.34, v1.34.3 or
// v1.34.3-eks-1a2b.
func ParseVersion(text string) (Version, error) {
	v, err := version.ParseGeneric(text)
	if err != nil || v.Major() != 1 {
		return Version{}, fmt.Errorf("%q is not a Kubernetes version such as %s", text, EmbeddedVersion)
	}
	return Version{v}, nil
}

// SameMinor reports whether text spells a version of the same minor release.
func (v Version) SameMinor(text string) bool {
	other, err := ParseVersion(text)
	return err == nil && other.Minor() == v.Minor()
}

// Emulate makes upstream code behave as the given version, or as the nearest
// that it can, in which case it returns an assumption that says so.
func Emulate(v Version) (assumption string, err error) {
	newest := version.MustParseGeneric(EmbeddedVersion).Minor()
	minor := min(max(v.Minor(), newest-emulationDepth), newest)
	if minor != v.Minor() {
		assumption = fmt.Sprintf("Kubernetes 1.%d is assumed to default and validate pods as 1.%d does, the nearest version that podtailor can emulate", v.Minor(), minor)
	}
	if err := utilfeature.DefaultMutableFeatureGate.SetEmulationVersion(version.MajorMinor(1, minor)); err != nil {
		return "", fmt.Errorf("emulate Kubernetes 1.%d: %w", minor, err)
	}
	return assumption, nil
}
