// Package explain adds to the result of a check where each pod's resources and
// placement come from, and which settings control them.
//
// It goes from a pod's field to an object of the inputs, by the catalogue when an
// operator or an injector is at work, and from there to a chart's value by
// experiment.
package explain

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/memo"
	"podtailor.dev/podtailor/internal/producer/settings"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/setting"
	"podtailor.dev/podtailor/internal/source"
)

var placementFields = []string{"tolerations", "nodeSelector", "affinity"}

// Settings fills in the setting of each container, for the pods that
// only accepts. It renders no chart that has none of those pods.
func Settings(ctx context.Context, run *check.Run, only func(*check.Pod) bool) error {
	_, err := withSettings(ctx, run, only, nil)
	return err
}

// All fills in the settings, sources and placement of every pod.
func All(ctx context.Context, run *check.Run) error {
	var fields []field
	for _, pod := range run.Pods {
		fields = append(fields, allFields(pod)...)
	}
	e, err := withSettings(ctx, run, func(*check.Pod) bool { return true }, fields)
	if err != nil {
		return err
	}
	for _, pod := range run.Pods {
		out := &pod.Result
		out.Resources = pod.Admitted.Pod.Spec.Resources
		for j, c := range out.Containers {
			out.Containers[j].Sources = e.resourceSources(ctx, pod, c)
		}
		for _, name := range placementFields {
			out.Placement = append(out.Placement, e.placement(ctx, pod, name))
		}
	}
	return ctx.Err()
}

// explainer holds what is known of one run's inputs.
type explainer struct {
	// apps finds the app of an object. Objects among the rules have none.
	apps        map[identity]*source.App
	finders     map[*source.App]*setting.Finder
	templates   setting.Templates
	valueWrites memo.Map[valueEdit, source.Write]
}

// identity tells objects apart whether or not their namespace is filled in.
type identity struct {
	cluster string
	ref     result.Ref
	origin  result.Origin
}

func withSettings(ctx context.Context, run *check.Run, only func(*check.Pod) bool, fields []field) (*explainer, error) {
	e := &explainer{apps: map[identity]*source.App{}, finders: map[*source.App]*setting.Finder{}}
	for _, app := range run.Apps {
		for _, object := range app.Objects {
			e.apps[identity{app.Cluster, object.InNamespace(app.Namespace).Ref(), object.Origin}] = app
		}
	}
	var controls []control
	var containers []*result.Container
	for _, pod := range run.Pods {
		if only(pod) {
			for j, c := range pod.Result.Containers {
				controls, containers = append(controls, e.controlOf(pod, c.Name, settings.Resources)), append(containers, &pod.Result.Containers[j])
			}
		}
	}
	if err := e.experiment(ctx, slices.Concat(controls, e.controlsOf(fields))); err != nil {
		return nil, err
	}
	for i, c := range controls {
		containers[i].Setting = e.setting(ctx, c)
	}
	noteShared(controls, containers)
	e.answer(ctx, fields)
	return e, ctx.Err()
}

// experiment asks each chart about all its places at once, on all cores.
func (e *explainer) experiment(ctx context.Context, controls []control) error {
	asked := map[*source.App][]setting.Target{}
	for _, c := range controls {
		for _, at := range c.places {
			if at.rendered() != nil {
				asked[at.app] = append(asked[at.app], setting.Target{Object: at.object, Path: at.path})
			}
		}
	}
	var mu sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for app, places := range asked {
		group.Go(func() error {
			var objects []*manifest.Object
			for _, at := range places {
				objects = append(objects, at.Object)
			}
			finder := setting.New(app.Release.Part(ctx, objects))
			mu.Lock()
			e.finders[app] = finder
			mu.Unlock()
			return finder.Prepare(ctx, places)
		})
	}
	return group.Wait()
}
