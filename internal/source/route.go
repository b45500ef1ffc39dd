package source

import (
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source/helm"
)

// Route is what the tool that deploys an app can do. Ask it for a fact, and never
// which route it is.
type Route struct {
	// Tool names it in messages.
	Tool string
	// RunsHelm says that the user runs helm, so that its flags apply to the app.
	RunsHelm bool
	// IsController says that an object in the cluster declares the app.
	IsController bool
	// PostRenderer is what can change the objects before they are applied.
	PostRenderer PostRenderer
	// IgnoresArgoHooks says that Argo CD's hook annotation means nothing to it.
	IgnoresArgoHooks bool
	// ComparesSpelling says that it may take a respelled quantity for a difference.
	ComparesSpelling bool
	// NeverTests says that it has no way to run Helm's tests.
	NeverTests bool
	// SkipSchema is the setting that turns off a chart's schema, if it has one of
	// its own.
	SkipSchema string
}

// PostRenderer is a way to change objects after they are rendered.
type PostRenderer int

// The post-renderers.
const (
	NoPostRenderer PostRenderer = iota
	// PatchesOnly is Kustomize patches, such as a HelmRelease holds.
	PatchesOnly
	AnyProgram
)

// The routes.
var (
	Manifests = Route{Tool: "kubectl", PostRenderer: AnyProgram}
	Kustomize = Route{Tool: "Kustomize", PostRenderer: AnyProgram}
	Helm      = Route{Tool: "Helm", RunsHelm: true, PostRenderer: AnyProgram, IgnoresArgoHooks: true}
	Flux      = Route{Tool: "Flux", IsController: true, PostRenderer: PatchesOnly, IgnoresArgoHooks: true}
	ArgoCD    = Route{Tool: "Argo CD", ComparesSpelling: true, IsController: true, NeverTests: true, SkipSchema: "helm.skipSchemaValidation: true in the Application"}
)

// HasPostRenderer reports whether a program can change the route's objects
// before they are applied.
func (r Route) HasPostRenderer() bool { return r.PostRenderer == AnyProgram }

// Apply is a way of sending objects to the API server.
type Apply int

// The ways.
const (
	// ApplyKubectl is for plain files and overlays, which may go any way. It
	// refuses unknown fields and keeps nulls, as `kubectl create` does.
	ApplyKubectl Apply = iota
	// ApplyClientSide is Argo CD's default: it drops nulls, and lets the server
	// drop unknown fields.
	ApplyClientSide
	// ApplyServerSide leaves the merging to the server's field management.
	ApplyServerSide
	// ApplyByCreate sends each object as it is, as Helm 3 does.
	ApplyByCreate
	// ApplyClientSideStrictly is `kubectl apply`: it drops nulls, and refuses
	// unknown fields.
	ApplyClientSideStrictly
)

// ApplyOf returns how one of the app's objects is applied.
func (a *App) ApplyOf(object *manifest.Object) Apply {
	if a.ObjectApply != nil {
		return a.ObjectApply(object)
	}
	return a.Apply
}

// HelmApply is how a version of Helm sends a release, unless told otherwise.
func HelmApply(major helm.Major) Apply {
	if major == helm.Helm3 {
		return ApplyByCreate
	}
	return ApplyServerSide
}

// DropsUnknownFields is false for the ways that refuse an object for one.
func (a Apply) DropsUnknownFields() bool { return a == ApplyClientSide || a == ApplyByCreate }

// DropsNulls reports whether a field that is null never reaches the server.
func (a Apply) DropsNulls() bool { return a == ApplyClientSide || a == ApplyClientSideStrictly }
