package route

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/profile"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/workspace"
	"podtailor.dev/podtailor/internal/yamledit"
)

// Profiles are the files of profiles that fix writes.
type Profiles struct {
	Webhook, PostRender []string
	// Policies hold profiles as MutatingAdmissionPolicies.
	Policies []string
}

// InCluster are those that are applied to the cluster, and so join its rules.
func (p Profiles) InCluster() []string { return slices.Concat(p.Webhook, p.Policies) }

// Written finds the profiles that earlier runs put into a directory.
func Written(files *workspace.Files, out string) Profiles {
	find := func(route result.Route) (found []string) {
		for {
			path := fileName(out, route, len(found))
			_, err := files.Read(path)
			if errors.Is(err, fs.ErrNotExist) {
				return found
			}
			if found = append(found, path); err != nil {
				return found // loading it will say what is wrong
			}
		}
	}
	return Profiles{find(result.RouteProfile), find(result.RoutePostRender), find(result.RoutePolicy)}
}

// fileName gives each run a new file, since an earlier one may be among the rules.
func fileName(out string, route result.Route, earlier int) string {
	name := "podtailor-" + string(route)
	if route == result.RouteProfile {
		name += "s"
	}
	if earlier > 0 {
		name += fmt.Sprintf("-%d", earlier+1)
	}
	return filepath.Join(out, name+".yaml")
}

// document tells apart the profiles of one file.
type document struct {
	pod         *check.Pod
	clusterWide bool
}

func byDocument(parts []*Part) [][]*Part {
	return result.GroupBy(parts, func(p *Part) document { return document{p.Pod, p.isClusterWide()} })
}

func (r *Router) writeProfiles(d *Draft, parts []*Part) error {
	byRoute := map[result.Route][]*Part{}
	for _, p := range parts {
		if way := d.Ways[p]; way.Route == "" && p.Pod != nil && !p.Optional {
			way.Route = r.profileRoute(p, way)
			byRoute[way.Route] = append(byRoute[way.Route], p)
		}
	}
	for route, list := range map[result.Route]*[]string{result.RouteProfile: &d.Profiles.Webhook, result.RoutePostRender: &d.Profiles.PostRender, result.RoutePolicy: &d.Profiles.Policies} {
		if len(byRoute[route]) == 0 {
			continue
		}
		file := fileName(r.Out, route, len(*list))
		data, err := profileFile(route, byDocument(byRoute[route]))
		if route == result.RoutePolicy {
			data, err = policyFile(byRoute[route])
		}
		if err != nil {
			return fmt.Errorf("write %q: %w", file, err)
		}
		d.Files, *list = d.Files.With(file, data), append(slices.Clone(*list), file)
		for _, p := range byRoute[route] {
			d.Ways[p].File = file
		}
	}
	return nil
}

// profileRoute chooses who is to apply a part's profile, or returns nothing.
func (r *Router) profileRoute(p *Part, way *Way) result.Route {
	if why := p.beyondProfiles(); why != "" {
		way.pass(why)
		return ""
	}
	inTemplate := p.Pod.Spawned == nil && !p.injected()
	for _, edit := range append(selection(p.Pod, result.RouteProfile), inProfile([]*Part{p})...) {
		if plain, _ := source.Plain([]yamledit.Edit{edit}); len(plain) > 0 && len(r.Secrets.In(plain[0].Value)) > 0 {
			way.pass("a profile for it would hold values of a Secret")
			return ""
		}
	}
	routes := []result.Route{result.RouteProfile, result.RoutePostRender}
	if p.early && inTemplate {
		slices.Reverse(routes)
		way.pass(ownerRefused(p.Pod))
	}
	for _, route := range routes {
		_, tooLate := p.closed[result.RouteProfile]
		switch why, closed := r.closed(p, route); {
		case route == result.RouteProfile && profile.Exempt(p.Pod.Submitted, p.Pod.Result.Namespace):
			way.pass("podtailor's webhook leaves the pods of " + p.Pod.Result.Namespace + " alone")
		case route == result.RouteProfile && !tooLate && (closed || p.Pod.LacksWebhook()) && r.takesPolicy(p, way):
			return result.RoutePolicy
		case closed:
			way.pass(why)
		case route == result.RouteProfile && p.Pod.LacksWebhook():
			// A post-renderer changes how the user deploys, which is theirs to choose.
			way.pass(NoWebhook)
			return ""
		case route == result.RouteProfile:
			return route
		case !inTemplate:
		case p.Pod.App.Route.HasPostRenderer():
			return route
		case p.Pod.App.Route.PostRenderer == source.NoPostRenderer:
			way.pass(p.Pod.App.Route.Tool + " has no post-renderer")
		}
	}
	return ""
}
