package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"

	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage"
	"helm.sh/helm/v4/pkg/storage/driver"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/explain"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/helm"
)

type releaseName struct{ namespace, name string }

func (n releaseName) String() string { return "Helm release " + n.namespace + "/" + n.name }

// findSettings gives each reported container its setting: the chart value where
// Helm installed the owner, else the field. It returns what it could not do.
func (d *diagnosis) findSettings(ctx context.Context, checker *check.Checker) (notes []string, err error) {
	var names []releaseName
	byRelease := map[releaseName][]*check.Pod{}
	for _, pod := range d.pods {
		name := releaseName{source.Annotation(pod.Owner, "meta.helm.sh/release-namespace"), source.Annotation(pod.Owner, "meta.helm.sh/release-name")}
		if name.name != "" && result.Has(pod.Result.Findings, result.Error) {
			if byRelease[name] = append(byRelease[name], pod); len(byRelease[name]) == 1 {
				names = append(names, name)
			}
		}
	}
	if err := explain.Settings(ctx, &check.Run{Pods: d.pods}, func(*check.Pod) bool { return true }); err != nil {
		return nil, err
	}
	for _, name := range names {
		if err := d.findValues(ctx, checker, name, byRelease[name]); err != nil {
			notes = append(notes, fmt.Sprintf("the values of %s were not searched: %v", name, err))
		}
	}
	return notes, nil
}

// findValues renders a release again from what Helm stored of it, and finds the
// values by experiment.
func (d *diagnosis) findValues(ctx context.Context, checker *check.Checker, name releaseName, pods []*check.Pod) error {
	app, err := d.storedApp(ctx, name)
	if err != nil {
		return err
	}
	run, err := checker.RunApps(ctx, []*source.App{app})
	if err != nil {
		return errUnrenderable
	}
	twin := func(of *check.Pod) int {
		return slices.IndexFunc(pods, func(pod *check.Pod) bool {
			return pod.Result.Owner.Unversioned() == of.Result.Owner.Unversioned() && pod.Result.Name == of.Result.Name
		})
	}
	if err := explain.Settings(ctx, run, func(pod *check.Pod) bool { return twin(pod) >= 0 }); err != nil {
		return errUnrenderable
	}
	for _, rendered := range run.Pods {
		at := twin(rendered)
		if at < 0 {
			continue
		}
		pods[at].Result.App = name.name
		for _, c := range rendered.Result.Containers {
			j := slices.IndexFunc(pods[at].Result.Containers, func(own result.Container) bool { return own.Name == c.Name })
			if j >= 0 && c.Setting != nil && c.Setting.Route == result.RouteValue {
				pods[at].Result.Containers[j].Setting = &result.Setting{Route: result.RouteValue, Path: c.Setting.Path, File: "the values of " + name.String(), Note: c.Setting.Note}
			}
		}
	}
	return nil
}

// errUnrenderable stands in for Helm's own error, which may quote a secret value.
var errUnrenderable = errors.New("its stored chart does not render by itself; Helm stores no subcharts")

func (d *diagnosis) storedApp(ctx context.Context, name releaseName) (*source.App, error) {
	last, err := storage.Init(driver.NewSecrets(d.client.Typed.CoreV1().Secrets(name.namespace))).Last(name.name)
	if err != nil {
		return nil, err
	}
	stored, ok := last.(*releasev1.Release)
	if !ok || stored.Chart == nil || stored.Chart.Metadata == nil {
		return nil, errUnrenderable
	}
	chart, err := helm.NewStore(nil, nil).Stored(stored.Chart)
	if err != nil {
		return nil, errUnrenderable
	}
	values := &helm.Values{}
	values.Merge(stored.Config, helm.At("", result.InCluster))
	rendered, err := chart.Release(ctx, helm.Settings{
		Name: name.name, Namespace: name.namespace, KubeVersion: d.inUse.KubeVersion, APIVersions: d.inUse.APIVersions, SkipSchema: true,
	}, values)
	if err != nil {
		return nil, errUnrenderable
	}
	app := &source.App{Route: source.Helm, Namespace: name.namespace}
	app.Adopt(rendered)
	return app, nil
}
