package setting

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source/discover"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/workspace"
	"podtailor.dev/podtailor/test/chartlist"
)

// TestPublicCharts asks each listed chart for the same changes in every pod
// outside its tests. With -v it lists the misses.
func TestPublicCharts(t *testing.T) {
	questions := []struct {
		name  string
		wants func(pod Target) []Want
		// least is the share of the wants that must be met, in percent.
		least, met, asked int
	}{
		{name: "resources", wants: wantResources, least: 90},
		{name: "no CPU limit", wants: wantNoCPULimit, least: 90},
		{name: "toleration", wants: wantToleration, least: 90},
	}
	for _, chart := range chartlist.Read(t) {
		release := load(t, discover.Options{Inputs: chart.Args[:1], Set: slices.DeleteFunc(chart.Args[1:], func(arg string) bool { return arg == "--set" })})
		for i := range questions {
			q := &questions[i]
			var wants []Want
			for _, pod := range podsOf(release) {
				wants = append(wants, q.wants(pod)...)
			}
			f, renders := counted(t, release)
			plan, err := f.Plan(t.Context(), wants)
			if err != nil {
				t.Fatal(err)
			}
			q.asked, q.met = q.asked+len(wants), q.met+len(wants)-len(plan.Unmet)
			t.Logf("%s, %s: %d wants, %d edits, %d renders", chart.Name, q.name, len(wants), len(plan.Edits), *renders)
			for j, w := range wants {
				reason, unmet := plan.Unmet[j]
				if unmet {
					t.Logf("  miss: %s, %s: %s", chart.Name, q.name, reason)
				}
				if q.name == "resources" && !unmet {
					if _, ok := f.Locate(t.Context(), w.Object, w.Path); !ok {
						t.Errorf("%s: %s of %s is set at %s, but cannot be located", chart.Name, w.Path, w.Object.Ref(), plan.At[j])
					}
				}
			}
		}
	}
	for _, q := range questions {
		t.Logf("%s: %d of %d", q.name, q.met, q.asked)
		if q.met*100 < q.asked*q.least {
			t.Errorf("%s: fewer than %d%% are met", q.name, q.least)
		}
	}
}

func load(t *testing.T, o discover.Options) *helm.Release {
	t.Helper()
	o.KubeVersion = "1.34.0"
	apps, err := discover.NewLoader(o).Apps(t.Context(), workspace.New(nil))
	if err == nil {
		err = apps[0].Err
	}
	if err != nil {
		t.Fatal(err)
	}
	return apps[0].Release
}

// counted returns a Finder that counts its renders, and logs those that fail.
func counted(t *testing.T, release *helm.Release) (*Finder, *int) {
	f, renders := New(release), new(int)
	count := func(inner render) render {
		return func(ctx context.Context, values map[string]any) ([]*manifest.Object, error) {
			*renders++
			objects, err := inner(ctx, values)
			if err != nil {
				t.Logf("  a render fails: %.400q", err)
			}
			return objects, err
		}
	}
	f.probe, f.render = count(f.probe), count(f.render)
	return f, renders
}

// podsOf finds the pod specs of a release.
func podsOf(release *helm.Release) []Target {
	var pods []Target
	for _, object := range release.Objects {
		if strings.HasPrefix(object.GetAnnotations()["helm.sh/hook"], "test") || strings.Contains(object.Group(), ".") {
			continue
		}
		fieldpath.Walk(nil, object.Object, func(at fieldpath.Path, value any) {
			fields, _ := value.(map[string]any)
			if _, isPod := fields["containers"].([]any); isPod {
				pods = append(pods, Target{object, byName(object.Object, at)})
			}
		})
	}
	return pods
}

func resourcesOf(pod Target) []fieldpath.Path {
	var paths []fieldpath.Path
	for _, key := range []string{"initContainers", "containers"} {
		found, _ := pod.Path.Key(key).Get(pod.Object.Object)
		list, _ := found.([]any)
		for i := range list {
			paths = append(paths, pod.Path.Key(key).Element(list, i).Key("resources"))
		}
	}
	return paths
}

func wantResources(pod Target) []Want {
	var wants []Want
	for _, path := range resourcesOf(pod) {
		current, _ := path.Get(pod.Object.Object)
		wanted, _ := current.(map[string]any)
		for i, key := range [][]string{{"requests", "memory"}, {"limits", "memory"}} {
			wanted = fieldpath.Keys(key...).Set(wanted, fmt.Sprintf("%dMi", 77*(i+1)))
		}
		wants = append(wants, Want{Object: pod.Object, Path: path, Value: fieldpath.Keys("requests", "cpu").Set(wanted, "17m")})
	}
	return wants
}

func wantNoCPULimit(pod Target) []Want {
	var wants []Want
	for _, path := range resourcesOf(pod) {
		if _, has := path.Key("limits", "cpu").Get(pod.Object.Object); has {
			wants = append(wants, Want{Object: pod.Object, Path: path.Key("limits", "cpu"), Delete: true})
		}
	}
	return wants
}

func wantToleration(pod Target) []Want {
	found, _ := pod.Path.Key("tolerations").Get(pod.Object.Object)
	list, _ := found.([]any)
	wanted := append(slices.Clone(list), map[string]any{"key": "pool", "operator": "Exists"})
	return []Want{{Object: pod.Object, Path: pod.Path.Key("tolerations"), Value: wanted}}
}
