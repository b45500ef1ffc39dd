package discover

import (
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/argocd"
	"podtailor.dev/podtailor/internal/source/chart"
	"podtailor.dev/podtailor/internal/source/flux"
	"podtailor.dev/podtailor/internal/source/helmfile"
	"podtailor.dev/podtailor/internal/source/kustomize"
	"podtailor.dev/podtailor/internal/source/plain"
)

// newSources lists every source. The first that recognises a target has it.
func newSources(env *source.Env, o Options) []source.Source {
	overlays := kustomize.NewBuilder(env)
	return append(declaring(env, overlays),
		&chart.Source{Env: env, Flags: o.chartFlags()},
		overlays,
		helmfile.Source{},
		plain.Source{Env: env, Declaration: outlineOf},
	)
}

// declaring lists the sources of objects that declare apps.
func declaring(env *source.Env, overlays *kustomize.Builder) []source.Source {
	return []source.Source{&argocd.Source{Env: env, Overlays: overlays}, flux.Source{Env: env, Overlays: overlays}}
}

func recognise(sources []source.Source, t source.Target) (source.Source, source.Outline) {
	for _, s := range sources {
		if outline, ok := s.Recognise(t); ok {
			return s, outline
		}
	}
	return nil, source.Outline{}
}

// recognisers serve only to recognise, for which they need no environment.
var recognisers = declaring(nil, nil)

func outlineOf(o *manifest.Object) (source.Outline, bool) {
	s, outline := recognise(recognisers, source.Target{Declared: &source.Declared{Object: o}})
	return outline, s != nil
}

// Declares reports whether an object declares apps, which a Loader follows.
func Declares(o *manifest.Object) bool {
	_, declares := outlineOf(o)
	return declares
}
