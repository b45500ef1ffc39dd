package flux

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/helm"
)

// helmController is how a cluster's helm-controller makes releases.
type helmController struct {
	// major is zero when the controller is unknown. It then behaves as the newest.
	major helm.Major
	// postRendersHooks and serverSide are its defaults, and hasStrategies says that a
	// release can choose the first.
	postRendersHooks, serverSide, hasStrategies bool
	tracksDigests                               bool
}

var distribution = regexp.MustCompile(`^[v~=]?2\.(\d+)(\.|$)`)

func (r renderer) helmController(cluster string) helmController {
	found := r.Pool.Controller(cluster, "helm-controller", "helm-controller")
	if instances := r.Pool.All(cluster, "FluxInstance"); found == nil && len(instances) > 0 {
		// flux-operator installs the controllers, and its patches hold their flags.
		instance := instances[len(instances)-1]
		found = &source.Controller{Args: []string{fmt.Sprint(instance.Object["spec"])}}
		if m := distribution.FindStringSubmatch(source.String(instance, "spec", "distribution", "version")); m != nil {
			// Flux 2.7 has helm-controller 1.4, and so on.
			minor, _ := strconv.Atoi(m[1])
			found.Version = version.MajorMinor(1, uint(max(minor-3, 0)))
		}
	}
	found = cmp.Or(found, &source.Controller{})
	before := func(minor uint) bool {
		return found.Version != nil && found.Version.LessThan(version.MajorMinor(1, minor))
	}
	has := func(gate string) bool {
		return slices.ContainsFunc(found.Args, func(arg string) bool { return strings.Contains(arg, gate+"=true") })
	}
	c := helmController{major: r.Env.HelmVersion, tracksDigests: !has("DisableChartDigestTracking")}
	if before(5) {
		c.major = cmp.Or(c.major, helm.Helm3)
	} else if found.Version != nil {
		c.major = cmp.Or(c.major, helm.Helm4)
	}
	c.serverSide, c.hasStrategies = c.major != helm.Helm3 && !has("UseHelm3Defaults"), c.major != helm.Helm3 && !before(6)
	c.postRendersHooks = c.serverSide && c.hasStrategies
	return c
}

// setRoute states how the controller treats this release.
func (h *release) setRoute() {
	c, serverSide := h.controller, h.controller.serverSide
	if stated := h.spec.Install.ServerSideApply; stated != nil && c.major != helm.Helm3 {
		serverSide = *stated
	}
	if h.app.Apply = source.ApplyByCreate; serverSide {
		h.app.Apply = source.ApplyServerSide
	}
	if h.app.LeavesHooks = !c.postRendersHooks; c.hasStrategies && h.spec.PostRenderStrategy != "" {
		h.app.LeavesHooks = h.spec.PostRenderStrategy == "nohooks"
	}
}

// buildMetadata is what Flux puts after a + in the chart's version, where labels
// may then hold it. A digest or commit and the generation are placeholders.
func (h *release) buildMetadata(spec chartSpec) string {
	const revision, generation = "abcdef012345", "1"
	var parts []string
	switch kind := spec.SourceRef.Kind; {
	case kind == "OCIRepository" || kind == "ExternalArtifact":
		if h.controller.tracksDigests {
			return revision
		}
	case spec.ReconcileStrategy == "Revision" && kind != "HelmRepository":
		parts = append(parts, revision)
	}
	if len(spec.ValuesFiles) > 0 {
		parts = append(parts, generation)
	}
	return strings.Join(parts, ".")
}
