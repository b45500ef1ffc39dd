package doctor

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/explain"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/helm"
)

// findSettings gives each blamed container its setting: the chart value where Helm
// installed the owner, and the field only where nothing would undo an edit.
func (d *diagnosis) findSettings(ctx context.Context) error {
	var releases []manager
	byRelease, unmanaged := map[manager][]*examined{}, &check.Run{}
	for _, pod := range d.pods {
		if pod.manager.Kind == "" && len(pod.above) == 0 {
			unmanaged.Pods = append(unmanaged.Pods, pod.Pod)
			continue
		}
		pod.Result.App = pod.manager.Name
		for i, c := range pod.Result.Containers {
			if c.Setting != nil && c.Setting.Route != result.RouteNone {
				pod.Result.Containers[i].Setting = nil
			}
		}
		if release := releaseOf(pod.Owner); release.Name != "" && pod.Result.Blames() {
			releases, byRelease[release] = append(releases, release), append(byRelease[release], pod)
		}
	}
	for _, release := range result.Distinct(releases) {
		if err := d.findValues(ctx, release, byRelease[release]); err != nil {
			d.notes = append(d.notes, fmt.Sprintf("the values of %s were not searched: %v", release, err))
		}
	}
	return explain.Settings(ctx, unmanaged, func(*check.Pod) bool { return true })
}

// findValues renders a release again from what Helm stored of it, and finds the
// values by experiment.
func (d *diagnosis) findValues(ctx context.Context, release manager, pods []*examined) error {
	app, err := d.storedApp(ctx, release)
	if err != nil {
		return err
	}
	run, err := d.checker.RunApps(ctx, []*source.App{app})
	if err != nil {
		return errUnrenderable
	}
	twins := map[*check.Pod]*examined{}
	for _, pod := range pods {
		if twin := twinOf(pod, run.Pods); twin != nil {
			twins[twin] = pod
		}
	}
	if err := explain.Settings(ctx, run, func(pod *check.Pod) bool { return twins[pod] != nil }); err != nil {
		return errUnrenderable
	}
	for twin, pod := range twins {
		for _, c := range twin.Result.Containers {
			i := slices.IndexFunc(pod.Result.Containers, func(own result.Container) bool { return own.Name == c.Name })
			if i >= 0 && c.Setting != nil && c.Setting.Route == result.RouteValue {
				pod.Result.Containers[i].Setting = &result.Setting{Route: result.RouteValue, Path: c.Setting.Path, File: "the values of " + pod.manager.String(), Note: c.Setting.Note}
			}
		}
	}
	return nil
}

// twinOf finds a pod among those that its release renders: by name, else as the
// only one of its kind that has a name from a stand-in and the same containers.
func twinOf(pod *examined, rendered []*check.Pod) *check.Pod {
	var alike []*check.Pod
	for _, other := range rendered {
		a, b := &pod.Result, &other.Result
		if a.Owner.Unversioned() == b.Owner.Unversioned() && a.Name == b.Name {
			return other
		}
		if a.Owner.Kind == b.Owner.Kind && strings.Contains(b.Name, standInName) &&
			slices.EqualFunc(a.Containers, b.Containers, func(x, y result.Container) bool { return x.Name == y.Name }) {
			alike = append(alike, other)
		}
	}
	if len(alike) != 1 {
		return nil
	}
	return alike[0]
}

const standInName = "podtailor-stand-in"

var namedTemplate = regexp.MustCompile(`\b(define|include|template) +"([\w./-]+)"`)

// standIns defines the named templates that a stored chart takes from a subchart,
// since Helm stores none. Each gives nothing, or a name where it is called one.
func standIns(chart *chartv2.Chart) *common.File {
	var used []string
	defined := map[string]bool{}
	for _, file := range chart.Templates {
		for _, m := range namedTemplate.FindAllStringSubmatch(string(file.Data), -1) {
			used, defined[m[2]] = append(used, m[2]), defined[m[2]] || m[1] == "define"
		}
	}
	file := &common.File{Name: "templates/_" + standInName + ".tpl"}
	for _, name := range result.Distinct(used) {
		body := ""
		if strings.HasSuffix(strings.ToLower(name), "name") {
			body = standInName
		}
		if !defined[name] {
			file.Data = fmt.Appendf(file.Data, "{{define %q}}%s{{end}}", name, body)
		}
	}
	return file
}

// errUnrenderable stands in for Helm's own error, which may quote a secret value.
var errUnrenderable = errors.New("its stored chart does not render by itself; Helm stores no subcharts")

func (d *diagnosis) storedApp(ctx context.Context, release manager) (*source.App, error) {
	stored, err := d.client.Release(release.Namespace, release.Name)
	if err != nil {
		return nil, err
	}
	stored.Chart.Templates = append(stored.Chart.Templates, standIns(stored.Chart))
	chart, err := helm.NewStore(nil, nil).Stored(stored.Chart)
	if err != nil {
		return nil, errUnrenderable
	}
	values := &helm.Values{}
	values.Merge(stored.Config, helm.At("", result.InCluster))
	rendered, err := chart.Release(ctx, helm.Settings{
		Name: release.Name, Namespace: release.Namespace, KubeVersion: d.inUse.KubeVersion, APIVersions: d.inUse.APIVersions, SkipSchema: true,
	}, values)
	if err != nil {
		return nil, errUnrenderable
	}
	app := &source.App{Route: source.Helm, Namespace: release.Namespace}
	app.Adopt(rendered)
	return app, nil
}
