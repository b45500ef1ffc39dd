package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// ContainerRule sets the resources and security context of the containers that it names.
//
// +kubebuilder:validation:XValidation:rule="!has(self.remove) || !has(self.override) || self.remove.all(k, k.startsWith('limits.') ? !has(self.override.limits) || !(k.substring(7) in self.override.limits) : !has(self.override.requests) || !(k.substring(9) in self.override.requests))",message="a key cannot be both overridden and removed",fieldPath=".remove"
type ContainerRule struct {
	// Name is a container's name, in which * stands for any text and ? for one character.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9*?-]+$`
	Name string `json:"name"`
	// Roles narrows the rule to init, sidecar or regular containers. Absent, it takes all.
	// +kubebuilder:validation:MaxItems=50
	Roles []Role `json:"roles,omitempty"`
	// Default sets the keys that the container lacks.
	// +optional
	Default Resources `json:"default,omitzero"`
	// Override sets keys whatever the container has.
	// +optional
	Override Resources `json:"override,omitzero"`
	// Remove deletes keys, such as limits.cpu.
	// +kubebuilder:validation:MaxItems=50
	// +kubebuilder:validation:items:MaxLength=326
	// +kubebuilder:validation:items:Pattern=`^(requests|limits)\.(cpu|memory|ephemeral-storage|hugepages-[0-9]+[A-Za-z]*|[a-z0-9]([-a-z0-9.]*[a-z0-9])?/[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)$`
	Remove []string `json:"remove,omitempty"`
	// SecurityContext tightens the container's own.
	SecurityContext *SecurityContext `json:"securityContext,omitempty"`
}

// Role says when a container runs.
//
// +kubebuilder:validation:Enum=init;sidecar;regular
type Role string

// The roles. A sidecar is an init container with restartPolicy Always.
const (
	RoleInit    Role = "init"
	RoleSidecar Role = "sidecar"
	RoleRegular Role = "regular"
)

// Resources are requests and limits.
//
// +kubebuilder:validation:XValidation:rule="!has(self.requests) || !has(self.limits) || !('cpu' in self.requests && 'cpu' in self.limits) || (type(self.requests['cpu']) == int ? double(self.requests['cpu']) : quantity(self.requests['cpu']).asApproximateFloat()) <= 1.000000000001 * (type(self.limits['cpu']) == int ? double(self.limits['cpu']) : quantity(self.limits['cpu']).asApproximateFloat())",message="the request for cpu is above the limit",fieldPath=".requests"
// +kubebuilder:validation:XValidation:rule="!has(self.requests) || !has(self.limits) || !('memory' in self.requests && 'memory' in self.limits) || (type(self.requests['memory']) == int ? double(self.requests['memory']) : quantity(self.requests['memory']).asApproximateFloat()) <= 1.000000000001 * (type(self.limits['memory']) == int ? double(self.limits['memory']) : quantity(self.limits['memory']).asApproximateFloat())",message="the request for memory is above the limit",fieldPath=".requests"
// +kubebuilder:validation:XValidation:rule="!has(self.requests) || !has(self.limits) || !('ephemeral-storage' in self.requests && 'ephemeral-storage' in self.limits) || (type(self.requests['ephemeral-storage']) == int ? double(self.requests['ephemeral-storage']) : quantity(self.requests['ephemeral-storage']).asApproximateFloat()) <= 1.000000000001 * (type(self.limits['ephemeral-storage']) == int ? double(self.limits['ephemeral-storage']) : quantity(self.limits['ephemeral-storage']).asApproximateFloat())",message="the request for ephemeral-storage is above the limit",fieldPath=".requests"
// +kubebuilder:validation:XValidation:rule="!has(self.requests) || !has(self.limits) || self.requests.all(k, !k.contains('/') || k.contains('kubernetes.io/') || !(k in self.limits) || type(self.requests[k]) != int || type(self.limits[k]) != int || int(self.requests[k]) == int(self.limits[k]))",message="a request for an extended resource must equal its limit",fieldPath=".requests"
type Resources struct {
	Requests ResourceList `json:"requests,omitempty"`
	Limits   ResourceList `json:"limits,omitempty"`
}

// ResourceList holds a quantity for each resource.
//
// +kubebuilder:validation:MaxProperties=50
// +kubebuilder:validation:XValidation:rule="self.all(k, k.matches('^(cpu|memory|ephemeral-storage|hugepages-[0-9]+[A-Za-z]*|[a-z0-9]([-a-z0-9.]*[a-z0-9])?/[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$'))",message="a resource is cpu, memory, ephemeral-storage, hugepages-SIZE or DOMAIN/NAME"
// +kubebuilder:validation:XValidation:rule="self.all(k, type(self[k]) == int ? self[k] >= 0 : !self[k].startsWith('-'))",message="a quantity must not be negative"
type ResourceList map[corev1.ResourceName]resource.Quantity
