package source

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"podtailor.dev/podtailor/internal/manifest"
)

// Controller is the program that deploys apps in a cluster.
type Controller struct {
	Version *version.Version
	Args    []string
}

var imageTag = regexp.MustCompile(`:(v?\d+\.\d+[^/:@]*)(@.*)?$`)

// Controller finds the Deployment in a cluster whose name ends in a suffix and
// which runs an image with a word in its name. It returns nil if there is none
// whose tag is a version.
func (p *Pool) Controller(cluster, suffix, word string) *Controller {
	for _, deployment := range slices.Backward(p.All(cluster, "Deployment")) {
		var containers []struct {
			Image string   `json:"image"`
			Args  []string `json:"args"`
		}
		found, _ := Containers(deployment)
		if !strings.HasSuffix(deployment.GetName(), suffix) || manifest.Convert(found, &containers) != nil {
			continue
		}
		for _, c := range containers {
			if m := imageTag.FindStringSubmatch(c.Image); m != nil && strings.Contains(c.Image, word) {
				if v, err := version.ParseGeneric(m[1]); err == nil {
					return &Controller{Version: v, Args: c.Args}
				}
			}
		}
	}
	return nil
}

// KeepsNulls reports whether the declaration is known to reach the cluster with its
// nulls. A client-side apply drops them.
func (d *Declared) KeepsNulls(env *Env) bool {
	switch {
	case d.by == nil:
		return false
	case !d.by.Route.IsController:
		return env.ServerSide
	}
	return !d.by.ApplyOf(d.Object).DropsNulls()
}
