// Package source holds what every input becomes: an App, the objects that are
// deployed together by one route.
//
// Its subpackages each read one kind of input, and discover finds them all.
package source

import (
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source/helm"
)

// App is objects that are deployed together. One from the cache lacks its release,
// overlays, variables, writers and ObjectApply until Complete is called.
type App struct {
	// Name is empty for plain manifests and for what is given directly. An
	// Application or overlay with several charts gives several apps of one name.
	Name string
	// Kind is what declares the app: the kind of an object, or chart, overlay or
	// manifests.
	Kind string
	// Path is the file or directory of an app that no object declares.
	Path string
	// DeployedBy is the app that holds the declaration, or nil for a root.
	DeployedBy *App `cbor:"-"`
	// NotDeployed, unless empty, says why no root of the repository reaches it. Only
	// what is whole in it is then judged. MaybeDeployed says that a broken root might.
	NotDeployed   string
	MaybeDeployed bool
	// Former is what the first release called the app and its cluster. Baselines and
	// configs may hold those names.
	Former *result.Deployment
	// Cluster is empty for the cluster that the inputs are applied to. Else it is
	// an Argo CD destination's name or address, the NAME of Flux's clusters/NAME or
	// of a kubeConfig, or a directory that is one of several with the same
	// workloads.
	Cluster string
	Route   Route
	// Namespace is for namespaced objects that name none.
	Namespace string
	// Origin is the user's own place for the app: its Application, HelmRelease,
	// kustomization or last values file. It is zero when there is none.
	Origin result.Origin
	// Objects come from the user's file and line, or from a chart's template.
	Objects     []*manifest.Object `cbor:"-"`
	Findings    []result.Finding
	Assumptions []string
	// Err says why the app, or a part of it, could not be read or rendered.
	Err error `cbor:"-"`
	// Release is nil when the app has no chart.
	Release *helm.Release `cbor:"-"`

	// Placeholder is the release's name, if that is made up.
	Placeholder string
	// Generates are the declarations that it makes besides those among its objects.
	Generates []*Declared `cbor:"-"`
	// DeclaresNothing says that it is known to declare no app, even where it fails.
	DeclaresNothing bool

	// Apply is how the objects are sent. ObjectApply is set where an object can
	// choose otherwise; see ApplyOf.
	Apply       Apply
	ObjectApply func(*manifest.Object) Apply `cbor:"-"`
	// LeavesHooks says that the route's post-renderers and patches never see hooks.
	LeavesHooks bool
	// RunsTests says that the route runs Helm's tests on every release.
	RunsTests bool
	// SkipsCRDs says that the route leaves out the chart's crds directory.
	SkipsCRDs bool
	// Reads are the files and directories that the app was made from, so that
	// none is checked a second time by itself.
	Reads []string
	// Consults are the files with objects that its declaration refers to by name.
	Consults []string
	// Omits are those that its declaration excludes.
	Omits []string
	// Secrets are the texts that the app took from Secrets, as values or variables.
	Secrets []string
	// Overlays lists, for an object that Kustomize built, the object in its base
	// and then the patch files that restate a part of it, innermost first.
	Overlays map[*manifest.Object][]*manifest.Object `cbor:"-"`
	// Variables gives, for an object with variables in its text, what fills them in.
	Variables map[*manifest.Object]func() *Template `cbor:"-"`
	// OverlayDir is the directory that Kustomize built, if it built the app.
	OverlayDir string
	// BeyondOverlay is a file that a kustomization takes from outside its directory.
	BeyondOverlay string
	// The writers make the edits that this route has. The first of each writes
	// where the user keeps such things, and later ones where fewer apps read them.
	ValuesWriters []Writer      `cbor:"-"`
	PatchWriters  []PatchWriter `cbor:"-"`

	// Inputs is a digest of all that the app was made from. It is empty if the cache
	// is not in use, or another run may give another app.
	Inputs string `cbor:"-"`
	// remainder is set in an app from the cache.
	remainder *remainder
	completed bool
}

// Adopt makes the app that of a release.
func (a *App) Adopt(release *helm.Release) {
	a.Release = release
	a.Reads = append(a.Reads, release.Source.Dirs()...)
	a.Objects = append(a.Objects, release.Objects...)
	a.Assumptions = append(a.Assumptions, release.Assumptions...)
	a.Findings = append(a.Findings, release.Warnings...)
	for _, dropped := range release.Dropped {
		a.Findings = append(a.Findings, dropped.Finding(dropped.Violation))
	}
}

// Dropped returns those of the app's findings that are about a value which was
// meant for this object, and which it was rendered without. Its pods cannot be
// made as the user wrote them.
func (a *App) Dropped(object *manifest.Object) []result.Finding {
	if a.Release == nil {
		return nil
	}
	var findings []result.Finding
	for _, dropped := range a.Release.Dropped {
		// When it is not known where the value goes, it stops the whole release.
		if len(dropped.Objects) == 0 || slices.ContainsFunc(dropped.Objects, func(ref result.Ref) bool {
			return ref.Kind == object.GetKind() && ref.Name == object.Ref().Name
		}) {
			findings = append(findings, dropped.Finding(dropped.Violation))
		}
	}
	return findings
}

// Hook returns the events at which a hook is made, as its annotation lists them,
// or nothing for an ordinary object. A test is made only on request.
func (a *App) Hook(object *manifest.Object) (hook string, isTest bool) {
	if hook = Annotation(object, "argocd.argoproj.io/hook"); hook != "" && !a.Route.IgnoresArgoHooks {
		return hook, false
	}
	hook = strings.ReplaceAll(Annotation(object, "helm.sh/hook"), " ", "")
	for event := range strings.SplitSeq(hook, ",") {
		if !strings.HasPrefix(strings.ToLower(event), "test") {
			return hook, false
		}
	}
	return hook, !a.RunsTests
}

// Annotation reads one annotation, even when another is not text.
func Annotation(object *manifest.Object, key string) string {
	return String(object, "metadata", "annotations", key)
}

// The kinds of apps that no object declares.
const (
	KindManifests = "manifests"
	KindOverlay   = "overlay"
	KindChart     = "chart"
)
