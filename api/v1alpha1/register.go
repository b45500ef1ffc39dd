// Package v1alpha1 holds PodProfile and ClusterPodProfile, from which their CRDs
// are generated.
//
// Selectors and placement have the JSON shape of their namesakes in a Pod. They
// are types of their own because the API server accepts a CEL rule only over
// fields of bounded size, and a foreign type cannot be given bounds.
//
// +kubebuilder:object:generate=true
// +groupName=podtailor.dev
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// The names of the API.
const (
	Group                 = "podtailor.dev"
	Version               = "v1alpha1"
	APIVersion            = Group + "/" + Version
	PodProfileKind        = "PodProfile"
	ClusterPodProfileKind = "ClusterPodProfile"
)

const (
	// ResourcesAnnotationPrefix and a container's name make the annotation by
	// which a pod asks for that container's resources.
	ResourcesAnnotationPrefix = "resources.podtailor.dev/"
	// ChangesAnnotation records on a pod what was changed, and by which profile.
	ChangesAnnotation = "podtailor.dev/changes"
	// WebhookName names podtailor's entry in a MutatingWebhookConfiguration.
	WebhookName = "pods.podtailor.dev"
)

// MaxEntries bounds the lists and maps of a profile, other than lists of plain
// values and namespaces.
const MaxEntries = 50

// MaxContainerRules bounds a profile's containers. An API server prices each
// quantity in a CEL rule as 3 MiB of text, and its budget pays for no more
// comparisons of request and limit.
const MaxContainerRules = 15

// MaxMatchLabelKeys bounds each matchLabelKeys, for the same budget.
const MaxMatchLabelKeys = 10

// AddToScheme registers the profile kinds.
func AddToScheme(scheme *runtime.Scheme) error {
	version := schema.GroupVersion{Group: Group, Version: Version}
	scheme.AddKnownTypes(version, &PodProfile{}, &PodProfileList{}, &ClusterPodProfile{}, &ClusterPodProfileList{})
	metav1.AddToGroupVersion(scheme, version)
	return nil
}
