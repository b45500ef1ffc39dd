package format

import (
	"cmp"
	"reflect"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"podtailor.dev/podtailor/internal/result"
)

// The merge rules: how much of what lies below it a layer replaces.
const (
	ByKey   = "key"
	ByList  = "list"
	ByBlock = "block"
)

// What a layer's text does when it is no quantity.
const (
	InvalidStays   = "stays"
	InvalidRemoves = "removes"
	InvalidVoids   = "voids"
)

// Assumption is the severity of a note that is no finding.
const Assumption = "assumption"

// The choices for a note's severity, a container's role and a list of resources.
var (
	Severities    = []string{string(result.Error), string(result.Warning), string(result.Undecided), Assumption}
	Roles         = []string{string(result.Regular), string(result.Init), string(result.Sidecar)}
	ResourceLists = []string{"limits", "requests"}
)

// Workloads holds the kinds that via takes, with their API versions.
var Workloads = map[string]string{
	"Deployment": "apps/v1", "ReplicaSet": "apps/v1", "StatefulSet": "apps/v1", "DaemonSet": "apps/v1",
	"Job": "batch/v1", "CronJob": "batch/v1", "ReplicationController": "v1",
}

// KnownTypes are the types that a document may give to fields of its owner.
var KnownTypes = map[string]reflect.Type{
	"PodTemplateSpec":      reflect.TypeFor[corev1.PodTemplateSpec](),
	"PodSpec":              reflect.TypeFor[corev1.PodSpec](),
	"Containers":           reflect.TypeFor[[]corev1.Container](),
	"ResourceRequirements": reflect.TypeFor[corev1.ResourceRequirements](),
	"Tolerations":          reflect.TypeFor[[]corev1.Toleration](),
	"Affinity":             reflect.TypeFor[corev1.Affinity](),
	"Quantity":             reflect.TypeFor[resource.Quantity](),
	"Labels":               reflect.TypeFor[map[string]string](),
	"Map":                  reflect.TypeFor[map[string]any](),
	"List":                 reflect.TypeFor[[]any](),
	"Integer":              reflect.TypeFor[int64](),
	"Text":                 reflect.TypeFor[string](),
	"Boolean":              reflect.TypeFor[bool](),
}

// versionTag matches tags as projects write them: v1.2.3, release-0.25.3, 1.30-distroless.
var versionTag = regexp.MustCompile(`^(?:[a-z][a-z-]*-)?v?([1-9]\d{0,8}|0)(\.\d{1,9})(\.\d{1,9})?(?:[-+_].*)?$`)

// VersionIn gives the version in a tag as three numbers, or nothing.
func VersionIn(tag string) string {
	m := versionTag.FindStringSubmatch(tag)
	if m == nil {
		return ""
	}
	return m[1] + m[2] + cmp.Or(m[3], ".0")
}

// SplitImage takes an image apart, and drops its digest.
func SplitImage(image string) (repository, tag string) {
	image, _, _ = strings.Cut(image, "@")
	if colon := strings.LastIndex(image, ":"); colon > strings.LastIndex(image, "/") {
		return image[:colon], image[colon+1:]
	}
	return image, ""
}

// ContainerLists are the fields of a pod's spec that hold containers, in the order in which they start.
var ContainerLists = []string{"initContainers", "containers"}
